//! Doors that move with no script.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::builtin::EulerOrder;
use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, DoorTravel};
use ride_and_wield_core::rigid::smoothstep;

use crate::engine::convert::{ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, originals, report};
use crate::mount::query::misplaced;
use crate::mount::state::registry;

thread_local! {
    /// One for each door node that is not shut. Several entry points may share a node.
    static DOORS: RefCell<Vec<MovingDoor>> = RefCell::default();
    /// Where each door node is in `DOORS`.
    static PLACES: RefCell<HashMap<Option<InstanceId>, usize>> = RefCell::default();
    /// The node that each open door has moved.
    static OPENED: RefCell<HashMap<DoorId, NodeRef<Node3D>>> = RefCell::default();
}

struct MovingDoor {
    node: NodeRef<Node3D>,
    opened_by: Vec<DoorId>,
    closed: Transform3D,
    rotation: Vector3,
    offset: Vector3,
    swing_time: f32,
    travel: DoorTravel,
    is_swinging: bool,
}

/// One step of a door.
struct DoorStep {
    node: Gd<Node3D>,
    place: Transform3D,
    /// The closed pose, in the first step and the last.
    closed: Option<Transform3D>,
    is_last: bool,
}

impl DoorStep {
    /// Records the closed pose too, or a copy of the door would take this one for it.
    fn apply(mut self) {
        if let Some(closed) = self.closed {
            let ours = self.is_last.then(|| self.place.to_variant());
            let (closed, ours) = (closed.to_variant(), ours.unwrap_or_default());
            originals::record(&self.node, "transform", closed, ours);
        }
        self.node.set_transform(self.place);
    }
}

impl MovingDoor {
    fn is_open(&self) -> bool {
        !self.opened_by.is_empty()
    }

    fn is_still(&self) -> bool {
        self.travel.has_arrived(self.is_open())
    }

    /// `None` if the door need not move.
    fn advance(&mut self, seconds: f32) -> Option<DoorStep> {
        // A door that is told to close before it has moved still needs its last step.
        if self.is_still() && !self.is_swinging {
            return None;
        }
        let Some(node) = self.node.get() else {
            self.opened_by.clear();
            (self.travel, self.is_swinging) = (DoorTravel::default(), false);
            return None;
        };
        if !self.is_still() && node.is_inside_tree() && !node.can_process() {
            return None;
        }
        self.travel.step(self.is_open(), seconds, self.swing_time);
        let place = door_pose(self.closed, self.rotation, self.offset, self.travel.0);
        let is_still = self.is_still();
        let is_news = !std::mem::replace(&mut self.is_swinging, !is_still) || is_still;
        Some(DoorStep {
            node,
            place: place?,
            closed: is_news.then_some(self.closed),
            is_last: is_still,
        })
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
    let before = OPENED.with_borrow_mut(|opened| opened.remove(&door));
    if let Some(index) = before.and_then(place_of) {
        DOORS.with_borrow_mut(|doors| doors[index].opened_by.retain(|other| *other != door));
    }
    let after = open.then(|| add_opener(door)).flatten();
    // A door with no swing time moves now.
    for node in [before, after].into_iter().flatten() {
        place_of(node).and_then(|index| step_one(index, 0.0));
        place_of(node).into_iter().for_each(forget_if_shut);
    }
    frame_hooks::wake();
}

fn place_of(node: NodeRef<Node3D>) -> Option<usize> {
    PLACES.with_borrow(|places| places.get(&node.id()).copied())
}

/// Returns the node that the door moves.
fn add_opener(door: DoorId) -> Option<NodeRef<Node3D>> {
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
    if misplaced::is_door_the_mount(&entry) {
        report::warn_once(&entry, misplaced::DOOR_IS_MOUNT);
        return None;
    }
    if misplaced::does_door_carry_seat(&entry) {
        report::warn_once(&entry, misplaced::DOOR_CARRIES_SEAT);
    }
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
    DOORS.with_borrow_mut(|doors| match place_of(node) {
        Some(index) => doors[index].opened_by.push(door),
        None => {
            PLACES.with_borrow_mut(|places| places.insert(node.id(), doors.len()));
            doors.push(MovingDoor {
                node,
                opened_by: vec![door],
                closed,
                rotation,
                offset,
                swing_time: seconds,
                travel: DoorTravel::default(),
                is_swinging: false,
            });
        }
    });
    OPENED.with_borrow_mut(|opened| opened.insert(door, node));
    Some(node)
}

pub fn step(seconds: f32) {
    let mut index = 0;
    while step_one(index, seconds).is_some() {
        index += 1;
    }
    (0..DOORS.with_borrow(Vec::len))
        .rev()
        .for_each(forget_if_shut);
}

/// `None` past the last door.
fn step_one(index: usize, seconds: f32) -> Option<()> {
    let moved = DOORS.with_borrow_mut(|doors| Some(doors.get_mut(index)?.advance(seconds)))?;
    if let Some(step) = moved {
        step.apply();
    }
    Some(())
}

fn forget_if_shut(index: usize) {
    DOORS.with_borrow_mut(|doors| {
        if !doors[index].is_open() && doors[index].is_still() {
            PLACES.with_borrow_mut(|places| {
                places.remove(&doors.swap_remove(index).node.id());
                if let Some(place) = doors
                    .get(index)
                    .and_then(|moved| places.get_mut(&moved.node.id()))
                {
                    *place = index;
                }
            });
        }
    });
}
