//! How a limp body falls in its seat, rolls about there, and picks itself up again.

use glam::{Vec2, Vec3};

use super::body::Forces;
use super::limp_arms::{LimpArms, sitting};
use super::spring::{Spring, Tuning};
use super::trunk_bend::TrunkBend;
use crate::mount::clip::limb_targets::joints;
use crate::pose::{Axes, Pose, Reach, Rig, Side};
use crate::rigid::smoothstep;

/// Each part's spring as it falls, and as it is raised. The head goes first and comes back last.
const HEAD: [Tuning; 2] = [Tuning::new(7.5, 0.5), Tuning::settling(5.5)];
const TRUNK: [Tuning; 2] = [Tuning::new(3.8, 0.6), Tuning::settling(6.5)];
const ARMS: [[Tuning; 2]; 2] = [
    [Tuning::new(5.0, 0.7), Tuning::settling(6.5)],
    [Tuning::new(6.5, 0.7), Tuning::settling(8.0)],
];
const DANGLING: Tuning = Tuning::new(6.0, 0.35);

/// On a level seat the body falls this way: x is to its right and y is forwards.
const BIAS: Vec2 = Vec2::new(0.45, 1.0);
/// How strongly a tilt or a push, in g, outweighs that.
const PULL: f32 = 3.0;
/// The furthest that the chest tips, in radians.
const FORWARDS: f32 = 1.15;
const SIDEWAYS: f32 = 0.5;
const BACKWARDS: f32 = 0.15;
/// The furthest that the head hangs from the chest, in radians.
const HEAD_FORWARDS: f32 = 0.7;
const HEAD_SIDEWAYS: f32 = 0.75;
const HEAD_BACKWARDS: f32 = 0.2;
/// With less room than this to tip forwards, in radians, the body begins to fall backwards instead.
const CRAMPED: f32 = 0.15;
/// The share of the chest's tip that is a lean from the hips. The rest rounds the back.
const LEAN_SHARE: f32 = 0.35;
/// The line from the hips to the head tips by about this share of the chest's tip.
const LINE_SHARE: f32 = 0.8;
/// From the head's joint to the face that hangs from it, as a share of the trunk's length.
const FACE: f32 = 0.3;
/// The same as a share of the head's height, for a head that is large for its trunk.
const FACE_OF_HEAD: f32 = 0.6;
/// How far the hips of a standing rider sink, as a share of their height over the ankles.
const SAG: f32 = 0.17;

#[derive(Clone, Debug, Default)]
pub struct Slump {
    /// Where these have fallen to, as `BIAS` is given. A length of 1 is as far as they go.
    trunk: Spring<Vec2>,
    head: Spring<Vec2>,
    arms: [Spring<f32>; 2],
    /// How far a push has swung the hanging arms from straight down.
    swing: Spring<Vec3>,
    down: Vec3,
}

impl Slump {
    pub fn step(&mut self, axes: &Axes, is_limp: bool, forces: &Forces, seconds: f32) {
        let push = forces.push.clamp_length_max(2.0);
        let weight = forces.down + push;
        let across = Vec2::new(weight.dot(axes.right), weight.dot(axes.forward));
        let upright = forces.down.dot(-axes.up).max(0.0);
        // A seat that drops away lets the body rise a little.
        let pressed = (1.0 + 0.2 * push.dot(forces.down)).min(1.0);
        let (limp, rising) = (f32::from(is_limp), usize::from(!is_limp));
        let fallen = (across * PULL + BIAS * upright).clamp_length_max(pressed) * limp;
        self.trunk.step(fallen, TRUNK[rising], seconds);
        self.head.step(fallen, HEAD[rising], seconds);
        for (arm, tuning) in self.arms.iter_mut().zip(ARMS) {
            arm.step(limp, tuning[rising], seconds);
        }
        self.swing.step(push * 0.6, DANGLING, seconds);
        self.down = forces.down;
    }

    pub fn is_over(&self) -> bool {
        let [left, right] = self.arms.map(|arm| arm.value.abs());
        self.trunk.value.length() + self.head.value.length() + left + right < 2e-3
    }

    pub fn arms(&self) -> LimpArms {
        LimpArms {
            weights: self.arms.map(|arm| bounced(arm.value).max(0.0)),
            hang: (self.down + self.swing.value).normalize_or(self.down),
        }
    }

