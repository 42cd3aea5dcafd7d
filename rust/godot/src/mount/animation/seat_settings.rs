//! A seat's settings for its rider's body, as numbers that are safe to run.

use std::ops::RangeInclusive;

use crate::mount::data::seat::{DEFAULT_WHEEL_RADIUS, MountSeat3D};
use crate::mount::query::misplaced;

const WHEEL_RADII: RangeInclusive<f64> = 0.01..=5.0;

/// A setting that goes from 0 to 1.
pub fn share(value: f64) -> f32 {
    if value > 0.0 {
        value.min(1.0) as f32
    } else {
        0.0
    }
}

pub fn wheel_radius(seat: &MountSeat3D) -> f32 {
    let radius = Some(seat.steering_wheel_radius).filter(|it| WHEEL_RADII.contains(it));
    radius.unwrap_or(DEFAULT_WHEEL_RADIUS) as f32
}

/// What is wrong with the settings, and what is used in their place.
pub fn problems(seat: &MountSeat3D) -> Vec<String> {
    let shares = [
        ("body_sway", seat.body_sway),
        ("keep_upright", seat.keep_upright),
        ("hand_grip", seat.hand_grip),
    ];
    let mut problems = Vec::new();
    for (name, value) in shares {
        if !(0.0..=1.0).contains(&value) {
            let used = share(value);
            problems.push(format!(
                "{name} is {value}, so {used} is used. Make it between 0 and 1."
            ));
        }
    }
    if misplaced::has_bad_wheel(seat) {
        problems.push(misplaced::BAD_WHEEL.into());
    }
    let (radius, (least, most)) = (seat.steering_wheel_radius, WHEEL_RADII.into_inner());
    if seat.steering_wheel.is_alive() && !WHEEL_RADII.contains(&radius) {
        problems.push(format!(
            "steering_wheel_radius is {radius}, so {DEFAULT_WHEEL_RADIUS} is used. \
             Make it between {least} and {most} metres."
        ));
    }
    problems
}
