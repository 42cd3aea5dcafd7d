//! The spots that riders are getting out to, indexed so that a crowd can get out at once.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::{Phase, PointGrid, RiderId};

use super::rides::with_ride;
use crate::engine::{frame_hooks, peer};
use crate::mount::state::world::read_world;

/// How far a spot may move with its mount, in metres, after it has been indexed for a tick.
const DRIFT: f32 = 4.0;

#[derive(Default)]
struct Index {
    made_at: Option<(u64, u64)>,
    spots: PointGrid<RiderId>,
    widest: f32,
}

thread_local! {
    static INDEX: RefCell<Index> = RefCell::default();
}

/// The rider has begun to get out.
pub fn add(rider: RiderId) {
    INDEX.with_borrow_mut(|index| index.add(rider));
}

/// Whether a rider of that radius would touch another one's spot, in the same game as `near`.
pub fn is_taken(spot: Vec3, radius: f32, except: RiderId, near: &Gd<Node3D>) -> bool {
    let others = INDEX.with_borrow_mut(|index| {
        let made_at = Some(frame_hooks::frame_and_tick());
        if index.made_at != made_at {
            *index = Index {
                made_at,
                ..Index::default()
            };
            read_world(|world| world.moving().iter().for_each(|rider| index.add(*rider)));
        }
        index
            .spots
            .within(Bounds::at(spot).grown(radius + index.widest + DRIFT))
    });
    let is_together = |other: RiderId| {
        with_ride(other, |ride| {
            let actor = ride.rider_shape.actor();
            actor.is_instance_valid() && peer::are_together(actor, near)
        })
    };
    others
        .into_iter()
        .filter(|other| *other != except)
        .any(|other| {
            spot_of(other).is_some_and(|(place, size)| place.distance(spot) < radius + size)
                && is_together(other) == Some(true)
        })
}

impl Index {
    fn add(&mut self, rider: RiderId) {
        if let Some((spot, radius)) = spot_of(rider) {
            self.spots.insert(rider, spot);
            self.widest = self.widest.max(radius);
        }
    }
}

/// Where the rider is getting out to, and its radius.
pub(super) fn spot_of(rider: RiderId) -> Option<(Vec3, f32)> {
    let spot = read_world(|world| {
        let state = Some(world.state(rider)).filter(|state| state.phase() == Phase::Exiting)?;
        state.transition()?.plan.spec.exit_spot()
    })?;
    with_ride(rider, |ride| {
        (
            ride.follower.world_from_seat() * spot.position,
            ride.rider_shape.radius,
        )
    })
}
