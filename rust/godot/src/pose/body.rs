//! Finds what animates an actor: its skeleton, its mixer, and the node that clips' paths start from.

use godot::classes::{Animation, AnimationMixer, AnimationTree, Skeleton3D};
use godot::prelude::*;

use super::retarget;
use crate::engine::actor::{ActorKind, components_of, is_actor, is_actor_of_kind};
use crate::engine::node_ref::{NodeRef, ancestors};

/// The animated parts of an actor. Either may be missing, or be freed later.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Body {
    pub actor: NodeRef<Node>,
    /// The one to pose, which in a retargeted model is not the one that is seen.
    pub skeleton: NodeRef<Skeleton3D>,
    pub mixer: NodeRef<AnimationMixer>,
}

impl Body {
    /// Looks under the actor for whichever part is not given.
    pub fn find(
        actor: &Gd<Node>,
        skeleton: Option<Gd<Skeleton3D>>,
        mixer: Option<Gd<AnimationMixer>>,
    ) -> Self {
        let parts = match (&skeleton, &mixer) {
            (Some(_), Some(_)) => Vec::new(),
            _ => own_nodes(actor),
        };
        // Hats, capes and weapons have skeletons too, with fewer bones than the body.
        let skeleton = skeleton
            .or_else(|| of_class::<Skeleton3D>(&parts).min_by_key(|found| -found.get_bone_count()))
            .map(|found| retarget::posed(&found));
        let mixer = mixer.or_else(|| best_mixer(&parts, skeleton.as_ref()));
        Self {
            actor: NodeRef::to(actor),
            skeleton: skeleton.into(),
            mixer: mixer.into(),
        }
    }

    /// The body that a skeleton belongs to, going by the nearest mixer above it.
    pub fn around(skeleton: &Gd<Skeleton3D>) -> Self {
        let mixer = ancestors(skeleton.clone().upcast()).find_map(|ancestor| {
            let children: Vec<_> = ancestor.get_children().iter_shared().collect();
            best_mixer(&children, Some(skeleton)).filter(|mixer| reaches(mixer, skeleton))
        });
        Self {
            actor: skeleton.get_owner().or(skeleton.get_parent()).into(),
            skeleton: NodeRef::to(skeleton),
            mixer: mixer.into(),
        }
    }

    /// The skeleton that meshes and items follow.
    pub fn skinned(&self) -> Option<Gd<Skeleton3D>> {
        self.skeleton.get().as_ref().map(retarget::skinned)
    }

    /// The clip of this name in the body's own mixer.
    pub fn animation(&self, name: &StringName) -> Option<Gd<Animation>> {
        let mixer = self.mixer.get().filter(|mixer| mixer.has_animation(name))?;
        mixer.get_animation(name)
    }

    /// The names of the clips in the body's own mixer.
    pub fn animation_names(&self) -> Vec<String> {
        let names = self.mixer.get().map(|mixer| mixer.get_animation_list());
        let names = names.unwrap_or_default();
        names.as_slice().iter().map(GString::to_string).collect()
    }

    /// The node that the paths of `clip` start from: the mixer's root, or with no mixer, the node
    /// of the actor from which most of them lead somewhere.
    pub fn root_for(&self, clip: &Gd<Animation>) -> Option<Gd<Node>> {
        if let Some(root) = self.mixer.get().as_ref().and_then(root_of) {
            return Some(root);
        }
        let actor = self.actor.get()?;
        let mut paths: Vec<NodePath> = Vec::new();
        for track in 0..clip.get_track_count() {
            let path = node_part(&clip.track_get_path(track));
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let misses = |root: &Gd<Node>| paths.iter().filter(|path| !root.has_node(*path)).count();
        own_nodes(&actor).into_iter().min_by_key(misses)
    }
}

/// A track's path without its bone or property.
pub fn node_part(path: &NodePath) -> NodePath {
    match path.get_concatenated_names() {
        names if names.is_empty() => NodePath::from("."),
        names => NodePath::from(&names),
    }
}

/// The actor and what lies under it, nearest first, leaving out other actors.
fn own_nodes(actor: &Gd<Node>) -> Vec<Gd<Node>> {
    let nodes = nodes_except(actor, |child| is_other_actor(child, actor));
    let has_skeleton = of_class::<Skeleton3D>(&nodes).next().is_some();
    if has_skeleton || is_actor_of_kind(actor, &[ActorKind::ItemHolder]) {
        return nodes;
    }
    // The actor's own model may be the one that has the item component.
    nodes_except(actor, |child| {
        is_other_actor(child, actor) && is_actor_of_kind(child, &ActorKind::MOVING)
    })
}

fn nodes_except(actor: &Gd<Node>, is_left_out: impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let mut nodes = vec![actor.clone()];
    let mut next = 0;
    while let Some(children) = nodes.get(next).map(|node| node.get_children()) {
        nodes.extend(children.iter_shared().filter(|child| !is_left_out(child)));
        next += 1;
    }
    nodes
}

/// A node stays a part of `actor` if only `actor`'s own components name it: a character's item
/// component may have the character's model as its actor.
fn is_other_actor(node: &Gd<Node>, actor: &Gd<Node>) -> bool {
    is_actor(node)
        && components_of(node).any(|(_, component)| component.get_parent().as_ref() != Some(actor))
}

fn of_class<T: Inherits<Node>>(nodes: &[Gd<Node>]) -> impl Iterator<Item = Gd<T>> {
    nodes.iter().filter_map(|node| node.clone().try_cast().ok())
}

fn best_mixer(nodes: &[Gd<Node>], skeleton: Option<&Gd<Skeleton3D>>) -> Option<Gd<AnimationMixer>> {
    // A tree lists the clips of the player that feeds it, and it is the one with the root motion.
    of_class::<AnimationMixer>(nodes).min_by_key(|mixer| {
        (
            skeleton.is_some_and(|skeleton| !reaches(mixer, skeleton)),
            std::cmp::Reverse(mixer.get_animation_list().len()),
            mixer.clone().try_cast::<AnimationTree>().is_err(),
        )
    })
}

fn root_of(mixer: &Gd<AnimationMixer>) -> Option<Gd<Node>> {
    mixer.get_node_or_null(&mixer.get_root_node())
}

fn reaches(mixer: &Gd<AnimationMixer>, skeleton: &Gd<Skeleton3D>) -> bool {
    root_of(mixer).is_some_and(|root| ancestors(skeleton.clone().upcast()).any(|node| node == root))
}
