//! One rider's place on its seat, and where it was last put.

use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::rigid::{Rigid, has_same_scale, without_scale};

use super::anchor::Anchor;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::fast::{WatchedNode, has_same_bits};
use crate::engine::node_ref::NodeRef;
use crate::mount::query::rider_shape::RiderShape;

/// The fields are in the order in which a pass reads them, so that a rider who has not moved costs few cache lines.
#[repr(C)]
pub struct Follower {
    /// How many riding actors carry the seat.
    pub depth: u16,
    /// The actor is not above its component, so it can leave the tree without a notification.
    pub is_actor_apart: bool,
    /// The rider has jumped, so its last tick's pose is no good to interpolate from.
    pub(super) has_jumped: bool,
    pub(super) is_character: bool,
    /// The rider's model turns apart from its actor.
    pub(super) has_model: bool,
    /// Whether the rider was last placed by `world_from_anchor`. False forces a write.
    pub(super) is_placed: bool,
    /// The addon has turned the rider's interpolation off, and draws it itself.
    pub is_drawn_by_addon: bool,

    pub(super) anchor: Anchor,
    /// The anchor's transform when it was last read in a tick and was usable.
    world_from_anchor: Transform3D,
    watched_actor: WatchedNode,
    /// The actor's transform when it was last known to be in its place.
    in_place: Transform3D,
    anchor_from_seat: Affine3A,
    /// `seat_from_feet` times `feet_from_actor`, since a rider is placed more often than it moves on its seat.
    seat_from_actor: Affine3A,
    /// Copied from `RiderShape` to avoid a cache miss.
    feet_from_actor: Affine3A,
    pub(super) actor: NodeRef<Node3D>,
    pub seat: NodeRef<Node3D>,
    pub seat_from_feet: Rigid,
    /// Where the addon last drew the actor, which is up to a tick behind its place.
    pub(super) drawn_at: Vector3,
    /// Whether the engine interpolated the actor until the addon began to draw it.
    pub(super) was_interpolated: bool,
}

// A pass reads a parked rider up to the end of `in_place`, which must be within two cache lines.
const _: () = assert!(std::mem::offset_of!(Follower, anchor_from_seat) <= 128);

impl Follower {
    /// It has no seat until `change_seat`.
    pub fn new(rider_shape: &RiderShape, is_actor_apart: bool) -> Self {
        let (actor, whole) = (rider_shape.actor(), rider_shape.feet_from_whole_actor());
        Self {
            has_model: whole.is_none(),
            feet_from_actor: whole.unwrap_or_default(),
            seat_from_actor: whole.unwrap_or_default(),
            depth: 0,
            is_actor_apart,
            has_jumped: false,
            is_character: actor.is_class("CharacterBody3D"),
            is_placed: false,
            is_drawn_by_addon: false,
            was_interpolated: false,
            anchor: Anchor::default(),
            world_from_anchor: Transform3D::IDENTITY,
            watched_actor: WatchedNode::new(NodeRef::to(actor)),
            actor: NodeRef::to(actor),
            in_place: Transform3D::IDENTITY,
            anchor_from_seat: Affine3A::IDENTITY,
            seat: NodeRef::default(),
            seat_from_feet: Rigid::IDENTITY,
            drawn_at: Vector3::INF,
        }
    }

    /// The seat's pose when it was last read in a tick.
    pub fn world_from_seat(&self) -> Rigid {
        Rigid::from_affine(&self.seat_by(&self.world_from_anchor)).unwrap_or_default()
    }

    /// Changes the seat that carries the rider, who stays where it is.
    pub fn change_seat(
        &mut self,
        seat: &Gd<Node3D>,
        world_from_seat: Rigid,
        world_from_feet: Rigid,
    ) {
        let (anchor, anchor_from_seat) = Anchor::of(seat);
        self.seat = NodeRef::to(seat);
        (self.anchor, self.anchor_from_seat) = (anchor, anchor_from_seat);
        self.world_from_anchor =
            (world_from_seat.to_affine() * anchor_from_seat.inverse()).to_engine();
        self.move_to(world_from_seat.inverse() * world_from_feet);
    }

