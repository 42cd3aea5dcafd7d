//! The controls of the item preview's dock.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{
    Button, CheckBox, EditorDock, EditorSpinSlider, GridContainer, HBoxContainer, HSlider, Label,
    OptionButton, VBoxContainer,
};
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;

use super::edits::Edit;
use super::stage::Showing;
use super::view::{RideAndWieldItemView, Studio};
use crate::editor::character::Picker;
use crate::editor::controls::{self, add, add_choice, add_field, add_tool};
use crate::editor::signals::{connect, on};
use crate::editor::theme::scaled;

const HOLDS: [&str; 7] = [
    "Clip", "Pistol", "Rifle", "One Hand", "Melee", "Shoulder", "Carry",
];
const HOLSTERS: [&str; 4] = ["None", "Back", "Hip", "Off Hip"];
const TURNS: [(&str, Vec3, &str); 3] = [
    (
        "Turn",
        Vec3::Y,
        "Turns the model a quarter to the left, and fits the grips again.",
    ),
    (
        "Tip",
        Vec3::X,
        "Tips the model's front up by a quarter, and fits the grips again.",
    ),
    (
        "Roll",
        Vec3::Z,
        "Rolls the model by a quarter, and fits the grips again.",
    ),
];
/// How far the aim goes up and down, in degrees.
const MAX_PITCH: f64 = 80.0;

/// What the user has asked for since the last frame.
#[derive(Clone, Copy)]
pub enum Request {
    Edit(Edit),
    Give,
}

type Requests = Rc<RefCell<Vec<Request>>>;

pub struct Panel {
    pub dock: Gd<EditorDock>,
    pub character: Picker,
    pub view: Gd<RideAndWieldItemView>,
    pub studio: Studio,
    pub status: Gd<Label>,
    pub requests: Requests,
    show: Gd<OptionButton>,
    aim: Gd<HSlider>,
    hold: Gd<OptionButton>,
    holster: Gd<OptionButton>,
    length: Gd<EditorSpinSlider>,
    two_hands: Gd<CheckBox>,
    give: Gd<Button>,
}

/// Turns a signal's value into an edit.
fn edit_on<T: FromGodot + 'static>(
    source: &mut Object,
    signal: &'static str,
    requests: &Requests,
    edit: fn(T) -> Edit,
) {
    let requests = requests.clone();
    let note = Callable::from_fn(signal, move |arguments| {
        let value = arguments.first().and_then(|value| value.try_to().ok());
        requests
            .borrow_mut()
            .extend(value.map(edit).map(Request::Edit));
    });
    connect(source, signal, &note);
}

fn add_button(
    row: &mut Node,
    text: &str,
    tooltip: &str,
    requests: &Requests,
    request: Request,
) -> Gd<Button> {
    let mut button = add::<Button>(row, text);
    button.set_text(text);
    button.set_tooltip_text(tooltip);
    button.set_h_size_flags(SizeFlags::EXPAND_FILL);
    let requests = requests.clone();
    on(&mut button, "pressed", move || {
        requests.borrow_mut().push(request)
    });
    button
}

fn add_list(form: &mut Node, name: &str, items: &[&str]) -> Gd<OptionButton> {
    let mut list = add_choice(form, name);
    items.iter().for_each(|item| list.add_item(*item));
    list
}

