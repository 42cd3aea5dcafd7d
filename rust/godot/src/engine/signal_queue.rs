//! A queue from which signals are emitted one at a time, with nothing borrowed.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;

/// How many signals an empty queue keeps room for.
const USUAL_LENGTH: usize = 64;

/// A signal's argument. A node is looked up when the signal is emitted, and is null if it has been freed.
pub enum Argument {
    Node(Option<InstanceId>),
    Value(Variant),
}

pub fn value(value: impl ToGodot) -> Argument {
    Argument::Value(value.to_variant())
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

/// Ends a loop of handlers that set each other off.
#[derive(Clone, Copy)]
pub struct LoopLimit {
    /// Only signals with at least this many handlers between them and the outermost call are counted.
    pub from_depth: u32,
    /// Counted signals beyond this many are dropped.
    pub max_signals: u32,
}

struct Signal {
    source: InstanceId,
    name: &'static str,
    arguments: Vec<Argument>,
    /// How many handlers lie between the outermost call and this signal.
    depth: u32,
}

#[derive(Default)]
pub struct SignalQueue {
    waiting: RefCell<VecDeque<Signal>>,
    /// The depth of the signal whose handlers are running.
    emitting: Cell<Option<u32>>,
    holds: Cell<u32>,
}

/// Runs its closure when dropped, so that one caught panic cannot silence a queue for good.
struct Finally<Work: FnMut()>(Work);

impl<Work: FnMut()> Drop for Finally<Work> {
    fn drop(&mut self) {
        self.0();
    }
}

impl SignalQueue {
    /// Does nothing without a source.
    pub fn push(
        &self,
        source: Option<InstanceId>,
        name: &'static str,
        arguments: impl Into<Vec<Argument>>,
    ) {
        let depth = self.emitting.get().map_or(0, |depth| depth + 1);
        let signal = source.map(|source| Signal {
            source,
            name,
            arguments: arguments.into(),
            depth,
        });
        self.waiting.borrow_mut().extend(signal);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.borrow().is_empty()
    }

    pub fn clear(&self) {
        self.waiting.take();
    }

    /// Runs `work`, during which [`emit_all`](Self::emit_all) does nothing.
    pub fn hold<R>(&self, work: impl FnOnce() -> R) -> R {
        self.holds.update(|holds| holds + 1);
        let _release = Finally(|| self.holds.update(|holds| holds - 1));
        work()
    }

    pub fn is_held(&self) -> bool {
        self.holds.get() > 0
    }

    /// Emits what is queued, unless the queue is held or an outer call is already emitting.
    /// `on_loop` is given the source and the name of the first signal that the limit drops.
    pub fn emit_all(&self, limit: LoopLimit, on_loop: impl Fn(&Gd<Node>, &str)) {
        if self.emitting.get().is_some() || self.is_held() {
            return;
        }
        let _done = Finally(|| self.emitting.set(None));
        let mut counted = 0;
        while let Some(signal) = self.next() {
            let Ok(mut source) = Gd::<Node>::try_from_instance_id(signal.source) else {
                continue;
            };
            let is_counted = signal.depth >= limit.from_depth;
            counted += u32::from(is_counted);
            if !is_counted || counted <= limit.max_signals {
                let arguments = signal.arguments.into_iter().map(Argument::into_variant);
                source.emit_signal(signal.name, &arguments.collect::<Vec<_>>());
            } else if counted == limit.max_signals + 1 {
                on_loop(&source, signal.name);
            }
        }
        // Freeing a level queues thousands of signals at once.
        self.waiting.borrow_mut().shrink_to(USUAL_LENGTH);
    }

    fn next(&self) -> Option<Signal> {
        let signal = self.waiting.borrow_mut().pop_front()?;
        self.emitting.set(Some(signal.depth));
        Some(signal)
    }
}
