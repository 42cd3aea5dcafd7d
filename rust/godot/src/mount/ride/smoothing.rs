//! Eases a rider to where the server has it after a wrong prediction, or to where a new seated pose needs it.
//!
//! The rider's state is already right when smoothing starts. Only its place catches up.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ride_and_wield_core::mount::{MountId, RiderId, SeatId, Smoothing};
use ride_and_wield_core::rigid::Rigid;

use super::rides::{self, change_ride, with_ride};
use super::{follow, overlaps};
use crate::engine::frame_hooks;
use crate::mount::query::colliders;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

struct SmoothedRider {
    rider: RiderId,
    stage: Stage,
}

enum Stage {
    /// Where the rider was just before a correction, and the mount that it was on.
    BeforeCorrection(Rigid, Option<MountId>),
    /// Within that seat's frame or, with none, on foot in the world.
    Moving(Option<SeatId>, Smoothing),
}

thread_local! {
    static RIDERS: RefCell<BTreeMap<RiderId, SmoothedRider>> = RefCell::default();
}

/// The rider is about to be corrected, and is to be eased from where it is now.
pub fn before_correction(rider: RiderId) {
    if let Some(world_from_feet) = rides::feet_anywhere(rider) {
        add(
            rider,
            Stage::BeforeCorrection(world_from_feet, with_ride(rider, |ride| ride.mount)),
        );
    }
}

pub fn within_seat(rider: RiderId, seat: SeatId, smoothing: Smoothing) {
    add(rider, Stage::Moving(Some(seat), smoothing));
}

fn add(rider: RiderId, stage: Stage) {
    RIDERS.with_borrow_mut(|riders| riders.insert(rider, SmoothedRider { rider, stage }));
    frame_hooks::wake();
}

/// Where the rider is being eased to in that seat's frame.
pub fn destination(rider: RiderId, seat: SeatId) -> Option<Rigid> {
    RIDERS.with_borrow(|riders| match riders.get(&rider)?.stage {
        Stage::Moving(Some(own), smoothing) if own == seat => Some(smoothing.to),
        _ => None,
    })
}

pub fn stop(rider: RiderId) {
    RIDERS.with_borrow_mut(|riders| riders.remove(&rider));
}

pub fn is_idle() -> bool {
    RIDERS.with_borrow(BTreeMap::is_empty)
}

pub fn step(seconds: f32) {
    // The list is taken out, since moving a node can notify its script.
    let mut riders = RIDERS.take();
    riders.retain(|_, rider| rider.advance(seconds).is_some());
    riders.extend(RIDERS.take());
    RIDERS.set(riders);
}

impl SmoothedRider {
    /// `None` when the smoothing is over, or the rider has gone on to something else.
    fn advance(&mut self, seconds: f32) -> Option<()> {
        let rider = self.rider;
        let is_at_rest = read_world(|world| world.state(rider).transition().is_none());
        let rider_shape = rides::shape_of(rider).ok().filter(|_| is_at_rest)?;
        if !registry::rider_component(rider)
            .is_some_and(|node| node.is_inside_tree() && node.can_process())
        {
            return Some(());
        }
        let seat = with_ride(rider, |ride| ride.seat);
        let (mut smoothing, left_mount) = match self.stage {
            Stage::Moving(own, smoothing) => ((own == seat).then_some(smoothing)?, None),
            Stage::BeforeCorrection(from, mount) => {
                let (from, to) = match seat {
                    Some(_) => (
                        rides::world_from_seat(rider)?.inverse() * from,
                        rides::seat_from_feet(rider)?,
                    ),
                    None => (from, rider_shape.world_from_feet),
                };
                (Smoothing::correction(from, to)?, mount)
            }
        };
        let place = smoothing.step(seconds);
        let before = std::mem::replace(&mut self.stage, Stage::Moving(seat, smoothing));
        if seat.is_some() {
            change_ride(rider, |ride| ride.follower.move_to(place));
            follow::place(rider);
        } else {
            let actor = rider_shape.actor();
            if let Some(mount) = left_mount {
                overlaps::pass_through(rider, actor, &colliders::vehicle_bodies(mount));
            }
            rider_shape.placement(place).apply();
            if matches!(before, Stage::BeforeCorrection(..)) && actor.is_instance_valid() {
                actor.clone().reset_physics_interpolation();
            }
        }
        (!smoothing.is_over()).then_some(())
    }
}
