//! Starting, running and interrupting transitions.

use super::timeline::{Cue, Window, changes_state};
use super::{
    Cause, Event, Manner, Refusal, RiderId, Route, SeatId, State, Transition, TransitionPlan, World,
};
use crate::tag::{Tag, builtin};

impl World {
    /// Whether the rider is free to get in.
    pub fn check_outside(&self, rider: RiderId) -> Result<(), Refusal> {
        match self.riders.get(rider).ok_or(Refusal::InvalidRequest)?.state {
            State::Outside => Ok(()),
            State::Seated(_) => Err(Refusal::AlreadyMounted),
            _ => Err(Refusal::Busy),
        }
    }

    /// The seat from which the rider is free to shuffle or get out.
    pub fn check_seated(&self, rider: RiderId) -> Result<SeatId, Refusal> {
        match self.riders.get(rider).ok_or(Refusal::InvalidRequest)?.state {
            State::Outside => Err(Refusal::NotMounted),
            State::Seated(seat) => Ok(seat),
            _ => Err(Refusal::Busy),
        }
    }

    /// Whether [`begin`](Self::begin) would accept the route in that manner.
    pub fn check_start(&self, rider: RiderId, route: Route, manner: Manner) -> Result<(), Refusal> {
        match (self.check_route(rider, route), route, manner) {
            (Err(Refusal::SeatTaken), Route::Enter { seat }, Manner::Displace) => {
                self.check_unreserved(seat)
            }
            (checked, ..) => checked,
        }
    }

    /// Whether the route is open to a rider who displaces nobody.
    pub fn check_route(&self, rider: RiderId, route: Route) -> Result<(), Refusal> {
        match (self.state(rider), route) {
            (State::Approaching(own), Route::Enter { seat }) if own.seat() == seat => return Ok(()),
            (State::Waiting(own), Route::Exit { seat }) if own.seat == seat => return Ok(()),
            _ => {}
        }
        match route {
            Route::Enter { .. } => self.check_outside(rider)?,
            Route::Exit { seat: from } | Route::Shuffle { from, .. } => {
                if self.check_seated(rider)? != from {
                    return Err(Refusal::InvalidRequest);
                }
            }
        }
        match route {
            Route::Shuffle { from, to } if from == to => Err(Refusal::InvalidRequest),
            Route::Shuffle { from, to } if self.mount_of(from) != self.mount_of(to) => {
                Err(Refusal::NoRoute)
            }
            Route::Enter { seat } | Route::Shuffle { to: seat, .. } => self.check_available(seat),
            Route::Exit { .. } => Ok(()),
        }
    }

    pub(super) fn check_available(&self, seat: SeatId) -> Result<(), Refusal> {
        self.check_unreserved(seat)?;
        self.occupant(seat)
            .map_or(Ok(()), |_| Err(Refusal::SeatTaken))
    }

    /// Changes the phase and reserves the seat. Events at time zero are then due, and so are those
    /// that the server has already passed.
    pub fn begin(&mut self, rider: RiderId, plan: TransitionPlan) -> Result<(), Refusal> {
        self.check_start(rider, plan.spec.route, plan.spec.manner)?;
        if let Some(seat) = self.seats.get_mut(plan.spec.route.seat()) {
            seat.last_door = plan.door.or(seat.last_door);
        }
        let head_start = plan.spec.server_timing.map(|server| server.elapsed);
        let transition = Transition {
            plan,
            elapsed: 0.0,
            has_crossed: false,
            fired: 0,
            has_door_open: false,
        };
        self.change(rider, |state| *state = State::Moving(Box::new(transition)));
        if let Some(elapsed) = head_start.filter(|elapsed| *elapsed > 0.0) {
            self.skip_to(rider, elapsed);
        }
        Ok(())
    }

    /// Seats a rider who is outside, with no transition and no door.
    pub fn seat_at_once(&mut self, rider: RiderId, seat: SeatId) -> Result<(), Refusal> {
        self.check_route(rider, Route::Enter { seat })?;
        self.report(rider, seat, &builtin::EVENT_ATTACH);
        self.report(rider, seat, &builtin::EVENT_FINISHED);
        self.place(rider, seat)
    }

    /// Puts a rider in a seat as a fact that is already true: no event of a get-in is played.
    /// A transition in progress is interrupted.
    pub fn place(&mut self, rider: RiderId, seat: SeatId) -> Result<(), Refusal> {
        if self.holder(seat) != Some(rider) {
            self.check_available(seat)?;
        }
        let state = &self.riders.get(rider).ok_or(Refusal::InvalidRequest)?.state;
        let was_aboard = state.occupied().is_some() && state.phase() != super::Phase::Entering;
        self.call_off_displacing(rider);
        self.wind_up(rider, false);
        self.change(rider, |state| *state = State::Seated(seat));
        if !was_aboard {
            self.events.push_back(Event::Mounted { rider, seat });
        }
        Ok(())
    }

