//! Doors that move with no script.

use std::cell::RefCell;

use godot::builtin::EulerOrder;
use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, DoorTravel};
use ride_and_wield_core::rigid::smoothstep;

use crate::engine::convert::{ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, report};
use crate::mount::state::registry;

thread_local! {
    /// One for each door node that is not shut. Several entry points may share a node.
    static DOORS: RefCell<Vec<MovingDoor>> = RefCell::default();
}

struct MovingDoor {
    node: NodeRef<Node3D>,
    opened_by: Vec<DoorId>,
    closed: Transform3D,
    rotation: Vector3,
    offset: Vector3,
    swing_time: f32,
    travel: DoorTravel,
}

impl MovingDoor {
    fn is_open(&self) -> bool {
        !self.opened_by.is_empty()
    }

    fn is_still(&self) -> bool {
        self.travel.has_arrived(self.is_open())
    }

    /// Returns the node and its new transform, if it has to move.
    fn advance(&mut self, seconds: f32) -> Option<(Gd<Node3D>, Transform3D)> {
        if self.is_still() {
            return None;
        }
        let Some(node) = self.node.get() else {
            self.opened_by.clear();
            self.travel = DoorTravel::default();
            return None;
        };
        if node.is_inside_tree() && !node.can_process() {
            return None;
        }
        self.travel.step(self.is_open(), seconds, self.swing_time);
        Some((
            node,
            door_pose(self.closed, self.rotation, self.offset, self.travel.0)?,
        ))
    }
}

pub fn are_still() -> bool {
    DOORS.with_borrow(|doors| doors.iter().all(MovingDoor::is_still))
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

pub fn start(door: DoorId, open: bool) {
    DOORS.with_borrow_mut(|doors| {
        doors
            .iter_mut()
            .for_each(|moving| moving.opened_by.retain(|other| *other != door))
    });
    if open {
        add_opener(door);
    }
    step(0.0);
    frame_hooks::wake();
}

fn add_opener(door: DoorId) -> Option<()> {
    let entry = registry::read(|nodes| nodes.doors.get(door)?.get())?;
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
    DOORS.with_borrow_mut(
        |doors| match doors.iter_mut().find(|moving| moving.node == node) {
            Some(moving) => moving.opened_by.push(door),
            None => doors.push(MovingDoor {
                node,
                opened_by: vec![door],
                closed,
                rotation,
                offset,
                swing_time: seconds,
                travel: DoorTravel::default(),
            }),
        },
    );
    Some(())
}

pub fn step(seconds: f32) {
    let mut index = 0;
    while let Some(moved) =
        DOORS.with_borrow_mut(|doors| doors.get_mut(index).map(|moving| moving.advance(seconds)))
    {
        if let Some((mut node, place)) = moved {
            node.set_transform(place);
        }
        index += 1;
    }
    DOORS.with_borrow_mut(|doors| doors.retain(|moving| moving.is_open() || !moving.is_still()));
}
