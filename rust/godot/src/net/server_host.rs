//! The scene, as the server needs it: describing rides, and checking clients' requests again.

use ride_and_wield_core::mount::{
    Approach, Cause, EntryPointKey, MountId, Refusal, RiderId, Route, SeatId, State, TransitionPlan,
};
use ride_and_wield_core::net::{
    Change, Handle, Leg, Move, Peer, Player, Request, ServerHost, Settings, Spot, Stage,
};
use ride_and_wield_core::tag::TagSet;

use super::session::{Game, Report};
use super::{items, members, players, presentation, settings, visibility};
use crate::mount::Refused;
use crate::mount::control::command::command;
use crate::mount::control::{
    approaching, boarding, incapacity, leaving, shuffling, timeline, turns,
};
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::{self, SeatChoice, SeatRequest};
use crate::mount::query::velocity;
use crate::mount::ride::rides::{self, with_ride};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// The server sees a client's character where it was a moment ago. So reach is longer there, by
/// this many metres, and by the way that the mount covers in this many seconds.
const LAG_METRES: f32 = 1.5;
const LAG_SECONDS: f32 = 0.3;

impl ServerHost for Game<'_> {
    fn next_change(&mut self) -> Option<Change> {
        std::iter::from_fn(|| self.session.next_report()).find_map(|report| {
            if let Report::Change(change) = report {
                Some(change)
            } else {
                None
            }
        })
    }

    fn stage(&mut self, rider: RiderId) -> Stage<SeatId> {
        stage(rider, None)
    }

    fn settings(&mut self, handle: Handle) -> Option<Settings<MountId>> {
        settings::read(handle)
    }

    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer> {
        members::controlling_peer(handle)
    }

    fn act(&mut self, subject: Handle, request: Request<SeatId>) -> Result<(), Refusal> {
        match (subject, request) {
            (Handle::Item(item_id), Request::Equip(item)) => {
                items::equip_for_client(item_id, &item)
            }
            (Handle::Item(item_id), Request::Present(edit)) => {
                presentation::edit_for_client(item_id, edit)
            }
            (Handle::Rider(rider), request) => {
                start(rider, request).map_err(|refused| refused.reason)?;
                timeline::fire_due(rider);
                Ok(())
            }
            _ => Err(Refusal::InvalidRequest),
        }
    }

    fn eject(&mut self, rider: RiderId, cause: Cause) {
        _ = command(|| leaving::force(rider, cause));
    }

    fn players(&mut self) -> Vec<Player> {
        players::list(self.session)
    }

    fn seat_hold_time(&mut self, seat: SeatId) -> f32 {
        players::hold_time(seat).unwrap_or_default()
    }

    fn seat_again(&mut self, rider: RiderId, seat: SeatId) {
        _ = command(|| boarding::begin(rider, &SeatChoice::instant(seat), None));
    }

    fn is_shown(&mut self, handle: Handle, peer: Peer) -> bool {
        visibility::is_shown(handle, peer)
    }
}

