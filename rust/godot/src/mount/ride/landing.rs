//! Finds where a carried rider can be set down.

use glam::Vec3;
use ride_and_wield_core::mount::exit_choice::{Exit, Ground, Verdict};
use ride_and_wield_core::mount::{RiderId, exits};
use ride_and_wield_core::rigid::Rigid;

use super::abandoned;
use super::rides::{self, with_ride};
use super::{reservations, reshaping, stepping_clear};
use crate::mount::query::clearance::{self, Stretch};
use crate::mount::query::doorway;
use crate::mount::query::entry_points::{KeyedEntryPoint, Origin};
use crate::mount::query::exit_search::{self, ExitRequest, Leaver};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::space::{Part, Space};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// `preferred` is the spot to try first, in the seat's frame.
pub fn find_exit(
    rider: RiderId,
    preferred: Option<Rigid>,
    request: &ExitRequest,
) -> Option<Exit<KeyedEntryPoint>> {
    reshaping::refresh(rider);
    let search = |takes_turns| {
        let leaver = Leaver {
            takes_turns,
            only_by: request.entry_point,
            ..leaver(rider, preferred)?
        };
        exit_search::find(leaver, |_, _| {})
    };
    if request.bail || !doorway::takes_turns(rider) {
        return search(false);
    }
    let leaver = leaver(rider, preferred)?;
    if preferred.is_some() {
        return end_of_walk(rider, &leaver).or_else(|| search(false));
    }
    let found = search(false);
    let is_own = |exit: &Exit<KeyedEntryPoint>| {
        (exit.entry_point.as_ref()).is_some_and(|(key, _)| key.seat == leaver.seat)
    };
    let is_door = |exit: &Exit<KeyedEntryPoint>| {
        (exit.entry_point.as_ref()).is_some_and(|(_, it)| it.origin == Origin::Authored)
    };
    // A door with someone at it is still better than a wall.
    let busy_door = (!found.as_ref().is_some_and(is_own)).then(|| search(true).filter(is_door));
    let exit = busy_door.flatten().or(found)?;
    Some(Exit {
        world_from_feet: stepping_clear::spot(rider, &leaver, &exit)
            .unwrap_or(exit.world_from_feet),
        ..exit
    })
}

/// The spot to which a rider has walked by a door or, if someone stands on it, one next to that.
fn end_of_walk(rider: RiderId, leaver: &Leaver) -> Option<Exit<KeyedEntryPoint>> {
    read_world(|world| world.state(rider).transition()?.plan.doorway)?;
    let shape = &leaver.rider_shape;
    let mut space = Space::around(shape, None)?;
    let spot = (leaver.world_from_seat * leaver.preferred?).upright(shape.up());
    let spot = stepping_clear::standing_at(&mut space, spot)?;
    let is_free = space.touching(spot).is_empty();
    Some(Exit {
        world_from_feet: (is_free.then_some(spot)).or_else(|| out_of_crowd(rider, spot))?,
        entry_point: None,
    })
}

/// Where a ride ends that cannot be refused: the best spot, or else upright where the rider is.
pub fn best_or_seat(rider: RiderId, preferred: Option<Rigid>) -> Rigid {
    if let Some(feet) = abandoned::placed_feet(rider) {
        return feet;
    }
    reshaping::refresh(rider);
    let forced = leaver(rider, preferred).map(|leaver| Leaver {
        is_forced: true,
        ..leaver
    });
    match forced.and_then(|leaver| exit_search::find(leaver, |_, _| {})) {
        Some(exit) => exit.world_from_feet,
        None => {
            let feet = in_place(rider);
            out_of_crowd(rider, feet).unwrap_or(feet)
        }
    }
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

/// Upright where the rider is.
pub fn in_place(rider: RiderId) -> Rigid {
    let feet = rides::feet_of(rider).unwrap_or_default();
    let Some(rider_shape) = with_ride(rider, |ride| ride.rider_shape.clone()) else {
        return feet;
    };
    let feet = feet.upright(rider_shape.up());
    // Seated feet may be below the floor that the mount stood on.
    match Space::around(&rider_shape, None).map(|mut space| space.ground(feet.position)) {
        Some(Ground::At(ground)) if (ground - feet.position).dot(rider_shape.up()) > 0.0 => {
            Rigid::new(ground, feet.rotation)
        }
        _ => feet,
    }
}

/// The nearest free spot, if someone already stands where the rider would. Seats may be closer than a body is wide.
fn out_of_crowd(rider: RiderId, feet: Rigid) -> Option<Rigid> {
    let rider_shape = with_ride(rider, |ride| ride.rider_shape.clone())?;
    let mut space = Space::around(&rider_shape, None)?;
    space
        .touching(feet)
        .iter()
        .find(|hit| hit.part == Part::Character)?;
    free_spot(&mut space, feet, exits::crowd_spots(rider_shape.radius))
}

/// Where a rider who lies at `hips` can stand up. `None` if there is no room anywhere near.
pub fn standing_room(rider_shape: &RiderShape, hips: Rigid) -> Option<Rigid> {
    let Some(mut space) = Space::around(rider_shape, None) else {
        return Some(hips);
    };
    let offsets = [Vec3::ZERO]
        .into_iter()
        .chain(exits::crowd_spots(rider_shape.radius));
    free_spot(&mut space, hips, offsets)
}

/// The first of the `offsets` from `feet` that has room, and no wall in between.
fn free_spot(
    space: &mut Space,
    feet: Rigid,
    mut offsets: impl Iterator<Item = Vec3>,
) -> Option<Rigid> {
    let is_grounded = matches!(space.ground(feet.position), Ground::At(_));
    offsets.find_map(|offset| {
        let position = match space.ground(feet * offset) {
            Ground::At(ground) => ground,
            Ground::Missing if !is_grounded => feet * offset,
            _ => return None,
        };
        let spot = Rigid::new(position, feet.rotation);
        let stretch = Stretch::Out { is_door: false };
        (space.touching(spot).is_empty()
            && clearance::is_clear(space, feet.position, position, stretch))
        .then_some(spot)
    })
}

fn leaver(rider: RiderId, preferred: Option<Rigid>) -> Option<Leaver> {
    let (rider_shape, seat, mount) = with_ride(rider, |ride| {
        (ride.rider_shape.clone(), ride.seat, ride.mount)
    })?;
    let (radius, near) = (rider_shape.radius, registry::mount_actor(mount)?);
    Some(Leaver {
        rider_shape,
        seat,
        mount,
        world_from_seat: rides::world_from_seat(rider)?,
        preferred,
        only_by: None,
        entered_at: read_world(|world| world.ride(rider).entered_at),
        is_reserved: Box::new(move |spot| reservations::is_taken(spot, radius, rider, &near)),
        is_forced: false,
        takes_turns: false,
    })
}
