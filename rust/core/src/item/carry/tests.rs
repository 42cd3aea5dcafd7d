//! Holsters and draws on generated rigs.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec3};

use super::*;
use crate::item::config::handling::{Handling, Holster};
use crate::item::hold::{Bulk, skeleton_from_body};
use crate::pose::{BonePose, Rig, Side, samples};
use crate::rigid::Rigid;

const RIFLE: [Vec3; 2] = [Vec3::new(-0.02, -0.1, -0.57), Vec3::new(0.02, 0.13, 0.26)];

fn rig(turn: Quat, scale: f32) -> Rig {
    Rig::detect(samples::humanoid("godot", turn, scale, &[]))
}

/// The item's frame in the body's, in metres.
fn hang(rig: &Rig, unit: f32, holster: Holster, bounds: [Vec3; 2], side: Side) -> Rigid {
    let axes = rig.axes.unwrap();
    let bulk = Bulk::measure(rig, skeleton_from_body(&axes), []);
    let handling = Handling {
        holster,
        ..Handling::DEFAULT
    };
    let wearer = Wearer::new(rig, &axes, &bulk, unit).unwrap();
    let hung = wearer.hang(&handling, Some(bounds), side, 0.0).unwrap();
    let to_body = Rigid::new(Vec3::ZERO, skeleton_from_body(&axes).inverse());
    let place = to_body * hung.rest_from_item;
    Rigid::new(place.position / unit, place.rotation)
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_holster_is_the_same_whatever_the_rigs_axes_and_units_and_mirrors_for_a_left_hand(
        quarters in proptest::array::uniform3(0..4u8), scale in 0.01..100.0f32, holster in 1..4usize,
    ) {
        let [x, y, z] = quarters.map(|count| f32::from(count) * FRAC_PI_2);
        let (plain, odd) = (rig(Quat::IDENTITY, 1.0), rig(Quat::from_euler(EulerRot::XYZ, x, y, z), scale));
        let holster = Holster::ALL[holster];
        let usual = hang(&plain, 1.0, holster, RIFLE, Side::Right);
        let [right, left] = [Side::Right, Side::Left].map(|side| hang(&odd, scale, holster, RIFLE, side));
        for point in [Vec3::ZERO, Vec3::NEG_Z, Vec3::Y] {
            assert!((right * point).abs_diff_eq(usual * point, 2e-3));
            assert!((left * point * Vec3::new(-1.0, 1.0, 1.0)).abs_diff_eq(usual * point, 2e-3));
        }
    }

    #[test]
    fn a_blade_of_any_length_hangs_point_down_and_off_the_ground(length in 0.2..2.0f32, holster in 1..4usize) {
        let bounds = [Vec3::new(-0.01, -0.1, -0.08), Vec3::new(0.01, length, 0.08)];
        let place = hang(&rig(Quat::IDENTITY, 1.0), 1.0, Holster::ALL[holster], bounds, Side::Right);
        let tip = place * (Vec3::Y * length);
        assert!(tip.y > 0.05 && tip.y < place.position.y, "{tip}");
    }
}

#[test]
fn a_hand_that_is_given_too_little_time_is_held_back_and_then_catches_up() {
    let rig = rig(Quat::IDENTITY, 1.0);
    let (own, arm) = (rig.bones.rest(), rig.arm(Side::Right).unwrap());
    let mut held = own.to_vec();
    held[arm.upper].rotation *= Quat::from_rotation_x(2.0);
    let wrist = |pose: &[BonePose]| rig.bones.global(pose, arm.last()).position;
    let lifted = ArmMove {
        lift: 0.0,
        fetch: None,
        clip: None,
    };
    let poses = Poses {
        rig: &rig,
        axes: &rig.axes.unwrap(),
        own,
        held: &held,
        arms: [None, Some(lifted)],
        reach: 1.0,
        weight: 1.0,
        max_step: 0.05,
    };
    let (mut moves, mut path) = (Moves::new(&rig), vec![wrist(&held)]);
    while path.len() == 1 || (moves.is_behind() && path.len() < 100) {
        path.push(wrist(moves.run(&poses)));
    }
    assert!(path.len() > 5);
    assert!(path.windows(2).all(|it| it[0].distance(it[1]) <= 0.0501));
    assert!(path[path.len() - 1].abs_diff_eq(wrist(own), 1e-4));
}
