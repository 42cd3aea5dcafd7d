//! Pulling an occupant out: a get-in that reserves an occupied seat, and the get-out that goes with it.
//!
//! The two end together. If either is called off while the occupant still has the seat, so is the other.

use super::{Cause, Manner, Path, Phase, Refusal, RiderId, SeatId, World};
use crate::rigid::Rigid;

/// With a clip, the occupant is out this many seconds before the newcomer attaches.
const HEAD_START: f32 = 0.1;

impl Manner {
    /// Why a get-out of this manner ends.
    pub fn cause(self) -> Cause {
        match self {
            Self::Displace => Cause::Displaced,
            Self::Usual | Self::Bail => Cause::Requested,
        }
    }
}

impl World {
    pub(super) fn check_unreserved(&self, seat: SeatId) -> Result<(), Refusal> {
        let seat = self.seats.get(seat).ok_or(Refusal::InvalidRequest)?;
        let is_free = seat.reserver.is_none() && !seat.is_kept;
        is_free.then_some(()).ok_or(Refusal::SeatTaken)
    }

    /// Whether someone sits still in the seat, and nobody but `rider` is coming for it.
    pub fn can_displace(&self, rider: RiderId, seat: SeatId) -> bool {
        let sits_still = |occupant| self.state(occupant).transition().is_none();
        self.occupant(seat).is_some_and(sits_still)
            && self.reserver(seat).is_none_or(|other| other == rider)
    }

    /// How long the occupant has to get out, going by the newcomer's get-in, and where in the seat's frame it would best end.
    pub fn haul_at(&self, seat: SeatId) -> Option<(f32, Option<Rigid>)> {
        let plan = &self.state(self.reserver(seat)?).transition()?.plan;
        Some(match &plan.path {
            Path::Move(haul) => (haul.occupant_seconds(), Some(haul.occupant_spot())),
            _ => (
                (plan.timeline.crossing_time() - HEAD_START).max(HEAD_START),
                None,
            ),
        })
    }

    fn is_being_displaced(&self, rider: RiderId) -> bool {
        let state = self.state(rider);
        (state.phase(), state.manner()) == (Phase::Exiting, Manner::Displace)
    }

    /// The occupant whom the rider is pulling out.
    pub(super) fn displaced_by(&self, rider: RiderId) -> Option<RiderId> {
        let occupant = self.occupant(self.state(rider).reserved()?)?;
        self.is_being_displaced(occupant).then_some(occupant)
    }

    /// The rider stays in its seat after all, so whoever was pulling it out gives up.
    pub(super) fn call_off_displacing(&mut self, rider: RiderId) {
        let seat = self
            .state(rider)
            .occupied()
            .filter(|_| self.is_being_displaced(rider));
        if let Some(newcomer) = seat.and_then(|seat| self.reserver(seat)) {
            self.evict_alone(newcomer, Cause::Cancelled);
        }
    }

    /// At the rider's Attach, puts out an occupant who is late. One who was never pulled, as on a
    /// client that has not heard from the server, stays. Then the rider gives up, and this is false.
    pub(super) fn clear_seat_for(&mut self, rider: RiderId, seat: SeatId) -> bool {
        let is_entering = self.state(rider).phase() == Phase::Entering;
        match self.occupant(seat).filter(|_| is_entering) {
            Some(occupant) if self.is_being_displaced(occupant) => {
                self.evict(occupant, Cause::Displaced)
            }
            Some(_) => {
                self.evict(rider, Cause::Cancelled);
                return false;
            }
            None => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mount::{Event, Route, Timeline, TransitionPlan};

    struct Carjack {
        world: World,
        seat: SeatId,
        occupant: RiderId,
        newcomer: RiderId,
    }

    fn plan(route: Route, seconds: f32) -> TransitionPlan {
        let timeline = Timeline::with_events(route.kind(), seconds, &[], 1.0);
        let mut plan = TransitionPlan::on_the_spot(route, None, timeline);
        plan.spec.manner = Manner::Displace;
        plan
    }

    fn carjack() -> Carjack {
        let mut world = World::default();
        let (mount, occupant, newcomer) = (world.add_mount(), world.add_rider(), world.add_rider());
        let seat = world.add_seat(mount, 0).unwrap();
        world.place(occupant, seat).unwrap();
        world
            .begin(newcomer, plan(Route::Enter { seat }, 2.0))
            .unwrap();
        world
            .begin(occupant, plan(Route::Exit { seat }, 1.0))
            .unwrap();
        Carjack {
            world,
            seat,
            occupant,
            newcomer,
        }
    }

    fn run(world: &mut World, rider: RiderId, seconds: f32) {
        world.advance(rider, seconds);
        while world.fire_due(rider) {}
    }

    fn ends(world: &mut World) -> Vec<(RiderId, Cause)> {
        let end = |event| match event {
            Event::Dismounted { rider, cause, .. } => Some((rider, cause)),
            _ => None,
        };
        std::iter::from_fn(|| world.next_event())
            .filter_map(end)
            .collect()
    }

    #[test]
    fn nobody_else_gets_the_seat_in_between() {
        let Carjack {
            mut world,
            seat,
            occupant,
            newcomer,
        } = carjack();
        let third = world.add_rider();
        for seconds in [0.5, 0.6] {
            run(&mut world, occupant, seconds);
            let refusal = world.begin(third, plan(Route::Enter { seat }, 1.0));
            assert_eq!(refusal, Err(Refusal::SeatTaken));
        }
        run(&mut world, newcomer, 2.0);
        assert_eq!(world.check_seated(newcomer), Ok(seat));
        assert_eq!(ends(&mut world), [(occupant, Cause::Displaced)]);
    }

    #[test]
    fn cancelling_either_leaves_the_occupant_in_its_seat() {
        for is_occupant in [true, false] {
            let Carjack {
                mut world,
                seat,
                occupant,
                newcomer,
            } = carjack();
            world.cancel(
                if is_occupant { occupant } else { newcomer },
                Cause::Cancelled,
            );
            assert_eq!(world.check_seated(occupant), Ok(seat));
            assert_eq!(world.reserver(seat), None);
            assert_eq!(ends(&mut world), [(newcomer, Cause::Cancelled)]);
        }
    }

    #[test]
    fn an_occupant_whose_clock_has_stopped_is_out_at_the_attach() {
        let Carjack {
            mut world,
            seat,
            occupant,
            newcomer,
        } = carjack();
        run(&mut world, newcomer, 2.0);
        assert_eq!(world.occupant(seat), Some(newcomer));
        assert_eq!(ends(&mut world), [(occupant, Cause::Displaced)]);
    }

    #[test]
    fn both_are_put_out_when_the_seat_goes() {
        let Carjack {
            mut world,
            seat,
            occupant,
            newcomer,
        } = carjack();
        world.remove_seat(seat);
        let cause = Cause::MountRemoved;
        assert_eq!(ends(&mut world), [(newcomer, cause), (occupant, cause)]);
    }
}
