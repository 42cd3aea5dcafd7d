//! One rider's whole state as a value that can be read, written back and stepped alone.

use glam::Vec3;

use super::{Refusal, RiderId, SeatId, State, Transition, World};
use crate::rigid::Rigid;

/// What a ride remembers outside its transitions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ride {
    /// Where the rider got in, in the frame of the mount's actor. Exits near it are tried first.
    pub entered_at: Option<Vec3>,
    /// The seat to shuffle to, now that the get-in by a neighbour's door is over.
    pub next_seat: Option<SeatId>,
    /// Where in the world the ride is about to end, once a spot has been found for that.
    pub landing: Option<Rigid>,
    /// On a client, the velocity that the server gave for getting out.
    pub server_velocity: Option<Vec3>,
    /// Set for a rider who bails out or is thrown: it leaves with its seat's velocity plus this.
    pub extra_velocity: Option<Vec3>,
    /// Where the last ride ended in its seat's frame, and with what velocity. Kept until the next ride.
    pub last_landing: Option<(Rigid, Vec3)>,
}

/// Seats and doors follow from this, so it is all that rollback has to keep for a rider.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RiderState {
    pub state: State,
    pub ride: Ride,
}

impl World {
    pub fn ride(&self, rider: RiderId) -> Ride {
        self.riders
            .get(rider)
            .map(|rider| rider.ride)
            .unwrap_or_default()
    }

    pub fn ride_mut(&mut self, rider: RiderId) -> Option<&mut Ride> {
        Some(&mut self.riders.get_mut(rider)?.ride)
    }

    pub fn rider_state(&self, rider: RiderId) -> RiderState {
        RiderState {
            state: self.state(rider).clone(),
            ride: self.ride(rider),
        }
    }

    /// Puts a rider back in an earlier state, and reports how its seats, phase and door differ.
    /// A refusal changes nothing.
    pub fn restore(&mut self, rider: RiderId, saved: RiderState) -> Result<(), Refusal> {
        let is_gone = |seat| self.mount_of(seat).is_none();
        let seats = [saved.state.seat(), saved.state.occupied()];
        if !self.riders.contains_key(rider) || seats.into_iter().flatten().any(is_gone) {
            return Err(Refusal::InvalidRequest);
        }
        if self.rivals(rider, &saved.state).next().is_some() {
            return Err(Refusal::SeatTaken);
        }
        let held_door = |state: &State| {
            let transition = state
                .transition()
                .filter(|transition| transition.has_door_open)?;
            Some((transition.plan.door?, transition.route().seat()))
        };
        let (before, after) = (held_door(self.state(rider)), held_door(&saved.state));
        self.change(rider, |state| *state = saved.state);
        self.riders[rider].ride = saved.ride;
        if before != after {
            before.inspect(|(door, _)| self.release_door(*door, rider));
            after.inspect(|(door, seat)| self.hold_door(*door, rider, *seat));
        }
        Ok(())
    }

    /// The others who hold a seat that the rider would hold in that state. One who displaces shares it with the occupant.
    pub fn rivals(&self, rider: RiderId, state: &State) -> impl Iterator<Item = RiderId> + use<> {
        let (occupied, reserved) = (state.occupied(), state.reserved());
        let holders = [
            occupied.and_then(|seat| self.occupant(seat)),
            occupied.and_then(|seat| {
                self.reserver(seat)
                    .filter(|it| !self.state(*it).displaces())
            }),
            reserved.and_then(|seat| self.occupant(seat).filter(|_| !state.displaces())),
            reserved.and_then(|seat| self.reserver(seat)),
        ];
        holders.into_iter().flatten().filter(move |it| *it != rider)
    }

    /// The riders who are under way, in the order in which they set off. One that has arrived stays
    /// listed until the next [`step`](Self::step).
    pub fn moving(&self) -> &[RiderId] {
        &self.moving
    }