    /// Moves one rider's clock.
    pub fn advance(&mut self, rider: RiderId, seconds: f32) {
        if let Some(transition) = self.transition_mut(rider) {
            transition.advance(seconds);
        }
    }

    /// Joins a transition part-way. Seats and doors catch up, but the game's own events are not replayed.
    pub fn skip_to(&mut self, rider: RiderId, elapsed: f32) {
        let Some(transition) = self.transition_mut(rider) else {
            return;
        };
        let fired = transition.fired;
        let mut waiting = transition.plan.timeline.cues.split_off(fired);
        let is_door =
            |tag: &Tag| *tag == *builtin::EVENT_DOOR_OPEN || *tag == *builtin::EVENT_DOOR_CLOSE;
        let door_is_done = waiting
            .iter()
            .rfind(|cue| is_door(&cue.tag))
            .is_some_and(|cue| cue.time < elapsed && cue.tag == *builtin::EVENT_DOOR_CLOSE);
        waiting.retain(|cue| {
            cue.time >= elapsed || changes_state(&cue.tag) || (is_door(&cue.tag) && !door_is_done)
        });
        transition.plan.timeline.cues.append(&mut waiting);
        let step = elapsed - transition.elapsed;
        self.advance(rider, step);
    }

    /// Carries on from the same progress with the timeline and the path of `plan`. Nothing that has fired is repeated, and
    /// the old timeline's windows close now, but for the door.
    pub fn retime(&mut self, rider: RiderId, plan: TransitionPlan) {
        let TransitionPlan {
            spec,
            mut timeline,
            path,
            ..
        } = plan;
        let Some(transition) = self.transition_mut(rider) else {
            return;
        };
        let windows = transition.open_windows();
        let elapsed = transition.progress() * timeline.duration();
        let fired = &transition.plan.timeline.cues[..transition.fired];
        timeline.cues.retain(|cue| {
            let is_repeat = fired.iter().any(|old| old.tag == cue.tag);
            changes_state(&cue.tag)
                || (!is_repeat && (cue.time >= elapsed || cue.tag == *builtin::EVENT_DOOR_OPEN))
        });
        let plan = &mut transition.plan;
        (plan.spec, plan.timeline, plan.path) = (spec, timeline, path);
        (transition.elapsed, transition.fired) = (elapsed, 0);
        for tag in windows
            .iter()
            .filter(|tag| **tag != *builtin::EVENT_DOOR_CLOSE)
        {
            self.fire_plain(rider, tag);
        }
    }

    /// Fires the next event if it is due. One at a time, so that the caller can look at the world
    /// before a Detach, and let scripts see the state that each event leaves.
    pub fn fire_due(&mut self, rider: RiderId) -> bool {
        let Some(transition) = self.transition_mut(rider) else {
            return false;
        };
        let Some(tag) = transition.due().cloned() else {
            return false;
        };
        let window = transition.plan.timeline.cues[transition.fired].window;
        let is_orphan =
            matches!(window, Some(Window::Closes(window)) if !transition.has_opened(window));
        transition.fired += 1;
        let route = transition.route();
        if tag == *builtin::EVENT_FINISHED {
            self.finish(rider, route);
        } else if tag == *route.kind().crossing() && !transition.has_crossed {
            if !self.clear_seat_for(rider, route.seat()) {
                return true;
            }
            self.report(rider, route.seat(), &tag);
            self.change(rider, |state| {
                if let State::Moving(transition) = state {
                    transition.has_crossed = true;
                }
            });
        } else if !changes_state(&tag) && !is_orphan {
            self.fire_plain(rider, &tag);
        }
        true
    }

    /// An event from a script. In a transition it becomes due at once, and `Finished` crosses first.
    pub fn notify(&mut self, rider: RiderId, tag: &Tag) {
        let Some(transition) = self.transition_mut(rider) else {
            let is_builtin = builtin::all().any(|known| known == tag);
            if !is_builtin && self.riders.contains_key(rider) {
                let mount = self
                    .state(rider)
                    .seat()
                    .and_then(|seat| self.mount_of(seat));
                self.events.push_back(Event::Notified {
                    rider,
                    mount,
                    tag: tag.clone(),
                });
            }
            return;
        };
        if !transition
            .plan
            .timeline
            .method_keys
            .iter()
            .any(|keyed| keyed == tag)
        {
            Self::make_due(transition, tag);
        }
    }

    /// Makes the end of the transition due now, as an early `Finished` does.
    pub fn hurry(&mut self, rider: RiderId) {
        if let Some(transition) = self.transition_mut(rider) {
            Self::make_due(transition, &builtin::EVENT_FINISHED);
        }
    }

