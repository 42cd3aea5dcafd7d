//! The methods of `HeldItemComponent` for sights and recoil.

use godot::prelude::*;

use crate::item::data::component::HeldItemComponent;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// How far the sights have come up, from 0 to 1, for the game's own zoom. 0 with no item in the hand.
    #[func]
    fn get_aim_amount(&self) -> f32 {
        self.held().controls().aim_amount
    }
}
