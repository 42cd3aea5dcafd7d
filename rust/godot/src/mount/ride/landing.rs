//! Finds where a carried rider can be set down.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::{Exit, Ground, Verdict};
use ride_and_wield_core::mount::{Phase, RiderId};
use ride_and_wield_core::rigid::Rigid;

use super::rides::{self, with_ride};
use crate::engine::peer;
use crate::mount::query::entry_points::KeyedEntryPoint;
use crate::mount::query::exit_search::{self, Leaver};
use crate::mount::query::space::Space;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// `preferred` is the spot to try first, in the seat's frame.
pub fn find_exit(rider: RiderId, preferred: Option<Rigid>) -> Option<Exit<KeyedEntryPoint>> {
    exit_search::find(leaver(rider, preferred)?, |_, _| {})
}

/// Where a ride ends that cannot be refused: the best spot, or else upright where the rider is.
pub fn best_or_seat(rider: RiderId, preferred: Option<Rigid>) -> Rigid {
    find_exit(rider, preferred).map_or_else(|| in_place(rider), |exit| exit.world_from_feet)
}

/// The spots that [`find_exit`] refuses, in its order, and then the one that it takes.
pub fn explain(rider: RiderId, preferred: Option<Rigid>) -> Vec<(Vec3, Verdict)> {
    let mut tried = Vec::new();
    let found = leaver(rider, preferred)
        .and_then(|leaver| exit_search::find(leaver, |spot, verdict| tried.push((spot, verdict))));
    if let Some(spot) = found.map(|exit| exit.world_from_feet.position) {
        tried.retain(|(other, _)| *other != spot);
        tried.push((spot, Verdict::Chosen));
    }
    tried
}

/// The exit spot of the rider's transition, in the seat's frame.
pub fn planned_spot(rider: RiderId) -> Option<Rigid> {
    read_world(|world| world.state(rider).transition()?.plan.spec.exit_spot())
}

fn in_place(rider: RiderId) -> Rigid {
    let feet = rides::feet_of(rider).unwrap_or_default();
    let Some(rider_shape) = with_ride(rider, |ride| ride.rider_shape.clone()) else {
        return feet;
    };
    let feet = feet.upright(rider_shape.up());
    // Seated feet may be below the floor that the mount stood on.
    match Space::around(&rider_shape, &[]).map(|mut space| space.ground(feet.position)) {
        Some(Ground::At(ground)) if (ground - feet.position).dot(rider_shape.up()) > 0.0 => {
            Rigid::new(ground, feet.rotation)
        }
        _ => feet,
    }
}

fn leaver(rider: RiderId, preferred: Option<Rigid>) -> Option<Leaver> {
    let (rider_shape, seat, mount) = with_ride(rider, |ride| {
        (ride.rider_shape.clone(), ride.seat, ride.mount)
    })?;
    Some(Leaver {
        rider_shape,
        seat,
        mount,
        world_from_seat: rides::world_from_seat(rider)?,
        preferred,
        entered_at: read_world(|world| world.ride(rider).entered_at),
        reserved: reserved_spots(rider, &registry::mount_actor(mount)?),
    })
}

/// Where other riders are getting out to, and their radii.
fn reserved_spots(except: RiderId, near: &Gd<Node3D>) -> Vec<(Vec3, f32)> {
    let reserved = |other: RiderId| {
        let spot = planned_spot(other)?;
        with_ride(other, |ride| {
            let actor = ride.rider_shape.actor();
            (actor.is_instance_valid() && peer::are_together(actor, near)).then(|| {
                (
                    ride.follower.world_from_seat() * spot.position,
                    ride.rider_shape.radius,
                )
            })
        })?
    };
    read_world(|world| {
        let is_leaving =
            |other: &RiderId| *other != except && world.state(*other).phase() == Phase::Exiting;
        world
            .moving()
            .iter()
            .copied()
            .filter(is_leaving)
            .filter_map(reserved)
            .collect()
    })
}
