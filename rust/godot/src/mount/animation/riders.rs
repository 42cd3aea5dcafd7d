//! Each rider's animation, which it has from its first ride on.

use std::cell::RefCell;
use std::rc::Rc;

use ride_and_wield_core::mount::RiderId;
use slotmap::SecondaryMap;

use super::rider_animation::RiderAnimation;
use super::{drawn_clock, rigs};
use crate::mount::state::registry;

thread_local! {
    static ANIMATIONS: RefCell<SecondaryMap<RiderId, Rc<RiderAnimation>>> = RefCell::default();
}

/// `None` for a rider who has never ridden.
pub fn get(rider: RiderId) -> Option<Rc<RiderAnimation>> {
    ANIMATIONS.with_borrow(|animations| animations.get(rider).cloned())
}

pub(super) fn get_or_add(rider: RiderId) -> Option<Rc<RiderAnimation>> {
    registry::read(|nodes| nodes.riders.get(rider).is_some()).then_some(())?;
    ANIMATIONS.with_borrow_mut(|animations| Some(animations.entry(rider)?.or_default().clone()))
}

/// Poses the rider for its present state. If that changes a seated pose, returns the seconds that the fade takes.
pub fn sync(rider: RiderId) -> Option<f32> {
    get_or_add(rider)?.sync(rider)
}

/// The rider is being removed.
pub fn forget(rider: RiderId) {
    drawn_clock::set(rider, None);
    rigs::forget(rider);
    if let Some(animation) = ANIMATIONS.with_borrow_mut(|animations| animations.remove(rider)) {
        animation.stop();
    }
}

pub fn shut_down() {
    drop(ANIMATIONS.take());
}
