//! Which seats a transition goes from and to.

use super::{Kind, SeatId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Enter { seat: SeatId },
    Shuffle { from: SeatId, to: SeatId },
    Exit { seat: SeatId },
}

impl Route {
    pub fn kind(self) -> Kind {
        match self {
            Self::Enter { .. } => Kind::Enter,
            Self::Shuffle { .. } => Kind::Shuffle,
            Self::Exit { .. } => Kind::Exit,
        }
    }

    /// The seat in whose frame the rider moves.
    pub fn seat(self) -> SeatId {
        match self {
            Self::Enter { seat } | Self::Exit { seat } | Self::Shuffle { to: seat, .. } => seat,
        }
    }
}
