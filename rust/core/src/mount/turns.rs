//! Taking turns at a door. The queue is no list of its own: it follows from the riders' states.

use glam::{Quat, Vec3};

use super::exits::{Bounds, GAP};
use super::{Doorway, EntryPointKey, Kind, Refusal, RiderId, SeatId, State, TransitionPlan, World};
use crate::rigid::Rigid;
use crate::tag::TagSet;

/// A rider who has further than this to walk keeps nobody waiting, in metres.
const FAR: f32 = 15.0;
/// Riders in an aisle stay this far apart, in metres.
const HEADWAY: f32 = 0.9;
/// A rider who is this near to where it sits is out of the aisle, in metres.
const IN_SEAT: f32 = 0.2;
/// How often the next rider looks whether an aisle is free, in seconds.
pub(super) const GLANCE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub doorway: Doorway,
    /// Higher than those of all who were waiting when the rider asked.
    pub ticket: u16,
    pub(super) is_far: bool,
    /// Seconds until the rider next looks whether the aisle is free.
    pub(super) until_glance: f32,
}

/// A rider who has asked to get out, and stays in the seat until its turn.
#[derive(Clone, Debug, PartialEq)]
pub struct WaitingExit {
    pub seat: SeatId,
    pub entry_point: EntryPointKey,
    /// The request named the entry point, so no other will do.
    pub is_named: bool,
    pub tags: TagSet,
    pub turn: Turn,
}

/// Everyone who uses a door or waits for it.
#[derive(Debug, Default, PartialEq)]
pub struct Queue {
    /// In a transition through it.
    pub users: Vec<RiderId>,
    /// These two are in the order of their turns.
    pub leaving: Vec<RiderId>,
    pub boarding: Vec<RiderId>,
    pub next_ticket: u16,
}

impl Turn {
    pub fn new(doorway: Doorway, ticket: u16) -> Self {
        Self {
            doorway,
            ticket,
            is_far: false,
            until_glance: 0.0,
        }
    }

    /// The rider is that many metres from the door.
    pub fn note_distance(&mut self, distance: f32) {
        self.is_far = distance > FAR;
    }

    /// Moves the clock, and tells whether to look at the aisle now. Looking costs a plan.
    pub fn is_door_check_due(&mut self, seconds: f32) -> bool {
        self.until_glance -= seconds;
        let is_due = self.until_glance <= 0.0;
        if is_due {
            self.until_glance = GLANCE;
        }
        is_due
    }
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.users.is_empty() && self.leaving.is_empty() && self.boarding.is_empty()
    }
}

impl World {
    pub fn queue_at(&self, doorway: &Doorway) -> Queue {
        let mut queue = Queue::default();
        let mut waiting = Vec::new();
        for rider in self.aboard(doorway.mount) {
            let state = self.state(rider);
            let in_use = state.transition().and_then(|it| it.plan.doorway);
            queue
                .users
                .extend(in_use.filter(|used| used.is(doorway)).map(|_| rider));
            if let Some(turn) = state.turn().filter(|turn| turn.doorway.is(doorway)) {
                let is_far = state.approach().map(|_| turn.is_far);
                waiting.push((is_far, turn.ticket, rider));
                queue.next_ticket = queue.next_ticket.max(turn.ticket.saturating_add(1));
            }
        }
        waiting.sort_by_key(|(is_far, ticket, _)| (*is_far, *ticket));
        for (is_far, _, rider) in waiting {
            match is_far {
                None => queue.leaving.push(rider),
                Some(_) => queue.boarding.push(rider),
            }
        }
        queue
    }

    /// Makes a seated rider wait to get out. [`begin`](Self::begin) starts its get-out.
    pub fn wait_to_leave(&mut self, rider: RiderId, waiting: WaitingExit) -> Result<(), Refusal> {
        if self.check_seated(rider)? != waiting.seat {
            return Err(Refusal::InvalidRequest);
        }
        self.change(rider, |state| *state = State::Waiting(waiting.into()));
        Ok(())
    }

    /// Gives a rider who is on its way or waiting another entry point and turn.
    pub fn amend_turn(&mut self, rider: RiderId, entry_point: EntryPointKey, turn: Option<Turn>) {
        match self.riders.get_mut(rider).map(|rider| &mut rider.state) {
            Some(State::Approaching(approach)) if approach.seat() == entry_point.seat => {
                (approach.entry_point, approach.turn) = (entry_point, turn);
            }
            Some(State::Waiting(waiting)) => {
                waiting.entry_point = entry_point;
                if let Some(turn) = turn {
                    (waiting.turn.doorway, waiting.turn.ticket) = (turn.doorway, turn.ticket);
                }
            }
            _ => {}
        }
    }

