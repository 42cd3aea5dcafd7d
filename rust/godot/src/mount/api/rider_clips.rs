//! The parts of `RiderComponent` and `MountableComponent` that are about clips.

use godot::classes::SkeletonModifier3D;
use godot::prelude::*;

use crate::mount::animation::soft_load::Preloaded;
use crate::mount::animation::{presentation, rider_model};
use crate::mount::control::lifecycle::defer_signals;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::animation_set;
use crate::mount::query::setup;
use crate::mount::state::{registry, with};
use crate::mount::{MountableComponent, RiderComponent};
use crate::pose::body::Body;

#[godot_api(secondary)]
impl RiderComponent {
    /// The addon plays clips and postures over the character's own animation.
    #[constant]
    const PLAYBACK_AUTOMATIC: i32 = 0;
    /// The addon plays no clip and no posture, and leaves the game to act on [signal clip_started].
    /// Timing, events and motion warping still run.
    #[constant]
    pub const PLAYBACK_MANUAL: i32 = 1;

    /// The entry of the transition's clip or of the seated pose, or null when there is none.
    #[func(gd_self)]
    fn get_active_entry(this: Gd<Self>) -> Option<Gd<MountAnimationEntry>> {
        presentation::animation_of(registry::rider_id(&this)?)?.active_entry()
    }

    /// The `Mount.Phase.Seated` entry for the seat that the rider is in, getting into or getting
    /// out of. Null on foot, or if none matches.
    #[func(gd_self)]
    fn resolve_seated_pose(this: Gd<Self>) -> Option<Gd<MountAnimationEntry>> {
        let rider = registry::rider_id(&this)?;
        let seat = with(|runtime| runtime.world.state(rider).seat())?;
        rider_model::seated_entry(rider, seat).map(|chosen| chosen.entry)
    }

    /// The instance of the seat's [member MountSeat3D.anim_layer], from Attach to Detach, or null.
    #[func(gd_self)]
    fn get_seat_layer(this: Gd<Self>) -> Option<Gd<SkeletonModifier3D>> {
        presentation::animation_of(registry::rider_id(&this)?)?.seat_layer()
    }

    // Private: a method costs no memory as a listener, where a closure would for each rider.
    #[func(gd_self)]
    fn _follow_model(mut this: Gd<Self>) {
        let animation = registry::rider_id(&this).and_then(presentation::animation_of);
        if animation.is_some_and(|animation| animation.has_lost_skeleton()) {
            this.bind_mut().find_model_again();
        }
    }
}

impl RiderComponent {
    pub fn preload_clips(&mut self) {
        let mut preloaded = Preloaded::for_node(&self.base(), self.animation_set.as_ref());
        preloaded.add_project_default(&self.base());
        self.preloaded = preloaded;
    }

    pub fn pose_again(&mut self) {
        defer_signals(self, |this| {
            registry::rider_id(this)
                .into_iter()
                .for_each(presentation::refresh)
        });
    }

    pub fn clip_warnings(this: &Gd<Self>) -> Vec<GString> {
        let (set, skeleton, mixer) = {
            let settings = this.bind();
            (
                settings.animation_set.clone(),
                settings.skeleton.get(),
                settings.animation_mixer.get(),
            )
        };
        let body = setup::actor_of(this).map(|actor| Body::find(&actor.upcast(), skeleton, mixer));
        animation_set::warnings(set.as_ref(), body.as_ref())
    }

    pub fn find_model_again(&mut self) {
        if let Some(animation) =
            registry::rider_id(&self.to_gd()).and_then(presentation::animation_of)
        {
            animation.forget_model();
        }
        self.pose_again();
    }
}

impl MountableComponent {
    pub fn preload_clips(&mut self) {
        self.preloaded = Preloaded::for_node(&self.base(), self.animation_set.as_ref());
    }

    pub fn pose_riders_again(&mut self) {
        defer_signals(self, |this| {
            if let Some(mount) = registry::mount_id(this) {
                let riders: Vec<_> = with(|runtime| runtime.world.occupants(mount).collect());
                riders.into_iter().for_each(presentation::refresh);
            }
        });
    }
}
