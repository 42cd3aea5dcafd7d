//! Reading where seats are, once for all the seats that are fixed to the same parent.
//!
//! A pass spends most of its time waiting for the engine's nodes to arrive from memory, so it pays
//! to visit few of them.

use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use slotmap::SecondaryMap;

use super::{registry, with};
use crate::convert::ToCore;
use crate::node_ref::NodeRef;

/// The node to watch for a seat: its parent while the seat is fixed to it, or else the seat itself.
#[derive(Clone, Copy, Default)]
pub struct Anchor {
    node: NodeRef<Node3D>,
    mount: MountId,
}

impl Anchor {
    /// The anchor, and the seat's place in its frame. A fixed seat calls [`seat_moved`] when it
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
    /// Riders of one mount mostly lie side by side.
    latest: Reading,
    is_latest_interpolated: Option<bool>,
    round: u64,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    node: NodeRef<Node3D>,
    round: u64,
    transform: Transform3D,
}

impl Readings {
    /// Nodes may have moved since the last reading.
    pub fn expire(&mut self) {
        self.round += 1;
        self.latest.node = NodeRef::default();
    }

    /// The anchor's global transform.
    #[inline(always)]
    pub fn read(&mut self, anchor: Anchor) -> Option<&Transform3D> {
        if self.latest.node != anchor.node {
            self.turn_to(anchor)?;
        }
        Some(&self.latest.transform)
    }

    #[inline(always)]
    pub fn is_interpolated(&mut self, anchor: Anchor) -> bool {
        self.read(anchor).is_some()
            && *(self.is_latest_interpolated)
                .get_or_insert_with(|| anchor.node.is_physics_interpolated())
    }

    #[inline(never)]
    fn turn_to(&mut self, Anchor { node, mount }: Anchor) -> Option<()> {
        let round = self.round;
        let known = self.by_mount.get(mount);
        if !known.is_some_and(|known| known.round == round && known.node == node) {
            let transform = node.global_transform()?;
            let reading = Reading {
                node,
                round,
                transform,
            };
            match self.by_mount.get_mut(mount) {
                Some(known) => *known = reading,
                None => _ = self.by_mount.insert(mount, reading),
            }
            self.latest = reading;
        } else {
            self.latest = *known?;
        }
        self.is_latest_interpolated = None;
        Some(())
    }
}

/// The seat has moved within its parent or has a new one, so its rider watches the seat itself.
pub fn seat_moved(mut seat: Gd<Node3D>) {
    if seat.get_script().is_none() {
        seat.set_notify_local_transform(false);
    }
    let Some(id) = registry::seat_id(&seat) else {
        return;
    };
    with(|runtime| {
        let ride = runtime.rides.by_rider.get_mut(runtime.world.holder(id)?)?;
        ride.follower.watch_seat_itself(ride.mount);
        Some(())
    });
}
