//! The scene, as the server needs it: describing rides, and checking clients' requests again.

use ride_and_wield_core::mount::{Cause, MountId, Refusal, RiderId, Route, SeatId, State};
use ride_and_wield_core::net::{
    Change, Handle, Leg, Move, Peer, Request, ServerHost, Settings, Spot, Stage,
};
use ride_and_wield_core::tag::TagSet;

use super::host::Game;
use super::session::Report;
use super::{items, members, settings};
use crate::mount::Refused;
use crate::mount::control::{boarding, flush, leaving, shuffling, transition};
use crate::mount::query::seat_search::{self, SeatRequest};
use crate::mount::query::velocity;
use crate::mount::ride::rides::with_ride;
use crate::mount::state::{registry, with};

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

    fn fact(&mut self, handle: Handle) -> Option<Settings<MountId>> {
        settings::read(handle)
    }

    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer> {
        members::controlling_peer(handle)
    }

    fn act(&mut self, subject: Handle, ask: Request<SeatId>) -> Result<(), Refusal> {
        match (subject, ask) {
            (Handle::Item(holder), Request::Equip(item)) => items::equip_for_client(holder, &item),
            (Handle::Rider(rider), ask) => {
                start(rider, ask).map_err(|refused| refused.reason)?;
                transition::fire_due(rider);
                Ok(())
            }
            _ => Err(Refusal::InvalidRequest),
        }
    }

    fn eject(&mut self, rider: RiderId, cause: Cause) {
        // It fails only for a rider who is on foot.
        _ = leaving::force(rider, cause);
        flush::settle();
    }
}

fn start(rider: RiderId, ask: Request<SeatId>) -> Result<(), Refused> {
    match ask {
        Request::Enter { seat, way, tags } => {
            with(|runtime| runtime.world.check_outside(rider))?;
            let mount = registry::mount_of(seat).ok_or(Refusal::NotAMount)?;
            let request = SeatRequest {
                seat: Some(seat),
                way: Some(way.into()),
                tags: TagSet::parse(tags),
                ..SeatRequest::default()
            };
            let reach = seat_search::reach_of(rider)
                + LAG_METRES
                + LAG_SECONDS * velocity::at(mount, None).length();
            boarding::begin(
                rider,
                &seat_search::resolve_on(rider, mount, &request, Some(reach))?,
                None,
            )
        }
        Request::Shuffle { seat } => {
            shuffling::check(rider, seat).and_then(|()| shuffling::begin(rider, seat, None))
        }
        Request::Exit => leaving::begin(rider, &leaving::resolve(rider)?, None),
        Request::Cancel => leaving::cancel(rider, Cause::Cancelled).map(drop),
        Request::Equip(_) => Err(Refusal::InvalidRequest.into()),
    }
}

/// `cause` is given when a ride has just ended.
pub fn stage(rider: RiderId, cause: Option<Cause>) -> Stage<SeatId> {
    let at_rest = with(|runtime| match (runtime.world.state(rider), cause) {
        (State::Seated(seat), _) => Some(Stage::Seated(*seat)),
        (State::Outside, Some(cause)) => Some(Stage::Outside {
            cause,
            spot: runtime
                .nodes
                .riders
                .get(rider)?
                .last_landing
                .as_deref()
                .copied(),
        }),
        _ => None,
    });
    at_rest
        .or_else(|| motion(rider).map(Stage::Moving))
        .unwrap_or(Stage::ON_FOOT)
}

/// `None` after Detach too: what is left of the get-out is not worth showing to someone who has just joined.
fn motion(rider: RiderId) -> Option<Move<SeatId>> {
    let (way, spot, mount) = with_ride(rider, |ride| {
        (ride.passage().way, ride.passage().spot, ride.mount)
    })?;
    let (route, clip, duration, elapsed) = with(|runtime| {
        let transition = runtime.world.state(rider).transition()?;
        Some((
            transition.route,
            transition.timeline.clip_key(),
            transition.timeline.duration(),
            transition.elapsed,
        ))
    })?;
    let way = way.and_then(|(seat, index)| Some((seat, u16::try_from(index).ok()?)));
    let leg = match route {
        Route::Enter { seat } => Leg::Enter { seat, way: way?.1 },
        Route::Shuffle { from, to } => Leg::Shuffle { from, to },
        Route::Exit { seat } => Leg::Exit {
            seat,
            way,
            spot: Spot::new(
                spot?,
                velocity::at(
                    mount,
                    Some(leaving::world_from_seat(rider)? * spot?.position),
                ),
            ),
        },
    };
    Some(Move::new(leg, clip, duration, elapsed))
}
