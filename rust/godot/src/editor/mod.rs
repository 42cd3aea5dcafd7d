//! Everything that runs only in the editor.

mod actions;
mod cold_import;
mod doors;
mod gizmo;
pub mod help_source;
mod inspector;
mod menus;
mod plugin;
mod preview;
mod scene;
mod signals;
mod theme;
mod tuning_link;
mod watch;
