//! Tells apart the skeletons of a model that a RetargetModifier3D drives.
//!
//! Such a model has a skeleton that is animated, under it the modifier, and under that the skeleton
//! that the meshes are skinned to. A modifier of the lower one that writes to the upper one makes
//! the two update each other for ever. So the upper one is posed, and the lower one is read.

use godot::classes::{Animation, MeshInstance3D, RetargetModifier3D, Skeleton3D};
use godot::prelude::*;

use super::body::node_part;
use crate::engine::node_ref::ancestors;

fn modifier_over(skeleton: &Gd<Skeleton3D>) -> Option<Gd<RetargetModifier3D>> {
    skeleton.get_parent()?.try_cast().ok()
}

fn source_of(skeleton: &Gd<Skeleton3D>) -> Option<Gd<Skeleton3D>> {
    modifier_over(skeleton)?.get_parent()?.try_cast().ok()
}

/// The skeleton, the one that drives it, and so on to the top.
pub fn chain(skeleton: &Gd<Skeleton3D>) -> impl Iterator<Item = Gd<Skeleton3D>> + use<> {
    std::iter::successors(Some(skeleton.clone()), source_of)
}

/// The skeleton to pose in order to move this one. Usually that is this one.
pub fn posed(skeleton: &Gd<Skeleton3D>) -> Gd<Skeleton3D> {
    chain(skeleton).last().unwrap_or_else(|| skeleton.clone())
}

/// The skeleton that shows this one's pose: of it and those that it drives, the largest that has a
/// visible mesh. Where none has, the lowest.
pub fn skinned(skeleton: &Gd<Skeleton3D>) -> Gd<Skeleton3D> {
    let (mut all, mut next) = (vec![skeleton.clone()], 0);
    while let Some(source) = all.get(next).cloned() {
        for modifier in children::<RetargetModifier3D>(&source) {
            all.extend(children::<Skeleton3D>(&modifier));
        }
        next += 1;
    }
    if all.len() == 1 {
        return skeleton.clone();
    }
    let rank = |it: &Gd<Skeleton3D>| {
        let has_mesh = children::<MeshInstance3D>(it).any(|mesh| mesh.is_visible());
        let depth = if has_mesh { 0 } else { chain(it).count() };
        (has_mesh, depth, it.get_bone_count())
    };
    let best = all.into_iter().rev().max_by_key(rank);
    best.unwrap_or_else(|| skeleton.clone())
}

/// Whether a modifier over the skeleton leaves it its own proportions, so that its joints are not
/// where those of the posed skeleton are.
pub fn has_own_proportions(skeleton: &Gd<Skeleton3D>) -> bool {
    let mut modifiers = chain(skeleton).filter_map(|it| modifier_over(&it));
    modifiers.any(|modifier| !modifier.is_using_global_pose())
}

/// Whether `node` is a skeleton that drives this one.
pub fn drives(node: &Gd<Node>, skeleton: &Gd<Skeleton3D>) -> bool {
    (chain(skeleton).skip(1)).any(|source| source.instance_id() == node.instance_id())
}

/// Whether the clip keys a skeleton that drives this one.
pub fn keys_source_of(clip: &Animation, skeleton: &Gd<Skeleton3D>) -> bool {
    if source_of(skeleton).is_none() {
        return false;
    }
    let leads_to_source = |path: NodePath| {
        let mut nodes =
            ancestors(skeleton.clone().upcast()).filter_map(|root| root.get_node_or_null(&path));
        nodes.any(|node| drives(&node, skeleton))
    };
    (0..clip.get_track_count()).any(|track| leads_to_source(node_part(&clip.track_get_path(track))))
}

fn children<T: Inherits<Node>>(parent: &Node) -> impl Iterator<Item = Gd<T>> + use<T> {
    let all: Vec<_> = parent.get_children().iter_shared().collect();
    all.into_iter().filter_map(|child| child.try_cast().ok())
}
