//! A ride: the time from a request until Detach, in which the seat carries the rider.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId, SeatId};
use ride_and_wield_core::net::Spot;
use ride_and_wield_core::rigid::Rigid;

use super::bodies::Suspended;
use super::follow;
use super::follower::Follower;
use crate::engine::frame_hooks;
use crate::engine::interpolation::Interpolation;
use crate::engine::node_ref::{ancestors, descendants};
use crate::mount::MountSeat3D;
use crate::mount::animation::presentation::{self, Motion, TransitionSpec};
use crate::mount::control::leaving;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::{colliders, entry_points, exit_search, velocity};
use crate::mount::state::{registry, with};

pub struct Ride {
    pub follower: Follower,
    pub rider_shape: Rc<RiderShape>,
    pub bodies: Suspended,
    pub seat: SeatId,
    pub mount: MountId,
    /// Apart, since most rides are spent seated with none.
    pub passage: Option<Box<Passage>>,
}

/// What a ride needs only while the rider gets in, changes seats or gets out.
#[derive(Default)]
pub struct Passage {
    /// What moves the rider during a transition.
    pub motion: Option<(Motion, TransitionSpec)>,
    /// Where the feet were in the seat's frame before this tick's step.
    pub stepped_from: Option<Rigid>,
    /// In the seat's frame: where a get-out is heading, or where a get-in began.
    pub spot: Option<Rigid>,
    /// Where the ride is about to end. Without one, the best spot is searched for then.
    pub landing: Option<Rigid>,
    /// The way in or out of the present transition: whose it is, and its index among that seat's.
    pub way: Option<(SeatId, usize)>,
    /// On a client, the velocity that the server gave for getting out.
    pub server_velocity: Option<Vec3>,
}

impl Ride {
    pub fn passage(&self) -> &Passage {
        const NONE: &Passage = &Passage {
            motion: None,
            stepped_from: None,
            spot: None,
            landing: None,
            way: None,
            server_velocity: None,
        };
        self.passage.as_deref().unwrap_or(NONE)
    }

    pub fn passage_mut(&mut self) -> &mut Passage {
        self.passage.get_or_insert_default()
    }
}

pub fn with_ride<R>(rider: RiderId, work: impl FnOnce(&mut Ride) -> R) -> Option<R> {
    with(|runtime| runtime.rides.by_rider.get_mut(rider).map(work))
}

/// Where a riding rider's feet are.
pub fn feet_of(rider: RiderId) -> Option<Rigid> {
    let (seat, last_known, seat_from_feet) = with_ride(rider, |ride| {
        (
            ride.seat,
            ride.follower.world_from_seat(),
            ride.follower.seat_from_feet,
        )
    })?;
    let world_from_seat = registry::seat_node(seat).and_then(|node| entry_points::seat_pose(&node));
    Some(world_from_seat.unwrap_or(last_known) * seat_from_feet)
}

/// Starts, moves or ends the rider's ride to match the core.
pub fn sync(rider: RiderId) {
    let (carrier, is_moving) = with(|runtime| {
        let state = runtime.world.state(rider);
        (state.carrier(), state.transition().is_some())
    });
    let Some(seat) = carrier else {
        return end(rider);
    };
    carry(rider, seat);
    if !is_moving {
        let rest = presentation::seated_offset(rider, seat);
        with(|runtime| {
            let Some(ride) = runtime.rides.by_rider.get_mut(rider) else {
                return;
            };
            let is_jump = ride.passage.take().is_none_or(|over| over.motion.is_none())
                || ride
                    .follower
                    .seat_from_feet
                    .position
                    .distance(rest.position)
                    > 0.05;
            ride.follower.move_to(rest);
            if is_jump {
                runtime.rides.snap(rider);
            }
        });
        follow::place(rider);
    }
}

/// Makes `seat` the one that carries the rider, who does not move by it.
pub fn carry(rider: RiderId, seat: SeatId) -> Option<()> {
    let (node, mount) = (registry::seat_node(seat)?, registry::mount_of(seat)?);
    let world_from_seat = entry_points::seat_pose(&node).unwrap_or_default();
    let world_from_feet = match with_ride(rider, |ride| ride.seat) {
        Some(current) if current == seat => return Some(()),
        Some(_) => feet_of(rider)?,
        None => begin(rider, seat, mount)?,
    };
    let actor = with_ride(rider, |ride| {
        (ride.seat, ride.mount) = (seat, mount);
        (ride.passage.iter_mut()).for_each(|passage| passage.stepped_from = None);
        ride.follower
            .change_seat((&node.upcast(), mount), world_from_seat, world_from_feet);
        Some(ride.rider_shape.actor())
            .filter(|actor| actor.is_instance_valid())
            .cloned()
    })??;
    order(rider);
    order_passengers(&actor);
    velocity::watch(mount);
    frame_hooks::wake();
    Some(())
}

