//! The release zip: making it, and trying it as a new user would.

pub mod cross;
pub mod csharp;
pub mod dist;
pub mod drop_in;
mod inspect;
mod macho;
mod notices;
mod platform;
mod toolchain;
mod verdict;
