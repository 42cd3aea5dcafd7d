//! The methods of `HeldItemComponent` that play clips over the held pose.

use godot::classes::Animation;
use godot::prelude::*;

use crate::engine::report::warn_once;
use crate::item::control::HeldItem;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::HeldItemComponent;
use crate::item::display::presentation::ActionRequest;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// Fades a reload, a shot or the like in over the held pose; the aim still applies. `animation`
    /// is an [Animation] or the name of one in the character's mixer. A looping clip plays until
    /// [method stop_action]. Returns false if the clip cannot play, or there is no held pose.
    #[func(gd_self)]
    fn play_action(this: Gd<Self>, animation: Variant) -> bool {
        let Some(source) = ClipSource::in_argument(&animation) else {
            warn_once(
                &this,
                "play_action() needs an Animation or the name of one. Check its argument.",
            );
            return false;
        };
        let fade_time = Some(this.bind().action_blend_time as f32).filter(|time| time.is_finite());
        HeldItem::of(&this).request_action(ActionRequest::Play {
            source,
            fade_time: fade_time.unwrap_or(0.0),
        })
    }

    /// Fades out the clip that [method play_action] started.
    #[func(gd_self)]
    fn stop_action(this: Gd<Self>) {
        HeldItem::of(&this).request_action(ActionRequest::Stop);
    }

    /// The clip that [method play_action] is playing, or null.
    #[func]
    fn get_action_animation(&self) -> Option<Gd<Animation>> {
        self.held().snapshot().action.clone()
    }
}
