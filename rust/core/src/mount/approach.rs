//! Walking to an entry point: a state that reserves a seat but does not carry the rider.
//!
//! The way is worked out afresh in each step, so all that an approach remembers is here.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{EntryPointKey, Refusal, RiderId, SeatId, State, Turn, World};
use crate::tag::TagSet;

/// A natural rider who is further than this from the entry point walks to it, in metres.
pub const AT_ENTRY: f32 = 0.3;
/// The addon walks a rider this near to a place, in metres.
pub const ON_THE_SPOT: f32 = 0.12;
/// Seconds with no progress after which a rider gives up.
pub const PATIENCE: f32 = 2.0;
/// The way must get this much shorter to count as progress, in metres.
const PROGRESS: f32 = 0.1;
/// In metres a second squared.
const ACCELERATION: f32 = 7.0;
const BRAKING: f32 = 3.5;
/// In radians a second.
const TURN_RATE: f32 = 6.5;
/// How many of the seconds that a brisk walk has saved are kept for a detour. With no limit, a rider who
/// has come a long way could chase a circling mount for minutes.
const MAX_SAVED: f32 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Approach {
    pub entry_point: EntryPointKey,
    /// The seat to shuffle to once the get-in is over.
    pub next_seat: Option<SeatId>,
    pub tags: TagSet,
    /// The rider will pull out whoever it finds in the seat.
    pub displaces: bool,
    /// `None` for a rider who takes no turns.
    pub turn: Option<Turn>,
    /// The way to go now, as a unit vector in the world. Zero where the rider should stand.
    pub direction: Vec3,
    /// Over the rider's floor, in the world. Zero unless the addon walks the rider on this peer.
    pub velocity: Vec3,
    pub progress: Progress,
}

/// Tells when a walk has got stuck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The longest that the way has been since the last progress, in metres.
    mark: f32,
    /// Seconds since the last progress.
    pub stalled: f32,
    /// Seconds that the walk may still take. This ends one that goes round in circles.
    time_left: Option<f32>,
}

impl Approach {
    pub fn new(entry_point: EntryPointKey, turn: Option<Turn>) -> Self {
        Self {
            entry_point,
            next_seat: None,
            tags: TagSet::default(),
            displaces: false,
            turn,
            direction: Vec3::ZERO,
            velocity: Vec3::ZERO,
            progress: Progress::default(),
        }
    }

    pub fn seat(&self) -> SeatId {
        self.entry_point.seat
    }
}

impl Progress {
    /// One step with `distance` still to go. A walk may take 10 s more than it would at `slowest` metres a second.
    pub fn walk(&mut self, distance: f32, seconds: f32, slowest: f32) {
        let allowed = (10.0 + distance / slowest).min(3600.0);
        let left = self.time_left.unwrap_or(allowed).min(allowed + MAX_SAVED);
        self.time_left = Some(left - seconds);
        self.mark = self.mark.max(distance);
        self.stalled += seconds;
        if distance < self.mark - PROGRESS {
            (self.mark, self.stalled) = (distance, 0.0);
        }
    }

    /// One step in a queue, which may take as long as it likes.
    pub fn queue(&mut self) {
        *self = Self::default();
    }

    /// Nobody gives up while the rider ahead is still in the aisle.
    pub fn pause(&mut self) {
        (self.stalled, self.time_left) = (self.stalled.min(PATIENCE / 2.0), None);
    }

    pub(super) fn is_finite(&self) -> bool {
        (self.mark + self.stalled + self.time_left.unwrap_or(0.0)).is_finite()
    }

    pub fn has_failed(&self, patience: f32) -> bool {
        self.stalled >= patience || self.time_left.is_some_and(|left| left <= 0.0)
    }
}

/// What a walker is asked to do in one step. Directions are level unit vectors, or zero.
pub struct Stride {
    pub up: Vec3,
    pub forward: Vec3,
    pub direction: Vec3,
    /// Where to look once there.
    pub last_facing: Vec3,
    pub distance: f32,
    pub speed: f32,
    pub seconds: f32,
}

impl Stride {
    /// The next velocity, and the angle to turn by about `up`. A walker turns before it sets off,
    /// slows as it arrives, and takes a short way sideways or backwards.
    pub fn after(&self, velocity: Vec3) -> (Vec3, f32) {
        let is_short = self.distance < 0.5 || self.direction == Vec3::ZERO;
        let facing = if is_short {
            self.last_facing
        } else {
            self.direction
        };
        let angle = (self.forward.cross(facing).dot(self.up)).atan2(self.forward.dot(facing));
        let angle = if facing == Vec3::ZERO { 0.0 } else { angle };
        let rate = (angle * 10.0).clamp(-TURN_RATE, TURN_RATE);
        let turn = (rate * self.seconds).clamp(-angle.abs(), angle.abs());

        let share = (0.55 + 0.6 * self.forward.dot(self.direction)).clamp(0.3, 1.0);
        let hurry = (self.speed / 2.0).max(1.0);
        let stopping = (2.0 * BRAKING * hurry * (self.distance - 0.08).max(0.0)).sqrt();
        let speed = (self.speed * share)
            .min(stopping)
            .min(self.distance / self.seconds);
        let change = ACCELERATION * hurry * hurry * self.seconds;
        (velocity.move_towards(self.direction * speed, change), turn)
    }
}

