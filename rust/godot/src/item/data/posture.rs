//! `HoldPosture`: a hold of the game's own.

use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{CustomHold, Place};

use super::edits;
use crate::engine::convert::{ToCore, ToEngine};

/// Where an item is held, for a hold that needs no clip.
///
/// Positions are measured from the point between the shoulders, in arm lengths, so that one posture
/// fits every rig: +X is to the right, +Y is up and -Z is ahead. A left-handed character mirrors
/// them. Assign it to [member NativeFirstPersonItemConfig.custom_hold].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HoldPosture {
    /// Where the main grip is while the item is held at the ready, in arm lengths.
    #[export_group(name = "Ready", prefix = "ready_")]
    #[export]
    #[init(val = CustomHold::DEFAULT.ready.position.to_engine())]
    ready_position: Vector3,
    /// How the item is turned from the aim at [member ready_position]: Euler angles in radians, as on a [Node3D].
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[init(val = CustomHold::DEFAULT.ready.angles.to_engine())]
    ready_rotation: Vector3,
    /// Where the main grip is while [member HeldItemComponent.aiming] is on, in arm lengths.
    #[export_group(name = "Aimed", prefix = "aimed_")]
    #[export]
    #[init(val = CustomHold::DEFAULT.aimed.position.to_engine())]
    aimed_position: Vector3,
    /// How the item is turned from the aim at [member aimed_position]: Euler angles in radians, as on a [Node3D].
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[init(val = CustomHold::DEFAULT.aimed.angles.to_engine())]
    aimed_rotation: Vector3,
    /// Where the main grip is while the tag `State.Sprinting` or `State.Lowered` is active, in arm lengths.
    #[export_group(name = "Lowered", prefix = "lowered_")]
    #[export]
    #[init(val = CustomHold::DEFAULT.lowered.position.to_engine())]
    lowered_position: Vector3,
    /// How the item is turned from the aim at [member lowered_position]: Euler angles in radians, as on a [Node3D].
    #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
    #[init(val = CustomHold::DEFAULT.lowered.angles.to_engine())]
    lowered_rotation: Vector3,
}

#[godot_api]
impl IResource for HoldPosture {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}

impl HoldPosture {
    pub fn read(&self) -> CustomHold {
        let place = |position: Vector3, rotation: Vector3| Place {
            position: position.to_core(),
            angles: rotation.to_core(),
        };
        CustomHold {
            ready: place(self.ready_position, self.ready_rotation),
            aimed: place(self.aimed_position, self.aimed_rotation),
            lowered: place(self.lowered_position, self.lowered_rotation),
        }
    }
}
