//! What every other folder needs from Godot: node references, conversions, warnings and frame hooks.

pub mod actor;
pub mod bone_channel;
pub mod convert;
pub mod enums;
pub mod fast;
pub mod frame_hooks;
pub mod interpolation;
pub mod nesting;
#[cfg(feature = "web-nothreads")]
pub mod no_threads;
pub mod node_ref;
pub mod object_array;
pub mod originals;
pub mod packed_map;
pub mod peer;
pub mod recent;
pub mod report;
pub mod settings;
pub mod signal_queue;
pub mod signal_watch;
pub mod tags;
pub mod threads;
mod weak_cache;

pub use weak_cache::WeakCache;
