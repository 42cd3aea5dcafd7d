//! When a `HeldItemComponent` starts and stops presenting, and who may change its item.

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::report::warn;
use crate::item::api::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::net;

impl HeldItemComponent {
    /// Every change of the item that a script asks for comes through here.
    pub fn request_item(this: &Gd<Self>, item: Option<Gd<Config>>) -> bool {
        let is_allowed =
            Self::may_hold(this, item.as_ref()) && net::items::request(this, item.as_ref());
        if is_allowed {
            Self::holding(this).apply_item(item);
        }
        is_allowed
    }

    /// Warns if not.
    pub fn may_hold(this: &Gd<Self>, item: Option<&Gd<Config>>) -> bool {
        let Some(item) = item else { return true };
        let (problems, label) = (item.bind().mesh_problems(), item.bind().label());
        if !problems.is_empty() {
            warn(
                this,
                format!("Cannot equip {label}: {}", problems.join(" ")),
            );
        }
        problems.is_empty()
    }

    /// A scene's own value is only stored; it is checked when the node is ready.
    pub fn assign_item(this: &Gd<Self>, item: Option<Gd<Config>>) {
        if this.is_node_ready() && !Engine::singleton().is_editor_hint() {
            Self::request_item(this, item);
        } else {
            Self::holding(this).wish.borrow_mut().item = item;
            this.clone().update_configuration_warnings();
        }
    }

    pub fn entering_tree(this: &Gd<Self>) {
        let actor = this.bind().actor();
        Self::holding(this).list_under(actor.as_ref());
        net::items::appeared(this);
    }

    pub fn leaving_tree(this: &Gd<Self>) {
        let holding = Self::holding(this);
        net::items::left_tree(this);
        holding.list_under(None);
        holding.set_live(false);
    }

    pub fn entered_tree(this: &Gd<Self>) {
        let holding = Self::holding(this);
        if !Self::may_hold(this, holding.item().as_ref()) {
            holding.wish.borrow_mut().item = None;
        }
        let Some(this) = holding.component() else {
            return;
        };
        let body = this.bind().setup().body;
        body.actor
            .get()
            .iter()
            .for_each(crate::seat_items::sync_actor);
        let host = body.skeleton.get().map(Gd::upcast).or(body.actor.get());
        // A node that is still readying its children refuses new ones.
        if host.is_some_and(|host| host.is_ancestor_of(&this)) {
            holding.later(|holding| holding.set_live(holding.component.get().in_tree().is_some()));
        } else {
            holding.set_live(true);
        }
    }
}
