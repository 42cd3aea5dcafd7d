//! Moves nodes: keeps riders on their seats, suspends their bodies and swings doors.

pub mod anchor;
pub mod bodies;
pub mod doors;
pub mod follow;
pub mod follower;
pub mod rides;
pub mod smoothing;
