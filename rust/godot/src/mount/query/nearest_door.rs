//! The nearest way into each seat, whether or not the rider may use it: what a prompt points at.

use ride_and_wield_core::mount::{MountId, SeatId};

use super::approach::Approach;
use super::entry_points::{self, EntryPoint};
use super::rider_shape::RiderShape;
use crate::mount::state::registry;

pub struct NearestDoor {
    pub seat: SeatId,
    pub entry_point: EntryPoint,
    /// As a request measures it against the rider's reach.
    pub distance: f32,
}

/// One for each of the mount's `seats` that has a way in for which `is_wanted` holds.
pub fn of_seats(
    rider_shape: &RiderShape,
    reach: f32,
    (mount, seats): (MountId, &[SeatId]),
    is_wanted: impl Fn(&EntryPoint) -> bool,
) -> Vec<NearestDoor> {
    let approach = Approach::new(rider_shape, rider_shape.world_from_feet.position, mount);
    let mut entry_points_of = entry_points::of_seats(mount, rider_shape.radius);
    let nearest = |&seat: &SeatId| {
        let world_from_seat = entry_points::seat_pose(&registry::seat_node(seat)?)?;
        let mut points = entry_points_of(seat);
        let offered = approach
            .offer(world_from_seat, &mut points, reach)
            .into_iter();
        let (index, distance) = offered
            .filter(|(index, _)| points[*index].can_enter && is_wanted(&points[*index]))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(NearestDoor {
            seat,
            entry_point: points.swap_remove(index),
            distance,
        })
    };
    seats.iter().filter_map(nearest).collect()
}
