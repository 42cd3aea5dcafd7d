//! Which riders are on a manual clock, and the events that wait for them.

use std::cell::RefCell;

use ride_and_wield_core::mount::RiderId;
use ride_and_wield_core::mount::rollback::Announcer;

thread_local! {
    static ANNOUNCER: RefCell<Announcer> = RefCell::default();
}

pub fn is_manual(rider: RiderId) -> bool {
    ANNOUNCER.with_borrow(|announcer| announcer.is_manual(rider))
}

pub fn has_any() -> bool {
    ANNOUNCER.with_borrow(Announcer::has_any)
}

/// Only for `mount::control`. The closure must not reach user code.
pub(in crate::mount) fn change<R>(change: impl FnOnce(&mut Announcer) -> R) -> R {
    ANNOUNCER.with_borrow_mut(change)
}
