//! The part of `RiderComponent` that is about walking to the door.

use godot::prelude::*;

use crate::engine::convert::ToEngine;
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::lookup;

#[godot_api(secondary)]
impl RiderComponent {
    /// In [constant PHASE_APPROACHING], the way to walk now: a level unit vector in world space, toward the entry point or the rider's place in the queue. Zero where the rider should stand still, in any other phase, and on a client that does not control the rider.
    #[func(gd_self)]
    fn get_approach_direction(this: Gd<Self>) -> Vector3 {
        let direction = lookup::read(Some(&this), |world, rider| {
            world.state(rider).approach().map(|it| it.direction)
        });
        direction.unwrap_or_default().to_engine()
    }
}
