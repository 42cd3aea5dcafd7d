//! The controls that the previews' docks are built from.

use godot::classes::control::SizeFlags;
use godot::classes::editor_dock::{DockLayout, DockSlot};
use godot::classes::editor_toaster::Severity;
use godot::classes::node::AutoTranslateMode;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{Button, Control, EditorDock, EditorInterface, Label, OptionButton};
use godot::obj::NewAlloc;
use godot::prelude::*;

use super::theme;

/// A dock in the bottom panel that is there only while it is in use.
pub fn bottom_dock(name: &str) -> Gd<EditorDock> {
    let mut dock = EditorDock::new_alloc();
    dock.set_name(name);
    dock.set_default_slot(DockSlot::BOTTOM);
    dock.set_available_layouts(DockLayout::HORIZONTAL | DockLayout::FLOATING);
    dock.set_global(false);
    dock.set_transient(true);
    dock
}

pub fn add<T: Inherits<Node> + NewAlloc>(parent: &mut Node, name: &str) -> Gd<T> {
    let mut control = T::new_alloc();
    control.upcast_mut::<Node>().set_name(name);
    parent.add_child(&control.clone().upcast::<Node>());
    control
}

pub fn add_field<T: Inherits<Control> + Inherits<Node> + NewAlloc>(
    row: &mut Node,
    name: &str,
) -> Gd<T> {
    add::<Label>(row, &format!("{name}Label")).set_text(name);
    let mut field = add::<T>(row, name);
    field
        .upcast_mut::<Control>()
        .set_h_size_flags(SizeFlags::EXPAND_FILL);
    field
}

pub fn add_choice(row: &mut Node, name: &str) -> Gd<OptionButton> {
    let mut choice = add_field::<OptionButton>(row, name);
    choice.set_fit_to_longest_item(false);
    choice.set_clip_text(true);
    choice.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    choice
}

pub fn add_tool(row: &mut Node, name: &str, tooltip: &str) -> Gd<Button> {
    let mut button = add::<Button>(row, name);
    button.set_theme_type_variation("FlatButton");
    button.set_button_icon(theme::icon(name).as_ref());
    button.set_tooltip_text(tooltip);
    button
}

pub fn add_status(parent: &mut Node) -> Gd<Label> {
    let mut status = add::<Label>(parent, "Status");
    status.set_h_size_flags(SizeFlags::EXPAND_FILL);
    status.set_autowrap_mode(AutowrapMode::WORD_SMART);
    status.set_max_lines_visible(4);
    status
}

pub fn say(status: &mut Label, text: &str, is_problem: bool) {
    let color = theme::color(if is_problem {
        "warning_color"
    } else {
        "font_color"
    });
    if status.get_text() != text {
        status.set_text(text);
        status.add_theme_color_override("font_color", color);
    }
}

/// Tells of an action's problem in the editor's corner.
pub fn toast(problem: &str) {
    push_toast(problem, Severity::WARNING);
}

/// Tells what an action did, in the editor's corner.
pub fn confirm(outcome: &str) {
    push_toast(outcome, Severity::INFO);
}

/// A toast cuts a long line short, so each sentence gets its own.
fn push_toast(text: &str, severity: Severity) {
    let lines = text.replace(". ", ".\n");
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster
            .push_toast_ex(&lines)
            .severity(severity)
            .tooltip(&lines)
            .done();
    }
}

/// Replaces the items, unless they are the same: the list may be open.
pub fn offer(choice: &mut OptionButton, items: &[String], selected: usize) {
    let known = (0..choice.get_item_count()).map(|index| choice.get_item_text(index).to_string());
    if !known.eq(items.iter().cloned()) {
        choice.clear();
        items.iter().for_each(|item| choice.add_item(item));
    }
    if selected < items.len() {
        choice.select(selected as i32);
    }
}
