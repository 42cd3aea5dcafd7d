//! Keeping riders on their seats without reparenting them.
//!
//! Reparenting would delete a spawner-made rider on every client and free it with the vehicle, so
//! the pose is written instead: carriers before their riders, and only when something has moved.

use glam::Affine3A;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, RiderId};
use ride_and_wield_core::rigid::Rigid;
use slotmap::SecondaryMap;

use super::with;
use crate::convert::{ToCore, ToEngine, rigid};
use crate::mount::ride::Ride;
use crate::mount::stance::Placement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    TickStart,
    TickEnd,
    Frame,
}

/// What the loop needs to know about a ride.
pub struct Follower {
    pub seat: Gd<Node3D>,
    pub seat_from_feet: Rigid,
    /// The seat's pose when it was last read in a tick, without its scale.
    pub world_from_seat: Rigid,
    /// How many riding actors carry the seat.
    pub depth: usize,
    /// The actor is not above its component, so it can leave the tree without our hearing of it.
    pub is_actor_apart: bool,
    /// The seat's transform that the rider was last placed by. `None` forces a write.
    placed_by: Option<Transform3D>,
    placed_at: Transform3D,
    /// The rider has jumped, so its last tick's pose is no good to interpolate from.
    has_jumped: bool,
    /// While we draw the rider ourselves: the interpolation mode to give back.
    pub borrowed_mode: Option<PhysicsInterpolationMode>,
}

impl Follower {
    pub fn new(seat: Gd<Node3D>, world_from_seat: Rigid, is_actor_apart: bool) -> Self {
        Self {
            seat,
            seat_from_feet: Rigid::IDENTITY,
            world_from_seat,
            depth: 0,
            is_actor_apart,
            placed_by: None,
            placed_at: Transform3D::IDENTITY,
            has_jumped: false,
            borrowed_mode: None,
        }
    }

    pub fn move_to(&mut self, seat_from_feet: Rigid) {
        if seat_from_feet.is_finite() {
            self.seat_from_feet = seat_from_feet;
        }
        self.placed_by = None;
    }
}

#[derive(Default)]
pub struct Rides {
    pub by_rider: SecondaryMap<RiderId, Box<Ride>>,
    /// The keys of `by_rider`, which has a slot for every idle rider too.
    pub riders: Vec<RiderId>,
    pub deepest: usize,
    writes: Vec<Write>,
}

impl Rides {
    pub fn is_empty(&self) -> bool {
        self.riders.is_empty()
    }

    /// Tells the loop that the rider or its seat has been teleported.
    pub fn snap(&mut self, rider: RiderId) {
        if let Some(ride) = self.by_rider.get_mut(rider) {
            ride.follower.has_jumped = true;
            ride.follower.placed_by = None;
        }
    }
}

/// Done with nothing borrowed, since moving a node can notify its script.
enum Write {
    Place(Placement),
    Interpolation(Gd<Node3D>, PhysicsInterpolationMode),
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
    let mut depth = 0;
    while with(|runtime| depth <= runtime.rides.deepest) {
        let writes = with(|runtime| {
            let moment = Moment {
                pass,
                is_interpolating,
                has_absentees: runtime.pending.has_absentees(),
            };
            let Rides {
                by_rider,
                riders,
                writes,
                ..
            } = &mut runtime.rides;
            for &rider in riders.iter() {
                if let Some(ride) = by_rider
                    .get_mut(rider)
                    .filter(|ride| ride.follower.depth == depth)
                {
                    plan(rider, ride, moment, writes);
                }
            }
            std::mem::take(writes)
        });
        perform(writes);
        depth += 1;
    }
}

/// Places one rider now, between passes.
pub fn place(rider: RiderId) {
    let writes = with(|runtime| {
        let Rides {
            by_rider, writes, ..
        } = &mut runtime.rides;
        if let Some(ride) = by_rider
            .get_mut(rider)
            .filter(|ride| is_present(&ride.follower.seat) && is_present(ride.stance.actor()))
        {
            aim(ride, None, writes);
        }
        std::mem::take(writes)
    });
    perform(writes);
}

fn perform(mut writes: Vec<Write>) {
    for write in writes.drain(..) {
        match write {
            Write::Place(placement) => placement.apply(),
            Write::Interpolation(actor, mode) => set_interpolation(actor, mode),
            Write::Drop(rider) => {
                with(|runtime| runtime.world.evict(rider, Cause::Ejected));
                super::signals::hold(super::events::settle);
            }
        }
    }
    with(|runtime| runtime.rides.writes = writes);
}

pub fn set_interpolation(mut actor: Gd<Node3D>, mode: PhysicsInterpolationMode) {
    if actor.is_instance_valid() {
        actor.set_physics_interpolation_mode(mode);
        actor.reset_physics_interpolation();
    }
}

fn is_present(node: &Gd<Node3D>) -> bool {
    node.is_instance_valid() && node.is_inside_tree()
}

