//! The rider of the preview: an instance of the chosen scene that is no part of the open one.

use godot::classes::node::ProcessMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{AnimationMixer, MeshInstance3D, PackedScene, SubViewport};
use godot::prelude::*;

use crate::editor::gizmo::sketch::{self, Sketch};
use crate::editor::scene;
use crate::engine::node_ref::NodeRef;
use crate::mount::RiderComponent;
use crate::mount::animation::rider_model::RiderModel;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::setup;
use crate::pose::clip_player::ClipPlayer;

pub struct StandIn {
    _stage: Stage,
    pub component: Gd<RiderComponent>,
    pub rider_model: RiderModel,
    pub rider_shape: RiderShape,
    /// The bones' poses on foot, which every scrubbed frame starts from.
    on_foot: Vec<Transform3D>,
    trail: Gd<MeshInstance3D>,
}

/// A viewport that is never drawn. It shares the editor's 3D world, so the rider shows in the open
/// scene, while the rider's cameras and HUD have nothing to take over.
struct Stage(NodeRef<SubViewport>);

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(mut viewport) = self.0.get() {
            viewport.queue_free();
        }
    }
}

impl StandIn {
    pub fn new(rider_scene: &PackedScene, parent: &mut Node) -> Result<Self, &'static str> {
        const NOT_A_RIDER: &str =
            "That scene has no rider. Choose a character whose root is a Node3D.";
        let root = rider_scene
            .can_instantiate()
            .then(|| rider_scene.instantiate());
        let mut root = root.flatten().ok_or(NOT_A_RIDER)?;
        quieten(&root);
        let mut viewport = SubViewport::new_alloc();
        viewport.set_name("TransitionPreview");
        viewport.set_update_mode(UpdateMode::DISABLED);
        viewport.set_process_mode(ProcessMode::DISABLED);
        viewport.add_child(&root);
        let stage = Stage(NodeRef::to(&viewport));
        parent.add_child(&viewport);

        let own = scene::of_class(&root, "RiderComponent").into_iter().next();
        let component = match own.and_then(|node| node.try_cast().ok()) {
            Some(component) => component,
            None => {
                let model = root.clone().try_cast().map_err(|_| NOT_A_RIDER)?;
                let mut component = RiderComponent::new_alloc();
                component.bind_mut().facing =
                    setup::rig_facing(&model, None, &Default::default()).unwrap_or_default();
                root.add_child(&component);
                component
            }
        };
        let actor = setup::actor_of(&component).ok_or(NOT_A_RIDER)?;
        let rider_model = RiderModel::of(&component, &actor);
        let rider_shape = RiderShape::measure(&component, actor)
            .ok_or("The rider's scale is zero. Set it to 1 in the rider's scene.")?;
        let mut trail = MeshInstance3D::new_alloc();
        trail.set_material_override(&sketch::material(1.0, true));
        viewport.add_child(&trail);
        Ok(Self {
            _stage: stage,
            on_foot: idle_pose(&rider_model),
            component,
            rider_model,
            rider_shape,
            trail,
        })
    }

    /// A tool script in the rider's scene may free any part of it.
    pub fn is_whole(&self) -> bool {
        self.component.is_instance_valid()
            && self.rider_shape.actor().is_instance_valid()
            && self.rider_shape.actor().is_inside_tree()
            && self.trail.is_instance_valid()
    }

    pub fn stand(&self) {
        if let Some(mut skeleton) = self.rider_model.body.skeleton.get() {
            for (bone, pose) in (0..skeleton.get_bone_count()).zip(&self.on_foot) {
                skeleton.set_bone_pose(bone, *pose);
            }
        }
    }

    pub fn show_trail(&mut self, trail: &Sketch) {
        if let Some(mesh) = trail.lines_mesh() {
            self.trail.set_mesh(&mesh);
        }
    }
}

/// Stops what would play by itself or change the look of the open scene.
fn quieten(root: &Gd<Node>) {
    for (class, property, value) in [
        ("AnimationMixer", "active", false.to_variant()),
        ("AudioStreamPlayer", "autoplay", false.to_variant()),
        ("AudioStreamPlayer3D", "autoplay", false.to_variant()),
        ("WorldEnvironment", "environment", Variant::nil()),
    ] {
        for mut node in scene::of_class(root, class) {
            node.set(property, &value);
        }
    }
}

/// The first frame of the rider's idle clip stands for the game's own animation.
fn idle_pose(rider_model: &RiderModel) -> Vec<Transform3D> {
    let idle = |mixer: Gd<AnimationMixer>| {
        let names = mixer.get_animation_list();
        let idles = names
            .as_slice()
            .iter()
            .filter(|name| name.to_lower().contains("idle"));
        rider_model
            .body
            .animation(&StringName::from(idles.min_by_key(|name| name.len())?))
    };
    let playback = rider_model.playback(false);
    let mut player = ClipPlayer::default();
    let clip = rider_model.body.mixer.get().and_then(idle);
    if clip.is_some_and(|clip| player.load(&rider_model.body, &clip, &playback).is_ok()) {
        player.apply(rider_model.component, 0.0, 1.0);
    }
    let skeleton = rider_model.body.skeleton.get().into_iter();
    skeleton
        .flat_map(|skeleton| {
            (0..skeleton.get_bone_count()).map(move |bone| skeleton.get_bone_pose(bone))
        })
        .collect()
}
