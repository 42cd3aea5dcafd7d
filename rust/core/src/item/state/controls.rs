//! What a character's state asks of its pose and its view in one frame.

use crate::item::aim::Aim;

/// The amounts run from 0 to 1, and are already eased.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    pub aim: Aim,
    /// How far the sights have come up to the eye.
    pub aim_amount: f32,
    /// How far the item is lowered for a sprint, or by the game.
    pub lowered: f32,
    /// Scales the whole held pose, and the aim with it.
    pub weight: f32,
    /// How far the main item and the off hand's have come up from their holsters. 1 for an empty hand.
    pub drawn: f32,
    pub off_drawn: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            aim: Aim::default(),
            aim_amount: 0.0,
            lowered: 0.0,
            weight: 1.0,
            drawn: 1.0,
            off_drawn: 1.0,
        }
    }
}
