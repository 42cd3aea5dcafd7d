//! Walking to the entry point: setting off, each step, arriving and giving up.

use glam::Vec3;
use ride_and_wield_core::mount::approach::{AT_ENTRY, ON_THE_SPOT, PATIENCE, Stride};
use ride_and_wield_core::mount::exits::GAP;
use ride_and_wield_core::mount::{Approach, Refusal, RiderId, SeatId, Turn};

use super::listener::{self, Requested};
use super::{answer, authority, boarding, incapacity, timeline, turns};
use crate::engine::peer::{self, Role};
use crate::engine::{frame_hooks, report};
use crate::mount::data::result::Refused;
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::entry_points::{self, EntryPoint, KeyedEntryPoint};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::seat_search::{self, SeatChoice, SeatRequest};
use crate::mount::query::{doorway, floor, setup, way};
use crate::mount::ride::walking::{self, Step};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{manual, registry};

/// The server sees a client's walk late, so it waits this many seconds longer for progress.
const LAG_SECONDS: f32 = 3.0;
/// A rider who is held up this many seconds next to the entry point gets in from there. Elsewhere, its queue lets it past.
const HELD_UP: f32 = 0.5;
/// The slowest that a game is taken to walk its character, in metres a second.
const STROLL: f32 = 0.3;

/// Starts the get-in, or else the walk to it or the wait for it. `walks` is the request's `approach`.
pub fn approach_or_board(rider: RiderId, choice: &SeatChoice, walks: bool) -> Result<(), Refused> {
    let walks = walks || doorway::takes_turns(rider);
    if let Some((_, entry_point)) = choice.entry_point.as_ref().filter(|_| walks) {
        let shape = RiderShape::of(rider)?;
        let is_there = distance_to(rider, &shape, entry_point) <= AT_ENTRY;
        if !is_there || turns::is_busy(rider, choice) {
            return begin(rider, choice, None);
        }
    }
    boarding::begin(rider, choice, None)
}

/// Reserves the seat. `ticket` is the server's, and otherwise the rider joins the end of the queue.
pub fn begin(rider: RiderId, choice: &SeatChoice, ticket: Option<u16>) -> Result<(), Refused> {
    let (key, entry_point) = choice.entry_point.as_ref().ok_or(Refusal::NoRoute)?;
    let turn = doorway::of(rider, choice.seat, entry_point).map(|doorway| {
        let last = || read_world(|world| world.queue_at(&doorway).next_ticket);
        Turn::new(doorway, ticket.unwrap_or_else(last))
    });
    let mut approach = Approach {
        next_seat: choice.next_seat,
        tags: choice.tags.clone(),
        displaces: choice.displaces,
        ..Approach::new(*key, turn)
    };
    change_world(|world| world.begin_approach(rider, approach.clone()))?;
    frame_hooks::wake();
    if let Some(walker) = Walker::of(rider, &approach).filter(|_| frame_hooks::can_query_physics())
    {
        walker.look(&mut approach);
        walker.keep(approach);
    }
    Ok(())
}

/// Checks the seat and the way in again, as for a rider who asks from where it stands.
pub fn check_arrival(rider: RiderId, reach: f32) -> Result<SeatChoice, Refused> {
    let approach = approach_of(rider).ok_or(Refusal::InvalidRequest)?;
    let request = SeatRequest {
        mount: registry::mount_of(approach.seat()),
        seat: Some(approach.seat()),
        entry_index: Some(approach.entry_point.index),
        reach: Some(reach),
        tags: approach.tags,
        is_arrival: true,
        displace: approach.displaces,
        ..SeatRequest::default()
    };
    Ok(SeatChoice {
        next_seat: approach.next_seat,
        ..seat_search::choose_in_any_phase(rider, &request)?
    })
}

