//! One character's held item: what is wanted, what is shown, and the loop that makes them agree.
//!
//! Showing an item runs the game's scripts, which may call straight back in. Such a call changes
//! what is wanted at once and marks the presentation stale; whoever is working on it goes round again.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::rc::{Rc, Weak};

use godot::classes::{Animation, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::tag::TagSet;
use ride_and_wield_core::view::lens::LensOverride;

use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn_once;
use crate::item::api::component::HeldItemComponent;
use crate::item::api::tuning;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::edits;
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, Reading};
use crate::item::data::look::Look;
use crate::item::display::fitting::Fitting;
use crate::item::display::item_model::HolderNodes;
use crate::item::display::overlay::Outcome;
use crate::item::display::presentation::{Presentation, Wanted};
use crate::view::View;

/// How often handlers may set one another off in one call before the rest is dropped.
const MAX_ROUNDS: usize = 64;

pub const SECOND_COMPONENT: &str = "The actor already has a HeldItemComponent, and seats and the first-person view use only that one. Remove this one, or set its actor to another node.";

thread_local! {
    /// In the order in which they came. An actor should have only one.
    static BY_ACTOR: RefCell<HashMap<InstanceId, Vec<Weak<HeldItem>>>> = RefCell::default();
}

/// Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    #[default]
    Nothing,
    Tags,
    Item,
    Body,
}

#[derive(Default)]
pub struct Wish {
    pub item: Option<Gd<Config>>,
    pub is_new_item: bool,
    pub preview: Option<Look>,
    /// Whether to undo the game's own moves of the holders.
    pub must_place: bool,
    pub is_stowed: bool,
    pub tags: TagSet,
    pub extra_tags: TagSet,
    /// A clip to play with its fade time, or a stop.
    pub action: Option<Option<(ClipSource, f32)>>,
}

/// A copy of the presentation's state, which scripts can read while that is being worked on.
#[derive(Clone, Default)]
pub struct Shown {
    pub fitting: Option<Rc<Fitting>>,
    pub first_person: HolderNodes,
    pub world: HolderNodes,
    /// Changes whenever the models do.
    pub models: u64,
    /// `None` while no item is seen.
    pub lens: Option<LensOverride>,
    pub layer: NodeRef<SkeletonModifier3D>,
    pub clip: Option<Gd<Animation>>,
    pub action: Option<Gd<Animation>>,
    pub blend_time: f64,
    pub transition_time: f64,
}

#[derive(Default)]
pub struct HeldItem {
    pub component: Cell<NodeRef<HeldItemComponent>>,
    pub aim: Cell<Aim>,
    pub wish: RefCell<Wish>,
    pub shown: RefCell<Shown>,
    pub outcome: Cell<Outcome>,
    pub view: RefCell<Weak<View>>,
    pub tuning: Cell<NodeRef<tuning::NativeFirstPersonItemTuning>>,
    presentation: RefCell<Presentation>,
    /// The actor that it is listed under, while the component is in the tree.
    actor: Cell<Option<InstanceId>>,
    /// From the time that the component can add nodes until it leaves the tree.
    is_live: Cell<bool>,
    stale: Cell<Stale>,
    edits_seen: Cell<u64>,
    /// The item as it was last shown.
    reading: RefCell<Option<Reading>>,
    has_action_started: Cell<bool>,
    action_clock: Cell<Option<ActionClock>>,
    signals: RefCell<VecDeque<(&'static str, Vec<Variant>)>>,
    is_emitting: Cell<bool>,
    /// While the component is bound, a handler that freed it would crash the engine.
    pub is_bound: Cell<bool>,
}

impl HeldItem {
    /// That of the actor's component, while the component is in the tree.
    pub fn of(actor: &Gd<Node>) -> Option<Rc<Self>> {
        BY_ACTOR.with_borrow(|holdings| {
            holdings
                .get(&actor.instance_id_unchecked())?
                .iter()
                .find_map(Weak::upgrade)
        })
    }

    pub fn component(&self) -> Option<Gd<HeldItemComponent>> {
        self.component.get().get()
    }

    pub fn item(&self) -> Option<Gd<Config>> {
        self.wish.borrow().item.clone()
    }

    pub fn is_stowed(&self) -> bool {
        self.wish.borrow().is_stowed
    }

    /// Puts the item and its overlay away, or brings them back, leaving `item` as it is. Runs user code.
    pub fn set_stowed(self: &Rc<Self>, is_stowed: bool) {
        if std::mem::replace(&mut self.wish.borrow_mut().is_stowed, is_stowed) != is_stowed {
            self.refresh(Stale::Item);
        }
    }

