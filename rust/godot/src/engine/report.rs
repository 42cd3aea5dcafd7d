//! Warnings for the game's developer. Each names the node; its message names the property and the fix.
//!
//! A warning can run user code (a `Logger`), so give none while holding a borrow.

use std::cell::RefCell;
use std::collections::HashSet;

use godot::classes::Engine;
use godot::prelude::*;

/// The metadata that marks a component of a preview in the editor.
pub const PREVIEW_MARK: &str = "_ride_and_wield_preview";

thread_local! {
    static GIVEN: RefCell<HashSet<(InstanceId, String)>> = RefCell::default();
}

/// The node's path, or its name while it is outside the tree.
pub fn name_of<T: Inherits<Node>>(node: &Gd<T>) -> String {
    if !node.is_instance_valid() {
        return "a freed node".into();
    }
    let node = node.upcast_ref::<Node>();
    if node.is_inside_tree() {
        node.get_path().to_string()
    } else if node.get_name().is_empty() {
        node.get_class().to_string()
    } else {
        node.get_name().to_string()
    }
}

/// Such a component runs as it does in a game. It gives no warnings, since the preview lists its problems.
pub fn is_previewed<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    Engine::singleton().is_editor_hint()
        && node.is_instance_valid()
        && node.upcast_ref::<Node>().has_meta(PREVIEW_MARK)
}

pub fn warn<T: Inherits<Node>>(node: &Gd<T>, message: impl AsRef<str>) {
    if is_previewed(node) {
        return;
    }
    let text = format!("{}: {}", name_of(node), message.as_ref());
    godot::global::push_warning(&[text.to_variant()]);
}

/// Warns only the first time that this node has this message.
pub fn warn_once<T: Inherits<Node>>(node: &Gd<T>, message: impl AsRef<str>) {
    let is_new = GIVEN.with_borrow_mut(|given| {
        if given.len() == given.capacity() {
            given.retain(|(id, _)| id.lookup_validity());
        }
        given.insert((node.instance_id_unchecked(), message.as_ref().to_owned()))
    });
    if is_new {
        warn(node, message);
    }
}
