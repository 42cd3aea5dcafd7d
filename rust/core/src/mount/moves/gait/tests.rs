//! Walks generated rigs over a floor, and watches their joints from that floor.

use super::super::tests::rig;
use super::*;
use crate::pose::Side;

/// The hips, then each foot's ankle and toes, then the wrists.
type Joints = [Vec3; 7];

/// `motion` gives the velocity in the rider's own frame, and the rate of turn, at a time.
fn walk(
    rig: &Rig,
    seconds: f32,
    rate: f32,
    motion: impl Fn(f32) -> (Vec3, f32),
) -> (Gait, Vec<Joints>) {
    let model = Affine3A::from_rotation_y(PI);
    let mut gait = Gait::new(rig, &model, None).unwrap();
    let [left, right] = Side::BOTH.map(|side| rig.leg(side).unwrap().last());
    let [a, b] = Side::BOTH.map(|side| rig.arm(side).unwrap().last());
    let toes = |foot| rig.bones.children(foot)[0];
    let bones = [
        rig.hips.unwrap(),
        left,
        toes(left),
        right,
        toes(right),
        a,
        b,
    ];
    let mut place = Rigid::IDENTITY;
    let frames = (0..(seconds * rate) as usize).map(|frame| {
        let (velocity, turn) = motion(frame as f32 / rate);
        let moved = Rigid::new(velocity / rate, Quat::from_rotation_y(turn / rate));
        place = place * moved;
        let pose = gait.step(moved, 1.0 / rate).whole(rig);
        bones.map(|bone| place * model.transform_point3(rig.bones.global(&pose[..], bone).position))
    });
    let frames = frames.collect();
    (gait, frames)
}

/// Speeds up, goes on until 3 s, and stops.
fn trip(velocity: Vec3, turn: f32) -> impl Fn(f32) -> (Vec3, f32) {
    move |time| {
        let share = (time / 0.3).min((3.3 - time) / 0.3).clamp(0.0, 1.0);
        (velocity * share, turn * share)
    }
}

fn planted_share(frames: &[Joints]) -> f32 {
    let is_planted =
        |pair: &&[Joints]| (1..5).any(|at| pair[0][at].distance(pair[1][at]) * 60.0 < 0.2);
    frames.windows(2).filter(is_planted).count() as f32 / (frames.len() - 1) as f32
}

#[test]
fn a_walker_keeps_a_foot_planted_whichever_way_it_goes() {
    let ways = [
        (Vec3::NEG_Z * 0.3, 0.0),
        (Vec3::NEG_Z * 1.3, 0.0),
        (Vec3::NEG_Z * 2.0, 0.0),
        (Vec3::NEG_Z * 1.5, 2.0),
        (Vec3::new(0.0, 0.4, -1.3), 0.0),
        (Vec3::new(0.0, -0.4, -1.3), 0.0),
        (Vec3::Z * 0.8, 0.0),
        (Vec3::X * 0.6, 0.0),
        (Vec3::ZERO, -3.0),
    ];
    for (velocity, turn) in ways {
        let (gait, frames) = walk(&rig("godot", 1.0, 1.0), 5.0, 60.0, trip(velocity, turn));
        let planted = planted_share(&frames[..200]);
        assert!(planted > 0.93, "{velocity} {turn}: {planted}");
        assert!(gait.is_still(), "{velocity} {turn}");
        for pair in frames.windows(2) {
            let rise = (pair[1][0].y - pair[0][0].y) * 60.0 - velocity.y;
            assert!(
                rise.abs() < 1.3,
                "{velocity} {turn}: the hips jolt at {rise} m/s"
            );
        }
    }
}

#[test]
fn a_runner_leaves_the_floor_and_does_not_slide_on_it() {
    for (legs, speed) in [(1.0, 3.5), (0.47, 2.0)] {
        let (_, frames) = walk(
            &rig("godot", legs, 1.0),
            3.0,
            60.0,
            trip(Vec3::NEG_Z * speed, 0.0),
        );
        let planted = planted_share(&frames[40..]);
        assert!((0.4..0.85).contains(&planted), "{legs}: {planted}");
    }
}

#[test]
fn each_arm_swings_with_the_opposite_leg() {
    let (_, frames) = walk(
        &rig("godot", 1.0, 1.0),
        3.0,
        60.0,
        trip(Vec3::NEG_Z * 1.5, 0.0),
    );
    let together = |joints: &Joints| (joints[1].z - joints[3].z) * (joints[6].z - joints[5].z);
    assert!(frames.iter().map(together).sum::<f32>() / frames.len() as f32 > 0.05);
}

#[test]
fn one_who_stands_takes_no_step() {
    let (gait, frames) = walk(&rig("mixamo", 1.0, 1.0), 1.0, 60.0, |_| (Vec3::ZERO, 0.0));
    assert!(gait.is_still() && frames[0][1].abs_diff_eq(frames[59][1], 1e-5));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::seeded() })]

    #[test]
    fn any_motion_at_any_frame_rate_gives_finite_bones_and_comes_to_rest(
        velocity in proptest::array::uniform3(-25f32..25.0), turn in -40f32..40.0, rate in 2f32..90.0,
    ) {
        let rig = rig("godot", 1.0, 1.0);
        let motion = |time| if time < 1.0 { (Vec3::from(velocity), turn) } else { (Vec3::ZERO, 0.0) };
        let (mut gait, frames) = walk(&rig, 4.0, rate, motion);
        assert!(gait.is_still() && frames.iter().flatten().all(|joint| joint.is_finite()));
        for (moved, seconds) in [(Vec3::NAN, 0.1), (Vec3::X * 1e9, 0.1), (Vec3::X, f32::NAN), (Vec3::X * 0.1, 1e-30), (Vec3::X, 1e30)] {
            let pose = gait.step(Rigid::at(moved), seconds).whole(&rig);
            assert!(pose.iter().all(|bone| bone.rotation.is_finite() && bone.position.is_finite()));
        }
    }
}
