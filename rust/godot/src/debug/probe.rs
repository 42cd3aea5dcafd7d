//! Counters for the benchmarks and the long soak. No library that ships has them.
//!
//! Scripts find them as Callables in the `Engine` singleton's metadata, so the addon's classes are
//! the same with and without them.

use std::alloc::System;

use cpu_time::ThreadTime;
use godot::classes::Engine;
use godot::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

type Counter = fn() -> i64;

const COUNTERS: [(&str, Counter); 3] = [
    ("ride_and_wield_allocations", || {
        let heap = HEAP.stats();
        (heap.allocations + heap.reallocations) as i64
    }),
    ("ride_and_wield_live_bytes", || {
        let heap = HEAP.stats();
        heap.bytes_allocated as i64 - heap.bytes_deallocated as i64
    }),
    ("ride_and_wield_thread_nanoseconds", || {
        ThreadTime::try_now().map_or(0, |time| time.as_duration().as_nanos() as i64)
    }),
];

pub fn install() {
    for (name, counter) in COUNTERS {
        let callable = Callable::from_fn(name, move |_| counter());
        Engine::singleton().set_meta(name, &callable.to_variant());
    }
}

/// The engine must not keep a Callable into a library that it has unloaded.
pub fn remove() {
    for (name, _) in COUNTERS {
        Engine::singleton().remove_meta(name);
    }
}
