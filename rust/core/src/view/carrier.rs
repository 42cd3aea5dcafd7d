//! Carries one item, with the hands on it, from where the body holds it to its place in the view.

use glam::{Affine3A, Quat, Vec3};

use super::placement::{Moves, Placement};
use crate::item::feel::follower::Follower;
use crate::pose::BonePose;
use crate::rigid::{Rigid, smoothstep};

/// One item in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Carried<'a> {
    pub placement: &'a Placement,
    /// How the view shows the body while a clip gives the pose.
    pub camera_from_skeleton: Affine3A,
    /// The item's frame in the final pose.
    pub skeleton_from_item: Affine3A,
    /// Where a hold has the item before any action, in skeleton space.
    pub hold: Option<Rigid>,
    /// The weight of the held pose.
    pub weight: f32,
    /// The vertical field of view of the item, in degrees.
    pub fov: f32,
    /// For a right hand, in metres.
    pub rest_offset: Vec3,
    pub moves: Moves,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Carrier {
    /// How far a hold gives the pose, and not a clip.
    hold_share: f32,
    rest: Follower,
    /// The item's frame in the hold's, as it was before the action that is playing.
    hold_from_item: Rigid,
}

impl Carrier {
    pub fn new(is_hold: bool) -> Self {
        Self {
            hold_share: f32::from(is_hold),
            ..Self::default()
        }
    }

    /// `blend_time` is how long the pose takes to change between a hold and a clip.
    pub fn begin_frame(&mut self, is_hold: bool, is_acting: bool, blend_time: f32, delta: f32) {
        let step = if blend_time > 0.0 {
            delta / blend_time
        } else {
            1.0
        };
        self.hold_share = (self.hold_share + if is_hold { step } else { -step }).clamp(0.0, 1.0);
        self.rest.begin_frame(is_acting, delta);
    }

    pub fn hold_share(&self) -> f32 {
        smoothstep(self.hold_share)
    }

    /// 1 during an action, and back at 0 soon after it.
    pub fn acting(&self) -> f32 {
        self.rest.slack()
    }

    /// What carries the skeleton into the camera's space, for this item and the hands on it.
    /// `None` while the item is flattened.
    pub fn frame(&mut self, carried: &Carried) -> Option<Affine3A> {
        let Carried { placement, .. } = *carried;
        let shown = carried.camera_from_skeleton * carried.skeleton_from_item;
        // The work is done in the item's own metres and handedness, which a scaled actor changes.
        let flip = shown.matrix3.determinant().signum();
        let metre = shown.matrix3.y_axis.length();
        let camera_from_view = Affine3A::from_scale(Vec3::new(flip, 1.0, 1.0) * metre);
        if !camera_from_view.matrix3.determinant().is_normal() {
            return None;
        }
        let by_body = Rigid::from_affine(&(camera_from_view.inverse() * shown))?;

        let offset = Rigid::at(placement.outwards(carried.rest_offset) * carried.weight);
        let (mut rest, mut item) = (self.rest.follow(by_body), by_body);
        let share = self.hold_share() * carried.weight.min(1.0);
        if share > 0.0 {
            let in_hold = placement.rest(carried.fov);
            item = item.lerp(&(in_hold * self.action(carried)?), share);
            rest = rest.lerp(&in_hold, share);
        }
        let mut moves = carried.moves;
        let Rigid { position, rotation } = moves.feel;
        moves.feel = Rigid::new(
            position.with_x(position.x * flip),
            Quat::from_xyzw(rotation.x, rotation.y * flip, rotation.z * flip, rotation.w),
        );
        let moved = placement.moved(offset * rest, &moves) * rest.inverse() * item;
        let shift = (moved * by_body.inverse()).to_affine();
        let frame =
            camera_from_view * shift * camera_from_view.inverse() * carried.camera_from_skeleton;
        frame.is_finite().then_some(frame)
    }

    /// How far an action has moved the item from its hold, in its own frame.
    fn action(&mut self, carried: &Carried) -> Option<Rigid> {
        let Some(hold) = carried.hold else {
            return Some(Rigid::IDENTITY);
        };
        let mut now = hold.inverse() * Rigid::from_affine(&carried.skeleton_from_item)?;
        now.position /= carried.skeleton_from_item.matrix3.y_axis.length();
        if self.acting() == 0.0 && carried.moves.controls.drawn == 1.0 {
            self.hold_from_item = now;
        }
        let share = self.acting() * carried.moves.controls.drawn.powi(4);
        Some(Rigid::IDENTITY.lerp(&(self.hold_from_item.inverse() * now), share))
    }
}

/// Blends two frames that are scaled evenly. At either end it is exactly that frame.
pub fn blend(from: Affine3A, to: Affine3A, weight: f32) -> Affine3A {
    if weight <= 0.0 {
        return from;
    }
    if weight >= 1.0 {
        return to;
    }
    let pose = BonePose::from_affine(&from).lerp(&BonePose::from_affine(&to), weight);
    Affine3A::from_scale_rotation_translation(pose.scale, pose.rotation, pose.position)
}

/// As [`blend`], but the point `pivot` of the inner space goes along a straight line.
pub fn blend_about(from: Affine3A, to: Affine3A, pivot: Vec3, weight: f32) -> Affine3A {
    if weight <= 0.0 || weight >= 1.0 {
        return blend(from, to, weight);
    }
    let shift = Affine3A::from_translation(pivot);
    blend(from * shift, to * shift, weight) * shift.inverse()
}
