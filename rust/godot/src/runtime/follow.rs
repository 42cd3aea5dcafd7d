//! Keeping riders on their seats without reparenting them.
//!
//! Reparenting would delete a spawner-made rider on every client and free it with the vehicle, so
//! the pose is written instead: carriers before their riders, and only when something has moved.

use glam::Affine3A;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, MountId, RiderId};
use ride_and_wield_core::rigid::{Rigid, without_scale};

use super::anchor::{Anchor, Readings};
use super::packed_map::PackedMap;
use super::with;
use crate::convert::{ToCore, ToEngine};
use crate::mount::ride::Ride;
use crate::mount::stance::{Placement, Stance};
use crate::node_ref::NodeRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    TickStart,
    TickEnd,
    /// Before any `_process`, so that a camera finds the riders that we draw where they will be drawn.
    FrameStart,
    Frame,
}

/// What the loop needs to know about a ride. In the order in which a pass reads it, so that a
/// rider who has not moved costs few cache lines.
#[repr(C, align(64))]
pub struct Follower {
    /// How many riding actors carry the seat.
    pub depth: usize,
    /// While we draw the rider ourselves: the interpolation mode to give back.
    pub borrowed_mode: Option<PhysicsInterpolationMode>,
    /// The actor is not above its component, so it can leave the tree without our hearing of it.
    pub is_actor_apart: bool,
    /// The rider has jumped, so its last tick's pose is no good to interpolate from.
    has_jumped: bool,
    is_character: bool,
    actor: NodeRef<Node3D>,
    anchor: Anchor,
    /// The anchor's transform that the rider was last placed by. `None` forces a write.
    placed_by: Option<Transform3D>,
    placed_at: Transform3D,
    pub seat: Gd<Node3D>,
    anchor_from_seat: Affine3A,
    /// The seat's pose when it was last read in a tick, without its scale.
    world_from_seat: Affine3A,
    /// Worked out when first needed, and never for a rider whose model turns apart from its actor.
    seat_from_actor: Option<Affine3A>,
    pub seat_from_feet: Rigid,
    /// `seat_from_feet` before this tick's step of a transition.
    stepped_from: Option<Rigid>,
}

impl Follower {
    pub fn new(seat: Gd<Node3D>, actor: &Gd<Node3D>, is_actor_apart: bool) -> Self {
        Self {
            depth: 0,
            borrowed_mode: None,
            is_actor_apart,
            has_jumped: false,
            is_character: actor.is_class("CharacterBody3D"),
            actor: NodeRef::to(actor),
            anchor: Anchor::default(),
            anchor_from_seat: Affine3A::IDENTITY,
            seat,
            placed_by: None,
            placed_at: Transform3D::IDENTITY,
            world_from_seat: Affine3A::IDENTITY,
            seat_from_actor: None,
            seat_from_feet: Rigid::IDENTITY,
            stepped_from: None,
        }
    }

    /// The seat's pose when it was last read in a tick.
    pub fn world_from_seat(&self) -> Rigid {
        Rigid::from_affine(&self.world_from_seat).unwrap_or_default()
    }

    /// Changes the seat that carries the rider, who stays where it is.
    pub fn change_seat(
        &mut self,
        (seat, mount): (Gd<Node3D>, MountId),
        world_from_seat: Rigid,
        world_from_feet: Rigid,
    ) {
        (self.anchor, self.anchor_from_seat) = Anchor::of(&seat, mount);
        self.seat = seat;
        self.world_from_seat = world_from_seat.to_affine();
        self.move_to(world_from_seat.inverse() * world_from_feet);
    }

    pub fn watch_seat_itself(&mut self, mount: MountId) {
        self.anchor = Anchor::at(&self.seat, mount);
        (self.anchor_from_seat, self.placed_by) = (Affine3A::IDENTITY, None);
    }

    pub fn move_to(&mut self, seat_from_feet: Rigid) {
        if seat_from_feet.is_finite() {
            self.seat_from_feet = seat_from_feet;
        }
        (self.placed_by, self.seat_from_actor, self.stepped_from) = (None, None, None);
    }

    /// A move that this tick's first pass is about to write.
    pub fn step_to(&mut self, seat_from_feet: Rigid) {
        let from = self.seat_from_feet;
        self.move_to(seat_from_feet);
        self.stepped_from = Some(from);
    }

    fn seat(&self) -> NodeRef<Node3D> {
        NodeRef::to(&self.seat)
    }

    /// A controller that forgot to stop, or a MultiplayerSynchronizer, may have moved the rider.
    fn has_strayed(&self) -> bool {
        self.actor.global_transform().is_some_and(|place| {
            place != self.placed_at && !place.to_core().abs_diff_eq(self.placed_at.to_core(), 1e-4)
        })
    }
}

#[derive(Default)]
pub struct Rides {
    pub by_rider: PackedMap<RiderId, Ride>,
    pub deepest: usize,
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
            ride.follower.placed_by = None;
        }
    }
}

