//! Actions that are known by their clip's name, which is all that other peers get.

use std::rc::Rc;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationMixer, AnimationPlayer};
use godot::prelude::*;

use super::held_item::HeldItem;
use super::refresh::Stale;
use crate::engine::node_ref::descendants;
use crate::item::data::clip_source::{ClipSource, names_on_item};
use crate::item::display::presentation::{ActionRequest, Play};

/// An action with less than this left, in seconds of its clip, is not worth joining.
const LAST_MOMENT: f64 = 0.001;

impl HeldItem {
    /// Whether an item is in a hand, and is not on its way out.
    pub fn is_ready_to_act(&self) -> bool {
        let state = self.state.borrow();
        self.is_live.get() && !state.is_changing() && state.in_hands() != [None; 2]
    }

    /// Puts the items in the hands with no draw.
    pub fn skip_draws(self: &Rc<Self>) {
        self.state.borrow_mut().finish_moves();
        self.refresh(Stale::Item);
    }

    pub fn has_skeleton(&self) -> bool {
        self.snapshot().fitting.is_some()
    }

    /// The character's mixer, then the players of the main item's models.
    fn mixers(&self) -> impl Iterator<Item = Gd<AnimationMixer>> + use<> {
        let snapshot = self.snapshot();
        let own = (snapshot.fitting.as_ref()).and_then(|fitting| fitting.body.mixer.get());
        let roots = [snapshot.world.root, snapshot.first_person.root];
        let of_item = (roots.into_iter())
            .filter_map(|root| root.get())
            .flat_map(|root| descendants::<AnimationPlayer>(&root));
        own.into_iter().chain(of_item.map(Gd::upcast))
    }

    pub fn name_of_clip(&self, clip: &Gd<Animation>) -> Option<String> {
        let mut names = self.mixers().map(|mixer| mixer.find_animation(clip));
        Some(names.find(|name| !name.is_empty())?.to_string())
    }

    pub fn clip_named(&self, name: &str) -> Option<Gd<Animation>> {
        names_on_item(name).find_map(|name| {
            let mixer = self.mixers().find(|mixer| mixer.has_animation(name))?;
            mixer.get_animation(name)
        })
    }

    /// Plays an action that began `age` seconds ago, unless it is over. `None` if there is no such clip.
    pub fn join_action(
        self: &Rc<Self>,
        name: &str,
        speed: f64,
        is_additive: bool,
        age: f64,
    ) -> Option<()> {
        let clip = self.clip_named(name)?;
        let is_over = age > 0.0
            && clip.get_loop_mode() == LoopMode::NONE
            && age * speed + LAST_MOMENT >= f64::from(clip.get_length());
        if is_over {
            self.request_action(ActionRequest::Stop);
            return Some(());
        }
        let play = Play {
            source: ClipSource::Named(name.into()),
            fade_time: self.component()?.bind().action_fade_time(),
            speed,
            is_additive,
        };
        if self.request_action(ActionRequest::Play(play)) && age > 0.0 {
            self.state.borrow_mut().advance_action(age);
        }
        Some(())
    }
}
