//! A rider's physics bodies: switched off for the ride, and given back without kicking the mount.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::rides::with_ride;
use crate::engine::convert::ToEngine;
use crate::engine::frame_hooks;
use crate::engine::node_ref::NodeRef;
use crate::mount::query::colliders;
use crate::mount::query::rider_shape::{Placement, RiderShape};
use crate::mount::query::space::Space;
use crate::mount::state::with;

/// What the rider's bodies had before the ride.
#[derive(Default)]
pub struct Suspended {
    layers: Box<[(NodeRef<PhysicsBody3D>, u32, u32)]>,
    character: NodeRef<CharacterBody3D>,
    /// A rigid body that we froze.
    frozen: NodeRef<RigidBody3D>,
    passes: Passes,
}

/// Collision exceptions that we added, between a rider's body and a mount's.
#[derive(Default)]
struct Passes(Box<[(NodeRef<PhysicsBody3D>, Rid)]>);

/// A rider who had to be left inside the mount, and passes through it until clear.
pub struct Overlap {
    rider: RiderId,
    passes: Passes,
}

impl Suspended {
    /// Layers and masks are zeroed, not shapes disabled: that is an error inside `body_entered`.
    pub fn new(
        rider: RiderId,
        actor: &Gd<Node3D>,
        seated_layer: u32,
        vehicle: impl FnOnce() -> Vec<Gd<PhysicsBody3D>>,
    ) -> Self {
        release_overlaps(|overlap| overlap.rider == rider);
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

/// A character remembers the moving platform that it last stood on, and would take on its velocity
/// after the ride. One step with nothing to stand on is the only way to make it forget.
pub fn forget_platforms() {
    while let Some(rider) = with(|runtime| runtime.clock.boarded.pop()) {
        let character = with_ride(rider, |ride| ride.bodies.character.in_tree()).flatten();
        let Some(mut character) = character
            .filter(|body| body.can_process() && (body.is_on_floor() || body.is_on_wall()))
        else {
            continue;
        };
        let place = character.get_global_transform();
        character.set_velocity(Vector3::ZERO);
        character.move_and_slide();
        character.set_velocity(Vector3::ZERO);
        character.set_global_transform(place);
    }
}

impl Passes {
    fn between(
        bodies: impl Iterator<Item = Gd<PhysicsBody3D>>,
        others: &[Gd<PhysicsBody3D>],
    ) -> Self {
        let mut passes = Vec::new();
        for body in bodies.filter(|_| !others.is_empty()) {
            let games_own = body.get_collision_exceptions().upcast_any_array();
            for other in others.iter().filter(|other| {
                other.is_instance_valid()
                    && **other != body
                    && !games_own.contains(&other.to_variant())
            }) {
                PhysicsServer3D::singleton()
                    .body_add_collision_exception(body.get_rid(), other.get_rid());
                passes.push((NodeRef::to(&body), other.get_rid()));
            }
        }
        Self(passes.into())
    }

    fn keep_until_clear(self, rider: RiderId) {
        if !self.0.is_empty() {
            with(|runtime| {
                runtime.overlaps.push(Overlap {
                    rider,
                    passes: self,
                })
            });
            frame_hooks::wake();
        }
    }

    fn withdraw(self) {
        for (body, other) in self.0 {
            if let Some(body) = body.get() {
                PhysicsServer3D::singleton().body_remove_collision_exception(body.get_rid(), other);
            }
        }
    }
}

/// Lets a rider on foot pass through those bodies until it is clear of them.
pub fn pass_through(rider: RiderId, actor: &Gd<Node3D>, others: &[Gd<PhysicsBody3D>]) {
    Passes::between(colliders::bodies_of(actor).into_iter(), others).keep_until_clear(rider);
}

pub fn release_clear_overlaps() {
    release_overlaps(|overlap| {
        let Ok(rider_shape) = RiderShape::of(overlap.rider) else {
            return true;
        };
        let is_passed = |touched: &Rid| overlap.passes.0.iter().any(|(_, other)| other == touched);
        Space::around(&rider_shape, &[]).is_some_and(|space| {
            !space
                .on_every_layer()
                .touching(rider_shape.world_from_feet)
                .iter()
                .any(is_passed)
        })
    });
}

fn release_overlaps(is_over: impl Fn(&Overlap) -> bool) {
    let mut overlaps = with(|runtime| std::mem::take(&mut runtime.overlaps));
    overlaps
        .extract_if(.., |overlap| is_over(overlap))
        .for_each(|overlap| overlap.passes.withdraw());
    with(|runtime| runtime.overlaps.append(&mut overlaps));
}
