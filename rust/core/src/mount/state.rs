//! A rider's state, and everything that follows from it.

use super::timeline::{Cue, Window};
use super::{Approach, Manner, Route, SeatId, TransitionPlan, Turn, WaitingExit};
use crate::rigid::Rigid;
use crate::tag::{Tag, builtin};

/// Thirty-three steps of 1/60 must reach 0.55, though their sum falls short by rounding.
const ROUNDING: f32 = 1e-5;

/// The numbers are the `PHASE_` constants that scripts see, and never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    None = 0,
    Entering = 1,
    Seated = 2,
    Shuffling = 3,
    Exiting = 4,
    Approaching = 5,
}

impl Phase {
    /// A walk to the door counts as on foot.
    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::None | Self::Approaching)
    }

    pub fn tag(self) -> Option<&'static Tag> {
        match self {
            Self::None => None,
            Self::Entering => Some(&builtin::PHASE_ENTER),
            Self::Seated => Some(&builtin::PHASE_SEATED),
            Self::Shuffling => Some(&builtin::PHASE_SHUFFLE),
            Self::Exiting => Some(&builtin::PHASE_EXIT),
            Self::Approaching => Some(&builtin::PHASE_APPROACH),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub plan: TransitionPlan,

    pub elapsed: f32,
    /// Attached or, on a get-out, detached.
    pub has_crossed: bool,
    pub(super) fired: usize,
    pub has_door_open: bool,
}

impl Transition {
    pub fn route(&self) -> Route {
        self.plan.spec.route
    }

    /// Where the rider's feet are now.
    pub fn seat_from_feet(&self) -> Rigid {
        self.plan.path.seat_from_feet(self.progress())
    }

    /// Steps that are negative or not finite count as zero.
    pub(super) fn advance(&mut self, seconds: f32) {
        if seconds.is_finite() {
            self.elapsed = (self.elapsed + seconds.max(0.0)).min(self.plan.timeline.duration());
        }
    }

    pub fn progress(&self) -> f32 {
        let duration = self.plan.timeline.duration();
        if duration > 0.0 {
            (self.elapsed / duration).min(1.0)
        } else {
            1.0
        }
    }

    /// A transition that is part-way.
    pub fn resumed(
        plan: TransitionPlan,
        elapsed: f32,
        has_crossed: bool,
        has_door_open: bool,
    ) -> Self {
        let mut transition = Self {
            plan,
            elapsed,
            has_crossed,
            fired: 0,
            has_door_open,
        };
        transition.set_elapsed(elapsed);
        transition
    }

    /// Every event that is due by then counts as fired. Only a crossing that has not happened, as
    /// when physics could not be asked for an exit spot, still waits.
    pub(super) fn set_elapsed(&mut self, elapsed: f32) {
        let (timeline, crossing) = (&self.plan.timeline, self.route().kind().crossing());
        self.elapsed = elapsed.min(timeline.duration());
        let has_fired = |cue: &&Cue| {
            cue.time <= self.elapsed + ROUNDING
                && cue.tag != *builtin::EVENT_FINISHED
                && (self.has_crossed || cue.tag != *crossing)
        };
        self.fired = timeline.cues.iter().take_while(has_fired).count();
    }

    /// The next event, if its time has come.
    pub fn due(&self) -> Option<&Tag> {
        let cue = self.plan.timeline.cues.get(self.fired)?;
        (cue.time <= self.elapsed + ROUNDING).then_some(&cue.tag)
    }

    pub(super) fn has_opened(&self, window: usize) -> bool {
        let opens = |cue: &Cue| cue.window == Some(Window::Opens(window));
        self.plan.timeline.cues[..self.fired].iter().any(opens)
    }

