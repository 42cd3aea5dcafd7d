//! Forgets nodes that are being freed or have stayed out of the tree.
//!
//! Each removal is flushed before its nodes are forgotten, since its events still name them.

use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, MountId, RiderId, SeatId};
use ride_and_wield_core::net::Handle;

use super::command::command;
use super::rollback::clock;
use super::{listener, throwing};
use crate::mount::animation::riders;
use crate::mount::query::{nearest, trails};
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

pub fn remove(node: InstanceId) {
    let (rider, mount, seat, door) = registry::read(|nodes| {
        (
            nodes.riders.id(node),
            nodes.mounts.id(node),
            nodes.seats.id(node),
            nodes.doors.id(node),
        )
    });
    rider.into_iter().for_each(remove_rider);
    mount.into_iter().for_each(remove_mount);
    seat.into_iter().for_each(remove_seat);
    door.into_iter().for_each(remove_door);
}

/// Makes way for a component that replaces another within one frame.
pub(super) fn remove_if_absent<T: Inherits<Node>>(component: Option<Gd<T>>) -> bool {
    let absent = component.filter(|component| {
        let node = component.upcast_ref::<Node>();
        !node.is_inside_tree() || node.is_queued_for_deletion()
    });
    absent
        .map(|component| remove(component.instance_id()))
        .is_some()
}

pub(super) fn remove_rider(rider: RiderId) {
    command(|| change_world(|world| world.remove_rider(rider)));
    command(|| clock::forget(rider));
    throwing::end_ragdoll(rider);
    riders::forget(rider);
    listener::tell(|listener| listener.removed(Handle::Rider(rider)));
    registry::change(|nodes| nodes.riders.remove(rider));
}

pub(super) fn remove_mount(mount: MountId) {
    for seat in read_world(|world| world.seats(mount).to_vec()) {
        remove_seat(seat);
    }
    command(|| change_world(|world| world.remove_mount(mount)));
    listener::tell(|listener| listener.removed(Handle::Mount(mount)));
    registry::change(|nodes| nodes.mounts.remove(mount));
    nearest::forget(mount);
    trails::forget(mount);
}

pub(super) fn remove_seat(seat: SeatId) {
    let assumed_door = registry::read(|nodes| Some(nodes.seats.get(seat)?.assumed_door));
    command(|| {
        change_world(|world| {
            assumed_door
                .into_iter()
                .for_each(|door| world.remove_door(door));
            world.remove_seat(seat);
        })
    });
    listener::tell(|listener| listener.removed(Handle::Seat(seat)));
    registry::change(|nodes| nodes.seats.remove(seat));
    trails::forget_seat(seat);
}

fn remove_door(door: DoorId) {
    command(|| change_world(|world| world.remove_door(door)));
    registry::change(|nodes| nodes.doors.remove(door));
}
