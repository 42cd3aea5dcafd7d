//! Where nodes are drawn while physics is interpolated, which is not where their transforms say.

use glam::Affine3A;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::convert::{ToCore, ToEngine};
use super::originals;

const MODE: &str = "physics_interpolation_mode";

/// Turns the actor's interpolation off until [`resume`].
pub fn suspend(actor: &Gd<Node3D>) {
    originals::set(actor, MODE, &PhysicsInterpolationMode::OFF.to_variant());
    forget_last_tick(actor);
}

/// Gives the actor its own mode, and has it forget where it was in the last tick.
pub fn resume(actor: &Gd<Node3D>) {
    originals::give_back(actor, MODE);
    forget_last_tick(actor);
}

fn forget_last_tick(actor: &Gd<Node3D>) {
    if actor.is_instance_valid() {
        actor.clone().reset_physics_interpolation();
    }
}

/// Where the node is drawn: its nearest interpolated ancestor's drawn place, and the local transforms below that.
pub fn drawn_transform(node: &Gd<Node3D>) -> Transform3D {
    let (mut node, mut below) = (node.clone(), Transform3D::IDENTITY);
    while !node.is_physics_interpolated() {
        below = node.get_transform() * below;
        match node.get_parent_node_3d() {
            Some(parent) => node = parent,
            None => return below,
        }
    }
    node.get_global_transform_interpolated() * below
}

/// A rider under a moving parent is drawn relative to where that parent is drawn.
pub fn parent_correction(actor: &Gd<Node3D>) -> Option<Transform3D> {
    let parent = actor.get_parent_node_3d()?;
    let (real, drawn) = (parent.get_global_transform(), drawn_transform(&parent));
    let correction: Affine3A =
        (real != drawn).then(|| real.to_core() * drawn.to_core().inverse())?;
    correction.is_finite().then(|| correction.to_engine())
}

pub fn is_interpolating(node: &Node) -> bool {
    node.get_tree_or_null()
        .is_some_and(|tree| tree.is_physics_interpolation_enabled())
}
