//! How a rig's hands lie on the rim of a wheel, and close on a bar.

use glam::{Quat, Vec3};

use super::steering::RimHand;
use crate::mount::clip::{Extremity, frame};
use crate::pose::{Axes, Fist, Hand, Pose, Rig, Side, shortest_turn, turn_by};
use crate::rigid::Rigid;

/// The radius of a rim's or a handlebar's tube, in metres.
const TUBE: f32 = 0.017;
/// How far a reaching hand comes off the rim towards the driver, and outwards, in metres.
const LIFT: (f32, f32) = (0.05, 0.025);
/// A hand lies askew on the rim by up to this many radians, to keep its wrist straight.
const MAX_SKEW: f32 = 0.6;

/// A wheel as its driver sees it.
#[derive(Clone, Copy, Debug)]
pub struct Rim {
    axes: Axes,
    centre: Vec3,
    /// These three do not turn with the wheel.
    right: Vec3,
    up: Vec3,
    to_driver: Vec3,
    radius: f32,
    metre: f32,
    /// How far the wheel is turned clockwise, in radians from -PI to PI.
    pub angle: f32,
}

impl Rim {
    /// The rim lies in the XY plane of `wheel`. `radius` is in metres, and `metre` is one of those in
    /// the skeleton's units.
    pub fn new(axes: Axes, wheel: Rigid, radius: f32, metre: f32) -> Self {
        let normal = wheel.rotation * Vec3::Z;
        let to_driver = normal * normal.dot(axes.up * 0.5 - axes.forward).signum();
        let right = axes.right.reject_from_normalized(to_driver);
        let right = right.normalize_or(to_driver.any_orthonormal_vector());
        let (up, spoke) = (to_driver.cross(right), wheel.rotation * Vec3::Y);
        Self {
            axes,
            centre: wheel.position,
            right,
            up,
            to_driver,
            radius: radius * metre,
            metre,
            angle: spoke.dot(right).atan2(spoke.dot(up)),
        }
    }

    /// The part that a falling head would hit.
    pub fn top(&self) -> Vec3 {
        self.centre + self.up * self.radius * self.up.dot(self.axes.up)
    }

    /// The frame of the piece of rim that the hand holds, as [`Fist`] has it.
    fn handle(&self, side: Side, hand: RimHand) -> Rigid {
        let outward = self.right * if side == Side::Left { -1.0 } else { 1.0 };
        let (sine, cosine) = hand.place.sin_cos();
        let radial = self.up * cosine + outward * sine;
        let thumb = self.up * sine - outward * cosine;
        let knuckles = self.axes.forward - self.to_driver * 0.5 - radial * 0.15;
        let knuckles = (knuckles.reject_from_normalized(thumb)).normalize_or(-self.to_driver);
        let forearm = self.axes.forward + self.axes.up * (0.3 + 0.25 * cosine)
            - outward * 0.25 * (1.0 - sine);
        let skew = shortest_turn(knuckles, forearm).to_scaled_axis() * 0.7;
        let lift = (self.to_driver * LIFT.0 + radial * LIFT.1) * hand.lift * self.metre;
        Rigid::new(
            self.centre + radial * self.radius + lift,
            turn_by(skew.clamp_length_max(MAX_SKEW)) * frame(-knuckles, thumb),
        )
    }
}

/// A rig's two fists, each with the turn from its hand's bone to a limb target.
#[derive(Clone, Debug)]
pub struct Grips([Option<(Fist, Quat)>; 2]);

impl Grips {
    /// `metre` is one metre in the skeleton's units.
    pub fn new(rig: &Rig, metre: f32) -> Self {
        Self(Side::BOTH.map(|side| {
            let hand = Hand::of(rig, side)?;
            let at_rest = rig.bones.global_rest(hand.arm.last()).rotation;
            let target = Extremity::Hand(side).tip_at_rest(rig, &hand.arm);
            Some((hand.fist(TUBE * metre, false), at_rest.inverse() * target))
        }))
    }

    /// The limb targets that put the left and the right fist round the rim.
    pub fn on_rim(&self, rim: &Rim, hands: [RimHand; 2]) -> [Option<Rigid>; 2] {
        Side::BOTH.map(|side| {
            let (fist, to_target) = self.0[side as usize].as_ref()?;
            let wrist = rim.handle(side, hands[side as usize]) * fist.handle_from_wrist;
            Some(Rigid::new(wrist.position, wrist.rotation * *to_target))
        })
    }

    /// Closes the left and the right fingers, each by an amount from 0 to 1.
    pub fn close<P: Pose + ?Sized>(&self, pose: &mut P, amounts: [f32; 2]) {
        for (grip, amount) in self.0.iter().zip(amounts) {
            grip.iter().for_each(|(fist, _)| fist.close(pose, amount));
        }
    }
}
