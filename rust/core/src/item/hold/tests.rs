//! Tests of whole holds on generated rigs.

use std::rc::Rc;

use glam::{EulerRot, Quat, Vec3};
use proptest::prelude::*;

use super::*;
use crate::item::aim::Aim;
use crate::item::config::handling::{Handle, Handling, HoldStyle, Place};
use crate::item::state::Controls;
use crate::pose::shapes::{End, any_shape};
use crate::pose::{Hand, Rig, Side, samples};
use crate::rigid::Rigid;

/// The corners of a cartoon's head and trunk.
const STOUT: [(BodyPart, Vec3); 4] = [
    (BodyPart::Head, Vec3::new(-0.5, 1.55, -0.5)),
    (BodyPart::Head, Vec3::new(0.5, 2.6, 0.55)),
    (BodyPart::Trunk, Vec3::new(-0.36, 0.95, -0.35)),
    (BodyPart::Trunk, Vec3::new(0.36, 1.6, 0.35)),
];

fn bounds(style: HoldStyle) -> [Vec3; 2] {
    match style {
        HoldStyle::Rifle => [Vec3::new(-0.03, -0.06, -0.55), Vec3::new(0.03, 0.12, 0.25)],
        HoldStyle::Shoulder => [Vec3::new(-0.05, -0.06, -0.4), Vec3::new(0.05, 0.18, 0.6)],
        HoldStyle::Melee => [Vec3::new(-0.02, -0.1, -0.09), Vec3::new(0.02, 0.75, 0.09)],
        HoldStyle::Carry => [Vec3::splat(-0.15), Vec3::splat(0.15)],
        _ => [Vec3::new(-0.02, -0.06, -0.2), Vec3::new(0.02, 0.1, 0.04)],
    }
}

fn rifle(style: HoldStyle, off_distance: f32) -> Handling {
    let place = Place {
        position: Vec3::new(0.0, 0.05, -off_distance),
        angles: Vec3::new(0.35, -1.3, 1.57),
    };
    Handling {
        style,
        main_grip: Some(Handle::default()),
        off_grip: Some(Handle {
            place,
            ..Handle::default()
        }),
        ..Handling::DEFAULT
    }
}

fn plan(rig: &Rc<Rig>, unit: f32, handling: &Handling, side: Side) -> HoldPlan {
    plan_with_skin(rig, unit, handling, side, &[])
}

fn plan_with_skin(
    rig: &Rc<Rig>,
    unit: f32,
    handling: &Handling,
    side: Side,
    skin: &[(BodyPart, Vec3)],
) -> HoldPlan {
    let axes = rig.axes.unwrap();
    let holder = Holder {
        rig,
        axes: &axes,
        hands: &Side::BOTH.map(|side| Hand::of(rig, side)),
        bulk: &Bulk::measure(rig, skeleton_from_body(&axes), skin.iter().copied()),
        unit,
    };
    let shape = ItemShape::new(handling, Some(bounds(handling.style)));
    HoldPlan::new(holder, handling, &shape, side, Role::Alone).unwrap()
}

fn human() -> Rc<Rig> {
    Rc::new(Rig::detect(samples::humanoid(
        "unreal",
        Quat::IDENTITY,
        1.0,
        &[],
    )))
}

fn aimed(pitch: f32, yaw: f32, aim_amount: f32) -> Controls {
    Controls {
        aim: Aim { pitch, yaw },
        aim_amount,
        ..Controls::default()
    }
}

fn fist_in(plan: &HoldPlan, pose: &[BonePose], side: Side) -> Rigid {
    let arm = if side == plan.side {
        &plan.main
    } else {
        &plan.off.as_ref().unwrap().arm
    };
    let last = plan.rig.arm(side).unwrap().last();
    arm.fist.handle_in(plan.rig.skeleton().global(pose, last))
}

