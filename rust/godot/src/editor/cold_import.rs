//! Keeps the first `--import` or `--export-release` of a project from crashing.
//!
//! With no `.godot` folder the editor finds the extension late and documents its classes on a
//! thread. A headless run quits before that thread's deferred work is done, and aborts
//! (godotengine/godot#111048). Opening a help page makes the editor wait for the thread.

use godot::classes::{DisplayServer, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct RideAndWieldColdImport {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for RideAndWieldColdImport {
    fn enter_tree(&mut self) {
        let is_headless = DisplayServer::singleton().get_name() == "headless";
        // A known extension's plugins are added while the editor is still being built.
        let is_loaded_late = self
            .base()
            .get_parent()
            .is_some_and(|editor| editor.is_node_ready());
        if is_headless && is_loaded_late {
            self.run_deferred_gd(|_| {
                if let Some(mut scripts) = EditorInterface::singleton().get_script_editor() {
                    scripts.goto_help("class_name:Object");
                }
            });
        }
    }
}
