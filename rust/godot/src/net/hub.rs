//! The one node that all packets pass through.
//!
//! RPCs on the riders themselves would be lost before they spawn, and refused once a client has
//! authority over them; `send_bytes` would leak into the game's own `peer_packet`.

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use ride_and_wield_core::net::{Delivery, Peer, SERVER};

use crate::engine::node_ref::NodeRef;

const NAME: &str = "RideAndWieldHub";
const METHODS: [(&str, TransferMode); 3] = [
    ("take_reliable", TransferMode::RELIABLE),
    ("take_unreliable", TransferMode::UNRELIABLE),
    ("take_values", TransferMode::RELIABLE),
];

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct RideAndWieldHub {
    base: Base<Node>,
}

#[godot_api]
impl RideAndWieldHub {
    #[func(gd_self)]
    fn take_reliable(this: Gd<Self>, packet: Variant) {
        let sender = sender_to(this.upcast_ref());
        if sender > 0 {
            // Anything but bytes counts as an empty packet, which is malformed.
            let bytes = packet.try_to::<PackedByteArray>().unwrap_or_default();
            super::deliver(NodeRef::to(&this.upcast()), sender, bytes.to_vec());
        }
    }

    #[func(gd_self)]
    fn take_unreliable(this: Gd<Self>, packet: Variant) {
        Self::take_reliable(this, packet);
    }

    #[func(gd_self)]
    fn take_values(this: Gd<Self>, synchronizer: Variant, values: Variant) {
        let sender = sender_to(this.upcast_ref());
        if let (Ok(path), Ok(values)) = (synchronizer.try_to(), values.try_to())
            && let Some(session) = super::session_of(&this.upcast())
        {
            super::last_values::receive(&session, sender, &path, &values);
        }
    }
}

/// Zero outside an RPC.
fn sender_to(hub: &Node) -> Peer {
    let api = hub.is_inside_tree().then(|| hub.get_multiplayer());
    api.flatten().map_or(0, |api| api.get_remote_sender_id())
}

/// The hub under a multiplayer root, which is added if there is none. The root must not be busy.
pub fn under(mut root: Gd<Node>) -> Gd<Node> {
    root.get_node_or_null(NAME).unwrap_or_else(|| {
        let mut hub = RideAndWieldHub::new_alloc().upcast::<Node>();
        hub.set_name(NAME);
        for (method, transfer) in METHODS {
            let config: VarDictionary =
                vdict! { "rpc_mode" => RpcMode::ANY_PEER, "transfer_mode" => transfer };
            hub.rpc_config(method, &config.to_variant());
        }
        root.add_child_ex(&hub).internal(InternalMode::BACK).done();
        hub
    })
}

pub fn send(hub: &mut Gd<Node>, peer: Peer, delivery: Delivery, packet: &[u8]) {
    let (method, _) = METHODS[usize::from(delivery == Delivery::Unreliable)];
    hub.rpc_id(
        peer.into(),
        method,
        &[PackedByteArray::from(packet).to_variant()],
    );
}

pub fn send_values(hub: &mut Gd<Node>, synchronizer: &NodePath, values: &VarArray) {
    hub.rpc_id(
        SERVER.into(),
        "take_values",
        vslice![*synchronizer, *values],
    );
}
