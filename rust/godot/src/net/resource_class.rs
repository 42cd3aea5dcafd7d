//! The class that a resource file declares, read without loading it. The engine keeps its own
//! way of asking this from scripts and extensions.

use godot::classes::file_access::ModeFlags;
use godot::classes::{ConfigFile, FileAccess};
use godot::prelude::*;

const HEAD_BYTES: i64 = 512;

/// `None` for anything but a text resource or an uncompressed binary one.
pub fn of_file(path: &str) -> Option<String> {
    let head = FileAccess::open(&exported_path(path), ModeFlags::READ)?.get_buffer(HEAD_BYTES);
    let name = match head.as_slice() {
        // After the magic: byte order, float width, three version numbers, and the name's length.
        [b'R', b'S', b'R', b'C', rest @ ..] => rest.get(24..)?.split(|byte| *byte == 0).next()?,
        text => text
            .strip_prefix(b"[gd_resource type=\"")?
            .split(|byte| *byte == b'"')
            .next()?,
    };
    String::from_utf8(name.to_vec()).ok()
}

/// An export turns text resources into binary ones, and leaves a note of where each went.
fn exported_path(path: &str) -> GString {
    let note = format!("{path}.remap");
    let mut remap = ConfigFile::new_gd();
    let is_moved = FileAccess::file_exists(&note) && remap.load(&note) == godot::global::Error::OK;
    is_moved
        .then(|| remap.get_value("remap", "path").try_to().ok())
        .flatten()
        .unwrap_or_else(|| path.into())
}
