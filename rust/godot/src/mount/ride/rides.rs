//! The riders that a seat is carrying: everyone from the start of a get-in until Detach.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ride_and_wield_core::mount::{MountId, RiderId, SeatId};
use ride_and_wield_core::rigid::Rigid;

use super::bodies::Suspended;
use super::follower::Follower;
use crate::engine::packed_map::PackedMap;
use crate::mount::data::result::Refused;
use crate::mount::query::entry_points;
use crate::mount::query::rider_shape::{self, RiderShape};
use crate::mount::state::registry;

/// Each starts on a cache line, with `follower` first, so that a pass reads two lines of a parked rider.
#[repr(C, align(64))]
pub struct Ride {
    pub follower: Follower,
    pub rider_shape: Rc<RiderShape>,
    pub(super) bodies: Suspended,
    pub seat: SeatId,
    pub mount: MountId,
    /// A transition moves the rider, so arriving in the seat is no jump.
    pub(super) is_on_path: bool,
    /// The game has scaled the rider, whose hips may now miss the seat.
    pub(super) is_rescaled: bool,
    /// Where the feet were in the seat's frame before this tick's step.
    pub(super) stepped_from: Option<Rigid>,
    pub(super) _spacing: [u64; 8],
}

// `_spacing` makes the number of lines odd. With an even one, the parts that a pass reads would all fall
// in the same few sets of the processor's cache.
#[cfg(target_pointer_width = "64")]
const _: () = assert!(size_of::<Ride>() / 64 % 2 == 1);

impl Ride {
    /// Takes on a scale that the game has given the rider, which placing it would otherwise undo.
    /// The actor must be inside the tree.
    #[inline(always)]
    pub(super) fn keep_scale(&mut self) {
        if self.follower.may_be_rescaled() {
            self.rescale();
        }
    }

    #[inline(never)]
    fn rescale(&mut self) {
        if let Some(rider_shape) = self.rider_shape.rescaled() {
            self.follower.change_feet(&rider_shape);
            self.rider_shape = Rc::new(rider_shape);
            self.is_rescaled = true;
            HAS_RESCALED.set(true);
        }
    }
}

/// The riders whom the game has scaled since the last call.
pub fn take_rescaled() -> Vec<RiderId> {
    if !HAS_RESCALED.take() {
        return Vec::new();
    }
    let taken =
        |(rider, ride): (_, &mut Ride)| std::mem::take(&mut ride.is_rescaled).then_some(rider);
    change(|rides| rides.by_rider.iter_mut().filter_map(taken).collect())
}

#[derive(Default)]
pub(super) struct Rides {
    pub by_rider: PackedMap<RiderId, Ride>,
    /// The greatest [`Follower::depth`].
    pub deepest: u16,
    /// The riders whose rides began since the last tick.
    pub boarded: Vec<RiderId>,
    /// The riders with bones that simulate.
    pub ragdolls: Vec<RiderId>,
    /// The place in `by_rider` of the last rider whose bodies were looked at.
    pub last_held: usize,
    /// The last pass ended a frame and left every rider at rest on its seat, and no ride has changed since.
    pub is_settled: bool,
}

thread_local! {
    static RIDES: RefCell<Rides> = RefCell::default();
    static HAS_RESCALED: Cell<bool> = Cell::default();
}

/// The closure must not reach user code.
pub(super) fn change<R>(change: impl FnOnce(&mut Rides) -> R) -> R {
    RIDES.with_borrow_mut(change)
}

pub(super) fn change_ride<R>(rider: RiderId, change: impl FnOnce(&mut Ride) -> R) -> Option<R> {
    RIDES.with_borrow_mut(|rides| {
        rides.is_settled = false;
        rides.by_rider.get_mut(rider).map(change)
    })
}

/// Reads the rider's ride, if it has one. The closure must not reach user code.
pub fn with_ride<R>(rider: RiderId, read: impl FnOnce(&Ride) -> R) -> Option<R> {
    RIDES.with_borrow(|rides| rides.by_rider.get(rider).map(read))
}

pub fn has_any() -> bool {
    RIDES.with_borrow(|rides| !rides.by_rider.is_empty())
}

pub fn is_carried(rider: RiderId) -> bool {
    with_ride(rider, |_| ()).is_some()
}

pub fn shut_down() {
    drop(RIDES.take());
    super::follow::shut_down();
    super::ragdoll_start::shut_down();
    super::thrown::shut_down();
}

/// The shape that the rider had on boarding or, if it is not riding, has now.
pub fn shape_of(rider: RiderId) -> Result<Rc<RiderShape>, Refused> {
    rider_shape::nodes_in_tree(rider)?;
    match with_ride(rider, |ride| ride.rider_shape.clone()) {
        Some(shape) => Ok(shape),
        None => RiderShape::of(rider).map(Rc::new),
    }
}

/// Where the rider's seat is or, if that has gone, last was.
pub fn world_from_seat(rider: RiderId) -> Option<Rigid> {
    let (seat, last_known) = with_ride(rider, |ride| (ride.seat, ride.follower.world_from_seat()))?;
    let now = registry::seat_node(seat).and_then(|node| entry_points::seat_pose(&node));
    Some(now.unwrap_or(last_known))
}

pub fn seat_from_feet(rider: RiderId) -> Option<Rigid> {
    with_ride(rider, |ride| ride.follower.seat_from_feet)
}

/// Where a riding rider's feet are.
pub fn feet_of(rider: RiderId) -> Option<Rigid> {
    Some(world_from_seat(rider)? * seat_from_feet(rider)?)
}

/// Where the rider's feet are, riding or on foot.
pub fn feet_anywhere(rider: RiderId) -> Option<Rigid> {
    feet_of(rider).or_else(|| Some(RiderShape::of(rider).ok()?.world_from_feet))
}
