//! Tests that rigs of every generated shape are read, seated, and hold and aim an item.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use glam::{Quat, Vec3};
use proptest::prelude::*;

use crate::item::aim::Aim;
use crate::item::plan::SolvePlan;
use crate::item::settings::SolveSettings;
use crate::item::solve::tests::Bones;
use crate::item::solve::{Frame, Solver};
use crate::mount::clip::{Extremity, LimbTargets, Posture};
use crate::pose::shapes::{Built, End, Names, Trunk, any_shape};
use crate::pose::{BonePose, BoneTree, Hints, Rig, Side};
use crate::rigid::Rigid;
use crate::view::cut::Region;

const LIMBS: [[&str; 3]; 2] = [
    ["UpperArm", "LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg", "Foot"],
];

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        ..crate::seeded()
    }
}

/// A point of a bone as the engine would place it, in metres along the left, up and front.
fn at(built: &Built, rig: &Rig, pose: &[BonePose], bone: usize, point: Vec3) -> Vec3 {
    let place = rig.skeleton().global(pose, bone) * point;
    built.shape.turn.inverse() * place / built.shape.scale.abs()
}

/// The widest gap, in metres, between a hand or foot and the end of its forearm or shin.
fn widest_gap(built: &Built, rig: &Rig, pose: &[BonePose]) -> f32 {
    let skeleton = rig.skeleton();
    let gap = |extremity: Extremity| {
        let limb = extremity.limb(rig)?;
        let [lower, end] = [limb.lower, limb.end?].map(|bone| skeleton.global_rest(bone));
        let joint = at(built, rig, pose, limb.lower, lower.localize(&end).position);
        Some(joint.distance(at(built, rig, pose, limb.end?, Vec3::ZERO)))
    };
    Extremity::ALL
        .into_iter()
        .filter_map(gap)
        .fold(0.0, f32::max)
}