    /// Tags that count for the held pose beside the game's own. Runs user code.
    pub fn set_extra_tags(self: &Rc<Self>, tags: TagSet) {
        let before = std::mem::replace(&mut self.wish.borrow_mut().extra_tags, tags.clone());
        if before != tags {
            self.refresh(Stale::Tags);
        }
    }

    /// How far the item takes up this hand, from 0 to 1, as of this frame's overlay.
    pub fn use_of_hand(&self, side: Side) -> f32 {
        self.outcome.get().use_of_hands[side as usize]
    }

    /// Changes the item with no checks. Runs user code.
    pub fn apply_item(self: &Rc<Self>, item: Option<Gd<Config>>) {
        let previous = self.item();
        if previous != item {
            let mut wish = self.wish.borrow_mut();
            (wish.item, wish.is_new_item, wish.preview, wish.action) =
                (item.clone(), true, None, None);
            self.signals.borrow_mut().push_back((
                "item_changed",
                vec![item.to_variant(), previous.to_variant()],
            ));
        }
        self.refresh(Stale::Item);
    }

    /// False only if the clip is known not to play.
    pub fn request_action(self: &Rc<Self>, action: Option<(ClipSource, f32)>) -> bool {
        self.has_action_started.set(self.is_live.get());
        self.wish.borrow_mut().action = self.is_live.get().then_some(action);
        self.refresh(Stale::Tags);
        self.has_action_started.get()
    }

    /// Lists it under `actor`, or with none takes it off the list.
    pub fn list_under(self: &Rc<Self>, actor: Option<&Gd<Node>>) {
        let id = actor.map(Gd::instance_id_unchecked);
        let before = self.actor.replace(id);
        if before == id {
            return;
        }
        BY_ACTOR.with_borrow_mut(|holdings| {
            if let Some(Entry::Occupied(mut listed)) = before.map(|id| holdings.entry(id)) {
                listed
                    .get_mut()
                    .retain(|other| other.as_ptr() != Rc::as_ptr(self));
                if listed.get().is_empty() {
                    listed.remove();
                }
            }
            if let Some(id) = id {
                holdings.entry(id).or_default().push(Rc::downgrade(self));
            }
        });
    }

    /// Whether another component came to the actor first, and is staying.
    fn is_second_on(self: &Rc<Self>, actor: &Gd<Node>) -> bool {
        let first = Self::of(actor).filter(|first| !Rc::ptr_eq(first, self));
        first
            .and_then(|first| first.component())
            .is_some_and(|first| !first.is_queued_for_deletion())
    }

    fn read_item(&self) -> Option<Reading> {
        self.item().map(|item| item.bind().reading())
    }

    fn is_item_edited(&self) -> bool {
        *self.reading.borrow() != self.read_item()
    }

    pub fn set_live(self: &Rc<Self>, is_live: bool) {
        self.is_live.set(is_live);
        self.refresh(Stale::Body);
    }

    pub fn refresh(self: &Rc<Self>, stale: Stale) {
        self.stale.set(self.stale.get().max(stale));
        let Ok(mut presentation) = self.presentation.try_borrow_mut() else {
            return;
        };
        presentation.holding = Rc::downgrade(self);
        let clip_before = self.shown.borrow().clip.clone();
        let mut most_stale = Stale::Nothing;
        for _ in 0..MAX_ROUNDS {
            let stale = match self.stale.take() {
                Stale::Nothing => break,
                // An array that is changed in place counts as no edit, so look for one now.
                Stale::Tags if self.is_item_edited() => Stale::Item,
                stale => stale,
            };
            most_stale = most_stale.max(stale);
            self.catch_up(&mut presentation, stale);
        }
        let mut warnings = std::mem::take(&mut presentation.warnings);
        drop(presentation);
        if self.stale.take() != Stale::Nothing {
            warnings.push(format!("An item's scripts changed the item {MAX_ROUNDS} times in a row, so the last change is not shown. Do not equip from an item's _ready()."));
        }
        let clip = self.shown.borrow().clip.clone();
        if clip != clip_before && self.is_live.get() {
            self.signals
                .borrow_mut()
                .push_back(("held_pose_changed", vec![clip.to_variant()]));
        }
        if most_stale >= Stale::Item && self.is_live.get() {
            tuning::keep_in_step(self);
        }
        warnings.iter().for_each(|warning| self.warn(warning));
        self.emit_signals();
        // After the signals, so that what their handlers add to the holders is dressed too.
        let view = self.view.borrow().upgrade();
        if let Some(view) = view.filter(|_| most_stale >= Stale::Item && self.is_live.get()) {
            view.update_if_ready();
        }
    }

