//! Where nodes are drawn while physics is interpolated, which is not where their transforms say.

use glam::Affine3A;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use crate::convert::{ToCore, ToEngine};

pub fn set_interpolation(mut actor: Gd<Node3D>, mode: PhysicsInterpolationMode) {
    if actor.is_instance_valid() {
        actor.set_physics_interpolation_mode(mode);
        actor.reset_physics_interpolation();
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
