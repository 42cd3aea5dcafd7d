//! `FramingAnchor`: a point of the viewmodel that framing keeps in view.

use godot::prelude::*;

use crate::item::data::edits;

/// A bone, or the item, for [member FirstPersonCameraProfile.anchors].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FramingAnchor {
    /// The bone's name, or its name in any common humanoid scheme. Empty: the item.
    #[export]
    pub bone: StringName,
    /// Relative to the other anchors' weights. Default 1.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub weight: f64,
}

#[godot_api]
impl IResource for FramingAnchor {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}
