//! Runs a game's own overlay scene in place of the automatic held pose.

use godot::classes::node::InternalMode;
use godot::classes::{ClassDb, PackedScene, Skeleton3D};
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;
use crate::pose::layer::LinkedLayer;
use crate::pose::order::Stage;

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

    fn instantiate(&self) -> Result<Gd<Node>, String> {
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

/// An instance of the scene. Dropping this frees it.
pub enum CustomOverlay {
    /// The skeleton runs it, for as long as it is kept.
    Modifier { _layer: LinkedLayer },
    Function {
        root: NodeRef<Node>,
        name: StringName,
    },
}

impl CustomOverlay {
    /// Runs the scene's scripts. A root with a function goes under `component`.
    pub fn start(
        graph: &CustomGraph,
        skeleton: &Gd<Skeleton3D>,
        component: NodeRef<Node>,
    ) -> Result<Self, String> {
        let root = graph.instantiate()?;
        if let Some(scene) = graph.scene.as_ref().filter(|_| graph.function.is_empty()) {
            root.free();
            return LinkedLayer::link(skeleton, scene, Stage::HeldPose, 0.0)
                .map(|_layer| Self::Modifier { _layer })
                .map_err(|problem| format!("custom_overlay_scene {problem}"));
        }
        let overlay = Self::Function {
            root: NodeRef::to(&root),
            name: graph.function.clone(),
        };
        if let Some(mut component) = component.get() {
            component
                .add_child_ex(&root)
                .internal(InternalMode::BACK)
                .done();
        }
        Ok(overlay)
    }

    pub fn pose(&self, skeleton: &Gd<Skeleton3D>) {
        if let Self::Function { root, name } = self
            && let Some(mut root) = root.get()
        {
            // The engine has already logged whatever went wrong in the game's script.
            let _ = root.try_call(name, &[skeleton.to_variant()]);
        }
    }
}

impl Drop for CustomOverlay {
    fn drop(&mut self) {
        if let Self::Function { root, .. } = self
            && let Some(mut root) = root.get()
        {
            root.queue_free();
        }
    }
}
