//! The item preview: a dock in which a character holds an item, whose grips and sights are dragged.

mod edits;
mod gizmo;
mod inspector_button;
mod orbit;
mod panel;
mod stage;
mod view;

use std::cell::{Cell, RefCell};

use godot::classes::{EditorDock, EditorInterface, EditorPlugin, FileAccess};
use godot::prelude::*;
use ride_and_wield_core::item::hold::ItemShape;

pub use self::edits::new_grip;
use self::gizmo::Gizmo;
use self::inspector_button::RideAndWieldItemButton;
use self::orbit::Orbit;
use self::panel::{Panel, Request};
use self::stage::{Showing, Stage};
use self::view::Pointer;
use super::actions::characters;
use super::character::{Identity, Source};
use super::controls::say;
use super::watch;
use crate::engine::node_ref::NodeRef;
use crate::item::data::item::{Content, NativeFirstPersonItemConfig as Config, OverlayMode};

const HELP: &str =
    "Drag a dot, an arrow or a ring. Drag elsewhere to look around, and scroll to zoom.";
const CUSTOM_GRAPH: &str =
    "This item is posed by its custom_overlay_scene, which runs only in the game.";
const NO_HOLSTER: &str = "This item is hidden while it is put away. Choose a Holster to see it.";

thread_local! {
    static DOCK: Cell<NodeRef<EditorDock>> = Cell::default();
    static WANTED: RefCell<Option<Gd<Config>>> = RefCell::default();
}

pub fn open(item: Gd<Config>) {
    if let Some(mut dock) = DOCK.get().get() {
        WANTED.set(Some(item));
        dock.make_visible();
    }
}

/// What the stage was last brought up to date with.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    character: Option<InstanceId>,
    item: InstanceId,
    revision: u64,
}

/// The stage is made again when its character changes, or when one of the item's scenes is saved.
type Cast = (Identity, [u64; 2]);

pub struct ItemPreview {
    panel: Panel,
    button: Gd<RideAndWieldItemButton>,
    item: Option<Gd<Config>>,
    inspected: Option<InstanceId>,
    inputs: Option<Inputs>,
    source: Source,
    stage: Option<(Cast, Result<Stage, &'static str>)>,
    orbit: Orbit,
    gizmo: Gizmo,
}

impl ItemPreview {
    pub fn add_to(plugin: &mut Gd<EditorPlugin>) -> Self {
        let (mut panel, button) = (Panel::new(), RideAndWieldItemButton::new_gd());
        plugin.add_dock(&panel.dock);
        plugin.add_inspector_plugin(&button);
        panel.dock.close();
        DOCK.set(NodeRef::to(&panel.dock));
        Self {
            panel,
            button,
            item: None,
            inspected: None,
            inputs: None,
            source: Source::Dummy,
            stage: None,
            orbit: Orbit::default(),
            gizmo: Gizmo::default(),
        }
    }

    pub fn remove_from(mut self, plugin: &mut EditorPlugin) {
        WANTED.take();
        self.stage = None;
        plugin.remove_inspector_plugin(&self.button);
        plugin.remove_dock(&self.panel.dock);
        self.panel.dock.clone().free();
    }

