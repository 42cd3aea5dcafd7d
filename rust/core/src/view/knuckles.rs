//! Turns a first-person hand on a wheel's rim so that the eye sees its back.
//!
//! The arms are drawn over the world, so a rim cannot hide the fingers that go round behind it.
//! The hand has to hide them itself.

use std::f32::consts::PI;

use glam::Vec3;

use crate::pose::{BonePose, Hand, Rig, shortest_turn, turn_by};
use crate::rigid::{Rigid, smoothstep};

/// The fingers are hidden while the palm faces within this angle of the line of sight, in radians.
const HIDDEN: f32 = 0.9;
const MAX_TURN: f32 = 0.8;
/// The middle of a closed fist, from the wrist, in the palm's frame and lengths.
const FIST: Vec3 = Vec3::new(0.9, 0.33, 0.0);

/// The turn about what the fist holds. `last` is the hand bone's pose. All is in skeleton space.
pub fn towards_eye(rig: &Rig, hand: &Hand, last: BonePose, eye: Vec3) -> Rigid {
    let Some(bone) = hand.arm.end else {
        return Rigid::IDENTITY;
    };
    let (palm, length) = hand.palm();
    let posed = last.rotation * rig.bones.global_rest(bone).rotation.inverse();
    let fist = last.position + posed * (palm * FIST * length);
    let sight = (fist - eye).normalize_or_zero();
    let across = sight.reject_from_normalized(posed * palm.z_axis);
    let facing = posed * palm.y_axis;
    let (axis, angle) = shortest_turn(facing, across.normalize_or(facing)).to_axis_angle();
    // Seen along the rim, or straight into the palm, neither way round is the better one.
    let certainty = smoothstep(across.length() / 0.5) * smoothstep((PI - angle) / 0.6);
    let turn = turn_by(axis * (angle - HIDDEN).clamp(0.0, MAX_TURN) * certainty);
    Rigid::new(fist - turn * fist, turn)
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::pose::{Side, samples};

    #[test]
    fn a_hand_seen_from_its_wrist_turns_on_the_spot_and_one_seen_from_its_back_stays() {
        let rig = Rig::detect(samples::humanoid("unreal", Quat::IDENTITY, 1.0, &[]));
        for hand in Side::BOTH.map(|side| Hand::of(&rig, side).unwrap()) {
            let (last, (palm, length)) = (rig.bones.global_rest(hand.arm.last()), hand.palm());
            let fist = last.position + palm * FIST * length;
            let turn = towards_eye(&rig, &hand, last, fist - palm.x_axis);
            assert!((turn * fist).abs_diff_eq(fist, 1e-5));
            assert!((turn.rotation * palm.y_axis).angle_between(palm.x_axis) < HIDDEN + 0.01);
            let turn = towards_eye(&rig, &hand, last, fist - palm.y_axis);
            assert!(turn.rotation.abs_diff_eq(Quat::IDENTITY, 1e-4));
        }
    }
}
