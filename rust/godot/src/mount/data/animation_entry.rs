//! `MountAnimationEntry`: one clip, and the situations that it is for.

use godot::classes::Animation;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use ride_and_wield_core::mount::clip::EntryRule;
use ride_and_wield_core::tag::builtin;

use super::event::MountEvent;
use super::tag_query::MountTagQuery;
use super::warp_window::MountWarpWindow;
use crate::engine::object_array::ObjectArray;
use crate::engine::tags;

pub const DEFAULT_BLEND: f32 = 0.2;
pub const DEFAULT_ATTACH_FRACTION: f32 = 0.55;

/// One clip of a [MountAnimationSet], and the situations that it is for.
///
/// Of the entries that match, the most specific wins: a side scores 8, a role 4 and a query 2.
/// Ties go to [member priority], then to the first in the set.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountAnimationEntry {
    base: Base<Resource>,
    /// `Mount.Phase.Enter`, `.Exit`, `.Shuffle` or `.Seated`. An entry with none never matches.
    /// A seated entry loops for as long as the rider sits.
    #[export]
    #[var(set)]
    pub phase_tag: StringName,
    /// The sides that this entry is for, such as `Mount.Entry.Left`. Empty: any side. On a shuffle
    /// the side is the one that the rider moves towards. A seated rider has no side.
    #[export]
    pub entry_tags: PackedStringArray,
    /// The seat roles that this entry is for, such as `Mount.Role.Driver`. Empty: any role.
    #[export]
    pub role_tags: PackedStringArray,
    /// A condition on the rider's, the mount's and the request's tags together. A seated entry does
    /// not see the request's. Empty: always passes.
    #[export]
    pub context_query: Option<Gd<MountTagQuery>>,
    /// Breaks ties between equally specific entries: the highest wins. Default 0.
    #[export]
    pub priority: i32,

    #[export_group(name = "Clip")]
    /// The clip. It is never changed.
    #[export]
    pub animation: Option<Gd<Animation>>,
    /// With no [member animation]: the name of a clip in the rider's own mixer, so that one set
    /// serves many rigs.
    #[export]
    pub animation_name: StringName,
    /// With neither of those: the path of an [Animation] file. It is loaded in the background when
    /// a node that uses the set enters the tree.
    #[export(file = "*.res,*.tres,*.anim")]
    pub animation_path: GString,
    /// The name of a marker in the clip to start from. Events before it are skipped.
    #[export]
    pub start_section: StringName,
    /// How fast the clip plays. Default 1.
    #[export(range = (0.01, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub play_rate: f32,
    /// How long the clip takes to fade in, in seconds. On a get-in with no warp windows, the rider
    /// also moves onto the entry point in this time. Default 0.2.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = DEFAULT_BLEND)]
    pub blend_in: f32,
    /// How long the clip takes to fade out when no other clip follows it, in seconds. Default 0.2.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = DEFAULT_BLEND)]
    pub blend_out: f32,

    #[export_group(name = "Transition")]
    /// When the rider attaches, or on a get-out detaches, as a share of the part played. Used only
    /// if no event says when. Default 0.55.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = DEFAULT_ATTACH_FRACTION)]
    pub attach_fraction: f32,
    /// Notifies and windows. They are merged with the clip's markers that are named as tags, and
    /// with its method keys that call `notify_mount_event`.
    #[export]
    pub events: ObjectArray<MountEvent>,
    /// Bends the clip's root motion so that the rider lands on the seat. Off, the clip plays as
    /// authored and the rider snaps to the seat on attaching. Default on.
    #[export]
    #[init(val = true)]
    pub use_motion_warping: bool,
    /// The parts of the clip that must land on the entry point or the seat. Empty: a get-in warps
    /// to the seat by the clip's end, and a get-out to the exit spot by the time it detaches.
    #[export]
    pub warp_windows: ObjectArray<MountWarpWindow>,
}

#[godot_api]
impl MountAnimationEntry {
    /// Sets [member phase_tag].
    #[func]
    fn set_phase_tag(&mut self, phase_tag: StringName) {
        let was_seated = self.is_seated();
        self.phase_tag = phase_tag;
        if was_seated != self.is_seated() {
            self.base_mut().notify_property_list_changed();
        }
    }
}

#[godot_api]
impl IResource for MountAnimationEntry {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        const FOR_TRANSITIONS: [&str; 4] = [
            "attach_fraction",
            "events",
            "use_motion_warping",
            "warp_windows",
        ];
        let is_named = |name: &&str| property.property_name == *name;
        if FOR_TRANSITIONS.iter().any(is_named) && self.is_seated() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

impl MountAnimationEntry {
    pub fn is_seated(&self) -> bool {
        tags::tag(&self.phase_tag).as_ref() == Some(&builtin::PHASE_SEATED)
    }

    pub fn rule(&self) -> EntryRule {
        let query = self.context_query.as_ref();
        EntryRule {
            phase: tags::tag(&self.phase_tag),
            sides: tags::set(&self.entry_tags),
            roles: tags::set(&self.role_tags),
            query: query
                .map(|query| query.bind().to_query())
                .unwrap_or_default(),
            priority: self.priority,
        }
    }

    /// How messages name the entry at `index` of its set.
    pub fn label(&self, index: usize) -> String {
        match self.base().get_name() {
            name if !name.is_empty() => format!("entry {index} (\"{name}\")"),
            _ if !self.phase_tag.is_empty() => format!("entry {index} ({})", self.phase_tag),
            _ => format!("entry {index}"),
        }
    }
}
