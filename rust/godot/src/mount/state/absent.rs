//! The mount nodes that have left the tree in this frame. One that is back by its end was only reparented.

use std::cell::RefCell;

use godot::prelude::*;

use crate::engine::frame_hooks;

thread_local! {
    static ABSENT: RefCell<Vec<InstanceId>> = RefCell::default();
}

pub fn add(node: InstanceId) {
    ABSENT.with_borrow_mut(|absent| absent.push(node));
    frame_hooks::wake();
}

/// While there are any, no registered node can be trusted to be in the tree.
pub fn has_any() -> bool {
    ABSENT.with_borrow(|absent| !absent.is_empty())
}

pub fn take() -> Vec<InstanceId> {
    ABSENT.take()
}
