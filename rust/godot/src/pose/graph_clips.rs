//! Gives a layer's tree the clips that its graph names, and fades the node properties that they key.
//!
//! The tree is deterministic, as an AnimationTree is by default, so it writes every track of every
//! clip that it has. It gets no other clips, which leaves the rest of the pose alone.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::animation::TrackType;
use godot::classes::{
    Animation, AnimationLibrary, AnimationNode, AnimationNodeAnimation, AnimationTree,
};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::body::{Body, node_part};
use super::private_tree::aim;
use super::property_channel::PropertyChannel;
use super::{retarget, tracks};
use crate::engine::node_ref::{ancestors, object_in};
use crate::engine::signal_watch::SignalWatch;

/// The clip that a mixer takes its tracks' starting values from.
const RESET: &str = "RESET";

pub struct GraphClips {
    pub graph: Gd<AnimationNode>,
    /// `None` for the character's own clips.
    pub library: Option<Gd<AnimationLibrary>>,
    /// Each with the name that it had. Naming another clip emits no signal.
    leaves: Vec<(Gd<AnimationNodeAnimation>, StringName)>,
    is_edited: Arc<AtomicBool>,
    _watch: SignalWatch,
    pub properties: Vec<PropertyChannel>,
    /// Whether clips were emptied because they key a skeleton that drives the layer's own.
    pub keys_source: bool,
}

impl GraphClips {
    /// Replaces the tree's clips. Reading the node properties that they key may run user code.
    pub fn fill(
        tree: &mut Gd<AnimationTree>,
        body: &Body,
        graph: Gd<AnimationNode>,
        library: Option<Gd<AnimationLibrary>>,
    ) -> Self {
        let is_edited = Arc::new(AtomicBool::new(false));
        let flag = is_edited.clone();
        let mut watch = SignalWatch::new(move || flag.store(true, Ordering::Relaxed));
        watch.add(&graph, "tree_changed");
        let nodes = nodes_of(&graph);
        let leaves: Vec<_> = (nodes.iter().cloned())
            .filter_map(|node| node.try_cast::<AnimationNodeAnimation>().ok())
            .map(|leaf| (leaf.clone(), leaf.get_animation()))
            .collect();

        let mut clips = all_clips(body, library.as_ref(), &mut watch);
        let reset = clips.get(RESET).cloned();
        // A node with a script may play any clip.
        if nodes.iter().all(|node| node.get_script().is_none()) {
            let named: HashSet<_> = leaves.iter().map(|(_, name)| name.to_string()).collect();
            clips.retain(|name, _| named.contains(name));
        }
        let mut keys_source = false;
        if let Some(skeleton) = body.skeleton.get() {
            for clip in clips
                .values_mut()
                .filter(|clip| retarget::keys_source_of(clip, &skeleton))
            {
                (*clip, keys_source) = (Animation::new_gd(), true);
            }
        }
        let mut keyed = BTreeMap::new();
        for clip in clips.values() {
            watch.add(clip, "changed");
            for track in (0..clip.get_track_count()).filter(|it| clip.track_is_enabled(*it)) {
                keyed.insert(track_key(clip, track), (clip.clone(), track));
            }
        }
        if let Some(reset) = reset.filter(|_| !clips.contains_key(RESET)) {
            let mut part = Animation::new_gd();
            for track in 0..reset.get_track_count() {
                if keyed.contains_key(&track_key(&reset, track)) {
                    reset.clone().copy_track(track, &part);
                }
            }
            part.set_length(reset.get_length());
            clips.insert(RESET.into(), part);
        }
        replace_libraries(tree, &clips);

        if let Some(mixer) = body.mixer.get() {
            tree.set_root_motion_track(&mixer.get_root_motion_track());
        }
        let mut properties = Vec::new();
        if let Some(root) = best_root(body, keyed.values()) {
            aim(tree, &root);
            let is_on_skeleton = |clip: &Gd<Animation>, track| {
                let node = root.get_node_or_null(&node_part(&clip.track_get_path(track)));
                is_bone_track(clip, track) && node.map(|it| it.instance_id()) == body.skeleton.id()
            };
            for (clip, track) in keyed.values() {
                if root.is_instance_valid() && !is_on_skeleton(clip, *track) {
                    properties.extend(tracks::property(clip, *track, &root));
                }
            }
        }
        Self {
            graph,
            library,
            leaves,
            is_edited,
            _watch: watch,
            properties,
            keys_source,
        }
    }

    /// Whether the graph, a library or one of the clips has changed since `fill`.
    pub fn is_edited(&self) -> bool {
        self.is_edited.load(Ordering::Relaxed)
            || (self.leaves.iter()).any(|(leaf, name)| leaf.get_animation() != *name)
    }

