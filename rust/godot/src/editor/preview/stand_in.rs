//! The rider of the preview: an instance of the character that is no part of the open one.

use godot::classes::base_material_3d::StencilMode;
use godot::classes::node::ProcessMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{MeshInstance3D, SubViewport};
use godot::prelude::*;

use crate::editor::character::{self, NO_CHARACTER, Source};
use crate::editor::gizmo::sketch::{self, Sketch};
use crate::editor::scene;
use crate::engine::node_ref::{NodeRef, descendants};
use crate::mount::RiderComponent;
use crate::mount::animation::rider_model::RiderModel;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::setup;

const HIDDEN_TINT: Color = Color::from_rgba(0.05, 0.25, 0.9, 0.5);

pub struct StandIn {
    _stage: Stage,
    pub component: Gd<RiderComponent>,
    pub rider_model: RiderModel,
    pub rider_shape: RiderShape,
    /// Says so if it is no humanoid.
    pub problem: Option<String>,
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
    pub fn new(source: &Source, parent: &mut Node) -> Result<Self, &'static str> {
        let mut root = source.instantiate()?;
        show_through_walls(&root);
        let mut viewport = SubViewport::new_alloc();
        viewport.set_name("TransitionPreview");
        viewport.set_update_mode(UpdateMode::DISABLED);
        viewport.set_process_mode(ProcessMode::DISABLED);
        viewport.add_child(&root);
        let stage = Stage(NodeRef::to(&viewport));
        parent
            .add_child_ex(&viewport)
            .force_readable_name(true)
            .done();

        let own = scene::of_class(&root, "RiderComponent").into_iter().next();
        let component = match own.and_then(|node| node.try_cast().ok()) {
            Some(component) => component,
            None => {
                let model = root.clone().try_cast().map_err(|_| NO_CHARACTER)?;
                let component = character::new_rider(&model);
                root.add_child(&component);
                component
            }
        };
        let actor = setup::actor_of(&component).ok_or(NO_CHARACTER)?;
        let rider_model = RiderModel::of(&component, &actor);
        let rider_shape = RiderShape::measure(&component, actor)
            .ok_or("The rider's scale is zero. Set it to 1 in the rider's scene.")?;
        let mut trail = MeshInstance3D::new_alloc();
        trail.set_material_override(&sketch::material(1.0, true));
        viewport.add_child(&trail);
        let rig = rider_model.rig.as_deref();
        Ok(Self {
            _stage: stage,
            problem: character::humanoid_problem(&source.name(), rig),
            on_foot: character::stand_idle(
                &rider_model.body,
                rig,
                &rider_model.playback(false),
                rider_model.component,
            ),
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

/// Tints the rider where something hides it, as a closed cab would.
fn show_through_walls(root: &Gd<Node>) {
    let mut tint = sketch::material(0.0, false);
    tint.set_stencil_mode(StencilMode::XRAY);
    tint.set_stencil_effect_color(HIDDEN_TINT);
    for mut mesh in
        descendants::<MeshInstance3D>(root).filter(|it| it.get_material_overlay().is_none())
    {
        mesh.set_material_overlay(&tint);
    }
}
