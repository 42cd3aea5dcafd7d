//! Forced exits and cancellations that wait for a tick in which physics can be asked for a spot.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ride_and_wield_core::mount::{Cause, RiderId};
use ride_and_wield_core::rigid::Rigid;

pub(super) struct ForcedExit {
    pub rider: RiderId,
    pub cause: Cause,
    /// The spot that the server gave, in the seat's frame.
    pub spot: Option<Rigid>,
}

#[derive(Default)]
struct Waiting {
    /// In the order of asking, with a gap for each one that was cancelled.
    exits: Vec<Option<ForcedExit>>,
    places: BTreeMap<RiderId, Vec<usize>>,
}

thread_local! {
    static WAITING: RefCell<Waiting> = RefCell::default();
}

pub(super) fn add(exit: ForcedExit) {
    WAITING.with_borrow_mut(|Waiting { exits, places }| {
        places.entry(exit.rider).or_default().push(exits.len());
        exits.push(Some(exit));
    });
}

/// A postponed exit was meant for the ride as it was then.
pub(super) fn cancel(rider: RiderId) {
    WAITING.with_borrow_mut(|Waiting { exits, places }| {
        for place in places.remove(&rider).unwrap_or_default() {
            exits[place] = None;
        }
    });
}

pub(super) fn take() -> impl Iterator<Item = ForcedExit> {
    WAITING.take().exits.into_iter().flatten()
}

pub fn has_any() -> bool {
    WAITING.with_borrow(|waiting| !waiting.places.is_empty())
}