impl Panel {
    pub fn new() -> Self {
        let requests = Requests::default();
        let mut dock = controls::bottom_dock("Item Preview");
        let mut halves = add::<HBoxContainer>(&mut dock, "Halves");
        let mut column = add::<VBoxContainer>(&mut halves, "Settings");
        column.set_custom_minimum_size(Vector2::new(scaled(220.0), 0.0));
        let mut form = add::<GridContainer>(&mut column, "Form");
        form.set_columns(2);
        let character = Picker::add_to(&mut form, "Character", "preview_holder");
        let show = add_list(&mut form, "Show", &Showing::NAMES);
        let mut aim = add_field::<HSlider>(&mut form, "Aim");
        aim.set_min(-MAX_PITCH);
        aim.set_max(MAX_PITCH);
        aim.set_step(5.0);
        aim.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        aim.set_tooltip_text("How far the character looks down or up.");

        let mut hold = add_list(&mut form, "Hold", &HOLDS);
        edit_on(&mut hold, "item_selected", &requests, Edit::Hold);
        let mut holster = add_list(&mut form, "Holster", &HOLSTERS);
        edit_on(&mut holster, "item_selected", &requests, Edit::Holster);
        let mut length = add_field::<EditorSpinSlider>(&mut form, "Length");
        length.set_step(0.001);
        length.set_min(0.02);
        length.set_max(2.0);
        length.set_allow_greater(true);
        length.set_suffix("m");
        length.set_tooltip_text("Scales the model. Its grips and sights stay on their places.");
        edit_on(&mut length, "value_changed", &requests, |metres: f64| {
            Edit::Length(metres as f32)
        });

        let mut row = add::<HBoxContainer>(&mut column, "Turns");
        for (text, axis, tooltip) in TURNS {
            add_button(
                &mut row,
                text,
                tooltip,
                &requests,
                Request::Edit(Edit::Turn(axis)),
            );
        }
        let mut row = add::<HBoxContainer>(&mut column, "Grips");
        let mut two_hands = add::<CheckBox>(&mut row, "Two Hands");
        two_hands.set_text("Two Hands");
        edit_on(&mut two_hands, "toggled", &requests, Edit::TwoHands);
        let tooltip = "Guesses the grips again, for this hold and this length.";
        add_button(
            &mut row,
            "Fit Grips",
            tooltip,
            &requests,
            Request::Edit(Edit::FitGrips),
        );
        let mut give = add_button(&mut column, "Give", "", &requests, Request::Give);
        give.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        give.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);

        let mut column = add::<VBoxContainer>(&mut halves, "Picture");
        column.set_h_size_flags(SizeFlags::EXPAND_FILL);
        let mut view = add::<RideAndWieldItemView>(&mut column, "View");
        let studio = Studio::inside(&mut view);
        let mut row = add::<HBoxContainer>(&mut column, "Footer");
        let status = controls::add_status(&mut row);
        let mut close = add_tool(&mut row, "Close", "Close the preview");
        close.connect("pressed", &dock.callable("close"));
        Self {
            dock,
            character,
            view,
            studio,
            status,
            requests,
            show,
            aim,
            hold,
            holster,
            length,
            two_hands,
            give,
        }
    }

    pub fn showing(&self) -> Showing {
        let chosen = usize::try_from(self.show.get_selected()).unwrap_or(0);
        Showing::ALL.get(chosen).copied().unwrap_or(Showing::Ready)
    }

    /// In radians above the horizon.
    pub fn pitch(&self) -> f32 {
        self.aim.get_value().to_radians() as f32
    }

    pub fn show_values(&mut self, handling: &Handling, length: Option<f32>) {
        for (list, index) in [
            (&mut self.hold, handling.style as i32),
            (&mut self.holster, handling.holster as i32),
        ] {
            if list.get_selected() != index {
                list.select(index);
            }
        }
        self.two_hands
            .set_pressed_no_signal(handling.off_grip.is_some());
        if let Some(length) = length {
            self.length.set_value_no_signal(length.into());
        }
    }

    /// Names the character that the item can be given to.
    pub fn offer_to(&mut self, name: Option<String>) {
        self.give.set_disabled(name.is_none());
        self.give.set_tooltip_text(match name {
            Some(_) => "Puts the item in this character's hand, and among those that it can equip.",
            None => "Open your character's scene first.",
        });
        self.give.set_text(&format!(
            "Give to {}",
            name.as_deref().unwrap_or("Character")
        ));
    }
}
