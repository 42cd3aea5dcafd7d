//! Tells `ride` where a rider belongs, going by the core's state and the rider's pose.

use glam::Vec3;
use ride_and_wield_core::mount::{Phase, RiderId, Smoothing};

use super::rollback::plans;
use super::{listener, postponed};
use crate::mount::animation::{planning, riders};
use crate::mount::query::velocity;
use crate::mount::ride::rides::{self, with_ride};
use crate::mount::ride::{abandoned, carrying, landing, smoothing, thrown};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{manual, registry};

/// Starts, moves or ends the rider's ride to match the core.
pub(super) fn sync(rider: RiderId) {
    let (carrier, is_moving) = read_world(|world| {
        let state = world.state(rider);
        (state.carrier(), state.transition().is_some())
    });
    let Some(seat) = carrier else {
        return end(rider);
    };
    carrying::carry(rider, seat);
    if !is_moving {
        let place = match manual::is_manual(rider) {
            true => plans::seated_place(rider, seat),
            false => planning::seated_offset(rider, seat),
        };
        carrying::rest_at(rider, place);
    }
}

fn end(rider: RiderId) {
    let Some((seat, mount)) = with_ride(rider, |ride| (ride.seat, ride.mount)) else {
        return;
    };
    let planned = read_world(|world| world.ride(rider));
    let world_from_feet = planned
        .landing
        .unwrap_or_else(|| landing::best_or_seat(rider, None));
    let inherits =
        registry::rider_component(rider).is_some_and(|component| component.bind().inherit_velocity);
    // Asking for the velocity can run the game's code, which must not get control while the rider is being freed.
    let velocity = if (inherits || planned.extra_velocity.is_some())
        && abandoned::placed_feet(rider).is_none()
        && let Ok(rider_shape) = rides::shape_of(rider)
    {
        planned.server_velocity.unwrap_or_else(|| {
            velocity::on_leaving(&rider_shape, seat, mount, world_from_feet.position)
                + planned.extra_velocity.unwrap_or_default()
        })
    } else {
        Vec3::ZERO
    };
    postponed::cancel(rider);
    // The game's velocity provider may have put the rider back on a seat.
    if read_world(|world| world.state(rider).carrier().is_some()) {
        return;
    }
    let last_landing =
        rides::world_from_seat(rider).map(|seat| (seat.inverse() * world_from_feet, velocity));
    change_world(|world| {
        world
            .ride_mut(rider)
            .map(|ride| ride.last_landing = last_landing)
    });
    // A client may hear that the rider is down, and then of any kind of end to its ride.
    if thrown::is_only_marked(rider)
        && let Some(actor) = registry::rider_actor(rider).filter(|it| it.is_inside_tree())
    {
        thrown::start(rider, &actor);
    }
    carrying::set_down(rider, world_from_feet, velocity);
}

/// A tag or a setting that the rider's pose depends on has changed.
pub fn refresh(rider: RiderId) {
    if read_world(|world| world.state(rider).phase()) != Phase::None {
        realign(rider, riders::sync(rider));
        listener::tell(|listener| listener.rider_updated(rider));
    }
}

/// Keeps a seated rider's hips on the marker while another pose fades in over `fade` seconds.
pub(super) fn realign(rider: RiderId, fade: Option<f32>) -> Option<()> {
    let seat = read_world(|world| world.check_seated(rider)).ok()?;
    let wanted = planning::seated_offset(rider, seat);
    let place = rides::seat_from_feet(rider)?;
    let heading = smoothing::destination(rider, seat).unwrap_or(place);
    if heading.position.distance(wanted.position) > 1e-3 {
        match fade.filter(|seconds| *seconds > 0.0) {
            Some(seconds) => {
                smoothing::within_seat(rider, seat, Smoothing::new(place, wanted, seconds))
            }
            None => {
                smoothing::stop(rider);
                carrying::rest_at(rider, wanted);
            }
        }
    }
    Some(())
}
