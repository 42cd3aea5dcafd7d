//! Starts and stops showing an item as its component enters and leaves the tree.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use super::commands::check_config;
use super::held_item::HeldItem;
use super::listener::notify;
use super::refresh::Stale;
use crate::engine::frame_hooks;
use crate::item::data::component::HeldItemComponent;

pub fn entering_tree(component: &Gd<HeldItemComponent>) {
    if HeldItem::of(component).is_manual() {
        frame_hooks::start(component.upcast_ref());
    }
    let actor = component.bind().actor();
    HeldItem::of(component).list_under(actor.as_ref());
    notify(|listener| listener.appeared(component));
}

pub fn entered_tree(component: &Gd<HeldItemComponent>) {
    let held = HeldItem::of(component);
    if !check_config(component, held.item().as_ref()) {
        held.store_item(None);
    }
    // A warning can run game code, which may have freed the component.
    let Some(component) = held.component() else {
        return;
    };
    let body = component.bind().setup().body;
    if let Some(actor) = body.actor.get() {
        notify(|listener| listener.actor_ready(&actor));
    }
    let host = body.skeleton.get().map(Gd::upcast).or(body.actor.get());
    // A node that is still readying its children refuses new ones.
    if host.is_some_and(|host| host.is_ancestor_of(&component)) {
        held.later(|held| set_live(held, held.component_in_tree().is_some()));
    } else {
        set_live(&held, true);
    }
}

/// Follows a change of the `actor` property. Outside the tree, `entering_tree` does that later.
pub fn actor_changed(component: &Gd<HeldItemComponent>) {
    let is_running = component.is_inside_tree() && !Engine::singleton().is_editor_hint();
    if is_running && HeldItem::of(component).allows_thread() {
        let actor = component.bind().actor();
        entering_tree(component);
        if let Some(actor) = actor.filter(Gd::is_instance_valid) {
            notify(|listener| listener.actor_ready(&actor));
        }
    }
}

pub fn path_changed(component: &Gd<HeldItemComponent>) {
    notify(|listener| listener.appeared(component));
}

pub fn leaving_tree(component: &Gd<HeldItemComponent>) {
    let held = HeldItem::of(component);
    notify(|listener| listener.removed(component));
    held.list_under(None);
    set_live(&held, false);
}

fn set_live(held: &Rc<HeldItem>, is_live: bool) {
    held.is_live.set(is_live);
    held.state.borrow_mut().finish_moves();
    held.refresh(Stale::Body);
}