/// Validates a client's request on the server, then runs it.
fn start(rider: RiderId, request: Request<SeatId>) -> Result<(), Refused> {
    let approached = read_world(|world| world.state(rider).approach().map(Approach::seat));
    let choose =
        |seat: SeatId, entry_index: u16, tags: Vec<String>, approach: bool, displace: bool| {
            read_world(|world| world.check_outside(rider))?;
            incapacity::require_able(rider)?;
            let request = SeatRequest {
                mount: registry::mount_of(seat),
                seat: Some(seat),
                entry_index: Some(entry_index.into()),
                reach: Some(reach_with_lag(rider, seat)),
                tags: TagSet::parse(tags),
                approach,
                displace,
                ..SeatRequest::default()
            };
            seat_search::choose(rider, &request)
        };
    match request {
        Request::Approach {
            seat,
            entry_index,
            tags,
            displace,
        } => approaching::begin(
            rider,
            &choose(seat, entry_index, tags, true, displace)?,
            None,
        ),
        Request::Enter { seat, .. } if approached == Some(seat) => arrive(rider, seat),
        Request::Enter {
            seat,
            entry_index,
            tags,
            displace,
        } => {
            let choice = choose(seat, entry_index, tags, false, displace)?;
            if turns::is_busy(rider, &choice) {
                approaching::begin(rider, &choice, None)
            } else {
                boarding::begin(rider, &choice, None)
            }
        }
        Request::Shuffle { seat } => {
            shuffling::check(rider, seat).and_then(|()| shuffling::begin(rider, seat, None))
        }
        Request::Exit {
            entry_index,
            tags,
            bail,
        } => {
            let request = ExitRequest {
                entry_point: entry_index.map(|(seat, index)| EntryPointKey {
                    seat,
                    index: index.into(),
                }),
                tags: TagSet::parse(tags),
                bail,
            };
            turns::leave_or_wait(rider, &leaving::choose_exit(rider, request)?)
        }
        Request::Cancel => leaving::cancel(rider, Cause::Cancelled).map(drop),
        Request::Equip(_) | Request::Present(_) => Err(Refusal::InvalidRequest.into()),
    }
}

/// A client has walked its rider to the door. If the server does not agree, the seat is free again.
fn arrive(rider: RiderId, seat: SeatId) -> Result<(), Refused> {
    approaching::check_arrival(rider, reach_with_lag(rider, seat))
        .and_then(|choice| boarding::begin(rider, &choice, None))
        .inspect_err(|_| _ = command(|| leaving::cancel(rider, Cause::Cancelled)))
}

fn reach_with_lag(rider: RiderId, seat: SeatId) -> f32 {
    let velocity = registry::mount_of(seat).map(|mount| velocity::at(mount, None));
    seat_search::reach_of(rider) + LAG_METRES + LAG_SECONDS * velocity.unwrap_or_default().length()
}

/// `cause` is given when a ride has just ended.
pub fn stage(rider: RiderId, cause: Option<Cause>) -> Stage<SeatId> {
    let at_rest = read_world(|world| match (world.state(rider), cause) {
        (State::Seated(seat), _) => Some(Stage::Seated(*seat)),
        (State::Outside, Some(cause)) => Some(Stage::Outside {
            cause,
            spot: world
                .ride(rider)
                .last_landing
                .map(|(place, velocity)| Spot::new(place, velocity)),
        }),
        (state, _) => Stage::pending(state),
    });
    at_rest
        .or_else(|| motion(rider).map(Stage::Moving))
        .unwrap_or(Stage::ON_FOOT)
}

/// `None` after Detach too: what is left of the get-out is not worth showing to someone who has just joined.
fn motion(rider: RiderId) -> Option<Move<SeatId>> {
    let mount = with_ride(rider, |ride| ride.mount)?;
    let (route, key, end, clip, duration, elapsed) = read_world(|world| {
        let transition = world.state(rider).transition()?;
        let TransitionPlan {
            spec,
            timeline,
            entry_point,
            ..
        } = &transition.plan;
        Some((
            spec.route,
            *entry_point,
            spec.to,
            timeline.clip_key(),
            timeline.duration(),
            transition.elapsed,
        ))
    })?;
    let entry_index = key.and_then(|key| Some((key.seat, u16::try_from(key.index).ok()?)));
    let leg = match route {
        Route::Enter { seat } => Leg::Enter {
            seat,
            entry_index: entry_index?.1,
        },
        Route::Shuffle { from, to } => Leg::Shuffle { from, to },
        Route::Exit { seat } => {
            let feet = rides::world_from_seat(rider)? * end.position;
            let rider_shape = with_ride(rider, |ride| ride.rider_shape.clone())?;
            let velocity = velocity::on_leaving(&rider_shape, seat, mount, feet);
            Leg::Exit {
                seat,
                entry_index,
                spot: Spot::new(end, velocity),
            }
        }
    };
    let manner = read_world(|world| world.state(rider).manner());
    Some(Move::new(leg, clip, duration, elapsed).in_manner(manner))
}
