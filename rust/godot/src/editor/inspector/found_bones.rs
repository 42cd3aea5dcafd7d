//! The table of the bones that a rider or a held-item component has found in its character.

use godot::classes::node::AutoTranslateMode;
use godot::classes::{FoldableContainer, IRichTextLabel, RichTextLabel};
use godot::prelude::*;

use super::report::colored;
use crate::editor::watch;
use crate::engine::node_ref::NodeRef;

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RichTextLabel)]
pub struct RideAndWieldFoundBones {
    base: Base<RichTextLabel>,
    component: NodeRef<Node>,
    revision: Option<u64>,
}

#[godot_api]
impl IRichTextLabel for RideAndWieldFoundBones {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, _delta: f64) {
        let now = Some(watch::revision());
        if std::mem::replace(&mut this.bind_mut().revision, now) == now {
            return;
        }
        let component = this.bind().component.get();
        if let Some(mut component) = component {
            let found = component.call("get_found_bones", &[]).try_to();
            write(&mut this.upcast(), &found.unwrap_or_default());
        }
    }
}

/// A section that starts folded, since the table is longer than the rest of the inspector.
pub fn section(component: &Gd<Node>) -> Gd<FoldableContainer> {
    let mut table = Gd::from_init_fn(|base| RideAndWieldFoundBones {
        base,
        component: NodeRef::to(component),
        revision: None,
    });
    table.set_fit_content(true);
    table.set_selection_enabled(true);
    table.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    let mut section = FoldableContainer::new_alloc();
    section.set_title("Found Bones");
    section.set_folded(true);
    section.add_child(&table);
    section
}

/// Names are added as text, never as BBCode.
fn write(label: &mut Gd<RichTextLabel>, found: &VarDictionary) {
    label.clear();
    if found.is_empty() {
        return label.add_text("The actor has no Skeleton3D.");
    }
    label.push_table(2);
    for column in 0..2 {
        label.set_table_column_expand(column, true);
    }
    for (role, bone) in found.iter_shared() {
        label.push_cell();
        label.add_text(&role.to_string());
        label.pop();
        label.push_cell();
        match bone.to_string().as_str() {
            "" => colored(label, "none", "font_readonly_color"),
            name => colored(label, name, "success_color"),
        }
        label.pop();
    }
    label.pop();
}
