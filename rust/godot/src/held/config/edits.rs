//! Counts edits to item resources, so that a holder notices one without reading them every frame.

use std::sync::atomic::{AtomicU64, Ordering};

static COUNT: AtomicU64 = AtomicU64::new(0);

/// For a resource's `on_set`. Always false, so that the engine goes on to set the property.
pub fn note() -> bool {
    COUNT.fetch_add(1, Ordering::Relaxed);
    false
}

pub fn count() -> u64 {
    COUNT.load(Ordering::Relaxed)
}
