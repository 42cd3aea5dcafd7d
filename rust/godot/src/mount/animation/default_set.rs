//! The project setting that names the animation set of riders who have none.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::soft_load;
use crate::mount::data::animation_set::MountAnimationSet;

const DEFAULT_SET: &str = "ride_and_wield/mounts/default_animation_set";

pub fn path() -> GString {
    let setting = ProjectSettings::singleton().get_setting(DEFAULT_SET);
    setting.try_to_relaxed().unwrap_or_default()
}

/// The set that the project setting names, or what is wrong with the setting.
pub fn load() -> Result<Option<Gd<MountAnimationSet>>, String> {
    let path = path();
    match soft_load::load(&path).and_then(|resource| resource.try_cast().ok()) {
        None if !path.is_empty() => Err(format!(
            "The project setting {DEFAULT_SET} is \"{path}\", which is not a MountAnimationSet file. \
             Correct or clear it."
        )),
        set => Ok(set),
    }
}

/// Shows the setting in the Project Settings dialog. Left empty, it is not saved.
pub fn register_project_setting() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(DEFAULT_SET) {
        settings.set_setting(DEFAULT_SET, &"".to_variant());
    }
    settings.set_initial_value(DEFAULT_SET, &"".to_variant());
    settings.set_as_basic(DEFAULT_SET, true);
    let info: VarDictionary = vdict! {
        "name" => DEFAULT_SET,
        "type" => VariantType::STRING.ord(),
        "hint" => PropertyHint::FILE.ord(),
        "hint_string" => "*.tres,*.res",
    };
    settings.add_property_info(&info.upcast_any_dictionary());
}
