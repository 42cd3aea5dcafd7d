//! Lending a mount's multiplayer authority to its driver's peer.

use std::collections::HashMap;

use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::net::{Handle, Peer};

use super::{members, with_net};
use crate::engine::actor::{ActorKind, is_actor_of_kind};
use crate::engine::node_ref::NodeRef;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub type Loans = HashMap<MountId, Loan>;

pub struct Loan {
    owner: Peer,
    borrower: Peer,
    nodes: Vec<NodeRef<Node>>,
}

pub fn borrower(mount: MountId) -> Option<Peer> {
    with_net(|net| Some(net.loans.get(&mount)?.borrower))
}

/// On the server: lends the mount to whoever drives it, until they have left the seat, if it asks for that.
pub fn follow_driver(mount: MountId) {
    lend(mount, rightful_borrower(mount));
}

/// A mount of the server's that is lent to a peer who no longer controls its driver. A change of
/// multiplayer authority tells nobody, so this is asked in each frame.
pub fn outdated_loan(is_served: impl Fn(MountId) -> bool) -> Option<MountId> {
    with_net(|net| {
        let is_outdated = |(mount, loan): &(&MountId, &Loan)| {
            is_served(**mount) && rightful_borrower(**mount) != Some(loan.borrower)
        };
        net.loans.iter().find(is_outdated).map(|(mount, _)| *mount)
    })
}

fn rightful_borrower(mount: MountId) -> Option<Peer> {
    let is_wanted =
        registry::mountable(mount).is_some_and(|component| component.bind().driver_gets_authority);
    let driver = read_world(|world| world.last_at_the_wheel(mount)).filter(|_| is_wanted);
    driver.and_then(|driver| members::controlling_peer(Handle::Rider(driver)))
}

/// Gives the mount to a peer, or with `None` back to its owner.
pub fn lend(mount: MountId, peer: Option<Peer>) {
    if borrower(mount) == peer {
        return;
    }
    if let Some(loan) = with_net(|net| net.loans.remove(&mount)) {
        hand_over(&loan.nodes, loan.owner);
    }
    let Some((borrower, actor)) = peer.zip(registry::mount_actor(mount)) else {
        return;
    };
    let owner = actor.get_multiplayer_authority();
    let mut nodes = Vec::new();
    collect(actor.upcast(), owner, &mut nodes);
    hand_over(&nodes, borrower);
    with_net(|net| {
        net.loans.insert(
            mount,
            Loan {
                owner,
                borrower,
                nodes,
            },
        )
    });
}

/// What goes with the mount: not another mount or a rider beneath it, nor a node that the game has given to someone else.
fn collect(node: Gd<Node>, owner: Peer, nodes: &mut Vec<NodeRef<Node>>) {
    if node.get_multiplayer_authority() == owner {
        nodes.push(NodeRef::to(&node));
    }
    let is_actor = |child: &Gd<Node>| is_actor_of_kind(child, &ActorKind::MOVING);
    for child in node
        .get_children()
        .iter_shared()
        .filter(|child| !is_actor(child))
    {
        collect(child, owner, nodes);
    }
}

fn hand_over(nodes: &[NodeRef<Node>], peer: Peer) {
    for mut node in nodes.iter().filter_map(NodeRef::get) {
        node.set_multiplayer_authority_ex(peer)
            .recursive(false)
            .done();
    }
}
