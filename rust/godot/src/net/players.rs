//! The riders that have a `player_key`, and how long seats wait for them.

use ride_and_wield_core::mount::{RiderId, SeatId};
use ride_and_wield_core::net::{Handle, Player};

use super::session::Session;
use super::with_net;
use crate::mount::state::registry;

/// The rider is new, or its key may have changed.
pub fn note(rider: RiderId) {
    let has_key =
        registry::rider_component(rider).is_some_and(|it| !it.bind().player_key.is_empty());
    with_net(|net| {
        if has_key {
            net.players.insert(rider)
        } else {
            net.players.remove(&rider)
        }
    });
}

pub fn list(session: &Session) -> Vec<Player> {
    let player = |rider: RiderId| {
        let component = registry::rider_component(rider)
            .filter(|it| it.is_inside_tree() && session.has_member(Handle::Rider(rider)))?;
        let settings = component.bind();
        Some(Player {
            rider,
            key: settings.player_key.to_string(),
            times_given: settings.times_key_given,
        })
    };
    with_net(|net| net.players.clone())
        .into_iter()
        .filter_map(player)
        .collect()
}

pub fn hold_time(seat: SeatId) -> Option<f32> {
    let mount = registry::mountable(registry::mount_of(seat)?)?;
    let seconds = mount.bind().seat_hold_time;
    Some(seconds as f32)
}