    fn catch_up(self: &Rc<Self>, presentation: &mut Presentation, stale: Stale) {
        let component = self
            .component
            .get()
            .in_tree()
            .filter(|_| self.is_live.get());
        match component {
            None => {
                presentation.show(None, NodeRef::default());
                presentation.take_off_skeleton();
            }
            Some(component) if stale >= Stale::Item => {
                self.edits_seen.set(edits::count());
                let node = NodeRef::to(&component.clone().upcast());
                if stale == Stale::Body || presentation.needs_fitting() {
                    let setup = component.bind().setup();
                    let actor = setup.body.actor.get();
                    self.list_under(actor.as_ref());
                    if actor.is_some_and(|actor| self.is_second_on(&actor)) {
                        presentation.warnings.push(SECOND_COMPONENT.into());
                    }
                    presentation.fit_to(&setup);
                    self.shown.replace(presentation.shown());
                }
                let before = self.reading.replace(self.read_item());
                let mut wish = self.wish.borrow_mut();
                if let (Some(preview), Some(before), Some(after)) =
                    (&mut wish.preview, before, &*self.reading.borrow())
                {
                    preview.follow(&before.look, &after.look);
                }
                if std::mem::take(&mut wish.must_place) || wish.is_new_item {
                    presentation.forget_places();
                }
                if std::mem::take(&mut wish.is_new_item) {
                    presentation.mark_new_item();
                }
                let item = wish.item.clone().filter(|_| !wish.is_stowed);
                let wanted = item.map(|item| Wanted {
                    item,
                    preview: wish.preview.clone(),
                });
                drop(wish);
                presentation.show(wanted, node);
            }
            Some(_) => {}
        }
        let mut wish = self.wish.borrow_mut();
        let tags = wish
            .tags
            .iter()
            .chain(wish.extra_tags.iter())
            .cloned()
            .collect();
        let action = wish.action.take();
        drop(wish);
        presentation.choose_pose(&tags);
        if let Some(action) = action {
            let clock = presentation.act(action);
            self.has_action_started.set(clock.is_some());
            self.action_clock.update(|before| clock.or(before));
        }
        self.shown.replace(presentation.shown());
        self.outcome.set(presentation.outcome());
    }

    /// One frame, from the skeleton's modifier.
    pub fn pose(self: &Rc<Self>, host: NodeRef<Node>, delta: f64) {
        let Ok(mut presentation) = self.presentation.try_borrow_mut() else {
            return;
        };
        let mut clock = self.action_clock.get();
        clock.iter_mut().for_each(|clock| clock.advance(delta));
        self.action_clock.set(clock);
        let finished = presentation.pose(host, delta, self.aim.get(), clock);
        self.outcome.set(presentation.outcome());
        if presentation.has_outgrown_fit() {
            self.stale.set(Stale::Body);
        }
        drop(presentation);
        if let Some(clip) = finished {
            self.shown.borrow_mut().action = None;
            self.signals
                .borrow_mut()
                .push_back(("action_finished", vec![clip.to_variant()]));
            self.stale.set(self.stale.get().max(Stale::Tags));
        }
        if self.edits_seen.replace(edits::count()) != edits::count() && self.is_item_edited() {
            self.stale.set(self.stale.get().max(Stale::Item));
        }
        // Handlers may add or free modifiers, which the skeleton is still going through.
        if self.stale.get() != Stale::Nothing {
            self.later(|holding| holding.refresh(Stale::Nothing));
        }
    }

    /// Takes the first-person holder back from a view that no longer shows it. Runs user code.
    pub fn park_first_person(self: &Rc<Self>) {
        let Shown {
            first_person,
            world,
            ..
        } = *self.shown.borrow();
        first_person.park_beside(&world);
    }

    /// Runs `work` at the end of the frame, if the component is still there.
    pub fn later(self: &Rc<Self>, work: fn(&Rc<Self>)) {
        let holding = Rc::downgrade(self);
        if let Some(component) = self.component() {
            crate::engine::node_ref::defer(&component, move |_| {
                holding.upgrade().iter().for_each(work)
            });
        }
    }

    fn emit_signals(self: &Rc<Self>) {
        if self.is_bound.get() && !self.signals.borrow().is_empty() {
            return self.later(Self::emit_signals);
        }
        if self.is_emitting.replace(true) {
            return;
        }
        for _ in 0..MAX_ROUNDS {
            let next = self.signals.borrow_mut().pop_front();
            let (Some((name, arguments)), Some(mut component)) = (next, self.component()) else {
                break;
            };
            component.emit_signal(name, &arguments);
        }
        self.is_emitting.set(false);
        if !self.signals.take().is_empty() {
            self.warn(&format!("Its signals' handlers set each other off {MAX_ROUNDS} times, so the rest were dropped. Do not change the item or the tags on every signal."));
        }
    }

    fn warn(&self, message: &str) {
        if let Some(component) = self.component() {
            warn_once(&component, message);
        }
    }
}
