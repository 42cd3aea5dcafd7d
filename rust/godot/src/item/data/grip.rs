//! `ItemGrip`: one handle of an item.

use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Handle, Place};

use super::edits;
use crate::engine::convert::ToCore;

/// Where a hand holds an item.
///
/// It is given in the item's frame, in which -Z is where the item points and +Y is up, so one grip
/// fits every rig. Assign it to [member NativeFirstPersonItemConfig.main_grip] or
/// [member NativeFirstPersonItemConfig.off_grip].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ItemGrip {
    /// The centre of the handle, inside the closed fist, in metres.
    #[export(range = (-1.0, 1.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    pub position: Vector3,
    /// Euler angles in radians, as on a [Node3D]. The handle runs along the grip's +Y, thumb end up,
    /// and the knuckles face its -Z. Zero is a pistol's grip.
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    pub rotation: Vector3,
    /// Half the handle's thickness, in metres. The fingers close until they meet it. Default 0.018.
    #[export(range = (0.0, 0.1, 0.001, or_greater, suffix = "m"))]
    #[init(val = Handle::DEFAULT_RADIUS)]
    pub radius: f32,
    /// Whether the index finger lies forward, as on a trigger.
    #[export]
    pub trigger: bool,
}

#[godot_api]
impl IResource for ItemGrip {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}

impl ItemGrip {
    pub fn read(&self) -> Handle {
        Handle {
            place: Place {
                position: self.position.to_core(),
                angles: self.rotation.to_core(),
            },
            radius: self.radius,
            has_trigger: self.trigger,
        }
    }
}
