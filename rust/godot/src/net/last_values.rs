//! The on-change values that a driver sets while the end of its loan is on the way to it.
//!
//! Godot drops those, since they come from a peer that is no longer the authority, and never sends
//! them again. So the driver sends its values once more, and the server takes the ones that it has not changed itself.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use godot::classes::MultiplayerSynchronizer;
use godot::classes::scene_replication_config::ReplicationMode;
use godot::prelude::*;
use ride_and_wield_core::net::{Peer, SERVER};

use super::session::Session;
use super::{hub, with_net};
use crate::engine::node_ref::NodeRef;
use crate::engine::peer::Role;

const LONGEST_WAIT: Duration = Duration::from_secs(5);

type Synchronizer = Gd<MultiplayerSynchronizer>;

/// On the server, for each synchronizer that is lent or has just come back.
pub type Records = HashMap<InstanceId, Record>;

pub struct Record {
    borrower: Peer,
    /// The values as they were when the borrower's last delta arrived.
    values: VarArray,
    on_delta: Callable,
    returned_at: Option<Instant>,
}

fn synchronizers(nodes: &[NodeRef<Node>]) -> impl Iterator<Item = Synchronizer> {
    nodes.iter().filter_map(|node| node.get()?.try_cast().ok())
}

/// Each on-change property, as its node and its path on that node.
fn properties(synchronizer: &Synchronizer) -> Option<Vec<(NodeRef<Node>, NodePath)>> {
    let mut config =
        (synchronizer.get_replication_config()).filter(|_| synchronizer.is_inside_tree())?;
    let root = synchronizer.get_node_or_null(&synchronizer.get_root_path())?;
    let mut found = Vec::new();
    for path in config.get_properties().iter_shared() {
        if config.property_get_replication_mode(&path) == ReplicationMode::ON_CHANGE {
            let node = match path.get_name_count() {
                0 => Some(root.clone()),
                _ => root.get_node_or_null(&path),
            };
            let property = NodePath::from(&path.get_concatenated_subnames());
            found.push((node.into(), property));
        }
    }
    Some(found)
}

fn values_of(synchronizer: &Synchronizer) -> VarArray {
    let read = |(node, property): (NodeRef<Node>, NodePath)| {
        (node.get()).map_or(Variant::nil(), |node| node.get_indexed(&property))
    };
    let values: VarArray = properties(synchronizer)
        .into_iter()
        .flatten()
        .map(read)
        .collect();
    values.duplicate_deep()
}

/// Call on the server when it has lent these nodes.
pub fn lent(nodes: &[NodeRef<Node>], borrower: Peer) {
    for mut synchronizer in synchronizers(nodes) {
        let (id, values) = (synchronizer.instance_id(), values_of(&synchronizer));
        if values.is_empty() {
            continue;
        }
        let on_delta = Callable::from_fn("record_values", move |_| {
            let values = Gd::try_from_instance_id(id).map(|it| values_of(&it));
            with_net(|net| {
                net.last_values
                    .get_mut(&id)
                    .map(|record| record.values = values.unwrap_or_default())
            });
        });
        synchronizer.connect("delta_synchronized", &on_delta);
        let record = Record {
            borrower,
            values,
            on_delta,
            returned_at: None,
        };
        with_net(|net| {
            net.last_values.retain(|id, _| id.lookup_validity());
            net.last_values.insert(id, record);
        });
    }
}

/// Call on every peer when these nodes are about to go back to the server.
pub fn returning(nodes: &[NodeRef<Node>], borrower: Peer) {
    for mut synchronizer in synchronizers(nodes) {
        let on_delta = with_net(|net| {
            let record = net.last_values.get_mut(&synchronizer.instance_id())?;
            let is_lent = record.returned_at.is_none();
            record.returned_at.get_or_insert_with(Instant::now);
            is_lent.then(|| record.on_delta.clone())
        });
        if let Some(on_delta) = on_delta {
            synchronizer.disconnect("delta_synchronized", &on_delta);
        } else if Role::at(&synchronizer) == Role::Client(borrower) {
            send(&synchronizer);
        }
    }
}

fn send(synchronizer: &Synchronizer) -> Option<()> {
    let values = Some(values_of(synchronizer)).filter(|values| !values.is_empty())?;
    let session = super::session_of(&synchronizer.clone().upcast())?;
    let path = session.root()?.get_path_to(synchronizer);
    hub::send_values(&mut session.hub_to_server()?, &path, &values);
    Some(())
}

/// Takes one message for each loan that has just ended, and only from its borrower.
pub fn receive(session: &Session, sender: Peer, path: &NodePath, sent: &VarArray) -> Option<()> {
    let synchronizer: Synchronizer = session.root()?.get_node_or_null(path)?.try_cast().ok()?;
    let record = with_net(|net| {
        let id = synchronizer.instance_id();
        let record = net.last_values.get(&id)?;
        let is_awaited = record.borrower == sender && record.returned_at?.elapsed() < LONGEST_WAIT;
        is_awaited.then(|| net.last_values.remove(&id))?
    })?;
    let (properties, present) = (properties(&synchronizer)?, values_of(&synchronizer));
    if synchronizer.get_multiplayer_authority() != SERVER || sent.len() != properties.len() {
        return None;
    }
    for (index, (node, property)) in properties.into_iter().enumerate() {
        let (known, last) = (record.values.get(index)?, sent.get(index)?);
        let is_plain =
            last.get_type() == known.get_type() && last.get_type() != VariantType::OBJECT;
        if is_plain && last != known && present.get(index)? == known {
            node.get()?.set_indexed(&property, &last);
        }
    }
    Some(())
}
