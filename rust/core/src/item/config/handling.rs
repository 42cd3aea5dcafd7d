//! How an item is handled: its grips, its hold, its sights, its draw and its holster.
//!
//! Positions are in the item's frame, in metres: -Z is where the item points, and +Y is up.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3};

use super::number_problem;
use crate::rigid::Rigid;

/// No point of an item is further from its origin than this, in metres.
const MAX_ITEM_SIZE: f32 = 10.0;
/// No grip, end or sight is further from the item's model than this, in metres.
const MAX_FROM_MODEL: f32 = 1.0;
/// A greater angle than a full turn is surely in degrees.
const MAX_ANGLE: f32 = TAU + 0.01;
/// No place of a custom hold is further from the shoulders than this, in arm lengths.
const MAX_HOLD_DISTANCE: f32 = 3.0;
const RADIUS_RANGE: RangeInclusive<f64> = 0.0..=0.5;
const SIGHT_DISTANCE_RANGE: RangeInclusive<f64> = 0.01..=5.0;
const TIME_RANGE: RangeInclusive<f64> = 0.0..=60.0;

/// The rotation of a Node3D that has these Euler angles.
fn from_euler(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
}

/// A position and Euler angles, as the inspector shows them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub position: Vec3,
    pub angles: Vec3,
}

impl Place {
    pub fn to_rigid(self) -> Rigid {
        Rigid::new(self.position, from_euler(self.angles))
    }
}

/// A handle, which runs along its place's +Y. The knuckles face its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub place: Place,
    pub radius: f32,
    pub has_trigger: bool,
}

impl Handle {
    pub const DEFAULT_RADIUS: f32 = 0.018;

    pub fn item_from_grip(&self) -> Rigid {
        self.place.to_rigid()
    }
}

