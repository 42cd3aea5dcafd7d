//! Refuses calls from other threads. The state of the running game is the main thread's alone.

use std::cell::Cell;

use godot::prelude::*;
use godot::sys::is_main_thread;

pub const WRONG_THREAD: &str = "It was called from another thread, and Ride & Wield works only on the main thread. Use `call_deferred()`, or set `process_thread_group` to Main Thread";

thread_local! {
    static HAS_WARNED: Cell<bool> = const { Cell::new(false) };
}

/// False on another thread for a node inside the tree. Each thread is warned once. Any thread may
/// build a scene outside the tree.
#[inline]
pub fn may_use(node: Option<InstanceId>) -> bool {
    is_main_thread() || may_use_on_other_thread(node)
}

#[cold]
fn may_use_on_other_thread(node: Option<InstanceId>) -> bool {
    let node = node.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
    let Some(node) = node.filter(|node| node.is_inside_tree()) else {
        return true;
    };
    if !HAS_WARNED.replace(true) {
        // Asking for a node's path writes to the node, so only its name is safe here.
        let text = format!("{}: {WRONG_THREAD}.", node.get_name());
        godot::global::push_warning(&[text.to_variant()]);
    }
    false
}
