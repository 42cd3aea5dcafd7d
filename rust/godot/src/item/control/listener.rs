//! How the code above `item::control` hears of changes to held items.

use std::rc::Rc;
use std::sync::OnceLock;

use godot::prelude::*;

use super::held_item::HeldItem;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::presentation::ActionRequest;

/// A change to what a character shows, other than to its main item, its aim and its pose's weight.
#[derive(Clone, Copy)]
pub enum ItemChange<'a> {
    Tags,
    Aiming,
    /// The game has stowed the items, or has brought them back.
    Stowing,
    StowedByRide,
    OffHand,
    Carried,
    Action(&'a ActionRequest),
    Kick(f32),
    /// `replicate_presentation` has been set.
    Replication,
}

/// Nothing is borrowed during a call, so a listener may run game code and call `control` again.
pub trait Listener: Sync {
    /// The component has entered the tree, or its actor or its path has changed.
    fn appeared(&self, _component: &Gd<HeldItemComponent>) {}

    /// The whole character is in the tree, or the component has a new actor.
    fn actor_ready(&self, _actor: &Gd<Node>) {}

    /// The component is leaving the tree.
    fn removed(&self, _component: &Gd<HeldItemComponent>) {}

    /// This peer's authority over the actor is about to be checked.
    fn before_authority_check(&self, _actor: &Gd<Node>) {}

    /// A script on this peer has equipped `item`. The display has yet to catch up.
    fn equipped(&self, _component: &Gd<HeldItemComponent>, _item: Option<&Gd<Config>>) {}

    /// Whether a script may make an [`ItemChange`]. A listener that refuses also warns.
    fn permits_change(&self, _component: &Gd<HeldItemComponent>) -> bool {
        true
    }

    /// The state has changed. The display has yet to catch up.
    fn changed(&self, _component: &Gd<HeldItemComponent>, _change: ItemChange) {}

    /// The display has caught up with a change of item or body. The signals have yet to go out.
    fn before_signals(&self, _held: &Rc<HeldItem>) {}

    /// Follows `before_signals`, once the signals' handlers have run.
    fn after_signals(&self, _held: &Rc<HeldItem>) {}
}

static LISTENERS: OnceLock<&[&dyn Listener]> = OnceLock::new();

/// Listeners are called in this order. Only the first call has an effect.
pub fn set_listeners(listeners: &'static [&'static dyn Listener]) {
    LISTENERS.get_or_init(|| listeners);
}

pub(super) fn all_agree(ask: impl Fn(&dyn Listener) -> bool) -> bool {
    let listeners = LISTENERS.get().copied().unwrap_or_default();
    listeners.iter().all(|listener| ask(*listener))
}

pub(super) fn notify(call: impl Fn(&dyn Listener)) {
    for listener in LISTENERS.get().copied().unwrap_or_default() {
        call(*listener);
    }
}