    /// [`advance`](Self::advance)s each rider in a transition for whom `is_running` holds, and
    /// shows the result to `on_step`.
    pub fn step(
        &mut self,
        seconds: f32,
        mut is_running: impl FnMut(RiderId) -> bool,
        mut on_step: impl FnMut(RiderId, &Transition),
    ) {
        let riders = &mut self.riders;
        self.moving.retain(|&rider| {
            let Some(record) = riders.get_mut(rider) else {
                return false;
            };
            let State::Moving(transition) = &mut record.state else {
                record.is_listed_as_moving = record.state.is_pending();
                return record.is_listed_as_moving;
            };
            if is_running(rider) {
                transition.advance(seconds);
                on_step(rider, transition);
            }
            true
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::mount::{
        Approach, Cause, ClipKey, Doorway, EntryPointKey, Event, Kind, Notify, Route,
        SlideSettings, Timeline, TransitionPlan, TransitionSpec, Turn,
    };
    use crate::tag::{Tag, builtin};

    /// A rider who has just begun a get-in of 60 ticks, with a door and an event of the game's.
    fn getting_in() -> (World, RiderId, SeatId) {
        let mut world = World::default();
        let (mount, rider, door) = (world.add_mount(), world.add_rider(), world.add_door());
        let [seat, next] = [0, 1].map(|index| world.add_seat(mount, index).unwrap());
        let window = |tag: &Tag, time, end_tag: &Tag, end| Notify {
            tag: tag.clone(),
            time,
            end: Some((end_tag.clone(), end)),
            is_method_key: false,
        };
        let [grab, let_go] = ["Hand.Grab", "Hand.LetGo"].map(|name| Tag::parse(name).unwrap());
        let notifies = [
            window(
                &builtin::EVENT_DOOR_OPEN,
                0.2,
                &builtin::EVENT_DOOR_CLOSE,
                0.8,
            ),
            window(&grab, 0.1, &let_go, 0.6),
        ];
        let spec = TransitionSpec::new(
            Route::Enter { seat },
            None,
            Rigid::at(Vec3::X),
            Rigid::IDENTITY,
        );
        let plan = TransitionPlan {
            timeline: Timeline::clip(
                Kind::Enter,
                ClipKey { set: 0, entry: 0 },
                1.0,
                &notifies,
                0.5,
            ),
            door: Some(door),
            next_seat: Some(next),
            ..TransitionPlan::slide(spec, SlideSettings::default())
        };
        world.begin(rider, plan).unwrap();
        (world, rider, seat)
    }

    /// The place and the events of each tick.
    fn run(world: &mut World, rider: RiderId, ticks: usize) -> Vec<(Option<Rigid>, Vec<Event>)> {
        while world.next_event().is_some() {}
        let tick = |_| {
            let mut place = None;
            world.step(
                1.0 / 60.0,
                |_| true,
                |_, transition| place = Some(transition.seat_from_feet()),
            );
            while world.fire_due(rider) {}
            (place, std::iter::from_fn(|| world.next_event()).collect())
        };
        (0..ticks).map(tick).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_restored_get_in_gives_the_same_places_and_events(saved_at in 0..60_usize, ticks in 1..80_usize) {
            let (mut world, rider, _) = getting_in();
            run(&mut world, rider, saved_at);
            let saved = world.rider_state(rider);
            let first = run(&mut world, rider, ticks);
            let reached = world.rider_state(rider);
            world.restore(rider, saved).unwrap();
            prop_assert!(first[0].0.is_some());
            prop_assert_eq!(run(&mut world, rider, ticks), first);
            prop_assert_eq!(world.rider_state(rider), reached);
        }
    }

    #[test]
    fn a_finished_get_in_hands_on_its_next_seat() {
        let (mut world, rider, seat) = getting_in();
        run(&mut world, rider, 61);
        assert!(world.ride(rider).next_seat.is_some_and(|next| next != seat));
        assert_eq!(world.moving(), []);
    }

    #[test]
    fn a_restored_approach_holds_its_seat_and_its_place_in_the_queue_again() {
        let (mut world, rider, seat) = getting_in();
        world.evict(rider, Cause::Cancelled);
        let (mount, place) = (world.mount_of(seat).unwrap(), Vec3::X);
        let turn = Turn::new(Doorway { mount, place }, 3);
        let mut approach = Approach::new(EntryPointKey { seat, index: 0 }, Some(turn));
        approach.progress.walk(4.0, 0.5, 1.0);
        world.begin_approach(rider, approach).unwrap();
        let saved = world.rider_state(rider);
        world.evict(rider, Cause::Cancelled);
        run(&mut world, rider, 1);
        world.restore(rider, saved.clone()).unwrap();
        run(&mut world, rider, 1);
        assert_eq!(
            (world.rider_state(rider), world.moving()),
            (saved, &[rider][..])
        );
        assert_eq!(world.reserver(seat), Some(rider));
        assert_eq!(world.queue_at(&turn.doorway).boarding, [rider]);
    }

    #[test]
    fn a_state_whose_seat_has_been_taken_is_refused() {
        let (mut world, rider, seat) = getting_in();
        let (saved, other) = (world.rider_state(rider), world.add_rider());
        world.restore(rider, RiderState::default()).unwrap();
        world.place(other, seat).unwrap();
        assert_eq!(world.restore(rider, saved), Err(Refusal::SeatTaken));
        assert_eq!(*world.state(rider), State::Outside);
    }
}
