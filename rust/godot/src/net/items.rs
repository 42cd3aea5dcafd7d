//! Replicating the held item: only its name travels, and no peer loads a path that a client chose.

use std::collections::HashMap;

use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;
use ride_and_wield_core::mount::Refusal;
use ride_and_wield_core::net::{Handle, ItemName, MAX_PATH_BYTES, Request};

use super::{resource_class, with_net};
use crate::engine::node_ref::filled_slots;
use crate::engine::report;
use crate::item::api::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

/// The held-item components in the tree, by their actors.
#[derive(Default)]
pub struct Holders {
    by_actor: HashMap<InstanceId, i64>,
    actors: HashMap<i64, InstanceId>,
}

impl Holders {
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.actors.keys().copied().map(Handle::Item)
    }

    fn remove(&mut self, holder: i64) {
        if let Some(actor) = self
            .actors
            .remove(&holder)
            .filter(|actor| self.by_actor.get(actor) == Some(&holder))
        {
            self.by_actor.remove(&actor);
        }
    }
}

fn number(component: &Gd<HeldItemComponent>) -> i64 {
    component.instance_id_unchecked().to_i64()
}

pub(super) fn component(holder: i64) -> Option<Gd<HeldItemComponent>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(holder)?).ok()
}

pub(super) fn holder_at(actor: &Gd<Node>) -> Option<Handle> {
    with_net(|net| {
        net.holders
            .by_actor
            .get(&actor.instance_id())
            .copied()
            .map(Handle::Item)
    })
}

/// The component has entered the tree, or its actor or path has changed.
pub fn appeared(component: &Gd<HeldItemComponent>) {
    let Some(actor) = component
        .is_inside_tree()
        .then(|| component.bind().actor())
        .flatten()
    else {
        return;
    };
    let holder = number(component);
    with_net(|net| {
        net.holders.remove(holder);
        net.holders.by_actor.insert(actor.instance_id(), holder);
        net.holders.actors.insert(holder, actor.instance_id());
    });
    super::appeared(Handle::Item(holder));
}

pub fn left_tree(component: &Gd<HeldItemComponent>) {
    with_net(|net| net.holders.remove(number(component)));
    super::removed(Handle::Item(number(component)));
}

/// Whether this peer may put that in the hands. If so, the other peers are told.
pub fn request(component: &Gd<HeldItemComponent>, item: Option<&Gd<Config>>) -> bool {
    let handle = Handle::Item(number(component));
    let problem = if !super::is_client(handle) {
        None
    } else if super::require_control(handle).is_err() {
        Some(
            "This peer does not control the character, so it cannot change its item. Equip on the server, or check the multiplayer authority or `controlling_peer`.",
        )
    } else {
        item.filter(|item| listed(component).all(|(_, other)| other != **item))
            .map(|_| "A client may equip only what `equippable_items` lists. Add the item there on every peer, or equip it on the server.")
    };
    if let Some(problem) = problem {
        report::warn_once(component, problem);
        return false;
    }
    super::changed(handle);
    super::requested(handle, || Request::Equip(name_of(component, item)));
    true
}

fn listed(component: &Gd<HeldItemComponent>) -> impl Iterator<Item = (usize, Gd<Config>)> + use<> {
    filled_slots(&component.bind().equippable_items)
}

fn path_of(item: &Gd<Config>) -> Option<String> {
    Some(item.get_path().to_string())
        .filter(|path| path.starts_with("res://") && path.len() <= MAX_PATH_BYTES)
}

fn name_of(component: &Gd<HeldItemComponent>, item: Option<&Gd<Config>>) -> ItemName {
    let Some(item) = item else {
        return ItemName::Nothing;
    };
    let by_place = || {
        listed(component)
            .find(|(_, other)| other == item)
            .and_then(|(index, _)| index.try_into().ok())
    };
    path_of(item).map(ItemName::Path).or_else(|| by_place().map(ItemName::Listed)).unwrap_or_else(|| {
        report::warn_once(component, "Other peers see empty hands, since the `item` has no res:// path. Save it as a file, or list it in `equippable_items` on every peer.");
        ItemName::Nothing
    })
}

pub(super) fn held_name(holder: i64) -> Option<ItemName> {
    let component = component(holder)?;
    let item = component.bind().holding.item();
    Some(name_of(&component, item.as_ref()))
}

fn find_listed(component: &Gd<HeldItemComponent>, name: &ItemName) -> Option<Gd<Config>> {
    let is_named = |(index, item): &(usize, Gd<Config>)| match name {
        ItemName::Nothing => false,
        ItemName::Path(path) => path_of(item).as_ref() == Some(path),
        ItemName::Listed(place) => *index == usize::from(*place),
    };
    listed(component).find(is_named).map(|(_, item)| item)
}

/// The name is only compared with the server's own list.
pub(super) fn equip_for_client(holder: i64, name: &ItemName) -> Result<(), Refusal> {
    let component = component(holder).ok_or(Refusal::InvalidRequest)?;
    let item = find_listed(&component, name);
    if item.is_none() && *name != ItemName::Nothing {
        return Err(Refusal::NotAuthority);
    }
    super::changed(Handle::Item(holder));
    hold(&component, item).ok_or(Refusal::InvalidRequest)
}

/// Shows what the server says that the character holds.
pub(super) fn show(holder: i64, name: &ItemName) -> Option<()> {
    let component = component(holder)?;
    let item = find_listed(&component, name).or_else(|| {
        if let ItemName::Path(path) = name {
            load_config(path)
        } else {
            None
        }
    });
    if item.is_none() && *name != ItemName::Nothing {
        report::warn_once(
            &component,
            format!(
                "The hands stay empty: the server's item, {name:?}, is no item config here. Ship the same items and `equippable_items` to every peer."
            ),
        );
    }
    hold(&component, item)
}

fn hold(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>) -> Option<()> {
    let is_valid = HeldItemComponent::may_hold(component, item.as_ref());
    is_valid.then(|| HeldItemComponent::holding(component).apply_item(item))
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
