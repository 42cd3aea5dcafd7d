//! The entries of the two lists in `UpperBodySolveSettings`.

use godot::prelude::*;

use super::edits;

/// One bone's share of the aim, for [member UpperBodySolveSettings.bone_weights].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct PitchBoneWeight {
    /// The bone's name, or its name in any common humanoid scheme, such as `Chest` or `spine_02`.
    #[export]
    pub bone: StringName,
    /// Relative to the other weights; they need not add up to 1. Default 1.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub weight: f64,
}

#[godot_api]
impl IResource for PitchBoneWeight {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}

/// A hand and the bone that it follows, for [member UpperBodySolveSettings.hand_ik_bones].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HandIKBonePair {
    /// The hand that is moved, by bending its elbow and shoulder.
    #[export]
    pub hand_bone: StringName,
    /// The bone whose position and rotation the hand takes, such as a grip bone under the other hand.
    #[export]
    pub target_bone: StringName,
}

#[godot_api]
impl IResource for HandIKBonePair {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}
