//! Hears of held-item components and of this peer's changes to them, and reports them to the sessions.

use godot::prelude::*;
use ride_and_wield_core::net::{Handle, Request};

use super::items::{id_of, name_of, register};
use super::{presentation, with_net};
use crate::item::control::{self, ItemChange};
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

pub struct ItemListener;

impl control::Listener for ItemListener {
    fn appeared(&self, component: &Gd<HeldItemComponent>) {
        if register(component) {
            presentation::follow_property(component);
            super::appeared(Handle::Item(id_of(component)));
        }
    }

    fn removed(&self, component: &Gd<HeldItemComponent>) {
        with_net(|net| net.items.remove(id_of(component)));
        presentation::forget(id_of(component));
        super::removed(Handle::Item(id_of(component)));
    }

    fn before_authority_check(&self, actor: &Gd<Node>) {
        super::catch_up(actor);
    }

    fn permits_change(&self, component: &Gd<HeldItemComponent>) -> bool {
        presentation::permits_change(component)
    }

    fn changed(&self, component: &Gd<HeldItemComponent>, change: ItemChange) {
        presentation::send(component, change);
    }

    fn equipped(&self, component: &Gd<HeldItemComponent>, item: Option<&Gd<Config>>) {
        let handle = Handle::Item(id_of(component));
        super::changed(handle);
        super::requested(handle, || Request::Equip(name_of(component, item)));
    }
}
