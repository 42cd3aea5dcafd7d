//! When poses and limb targets fade during a transition.

use crate::mount::{Kind, Path, TransitionPlan};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fades {
    /// With no clip, the seconds over which the seated pose fades in or, on a get-out, out.
    pub pose_seconds: f32,
    /// A move takes the limbs to and from their targets itself, and hands them over in these seconds.
    handover: Option<f32>,
}

/// A limb target's fade, with the seconds that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimbFade {
    /// From the start of the transition.
    LetGo(f32),
    /// After a wait of the same length.
    TakeHold(f32),
    /// After a wait of any length.
    TakeHoldLate { wait: f32, seconds: f32 },
}

impl Fades {
    pub fn of(plan: &TransitionPlan) -> Self {
        let pose_seconds = match plan.spec.route.kind() {
            Kind::Exit => plan.timeline.crossing_time(),
            Kind::Enter | Kind::Shuffle => plan.timeline.duration(),
        };
        let handover = match &plan.path {
            Path::Move(moving) => Some(moving.handover_share() * plan.timeline.duration()),
            _ => None,
        };
        Self {
            pose_seconds,
            handover,
        }
    }

    /// Hands and feet leave the old seat's targets early, while those are still within reach.
    pub fn let_go(self) -> LimbFade {
        LimbFade::LetGo(self.handover.unwrap_or(self.pose_seconds / 2.0))
    }

    /// They take the new seat's targets late, for the same reason.
    pub fn take_hold(self) -> LimbFade {
        match self.handover {
            Some(seconds) => LimbFade::TakeHoldLate {
                wait: self.pose_seconds - seconds,
                seconds,
            },
            None => LimbFade::TakeHold(self.pose_seconds / 2.0),
        }
    }
}

impl LimbFade {
    pub fn seconds(self) -> f32 {
        let (Self::LetGo(seconds) | Self::TakeHold(seconds) | Self::TakeHoldLate { seconds, .. }) =
            self;
        seconds
    }

    /// How strongly the target pulls at that time in the transition, from 0 to 1 before easing.
    pub fn strength(self, elapsed: f32) -> f32 {
        let fades_gone = if self.seconds() > 0.0 {
            elapsed / self.seconds()
        } else {
            2.0
        };
        match self {
            Self::LetGo(_) => 1.0 - fades_gone,
            Self::TakeHold(_) => fades_gone - 1.0,
            Self::TakeHoldLate { wait, seconds } => fades_gone - wait / seconds.max(1e-6),
        }
        .clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_let_go_in_the_first_half_and_take_hold_in_the_second() {
        let fades = Fades {
            pose_seconds: 2.0,
            handover: None,
        };
        let over_time = |fade: LimbFade| [0.0, 0.5, 1.0, 1.5, 2.0].map(|time| fade.strength(time));
        assert_eq!(over_time(fades.let_go()), [1.0, 0.5, 0.0, 0.0, 0.0]);
        assert_eq!(over_time(fades.take_hold()), [0.0, 0.0, 0.0, 0.5, 1.0]);
        assert_eq!(
            Fades {
                pose_seconds: 0.0,
                handover: None
            }
            .take_hold()
            .strength(0.0),
            1.0
        );
    }
}