    /// The rider's feet are somewhere else in its actor now.
    pub(super) fn change_feet(&mut self, rider_shape: &RiderShape) {
        self.feet_from_actor = rider_shape.feet_from_whole_actor().unwrap_or_default();
        self.move_to(self.seat_from_feet);
    }

    /// Whether the engine would interpolate the actor if the addon stopped drawing it.
    pub(super) fn is_own_interpolation_on(&self) -> bool {
        self.was_interpolated || self.actor.is_physics_interpolated()
    }

    pub(super) fn mark_jump(&mut self) {
        (self.has_jumped, self.is_placed) = (true, false);
    }

    pub fn watch_seat_itself(&mut self) {
        self.world_from_anchor = self.world_from_seat().to_engine();
        self.anchor = Anchor::at(self.seat);
        (self.anchor_from_seat, self.is_placed) = (Affine3A::IDENTITY, false);
    }

    #[inline]
    pub fn move_to(&mut self, seat_from_feet: Rigid) {
        if seat_from_feet.is_finite() {
            self.seat_from_feet = seat_from_feet;
        }
        self.seat_from_actor = self.seat_from_feet.to_affine() * self.feet_from_actor;
        self.is_placed = false;
    }

    #[inline(always)]
    pub(super) fn is_placed_by(&self, world_from_anchor: &Transform3D) -> bool {
        self.is_placed && has_same_bits(&self.world_from_anchor, world_from_anchor)
    }

    /// A quick test of the actor alone, so a rider with a `model` always may be.
    #[inline(always)]
    pub(super) fn may_be_rescaled(&self) -> bool {
        let mut place = Transform3D::IDENTITY;
        self.watched_actor
            .read_global_transform(&mut place)
            .is_some()
            && (self.has_model
                || (!has_same_bits(&place, &self.in_place)
                    && !has_same_scale(&place.to_core(), &self.feet_from_actor)))
    }

    /// A controller that forgot to stop, or a MultiplayerSynchronizer, may have moved the rider.
    #[inline(always)]
    pub(super) fn has_strayed(&mut self, rider_shape: &RiderShape) -> bool {
        let mut place = Transform3D::IDENTITY;
        self.watched_actor
            .read_global_transform(&mut place)
            .is_some()
            && !has_same_bits(&place, &self.in_place)
            && !self.accept_if_near(&place, rider_shape)
    }

    /// The engine rounds a transform on its way through the actor's parent.
    #[inline(never)]
    fn accept_if_near(&mut self, place: &Transform3D, rider_shape: &RiderShape) -> bool {
        let wanted = match without_scale(&self.seat_by(&self.world_from_anchor)) {
            Some(world_from_seat) if !self.has_model => self.whole_actor_on(world_from_seat),
            _ => rider_shape.actor_transform(self.world_from_seat() * self.seat_from_feet),
        };
        let is_near = place.to_core().abs_diff_eq(wanted.to_core(), 1e-4);
        if is_near {
            self.in_place = *place;
        }
        is_near
    }

    /// Hands `place` each node to move, the actor first. A seat with no scale or no finite place
    /// leaves the rider where it last was.
    #[inline(always)]
    pub(super) fn put_on(
        &mut self,
        anchor: &Transform3D,
        rider_shape: &RiderShape,
        mut place: impl FnMut(NodeRef<Node3D>, Transform3D),
    ) {
        let Some(world_from_seat) = without_scale(&self.seat_by(anchor)) else {
            return;
        };
        (self.world_from_anchor, self.is_placed) = (*anchor, true);
        if self.has_model {
            let placement = rider_shape.placement(self.world_from_seat() * self.seat_from_feet);
            self.in_place = placement.actor_transform();
            return placement.moves().for_each(|(node, to)| place(node, to));
        }
        let world_from_actor = self.whole_actor_on(world_from_seat);
        self.in_place = world_from_actor;
        place(self.actor, world_from_actor);
    }

    #[inline(always)]
    fn whole_actor_on(&self, world_from_seat: Affine3A) -> Transform3D {
        (world_from_seat * self.seat_from_actor).to_engine()
    }

    #[inline]
    fn seat_by(&self, world_from_anchor: &Transform3D) -> Affine3A {
        world_from_anchor.to_core() * self.anchor_from_seat
    }
}
