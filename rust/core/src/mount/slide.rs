//! The procedural transition: an eased arc between two places, in the seat's frame.

use glam::{Quat, Vec3};

use super::Easing;
use crate::rigid::{Rigid, smoothstep};

/// How a rider slides when it has no clip.
#[derive(Clone, Debug, Default)]
pub struct SlideSettings {
    pub duration: f32,
    pub arc_height: f32,
    pub easing: Easing,
    pub turns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    /// Where the rider really stands when it starts.
    start: Rigid,
    from: Vec3,
    to: Rigid,
    arc_height: f32,
    /// The axis and the angle of the turn from `start`, found once since a slerp would in every tick.
    turn: (Vec3, f32),
}

impl Slide {
    /// Unless it `turns`, it keeps the starting rotation until the end.
    pub fn new(start: Rigid, from: Vec3, to: Rigid, arc_height: f32, turns: bool) -> Self {
        let whole = start.rotation.inverse() * to.rotation;
        let (axis, angle) = if whole.w < 0.0 { -whole } else { whole }.to_axis_angle();
        let turn = (axis, if turns { angle } else { 0.0 });
        Self {
            start,
            from,
            to,
            arc_height,
            turn,
        }
    }

    /// `progress` is the share of the time gone, and `eased` that after the easing curve.
    pub fn seat_from_feet(&self, progress: f32, eased: f32) -> Rigid {
        if progress >= 1.0 {
            return self.to;
        }
        let along = eased.clamp(0.0, 1.0);
        let arc = Vec3::Y * self.arc_height * 4.0 * along * (1.0 - along);
        // A rider who stands elsewhere has joined the path by half-time, so still goes in by the door.
        let stray = (self.start.position - self.from) * (1.0 - smoothstep(progress * 2.0));
        let position = self.from.lerp(self.to.position, eased) + arc + stray;
        let (axis, angle) = self.turn;
        Rigid::new(
            position,
            self.start.rotation * Quat::from_axis_angle(axis, angle * along),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_starts_at_the_rider_peaks_half_way_and_ends_on_the_seat() {
        let start = Rigid::new(Vec3::new(-3.0, 0.0, 1.0), Quat::from_rotation_y(2.0));
        let slide = Slide::new(start, Vec3::NEG_X, Rigid::IDENTITY, 0.25, true);
        let at = |progress| slide.seat_from_feet(progress, smoothstep(progress));
        assert!(at(0.0).position.abs_diff_eq(start.position, 1e-6));
        assert!(
            at(0.5)
                .position
                .abs_diff_eq(Vec3::new(-0.5, 0.25, 0.0), 1e-6)
        );
        assert!(
            at(0.5)
                .rotation
                .abs_diff_eq(Quat::from_rotation_y(1.0), 1e-4)
        );
        assert_eq!(at(1.0), Rigid::IDENTITY);
    }
}
