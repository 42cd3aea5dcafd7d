//! Riders whose mounts are going away, as in a change of scene.
//!
//! Such a ride lasts until the end of the frame, but the game may already have put the rider in the next level.

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId};
use ride_and_wield_core::rigid::Rigid;

use super::rides::{Ride, with_ride};
use crate::engine::node_ref::ancestors;
use crate::mount::state::registry;

/// A controller that forgot to stop moves its rider less than this in a tick, in metres.
const DRIFT: f32 = 0.1;

/// Whether the mount is out of the tree or about to be freed.
pub fn is_going(mount: MountId) -> bool {
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree());
    actor.is_none_or(|actor| ancestors(actor.upcast()).any(|node| node.is_queued_for_deletion()))
}

/// Whether the game has moved the rider away from a mount that is going.
#[inline(never)]
pub(super) fn has_been_placed(ride: &Ride) -> bool {
    let follower = &ride.follower;
    let is_moved = |actor: Gd<Node3D>| {
        let feet = follower.world_from_seat() * follower.seat_from_feet;
        let seated_at = ride.rider_shape.actor_transform(feet).origin;
        let now = actor.get_global_position();
        now.is_finite()
            && now
                .distance_to(seated_at)
                .min(now.distance_to(follower.drawn_at))
                > DRIFT
    };
    follower.actor.in_tree().is_some_and(is_moved) && is_going(ride.mount)
}

/// Where the game has put the rider's feet, if it has moved the rider away from a mount that is going.
pub fn placed_feet(rider: RiderId) -> Option<Rigid> {
    let shape = with_ride(rider, |ride| {
        has_been_placed(ride).then(|| ride.rider_shape.clone())
    })??;
    Some(Rigid::from_affine(&shape.present_feet()?)?.upright(shape.up()))
}
