//! Tells what the inspector shows, which may be a stand-in for a running game's node or a selection.

use godot::classes::{ClassDb, EditorInterface};
use godot::prelude::*;

pub fn is_remote(object: &Gd<Object>) -> bool {
    object.get_class() == "EditorDebuggerRemoteObjects"
}

/// The engine class of the object, or of the objects that it stands for.
pub fn class_of(object: &Gd<Object>) -> String {
    let class = object.get_class().to_string();
    let found = if is_remote(object) {
        // Only its title names the class, in a sentence that may be translated.
        let title = object.clone().call("get_title", &[]).to_string();
        let mut words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let classes = ClassDb::singleton();
        words
            .find(|word| classes.class_exists(*word))
            .map(String::from)
    } else if class == "MultiNodeEdit" {
        let selection = EditorInterface::singleton().get_selection();
        let first = selection.and_then(|selection| selection.get_selected_nodes().get(0));
        first.map(|node| node.get_class().to_string())
    } else {
        None
    };
    found.unwrap_or(class)
}
