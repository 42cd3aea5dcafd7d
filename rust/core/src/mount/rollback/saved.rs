//! A rider's state as plain numbers. Seats other than the first are indexes into the same mount.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Counts;
use crate::mount::approach::Progress;
use crate::mount::turns::GLANCE;
use crate::mount::{ClipKey, Doorway, Manner, Turn};
use crate::rigid::Rigid;
use crate::state_bytes::{ShortName, StateBytes};

/// In metres from the seat or the mount.
const MAX_DISTANCE: f32 = 1e6;
/// In metres a second. A little over the most that `approach_speed` may be.
const MAX_SPEED: f32 = 101.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRide {
    pub counts: Counts,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Outside,
    Seated {
        seat: SeatName,
        entered_at: Option<Vec3>,
    },
    Approaching(SavedApproach),
    Waiting(SavedWait),
    Moving(SavedMove),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatName {
    pub mount: ShortName,
    pub index: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedApproach {
    pub seat: SeatName,
    pub entry_index: u8,
    pub next_seat: Option<u16>,
    pub tags: ShortName,
    pub displaces: bool,
    pub turn: Option<SavedTurn>,
    pub direction: Vec3,
    pub velocity: Vec3,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWait {
    pub seat: SeatName,
    pub entered_at: Option<Vec3>,
    /// The seat that owns the entry point, and its index there.
    pub entry_point: (u16, u8),
    pub is_named: bool,
    pub tags: ShortName,
    pub turn: SavedTurn,
}

/// A [`Turn`] without its doorway, which follows from the entry point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTurn {
    ticket: u16,
    is_far: bool,
    until_glance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMove {
    pub recipe: Recipe,
    pub entered_at: Option<Vec3>,
    pub elapsed: f32,
    pub has_crossed: bool,
    pub has_door_open: bool,
}

/// All that was chosen when a transition began. Any peer can make its plan again from this and the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub seat: SeatName,
    pub leg: Leg,
    pub manner: Manner,
    pub clip: Option<ClipKey>,
    pub duration: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Leg {
    Enter {
        entry_index: u8,
        next_seat: Option<u16>,
        start: Place,
    },
    Shuffle {
        from: u16,
    },
    Exit {
        /// The seat that owns the entry point, and its index there.
        entry_point: Option<(u16, u8)>,
        spot: Place,
    },
}

/// A place in a seat's frame, with 16 bits for each part of its rotation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    position: Vec3,
    rotation: [[u8; 2]; 4],
}

impl From<Rigid> for Place {
    fn from(place: Rigid) -> Self {
        let pack = |part: f32| ((part * f32::from(i16::MAX)).round() as i16).to_le_bytes();
        Self {
            position: place.position,
            rotation: place.rotation.to_array().map(pack),
        }
    }
}

impl From<Place> for Rigid {
    fn from(place: Place) -> Self {
        let parts = place.rotation.map(|part| i16::from_le_bytes(part).into());
        Self::new(place.position, Quat::from_array(parts).normalize())
    }
}

impl From<Turn> for SavedTurn {
    fn from(turn: Turn) -> Self {
        Self {
            ticket: turn.ticket,
            is_far: turn.is_far,
            until_glance: turn.until_glance,
        }
    }
}

impl SavedTurn {
    pub fn at(self, doorway: Doorway) -> Turn {
        Turn {
            doorway,
            ticket: self.ticket,
            is_far: self.is_far,
            until_glance: self.until_glance,
        }
    }

    fn is_sound(&self) -> bool {
        (0.0..=GLANCE).contains(&self.until_glance)
    }
}

/// False for NaN too.
fn is_near(place: Vec3) -> bool {
    place.length() <= MAX_DISTANCE
}

impl Recipe {
    fn is_sound(&self) -> bool {
        let is_sound = |place: Place| is_near(place.position) && place.rotation != [[0; 2]; 4];
        let has_sound_leg = match self.leg {
            Leg::Enter { start, .. } => is_sound(start) && self.manner != Manner::Bail,
            Leg::Shuffle { from } => from != self.seat.index && self.manner == Manner::Usual,
            Leg::Exit { spot, .. } => is_sound(spot),
        };
        has_sound_leg && (0.0..=f32::MAX).contains(&self.duration)
    }
}

impl StateBytes for SavedRide {
    fn is_sound(&self) -> bool {
        let has_sound_stage = match self.stage {
            Stage::Outside => true,
            Stage::Seated { entered_at, .. } => entered_at.is_none_or(is_near),
            Stage::Approaching(walk) => {
                walk.turn.is_none_or(|turn| turn.is_sound())
                    && walk.direction.length() < 1.01
                    && walk.velocity.length() < MAX_SPEED
                    && walk.progress.is_finite()
            }
            Stage::Waiting(wait) => wait.entered_at.is_none_or(is_near) && wait.turn.is_sound(),
            Stage::Moving(moving) => {
                moving.recipe.is_sound()
                    && moving.entered_at.is_none_or(is_near)
                    && (0.0..=moving.recipe.duration).contains(&moving.elapsed)
            }
        };
        has_sound_stage && self.counts.last_cause().is_some()
    }
}
