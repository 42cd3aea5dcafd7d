//! The project settings that give riders their defaults and switch the tools on.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use godot::register::info::PropertyHint;

pub const SHOW_OVERLAY: &str = "ride_and_wield/debug/show_overlay";
pub const FOLLOW_VISIBILITY: &str = "ride_and_wield/network/follow_visibility";
pub const SUGGESTED_TAGS: &str = "ride_and_wield/editor/suggested_tags";

pub static REACH: RiderDefault = RiderDefault::new(
    "ride_and_wield/mounts/default_reach",
    3.0,
    0.0..=f64::MAX,
    "0,10,0.05,or_greater,suffix:m",
);
pub static SLIDE_DURATION: RiderDefault = RiderDefault::new(
    "ride_and_wield/mounts/default_slide_duration",
    0.55,
    f64::MIN_POSITIVE..=f64::MAX,
    "0.01,3,0.01,or_greater,suffix:s",
);
pub static SLIDE_ARC_HEIGHT: RiderDefault = RiderDefault::new(
    "ride_and_wield/mounts/default_slide_arc_height",
    0.25,
    f64::MIN..=f64::MAX,
    "0,1,0.01,or_greater,or_less,suffix:m",
);

/// The value that a property of a new `RiderComponent` starts with.
pub struct RiderDefault {
    name: &'static str,
    built_in: f64,
    valid: RangeInclusive<f64>,
    slider: &'static str,
    in_editor: OnceLock<f64>,
}

impl RiderDefault {
    const fn new(
        name: &'static str,
        built_in: f64,
        valid: RangeInclusive<f64>,
        slider: &'static str,
    ) -> Self {
        Self {
            name,
            built_in,
            valid,
            slider,
            in_editor: OnceLock::new(),
        }
    }

    /// The editor learns a class's defaults once, and leaves out of a scene file the values that
    /// equal them. Were this to change under it, the new default would be saved into every rider.
    pub fn get(&self) -> f64 {
        let now = || self.read().unwrap_or(self.built_in);
        if Engine::singleton().is_editor_hint() {
            *self.in_editor.get_or_init(now)
        } else {
            now()
        }
    }

    fn read(&self) -> Option<f64> {
        let setting = ProjectSettings::singleton().get_setting(self.name);
        let number = setting.try_to_relaxed().ok();
        number.filter(|number| self.valid.contains(number))
    }
}

/// Shows the settings in the Project Settings dialog. One that keeps its default is not saved.
pub fn register() {
    for default in [&REACH, &SLIDE_DURATION, &SLIDE_ARC_HEIGHT] {
        let RiderDefault { name, built_in, .. } = default;
        declare(
            name,
            built_in.to_variant(),
            PropertyHint::RANGE,
            default.slider,
        );
        ProjectSettings::singleton().set_restart_if_changed(*name, true);
        if default.read().is_none() {
            godot_warn!(
                "The project setting {name} is not a usable number, so {built_in} is used. Correct or revert it."
            );
        }
        default.get();
    }
    declare(
        FOLLOW_VISIBILITY,
        false.to_variant(),
        PropertyHint::NONE,
        "",
    );
    declare(SHOW_OVERLAY, false.to_variant(), PropertyHint::NONE, "");
    let no_tags = PackedStringArray::new().to_variant();
    declare(SUGGESTED_TAGS, no_tags, PropertyHint::NONE, "");
}

pub fn is_on(name: &str) -> bool {
    ProjectSettings::singleton()
        .get_setting_with_override(name)
        .booleanize()
}

pub fn declare(name: &str, default: Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! {
        "name" => name,
        "type" => default.get_type().ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_string,
    };
    settings.add_property_info(&info.upcast_any_dictionary());
}
