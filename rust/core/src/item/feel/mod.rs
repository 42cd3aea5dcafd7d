//! How an item moves in the hands: recoil, pulling back at a wall, and coming up to the eye.
//!
//! Everyone sees these, so they belong to the item. What only its owner sees is in `view::sway`.

pub mod bearing;
pub mod follower;
pub mod jolt;
pub mod recoil;
pub mod settings;
pub mod spring;
pub mod wall;
