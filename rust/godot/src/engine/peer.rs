//! Which end of a multiplayer game a node is on, read from its `MultiplayerAPI`.

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerApi, MultiplayerPeer, OfflineMultiplayerPeer};
use godot::prelude::*;
use ride_and_wield_core::net::{Peer, SERVER};

use super::node_ref::NodeRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Offline,
    Server,
    Client(Peer),
}

impl Role {
    /// A node outside the tree is offline.
    pub fn at(node: &Node) -> Self {
        let api = node
            .is_inside_tree()
            .then(|| node.get_multiplayer())
            .flatten();
        Self::of(api.as_ref().and_then(connection).as_ref())
    }

    pub fn of(connection: Option<&Gd<MultiplayerPeer>>) -> Self {
        match connection.map(|peer| peer.get_unique_id()) {
            None => Self::Offline,
            Some(SERVER) => Self::Server,
            Some(own) => Self::Client(own),
        }
    }

    pub fn is_client(self) -> bool {
        matches!(self, Self::Client(_))
    }

    fn peer(self) -> Option<Peer> {
        match self {
            Self::Offline => None,
            Self::Server => Some(SERVER),
            Self::Client(own) => Some(own),
        }
    }
}

/// The API's peer, unless it is the offline one or has been disconnected.
pub fn connection(api: &Gd<MultiplayerApi>) -> Option<Gd<MultiplayerPeer>> {
    api.get_multiplayer_peer().filter(|peer| {
        peer.clone().try_cast::<OfflineMultiplayerPeer>().is_err()
            && peer.get_connection_status() != ConnectionStatus::DISCONNECTED
    })
}

/// The peer that may ask for an actor. `controlling_peer` is its component's property, where 0 is unset.
pub fn controller_of(actor: &Node, controlling_peer: Peer) -> Peer {
    if controlling_peer > 0 {
        controlling_peer
    } else {
        actor.get_multiplayer_authority()
    }
}

/// Whether the player at this machine controls the actor. With no connection, they control every actor.
pub fn is_controlled_here(actor: &Node, controlling_peer: Peer) -> bool {
    let peer = actor
        .get_multiplayer()
        .and_then(|api| api.get_multiplayer_peer());
    let peer = peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED);
    peer.is_none_or(|peer| peer.get_unique_id() == controller_of(actor, controlling_peer))
}

/// Whether this peer may make requests for the actor: a client may only for one that it controls.
pub fn may_request(actor: &Node, controlling_peer: Peer) -> bool {
    !matches!(Role::at(actor), Role::Client(own) if own != controller_of(actor, controlling_peer))
}

/// Whether another peer moves this node, so that its body's own velocity means nothing here.
pub fn is_replica(node: &Node) -> bool {
    Role::at(node)
        .peer()
        .is_some_and(|own| own != node.get_multiplayer_authority())
}

/// Whether two nodes are in the same game, when one process runs several peers.
pub fn are_together(a: &Gd<Node3D>, b: &Gd<Node3D>) -> bool {
    a.is_inside_tree()
        && b.is_inside_tree()
        && a.get_world_3d() == b.get_world_3d()
        && a.get_multiplayer() == b.get_multiplayer()
}

/// Changes the authority of these nodes alone.
/// A node that the game has given to a third peer meanwhile stays with that peer.
pub fn hand_over(nodes: &[NodeRef<Node>], from: Peer, to: Peer) {
    for mut node in nodes.iter().filter_map(NodeRef::get) {
        if node.get_multiplayer_authority() == from {
            node.set_multiplayer_authority_ex(to)
                .recursive(false)
                .done();
        }
    }
}
