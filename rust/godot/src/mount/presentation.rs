//! How a ride looks: what moves the rider in a transition, and what poses it.

use godot::classes::Curve;
use godot::prelude::*;
use ride_and_wield_core::mount::{RiderId, Route, SeatId, Slide, Timeline, Transition};
use ride_and_wield_core::rigid::{Rigid, smoothstep};
use ride_and_wield_core::tag::{Tag, TagSet};

use super::RiderComponent;
use super::transition::Dictated;
use crate::report;

/// A transition that is about to start. Places are of the rider's feet, in the frame of the route's seat.
pub struct Trip {
    pub route: Route,
    /// The side by which the rider gets in or out, or towards which it shuffles.
    pub entry_tag: Option<Tag>,
    pub request_tags: TagSet,
    /// Where the rider is now.
    pub start: Rigid,
    /// The entry point on a get-in, and otherwise the seat that is being left.
    pub from: Rigid,
    /// The exit spot on a get-out, and otherwise the seat.
    pub to: Rigid,
    /// The server's clip and duration win over this peer's own choice.
    pub dictated: Option<Dictated>,
}

pub enum Motion {
    Slide {
        slide: Slide,
        easing: Option<Gd<Curve>>,
    },
}

impl Motion {
    /// Runs while the runtime is borrowed, so it must not reach user code.
    pub fn seat_from_feet(&self, transition: &Transition) -> Rigid {
        match self {
            Self::Slide { slide, easing } => {
                let progress = transition.progress();
                let curved = easing
                    .as_ref()
                    .map(|curve| curve.sample(progress))
                    .filter(|eased| eased.is_finite());
                slide.seat_from_feet(progress, curved.unwrap_or_else(|| smoothstep(progress)))
            }
        }
    }
}

/// Decides how the trip is played. The caller stretches the timeline to a dictated duration.
pub fn plan(component: &Gd<RiderComponent>, trip: &Trip) -> (Timeline, Motion) {
    let (duration, arc_height, easing, turns) = {
        let settings = component.bind();
        let easing = settings
            .slide_easing
            .clone()
            .filter(|curve| curve.get_point_count() > 0);
        (
            settings.slide_duration as f32,
            settings.slide_arc_height as f32,
            easing,
            settings.slide_interpolate_rotation,
        )
    };
    let is_timed = duration.is_finite() && duration > 0.0;
    if !is_timed && trip.dictated.is_none() {
        report::warn_once(component, super::setup::BAD_SLIDE_DURATION);
    }
    if !arc_height.is_finite() {
        report::warn_once(
            component,
            "`slide_arc_height` is not finite, so the slide is straight. Set it to a height in metres.",
        );
    }
    let arc_height = if arc_height.is_finite() {
        arc_height
    } else {
        0.0
    };
    let slide = Slide {
        start: trip.start,
        from: trip.from,
        to: trip.to,
        arc_height,
        turns,
    };
    let duration = trip.dictated.map_or(duration, |dictated| dictated.duration);
    (
        Timeline::slide(trip.route.kind(), duration),
        Motion::Slide { slide, easing },
    )
}

/// Where a seated rider's feet are in the seat's frame.
pub fn seated_offset(_rider: RiderId, _seat: SeatId) -> Rigid {
    Rigid::IDENTITY
}

/// The rider is ready.
pub fn prepare(_component: &Gd<RiderComponent>) {}

/// The rider's phase or seat has changed.
pub fn sync(_rider: RiderId) {}

/// The clock of the rider's transition has moved.
pub fn advance(_rider: RiderId) {}

/// The rider is leaving the runtime.
pub fn forget(_rider: RiderId) {}
