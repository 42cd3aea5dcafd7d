//! Multiplayer: the messages, the server that decides, and the client that predicts and reconciles.
//!
//! Neither end does I/O. Each takes packets and time as arguments, acts on the game through its
//! host trait, and queues packets for the caller to send.

mod aim;
mod client;
mod kept_seats;
mod ledger;
mod message;
mod outbox;
mod presentation;
mod reconcile;
mod server;
mod stage;
mod uplink;

#[cfg(test)]
mod decoding;
#[cfg(test)]
mod packet_bytes;
#[cfg(test)]
mod simulation;

pub use aim::{AimSample, Smoothed, is_sample_due};
pub use client::{Client, ClientHost};
pub use kept_seats::Player;
pub use ledger::Change;
pub use message::{
    Fault, ItemName, MAX_PATH_BYTES, MAX_TAG_BYTES, MAX_TAGS, PROTOCOL, Request, Settings,
    decode_to_client, decode_to_server, encode,
};
pub use presentation::{Cue, Edit, MAX_CARRIED, MAX_CLIP_NAME_BYTES, MAX_KICK, Presentation};
pub use server::{Server, ServerHost};
pub use stage::{Leg, Move, Spot, Stage};
pub use uplink::Delivery;

use serde::{Deserialize, Serialize};

use crate::mount::{MountId, RiderId, SeatId, World};

pub type Peer = i32;
pub const SERVER: Peer = 1;

/// Something on this peer that has replicated state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    Rider(RiderId),
    Mount(MountId),
    Seat(SeatId),
    /// A held-item component, by a number of the host's choosing.
    Item(i64),
}

/// With a path, names a handle on every peer. One actor may be a rider, a mount and a holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Rider,
    Mount,
    Seat,
    Item,
}

impl Handle {
    pub fn kind(self) -> Kind {
        match self {
            Self::Rider(_) => Kind::Rider,
            Self::Mount(_) => Kind::Mount,
            Self::Seat(_) => Kind::Seat,
            Self::Item(_) => Kind::Item,
        }
    }

    fn seat(self) -> Option<SeatId> {
        if let Self::Seat(seat) = self {
            Some(seat)
        } else {
            None
        }
    }
}

/// What both ends need from the game.
pub trait Host {
    /// Reads or changes the world. After a change, [`fire_due`](Self::fire_due) is called.
    fn world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R;
    /// Fires the rider's events that are due, and brings the game into line with the world.
    fn fire_due(&mut self, rider: RiderId);
    fn find(&mut self, kind: Kind, path: &str) -> Option<Handle>;
    fn path_of(&mut self, handle: Handle) -> Option<String>;
    /// Another peer's character aims there.
    fn aim(&mut self, handle: Handle, sample: AimSample);
    /// Plays a cue that began `age` seconds ago. Returns false if the node is not ready for it yet.
    fn perform(&mut self, handle: Handle, cue: &Cue, age: f64) -> bool;
    /// A packet was dropped. Called once for each peer.
    fn warn(&mut self, peer: Peer, fault: Fault);
}
