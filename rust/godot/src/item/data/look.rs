//! The part of an item's config that can be tuned while the game runs.

use godot::classes::PackedScene;
use godot::prelude::*;
use ride_and_wield_core::item::config::number_problem;
use ride_and_wield_core::view::lens::{FOV_RANGE, LensOverride, SCALE_RANGE};

use super::item::NativeFirstPersonItemConfig as Config;
use crate::engine::convert::rigid;

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub first_person_transform: Transform3D,
    pub world_transform: Transform3D,
    pub linked_layer: Option<Gd<PackedScene>>,
    pub override_fov: bool,
    pub first_person_fov: f64,
    pub override_scale: bool,
    pub first_person_scale: f64,
    pub override_scope: i32,
}

impl Look {
    pub fn lens(&self) -> LensOverride {
        LensOverride {
            fov: self.override_fov.then_some(self.first_person_fov),
            scale: self.override_scale.then_some(self.first_person_scale),
            is_item_only: self.override_scope == Config::SCOPE_ITEM_ONLY,
        }
    }

    /// Copies each value that changed from `before` to `after`, and leaves the others as they are.
    pub fn follow(&mut self, before: &Self, after: &Self) {
        macro_rules! follow {
            ($($field:ident),*) => {$(
                if before.$field != after.$field {
                    self.$field.clone_from(&after.$field);
                }
            )*};
        }
        follow!(
            first_person_transform,
            world_transform,
            linked_layer,
            override_fov,
            first_person_fov,
            override_scale,
            first_person_scale,
            override_scope
        );
    }

    pub fn transform_problems(&self) -> Vec<String> {
        [
            ("first_person_transform", self.first_person_transform),
            ("world_transform", self.world_transform),
        ]
        .into_iter()
        .filter(|(_, transform)| !transform.is_finite() || rigid(*transform).is_none())
        .map(|(field, _)| {
            format!(
                "{field} is flat or not finite. Give it finite numbers and a scale that is not 0."
            )
        })
        .collect()
    }

    pub fn lens_problems(&self) -> Vec<String> {
        let lens = self.lens();
        let fov = lens
            .fov
            .and_then(|fov| number_problem("first_person_fov", fov, FOV_RANGE));
        let scale = lens
            .scale
            .and_then(|scale| number_problem("first_person_scale", scale, SCALE_RANGE));
        fov.into_iter().chain(scale).collect()
    }
}
