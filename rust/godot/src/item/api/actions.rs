//! The methods of `HeldItemComponent` that play clips over the held pose, and stow the items.

use godot::classes::Animation;
use godot::prelude::*;

use crate::engine::report::warn_once;
use crate::item::control::HeldItem;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::HeldItemComponent;
use crate::item::display::presentation::{ActionRequest, Play};

const MAX_SPEED: f64 = 1000.0;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// Fades a reload, a shot or the like in over the held pose; the aim still applies. `animation`
    /// is an [Animation] or the name of one in the character's mixer. A looping clip plays until
    /// [method stop_action]. Returns false if the clip cannot play, or there is no held pose.
    ///
    /// `speed` is a multiple of the clip's own. With `additive`, the clip's motion from its first frame
    /// is added to the pose, so that one shot works over every pose. An [AnimationPlayer] in the item's
    /// scenes plays its clip of the same name in step, even if the character has none.
    #[func(gd_self)]
    fn play_action(
        this: Gd<Self>,
        animation: Variant,
        #[opt(default = 1.0)] speed: f64,
        #[opt(default = false)] additive: bool,
    ) -> bool {
        if !(speed > 0.0 && speed <= MAX_SPEED) {
            warn_once(
                &this,
                format!("play_action() did nothing. Give it a speed above 0, up to {MAX_SPEED}."),
            );
            return false;
        }
        let Some(source) = ClipSource::in_argument(&animation) else {
            warn_once(
                &this,
                "play_action() needs an Animation or the name of one. Check its argument.",
            );
            return false;
        };
        let fade_time = this.bind().action_fade_time();
        HeldItem::of(&this).request_action(ActionRequest::Play(Play {
            source,
            fade_time,
            speed,
            is_additive: additive,
        }))
    }

    /// Fades out the clip that [method play_action] started.
    #[func(gd_self)]
    fn stop_action(this: Gd<Self>) {
        HeldItem::of(&this).request_action(ActionRequest::Stop);
    }

    /// Puts both hands' items away until [method unstow], for a ladder, a swim or a cutscene.
    /// [member item] stays as it is, and one that has a `holster` shows there.
    #[func(gd_self)]
    fn stow(this: Gd<Self>) {
        HeldItem::of(&this).set_stowed(true);
    }

    /// Undoes [method stow]. The items stay away for as long as a seat stows them too.
    #[func(gd_self)]
    fn unstow(this: Gd<Self>) {
        HeldItem::of(&this).set_stowed(false);
    }

    /// The clip that [method play_action] is playing, or null.
    #[func(gd_self)]
    fn get_action_animation(this: Gd<Self>) -> Option<Gd<Animation>> {
        HeldItem::of(&this).action_clip()
    }
}
