//! The commands that change a character's item, tags, stowing and action. Each can run game code.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use ride_and_wield_core::item::stowing::Activity;
use ride_and_wield_core::tag::TagSet;

use super::held_item::HeldItem;
use super::listener::{ItemChange, all_agree, notify};
use super::refresh::Stale;
use crate::engine::object_array::ObjectArray;
use crate::engine::peer::{self, Role};
use crate::engine::report::{warn, warn_once};
use crate::engine::signal_queue::value;
use crate::engine::tags;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::data::look::Look;
use crate::item::display::presentation::ActionRequest;

const NOT_CONTROLLED: &str = "This peer does not control the character, so it cannot change its item. Equip on the server, or check the multiplayer authority or `controlling_peer`.";
const NOT_LISTED: &str = "A client may equip only what `equippable_items` lists. Add the item there on every peer, or equip it on the server.";

/// Who asks for an equip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A script on this peer, which must have the authority.
    Script,
    /// Another peer, whose authority the network code has already checked.
    Network,
}

/// Equips `item`, or with `None` empties the hands. A refusal warns and returns false.
pub fn equip(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>, origin: Origin) -> bool {
    let held = HeldItem::of(component);
    if !held.allows_thread() || !check_config(component, item.as_ref()) {
        return false;
    }
    // On the manual clock any peer may equip, and the frame's end announces the change.
    let is_manual = held.is_manual();
    if origin == Origin::Script
        && !is_manual
        && let Err(problem) = check_authority(component, item.as_ref())
    {
        warn_once(component, problem);
        return false;
    }

    let previous = held.state.borrow_mut().set_item(item.clone());
    let must_announce = previous != item && !is_manual;
    if must_announce {
        held.preview.take();
        let mut pending = held.pending.borrow_mut();
        (pending.is_new_item, pending.action) = (true, None);
        let arguments = [value(item.clone()), value(previous)];
        held.signals
            .push(held.component_id(), "item_changed", arguments);
    }
    if origin == Origin::Script && must_announce {
        notify(|listener| listener.equipped(component, item.as_ref()));
    }

    // The display catches up, the signals go out, and the view hears last.
    held.refresh_item();
    true
}

/// Warns and returns false if the item's meshes are invalid.
pub(super) fn check_config(component: &Gd<HeldItemComponent>, item: Option<&Gd<Config>>) -> bool {
    let Some(item) = item else { return true };
    let problems = item.bind().mesh_problems();
    if !problems.is_empty() {
        let label = item.bind().label();
        warn(
            component,
            format!("Cannot equip {label}: {}", problems.join(" ")),
        );
    }
    problems.is_empty()
}

/// A client may equip only a listed item, and only on an actor that it controls.
fn check_authority(
    component: &Gd<HeldItemComponent>,
    item: Option<&Gd<Config>>,
) -> Result<(), &'static str> {
    let Some(actor) = component.bind().actor() else {
        return Ok(());
    };
    notify(|listener| listener.before_authority_check(&actor));
    // Catching up can emit signals, whose handlers may free either node.
    if !actor.is_instance_valid() || !component.is_instance_valid() || !Role::at(&actor).is_client()
    {
        return Ok(());
    }
    let component = component.bind();
    if !peer::may_request(&actor, component.controlling_peer) {
        Err(NOT_CONTROLLED)
    } else if item.is_some_and(|item| component.listed_items().all(|(_, listed)| listed != *item)) {
        Err(NOT_LISTED)
    } else {
        Ok(())
    }
}

/// Sets the `item` property. A scene's own value is only stored, and is checked on entering the tree.
pub fn assign_item(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>) {
    if component.is_node_ready() && !Engine::singleton().is_editor_hint() {
        equip(component, item, Origin::Script);
    } else {
        HeldItem::of(component).store_item(item);
        component.clone().update_configuration_warnings();
    }
}

/// Sets the `off_hand_item` property, as `assign_item` does `item`.
pub fn assign_off_hand_item(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>) {
    let held = HeldItem::of(component);
    if !component.is_node_ready() || Engine::singleton().is_editor_hint() {
        let _previous = held.state.borrow_mut().set_off_hand_item(item);
        held.state.borrow_mut().forget_ready();
        component.clone().update_configuration_warnings();
    } else if held.allows_thread()
        && (held.off_hand_item() == item || held.may_change())
        && check_config(component, item.as_ref())
    {
        let previous = held.state.borrow_mut().set_off_hand_item(item.clone());
        if previous != item {
            held.announce(ItemChange::OffHand);
        }
        held.refresh_item();
    }
}

