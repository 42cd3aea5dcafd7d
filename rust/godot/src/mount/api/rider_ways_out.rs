//! The methods of `RiderComponent` for leaving other than by a plain request.

use godot::prelude::*;

use super::request;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::object_in;
use crate::mount::control::answer::Intent;
use crate::mount::control::{requests, throwing};
use crate::mount::data::result::MountResult;
use crate::mount::data::rider::RiderComponent;
use crate::mount::ride::thrown;
use crate::mount::state::registry;

#[godot_api(secondary)]
impl RiderComponent {
    /// As [method request_dismount], with the door, tags and bailing of a [DismountRequest].
    #[func(gd_self)]
    fn request_dismount_with_options(this: Gd<Self>, request: Variant) -> Gd<MountResult> {
        requests::dismount(
            &this,
            request::for_exit(object_in(&request)),
            Intent::Request,
        )
    }

    /// What [method request_dismount_with_options] would answer. Changes nothing and emits nothing.
    #[func(gd_self)]
    fn check_dismount_with_options(this: Gd<Self>, request: Variant) -> Gd<MountResult> {
        requests::dismount(&this, request::for_exit(object_in(&request)), Intent::Check)
    }

    /// Ends the ride at once, where the rider is, with [constant CAUSE_THROWN]. The body gets the seat's velocity plus [param extra_velocity], and passes through the mount until it is clear. With [param ragdoll], a [PhysicalBoneSimulator3D] under the actor starts from the pose that was drawn, until [method recover]. With no physical bones the pose fades out, and the rider is not [method is_down]. Server only.
    #[func(gd_self)]
    fn throw_off(
        this: Gd<Self>,
        #[opt(default = Vector3::ZERO)] extra_velocity: Vector3,
        #[opt(default = true)] ragdoll: bool,
    ) -> Gd<MountResult> {
        throwing::throw_off(&this, extra_velocity.to_core(), ragdoll)
    }

    /// Ends the ragdoll of a rider who [method is_down], and fails for any other. The actor goes to where the hips lie, with room to stand, and the pose fades to its own animation. Server only.
    #[func(gd_self)]
    fn recover(this: Gd<Self>) -> Gd<MountResult> {
        throwing::recover(&this)
    }

    /// True on every peer while the rider is a ragdoll, from [method throw_off] or from being pulled out while [member incapacitated], until [method recover]. A controller should take no input meanwhile.
    #[func(gd_self)]
    fn is_down(this: Gd<Self>) -> bool {
        registry::rider_id(&this).is_some_and(thrown::is_down)
    }
}
