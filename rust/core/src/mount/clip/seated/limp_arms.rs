//! Lets a rider's arms hang, or lie on its lap.

use glam::{Quat, Vec3};

use super::trunk_bend::turn_bone;
use crate::mount::clip::limb_targets::joints;
use crate::pose::{Axes, Pose, Reach, Rig, Side, shortest_turn};
use crate::rigid::smoothstep;

/// A hanging arm keeps a slight bend, and this share of its length.
const HANGING_REACH: f32 = 0.985;
/// How far a wrist droops towards the way that things hang, from 0 to 1.
const DROOP: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default)]
pub struct LimpArms {
    /// How limp the left and the right arm are, from 0 to 1.
    pub weights: [f32; 2],
    /// The way that things hang.
    pub hang: Vec3,
}

impl LimpArms {
    pub fn apply<P: Pose + ?Sized>(&self, rig: &Rig, axes: &Axes, pose: &mut P) {
        let bones = &rig.bones;
        let on_lap = sitting(rig, axes, pose) * smoothstep(self.hang.dot(-axes.up) * 2.0);
        for (side, weight) in Side::BOTH.into_iter().zip(self.weights) {
            let Some(arm) = rig.arm(side).filter(|_| weight > 0.0) else {
                continue;
            };
            let outward = axes.right * if side == Side::Left { -1.0 } else { 1.0 };
            let [shoulder, elbow, wrist] = joints(bones, &arm, pose).0;
            let length = shoulder.distance(elbow) + elbow.distance(wrist);
            // Arms hang a little apart, so that they pass outside the thighs and the mount.
            let hanging = (self.hang + outward * 0.3).normalize_or_zero();
            let mut place = shoulder + hanging * length * HANGING_REACH;
            if let Some(leg) = rig.leg(side) {
                let [hip, knee, _] = joints(bones, &leg, pose).0;
                place = place.lerp(lap(axes, side, [hip, knee], outward), on_lap);
            }
            let reach = Reach {
                position: place,
                rotation: None,
                bend: Some(self.hang - axes.forward * 0.6 + outward * 0.3),
                weight,
            };
            reach.apply(bones, &arm, pose);
            if let Some(hand) = arm.end {
                let straight = bones.rest()[hand].rotation;
                pose.set_rotation(hand, pose.local(hand).rotation.slerp(straight, weight));
                let [_, elbow, wrist] = joints(bones, &arm, pose).0;
                let droop = shortest_turn(wrist - elbow, self.hang);
                turn_bone(
                    bones,
                    pose,
                    hand,
                    Quat::IDENTITY.slerp(droop, DROOP * weight),
                );
            }
        }
    }
}

/// Where a wrist comes to lie. The two differ, since nobody falls evenly.
fn lap(axes: &Axes, side: Side, [hip, knee]: [Vec3; 2], outward: Vec3) -> Vec3 {
    let (along, above, out) = match side {
        Side::Left => (0.8, 0.2, -0.14),
        Side::Right => (0.72, -0.05, 0.36),
    };
    hip.lerp(knee, along) + (axes.up * above + outward * out) * hip.distance(knee)
}

/// 1 where the thighs make a lap, and 0 where they hang, as astride or standing.
pub(super) fn sitting<P: Pose + ?Sized>(rig: &Rig, axes: &Axes, pose: &P) -> f32 {
    let level = |side| {
        let [hip, knee, _] = joints(&rig.bones, &rig.leg(side)?, pose).0;
        Some((knee - hip).try_normalize()?.dot(axes.forward))
    };
    let both = Side::BOTH.into_iter().filter_map(level).sum::<f32>() / 2.0;
    smoothstep((both - 0.72) / 0.14)
}
