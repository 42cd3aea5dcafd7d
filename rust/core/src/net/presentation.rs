//! What a character shows beside its ride and its item: lasting values, and cues that happen once.

use serde::{Deserialize, Serialize};

use super::message::{ItemName, MAX_TAGS, are_short};

pub const MAX_CARRIED: usize = 8;
pub const MAX_CLIP_NAME_BYTES: usize = 120;
pub const MAX_ACTION_SPEED: f32 = 1000.0;
pub const MAX_KICK: f32 = 10.0;

/// The values of a held-item component that `replicate_presentation` sends, but for the aim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    pub tags: Vec<String>,
    pub is_aiming: bool,
    pub is_stowed: bool,
    /// 255 is the whole pose.
    pub weight: u8,
    pub off_hand: ItemName,
    pub carried: Vec<ItemName>,
}

/// A client changes one value at a time, so that it never undoes the server's change to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Tags(Vec<String>),
    Aiming(bool),
    Stowed(bool),
    Weight(u8),
    OffHand(ItemName),
    Carried(Vec<ItemName>),
}

impl Presentation {
    pub fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Tags(tags) => self.tags = tags,
            Edit::Aiming(is_aiming) => self.is_aiming = is_aiming,
            Edit::Stowed(is_stowed) => self.is_stowed = is_stowed,
            Edit::Weight(weight) => self.weight = weight,
            Edit::OffHand(item) => self.off_hand = item,
            Edit::Carried(items) => self.carried = items,
        }
    }

    pub fn into_edits(self) -> [Edit; 6] {
        [
            Edit::Tags(self.tags),
            Edit::Aiming(self.is_aiming),
            Edit::Stowed(self.is_stowed),
            Edit::Weight(self.weight),
            Edit::OffHand(self.off_hand),
            Edit::Carried(self.carried),
        ]
    }

    pub(super) fn is_sound(&self) -> bool {
        are_short(self.tags.iter(), MAX_TAGS) && self.carried.len() <= MAX_CARRIED
    }
}

impl Edit {
    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Tags(tags) => are_short(tags.iter(), MAX_TAGS),
            Self::Carried(items) => items.len() <= MAX_CARRIED,
            _ => true,
        }
    }
}

/// Clips are named as in the character's mixer or the item's own players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    Action {
        clip: String,
        speed: f32,
        is_additive: bool,
    },
    StopAction,
    Kick(f32),
    Seated {
        clip: String,
        holds: bool,
    },
    StopSeated,
}

impl Cue {
    /// Whether a peer that comes later must still be told.
    pub(super) fn lasts(&self) -> bool {
        matches!(self, Self::Action { .. } | Self::Seated { holds: true, .. })
    }

    /// Every cue but a kick ends the one before.
    pub(super) fn replaces_last(&self) -> bool {
        !matches!(self, Self::Kick(_))
    }

    pub(super) fn is_for_clients_to_give(&self) -> bool {
        matches!(self, Self::Action { .. } | Self::StopAction | Self::Kick(_))
    }

    pub fn is_sound(&self) -> bool {
        let is_name =
            |clip: &str| (1..=MAX_CLIP_NAME_BYTES).contains(&clip.len()) && !clip.contains('\0');
        match self {
            Self::Action { clip, speed, .. } => {
                is_name(clip) && *speed > 0.0 && *speed <= MAX_ACTION_SPEED
            }
            Self::Seated { clip, .. } => is_name(clip),
            Self::Kick(strength) => (0.0..=MAX_KICK).contains(strength),
            Self::StopAction | Self::StopSeated => true,
        }
    }
}

/// The cue that may still be showing on one node, and when it began.
#[derive(Default)]
pub(super) struct Lasting(Option<(Cue, f64)>);

impl Lasting {
    pub fn note(&mut self, cue: &Cue, began_at: f64) {
        if cue.replaces_last() {
            self.0 = cue.lasts().then(|| (cue.clone(), began_at));
        }
    }

    /// The cue, and its age in seconds.
    pub fn at(&self, now: f64) -> Option<(&Cue, f64)> {
        let (cue, began_at) = self.0.as_ref()?;
        Some((cue, now - began_at))
    }

    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }
}
