//! `MountEvent`: a notify, or a window of two, at a time in a clip.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// A moment in a mount clip, or with [member end_tag] a window.
///
/// `Mount.Event.Attach`, `.Detach`, `.Finished`, `.DoorOpen` and `.DoorClose` drive the transition.
/// Those and any tag of your own come through the `mount_event` signal of the rider and the mount.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountEvent {
    base: Base<Resource>,
    /// The tag that fires at [member time].
    #[export]
    pub tag: StringName,
    /// When it fires, in seconds of the clip, whatever the play rate.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    pub time: f32,
    /// Makes this a window. Once the window has opened, this tag fires exactly once: at
    /// [member end_time], or when the transition is cut short.
    #[export]
    #[var(set)]
    pub end_tag: StringName,
    /// When the window closes, in seconds of the clip.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    pub end_time: f32,
}

#[godot_api]
impl MountEvent {
    /// Sets [member end_tag].
    #[func]
    fn set_end_tag(&mut self, end_tag: StringName) {
        let is_reshaped = self.end_tag.is_empty() != end_tag.is_empty();
        self.end_tag = end_tag;
        if is_reshaped {
            self.base_mut().notify_property_list_changed();
        }
    }
}

#[godot_api]
impl IResource for MountEvent {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "end_time" && self.end_tag.is_empty() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}
