//! Finds the bone that a typed name means, on a rig that may spell it differently or lack it.

use glam::Vec3;

use super::naming::{Meaning, Part, folded};
use super::{Rig, Side};

const LIMB_ROLES: [&str; 8] = [
    "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes",
];
const OTHER_ROLES: [&str; 8] = [
    "Hips",
    "Spine",
    "Chest",
    "UpperChest",
    "Neck",
    "Head",
    "weapon_r",
    "weapon_l",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(usize),
    /// The name is that of a humanoid part, which this rig does not have.
    Absent,
    Unknown,
}

impl Lookup {
    pub fn bone(self) -> Option<usize> {
        match self {
            Self::Found(bone) => Some(bone),
            Self::Absent | Self::Unknown => None,
        }
    }
}

impl Rig {
    /// The bone that the bone map gives that role; else the one of that name; else of that name in another case or with other separators; else the
    /// one that has the role that the name stands for.
    pub fn look_up(&self, name: &str) -> Lookup {
        let all = || 0..self.bones.len();
        let loose = folded(name);
        let meaning = Meaning::of(name);
        // Rigify calls the hips `spine`, which is not what Godot's `Spine` means.
        let is_alike = |&bone: &usize| {
            !loose.is_empty()
                && folded(self.bones.name(bone)) == loose
                && (meaning.part != Some(Part::Spine) || Some(bone) != self.hips)
        };
        let exact =
            (self.hints.bone(name)).or_else(|| all().find(|&it| self.bones.name(it) == name));
        if let Some(bone) = exact.or_else(|| all().find(is_alike)) {
            return Lookup::Found(bone);
        }
        self.look_up_role(name)
    }

    /// The bone that has the role that the name stands for, whatever the bones are called.
    pub fn look_up_role(&self, name: &str) -> Lookup {
        if let Some(bone) = self.hints.bone(name) {
            return Lookup::Found(bone);
        }
        let meaning = Meaning::of(name);
        match meaning.part {
            Some(part) => self
                .bone_for(part, meaning)
                .map_or(Lookup::Absent, Lookup::Found),
            None => Lookup::Unknown,
        }
    }

    /// The bone that a `property` names, or the warning to give.
    pub fn find(&self, property: &str, name: &str) -> Result<usize, String> {
        let found = self.look_up(name.trim()).bone();
        found.ok_or_else(|| self.no_such_bone(property, name))
    }

    /// The point that `name` means in the frame of `bone`, which it was found as. That is the
    /// bone's origin, unless a forearm or a shin stands in for a missing hand or foot.
    pub fn point_on(&self, bone: usize, name: &str) -> Vec3 {
        let is_end = matches!(
            Meaning::of(name).part,
            Some(Part::Wrist | Part::Hand | Part::HandSlot | Part::Foot)
        );
        let mut limbs = self.arms.iter().chain(&self.legs).flatten();
        let limb = limbs.find(|limb| is_end && limb.last() == bone);
        limb.map_or(Vec3::ZERO, |limb| limb.tip)
    }

    /// The roles of Godot's humanoid profile that the solvers use, each with its bone if it has one.
    pub fn found_bones(&self) -> Vec<(String, Option<usize>)> {
        let trunk = ["Root"].iter().chain(&OTHER_ROLES[..6]);
        let sided = ["Left", "Right"].map(|side| LIMB_ROLES.map(|role| format!("{side}{role}")));
        let roles = trunk.map(|&role| role.to_owned()).chain(sided.concat());
        let found = |role: String| {
            let bone = self.look_up_role(&role).bone();
            let is_stand_in = |bone: &usize| self.point_on(*bone, &role) != Vec3::ZERO;
            let bone = bone.filter(|bone| !is_stand_in(bone));
            (role, bone)
        };
        roles.map(found).collect()
    }

