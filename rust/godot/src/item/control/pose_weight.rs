//! What scales the whole held pose: the game's `pose_weight`, and going limp.

use super::held_item::HeldItem;

impl HeldItem {
    /// The property's value. `controls` has the weight that is shown.
    pub fn pose_weight(&self) -> f32 {
        self.state.borrow().pose_weight()
    }

    pub fn set_limp(&self, is_limp: bool) {
        self.state.borrow_mut().set_limp(is_limp);
    }
}
