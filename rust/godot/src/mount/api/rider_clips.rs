//! The parts of `RiderComponent` and `MountableComponent` that are about clips.

use godot::classes::SkeletonModifier3D;
use godot::prelude::*;

use crate::mount::animation::{preload, rider_model, riders, set_check};
use crate::mount::control::command::defer_signals;
use crate::mount::control::{ride_sync, seated_clips};
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::setup;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;
use crate::pose::body::Body;
use crate::pose::rig;

#[godot_api(secondary)]
impl RiderComponent {
    /// The entry of the transition's clip or of the seated pose, or null when there is none.
    #[func(gd_self)]
    fn get_active_entry(this: Gd<Self>) -> Option<Gd<MountAnimationEntry>> {
        riders::get(registry::rider_id(&this)?)?.active_entry()
    }

    /// The `Mount.Phase.Seated` entry for the seat that the rider is in, getting into or getting
    /// out of. Null on foot, or if none matches.
    #[func(gd_self)]
    fn resolve_seated_pose(this: Gd<Self>) -> Option<Gd<MountAnimationEntry>> {
        let rider = registry::rider_id(&this)?;
        let seat = read_world(|world| world.state(rider).seat())?;
        rider_model::seated_entry(rider, seat).map(|chosen| chosen.entry)
    }

    /// Plays a clip once over the seated pose, such as a flinch. [param animation] is an [Animation], or the name of a clip in the rider's mixer. Null stops the one that shows.
    ///
    /// With [param hold], as for a death, the hands let go of their targets and the last frame stays, in place of the slump of [member incapacitated]. It ends when the rider leaves the seat or stops being incapacitated.
    ///
    /// A clip that does not begin with the hips where they sit moves only the upper body. Returns false if the rider is not seated or the clip cannot play.
    ///
    /// On a server, a clip of the rider's mixer or null reaches every peer, and a held clip reaches late joiners too. Another [Animation], or a call on a client, plays on that peer alone.
    #[func(gd_self)]
    fn play_seated(this: Gd<Self>, animation: Variant, #[opt(default = false)] hold: bool) -> bool {
        registry::rider_id(&this)
            .is_some_and(|rider| seated_clips::play(rider, &animation, hold).is_some())
    }

    /// The instance of the seat's [member MountSeat3D.anim_layer], from Attach to Detach, or null.
    #[func(gd_self)]
    fn get_seat_layer(this: Gd<Self>) -> Option<Gd<SkeletonModifier3D>> {
        riders::get(registry::rider_id(&this)?)?.seat_layer()
    }

    /// The bone that was found for each role of [SkeletonProfileHumanoid] that the addon poses, as in `{&"Hips": &"pelvis"}`. A role with no bone has an empty name. Empty with no skeleton.
    #[func(gd_self)]
    fn get_found_bones(this: Gd<Self>) -> VarDictionary {
        let Some(actor) = setup::actor_of(&this) else {
            return VarDictionary::new();
        };
        let (settings, skeleton) = (this.bind().rig_settings(&actor), this.bind().skeleton.get());
        let skeleton = Body::find(&actor.upcast(), skeleton, None).skeleton;
        settings.warn_of_bone_map(&this, skeleton);
        rig::found_bones(skeleton, &settings)
    }

    // Private: a method costs no memory as a listener, where a closure would for each rider.
    #[func(gd_self)]
    fn _follow_model(mut this: Gd<Self>) {
        let animation = registry::rider_id(&this).and_then(riders::get);
        if animation.is_some_and(|animation| animation.has_lost_skeleton()) {
            this.bind_mut().find_model_again();
        }
    }
}

impl RiderComponent {
    pub fn preload_clips(&mut self) {
        self.preloaded = preload::for_rider(&self.base(), self.animation_set.as_ref());
    }

    pub fn pose_again(&mut self) {
        defer_signals(self, |this| {
            registry::rider_id(this)
                .into_iter()
                .for_each(ride_sync::refresh)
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
        let mut warnings = set_check::warnings(set.as_ref(), body.as_ref());
        if let Some((actor, skeleton)) =
            setup::actor_of(this).zip(body.and_then(|it| it.skeleton.get()))
        {
            let problem = this.bind().rig_settings(&actor).bone_map_problem(&skeleton);
            warnings.extend(problem.as_ref().map(GString::from));
        }
        warnings
    }

    /// Waits for `_ready`, since a scene that is being loaded may not have its model yet.
    pub fn check_bone_map(this: &Gd<Self>) {
        if this.is_instance_valid()
            && this.is_node_ready()
            && this.bind().bone_map.is_some()
            && let Some(actor) = setup::actor_of(this)
        {
            let (settings, skeleton) =
                (this.bind().rig_settings(&actor), this.bind().skeleton.get());
            settings.warn_of_bone_map(this, Body::find(&actor.upcast(), skeleton, None).skeleton);
        }
    }

    pub fn find_model_again(&mut self) {
        if let Some(animation) = registry::rider_id(&self.to_gd()).and_then(riders::get) {
            animation.forget_model();
        }
        self.pose_again();
    }
}
