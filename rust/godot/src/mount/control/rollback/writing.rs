//! Puts a manual rider back in a state that was read as bytes. It moves no node: the game writes
//! the actor's transform before or after, and the next tick or frame puts a rider on its seat.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::rollback::{SavedMove, SavedRide, SavedTurn, SeatName, Stage};
use ride_and_wield_core::mount::{
    Approach, EntryPointKey, Manner, MountId, Phase, Ride, RiderId, RiderState, SeatId, State,
    Transition, Turn, WaitingExit,
};
use ride_and_wield_core::state_bytes::StateBytes;

use super::{names, plans, reading, replanning};
use crate::engine::{frame_hooks, report};
use crate::mount::control::flush::flush;
use crate::mount::control::{listener, postponed, throwing};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::{carriers, doorway, entry_points};
use crate::mount::ride::{carrying, doors, reservations, rides};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{manual, registry, signals};

const NOT_MANUAL: &str = "`ride_state` was not written. Set `clock` to CLOCK_MANUAL, and write it while the rider is in the scene tree.";
const NONSENSE: &str = "`ride_state` was not written, since the bytes are no rider's state. Write only what a `ride_state` of the same version of the addon gave.";
const UNKNOWN_SEAT: &str = "`ride_state` was not written, since its mount, seat or entry point is not here. Give the mount the same path and the same seats on every peer.";
const SEAT_TAKEN: &str = "`ride_state` was not written, since a rider on the physics clock has that seat. Set `clock` to CLOCK_MANUAL on everyone who shares a mount.";

pub fn write(component: &Gd<RiderComponent>, bytes: &[u8]) {
    if let Err(problem) = try_write(registry::rider_id(component), bytes) {
        report::warn_once(component, problem);
    }
}

/// After an error nothing has changed.
fn try_write(rider: Option<RiderId>, bytes: &[u8]) -> Result<(), &'static str> {
    let rider = rider
        .filter(|it| manual::is_manual(*it))
        .ok_or(NOT_MANUAL)?;
    let saved = SavedRide::read(bytes).ok_or(NONSENSE)?;
    // A filter or a provider may write a state in the middle of a command.
    if read_world(|world| world.has_events()) {
        signals::hold(flush);
    }
    if write_in_place(rider, &saved).is_some() {
        return Ok(());
    }
    let before = (plans::present(rider), Outline::of(rider));
    let state = signals::hold(|| resolve(rider, saved.stage)).ok_or(UNKNOWN_SEAT)?;
    let carrier = state
        .state
        .carrier()
        .filter(|seat| Some(*seat) != before.1.carrier);
    if carrier
        .is_some_and(|seat| rides::shape_of(rider).is_err() || carriers::would_loop(rider, seat))
    {
        return Err(NOT_MANUAL);
    }

    let mut moved_doors = Vec::new();
    let on_door = |door, open| moved_doors.push((door, open));
    let restored = manual::change(|announcer| {
        change_world(|world| announcer.restore(world, rider, (state, saved.counts), on_door))
    });
    let rivals = restored.map_err(|_| SEAT_TAKEN)?;
    if let Stage::Moving(moving) = saved.stage {
        plans::set_present(rider, moving.recipe);
    }
    frame_hooks::wake();
    if !moved_doors.is_empty()
        || !rivals.is_empty()
        || before != (plans::present(rider), Outline::of(rider))
    {
        signals::hold(|| {
            rivals.into_iter().chain([rider]).for_each(follow_state);
            for (door, open) in moved_doors {
                doors::start(door, open);
            }
        });
    } else if let Some(place) = read_world(|world| {
        world
            .state(rider)
            .transition()
            .map(Transition::seat_from_feet)
    }) {
        carrying::step_to(rider, place);
    }
    Ok(())
}

/// Nearly every write leaves the rider as it is, or at another time of the same transition.
fn write_in_place(rider: RiderId, saved: &SavedRide) -> Option<()> {
    (manual::change(|announcer| announcer.counts(rider))? == saved.counts).then_some(())?;
    match (
        read_world(|world| reading::stage_of(world, rider))?,
        saved.stage,
    ) {
        (Stage::Moving(present), Stage::Moving(wanted)) => {
            let elapsed = wanted.elapsed;
            (SavedMove { elapsed, ..present } == wanted).then_some(())?;
            let place = manual::change(|announcer| {
                change_world(|world| announcer.set_elapsed(world, rider, elapsed))
            })?;
            carrying::step_to(rider, place);
            frame_hooks::wake();
            Some(())
        }
        (present, wanted) => (present == wanted).then_some(()),
    }
}

