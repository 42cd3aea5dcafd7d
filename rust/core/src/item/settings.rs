//! The settings of the upper-body solve as the user types them, before they meet a rig.

use super::config::{NOT_NEGATIVE, number_problem};

pub const DEFAULT_PITCH_SPREAD: [(&str, f64); 3] =
    [("Spine", 0.25), ("Chest", 0.35), ("UpperChest", 0.4)];

/// The lists' entries start with their place in the user's array, which may have empty slots.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveSettings {
    /// Empty: the first bone of the spine.
    pub branch_root: String,
    pub branch_depth: i64,
    pub mesh_space_rotation: bool,
    pub pitch_enabled: bool,
    pub pitch_alpha: f64,
    pub bone_weights: Vec<(usize, String, f64)>,
    pub hand_ik_enabled: bool,
    pub hand_ik_alpha: f64,
    /// The hand, then its target.
    pub hand_ik_bones: Vec<(usize, String, String)>,
}

impl Default for SolveSettings {
    fn default() -> Self {
        let spread = DEFAULT_PITCH_SPREAD.iter().enumerate();
        Self {
            branch_root: String::new(),
            branch_depth: 0,
            mesh_space_rotation: true,
            pitch_enabled: true,
            pitch_alpha: 1.0,
            bone_weights: spread
                .map(|(index, &(bone, weight))| (index, bone.into(), weight))
                .collect(),
            hand_ik_enabled: true,
            hand_ik_alpha: 1.0,
            hand_ik_bones: Vec::new(),
        }
    }
}

impl SolveSettings {
    /// Each problem starts with the name of its field.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        problems.extend(number_problem(
            "branch_depth",
            self.branch_depth as f64,
            NOT_NEGATIVE,
        ));
        // The inspector hides the fields of a part that is off, so nobody could correct them.
        if self.pitch_enabled {
            self.check_pitch(&mut problems);
        }
        if self.hand_ik_enabled {
            self.check_hands(&mut problems);
        }
        problems
    }

    fn check_pitch(&self, problems: &mut Vec<String>) {
        problems.extend(number_problem("pitch_alpha", self.pitch_alpha, 0.0..=1.0));
        let mut named = Vec::new();
        for (index, bone, weight) in &self.bone_weights {
            problems.extend(name_problem(
                &format!("bone_weights[{index}].bone"),
                bone,
                &mut named,
            ));
            problems.extend(number_problem(
                &format!("bone_weights[{index}].weight"),
                *weight,
                NOT_NEGATIVE,
            ));
        }
        if self.bone_weights.iter().all(|entry| entry.2 == 0.0) {
            problems.push("bone_weights has no weight above 0. Add a bone with one, or turn pitch_enabled off.".into());
        }
    }

    fn check_hands(&self, problems: &mut Vec<String>) {
        problems.extend(number_problem(
            "hand_ik_alpha",
            self.hand_ik_alpha,
            0.0..=1.0,
        ));
        let mut hands = Vec::new();
        for (index, hand, target) in &self.hand_ik_bones {
            let field = |name| format!("hand_ik_bones[{index}].{name}");
            problems.extend(name_problem(&field("hand_bone"), hand, &mut hands));
            problems.extend(name_problem(
                &field("target_bone"),
                target,
                &mut vec![hand.trim()],
            ));
        }
    }
}

fn name_problem<'a>(field: &str, name: &'a str, taken: &mut Vec<&'a str>) -> Option<String> {
    let name = name.trim();
    if name.is_empty() {
        return Some(format!(
            "{field} is empty. Name a bone, or remove the entry."
        ));
    }
    let is_repeated = taken.iter().any(|other| other.eq_ignore_ascii_case(name));
    taken.push(name);
    is_repeated.then(|| format!("{field} repeats \"{name}\". Name each bone once."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_is_off_is_not_checked() {
        let mut settings = SolveSettings::default();
        settings
            .hand_ik_bones
            .push((0, String::new(), "Grip".into()));
        assert!(settings.problems()[0].starts_with("hand_ik_bones[0].hand_bone"));
        settings.hand_ik_enabled = false;
        assert_eq!(settings.problems(), [""; 0]);
    }

    #[test]
    fn weights_are_needed_only_while_pitch_is_on() {
        assert_eq!(SolveSettings::default().problems(), [""; 0]);
        let empty = SolveSettings {
            bone_weights: Vec::new(),
            ..SolveSettings::default()
        };
        assert!(empty.problems()[0].starts_with("bone_weights"));
        assert_eq!(
            SolveSettings {
                pitch_enabled: false,
                ..empty
            }
            .problems(),
            [""; 0]
        );
    }
}
