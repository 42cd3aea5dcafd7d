//! `UpperBodySolveSettings`: which bones take the held pose, the aim and the hand IK.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use ride_and_wield_core::item::settings::{DEFAULT_PITCH_SPREAD, SolveSettings};

use super::edits;
use super::solve_entries::{HandIKBonePair, PitchBoneWeight};
use crate::engine::node_ref::filled_slots;
use crate::engine::object_array::ObjectArray;

/// Which bones take an item's held pose, its aim and its hand IK.
///
/// The defaults fit any humanoid. A bone name that the skeleton lacks is looked up by its role, so
/// `LeftUpperArm`, `upperarm_l` and `LeftArm` all find the same bone.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct UpperBodySolveSettings {
    base: Base<Resource>,
    /// The held pose moves this bone and all under it. Empty: the first bone above the hips.
    #[export_group(name = "Branch")]
    #[export]
    branch_root: StringName,
    /// Over how many bones the weight ramps from the root up to 1. Default 0: full weight at once.
    #[export(range = (0.0, 8.0, 1.0, or_greater))]
    branch_depth: i64,
    /// Blends the branch in the skeleton's space, so that swaying hips do not swing the aim.
    /// Default true.
    #[export]
    #[init(val = true)]
    mesh_space_rotation: bool,
    /// Whether the upper body turns to [member HeldItemComponent.aim_pitch] and its `aim_yaw`. Default true.
    #[export_group(name = "Pitch")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    pitch_enabled: bool,
    /// The share of the aim that the body takes, from 0 to 1. Default 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    pitch_alpha: f64,
    /// How the aim is shared out. The bones that carry the item always add up to the whole angle.
    #[export]
    #[init(val = default_spread())]
    bone_weights: ObjectArray<PitchBoneWeight>,
    /// Whether hands are kept on the item. Default true.
    #[export_group(name = "Hand IK")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    hand_ik_enabled: bool,
    /// The strength of the hand IK, from 0 to 1. Default 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    hand_ik_alpha: f64,
    /// Hands and their target bones. Empty: the off hand keeps the place that the held pose gives
    /// it relative to the item's hand, if the two are near enough to be gripping one item.
    #[export]
    hand_ik_bones: ObjectArray<HandIKBonePair>,
}

fn default_spread() -> ObjectArray<PitchBoneWeight> {
    let entry = |(bone, weight): (&str, f64)| {
        Gd::from_object(PitchBoneWeight {
            bone: bone.into(),
            weight,
        })
    };
    DEFAULT_PITCH_SPREAD.into_iter().map(entry).collect()
}

#[godot_api]
impl UpperBodySolveSettings {
    /// The problems with these settings, each naming its field; empty when they are valid. An item
    /// with invalid settings is solved with the defaults.
    #[func]
    fn validate(&self) -> PackedStringArray {
        self.read().problems().iter().map(GString::from).collect()
    }

    /// Sets [member pitch_enabled].
    #[func]
    fn set_pitch_enabled(&mut self, enabled: bool) {
        self.pitch_enabled = enabled;
        edits::note();
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member hand_ik_enabled].
    #[func]
    fn set_hand_ik_enabled(&mut self, enabled: bool) {
        self.hand_ik_enabled = enabled;
        edits::note();
        self.base_mut().notify_property_list_changed();
    }
}

#[godot_api]
impl IResource for UpperBodySolveSettings {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_used = match property.property_name.to_string().as_str() {
            "pitch_alpha" | "bone_weights" => self.pitch_enabled,
            "hand_ik_alpha" | "hand_ik_bones" => self.hand_ik_enabled,
            _ => true,
        };
        if !is_used {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

impl UpperBodySolveSettings {
    pub fn read(&self) -> SolveSettings {
        let weights = filled_slots(&self.bone_weights).map(|(index, entry)| {
            let entry = entry.bind();
            (index, entry.bone.to_string(), entry.weight)
        });
        let pairs = filled_slots(&self.hand_ik_bones).map(|(index, pair)| {
            let pair = pair.bind();
            (
                index,
                pair.hand_bone.to_string(),
                pair.target_bone.to_string(),
            )
        });
        SolveSettings {
            branch_root: self.branch_root.to_string(),
            branch_depth: self.branch_depth,
            mesh_space_rotation: self.mesh_space_rotation,
            pitch_enabled: self.pitch_enabled,
            pitch_alpha: self.pitch_alpha,
            bone_weights: weights.collect(),
            hand_ik_enabled: self.hand_ik_enabled,
            hand_ik_alpha: self.hand_ik_alpha,
            hand_ik_bones: pairs.collect(),
        }
    }
}
