//! What this peer may do in a multiplayer game. Offline, it may do everything.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, RiderId};

use super::listener;
use crate::engine::peer::{self, Role};
use crate::mount::data::result::Refused;
use crate::mount::state::{manual, registry};

/// False for a rider on the manual clock, which every peer simulates for itself.
pub fn is_client<T: Inherits<Node>>(node: Option<Gd<T>>) -> bool {
    let is_manual =
        |node: &Gd<T>| manual::has_any() && registry::rider_id(node).is_some_and(manual::is_manual);
    node.filter(|node| !is_manual(node))
        .map(Gd::upcast)
        .is_some_and(|node: Gd<Node>| {
            listener::tell(|listener| listener.before_authority_check(&node));
            node.is_instance_valid() && Role::at(&node).is_client()
        })
}

/// Fails with `NotAuthority` on a client.
pub fn require_server(actor: Option<Gd<Node3D>>) -> Result<(), Refused> {
    if is_client(actor) {
        return Err(Refused::because(
            Refusal::NotAuthority,
            "Only the server may do that",
        ));
    }
    Ok(())
}

/// Fails with `NotAuthority` on a client that does not control the rider.
pub fn require_control(rider: RiderId) -> Result<(), Refused> {
    let is_own = || {
        let controlling_peer = registry::rider_component(rider)?.bind().controlling_peer;
        Some(peer::may_request(
            registry::rider_actor(rider)?.upcast_ref(),
            controlling_peer,
        ))
    };
    if is_client(registry::rider_actor(rider)) && is_own() != Some(true) {
        return Err(Refused::because(
            Refusal::NotAuthority,
            "This peer does not control the rider. Check its multiplayer authority or `controlling_peer`",
        ));
    }
    Ok(())
}
