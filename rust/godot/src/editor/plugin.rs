//! Puts the tools into the editor and takes them out again. Godot loads it with the extension.

use godot::classes::editor_context_menu_plugin::ContextMenuSlot;
use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::gizmo::Gizmos;
use super::inspector::RideAndWieldInspector;
use super::item_preview::ItemPreview;
use super::menus::{self, RideAndWieldFileMenu, RideAndWieldSceneMenu};
use super::preview::Preview;
use super::tuning_link::RideAndWieldTuningLink;
use super::watch::Watch;

const MENU: &str = "Ride & Wield";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct RideAndWieldEditor {
    base: Base<EditorPlugin>,
    tools: Option<Tools>,
}

struct Tools {
    watch: Watch,
    gizmos: Gizmos,
    preview: Preview,
    item_preview: ItemPreview,
    file_menu: Gd<RideAndWieldFileMenu>,
    inspector: Gd<RideAndWieldInspector>,
    scene_menu: Gd<RideAndWieldSceneMenu>,
    tuning_link: Gd<RideAndWieldTuningLink>,
}

#[godot_api]
impl IEditorPlugin for RideAndWieldEditor {
    #[func(gd_self)]
    fn enter_tree(mut this: Gd<Self>) {
        let mut plugin: Gd<EditorPlugin> = this.clone().upcast();
        let tools = Tools {
            watch: Watch::start(&plugin),
            gizmos: Gizmos::add_to(&mut plugin),
            preview: Preview::add_to(&mut plugin),
            item_preview: ItemPreview::add_to(&mut plugin),
            file_menu: RideAndWieldFileMenu::new_gd(),
            inspector: RideAndWieldInspector::new_gd(),
            scene_menu: RideAndWieldSceneMenu::new_gd(),
            tuning_link: RideAndWieldTuningLink::new_gd(),
        };
        plugin.add_inspector_plugin(&tools.inspector);
        plugin.add_context_menu_plugin(ContextMenuSlot::SCENE_TREE, &tools.scene_menu);
        plugin.add_context_menu_plugin(ContextMenuSlot::FILESYSTEM, &tools.file_menu);
        plugin.add_debugger_plugin(&tools.tuning_link);
        plugin.add_tool_submenu_item(MENU, &menus::tools_menu());
        this.bind_mut().tools = Some(tools);
    }

    #[func(gd_self)]
    fn exit_tree(mut this: Gd<Self>) {
        let mut plugin: Gd<EditorPlugin> = this.clone().upcast();
        let Some(tools) = this.bind_mut().tools.take() else {
            return;
        };
        plugin.remove_tool_menu_item(MENU);
        plugin.remove_debugger_plugin(&tools.tuning_link);
        plugin.remove_context_menu_plugin(&tools.scene_menu);
        plugin.remove_context_menu_plugin(&tools.file_menu);
        plugin.remove_inspector_plugin(&tools.inspector);
        tools.preview.remove_from(&mut plugin);
        tools.item_preview.remove_from(&mut plugin);
        tools.gizmos.remove_from(&mut plugin);
    }

    /// The tools are taken out while they work: a rider scene's tool scripts may run the main loop.
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        let Some(mut tools) = this.bind_mut().tools.take() else {
            return;
        };
        tools.watch.poll(&mut tools.gizmos);
        tools.preview.poll(delta);
        tools.item_preview.poll(delta as f32);
        this.bind_mut().tools = Some(tools);
    }
}
