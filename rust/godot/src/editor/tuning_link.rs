//! Takes over what the tuning node saves in the running game. The editor would otherwise keep its
//! own copy of the config, and write that over the file at its next save.

use godot::classes::resource_loader::CacheMode;
use godot::classes::{EditorDebuggerPlugin, IEditorDebuggerPlugin, ResourceLoader};
use godot::prelude::*;

use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::data::saving::SAVED_MESSAGE;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorDebuggerPlugin)]
pub struct RideAndWieldTuningLink {
    base: Base<EditorDebuggerPlugin>,
}

#[godot_api]
impl IEditorDebuggerPlugin for RideAndWieldTuningLink {
    fn has_capture(&self, capture: GString) -> bool {
        (SAVED_MESSAGE.split_once(':')).is_some_and(|(prefix, _)| capture == prefix)
    }

    fn capture(&mut self, message: GString, data: VarArray, _session_id: i32) -> bool {
        let is_save = message == SAVED_MESSAGE;
        if is_save && let Some(path) = data.get(0).and_then(|path| path.try_to().ok()) {
            reload_look(&path);
        }
        is_save
    }
}

/// Only the tuned values are read, so that unsaved edits to the config's other fields stay.
fn reload_look(path: &GString) -> Option<()> {
    let mut loader = ResourceLoader::singleton();
    let mut open: Gd<Config> = loader.get_cached_ref(path)?.try_cast().ok()?;
    let saved = loader.load_ex(path).cache_mode(CacheMode::IGNORE).done()?;
    let look = saved.try_cast::<Config>().ok()?.bind().look();
    open.bind_mut().store_look(look);
    open.emit_changed();
    open.notify_property_list_changed();
    Some(())
}
