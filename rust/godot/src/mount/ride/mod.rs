//! Moves nodes: keeps riders on their seats, suspends their bodies and swings doors.

pub mod abandoned;
mod anchor;
pub mod bodies;
pub mod carrying;
pub mod doors;
pub mod follow;
pub mod follower;
pub mod landing;
pub mod overlaps;
mod ragdoll;
pub mod ragdoll_start;
pub mod reservations;
pub mod reshaping;
pub mod rides;
pub mod smoothing;
mod stepping_clear;
pub mod thrown;
pub mod walking;
