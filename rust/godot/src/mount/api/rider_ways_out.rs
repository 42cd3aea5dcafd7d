//! The methods of `RiderComponent` for leaving other than by a plain request.

use godot::prelude::*;

use crate::engine::convert::ToCore;
use crate::mount::control::throwing;
use crate::mount::data::result::MountResult;
use crate::mount::data::rider::RiderComponent;
use crate::mount::ride::thrown;
use crate::mount::state::registry;

#[godot_api(secondary)]
impl RiderComponent {
    /// Ends the ride at once, where the rider is, with [constant CAUSE_THROWN]. The body gets the seat's velocity plus [param extra_velocity], and passes through the mount until it is clear. With [param ragdoll], a [PhysicalBoneSimulator3D] under the actor starts from the pose that was drawn, until [method recover]. Server only.
    #[func(gd_self)]
    fn throw_off(
        this: Gd<Self>,
        #[opt(default = Vector3::ZERO)] extra_velocity: Vector3,
        #[opt(default = true)] ragdoll: bool,
    ) -> Gd<MountResult> {
        throwing::throw_off(&this, extra_velocity.to_core(), ragdoll)
    }

    /// Ends the ragdoll that [method throw_off] started. The actor goes to where the hips lie, with room to stand, and the pose fades to its own animation. Server only.
    #[func(gd_self)]
    fn recover(this: Gd<Self>) -> Gd<MountResult> {
        throwing::recover(&this)
    }

    /// True from a [method throw_off] with a ragdoll until [method recover], on every peer. A controller should take no input meanwhile.
    #[func(gd_self)]
    fn is_down(this: Gd<Self>) -> bool {
        registry::rider_id(&this).is_some_and(thrown::is_down)
    }
}
