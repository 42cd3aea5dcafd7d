//! The controls of the preview's dock.

use godot::classes::{Button, EditorDock, HBoxContainer, Label, OptionButton, VBoxContainer};
use godot::prelude::*;

use super::timeline::RideAndWieldTimeline;
use crate::editor::character::Picker;
use crate::editor::controls::{self, add, add_choice, add_tool};

pub struct Panel {
    pub dock: Gd<EditorDock>,
    pub rider: Picker,
    pub seat: Gd<OptionButton>,
    pub transition: Gd<OptionButton>,
    pub play: Gd<Button>,
    pub clock: Gd<Label>,
    pub timeline: Gd<RideAndWieldTimeline>,
    pub status: Gd<Label>,
}

impl Panel {
    pub fn new() -> Self {
        let mut dock = controls::bottom_dock("Transition Preview");
        let mut column = add::<VBoxContainer>(&mut dock, "Column");
        let mut row = add::<HBoxContainer>(&mut column, "Choices");
        let rider = Picker::add_to(&mut row, "Rider", "preview_rider");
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
        let status = controls::add_status(&mut row);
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
}
