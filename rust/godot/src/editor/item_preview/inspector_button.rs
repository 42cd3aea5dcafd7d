//! The Preview Item button in the inspector of a config.

use godot::classes::control::SizeFlags;
use godot::classes::{Button, EditorInspectorPlugin, IEditorInspectorPlugin};
use godot::prelude::*;

use crate::editor::signals::on;
use crate::editor::theme;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct RideAndWieldItemButton {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for RideAndWieldItemButton {
    #[func(gd_self)]
    fn can_handle(_this: Gd<Self>, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| object.is_class("NativeFirstPersonItemConfig"))
    }

    #[func(gd_self)]
    fn parse_begin(mut this: Gd<Self>, object: Option<Gd<Object>>) {
        let Some(id) = object.as_ref().map(Gd::instance_id) else {
            return;
        };
        let mut button = Button::new_alloc();
        button.set_text("Preview Item");
        button.set_button_icon(theme::icon("Play").as_ref());
        button.set_h_size_flags(SizeFlags::SHRINK_CENTER);
        on(&mut button, "pressed", move || {
            Gd::try_from_instance_id(id)
                .into_iter()
                .for_each(super::open);
        });
        this.add_custom_control(&button);
    }
}
