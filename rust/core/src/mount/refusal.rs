//! Why a request was refused.

use serde::{Deserialize, Serialize};

/// The numbers are the `REASON_` constants that scripts see, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("The request is not valid")]
    InvalidRequest = 1,
    #[error("That is not a mount")]
    NotAMount = 2,
    #[error("The rider is already on a mount")]
    AlreadyMounted = 3,
    #[error("The rider is not on a mount")]
    NotMounted = 4,
    #[error("The rider is still getting in, getting out or changing seats")]
    Busy = 5,
    #[error("There is no free seat")]
    Full = 6,
    #[error("That seat is taken")]
    SeatTaken = 7,
    #[error("The mount or the seat is locked")]
    Locked = 8,
    #[error("No way in is within reach")]
    TooFar = 9,
    #[error("It is moving too fast")]
    TooFast = 10,
    #[error("The way in is blocked")]
    EntryBlocked = 11,
    #[error("There is no way to that seat from here")]
    NoRoute = 12,
    #[error("There is no room to get out")]
    ExitBlocked = 13,
    #[error("The mount does not accept this rider")]
    Vetoed = 14,
    #[error("The rider is carrying that mount")]
    Cycle = 15,
    #[error(
        "The server has another peer controlling this rider. Set its multiplayer authority or `controlling_peer` on every peer"
    )]
    NotAuthority = 16,
    #[error("The server did not answer")]
    TimedOut = 17,
    #[error("Physics runs on its own thread, so ask from _physics_process")]
    WrongStep = 18,
    #[error("It has tipped over")]
    Overturned = 19,
}
