//! Reading where seats are, once for all the seats that are fixed to the same parent.
//!
//! A pass spends most of its time waiting for the engine's nodes to arrive from memory, so it pays
//! to visit few of them.

use fnv::FnvHashMap;
use glam::Affine3A;
use godot::prelude::*;
use slotmap::{DefaultKey, SlotMap};

use crate::engine::convert::ToCore;
use crate::engine::fast::{WatchedNode, has_same_bits};
use crate::engine::node_ref::NodeRef;

/// The node to watch for a seat: its parent while the seat is fixed to it, or else the seat itself.
#[derive(Clone, Copy, Default)]
pub struct Anchor {
    node: NodeRef<Node3D>,
    /// Where [`Readings`] last kept the node, which saves looking it up.
    reading: DefaultKey,
}

impl Anchor {
    /// The anchor, and the seat's place in its frame. A fixed seat calls `follow::seat_moved` when it
    /// stops being one: the engine sends that notification at once, unlike the global one.
    pub fn of(seat: &Gd<Node3D>) -> (Self, Affine3A) {
        // A script on the seat may be using the notification for itself.
        let is_ours = seat.is_inside_tree() && seat.get_script().is_none();
        let parent_from_seat = seat.get_transform().to_core();
        let is_fixed = is_ours && parent_from_seat.matrix3.determinant().is_normal();
        match seat.get_parent_node_3d().filter(|_| is_fixed) {
            Some(parent) => {
                seat.clone().set_notify_local_transform(true);
                (Self::at(NodeRef::to(&parent)), parent_from_seat)
            }
            None => (Self::at(NodeRef::to(seat)), Affine3A::IDENTITY),
        }
    }

    pub fn at(node: NodeRef<Node3D>) -> Self {
        let reading = DefaultKey::default();
        Self { node, reading }
    }
}

/// The last reading of each anchor that is in use.
#[derive(Default)]
pub struct Readings {
    all: SlotMap<DefaultKey, Reading>,
    by_node: FnvHashMap<Option<InstanceId>, DefaultKey>,
    /// Each anchor is read once in a round. A pass has a round for each depth of rider.
    round: u64,
    /// The round that came before the last pass.
    before_pass: u64,
}

struct Reading {
    node: NodeRef<Node3D>,
    watched: WatchedNode,
    round: u64,
    /// Asked for only when it is needed.
    is_interpolated: Option<bool>,
    transform: Transform3D,
}

impl Readings {
    /// Nodes may have moved since the last reading. Call it before the first one too.
    pub fn expire(&mut self) {
        self.round += 1;
    }

    pub fn begin_pass(&mut self) {
        self.before_pass = self.round;
    }

    /// Forgets the anchors that the last pass did not read.
    pub fn forget_unread(&mut self) {
        self.all.retain(|_, reading| {
            let is_read = reading.round > self.before_pass;
            if !is_read {
                self.by_node.remove(&reading.node.id());
            }
            is_read
        });
    }

    /// Whether the anchors that the last pass read are still where they were.
    pub fn are_in_their_places(&self) -> bool {
        let mut now = Transform3D::IDENTITY;
        let mut read = self.all.values().filter(|it| it.round > self.before_pass);
        read.all(|it| {
            it.watched.read_global_transform(&mut now).is_some()
                && has_same_bits(&now, &it.transform)
        })
    }

    /// The anchor's global transform.
    #[inline(always)]
    pub fn read(&mut self, anchor: &mut Anchor) -> Option<&Transform3D> {
        Some(&self.current(anchor)?.transform)
    }

    #[inline(always)]
    pub fn is_interpolated(&mut self, anchor: &mut Anchor) -> bool {
        let node = anchor.node;
        let ask = || node.is_physics_interpolated();
        (self.current(anchor)).is_some_and(|it| *it.is_interpolated.get_or_insert_with(ask))
    }

    #[inline(always)]
    fn current(&mut self, anchor: &mut Anchor) -> Option<&mut Reading> {
        if !self.all.contains_key(anchor.reading) {
            anchor.reading = self.find_or_add(anchor.node);
        }
        let reading = self.all.get_mut(anchor.reading)?;
        if reading.round != self.round {
            (reading.watched).read_global_transform(&mut reading.transform)?;
            (reading.round, reading.is_interpolated) = (self.round, None);
        }
        Some(reading)
    }

    #[inline(never)]
    fn find_or_add(&mut self, node: NodeRef<Node3D>) -> DefaultKey {
        *self.by_node.entry(node.id()).or_insert_with(|| {
            self.all.insert(Reading {
                node,
                watched: WatchedNode::new(node),
                round: 0,
                is_interpolated: None,
                transform: Transform3D::IDENTITY,
            })
        })
    }
}
