//! `NativeFirstPersonItemTuning`: adjusts the held item in the running game, and saves the result.

use std::rc::{Rc, Weak};

use godot::classes::{Os, PackedScene};
use godot::global::Error;
use godot::prelude::*;
use ride_and_wield_core::view::lens::Lens;

use crate::engine::enums::enum_property;
use crate::engine::originals;
use crate::engine::report::warn;
use crate::item::control::{HeldItem, Listener};
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::data::look::Look;
use crate::item::data::saving::save;

/// Adjusts the held item while the game runs, and saves the result to its config.
///
/// You do not add this node. It appears under the local player's [HeldItemComponent] while an item
/// is held, in a game that was run from the editor. Switch the Scene dock to **Remote**, select the
/// node, and edit its **Preview** group: the game shows each edit at once. Tick **Save Now** to
/// keep the result, or **Reset Now** to drop it.
///
/// A script's edits wait until it applies them:
///
/// ```gdscript
/// extends Node3D
///
/// @onready var held: HeldItemComponent = $HeldItemComponent
///
/// func nudge_item(offset: Vector3) -> void:
///     var tuning := held.get_tuning() # Null in an exported game.
///     if tuning:
///         tuning.preview_first_person_transform.origin += offset
///         tuning.apply_preview_to_presentation()
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NativeFirstPersonItemTuning {
    base: Base<Node>,
    /// Tick to call [method apply_preview_to_presentation]. It clears itself.
    #[export_group(name = "Actions")]
    #[export]
    #[var(set)]
    apply_now: bool,
    /// Tick to call [method pull_current_presentation_to_preview]. It clears itself.
    #[export]
    #[var(set)]
    pull_now: bool,
    /// Tick to call [method reset_to_config]. It clears itself.
    #[export]
    #[var(set)]
    reset_now: bool,
    /// Tick to call [method save_to_config]. It clears itself.
    #[export]
    #[var(set)]
    save_now: bool,

    /// A trial value of [member NativeFirstPersonItemConfig.first_person_transform].
    #[export_group(name = "Preview", prefix = "preview_")]
    #[export]
    preview_first_person_transform: Transform3D,
    /// A trial value of [member NativeFirstPersonItemConfig.world_transform].
    #[export]
    preview_world_transform: Transform3D,
    /// A trial value of [member NativeFirstPersonItemConfig.linked_layer].
    #[export]
    preview_linked_layer: Option<Gd<PackedScene>>,
    /// A trial value of [member NativeFirstPersonItemConfig.override_fov].
    #[export]
    preview_override_fov: bool,
    /// A trial value of [member NativeFirstPersonItemConfig.first_person_fov], in degrees.
    #[export(range = (1.0, 179.0, 0.1, degrees))]
    #[init(val = Lens::DEFAULT.fov)]
    preview_first_person_fov: f64,
    /// A trial value of [member NativeFirstPersonItemConfig.override_scale].
    #[export]
    preview_override_scale: bool,
    /// A trial value of [member NativeFirstPersonItemConfig.first_person_scale].
    #[export(range = (0.01, 1.0, 0.01))]
    #[init(val = Lens::DEFAULT.scale)]
    preview_first_person_scale: f64,
    /// A trial value of [member NativeFirstPersonItemConfig.override_scope].
    #[export(enum = (WholeFirstPersonSet = 0, ItemOnly = 1))]
    #[var(get)]
    preview_override_scope: i32,

    held: Weak<HeldItem>,
    item: Option<Gd<Config>>,
    /// The item's own values when they were last read.
    config_look: Look,
}

enum_property!(
    NativeFirstPersonItemTuning.preview_override_scope,
    get_preview_override_scope,
    "NativeFirstPersonItemConfig.ItemOverrideScope"
);

#[godot_api]
impl NativeFirstPersonItemTuning {
    /// Copies the present transforms of the two item holders into the previews: for when you have
    /// moved [method HeldItemComponent.get_first_person_item] itself.
    #[func]
    fn pull_current_presentation_to_preview(&mut self) {
        let Some((held, _)) = self.subject() else {
            return;
        };
        let snapshot = held.snapshot();
        if let (Some(first_person), Some(world)) =
            (snapshot.first_person.root.get(), snapshot.world.root.get())
        {
            self.preview_first_person_transform = first_person.get_transform();
            self.preview_world_transform = world.get_transform();
        }
    }

    /// Shows the previews on the held item. The config does not change.
    #[func(gd_self)]
    fn apply_preview_to_presentation(this: Gd<Self>) {
        let subject = this.bind().subject();
        if let Some(((held, _), look)) =
            subject.and_then(|subject| Some((subject, Self::valid_preview(&this)?)))
        {
            held.set_preview(Some(look));
        }
    }

    /// Puts the config's own values back, in the previews and on the held item.
    #[func(gd_self)]
    fn reset_to_config(mut this: Gd<Self>) {
        let Some((held, item)) = this.bind().subject() else {
            return;
        };
        this.bind_mut().read_config(item);
        held.set_preview(None);
    }

    /// Writes the previews to the config and its file. If that fails, both stay as they were. A
    /// config with no file of its own gives [constant ERR_FILE_BAD_PATH], an invalid preview
    /// [constant ERR_INVALID_DATA], and no held item [constant ERR_UNCONFIGURED].
    #[func(gd_self)]
    fn save_to_config(this: Gd<Self>) -> Error {
        let Some((held, mut item)) = this.bind().subject() else {
            return Error::ERR_UNCONFIGURED;
        };
        let Some(look) = Self::valid_preview(&this) else {
            return Error::ERR_INVALID_DATA;
        };
        if let Err(error) = save(&item, look.clone()) {
            return error;
        }
        item.bind_mut().store_look(look);
        held.set_preview(None);
        Error::OK
    }

