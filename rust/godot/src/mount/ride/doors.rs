//! Doors that move with no script.

use godot::builtin::EulerOrder;
use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, SeatId};
use ride_and_wield_core::rigid::smoothstep;

use crate::engine::convert::{ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, report};
use crate::mount::control::flush;
use crate::mount::query::entry_points;
use crate::mount::state::{registry, with};

/// One for each door node that is not shut: several entry points may share a node.
#[derive(Default)]
pub struct MovingDoors(Vec<MovingDoor>);

struct MovingDoor {
    node: NodeRef<Node3D>,
    opened_by: Vec<DoorId>,
    closed: Transform3D,
    rotation: Vector3,
    offset: Vector3,
    seconds: f32,
    /// 0 is shut and 1 wide open.
    amount: f32,
}

impl MovingDoors {
    pub fn is_still(&self) -> bool {
        self.0.iter().all(|swing| swing.amount == swing.goal())
    }
}

impl MovingDoor {
    fn goal(&self) -> f32 {
        if self.opened_by.is_empty() { 0.0 } else { 1.0 }
    }

    fn advance(&mut self, seconds: f32) -> Option<(Gd<Node3D>, Transform3D)> {
        if self.amount == self.goal() {
            return None;
        }
        let Some(node) = self.node.get() else {
            self.opened_by.clear();
            self.amount = 0.0;
            return None;
        };
        if node.is_inside_tree() && !node.can_process() {
            return None;
        }
        let stride = if self.seconds > 0.0 {
            seconds / self.seconds
        } else {
            1.0
        };
        self.amount = (self.amount + stride * (self.goal() * 2.0 - 1.0)).clamp(0.0, 1.0);
        Some((
            node,
            door_pose(self.closed, self.rotation, self.offset, self.amount)?,
        ))
    }
}

/// A door's transform when it is `amount` open, from 0 to 1 before easing.
pub fn door_pose(
    closed: Transform3D,
    rotation: Vector3,
    offset: Vector3,
    amount: f32,
) -> Option<Transform3D> {
    let eased = smoothstep(amount);
    let from_closed = Transform3D::new(
        Basis::from_euler(EulerOrder::YXZ, rotation * eased),
        offset * eased,
    );
    // The scale stays innermost, or a door that is a stretched cube would shear as it turns.
    let hinge = rigid(closed)?.to_engine();
    Some(if amount == 0.0 {
        closed
    } else {
        hinge * from_closed * hinge.affine_inverse() * closed
    })
}

/// A script opens or closes a door.
pub fn set_open(door: DoorId, open: bool, near: Gd<Node>) {
    let seats = registry::mount_around(near)
        .map(registry::seats_of)
        .unwrap_or_default();
    let served: Vec<SeatId> = seats
        .into_iter()
        .map(|(seat, _)| seat)
        .filter(|seat| entry_points::door_of(*seat) == Some(door))
        .collect();
    with(|runtime| runtime.world.set_door_open(door, open, &served));
    flush::settle();
}

pub fn start(door: DoorId, open: bool) {
    with(|runtime| {
        runtime
            .swings
            .0
            .iter_mut()
            .for_each(|swing| swing.opened_by.retain(|other| *other != door))
    });
    if open {
        add_opener(door);
    }
    step(0.0);
    frame_hooks::wake();
}

fn add_opener(door: DoorId) -> Option<()> {
    let entry = with(|runtime| runtime.nodes.doors.get(door)?.get())?;
    let (node, rotation, offset, seconds) = {
        let settings = entry.bind();
        (
            settings.door,
            settings.door_open_rotation,
            settings.door_open_offset,
            settings.door_swing_time as f32,
        )
    };
    let closed = node.get()?.get_transform();
    if !(rotation.is_finite() && offset.is_finite()) {
        report::warn_once(
            &entry,
            "`door_open_rotation` or `door_open_offset` is not finite, so the door does not move. Set both to real numbers.",
        );
        return None;
    }
    let is_timed = seconds.is_finite() && seconds >= 0.0;
    if !is_timed {
        report::warn_once(
            &entry,
            "`door_swing_time` is negative or not finite, so the door moves at once. Set it to 0 or more seconds.",
        );
    }
    let seconds = if is_timed { seconds } else { 0.0 };
    with(
        |runtime| match runtime.swings.0.iter_mut().find(|swing| swing.node == node) {
            Some(swing) => swing.opened_by.push(door),
            None => runtime.swings.0.push(MovingDoor {
                node,
                opened_by: vec![door],
                closed,
                rotation,
                offset,
                seconds,
                amount: 0.0,
            }),
        },
    );
    Some(())
}

pub fn step(seconds: f32) {
    let mut index = 0;
    while let Some(moved) = with(|runtime| {
        runtime
            .swings
            .0
            .get_mut(index)
            .map(|swing| swing.advance(seconds))
    }) {
        if let Some((mut node, place)) = moved {
            node.set_transform(place);
        }
        index += 1;
    }
    with(|runtime| {
        runtime
            .swings
            .0
            .retain(|swing| swing.amount > 0.0 || swing.goal() > 0.0)
    });
}
