//! Spawning a lent mount on a peer that joins during the ride.
//!
//! Godot's spawn packet leaves out the synchronizers that the server does not own, so the joiner
//! would get errors and no spawn state. The server therefore takes them back while Godot admits the peer.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use godot::classes::node::InternalMode;
use godot::classes::{MultiplayerSynchronizer, SceneMultiplayer, SceneReplicationConfig};
use godot::prelude::*;
use ride_and_wield_core::net::{Peer, SERVER};

use crate::engine::node_ref::NodeRef;
use crate::engine::peer::hand_over;
use crate::engine::report;

const NO_RELAY: &str = "With `driver_gets_authority`, only the server sees this mount move, since `server_relay` is off. Turn `server_relay` on, or let the server simulate the mount.";

#[derive(Default)]
struct Watch {
    list_lent: Option<ListLent>,
    /// The `MultiplayerAPI`s and `MultiplayerPeer`s whose signals are connected.
    connected: HashSet<InstanceId>,
    /// For each lent synchronizer, one of the server's that holds back the spawn during authentication.
    blockers: HashMap<InstanceId, NodeRef<MultiplayerSynchronizer>>,
}

thread_local! {
    static WATCH: RefCell<Watch> = RefCell::default();
}

/// Lists the synchronizers and spawners that are lent, each with its borrower.
type ListLent = fn() -> Vec<(NodeRef<Node>, Peer)>;
type Api = Gd<SceneMultiplayer>;

/// Call on the server when it has lent the synchronizers of this actor.
pub fn watch(actor: &Gd<Node>, list_lent: ListLent) -> Option<()> {
    WATCH.with_borrow_mut(|watch| watch.list_lent = Some(list_lent));
    let mut api: Api = actor.get_multiplayer()?.try_cast().ok()?;
    let mut peer = api.get_multiplayer_peer()?;
    if is_new(peer.instance_id()) {
        // Handlers run in the order of connection, so Godot's own is moved between these two.
        peer.connect("peer_connected", &handler(&api, |api, _| take_back(api)));
        for connection in peer
            .get_signal_connection_list("peer_connected")
            .iter_shared()
        {
            let callable: Callable = connection.get("callable")?.try_to().ok()?;
            if callable.object_id() == Some(api.instance_id()) {
                peer.disconnect("peer_connected", &callable);
                peer.connect("peer_connected", &callable);
            }
        }
        peer.connect("peer_connected", &handler(&api, |api, _| lend_again(api)));
    }
    if is_new(api.instance_id()) {
        let (admitted, failed) = (handler(&api, admitted), handler(&api, |api, _| block(api)));
        api.connect("peer_connected", &admitted);
        api.connect("peer_authentication_failed", &failed);
    }
    block(&api);
    if !api.is_server_relay_enabled()
        && peer.is_server_relay_supported()
        && api.get_peers().len() > 1
    {
        report::warn_once(actor, NO_RELAY);
    }
    Some(())
}

fn is_new(object: InstanceId) -> bool {
    WATCH.with_borrow_mut(|watch| {
        watch.connected.retain(|id| id.lookup_validity());
        watch.connected.insert(object)
    })
}

/// The API is held weakly, or its own peer would keep it alive.
fn handler(api: &Api, work: fn(&Api, Peer)) -> Callable {
    let api = api.instance_id();
    Callable::from_fn("late_join", move |arguments| {
        let peer = arguments.first().and_then(|peer| peer.try_to().ok());
        if let Some((api, peer)) = Api::try_from_instance_id(api).ok().zip(peer)
            && api.has_multiplayer_peer()
            && api.get_unique_id() == SERVER
        {
            work(&api, peer);
        }
    })
}

fn is_in(api: &Api, node: &Node) -> bool {
    node.is_inside_tree()
        && node.get_multiplayer().map(|it| it.instance_id()) == Some(api.instance_id())
}

fn lent(api: &Api) -> Vec<(NodeRef<Node>, Peer)> {
    let list_lent = WATCH.with_borrow(|watch| watch.list_lent);
    let mut lent = list_lent.map_or_else(Vec::new, |list| list());
    lent.retain(|(node, _)| node.get().is_some_and(|node| is_in(api, &node)));
    lent
}

fn take_back(api: &Api) {
    unblock(api);
    for (node, borrower) in lent(api) {
        hand_over(&[node], borrower, SERVER);
    }
}

fn lend_again(api: &Api) {
    for (node, borrower) in lent(api) {
        hand_over(&[node], SERVER, borrower);
    }
    block(api);
}

/// Sends the spawns that were held back while the peer authenticated.
fn admitted(api: &Api, peer: Peer) {
    let held_back = unblock(api);
    if held_back.is_empty() {
        return;
    }
    take_back(api);
    for id in held_back {
        if let Ok(mut synchronizer) = Gd::<MultiplayerSynchronizer>::try_from_instance_id(id) {
            synchronizer.update_visibility_ex().for_peer(peer).done();
        }
    }
    lend_again(api);
}

/// No signal precedes the admission of a peer that authenticates. Until then, a synchronizer that
/// nobody can see makes Godot skip the spawn. It does not affect the peers that have the mount already.
fn block(api: &Api) {
    if api.clone().get_authenticating_peers().is_empty() {
        unblock(api);
        return;
    }
    for (node, _) in lent(api) {
        node.get()
            .and_then(|node| add_blocker(node.try_cast().ok()?));
    }
}

fn add_blocker(mut lent: Gd<MultiplayerSynchronizer>) -> Option<()> {
    let root = lent.get_node_or_null(&lent.get_root_path())?;
    if WATCH.with_borrow_mut(|watch| watch.blockers.contains_key(&lent.instance_id())) {
        return None;
    }
    let mut blocker = MultiplayerSynchronizer::new_alloc();
    blocker.set_replication_config(&SceneReplicationConfig::new_gd());
    blocker.set_visibility_public(false);
    blocker.set_root_path(&root.get_path());
    WATCH.with_borrow_mut(|watch| {
        (watch.blockers).insert(lent.instance_id(), NodeRef::to(&blocker))
    });
    lent.add_child_ex(&blocker)
        .internal(InternalMode::BACK)
        .done();
    Some(())
}

/// Frees this API's blockers, and returns the synchronizers that had one.
fn unblock(api: &Api) -> Vec<InstanceId> {
    let is_another_apis = |blocker: &NodeRef<MultiplayerSynchronizer>| {
        (blocker.in_tree()).is_some_and(|blocker| !is_in(api, &blocker))
    };
    let removed: Vec<_> = WATCH.with_borrow_mut(|watch| {
        let blockers = &mut watch.blockers;
        blockers
            .extract_if(|_, blocker| !is_another_apis(blocker))
            .collect()
    });
    removed
        .iter()
        .filter_map(|(_, blocker)| blocker.get())
        .for_each(Gd::free);
    removed.into_iter().map(|(lent, _)| lent).collect()
}
