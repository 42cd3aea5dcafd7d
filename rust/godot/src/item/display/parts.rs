//! Keeps the nodes in an item's scenes from pushing things, taking over the view or acting twice.
//!
//! The scenes' instances are freed with the item. A copy of one gets its values from [`originals`].

use godot::classes::Viewport;
use godot::prelude::*;

use crate::engine::node_ref::{NodeRef, ancestors, descendants};
use crate::engine::originals;

const COLLIDERS: [&str; 4] = ["PhysicsBody3D", "SoftBody3D", "CSGShape3D", "GridMap"];
const EFFECTS: [&str; 3] = ["Light3D", "GPUParticles3D", "CPUParticles3D"];
const VIEWPOINTS: [&str; 2] = ["Camera3D", "AudioListener3D"];
const SOUNDS: [&str; 3] = [
    "AudioStreamPlayer",
    "AudioStreamPlayer2D",
    "AudioStreamPlayer3D",
];

fn parts_of(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let root_first = std::iter::once(root.clone());
    root_first.chain(descendants::<Node>(root)).collect()
}

fn is_any(node: &Gd<Node>, classes: &[&str]) -> bool {
    classes.iter().any(|class| node.is_class(*class))
}

fn clear_layers(node: &Gd<Node>) {
    originals::set(node, "collision_layer", &0.to_variant());
    originals::set(node, "collision_mask", &0.to_variant());
}

/// Takes the scene's bodies out of collisions, and keeps its cameras from becoming current.
pub fn make_passive(root: &Gd<Node>) {
    for part in parts_of(root) {
        if is_any(&part, &COLLIDERS) {
            clear_layers(&part);
        }
        // Either kind of body would otherwise stay where the physics engine has it, and leave the hand.
        if part.is_class("RigidBody3D") {
            originals::set(&part, "freeze", &true.to_variant());
        } else if part.is_class("AnimatableBody3D") {
            originals::set(&part, "sync_to_physics", &false.to_variant());
        } else if is_any(&part, &VIEWPOINTS) && !root.is_inside_tree() && !has_own_viewport(&part) {
            originals::set(&part, "current", &false.to_variant());
        }
    }
}

/// Turns off what a holstered item would still do with its processing disabled.
pub fn switch_off(root: &Gd<Node>) {
    for part in parts_of(root) {
        if is_any(&part, &EFFECTS) {
            originals::set(&part, "visible", &false.to_variant());
        } else if part.is_class("MultiplayerSynchronizer") {
            originals::set(&part, "root_path", &NodePath::default().to_variant());
        }
    }
}

/// For a scene that is outside the tree: whether the part is in a viewport of the scene's, as a scope's camera is.
fn has_own_viewport(part: &Gd<Node>) -> bool {
    ancestors(part.clone()).any(|node| node.try_cast::<Viewport>().is_ok())
}

/// Turns off whatever the first-person scene would do that the world scene does too. Godot turns a
/// script's callbacks on at ready, so both scenes must be in the tree.
pub fn leave_acting_to_world(first_person: &Gd<Node>, world: &Gd<Node>) {
    let world = parts_of(world);
    for mut part in parts_of(first_person) {
        let is_doubled = |part: &Gd<Node>, class: &str| {
            part.is_class(class) && world.iter().any(|other| other.is_class(class))
        };
        if is_doubled(&part, "Area3D") {
            clear_layers(&part);
        } else if is_doubled(&part, "NavigationObstacle3D") {
            originals::set(&part, "avoidance_enabled", &false.to_variant());
        } else if is_doubled(&part, "GPUParticlesAttractor3D") {
            originals::set(&part, "cull_mask", &0.to_variant());
        } else if is_doubled(&part, "MultiplayerSynchronizer") {
            originals::set(&part, "root_path", &NodePath::default().to_variant());
        } else if (world.iter())
            .any(|other| is_same_sound(&part, other) && other.get("autoplay").booleanize())
        {
            originals::set(&part, "autoplay", &false.to_variant());
            part.set("playing", &false.to_variant());
        }
        let script = part.get_script();
        if script.is_some() && world.iter().any(|other| other.get_script() == script) {
            part.set_physics_process(false);
            part.set_process_input(false);
            part.set_process_shortcut_input(false);
            part.set_process_unhandled_input(false);
            part.set_process_unhandled_key_input(false);
        }
    }
}

fn is_same_sound(one: &Gd<Node>, other: &Gd<Node>) -> bool {
    is_any(one, &SOUNDS) && is_any(other, &SOUNDS) && {
        let stream = one.get("stream");
        one.get_name() == other.get_name() || (!stream.is_nil() && stream == other.get("stream"))
    }
}

/// The audio players that both of an item's models have, the first-person one first.
#[derive(Default)]
pub struct DoubledSounds {
    pairs: Vec<[NodeRef<Node>; 2]>,
    playing: StringName,
}

impl DoubledSounds {
    pub fn find(first_person: NodeRef<Node3D>, world: NodeRef<Node3D>) -> Self {
        let [first_person, world] = [first_person, world].map(|root| {
            let root = root.get().map(Gd::upcast);
            root.as_ref().map(parts_of).unwrap_or_default()
        });
        let mut pairs = Vec::new();
        for part in first_person.iter().filter(|part| is_any(part, &SOUNDS)) {
            let twins = world.iter().filter(|other| is_same_sound(part, other));
            pairs.extend(twins.map(|twin| [part, twin].map(NodeRef::to)));
        }
        Self {
            pairs,
            playing: "playing".into(),
        }
    }

    /// A sound that the game starts on either model alone is left to play.
    pub fn stop_doubles(&self) {
        let is_playing = |player: &Gd<Node>| player.get(&self.playing).booleanize();
        for [first_person, world] in &self.pairs {
            if let Some(mut player) = first_person.get().filter(is_playing)
                && world.get().as_ref().is_some_and(is_playing)
            {
                player.set(&self.playing, &false.to_variant());
            }
        }
    }
}