fn any_side() -> impl Strategy<Value = Side> {
    prop::sample::select(&Side::BOTH[..])
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_rig_points_a_gun_along_the_aim_with_still_legs_and_no_allocation(
        shape in any_shape(), side in any_side(), pitch in -1.4f32..1.4, yaw in -1f32..1.0, aiming in 0f32..1.0,
        style in prop::sample::select(&[HoldStyle::Pistol, HoldStyle::Rifle, HoldStyle::OneHand, HoldStyle::Shoulder][..]),
    ) {
        let (rig, unit) = (Rc::new(shape.build().rig()), shape.scale.abs());
        let (plan, skeleton, axes) = (plan(&rig, unit, &rifle(style, 0.2), side), rig.skeleton(), rig.axes.unwrap());
        let (mut pose, mut held) = (skeleton.rest().to_vec(), Held::default());
        let counted = allocation_counter::measure(|| held = plan.run(&mut pose[..], &aimed(pitch, yaw, aiming)));
        assert_eq!(counted.count_total, 0);
        let fist = fist_in(&plan, &pose, side);
        assert!(fist.position.distance(held.item.position) < 1e-3 * unit);
        let wanted = Aim { pitch, yaw }.turn(&axes, 1.0) * axes.forward;
        assert!((fist.rotation * Vec3::NEG_Z).distance(wanted) < 1e-3);
        if plan.has_off_grip() && shape.hands != End::Missing && style == HoldStyle::Pistol {
            let off = held.item.inverse() * fist_in(&plan, &pose, side.other()).position / unit;
            assert!(off.truncate().distance(glam::Vec2::Y * 0.05) < 0.01, "{off}");
        }
        let knee = rig.leg(side).unwrap().lower;
        assert!(skeleton.global(&pose[..], knee).position.distance(skeleton.global_rest(knee).position) < 1e-3 * unit);
    }

    #[test]
    fn no_joint_jumps_as_the_aim_sweeps_or_the_stance_changes(
        style in prop::sample::select(&HoldStyle::ALL[1..]), is_two_handed: bool, is_stout: bool,
        from in proptest::array::uniform4(0f32..1.0), to in proptest::array::uniform4(0f32..1.0),
    ) {
        let (rig, mut handling) = (human(), rifle(style, if bounds(style)[0].z < -0.3 { 0.2 } else { 0.02 }));
        handling.off_grip.take_if(|_| !is_two_handed);
        let plan = plan_with_skin(&rig, 1.0, &handling, Side::Right, if is_stout { &STOUT } else { &[] });
        let joints = |step: u16| {
            let at = glam::Vec4::from(from).lerp(to.into(), f32::from(step) / 200.0);
            let controls = Controls { lowered: at.w, ..aimed(2.8 * at.x - 1.4, 2.0 * at.y - 1.0, at.z) };
            let mut pose = rig.bones.rest().to_vec();
            plan.run(&mut pose[..], &controls);
            let [off, arm] = Side::BOTH.map(|side| rig.arm(side).unwrap());
            [arm.upper, arm.lower, arm.last(), off.lower].map(|bone| rig.bones.global(&pose[..], bone))
        };
        let mut before = joints(0);
        for now in (1..=200).map(joints) {
            for (a, b) in before.iter().zip(&now) {
                assert!(a.position.distance(b.position) < 0.04 && a.rotation.angle_between(b.rotation) < 0.2, "{} {}", a.position.distance(b.position), a.rotation.angle_between(b.rotation));
            }
            before = now;
        }
    }

    #[test]
    fn a_left_hand_gives_the_mirror_image(style in prop::sample::select(&HoldStyle::ALL[1..]), pitch in -1.4f32..1.4, aiming in 0f32..1.0) {
        let rig = human();
        let [mut left, right] = Side::BOTH.map(|side| {
            let mut pose = rig.bones.rest().to_vec();
            plan(&rig, 1.0, &rifle(style, 0.2), side).run(&mut pose[..], &aimed(pitch, 0.0, aiming));
            pose
        });
        Mirror::new(&rig.bones, &rig.axes.unwrap(), Vec3::ZERO).apply(&mut left);
        for (mirrored, own) in left.iter().zip(&right) {
            assert!(mirrored.rotation.angle_between(own.rotation) < 5e-3);
        }
    }

    #[test]
    fn a_broken_pose_or_a_silly_item_gives_finite_arms(
        style in prop::sample::select(&HoldStyle::ALL[..]), bone in 0..22usize, angles in proptest::array::uniform3(-4f32..4.0),
        bad in prop::sample::select(&[f32::NAN, 0.0, 1e30, -1e12][..]), distance in -10f32..10.0,
    ) {
        let (rig, mut handling) = (human(), rifle(style, distance));
        handling.main_grip.as_mut().unwrap().place.angles = angles.into();
        let (plan, mut pose) = (plan(&rig, 1.0, &handling, Side::Right), rig.bones.rest().to_vec());
        pose[bone].position = Vec3::splat(bad);
        pose[bone].rotation = Quat::from_euler(EulerRot::XYZ, angles[0], angles[1], angles[2]);
        plan.run(&mut pose[..], &Controls { lowered: 0.5, ..aimed(angles[0], angles[1], 0.5) });
        plan.take_grips(&mut pose);
        assert!(pose.iter().all(|it| it.rotation.is_finite()));
    }
}

#[test]
fn an_off_grip_out_of_reach_slides_back_along_the_item() {
    let rig = human();
    let reached = |distance| {
        let (plan, mut pose) = (
            plan(&rig, 1.0, &rifle(HoldStyle::Rifle, distance), Side::Right),
            rig.bones.rest().to_vec(),
        );
        let held = plan.run(&mut pose[..], &Controls::default());
        assert!(held.shortfall < 1e-3);
        held.item.inverse() * fist_in(&plan, &pose, Side::Left).position
    };
    assert!(reached(0.2).abs_diff_eq(Vec3::new(0.0, 0.05, -0.2), 1e-3));
    let slid = reached(0.9);
    assert!(
        slid.with_z(0.0).abs_diff_eq(Vec3::Y * 0.05, 1e-3) && (-0.45..-0.2).contains(&slid.z),
        "{slid}"
    );
}
