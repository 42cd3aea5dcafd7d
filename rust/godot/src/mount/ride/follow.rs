//! Keeping riders on their seats without reparenting them.
//!
//! Reparenting would delete a spawner-made rider on every client and free it with the vehicle, so
//! the pose is written instead: carriers before their riders, and only when something has moved.

use std::cell::RefCell;

use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::abandoned;
use super::anchor::Readings;
use super::rides::{self, Ride, Rides};
use crate::engine::convert::rigid;
use crate::engine::interpolation::{self, drawn_transform, parent_correction};
use crate::engine::node_ref::NodeRef;
use crate::mount::query::rider_shape::Placement;
use crate::mount::query::trails;
use crate::mount::state::world::read_world;
use crate::mount::state::{absent, registry};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    TickStart,
    TickEnd,
    /// Before any `_process`, so that a camera finds the riders that the addon draws where they will be drawn.
    FrameStart,
    Frame,
}

impl Pass {
    fn is_for_drawing(self) -> bool {
        matches!(self, Self::FrameStart | Self::Frame)
    }
}

/// A change to a node. It is made with nothing borrowed, since moving a node can notify its script.
enum Write {
    Move(NodeRef<Node3D>, Transform3D),
    SuspendInterpolation(NodeRef<Node3D>),
    ResumeInterpolation(NodeRef<Node3D>),
    ActorGone(RiderId),
}

#[derive(Clone, Copy)]
struct Moment {
    pass: Pass,
    is_interpolating: bool,
    /// Some mount node is out of the tree, so none can be trusted to be in it.
    has_absentees: bool,
}

