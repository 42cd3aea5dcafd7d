//! Getting in, once the seat and the way in are decided.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, RiderId, Route, SeatId};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::TagSet;

use super::{flush, transition};
use crate::engine::convert::{ToCore, rigid};
use crate::engine::report;
use crate::mount::animation::presentation::{self, TransitionSpec};
use crate::mount::query::entry_points::{self, EntryPoint};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::seat_search::would_loop;
use crate::mount::ride::rides;
use crate::mount::state::{registry, with};
use crate::mount::{Outcome, Refused, RiderComponent};

/// A request resolved to one seat.
#[derive(Clone)]
pub struct Boarding {
    pub seat: SeatId,
    /// The way in and its index among the seat's. `None` for an instant request.
    pub way: Option<(usize, EntryPoint)>,
    pub onward_seat: Option<SeatId>,
    pub tags: TagSet,
}

impl Boarding {
    pub fn describe(&self) -> Outcome {
        Outcome {
            entry_point: self
                .way
                .as_ref()
                .map(|(_, way)| way.node)
                .unwrap_or_default(),
            ..Outcome::at(self.seat)
        }
    }
}

/// Reserves the seat and starts the get-in. Signals are left queued: call `transition::fire_due` next.
pub fn begin(
    rider: RiderId,
    boarding: &Boarding,
    server_timing: Option<transition::ServerTiming>,
) -> Result<(), Refused> {
    let seat = boarding.seat;
    let route = Route::Enter { seat };
    with(|runtime| runtime.world.check_route(rider, route))?;
    let rider_shape = RiderShape::of(rider)?;
    let seat_from_world = registry::seat_node(seat)
        .and_then(|node| entry_points::seat_pose(&node))
        .ok_or(Refusal::NotAMount)?
        .inverse();
    if would_loop(rider, seat) {
        return Err(Refusal::Cycle.into());
    }
    remember_way_in(rider, boarding);
    let Some((index, way)) = &boarding.way else {
        return Ok(with(|runtime| runtime.world.seat_at_once(rider, seat))?);
    };
    let from = seat_from_world * way.world_from_feet;
    // Someone who joins part-way has never seen where the rider stood.
    let is_late = server_timing.is_some_and(|server_timing| server_timing.elapsed > 0.0);
    let start: Rigid = if is_late {
        from
    } else {
        seat_from_world * rider_shape.world_from_feet
    };
    let to = presentation::seated_offset(rider, seat);
    let spec = TransitionSpec {
        route,
        entry_tag: Some(way.tag.clone()),
        request_tags: boarding.tags.clone(),
        start,
        from,
        to,
        server_timing,
    };
    transition::begin(rider, spec, way.door, Some(start))?;
    rides::with_ride(rider, |ride| ride.passage_mut().way = Some((seat, *index)));
    Ok(())
}

fn remember_way_in(rider: RiderId, boarding: &Boarding) {
    let actor = registry::mount_of(boarding.seat).and_then(registry::mount_actor);
    let world_from_mount = actor
        .map(|actor| actor.get_global_transform())
        .filter(|place| rigid(*place).is_some());
    let way_in = world_from_mount
        .zip(boarding.way.as_ref())
        .map(|(place, (_, way))| {
            place
                .to_core()
                .inverse()
                .transform_point3(way.world_from_feet.position)
        });
    with(|runtime| {
        if let Some(nodes) = runtime.nodes.riders.get_mut(rider) {
            (nodes.way_in, nodes.onward_seat) = (way_in, boarding.onward_seat);
        }
    });
}

/// Seats a rider whatever the locks and the filter say: for `starting_seat` and saved games.
pub fn seat_regardless(rider: RiderId, seat: SeatId) -> Result<(), Refused> {
    begin(
        rider,
        &Boarding {
            seat,
            way: None,
            onward_seat: None,
            tags: TagSet::default(),
        },
        None,
    )?;
    flush::settle();
    Ok(())
}

pub fn take_starting_seat(component: &Gd<RiderComponent>) -> Result<(), String> {
    let wanted = component.bind().starting_seat.get();
    let rider = registry::rider_id(component)
        .filter(|rider| with(|runtime| runtime.world.check_outside(*rider).is_ok()));
    let Some((node, rider)) = wanted.zip(rider) else {
        return Ok(());
    };
    let name = report::name_of(&node);
    let seat = registry::seat_id(&node).ok_or_else(|| format!("`starting_seat` is ignored: {name} belongs to no mount in the scene tree. Put it under a node that has a MountableComponent."))?;
    seat_regardless(rider, seat).map_err(|refused| {
        format!("`starting_seat` is ignored: {name}: {refused}. Choose another seat.")
    })
}