fn plan(rider: RiderId, ride: &mut Ride, moment: Moment, writes: &mut Vec<Write>) {
    if moment.has_absentees || ride.follower.is_actor_apart {
        let has_actor = is_present(ride.stance.actor());
        if !has_actor && moment.pass == Pass::Frame {
            writes.push(Write::Drop(rider));
        }
        if !has_actor || !is_present(&ride.follower.seat) {
            return;
        }
    }
    if moment.is_interpolating || ride.follower.borrowed_mode.is_some() {
        choose_interpolation(ride, moment, writes);
    }
    if moment.pass == Pass::TickStart {
        ride.follower.has_jumped = false;
    }
    if moment.pass == Pass::TickEnd {
        ride.bodies.hold_still();
    }
    let is_drawn = moment.pass == Pass::Frame && ride.follower.borrowed_mode.is_some();
    // A controller that forgot to stop, or a MultiplayerSynchronizer, may have moved the rider.
    if moment.pass != Pass::TickStart
        && ride.follower.placed_by.is_some()
        && !is_near(
            ride.stance.actor().get_global_transform(),
            ride.follower.placed_at,
        )
    {
        ride.follower.placed_by = None;
    }
    let drawn = is_drawn.then(|| drawn_transform(&ride.follower.seat));
    aim(ride, drawn, writes);
}

/// Queues the rider's pose for the seat as it is now or, at the end of a frame, as it is drawn.
fn aim(ride: &mut Ride, drawn_seat: Option<Transform3D>, writes: &mut Vec<Write>) {
    let follower = &mut ride.follower;
    let seat = drawn_seat.unwrap_or_else(|| follower.seat.get_global_transform());
    if follower.placed_by == Some(seat) && drawn_seat.is_none() {
        return;
    }
    // A seat with no scale or no finite place leaves the rider where it last was.
    let Some(world_from_seat) = rigid(seat) else {
        return;
    };
    let mut placement = ride
        .stance
        .placement(world_from_seat * follower.seat_from_feet);
    if drawn_seat.is_none() {
        follower.world_from_seat = world_from_seat;
    } else if let Some(correction) = parent_correction(ride.stance.actor()) {
        placement = placement.carried(correction);
    }
    follower.placed_by = drawn_seat.is_none().then_some(seat);
    follower.placed_at = placement.actor_transform();
    writes.push(Write::Place(placement));
}

/// The engine interpolates the rider in step with its seat when it can, so that cameras may ask
/// for the rider's interpolated transform. It cannot when either is not interpolated (bones, mounts
/// moved in `_process`) or just after a jump; then the rider's is turned off and we draw it.
fn choose_interpolation(ride: &mut Ride, moment: Moment, writes: &mut Vec<Write>) {
    let (follower, actor) = (&mut ride.follower, ride.stance.actor());
    let is_in_step = |follower: &Follower| follower.seat.is_physics_interpolated();
    match (moment.pass, follower.borrowed_mode) {
        (Pass::Frame, None)
            if follower.has_jumped || !is_in_step(follower) || !actor.is_physics_interpolated() =>
        {
            follower.borrowed_mode = Some(actor.get_physics_interpolation_mode());
            writes.push(Write::Interpolation(
                actor.clone(),
                PhysicsInterpolationMode::OFF,
            ));
        }
        (Pass::TickStart, mode)
            if (follower.has_jumped || mode.is_some())
                && (is_in_step(follower) || !moment.is_interpolating) =>
        {
            // Interpolation resumes from where the seat was in the tick before.
            writes
                .push(Write::Place(ride.stance.placement(
                    follower.world_from_seat * follower.seat_from_feet,
                )));
            writes.push(Write::Interpolation(
                actor.clone(),
                mode.unwrap_or_else(|| actor.get_physics_interpolation_mode()),
            ));
            follower.borrowed_mode = None;
            follower.placed_by = None;
        }
        _ => {}
    }
}

/// Where the node is drawn: its nearest interpolated ancestor's drawn place, and the local transforms below that.
pub fn drawn_transform(node: &Gd<Node3D>) -> Transform3D {
    let (mut node, mut below) = (node.clone(), Transform3D::IDENTITY);
    while !node.is_physics_interpolated() {
        below = node.get_transform() * below;
        match node.get_parent_node_3d() {
            Some(parent) => node = parent,
            None => return below,
        }
    }
    node.get_global_transform_interpolated() * below
}

/// A rider under a moving parent is drawn relative to where that parent is drawn.
fn parent_correction(actor: &Gd<Node3D>) -> Option<Transform3D> {
    let parent = actor.get_parent_node_3d()?;
    let (real, drawn) = (parent.get_global_transform(), drawn_transform(&parent));
    let correction: Affine3A =
        (real != drawn).then(|| real.to_core() * drawn.to_core().inverse())?;
    correction.is_finite().then(|| correction.to_engine())
}

fn is_near(a: Transform3D, b: Transform3D) -> bool {
    a.to_core().abs_diff_eq(b.to_core(), 1e-4)
}
