//! The first-person view: what its owner sees in place of the world meshes, and how it is framed.

mod anchor;
mod arms_layout;
mod arms_skeleton;
mod body_cut;
mod body_meshes;
mod camera_socket;
mod component;
mod cull_mask;
mod first_person;
mod flat_parts;
mod instance_uniforms;
mod item_link;
mod lens_parts;
mod materials;
mod node_overrides;
mod posed;
mod profile;
mod riding;
mod setup_check;
mod space;
mod state;
mod stride;
mod viewmodel;

#[cfg(feature = "editor")]
pub use component::FirstPersonCameraComponent;
pub use item_link::ItemListener;
pub use riding::set_ride_query;
