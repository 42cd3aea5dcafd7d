//! Lists what the seats around a rider would answer, for a prompt.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::offers;

use super::answer::Intent;
use super::requests;
use crate::engine::convert::ToCore;
use crate::mount::data::result::MountResult;
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::seat_search::{self, SeatRequest};
use crate::mount::query::{nearest, nearest_door};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub fn find(
    component: &Gd<RiderComponent>,
    direction: Vec3,
    displace: bool,
) -> Vec<Gd<MountResult>> {
    let rider = registry::rider_id(component);
    let Some((rider, shape)) = rider.and_then(|rider| Some((rider, RiderShape::of(rider).ok()?)))
    else {
        return Vec::new();
    };
    let (reach, feet) = (seat_search::reach_of(rider), shape.world_from_feet.position);
    let mut ranked = Vec::new();
    for mount in nearest::around(&shape, feet, reach) {
        let seats = read_world(|world| world.seats(mount).to_vec());
        let doors = nearest_door::of_seats(&shape, reach, (mount, &seats), |_| true);
        ranked.extend(
            doors
                .iter()
                .filter(|door| door.distance <= reach)
                .filter_map(|door| {
                    let node = registry::seat_node(door.seat)?;
                    let to_seat = node.get_global_position().to_core() - feet;
                    let rank = offers::rank(door.distance, to_seat, direction, shape.up());
                    Some((rank, mount, door.seat))
                }),
        );
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

    // The game's filter runs in each check, and may free the rider.
    let check = |(_, mount, seat)| {
        let asked = registry::mount_actor(mount).filter(|_| component.is_instance_valid())?;
        let request = SeatRequest {
            mount: Some(mount),
            seat: Some(seat),
            displace,
            ..SeatRequest::default()
        };
        let asked = Some(asked.upcast()).into();
        Some(requests::mount(
            component,
            (asked, Ok(request)),
            Intent::Check,
        ))
    };
    let mut results: Vec<_> = ranked.into_iter().filter_map(check).collect();
    results.sort_by_key(|result| !result.bind().ok);
    results
}
