//! `HeldPoseEntry`: one tagged pose of an item.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::config::HeldPose;

use super::clip_source::ClipSource;
use super::edits;
use crate::engine::tags;

/// A pose in which an item is held while a tag is active.
///
/// List these in [member NativeFirstPersonItemConfig.held_poses].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HeldPoseEntry {
    /// The tag that selects this pose, such as `State.Aiming`. A tag beneath it, such as
    /// `State.Aiming.Scoped`, selects it too.
    #[export]
    tag: StringName,
    /// Among the matching entries the highest priority wins, and on a tie the first. Default 0.
    #[export]
    priority: i64,
    /// The clip, which loops from its start.
    #[export]
    animation: Option<Gd<Animation>>,
    /// The name of a clip in the character's own mixer. Used when [member animation] is empty.
    #[export]
    animation_name: StringName,
}

#[godot_api]
impl IResource for HeldPoseEntry {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }
}

impl HeldPoseEntry {
    pub fn read(&self, index: usize) -> HeldPose<ClipSource> {
        HeldPose {
            index,
            tag: tags::tag(&self.tag),
            priority: self.priority,
            clip: ClipSource::of(&self.animation, &self.animation_name),
        }
    }
}
