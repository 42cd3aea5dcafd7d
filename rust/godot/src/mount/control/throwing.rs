//! Throws a rider off its mount, and stands it up again.

use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, Refusal, RiderId};
use ride_and_wield_core::net::Handle;
use ride_and_wield_core::rigid::Rigid;

use super::answer::{self, Intent};
use super::flush::flush;
use super::{authority, leaving, listener};
use crate::engine::node_ref::descendants;
use crate::engine::peer::Role;
use crate::engine::{frame_hooks, interpolation};
use crate::mount::animation::get_up::LyingPose;
use crate::mount::data::result::{MountResult, Outcome, Refused};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::velocity;
use crate::mount::ride::{bodies, landing, rides, thrown};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{registry, signals};

/// In metres per second. The physics engines lose bodies that go much faster.
const MAX_EXTRA_SPEED: f32 = 1000.0;
/// A ragdoll turns head first by this many radians for each metre that it flies, up to this many in a second.
const TUMBLE: f32 = 0.8;
const MAX_TUMBLE: f32 = 5.0;

pub fn throw_off(
    component: &Gd<RiderComponent>,
    extra_velocity: Vec3,
    ragdoll: bool,
) -> Gd<MountResult> {
    let if_refused = || answer::at_present_seat(component);
    answer::run(component, if_refused, Intent::Request, |rider| {
        authority::require_server(registry::rider_actor(rider))?;
        if !extra_velocity.is_finite() || extra_velocity.length() > MAX_EXTRA_SPEED {
            return Err(Refused::invalid(
                "`extra_velocity` must be finite, and at most 1000 m/s",
            ));
        }
        if !rides::is_carried(rider) {
            return Err(Refused::because(
                Refusal::NotMounted,
                "No seat is carrying the rider",
            ));
        }
        if ragdoll {
            knock_down(rider);
        }
        throw(rider, extra_velocity, None)
    })
}

/// Marks the rider as down, if some peer may make a ragdoll of it. A server that has no model cannot tell, and assumes so.
pub(super) fn knock_down(rider: RiderId) {
    let may_have_bones = |actor: Gd<Node3D>| match Role::at(&actor) {
        Role::Client(_) => false,
        Role::Server if descendants::<Skeleton3D>(&actor).next().is_none() => true,
        Role::Server | Role::Offline => thrown::has_bones(&actor),
    };
    if registry::rider_actor(rider).is_some_and(may_have_bones) {
        thrown::mark_down(rider);
        announce(rider);
    }
}

/// Ends the ride where the rider is, or at the server's `spot` in the seat's frame. A rider who is marked as down becomes a ragdoll.
pub fn throw(
    rider: RiderId,
    extra_velocity: Vec3,
    spot: Option<Rigid>,
) -> Result<Outcome, Refused> {
    let world_from_seat = rides::world_from_seat(rider).ok_or(Refusal::NotMounted)?;
    let seat = read_world(|world| world.state(rider).seat()).ok_or(Refusal::NotMounted)?;
    let rider_shape = rides::shape_of(rider)?;
    let world_from_feet = match spot {
        Some(spot) => (world_from_seat * spot).upright(rider_shape.up()),
        None => landing::in_place(rider),
    };
    let outcome = leaving::describe_landing(rider, seat, world_from_feet);
    if thrown::is_down(rider) {
        thrown::start(rider, rider_shape.actor());
    }
    change_world(|world| {
        if let Some(ride) = world.ride_mut(rider) {
            (ride.landing, ride.extra_velocity) = (Some(world_from_feet), Some(extra_velocity));
        }
        world.evict(rider, Cause::Thrown);
    });
    launch(rider, &rider_shape, world_from_feet.position, Vec3::ZERO);
    Ok(outcome)
}

/// Applies the end of the ride, and gives the bones the rider's velocity plus `push`.
///
/// That comes before `dismounted`, so that a handler can add to it.
pub(super) fn launch(rider: RiderId, rider_shape: &RiderShape, feet: Vec3, push: Vec3) {
    signals::hold(|| {
        flush();
        if let Some((_, velocity)) = read_world(|world| world.ride(rider).last_landing) {
            let velocity = velocity + velocity::of_floor(rider_shape, feet) + push;
            let tumble = (rider_shape.up().cross(velocity) * TUMBLE).clamp_length_max(MAX_TUMBLE);
            thrown::set_velocity(rider, velocity, tumble);
        }
    });
}

pub fn recover(component: &Gd<RiderComponent>) -> Gd<MountResult> {
    answer::run(component, Outcome::default, Intent::Request, |rider| {
        authority::require_server(registry::rider_actor(rider))?;
        if !thrown::is_down(rider) {
            return Err(Refused::invalid(
                "The rider is not a ragdoll. Ask `is_down()` first",
            ));
        }
        if !frame_hooks::can_query_physics() {
            return Err(Refusal::WrongStep.into());
        }
        stand_up(rider);
        let actor = registry::rider_actor(rider).filter(|actor| actor.is_inside_tree());
        Ok(Outcome {
            exit_transform: actor.map(|actor| actor.get_global_transform()),
            ..Outcome::default()
        })
    })
}

/// With no room near the hips, the actor stays where it is.
fn stand_up(rider: RiderId) -> Option<()> {
    let lying = LyingPose::read(&thrown::bones(rider));
    end_ragdoll(rider);
    let (lying, rider_shape) = lying.zip(RiderShape::of(rider).ok())?;
    let hips = lying.hips(rider_shape.world_from_feet)?;
    if let Some(feet) = landing::standing_room(&rider_shape, hips) {
        bodies::teleport(rider_shape.actor(), rider_shape.placement_on_foot(feet));
        interpolation::resume(rider_shape.actor());
    }
    lying.fade_out()
}

/// Takes the server's word on whether the rider is down. It comes just before the word that the ride is over.
pub fn impose(rider: RiderId, is_down: bool) {
    match (thrown::is_down(rider), is_down) {
        (true, false) => _ = stand_up(rider),
        (false, true) if rides::is_carried(rider) => thrown::mark_down(rider),
        (false, true) => {
            let actor = registry::rider_actor(rider);
            actor.inspect(|actor| thrown::start(rider, actor));
        }
        _ => {}
    }
}

/// Stops the ragdoll and moves nothing: for a rider who is seated at once, or removed.
pub(super) fn end_ragdoll(rider: RiderId) {
    if thrown::stop(rider) {
        announce(rider);
    }
}

pub fn forget_stopped_ragdolls() {
    thrown::stopped_by_game().into_iter().for_each(end_ragdoll);
}

fn announce(rider: RiderId) {
    listener::tell(|listener| listener.settings_changed(Handle::Rider(rider)));
}