/// Done with nothing borrowed, since moving a node can notify its script.
enum Write {
    Move(NodeRef<Node3D>, Transform3D),
    Interpolation(NodeRef<Node3D>, PhysicsInterpolationMode),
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
    if pass == Pass::FrameStart && !is_interpolating {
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
            let Rides {
                by_rider,
                readings,
                writes,
                ..
            } = &mut runtime.rides;
            readings.expire();
            for (rider, ride) in by_rider.iter_mut() {
                if ride.follower.depth == depth {
                    plan(rider, ride, moment, readings, writes);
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
            by_rider,
            readings,
            writes,
            ..
        } = &mut runtime.rides;
        let is_present = |ride: &&mut Ride| {
            ride.follower.seat().is_inside_tree() && ride.follower.actor.is_inside_tree()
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
                .for_each(|actor| set_interpolation(actor, *mode)),
            Write::Drop(rider) => {
                with(|runtime| runtime.world.evict(*rider, Cause::Ejected));
                super::signals::hold(super::events::settle);
            }
        }
    }
    writes.clear();
    with(|runtime| runtime.rides.writes = writes);
}

pub fn set_interpolation(mut actor: Gd<Node3D>, mode: PhysicsInterpolationMode) {
    if actor.is_instance_valid() {
        actor.set_physics_interpolation_mode(mode);
        actor.reset_physics_interpolation();
    }
}

#[inline]
fn plan(
    rider: RiderId,
    ride: &mut Ride,
    moment: Moment,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) {
    if moment.pass == Pass::FrameStart && ride.follower.borrowed_mode.is_none() {
        return;
    }
    if moment.has_absentees || ride.follower.is_actor_apart {
        let has_actor = ride.follower.actor.is_inside_tree();
        if !has_actor && moment.pass == Pass::Frame {
            writes.push(Write::Drop(rider));
        }
        if !has_actor || !ride.follower.seat().is_inside_tree() {
            return;
        }
    }
    if moment.is_interpolating || ride.follower.borrowed_mode.is_some() {
        choose_interpolation(ride, moment, writes);
    }
    match moment.pass {
        Pass::TickStart => ride.follower.has_jumped = false,
        Pass::TickEnd if ride.follower.is_character => ride.bodies.hold_still(),
        Pass::FrameStart | Pass::Frame if ride.follower.borrowed_mode.is_some() => {
            return draw(ride, writes);
        }
        _ => {}
    }
    follow_seat(ride, moment.pass != Pass::TickStart, readings, writes);
}

/// Queues the rider's pose for the seat as it is now, unless that is where the rider is.
#[inline]
fn follow_seat(
    ride: &mut Ride,
    may_have_strayed: bool,
    readings: &mut Readings,
    writes: &mut Vec<Write>,
) {
    let follower = &ride.follower;
    if let Some(anchor) = readings.read(follower.anchor)
        && (follower.placed_by.as_ref() != Some(anchor)
            || (may_have_strayed && follower.has_strayed()))
    {
        put_on(anchor, &mut ride.follower, &ride.stance, writes);
    }
}

fn put_on(anchor: &Transform3D, follower: &mut Follower, stance: &Stance, writes: &mut Vec<Write>) {
    // A seat with no scale or no finite place leaves the rider where it last was.
    let Some(world_from_seat) = without_scale(&(anchor.to_core() * follower.anchor_from_seat))
    else {
        return;
    };
    (follower.world_from_seat, follower.placed_by) = (world_from_seat, Some(*anchor));
    if follower.seat_from_actor.is_none() {
        follower.seat_from_actor = stance
            .feet_from_whole_actor()
            .map(|feet_from_actor| follower.seat_from_feet.to_affine() * feet_from_actor);
    }
    if let Some(seat_from_actor) = follower.seat_from_actor {
        follower.placed_at = (world_from_seat * seat_from_actor).to_engine();
        writes.push(Write::Move(follower.actor, follower.placed_at));
    } else {
        let placement = stance.placement(follower.world_from_seat() * follower.seat_from_feet);
        follower.placed_at = placement.actor_transform();
        queue(placement, writes);
    }
}

/// Queues the rider's pose for the seat as it is drawn.
fn draw(ride: &mut Ride, writes: &mut Vec<Write>) {
    let follower = &mut ride.follower;
    let Some(world_from_seat) = Rigid::from_affine(&drawn_transform(&follower.seat).to_core())
    else {
        return;
    };
    let mut placement = ride
        .stance
        .placement(world_from_seat * follower.seat_from_feet);
    if let Some(correction) = parent_correction(ride.stance.actor()) {
        placement = placement.carried(correction);
    }
    follower.placed_by = None;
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
fn choose_interpolation(ride: &mut Ride, moment: Moment, writes: &mut Vec<Write>) {
    let follower = &ride.follower;
    let is_in_step = || follower.seat().is_physics_interpolated();
    match (moment.pass, follower.borrowed_mode) {
        (Pass::Frame, None)
            if follower.has_jumped
                || !is_in_step()
                || !follower.actor.is_physics_interpolated() =>
        {
            writes.push(Write::Interpolation(
                follower.actor,
                PhysicsInterpolationMode::OFF,
            ));
            ride.follower.borrowed_mode =
                Some(ride.stance.actor().get_physics_interpolation_mode());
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
fn resume_interpolation(ride: &mut Ride, writes: &mut Vec<Write>) {
    let (follower, stance) = (&mut ride.follower, &ride.stance);
    let seat_from_feet = follower.stepped_from.unwrap_or(follower.seat_from_feet);
    queue(
        stance.placement(follower.world_from_seat() * seat_from_feet),
        writes,
    );
    let mode = follower.borrowed_mode.take();
    let mode = mode.unwrap_or_else(|| stance.actor().get_physics_interpolation_mode());
    writes.push(Write::Interpolation(follower.actor, mode));
    follower.placed_by = None;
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
