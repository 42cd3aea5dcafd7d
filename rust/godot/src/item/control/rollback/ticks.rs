//! A manual item's commands, its ticks, and its state as bytes.

use std::rc::Rc;

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use ride_and_wield_core::item::carry::reach_share;
use ride_and_wield_core::item::rollback::{Action, SavedItem, Status};
use ride_and_wield_core::item::state::DrawTimes;
use ride_and_wield_core::item::stowing::Activity;
use ride_and_wield_core::state_bytes::{MAX_STATE_BYTES, ShortName, StateBytes};

use super::Manual;
use super::announcing::Told;
use super::names::{Clips, NamedClip};
use crate::engine::frame_hooks;
use crate::engine::report::warn_once;
use crate::item::control::held_item::HeldItem;
use crate::item::control::listener::notify;
use crate::item::control::refresh::Stale;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::presentation::ActionRequest;

/// In seconds.
const MAX_STEP: f64 = 3600.0;

/// As if the character had holsters, so that a server with no model keeps the same time.
fn times_of(item: &Gd<Config>) -> DrawTimes {
    let handling = item.bind().handling();
    DrawTimes {
        draw: handling.draw_time,
        put_away: handling.put_away_time,
        reach_share: reach_share(handling.holster),
    }
}

impl HeldItem {
    pub fn is_manual(&self) -> bool {
        self.manual.borrow().is_some()
    }

    /// `None` on the physics clock. The closure must not reach game code.
    pub(super) fn with_manual<R>(&self, work: impl FnOnce(&mut Manual) -> R) -> Option<R> {
        self.manual.borrow_mut().as_deref_mut().map(work)
    }

    /// A running action ends. The items, and how far they have come, stay.
    pub fn set_manual(self: &Rc<Self>, is_manual: bool) {
        if !self.allows_thread() || self.is_manual() == is_manual {
            return;
        }
        self.request_action(ActionRequest::Stop);
        self.announce_now();
        let manual = is_manual.then(|| Manual {
            activity: self.state.borrow().activity(),
            told: Told::of(self),
            ..Manual::default()
        });
        if let Some(before) = self.manual.replace(manual.map(Box::new)) {
            self.state.borrow_mut().set_activity(before.activity);
            self.refresh(Stale::Item);
        }
        if let Some(component) = self.component_in_tree() {
            frame_hooks::start(component.upcast_ref());
            notify(|listener| listener.removed(&component));
            notify(|listener| listener.appeared(&component));
        }
    }

    /// Puts the wanted items in the hands that are free for them, which a refresh does on the physics clock.
    pub(in crate::item::control) fn settle_hands(&self) {
        let mut state = self.state.borrow_mut();
        let before = state.in_hands()[0].map(Gd::instance_id);
        state.switch_hands(times_of, true);
        state.forget_ready();
        let main = state.in_hands()[0];
        let aim_time = main.map_or(0.0, |item| item.bind().handling().aim_time);
        if state.is_leaving()
            || main.map(Gd::instance_id) != before
            || state.in_hands() == [None; 2]
        {
            self.with_manual(|manual| manual.actions.interrupt());
        }
        state.set_aim_time(aim_time);
    }