fn check_limbs(built: &Built, rig: &Rig) {
    for side in Side::BOTH {
        for (parts, limb) in LIMBS.iter().zip([rig.arm(side), rig.leg(side)]) {
            let limb = limb.expect(parts[0]);
            let [upper, lower, end] = parts.map(|part| built.sided(part, side));
            assert_eq!(
                (Some(limb.upper), Some(limb.lower)),
                (upper, lower),
                "{parts:?}"
            );
            // With no names, a control and the bone that it carries move alike.
            let carries = limb.end.zip(end).is_some_and(|(found, end)| {
                built.shape.names == Names::Unknown && rig.skeleton().parent(end) == Some(found)
            });
            assert!(
                limb.end == end || carries && rig.links.is_some(),
                "{parts:?}: {limb:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_joints_the_head_and_the_facing_are_found(shape in any_shape()) {
        let built = shape.build();
        let rig = built.rig();
        check_limbs(&built, &rig);
        assert_eq!(rig.head, built.find("Head"));
        assert_eq!(rig.root, built.find("Root"));
        assert!(rig.axes.unwrap().forward.abs_diff_eq(shape.turn * Vec3::Z, 1e-4));
        assert!(rig.axes.unwrap().up.abs_diff_eq(shape.turn * Vec3::Y, 1e-4));
        let region = |bone: Option<usize>| bone.map(|bone| Region::of(&rig, bone));
        assert!(region(built.find("Hand.L")).is_none_or(|it| it == Some(Region::Upper)));
        assert_eq!(region(built.find("UpperLeg.L")), Some(Some(Region::Lower)));
        let is_usual = matches!(shape.trunk, Trunk::Usual | Trunk::HighHips)
            && [shape.hands, shape.feet].iter().all(|it| matches!(it, End::Attached | End::Missing));
        assert_eq!(rig.links.is_none(), is_usual);
    }

    #[test]
    fn it_sits_in_one_piece_with_its_hip_joints_near_the_marker(shape in any_shape(), weight in 0f32..1.0) {
        let built = shape.build();
        let rig = built.rig();
        let solved = Posture::SIT.solve(&rig).unwrap();
        let mut pose = rig.skeleton().rest().to_vec();
        for weight in [weight, 1.0] {
            solved.blend_onto(&mut pose[..], weight);
            assert!(widest_gap(&built, &rig, &pose) < 1e-3);
        }
        let place = |bone: Option<usize>| at(&built, &rig, &pose, bone.unwrap(), Vec3::ZERO);
        let joints = place(built.find("UpperLeg.L")).midpoint(place(built.find("UpperLeg.R")));
        let marker = shape.turn.inverse() * solved.hips / shape.scale.abs();
        assert!(marker.distance(joints) < 0.051);
        assert!(place(built.find("LowerLeg.L")).z > 0.3);
        assert!((place(built.find("Head")).y - joints.y - 0.7).abs() < 0.01);
        assert!((place(built.find("UpperArm.L")).y - joints.y - 0.55).abs() < 0.01);
        assert!(built.find("Hips").is_none_or(|hips| place(Some(hips)).distance(joints) < 0.151));
    }

    #[test]
    fn each_limb_reaches_the_target_on_its_own_side(shape in any_shape()) {
        let built = shape.build();
        let rig = built.rig();
        let mut pose = rig.skeleton().rest().to_vec();
        let solved = Posture::SIT.solve(&rig).unwrap();
        solved.blend_onto(&mut pose[..], 1.0);
        let offsets = [[0.2, 0.35, 0.4], [-0.2, 0.35, 0.5], [0.15, -0.3, 0.45], [-0.15, -0.35, 0.4]];
        let places = offsets.map(|offset| solved.hips + built.in_skeleton(offset.into()));
        let targets = places.map(|place| Some((Rigid::new(place, shape.turn), 1.0)));
        LimbTargets { targets, may_lean: true }.apply(&rig, &mut pose[..]);
        for (extremity, place) in Extremity::ALL.into_iter().zip(places) {
            let limb = extremity.limb(&rig).unwrap();
            let reached = rig.skeleton().global(&pose[..], limb.last()) * limb.tip;
            assert!(reached.distance(place) < 1e-3 * shape.scale.abs(), "{extremity:?}");
            let root = at(&built, &rig, &pose, limb.upper, Vec3::ZERO);
            assert!(root.x * (shape.turn.inverse() * place).x > 0.0, "{extremity:?}");
        }
        assert!(widest_gap(&built, &rig, &pose) < 1e-3);
    }

    #[test]
    fn it_holds_and_aims_with_no_warning_and_still_legs(shape in any_shape(), pitch in -1f32..1.0, yaw in -1f32..1.0) {
        let built = shape.build();
        let rig = Rc::new(built.rig());
        let (skeleton, axes, mut warnings) = (rig.skeleton(), rig.axes.unwrap(), Vec::new());
        let socket = rig.find("socket_bone", "weapon_r").unwrap();
        let point = rig.point_on(socket, "weapon_r");
        let plan = SolvePlan::new(rig.clone(), axes, socket, &SolveSettings::default(), &mut warnings).unwrap();
        assert_eq!(warnings, [""; 0]);

        let upper = built.sided("UpperArm", Side::Right).unwrap();
        let swing = Quat::from_axis_angle(axes.up, FRAC_PI_2);
        let above = skeleton.parent_global(skeleton.rest(), upper).rotation;
        let mut held = skeleton.rest().to_vec();
        held[upper].rotation = above.inverse() * swing * above * held[upper].rotation;
        assert!(plan.clip_mask()[upper]);
        let run = |aim| {
            let mut bones = Bones(skeleton.rest().to_vec());
            let frame = Frame { held: &held, grip: plan.grip_in(&held), weight: 1.0, fade: 1.0, aim };
            let mut solver = Solver::default();
            solver.run(&plan, &frame, &mut Bones(bones.0.clone()));
            let counted = allocation_counter::measure(|| {
                solver.run(&plan, &Frame { grip: plan.grip_in(&held), ..frame }, &mut bones);
            });
            assert_eq!(counted.count_total, 0);
            bones.0
        };
        let (level, aimed) = (run(Aim::default()), run(Aim { pitch, yaw }));
        let wrist = Vec3::new(-0.18, 1.45, 0.54 * shape.limb_length);
        assert!(at(&built, &rig, &level, socket, point).distance(wrist) < 0.05);
        let [before, after] = [&level, &aimed].map(|pose| skeleton.global(&pose[..], socket).rotation);
        let miss = after * (Aim { pitch, yaw }.turn(&axes, 1.0) * before).inverse();
        assert!(miss.xyz().length() < 1e-3);
        assert!(widest_gap(&built, &rig, &aimed) < 1e-3);
        for bone in ["LowerLeg.L", "Foot.R"].into_iter().filter_map(|role| built.find(role)) {
            let [now, rest] = [&aimed[..], skeleton.rest()].map(|pose| at(&built, &rig, pose, bone, Vec3::ZERO));
            assert!(now.distance(rest) < 1e-3);
        }
    }

    #[test]
    fn a_bone_map_overrules_misleading_names_and_facing(shape in any_shape(), shift in 1..9usize) {
        let built = shape.build();
        let honest = built.skeleton();
        let skeleton = BoneTree::new((0..honest.len()).map(|bone| {
            (honest.name((bone + shift) % honest.len()).to_owned(), honest.parent(bone), honest.rest()[bone])
        }));
        let trunk = ["Hips", "Spine", "Chest", "Neck", "Head"].map(|role| (role.to_owned(), built.find(role)));
        let limbs = Side::BOTH.into_iter().flat_map(|side| {
            LIMBS.concat().into_iter().map(move |part| (part, side))
        }).map(|(part, side)| (format!("{side:?}{part}"), built.sided(part, side)));
        let roles = trunk.into_iter().chain(limbs).filter_map(|(role, bone)| Some((role, bone?))).collect();
        let rig = Rig::detect_with(skeleton, Hints { forward: Some(shape.turn * Vec3::NEG_Z), roles, ..Hints::default() });
        for (role, bone) in &rig.hints.roles {
            assert_eq!(rig.look_up(role).bone(), Some(*bone));
        }
        for side in Side::BOTH {
            for (parts, limb) in LIMBS.iter().zip([rig.arm(side), rig.leg(side)]) {
                let (limb, [upper, lower, end]) = (limb.unwrap(), parts.map(|part| built.sided(part, side)));
                assert_eq!((Some(limb.upper), Some(limb.lower)), (upper, lower));
                assert!(end.is_none() || limb.end == end);
            }
        }
        assert_eq!(rig.head, built.find("Head"));
        assert!(built.find("Hips").is_none_or(|hips| rig.hips == Some(hips)));
        assert!(rig.axes.unwrap().forward.abs_diff_eq(shape.turn * Vec3::Z, 1e-4));
    }

    #[test]
    fn any_bone_map_gives_a_rig_that_can_be_solved(
        shape in any_shape(), entries in proptest::collection::vec((0..23usize, 0..40usize), 0..12),
    ) {
        let built = shape.build();
        let names = built.rig().found_bones();
        let roles = entries.into_iter().map(|(role, bone)| (names[role].0.clone(), bone)).collect();
        let rig = Rc::new(Rig::detect_with(built.skeleton(), Hints { roles, ..Hints::default() }));
        let mut bones = Bones(rig.skeleton().rest().to_vec());
        Posture::SIT.solve(&rig).inspect(|solved| solved.blend_onto(&mut bones, 0.5));
        LimbTargets { targets: [Some((Rigid::IDENTITY, 1.0)); 4], may_lean: true }.apply(&rig, &mut bones);
        let axes = rig.axes.unwrap_or(crate::pose::Axes::GLTF);
        if let Some(plan) = SolvePlan::new(rig.clone(), axes, 3, &SolveSettings::default(), &mut Vec::new()) {
            let held = rig.skeleton().rest();
            let frame = Frame { held, grip: plan.grip_in(held), weight: 1.0, fade: 1.0, aim: Aim::default() };
            Solver::default().run(&plan, &frame, &mut bones);
        }
        assert!(bones.0.iter().all(|pose| pose.position.is_finite() && pose.rotation.is_finite()));
    }
}

/// Rows are a name, a parent and a place. One with `%` is made for both sides.
fn rig_of(rows: &[(&str, &str, [f32; 3])]) -> Rig {
    let sided = rows.iter().flat_map(|&(name, parent, place)| {
        let sides = [("L", 1.0), ("R", -1.0)].into_iter();
        sides
            .take(1 + usize::from(name.contains('%')))
            .map(move |(side, x)| {
                let place = Vec3::from(place) * Vec3::new(x, 1.0, 1.0);
                (name.replace('%', side), parent.replace('%', side), place)
            })
    });
    let all: Vec<_> = sided.collect();
    Rig::detect(BoneTree::new(all.iter().map(|(name, parent, place)| {
        let parent = all.iter().position(|row| row.0 == *parent);
        let offset = *place - parent.map_or(Vec3::ZERO, |parent| all[parent].2);
        (name.clone(), parent, BonePose::new(offset, Quat::IDENTITY))
    })))
}

/// The names of the left limb that is made of `bones`, each given with its distance along the limb.
fn joints_among(bones: &[(&str, f32)]) -> Vec<String> {
    let mut rows = vec![("Hips", "", [0.0; 3])];
    for &(name, along) in bones {
        rows.push((name, rows[rows.len() - 1].0, [0.1 + along, 0.0, 0.0]));
    }
    let rig = rig_of(&rows);
    let limb = rig.arm(Side::Left).or(rig.leg(Side::Left)).unwrap();
    let joints = [limb.upper, limb.lower].into_iter().chain(limb.end);
    joints.map(|bone| rig.bones.name(bone).to_owned()).collect()
}

#[test]
fn helpers_are_passed_over_whatever_they_are_called() {
    let daz = [
        ("%ThighBend", 0.0),
        ("%ThighTwist", 0.2),
        ("%Shin", 0.4),
        ("%Foot", 0.8),
    ];
    assert_eq!(joints_among(&daz), ["LThighBend", "LShin", "LFoot"]);
    let kneecap = [
        ("Thigh.%", 0.0),
        ("Knee.%", 0.3),
        ("Shin.%", 0.4),
        ("Foot.%", 0.8),
    ];
    assert_eq!(joints_among(&kneecap), ["Thigh.L", "Shin.L", "Foot.L"]);
    let joints = [
        ("Shoulder.%", 0.0),
        ("Aid.%", 0.15),
        ("Elbow.%", 0.3),
        ("Wrist.%", 0.55),
    ];
    assert_eq!(joints_among(&joints), ["Shoulder.L", "Elbow.L", "Wrist.L"]);
    let rigify = [
        ("upper_arm.%", 0.0),
        ("forearm.%", 0.3),
        ("forearm.%.001", 0.43),
    ];
    assert_eq!(joints_among(&rigify), ["upper_arm.L", "forearm.L"]);
    let short = [("Shoulder.%", 0.0), ("Arm.%", 0.3), ("Hand.%", 0.55)];
    assert_eq!(joints_among(&short), ["Shoulder.L", "Arm.L", "Hand.L"]);
    let numbered = [
        ("leg_%_1", 0.0),
        ("leg_%_2", 0.3),
        ("leg_%_3", 0.57),
        ("leg_%_5", 0.65),
    ];
    assert_eq!(joints_among(&numbered), ["leg_L_1", "leg_L_2", "leg_L_3"]);
}

#[test]
fn a_forearm_that_carries_the_fingers_ends_where_they_start() {
    let rig = rig_of(&[
        ("Chest", "", [0.0; 3]),
        ("UpperArm.%", "Chest", [0.2, 0.0, 0.0]),
        ("LowerArm.%", "UpperArm.%", [0.5, 0.0, 0.0]),
        ("Palm1.%", "LowerArm.%", [0.9, 0.0, 0.02]),
        ("Thumb.%", "LowerArm.%", [0.9, 0.0, -0.02]),
    ]);
    let arm = rig.arm(Side::Left).unwrap();
    assert!(arm.end.is_none() && arm.tip.abs_diff_eq(Vec3::X * 0.4, 1e-5));
    assert_eq!(rig.point_on(arm.lower, "LowerArm.L"), Vec3::ZERO);
}

#[test]
fn a_flipped_posture_is_the_mirror_image() {
    let mut wave = Posture::SIT;
    (wave.spine.x, wave.arms[1].upper) = (0.2, Vec3::X);
    let flipped = wave.flipped();
    assert_eq!(
        (flipped.spine.x, flipped.arms[0].upper),
        (-0.2, Vec3::NEG_X)
    );
    assert_eq!((flipped.legs, flipped.flipped()), (wave.legs, wave));
}

#[test]
fn a_figure_whose_limbs_are_single_bones_holds_with_no_warning() {
    let rig = Rc::new(rig_of(&[
        ("root", "", [0.0; 3]),
        ("leg-%", "root", [0.1, 0.4, 0.0]),
        ("torso", "root", [0.0, 0.4, 0.0]),
        ("arm-%", "torso", [0.2, 0.7, 0.0]),
        ("head", "torso", [0.0, 0.8, 0.0]),
    ]));
    let (socket, mut warnings) = (rig.find("socket_bone", "weapon_r").unwrap(), Vec::new());
    assert_eq!(rig.bones.name(socket), "arm-R");
    let (axes, settings) = (crate::pose::Axes::GLTF, SolveSettings::default());
    assert!(SolvePlan::new(rig, axes, socket, &settings, &mut warnings).is_some());
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn a_hand_that_lies_at_its_elbow_is_no_hand() {
    let padded = [("UpperArm.%", 0.0), ("LowerArm.%", 0.3), ("Hand.%", 0.3)];
    assert_eq!(joints_among(&padded), ["UpperArm.L", "LowerArm.L"]);
}
