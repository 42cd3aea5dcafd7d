//! Once in each drawn frame, shows the manual items as they now are, and emits their signals.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::rollback::Actions;

use crate::engine::frame_hooks;
use crate::engine::signal_queue::value;
use crate::item::control::held_item::HeldItem;
use crate::item::control::refresh::Stale;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::presentation::{ActionRequest, Play};

thread_local! {
    static CHANGED: RefCell<Vec<Weak<HeldItem>>> = RefCell::default();
}

#[derive(Default, PartialEq)]
struct Hand {
    item: Option<Gd<Config>>,
    in_hand: Option<Gd<Config>>,
    is_up: bool,
}

/// An item as scripts and the display know it.
#[derive(Default)]
pub(super) struct Told {
    hands: [Hand; 2],
    is_moving: bool,
    is_aiming: bool,
    actions: Actions,
    /// Of the action that was heard to start. Its item may be gone by the time that it ends.
    clip: Option<Gd<Animation>>,
    is_listed: bool,
}

impl Told {
    pub fn of(held: &HeldItem) -> Self {
        let state = held.state.borrow();
        let hand = |index: usize| Hand {
            item: [state.item(), state.off_hand_item()][index].cloned(),
            in_hand: state.in_hands()[index].cloned(),
            is_up: state.are_ready()[index],
        };
        Self {
            hands: [0, 1].map(hand),
            is_moving: state.is_moving(),
            is_aiming: state.is_aiming(),
            ..Self::default()
        }
    }
}

pub fn is_idle() -> bool {
    CHANGED.with_borrow(Vec::is_empty)
}

/// Run it before the skeletons are posed.
pub fn announce() {
    for held in CHANGED.take().iter().filter_map(Weak::upgrade) {
        held.announce_now();
    }
}

impl HeldItem {
    pub(in crate::item::control) fn list_for_frame(self: &Rc<Self>) {
        if self.with_manual(|manual| std::mem::replace(&mut manual.told.is_listed, true))
            == Some(false)
        {
            CHANGED.with_borrow_mut(|changed| changed.push(Rc::downgrade(self)));
            frame_hooks::wake();
        }
    }

    pub(super) fn announce_now(self: &Rc<Self>) -> Option<()> {
        let mut told = self.with_manual(|manual| std::mem::take(&mut manual.told))?;
        let mut now = Told::of(self);
        self.tell_of_hands(&told, &now);
        let time = self.tell_of_actions(&mut told);
        (now.actions, now.clip) = (told.actions, told.clip);
        self.with_manual(|manual| {
            manual.told = Told {
                is_listed: manual.told.is_listed,
                ..now
            }
        });
        if self.stale.get() != Stale::Nothing || !self.signals.is_empty() {
            self.refresh_now(Stale::Nothing);
        }
        self.state.borrow_mut().catch_up_action(time?.into());
        Some(())
    }

    fn tell_of_hands(&self, told: &Told, now: &Told) {
        if (&told.hands, told.is_moving) != (&now.hands, now.is_moving) {
            self.mark_stale(Stale::Item);
        } else if told.is_aiming != now.is_aiming {
            self.mark_stale(Stale::Tags);
        }
        let (item, previous) = (&now.hands[0].item, &told.hands[0].item);
        if item != previous {
            self.preview.take();
            self.pending.borrow_mut().is_new_item = true;
            self.signals.push(
                self.component_id(),
                "item_changed",
                [value(item.clone()), value(previous.clone())],
            );
        }
        let progress = self.state.borrow().progress();
        for (index, (told, now)) in told.hands.iter().zip(&now.hands).enumerate() {
            let is_new = told.in_hand != now.in_hand;
            self.pending.borrow_mut().started_moves[index] |= is_new && progress[index].reach < 1.0;
            if now.is_up && (is_new || !told.is_up) && self.is_live.get() {
                self.signals.push(
                    self.component_id(),
                    "item_ready",
                    [value(now.in_hand.clone())],
                );
            }
        }
    }

    /// Returns the time that the display's action should have reached.
    fn tell_of_actions(self: &Rc<Self>, told: &mut Told) -> Option<f32> {
        let (actions, kick) = self.with_manual(|manual| (manual.actions, manual.kick))?;
        let news = actions.take_news(&mut told.actions);
        if news.has_kicked {
            self.kick(kick.unwrap_or(1.0));
        }
        let mut time = actions.playing().map(|action| action.time);
        for (name, has_finished) in news.ended {
            let clip = told
                .clip
                .take()
                .or_else(|| Some(self.clip_called(name)?.clip));
            let signal = if has_finished {
                "action_finished"
            } else {
                "action_interrupted"
            };
            clip.inspect(|clip| {
                self.signals
                    .push(self.component_id(), signal, [value(clip.clone())])
            });
            match has_finished {
                true => time = time.or(Some(f32::MAX)),
                false => self.show_action(ActionRequest::Stop),
            }
        }
        if let Some(action) = news.started
            && let Some(found) = self.clip_called(action.clip)
        {
            told.clip = Some(found.clip);
            self.show_action(ActionRequest::Play(Play {
                source: found.source,
                fade_time: self.component()?.bind().action_fade_time(),
                speed: action.speed.into(),
                is_additive: action.is_additive,
            }));
        }
        time
    }

    fn show_action(&self, request: ActionRequest) {
        self.pending.borrow_mut().action = Some(request);
        self.mark_stale(Stale::Tags);
    }
}
