//! Writes a tuned look into an item's file.

use std::path::PathBuf;

use godot::classes::{EngineDebugger, ProjectSettings, ResourceLoader, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::item::NativeFirstPersonItemConfig as Config;
use super::look::Look;

/// The debugger message by which the game tells the editor of a save. It carries the file's path.
pub const SAVED_MESSAGE: &str = "ride_and_wield:item_saved";

/// Writes a copy beside the file and renames it into place, so that a failure cannot cut it short.
pub fn save(item: &Gd<Config>, look: Look) -> Result<(), Error> {
    let path = item.get_path();
    if item.is_built_in() {
        return Err(Error::ERR_FILE_BAD_PATH);
    }
    let draft = GString::from(&format!(
        "{}/.tuning.{}",
        path.get_base_dir(),
        path.get_file()
    ));
    let [file, draft_file] = [&path, &draft].map(|path| {
        PathBuf::from(
            ProjectSettings::singleton()
                .globalize_path(path)
                .to_string(),
        )
    });
    let is_read_only =
        std::fs::metadata(&file).is_ok_and(|metadata| metadata.permissions().readonly());
    if is_read_only || std::fs::File::create(&draft_file).is_err() {
        return Err(Error::ERR_FILE_CANT_WRITE);
    }
    let mut copy = item.duplicate_resource();
    copy.bind_mut().store_look(look);
    let mut saver = ResourceSaver::singleton();
    let mut error = saver.save_ex(&copy).path(&draft).done();
    // A running game does not write UIDs, and scenes may refer to the file by its UID.
    let uid = ResourceLoader::singleton().get_resource_uid(&path);
    if error == Error::OK && uid >= 0 && path.begins_with("res://") {
        error = saver.set_uid(&draft, uid);
    }
    if error == Error::OK && std::fs::rename(&draft_file, &file).is_err() {
        error = Error::ERR_FILE_CANT_WRITE;
    }
    if error == Error::OK {
        let mut debugger = EngineDebugger::singleton();
        if debugger.is_active() {
            debugger.send_message(SAVED_MESSAGE, &varray![&path]);
        }
        return Ok(());
    }
    // The failure is already being reported, and a leftover draft is hidden from the editor.
    let _ = std::fs::remove_file(&draft_file);
    Err(error)
}