fn begin(rider: RiderId, seat: SeatId, mount: MountId) -> Option<Rigid> {
    let component = registry::rider_component(rider)?;
    let rider_shape = RiderShape::of(rider).ok()?;
    let seated_layer = component.bind().seated_collision_layer;
    let bodies = Suspended::new(rider, rider_shape.actor(), seated_layer, || {
        colliders::vehicle_bodies(mount)
    });
    let follower = Follower::new(
        &rider_shape,
        !rider_shape.actor().is_ancestor_of(&component),
    );
    let world_from_feet = rider_shape.world_from_feet;
    let ride = Ride {
        follower,
        rider_shape,
        bodies,
        seat,
        mount,
        passage: None,
    };
    with(|runtime| {
        runtime.rides.by_rider.insert(rider, ride);
        runtime.clock.boarded.push(rider);
        if let Some(nodes) = runtime.nodes.riders.get_mut(rider) {
            nodes.last_landing = None;
        }
    });
    Some(world_from_feet)
}

/// The riders whose actors carry the seat, innermost first: a horse, then the raft that it stands on.
/// The last may be a rider who is not riding.
pub fn carriers_of(seat: SeatId) -> impl Iterator<Item = RiderId> {
    let around = |seat: SeatId| {
        let riders = ancestors(registry::seat_node(seat)?.upcast())
            .filter_map(|node| registry::rider_id(&node));
        Some(riders.collect::<Vec<_>>())
    };
    let next = move |riders: &Vec<RiderId>| {
        around(
            riders
                .iter()
                .find_map(|rider| with(|runtime| runtime.world.state(*rider).carrier()))?,
        )
    };
    // The game can tie a loop after the fact by reparenting, so the walk is bounded.
    let most = with(|runtime| runtime.rides.by_rider.len()) + 2;
    std::iter::successors(around(seat), next)
        .take(most)
        .flatten()
}

/// An actor's ride has begun, changed or ended, and with it the depth of everyone whom it carries.
/// False if it has no seats.
fn order_passengers(actor: &Gd<Node3D>) -> bool {
    let has_seats = actor.is_instance_valid()
        && descendants::<MountSeat3D>(actor.upcast_ref())
            .next()
            .is_some();
    if has_seats {
        let riders: Vec<_> = with(|runtime| runtime.rides.by_rider.keys().collect());
        riders.into_iter().for_each(order);
    }
    has_seats
}

fn order(rider: RiderId) {
    let Some(seat) = with_ride(rider, |ride| ride.seat) else {
        return;
    };
    let depth = carriers_of(seat)
        .filter(|carrier| with_ride(*carrier, |_| ()).is_some())
        .count() as u16;
    with_ride(rider, |ride| ride.follower.depth = depth);
    with(|runtime| runtime.rides.deepest = runtime.rides.deepest.max(depth));
}

fn end(rider: RiderId) {
    let Some((mount, planned, given)) = with_ride(rider, |ride| {
        let passage = ride.passage();
        (ride.mount, passage.landing, passage.server_velocity)
    }) else {
        return;
    };
    let landing = planned.unwrap_or_else(|| exit_search::best_or_seat(rider, None));
    let inherits =
        registry::rider_component(rider).is_some_and(|component| component.bind().inherit_velocity);
    // Asking can run the game's code, which must not get control while the rider is being freed.
    let velocity = if inherits && RiderShape::of(rider).is_ok() {
        given.unwrap_or_else(|| velocity::at(mount, Some(landing.position)))
    } else {
        Vec3::ZERO
    };
    leaving::drop_postponed(rider);

    let spot =
        leaving::world_from_seat(rider).map(|seat| Spot::new(seat.inverse() * landing, velocity));

    // The game's velocity provider may have put the rider back on a seat.
    let taken = with(|runtime| {
        runtime
            .world
            .state(rider)
            .carrier()
            .is_none()
            .then_some(())?;
        if let Some(nodes) = runtime.nodes.riders.get_mut(rider) {
            nodes.last_landing = spot.map(Box::new);
        }
        let rides = &mut runtime.rides;
        let ride = rides.by_rider.remove(rider);
        if rides.is_empty() {
            rides.deepest = 0;
        }
        ride
    });
    let Some(ride) = taken else { return };
    let has_seats = order_passengers(ride.rider_shape.actor());
    let Ride {
        follower,
        rider_shape,
        bodies,
        ..
    } = ride;
    let placement = rider_shape.placement(landing);
    if !(rider_shape.actor().is_instance_valid() && rider_shape.actor().is_inside_tree()) {
        placement.apply_rotation_locally();
        bodies.restore(rider, None, Vec3::ZERO, &[]);
    } else {
        let overlapped = exit_search::overlapped_vehicle(&rider_shape, mount, landing);
        bodies.restore(rider, Some(placement), velocity, &overlapped);
    }
    let actor = rider_shape.actor();
    let has_jumped = (follower.world_from_seat() * follower.seat_from_feet)
        .position
        .distance(landing.position)
        > 0.05;
    if actor.is_instance_valid() && (has_jumped || follower.borrowed_mode.is_some()) {
        let mode = follower
            .borrowed_mode
            .unwrap_or_else(|| Interpolation::of(actor));
        mode.give_to(actor.clone());
    }
    // The tick's last pass may be over, as when a queued free ends the ride.
    if has_seats {
        follow::place_all();
    }
}
