//! Shows a `Transform3D` as a position, a rotation and a scale, as a `Node3D` has them.

use godot::classes::control::SizeFlags;
use godot::classes::{
    BoxContainer, EditorInspector, EditorProperty, IEditorProperty, MarginContainer, VBoxContainer,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::editor::controls::add;
use crate::editor::signals::{connect, on};
use crate::editor::{scene, theme};
use crate::engine::node_ref::NodeRef;

const POSITION: usize = 0;
const ROTATION: usize = 1;
const SCALE: usize = 2;
/// The width in which a field shows a number such as -0.169 whole, in pixels before the editor's scale.
const FIELD_WIDTH: f32 = 85.0;
/// Each row's label, and the hint that `Node3D` gives it.
const ROWS: [(&str, PropertyHint, &str); 3] = [
    (
        "Position",
        PropertyHint::RANGE,
        "-99999,99999,0.001,or_greater,or_less,hide_control,suffix:m",
    ),
    (
        "Rotation",
        PropertyHint::RANGE,
        "-360,360,0.1,or_less,or_greater,radians_as_degrees",
    ),
    ("Scale", PropertyHint::LINK, ""),
];

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = EditorProperty)]
pub struct RideAndWieldTransformField {
    base: Base<EditorProperty>,
    /// Godot's own vector editors.
    rows: Vec<Gd<EditorProperty>>,
    /// The object that the rows show. Each part is in its metadata.
    model: Gd<RefCounted>,
    /// As they were typed: a matrix forgets a pitch past 90°, and the rotation of a zero scale.
    parts: [Vector3; 3],
    /// The transform that `parts` describe.
    shown: Option<Transform3D>,
}

#[godot_api]
impl IEditorProperty for RideAndWieldTransformField {
    fn update_property(&mut self) {
        let stored = self.stored();
        if self.shown.map(|shown| shown.basis) != Some(stored.basis) {
            [self.parts[ROTATION], self.parts[SCALE]] = rotation_and_scale(stored.basis);
        }
        self.parts[POSITION] = stored.origin;
        self.shown = Some(stored);
        for ((label, ..), part) in ROWS.iter().zip(self.parts) {
            self.model.set_meta(*label, &part.to_variant());
        }
        self.rows.iter_mut().for_each(|row| row.update_property());
    }

    fn set_read_only(&mut self, read_only: bool) {
        for row in &mut self.rows {
            row.set_read_only(read_only);
        }
    }
}

impl RideAndWieldTransformField {
    pub fn create() -> Gd<EditorProperty> {
        let model = RefCounted::new_gd();
        let mut field = Gd::from_init_fn(|base| Self {
            base,
            rows: Vec::new(),
            model: model.clone(),
            parts: [Vector3::ZERO, Vector3::ZERO, Vector3::ONE],
            shown: None,
        });
        let this = NodeRef::to(&field);
        let mut column = VBoxContainer::new_alloc();
        for (part, (label, hint, hint_text)) in ROWS.into_iter().enumerate() {
            let property = format!("metadata/{label}");
            let Some(mut row) = EditorInspector::instantiate_property_editor(
                &model,
                VariantType::VECTOR3,
                &property,
                hint,
                hint_text,
                PropertyUsageFlags::EDITOR.ord() as u32,
            ) else {
                continue;
            };
            row.set_object_and_property(&model, &property);
            row.set_label(label);
            row.set_selectable(false);
            let edited = Callable::from_fn("part_edited", move |arguments| {
                if let ([_, value, axis, ..], Some(this)) = (arguments, this.in_tree())
                    && let Ok(value) = value.try_to()
                {
                    Self::edit(this, part, value, &axis.to_string());
                }
            });
            connect(&mut row, "property_changed", &edited);
            stack_when_narrow(&row);
            column.add_child(&row);
            field.bind_mut().rows.push(row);
        }
        let mut indented = MarginContainer::new_alloc();
        indented.add_theme_constant_override("margin_left", theme::scaled(10.0) as i32);
        indented.add_child(&column);
        field.add_child(&indented);
        field.set_bottom_editor(&indented);
        field.upcast()
    }

    fn stored(&self) -> Transform3D {
        let object = self.base().get_edited_object();
        let value = object.map(|object| object.get(&self.base().get_edited_property()));
        value
            .and_then(|value| value.try_to().ok())
            .unwrap_or_default()
    }

    fn edit(mut this: Gd<Self>, part: usize, value: Vector3, axis: &str) {
        let transform = this.bind_mut().with_edit(part, value, axis);
        let property = this.get_edited_property();
        this.emit_changed(&property, &transform.to_variant());
    }

    /// A row rounds all three of its numbers, so only the edited one is taken from it.
    fn with_edit(&mut self, part: usize, value: Vector3, axis: &str) -> Transform3D {
        match axis {
            "x" => self.parts[part].x = value.x,
            "y" => self.parts[part].y = value.y,
            "z" => self.parts[part].z = value.z,
            _ => self.parts[part] = value,
        }
        let mut transform = self.shown.unwrap_or_default();
        if part == POSITION {
            transform.origin = self.parts[POSITION];
        } else {
            transform.basis = Basis::from_euler(EulerOrder::YXZ, self.parts[ROTATION])
                * Basis::from_scale(self.parts[SCALE]);
        }
        self.shown = Some(transform);
        transform
    }
}

/// Puts the row's fields under each other while they would cut off digits side by side.
fn stack_when_narrow(row: &Gd<EditorProperty>) -> Option<()> {
    let fields = scene::of_class(&row.clone().upcast(), "EditorSpinSlider");
    // An editor setting can have stacked them already.
    let mut line = fields
        .first()?
        .get_parent()
        .filter(|it| it.is_class("HBoxContainer"))?;
    let mut stack = add::<BoxContainer>(&mut line, "Fields");
    stack.set_h_size_flags(SizeFlags::EXPAND_FILL);
    line.move_child(&stack, 0);
    for field in &fields {
        line.remove_child(field);
        stack.add_child(field);
    }
    let (resized, needed) = (
        NodeRef::to(&stack),
        theme::scaled(FIELD_WIDTH) * fields.len() as f32,
    );
    on(&mut stack, "resized", move || {
        if let Some(mut stack) = resized.get() {
            let is_narrow = stack.get_size().x < needed;
            if stack.is_vertical() != is_narrow {
                stack.set_vertical(is_narrow);
            }
        }
    });
    Some(())
}

/// A mirror shows as a negative scale on every axis, and a flat basis as no rotation.
fn rotation_and_scale(basis: Basis) -> [Vector3; 2] {
    let columns = basis.to_cols();
    let [x, y, z] = columns.map(Vector3::normalized_or_zero);
    let axes = Basis::from_cols(x, y, z);
    let volume = axes.determinant();
    let sign = if volume < 0.0 { -1.0 } else { 1.0 };
    let scale = Vector3::from_array(columns.map(Vector3::length)) * sign;
    // The bindings panic on making a flat basis orthonormal.
    if volume.abs() > 1e-3 {
        let rotation = (axes * sign).orthonormalized();
        [rotation.get_euler_with(EulerOrder::YXZ), scale]
    } else {
        [Vector3::ZERO, scale]
    }
}
