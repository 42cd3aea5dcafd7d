//! Picks a rider up, moves it within its seat's frame and sets it down. The caller says where.

use std::collections::HashSet;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId, SeatId};
use ride_and_wield_core::rigid::Rigid;

use super::bodies::Suspended;
use super::follower::Follower;
use super::rides::{self, Ride, change_ride, with_ride};
use super::{follow, overlaps, ragdoll_start};
use crate::engine::frame_hooks;
use crate::engine::interpolation;
use crate::engine::node_ref::descendants;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::{carriers, entry_points, exit_search, trails, velocity};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// A rider who is put further than this from where it was, in metres, has jumped, and is not interpolated.
const JUMP: f32 = 0.05;

/// Makes `seat` the one that carries the rider, who stays where it is.
pub fn carry(rider: RiderId, seat: SeatId) -> Option<()> {
    let (node, mount) = (registry::seat_node(seat)?, registry::mount_of(seat)?);
    let world_from_seat = entry_points::seat_pose(&node).unwrap_or_default();
    let world_from_feet = match with_ride(rider, |ride| ride.seat) {
        Some(current) if current == seat => return Some(()),
        Some(_) => rides::feet_of(rider)?,
        None => pick_up(rider, seat, mount)?,
    };
    let actor = change_ride(rider, |ride| {
        (ride.seat, ride.mount, ride.stepped_from) = (seat, mount, None);
        ride.follower
            .change_seat(&node.upcast(), world_from_seat, world_from_feet);
        Some(ride.rider_shape.actor())
            .filter(|actor| actor.is_instance_valid())
            .cloned()
    })??;
    update_depth(rider);
    update_passengers(&actor);
    trails::watch_ride(seat, mount);
    frame_hooks::wake();
    Some(())
}

/// Returns where the rider's feet are.
fn pick_up(rider: RiderId, seat: SeatId, mount: MountId) -> Option<Rigid> {
    let component = registry::rider_component(rider)?;
    let rider_shape = Rc::new(RiderShape::of(rider).ok()?);
    let (actor, seated_layer) = (rider_shape.actor(), component.bind().seated_collision_layer);
    overlaps::release(rider);
    let bodies = Suspended::new(rider, actor, seated_layer, mount);
    let follower = Follower::new(&rider_shape, !actor.is_ancestor_of(&component));
    let world_from_feet = rider_shape.world_from_feet;
    let ride = Ride {
        follower,
        rider_shape,
        bodies,
        seat,
        mount,
        is_on_path: false,
        is_rescaled: false,
        stepped_from: None,
        _spacing: Default::default(),
    };
    rides::change(|rides| {
        rides.by_rider.insert(rider, ride);
        rides.boarded.push(rider);
    });
    Some(world_from_feet)
}

/// Puts the rider at the start of a transition's path now.
pub fn start_path(rider: RiderId, seat_from_feet: Rigid) {
    change_ride(rider, |ride| {
        (ride.is_on_path, ride.stepped_from) = (true, None);
        ride.follower.move_to(seat_from_feet);
    });
    place_with_passengers(rider);
}

/// The tick's last pass may be over, as when a queued free calls off a carjack.
fn place_with_passengers(rider: RiderId) {
    follow::place(rider);
    if rides::change(|rides| rides.deepest > 0)
        && let Some(actor) = registry::rider_actor(rider)
    {
        place_in_order(passengers_of(&actor));
    }
}

/// Places each rider after the one who carries it.
fn place_in_order(mut riders: Vec<RiderId>) {
    riders.sort_by_key(|rider| with_ride(*rider, |ride| ride.follower.depth));
    riders.into_iter().for_each(follow::place);
}

/// One tick along the path. The next pass moves the node, so this reaches no user code.
#[inline]
pub fn step_to(rider: RiderId, seat_from_feet: Rigid) {
    change_ride(rider, |ride| {
        ride.stepped_from = Some(ride.follower.seat_from_feet);
        ride.follower.move_to(seat_from_feet);
    });
}

/// A manual rider's tick: puts it on its seat now, wherever the game has put it. A seated one has no place `on_path`.
pub fn place_now(rider: RiderId, on_path: Option<Rigid>) {
    if let Some(place) = on_path.or_else(|| rides::seat_from_feet(rider)) {
        step_to(rider, place);
        follow::place(rider);
        with_ride(rider, |ride| ride.bodies.hold_still());
    }
}

/// The rider's state has been written. The next tick or pass moves the node.
pub fn rewind_to(rider: RiderId, seat_from_feet: Rigid, is_on_path: bool) {
    change_ride(rider, |ride| {
        (ride.is_on_path, ride.stepped_from) = (is_on_path, None);
        ride.follower.move_to(seat_from_feet);
    });
}

/// Puts a seated rider in its place now.
pub fn rest_at(rider: RiderId, seat_from_feet: Rigid) {
    change_ride(rider, |ride| {
        let distance = ride
            .follower
            .seat_from_feet
            .position
            .distance(seat_from_feet.position);
        if !std::mem::take(&mut ride.is_on_path) || distance > JUMP {
            ride.follower.mark_jump();
        }
        ride.stepped_from = None;
        ride.follower.move_to(seat_from_feet);
    });
    place_with_passengers(rider);
}

/// The rider or its seat has been teleported.
pub fn mark_jump(rider: RiderId) {
    change_ride(rider, |ride| ride.follower.mark_jump());
}

/// The rider's component has entered the tree again, perhaps somewhere else.
pub fn mark_reparented(rider: RiderId, is_actor_apart: bool) {
    change_ride(rider, |ride| ride.follower.is_actor_apart = is_actor_apart);
    mark_jump(rider);
}

