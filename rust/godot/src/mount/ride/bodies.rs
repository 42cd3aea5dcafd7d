//! A rider's physics bodies: switched off for the ride, and given back without kicking the mount.

use std::cell::LazyCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    CharacterBody3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D,
};
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId};

use super::overlaps::Passes;
use super::ragdoll::{self, SuspendedBone};
use super::{ragdoll_start, rides};
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::engine::originals;
use crate::mount::query::colliders;
use crate::mount::query::rider_shape::Placement;

const LAYER: &str = "collision_layer";
const MASK: &str = "collision_mask";
const FREEZE: &str = "freeze";
/// The engine reports no change of layers, so this many riders are looked at in each tick, in turn.
const CHECKS_PER_TICK: usize = 16;

/// The rider's bodies during the ride. Each node keeps its own values, in [`originals`].
#[derive(Default)]
pub struct Suspended {
    pub(super) character: NodeRef<CharacterBody3D>,
    /// `None` for a rider with no body.
    held: Option<Rc<Held>>,
    passes: Passes,
}

struct Held {
    actor: NodeRef<Node3D>,
    /// Each body that is no bone, with its layer during the ride.
    bodies: Box<[(NodeRef<PhysicsBody3D>, u32)]>,
    bones: Box<[SuspendedBone]>,
    are_bones_hitboxes: bool,
    rigid: NodeRef<RigidBody3D>,
}

impl Held {
    /// Switches off whatever is on, so what the game sets during a ride waits for its end.
    /// Layers and masks are zeroed, not shapes disabled: that is an error inside `body_entered`.
    /// Returns whether a bone simulates.
    fn hold(&self, mount: MountId) -> bool {
        for (body, layer) in &self.bodies {
            let Some(body) = body.get() else { continue };
            if self.has_dropped(&body) {
                give_layers_back(&body);
                continue;
            }
            let mask = body.get_collision_mask();
            if body.get_collision_layer() != *layer {
                originals::set(&body, LAYER, &layer.to_variant());
            }
            if mask != 0 && body.is_instance_valid() {
                originals::set(&body, MASK, &0.to_variant());
            }
        }
        if let Some(body) = self.rigid.get().filter(|body| !body.is_freeze_enabled()) {
            originals::set(&body, FREEZE, &true.to_variant());
        }
        let vehicle = LazyCell::new(|| colliders::vehicle_bodies(mount));
        let mut is_ragdoll = false;
        for bone in &self.bones {
            is_ragdoll |= bone.hold(self.are_bones_hitboxes, || &vehicle);
        }
        is_ragdoll
    }

    /// Whether the game has moved the body out of the rider, as when a shield is thrown.
    fn has_dropped(&self, body: &Gd<PhysicsBody3D>) -> bool {
        self.actor.id() != Some(body.instance_id())
            && self
                .actor
                .get()
                .is_some_and(|actor| !actor.is_ancestor_of(body))
    }

    /// The bodies that go where the actor goes. A bone that simulates does not.
    fn carried(&self) -> Vec<Gd<PhysicsBody3D>> {
        let bodies = self.bodies.iter().map(|(body, _)| *body);
        bodies
            .chain(self.bones.iter().map(SuspendedBone::body))
            .filter_map(|body| body.in_tree())
            .filter(|body| !ragdoll::is_simulating(body) && !self.has_dropped(body))
            .collect()
    }
}

fn give_layers_back(body: &Gd<PhysicsBody3D>) {
    for property in [LAYER, MASK] {
        if body.is_instance_valid() {
            originals::give_back(body, property);
        }
    }
}