    fn bone_for(&self, part: Part, meaning: Meaning) -> Option<usize> {
        let side = meaning.side.unwrap_or(Side::Right);
        let (arm, leg) = (self.arm(side), self.leg(side));
        let vertebra = |index: usize| self.spine.get(index).or(self.spine.last()).copied();
        match part {
            Part::Root => self.root,
            Part::Hips => self.hips,
            Part::Spine => vertebra(meaning.ordinal),
            Part::Chest => vertebra(self.spine.len() / 2),
            Part::UpperChest => self.spine.last().copied(),
            Part::Neck => self.neck,
            Part::Head => self.head,
            Part::Shoulder => (self.bones.parent(arm?.upper))
                .filter(|&bone| !self.spine.contains(&bone) && Some(bone) != self.neck),
            Part::UpperArm => Some(arm?.upper),
            Part::LowerArm => Some(arm?.lower),
            Part::Wrist | Part::Hand => Some(arm?.last()),
            Part::HandSlot => (self.hand_slot(side).or(arm.map(|arm| arm.last())))
                .or(self.lone_hands[side as usize]),
            Part::UpperLeg => Some(leg?.upper),
            Part::Leg | Part::LowerLeg => Some(leg?.lower),
            Part::Foot => Some(leg?.last()),
            Part::Toes => self.bones.children(leg?.end?).first().copied(),
        }
    }

    /// Up to three bone names, the most like `name` first. A bone counts under its role's name too.
    pub(super) fn near_matches(&self, name: &str) -> Vec<&str> {
        let wanted = folded(name);
        let likeness = |name: &str| strsim::sorensen_dice(&wanted, &folded(name));
        let mut names: Vec<_> = (0..self.bones.len())
            .map(|bone| (likeness(self.bones.name(bone)), self.bones.name(bone)))
            .collect();
        let sided = ["Left", "Right"].map(|side| LIMB_ROLES.map(|role| format!("{side}{role}")));
        let roles = sided
            .iter()
            .flatten()
            .map(String::as_str)
            .chain(OTHER_ROLES);
        for role in roles {
            if let Some(bone) = self.look_up(role).bone() {
                names[bone].0 = names[bone].0.max(likeness(role));
            }
        }
        names.sort_by(|a, b| b.0.total_cmp(&a.0));
        names.into_iter().take(3).map(|(_, name)| name).collect()
    }

    /// The warning for a `property` whose bone `name` resolves to nothing.
    pub(crate) fn no_such_bone(&self, property: &str, name: &str) -> String {
        format!(
            "{property} names the bone \"{name}\", which the skeleton does not have. Name one that it has; the nearest are: {}.",
            self.near_matches(name).join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::super::samples::{self, SCHEMES};
    use super::*;

    #[test]
    fn a_name_from_one_scheme_finds_its_bone_in_another() {
        for scheme in SCHEMES {
            let rig = Rig::detect(samples::humanoid(scheme, Quat::IDENTITY, 1.0, &[]));
            for (typed, role) in [
                ("UpperChest", "UpperChest"),
                ("spine_02", "Chest"),
                ("weapon_r", "RightHand"),
                ("mixamorig:LeftForeArm", "LeftLowerArm"),
                ("clavicle_l", "LeftShoulder"),
            ] {
                let bone = rig.look_up(typed).bone().unwrap();
                assert_eq!(rig.bones.name(bone), samples::name(scheme, role));
            }
        }
    }

    #[test]
    fn a_misspelt_role_suggests_the_bone_that_has_it() {
        for scheme in SCHEMES {
            let rig = Rig::detect(samples::humanoid(scheme, Quat::IDENTITY, 1.0, &[]));
            assert_eq!(
                rig.near_matches("RightHnd")[0],
                samples::name(scheme, "RightHand")
            );
        }
    }

    #[test]
    fn a_misspelling_is_unknown_and_has_near_matches() {
        let rig = Rig::detect(samples::humanoid("unreal", Quat::IDENTITY, 1.0, &["Neck"]));
        assert_eq!(rig.look_up("Neck"), Lookup::Absent);
        assert_eq!(rig.look_up("spnie_02"), Lookup::Unknown);
        assert_eq!(rig.near_matches("spnie_02")[0], "spine_02");
    }
}
