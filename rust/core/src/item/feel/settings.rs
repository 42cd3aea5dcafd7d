//! The numbers of an `ItemFeel`.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::item::config::number_problem;

/// Lengths are in metres, angles in degrees and times in seconds. The rest are multipliers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feel {
    pub rest_offset: Vec3,
    pub sway: f32,
    pub tilt: f32,
    pub weight: f32,
    pub bob: f32,
    pub breathing: f32,
    pub landing_dip: f32,
    pub motion_while_aiming: f32,
    pub recoil_distance: f32,
    pub recoil_angle: f32,
    pub recoil_scatter: f32,
    pub recoil_time: f32,
    pub wall_margin: f32,
    /// With no layers, the item is never pulled back.
    pub wall_mask: u32,
}

impl Feel {
    pub const DEFAULT: Self = Self {
        rest_offset: Vec3::ZERO,
        sway: 1.0,
        tilt: 1.0,
        weight: 1.0,
        bob: 1.0,
        breathing: 1.0,
        landing_dip: 1.0,
        motion_while_aiming: 0.0,
        recoil_distance: 0.04,
        recoil_angle: 4.0,
        recoil_scatter: 0.3,
        recoil_time: 0.35,
        wall_margin: 0.05,
        wall_mask: 1,
    };

    /// For an item with no feel, which moves only when it is kicked.
    pub const STILL: Self = Self {
        sway: 0.0,
        tilt: 0.0,
        bob: 0.0,
        breathing: 0.0,
        landing_dip: 0.0,
        wall_mask: 0,
        ..Self::DEFAULT
    };

    /// Puts the default in place of each number that is out of range.
    pub fn checked(mut self, problems: &mut Vec<String>) -> Self {
        const MULTIPLIER: RangeInclusive<f64> = 0.0..=10.0;
        macro_rules! check {
            ($($field:ident in $range:expr),*) => {$(
                let field = stringify!($field);
                if let Some(problem) = number_problem(field, self.$field.into(), $range) {
                    problems.push(problem);
                    self.$field = Self::DEFAULT.$field;
                }
            )*};
        }
        check!(
            sway in MULTIPLIER,
            tilt in MULTIPLIER,
            weight in 0.1..=10.0,
            bob in MULTIPLIER,
            breathing in MULTIPLIER,
            landing_dip in MULTIPLIER,
            motion_while_aiming in 0.0..=1.0,
            recoil_distance in 0.0..=0.5,
            recoil_angle in -90.0..=90.0,
            recoil_scatter in MULTIPLIER,
            recoil_time in 0.05..=5.0,
            wall_margin in 0.0..=1.0
        );
        if !self.rest_offset.abs().cmple(Vec3::splat(2.0)).all() {
            problems.push("rest_offset is too large or not finite. Keep it within 2 m.".into());
            self.rest_offset = Vec3::ZERO;
        }
        self
    }
}

impl Default for Feel {
    fn default() -> Self {
        Self::STILL
    }
}
