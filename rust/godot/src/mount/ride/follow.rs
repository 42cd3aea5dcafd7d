//! Keeping riders on their seats without reparenting them.
//!
//! Reparenting would delete a spawner-made rider on every client and free it with the vehicle, so
//! the pose is written instead: carriers before their riders, and only when something has moved.

use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, RiderId};

use super::anchor::Readings;
use super::rides::Ride;
use crate::engine::convert::rigid;
use crate::engine::interpolation::{Interpolation, drawn_transform, parent_correction};
use crate::engine::node_ref::NodeRef;
use crate::engine::packed_map::PackedMap;
use crate::mount::query::rider_shape::Placement;
use crate::mount::state::with;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    TickStart,
    TickEnd,
    /// Before any `_process`, so that a camera finds the riders that we draw where they will be drawn.
    FrameStart,
    Frame,
}

impl Pass {
    fn is_for_drawing(self) -> bool {
        matches!(self, Self::FrameStart | Self::Frame)
    }
}

#[derive(Default)]
pub struct Rides {
    pub by_rider: PackedMap<RiderId, Ride>,
    pub deepest: u16,
    /// Whether any rider's interpolation may be borrowed. Most games never need that.
    has_borrowed: bool,
    readings: Readings,
    writes: Vec<Write>,
}

impl Rides {
    pub fn is_empty(&self) -> bool {
        self.by_rider.is_empty()
    }

    /// Tells the loop that the rider or its seat has been teleported.
    pub fn snap(&mut self, rider: RiderId) {
        if let Some(ride) = self.by_rider.get_mut(rider) {
            ride.follower.has_jumped = true;
            ride.follower.is_placed = false;
        }
    }
}

/// Done with nothing borrowed, since moving a node can notify its script.
enum Write {
    Move(NodeRef<Node3D>, Transform3D),
    Interpolation(NodeRef<Node3D>, Interpolation),
    Drop(RiderId),
}

#[derive(Clone, Copy)]
struct Moment {
    pass: Pass,
    is_interpolating: bool,
    /// Some node of ours is out of the tree, so none can be trusted to be in it.
    has_absentees: bool,
}

pub fn run(pass: Pass, tree: &Gd<SceneTree>) {
    let is_interpolating = tree.is_physics_interpolation_enabled();
    let has_borrowed = || with(|runtime| std::mem::take(&mut runtime.rides.has_borrowed));
    if pass == Pass::FrameStart && !(is_interpolating && has_borrowed()) {
        return;
    }
    let mut depth = 0;
    while with(|runtime| depth <= runtime.rides.deepest) {
        let writes = with(|runtime| {
            let moment = Moment {
                pass,
                is_interpolating,
                has_absentees: runtime.pending.has_absentees(),
            };
            plan_level(&mut runtime.rides, depth, moment);
            std::mem::take(&mut runtime.rides.writes)
        });
        perform(writes);
        depth += 1;
    }
}

/// Places one rider now, between passes.
pub fn place(rider: RiderId) {
    let writes = with(|runtime| {
        let Rides {
            by_rider,
            readings,
            writes,
            ..
        } = &mut runtime.rides;
        let is_present = |ride: &&mut Ride| {
            ride.follower.seat.is_inside_tree() && ride.follower.actor.is_inside_tree()
        };
        if let Some(ride) = by_rider.get_mut(rider).filter(is_present) {
            readings.expire();
            follow_seat(ride, false, readings, writes);
        }
        std::mem::take(writes)
    });
    perform(writes);
}

/// Places every rider now, carriers first.
pub fn place_all() {
    let mut riders: Vec<_> = with(|runtime| {
        let rides = runtime.rides.by_rider.iter_mut();
        rides
            .map(|(rider, ride)| (ride.follower.depth, rider))
            .collect()
    });
    riders.sort_unstable();
    riders.into_iter().for_each(|(_, rider)| place(rider));
}

fn perform(mut writes: Vec<Write>) {
    for write in &writes {
        match write {
            Write::Move(node, place) => node.set_global_transform(place),
            Write::Interpolation(actor, mode) => actor
                .get()
                .into_iter()
                .for_each(|actor| mode.give_to(actor)),
            Write::Drop(rider) => {
                with(|runtime| runtime.world.evict(*rider, Cause::Ejected));
                crate::mount::state::signals::hold(crate::mount::control::flush::settle);
            }
        }
    }
    writes.clear();
    with(|runtime| runtime.rides.writes = writes);
}

