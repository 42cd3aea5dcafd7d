//! A config's custom overlay scene and function, and the check that they fit each other.

use godot::classes::{ClassDb, PackedScene};
use godot::prelude::*;

#[derive(Clone, PartialEq)]
pub struct CustomGraph {
    pub scene: Option<Gd<PackedScene>>,
    pub function: StringName,
}

impl CustomGraph {
    /// Instantiates the scene to look at its root, which runs its `_init`.
    pub fn problem(&self) -> Option<String> {
        self.instantiate().map(Gd::free).err()
    }

    pub fn instantiate(&self) -> Result<Gd<Node>, String> {
        let scene = self.scene.as_ref().filter(|scene| scene.can_instantiate());
        let root = scene.and_then(|scene| scene.instantiate()).ok_or(
            "custom_overlay_scene is empty. Assign a scene, or set overlay_mode to Automatic.",
        )?;
        match self.root_problem(&root) {
            Some(problem) => {
                root.free();
                Err(problem)
            }
            None => Ok(root),
        }
    }

    fn root_problem(&self, root: &Gd<Node>) -> Option<String> {
        let name = &self.function;
        if name.is_empty() {
            return (!root.is_class("SkeletonModifier3D")).then(|| {
                "custom_overlay_function is empty, and the root of custom_overlay_scene is not a SkeletonModifier3D. Name a function of the root, or change its type.".into()
            });
        }
        let methods = root.get_method_list();
        let is_it =
            |method: &VarDictionary| method.get_or_nil("name").to_string() == name.to_string();
        let Some(method) = methods.iter_shared().find(is_it) else {
            return Some(format!(
                "custom_overlay_function \"{name}\" is not a function of the root of custom_overlay_scene. Add it there, or correct the name."
            ));
        };
        let arguments = method.get_or_nil("args").try_to::<AnyArray>().ok()?;
        let only = arguments.get(0).filter(|_| arguments.len() == 1);
        let takes_skeleton = only
            .and_then(|only| only.try_to().ok())
            .is_some_and(|only| accepts_skeleton(&only));
        (!takes_skeleton).then(|| {
            format!("custom_overlay_function \"{name}\" must take exactly one argument. Declare it as {name}(skeleton: Skeleton3D).")
        })
    }
}

fn accepts_skeleton(argument: &VarDictionary) -> bool {
    let class = argument
        .get_or_nil("class_name")
        .try_to_relaxed::<StringName>()
        .unwrap_or_default();
    let classes = ClassDb::singleton();
    match argument
        .get_or_nil("type")
        .try_to::<i32>()
        .ok()
        .and_then(VariantType::try_from_ord)
    {
        Some(VariantType::NIL) => true,
        Some(VariantType::OBJECT) => {
            !classes.class_exists(&class) || classes.is_parent_class("Skeleton3D", &class)
        }
        _ => false,
    }
}