impl Default for Handle {
    fn default() -> Self {
        Self {
            place: Place::default(),
            radius: Self::DEFAULT_RADIUS,
            has_trigger: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HoldStyle {
    #[default]
    Clip,
    Pistol,
    Rifle,
    OneHand,
    Melee,
    Shoulder,
    Carry,
}

impl HoldStyle {
    /// In the order of the `HOLD_` constants.
    pub const ALL: [Self; 7] = [
        Self::Clip,
        Self::Pistol,
        Self::Rifle,
        Self::OneHand,
        Self::Melee,
        Self::Shoulder,
        Self::Carry,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holster {
    #[default]
    None,
    Back,
    Hip,
    OffHip,
}

impl Holster {
    /// In the order of the `HOLSTER_` constants.
    pub const ALL: [Self; 4] = [Self::None, Self::Back, Self::Hip, Self::OffHip];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Attach {
    #[default]
    Hand,
    Camera,
}

impl Attach {
    /// In the order of the `ATTACH_` constants.
    pub const ALL: [Self; 2] = [Self::Hand, Self::Camera];
}

/// Where a right-handed character's main grip is, in arm lengths from the point between the
/// shoulders, and how the item is turned from the aim. +X is to the right and -Z is ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CustomHold {
    pub ready: Place,
    pub aimed: Place,
    pub lowered: Place,
}

impl CustomHold {
    pub const DEFAULT: Self = Self {
        ready: Place {
            position: Vec3::new(0.25, -0.2, -0.65),
            angles: Vec3::ZERO,
        },
        aimed: Place {
            position: Vec3::new(0.05, 0.2, -0.8),
            angles: Vec3::ZERO,
        },
        lowered: Place {
            position: Vec3::new(0.25, -0.65, -0.45),
            angles: Vec3::new(-40f32.to_radians(), 20f32.to_radians(), 0.0),
        },
    };
}

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    pub main_grip: Option<Handle>,
    pub off_grip: Option<Handle>,
    pub style: HoldStyle,
    pub custom_hold: Option<CustomHold>,
    /// Zero stands for the rear end of the model's bounds.
    pub stock: Vec3,
    /// Zero stands for the front end of the model's bounds.
    pub muzzle: Vec3,
    /// Zero stands for the top of the model's bounds.
    pub sight: Vec3,
    pub sight_distance: f32,
    pub aim_time: f32,
    pub draw_time: f32,
    pub put_away_time: f32,
    pub holster: Holster,
    pub attach: Attach,
}

impl Default for Handling {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Handling {
    pub const DEFAULT: Self = Self {
        main_grip: None,
        off_grip: None,
        style: HoldStyle::Clip,
        custom_hold: None,
        stock: Vec3::ZERO,
        muzzle: Vec3::ZERO,
        sight: Vec3::ZERO,
        sight_distance: 0.25,
        aim_time: 0.2,
        draw_time: 0.0,
        put_away_time: 0.0,
        holster: Holster::None,
        attach: Attach::Hand,
    };

    /// Gives each bad field its default, and adds a problem that names it.
    pub fn repaired(mut self, problems: &mut Vec<String>) -> Self {
        let mut repair = Repair(problems);
        for (field, grip) in [
            ("main_grip", &mut self.main_grip),
            ("off_grip", &mut self.off_grip),
        ] {
            let Some(grip) = grip else { continue };
            let place = &mut grip.place;
            repair.point(&format!("{field}.position"), &mut place.position);
            repair.angles(&format!("{field}.rotation"), &mut place.angles, Vec3::ZERO);
            let (field, default) = (format!("{field}.radius"), Handle::DEFAULT_RADIUS);
            repair.number(&field, &mut grip.radius, RADIUS_RANGE, default);
        }
        if let Some(hold) = &mut self.custom_hold {
            let default = CustomHold::DEFAULT;
            repair.hold_place("ready", &mut hold.ready, default.ready);
            repair.hold_place("aimed", &mut hold.aimed, default.aimed);
            repair.hold_place("lowered", &mut hold.lowered, default.lowered);
        }
        repair.point("stock_position", &mut self.stock);
        repair.point("muzzle_position", &mut self.muzzle);
        repair.point("sight_position", &mut self.sight);
        repair.number(
            "sight_distance",
            &mut self.sight_distance,
            SIGHT_DISTANCE_RANGE,
            Self::DEFAULT.sight_distance,
        );
        for (field, time, default) in [
            ("aim_time", &mut self.aim_time, Self::DEFAULT.aim_time),
            ("draw_time", &mut self.draw_time, 0.0),
            ("put_away_time", &mut self.put_away_time, 0.0),
        ] {
            repair.number(field, time, TIME_RANGE, default);
        }
        self
    }

    /// As [`repaired`](Self::repaired), for the points that lie far from a model with these corners.
    pub fn on_model(mut self, bounds: Option<[Vec3; 2]>, problems: &mut Vec<String>) -> Self {
        let Some([min, max]) = bounds else {
            return self;
        };
        let nearest = |point: Vec3| point.max(min).min(max);
        let mut is_astray = |field: &str, point: Vec3| {
            let distance = point.distance(nearest(point));
            if distance > MAX_FROM_MODEL {
                problems.push(format!(
                    "{field} is {point}, which is {distance:.1} m from the model. Give it in metres, in the frame that world_transform puts the model in."
                ));
            }
            distance > MAX_FROM_MODEL
        };
        for (field, grip) in [
            ("main_grip.position", &mut self.main_grip),
            ("off_grip.position", &mut self.off_grip),
        ] {
            if let Some(grip) = grip
                .as_mut()
                .filter(|it| is_astray(field, it.place.position))
            {
                grip.place.position = nearest(Vec3::ZERO);
            }
        }
        // A viewmodel's sight is measured on another model.
        let sight = (self.attach == Attach::Hand).then_some(("sight_position", &mut self.sight));
        let ends = [
            ("stock_position", &mut self.stock),
            ("muzzle_position", &mut self.muzzle),
        ];
        for (field, point) in ends.into_iter().chain(sight) {
            if *point != Vec3::ZERO && is_astray(field, *point) {
                *point = Vec3::ZERO;
            }
        }
        self
    }
}

/// The member of `all` that a constant numbers. A number that is no constant gives the first, and a problem.
pub fn numbered<T: Copy + Default>(
    all: &[T],
    number: i32,
    [field, prefix]: [&str; 2],
    problems: &mut Vec<String>,
) -> T {
    let found = usize::try_from(number).ok().and_then(|at| all.get(at));
    found.copied().unwrap_or_else(|| {
        problems.push(format!(
            "{field} is {number}. Set it to one of the {prefix} constants."
        ));
        T::default()
    })
}

struct Repair<'a>(&'a mut Vec<String>);

impl Repair<'_> {
    fn number(&mut self, field: &str, value: &mut f32, range: RangeInclusive<f64>, default: f32) {
        if (*range.start() as f32..=*range.end() as f32).contains(value) {
            return;
        }
        // Going through the text keeps -0.1 from being shown as -0.10000000149.
        let written = value.to_string().parse().unwrap_or(f64::NAN);
        self.0.extend(number_problem(field, written, range));
        *value = default;
    }

    fn point(&mut self, field: &str, point: &mut Vec3) {
        if !point.is_finite() || point.length() > MAX_ITEM_SIZE {
            self.0.push(format!(
                "{field} is {point}. Set it to a point in metres, within {MAX_ITEM_SIZE} m of the item's origin."
            ));
            *point = Vec3::ZERO;
        }
    }

    fn angles(&mut self, field: &str, angles: &mut Vec3, default: Vec3) {
        if !angles.is_finite() {
            self.0.push(format!(
                "{field} is {angles}. Give it finite angles in radians."
            ));
            *angles = default;
        } else if angles.abs().max_element() > MAX_ANGLE {
            self.0.push(format!(
                "{field} is {angles}, which is over a full turn. Scripts give angles in radians, so use deg_to_rad()."
            ));
            *angles = default;
        }
    }

    fn hold_place(&mut self, name: &str, place: &mut Place, default: Place) {
        let position = place.position;
        if !position.is_finite() || position.length() > MAX_HOLD_DISTANCE {
            self.0.push(format!(
                "custom_hold.{name}_position is {position}. Set it to a point within {MAX_HOLD_DISTANCE} arm lengths of the shoulders."
            ));
            place.position = default.position;
        }
        let field = format!("custom_hold.{name}_rotation");
        self.angles(&field, &mut place.angles, default.angles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bad_field_is_named_and_gets_its_default() {
        let good = Handling {
            main_grip: Some(Handle::default()),
            custom_hold: Some(CustomHold::DEFAULT),
            sight_distance: 0.01,
            ..Handling::DEFAULT
        };
        let mut bad = Handling {
            muzzle: Vec3::X * 500.0,
            draw_time: -1.0,
            ..good
        };
        bad.main_grip.as_mut().unwrap().radius = f32::NAN;
        bad.custom_hold.as_mut().unwrap().lowered.angles = Vec3::INFINITY;
        let mut problems = Vec::new();
        assert_eq!(bad.repaired(&mut problems), good);
        let fields = problems.iter().filter_map(|text| text.split(' ').next());
        assert_eq!(
            fields.collect::<Vec<_>>(),
            [
                "main_grip.radius",
                "custom_hold.lowered_rotation",
                "muzzle_position",
                "draw_time"
            ]
        );
    }
}
