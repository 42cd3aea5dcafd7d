//! Runs a game's own overlay scene in place of the automatic held pose.

use godot::classes::Skeleton3D;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use crate::engine::nesting;
use crate::engine::node_ref::NodeRef;
use crate::engine::originals;
use crate::item::data::custom_graph::CustomGraph;
use crate::pose::layer::LinkedLayer;
use crate::pose::order::Stage;

/// An instance of the scene. Dropping this frees it.
pub enum CustomOverlay {
    /// The skeleton runs the modifier for as long as the layer is kept.
    Modifier { _layer: LinkedLayer },
    Function {
        root: NodeRef<Node>,
        name: StringName,
    },
}

impl CustomOverlay {
    /// Runs the scene's scripts. A root with a function goes under `component`.
    pub fn start(
        graph: &CustomGraph,
        skeleton: &Gd<Skeleton3D>,
        component: NodeRef<Node>,
    ) -> Result<Self, String> {
        let root = graph.instantiate()?;
        if let Some(scene) = graph.scene.as_ref().filter(|_| graph.function.is_empty()) {
            root.free();
            return LinkedLayer::link(skeleton, scene, Stage::HeldPose, 0.0)
                .map(|_layer| Self::Modifier { _layer })
                .map_err(|problem| format!("custom_overlay_scene {problem}"));
        }
        let overlay = Self::Function {
            root: NodeRef::to(&root),
            name: graph.function.clone(),
        };
        originals::mark_added(&root);
        if let Some((mut component, scene)) = component.get().zip(graph.scene.as_ref())
            && nesting::admit(&root, scene, component.clone())
        {
            component
                .add_child_ex(&root)
                .internal(InternalMode::BACK)
                .done();
        }
        Ok(overlay)
    }

    pub fn pose(&self, skeleton: &Gd<Skeleton3D>) {
        if let Self::Function { root, name } = self
            && let Some(mut root) = root.get()
        {
            // The engine has already logged whatever went wrong in the game's script.
            let _ = root.try_call(name, &[skeleton.to_variant()]);
        }
    }
}

impl Drop for CustomOverlay {
    fn drop(&mut self) {
        if let Self::Function { root, .. } = self
            && let Some(mut root) = root.get()
        {
            root.queue_free();
        }
    }
}
