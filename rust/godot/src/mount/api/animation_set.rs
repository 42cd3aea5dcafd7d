//! The methods of `MountAnimationSet`.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::Situation;

use crate::engine::tags;
use crate::mount::animation::set_check;
use crate::mount::data;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::animation_set::MountAnimationSet;

#[godot_api(no_typed_signals)]
impl data::animation_set::MountAnimationSet {
    /// The entry of this set that wins for a phase, a side, a seat role and some tags, or null.
    /// `entry_tag` and `role` may be empty.
    #[func]
    fn find_entry(
        &self,
        phase_tag: StringName,
        #[opt(default = "")] entry_tag: StringName,
        #[opt(default = "")] role: StringName,
        #[opt(default = &PackedStringArray::new())] context_tags: PackedStringArray,
    ) -> Option<Gd<MountAnimationEntry>> {
        self.entry(self.best(&Situation {
            phase: tags::tag(&phase_tag)?,
            side: tags::tag(&entry_tag),
            role: tags::tag(&role),
            context: tags::set(&context_tags),
        })?)
    }

    /// What is wrong with the entries, each with its fix; empty if nothing is. It includes entries
    /// that can never win. Clips that are named by `animation_name` are checked when they play.
    #[func]
    pub fn validate(&self) -> PackedStringArray {
        set_check::problems(self, None)
            .iter()
            .map(GString::from)
            .collect()
    }
}
