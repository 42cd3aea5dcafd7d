//! `MountPosture`: a seated pose made of a few directions.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::{LimbDirections, Posture};

use crate::engine::convert::{ToCore, ToEngine};

/// A pose for any humanoid, given as a direction for each limb. It needs no clip and no bone names.
///
/// Assign it to a [MountSeat3D]'s `custom_posture`. Directions are the rider's own: +X is right,
/// +Y is up and -Z is forward. Their length does not matter, and a zero one leaves that part as it
/// is at rest. The hips are lowered until the feet are on the floor. A new one sits.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountPosture {
    base: Base<Resource>,
    /// The trunk, from the hips towards the neck.
    #[export]
    #[init(val = Posture::SIT.spine.to_engine())]
    spine: Vector3,

    #[export_group(name = "Left", prefix = "left_")]
    /// From the left shoulder to the elbow.
    #[export]
    #[init(val = Posture::SIT.arms[0].upper.to_engine())]
    left_upper_arm: Vector3,
    /// From the left elbow to the wrist.
    #[export]
    #[init(val = Posture::SIT.arms[0].lower.to_engine())]
    left_forearm: Vector3,
    /// From the left hip to the knee.
    #[export]
    #[init(val = Posture::SIT.legs[0].upper.to_engine())]
    left_thigh: Vector3,
    /// From the left knee to the ankle.
    #[export]
    #[init(val = Posture::SIT.legs[0].lower.to_engine())]
    left_shin: Vector3,

    #[export_group(name = "Right", prefix = "right_")]
    /// From the right shoulder to the elbow.
    #[export]
    #[init(val = Posture::SIT.arms[1].upper.to_engine())]
    right_upper_arm: Vector3,
    /// From the right elbow to the wrist.
    #[export]
    #[init(val = Posture::SIT.arms[1].lower.to_engine())]
    right_forearm: Vector3,
    /// From the right hip to the knee.
    #[export]
    #[init(val = Posture::SIT.legs[1].upper.to_engine())]
    right_thigh: Vector3,
    /// From the right knee to the ankle.
    #[export]
    #[init(val = Posture::SIT.legs[1].lower.to_engine())]
    right_shin: Vector3,
}

#[godot_api]
impl IResource for MountPosture {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        // The value is stored only after this returns, so the signal waits.
        if self.base().has_connections("changed") {
            self.base_mut().call_deferred("emit_changed", &[]);
        }
        false
    }
}

impl MountPosture {
    pub fn directions(&self) -> Posture {
        let limb = |upper: Vector3, lower: Vector3| LimbDirections {
            upper: upper.to_core(),
            lower: lower.to_core(),
        };
        Posture {
            spine: self.spine.to_core(),
            arms: [
                limb(self.left_upper_arm, self.left_forearm),
                limb(self.right_upper_arm, self.right_forearm),
            ],
            legs: [
                limb(self.left_thigh, self.left_shin),
                limb(self.right_thigh, self.right_shin),
            ],
        }
    }
}