    /// Gives the node properties back. Their setters may be user code.
    pub fn restore(&mut self) {
        (self.properties.iter_mut().rev()).for_each(PropertyChannel::restore);
    }
}

impl Drop for GraphClips {
    fn drop(&mut self) {
        self.restore();
    }
}

/// The graph's nodes at every depth. Every kind of node keeps its children in stored properties.
fn nodes_of(graph: &Gd<AnimationNode>) -> Vec<Gd<AnimationNode>> {
    let (mut nodes, mut next) = (vec![graph.clone()], 0);
    while let Some(node) = nodes.get(next).cloned() {
        for property in node.get_property_list().iter_shared() {
            let usage = property.get_or_nil("usage").try_to::<i64>().unwrap_or(0);
            if usage as u64 & PropertyUsageFlags::STORAGE.ord() != 0 {
                let child = object_in(&node.get(&property.get_or_nil("name").to_string()));
                nodes.extend(child.filter(|child| !nodes.contains(child)));
            }
        }
        next += 1;
    }
    nodes
}

/// The clips of `library`, or else of the character's mixer, by their full names.
fn all_clips(
    body: &Body,
    library: Option<&Gd<AnimationLibrary>>,
    watch: &mut SignalWatch,
) -> BTreeMap<String, Gd<Animation>> {
    let mut libraries = Vec::from_iter(library.map(|library| (String::new(), library.clone())));
    if let Some(mixer) = body.mixer.get().filter(|_| library.is_none()) {
        watch.add(&mixer, "animation_list_changed");
        for name in mixer.get_animation_library_list().iter_shared() {
            let prefix = if name.is_empty() { "" } else { "/" };
            let found = mixer.get_animation_library(&name);
            libraries.extend(found.map(|library| (format!("{name}{prefix}"), library)));
        }
    }
    let mut clips = BTreeMap::new();
    for (prefix, library) in libraries {
        for signal in ["animation_added", "animation_removed", "animation_renamed"] {
            watch.add(&library, signal);
        }
        for name in library.get_animation_list().iter_shared() {
            let clip = library.get_animation(&name);
            clips.extend(clip.map(|clip| (format!("{prefix}{name}"), clip)));
        }
    }
    clips
}

fn replace_libraries(tree: &mut Gd<AnimationTree>, clips: &BTreeMap<String, Gd<Animation>>) {
    for name in tree.get_animation_library_list().iter_shared() {
        tree.remove_animation_library(&name);
    }
    let mut libraries = BTreeMap::new();
    for (name, clip) in clips {
        let (library, name) = name.split_once('/').unwrap_or(("", name));
        let library = (libraries.entry(library)).or_insert_with(AnimationLibrary::new_gd);
        library.add_animation(name, clip);
    }
    for (name, library) in libraries {
        tree.add_animation_library(name, &library);
    }
}

fn track_key(clip: &Animation, track: i32) -> (String, i32) {
    let kind = match clip.track_get_type(track) {
        TrackType::BEZIER => TrackType::VALUE,
        other => other,
    };
    (clip.track_get_path(track).to_string(), kind.ord())
}

fn is_bone_track(clip: &Animation, track: i32) -> bool {
    let kinds = [
        TrackType::POSITION_3D,
        TrackType::ROTATION_3D,
        TrackType::SCALE_3D,
    ];
    kinds.contains(&clip.track_get_type(track))
        && clip.track_get_path(track).get_subname_count() > 0
}

/// The node from which bone tracks lead to the skeleton, and from which the most other tracks lead
/// to a node. The mixer's root wins a tie.
fn best_root<'a>(
    body: &Body,
    keyed: impl Iterator<Item = &'a (Gd<Animation>, i32)>,
) -> Option<Gd<Node>> {
    let skeleton: Gd<Node> = body.skeleton.get()?.upcast();
    let mut paths = Vec::new();
    for (clip, track) in keyed {
        let path = node_part(&clip.track_get_path(*track));
        let entry = (path, is_bone_track(clip, *track));
        if !paths.contains(&entry) {
            paths.push(entry);
        }
    }
    let mixer = body.mixer.get();
    let mixer_root = mixer.and_then(|mixer| mixer.get_node_or_null(&mixer.get_root_node()));
    let roots =
        (mixer_root.into_iter().chain(skeleton.get_owner())).chain(ancestors(skeleton.clone()));
    roots.min_by_key(|root| {
        let found =
            || (paths.iter()).map(|(path, is_bone)| (root.get_node_or_null(path), *is_bone));
        let has_bones = found().any(|(node, is_bone)| is_bone && node.as_ref() == Some(&skeleton));
        (
            !has_bones,
            found().filter(|(node, _)| node.is_none()).count(),
        )
    })
}
