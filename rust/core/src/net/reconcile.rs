//! Bringing one rider to the server's stage with as little disturbance as possible.

use super::{ClientHost, Leg, Stage};
use crate::mount::{Cause, Manner, RiderId, Route, SeatId, State, World};

/// A transition this close to the end that the server reports is left to get there by itself.
const GRACE_SECONDS: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// It has just happened on the server.
    News,
    /// It was so before this peer could know, so no event of it is played.
    CatchUp,
    /// The server has accepted what this peer predicted, which may have run ahead of it.
    Confirmed,
    Refused,
}

/// Returns the riders who had to be put out to make room.
pub fn reconcile(
    host: &mut impl ClientHost,
    rider: RiderId,
    stage: Stage<SeatId>,
    occasion: Occasion,
) -> Vec<RiderId> {
    // The seat's kept flag may be out of step with this stage, so it is cleared while reconciling.
    let kept = (stage.seat()).filter(|seat| host.world(|world| world.set_kept(*seat, false)));
    let mut work = Reconciler {
        host,
        rider,
        occasion,
        moved_aside: Vec::new(),
    };
    work.reach(stage);
    if let Some(seat) = kept {
        work.host.world(|world| world.set_kept(seat, true));
    }
    work.moved_aside
}

fn pending_route(stage: Stage<SeatId>) -> Option<Route> {
    match stage {
        Stage::Approaching { seat, .. } => Some(Route::Enter { seat }),
        Stage::Waiting { seat, .. } => Some(Route::Exit { seat }),
        _ => None,
    }
}

struct Reconciler<'a, H> {
    host: &'a mut H,
    rider: RiderId,
    occasion: Occasion,
    moved_aside: Vec<RiderId>,
}

/// A rider's state, without what a transition carries.
#[derive(Clone, Copy, PartialEq)]
struct Local {
    route: Option<Route>,
    destination: Option<SeatId>,
    remaining: f32,
    /// The route that the rider walks to or waits for.
    pending: Option<Route>,
}

