//! Brings the display up to date with the item's state, and then emits the signals.
//!
//! Showing an item runs the game's scripts, which may call straight back in. Such a call changes
//! the state at once and marks the display stale, and the outer call then goes round again.

use std::rc::{Rc, Weak};

use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::carry::reach_share;
use ride_and_wield_core::item::state::{DrawTimes, Times};

use super::held_item::HeldItem;
use super::listener::notify;
use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn_once;
use crate::engine::signal_queue::value;
use crate::engine::threads;
use crate::item::data::component::{HeldItemComponent, SECOND_COMPONENT};
use crate::item::data::edits;
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, Reading};
use crate::item::display::in_hand::VisibleItem;
use crate::item::display::presentation::{Frame, Presentation};
use crate::pose::{Skipped, Step, detail};

/// How often an item's scripts may change the item in one call before the rest is not shown.
const MAX_ROUNDS: u32 = 64;

/// Further down a chain of handlers than this, only the last item that is equipped is shown. A loop
/// would otherwise instantiate an item's scenes for each signal until it is cut off.
const MAX_SHOWN_DEPTH: u32 = 64;

/// How much of the display is out of date. Each value includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    #[default]
    Nothing,
    Tags,
    Item,
    Body,
}

struct HeldStep(Weak<HeldItem>);

impl Step for HeldStep {
    fn run(&self, host: NodeRef<Node>, delta: f64) {
        if let Some(held) = self.0.upgrade() {
            held.pose(host, delta, None);
        }
    }

    fn skip(&self, host: NodeRef<Node>, delta: f64, why: Skipped) {
        if let Some(held) = self.0.upgrade() {
            held.pose(host, delta, Some(why));
        }
    }
}

/// The item's clocks after a step.
struct Clocks {
    action: Option<ActionClock>,
    /// Whether a hand was drawing or putting away before the step.
    was_moving: bool,
}

impl HeldItem {
    /// Updates the display, then gives the warnings and the signals. Runs game code.
    /// On the manual clock that waits for the frame, unless the body has changed.
    pub fn refresh(self: &Rc<Self>, stale: Stale) {
        if !self.allows_thread() {
            return;
        }
        if self.is_manual() {
            self.settle_hands();
            self.list_for_frame();
            if stale < Stale::Body {
                return self.mark_stale(stale);
            }
        }
        self.refresh_now(stale);
    }

    pub(super) fn refresh_now(self: &Rc<Self>, stale: Stale) {
        self.mark_stale(stale);
        let Ok(mut presentation) = self.presentation.try_borrow_mut() else {
            return;
        };
        let clip_before = self.snapshot().clip.clone();
        let mut max_stale = Stale::Nothing;
        for _ in 0..MAX_ROUNDS {
            let stale = match self.stale.take() {
                Stale::Nothing => break,
                // Changing an array in place is not counted as an edit, so compare the config now.
                Stale::Tags if self.is_item_edited() => Stale::Item,
                stale => stale,
            };
            max_stale = max_stale.max(stale);
            self.update_display(&mut presentation, stale);
        }
        let mut warnings = presentation.take_warnings();
        drop(presentation);
        if self.stale.take() != Stale::Nothing {
            warnings.push(format!("An item's scripts changed the item {MAX_ROUNDS} times in a row, so the last change is not shown. Do not equip from an item's _ready()."));
        }
        let clip = self.snapshot().clip.clone();
        if clip != clip_before && self.is_live.get() {
            self.signals
                .push(self.component_id(), "held_pose_changed", [value(clip)]);
        }
        if self.is_live.get() {
            let ready = self.state.borrow_mut().take_ready();
            for item in ready.into_iter().flatten() {
                self.signals
                    .push(self.component_id(), "item_ready", [value(item)]);
            }
        }

        let has_shown_item = || max_stale >= Stale::Item && self.is_live.get();
        if has_shown_item() {
            notify(|listener| listener.before_signals(self));
        }
        for warning in warnings {
            self.component()
                .inspect(|component| warn_once(component, warning));
        }
        self.emit_signals();
        if has_shown_item() {
            notify(|listener| listener.after_signals(self));
        }
    }

    /// Shows an item that has just been equipped.
    pub(super) fn refresh_item(self: &Rc<Self>) {
        if self.signals.depth() > MAX_SHOWN_DEPTH && !self.is_manual() {
            self.mark_stale(Stale::Item);
        } else {
            self.refresh(Stale::Item);
        }
    }

    /// Whether this thread may change the item. If not, it warns.
    pub(super) fn allows_thread(&self) -> bool {
        threads::may_use(self.component_id())
    }

