//! What a component says about its character's rig: the way that it faces, and its bone map.

use glam::Vec3;
use godot::classes::{BoneMap, Engine, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::Hints;

use super::retarget;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn_once;

const NO_PROFILE: &str = "bone_map has no profile, so it is ignored. Set its profile to a SkeletonProfileHumanoid, fill in its bones and assign it again.";

#[derive(Clone, Default, PartialEq)]
pub struct RigSettings {
    /// The node whose -Z the character faces along, or with `faces_plus_z` its +Z.
    pub front: NodeRef<Node>,
    pub faces_plus_z: bool,
    /// The game may be turning a child of `front`, so the facing must not overrule a sound rig.
    pub is_facing_assumed: bool,
    /// From [`entries_of`].
    pub bone_map: Vec<(String, GString)>,
    /// From [`lacks_profile`].
    pub map_lacks_profile: bool,
}

pub fn lacks_profile(bone_map: Option<&Gd<BoneMap>>) -> bool {
    bone_map.is_some_and(|map| map.get_profile().is_none())
}

/// Each role that the map fills, with the name of its bone.
pub fn entries_of(bone_map: Option<&Gd<BoneMap>>) -> Vec<(String, GString)> {
    let Some((map, profile)) = bone_map.and_then(|map| Some((map, map.get_profile()?))) else {
        return Vec::new();
    };
    let roles = (0..profile.get_bone_size()).map(|index| profile.get_bone_name(index));
    roles
        .filter(|role| !role.is_empty())
        .map(|role| {
            (
                role.to_string(),
                GString::from(&map.get_skeleton_bone_name(&role)),
            )
        })
        .filter(|(_, bone)| !bone.is_empty())
        .collect()
}

impl RigSettings {
    /// For a character that is taken to face as the actor does.
    pub fn assumed(actor: NodeRef<Node>) -> Self {
        Self {
            front: actor,
            is_facing_assumed: true,
            ..Self::default()
        }
    }

    pub(super) fn hints_for(&self, skeleton: &Gd<Skeleton3D>) -> Hints {
        let roles = (self.bone_map.iter())
            .filter_map(|(role, name)| Some((role.clone(), mapped_bone(skeleton, role, name)?)));
        Hints {
            forward: self.forward_in(skeleton),
            is_forward_assumed: self.is_facing_assumed,
            roles: roles.collect(),
        }
    }

    /// Rounded to an axis, so that characters of one kind share a rig however they are turned.
    fn forward_in(&self, skeleton: &Gd<Skeleton3D>) -> Option<Vec3> {
        let front = self.front.get()?;
        (front.is_ancestor_of(skeleton)).then_some(())?;
        let ahead = if self.faces_plus_z {
            Vec3::Z
        } else {
            Vec3::NEG_Z
        };
        let front_from_skeleton = ancestor_from(skeleton, self.front).to_core();
        let forward = (front_from_skeleton.inverse().transform_vector3(ahead)).try_normalize()?;
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        axes.into_iter().find(|axis| axis.dot(forward) > 0.9)
    }

    /// Warns once in a running game. The editor shows a configuration warning instead.
    pub fn warn_of_bone_map<T: Inherits<Node>>(
        &self,
        component: &Gd<T>,
        skeleton: NodeRef<Skeleton3D>,
    ) {
        let problem = match skeleton.get() {
            Some(skeleton) => self.bone_map_problem(&skeleton),
            None => self.map_lacks_profile.then(|| NO_PROFILE.into()),
        };
        if let Some(problem) = problem.filter(|_| !Engine::singleton().is_editor_hint()) {
            warn_once(component, problem);
        }
    }

    /// The warning for a bone map that has no profile, or names bones which the model lacks.
    pub fn bone_map_problem(&self, skeleton: &Gd<Skeleton3D>) -> Option<String> {
        if self.bone_map.is_empty() {
            return self.map_lacks_profile.then(|| NO_PROFILE.into());
        }
        let skinned = retarget::skinned(skeleton);
        let mut missing = self.bone_map.iter().filter(|(role, name)| {
            (mapped_bone(skeleton, role, name).or(mapped_bone(&skinned, role, name))).is_none()
        });
        let (role, name) = missing.next()?;
        let others = match missing.count() {
            0 => String::new(),
            count => format!(", and {count} more like it"),
        };
        Some(format!(
            "bone_map gives {role} the bone \"{name}\", which the skeleton does not have{others}. Use a map that was made for this model, or clear those entries."
        ))
    }
}

/// A model that was imported with the map has its bones renamed to their roles.
fn mapped_bone(skeleton: &Skeleton3D, role: &str, name: &GString) -> Option<usize> {
    let found = |index: i32| usize::try_from(index).ok();
    found(skeleton.find_bone(name)).or_else(|| found(skeleton.find_bone(role)))
}

/// The skeleton's transform in the frame of a node above it. Neither need be in the tree.
pub fn ancestor_from(skeleton: &Gd<Skeleton3D>, ancestor: NodeRef<Node>) -> Transform3D {
    let ancestor = ancestor.get();
    let lineage = std::iter::successors(Some(skeleton.clone().upcast::<Node3D>()), |node| {
        node.get_parent()?.try_cast().ok()
    });
    let below = lineage.take_while(|node| Some(node.clone().upcast()) != ancestor);
    below.fold(Transform3D::IDENTITY, |inner, node| {
        node.get_transform() * inner
    })
}

/// Whether a negative scale on the node or above it exchanges its left and right.
pub fn is_mirrored(node: &Node3D) -> bool {
    node.is_inside_tree() && node.get_global_basis().determinant() < 0.0
}
