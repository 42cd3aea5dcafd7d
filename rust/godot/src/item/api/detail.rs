//! The part of `HeldItemComponent` that saves work in a crowd.

use godot::prelude::*;

use crate::engine::report::warn_once;
use crate::item::control::{HeldItem, Stale};
use crate::item::data::component::HeldItemComponent;
use crate::pose::detail;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// The character is posed in every frame, seen or not.
    #[constant]
    const DETAIL_FULL: i32 = detail::FULL;
    /// A character who is far from every camera is posed less often, and without fingers. One that no
    /// camera sees is not posed. Actions and draws keep their time.
    #[constant]
    const DETAIL_AUTOMATIC: i32 = detail::AUTOMATIC;

    /// Poses the character now, at full detail, with its seat and the game's own modifiers, and puts the
    /// items in its hands. Call it before reading a muzzle or testing the hit boxes of a character with
    /// [constant DETAIL_AUTOMATIC], or just after changing the aim. No time passes by it, and it does
    /// nothing from within the skeleton's own update.
    #[func(gd_self)]
    fn update_pose(this: Gd<Self>) {
        HeldItem::of(&this).pose_now();
    }
}

impl HeldItemComponent {
    pub(super) fn change_pose_detail(&mut self, pose_detail: i32) {
        if matches!(pose_detail, detail::FULL | detail::AUTOMATIC) {
            self.pose_detail = pose_detail;
            self.changed(Stale::Item);
        } else {
            self.defer_signals(|this| warn_once(&this, detail::UNKNOWN_VALUE));
        }
    }
}
