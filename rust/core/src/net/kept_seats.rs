//! Seats that wait for a player who has lost the connection.

use super::{Handle, Peer, ServerHost};
use crate::mount::{RiderId, SeatId};

/// A rider that has a `player_key`.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub rider: RiderId,
    pub key: String,
    /// Changes whenever the key is set, even to the same text.
    pub times_given: u32,
}

struct Claim {
    player: Player,
    peer: Peer,
    seat: SeatId,
    waited: f32,
}

#[derive(Default)]
pub struct KeptSeats {
    /// As of the last frame, since a game often frees a rider on the news that its peer has left.
    in_use: Vec<Claim>,
    kept: Vec<Claim>,
}

impl KeptSeats {
    /// Call before the riders of a peer that has left are ejected.
    pub fn peer_left(&mut self, host: &mut impl ServerHost, peer: Peer) {
        let alive = host.players();
        let is_freed = |claim: &Claim| alive.iter().all(|it| it.rider != claim.player.rider);
        let freed = (self.in_use).extract_if(.., |claim| claim.peer == peer && is_freed(claim));
        self.kept.extend(freed);
        let present = claims(host).into_iter();
        self.kept.extend(present.filter(|claim| claim.peer == peer));
    }

    /// Returns the seats that have begun or ceased to be kept.
    pub fn update(
        &mut self,
        host: &mut impl ServerHost,
        peers: &[Peer],
        seconds: f32,
    ) -> Vec<SeatId> {
        let mut changed = Vec::new();
        let players = (!self.kept.is_empty()).then(|| host.players());
        self.kept.retain_mut(|claim| {
            let seat = claim.seat;
            let is_in_time = claim.waited < host.seat_hold_time(seat)
                && host.world(|world| world.holder(seat).is_none());
            claim.waited += seconds;
            let returned = (players.iter().flatten())
                .find(|player| claim.is_for(player, host, peers))
                .filter(|_| is_in_time);
            let is_kept = is_in_time && returned.is_none();
            if host.world(|world| world.set_kept(seat, is_kept)) {
                changed.push(seat);
            }
            if let Some(player) = returned {
                host.seat_again(player.rider, seat);
            }
            is_kept
        });
        if seconds > 0.0 {
            self.in_use = claims(host);
        }
        changed
    }
}

impl Claim {
    /// The rider that was left behind still has the key, which alone does not mean that its player is back.
    fn is_for(&self, player: &Player, host: &mut impl ServerHost, peers: &[Peer]) -> bool {
        let mut is_connected = || {
            let peer = host.controlling_peer(Handle::Rider(player.rider));
            peer.is_some_and(|peer| peers.contains(&peer))
        };
        player.key == self.player.key && (*player != self.player || is_connected())
    }
}

/// The players who are in a seat or are getting into one.
fn claims(host: &mut impl ServerHost) -> Vec<Claim> {
    let players = host.players().into_iter();
    let claim = |player: Player| {
        let seat = host.world(|world| {
            let state = world.state(player.rider);
            state.carrier().and(state.destination())
        })?;
        Some(Claim {
            peer: host.controlling_peer(Handle::Rider(player.rider))?,
            player,
            seat,
            waited: 0.0,
        })
    };
    players.filter_map(claim).collect()
}
