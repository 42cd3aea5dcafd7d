//! Socket mode: the camera's position rides a bone. Its rotation stays the game's.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::{Axes, Rig};

use super::space::relative_to;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::engine::originals;
use crate::pose::rig_settings::is_mirrored;

const MODE: &str = "physics_interpolation_mode";

/// Dropping this puts the camera back where it was.
pub struct CameraSocket {
    camera: NodeRef<Camera3D>,
    bone: i32,
    /// The camera's position in the bone's space.
    offset: Vector3,
    position_before: Vector3,
}

impl CameraSocket {
    /// `offset` is in metres along the character's right, up and back at rest.
    pub fn new(
        camera: Gd<Camera3D>,
        skeleton: &Skeleton3D,
        rig: &Rig,
        bone: usize,
        offset: Vector3,
    ) -> Self {
        let (axes, rest) = (rig.axes.unwrap_or(Axes::GLTF), rig.bones.global_rest(bone));
        let metre = skeleton.get_global_basis().col_a().length().recip();
        let right = if is_mirrored(skeleton) {
            -axes.right
        } else {
            axes.right
        };
        let in_skeleton = (right * offset.x + axes.up * offset.y - axes.forward * offset.z) * metre;
        let camera_socket = Self {
            camera: NodeRef::to(&camera),
            bone: bone as i32,
            offset: (rest.rotation.inverse() * in_skeleton / rest.scale).to_engine(),
            position_before: camera.get_position(),
        };
        let position = camera_socket.position_before.to_variant();
        originals::record(&camera, "position", position, Variant::nil());
        originals::set(&camera, MODE, &PhysicsInterpolationMode::OFF.to_variant());
        camera_socket
    }

    /// The camera's position in skeleton space.
    pub fn position_in(&self, skeleton: &Skeleton3D) -> Vector3 {
        skeleton.get_bone_global_pose(self.bone) * self.offset
    }

    pub fn move_to(&self, skeleton: &Gd<Node3D>, place: Vector3) -> Option<()> {
        let mut camera = self.camera.in_tree()?;
        let parent_from_skeleton =
            camera.get_transform() * relative_to(&camera.clone().upcast(), skeleton)?;
        let position =
            Some(parent_from_skeleton * place).filter(|position| position.is_finite())?;
        camera.set_position(position);
        Some(())
    }
}

impl Drop for CameraSocket {
    fn drop(&mut self) {
        if let Some(mut camera) = self.camera.get() {
            originals::forget(&camera, "position");
            originals::give_back(&camera, MODE);
            camera.set_position(self.position_before);
        }
    }
}
