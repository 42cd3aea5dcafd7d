//! A queue from which signals are emitted one at a time, with nothing borrowed.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;

/// How many signals an empty queue keeps room for.
const USUAL_LENGTH: usize = 64;

/// Handlers may answer a signal, and answer the answers, three times over without being counted.
const COUNTED_DEPTH: u32 = 4;

/// A loop of handlers looks just like a long finite chain, so only a count can end it. This one
/// is of signals that have a handler, and leaves room for 100,000 of them.
const MAX_SIGNALS: u32 = 110_000;

/// The same count for signals that nothing is connected to, which come along with the others.
const MAX_UNHEARD: u32 = 3 * MAX_SIGNALS;

/// How many signals handlers may cause at any depth. It ends a loop that branches so widely that
/// it would fill the memory before it is deep enough to be counted.
const MAX_CAUSED: u32 = 10 * MAX_SIGNALS;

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
    /// How many signals handlers have caused since the outermost call.
    caused: Cell<u32>,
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
        let depth = self.depth();
        self.caused
            .update(|caused| caused.saturating_add(u32::from(depth > 0)));
        let signal = source.map(|source| Signal {
            source,
            name,
            arguments: arguments.into(),
            depth,
        });
        self.waiting.borrow_mut().extend(signal);
    }

    /// How many handlers lie between the outermost call and the present one.
    pub fn depth(&self) -> u32 {
        self.emitting.get().map_or(0, |depth| depth + 1)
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
    /// `on_loop` is given the source and the name of the first signal that the limits drop.
    /// `on_empty` runs whenever the queue runs dry, and the signals that it adds count as a handler's.
    pub fn emit_all(&self, on_loop: impl Fn(&Gd<Node>, &str), on_empty: impl Fn()) {
        if self.emitting.get().is_some() || self.is_held() || self.is_empty() {
            return;
        }
        let _done = Finally(|| self.emitting.set(None));
        self.caused.set(0);
        let (mut heard, mut unheard, mut on_loop) = (0, 0, Some(on_loop));
        let after_emptying = || {
            on_empty();
            self.next()
        };
        while let Some(signal) = self.next().or_else(after_emptying) {
            let Ok(mut source) = Gd::<Node>::try_from_instance_id(signal.source) else {
                continue;
            };
            let is_counted = signal.depth >= COUNTED_DEPTH;
            if is_counted && source.has_connections(signal.name) {
                heard += 1;
            } else {
                unheard += u32::from(is_counted);
            }
            let is_dropped = (is_counted && (heard > MAX_SIGNALS || unheard > MAX_UNHEARD))
                || (signal.depth > 0 && self.caused.get() > MAX_CAUSED);
            if !is_dropped {
                let arguments = signal.arguments.into_iter().map(Argument::into_variant);
                source.emit_signal(signal.name, &arguments.collect::<Vec<_>>());
            } else if let Some(on_loop) = on_loop.take() {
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
