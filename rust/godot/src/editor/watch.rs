//! Notices edits to the open scene, and refreshes the warnings and gizmos that follow from them.
//!
//! A seat's warnings and gizmo depend on other nodes and on nested resources, so no setter could
//! tell when they are stale. Every edit passes through the undo history or the tree instead.

use std::cell::Cell;
use std::collections::HashSet;

use godot::classes::{EditorInterface, EditorPlugin, ProjectSettings};
use godot::prelude::*;

use super::gizmo::Gizmos;
use super::scene::{self, Mount};
use crate::engine::node_ref::{NodeRef, object_in};

/// A level may hold hundreds of mounts, and an edit must not wait for all of them.
const NODES_PER_FRAME: usize = 16;

thread_local! {
    static REVISION: Cell<u64> = const { Cell::new(0) };
    static IS_EDITED: Cell<bool> = const { Cell::new(true) };
}

/// Goes up whenever the scene, a resource in it or the selection may have changed.
pub fn revision() -> u64 {
    REVISION.get()
}

/// Has everything refreshed in the next frame.
pub fn note_edit() {
    IS_EDITED.set(true);
}

pub struct Watch {
    connections: Vec<(Gd<Object>, &'static str, Callable)>,
    /// A drag in the viewport reaches the undo history only when it ends.
    selected_places: Vec<(InstanceId, Transform3D)>,
    /// The nodes that have not been refreshed since the last edit.
    waiting: Vec<NodeRef<Node>>,
}

impl Watch {
    pub fn start(plugin: &Gd<EditorPlugin>) -> Self {
        let editor = EditorInterface::singleton();
        let edit = Callable::from_fn("note_edit", |_| note_edit());
        // The editor's own controls come and go in the same tree.
        let tree_edit = Callable::from_fn("note_tree_edit", |arguments| {
            let node = arguments.first().and_then(|node| object_in::<Node>(node));
            if !IS_EDITED.get() && node.is_some_and(|node| node.is_part_of_edited_scene()) {
                IS_EDITED.set(true);
            }
        });
        let history = plugin.get_undo_redo().map(Gd::upcast::<Object>);
        let tree = Some(plugin.get_tree().upcast::<Object>());
        let sources = [
            (history.clone(), "history_changed", &edit),
            (history, "version_changed", &edit),
            (tree.clone(), "node_added", &tree_edit),
            (tree.clone(), "node_removed", &tree_edit),
            (tree, "node_renamed", &tree_edit),
            (Some(plugin.clone().upcast()), "scene_changed", &edit),
            (
                Some(ProjectSettings::singleton().upcast()),
                "settings_changed",
                &edit,
            ),
            (
                editor.get_inspector().map(Gd::upcast),
                "property_edited",
                &edit,
            ),
            (
                editor.get_selection().map(Gd::upcast),
                "selection_changed",
                &edit,
            ),
            (
                editor.get_resource_filesystem().map(Gd::upcast),
                "filesystem_changed",
                &edit,
            ),
        ];
        let connect = |(source, signal, callable): (Option<Gd<Object>>, _, &Callable)| {
            let mut source = source?;
            super::signals::connect(&mut source, signal, callable);
            Some((source, signal, callable.clone()))
        };
        Self {
            connections: sources.into_iter().filter_map(connect).collect(),
            selected_places: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Call it once a frame.
    pub fn poll(&mut self, gizmos: &mut Gizmos) {
        let selected = scene::selected();
        let place = |node: &Gd<Node>| {
            let node = node.clone().try_cast::<Node3D>().ok()?;
            Some((node.instance_id(), node.get_global_transform()))
        };
        let places: Vec<_> = selected.iter().filter_map(place).collect();
        let is_dragged = places != self.selected_places;
        self.selected_places = places;
        let is_edited = IS_EDITED.take();
        if is_edited {
            gizmos.prune();
            let nodes = scene::root().map(|root| scene::addon_nodes(&root));
            self.waiting = nodes.iter().flatten().map(NodeRef::to).collect();
        }
        if is_edited || is_dragged {
            for node in near(&selected) {
                gizmos.refresh(&node, &selected);
            }
            REVISION.set(REVISION.get() + 1);
        }
        let later = self.waiting.len().saturating_sub(NODES_PER_FRAME);
        for mut node in self
            .waiting
            .drain(later..)
            .filter_map(|node| node.in_tree())
        {
            gizmos.refresh(&node, &selected);
            node.update_configuration_warnings();
        }
    }
}

/// The parts of the selected mounts, whose gizmos must not lag behind a drag.
fn near(selected: &[Gd<Node>]) -> Vec<Gd<Node>> {
    let mounts = selected.iter().filter_map(Mount::around);
    let actors: HashSet<_> = mounts.map(|mount| mount.actor.upcast()).collect();
    actors.iter().flat_map(scene::addon_nodes).collect()
}

impl Drop for Watch {
    fn drop(&mut self) {
        for (source, signal, callable) in &mut self.connections {
            if source.is_instance_valid() {
                source.disconnect(*signal, callable);
            }
        }
    }
}
