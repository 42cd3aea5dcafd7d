//! An AnimationTree of the addon's own, which plays only when it is advanced.
//!
//! A slot in the game's tree would be shared by every instance of the scene, and wrapping its root
//! would break its parameter paths. A second tree touches neither.

use godot::classes::animation_mixer::{
    AnimationCallbackModeDiscrete, AnimationCallbackModeProcess,
};
use godot::classes::node::InternalMode;
use godot::classes::{
    Animation, AnimationLibrary, AnimationNodeAnimation, AnimationNodeBlendTree,
    AnimationNodeTimeSeek, AnimationTree,
};
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;
use crate::engine::originals;

const CLIP: &str = "clip";
/// A longer step than this, in seconds, is a jump: the keys in between do not fire.
const LONGEST_STEP: f64 = 1.0;

/// An empty tree under `host`, which blends as an AnimationTree does by default.
pub fn add_tree(host: &Gd<Node>) -> Gd<AnimationTree> {
    let mut tree = AnimationTree::new_alloc();
    tree.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
    originals::mark_added(&tree);
    let mut host = host.clone();
    host.add_child_ex(&tree).internal(InternalMode::BACK).done();
    tree
}

/// Makes the tree's track paths start from `root`. False if either is out of the scene tree.
pub fn aim(tree: &mut Gd<AnimationTree>, root: &Gd<Node>) -> bool {
    let is_possible = tree.is_inside_tree() && root.is_inside_tree();
    if is_possible {
        let path = tree.get_path_to(root);
        tree.set_root_node(&path);
    }
    is_possible
}

/// A tree that plays one clip at a time. It is slow to build, so clips are swapped in it.
pub struct ClipTree {
    tree: NodeRef<AnimationTree>,
    library: Gd<AnimationLibrary>,
    seek_request: StringName,
    clip: Option<(InstanceId, NodeRef<Node>)>,
    time: Option<f64>,
}

impl ClipTree {
    pub fn new(host: &Gd<Node>) -> Self {
        let mut player = AnimationNodeAnimation::new_gd();
        player.set_animation(CLIP);
        let mut graph = AnimationNodeBlendTree::new_gd();
        graph.add_node(CLIP, &player);
        graph.add_node("seek", &AnimationNodeTimeSeek::new_gd());
        graph.connect_node("seek", 0, CLIP);
        graph.connect_node("output", 0, "seek");
        let library = AnimationLibrary::new_gd();
        let mut tree = add_tree(host);
        tree.set_callback_mode_discrete(AnimationCallbackModeDiscrete::DOMINANT);
        // A deterministic tree would reset the bones that the playing clip does not key.
        tree.set_deterministic(false);
        tree.add_animation_library("", &library);
        tree.set_tree_root(&graph);
        Self {
            tree: NodeRef::to(&tree),
            library,
            seek_request: "parameters/seek/seek_request".into(),
            clip: None,
            time: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.tree.get().is_some()
    }

    /// The next `play` seeks, however near its time is.
    pub fn rewind(&mut self) {
        self.time = None;
    }

    /// Writes the clip's pose at `time`, which may run user code through its tracks.
    pub fn play(&mut self, clip: &Gd<Animation>, root: NodeRef<Node>, time: f64) -> bool {
        let Some(mut tree) = self.tree.in_tree() else {
            return false;
        };
        let wanted = Some((clip.instance_id(), root));
        if self.clip != wanted {
            if !root.get().is_some_and(|root| aim(&mut tree, &root)) {
                return false;
            }
            self.library.add_animation(CLIP, clip);
            tree.clear_caches();
            (self.clip, self.time) = (wanted, None);
        }
        // A seek restarts sounds, so time is stepped whenever it can be.
        let step = self.time.replace(time).map(|before| time - before);
        match step.filter(|step| (0.0..=LONGEST_STEP).contains(step)) {
            Some(step) => tree.advance(step),
            None => {
                tree.set(&self.seek_request, &time.to_variant());
                tree.advance(0.0);
            }
        }
        true
    }
}

impl Drop for ClipTree {
    fn drop(&mut self) {
        if let Some(mut tree) = self.tree.get() {
            tree.queue_free();
        }
    }
}
