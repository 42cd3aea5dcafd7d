//! The occupant's side of a get-in that displaces it.

use ride_and_wield_core::mount::exit_choice::Exit;
use ride_and_wield_core::mount::{Cause, Manner, Refusal, RiderId, SeatId};

use super::flush::flush;
use super::leaving::{self, ExitChoice};
use super::{authority, throwing};
use crate::engine::frame_hooks;
use crate::mount::data::result::Refused;
use crate::mount::query::entry_points::KeyedEntryPoint;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::ride::{landing, rides, thrown};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{registry, signals};

/// A body is let fall at this speed away from its seat, in metres a second.
const DROP_SPEED: f32 = 1.5;

/// Starts the occupant's get-out, once the newcomer's get-in has begun. A client waits for the server to do that.
pub fn pull_out(
    newcomer: RiderId,
    seat: SeatId,
    entry_point: &KeyedEntryPoint,
) -> Result<(), Refused> {
    let occupant = read_world(|world| world.occupant(seat));
    let Some(occupant) =
        occupant.filter(|_| !authority::is_client(registry::rider_actor(newcomer)))
    else {
        return Ok(());
    };
    begin_exit(occupant, seat, entry_point)
        .inspect_err(|_| _ = leaving::force(newcomer, Cause::Cancelled))
}

fn begin_exit(
    occupant: RiderId,
    seat: SeatId,
    entry_point: &KeyedEntryPoint,
) -> Result<(), Refused> {
    let seat_from_world = rides::world_from_seat(occupant)
        .ok_or(Refusal::SeatTaken)?
        .inverse();
    let wanted = read_world(|world| match world.drag_at(seat) {
        Some((_, spot)) if world.is_incapacitated(occupant) => spot,
        _ => world.haul_at(seat)?.1,
    });
    let world_from_feet = landing::best_or_seat(occupant, wanted);
    let choice = ExitChoice {
        seat,
        seat_from_feet: seat_from_world * world_from_feet,
        exit: Exit {
            world_from_feet,
            entry_point: Some(entry_point.clone()),
        },
        manner: Manner::Displace,
        request: ExitRequest::default(),
    };
    leaving::begin(occupant, &choice, None)
}

/// Fires the Detach of a limp occupant, who becomes a ragdoll if it can. A client goes by the server's word on that.
pub(super) fn let_fall(occupant: RiderId) {
    throwing::knock_down(occupant);
    let rider_shape = rides::shape_of(occupant).ok();
    let places = rides::world_from_seat(occupant).zip(rides::feet_of(occupant));
    let Some((rider_shape, (seat, feet))) = rider_shape
        .zip(places)
        .filter(|_| thrown::is_down(occupant))
    else {
        change_world(|world| world.fire_due(occupant));
        return;
    };
    thrown::start(occupant, rider_shape.actor());
    change_world(|world| world.fire_due(occupant));
    let away = (feet.position - seat.position).reject_from_normalized(rider_shape.up());
    let push = away.normalize_or_zero() * DROP_SPEED;
    throwing::launch(occupant, &rider_shape, feet.position, push);
}

/// For an instant request. No handler can refill the seat before the newcomer has it.
pub fn put_out_at_once(seat: SeatId) -> Result<(), Refused> {
    let Some(occupant) = read_world(|world| world.occupant(seat)) else {
        return Ok(());
    };
    if frame_hooks::can_query_physics() {
        leaving::force(occupant, Cause::Displaced)?;
    } else {
        change_world(|world| world.evict(occupant, Cause::Displaced));
    }
    signals::hold(flush);
    Ok(())
}