/// The part of a state that the scene follows, but for the place on a transition's path.
#[derive(PartialEq)]
struct Outline {
    phase: Phase,
    carrier: Option<SeatId>,
    is_pending: bool,
}

impl Outline {
    fn of(rider: RiderId) -> Self {
        read_world(|world| {
            let state = world.state(rider);
            Self {
                phase: state.phase(),
                carrier: state.carrier(),
                is_pending: state.is_pending(),
            }
        })
    }
}

/// Takes or gives back the rider's collision.
fn follow_state(rider: RiderId) {
    postponed::cancel(rider);
    let on_path = read_world(|world| {
        world
            .state(rider)
            .transition()
            .map(Transition::seat_from_feet)
    });
    match Outline::of(rider).carrier {
        Some(seat) => {
            throwing::end_ragdoll(rider);
            carrying::carry(rider, seat);
            let place = on_path.unwrap_or_else(|| plans::seated_place(rider, seat));
            carrying::rewind_to(rider, place, on_path.is_some());
            reservations::add(rider);
        }
        None => carrying::let_go(rider),
    }
    listener::tell(|listener| listener.rider_stepped(rider));
}

fn resolve(rider: RiderId, stage: Stage) -> Option<RiderState> {
    let find = |name: SeatName| -> Option<(MountId, SeatId)> {
        let mount = names::find_mount(rider, name.mount)?;
        Some((mount, names::seat_at(mount, name.index)?))
    };
    let (state, entered_at) = match stage {
        Stage::Outside => (State::Outside, None),
        Stage::Seated { seat, entered_at } => (State::Seated(find(seat)?.1), entered_at),
        Stage::Approaching(saved) => {
            let (mount, seat) = find(saved.seat)?;
            let entry_point = EntryPointKey {
                seat,
                index: saved.entry_index.into(),
            };
            let approach = Approach {
                entry_point,
                next_seat: saved
                    .next_seat
                    .and_then(|index| names::seat_at(mount, index)),
                tags: names::find_tags(saved.tags),
                displaces: saved.displaces,
                turn: match saved.turn {
                    Some(turn) => Some(turn_at(rider, entry_point, turn)?),
                    None => None,
                },
                direction: saved.direction,
                velocity: saved.velocity,
                progress: saved.progress,
            };
            (State::Approaching(approach.into()), None)
        }
        Stage::Waiting(saved) => {
            let (mount, seat) = find(saved.seat)?;
            let entry_point = names::entry_point_at(mount, saved.entry_point)?;
            let waiting = WaitingExit {
                seat,
                entry_point,
                is_named: saved.is_named,
                tags: names::find_tags(saved.tags),
                turn: turn_at(rider, entry_point, saved.turn)?,
            };
            (State::Waiting(waiting.into()), saved.entered_at)
        }
        Stage::Moving(saved) => {
            let plan = replanning::get(rider, find(saved.recipe.seat)?.0, saved.recipe)?;
            let transition =
                Transition::resumed(plan, saved.elapsed, saved.has_crossed, saved.has_door_open);
            (State::Moving(transition.into()), saved.entered_at)
        }
    };
    let extra_velocity = (state.manner() == Manner::Bail).then_some(Vec3::ZERO);
    let ride = Ride {
        entered_at,
        extra_velocity,
        ..Ride::default()
    };
    Some(RiderState { state, ride })
}

fn turn_at(rider: RiderId, key: EntryPointKey, turn: SavedTurn) -> Option<Turn> {
    let known = read_world(|world| {
        let state = world.state(rider);
        let present = state
            .approach()
            .map(|it| it.entry_point)
            .or(state.waiting_exit().map(|it| it.entry_point));
        Some(state.turn().filter(|_| present == Some(key))?.doorway)
    });
    let measure = || {
        let (_, entry_point) = entry_points::by_key(key, rides::shape_of(rider).ok()?.radius)?;
        doorway::at(registry::mount_of(key.seat)?, &entry_point)
    };
    Some(turn.at(known.or_else(measure)?))
}
