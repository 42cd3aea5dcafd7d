//! Changes properties as one step of the undo history.

use godot::classes::EditorInterface;
use godot::classes::undo_redo::MergeMode;
use godot::prelude::*;

#[derive(Clone)]
pub struct Change {
    object: Gd<Object>,
    property: &'static str,
    value: Variant,
}

impl Change {
    pub fn new<T: Inherits<Object>>(
        object: &Gd<T>,
        property: &'static str,
        value: Variant,
    ) -> Self {
        Self {
            object: object.clone().upcast(),
            property,
            value,
        }
    }

    /// The change that would bring back the property's present value.
    pub fn present(&self) -> Self {
        Self {
            value: self.object.get(self.property),
            ..self.clone()
        }
    }

    /// Sets the property, with no undo.
    pub fn apply(&self) {
        self.object.clone().set(self.property, &self.value);
    }
}

/// `owner` is the scene's root or the resource whose file the changes are saved in. With `merges`,
/// a quick run of steps of one name becomes one step, as for a slider.
pub fn commit(label: &str, owner: &Gd<Object>, changes: &[Change], merges: bool) {
    let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() else {
        return;
    };
    let mode = if merges {
        MergeMode::ENDS
    } else {
        MergeMode::DISABLE
    };
    history
        .create_action_ex(label)
        .merge_mode(mode)
        .custom_context(owner)
        .done();
    // A resource that has not been saved yet would otherwise count as a part of the open scene.
    history.force_fixed_history();
    for change in changes {
        history.add_do_property(&change.object, change.property, &change.value);
        history.add_undo_property(&change.object, change.property, &change.present().value);
    }
    // This marks the file as edited even if only a resource inside it has changed.
    if owner.is_class("Resource") {
        history.add_do_method(owner, "emit_changed", &[]);
        history.add_undo_method(owner, "emit_changed", &[]);
    }
    history.commit_action();
}