pub fn set_carried(mut component: Gd<HeldItemComponent>, items: ObjectArray<Config>) {
    let held = HeldItem::of(&component);
    if !held.may_change() {
        return;
    }
    component.bind_mut().carried_items = items;
    component.update_configuration_warnings();
    if held.allows_thread() {
        held.announce(ItemChange::Carried);
        held.refresh(Stale::Item);
    }
}

pub fn set_tags(mut component: Gd<HeldItemComponent>, list: PackedStringArray) {
    let held = HeldItem::of(&component);
    if component.bind().tags != list && held.allows_thread() && held.may_change() {
        held.state.borrow_mut().set_tags(tags::set(&list));
        component.bind_mut().tags = list;
        held.announce(ItemChange::Tags);
        held.refresh(Stale::Tags);
    }
}

impl HeldItem {
    fn may_change(&self) -> bool {
        (self.component()).is_none_or(|it| all_agree(|listener| listener.permits_change(&it)))
    }

    pub(in crate::item) fn announce(&self, change: ItemChange) {
        if let Some(component) = self.component() {
            notify(|listener| listener.changed(&component, change));
        }
    }

    /// Changes the item with no checks, signals or refresh.
    pub(super) fn store_item(&self, item: Option<Gd<Config>>) {
        let _previous = self.state.borrow_mut().set_item(item);
        self.state.borrow_mut().forget_ready();
    }

    /// Sets the tags of a ride, which count for the held pose beside the game's own, and puts the
    /// item away or brings it back. Both change at once, so that no pose in between is announced.
    pub fn set_ride(self: &Rc<Self>, tags: TagSet, activity: Activity) {
        let has_new_tags = self.state.borrow_mut().set_ride_tags(tags);
        if !self.keep_activity(activity) && self.state.borrow_mut().set_activity(activity) {
            if self.is_stowed() {
                self.announce(ItemChange::StowedByRide);
            }
            self.refresh(Stale::Item);
        } else if has_new_tags {
            self.refresh(Stale::Tags);
        }
    }

    /// The game's own stowing, which counts beside a ride's.
    pub fn set_stowed(self: &Rc<Self>, is_stowed: bool) {
        if self.allows_thread() && self.is_stowed_by_game() != is_stowed && self.may_change() {
            let is_seen = self.state.borrow_mut().set_stowed_by_game(is_stowed);
            self.announce(ItemChange::Stowing);
            if is_seen {
                self.refresh(Stale::Item);
            }
        }
    }

    pub fn set_aiming(self: &Rc<Self>, is_aiming: bool) {
        if self.allows_thread() && self.is_aiming() != is_aiming && self.may_change() {
            self.state.borrow_mut().set_aiming(is_aiming);
            self.announce(ItemChange::Aiming);
            self.refresh(Stale::Tags);
        }
    }

    pub fn request_kick(self: &Rc<Self>, strength: f32) {
        if self.allows_thread() && !self.keep_kick(strength) && self.may_change() {
            self.kick(strength);
            self.announce(ItemChange::Kick(strength));
        }
    }

    /// Returns false only if the clip is known not to play.
    pub fn request_action(self: &Rc<Self>, request: ActionRequest) -> bool {
        if !self.allows_thread() {
            return false;
        }
        if self.is_manual() {
            return self.act_manually(&request);
        }
        let is_change =
            matches!(request, ActionRequest::Play(_)) || self.snapshot().action.is_some();
        if is_change && !self.may_change() {
            return false;
        }
        self.announce(ItemChange::Action(&request));
        let can_act = self.is_live.get() && !self.state.borrow().is_leaving();
        self.has_action_started.set(can_act);
        self.pending.borrow_mut().action = can_act.then_some(request);
        self.refresh(Stale::Tags);
        self.has_action_started.get()
    }

    /// Shows the tuning node's trial values or, with `None`, the config's own.
    pub fn set_preview(self: &Rc<Self>, preview: Option<Look>) {
        self.preview.replace(preview);
        self.pending.borrow_mut().must_place = true;
        self.refresh(Stale::Item);
    }

    /// Takes the first-person model back from a view that no longer shows it.
    pub fn park_first_person(self: &Rc<Self>) {
        let snapshot = self.snapshot();
        let (first_person, world) = (snapshot.first_person, snapshot.world);
        let off = snapshot.off_hand.as_ref().map(|off| off.first_person);
        drop(snapshot);
        first_person.park_beside(&world);
        off.inspect(|off| off.park_beside(&world));
    }
}
