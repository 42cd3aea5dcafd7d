//! Links a game's layer scene to a skeleton, fades it, and frees that same instance.

use std::fmt;

use godot::classes::{ClassDb, PackedScene, Skeleton3D, SkeletonModifier3D, Tween};
use godot::prelude::*;

use super::order::{self, Stage};
use crate::engine::nesting;
use crate::engine::node_ref::NodeRef;

/// Why a scene cannot be a layer. The text follows the name of the property that holds the scene.
#[derive(Debug)]
pub struct LayerProblem {
    root_class: Option<String>,
}

impl fmt::Display for LayerProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.root_class {
            Some(class) => write!(formatter, "is a scene whose root is a {class}. ")?,
            None => formatter.write_str("is an empty scene. ")?,
        }
        formatter.write_str("Make its root a PoseLayer3D or another SkeletonModifier3D.")
    }
}

/// What is wrong with a layer scene, as far as can be told without instantiating it.
pub fn problem_with(scene: &Gd<PackedScene>) -> Option<LayerProblem> {
    let Some(state) = scene.get_state().filter(|state| state.get_node_count() > 0) else {
        return Some(LayerProblem { root_class: None });
    };
    // An inherited scene does not name its root's class.
    let class = state.get_node_type(0);
    let is_wrong =
        !class.is_empty() && !ClassDb::singleton().is_parent_class(&class, "SkeletonModifier3D");
    is_wrong.then(|| LayerProblem {
        root_class: Some(class.to_string()),
    })
}

/// An instance of a layer scene. Dropping this frees it at once.
pub struct LinkedLayer {
    node: NodeRef<SkeletonModifier3D>,
    fade_in: Option<Gd<Tween>>,
}

impl LinkedLayer {
    /// Fades in to the influence that the scene was saved with. Runs the scene's scripts.
    pub fn link(
        skeleton: &Gd<Skeleton3D>,
        scene: &Gd<PackedScene>,
        stage: Stage,
        fade_seconds: f64,
    ) -> Result<Self, LayerProblem> {
        let root = scene
            .can_instantiate()
            .then(|| scene.instantiate())
            .flatten();
        let root = root.ok_or(LayerProblem { root_class: None })?;
        let mut modifier = root.try_cast::<SkeletonModifier3D>().map_err(|root| {
            let root_class = Some(root.get_class().to_string());
            root.free();
            LayerProblem { root_class }
        })?;
        let mut layer = Self {
            node: NodeRef::to(&modifier),
            fade_in: None,
        };
        if skeleton.is_instance_valid()
            && nesting::admit(&modifier.clone().upcast(), scene, skeleton.clone().upcast())
        {
            order::insert(skeleton, &modifier, stage);
        }
        if layer.node.in_tree().is_some() && is_fade(fade_seconds) {
            let influence = modifier.get_influence();
            modifier.set_influence(0.0);
            layer.fade_in = Some(fade(&mut modifier, influence, fade_seconds));
        }
        Ok(layer)
    }

    /// `None` if the game has freed it.
    pub fn node(&self) -> Option<Gd<SkeletonModifier3D>> {
        self.node.get()
    }

    /// Fades the layer out from its present influence, then frees it.
    pub fn unlink(mut self, fade_seconds: f64) {
        if let Some(mut tween) = self.fade_in.take() {
            tween.kill();
        }
        if let Some(mut modifier) = self.node.in_tree().filter(|_| is_fade(fade_seconds)) {
            let free = modifier.callable("queue_free");
            fade(&mut modifier, 0.0, fade_seconds).tween_callback(&free);
            self.node = NodeRef::default();
        }
    }
}

impl Drop for LinkedLayer {
    fn drop(&mut self) {
        if let Some(modifier) = self.node() {
            order::discard(&modifier);
        }
    }
}

fn is_fade(seconds: f64) -> bool {
    seconds > 0.0 && seconds.is_finite()
}

/// The tween is bound to the modifier, so it pauses and dies with it.
fn fade(modifier: &mut Gd<SkeletonModifier3D>, to: f32, seconds: f64) -> Gd<Tween> {
    let mut tween = modifier.create_tween();
    tween.set_trans(godot::classes::tween::TransitionType::SINE);
    tween.tween_property(&*modifier, "influence", &to.to_variant(), seconds);
    tween
}
