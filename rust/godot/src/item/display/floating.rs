//! Aims the item of an actor that has no skeleton, such as a capsule with a floating gun.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::pose::Axes;
use ride_and_wield_core::rigid::Rigid;

use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::NodeRef;
use crate::item::data::component::Setup;

#[derive(Clone, Copy)]
pub struct Floating {
    pub actor: NodeRef<Node>,
    /// In the actor's space.
    pub axes: Axes,
}

impl Floating {
    pub fn new(setup: &Setup) -> Self {
        let forward = if setup.rig.faces_plus_z {
            Vec3::Z
        } else {
            Vec3::NEG_Z
        };
        Self {
            actor: setup.body.actor,
            axes: Axes {
                up: Vec3::Y,
                right: forward.cross(Vec3::Y),
                forward,
            },
        }
    }

    /// The socket's transform in the actor's space. It turns the item about `pivot`.
    pub fn socket(&self, aim: Aim, pivot: Vector3) -> Transform3D {
        let (turn, pivot) = (aim.turn(&self.axes, 1.0), pivot.to_core());
        Rigid::new(pivot - turn * pivot, turn).to_engine()
    }
}