/// The loop that a thousand riders go through three times in a frame. What it seldom does is kept
/// out of line, so that the rest fits in registers.
#[inline(never)]
fn plan_level(rides: &mut Rides, depth: u16, moment: Moment) {
    let (readings, writes) = (&mut rides.readings, &mut rides.writes);
    readings.expire();
    let may_have_strayed = moment.pass != Pass::TickStart;
    let is_special =
        moment.has_absentees || (moment.is_interpolating && moment.pass.is_for_drawing());
    for (rider, ride) in rides.by_rider.iter_mut() {
        let follower = &ride.follower;
        if follower.depth != depth {
            continue;
        }
        if is_special
            | follower.is_actor_apart
            | follower.has_jumped
            | follower.borrowed_mode.is_some()
        {
            let is_done = plan_special(rider, ride, moment, readings, writes);
            rides.has_borrowed |= ride.follower.borrowed_mode.is_some();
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

/// Deals with nodes that may be out of the tree, and with interpolation. True if that is all.
#[inline(never)]
fn plan_special(
    rider: RiderId,
    ride: &mut Ride,
    moment: Moment,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) -> bool {
    if moment.pass == Pass::FrameStart && ride.follower.borrowed_mode.is_none() {
        return true;
    }
    if moment.has_absentees || ride.follower.is_actor_apart {
        let has_actor = ride.follower.actor.is_inside_tree();
        if !has_actor && moment.pass == Pass::Frame {
            writes.push(Write::Drop(rider));
        }
        if !has_actor || !ride.follower.seat.is_inside_tree() {
            return true;
        }
    }
    if moment.is_interpolating || ride.follower.borrowed_mode.is_some() {
        choose_interpolation(ride, moment, readings, writes);
    }
    let is_drawn = moment.pass.is_for_drawing() && ride.follower.borrowed_mode.is_some();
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
    let follower = &mut ride.follower;
    if let Some(anchor) = readings.read(follower.anchor)
        && (!follower.is_placed_by(anchor)
            || (may_have_strayed && follower.has_strayed(&ride.rider_shape)))
    {
        put_on(anchor, ride, writes);
    }
}

#[inline(never)]
fn put_on(anchor: &Transform3D, ride: &mut Ride, writes: &mut Vec<Write>) {
    let place = |node, to| writes.push(Write::Move(node, to));
    ride.follower.put_on(anchor, &ride.rider_shape, place);
}

/// Queues the rider's pose for the seat as it is drawn.
#[inline(never)]
fn draw(ride: &mut Ride, writes: &mut Vec<Write>) {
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
/// moved in `_process`) or just after a jump; then the rider's is turned off and we draw it.
#[inline]
fn choose_interpolation(
    ride: &mut Ride,
    moment: Moment,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) {
    let follower = &ride.follower;
    let mut is_in_step = || readings.is_interpolated(follower.anchor);
    match (moment.pass, follower.borrowed_mode) {
        (Pass::Frame, None)
            if follower.has_jumped
                || !is_in_step()
                || !follower.actor.is_physics_interpolated() =>
        {
            writes.push(Write::Interpolation(follower.actor, Interpolation::Off));
            ride.follower.borrowed_mode = Some(Interpolation::of(ride.rider_shape.actor()));
        }
        (Pass::TickStart, mode)
            if (follower.has_jumped || mode.is_some())
                && (is_in_step() || !moment.is_interpolating) =>
        {
            resume_interpolation(ride, writes);
        }
        _ => {}
    }
}

/// Interpolation resumes from where the rider was in the tick before.
#[inline(never)]
fn resume_interpolation(ride: &mut Ride, writes: &mut Vec<Write>) {
    let (follower, rider_shape) = (&mut ride.follower, &ride.rider_shape);
    let stepped_from = (ride.passage.as_mut()).and_then(|passage| passage.stepped_from.take());
    let seat_from_feet = stepped_from.unwrap_or(follower.seat_from_feet);
    queue(
        rider_shape.placement(follower.world_from_seat() * seat_from_feet),
        writes,
    );
    let mode = follower.borrowed_mode.take();
    let mode = mode.unwrap_or_else(|| Interpolation::of(rider_shape.actor()));
    writes.push(Write::Interpolation(follower.actor, mode));
    follower.is_placed = false;
}
