//! Reading where seats are, once for all the seats that are fixed to the same parent.
//!
//! A pass spends most of its time waiting for the engine's nodes to arrive from memory, so it pays
//! to visit few of them.

use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use slotmap::SecondaryMap;

use crate::engine::convert::ToCore;
use crate::engine::fast::has_same_bits;
use crate::engine::node_ref::NodeRef;

/// The node to watch for a seat: its parent while the seat is fixed to it, or else the seat itself.
#[derive(Clone, Copy, Default)]
pub struct Anchor {
    node: NodeRef<Node3D>,
    mount: MountId,
}

impl Anchor {
    /// The anchor, and the seat's place in its frame. A fixed seat calls `follow::seat_moved` when it
    /// stops being one: the engine sends that notification at once, unlike the global one.
    pub fn of(seat: &Gd<Node3D>, mount: MountId) -> (Self, Affine3A) {
        // A script on the seat may be using the notification for itself.
        let is_ours = seat.is_inside_tree() && seat.get_script().is_none();
        let parent_from_seat = seat.get_transform().to_core();
        let is_fixed = is_ours && parent_from_seat.matrix3.determinant().is_normal();
        match seat.get_parent_node_3d().filter(|_| is_fixed) {
            Some(parent) => {
                seat.clone().set_notify_local_transform(true);
                let node = NodeRef::to(&parent);
                (Self { node, mount }, parent_from_seat)
            }
            None => (Self::at(NodeRef::to(seat), mount), Affine3A::IDENTITY),
        }
    }

    pub fn at(seat: NodeRef<Node3D>, mount: MountId) -> Self {
        Self { node: seat, mount }
    }
}

/// The anchor of each mount that was read last.
#[derive(Default)]
pub struct Readings {
    by_mount: SecondaryMap<MountId, Reading>,
    round: u32,
    /// Every anchor that was read since [`note_places`](Self::note_places), and where it was.
    places: Vec<(NodeRef<Node3D>, Transform3D)>,
    is_noting_places: bool,
}

#[derive(Default)]
struct Reading {
    node: NodeRef<Node3D>,
    round: u32,
    /// Asked for only when it is needed.
    is_interpolated: Option<bool>,
    transform: Transform3D,
}

impl Readings {
    /// Nodes may have moved since the last reading.
    pub fn expire(&mut self) {
        self.round = self.round.wrapping_add(1);
    }

    pub fn note_places(&mut self, is_wanted: bool) {
        self.is_noting_places = is_wanted;
        self.places.clear();
    }

    pub fn are_in_their_places(&self) -> bool {
        let mut now = Transform3D::IDENTITY;
        (self.places.iter()).all(|(node, place)| {
            node.read_global_transform(&mut now).is_some() && has_same_bits(&now, place)
        })
    }

    /// The anchor's global transform.
    #[inline(always)]
    pub fn read(&mut self, anchor: Anchor) -> Option<&Transform3D> {
        Some(&self.current(anchor)?.transform)
    }

    #[inline(always)]
    pub fn is_interpolated(&mut self, anchor: Anchor) -> bool {
        let ask = || anchor.node.is_physics_interpolated();
        (self.current(anchor)).is_some_and(|it| *it.is_interpolated.get_or_insert_with(ask))
    }

    #[inline(always)]
    fn current(&mut self, Anchor { node, mount }: Anchor) -> Option<&mut Reading> {
        let reading = self.by_mount.entry(mount)?.or_default();
        if reading.round != self.round || reading.node != node {
            node.read_global_transform(&mut reading.transform)?;
            (reading.node, reading.round, reading.is_interpolated) = (node, self.round, None);
            if self.is_noting_places {
                self.places.push((node, reading.transform));
            }
        }
        Some(reading)
    }
}
