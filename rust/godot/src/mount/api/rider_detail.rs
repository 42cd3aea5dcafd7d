//! The part of `RiderComponent` that saves work in a crowd.

use godot::prelude::*;

use crate::engine::enums::script_enum;
use crate::engine::{report, threads};
use crate::mount::control::command::defer_signals;
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::setup;
use crate::pose::body::Body;
use crate::pose::detail;

script_enum!(RiderComponent.PoseDetail {
    /// The rider is posed in every frame, seen or not.
    const DETAIL_FULL: i32 = detail::FULL;
    /// A rider who is far from every camera is posed less often, and without fingers. One that no camera sees is not posed. Transitions and their events keep their time.
    const DETAIL_AUTOMATIC: i32 = detail::AUTOMATIC;
});

#[godot_api(secondary)]
impl RiderComponent {
    /// Poses the character now, at full detail, with its item and the game's own modifiers. Call it before testing the hit boxes of a rider with [constant DETAIL_AUTOMATIC]. No time passes by it, and it does nothing from within the skeleton's own update.
    #[func(gd_self)]
    fn update_pose(this: Gd<Self>) {
        if threads::may_use(Some(this.instance_id()))
            && let Some(actor) = setup::actor_of(&this)
        {
            let (skeleton, mixer) = (this.bind().skeleton, this.bind().animation_mixer);
            detail::pose_now(Body::find(&actor.upcast(), skeleton.get(), mixer.get()).skeleton);
        }
    }
}

impl RiderComponent {
    pub(super) fn change_pose_detail(&mut self, pose_detail: i32) {
        if matches!(pose_detail, detail::FULL | detail::AUTOMATIC) {
            self.pose_detail = pose_detail;
            self.pose_again();
        } else {
            defer_signals(self, |this| report::warn_once(this, detail::UNKNOWN_VALUE));
        }
    }
}
