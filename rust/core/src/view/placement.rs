//! Where an item is in the first-person view: at rest, on the sights, lowered and at a wall.
//!
//! All is in the camera's space, in metres. The tables are for a right hand, with angles in degrees.

use glam::{EulerRot, Quat, Vec3};

use super::lens::Lens;
use crate::item::config::handling::{CustomHold, Handling, HoldStyle, Place};
use crate::item::feel::bearing::has_own_frame;
use crate::item::feel::wall::about;
use crate::item::hold::{Grips, ItemShape};
use crate::item::state::Controls;
use crate::pose::Side;
use crate::rigid::Rigid;

/// The top of an item that points ahead stays this far under the camera's axis.
const HEADROOM: f32 = 0.05;
/// How much further off a pistol is aimed, if its sight is a guess.
const HELD_OUT: f32 = 0.07;
/// A custom hold is measured in arms, and one arm is this long in the view.
const ARM: f32 = 0.5;
/// A wall that is deeper in the item than this moves it no further.
const DEEPEST_WALL: f32 = 0.35;

/// What moves an item from its rest in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moves {
    pub controls: Controls,
    /// How far a wall pushes the muzzle back.
    pub wall: f32,
    /// How far the other hand has been taken by an item of its own, from 0 to 1.
    pub unsupported: f32,
    /// Sway, bob and recoil, about the grip.
    pub feel: Rigid,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    handling: Handling,
    shape: ItemShape,
    grip: Vec3,
    /// Whether the sight is given, and not a guess from the bounds.
    has_sight: bool,
    side: Side,
}

fn place(position: [f32; 3], angles: [f32; 3]) -> Rigid {
    let [pitch, yaw, roll] = angles.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    Rigid::new(position.into(), rotation)
}

impl Placement {
    pub fn new(handling: &Handling, shape: ItemShape, side: Side) -> Self {
        Self {
            handling: *handling,
            shape,
            grip: Grips::of(handling, side).main.item_from_grip.position,
            has_sight: handling.sight != Vec3::ZERO,
            side,
        }
    }

    /// The same item with its sight at another point of its frame.
    pub fn with_sight(mut self, sight: Vec3) -> Self {
        (self.has_sight, self.shape.sight) = (true, sight);
        self
    }

    pub fn sight(&self) -> Option<Vec3> {
        self.has_sight.then_some(self.shape.sight)
    }

    /// Whether aiming moves the item. With no sight, grip or hold, nothing says how it should.
    pub fn has_aim(&self) -> bool {
        self.has_sight || has_own_frame(&self.handling)
    }

    /// The same item, turning about another point of its frame.
    pub fn with_grip(self, grip: Vec3) -> Self {
        Self { grip, ..self }
    }

    /// The main grip, and the other hand's if there is one.
    pub fn grips(&self) -> (Vec3, Option<Vec3>) {
        let off = Grips::of(&self.handling, self.side).off;
        (self.grip, off.map(|grip| grip.item_from_grip.position))
    }

    pub fn side(&self) -> Side {
        self.side
    }

