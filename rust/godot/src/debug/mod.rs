//! Seeing what the addon is doing in a running game. It is part of the library for exports too.

mod monitors;
mod overlay;
#[cfg(feature = "probe")]
pub mod probe;
mod survey;

use godot::classes::node::InternalMode;
use godot::classes::{Engine, Os, ProjectSettings};
use godot::prelude::*;

use crate::engine::settings::SHOW_OVERLAY;

/// As with Godot's own debug options, a setting that was left on does not reach a release.
pub fn start() {
    if Engine::singleton().is_editor_hint() || !Os::singleton().is_debug_build() {
        return;
    }
    monitors::add();
    let is_shown = ProjectSettings::singleton().get_setting_with_override(SHOW_OVERLAY);
    if is_shown.booleanize() {
        // The tree's root has not entered the tree yet.
        Callable::from_fn("add_overlay", |_| add_overlay()).call_deferred(&[]);
    }
}

pub fn stop() {
    monitors::remove();
}

fn add_overlay() {
    let tree = Engine::singleton().get_main_loop();
    if let Some(mut root) = tree.and_then(|tree| tree.try_cast::<SceneTree>().ok()?.get_root()) {
        let mut overlay = overlay::MountDebugOverlay::new_alloc();
        overlay.set_name("MountDebugOverlay");
        root.add_child_ex(&overlay)
            .internal(InternalMode::BACK)
            .done();
    }
}
