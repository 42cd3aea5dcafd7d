//! Decides how each first-person arm is shown: on an item, where the body has it, or not at all.

use glam::{Affine3A, Vec3};
use ride_and_wield_core::pose::{BonePose, Hand, Rig, Side};
use ride_and_wield_core::rigid::smoothstep;
use ride_and_wield_core::view::arms::ArmView;
use ride_and_wield_core::view::carrier::blend_about;
use ride_and_wield_core::view::knuckles;
use ride_and_wield_core::view::letting_go::Cause;

use super::arms_skeleton::ArmsPose;
use super::posed::Posed;
use super::space::inverse;
use super::viewmodel::Shown;
use crate::engine::convert::{ToCore, ToEngine};

/// An idle arm goes this far, in metres, which takes it out of any view.
const AWAY: Vec3 = Vec3::new(0.0, -0.8, 0.7);
/// Where the chest is kept, in metres in the camera's space.
const CHEST: Vec3 = Vec3::new(0.0, -0.6, 0.3);
/// A hand on a wheel is drawn this much further off and larger, so that the item passes before it.
const BEHIND_ITEM: f32 = 1.7;
/// From the wrist to the middle of a fist, as a share of the forearm.
const FIST: f32 = 0.3;
/// A wrist is on an item within the first of these distances, and off it beyond the second. In metres.
const ON_ITEM: [f32; 2] = [0.16, 0.34];

pub struct Layout<'a> {
    pub rig: &'a Rig,
    pub posed: &'a Posed,
    pub main: &'a Shown,
    pub off_hand: Option<Shown>,
    /// How far each of those has come up, from 0 to 1.
    pub drawn: [f32; 2],
    /// How far the arms are posed apart from the body, from 0 to 1.
    pub apart: f32,
    /// 1 while an action plays, which may bring the other hand to the item.
    pub acting: f32,
    /// From a seat: where the body is, so that a free hand shows on the wheel.
    pub seated: Option<Affine3A>,
    /// How far each hand is on its seat's target, from 0 to 1, by `Side`.
    pub hands_on_seat: [f32; 2],
    /// The hand that does not have the main item, while seated.
    pub free_hand: Option<&'a Hand>,
    /// How much thicker than a human's the fists are, in metres.
    pub oversize: f32,
    /// How much larger the arms' lens draws things than the world's does.
    pub zoom: f32,
}

impl Layout<'_> {
    pub fn pose(&self) -> Option<ArmsPose> {
        let Shown { frame, item, .. } = *self.main;
        let side = self.main.placement.side();
        let wrist = self
            .rig
            .arm(side.other())
            .and_then(|arm| Some(*self.posed.bones.get(arm.last())? * arm.tip));
        let (wrist, metre) = (
            wrist.unwrap_or_default(),
            (frame * item).matrix3.y_axis.length(),
        );
        let shifted = |by: Vec3| Affine3A::from_translation(by) * frame;
        let (other, grip) = match (self.off_hand, self.seated) {
            (Some(off_hand), _) => (off_hand.frame, 1.0),
            (None, seated) => {
                let free = seated.map_or(shifted(AWAY * metre), |body| {
                    let seen = body.transform_point3(wrist).with_z(0.0);
                    let lined_up =
                        Affine3A::from_translation(seen * (self.zoom.recip() - 1.0)) * body;
                    Affine3A::from_scale(Vec3::splat(BEHIND_ITEM))
                        * lined_up
                        * self.turn_on_rim(body).unwrap_or_default()
                });
                let grip = self.grip(side.other(), wrist);
                (
                    blend_about(frame, free, wrist, self.apart * (1.0 - grip)),
                    grip,
                )
            }
        };
        let outward = frame.matrix3.determinant().signum();
        let (main_grip, off_grip) = self.main.placement.grips();
        let on_item = |point| (frame * item).transform_point3(point);
        let elbow = (self.rig.arm(side.other())).and_then(|arm| self.posed.bones.get(arm.lower));
        let fist = elbow.map_or(wrist, |elbow| wrist + (wrist - elbow.position) * FIST);
        let other_palm = match (self.off_hand, off_grip) {
            (Some(off_hand), _) => {
                (off_hand.frame * off_hand.item).transform_point3(off_hand.placement.grips().0)
            }
            (None, Some(point)) => other.transform_point3(fist).lerp(on_item(point), grip),
            (None, None) => other.transform_point3(fist),
        };
        // A hand on a wheel is led out too, or a look to the side would show its shoulder.
        let lead = self.apart * self.seated.map_or(grip, |_| 1.0);
        let upwards = |item: Affine3A| item.transform_vector3(Vec3::Y * self.oversize);
        let views = Side::BOTH.map(|arm| ArmView {
            palm: if arm == side {
                on_item(main_grip)
            } else {
                other_palm
            },
            gap: match (arm == side, self.off_hand) {
                (true, _) => upwards(frame * item),
                (false, Some(off_hand)) => upwards(off_hand.frame * off_hand.item),
                (false, None) => upwards(frame * item) * grip,
            },
            metre: (if arm == side { frame } else { other } * item)
                .matrix3
                .y_axis
                .length(),
            camera_from_skeleton: BonePose::from_affine(if arm == side { &frame } else { &other }),
            lead: if arm == side { self.apart } else { lead },
            outward: if arm == Side::Left { -outward } else { outward },
            is_support: arm != side && self.off_hand.is_none(),
        });
        let parked = shifted(CHEST * metre - frame.transform_point3(self.posed.chest));
        Some(ArmsPose {
            views,
            leaving: self.cause_to_let_go().map(|cause| (side.other(), cause)),
            trunk: BonePose::from_affine(&blend_about(frame, parked, self.posed.chest, self.apart)),
        })
    }

    fn turn_on_rim(&self, camera_from_skeleton: Affine3A) -> Option<Affine3A> {
        let hand = self.free_hand?;
        let last = *self.posed.bones.get(hand.arm.last())?;
        let eye = inverse(camera_from_skeleton.to_engine())?.origin.to_core();
        Some(knuckles::towards_eye(self.rig, hand, last, eye).to_affine())
    }

    fn cause_to_let_go(&self) -> Option<Cause> {
        let [main, second] = self.drawn;
        match (self.off_hand, self.seated) {
            (Some(_), _) => Some(Cause::SecondItem(second)),
            (None, None) if main < 1.0 => Some(Cause::MainItemDown(main)),
            _ => None,
        }
    }

    /// How far the other hand is on the main item, from 0 to 1.
    fn grip(&self, side: Side, wrist: Vec3) -> f32 {
        let outcome = &self.posed.outcome;
        let in_use = outcome.use_of_hands[side as usize];
        let Some(to_item) = inverse(self.main.item.to_engine()) else {
            return 0.0;
        };
        let distance = (self.main.placement).distance_to(to_item.to_core().transform_point3(wrist));
        let near = smoothstep((ON_ITEM[1] - distance) / (ON_ITEM[1] - ON_ITEM[0]));
        let off_seat = 1.0 - self.hands_on_seat[side as usize];
        match (outcome.hold, self.seated) {
            (None, _) => in_use.max(outcome.off_grip),
            (_, Some(_)) => in_use.max(outcome.off_grip * off_seat).min(near),
            (_, None) => outcome.off_grip.max(self.acting).min(near),
        }
    }
}