    pub fn poll(&mut self, delta: f32) {
        if !self.panel.dock.is_visible_in_tree() {
            if self.inputs.take().is_some() {
                self.gizmo.cancel();
                (self.stage, self.source) = (None, Source::Dummy);
            }
            return;
        }
        self.panel.character.poll(self.inputs.is_none());
        let Some(item) = self.choose_item() else {
            return;
        };
        let inputs = Inputs {
            character: self.panel.character.chosen_id(),
            item: item.instance_id(),
            revision: watch::revision(),
        };
        let is_edited = self.inputs.replace(inputs) != Some(inputs);
        if is_edited {
            self.cast_character(&item);
        }
        let (requests, pointers) = (
            self.panel.requests.take(),
            self.panel.view.bind_mut().take_pointers(),
        );
        let stage = match &mut self.stage {
            Some((_, Ok(stage))) if stage.is_whole() => stage,
            stage => {
                let problem = stage
                    .as_ref()
                    .and_then(|(_, it)| it.as_ref().err().copied());
                self.panel.view.bind_mut().show_marks(Vec::new());
                return say(
                    &mut self.panel.status,
                    problem.unwrap_or(stage::BROKEN),
                    true,
                );
            }
        };
        let showing = self.panel.showing();
        let (can_hold, mut problems) = problems_of(&item, showing);
        problems.extend(stage.problem.clone());
        stage.show(
            Some(&item).filter(|_| can_hold),
            showing,
            self.panel.pitch(),
            is_edited,
        );
        match problems.is_empty() {
            true => say(&mut self.panel.status, HELP, false),
            false => say(&mut self.panel.status, &problems.join("\n"), true),
        }

        let (handling, bounds) = (item.bind().handling(), stage.bounds());
        let shape = ItemShape::new(&handling, bounds);
        let length = bounds.map(|[min, max]| (max - min).max_element());
        self.panel.show_values(&handling, length);

        let world_from_item = stage.world_from_item();
        let size = self.panel.view.get_size();
        let lens = match self.gizmo.held_lens().zip(world_from_item) {
            // The item stays still on screen during a drag, and the character moves round it.
            Some((lens, place)) => self.orbit.hold(place, lens),
            None => self.orbit.follow(stage.subject(), size, delta),
        };
        self.panel.studio.look_from(lens.frame_from_camera);
        let in_hand = world_from_item.filter(|_| showing != Showing::Holstered);
        self.gizmo.lay_out(
            &handling,
            &shape,
            in_hand.map(|place| lens.carried(place.inverse())),
        );
        for pointer in pointers {
            if !self.gizmo.answer(&pointer, &item) {
                self.orbit.answer(&pointer);
            }
            if let Pointer::Scroll(_) = pointer {
                self.orbit.zoom_on(self.gizmo.selected_position());
            }
        }
        self.panel.view.bind_mut().show_marks(self.gizmo.marks());

        for request in requests {
            match request {
                Request::Edit(edit) => edit.commit(&item, length, || stage.surface()),
                Request::Give => drop(characters::give(&self.source, &item)),
            }
        }
    }

    /// The preview turns to a config that the inspector turns to.
    fn choose_item(&mut self) -> Option<Gd<Config>> {
        let inspector = EditorInterface::singleton().get_inspector();
        let inspected = inspector.and_then(|inspector| inspector.get_edited_object());
        let id = inspected.as_ref().map(Gd::instance_id);
        let is_new = std::mem::replace(&mut self.inspected, id) != id;
        let inspected = inspected
            .filter(|_| is_new)
            .and_then(|it| it.try_cast().ok());
        if let Some(item) = WANTED.take().or(inspected)
            && self.item.as_ref() != Some(&item)
        {
            self.gizmo.cancel();
            (self.item, self.orbit) = (Some(item), Orbit::default());
        }
        self.item.clone()
    }

    fn cast_character(&mut self, item: &Gd<Config>) {
        self.source = self.panel.character.source();
        let models = item.bind().models();
        let key = (self.source.identity(), models.map(saved_at));
        self.stage
            .take_if(|(known, stage)| *known != key || !stage.as_ref().is_ok_and(Stage::is_whole));
        if self.stage.is_none() {
            self.stage = Some((key, Stage::new(&self.source, &mut self.panel.studio.inset)));
        }
        let is_shown = matches!(self.stage, Some((_, Ok(_))));
        let name = (is_shown && characters::can_give(&self.source)).then(|| self.source.name());
        self.panel.offer_to(name);
    }
}

fn saved_at(model: Option<Content>) -> u64 {
    match model {
        Some(Content::Scene(scene)) if FileAccess::file_exists(&scene.get_path()) => {
            FileAccess::get_modified_time(&scene.get_path())
        }
        _ => 0,
    }
}

/// Whether the item can be shown at all, and what is wrong with it.
fn problems_of(item: &Gd<Config>, showing: Showing) -> (bool, Vec<String>) {
    let mut problems = item.bind().mesh_problems();
    if matches!(item.bind().overlay(), OverlayMode::Custom(_)) {
        problems.push(CUSTOM_GRAPH.into());
    }
    let can_hold = problems.is_empty();
    if can_hold {
        problems.extend(
            Config::validate_overlay(item.clone())
                .as_slice()
                .iter()
                .map(GString::to_string),
        );
    }
    if showing == Showing::Holstered && !item.bind().has_holster() {
        problems.push(NO_HOLSTER.into());
    }
    (can_hold, problems)
}