fn take_ride(rider: RiderId) -> Option<Ride> {
    rides::change(|rides| {
        rides.is_settled = false;
        let mut ride = rides.by_rider.remove(rider);
        ride.iter_mut()
            .filter(|ride| ride.follower.actor.is_inside_tree())
            .for_each(Ride::keep_scale);
        if rides.by_rider.is_empty() {
            rides.deepest = 0;
        }
        ride
    })
}

/// Ends a ride that has been rolled away. The actor's place and velocity are the game's to write.
pub fn let_go(rider: RiderId) {
    let Some(ride) = take_ride(rider) else { return };
    let actor = ride.rider_shape.actor();
    update_passengers(actor);
    ragdoll_start::end_ride(rider, || Vec3::ZERO);
    ride.bodies.restore(rider, None, None, &[]);
    if actor.is_instance_valid() && ride.follower.is_drawn_by_addon {
        interpolation::resume(actor);
    }
}

/// Ends the ride, and gives the rider its bodies and its interpolation back.
pub fn set_down(rider: RiderId, world_from_feet: Rigid, velocity: Vec3) {
    let Some(Ride {
        follower,
        rider_shape,
        bodies,
        mount,
        ..
    }) = take_ride(rider)
    else {
        return;
    };
    let actor = rider_shape.actor();
    let passengers = update_passengers(actor);
    let placement = rider_shape.placement_on_foot(world_from_feet);
    if actor.is_instance_valid() && actor.is_inside_tree() {
        let (overlapped, bare) =
            exit_search::overlapped_vehicle(&rider_shape, mount, world_from_feet);
        let of_floor = || velocity::of_floor(&rider_shape, world_from_feet.position);
        ragdoll_start::end_ride(rider, || velocity + of_floor());
        bodies.restore(rider, Some(placement), Some(velocity), &overlapped);
        overlaps::pass_through_bare(rider, actor, &bare);
        stand_on_moving_floor(&rider_shape, world_from_feet.position);
    } else {
        ragdoll_start::end_ride(rider, || Vec3::ZERO);
        placement.apply_rotation_locally();
        bodies.restore(rider, None, Some(Vec3::ZERO), &[]);
    }
    let last_feet = follower.world_from_seat() * follower.seat_from_feet;
    let has_jumped = last_feet.position.distance(world_from_feet.position) > JUMP;
    if actor.is_instance_valid() && (has_jumped || follower.is_drawn_by_addon) {
        interpolation::resume(actor);
    }
    // The tick's last pass may be over, as when a queued free ends the ride.
    place_in_order(passengers);
}

/// A floor carries only a character that has already touched it, so without this a deck would slip by for one tick.
fn stand_on_moving_floor(rider_shape: &RiderShape, feet: Vec3) {
    if let Some(mut character) =
        velocity::carried_character(rider_shape, feet).filter(|body| body.can_process())
    {
        character.apply_floor_snap();
    }
}

/// A character remembers the moving platform that it last stood on, and would take on its velocity
/// after the ride. One step with nothing to stand on is the only way to make it forget.
pub fn forget_platforms() {
    while let Some(rider) = rides::change(|rides| rides.boarded.pop()) {
        let character = with_ride(rider, |ride| ride.bodies.character.in_tree()).flatten();
        let Some(mut character) = character
            .filter(|body| body.can_process() && (body.is_on_floor() || body.is_on_wall()))
        else {
            continue;
        };
        let place = character.get_global_transform();
        character.set_velocity(Vector3::ZERO);
        character.move_and_slide();
        character.set_velocity(Vector3::ZERO);
        character.set_global_transform(place);
    }
}

/// An actor's ride has begun, changed or ended, and with it the depth of everyone whom it carries.
/// Returns them.
fn update_passengers(actor: &Gd<Node3D>) -> Vec<RiderId> {
    let passengers = passengers_of(actor);
    passengers.iter().copied().for_each(update_depth);
    passengers
}

/// The riders on an actor's seats, those whom they carry, and so on.
fn passengers_of(actor: &Gd<Node3D>) -> Vec<RiderId> {
    let mut passengers = riders_on(actor);
    // The game can tie a loop after the fact by reparenting.
    let mut known: HashSet<RiderId> = passengers.iter().copied().collect();
    let mut visited = 0;
    while let Some(&rider) = passengers.get(visited) {
        let carried = registry::rider_actor(rider).map(|actor| riders_on(&actor));
        passengers.extend(
            carried
                .into_iter()
                .flatten()
                .filter(|rider| known.insert(*rider)),
        );
        visited += 1;
    }
    passengers
}

/// The riders who hold the seats beneath an actor.
fn riders_on(actor: &Gd<Node3D>) -> Vec<RiderId> {
    if !actor.is_instance_valid() {
        return Vec::new();
    }
    let seats =
        descendants::<MountSeat3D>(actor.upcast_ref()).filter_map(|node| registry::seat_id(&node));
    seats
        .flat_map(|seat| read_world(|world| world.holders(seat)))
        .collect()
}

fn update_depth(rider: RiderId) {
    let Some(seat) = with_ride(rider, |ride| ride.seat) else {
        return;
    };
    let depth = carriers::carriers_of(seat)
        .filter(|carrier| rides::is_carried(*carrier))
        .count() as u16;
    change_ride(rider, |ride| ride.follower.depth = depth);
    rides::change(|rides| rides.deepest = rides.deepest.max(depth));
}
