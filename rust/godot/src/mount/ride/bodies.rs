//! A rider's physics bodies: switched off for the ride, and given back without kicking the mount.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::overlaps::Passes;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::mount::query::colliders;
use crate::mount::query::rider_shape::Placement;

/// What the rider's bodies had before the ride.
#[derive(Default)]
pub struct Suspended {
    layers: Box<[(NodeRef<PhysicsBody3D>, u32, u32)]>,
    pub(super) character: NodeRef<CharacterBody3D>,
    /// A rigid body that the addon froze.
    frozen: NodeRef<RigidBody3D>,
    passes: Passes,
}

impl Suspended {
    /// Layers and masks are zeroed, not shapes disabled: that is an error inside `body_entered`.
    pub fn new(
        actor: &Gd<Node3D>,
        seated_layer: u32,
        vehicle: impl FnOnce() -> Vec<Gd<PhysicsBody3D>>,
    ) -> Self {
        let mut bodies = colliders::bodies_of(actor);
        let mut layers = Vec::with_capacity(bodies.len());
        for (index, body) in bodies.iter_mut().enumerate() {
            layers.push((
                NodeRef::to(body),
                body.get_collision_layer(),
                body.get_collision_mask(),
            ));
            body.set_collision_layer(if index == 0 { seated_layer } else { 0 });
            body.set_collision_mask(0);
        }
        let mut frozen = actor
            .clone()
            .try_cast::<RigidBody3D>()
            .ok()
            .filter(|body| !body.is_freeze_enabled());
        if let Some(body) = &mut frozen {
            body.set_freeze_enabled(true);
        }
        let passes = if seated_layer == 0 {
            Passes::default()
        } else {
            Passes::between(bodies.into_iter().take(1), &vehicle())
        };
        let character = actor.clone().try_cast::<CharacterBody3D>().ok();
        let suspended = Self {
            layers: layers.into(),
            character: character.into(),
            frozen: frozen.into(),
            passes,
        };
        suspended.hold_still();
        suspended
    }

    pub fn hold_still(&self) {
        self.character.set_velocity(Vector3::ZERO);
    }

    /// Teleports the rider and gives its bodies back. It passes through `overlapped` until clear.
    pub fn restore(
        mut self,
        rider: RiderId,
        placement: Option<Placement>,
        velocity: Vec3,
        overlapped: &[Gd<PhysicsBody3D>],
    ) {
        let mut server = PhysicsServer3D::singleton();
        let bodies = || self.layers.iter().filter_map(|(body, ..)| body.in_tree());
        // A kinematic body that is teleported sweeps there at great speed, and kicks what it touches.
        let modes: Vec<_> = bodies()
            .map(|body| (NodeRef::to(&body), server.body_get_mode(body.get_rid())))
            .collect();
        bodies().for_each(|body| server.body_set_mode(body.get_rid(), BodyMode::STATIC));
        if let Some(placement) = placement {
            placement.apply();
        }
        for (body, mode) in modes {
            let Some(mut body) = body.in_tree() else {
                continue;
            };
            body.force_update_transform();
            server.body_set_mode(body.get_rid(), mode);
        }
        std::mem::take(&mut self.passes).withdraw();
        let passes = Passes::between(bodies(), overlapped);
        for (body, layer, mask) in &self.layers {
            let Some(mut body) = body.get() else { continue };
            body.set_collision_layer(*layer);
            body.set_collision_mask(*mask);
        }
        if let Some(mut body) = self.frozen.get() {
            body.set_freeze_enabled(false);
            body.set_linear_velocity(velocity.to_engine());
            body.set_angular_velocity(Vector3::ZERO);
        }
        self.character.set_velocity(velocity.to_engine());
        passes.keep_until_clear(rider);
    }
}
