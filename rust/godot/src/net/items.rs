//! Replicating the held item: only its name travels, and no peer loads a path that a client chose.

use std::collections::HashMap;

use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;
use ride_and_wield_core::mount::Refusal;
use ride_and_wield_core::net::{Handle, ItemName, MAX_PATH_BYTES};

use super::{resource_class, with_net};
use crate::engine::report;
use crate::item::control::{self, HeldItem, Origin};
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

/// The held-item components in the tree, by their actors.
#[derive(Default)]
pub struct Components {
    by_actor: HashMap<InstanceId, i64>,
    actors: HashMap<i64, InstanceId>,
    /// Changed for another peer, with signals that wait until the news has been sent.
    unsignalled: Vec<i64>,
}

impl Components {
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.actors.keys().copied().map(Handle::Item)
    }

    pub fn remove(&mut self, id: i64) {
        if let Some(actor) = self
            .actors
            .remove(&id)
            .filter(|actor| self.by_actor.get(actor) == Some(&id))
        {
            self.by_actor.remove(&actor);
        }
    }
}

pub(super) fn id_of(component: &Gd<HeldItemComponent>) -> i64 {
    component.instance_id_unchecked().to_i64()
}

pub(super) fn component(id: i64) -> Option<Gd<HeldItemComponent>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id)?).ok()
}

pub(super) fn handle_at(actor: &Gd<Node>) -> Option<Handle> {
    with_net(|net| {
        net.items
            .by_actor
            .get(&actor.instance_id())
            .copied()
            .map(Handle::Item)
    })
}

pub(super) fn is_registered(id: i64) -> bool {
    with_net(|net| net.items.actors.contains_key(&id))
}

/// Lists the component under its present actor. Returns false if it has none, or is outside the tree.
pub(super) fn register(component: &Gd<HeldItemComponent>) -> bool {
    let Some(actor) = component
        .is_inside_tree()
        .then(|| component.bind().actor())
        .flatten()
    else {
        return false;
    };
    let id = id_of(component);
    with_net(|net| {
        net.items.remove(id);
        net.items.by_actor.insert(actor.instance_id(), id);
        net.items.actors.insert(id, actor.instance_id());
    });
    true
}

fn path_of(item: &Gd<Config>) -> Option<String> {
    Some(item.get_path().to_string())
        .filter(|path| path.starts_with("res://") && path.len() <= MAX_PATH_BYTES)
}

pub(super) fn name_of(component: &Gd<HeldItemComponent>, item: Option<&Gd<Config>>) -> ItemName {
    let Some(item) = item.filter(|_| component.is_instance_valid()) else {
        return ItemName::Nothing;
    };
    let by_place = || {
        component
            .bind()
            .listed_items()
            .find(|(_, other)| other == item)
            .and_then(|(index, _)| index.try_into().ok())
    };
    path_of(item).map(ItemName::Path).or_else(|| by_place().map(ItemName::Listed)).unwrap_or_else(|| {
        report::warn_once(component, "Other peers do not see an item, since it has no res:// path. Save it as a file, or list it in `equippable_items` on every peer.");
        ItemName::Nothing
    })
}

pub(super) fn held_name(id: i64) -> Option<ItemName> {
    let component = component(id).filter(|it| !HeldItem::of(it).is_manual())?;
    let item = HeldItem::of(&component).item();
    Some(name_of(&component, item.as_ref()))
}

pub(super) fn find_listed(
    component: &Gd<HeldItemComponent>,
    name: &ItemName,
) -> Option<Gd<Config>> {
    let is_named = |(index, item): &(usize, Gd<Config>)| match name {
        ItemName::Nothing => false,
        ItemName::Path(path) => path_of(item).as_ref() == Some(path),
        ItemName::Listed(place) => *index == usize::from(*place),
    };
    component
        .bind()
        .listed_items()
        .find(is_named)
        .map(|(_, item)| item)
}

/// The name is never loaded. It is only compared with the server's own list.
pub(super) fn equip_for_client(id: i64, name: &ItemName) -> Result<(), Refusal> {
    let component = component(id).ok_or(Refusal::InvalidRequest)?;
    let item = find_listed(&component, name);
    if item.is_none() && *name != ItemName::Nothing {
        return Err(Refusal::NotAuthority);
    }
    super::changed(Handle::Item(id));
    // The signals wait, or an RPC from one of their handlers would overtake the news of the equip.
    let mut equipped = None;
    HeldItem::of(&component).defer_signals(|| equipped = equip(&component, item));
    signal_later(id);
    equipped.ok_or(Refusal::InvalidRequest)
}

pub(super) fn signal_later(id: i64) {
    with_net(|net| net.items.unsignalled.push(id));
}

pub(super) fn emit_waiting_signals() {
    for id in with_net(|net| std::mem::take(&mut net.items.unsignalled)) {
        component(id).inspect(|component| HeldItem::of(component).emit_signals());
    }
}

/// Shows what the server says that the character holds.
pub(super) fn show(id: i64, name: &ItemName) -> Option<()> {
    let component = component(id)?;
    let item = find_or_load(&component, name);
    if item == HeldItem::of(&component).item() {
        return Some(());
    }
    equip(&component, item)
}

/// Only for a name that the server gave.
pub(super) fn find_or_load(
    component: &Gd<HeldItemComponent>,
    name: &ItemName,
) -> Option<Gd<Config>> {
    let item = find_listed(component, name).or_else(|| {
        if let ItemName::Path(path) = name {
            load_config(path)
        } else {
            None
        }
    });
    if item.is_none() && *name != ItemName::Nothing {
        report::warn_once(
            component,
            format!(
                "The hands stay empty: the server's item, {name:?}, is no item config here. Ship the same items and `equippable_items` to every peer."
            ),
        );
    }
    item
}

fn equip(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>) -> Option<()> {
    control::equip(component, item, Origin::Network).then_some(())
}

/// Loading a resource can run its scripts, so the file must say that it is an item config first.
fn load_config(path: &str) -> Option<Gd<Config>> {
    let path = ResourceUid::ensure_path(path).to_string();
    if !path.starts_with("res://") || path.contains("..") {
        return None;
    }
    let mut loader = ResourceLoader::singleton();
    let is_config = || {
        resource_class::of_file(&path).is_some_and(|class| class == Config::class_id().to_string())
    };
    loader
        .get_cached_ref(&path)
        .or_else(|| is_config().then(|| loader.load(&path))?)?
        .try_cast()
        .ok()
}
