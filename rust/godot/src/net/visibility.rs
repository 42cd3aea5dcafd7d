//! `follow_visibility`: which peers an actor's `MultiplayerSynchronizer`s show it to.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::MultiplayerSynchronizer;
use godot::prelude::*;
use ride_and_wield_core::net::{Change, Handle, Kind, Peer, SERVER};

use super::session::Report;
use super::{authority, members, report};
use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::peer::Role;
use crate::engine::report::warn_once;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

const HAS_FILTERS: &str = "`follow_visibility` ignores its visibility filters, since Godot lets no extension read them. Call `set_visibility_for` on the server instead.";

type Found = Vec<NodeRef<MultiplayerSynchronizer>>;

/// The synchronizers of each actor that a server has asked about.
#[derive(Default)]
struct Synchronizers {
    by_actor: HashMap<InstanceId, Found>,
    /// Freed actors are cleared out when the map has grown to this size.
    sweep_at: usize,
}

thread_local! {
    static KNOWN: RefCell<Synchronizers> = RefCell::default();
}

/// A seat is shown with its mount.
fn actor_of(handle: Handle) -> Option<Gd<Node>> {
    match handle {
        Handle::Seat(seat) => members::node_of(Handle::Mount(registry::mount_of(seat)?)),
        _ => members::node_of(handle),
    }
}

/// As with Godot's spawns, any one of the server's synchronizers shows the actor, and one that has
/// none is shown to all. Those that the server has lent to a driver still count.
pub fn is_shown(handle: Handle, peer: Peer) -> bool {
    let Some(actor) = actor_of(handle) else {
        return false;
    };
    let known = KNOWN.with_borrow_mut(|known| known.by_actor.get(&actor.instance_id()).cloned());
    let found = known.unwrap_or_else(|| search(&actor));
    let borrower = registry::mount_id(&actor).and_then(authority::announced_borrower);
    let mut counted = (found.iter().filter_map(NodeRef::get))
        .filter(|it| [Some(SERVER), borrower].contains(&Some(it.get_multiplayer_authority())))
        .peekable();
    counted.peek().is_none()
        || actor.get_multiplayer_authority() == peer
        || counted.any(|it| it.is_visibility_public() || it.get_visibility_for(peer))
}

/// Finds the synchronizers whose root is the actor, and listens to the new ones.
fn search(actor: &Gd<Node>) -> Found {
    let id = actor.instance_id();
    let before = KNOWN
        .with_borrow_mut(|known| known.by_actor.remove(&id))
        .unwrap_or_default();
    let (mut found, mut filtered) = (Found::new(), Vec::new());
    for mut synchronizer in descendants::<MultiplayerSynchronizer>(actor) {
        if synchronizer
            .get_node_or_null(&synchronizer.get_root_path())
            .as_ref()
            != Some(actor)
        {
            continue;
        }
        // A synchronizer processes only to run its filters.
        if synchronizer.is_processing_internal() || synchronizer.is_physics_processing_internal() {
            filtered.push(synchronizer.clone());
        }
        found.push(NodeRef::to(&synchronizer));
        if !before.contains(&NodeRef::to(&synchronizer)) {
            let actor = NodeRef::to(actor);
            let on_change = Callable::from_fn("review_visibility", move |_| {
                actor.get().iter().for_each(review)
            });
            synchronizer.connect("visibility_changed", &on_change);
        }
    }
    KNOWN.with_borrow_mut(|known| {
        let Synchronizers { by_actor, sweep_at } = known;
        if by_actor.len() >= *sweep_at {
            by_actor.retain(|id, _| id.lookup_validity());
            *sweep_at = by_actor.len() * 2 + 16;
        }
        by_actor.insert(id, found.clone());
    });
    filtered.iter().for_each(|it| warn_once(it, HAS_FILTERS));
    found
}

/// Godot tells nobody of a new synchronizer, nor of a change to one that is lent.
pub fn look_again(actor: &Gd<Node>) {
    if KNOWN.with_borrow_mut(|known| known.by_actor.contains_key(&actor.instance_id_unchecked())) {
        review(actor);
        search(actor);
    }
}

fn review(actor: &Gd<Node>) {
    let kinds = [Kind::Mount, Kind::Rider, Kind::Item].into_iter();
    let mut handles: Vec<_> = kinds.filter_map(|kind| members::at(kind, actor)).collect();
    if let Some(mount) = registry::mount_id(actor) {
        read_world(|world| handles.extend(world.seats(mount).iter().copied().map(Handle::Seat)));
    }
    for handle in handles {
        report(handle, |role| {
            (role == Role::Server).then_some(Report::Change(Change::Visibility(handle)))
        });
    }
}
