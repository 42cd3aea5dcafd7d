//! Lending a mount's multiplayer authority to its driver's peer.

use std::collections::HashMap;

use godot::classes::object::ConnectFlags;
use godot::classes::{MultiplayerSpawner, MultiplayerSynchronizer};
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::net::{Handle, Peer, SERVER};

use super::{last_values, late_join, members, with_net};
use crate::engine::actor::{ActorKind, is_actor_of_kind};
use crate::engine::node_ref::NodeRef;
use crate::engine::peer::{Role, hand_over};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub type Loans = HashMap<MountId, Loan>;

pub struct Loan {
    owner: Peer,
    borrower: Peer,
    nodes: Vec<NodeRef<Node>>,
    /// The synchronizers and spawners, which are not among `nodes`.
    replicators: Vec<NodeRef<Node>>,
    /// Set while the server keeps the replicators for one more poll, in which its last values leave.
    last_sync: Option<Vec<Intervals>>,
}

/// A synchronizer's own intervals, which are zero for the server's last poll.
struct Intervals {
    synchronizer: NodeRef<MultiplayerSynchronizer>,
    replication: f64,
    delta: f64,
}

impl Intervals {
    fn suspend(node: Gd<Node>) -> Option<Self> {
        let mut synchronizer = node.try_cast::<MultiplayerSynchronizer>().ok()?;
        let intervals = Self {
            synchronizer: NodeRef::to(&synchronizer),
            replication: synchronizer.get_replication_interval(),
            delta: synchronizer.get_delta_interval(),
        };
        synchronizer.set_replication_interval(0.0);
        synchronizer.set_delta_interval(0.0);
        Some(intervals)
    }

    /// An interval that the game has set meanwhile is kept.
    fn restore(self) {
        let Some(mut synchronizer) = self.synchronizer.get() else {
            return;
        };
        if synchronizer.get_replication_interval() == 0.0 {
            synchronizer.set_replication_interval(self.replication);
        }
        if synchronizer.get_delta_interval() == 0.0 {
            synchronizer.set_delta_interval(self.delta);
        }
    }
}

/// The borrower that clients are to be told of.
pub fn announced_borrower(mount: MountId) -> Option<Peer> {
    with_net(|net| {
        let loan = net.loans.get(&mount)?;
        loan.last_sync.is_none().then_some(loan.borrower)
    })
}

/// The synchronizers and spawners that the server has lent to clients, each with its borrower.
fn lent_replicators() -> Vec<(NodeRef<Node>, Peer)> {
    with_net(|net| {
        (net.loans.values())
            .filter(|loan| loan.owner == SERVER && loan.borrower != SERVER)
            .filter(|loan| loan.last_sync.is_none())
            .flat_map(|loan| loan.replicators.iter().map(|node| (*node, loan.borrower)))
            .collect()
    })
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
    if with_net(|net| net.loans.get(&mount).map(|loan| loan.borrower)) == peer {
        return;
    }
    if let Some(loan) = with_net(|net| net.loans.remove(&mount)) {
        (loan.last_sync.into_iter().flatten()).for_each(Intervals::restore);
        last_values::returning(&loan.replicators, loan.borrower);
        hand_over(&loan.nodes, loan.borrower, loan.owner);
        hand_over(&loan.replicators, loan.borrower, loan.owner);
    }
    let Some((borrower, actor)) = peer.zip(registry::mount_actor(mount)) else {
        return;
    };
    let actor = actor.upcast::<Node>();
    let mut loan = Loan {
        owner: actor.get_multiplayer_authority(),
        borrower,
        nodes: Vec::new(),
        replicators: Vec::new(),
        last_sync: None,
    };
    collect(&actor, &mut loan);
    hand_over(&loan.nodes, loan.owner, borrower);
    let is_servers = Role::at(&actor) == Role::Server && loan.owner == SERVER;
    if is_servers && borrower != SERVER && !loan.replicators.is_empty() {
        let replicators = loan.replicators.iter().filter_map(NodeRef::get);
        loan.last_sync = Some(replicators.filter_map(Intervals::suspend).collect());
        // The tree emits this signal straight after it has polled.
        let finish = Callable::from_fn("finish_lending", move |_| finish_lending(mount));
        (actor.get_tree()).connect_flags("process_frame", &finish, ConnectFlags::ONE_SHOT);
    } else {
        hand_over(&loan.replicators, loan.owner, borrower);
    }
    with_net(|net| net.loans.insert(mount, loan));
}

fn finish_lending(mount: MountId) {
    let Some((intervals, replicators, borrower)) = with_net(|net| {
        let loan = net.loans.get_mut(&mount)?;
        let intervals = loan.last_sync.take()?;
        Some((intervals, loan.replicators.clone(), loan.borrower))
    }) else {
        return;
    };
    intervals.into_iter().for_each(Intervals::restore);
    hand_over(&replicators, SERVER, borrower);
    last_values::lent(&replicators, borrower);
    super::changed(Handle::Mount(mount));
    if let Some(actor) = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree()) {
        late_join::watch(&actor.upcast(), lent_replicators);
    }
}

/// What goes with the mount: not another mount or a rider beneath it, nor a node that the game has given to someone else.
fn collect(node: &Gd<Node>, loan: &mut Loan) {
    if node.get_multiplayer_authority() == loan.owner {
        let replicates = node.clone().try_cast::<MultiplayerSynchronizer>().is_ok()
            || node.clone().try_cast::<MultiplayerSpawner>().is_ok();
        if replicates {
            loan.replicators.push(NodeRef::to(node));
        } else {
            loan.nodes.push(NodeRef::to(node));
        }
    }
    for child in node.get_children().iter_shared() {
        if !is_actor_of_kind(&child, &ActorKind::MOVING) {
            collect(&child, loan);
        }
    }
}
