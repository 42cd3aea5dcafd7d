//! `HeldItem`: one character's item state and its display, and what other folders may read of them.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::item::state::{Controls, ItemState};
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::tag::Tag;

use super::motion::Motion;
use super::refresh::Stale;
use super::rollback::Manual;
use crate::engine::node_ref::{NodeRef, defer};
use crate::engine::signal_queue::SignalQueue;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, Reading};
use crate::item::data::look::Look;
use crate::item::display::overlay::Outcome;
use crate::item::display::presentation::{ActionRequest, Presentation};
use crate::item::display::snapshot::Snapshot;

/// One-off requests that the display has yet to carry out.
#[derive(Default)]
pub(super) struct Pending {
    pub is_new_item: bool,
    /// Whether to put the models back in their places, undoing the game's own moves.
    pub must_place: bool,
    pub action: Option<ActionRequest>,
    /// The hands that have taken another item as part of a move, on the manual clock.
    pub started_moves: [bool; 2],
}

#[derive(Default)]
pub struct HeldItem {
    component: Cell<NodeRef<HeldItemComponent>>,
    tuning_node: Cell<NodeRef<Node>>,
    pub(super) state: RefCell<ItemState<Gd<Config>>>,
    pub(super) pending: RefCell<Pending>,
    /// The tuning node's trial values, which are shown in place of the config's.
    pub(super) preview: RefCell<Option<Look>>,
    /// This stays borrowed while the item's scripts run, which tells a nested call to leave the
    /// display to the outer one. Readers use `snapshot` and `outcome`.
    pub(super) presentation: RefCell<Presentation>,
    pub(super) snapshot: RefCell<Snapshot>,
    pub(super) outcome: Cell<Outcome>,
    /// The actor that this is listed under, while the component is in the tree.
    pub(super) actor: Cell<Option<InstanceId>>,
    /// True from the time that the component can add nodes until it leaves the tree.
    pub(super) is_live: Cell<bool>,
    pub(super) stale: Cell<Stale>,
    /// The value of `edits::count` when the config was last read.
    pub(super) edits_seen: Cell<u64>,
    /// The values of the main item's config and the off hand's when they were last shown.
    pub(super) reading: RefCell<[Option<Box<Reading>>; 2]>,
    pub(super) has_action_started: Cell<bool>,
    pub(super) manual: RefCell<Option<Box<Manual>>>,
    pub(super) signals: SignalQueue,
    pub motion: Motion,
}

impl HeldItem {
    pub fn of(component: &Gd<HeldItemComponent>) -> Rc<Self> {
        Self::of_bound(&component.bind())
    }

    /// As `of`, for a component that the caller has already bound.
    pub fn of_bound(component: &HeldItemComponent) -> Rc<Self> {
        component.control_state(|| Self {
            component: Cell::new(NodeRef::to(&component.to_gd())),
            ..Self::default()
        })
    }

    pub fn component(&self) -> Option<Gd<HeldItemComponent>> {
        self.component.get().get()
    }

    pub fn component_in_tree(&self) -> Option<Gd<HeldItemComponent>> {
        self.component.get().in_tree()
    }

    pub fn component_id(&self) -> Option<InstanceId> {
        self.component.get().id()
    }

    pub fn item(&self) -> Option<Gd<Config>> {
        self.state.borrow().item().cloned()
    }

    pub fn is_stowed(&self) -> bool {
        self.state.borrow().is_stowed()
    }

    pub fn is_stowed_by_game(&self) -> bool {
        self.state.borrow().is_stowed_by_game()
    }

    /// The `tags` property, which leaves out a ride's.
    pub fn own_tags(&self) -> PackedStringArray {
        let component = self.component();
        component
            .map(|it| it.bind().tags.clone())
            .unwrap_or_default()
    }

    pub fn has_implied_tag(&self, tag: &Tag) -> bool {
        self.state.borrow().has_implied_tag(tag)
    }

    pub fn aim(&self) -> Aim {
        self.state.borrow().aim()
    }

    pub fn set_aim(&self, aim: Aim) {
        self.state.borrow_mut().set_aim(aim);
    }

    /// The aim, the sights and the like, as of this frame's pose.
    pub fn controls(&self) -> Controls {
        self.state.borrow().controls()
    }

    pub fn is_riding(&self) -> bool {
        self.state.borrow().is_riding()
    }

    pub fn is_aiming(&self) -> bool {
        self.state.borrow().is_aiming()
    }

    pub fn off_hand_item(&self) -> Option<Gd<Config>> {
        self.state.borrow().off_hand_item().cloned()
    }

    pub fn set_pose_weight(&self, weight: f32) {
        self.state.borrow_mut().set_pose_weight(weight);
    }

    /// The caller must drop the borrow before game code runs.
    pub fn snapshot(&self) -> Ref<'_, Snapshot> {
        self.snapshot.borrow()
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.get()
    }

    pub fn is_ready(&self) -> bool {
        self.state.borrow().is_ready()
    }

    /// How far the item takes up this hand, from 0 to 1, as of this frame's overlay.
    pub fn use_of_hand(&self, side: Side) -> f32 {
        self.outcome().use_of_hands[side as usize]
    }

    pub fn tuning_node(&self) -> Option<Gd<Node>> {
        self.tuning_node.get().get()
    }

    pub fn set_tuning_node(&self, node: Option<Gd<Node>>) {
        self.tuning_node.set(node.into());
    }

    /// Runs `work`, and keeps its signals until the end of the frame. A handler that freed the
    /// component while it is bound would crash the engine.
    pub fn defer_signals(&self, work: impl FnOnce()) {
        self.signals.hold(work);
    }

    /// Runs `work` at the end of the frame, if the component is still there.
    pub fn later(self: &Rc<Self>, work: fn(&Rc<Self>)) {
        let held = Rc::downgrade(self);
        if let Some(component) = self.component() {
            defer(&component, move |_| held.upgrade().iter().for_each(work));
        }
    }
}
