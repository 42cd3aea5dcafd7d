//! Additions to the inspector: name suggestions, transform fields, labels, reports and buttons.

// `parse_property` has the engine's signature, and the macro drops an attribute put on it.
#![allow(clippy::too_many_arguments)]

mod edited;
mod found_bones;
mod labels;
mod live_tuning;
mod name_field;
mod report;
mod suggestions;
mod transform_field;
mod winners;

use self::name_field::RideAndWieldNameField;
use self::report::RideAndWieldReport;
use self::suggestions::{FIELDS, Names};
use self::transform_field::RideAndWieldTransformField;
use godot::classes::flow_container::AlignmentMode;
use godot::classes::{
    Button, EditorInspector, EditorInspectorPlugin, HFlowContainer, IEditorInspectorPlugin,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::editor::actions::Action;
use crate::editor::signals::on;
use crate::editor::theme;
use crate::engine::node_ref::NodeRef;

/// The hint that marks the elements of a list of names. The field's index in `FIELDS` follows it.
const ELEMENT_HINT: &str = "ride_and_wield_field_";
const CLASSES_WITH_TRANSFORMS: [&str; 3] = [
    "FirstPersonCameraComponent",
    "NativeFirstPersonItemConfig",
    "NativeFirstPersonItemTuning",
];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct RideAndWieldInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for RideAndWieldInspector {
    /// The elements of a list come with no object of ours, so every object is looked at.
    #[func(gd_self)]
    fn can_handle(_this: Gd<Self>, _object: Option<Gd<Object>>) -> bool {
        true
    }

    #[func(gd_self)]
    fn parse_begin(mut this: Gd<Self>, object: Option<Gd<Object>>) {
        let Some(mut object) = object else { return };
        if edited::is_remote(&object) && edited::class_of(&object) == "NativeFirstPersonItemTuning"
        {
            live_tuning::watch(&mut object);
        }
        if let Some(report) = RideAndWieldReport::on(&object) {
            this.add_custom_control(&report);
        }
        let actions: &[Action] = match object.get_class().to_string().as_str() {
            "MountableComponent" => &[Action::AddSeat, Action::Preview],
            "MountSeat3D" => &[Action::AddEntryPoint, Action::Preview],
            "MountEntryPoint3D" => &[Action::Preview],
            _ => return,
        };
        if let Ok(node) = object.try_cast() {
            this.add_custom_control(&buttons(actions, NodeRef::to(&node)));
        }
    }

    #[func(gd_self)]
    fn parse_property(
        mut this: Gd<Self>,
        object: Option<Gd<Object>>,
        kind: VariantType,
        name: GString,
        hint: PropertyHint,
        hint_string: GString,
        usage: PropertyUsageFlags,
        wide: bool,
    ) -> bool {
        let has_rig =
            |node: &Gd<Node>| node.is_class("RiderComponent") || node.is_class("HeldItemComponent");
        if name == "bone_map"
            && let Some(node) = object
                .clone()
                .and_then(|it| it.try_cast().ok())
                .filter(has_rig)
        {
            this.add_custom_control(&found_bones::section(&node));
        }
        let hint_string = hint_string.to_string();
        let is_field = |(class, property, _): &(&str, &str, Names)| {
            name == *property
                && object
                    .as_ref()
                    .is_some_and(|object| object.is_class(*class))
        };
        let own = || FIELDS.iter().position(is_field);
        let field = |index: usize| {
            Some(RideAndWieldNameField::suggesting(
                FIELDS.get(index)?.2,
                kind,
            ))
        };
        // Godot's own list editor, which comes back here for itself and for each element.
        let list = |index: usize| {
            let (element, marked) = (
                VariantType::STRING.ord(),
                PropertyHint::PLACEHOLDER_TEXT.ord(),
            );
            EditorInspector::instantiate_property_editor(
                object.as_ref(),
                kind,
                &name,
                PropertyHint::TYPE_STRING,
                &format!("{element}/{marked}:{ELEMENT_HINT}{index}"),
                usage.ord() as u32,
            )
        };
        // A subclass's own variables are left as its author knows them.
        let class = (object.as_ref())
            .filter(|_| !usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE))
            .map(edited::class_of)
            .unwrap_or_default();
        let label = labels::label_of(&class, &name.to_string());
        // Godot's own editor. It comes back here too, where no name gets no label.
        let usual = || {
            EditorInspector::instantiate_property_editor_ex(
                object.as_ref(),
                kind,
                "",
                hint,
                &hint_string,
                usage.ord() as u32,
            )
            .wide(wide)
            .done()
        };
        let editor = match (kind, hint_string.split_once(ELEMENT_HINT)) {
            (VariantType::STRING, Some((_, index))) => index.parse().ok().and_then(field),
            (VariantType::STRING_NAME, _) => own().and_then(field),
            (VariantType::PACKED_STRING_ARRAY, None) => own().and_then(list),
            (VariantType::TRANSFORM3D, _) if CLASSES_WITH_TRANSFORMS.contains(&class.as_str()) => {
                Some(RideAndWieldTransformField::create())
            }
            _ => None,
        };
        let Some(editor) = editor.or_else(|| label.and_then(|_| usual())) else {
            return false;
        };
        this.add_property_editor_ex(&name, &editor)
            .label(label.unwrap_or_default())
            .done();
        true
    }
}

fn buttons(actions: &[Action], node: NodeRef<Node>) -> Gd<HFlowContainer> {
    let mut row = HFlowContainer::new_alloc();
    row.set_alignment(AlignmentMode::CENTER);
    for &action in actions {
        let mut button = Button::new_alloc();
        button.set_text(action.label());
        button.set_button_icon(theme::icon(action.icon_name()).as_ref());
        on(&mut button, "pressed", move || {
            action.run(node.get().as_slice())
        });
        row.add_child(&button);
    }
    row
}
