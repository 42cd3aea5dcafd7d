//! What the user has said about a rig: which way it faces, and which bone has which role.

use glam::Vec3;

use super::BoneTree;
use super::naming::Meaning;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// A unit vector in skeleton space. It counts where the rig's shape does not show its front.
    pub forward: Option<Vec3>,
    /// Nobody vouches for `forward`, so it gives way to names that agree with the habits of glTF.
    pub is_forward_assumed: bool,
    /// Names from Godot's humanoid profile, each with its bone.
    pub roles: Vec<(String, usize)>,
}

impl Hints {
    pub(super) fn bone(&self, role: &str) -> Option<usize> {
        let entry = self.roles.iter().find(|(own, _)| own == role);
        entry.map(|(_, bone)| *bone)
    }

    /// What each bone's name means. A bone with a role takes that meaning from all others.
    pub(super) fn meanings(&self, bones: &BoneTree) -> Vec<Meaning> {
        let mut meanings: Vec<_> = (0..bones.len())
            .map(|bone| Meaning::of(bones.name(bone)))
            .collect();
        for (role, bone) in &self.roles {
            let role = Meaning::of(role);
            for other in &mut meanings {
                if (other.part, other.side) == (role.part, role.side) && !other.is_mapped {
                    other.part = None;
                }
            }
            meanings[*bone] = Meaning {
                is_mapped: true,
                ..role
            };
        }
        meanings
    }

    /// Hangs each mapped bone of a limb from the one before it, where it is not below that already.
    pub(super) fn link_limbs(&self, bones: &mut BoneTree) {
        const LIMBS: [[&str; 4]; 2] = [
            ["Shoulder", "UpperArm", "LowerArm", "Hand"],
            ["UpperLeg", "LowerLeg", "Foot", "Toes"],
        ];
        for side in ["Left", "Right"] {
            for parts in LIMBS {
                let mapped = parts.map(|part| self.bone(&format!("{side}{part}")));
                for pair in mapped.windows(2) {
                    if let [Some(parent), Some(bone)] = *pair
                        && !bones.is_within(bone, parent)
                    {
                        bones.relink(bone, Some(parent));
                    }
                }
            }
        }
    }
}
