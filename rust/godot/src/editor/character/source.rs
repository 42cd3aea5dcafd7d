//! Finds the open scene's character, and makes copies of characters.

use godot::classes::node::DuplicateFlags;
use godot::classes::{EditorInterface, PackedScene};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::{dummy, is_humanoid, rig_of};
use crate::editor::scene;
use crate::engine::node_ref::{NodeRef, ancestors, object_in};
use crate::mount::MountableComponent;
use crate::mount::query::setup;
use crate::pose::body::Body;

pub const NO_CHARACTER: &str = "That scene has no character. Choose one whose root is a Node3D.";
const LEVEL: &str = "That scene is a whole level or a mount, not one character. Choose the character's own scene, or clear the field.";

/// A script that spawns the player, or that swaps a character's model, does not run in the editor.
/// These exported properties tell what it would do.
const PLAYER_SCENE: &str = "player_scene";
const MODEL_SCENE: &str = "model_scene";

const COMPONENTS: [&str; 2] = ["RiderComponent", "HeldItemComponent"];
const SCENERY: [&str; 4] = [
    "MountableComponent",
    "StaticBody3D",
    "GridMap",
    "WorldEnvironment",
];

#[derive(Clone)]
pub enum Source {
    Scene(Gd<PackedScene>),
    /// A part of the open scene, or all of it.
    Node(NodeRef<Node>),
    Dummy,
}

/// A copy is out of date when this changes. It includes the open scene, so that a change of tabs
/// shows what was edited in the character's own.
#[derive(PartialEq)]
pub struct Identity(Vec<Option<InstanceId>>, Vec<Variant>);

impl Source {
    /// The selected character, or else the player, or else any humanoid.
    pub fn in_open_scene() -> Self {
        let Some(root) = scene::root() else {
            return Self::Dummy;
        };
        let mut found = characters_in(&root);
        found.retain(|it| setup::component_of::<MountableComponent>(it).is_none());
        let selected: Vec<_> = scene::selected().into_iter().flat_map(ancestors).collect();
        let has_camera = |it: &&Gd<Node>| !scene::of_class(it, "Camera3D").is_empty();
        let first = found.iter().find(|it| selected.contains(it));
        let first = first.or_else(|| found.iter().find(has_camera));
        let node = |node: &Gd<Node>| Self::Node(NodeRef::to(node));
        first
            .map(node)
            .or_else(|| spawned_player(&root).map(Self::Scene))
            .or_else(|| found.first().map(node))
            .or_else(|| bare_humanoid(&root).as_ref().map(node))
            .unwrap_or(Self::Dummy)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Scene(scene) => {
                let state = scene.get_state().filter(|state| state.get_node_count() > 0);
                state
                    .map(|state| state.get_node_name(0).to_string())
                    .unwrap_or_default()
            }
            Self::Node(node) => node
                .get()
                .map(|node| node.get_name().to_string())
                .unwrap_or_default(),
            Self::Dummy => "The stand-in".into(),
        }
    }

    pub fn identity(&self) -> Identity {
        let (mut ids, mut settings) = (
            vec![scene::root().as_ref().map(Gd::instance_id)],
            Vec::new(),
        );
        match self {
            Self::Scene(scene) => ids.push(Some(scene.instance_id())),
            Self::Node(node) => {
                ids.push(node.id());
                if let Some(node) = node.in_tree() {
                    let skeleton = Body::find(&node, None, None).skeleton;
                    ids.push(skeleton.id());
                    let above = skeleton
                        .get()
                        .into_iter()
                        .flat_map(|it| ancestors(it.upcast()));
                    settings.extend(
                        above
                            .take_while(|it| *it != node)
                            .map(|it| it.get("transform")),
                    );
                    settings.extend([node.get(MODEL_SCENE), node.get("scale")]);
                    settings.extend(scene::addon_nodes(&node).iter().flat_map(stored_values));
                }
            }
            Self::Dummy => {}
        }
        Identity(ids, settings)
    }

    /// A copy that is outside the tree, and that will play nothing by itself.
    pub fn instantiate(&self) -> Result<Gd<Node>, &'static str> {
        let root = match self {
            Self::Scene(scene) => match open_root_of(scene) {
                Some(root) => copy_of_root(&root),
                None => instance_of(scene),
            },
            Self::Node(node) => node.in_tree().and_then(|node| copy_of(&node)),
            Self::Dummy => Some(dummy::build().upcast()),
        };
        let root = root.ok_or(NO_CHARACTER)?;
        if is_level(&root) {
            root.free();
            return Err(LEVEL);
        }
        swap_model(&root);
        quieten(&root);
        Ok(root)
    }
}

fn instance_of(scene: &Gd<PackedScene>) -> Option<Gd<Node>> {
    scene.can_instantiate().then(|| scene.instantiate())?
}

/// A scene that is open in any tab may have changes that its file lacks.
fn open_root_of(scene: &Gd<PackedScene>) -> Option<Gd<Node>> {
    let path = Some(scene.get_path()).filter(|path| !path.is_empty())?;
    let roots = EditorInterface::singleton()
        .get_open_scene_roots()
        .upcast_any_array();
    let mut roots = roots
        .iter_shared()
        .filter_map(|root| object_in::<Node>(&root));
    roots.find(|root| root.get_scene_file_path() == path)
}