    /// How far a point of the item's frame is from the item.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.shape.bounds.nearest(point).distance(point)
    }

    /// Mirrors a right hand's offset for a left one.
    pub fn outwards(&self, offset: Vec3) -> Vec3 {
        self.sided(Rigid::at(offset)).position
    }

    /// The item's frame in a hold, with the lens of that vertical field of view in degrees.
    pub fn rest(&self, fov: f32) -> Rigid {
        let bounds = self.shape.bounds;
        let mut at = match self.handling.style {
            HoldStyle::Pistol => place([0.19, -0.14, -0.33], [0.0; 3]),
            HoldStyle::Rifle => place([0.16, -0.165, -0.26], [0.0; 3]),
            HoldStyle::Shoulder => place([0.22, -0.22, -0.34], [0.0; 3]),
            HoldStyle::OneHand | HoldStyle::Clip => place([0.26, -0.24, -0.48], [0.0, 0.0, -7.0]),
            HoldStyle::Melee => place([0.27, -0.23, -0.48], [-28.0, 4.0, -4.0]),
            HoldStyle::Carry => {
                let rear = bounds.centre().with_y(bounds.max.y).with_z(bounds.max.z);
                return self.customised(Rigid::at(Vec3::new(0.0, -0.08, -0.42) - rear));
            }
        };
        let is_gun = !matches!(self.handling.style, HoldStyle::Melee | HoldStyle::OneHand);
        // A bulky gun goes further off as well as down, which keeps the hand in sight.
        let bulk = (HEADROOM + bounds.max.y - self.grip.y) / -at.position.y;
        if is_gun && bulk > 1.0 {
            at.position *= Vec3::new(bulk, bulk, bulk.powf(0.8));
        }
        let slope = |fov: f32| (fov.to_radians() / 2.0).tan();
        at.position.z *= slope(Lens::DEFAULT.fov as f32) / slope(fov.clamp(20.0, 120.0));
        self.customised(self.sided(at) * Rigid::at(-self.grip))
    }

    /// Moves the item as far as a custom hold's ready place is from the default one.
    fn customised(&self, item: Rigid) -> Rigid {
        let Some(CustomHold { ready, .. }) = self.handling.custom_hold else {
            return item;
        };
        let position = (ready.position - CustomHold::DEFAULT.ready.position) * ARM;
        let Rigid { position, rotation } = self.sided(Place { position, ..ready }.to_rigid());
        Rigid::new(item * self.grip + position, rotation) * Rigid::at(-self.grip)
    }

    /// The item's frame while aiming. An item that has no sights is raised, unless a clip holds it.
    pub fn aimed(&self, rest: Rigid) -> Rigid {
        let raised = match self.handling.style {
            _ if self.has_sight => None,
            _ if !self.has_aim() => return rest,
            HoldStyle::Melee => Some(place([-0.02, 0.06, -0.03], [10.0, 0.0, 66.0])),
            HoldStyle::OneHand => Some(place([-0.08, 0.05, -0.06], [0.0; 3])),
            HoldStyle::Carry => Some(place([0.0, 0.04, -0.06], [0.0; 3])),
            // The eye would be inside a tube that came onto the axis.
            HoldStyle::Shoulder => Some(place([-0.06, 0.025, -0.04], [0.0; 3])),
            _ => None,
        };
        // A pistol is held out, or its hands would fill the view.
        let is_held_out = self.handling.style == HoldStyle::Pistol && !self.has_sight;
        let distance = self.handling.sight_distance + HELD_OUT * f32::from(is_held_out);
        match raised {
            Some(raised) => about(rest * self.grip, self.sided(raised)) * rest,
            None => Rigid::at(Vec3::NEG_Z * distance - self.shape.sight),
        }
    }

    /// The item's frame in this frame, given where it would be at rest.
    pub fn moved(&self, rest: Rigid, moves: &Moves) -> Rigid {
        let Controls {
            aim_amount,
            lowered,
            drawn,
            ..
        } = moves.controls;
        let from_grip = Rigid::at(self.grip);
        let mut grip = (rest * from_grip).lerp(&(self.aimed(rest) * from_grip), aim_amount);
        let (for_sprint, for_wall) = self.out_of_the_way();
        let wall = (moves.wall / DEEPEST_WALL).tanh() * (1.0 - aim_amount);
        let lowered = lowered * f32::from(self.handling.style != HoldStyle::Clip);
        // On its way to the eye, the item dips and rolls a little, as a wrist would turn it.
        let raising = 4.0 * aim_amount * (1.0 - aim_amount) * f32::from(self.has_aim());
        // A tall item goes further, to take its tip out of the view.
        let height = (self.shape.bounds.max.y - self.grip.y).max(0.0);
        let drop = 0.36 + 0.6 * height;
        // Only this share of the way is in the view, and the item spends most of its time there.
        let (seen, away) = ((0.3 + height).min(0.8), 1.0 - drawn);
        let put_away = place([0.04, -drop, 0.14], [-55.0, 20.0, 0.0]);
        let steps = [
            (place([0.0, -0.008, 0.0], [0.5, 0.0, 3.0]), raising),
            (
                place([0.035, -0.015, -0.02], [0.0, 0.0, -9.0]),
                moves.unsupported * (1.0 - aim_amount),
            ),
            (for_sprint, lowered),
            (for_wall, wall * (1.0 - lowered)),
            (put_away, seen * away + (1.0 - seen) * away.powi(8)),
        ];
        for (step, weight) in steps.into_iter().filter(|(_, weight)| *weight > 0.0) {
            let step = Rigid::IDENTITY.lerp(&self.sided(step), weight);
            grip = about(grip.position, step) * grip;
        }
        about(grip.position, moves.feel) * grip * from_grip.inverse()
    }

    /// The moves about the grip for a sprint and for a wall.
    fn out_of_the_way(&self) -> (Rigid, Rigid) {
        match self.handling.style {
            HoldStyle::Pistol => (
                place([0.0, -0.025, -0.04], [-24.0, 22.0, 8.0]),
                place([0.02, -0.03, 0.02], [38.0, 10.0, 8.0]),
            ),
            HoldStyle::Rifle | HoldStyle::Shoulder | HoldStyle::Clip => (
                place([0.02, -0.035, -0.08], [-14.0, 36.0, 24.0]),
                place([0.0, -0.02, -0.03], [-6.0, 48.0, 14.0]),
            ),
            HoldStyle::OneHand | HoldStyle::Melee => (
                place([0.03, -0.04, 0.0], [-25.0, 10.0, 0.0]),
                place([0.02, -0.04, 0.1], [22.0, 8.0, 0.0]),
            ),
            HoldStyle::Carry => (
                place([0.0, -0.08, 0.0], [-5.0, 0.0, 0.0]),
                place([0.0, -0.04, 0.08], [0.0; 3]),
            ),
        }
    }

    /// Mirrors a right hand's place or move for a left one.
    fn sided(&self, right: Rigid) -> Rigid {
        let Rigid { position, rotation } = right;
        match self.side {
            Side::Right => right,
            Side::Left => Rigid::new(
                position.with_x(-position.x),
                Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;

    use super::*;

    fn placement(style: HoldStyle, half: Vec3, sight: Vec3, side: Side) -> Placement {
        let handling = Handling {
            style,
            sight,
            ..Handling::DEFAULT
        };
        let shape = ItemShape::new(&handling, Some([-half, half]));
        Placement::new(&handling, shape, side)
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_gun_of_any_size_rests_in_the_lower_half_on_its_own_side(
            half in uniform3(0.01f32..0.5), style in 1..3usize, fov in 30f32..110.0, is_left: bool,
        ) {
            let side = if is_left { Side::Left } else { Side::Right };
            let rest = placement(HoldStyle::ALL[style], half.into(), Vec3::ZERO, side).rest(fov);
            let top = rest * Vec3::Y.with_y(half[1]);
            assert!(top.y <= -HEADROOM + 1e-5 && top.y > top.z * (fov.to_radians() / 2.0).tan());
            assert_eq!(top.x < 0.0, is_left);
        }

        #[test]
        fn the_sight_comes_onto_the_axis_from_any_rest_even_at_a_wall(
            sight in uniform3(0.01f32..0.3), rest in uniform3(-1f32..1.0), style in 0..7usize, wall in 0f32..1.0,
        ) {
            let placement = placement(HoldStyle::ALL[style], Vec3::splat(0.1), sight.into(), Side::Right);
            let controls = Controls { aim_amount: 1.0, ..Controls::default() };
            let rest = Rigid::new(rest.into(), crate::pose::turn_by(rest.into()));
            let item = placement.moved(rest, &Moves { controls, wall, unsupported: wall, feel: Rigid::IDENTITY });
            assert!((item * Vec3::from(sight)).abs_diff_eq(Vec3::NEG_Z * 0.25, 1e-5));
            assert!(item.rotation.xyz().length() < 1e-5);
        }
    }
}
