//! What makes an item config valid. Each problem names the field and the fix.

pub mod handling;

use std::ops::RangeInclusive;

use handling::{Handling, HoldStyle};

use super::settings::SolveSettings;
use crate::tag::Tag;

/// Which of a pair's two slots are filled: the first-person one, then the world one.
pub type Pair = [bool; 2];

pub fn pair_problems(meshes: Pair, scenes: Pair) -> Vec<String> {
    let half = |pair: Pair, kind: &str| {
        let [set, unset] = if pair[0] {
            ["first_person", "world"]
        } else {
            ["world", "first_person"]
        };
        format!(
            "{set}_{kind} is set but {unset}_{kind} is not. Assign both; they may be the same {kind}."
        )
    };
    match (meshes, scenes) {
        ([true, true], [false, false]) | ([false, false], [true, true]) => Vec::new(),
        ([false, false], [false, false]) => vec![
            "There is nothing to show. Assign first_person_mesh and world_mesh, or first_person_scene and world_scene.".into(),
        ],
        (_, [false, false]) => vec![half(meshes, "mesh")],
        ([false, false], _) => vec![half(scenes, "scene")],
        _ => vec![
            "Meshes and scenes are mixed. Keep first_person_mesh and world_mesh, or first_person_scene and world_scene, and clear the other two.".into(),
        ],
    }
}

/// The problem with a number that is NaN, infinite or out of range.
pub fn number_problem(field: &str, value: f64, range: RangeInclusive<f64>) -> Option<String> {
    let (least, most) = (range.start(), range.end());
    (!range.contains(&value)).then(|| match *most {
        f64::MAX => format!("{field} is {value}. Set it to a finite number, {least} or more."),
        _ => format!("{field} is {value}. Set it to a number from {least} to {most}."),
    })
}

/// In seconds.
const USUAL_BLEND_TIME: f64 = 0.2;

pub const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=f64::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct HeldPose<Clip> {
    /// Its place in `held_poses`, which may have empty slots.
    pub index: usize,
    pub tag: Option<Tag>,
    pub priority: i64,
    pub clip: Option<Clip>,
}

/// A config's settings for the automatic overlay.
#[derive(Clone, Debug, PartialEq)]
pub struct AutomaticOverlay<Clip> {
    pub fallback: Option<Clip>,
    pub poses: Vec<HeldPose<Clip>>,
    pub weight: f64,
    pub blend_time: f64,
    pub transition_time: f64,
    pub solve: SolveSettings,
    pub handling: Handling,
    /// How the item in the other hand is handled. With one, the main item is held in one hand.
    pub off_hand: Option<Handling>,
    /// Whether there is only the item of `off_hand`, so that the main arm stays the character's own.
    pub is_main_hand_empty: bool,
}

impl<Clip> AutomaticOverlay<Clip> {
    /// For a character whose main hand is empty.
    pub fn of_off_hand(handling: Handling) -> Self {
        Self {
            fallback: None,
            poses: Vec::new(),
            weight: 1.0,
            blend_time: USUAL_BLEND_TIME,
            transition_time: USUAL_BLEND_TIME,
            solve: SolveSettings::default(),
            handling: Handling::DEFAULT,
            off_hand: Some(handling),
            is_main_hand_empty: true,
        }
    }

    /// Whether no clip is set at all, as for an actor that has no skeleton to pose.
    pub fn has_no_pose(&self) -> bool {
        self.fallback.is_none() && self.poses.is_empty()
    }

    /// The problems that leave no overlay at all. Those of the solve only bring in its defaults.
    pub fn pose_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.fallback.is_none() && self.handling.style == HoldStyle::Clip {
            problems.push(
                "There is no fallback pose. Set fallback_animation or fallback_animation_name, or choose a hold_style."
                    .into(),
            );
        }
        for (place, pose) in self.poses.iter().enumerate() {
            let field = format!("held_poses[{}]", pose.index);
            let earlier = self.poses[..place]
                .iter()
                .find(|other| other.tag == pose.tag);
            match (&pose.tag, earlier) {
                (None, _) => problems.push(format!(
                    "{field}.tag is empty. Name the tag that selects this pose."
                )),
                (Some(tag), Some(earlier)) => problems.push(format!(
                    "{field}.tag repeats \"{tag}\" from held_poses[{}]. Use each tag once.",
                    earlier.index
                )),
                (Some(_), None) => {}
            }
            if pose.clip.is_none() {
                problems.push(format!(
                    "{field} has no clip. Set its animation or animation_name."
                ));
            }
        }
        problems.extend(number_problem(
            "overlay_blend_weight",
            self.weight,
            0.0..=1.0,
        ));
        problems.extend(number_problem(
            "overlay_blend_time",
            self.blend_time,
            NOT_NEGATIVE,
        ));
        problems.extend(number_problem(
            "held_pose_transition_time",
            self.transition_time,
            NOT_NEGATIVE,
        ));
        problems
    }

    pub fn solve_problems(&self) -> Vec<String> {
        let problems = self.solve.problems().into_iter();
        problems
            .map(|problem| format!("upper_body_solve.{problem}"))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_two_whole_pairs_are_valid() {
        let slots = |bits: u8| [bits & 1 != 0, bits & 2 != 0];
        let valid: Vec<u8> = (0..16)
            .filter(|bits| pair_problems(slots(*bits), slots(bits >> 2)).is_empty())
            .collect();
        assert_eq!(valid, [0b0011, 0b1100]);
    }

    #[test]
    fn each_bad_entry_is_named_by_its_slot() {
        let pose = |index, tag, clip| HeldPose {
            index,
            tag: Tag::parse(tag),
            priority: 0,
            clip,
        };
        let overlay = AutomaticOverlay {
            fallback: Some(()),
            poses: vec![
                pose(0, "Aim", Some(())),
                pose(2, " aim", Some(())),
                pose(3, "", None),
            ],
            weight: f64::NAN,
            blend_time: 0.0,
            transition_time: f64::INFINITY,
            solve: SolveSettings::default(),
            handling: Handling::DEFAULT,
            off_hand: None,
            is_main_hand_empty: false,
        };
        let problems = overlay.pose_problems();
        let fields: Vec<_> = problems
            .iter()
            .filter_map(|text| text.split(' ').next())
            .collect();
        assert_eq!(
            fields,
            [
                "held_poses[2].tag",
                "held_poses[3].tag",
                "held_poses[3]",
                "overlay_blend_weight",
                "held_pose_transition_time"
            ]
        );
    }
}