impl World {
    /// Reserves the seat for a rider on foot.
    pub fn begin_approach(&mut self, rider: RiderId, approach: Approach) -> Result<(), Refusal> {
        self.check_outside(rider)?;
        if approach.displaces {
            self.check_unreserved(approach.seat())?;
        } else {
            self.check_available(approach.seat())?;
        }
        self.change(rider, |state| *state = State::Approaching(approach.into()));
        Ok(())
    }

    /// Its entry point must stay one of the same seat's.
    pub fn approach_mut(&mut self, rider: RiderId) -> Option<&mut Approach> {
        match &mut self.riders.get_mut(rider)?.state {
            State::Approaching(approach) => Some(approach),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use proptest::prelude::*;

    use super::*;
    use crate::mount::{Cause, Event, Phase};

    const TICK: f32 = 1.0 / 60.0;

    fn ticks_to_fail(distance_at: impl Fn(f32) -> f32) -> Option<usize> {
        let mut progress = Progress::default();
        (1..3000).find(|tick| {
            progress.walk(distance_at(*tick as f32 * TICK), TICK, 1.0);
            progress.has_failed(PATIENCE)
        })
    }

    #[test]
    fn a_walk_fails_when_it_stops_or_goes_round_in_circles() {
        let stopped = ticks_to_fail(|time| (10.0 - 2.0 * time).max(8.0)).unwrap();
        assert!((175..185).contains(&stopped), "{stopped}");
        assert!((119..122).contains(&ticks_to_fail(|time| 5.0 + time).unwrap()));
        let circling = ticks_to_fail(|time| 5.0 + (time * 3.0).sin()).unwrap();
        assert!((890..910).contains(&circling), "{circling}");
    }

    #[test]
    fn a_long_walk_earns_little_time_for_circling() {
        let arriving = |time: f32| (200.0 - 20.0 * time).max(5.0 + (time * 3.0).sin());
        let seconds = ticks_to_fail(arriving).unwrap() as f32 * TICK;
        assert!((40.0..46.0).contains(&seconds), "{seconds}");
    }

    #[test]
    fn a_way_that_gets_longer_once_is_no_failure() {
        let detour = |time: f32| if time < 1.0 { 60.0 } else { 70.0 } - time;
        assert_eq!(ticks_to_fail(detour), None);
    }

    #[test]
    fn an_approach_reserves_the_seat_until_its_seat_goes() {
        let mut world = World::default();
        let (mount, rider, other) = (world.add_mount(), world.add_rider(), world.add_rider());
        let seat = world.add_seat(mount, 0).unwrap();
        let approach = Approach::new(EntryPointKey { seat, index: 0 }, None);
        world.begin_approach(rider, approach.clone()).unwrap();
        let state = world.state(rider);
        assert_eq!(state.phase(), Phase::Approaching);
        assert_eq!((state.reserved(), state.carrier()), (Some(seat), None));
        let refusal = world.begin_approach(other, approach);
        assert_eq!(refusal, Err(Refusal::SeatTaken));
        world.remove_mount(mount);
        let ends: Vec<_> = std::iter::from_fn(|| world.next_event())
            .filter(|event| matches!(event, Event::Dismounted { .. }))
            .collect();
        let cause = Cause::MountRemoved;
        assert_eq!(ends, [Event::Dismounted { rider, seat, cause }]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_walker_arrives_at_any_speed_and_step(
            speed in 0.3..12.0_f32, seconds in 0.004..0.25_f32, start in 0.3..20.0_f32, yaw in -3.2..3.2_f32,
        ) {
            let (mut place, mut velocity) = (Vec3::X * start, Vec3::ZERO);
            let mut forward = Quat::from_rotation_y(yaw) * Vec3::X;
            let mut time = 0.0;
            while place.length() > ON_THE_SPOT {
                let (direction, distance) = (-place).normalize_and_length();
                let stride = Stride { up: Vec3::Y, forward, direction, last_facing: direction, distance, speed, seconds };
                let (next, turn) = stride.after(velocity);
                prop_assert!(next.length() <= speed * 1.001 && turn.abs() <= TURN_RATE * seconds * 1.001);
                (velocity, forward) = (next, Quat::from_rotation_y(turn) * forward);
                (place, time) = (place + velocity * seconds, time + seconds);
                prop_assert!(time < start / speed + 2.0);
            }
        }
    }
}
