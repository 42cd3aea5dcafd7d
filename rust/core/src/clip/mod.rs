//! Authored mount animation: which clip plays, how it fades, and where it puts the rider.

mod crossfade;

pub use crossfade::Crossfade;
