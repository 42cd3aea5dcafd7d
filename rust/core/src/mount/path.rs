//! The kinds of path that move a rider through a transition. A new kind of get-in adds one here.

use std::sync::Arc;

use super::clip::{Course, Warp};
use super::moves::MovePlan;
use super::{Easing, Slide};
use crate::rigid::Rigid;

#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    Slide {
        slide: Slide,
        easing: Easing,
    },
    Clip {
        warp: Warp,
        course: Course,
        /// Seconds that the clip takes on this peer. The server's may differ, so it is played by progress.
        duration: f32,
    },
    /// Shared with the pose that performs it.
    Move(Arc<MovePlan>),
}

impl Path {
    /// Where the rider's feet are when `progress`, from 0 to 1, of the transition's time has gone by.
    pub fn seat_from_feet(&self, progress: f32) -> Rigid {
        match self {
            Self::Slide { slide, easing } => slide.seat_from_feet(progress, easing.at(progress)),
            Self::Clip {
                warp,
                course,
                duration,
            } => warp.seat_from_feet(course, progress * duration),
            Self::Move(plan) => plan.seat_from_feet(progress),
        }
    }
}