    fn make_due(transition: &mut Transition, tag: &Tag) {
        let crossing =
            (*tag == *builtin::EVENT_FINISHED).then(|| transition.route().kind().crossing());
        let cues = crossing
            .into_iter()
            .chain([tag])
            .map(|tag| Cue::at(transition.elapsed, tag));
        transition
            .plan
            .timeline
            .cues
            .splice(transition.fired..transition.fired, cues);
    }

    /// The seat that cancelling would leave the rider in.
    pub fn fallback_seat(&self, rider: RiderId) -> Option<SeatId> {
        let state = self.state(rider);
        match state.transition().map(|transition| transition.route()) {
            Some(Route::Enter { .. }) => None,
            Some(Route::Shuffle { from, .. }) if self.is_available(from) => Some(from),
            _ => state.occupied(),
        }
    }

    /// Returns a rider in a transition to the last stable state. A shuffle whose old seat has been
    /// taken meanwhile ends in the new one.
    pub fn cancel(&mut self, rider: RiderId, cause: Cause) {
        if !self.state(rider).is_under_way() {
            return;
        }
        match self.fallback_seat(rider) {
            Some(seat) => {
                self.call_off_displacing(rider);
                self.wind_up(rider, false);
                self.change(rider, |state| *state = State::Seated(seat));
            }
            None => self.evict(rider, cause),
        }
    }

    /// Puts the rider outside at once, from any phase.
    pub fn evict(&mut self, rider: RiderId, cause: Cause) {
        let occupant = self.displaced_by(rider);
        self.evict_alone(rider, cause);
        occupant.inspect(|occupant| self.cancel(*occupant, Cause::Cancelled));
    }

    pub(super) fn evict_alone(&mut self, rider: RiderId, cause: Cause) {
        let state = self.state(rider);
        let Some(seat) = state.occupied().or(state.seat()) else {
            return;
        };
        self.wind_up(rider, true);
        self.change(rider, |state| *state = State::Outside);
        self.events
            .push_back(Event::Dismounted { rider, seat, cause });
    }

    fn finish(&mut self, rider: RiderId, route: Route) {
        if let Route::Exit { .. } = route {
            return self.evict(rider, self.state(rider).manner().cause());
        }
        let seat = route.seat();
        let next_seat = self
            .state(rider)
            .transition()
            .and_then(|transition| transition.plan.next_seat);
        self.wind_up(rider, false);
        self.change(rider, |state| *state = State::Seated(seat));
        self.riders[rider].ride.next_seat = next_seat;
        if let Route::Enter { .. } = route {
            self.events.push_back(Event::Mounted { rider, seat });
        }
    }

    /// The closing events, which are the same however a transition or a ride ends.
    fn wind_up(&mut self, rider: RiderId, is_leaving: bool) {
        let state = self.state(rider);
        let Some(seat) = state.seat() else { return };
        let was_moving = state.is_under_way();
        let windows = state
            .transition()
            .map(Transition::open_windows)
            .unwrap_or_default();
        if is_leaving && state.occupied().is_some() {
            self.report(rider, seat, &builtin::EVENT_DETACH);
        }
        for tag in windows {
            self.fire_plain(rider, &tag);
        }
        if self
            .state(rider)
            .transition()
            .is_some_and(|transition| transition.has_door_open)
        {
            self.fire_plain(rider, &builtin::EVENT_DOOR_CLOSE);
        }
        if was_moving || is_leaving {
            self.report(rider, seat, &builtin::EVENT_FINISHED);
        }
    }

    fn fire_plain(&mut self, rider: RiderId, tag: &Tag) {
        let Some(transition) = self.transition_mut(rider) else {
            return;
        };
        let (seat, door) = (transition.route().seat(), transition.plan.door);
        let opens = *tag == *builtin::EVENT_DOOR_OPEN;
        let moves_door = opens || *tag == *builtin::EVENT_DOOR_CLOSE;
        if moves_door {
            transition.has_door_open = opens;
        }
        self.report(rider, seat, tag);
        match door.filter(|_| moves_door) {
            Some(door) if opens => self.hold_door(door, rider, seat),
            Some(door) => self.release_door(door, rider),
            None => {}
        }
    }

    fn report(&mut self, rider: RiderId, seat: SeatId, tag: &Tag) {
        let mount = self.mount_of(seat);
        self.events.push_back(Event::Notified {
            rider,
            mount,
            tag: tag.clone(),
        });
    }

    pub(super) fn transition_mut(&mut self, rider: RiderId) -> Option<&mut Transition> {
        match &mut self.riders.get_mut(rider)?.state {
            State::Moving(transition) => Some(transition),
            _ => None,
        }
    }
}
