//! Hands the F1 help to the editor and to `cargo xtask docs`. None of Godot's own dumps includes an
//! extension's help.

use godot::prelude::*;

use crate::engine::enums::GETTERS;

/// What finds a class in Create Node, Create Resource and Search Help, beside its name.
#[rustfmt::skip]
const KEYWORDS: [(&str, &str); 8] = [
    ("FirstPersonCameraComponent", "weapon, gun, viewmodel, arms, fps"),
    ("HeldItemComponent", "weapon, gun, sword, tool, equip, wield"),
    ("MountEntryPoint3D", "vehicle, car, door, exit"),
    ("MountSeat3D", "vehicle, car, horse, saddle, chair"),
    ("MountableComponent", "vehicle, car, horse, boat, ride"),
    ("NativeFirstPersonItemConfig", "weapon, gun, sword, tool"),
    ("ItemFeel", "weapon, recoil, sway, bob"),
    ("RiderComponent", "vehicle, car, horse, driver, passenger"),
];

/// The help shows the type of such a property as `BitField`; `engine::enums` says why.
const NOT_FLAGS: &str = "[br][b]Note:[/b] Despite its [code]BitField[/code] type, this takes one constant and not a combination.";

/// The bindings' documents, with what they have no way to say.
pub fn for_editor() -> impl Iterator<Item = String> {
    godot::docs::__gather_xml_docs().map(|mut xml| {
        for (class, keywords) in KEYWORDS {
            let tag = format!(r#"<class name="{class}""#);
            xml = xml.replacen(&tag, &format!(r#"{tag} keywords="{keywords}""#), 1);
        }
        for (class, getter) in GETTERS.lock().iter().flat_map(|all| all.iter()) {
            let property = getter.trim_start_matches("get_");
            if xml.contains(&format!(r#"<class name="{class}""#))
                && let Some(start) = xml.find(&format!(r#"<member name="{property}""#))
                && let Some(length) = xml[start..].find("</member>")
            {
                xml.insert_str(start + length, NOT_FLAGS);
            }
        }
        xml
    })
}

#[derive(GodotClass)]
#[class(no_init, internal)]
struct RideAndWieldHelpSource;

#[godot_api]
impl RideAndWieldHelpSource {
    /// One XML document for each class, as the bindings write it.
    #[func]
    fn documents() -> PackedStringArray {
        godot::docs::__gather_xml_docs()
            .map(|xml| GString::from(&xml))
            .collect()
    }
}
