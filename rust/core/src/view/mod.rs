//! The first-person view: framing, the lens, render layers and the cut of a body into arms and legs.

pub mod arms;
pub mod carrier;
pub mod cut;
pub mod framing;
pub mod knuckles;
pub mod layers;
pub mod lens;
pub mod letting_go;
pub mod placement;
pub mod sway;