    pub(super) fn mark_stale(&self, stale: Stale) {
        self.stale.update(|before| before.max(stale));
    }

    fn read_items(&self) -> [Option<Box<Reading>>; 2] {
        [self.item(), self.off_hand_item()].map(|item| Some(Box::new(item?.bind().reading())))
    }

    fn is_item_edited(&self) -> bool {
        *self.reading.borrow() != self.read_items()
    }

    fn update_display(self: &Rc<Self>, presentation: &mut Presentation, stale: Stale) {
        presentation.catch_up();
        match self.component_in_tree().filter(|_| self.is_live.get()) {
            None => {
                self.state.borrow_mut().finish_moves();
                presentation.show([None, None], NodeRef::default());
                presentation.take_off_skeleton();
            }
            Some(component) if stale >= Stale::Item => {
                self.edits_seen.set(edits::count());
                let node = NodeRef::to(&component).upcast();
                presentation.has_automatic_detail =
                    component.bind().pose_detail == detail::AUTOMATIC;
                presentation.request_pose();
                if stale == Stale::Body || presentation.needs_fitting() {
                    self.fit_to_body(presentation, &component);
                }
                self.switch_hands(presentation);
                self.show_item(presentation, node);
            }
            Some(_) => {}
        }
        let tags = self.state.borrow().active_tags();
        let action = self.pending.borrow_mut().action.take();
        let (progress, is_moving) = (
            self.state.borrow().progress(),
            self.state.borrow().is_moving(),
        );
        presentation.set_progress(progress, is_moving, &self.controls());
        if self.state.borrow().is_leaving() {
            presentation.interrupt_action();
        }
        presentation.choose_pose(&tags, || Rc::new(HeldStep(Rc::downgrade(self))));
        if let Some(request) = action {
            let clock = presentation.act(request);
            self.has_action_started.set(clock.is_some());
            if let Some(clock) = clock {
                self.state.borrow_mut().start_action(clock);
            }
        }
        let emits_now = !self.is_manual();
        for clip in presentation
            .take_interrupted()
            .into_iter()
            .filter(|_| emits_now)
        {
            self.signals
                .push(self.component_id(), "action_interrupted", [value(clip)]);
        }
        self.snapshot.replace(presentation.snapshot());
        self.outcome.set(presentation.outcome());
        let times = Times {
            aim: self.snapshot().handling.aim_time,
            lower: self.snapshot().transition_time as f32,
        };
        self.state.borrow_mut().set_times(times);
        if self.snapshot().action.is_none() {
            self.state.borrow_mut().stop_action();
        }
    }

    fn fit_to_body(
        self: &Rc<Self>,
        presentation: &mut Presentation,
        component: &Gd<HeldItemComponent>,
    ) {
        let setup = component.bind().setup();
        let actor = setup.body.actor.get();
        self.list_under(actor.as_ref());
        if actor.is_some_and(|actor| self.is_second_on(&actor)) {
            presentation.warn(SECOND_COMPONENT);
        }
        let held = Rc::downgrade(self);
        presentation.fit_to(&setup, move || {
            if let Some(held) = held.upgrade().filter(|held| held.component().is_some()) {
                held.refresh(Stale::Body);
            }
        });
        self.snapshot.replace(presentation.snapshot());
    }

    fn switch_hands(&self, presentation: &mut Presentation) {
        let has_holsters = presentation.has_skeleton();
        let times_of = |item: &Gd<Config>| {
            let handling = item.bind().handling();
            DrawTimes {
                draw: handling.draw_time,
                put_away: handling.put_away_time,
                reach_share: reach_share(handling.holster) * f32::from(has_holsters),
            }
        };
        let is_posed = presentation.is_posing();
        let started = match self.is_manual() {
            true => std::mem::take(&mut self.pending.borrow_mut().started_moves),
            false => self.state.borrow_mut().switch_hands(times_of, is_posed),
        };
        // The main hand comes last, so that the body follows it if both start together.
        for hand in [1, 0].into_iter().filter(|&hand| started[hand]) {
            presentation.start_move(hand);
        }
    }

