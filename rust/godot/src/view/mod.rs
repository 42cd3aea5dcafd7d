//! The first-person view: what its owner sees in place of the world meshes, and how it is framed.

mod anchor;
mod body_cut;
mod body_meshes;
mod camera_socket;
mod component;
mod cull_mask;
mod first_person;
mod materials;
mod node_overrides;
mod profile;
mod space;
mod state;

#[cfg(feature = "editor")]
pub use component::FirstPersonCameraComponent;
pub use state::View;
