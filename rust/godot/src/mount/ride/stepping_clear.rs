//! Where a rider who takes turns stands after getting out, so that the next one finds the door free.

use glam::Vec3;
use ride_and_wield_core::mount::exit_choice::{Exit, Ground};
use ride_and_wield_core::mount::{RiderId, exits};
use ride_and_wield_core::rigid::Rigid;

use super::reservations;
use crate::mount::query::clearance::{self, Stretch};
use crate::mount::query::colliders::Vehicle;
use crate::mount::query::doorway;
use crate::mount::query::entry_points::{KeyedEntryPoint, Origin};
use crate::mount::query::exit_search::Leaver;
use crate::mount::query::space::Space;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// People this far from the door may be standing on a spot, in metres.
const AROUND_DOOR: f32 = 6.0;

/// A spot further on, if someone stands at the exit's door or others may need it.
pub(super) fn spot(rider: RiderId, leaver: &Leaver, exit: &Exit<KeyedEntryPoint>) -> Option<Rigid> {
    let (_, entry_point) =
        (exit.entry_point.as_ref()).filter(|it| it.1.origin == Origin::Authored)?;
    let (shape, door) = (&*leaver.rider_shape, exit.world_from_feet.position);
    let (up, width) = (shape.up(), 2.0 * shape.radius);
    let doorway = doorway::of(rider, leaver.seat, entry_point)?;
    let mut queue = read_world(|world| world.queue_at(&doorway));
    queue.leaving.retain(|other| *other != rider);

    // Physics sees everyone who matters to a rider with a body.
    let mut riders = Vec::new();
    if shape.shapes.is_empty() {
        registry::read(|nodes| riders.extend(nodes.riders.ids()));
        read_world(|world| riders.retain(|other| world.state(*other).carrier().is_none()));
    }
    let people = doorway::people_near(shape, (door, AROUND_DOOR), riders);
    let flat = |place: Vec3| (place - door).reject_from_normalized(up);
    let bound_for = queue
        .users
        .iter()
        .filter_map(|user| reservations::spot_of(*user));
    let places = (people.iter().map(|person| person.place)).chain(bound_for.map(|(spot, _)| spot));
    let people: Vec<_> = places.map(flat).collect();
    let is_taken = |place: Vec3| {
        (leaver.is_reserved)(place) || people.iter().any(|at| at.distance(flat(place)) < width)
    };
    if queue.is_empty() && !is_taken(door) && !doorway::is_shared(&doorway, rider) {
        return None;
    }

    let mut space = Space::around(shape, Some(&Vehicle::of(leaver.mount)))?;
    let mut stand = |spot: Rigid| {
        let spot = standing_at(&mut space, spot).filter(|spot| !is_taken(spot.position))?;
        (space.touching(spot).is_empty()
            && clearance::is_clear(&mut space, door, spot.position, Stretch::OnFoot))
        .then_some(spot)
    };
    let passes_someone = |spot: &Rigid| {
        let end = flat(spot.position);
        (people.iter()).any(|at| exits::passes_through(Vec3::ZERO, end, *at, 1.3 * width))
    };
    let (world_from_level, court) = doorway::forecourt(leaver.seat, door, up)?;
    let spots = court.clear_spots(
        queue.leaving.len(),
        !queue.boarding.is_empty(),
        shape.radius,
    );
    let spots = spots.into_iter().map(|spot| world_from_level * spot);
    let (crowded, open): (Vec<_>, Vec<_>) = spots.partition(passes_someone);
    open.into_iter().chain(crowded).find_map(&mut stand)
}

/// The spot, moved up or down to the ground. A rider with no body needs none.
pub(super) fn standing_at(space: &mut Space, spot: Rigid) -> Option<Rigid> {
    match space.ground(spot.position) {
        _ if space.rider_shape().shapes.is_empty() => Some(spot),
        Ground::At(ground) => Some(Rigid::new(ground, spot.rotation)),
        _ => None,
    }
}