impl Suspended {
    pub fn new(rider: RiderId, actor: &Gd<Node3D>, seated_layer: u32, mount: MountId) -> Self {
        let vehicle = LazyCell::new(|| colliders::vehicle_bodies(mount));
        let (mut bodies, mut bones) = (Vec::new(), Vec::new());
        let mut passes = Passes::default();
        for body in colliders::bodies_of(actor) {
            match body.try_cast::<PhysicalBone3D>() {
                Ok(bone) => bones.push(SuspendedBone::new(&bone, &vehicle)),
                Err(body) if bodies.is_empty() && seated_layer != 0 => {
                    bodies.push((NodeRef::to(&body), seated_layer));
                    passes = Passes::between(std::iter::once(body), &vehicle);
                }
                Err(body) => bodies.push((NodeRef::to(&body), 0)),
            }
        }
        let nodes = bones.iter().filter_map(SuspendedBone::node);
        ragdoll_start::watch(rider, nodes.collect());
        let has_any = !(bodies.is_empty() && bones.is_empty());
        let held = Held {
            actor: NodeRef::to(actor),
            bodies: bodies.into(),
            bones: bones.into(),
            are_bones_hitboxes: seated_layer != 0,
            rigid: actor.clone().try_cast().ok().into(),
        };
        let character = actor.clone().try_cast().ok().into();
        held.hold(mount);
        let suspended = Self {
            character,
            held: has_any.then(|| Rc::new(held)),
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
        self,
        rider: RiderId,
        placement: Option<Placement>,
        velocity: Option<Vec3>,
        overlapped: &[Gd<PhysicsBody3D>],
    ) {
        let carried = self.held.as_ref().map(|held| held.carried());
        move_without_sweep(carried.unwrap_or_default(), placement);
        self.passes.withdraw();
        let Some(held) = self.held else { return };
        let bodies = || held.bodies.iter().map(|(body, _)| body);
        let passes = Passes::between(bodies().filter_map(NodeRef::in_tree), overlapped);
        bodies()
            .filter_map(NodeRef::get)
            .for_each(|body| give_layers_back(&body));
        for bone in &held.bones {
            bone.restore().keep_until_clear(rider);
        }
        held.rigid
            .get()
            .inspect(|body| originals::give_back(body, FREEZE));
        if let Some(velocity) = velocity {
            if let Some(mut body) = held.rigid.get().filter(|body| !body.is_freeze_enabled()) {
                body.set_linear_velocity(velocity.to_engine());
                body.set_angular_velocity(Vector3::ZERO);
            }
            self.character.set_velocity(velocity.to_engine());
        }
        passes.keep_until_clear(rider);
    }
}

/// A kinematic body that is teleported sweeps there at great speed, and kicks what it touches.
fn move_without_sweep(bodies: Vec<Gd<PhysicsBody3D>>, placement: Option<Placement>) {
    let mut server = PhysicsServer3D::singleton();
    let mut modes = Vec::new();
    for body in bodies {
        modes.push((NodeRef::to(&body), server.body_get_mode(body.get_rid())));
        server.body_set_mode(body.get_rid(), BodyMode::STATIC);
    }
    if let Some(placement) = placement {
        placement.apply();
    }
    for (body, mode) in modes {
        let Some(mut body) = body.get() else { continue };
        if body.is_inside_tree() {
            body.force_update_transform();
        }
        server.body_set_mode(body.get_rid(), mode);
    }
}

/// Moves a rider who is on foot, and leaves it at rest.
pub fn teleport(actor: &Gd<Node3D>, placement: Placement) {
    match_class! { actor.clone(),
        mut body @ CharacterBody3D => body.set_velocity(Vector3::ZERO),
        mut body @ RigidBody3D => body.set_linear_velocity(Vector3::ZERO),
        _ => {}
    }
    move_without_sweep(colliders::bodies_of(actor), Some(placement));
}

/// Looks for bodies that the game has switched on, before the physics step lets them kick a mount.
/// A ragdoll is looked at in every tick, since its bones jump back to the seat when it stops.
pub fn hold_next_batch() {
    let mut index = 0;
    while let Some(rider) = rides::change(|rides| rides.ragdolls.get(index).copied()) {
        if hold(rider) {
            index += 1;
        } else {
            rides::change(|rides| rides.ragdolls.retain(|other| *other != rider));
        }
    }
    for _ in 0..rides::change(|rides| rides.by_rider.len()).min(CHECKS_PER_TICK) {
        let next = rides::change(|rides| {
            rides.last_held = (rides.last_held + 1).checked_rem(rides.by_rider.len())?;
            let rider = rides.by_rider.key_at(rides.last_held)?;
            (!rides.ragdolls.contains(&rider)).then_some(rider)
        });
        if let Some(rider) = next.filter(|rider| hold(*rider)) {
            rides::change(|rides| rides.ragdolls.push(rider));
        }
    }
}

/// Returns whether the rider is a ragdoll.
fn hold(rider: RiderId) -> bool {
    let held = rides::change_ride(rider, |ride| {
        // No pass reads the `model` of a rider who is parked.
        if ride.follower.has_model && ride.follower.actor.is_inside_tree() {
            ride.keep_scale();
        }
        Some((ride.bodies.held.clone()?, ride.mount))
    });
    held.flatten().is_some_and(|(held, mount)| held.hold(mount))
}
