//! Follows changes to a rider's collision shapes during a ride, such as standing up from a crouch.

use std::cell::Cell;
use std::rc::Rc;

use ride_and_wield_core::mount::RiderId;

use super::rides::{self, change_ride, with_ride};

/// Riders take turns to be checked, so that a tick costs the same however many there are.
const CHECKS_PER_TICK: usize = 4;

/// Measures the rider's shapes again. One whose shapes are all disabled keeps those that it had.
pub fn refresh(rider: RiderId) {
    let known = with_ride(rider, |ride| ride.rider_shape.clone());
    if let Some(present) = known.and_then(|known| known.with_present_shapes()) {
        change_ride(rider, |ride| {
            ride.follower.change_feet(&present);
            ride.rider_shape = Rc::new(present);
        });
    }
}

/// Keeps the feet of riders whose shapes have been resized on their seats.
pub fn step() {
    thread_local!(static NEXT: Cell<usize> = const { Cell::new(0) });
    for _ in 0..CHECKS_PER_TICK {
        let place = NEXT.replace(NEXT.get() + 1);
        let Some(rider) = rides::change(|rides| rides.by_rider.key_at(place)) else {
            return NEXT.set(0);
        };
        if with_ride(rider, |ride| ride.rider_shape.is_resized()) == Some(true) {
            refresh(rider);
        }
    }
}
