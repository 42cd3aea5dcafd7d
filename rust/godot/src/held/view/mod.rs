//! The first-person view: what its owner sees in place of the world meshes, and how it is framed.

mod anchor;
mod body_cut;
mod camera_socket;
mod component;
mod cull_mask;
mod dressing;
mod first_person;
mod materials;
mod profile;
mod space;
mod state;
mod wardrobe;

#[cfg(feature = "editor")]
pub use component::FirstPersonCameraComponent;
pub use state::View;