    /// The knees of a rider who stands give way, over feet that stay.
    pub fn sag<P: Pose + ?Sized>(&self, rig: &Rig, axes: &Axes, pose: &mut P) -> Option<()> {
        let (bones, hips) = (&rig.bones, rig.hips?);
        let legs = [rig.leg(Side::Left)?, rig.leg(Side::Right)?];
        let before = legs.map(|leg| joints(bones, &leg, pose));
        let [hip, knee, ankle] = before[0].0;
        let standing = smoothstep(((hip - knee).try_normalize()?.dot(axes.up) - 0.9) / 0.07);
        let limp = bounced(self.arms[0].value) * self.down.dot(-axes.up).max(0.0);
        let drop = (hip - ankle).dot(axes.up) * SAG * standing * limp;
        (drop > 0.0).then_some(())?;
        let above = bones.parent_global(pose, hips);
        let mut pelvis = above * pose.local(hips);
        pelvis.position -= (axes.up + axes.forward * 0.3) * drop;
        pose.set_position(hips, above.localize(&pelvis).position);
        for (leg, (places, rotations)) in legs.iter().zip(before) {
            let reach = Reach {
                position: places[2],
                rotation: Some(rotations[2]),
                bend: Some(axes.forward),
                weight: 1.0,
            };
            reach.apply(bones, leg, pose);
        }
        Some(())
    }

    /// The trunk stops short of `obstacle`, such as the top of a wheel. A head that has no room to fall
    /// forwards at all lolls back and to the side.
    pub fn bend<P: Pose + ?Sized>(
        &self,
        (rig, axes): (&Rig, &Axes),
        pose: &P,
        obstacle: Option<Vec3>,
        head_height: Option<f32>,
    ) -> TrunkBend {
        let [trunk, head] = [self.trunk.value, self.head.value]
            .map(|fallen| fallen.normalize_or_zero() * bounced(fallen.length()));
        let turn =
            |right: f32, forwards: f32| axes.up.cross(axes.right * right + axes.forward * forwards);
        let room =
            obstacle.and_then(|obstacle| room_before(rig, axes, pose, obstacle, head_height));
        let cramped = room.map_or(0.0, |room| smoothstep(1.0 - room / CRAMPED));
        let back_or = |forwards: f32, backwards: f32| forwards - (forwards + backwards) * cramped;
        let most = FORWARDS - 0.25 * sitting(rig, axes, pose);
        let forwards = room.map_or(most, |room| (room / LINE_SHARE).clamp(0.1, most));
        let pitch = trunk.y
            * if trunk.y > 0.0 {
                back_or(forwards, BACKWARDS)
            } else {
                BACKWARDS
            };
        let tip = turn(trunk.x * SIDEWAYS, pitch);
        TrunkBend {
            lean: tip * LEAN_SHARE,
            curl: tip * (1.0 - LEAN_SHARE),
            nod: turn(
                head.x * HEAD_SIDEWAYS,
                head.y * back_or(HEAD_FORWARDS, HEAD_BACKWARDS),
            ),
        }
    }
}

/// What swings past its stop at 1 has hit it, and rebounds.
fn bounced(value: f32) -> f32 {
    value.min(1.0 - 0.6 * (value - 1.0))
}

/// The radians by which the line from the hips to the head can tip forwards before it meets the point.
fn room_before<P: Pose + ?Sized>(
    rig: &Rig,
    axes: &Axes,
    pose: &P,
    point: Vec3,
    head_height: Option<f32>,
) -> Option<f32> {
    let hips = rig.bones.global(pose, rig.hips?).position;
    let top = rig.head.or(rig.spine.last().copied())?;
    let from_side = |place: Vec3| Vec2::new(place.dot(axes.up), place.dot(axes.forward));
    let head = from_side(rig.bones.global(pose, top).position - hips);
    let (point, face) = (
        from_side(point - hips),
        (FACE * head.length()).max(FACE_OF_HEAD * head_height.unwrap_or(0.0)),
    );
    (point.y > 0.0 && point.length() < head.length() + 1.5 * face)
        .then(|| point.to_angle() - head.to_angle() - (face / point.length()).min(1.0).asin())
}