/// One step of one rider. Nothing but its state and the scene decides what happens.
pub(super) fn step(rider: RiderId, seconds: f32) -> Result<(), Refused> {
    let Some(mut approach) = approach_of(rider) else {
        return Ok(());
    };
    let Some(walker) = Walker::of(rider, &approach) else {
        let is_client = authority::is_client(registry::rider_actor(rider));
        return if is_client {
            Ok(())
        } else {
            Err(Refusal::NoRoute.into())
        };
    };
    let outlook = walker.look(&mut approach);
    let is_walked = walker.decides && !walker.is_moved_by_game;
    let slowest = if is_walked {
        walker.speed / 3.0
    } else {
        STROLL
    };
    approach.progress.walk(outlook.way.length, seconds, slowest);
    if outlook.is_queuing {
        approach.progress.queue();
    } else if !turns::users_before(rider).is_empty() || is_being_left(approach.seat()) {
        approach.progress.pause();
    }
    let progress = approach.progress;
    let mut step = walker.next_step(&approach, &outlook, seconds);
    let is_at_ledge = step
        .as_ref()
        .is_some_and(|step| walking::is_at_ledge(&walker.shape, step));
    if let Some(step) = step.as_mut().filter(|_| is_at_ledge) {
        step.velocity = Vec3::ZERO;
    }
    approach.velocity = step.as_ref().map_or(Vec3::ZERO, |step| step.velocity);
    walker.keep(approach);

    let has_arrived = walker.has_arrived(&outlook.way, progress.stalled, is_at_ledge);
    if walker.decides || walker.is_server {
        incapacity::require_able(rider)?;
    }
    if walker.decides && !outlook.is_queuing && has_arrived {
        if walker.try_to_board(seconds)? {
            return Ok(());
        }
    } else if (walker.decides && progress.has_failed(PATIENCE))
        || (walker.is_server && progress.has_failed(PATIENCE + LAG_SECONDS))
    {
        return Err(Refused::because(
            Refusal::NoRoute,
            "The rider got no nearer to the way in. Check that the entry point is on the ground outside the mount's collision shapes, that nothing blocks the way to it, and that no script holds the actor back",
        ));
    }
    if let Some(step) = step.filter(|_| walker.is_still_walking()) {
        if progress.stalled >= HELD_UP {
            turns::let_past(rider, walker.shape.actor());
        }
        walking::take(&walker.shape, &step);
    }
    Ok(())
}

/// Whether the occupant whom a rider came to pull out is leaving by itself.
fn is_being_left(seat: SeatId) -> bool {
    read_world(|world| {
        world
            .occupant(seat)
            .is_some_and(|it| world.state(it).is_under_way())
    })
}

fn approach_of(rider: RiderId) -> Option<Approach> {
    read_world(|world| world.state(rider).approach().cloned())
}

/// How far the entry point is, seen from above. One on another floor counts as further.
fn distance_to(rider: RiderId, shape: &RiderShape, entry_point: &EntryPoint) -> f32 {
    let offset = entry_point.world_from_feet.position - shape.world_from_feet.position;
    let storey = seat_search::reach_of(rider).max(floor::NEARBY);
    let excess = (offset.dot(shape.up()).abs() - storey).max(0.0);
    offset.reject_from_normalized(shape.up()).length() + excess
}

/// An approaching rider as it stands now.
struct Walker {
    rider: RiderId,
    shape: RiderShape,
    entry_point: KeyedEntryPoint,
    /// To the entry point, in a straight line.
    distance: f32,
    speed: f32,
    is_moved_by_game: bool,
    is_server: bool,
    /// This peer may ask for the rider.
    is_controlled: bool,
    /// This peer moves the actor, and so says when it has arrived.
    decides: bool,
}

struct Outlook {
    way: way::Way,
    is_queuing: bool,
}

impl Walker {
    fn of(rider: RiderId, approach: &Approach) -> Option<Self> {
        let (component, shape) = (
            registry::rider_component(rider)?,
            RiderShape::of(rider).ok()?,
        );
        let entry_point = entry_points::by_key(approach.entry_point, shape.radius)?;
        let (mut speed, controller) = {
            let settings = component.bind();
            (settings.approach_speed, settings.controlling_peer)
        };
        if !(0.1..=100.0).contains(&speed) {
            report::warn_once(&component, setup::BAD_APPROACH_SPEED);
            speed = RiderComponent::USUAL_APPROACH_SPEED;
        }
        let is_run_by_all_peers = manual::is_manual(rider);
        let is_controlled = is_run_by_all_peers || peer::may_request(shape.actor(), controller);
        Some(Self {
            rider,
            distance: distance_to(rider, &shape, &entry_point.1),
            entry_point,
            speed: speed as f32,
            is_moved_by_game: walking::is_moved_by_game(&component),
            is_server: Role::at(shape.actor()) == Role::Server,
            is_controlled,
            decides: is_run_by_all_peers || (is_controlled && !peer::is_replica(shape.actor())),
            shape,
        })
    }

    fn door(&self) -> Vec3 {
        self.entry_point.1.world_from_feet.position
    }

    /// How near a rider can get to a place that someone else stands on.
    fn next_to(&self) -> f32 {
        (2.0 * self.shape.radius + GAP).max(AT_ENTRY)
    }

