//! The editor's own look.

use godot::classes::{EditorInterface, Texture2D};
use godot::prelude::*;

/// One of the editor's own icons.
pub fn icon(name: &str) -> Option<Gd<Texture2D>> {
    let theme = EditorInterface::singleton().get_editor_theme()?;
    theme.get_icon(name, "EditorIcons")
}

pub fn color(name: &str) -> Color {
    let theme = EditorInterface::singleton().get_editor_theme();
    theme.map_or(Color::WHITE, |theme| theme.get_color(name, "Editor"))
}

pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}