    /// Sets [member apply_now].
    #[func]
    fn set_apply_now(&mut self, is_ticked: bool) {
        self.act_if(is_ticked, Self::apply_preview_to_presentation);
    }

    /// Sets [member pull_now].
    #[func]
    fn set_pull_now(&mut self, is_ticked: bool) {
        if is_ticked {
            self.pull_current_presentation_to_preview();
        }
    }

    /// Sets [member reset_now].
    #[func]
    fn set_reset_now(&mut self, is_ticked: bool) {
        self.act_if(is_ticked, Self::reset_to_config);
    }

    /// Sets [member save_now].
    #[func]
    fn set_save_now(&mut self, is_ticked: bool) {
        // A tick has no result to look at, so a failure must say so itself.
        self.act_if(is_ticked, |this| match Self::save_to_config(this.clone()) {
            Error::OK | Error::ERR_INVALID_DATA => {}
            error => warn(&this, format!("save_now failed with {error:?}. The item's config needs a writable file of its own.")),
        });
    }
}

#[godot_api]
impl INode for NativeFirstPersonItemTuning {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let advice = "A HeldItemComponent makes this node itself while the game runs. Remove it from the scene.";
        PackedStringArray::from([GString::from(advice)])
    }
}

impl NativeFirstPersonItemTuning {
    /// The held item and the config being tuned. `None` once that config is no longer held.
    fn subject(&self) -> Option<(Rc<HeldItem>, Gd<Config>)> {
        let held = self.held.upgrade()?;
        let item = held
            .item()
            .filter(|item| Some(item) == self.item.as_ref())?;
        Some((held, item))
    }

    fn act_if(&mut self, is_ticked: bool, action: impl FnOnce(Gd<Self>)) {
        if is_ticked {
            let this = self.to_gd();
            let _reentrant = self.base_mut();
            action(this);
        }
    }

    fn read_config(&mut self, item: Gd<Config>) {
        self.config_look = item.bind().look();
        self.set_preview(self.config_look.clone());
        self.item = Some(item);
    }

    /// Copies edits of the config to the previews, so that a save does not write old values over it.
    fn follow_config(&mut self) {
        if let Some(now) = self.item.as_ref().map(|item| item.bind().look()) {
            let mut preview = self.preview();
            preview.follow(&self.config_look, &now);
            self.set_preview(preview);
            self.config_look = now;
        }
    }

    fn set_preview(&mut self, look: Look) {
        Look {
            first_person_transform: self.preview_first_person_transform,
            world_transform: self.preview_world_transform,
            linked_layer: self.preview_linked_layer,
            override_fov: self.preview_override_fov,
            first_person_fov: self.preview_first_person_fov,
            override_scale: self.preview_override_scale,
            first_person_scale: self.preview_first_person_scale,
            override_scope: self.preview_override_scope,
        } = look;
    }

    fn preview(&self) -> Look {
        Look {
            first_person_transform: self.preview_first_person_transform,
            world_transform: self.preview_world_transform,
            linked_layer: self.preview_linked_layer.clone(),
            override_fov: self.preview_override_fov,
            first_person_fov: self.preview_first_person_fov,
            override_scale: self.preview_override_scale,
            first_person_scale: self.preview_first_person_scale,
            override_scope: self.preview_override_scope,
        }
    }

    /// Returns the preview, or warns and returns `None` if it is invalid.
    fn valid_preview(this: &Gd<Self>) -> Option<Look> {
        this.clone().bind_mut().follow_config();
        let look = this.bind().preview();
        let problems = [look.transform_problems(), look.lens_problems()].concat();
        problems
            .iter()
            .for_each(|problem| warn(this, format!("preview_{problem}")));
        problems.is_empty().then_some(look)
    }
}

/// Keeps the tuning node up to date with the held item.
pub struct TuningListener;

impl Listener for TuningListener {
    fn before_signals(&self, held: &Rc<HeldItem>) {
        update_node(held);
    }
}

pub fn node_of(held: &HeldItem) -> Option<Gd<NativeFirstPersonItemTuning>> {
    held.tuning_node()?.try_cast().ok()
}

/// Adds, updates or removes the component's tuning node, as its item and its controller require.
pub fn update_node(held: &Rc<HeldItem>) {
    let component = held.component_in_tree();
    let is_tunable = Os::singleton().has_feature("editor_runtime")
        && component
            .as_ref()
            .is_some_and(|component| component.bind().is_controlled_here());
    match (held.item().filter(|_| is_tunable), node_of(held), component) {
        (Some(item), Some(mut tuning), _) if tuning.bind().item.as_ref() != Some(&item) => {
            tuning.bind_mut().read_config(item);
        }
        (Some(_), Some(mut tuning), _) => tuning.bind_mut().follow_config(),
        (Some(item), None, Some(mut component)) => {
            let mut tuning = NativeFirstPersonItemTuning::new_alloc();
            tuning.set_name("NativeFirstPersonItemTuning");
            tuning.bind_mut().held = Rc::downgrade(held);
            tuning.bind_mut().read_config(item);
            held.set_tuning_node(Some(tuning.clone().upcast()));
            originals::mark_added(&tuning);
            component.add_child(&tuning);
        }
        (None, Some(mut tuning), _) => {
            held.set_tuning_node(None);
            tuning.queue_free();
            if let Some(mut parent) = tuning.get_parent() {
                parent.remove_child(&tuning);
            }
        }
        _ => {}
    }
}
