//! One humanoid in several naming schemes, for tests. It faces +Z, and no two bones share axes.

use glam::{Quat, Vec3};

use super::{BonePose, BoneTree};

pub const SCHEMES: [&str; 5] = ["godot", "unreal", "mixamo", "rigify", "unknown"];

/// The names in the first four schemes, the parent, and the place of the left or middle bone.
const BONES: [(&str, &str, [f32; 3]); 14] = [
    ("Hips pelvis Hips spine", "", [0.0, 0.95, 0.0]),
    ("Spine spine_01 Spine spine.001", "Hips", [0.0, 1.05, 0.0]),
    ("Chest spine_02 Spine1 spine.002", "Spine", [0.0, 1.18, 0.0]),
    (
        "UpperChest spine_03 Spine2 spine.003",
        "Chest",
        [0.0, 1.32, 0.0],
    ),
    ("Neck neck_01 Neck spine.004", "UpperChest", [0.0, 1.5, 0.0]),
    ("Head head Head spine.006", "Neck", [0.0, 1.6, 0.02]),
    (
        "Shoulder clavicle Shoulder shoulder",
        "UpperChest",
        [0.04, 1.45, 0.0],
    ),
    (
        "UpperArm upperarm Arm upper_arm",
        "Shoulder",
        [0.18, 1.45, 0.0],
    ),
    (
        "LowerArm lowerarm ForeArm forearm",
        "UpperArm",
        [0.46, 1.45, -0.01],
    ),
    ("Hand hand Hand hand", "LowerArm", [0.72, 1.45, 0.0]),
    ("UpperLeg thigh UpLeg thigh", "Hips", [0.1, 0.9, 0.0]),
    ("LowerLeg calf Leg shin", "UpperLeg", [0.1, 0.5, 0.01]),
    ("Foot foot Foot foot", "LowerLeg", [0.1, 0.08, 0.0]),
    ("Toes ball ToeBase toe", "Foot", [0.1, 0.02, 0.13]),
];

fn row(part: &str) -> usize {
    BONES
        .iter()
        .position(|bone| bone.0.split(' ').next() == Some(part))
        .unwrap()
}

/// The scheme's name for a bone of Godot's humanoid profile.
pub fn name(scheme: &str, role: &str) -> String {
    let side = ["Left", "Right"]
        .into_iter()
        .find(|side| role.starts_with(side))
        .unwrap_or("");
    let row = row(&role[side.len()..]);
    let word = |column| BONES[row].0.split(' ').nth(column).unwrap();
    let suffix = |mark: &str| {
        side.get(..1)
            .map_or(String::new(), |letter| format!("{mark}{letter}"))
    };
    match scheme {
        "godot" => role.to_owned(),
        "unreal" => format!("{}{}", word(1), suffix("_").to_lowercase()),
        "mixamo" => format!("mixamorig:{side}{}", word(2)),
        "rigify" => format!("DEF-{}{}", word(3), suffix(".")),
        _ => format!("Bone{}", row * 10 + side.len()),
    }
}

pub fn humanoid(scheme: &str, turn: Quat, scale: f32, without: &[&str]) -> BoneTree {
    let mut bones: Vec<(String, Option<usize>, BonePose)> = Vec::new();
    let mut globals: Vec<BonePose> = Vec::new();
    for (names, mut parent, place) in BONES {
        let part = names.split(' ').next().unwrap();
        if without.contains(&part) {
            continue;
        }
        while without.contains(&parent) {
            parent = BONES[row(parent)].1;
        }
        let sides: &[_] = if place[0] == 0.0 {
            &[("", 1.0)]
        } else {
            &[("Right", -1.0), ("Left", 1.0)]
        };
        for (side, sign) in sides {
            let parent = (!parent.is_empty()).then(|| {
                let side = if BONES[row(parent)].2[0] == 0.0 {
                    ""
                } else {
                    side
                };
                let wanted = name(scheme, &format!("{side}{parent}"));
                bones.iter().position(|bone| bone.0 == wanted).unwrap()
            });
            let global = BonePose::new(
                turn * (Vec3::from(place) * Vec3::new(*sign, 1.0, 1.0)) * scale,
                Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.7) * bones.len() as f32),
            );
            let local = parent.map_or(global, |parent| globals[parent].localize(&global));
            bones.push((name(scheme, &format!("{side}{part}")), parent, local));
            globals.push(global);
        }
    }
    BoneTree::new(bones)
}