    fn near_enough(&self) -> f32 {
        if self.is_moved_by_game {
            AT_ENTRY
        } else {
            ON_THE_SPOT
        }
    }

    /// Finds the way to the door, or to the rider's place in the queue, and notes it in `approach`.
    fn look(&self, approach: &mut Approach) -> Outlook {
        let (seat, entry_point) = (approach.seat(), &self.entry_point.1);
        if let Some(turn) = &mut approach.turn {
            turn.doorway = doorway::of(self.rider, seat, entry_point).unwrap_or(turn.doorway);
            turn.note_distance(self.distance);
        }
        let turn = approach.turn.filter(|_| self.is_controlled);
        let feet = self.shape.world_from_feet.position;
        let standing = turn.map(|turn| turns::standing(self.rider, feet, &turn, entry_point));
        let turns::Standing { rank, gives_way } = standing.unwrap_or_default();
        let waiting =
            (rank > 0).then(|| doorway::waiting_place(&self.shape, seat, self.door(), rank));
        let goal = waiting.flatten().unwrap_or(self.door());
        let mount = registry::mount_of(seat).filter(|_| self.is_controlled);
        let way = mount
            .map(|mount| way::find(&self.shape, mount, goal))
            .unwrap_or_default();
        let is_behind_someone = rank > 0 && way.is_taken && way.length <= self.next_to();
        let is_there = way.length <= self.near_enough() || is_behind_someone || gives_way;
        approach.direction = if is_there { Vec3::ZERO } else { way.direction };
        Outlook {
            way,
            is_queuing: rank > 0,
        }
    }

    /// `None` unless the addon moves the actor on this peer.
    fn next_step(&self, approach: &Approach, outlook: &Outlook, seconds: f32) -> Option<Step> {
        (self.decides && !self.is_moved_by_game).then_some(())?;
        let (feet, up) = (self.shape.world_from_feet, self.shape.up());
        let level = |way: Vec3| way.reject_from_normalized(up).normalize_or_zero();
        let last_facing = if outlook.is_queuing {
            self.door() - feet.position
        } else {
            self.entry_point.1.facing(approach.seat())
        };
        let stride = Stride {
            up,
            forward: level(feet.rotation * Vec3::NEG_Z),
            direction: approach.direction,
            last_facing: level(last_facing),
            distance: outlook.way.length,
            speed: self.speed,
            seconds,
        };
        let (velocity, turn) = stride.after(approach.velocity);
        Some(Step {
            velocity,
            turn,
            slope: outlook.way.slope,
            seconds,
            may_be_rewound: manual::is_manual(self.rider),
        })
    }

    /// Someone may stand on the entry point, or it may lie over water, or in the mount's own shape.
    fn has_arrived(&self, way: &way::Way, stalled: f32, is_at_ledge: bool) -> bool {
        // The way is the longer of the two for a rider who passes beneath the door.
        self.distance.max(way.length) <= self.near_enough()
            || ((stalled >= HELD_UP || way.is_taken) && self.distance <= self.next_to())
            || (is_at_ledge && self.distance <= seat_search::reach_of(self.rider))
    }

    /// False while the aisle is not free yet, or the occupant is leaving by itself.
    fn try_to_board(&self, seconds: f32) -> Result<bool, Refused> {
        let rider = self.rider;
        if is_being_left(self.entry_point.0.seat)
            || !(turns::users_before(rider).is_empty() || turns::is_door_check_due(rider, seconds))
        {
            return Ok(false);
        }
        let choice = check_arrival(rider, f32::MAX)?;
        // The game's filter may have ended the approach.
        if !self.is_still_walking() {
            return Ok(true);
        }
        if !turns::is_way_free(rider, || boarding::plan(rider, &choice, None))? {
            return Ok(false);
        }
        boarding::begin(rider, &choice, None)?;
        let mount = answer::at_seat(choice.seat).mount;
        let request = Requested::Enter {
            choice: &choice,
            mount,
        };
        listener::tell(|listener| listener.requested(rider, &request));
        timeline::fire_due(rider);
        Ok(true)
    }

    fn is_still_walking(&self) -> bool {
        let key = read_world(|world| world.state(self.rider).approach().map(|it| it.entry_point));
        let actor = self.shape.actor();
        key == Some(self.entry_point.0) && actor.is_instance_valid() && actor.is_inside_tree()
    }

    fn keep(&self, approach: Approach) {
        change_world(|world| world.approach_mut(self.rider).map(|kept| *kept = approach));
    }
}
