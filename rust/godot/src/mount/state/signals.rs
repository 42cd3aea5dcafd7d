//! The one queue that all mount signals leave from.

use godot::prelude::*;

use crate::engine::signal_queue::{Argument, SignalQueue};
use crate::engine::{frame_hooks, report};

thread_local! {
    static QUEUE: SignalQueue = SignalQueue::default();
}

pub fn push(source: Option<InstanceId>, name: &'static str, arguments: impl Into<Vec<Argument>>) {
    QUEUE.with(|queue| queue.push(source, name, arguments));
}

pub fn is_empty() -> bool {
    QUEUE.with(SignalQueue::is_empty)
}

/// Runs `work` without emitting. Its signals follow with the next command, or at the end of the frame.
pub fn hold<R>(work: impl FnOnce() -> R) -> R {
    let result = QUEUE.with(|queue| queue.hold(work));
    if !is_empty() {
        frame_hooks::wake();
    }
    result
}

/// Whether this runs inside [`hold`], where scripts must not get control.
pub fn are_held() -> bool {
    QUEUE.with(SignalQueue::is_held)
}

/// Emits what is queued, unless an outer call is already doing so.
pub fn emit_queued() {
    QUEUE.with(|queue| queue.emit_all(warn_of_loop, || {}));
}

pub fn shut_down() {
    QUEUE.with(SignalQueue::clear);
}

fn warn_of_loop(source: &Gd<Node>, name: &str) {
    report::warn(
        source,
        format!(
            "signal handlers keep setting each other off, so `{name}` and what follows from it are dropped. \
             Retry from a timer or a later frame, not from the handler."
        ),
    );
}
