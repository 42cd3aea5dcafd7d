//! Counts edits to item resources, so that a held item notices one without reading them every frame.

use std::sync::atomic::{AtomicU64, Ordering};

static COUNT: AtomicU64 = AtomicU64::new(0);

pub fn note() {
    COUNT.fetch_add(1, Ordering::Relaxed);
}

pub fn count() -> u64 {
    COUNT.load(Ordering::Relaxed)
}
