//! The methods of `HeldItemComponent` for sights and recoil.

use godot::prelude::*;

use crate::engine::report::warn_once;
use crate::item::control::HeldItem;
use crate::item::data::component::HeldItemComponent;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// How far the sights have come up, from 0 to 1, for the game's own zoom. 0 with no item in the hand.
    #[func]
    fn get_aim_amount(&self) -> f32 {
        self.held().controls().aim_amount
    }

    /// Throws the item back and its muzzle up, with the hands and the trunk, as a shot does. It
    /// settles by itself. The item's [ItemFeel] says how far and for how long; with none, the
    /// defaults do. `strength` runs from 0 to 10, and quick kicks pile up. Other peers see it with [member replicate_presentation].
    #[func(gd_self)]
    fn kick(this: Gd<Self>, #[opt(default = 1.0)] strength: f32) {
        if strength >= 0.0 && strength.is_finite() {
            HeldItem::of(&this).request_kick(strength);
        } else {
            warn_once(
                &this,
                "kick() did nothing. Give it a finite strength, 0 or more.",
            );
        }
    }
}
