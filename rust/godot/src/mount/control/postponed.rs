//! Forced exits and cancellations that wait for a tick in which physics can be asked for a spot.

use std::cell::RefCell;

use ride_and_wield_core::mount::{Cause, RiderId};
use ride_and_wield_core::rigid::Rigid;

pub(super) struct ForcedExit {
    pub rider: RiderId,
    pub cause: Cause,
    /// The spot that the server gave, in the seat's frame.
    pub spot: Option<Rigid>,
}

thread_local! {
    static WAITING: RefCell<Vec<ForcedExit>> = RefCell::default();
}

pub(super) fn add(exit: ForcedExit) {
    WAITING.with_borrow_mut(|waiting| waiting.push(exit));
}

/// A postponed exit was meant for the ride as it was then.
pub(super) fn cancel(rider: RiderId) {
    WAITING.with_borrow_mut(|waiting| waiting.retain(|exit| exit.rider != rider));
}

pub(super) fn take() -> Vec<ForcedExit> {
    WAITING.take()
}

pub fn has_any() -> bool {
    WAITING.with_borrow(|waiting| !waiting.is_empty())
}
