//! What the world reports after a change, in the order that scripts should hear it.

use serde::{Deserialize, Serialize};

use super::{DoorId, MountId, Phase, RiderId, SeatId};
use crate::tag::Tag;

/// Why a ride ended. The numbers are the `CAUSE_` constants that scripts see, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Requested = 0,
    Ejected = 1,
    Cancelled = 2,
    MountRemoved = 3,
    Corrected = 4,
    Thrown = 5,
    Displaced = 6,
}

/// An id in an event may name something that the same change removed.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    PhaseChanged {
        rider: RiderId,
        phase: Phase,
        previous: Phase,
    },
    /// A wait to get out has given way to the get-out, or the other way round. The phase is the same.
    TurnChanged {
        rider: RiderId,
    },
    Notified {
        rider: RiderId,
        mount: Option<MountId>,
        tag: Tag,
    },
    SeatTaken {
        rider: RiderId,
        mount: MountId,
        seat: SeatId,
    },
    SeatLeft {
        rider: RiderId,
        mount: MountId,
        seat: SeatId,
    },
    SeatChanged {
        rider: RiderId,
        seat: SeatId,
        previous: SeatId,
    },
    Mounted {
        rider: RiderId,
        seat: SeatId,
    },
    Dismounted {
        rider: RiderId,
        seat: SeatId,
        cause: Cause,
    },
    DriverChanged {
        mount: MountId,
        driver: Option<RiderId>,
    },
    DoorChanged {
        door: DoorId,
        open: bool,
    },
    SeatDoorChanged {
        mount: MountId,
        seat: SeatId,
        open: bool,
    },
    LinkChanged {
        mount: MountId,
        parent: Option<MountId>,
    },
}

impl Event {
    /// The rider whose own state it tells of.
    pub fn rider(&self) -> Option<RiderId> {
        match *self {
            Self::PhaseChanged { rider, .. }
            | Self::TurnChanged { rider }
            | Self::Notified { rider, .. }
            | Self::SeatTaken { rider, .. }
            | Self::SeatLeft { rider, .. }
            | Self::SeatChanged { rider, .. }
            | Self::Mounted { rider, .. }
            | Self::Dismounted { rider, .. } => Some(rider),
            Self::DriverChanged { .. }
            | Self::DoorChanged { .. }
            | Self::SeatDoorChanged { .. }
            | Self::LinkChanged { .. } => None,
        }
    }
}
