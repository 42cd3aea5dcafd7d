//! How fast a mount or a seat is moving, in the world and relative to a rider's floor.
//!
//! Asking for a velocity may run the game's `velocity_provider`.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::{IMPOSSIBLE_CHANGE, MountId, SeatId};

use super::callbacks::call_game;
use super::floor::{self, Floor};
use super::rider_shape::RiderShape;
use super::trails;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, peer, report};
use crate::mount::state::{manual, registry};

/// The velocity of the mount at a point of the world, or at its origin.
pub fn at(mount: MountId, point: Option<Vec3>) -> Vec3 {
    finite(known_at(mount, point))
}

/// The velocity to give a rider who leaves the seat with its feet at that point.
///
/// A floor carries a character along, so a character's velocity is relative to its floor. A rigid
/// body's is always the world's.
pub fn on_leaving(rider_shape: &RiderShape, seat: SeatId, mount: MountId, feet: Vec3) -> Vec3 {
    let floor = grounded_character(rider_shape)
        .and_then(|_| Floor::under(rider_shape, feet, floor::UNDERFOOT));
    relative(mount, Some(seat), Some(feet), floor)
}

/// The velocity of a seat in the world, at that point.
pub fn of_seat(seat: SeatId, mount: MountId, point: Vec3) -> Vec3 {
    relative(mount, Some(seat), Some(point), None)
}

/// What [`on_leaving`] leaves out: the velocity with which the floor there carries the rider.
pub fn of_floor(rider_shape: &RiderShape, feet: Vec3) -> Vec3 {
    let floor = carried_character(rider_shape, feet)
        .and_then(|_| Floor::under(rider_shape, feet, floor::UNDERFOOT));
    finite(floor.map(|floor| floor.carrying_velocity(feet)))
}

/// Whether the mount passes the floor of a rider on foot faster than a limit, where 0 is none.
pub fn is_too_fast_to_enter(rider_shape: &RiderShape, mount: MountId, limit: f64) -> bool {
    let velocity = || {
        let feet = rider_shape.world_from_feet.position;
        let floor = Floor::under(rider_shape, feet, floor::NEARBY);
        // At the very edge of a floor the ray misses it, but the character knows how it is carried.
        let carried = grounded_character(rider_shape)
            .filter(|body| floor.is_none() && body.is_on_floor())
            .map_or(Vec3::ZERO, |body| body.get_platform_velocity().to_core());
        relative(mount, None, None, floor) - carried
    };
    limit > 0.0 && f64::from(velocity().length()) > limit
}

/// Whether the seat passes the floor of the exit spot faster than a limit, where 0 is none.
pub fn is_too_fast_to_leave(
    rider_shape: &RiderShape,
    seat: SeatId,
    mount: MountId,
    spot: Option<Vec3>,
    limit: f64,
) -> bool {
    let floor = || Floor::under(rider_shape, spot?, floor::NEARBY);
    limit > 0.0 && f64::from(relative(mount, Some(seat), None, floor()).length()) > limit
}

/// The rider's actor, if it is a character and the floor at that point will carry it along.
pub fn carried_character(rider_shape: &RiderShape, feet: Vec3) -> Option<Gd<CharacterBody3D>> {
    let character = grounded_character(rider_shape)?;
    let floor = Floor::under(rider_shape, feet, floor::UNDERFOOT)?;
    let velocity = floor.carrying_velocity(feet);
    // For one tick after a teleport, the engine takes the whole jump for the floor's velocity.
    let measured = registry::mount_around(floor.node.upcast())
        .and_then(|mount| simulated(mount, Some(feet)).or_else(|| trails::of_mount(mount, None)));
    let is_possible = velocity.distance(finite(measured)) < IMPOSSIBLE_CHANGE;
    (velocity != Vec3::ZERO && is_possible).then_some(character)
}

fn grounded_character(rider_shape: &RiderShape) -> Option<Gd<CharacterBody3D>> {
    let actor = NodeRef::to(rider_shape.actor()).in_tree()?;
    (actor.try_cast::<CharacterBody3D>().ok())
        .filter(|body| body.get_motion_mode() == MotionMode::GROUNDED)
}

