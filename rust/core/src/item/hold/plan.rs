//! Fits one item's hold to one rig, so that a frame has only a few sums left to do.

use std::rc::Rc;

use glam::{Quat, Vec3};

use super::arm::Arm;
use super::bulk::{Block, Bulk};
use super::clearance::Rounded;
use super::shape::{Grips, ItemShape, TakenGrip};
use super::skeleton_from_body;
use super::stance::Stance;
use super::trunk::Trunk;
use crate::item::config::handling::{Handling, HoldStyle};
use crate::item::state::Controls;
use crate::pose::{Axes, Hand, Rig, Side};
use crate::rigid::{Rigid, smoothstep};

/// A head is a human's up to the first half width, in arm lengths, and a cartoon's from the second.
const HEAD_SIZES: [f32; 2] = [0.22, 0.6];
/// An off grip nearer than this to the main one, in metres, is round the main hand.
const CUPPING: f32 = 0.05;
/// An off hand does not take a grip that is further out of its reach than this, in arm lengths.
const LETS_GO: f32 = 0.15;
/// How far a stout character's right shoulder moves when both hands hold an item, in arm lengths.
const STOUT_SHOULDER: Vec3 = Vec3::new(0.1, 0.0, -0.2);
/// An off hand that slides back stays this far ahead of the main one, in arm lengths.
const HAND_ROOM: f32 = 0.17;

/// The character that holds an item.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub rig: &'a Rc<Rig>,
    pub axes: &'a Axes,
    /// By [`Side`].
    pub hands: &'a [Option<Hand>; 2],
    pub bulk: &'a Bulk,
    /// The skeleton's units in a metre.
    pub unit: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The only item. It may take both hands.
    Alone,
    /// The main one of two items.
    First,
    /// The other of two. It poses its own arm and nothing else.
    Second,
}

#[derive(Clone, Debug)]
pub(super) struct OffHand {
    pub arm: Arm,
    /// The off grip in the main grip's frame, with the item's axes.
    pub grip: Rigid,
    /// How far back along the item the hand may slide.
    pub slide: f32,
    /// Whether it is a handle, on which the hand can turn, and not the flat side of a load.
    pub is_round: bool,
}

/// Here the item's frame has its origin at the main grip, and is in the skeleton's units.
#[derive(Clone, Debug)]
pub struct HoldPlan {
    pub(super) rig: Rc<Rig>,
    pub(super) skeleton_from_body: Quat,
    pub(super) role: Role,
    pub(super) style: HoldStyle,
    pub(super) side: Side,
    pub(super) unit: f32,
    pub(super) trunk: Trunk,
    pub(super) main: Arm,
    pub(super) main_grip: Rigid,
    pub(super) has_trigger: bool,
    pub(super) off: Option<OffHand>,
    /// From beneath the chest to the other upper arm, unless that arm has an item of its own.
    pub(super) other_arm: Vec<usize>,
    /// Ready, aimed and lowered.
    pub(super) stances: [Stance; 3],
    /// The point between the shoulders, and the eye on the item's side, at rest.
    pub(super) shoulders: Vec3,
    pub(super) eye: Vec3,
    pub(super) sight: Vec3,
    pub(super) blocks: Vec<Block>,
    /// The way in which the item leaves the body, with the chest at rest.
    pub(super) escape: Vec3,
    pub(super) head_shape: Rounded,
    pub(super) chest_shape: Rounded,
    pub(super) belly_shape: Rounded,
    /// 0 for a human's proportions, and 1 for a head so big that nothing can be raised to its eye.
    pub(super) stoutness: f32,
}

