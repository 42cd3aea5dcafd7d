//! Reads a config's properties into the values that the display works with.

use godot::classes::{Mesh, PackedScene};
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;
use ride_and_wield_core::item::config::{AutomaticOverlay, pair_problems};

use super::NativeFirstPersonItemConfig;
use crate::engine::node_ref::filled_slots;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::custom_graph::CustomGraph;
use crate::item::data::edits;
use crate::item::data::feel::ItemFeel;
use crate::item::data::look::Look;

/// What one of an item's two models is made from.
#[derive(Clone, PartialEq)]
pub enum Content {
    Mesh(Gd<Mesh>),
    Scene(Gd<PackedScene>),
}

/// All the values that the display reads from a config. Comparing two readings reveals an edit.
#[derive(PartialEq)]
pub struct Reading {
    models: [Option<Content>; 2],
    overlay: OverlayMode,
    pub look: Look,
    handling: Handling,
    feel: Option<Gd<ItemFeel>>,
}

#[derive(PartialEq)]
pub enum OverlayMode {
    Automatic(Box<AutomaticOverlay<ClipSource>>),
    Custom(CustomGraph),
    Unknown(String),
}

impl NativeFirstPersonItemConfig {
    /// How a warning refers to this item.
    pub fn label(&self) -> String {
        let names = [self.base().get_path(), self.base().get_name()];
        let name = names.into_iter().find(|name| !name.is_empty());
        name.map_or("the item".into(), |name| format!("the item {name}"))
    }

    pub fn mesh_problems(&self) -> Vec<String> {
        let scenes = [
            ("first_person_scene", &self.first_person_scene),
            ("world_scene", &self.world_scene),
        ];
        let meshes = [self.first_person_mesh.is_some(), self.world_mesh.is_some()];
        let mut problems = pair_problems(meshes, scenes.map(|(_, scene)| scene.is_some()));
        for (field, scene) in scenes {
            if scene.as_ref().is_some_and(|scene| !scene.can_instantiate()) {
                problems.push(format!(
                    "{field} is an empty scene. Assign one that has a root node."
                ));
            }
        }
        problems.extend(self.look().transform_problems());
        problems
    }

    /// The first-person model, then the world one.
    pub fn models(&self) -> [Option<Content>; 2] {
        [
            (&self.first_person_mesh, &self.first_person_scene),
            (&self.world_mesh, &self.world_scene),
        ]
        .map(|(mesh, scene)| {
            mesh.clone()
                .map(Content::Mesh)
                .or(scene.clone().map(Content::Scene))
        })
    }

    pub fn overlay(&self) -> OverlayMode {
        match self.overlay_mode {
            Self::OVERLAY_AUTOMATIC => OverlayMode::Automatic(Box::new(AutomaticOverlay {
                fallback: ClipSource::of(&self.fallback_animation, &self.fallback_animation_name),
                poses: filled_slots(&self.held_poses)
                    .map(|(index, entry)| entry.bind().read(index))
                    .collect(),
                weight: self.overlay_blend_weight,
                blend_time: self.overlay_blend_time,
                transition_time: self.held_pose_transition_time,
                solve: self
                    .upper_body_solve
                    .as_ref()
                    .map(|solve| solve.bind().read())
                    .unwrap_or_default(),
                handling: self.handling(),
                off_hand: None,
                is_main_hand_empty: false,
            })),
            Self::OVERLAY_CUSTOM_GRAPH => OverlayMode::Custom(CustomGraph {
                scene: self.custom_overlay_scene.clone(),
                function: self.custom_overlay_function.clone(),
            }),
            mode => OverlayMode::Unknown(format!(
                "overlay_mode is {mode}. Set it to OVERLAY_AUTOMATIC or OVERLAY_CUSTOM_GRAPH."
            )),
        }
    }

    pub fn reading(&self) -> Reading {
        Reading {
            models: self.models(),
            overlay: self.overlay(),
            look: self.look(),
            handling: self.handling(),
            feel: self.feel.clone(),
        }
    }

    pub fn look(&self) -> Look {
        Look {
            first_person_transform: self.first_person_transform,
            world_transform: self.world_transform,
            linked_layer: self.linked_layer.clone(),
            override_fov: self.override_fov,
            first_person_fov: self.first_person_fov,
            override_scale: self.override_scale,
            first_person_scale: self.first_person_scale,
            override_scope: self.override_scope,
        }
    }

    pub fn store_look(&mut self, look: Look) {
        Look {
            first_person_transform: self.first_person_transform,
            world_transform: self.world_transform,
            linked_layer: self.linked_layer,
            override_fov: self.override_fov,
            first_person_fov: self.first_person_fov,
            override_scale: self.override_scale,
            first_person_scale: self.first_person_scale,
            override_scope: self.override_scope,
        } = look;
        edits::note();
    }
}
