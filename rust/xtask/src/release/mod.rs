//! The release zip: making it, and trying it as a new user would.

pub mod dist;
pub mod drop_in;
mod notices;
