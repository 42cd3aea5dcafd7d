//! The methods of `RiderComponent` that a rollback library calls.

use godot::prelude::*;

use crate::engine::report;
use crate::mount::control::rollback::{clock, reading, writing};
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::registry;

#[godot_api(secondary)]
impl RiderComponent {
    /// Returns [member ride_state]. It is empty with [constant CLOCK_PHYSICS].
    #[func(gd_self, rename = get_ride_state)]
    fn read_ride_state(this: Gd<Self>) -> PackedByteArray {
        reading::read(&this)
    }

    /// Sets [member ride_state]. Bytes that make no sense give one warning and change nothing.
    #[func(gd_self, rename = set_ride_state)]
    fn write_ride_state(this: Gd<Self>, state: PackedByteArray) {
        writing::write(&this, state.as_slice());
    }

    /// With [constant CLOCK_MANUAL], runs one tick of [param delta] seconds. That steps the approach
    /// or the transition, and puts the actor on its seat where the mount now is. Call it in every
    /// tick, after the mount has moved.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        let rider = registry::rider_id(&this).filter(|_| this.is_inside_tree());
        if let Err(problem) = clock::advance(rider, delta) {
            report::warn_once(&this, problem);
        }
    }
}
