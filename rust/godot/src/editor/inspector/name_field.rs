//! A text field with a list of suggestions beside it. Any name can still be typed.
//!
//! Godot's own suggestion hint is fixed when the inspector is built, so it would miss the markers
//! of a clip that is assigned afterwards. This one looks when its list is opened.

use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{EditorProperty, HBoxContainer, IEditorProperty, LineEdit, MenuButton};
use godot::prelude::*;

use super::suggestions::Names;
use crate::editor::signals::{on, on_item_chosen};
use crate::editor::theme;
use crate::engine::node_ref::NodeRef;

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = EditorProperty)]
pub struct RideAndWieldNameField {
    base: Base<EditorProperty>,
    names: Names,
    /// String or StringName.
    kind: VariantType,
    text: Gd<LineEdit>,
    menu: Gd<MenuButton>,
}

#[godot_api]
impl IEditorProperty for RideAndWieldNameField {
    fn update_property(&mut self) {
        let stored = self.stored();
        if self.text.get_text() != stored && !self.text.is_editing() {
            self.text.set_text(&stored);
        }
        self.text.set_tooltip_text(&stored);
        show_end(&mut self.text);
    }

    fn set_read_only(&mut self, read_only: bool) {
        self.text.set_editable(!read_only);
        self.menu.set_disabled(read_only);
    }
}

/// The inspector is narrow, and the end of a tag is what tells it from the others.
fn show_end(text: &mut LineEdit) {
    if !text.is_editing() {
        text.set_caret_column(0);
        text.set_caret_column(text.get_text().len() as i32);
    }
}

impl RideAndWieldNameField {
    pub fn suggesting(names: Names, kind: VariantType) -> Gd<EditorProperty> {
        let (mut text, mut menu) = (LineEdit::new_alloc(), MenuButton::new_alloc());
        text.set_h_size_flags(SizeFlags::EXPAND_FILL);
        menu.set_button_icon(theme::icon("GuiOptionArrow").as_ref());
        menu.set_tooltip_text("Suggestions");
        let mut row = HBoxContainer::new_alloc();
        row.add_theme_constant_override("separation", 0);
        row.add_child(&text);
        row.add_child(&menu);
        let mut field = Gd::from_init_fn(|base| Self {
            base,
            names,
            kind,
            text: text.clone(),
            menu: menu.clone(),
        });
        field.add_child(&row);
        field.add_focusable(&text);

        let this = NodeRef::to(&field);
        on(&mut text, "text_submitted", move || Self::commit(this));
        let mut resized = text.clone();
        on(&mut text, "resized", move || show_end(&mut resized));
        on(&mut text, "focus_exited", move || Self::commit(this));
        on(&mut menu, "about_to_popup", move || {
            this.get().iter().for_each(Self::fill_list)
        });
        if let Some(mut list) = menu.get_popup() {
            list.set_auto_translate_mode(AutoTranslateMode::DISABLED);
            on_item_chosen(&mut list.clone(), move |index| {
                text.set_text(&list.get_item_text(index));
                Self::commit(this);
            });
        }
        field.upcast()
    }

    fn stored(&self) -> GString {
        let value = self
            .base()
            .get_edited_object()
            .map(|object| object.get(&self.base().get_edited_property()));
        value
            .and_then(|value| value.try_to_relaxed().ok())
            .unwrap_or_default()
    }

    /// Not on each key: a half-typed tag would show and hide other properties under the cursor.
    fn commit(this: NodeRef<Self>) {
        let Some(mut this) = this
            .in_tree()
            .filter(|this| this.get_edited_object().is_some())
        else {
            return;
        };
        let (typed, stored, kind) = {
            let field = this.bind();
            (field.text.get_text(), field.stored(), field.kind)
        };
        if typed != stored {
            let value = match kind {
                VariantType::STRING_NAME => StringName::from(&typed).to_variant(),
                _ => typed.to_variant(),
            };
            let property = this.get_edited_property();
            this.emit_changed(&property, &value);
        }
    }

    /// The names that contain what is in the field come first.
    fn fill_list(this: &Gd<Self>) {
        let (names, typed, list) = {
            let field = this.bind();
            (
                field.names,
                field.text.get_text().to_string(),
                field.menu.get_popup(),
            )
        };
        let Some(mut list) = list else { return };
        let found = names.find(this.get_edited_object());
        let part = typed.trim().to_lowercase();
        let completes =
            |name: &&String| name.len() > part.len() && name.to_lowercase().contains(&part);
        let (first, rest): (Vec<_>, Vec<_>) = found.iter().partition(completes);
        list.clear();
        first.iter().for_each(|name| list.add_item(*name));
        if !first.is_empty() && !rest.is_empty() {
            list.add_separator();
        }
        rest.iter().for_each(|name| list.add_item(*name));
        if found.is_empty() {
            list.add_item(names.why_none());
            list.set_item_disabled(0, true);
        }
        let tallest = theme::scaled(480.0);
        list.set_max_size(Vector2i::new(4096, tallest as i32));
    }
}
