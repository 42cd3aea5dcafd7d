//! Hands the F1 help to `cargo xtask docs`. None of Godot's own dumps includes an extension's help.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init, internal)]
struct RideAndWieldHelpSource;

#[godot_api]
impl RideAndWieldHelpSource {
    /// One XML document for each class: the very text that the editor is given.
    #[func]
    fn documents() -> PackedStringArray {
        godot::docs::__gather_xml_docs()
            .map(|xml| GString::from(&xml))
            .collect()
    }
}
