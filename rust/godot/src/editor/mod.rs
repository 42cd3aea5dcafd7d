//! Everything that runs only in the editor.

mod actions;
mod character;
mod cold_import;
mod controls;
mod doors;
mod gizmo;
pub mod help_source;
mod inspector;
mod item_preview;
mod menus;
mod model;
mod plugin;
mod preview;
mod scene;
mod signals;
mod theme;
mod tuning_link;
mod undo;
mod watch;