/// The velocity of the mount and its seat relative to a floor or, with none, to the world.
///
/// An average lags behind what the engine reports, so where it can this compares like with like.
fn relative(
    mount: MountId,
    seat: Option<SeatId>,
    point: Option<Vec3>,
    floor: Option<Floor>,
) -> Vec3 {
    let of_seat = seat.map_or(Vec3::ZERO, trails::of_seat);
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree());
    let floor = floor.zip(actor);
    let floor_mount =
        (floor.as_ref()).and_then(|(floor, _)| registry::mount_around(floor.node.clone().upcast()));
    if let Some((floor, actor)) = floor.as_ref().filter(|_| floor_mount == Some(mount)) {
        let seat = seat.and_then(registry::seat_node);
        let moves_with_seat =
            floor.node != *actor && seat.is_some_and(|seat| floor.node.is_ancestor_of(&seat));
        return finite((!moves_with_seat).then_some(of_seat));
    }
    // The floor is read first, since the game's provider may free it.
    let floor = floor.map(|(floor, actor)| {
        let place = point.unwrap_or_else(|| actor.get_global_position().to_core());
        let within = trails::of_mount_within(mount, &floor.node, point);
        (place, floor.carrying_velocity(place), within)
    });
    // A provider speaks for the whole mount, seats included.
    let (reported, of_seat) = match provided(mount) {
        Some(velocity) => (Some(velocity), Vec3::ZERO),
        None => (simulated(mount, point), of_seat),
    };
    let of_mount = reported.or_else(|| trails::of_mount(mount, point));
    let past_floor = match floor {
        None => of_mount,
        Some((.., Some(within))) if reported.is_none() => Some(within),
        Some((place, carrying, _)) => of_mount.map(|of_mount| {
            let of_floor = floor_mount.and_then(|floor| known_at(floor, Some(place)));
            let is_jump = carrying != Vec3::ZERO && carrying.distance(of_mount) > IMPOSSIBLE_CHANGE;
            of_mount - of_floor.unwrap_or(if is_jump { of_mount } else { carrying })
        }),
    };
    finite(Some(past_floor.unwrap_or_default() + of_seat))
}

fn finite(velocity: Option<Vec3>) -> Vec3 {
    velocity
        .filter(|velocity| velocity.is_finite())
        .unwrap_or_default()
}

fn known_at(mount: MountId, point: Option<Vec3>) -> Option<Vec3> {
    provided(mount)
        .or_else(|| simulated(mount, point))
        .or_else(|| trails::of_mount(mount, point))
}

fn provided(mount: MountId) -> Option<Vec3> {
    let mountable = registry::mountable(mount).filter(|mountable| mountable.is_inside_tree())?;
    let provider = mountable.bind().velocity_provider.clone();
    let answer = call_game(&mountable, "velocity_provider", &provider, &[])?;
    let velocity = answer
        .try_to::<Vector3>()
        .ok()
        .filter(|velocity| velocity.is_finite());
    if velocity.is_none() {
        report::warn_once(
            &mountable,
            "`velocity_provider` did not return a finite Vector3, so the measured velocity is used. Return metres per second in world space.",
        );
    }
    velocity.map(ToCore::to_core)
}

fn simulated(mount: MountId, point: Option<Vec3>) -> Option<Vec3> {
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let point = point.unwrap_or_else(|| actor.get_global_position().to_core());
    // Under rollback every peer simulates the body, and a measured velocity could not be rewound.
    if peer::is_replica(actor.upcast_ref()) && !manual::has_any() {
        return None;
    }
    if let Ok(body) = actor.clone().try_cast::<RigidBody3D>() {
        if body.is_freeze_enabled() {
            return None;
        }
        let state = frame_hooks::can_query_physics()
            .then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))
            .flatten();
        let centre = body.get_global_position()
            + state.map_or(Vector3::ZERO, |state| state.get_center_of_mass());
        return Some(
            body.get_linear_velocity().to_core()
                + body
                    .get_angular_velocity()
                    .to_core()
                    .cross(point - centre.to_core()),
        );
    }
    // A character that is moved some other way, as a replica is, reports no velocity of its own.
    let body = actor
        .try_cast::<CharacterBody3D>()
        .ok()
        .filter(|body| body.get_velocity() != Vector3::ZERO)?;
    Some((body.get_velocity() + body.get_platform_velocity()).to_core())
}
