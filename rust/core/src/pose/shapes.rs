//! Generates humanoids in the shapes that riggers give them, for tests.

use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::{BonePose, BoneTree, Hints, Rig, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trunk {
    Usual,
    /// The pelvis bone starts at the waist.
    HighHips,
    /// 3ds Max's biped: thighs under the spine, and collarbones under the neck.
    Biped,
    /// The arms, the neck and the hips hang from one bone.
    HipsUnderTorso,
    /// The arms, the neck and the thighs hang from one bone.
    TorsoAlone,
    /// The pelvis and the spine both hang from the root.
    Split,
    /// The thighs, the spine and the arms all hang from the root.
    Flat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Attached,
    Missing,
    UnderRoot,
    UnderControl,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Names {
    Plain,
    /// Left and right are exchanged.
    Swapped,
    /// `Arm.L.1`, `Arm.L.2` and so on, down each limb.
    Numbered,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub trunk: Trunk,
    pub names: Names,
    pub hands: End,
    pub feet: End,
    pub has_neck: bool,
    pub has_collars: bool,
    /// Fingers and toes.
    pub has_digits: bool,
    /// A bone halfway along each half of each limb.
    pub has_helpers: bool,
    /// From the model's frame, which faces +Z, to the skeleton's.
    pub turn: Quat,
    /// The root bone's. A negative one mirrors the model.
    pub scale: f32,
    pub limb_length: f32,
}

pub fn any_shape() -> impl Strategy<Value = Shape> {
    use Trunk::*;
    use proptest::sample::select;
    let ends = || {
        select(
            &[
                End::Attached,
                End::Missing,
                End::UnderRoot,
                End::UnderControl,
            ][..],
        )
    };
    let quarter = std::f32::consts::FRAC_PI_2;
    let parts = (
        select(
            &[
                Usual,
                HighHips,
                Biped,
                HipsUnderTorso,
                TorsoAlone,
                Split,
                Flat,
            ][..],
        ),
        select(
            &[
                Names::Plain,
                Names::Swapped,
                Names::Numbered,
                Names::Unknown,
            ][..],
        ),
        (ends(), ends(), any::<[bool; 4]>()),
        (
            0..2u8,
            0..4u8,
            select(&[1.0, 0.01, 100.0, -1.0][..]),
            0.85f32..1.15,
        ),
    );
    parts.prop_map(
        move |(trunk, names, (hands, feet, has), (tilt, yaw, scale, limb_length))| {
            // With no names, a helper in a limb that has no end cannot be told from an elbow.
            let are_names_clear = matches!(names, Names::Plain | Names::Swapped);
            let are_limbs_whole = [hands, feet] == [End::Attached; 2];
            Shape {
                trunk,
                names,
                hands,
                feet,
                has_neck: has[0],
                has_collars: has[1],
                has_digits: has[2],
                has_helpers: has[3] && (are_names_clear || are_limbs_whole),
                turn: Quat::from_rotation_x(quarter * f32::from(tilt))
                    * Quat::from_rotation_y(quarter * f32::from(yaw)),
                scale,
                limb_length,
            }
        },
    )
}

/// A generated skeleton, with what is true of it.
pub struct Built {
    pub shape: Shape,
    /// Each bone's role, parent and place in the model's frame.
    rows: Vec<(String, Option<usize>, Vec3)>,
}

impl Shape {
    pub fn build(&self) -> Built {
        let mut built = Built {
            shape: self.clone(),
            rows: Vec::new(),
        };
        let [leg_parent, arm_parent] = built.add_trunk();
        for (side, x) in [("L", 1.0), ("R", -1.0)] {
            let mut parent = arm_parent.to_owned();
            if self.has_collars {
                parent = format!("Shoulder.{side}");
                built.add(&parent, arm_parent, Vec3::new(0.04 * x, 1.45, 0.0));
            }
            let arm = [[0.18, 1.45, 0.0], [0.28, 0.0, -0.01], [0.26, 0.0, 0.01]];
            built.add_limb(
                ["UpperArm", "LowerArm", "Hand"],
                side,
                &parent,
                arm,
                self.hands,
            );
            let leg = [[0.1, 0.9, 0.0], [0.0, -0.4, 0.01], [0.0, -0.41, -0.01]];
            built.add_limb(
                ["UpperLeg", "LowerLeg", "Foot"],
                side,
                leg_parent,
                leg,
                self.feet,
            );
        }
        built
    }
}

impl Built {
    fn add(&mut self, role: &str, parent: &str, place: Vec3) {
        self.rows.push((role.into(), self.find(parent), place));
    }

    /// Returns the bones that the legs and the arms hang from.
    fn add_trunk(&mut self) -> [&'static str; 2] {
        let spine = |parent| [("Spine", parent, 1.08), ("Chest", "Spine", 1.3)];
        let hips = |height| [("Hips", "Root", height)];
        let collars_parent = if self.shape.has_neck { "Neck" } else { "Chest" };
        let (rows, parents) = match self.shape.trunk {
            Trunk::Usual => (
                [&hips(0.95)[..], &spine("Hips")].concat(),
                ["Hips", "Chest"],
            ),
            Trunk::HighHips => (
                [&hips(1.05)[..], &spine("Hips")].concat(),
                ["Hips", "Chest"],
            ),
            Trunk::Biped => (
                [&hips(0.9)[..], &spine("Hips")].concat(),
                ["Spine", collars_parent],
            ),
            Trunk::Split => (
                [&hips(0.95)[..], &spine("Root")].concat(),
                ["Hips", "Chest"],
            ),
            Trunk::Flat => ([&hips(0.95)[..], &spine("Hips")].concat(), ["Root", "Root"]),
            Trunk::HipsUnderTorso => (
                vec![("Chest", "Root", 0.97), ("Hips", "Chest", 0.95)],
                ["Hips", "Chest"],
            ),
            Trunk::TorsoAlone => (vec![("Chest", "Root", 0.95)], ["Chest", "Chest"]),
        };
        self.add("Root", "", Vec3::ZERO);
        for (role, parent, height) in rows {
            self.add(role, parent, Vec3::Y * height);
        }
        if self.shape.has_neck {
            self.add("Neck", "Chest", Vec3::Y * 1.5);
        }
        self.add("Head", collars_parent, Vec3::Y * 1.6);
        parents
    }

    fn add_limb(
        &mut self,
        parts: [&str; 3],
        side: &str,
        parent: &str,
        steps: [[f32; 3]; 3],
        end: End,
    ) {
        let flip = Vec3::new(if side == "L" { 1.0 } else { -1.0 }, 1.0, 1.0);
        let [upper, lower, last] = parts.map(|part| format!("{part}.{side}"));
        let (mut place, mut parent) = (Vec3::from(steps[0]) * flip, parent.to_owned());
        for (role, step) in [(upper, steps[1]), (lower, steps[2])] {
            let step = Vec3::from(step) * flip * self.shape.limb_length;
            self.add(&role, &parent, place);
            parent = role;
            if self.shape.has_helpers {
                let helper = format!("Extra{}.{side}", self.rows.len());
                self.add(&helper, &parent, place + step / 2.0);
                parent = helper;
            }
            place += step;
        }
        match end {
            End::Missing => return,
            End::Attached => {}
            End::UnderRoot => parent = "Root".into(),
            End::UnderControl => {
                parent = format!("{}IK.{side}", parts[2]);
                self.add(&parent, "Root", place + Vec3::new(0.0, -0.03, -0.03));
            }
        }
        self.add(&last, &parent, place);
        if self.shape.has_digits && parts[2] == "Foot" {
            self.add(
                &format!("Toes.{side}"),
                &last,
                place + Vec3::new(0.0, -0.06, 0.13),
            );
        } else if self.shape.has_digits {
            for (finger, z) in [("Thumb", 0.03), ("Index", 0.01), ("Ring", -0.02)] {
                let [first, second] = [1, 2].map(|joint| format!("{finger}{joint}.{side}"));
                self.add(&first, &last, place + Vec3::new(0.08, 0.0, z) * flip);
                self.add(&second, &first, place + Vec3::new(0.12, 0.0, z) * flip);
            }
        }
    }

    pub fn find(&self, role: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.0 == role)
    }

    /// The bone of that part that is on that side of the body as it stands in the skeleton.
    pub fn sided(&self, part: &str, side: Side) -> Option<usize> {
        let is_left = (side == Side::Left) == (self.shape.scale > 0.0);
        self.find(&format!("{part}.{}", if is_left { "L" } else { "R" }))
    }

    /// A vector along the character's left, up and front, in metres, in skeleton space.
    pub fn in_skeleton(&self, vector: Vec3) -> Vec3 {
        self.shape.turn * vector * self.shape.scale.abs()
    }

    fn name(&self, bone: usize) -> String {
        let role = &self.rows[bone].0;
        let (part, side) = role.split_once('.').unwrap_or((role, ""));
        match (self.shape.names, part) {
            (Names::Unknown, _) => format!("Bone{bone}"),
            (Names::Swapped, _) if side == "L" => format!("{part}.R"),
            (Names::Swapped, _) if side == "R" => format!("{part}.L"),
            (Names::Numbered, "UpperArm" | "LowerArm") => format!("Arm.{side}.{bone}"),
            (Names::Numbered, "UpperLeg" | "LowerLeg") => format!("Leg.{side}.{bone}"),
            _ => role.clone(),
        }
    }

    pub fn skeleton(&self) -> BoneTree {
        let flip = Vec3::new(self.shape.scale.signum(), 1.0, 1.0);
        let global = |bone: usize| BonePose {
            position: self.in_skeleton(self.rows[bone].2 * flip),
            rotation: Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.7) * bone as f32),
            scale: Vec3::splat(self.shape.scale),
        };
        BoneTree::new(self.rows.iter().enumerate().map(|(bone, (_, parent, _))| {
            let frame = parent.map_or(BonePose::IDENTITY, global);
            (self.name(bone), *parent, frame.localize(&global(bone)))
        }))
    }

    /// The rig, with a hint of its facing only where it has no toes to show that.
    pub fn rig(&self) -> Rig {
        let has_toes = self.find("Toes.L").is_some();
        let hints = Hints {
            forward: (!has_toes).then_some(self.shape.turn * Vec3::Z),
            ..Hints::default()
        };
        Rig::detect_with(self.skeleton(), hints)
    }
}
