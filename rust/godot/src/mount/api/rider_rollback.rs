//! The method of `RiderComponent` that a rollback library calls.

use godot::prelude::*;

use crate::engine::report;
use crate::mount::control::rollback::clock;
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::registry;

#[godot_api(secondary)]
impl RiderComponent {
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
