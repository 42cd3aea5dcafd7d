//! Offers the actions in the Scene dock's and the FileSystem dock's context menus, and under Project > Tools.

use godot::classes::{EditorContextMenuPlugin, IEditorContextMenuPlugin, PopupMenu};
use godot::prelude::*;

use super::actions::{Action, items};
use super::signals::{on, on_item_chosen};
use super::{scene, theme};
use crate::engine::node_ref::NodeRef;

fn is_possible(action: Action) -> bool {
    scene::selected().iter().any(|node| action.applies_to(node))
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorContextMenuPlugin)]
pub struct RideAndWieldSceneMenu {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for RideAndWieldSceneMenu {
    fn popup_menu(&mut self, _paths: PackedStringArray) {
        for action in Action::ALL
            .into_iter()
            .filter(|action| is_possible(*action))
        {
            let run = Callable::from_fn(action.label(), move |_| action.run(&scene::selected()));
            self.base_mut()
                .add_context_menu_item_ex(action.label(), &run)
                .icon(theme::icon(action.icon_name()).as_ref())
                .done();
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorContextMenuPlugin)]
pub struct RideAndWieldFileMenu {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for RideAndWieldFileMenu {
    fn popup_menu(&mut self, paths: PackedStringArray) {
        let mut models = paths.to_vec();
        models.retain(items::is_model_file);
        if !models.is_empty() {
            let label = Action::MakeItem.label();
            let run = Callable::from_fn(label, move |_| {
                models.iter().for_each(items::make_from_file)
            });
            self.base_mut()
                .add_context_menu_item_ex(label, &run)
                .icon(theme::icon(Action::MakeItem.icon_name()).as_ref())
                .done();
        }
    }
}

pub fn tools_menu() -> Gd<PopupMenu> {
    let mut menu = PopupMenu::new_alloc();
    for action in Action::ALL {
        menu.add_item(action.label());
    }
    on_item_chosen(&mut menu, |index| {
        if let Some(action) = Action::ALL.get(index as usize) {
            action.run(&scene::selected());
        }
    });
    let shown = NodeRef::to(&menu);
    on(&mut menu, "about_to_popup", move || {
        let Some(mut menu) = shown.get() else { return };
        for (index, action) in (0..).zip(Action::ALL) {
            let is_off = !is_possible(action);
            menu.set_item_disabled(index, is_off);
            menu.set_item_tooltip(index, if is_off { action.needs() } else { "" });
        }
    });
    menu
}
