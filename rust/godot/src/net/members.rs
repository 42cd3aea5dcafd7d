//! The nodes that have replicated state, and who controls them.

use godot::prelude::*;
use ride_and_wield_core::net::{Handle, Kind, Peer};

use super::{items, with_net};
use crate::engine::peer;
use crate::item::control::HeldItem;
use crate::mount::state::{manual, registry};

/// The node whose path names it: a seat, or a component's actor. Components are often made in code
/// with no name, and then their own paths differ between peers.
pub fn node_of(handle: Handle) -> Option<Gd<Node>> {
    let placed = registry::read(|nodes| match handle {
        Handle::Rider(rider) => Some(nodes.riders.get(rider)?.actor.upcast()),
        Handle::Mount(mount) => Some(nodes.mounts.get(mount)?.actor.upcast()),
        Handle::Seat(seat) => Some(nodes.seats.get(seat)?.node.upcast()),
        Handle::Item(_) => None,
    });
    match handle {
        Handle::Item(item_id) => items::component(item_id)?.bind().actor(),
        _ => placed?.get(),
    }
}

/// A rollback library sends the state of a component on the manual clock.
pub fn is_replicated(handle: &Handle) -> bool {
    match *handle {
        Handle::Rider(rider) => !manual::is_manual(rider),
        Handle::Item(item_id) => {
            items::component(item_id).is_none_or(|it| !HeldItem::of(&it).is_manual())
        }
        Handle::Mount(_) | Handle::Seat(_) => true,
    }
}

pub fn at(kind: Kind, node: &Gd<Node>) -> Option<Handle> {
    match kind {
        Kind::Rider => registry::rider_id(node)
            .map(Handle::Rider)
            .filter(is_replicated),
        Kind::Mount => registry::mount_id(node).map(Handle::Mount),
        Kind::Seat => registry::seat_id(node).map(Handle::Seat),
        Kind::Item => items::handle_at(node).filter(is_replicated),
    }
}

pub fn controlling_peer(handle: Handle) -> Option<Peer> {
    let named = match handle {
        Handle::Rider(rider) => registry::rider_component(rider)?.bind().controlling_peer,
        Handle::Item(item_id) => items::component(item_id)?.bind().controlling_peer,
        Handle::Mount(_) | Handle::Seat(_) => return None,
    };
    Some(peer::controller_of(&*node_of(handle)?, named))
}

/// Mounts, then seats, then those who use them.
pub fn list_all(into: &mut Vec<Handle>) {
    registry::read(|nodes| {
        into.extend(nodes.mounts.ids().map(Handle::Mount));
        into.extend(nodes.seats.ids().map(Handle::Seat));
        into.extend(nodes.riders.ids().map(Handle::Rider).filter(is_replicated));
    });
    with_net(|net| into.extend(net.items.handles().filter(is_replicated)));
}

/// Goes round and round all of them.
pub fn next_to_probe() -> Option<Handle> {
    let mut unprobed = with_net(|net| std::mem::take(&mut net.unprobed));
    if unprobed.is_empty() {
        list_all(&mut unprobed);
    }
    let next = unprobed.pop();
    with_net(|net| net.unprobed = unprobed);
    next
}