    pub fn turn_mut(&mut self, rider: RiderId) -> Option<&mut Turn> {
        match &mut self.riders.get_mut(rider)?.state {
            State::Approaching(approach) => approach.turn.as_mut(),
            State::Waiting(waiting) => Some(&mut waiting.turn),
            _ => None,
        }
    }
}

/// A transition that has run for `elapsed` seconds, and where its seat is.
pub struct RunningTransition<'a> {
    pub plan: &'a TransitionPlan,
    pub elapsed: f32,
    pub world_from_seat: Rigid,
}

impl RunningTransition<'_> {
    fn remaining(&self) -> f32 {
        self.plan.timeline.duration() - self.elapsed
    }

    /// Where the feet are after that many more seconds, unless the rider is in its seat then.
    fn afoot_after(&self, seconds: f32) -> Option<Vec3> {
        let TransitionPlan { spec, path, .. } = self.plan;
        let progress = (self.elapsed + seconds) / self.plan.timeline.duration();
        let feet = path.seat_from_feet(progress.min(1.0)).position;
        let seated = match spec.route.kind() {
            Kind::Exit => spec.from,
            Kind::Enter | Kind::Shuffle => spec.to,
        };
        let is_afoot = (feet - seated.position).with_y(0.0).length() > IN_SEAT;
        is_afoot.then(|| self.world_from_seat * feet)
    }

    /// Whether the two riders would bump into each other before either has finished.
    pub fn meets(&self, other: &Self) -> bool {
        let seconds = self.remaining().min(other.remaining());
        let count = (seconds * 10.0).clamp(1.0, 400.0) as usize;
        (0..=count).any(|index| {
            let time = seconds * index as f32 / count as f32;
            (self.afoot_after(time).zip(other.afoot_after(time)))
                .is_some_and(|(own, other)| own.distance(other) < HEADWAY)
        })
    }
}

/// The ground before a door, in a frame whose +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecourt {
    pub door: Vec3,
    pub outward: Vec3,
    /// Along the mount's side, toward its longer end.
    pub along: Vec3,
}

