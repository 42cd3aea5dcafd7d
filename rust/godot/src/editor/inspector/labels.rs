//! Labels for the rows whose own would read alike once the inspector has cut them short.
//!
//! Each puts the word that differs early. The tooltip and the filter still use the property's name.

#[rustfmt::skip]
const LABELS: &[(&str, &[(&str, &str)])] = &[
    ("FirstPersonCameraComponent", &[
        ("camera_socket_bone", "Socket Bone"),
        ("camera_socket_offset", "Socket Offset"),
    ]),
    ("FirstPersonCameraProfile", &[
        ("first_person_fov", "FOV (First Person)"),
        ("first_person_scale", "Scale (First Person)"),
    ]),
    ("HeldPoseEntry", &[("animation_name", "Clip Name")]),
    ("MountAnimationEntry", &[("animation_name", "Clip Name"), ("animation_path", "Clip Path")]),
    ("MountSeat3D", &[("steering_wheel_radius", "Wheel Radius")]),
    ("NativeFirstPersonItemConfig", &[
        ("first_person_mesh", "Mesh (First Person)"),
        ("first_person_scene", "Scene (First Person)"),
        ("first_person_attach", "Attach (First Person)"),
        ("first_person_fov", "FOV (First Person)"),
        ("first_person_scale", "Scale (First Person)"),
        ("fallback_animation_name", "Fallback Name"),
        ("overlay_blend_weight", "Blend Weight"),
        ("overlay_blend_time", "Blend Time"),
        ("custom_overlay_scene", "Custom Scene"),
        ("custom_overlay_function", "Custom Function"),
        ("override_scope", "Scope"),
    ]),
    ("NativeFirstPersonItemTuning", &[
        ("preview_first_person_fov", "FOV (First Person)"),
        ("preview_first_person_scale", "Scale (First Person)"),
        ("preview_override_scope", "Scope"),
    ]),
];

pub fn label_of(class: &str, property: &str) -> Option<&'static str> {
    let (_, labels) = LABELS.iter().find(|(name, _)| *name == class)?;
    let (_, label) = labels.iter().find(|(name, _)| *name == property)?;
    Some(label)
}
