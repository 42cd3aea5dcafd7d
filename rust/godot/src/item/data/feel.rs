//! `ItemFeel`: how an item moves in the hands.

use godot::prelude::*;
use ride_and_wield_core::item::config::number_problem;

use super::edits;

/// How an item sways, bobs and recoils.
///
/// A new one needs no tuning. Assign it to [member NativeFirstPersonItemConfig.feel].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ItemFeel {
    /// How far the item lags behind a turn of the view, and tilts in a strafe, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = 1.0)]
    pub sway: f64,
    /// How far the item bobs with the steps, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = 1.0)]
    pub bob: f64,
    /// How far [method HeldItemComponent.kick] throws the item back and up, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = 1.0)]
    pub recoil: f64,
}

#[godot_api]
impl IResource for ItemFeel {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}

impl ItemFeel {
    /// Each problem starts with the name of its field.
    pub fn problems(&self) -> Vec<String> {
        [
            ("sway", self.sway),
            ("bob", self.bob),
            ("recoil", self.recoil),
        ]
        .into_iter()
        .filter_map(|(field, value)| number_problem(field, value, 0.0..=10.0))
        .collect()
    }
}
