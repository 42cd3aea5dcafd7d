//! The first-person view: framing, the lens and the cut of a body into arms and legs.

pub mod cut;
pub mod framing;
pub mod lens;