    /// The end tags of the windows that are open.
    pub(super) fn open_windows(&self) -> Vec<Tag> {
        let is_open = |cue: &&Cue| matches!(cue.window, Some(Window::Closes(window)) if self.has_opened(window));
        let waiting = self.plan.timeline.cues[self.fired..].iter();
        waiting.filter(is_open).map(|cue| cue.tag.clone()).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Outside,
    Seated(SeatId),
    /// Boxed, since most riders are in no transition.
    Moving(Box<Transition>),
    Approaching(Box<Approach>),
    /// Seated until its turn to get out.
    Waiting(Box<WaitingExit>),
}

impl State {
    pub fn phase(&self) -> Phase {
        match self {
            Self::Outside => Phase::None,
            Self::Seated(_) => Phase::Seated,
            Self::Approaching(_) => Phase::Approaching,
            Self::Waiting(_) => Phase::Exiting,
            Self::Moving(transition) => match transition.route() {
                Route::Enter { .. } => Phase::Entering,
                Route::Shuffle { .. } => Phase::Shuffling,
                Route::Exit { .. } => Phase::Exiting,
            },
        }
    }

    pub fn transition(&self) -> Option<&Transition> {
        match self {
            Self::Moving(transition) => Some(transition),
            _ => None,
        }
    }

    pub fn manner(&self) -> Manner {
        self.transition()
            .map(|transition| transition.plan.spec.manner)
            .unwrap_or_default()
    }

    /// Whether the rider is on its way to a seat whose occupant it will pull out.
    pub fn displaces(&self) -> bool {
        let pulls = (self.phase(), self.manner()) == (Phase::Entering, Manner::Displace);
        pulls || self.approach().is_some_and(|approach| approach.displaces)
    }

    pub fn approach(&self) -> Option<&Approach> {
        match self {
            Self::Approaching(approach) => Some(approach),
            _ => None,
        }
    }

    pub fn waiting_exit(&self) -> Option<&WaitingExit> {
        match self {
            Self::Waiting(waiting) => Some(waiting),
            _ => None,
        }
    }

    pub fn turn(&self) -> Option<&Turn> {
        let leaving = self.waiting_exit().map(|waiting| &waiting.turn);
        leaving.or_else(|| self.approach()?.turn.as_ref())
    }

    /// Whether a transition has been asked for and has not begun: the rider walks to it or waits for it.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Approaching(_) | Self::Waiting(_))
    }

    /// Whether it needs a step in each tick.
    pub fn is_under_way(&self) -> bool {
        !matches!(self, Self::Outside | Self::Seated(_))
    }

    /// The seat that the rider is in, heading for or leaving.
    pub fn seat(&self) -> Option<SeatId> {
        match self {
            Self::Outside => None,
            Self::Seated(seat) => Some(*seat),
            Self::Moving(transition) => Some(transition.route().seat()),
            Self::Approaching(approach) => Some(approach.seat()),
            Self::Waiting(waiting) => Some(waiting.seat),
        }
    }

    /// The seat held from Attach to Detach.
    pub fn occupied(&self) -> Option<SeatId> {
        let Self::Moving(transition) = self else {
            return self.seat().filter(|_| self.approach().is_none());
        };
        match (transition.route(), transition.has_crossed) {
            (Route::Enter { .. }, false) | (Route::Exit { .. }, true) => None,
            (Route::Shuffle { from, .. }, false) => Some(from),
            (route, _) => Some(route.seat()),
        }
    }

    /// The seat kept for a rider who has not attached yet.
    pub fn reserved(&self) -> Option<SeatId> {
        self.destination()
            .filter(|seat| Some(*seat) != self.occupied())
    }

    /// The seat that the rider ends in if nothing interrupts.
    pub fn destination(&self) -> Option<SeatId> {
        self.seat().filter(|_| self.phase() != Phase::Exiting)
    }

    /// The seat that moves the rider: from the start of its get-in until Detach.
    pub fn carrier(&self) -> Option<SeatId> {
        let seat = self.reserved().or(self.occupied());
        seat.filter(|_| self.approach().is_none())
    }
}