    fn show_item(&self, presentation: &mut Presentation, component: NodeRef<Node>) {
        let [before, _] = self.reading.replace(self.read_items());
        if let (Some(preview), Some(before), Some(after)) = (
            &mut *self.preview.borrow_mut(),
            before,
            &self.reading.borrow()[0],
        ) {
            preview.follow(&before.look, &after.look);
        }
        let mut pending = self.pending.borrow_mut();
        // The old item is still in the hand while it goes down.
        let is_changing = self.state.borrow().is_changing();
        let is_new_item = !is_changing && std::mem::take(&mut pending.is_new_item);
        if std::mem::take(&mut pending.must_place) || is_new_item {
            presentation.forget_places();
        }
        if is_new_item {
            presentation.mark_new_item();
        }
        drop(pending);
        let [main, off] = self.state.borrow().in_hands().map(|item| item.cloned());
        let preview = self
            .preview
            .borrow()
            .clone()
            .filter(|_| main == self.item());
        let visible = |item: Option<Gd<Config>>, preview| {
            Some(VisibleItem {
                item: item?,
                preview,
            })
        };
        presentation.show([visible(main, preview), visible(off, None)], component);

        let carried = self.component().map(|component| component.bind().carried());
        let carried: Vec<_> = carried
            .into_iter()
            .flatten()
            .map(|(_, item)| item)
            .collect();
        presentation.show_carried(&carried, [self.item(), self.off_hand_item()]);
    }

    /// Poses the character, with no time passing. Runs game code.
    pub fn pose_now(self: &Rc<Self>) {
        if !self.allows_thread() {
            return;
        }
        let skeleton = self.snapshot().fitting.as_ref().map(|it| it.body.skeleton);
        if let Some(skeleton) = skeleton {
            detail::pose_now(skeleton);
        } else if let Ok(presentation) = self.presentation.try_borrow_mut() {
            presentation.float(&self.controls());
            drop(presentation);
            self.step_motion(0.0);
            self.apply_motion();
        }
    }

    /// Time passes for the draws, the sights and the action, whether or not a pose follows.
    fn step_clocks(&self, delta: f64) -> Clocks {
        let mut state = self.state.borrow_mut();
        let was_moving = state.is_moving();
        state.advance_lowering(delta as f32);
        let is_manual = self.is_manual();
        if !is_manual {
            state.advance_hands(delta as f32);
        }
        Clocks {
            action: state.advance_action(if is_manual { 0.0 } else { delta }),
            was_moving,
        }
    }

    /// Runs one frame. The skeleton's modifier calls it, or automatic detail does.
    fn pose(self: &Rc<Self>, host: NodeRef<Node>, delta: f64, skipped: Option<Skipped>) {
        let Ok(mut presentation) = self.presentation.try_borrow_mut() else {
            return;
        };
        let Clocks { action, was_moving } = self.step_clocks(delta);
        match skipped {
            None => self.step_motion(delta),
            Some(why) => self.skip_motion(delta, why),
        }
        let controls = self.controls();
        if skipped == Some(Skipped::Unseen)
            && action.is_none()
            && !was_moving
            && self.edits_seen.get() == edits::count()
            && presentation.pass_quietly(delta, controls.weight)
        {
            return;
        }
        let frame = Frame {
            delta,
            controls,
            action,
            moves: was_moving.then(|| self.state.borrow().progress()),
            skipped,
        };
        let finished = presentation.pose(host, &frame);
        if was_moving && self.state.borrow().has_news() {
            self.mark_stale(Stale::Item);
        }
        self.outcome.set(presentation.outcome());
        if presentation.has_skeleton_changed() {
            self.mark_stale(Stale::Body);
        }
        drop(presentation);
        if skipped.is_none() {
            self.apply_motion();
        }
        if let Some(clip) = finished {
            self.snapshot.borrow_mut().action = None;
            if !self.is_manual() {
                self.signals
                    .push(self.component_id(), "action_finished", [value(clip)]);
            }
            self.mark_stale(Stale::Tags);
        }
        if self.edits_seen.replace(edits::count()) != edits::count() && self.is_item_edited() {
            self.mark_stale(Stale::Item);
        }
        // Handlers may add or free modifiers, which the skeleton is still going through.
        if self.stale.get() != Stale::Nothing {
            self.later(|held| held.refresh(Stale::Nothing));
        }
    }

    /// Emits the signals that wait, unless they are still being deferred.
    pub fn emit_signals(self: &Rc<Self>) {
        if self.signals.is_held() && !self.signals.is_empty() {
            return self.later(Self::emit_signals);
        }
        let on_loop = |component: &Gd<Node>, _: &str| {
            warn_once(
                component,
                "Its signals' handlers set each other off without end, so the rest were dropped. Do not change the item or the tags on every signal.",
            );
        };
        self.signals.emit_all(on_loop, || {
            if self.stale.get() != Stale::Nothing {
                self.refresh(Stale::Nothing);
            }
        });
    }
}
