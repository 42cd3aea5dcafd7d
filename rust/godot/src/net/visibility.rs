//! `follow_visibility`: which peers an actor's `MultiplayerSynchronizer`s show it to.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{Engine, MultiplayerSynchronizer};
use godot::prelude::*;
use ride_and_wield_core::net::{Change, Handle, Kind, Peer, SERVER};

use super::session::Report;
use super::{authority, members, report, with_net};
use crate::engine::node_ref::{NodeRef, descendants, object_in};
use crate::engine::peer::Role;
use crate::engine::report::warn_once;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

const HAS_FILTERS: &str = "`follow_visibility` ignores its visibility filters, since Godot lets no extension read them. Call `set_visibility_for` on the server instead.";

const NOT_SERVERS: &str = "It hides nothing from other peers, since a client owns it. For `follow_visibility`, give the actor a synchronizer of the server's: call `set_multiplayer_authority(1)` on it after setting the actor's.";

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
    if counted.peek().is_none() {
        let mut private =
            (found.iter().filter_map(NodeRef::get)).filter(|it| !it.is_visibility_public());
        private.next().inspect(|it| warn_once(it, NOT_SERVERS));
        return true;
    }
    actor.get_multiplayer_authority() == peer
        || counted.any(|it| it.is_visibility_public() || it.get_visibility_for(peer))
}

/// Finds the synchronizers whose root is the actor, and listens to the new ones.
fn search(actor: &Gd<Node>) -> Found {
    let id = actor.instance_id();
    let before = KNOWN.with_borrow_mut(|known| known.by_actor.remove(&id));
    if before.is_none() {
        watch_children(actor);
    }
    let before = before.unwrap_or_default();
    let mut found = Found::new();
    for mut synchronizer in descendants::<MultiplayerSynchronizer>(actor) {
        if synchronizer
            .get_node_or_null(&synchronizer.get_root_path())
            .as_ref()
            != Some(actor)
        {
            continue;
        }
        found.push(NodeRef::to(&synchronizer));
        if !before.contains(&NodeRef::to(&synchronizer)) {
            let (actor, source) = (NodeRef::to(actor), NodeRef::to(&synchronizer));
            let on_change = Callable::from_fn("review_visibility", move |_| {
                actor.get().iter().for_each(review);
                source.get().iter().for_each(warn_of_filters);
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

    found
}

/// A synchronizer processes only to run its filters.
fn warn_of_filters(synchronizer: &Gd<MultiplayerSynchronizer>) {
    if synchronizer.is_processing_internal() || synchronizer.is_physics_processing_internal() {
        warn_once(synchronizer, HAS_FILTERS);
    }
}

fn watch_children(actor: &Gd<Node>) {
    let watched = NodeRef::to(actor);
    let on_child = Callable::from_fn("find_synchronizer", move |arguments| {
        let child = arguments
            .first()
            .and_then(|it| object_in::<MultiplayerSynchronizer>(it));
        child.and(watched.get()).iter().for_each(look_again);
    });
    actor.clone().connect("child_entered_tree", &on_child);
}

/// A synchronizer that is lent to a driver emits nothing here, so one such mount is looked at in each frame.
pub fn look_at_a_lent_mount() {
    let turn = Engine::singleton().get_process_frames() as usize;
    let lent = with_net(|net| {
        net.loans
            .keys()
            .nth(turn.checked_rem(net.loans.len())?)
            .copied()
    });
    let actor = lent.and_then(|mount| members::node_of(Handle::Mount(mount)));
    actor.iter().for_each(look_again);
}

/// Godot tells nobody of a new synchronizer deep under the actor, nor of one that changes hands.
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