/// A duplicate of a scene's root would start from its file, and lack unsaved nodes.
fn copy_of_root(root: &Gd<Node>) -> Option<Gd<Node>> {
    let mut packed = PackedScene::new_gd();
    packed.pack(root);
    instance_of(&packed)
}

fn copy_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    if scene::root().as_ref() == Some(node) {
        return copy_of_root(node);
    }
    let flags = DuplicateFlags::SCRIPTS | DuplicateFlags::USE_INSTANTIATION;
    node.duplicate_node_ex().flags(flags).done_or_null()
}

/// The outermost nodes that have a rider's or a holder's component as a child.
fn characters_in(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut found: Vec<Gd<Node>> = Vec::new();
    for component in COMPONENTS
        .iter()
        .flat_map(|class| scene::of_class(root, class))
    {
        let actor =
            scene::held_by::<Node>(&component, "actor").filter(|it| it.is_ancestor_of(&component));
        if let Some(top) = actor.or(component.get_parent())
            && !found
                .iter()
                .any(|known| *known == top || known.is_ancestor_of(&top))
        {
            found.retain(|known| !top.is_ancestor_of(known));
            found.push(top);
        }
    }
    found
}

fn spawned_player(root: &Gd<Node>) -> Option<Gd<PackedScene>> {
    let near_top =
        std::iter::once(root.clone()).chain(root.get_children().iter_shared().collect::<Vec<_>>());
    near_top
        .into_iter()
        .find_map(|node| scene::held_by(&node, PLAYER_SCENE))
}

/// A model that has no component yet.
fn bare_humanoid(root: &Gd<Node>) -> Option<Gd<Node>> {
    let skeleton = scene::of_class(root, "Skeleton3D")
        .into_iter()
        .find(|skeleton| {
            setup::mountable_around(skeleton.clone()).is_none()
                && rig_of(skeleton).is_some_and(|rig| is_humanoid(&rig))
        })?;
    let parts = ancestors(skeleton).take_while(|part| part == root || root.is_ancestor_of(part));
    let is_instance = |part: &Gd<Node>| part != root && !part.get_scene_file_path().is_empty();
    let parts: Vec<_> = parts.collect();
    // In a scene of its own, the character is all of it.
    let others = scene::of_class(root, "GeometryInstance3D");
    let model = parts
        .iter()
        .rfind(|part| is_instance(part))
        .or(parts.iter().rev().nth(1))?;
    let is_alone = others.iter().all(|other| model.is_ancestor_of(other)) && !is_level(root);
    Some(
        if is_alone && root.is_class("Node3D") {
            root
        } else {
            model
        }
        .clone(),
    )
}

fn is_level(root: &Gd<Node>) -> bool {
    let outside = |class: &&str, top: Option<&Gd<Node>>| {
        let is_own = |part: &Gd<Node>| Some(part) == top || part.is_class("Skeleton3D");
        scene::of_class(root, class)
            .into_iter()
            .any(|node| !ancestors(node).any(|part| is_own(&part)))
    };
    match &characters_in(root)[..] {
        [] => SCENERY.iter().any(|class| outside(class, None)),
        [top] => SCENERY
            .iter()
            .chain(&["GeometryInstance3D"])
            .any(|class| outside(class, Some(top))),
        _ => true,
    }
}

fn stored_values(node: &Gd<Node>) -> Vec<Variant> {
    let is_stored = |property: &VarDictionary| {
        let usage = property
            .get("usage")
            .and_then(|usage| usage.try_to::<PropertyUsageFlags>().ok());
        usage.is_some_and(|usage| usage.is_set(PropertyUsageFlags::STORAGE))
    };
    let properties = node.get_property_list();
    let names = properties
        .iter_shared()
        .filter(is_stored)
        .filter_map(|it| it.get("name"));
    names
        .map(|name| node.get(name.to_string().as_str()))
        .collect()
}

/// Puts the model that `model_scene` names in place of the instance that has the skeleton.
fn swap_model(root: &Gd<Node>) -> Option<()> {
    let wanted = scene::held_by::<PackedScene>(root, MODEL_SCENE)?;
    let skeleton = Body::find(root, None, None).skeleton.get()?;
    let is_model = |part: &Gd<Node>| part != root && !part.get_scene_file_path().is_empty();
    let old = ancestors(skeleton.upcast()).find(is_model)?;
    let (mut parent, mut model) = (old.get_parent()?, instance_of(&wanted)?);
    model.set("transform", &old.get("transform"));
    model.set_name(&old.get_name());
    old.free();
    parent.add_child(&model);
    Some(())
}

/// Stops what would play by itself or change the look of the preview.
fn quieten(root: &Gd<Node>) {
    for (class, property, value) in [
        ("AnimationMixer", "active", false.to_variant()),
        ("AudioStreamPlayer", "autoplay", false.to_variant()),
        ("AudioStreamPlayer3D", "autoplay", false.to_variant()),
        ("WorldEnvironment", "environment", Variant::nil()),
        ("CanvasLayer", "visible", false.to_variant()),
    ] {
        for mut node in scene::of_class(root, class) {
            node.set(property, &value);
        }
    }
    if root.is_class("Node3D") {
        root.clone().set("visible", &true.to_variant());
    }
}
