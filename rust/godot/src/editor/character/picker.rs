//! The field in which a character's scene is chosen, in place of the open scene's character.

use godot::classes::{EditorInterface, EditorResourcePicker, PackedScene};
use godot::prelude::*;

use super::source::Source;
use crate::editor::controls::add_field;
use crate::mount::animation::soft_load;

/// Where choices are remembered, in the editor's own files for this project.
const SECTION: &str = "ride_and_wield";

pub struct Picker {
    field: Gd<EditorResourcePicker>,
    key: &'static str,
    remembered: Option<InstanceId>,
}

impl Picker {
    pub fn add_to(row: &mut Node, name: &str, key: &'static str) -> Self {
        let mut field = add_field::<EditorResourcePicker>(row, name);
        field.set_base_type("PackedScene");
        field.set_tooltip_text("Leave it empty for the open scene's character.");
        Self {
            field,
            key,
            remembered: None,
        }
    }

    fn chosen(&self) -> Option<Gd<PackedScene>> {
        self.field.get_edited_resource()?.try_cast().ok()
    }

    pub fn chosen_id(&self) -> Option<InstanceId> {
        self.chosen().as_ref().map(Gd::instance_id)
    }

    pub fn source(&self) -> Source {
        self.chosen()
            .map_or_else(Source::in_open_scene, Source::Scene)
    }

    /// Recalls the last choice as the dock opens, and remembers a new one.
    pub fn poll(&mut self, is_opening: bool) {
        let Some(mut settings) = EditorInterface::singleton().get_editor_settings() else {
            return;
        };
        if is_opening && self.chosen().is_none() {
            let path = settings
                .get_project_metadata_ex(SECTION, self.key)
                .default(&"".to_variant())
                .done();
            let scene = path.try_to().ok().and_then(|path| soft_load::load(&path));
            if let Some(scene) = scene.filter(|scene| scene.is_class("PackedScene")) {
                self.field.set_edited_resource(&scene);
            }
        }
        let chosen = self.chosen_id();
        if std::mem::replace(&mut self.remembered, chosen) != chosen {
            let path = self
                .chosen()
                .map(|scene| scene.get_path())
                .unwrap_or_default();
            settings.set_project_metadata(SECTION, self.key, &path.to_variant());
        }
    }
}