    /// An error is the warning for the component.
    pub fn advance(self: &Rc<Self>, seconds: f64) -> Result<(), &'static str> {
        if !self.allows_thread() {
            return Ok(());
        }
        let activity = self.with_manual(|manual| manual.activity);
        let activity = activity.ok_or("advance() did nothing. Set `clock` to CLOCK_MANUAL.")?;
        if !(0.0..=MAX_STEP).contains(&seconds) {
            return Err(
                "advance() did nothing. Give it the length of the tick, from 0 to 3600 seconds.",
            );
        }
        self.state.borrow_mut().set_activity(activity);
        // The second step takes the time that putting an item away has left over.
        for seconds in [seconds as f32, 0.0] {
            self.settle_hands();
            self.state.borrow_mut().advance_hands(seconds);
        }
        self.with_manual(|manual| manual.actions.advance(seconds as f32));
        self.refresh(Stale::Nothing);
        Ok(())
    }

    /// False on the physics clock.
    pub(in crate::item::control) fn keep_activity(&self, activity: Activity) -> bool {
        self.with_manual(|manual| manual.activity = activity)
            .is_some()
    }

    /// False on the physics clock.
    pub(in crate::item::control) fn keep_kick(self: &Rc<Self>, strength: f32) -> bool {
        let kept = self.with_manual(|manual| {
            manual.actions.kick();
            manual.kick = Some(strength);
        });
        kept.inspect(|()| self.refresh(Stale::Nothing)).is_some()
    }

    /// Returns whether an action has started.
    pub(in crate::item::control) fn act_manually(self: &Rc<Self>, request: &ActionRequest) -> bool {
        let action = match request {
            ActionRequest::Stop => self
                .with_manual(|manual| manual.actions.interrupt())
                .and(None),
            ActionRequest::Play(_)
                if self.state.borrow().is_leaving()
                    || self.state.borrow().in_hands() == [None; 2] =>
            {
                None
            }
            ActionRequest::Play(play) => {
                let found = self.clip(
                    |it| it.source == play.source,
                    |clips| clips.by_source(&play.source),
                );
                if found.is_none() {
                    self.component().inspect(|it| warn_once(it, "play_action()'s animation is not a clip of the character's mixer or of the item's scenes. Check the name, its library prefix and animation_mixer."));
                }
                found.map(|NamedClip { name, clip, .. }| Action {
                    clip: name,
                    speed: (play.speed as f32).max(f32::MIN_POSITIVE),
                    is_additive: play.is_additive,
                    length: if clip.get_loop_mode() == LoopMode::NONE {
                        clip.get_length()
                    } else {
                        f32::INFINITY
                    },
                    time: 0.0,
                    status: Status::Playing,
                })
            }
        };
        action.inspect(|action| _ = self.with_manual(|manual| manual.actions.start(*action)));
        self.refresh(Stale::Nothing);
        action.is_some()
    }

    /// A clip for the item in the main hand. The first search for one may run game code.
    fn clip(
        &self,
        is_it: impl Fn(&NamedClip) -> bool,
        search: impl FnOnce(&Clips) -> Option<NamedClip>,
    ) -> Option<NamedClip> {
        let item = self.state.borrow().in_hands()[0].cloned();
        self.with_manual(|manual| manual.names.known_clip(item.as_ref(), is_it))?
            .or_else(|| {
                let found = search(&Clips::of(&self.component()?, item))?;
                self.with_manual(|manual| manual.names.keep_clip(found.clone()));
                Some(found)
            })
    }

    pub(super) fn clip_called(&self, name: ShortName) -> Option<NamedClip> {
        self.clip(|it| it.name == name, |clips| clips.by_name(name))
    }

    /// The clip that is playing as of the last tick, or else as it is drawn.
    pub fn action_clip(&self) -> Option<Gd<Animation>> {
        match self.with_manual(|manual| manual.actions.playing()) {
            Some(action) => Some(self.clip_called(action?.clip)?.clip),
            None => self.snapshot().action.clone(),
        }
    }

    /// Empty on the physics clock.
    pub fn read_state(&self, component: &HeldItemComponent) -> PackedByteArray {
        let saved = self.with_manual(|manual| SavedItem {
            hands: self
                .state
                .borrow()
                .save(|item| manual.names.of_item(component, item)),
            actions: manual.actions,
        });
        let mut buffer = [0; MAX_STATE_BYTES];
        saved
            .and_then(|saved| saved.write(&mut buffer))
            .unwrap_or_default()
            .into()
    }

    /// An error is the warning for the component, and nothing has changed.
    pub fn write_state(
        self: &Rc<Self>,
        component: &Gd<HeldItemComponent>,
        bytes: &[u8],
    ) -> Result<(), &'static str> {
        if !self.allows_thread() {
            return Ok(());
        }
        let written = self.with_manual(|manual| {
            let saved = SavedItem::read(bytes).ok_or("`item_state` was not written, since the bytes are no item's state. Write only what an `item_state` of the same version of the addon gave.")?;
            let find = |name| manual.names.find_item(&component.bind(), name);
            let restored = self.state.borrow_mut().restore(&saved.hands, find, times_of);
            restored.ok_or("`item_state` was not written, since it has an item that is unknown here. List every item that the character may hold in `equippable_items`, on every peer.")?;
            manual.actions = saved.actions;
            Ok(())
        });
        written.unwrap_or(Err(
            "`item_state` was not written. Set `clock` to CLOCK_MANUAL.",
        ))?;
        self.list_for_frame();
        Ok(())
    }
}