/// What the passes keep between them, so that a steady frame allocates nothing.
#[derive(Default)]
struct Scratch {
    /// Whether any rider's interpolation may be borrowed. Most games never need that.
    has_borrowed: bool,
    readings: Readings,
    writes: Vec<Write>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Places every rider. `on_actor_gone` must end the ride of one whose actor has left the tree.
pub fn run(pass: Pass, tree: &Gd<SceneTree>, on_actor_gone: fn(RiderId)) {
    let is_interpolating = tree.is_physics_interpolation_enabled();
    let has_borrowed =
        || SCRATCH.with_borrow_mut(|scratch| std::mem::take(&mut scratch.has_borrowed));
    if pass == Pass::FrameStart && !(is_interpolating && has_borrowed()) {
        return;
    }
    if pass == Pass::TickStart && !may_have_moved() {
        return;
    }
    SCRATCH.with_borrow_mut(|scratch| scratch.readings.begin_pass());
    rides::change(|rides| rides.is_settled = pass == Pass::Frame && !absent::has_any());
    let mut depth = 0;
    while rides::change(|rides| depth <= rides.deepest) {
        let moment = Moment {
            pass,
            is_interpolating,
            has_absentees: absent::has_any(),
        };
        SCRATCH.with_borrow_mut(|scratch| {
            rides::change(|rides| plan_level(rides, scratch, depth, moment))
        });
        perform(on_actor_gone);
        depth += 1;
    }
    // This is the one pass that reads the anchor of every rider.
    if pass == Pass::TickEnd {
        SCRATCH.with_borrow_mut(|scratch| scratch.readings.forget_unread());
    }
}

/// Whether a seat or a ride may have changed since the last pass. It is cheaper than a pass, since it visits no rider.
pub fn may_have_moved() -> bool {
    absent::has_any()
        || rides::change(|rides| !rides.is_settled)
        || SCRATCH.with_borrow(|scratch| !scratch.readings.are_in_their_places())
}

pub(super) fn shut_down() {
    drop(SCRATCH.take());
}

/// Places one rider now, between passes.
pub fn place(rider: RiderId) {
    SCRATCH.with_borrow_mut(
        |Scratch {
             readings, writes, ..
         }| {
            rides::change_ride(rider, |ride| {
                if ride.follower.seat.is_inside_tree() && ride.follower.actor.is_inside_tree() {
                    readings.expire();
                    follow_seat(ride, false, readings, writes);
                }
            })
        },
    );
    perform(|_| {});
}

/// The seat has moved within its parent or has a new one, so its rider watches the seat itself.
pub fn seat_moved(mut seat: Gd<Node3D>) {
    if seat.get_script().is_none() {
        seat.set_notify_local_transform(false);
    }
    let Some(seat) = registry::seat_id(&seat) else {
        return;
    };
    for rider in read_world(|world| world.holders(seat)) {
        trails::watch_seat(seat);
        rides::change_ride(rider, |ride| ride.follower.watch_seat_itself());
    }
}

fn perform(on_actor_gone: fn(RiderId)) {
    let mut writes = SCRATCH.with_borrow_mut(|scratch| std::mem::take(&mut scratch.writes));
    for write in &writes {
        match write {
            Write::Move(node, place) => node.set_global_transform(place),
            Write::SuspendInterpolation(actor) => {
                actor.get().iter().for_each(interpolation::suspend)
            }
            Write::ResumeInterpolation(actor) => actor.get().iter().for_each(interpolation::resume),
            Write::ActorGone(rider) => on_actor_gone(*rider),
        }
    }
    writes.clear();
    SCRATCH.with_borrow_mut(|scratch| scratch.writes = writes);
}

/// The loop that a thousand riders go through in each tick and frame. What it seldom does is kept
/// out of line, so that the rest fits in registers.
#[inline(never)]
fn plan_level(rides: &mut Rides, scratch: &mut Scratch, depth: u16, moment: Moment) {
    let (readings, writes) = (&mut scratch.readings, &mut scratch.writes);
    readings.expire();
    let may_have_strayed = moment.pass != Pass::TickStart;
    let is_special =
        moment.has_absentees || (moment.is_interpolating && moment.pass.is_for_drawing());
    for (rider, ride) in rides.by_rider.iter_mut() {
        let follower = &ride.follower;
        if follower.depth != depth {
            continue;
        }
        let is_unusual = follower.is_actor_apart | follower.has_jumped | follower.is_drawn_by_addon;
        if is_special | is_unusual {
            let is_done = plan_special(rider, ride, moment, readings, writes);
            scratch.has_borrowed |= ride.follower.is_drawn_by_addon;
            rides.is_settled &= !(is_unusual | ride.follower.is_drawn_by_addon);
            if is_done {
                continue;
            }
        }
        match moment.pass {
            Pass::TickStart if ride.follower.has_jumped => ride.follower.has_jumped = false,
            Pass::TickEnd if ride.follower.is_character => ride.bodies.hold_still(),
            _ => {}
        }
        follow_seat(ride, may_have_strayed, readings, writes);
    }
}

/// Deals with nodes that may be out of the tree, and with interpolation. True if the rider needs nothing more.
#[inline(never)]
fn plan_special(
    rider: RiderId,
    ride: &mut Ride,
    moment: Moment,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) -> bool {
    if moment.pass == Pass::FrameStart && !ride.follower.is_drawn_by_addon {
        return true;
    }
    if moment.has_absentees || ride.follower.is_actor_apart {
        let has_actor = ride.follower.actor.is_inside_tree();
        if !has_actor && moment.pass == Pass::Frame {
            writes.push(Write::ActorGone(rider));
        }
        if !has_actor || !ride.follower.seat.is_inside_tree() {
            return true;
        }
    }
    let is_written = ride.follower.has_jumped || ride.follower.is_drawn_by_addon;
    if is_written && abandoned::has_been_placed(ride) {
        return true;
    }
    if moment.is_interpolating || ride.follower.is_drawn_by_addon {
        choose_interpolation(ride, moment, readings, writes);
    }
    let is_drawn = moment.pass.is_for_drawing() && ride.follower.is_drawn_by_addon;
    if is_drawn {
        draw(ride, writes);
    }
    is_drawn
}

/// Queues the rider's pose for the seat as it is now, unless that is where the rider is.
#[inline(always)]
fn follow_seat(
    ride: &mut Ride,
    may_have_strayed: bool,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) {
    if let Some(anchor) = readings.read(&mut ride.follower.anchor)
        && (!ride.follower.is_placed_by(anchor)
            || (may_have_strayed
                && ride.follower.has_strayed(&ride.rider_shape)
                && !abandoned::has_been_placed(ride)))
    {
        put_on(anchor, ride, writes);
    }
}

#[inline(never)]
fn put_on(anchor: &Transform3D, ride: &mut Ride, writes: &mut Vec<Write>) {
    ride.keep_scale();
    let place = |node, to| writes.push(Write::Move(node, to));
    ride.follower.put_on(anchor, &ride.rider_shape, place);
}

/// Queues the rider's pose for the seat as it is drawn.
#[inline(never)]
fn draw(ride: &mut Ride, writes: &mut Vec<Write>) {
    ride.keep_scale();
    let follower = &mut ride.follower;
    let drawn = |seat| rigid(drawn_transform(&seat));
    let Some(world_from_seat) = follower.seat.get().and_then(drawn) else {
        return;
    };
    let mut placement = ride
        .rider_shape
        .placement(world_from_seat * follower.seat_from_feet);
    if let Some(correction) = parent_correction(ride.rider_shape.actor()) {
        placement = placement.carried(correction);
    }
    follower.is_placed = false;
    follower.drawn_at = placement.actor_transform().origin;
    queue(placement, writes);
}

fn queue(placement: Placement, writes: &mut Vec<Write>) {
    writes.extend(
        placement
            .moves()
            .map(|(node, place)| Write::Move(node, place)),
    );
}

/// The engine interpolates the rider in step with its seat when it can, so that cameras may ask
/// for the rider's interpolated transform. It cannot when either is not interpolated (bones, mounts
/// moved in `_process`) or just after a jump; then the rider's is turned off and the addon draws it.
#[inline]
fn choose_interpolation(
    ride: &mut Ride,
    moment: Moment,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) {
    let (follower, mut anchor) = (&ride.follower, ride.follower.anchor);
    let mut is_in_step = || readings.is_interpolated(&mut anchor);
    match (moment.pass, follower.is_drawn_by_addon) {
        (Pass::Frame, false)
            if follower.has_jumped
                || !is_in_step()
                || !follower.actor.is_physics_interpolated() =>
        {
            writes.push(Write::SuspendInterpolation(follower.actor));
            ride.follower.was_interpolated = follower.actor.is_physics_interpolated();
            ride.follower.is_drawn_by_addon = true;
        }
        (Pass::TickStart, is_drawn)
            if (follower.has_jumped || is_drawn)
                && (!moment.is_interpolating
                    || (is_in_step() && (!is_drawn || follower.is_own_interpolation_on()))) =>
        {
            resume_interpolation(ride, writes);
        }
        _ => {}
    }
}

/// Interpolation resumes from where the rider was in the tick before.
#[inline(never)]
fn resume_interpolation(ride: &mut Ride, writes: &mut Vec<Write>) {
    ride.keep_scale();
    let (follower, rider_shape) = (&mut ride.follower, &ride.rider_shape);
    let stepped_from = ride.stepped_from.take();
    let seat_from_feet = stepped_from.unwrap_or(follower.seat_from_feet);
    queue(
        rider_shape.placement(follower.world_from_seat() * seat_from_feet),
        writes,
    );
    writes.push(Write::ResumeInterpolation(follower.actor));
    (follower.is_drawn_by_addon, follower.is_placed) = (false, false);
}
