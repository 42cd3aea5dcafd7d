//! The controls of the preview's dock.

use godot::classes::control::SizeFlags;
use godot::classes::editor_dock::{DockLayout, DockSlot};
use godot::classes::node::AutoTranslateMode;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, Control, EditorDock, EditorResourcePicker, HBoxContainer, Label, OptionButton,
    VBoxContainer,
};
use godot::obj::NewAlloc;
use godot::prelude::*;

use super::timeline::RideAndWieldTimeline;
use crate::editor::theme;

pub struct Panel {
    pub dock: Gd<EditorDock>,
    pub rider: Gd<EditorResourcePicker>,
    pub seat: Gd<OptionButton>,
    pub transition: Gd<OptionButton>,
    pub play: Gd<Button>,
    pub clock: Gd<Label>,
    pub timeline: Gd<RideAndWieldTimeline>,
    status: Gd<Label>,
}

fn add<T: Inherits<Node> + NewAlloc>(parent: &mut Node, name: &str) -> Gd<T> {
    let mut control = T::new_alloc();
    control.upcast_mut::<Node>().set_name(name);
    parent.add_child(&control.clone().upcast::<Node>());
    control
}

fn add_field<T: Inherits<Control> + Inherits<Node> + NewAlloc>(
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

fn add_choice(row: &mut Node, name: &str) -> Gd<OptionButton> {
    let mut choice = add_field::<OptionButton>(row, name);
    choice.set_fit_to_longest_item(false);
    choice.set_clip_text(true);
    choice.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    choice
}

fn add_tool(row: &mut Node, name: &str, tooltip: &str) -> Gd<Button> {
    let mut button = add::<Button>(row, name);
    button.set_theme_type_variation("FlatButton");
    button.set_button_icon(theme::icon(name).as_ref());
    button.set_tooltip_text(tooltip);
    button
}

impl Panel {
    pub fn new() -> Self {
        let mut dock = EditorDock::new_alloc();
        dock.set_name("Transition Preview");
        dock.set_default_slot(DockSlot::BOTTOM);
        dock.set_available_layouts(DockLayout::HORIZONTAL | DockLayout::FLOATING);
        dock.set_global(false);
        dock.set_transient(true);
        let mut column = add::<VBoxContainer>(&mut dock, "Column");
        let mut row = add::<HBoxContainer>(&mut column, "Choices");
        let mut rider = add_field::<EditorResourcePicker>(&mut row, "Rider");
        rider.set_base_type("PackedScene");
        let (seat, transition) = (
            add_choice(&mut row, "Seat"),
            add_choice(&mut row, "Transition"),
        );
        let close = add_tool(&mut row, "Close", "Close the preview");
        close.clone().connect("pressed", &dock.callable("close"));
        let timeline = RideAndWieldTimeline::create();
        column.add_child(&timeline);
        let mut row = add::<HBoxContainer>(&mut column, "Playback");
        let mut play = add_tool(&mut row, "Play", "Play in a loop");
        play.set_toggle_mode(true);
        let clock = add::<Label>(&mut row, "Clock");
        let mut status = add::<Label>(&mut row, "Status");
        status.set_h_size_flags(SizeFlags::EXPAND_FILL);
        status.set_autowrap_mode(AutowrapMode::WORD_SMART);
        status.set_max_lines_visible(4);
        Self {
            dock,
            rider,
            seat,
            transition,
            play,
            clock,
            timeline,
            status,
        }
    }

    pub fn say(&mut self, text: &str, is_problem: bool) {
        self.status.set_text(text);
        let color = theme::color(if is_problem {
            "warning_color"
        } else {
            "font_color"
        });
        self.status.add_theme_color_override("font_color", color);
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