impl Forecourt {
    pub fn new(mount: Bounds, seat: Vec3, door: Vec3) -> Self {
        let sides = [
            (mount.min.x - door.x, Vec3::NEG_X),
            (door.x - mount.max.x, Vec3::X),
            (mount.min.z - door.z, Vec3::NEG_Z),
            (door.z - mount.max.z, Vec3::Z),
        ];
        // A door that is well inside the box is on a deck.
        let side = (sides.into_iter().filter(|(gap, _)| *gap > -0.3))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, outward)| outward);
        let outward = side.unwrap_or_else(|| (door - seat).with_y(0.0).normalize_or(Vec3::X));
        let along = outward.cross(Vec3::Y);
        Self {
            door,
            outward,
            along: along * along.dot(mount.centre() - door).signum(),
        }
    }

    /// The ways in which the queue may stretch from the door, the best first.
    pub fn lines(&self) -> [Vec3; 3] {
        [self.along, -self.along, self.outward]
    }

    /// Where a rider waits on one of the [`lines`](Self::lines). The first has `rank` 1.
    pub fn waiting_place(&self, line: Vec3, rank: usize, radius: f32) -> Vec3 {
        let width = 2.0 * radius + 2.0 * GAP;
        self.door + self.outward * 0.1 + line * (0.5 + width * rank as f32)
    }

    /// Spots for a rider who steps clear, the best first. They fan out from the door, away from
    /// the queue, and leave the nearer ones to the `followers`.
    pub fn clear_spots(&self, followers: usize, has_queue: bool, radius: f32) -> Vec<Rigid> {
        let lanes: &[f32] = if has_queue {
            &[0.55, 1.15, -0.05]
        } else {
            &[0.6, -0.6, 0.0, 1.2, -1.2]
        };
        let width = 2.0 * radius + GAP;
        // The first to get out saw no followers, and has closed one lane.
        let wanted = (followers / (lanes.len() - 1)).min(3);
        let rows = (0..=wanted).rev().chain(wanted + 1..5);
        let spot = |row: usize, lane: &f32| {
            let way = self.outward * lane.cos() - self.along * lane.sin();
            let heading = Quat::from_rotation_y((-way.x).atan2(-way.z));
            Rigid::new(self.door + way * width * (1.8 + row as f32), heading)
        };
        rows.flat_map(|row| lanes.iter().map(move |lane| spot(row, lane)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mount::{
        Approach, Cause, Easing, Event, Phase, Route, SlideSettings, TransitionSpec,
    };

    fn slide(route: Route, from: Vec3, to: Vec3) -> TransitionPlan {
        let settings = SlideSettings {
            duration: 4.0,
            easing: Easing::default(),
            ..SlideSettings::default()
        };
        let spec = TransitionSpec::new(route, None, Rigid::at(from), Rigid::at(to));
        TransitionPlan::slide(spec, settings)
    }

    #[test]
    fn the_queue_is_in_the_order_of_asking_with_distant_riders_last() {
        let mut world = World::default();
        let mount = world.add_mount();
        let doorway = |x: f32| Doorway {
            mount,
            place: Vec3::X * x,
        };
        let riders = [(0.0, 40.0), (0.1, 9.0), (3.0, 1.0), (0.2, 1.0)].map(|(x, distance)| {
            let (seat, rider) = (world.add_seat(mount, 0).unwrap(), world.add_rider());
            let mut turn = Turn::new(doorway(x), world.queue_at(&doorway(x)).next_ticket);
            turn.note_distance(distance);
            let approach = Approach::new(EntryPointKey { seat, index: 0 }, Some(turn));
            world.begin_approach(rider, approach).unwrap();
            rider
        });
        let order = world.queue_at(&doorway(0.0)).boarding;
        assert_eq!(order, [riders[1], riders[3], riders[0]]);
    }

    #[test]
    fn a_rider_who_waits_to_get_out_keeps_the_seat_and_can_cancel_or_go() {
        let mut world = World::default();
        let (mount, rider) = (world.add_mount(), world.add_rider());
        let seat = world.add_seat(mount, 0).unwrap();
        let place = Vec3::X;
        let waiting = WaitingExit {
            is_named: false,
            seat,
            entry_point: EntryPointKey { seat, index: 0 },
            tags: TagSet::default(),
            turn: Turn::new(Doorway { mount, place }, 0),
        };
        world.place(rider, seat).unwrap();
        world.wait_to_leave(rider, waiting.clone()).unwrap();
        assert_eq!(world.state(rider).phase(), Phase::Exiting);
        assert_eq!(world.occupant(seat), Some(rider));
        world.cancel(rider, Cause::Cancelled);
        assert_eq!(world.check_seated(rider), Ok(seat));

        world.wait_to_leave(rider, waiting).unwrap();
        while world.next_event().is_some() {}
        let plan = slide(Route::Exit { seat }, Vec3::ZERO, place);
        world.begin(rider, plan).unwrap();
        assert_eq!(world.next_event(), Some(Event::TurnChanged { rider }));
    }

    #[test]
    fn riders_in_an_aisle_meet_unless_one_is_well_ahead() {
        let seat = SeatId::default();
        let inward = slide(Route::Enter { seat }, Vec3::Z * 6.0, Vec3::ZERO);
        let outward = slide(Route::Exit { seat }, Vec3::ZERO, Vec3::Z * 6.0);
        let after = |plan, elapsed| RunningTransition {
            plan,
            elapsed,
            world_from_seat: Rigid::IDENTITY,
        };
        assert!(after(&inward, 0.0).meets(&after(&inward, 0.3)));
        assert!(!after(&inward, 0.0).meets(&after(&inward, 1.5)));
        assert!(after(&inward, 0.0).meets(&after(&outward, 1.5)));
    }

    #[test]
    fn leavers_and_the_queue_keep_out_of_each_others_way() {
        let bus = Bounds {
            min: Vec3::new(-1.2, 0.0, -4.0),
            max: Vec3::new(1.2, 3.0, 4.0),
        };
        let court = Forecourt::new(bus, Vec3::ZERO, Vec3::new(1.7, 0.0, -3.0));
        assert_eq!((court.outward, court.along), (Vec3::X, Vec3::Z));
        let first = court.waiting_place(court.along, 1, 0.3);
        assert!(first.distance(court.door) > 1.2);
        let spots = court.clear_spots(0, true, 0.3);
        for spot in spots.iter().map(|spot| spot.position) {
            assert!(spot.distance(first) > 1.0 && spot.distance(court.door) > 1.2 && spot.x > 1.7);
        }
        let far = court.clear_spots(7, true, 0.3)[0].position;
        assert!(far.distance(court.door) > spots[0].position.distance(court.door) + 1.0);
    }
}