impl<H: ClientHost> Reconciler<'_, H> {
    fn local(&mut self, rider: RiderId) -> Local {
        self.host.world(|world| {
            let state: &State = world.state(rider);
            let transition = state.transition();
            let remaining = transition.map_or(0.0, |transition| {
                transition.plan.timeline.duration() - transition.elapsed
            });
            Local {
                route: transition.map(|transition| transition.route()),
                destination: state.destination(),
                remaining,
                pending: Stage::pending(state).and_then(pending_route),
            }
        })
    }

    fn reach(&mut self, stage: Stage<SeatId>) {
        let local = self.local(self.rider);
        if let Some(route) = pending_route(stage) {
            return self.wait(stage, route, local);
        }
        let Stage::Moving(motion) = stage else {
            // One who has yet to be pulled from the seat would sit back down if the newcomer gave up.
            let is_in_doubt = self.host.world(|world| {
                let state = world.state(self.rider);
                state.manner() == Manner::Displace
                    && local.destination.is_none()
                    && state.occupied().is_some()
            });
            return self.rest(stage, local.remaining <= GRACE_SECONDS && !is_in_doubt);
        };
        let route = motion.leg.route();
        if local.route == Some(route) {
            return self.host.amend(self.rider, &motion);
        }
        if local.pending == Some(route) {
            self.host.begin(self.rider, &motion);
            if self.local(self.rider).pending.is_some() {
                self.rest(stage.ended(), false);
            }
            return;
        }
        let (origin, destination) = match motion.leg {
            Leg::Enter { seat, .. } => (None, Some(seat)),
            Leg::Shuffle { from, to } => (Some(from), Some(to)),
            Leg::Exit { seat, .. } => (Some(seat), None),
        };
        let was_predicted = matches!(self.occasion, Occasion::Confirmed | Occasion::Refused);
        let is_at_rest = local.route.is_none() && local.pending.is_none();
        if was_predicted && is_at_rest && local.destination == destination {
            return;
        }
        // The server frees the seat being left part-way through, and someone else may have it by now.
        let rider = self.rider;
        if origin.is_some_and(|seat| {
            self.host.world(|world| {
                world
                    .occupant(seat)
                    .or(world
                        .reserver(seat)
                        .filter(|other| !world.state(*other).displaces()))
                    .is_some_and(|holder| holder != rider)
            })
        }) {
            return self.rest(stage.ended(), false);
        }
        self.rest(origin.map_or(Stage::ON_FOOT, Stage::Seated), false);
        destination
            .into_iter()
            .for_each(|seat| self.make_room(seat, stage.displaces()));
        self.host.begin(rider, &motion);
        if self.local(rider).destination != destination {
            self.rest(stage.ended(), false);
        }
    }

    /// Reaches a stage that comes before the transition along `route`.
    fn wait(&mut self, stage: Stage<SeatId>, route: Route, local: Local) {
        if local.pending != Some(route) {
            let before = match route {
                Route::Exit { seat } => Stage::Seated(seat),
                // It takes back a get-in that this peer began before its turn.
                _ if local.route == Some(route) => Stage::Outside {
                    cause: Cause::Corrected,
                    spot: None,
                },
                _ => Stage::ON_FOOT,
            };
            self.rest(before, false);
            self.make_room(route.seat(), stage.displaces());
        }
        self.host.wait(self.rider, stage);
    }

    /// Reaches a stage that is no transition.
    fn rest(&mut self, stage: Stage<SeatId>, may_linger: bool) {
        let (rider, local) = (self.rider, self.local(self.rider));
        let (wanted, ended_by_itself) = match stage {
            Stage::Seated(seat) => (Some(seat), true),
            Stage::Outside { cause, .. } => {
                (None, matches!(cause, Cause::Requested | Cause::Displaced))
            }
            _ => return,
        };
        let is_correction = matches!(self.occasion, Occasion::Confirmed | Occasion::Refused);
        if local.destination == wanted
            && local.pending.is_none()
            && (local.route.is_none() || ended_by_itself)
        {
            if local.route.is_some() && !may_linger {
                self.finish(rider, local);
            }
            // A get-in gives up at its Attach if it finds the seat occupied.
            if self.local(rider).destination == wanted {
                return;
            }
        }
        if is_correction {
            self.host.soften(rider);
        }
        match stage {
            Stage::Seated(seat) => self.seat(seat),
            Stage::Outside { .. } if self.occasion == Occasion::Refused => {
                self.host.put_out(rider, Cause::Corrected, None)
            }
            // A snapshot says only that the rider is on foot, and not that anyone asked for it.
            Stage::Outside { cause, .. } if self.occasion == Occasion::CatchUp => {
                let is_known = cause != Cause::Requested;
                let cause = if is_known { cause } else { Cause::Corrected };
                self.host.put_out(rider, cause, None)
            }
            Stage::Outside { cause, spot } => self.host.put_out(rider, cause, spot),
            _ => {}
        }
    }

    fn seat(&mut self, seat: SeatId) {
        let rider = self.rider;
        let is_elsewhere = self.host.world(|world| {
            world
                .state(rider)
                .seat()
                .is_some_and(|old| world.mount_of(old) != world.mount_of(seat))
        });
        if is_elsewhere {
            self.host.put_out(rider, Cause::Corrected, None);
        }
        self.make_room(seat, false);
        let is_news = self.occasion == Occasion::News;
        // It can fail only for a seat that is gone, and then the rider is rightly left as it is.
        _ = self.host.world(|world| {
            if is_news && world.check_outside(rider).is_ok() {
                world.seat_at_once(rider, seat)
            } else {
                world.place(rider, seat)
            }
        });
        self.host.fire_due(rider);
    }

    /// Whoever holds the seat here has left it on the server, or never had it.
    fn make_room(&mut self, seat: SeatId, spares_occupant: bool) {
        let rider = self.rider;
        let is_own = self.host.world(|world| world.occupant(seat) == Some(rider));
        if !is_own {
            self.move_aside(seat, World::reserver);
        }
        if !spares_occupant {
            self.move_aside(seat, World::occupant);
        }
    }

    fn move_aside(&mut self, seat: SeatId, whom: fn(&World, SeatId) -> Option<RiderId>) {
        let rider = self.rider;
        let holder = |host: &mut H| {
            host.world(|world| whom(world, seat))
                .filter(|holder| *holder != rider)
        };
        let Some(other) = holder(self.host) else {
            return;
        };
        self.host.world(|world| {
            if let Some(leaving) = world
                .state(other)
                .transition()
                .filter(|_| world.state(other).destination() != Some(seat))
            {
                world.advance(
                    other,
                    leaving.plan.timeline.crossing_time() - leaving.elapsed,
                );
            }
        });
        self.host.fire_due(other);
        if holder(self.host).is_none() {
            return;
        }
        self.host.soften(other);
        match self
            .host
            .world(|world| world.fallback_seat(other))
            .filter(|fallback| *fallback != seat)
        {
            Some(_) => {
                self.host
                    .world(|world| world.cancel(other, Cause::Corrected));
                self.host.fire_due(other);
            }
            None => self.host.put_out(other, Cause::Corrected, None),
        }
        self.moved_aside.push(other);
    }

    /// Near the end, the events that are left still fire. Far from it, the server finished early.
    fn finish(&mut self, rider: RiderId, local: Local) {
        self.host.world(|world| {
            if local.remaining <= GRACE_SECONDS * 2.0 {
                world.advance(rider, local.remaining + 1.0)
            } else {
                world.hurry(rider)
            }
        });
        self.host.fire_due(rider);
    }
}
