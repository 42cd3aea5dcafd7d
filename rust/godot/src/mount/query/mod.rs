//! Reads the scene: entry points, colliders, free space and speed. Nothing here changes a ride.

pub mod approach;
pub mod callbacks;
pub mod carriers;
pub mod clearance;
pub mod colliders;
pub mod doorway;
pub mod entry_points;
pub mod exit_search;
pub mod floor;
pub mod misplaced;
pub mod move_site;
pub mod nearest;
pub mod nearest_door;
pub mod outlines;
pub mod rider_shape;
pub mod seat_index;
pub mod seat_search;
pub mod setup;
pub mod solid_parts;
pub mod space;
pub mod trails;
pub mod velocity;
pub mod way;
