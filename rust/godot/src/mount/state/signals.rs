//! The queue from which signals are emitted, one at a time and with nothing borrowed.

use std::collections::VecDeque;

use godot::prelude::*;

use super::with;
use crate::engine::{frame_hooks, report};

/// Handlers may answer a signal, and answer the answers, this many times over without being counted.
const FREE_DEPTH: u32 = 3;
/// How many signals deeper than that one outermost call may cause.
const CHAIN_LIMIT: u32 = 1000;
/// How many signals the queue keeps room for.
const USUAL_LENGTH: usize = 64;

/// An argument. Nodes are looked up when the signal is emitted, and are null if freed by then.
pub enum Argument {
    Node(Option<InstanceId>),
    Value(Variant),
}

pub fn value(value: impl ToGodot) -> Argument {
    Argument::Value(value.to_variant())
}

struct Signal {
    source: InstanceId,
    name: &'static str,
    arguments: Vec<Argument>,
    /// How many handlers lie between the outermost call and this signal.
    depth: u32,
}

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Signal>,
    /// The depth of the signal whose handlers are running.
    emitting: Option<u32>,
    holds: u32,
}

impl Queue {
    pub fn push(
        &mut self,
        source: Option<InstanceId>,
        name: &'static str,
        arguments: impl Into<Vec<Argument>>,
    ) {
        let depth = self.emitting.map_or(0, |depth| depth + 1);
        let signal = source.map(|source| Signal {
            source,
            name,
            arguments: arguments.into(),
            depth,
        });
        self.waiting.extend(signal);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}

/// Runs `work` without emitting. Its signals follow with the next call, or at the end of the frame.
pub fn hold<R>(work: impl FnOnce() -> R) -> R {
    // A guard, so that one caught panic cannot silence every signal for the rest of the game.
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            with(|runtime| runtime.signals.holds -= 1);
            if !with(|runtime| runtime.signals.is_empty()) {
                frame_hooks::wake();
            }
        }
    }
    with(|runtime| runtime.signals.holds += 1);
    let _hold = Hold;
    work()
}

/// Whether this runs inside [`hold`], where scripts must not get control.
pub fn are_held() -> bool {
    with(|runtime| runtime.signals.holds > 0)
}

/// Emits what is queued, unless an outer call is already doing so.
pub fn emit_queued() {
    if with(|runtime| runtime.signals.emitting.is_some() || runtime.signals.holds > 0) {
        return;
    }
    // As in `hold`.
    struct Emitting;
    impl Drop for Emitting {
        fn drop(&mut self) {
            with(|runtime| runtime.signals.emitting = None);
        }
    }
    let _emitting = Emitting;
    let mut chained = 0;
    while let Some(signal) = with(|runtime| {
        let signal = runtime.signals.waiting.pop_front();
        runtime.signals.emitting = signal.as_ref().map(|signal| signal.depth);
        signal
    }) {
        let Ok(mut source) = Gd::<Node>::try_from_instance_id(signal.source) else {
            continue;
        };
        let is_chained = signal.depth > FREE_DEPTH;
        chained += u32::from(is_chained);
        if !is_chained || chained <= CHAIN_LIMIT {
            let arguments: Vec<Variant> = signal
                .arguments
                .into_iter()
                .map(Argument::into_variant)
                .collect();
            source.emit_signal(signal.name, &arguments);
        } else if chained == CHAIN_LIMIT + 1 {
            let name = signal.name;
            report::warn(
                &source,
                format!(
                    "signal handlers keep setting each other off, so `{name}` and what follows from it are dropped \
                 after {CHAIN_LIMIT} signals. Retry from a timer or a later frame, not from the handler."
                ),
            );
        }
    }
    // Freeing a level queues thousands at once.
    with(|runtime| runtime.signals.waiting.shrink_to(USUAL_LENGTH));
}

impl Argument {
    fn into_variant(self) -> Variant {
        match self {
            Self::Node(id) => id
                .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok())
                .to_variant(),
            Self::Value(value) => value,
        }
    }
}
