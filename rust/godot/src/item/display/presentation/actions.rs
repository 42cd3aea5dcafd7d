//! Starts and ends actions: on the body, on the item's own players, or on both.

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;

use super::{Mode, Presentation};
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;
use crate::item::display::item_clips::{Found, ItemClips};

pub enum ActionRequest {
    Play(Play),
    Stop,
}

pub struct Play {
    pub source: ClipSource,
    pub fade_time: f32,
    pub speed: f64,
    pub is_additive: bool,
}

/// What plays an action's clip.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Player {
    Overlay,
    Additive,
    /// The body has no part in it.
    Item,
}

pub(super) struct Action {
    pub clip: Gd<Animation>,
    pub player: Player,
    pub item_clips: ItemClips,
    /// Of the main item's models.
    model_version: u64,
}

fn clock_of(clip: &Gd<Animation>) -> ActionClock {
    let is_looping = clip.get_loop_mode() != LoopMode::NONE;
    ActionClock::start(clip.get_length().into(), is_looping)
}

impl Presentation {
    /// Returns the clock of the action, if one has started.
    pub fn act(&mut self, request: ActionRequest) -> Option<ActionClock> {
        let (ActionRequest::Play(play), Some(host)) = (request, self.host()) else {
            self.interrupt_action();
            return None;
        };
        let mixer = self.setup.as_ref()?.body.mixer;
        let find = |this: &Self| Found::in_models(&this.main.models, &play.source, mixer);
        let found = find(self);
        let is_for_body = match (&play.source, &self.fitting) {
            (ClipSource::Named(_), Some(fitting)) => play.source.find(&fitting.body).is_ok(),
            _ => !found.owns(&play.source),
        };
        let of_item = found.clip();
        let on_body = match (is_for_body, &of_item) {
            (false, Some(_)) => None,
            _ => self.play_on_body(&play, host).unwrap_or_else(|problem| {
                let warning = format!("play_action()'s animation {problem}.");
                self.warnings.push(warning);
                None
            }),
        };
        let on_item = || of_item.map(|clip| (Player::Item, clock_of(&clip), clip));
        let (player, clock, clip) = on_body.or_else(on_item)?;
        // A player that has started the new clip is already fading the old one.
        self.end_action(|old| old != player);
        self.action = Some(Action {
            clip,
            player,
            // Ending the old action may have run the item's scripts.
            item_clips: find(self).start(),
            model_version: self.main.models.version(),
        });
        Some(clock.at_speed(play.speed))
    }

    fn play_on_body(
        &mut self,
        play: &Play,
        host: NodeRef<Node>,
    ) -> Result<Option<(Player, ActionClock, Gd<Animation>)>, String> {
        if !play.is_additive {
            let clock = (self.overlay).play_action(host, &play.source, play.fade_time)?;
            let started = clock.zip(self.overlay.action());
            return Ok(started.map(|(clock, clip)| (Player::Overlay, clock, clip)));
        }
        let (Mode::Automatic(_), Some(fitting)) = (&self.mode, &self.fitting) else {
            return Ok(None);
        };
        let clip = play.source.find(&fitting.body)?;
        (self.additive.get_or_insert_default())
            .play(fitting, &clip, play.fade_time)
            .map_err(|problem| problem.to_string())?;
        Ok(Some((Player::Additive, clock_of(&clip), clip)))
    }

    pub fn interrupt_action(&mut self) {
        self.end_action(|_| true);
    }

    fn end_action(&mut self, must_stop: impl Fn(Player) -> bool) {
        if let Some(action) = self.action.take() {
            if must_stop(action.player) {
                self.stop_on_body(action.player);
            }
            self.interrupted.push(action.clip);
        }
    }

    pub(super) fn finish_action(&mut self) -> Option<Gd<Animation>> {
        let action = self.action.take()?;
        self.stop_on_body(action.player);
        action.item_clips.finish();
        Some(action.clip)
    }

    fn stop_on_body(&mut self, player: Player) {
        match player {
            Player::Overlay => self.overlay.stop_action(),
            Player::Additive => self.additive.iter_mut().for_each(|it| it.stop()),
            Player::Item => {}
        }
    }

    /// An action also ends when its item goes, or the held pose beneath it.
    pub(super) fn check_action(&mut self) {
        let is_lost = |action: &Action| {
            action.model_version != self.main.models.version()
                || self.any_item().is_none()
                || (action.player == Player::Overlay && self.overlay.action().is_none())
        };
        if self.action.as_ref().is_some_and(is_lost) {
            self.interrupt_action();
        }
    }

    /// The actions that have been cut short since the last call.
    pub fn take_interrupted(&mut self) -> Vec<Gd<Animation>> {
        std::mem::take(&mut self.interrupted)
    }
}
