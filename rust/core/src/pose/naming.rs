//! Reads what a bone's name says about it, whatever the naming scheme, prefix or separator.

use std::collections::HashMap;

use once_cell::sync::Lazy;

use super::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Root,
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    LowerArm,
    Wrist,
    Hand,
    HandSlot,
    UpperLeg,
    /// The shin in Mixamo's rigs, and the thigh in others.
    Leg,
    LowerLeg,
    Foot,
    Toes,
}

static PARTS: Lazy<HashMap<&str, Part>> = Lazy::new(|| {
    [
        (Part::Root, "root"),
        (Part::Hips, "hips hip pelvis"),
        (Part::Spine, "spine abdomen waist torso"),
        (Part::Chest, "chest"),
        (Part::UpperChest, "upperchest chestupper"),
        (Part::Neck, "neck"),
        (Part::Head, "head"),
        (Part::Shoulder, "shoulder clavicle collar collarbone"),
        (Part::UpperArm, "upperarm armupper uparm arm bicep shldr"),
        (Part::LowerArm, "lowerarm armlower lowarm forearm elbow"),
        (Part::Wrist, "wrist"),
        (Part::Hand, "hand"),
        (
            Part::HandSlot,
            "handslot weapon weaponsocket handsocket sockethand prop handprop grip item",
        ),
        (Part::UpperLeg, "upperleg legupper upleg thigh"),
        (Part::Leg, "leg"),
        (Part::LowerLeg, "lowerleg leglower lowleg calf shin knee"),
        (Part::Foot, "foot ankle"),
        (Part::Toes, "toes toe toebase ball"),
    ]
    .into_iter()
    .flat_map(|(part, words)| words.split(' ').map(move |word| (word, part)))
    .collect()
});

/// Words that mark a control, a twist bone or a tip, none of which is the part that it is named for.
const AUXILIARY: [&str; 17] = [
    "ik", "fk", "pole", "target", "ctrl", "control", "mch", "twist", "roll", "tweak", "end",
    "leaf", "top", "nub", "tip", "vb", "helper",
];
const FINGERS: [&str; 9] = [
    "finger", "fingers", "thumb", "index", "middle", "ring", "pinky", "little", "palm",
];
/// Words that add nothing at the end of a name. Daz calls a thigh `ThighBend`.
const FILLERS: [&str; 6] = ["bone", "jnt", "joint", "def", "bind", "bend"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Meaning {
    pub part: Option<Part>,
    pub side: Option<Side>,
    /// The place in a numbered chain, from 0: `spine_01` is the first, and Mixamo's `Spine1` the second.
    pub ordinal: usize,
    pub is_auxiliary: bool,
    pub is_finger: bool,
    pub is_heel: bool,
    /// The user's bone map gave it this meaning, which the shape never overrules.
    pub is_mapped: bool,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let mut meaning = Self::default();
        let mut rest = Vec::new();
        for word in words(name.rsplit([':', '|']).next().unwrap_or(name)) {
            if let Ok(number) = word.parse::<usize>() {
                meaning.ordinal = number.saturating_sub(word.starts_with('0').into());
            } else if let Some(side) = side_named(&word) {
                meaning.side = Some(side);
            } else {
                meaning.is_auxiliary |= AUXILIARY.contains(&word.as_str());
                meaning.is_finger |= FINGERS.contains(&word.as_str());
                meaning.is_heel |= word == "heel";
                meaning.ordinal = 0;
                rest.push(word);
            }
        }
        while rest.last().is_some_and(|last| FILLERS.contains(&&**last)) {
            rest.pop();
        }
        if meaning.is_auxiliary {
            return meaning;
        }
        // Prefixes are unbounded (`DEF`, `Bip01`, `CC_Base`), so the longest known ending decides.
        for start in 0..rest.len() {
            if let Some((part, side)) = part_named(&rest[start..].concat()) {
                meaning.part = Some(part);
                meaning.side = meaning.side.or(side);
                break;
            }
        }
        meaning
    }

    /// Whether it names that part, on neither side of the body.
    pub fn is_central(&self, part: Part) -> bool {
        self.part == Some(part) && self.side.is_none()
    }
}

fn side_named(word: &str) -> Option<Side> {
    match word {
        "l" | "left" => Some(Side::Left),
        "r" | "right" => Some(Side::Right),
        _ => None,
    }
}

/// Also reads a side written with no separator, as in `lefthand` and `handr`.
fn part_named(word: &str) -> Option<(Part, Option<Side>)> {
    ["", "left", "right", "l", "r"]
        .into_iter()
        .find_map(|side| {
            let bare = |text: Option<&str>| PARTS.get(text?).copied();
            let part = bare(word.strip_prefix(side)).or_else(|| bare(word.strip_suffix(side)))?;
            Some((part, side_named(side)))
        })
}

/// Splits at separators, at capitals and around numbers, into lower case.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |i| letters[i]);
        let after = letters.get(index + 1).copied().unwrap_or(' ');
        let starts_word = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
        if starts_word {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The name with no case and no separators.
pub fn folded(name: &str) -> String {
    words(name).concat()
}

/// The name with no case, separators or numbers.
pub fn stem(name: &str) -> String {
    folded(name).replace(char::is_numeric, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_hand_is_known_in_every_spelling() {
        for name in [
            "RightHand",
            "hand_r",
            "mixamorig:RightHand",
            "mixamorig1_RightHand",
            "DEF-hand.R",
            "Bip01 R Hand",
            "CC_Base_R_Hand",
            "J_Bip_R_Hand",
            "rHand",
            "RHand",
            "righthand",
            "HAND-R",
            "r_hand_jnt",
        ] {
            let meaning = Meaning::of(name);
            assert_eq!(
                (meaning.part, meaning.side),
                (Some(Part::Hand), Some(Side::Right)),
                "{name}"
            );
        }
    }

    #[test]
    fn controls_twists_and_fingers_are_no_part() {
        for name in [
            "ik_hand_r",
            "handIK.r",
            "lowerarm_twist_01_r",
            "RightHandIndex1",
            "HeadTop_End",
        ] {
            assert_eq!(Meaning::of(name).part, None, "{name}");
        }
    }

    #[test]
    fn spine_numbers_count_as_their_scheme_does() {
        let names = [
            "Spine",
            "spine_01",
            "Spine1",
            "DEF-spine.002",
            "Bip02 Spine",
        ];
        assert_eq!(names.map(|name| Meaning::of(name).ordinal), [0, 0, 1, 1, 0]);
    }
}