impl HoldPlan {
    /// `None` if the rig has no arm to bend on that side.
    pub fn new(
        holder: Holder,
        handling: &Handling,
        shape: &ItemShape,
        side: Side,
        role: Role,
    ) -> Option<Self> {
        let Holder {
            rig, bulk, unit, ..
        } = holder;
        let skeleton_from_body = skeleton_from_body(holder.axes);
        let to_body = skeleton_from_body.inverse();
        let chest = chest_of(rig, side);
        let arm = |side: Side, grip: &TakenGrip, cups: bool| {
            let hand = holder.hands[side as usize].as_ref()?;
            let radius = grip.radius * unit;
            let fist = if cups {
                hand.cupped(radius)
            } else {
                hand.fist(radius, grip.has_trigger)
            };
            Arm::new(rig, to_body, chest, hand, fist)
        };
        let grips = Grips::of(handling, side);
        let (main, origin) = (
            arm(side, &grips.main, false)?,
            grips.main.item_from_grip.position,
        );
        let from_grip = |point: Vec3| (point - origin) * unit;
        let head_size = bulk.head.half().x / main.length();
        let stoutness = smoothstep((head_size - HEAD_SIZES[0]) / (HEAD_SIZES[1] - HEAD_SIZES[0]));
        // No arm reaches round a big head to the other shoulder.
        let is_cut_off = handling.style == HoldStyle::Shoulder && stoutness > 0.5;
        let off = (grips.off.filter(|_| role == Role::Alone && !is_cut_off)).and_then(|grip| {
            let is_round = handling.style != HoldStyle::Carry;
            // A thick hand supports the item from further beneath.
            let place = from_grip(grip.item_from_grip.position)
                - Vec3::Y * 1.4 * bulk.hand_oversize(unit) * f32::from(is_round);
            let cups = is_round && place.length() < CUPPING * unit;
            Some(OffHand {
                arm: arm(side.other(), &grip, cups)?,
                grip: Rigid::new(place, grip.item_from_grip.rotation),
                is_round,
                slide: (-place.z - HAND_ROOM * main.length() - 2.0 * bulk.hand_oversize(unit))
                    .max(0.0),
            })
        });
        let other = rig
            .arm(side.other())
            .map(|arm| to_body * rig.bones.global_rest(arm.upper).position);
        let shoulders = other.map_or(main.shoulder.with_x(bulk.trunk.centre().x), |it| {
            it.midpoint(main.shoulder)
        });
        let style = match handling.style {
            // A long gun with no second hand on it is held from the hip.
            HoldStyle::Rifle | HoldStyle::Carry if role != Role::Alone => HoldStyle::OneHand,
            style => style,
        };
        let blocks = shape.blocks(handling.style).into_iter();
        let mut plan = Self {
            rig: rig.clone(),
            skeleton_from_body,
            role,
            style,
            side,
            unit,
            trunk: Trunk::new(rig, to_body, chest),
            main_grip: Rigid::new(origin * unit, grips.main.item_from_grip.rotation),
            has_trigger: grips.main.has_trigger,
            other_arm: (chest.zip(rig.arm(side.other())))
                .filter(|_| role == Role::Alone)
                .map_or(Vec::new(), |(chest, arm)| rig.bones.path(chest, arm.upper)),
            stances: Stance::of(style, off.is_some()),
            shoulders,
            eye: eye_of(&bulk.head, side),
            sight: from_grip(shape.sight),
            blocks: blocks
                .map(|it| Block {
                    min: from_grip(it.min),
                    max: from_grip(it.max),
                })
                .collect(),
            escape: escape_of(style, side),
            head_shape: Rounded::inside(bulk.head, 0.9),
            chest_shape: Rounded::inside(bulk.trunk.between_heights(0.3, 1.0), 0.8),
            belly_shape: Rounded::inside(bulk.trunk.between_heights(-0.2, 0.65), 0.9),
            stoutness,
            main,
            off,
        };
        plan.reach_round_belly();
        plan.fit_stances(handling, shape, bulk);
        // A hand that came and went with the aim would flap about, so this is settled once.
        let can_let_go = plan.off.is_some() && !matches!(style, HoldStyle::Clip | HoldStyle::Carry);
        let shortfall = || {
            plan.run(
                &mut rig.skeleton().rest().to_vec()[..],
                &Controls::default(),
            )
            .shortfall
        };
        if can_let_go && shortfall() > LETS_GO * plan.main.length() {
            (plan.off, plan.stances) = (None, Stance::of(style, false));
            plan.fit_stances(handling, shape, bulk);
        }
        Some(plan)
    }

    /// The shoulders of a stout character come forwards, or its arms would vanish into its chest.
    fn reach_round_belly(&mut self) {
        let Some(off) = self.off.as_mut().filter(|_| self.style != HoldStyle::Clip) else {
            return;
        };
        for (arm, side) in [
            (&mut self.main, self.side),
            (&mut off.arm, self.side.other()),
        ] {
            let shift = STOUT_SHOULDER * Vec3::new(outward(side), 1.0, 1.0);
            arm.shift_shoulder(shift * self.stoutness * arm.length());
        }
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn has_off_grip(&self) -> bool {
        self.off.is_some()
    }

    /// Whether the item can do without its off hand, which a steering wheel may then take.
    pub fn can_spare_off_hand(&self) -> bool {
        matches!(
            self.style,
            HoldStyle::Pistol | HoldStyle::OneHand | HoldStyle::Melee
        )
    }
}

/// The bone that carries both arms.
fn chest_of(rig: &Rig, side: Side) -> Option<usize> {
    let above = rig.bones.parent(rig.arm(side)?.upper)?;
    match rig.arm(side.other()) {
        Some(other) => rig
            .bones
            .common_ancestor(above, rig.bones.parent(other.upper)?),
        None => (rig
            .bones
            .lineage(above)
            .find(|bone| rig.spine.contains(bone)))
        .or(Some(above)),
    }
}

fn escape_of(style: HoldStyle, side: Side) -> Vec3 {
    let way = match style {
        HoldStyle::Shoulder => Vec3::X,
        HoldStyle::Rifle => Vec3::new(0.3, 0.0, -0.95),
        _ => Vec3::NEG_Z,
    };
    way.with_x(way.x * outward(side))
}

/// The sign of X on that side.
pub(super) fn outward(side: Side) -> f32 {
    if side == Side::Left { -1.0 } else { 1.0 }
}

fn eye_of(head: &Block, side: Side) -> Vec3 {
    let (centre, half) = (head.centre(), head.half());
    // A tall hat does not raise the eyes.
    let height = (centre.y + 0.08 * half.y).min(head.min.y + 1.8 * half.x);
    Vec3::new(
        centre.x + 0.4 * half.x * outward(side),
        height,
        centre.z - 0.8 * half.z,
    )
}
