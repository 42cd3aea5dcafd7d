//! `PoseLayer3D`: a ready-made root for a seat's or an item's layer scene.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::animation::LoopMode;
use godot::classes::{
    Animation, AnimationLibrary, AnimationRootNode, AnimationTree, Engine, ISkeletonModifier3D,
    Skeleton3D, SkeletonModifier3D,
};
use godot::prelude::*;
use ride_and_wield_core::clip::Crossfade;

use super::body::{Body, ancestors, node_part};
use super::clip_player::{ClipPlayer, Playback};
use super::poser::request_update;
use super::private_tree::{add_tree, aim};
use crate::node_ref::{NodeRef, object_in};
use crate::report::warn_once;

/// Plays an animation graph, or one clip at a time, over a skeleton's pose.
///
/// Make it the root of a scene and assign that to a seat's `anim_layer` or an item's
/// `linked_layer`, or add it under any [Skeleton3D]. The character's own [AnimationTree] needs no
/// slot for it. [member SkeletonModifier3D.influence] sets how strongly it shows.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct PoseLayer3D {
    base: Base<SkeletonModifier3D>,
    /// The graph to play, as in an [AnimationTree]. Its advance expressions run on this node.
    /// Leave it empty for a layer that only uses [method play].
    #[export]
    #[var(set)]
    tree_root: Option<Gd<AnimationRootNode>>,
    /// The clips that [member tree_root] and [method play] name. Empty: the character's own.
    #[export]
    #[var(set)]
    library: Option<Gd<AnimationLibrary>>,
    /// The layer moves only this bone and those under it. Empty: every bone.
    #[export]
    #[var(set)]
    branch_root: StringName,
    /// How long a clip from [method play] takes to fade in and out, in seconds. Default 0.15.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.15)]
    blend_time: f32,
    parameters: Vec<(StringName, Variant)>,
    tree: NodeRef<AnimationTree>,
    /// The clip that `play` or `stop` last asked for, until the next frame takes it.
    request: Option<Option<Gd<Animation>>>,
    playing: Option<Gd<Animation>>,
    is_set_up: bool,
    running: Rc<RefCell<Running>>,
}

/// What a frame works on. It is apart from the node, which scripts may call while a tree advances.
#[derive(Default)]
struct Running {
    body: Body,
    branch: Option<Vec<bool>>,
    outside_branch: Vec<(i32, Transform3D)>,
    clips: Crossfade<(ClipPlayer, f64)>,
    /// The length of the playing clip, unless it loops.
    ends_at: Option<f64>,
    spare: Vec<ClipPlayer>,
}

#[godot_api]
impl PoseLayer3D {
    /// Emitted when a clip from [method play] reaches its end. A looping clip never does.
    #[signal]
    fn animation_finished();

    /// Sets a parameter of [member tree_root], such as `"parameters/lean/blend_amount"`.
    /// The `parameters/` at the front may be left out.
    #[func(gd_self)]
    fn set_parameter(mut this: Gd<Self>, path: StringName, value: Variant) {
        let path = parameter_path(&path);
        let tree = {
            let mut layer = this.bind_mut();
            layer.parameters.retain(|(known, _)| *known != path);
            layer.parameters.push((path.clone(), value.clone()));
            layer.tree.get()
        };
        if let Some(mut tree) = tree {
            write_parameter(&this, &mut tree, &path, &value);
        }
    }

    /// A parameter of [member tree_root], such as a state machine's `"playback"`, or null.
    #[func(gd_self)]
    fn get_parameter(this: Gd<Self>, path: StringName) -> Variant {
        Self::set_up(&this);
        let tree = this.is_instance_valid().then(|| this.bind().tree.get());
        tree.flatten()
            .map_or(Variant::nil(), |tree| tree.get(&parameter_path(&path)))
    }

    /// Fades a clip in over the graph. It fades out at its end, or loops until [method stop] if it
    /// is a looping clip. `animation` is an [Animation], or the name of one in [member library] or
    /// in the character's mixer. Asking again for a loop that is playing does nothing.
    #[func(gd_self)]
    fn play(mut this: Gd<Self>, animation: Variant) {
        let clip = object_in(&animation).or_else(|| {
            let name = animation.try_to_relaxed::<StringName>().ok()?;
            let library = this.bind().library.clone();
            match library.filter(|library| library.has_animation(&name)) {
                Some(library) => library.get_animation(&name),
                None => Body::around(&this.get_skeleton()?).animation(&name),
            }
        });
        if clip.is_none() {
            let fix = "Pass an Animation, or the name of one in library or the character's mixer";
            return warn_once(
                &this,
                format!("play() found no clip for {animation}. {fix}."),
            );
        }
        let mut layer = this.bind_mut();
        let loops = clip
            .as_ref()
            .is_some_and(|clip| clip.get_loop_mode() != LoopMode::NONE);
        if !(loops && layer.playing == clip) {
            (layer.request, layer.playing) = (Some(clip.clone()), clip);
        }
    }

    /// Fades out the clip that [method play] started.
    #[func]
    fn stop(&mut self) {
        (self.request, self.playing) = (Some(None), None);
    }

    /// Whether a clip from [method play] has neither finished nor been stopped.
    #[func]
    fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Sets [member tree_root].
    #[func]
    fn set_tree_root(&mut self, tree_root: Option<Gd<AnimationRootNode>>) {
        (self.tree_root, self.is_set_up) = (tree_root, false);
    }

    /// Sets [member library].
    #[func]
    fn set_library(&mut self, library: Option<Gd<AnimationLibrary>>) {
        (self.library, self.is_set_up) = (library, false);
    }

    /// Sets [member branch_root].
    #[func]
    fn set_branch_root(&mut self, branch_root: StringName) {
        (self.branch_root, self.is_set_up) = (branch_root, false);
    }
}

#[godot_api]
impl ISkeletonModifier3D for PoseLayer3D {
    #[func(gd_self)]
    fn process_modification_with_delta(mut this: Gd<Self>, delta: f64) {
        Self::set_up(&this);
        if Engine::singleton().is_editor_hint() || !this.is_instance_valid() {
            return;
        }
        let (running, tree, request, blend_time) = {
            let mut layer = this.bind_mut();
            let request = layer.request.take();
            (layer.running.clone(), layer.tree, request, layer.blend_time)
        };
        let Ok(mut running) = running.try_borrow_mut() else {
            return;
        };
        let host = this.clone().upcast();
        running.advance_graph(tree, delta);
        let has_failed = request.is_some_and(|clip| !running.start(&host, clip, blend_time));
        let has_finished = running.advance_clips(&host, delta, blend_time);
        drop(running);
        if (has_failed || has_finished) && this.is_instance_valid() {
            let next = this.bind().request.clone().flatten();
            this.bind_mut().playing = next;
            if has_finished {
                // A handler may free this node, which the skeleton is still running.
                let arguments = ["animation_finished".to_variant()];
                this.call_deferred("emit_signal", &arguments);
            }
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let branch_root = this.bind().branch_root.clone();
        let problem = this
            .get_skeleton()
            .and_then(|rig| branch(&rig, &branch_root).err());
        problem.iter().map(GString::from).collect()
    }
}

impl PoseLayer3D {
    fn set_up(this: &Gd<Self>) {
        let mut this = this.clone();
        let Some(skeleton) = this.get_skeleton().filter(|_| this.is_inside_tree()) else {
            return;
        };
        let mut layer = this.bind_mut();
        let running = layer.running.clone();
        let Ok(mut running) = running.try_borrow_mut() else {
            return;
        };
        let is_current = layer.is_set_up && running.body.skeleton == NodeRef::to(&skeleton);
        if is_current || Engine::singleton().is_editor_hint() {
            return;
        }
        layer.is_set_up = true;
        let (graph, library) = (layer.tree_root.clone(), layer.library.clone());
        let (parameters, old_tree) = (layer.parameters.clone(), std::mem::take(&mut layer.tree));
        let mask = branch(&skeleton, &layer.branch_root);
        drop(layer);
        let body = Body::around(&skeleton);
        running.body = body;
        running.branch = mask.clone().ok().flatten();
        drop(running);

        if let Some(mut old_tree) = old_tree.get() {
            old_tree.queue_free();
        }
        if let Some(graph) = graph {
            let mut tree = add_tree(&this.clone().upcast());
            this.bind_mut().tree = NodeRef::to(&tree);
            fill_tree(&mut tree, &body, &skeleton, library);
            tree.set_advance_expression_base_node("..");
            tree.set_tree_root(&graph);
            for (path, value) in &parameters {
                write_parameter(&this, &mut tree, path, value);
            }
        }
        if let Err(problem) = mask {
            warn_once(&this, problem);
        }
    }
}

impl Running {
    fn advance_graph(&mut self, tree: NodeRef<AnimationTree>, delta: f64) {
        let (Some(mut tree), Some(skeleton)) = (tree.in_tree(), self.body.skeleton.get()) else {
            return;
        };
        let bones = (0..).zip(self.branch.iter().flatten());
        let outside = bones.filter(|(_, is_inside)| !**is_inside);
        self.outside_branch.clear();
        self.outside_branch
            .extend(outside.map(|(bone, _)| (bone, skeleton.get_bone_pose(bone))));
        tree.advance(delta);
        if let Some(skeleton) = self.body.skeleton.get().as_deref_mut() {
            for (bone, pose) in &self.outside_branch {
                skeleton.set_bone_pose(*bone, *pose);
            }
        }
    }

    /// False if the clip cannot play.
    fn start(&mut self, host: &Gd<Node>, clip: Option<Gd<Animation>>, blend_time: f32) -> bool {
        self.clips.release(blend_time);
        let Some(clip) = clip else {
            return true;
        };
        let playback = Playback {
            looping: clip.get_loop_mode() != LoopMode::NONE,
            bones: self.branch.clone(),
            root_track: None,
        };
        let mut player = self.spare.pop().unwrap_or_default();
        if let Err(problem) = player.load(&self.body, &clip, &playback) {
            warn_once(host, format!("The clip given to play() {problem}."));
            return false;
        }
        self.ends_at = (!playback.looping).then(|| player.length());
        self.clips.push((player, 0.0), blend_time);
        true
    }

    /// True in the frame in which the playing clip ends.
    fn advance_clips(&mut self, host: &Gd<Node>, delta: f64, blend_time: f32) -> bool {
        self.clips
            .layers_mut()
            .rev()
            .for_each(|((player, _), _)| player.lift());
        self.clips.advance(delta as f32, |(mut player, _)| {
            player.unload();
            self.spare.push(player);
            if let Some(skeleton) = self.body.skeleton.get().as_deref_mut() {
                request_update(skeleton);
            }
        });
        for ((player, time), weight) in self.clips.layers_mut() {
            player.apply(host, *time, weight);
            *time += delta;
        }
        let playing = self.clips.playing_mut().zip(self.ends_at);
        let has_finished = playing.is_some_and(|((_, time), end)| *time >= end);
        if has_finished {
            self.clips.release(blend_time);
        }
        has_finished
    }
}

/// Gives the tree its clips, and the root from which their paths lead to the skeleton.
fn fill_tree(
    tree: &mut Gd<AnimationTree>,
    body: &Body,
    skeleton: &Gd<Skeleton3D>,
    library: Option<Gd<AnimationLibrary>>,
) {
    let mixer = body.mixer.get();
    if let Some(library) = &library {
        tree.add_animation_library("", library);
    } else if let Some(mixer) = &mixer {
        for name in mixer.get_animation_library_list().iter_shared() {
            tree.add_animation_library(&name, mixer.get_animation_library(&name).as_ref());
        }
    }
    if let Some(mixer) = &mixer {
        tree.set_root_motion_track(&mixer.get_root_motion_track());
    }
    let names = tree.get_animation_list();
    let clips = names
        .as_slice()
        .iter()
        .filter_map(|name| tree.get_animation(&StringName::from(name)));
    let skeleton: Gd<Node> = skeleton.clone().upcast();
    let leads_to_skeleton = |path: NodePath| {
        let mut roots = ancestors(skeleton.clone());
        roots.find(|root| root.get_node_or_null(&path).as_ref() == Some(&skeleton))
    };
    let root = clips
        .flat_map(|clip| (0..clip.get_track_count()).map(move |track| clip.track_get_path(track)))
        .find_map(|path| leads_to_skeleton(node_part(&path)));
    aim(tree, &root.unwrap_or(skeleton));
}

fn parameter_path(path: &StringName) -> StringName {
    if path.begins_with("parameters/") {
        path.clone()
    } else {
        StringName::from(&format!("parameters/{path}"))
    }
}

fn write_parameter(
    layer: &Gd<PoseLayer3D>,
    tree: &mut Gd<AnimationTree>,
    path: &StringName,
    value: &Variant,
) {
    if tree.get(path).is_nil() {
        let fix = "Copy the path from an AnimationTree that has the same tree_root";
        warn_once(
            layer,
            format!("tree_root has no parameter \"{path}\". {fix}."),
        );
    } else if value
        .try_to::<f64>()
        .is_ok_and(|number| !number.is_finite())
        || value
            .try_to::<Vector2>()
            .is_ok_and(|point| !point.is_finite())
    {
        warn_once(
            layer,
            format!("\"{path}\" was not set. Give it a finite number."),
        );
    } else {
        tree.set(path, value);
    }
}

/// For each bone, whether it is `root` or lies under it. `None` for no root.
fn branch(skeleton: &Skeleton3D, root: &StringName) -> Result<Option<Vec<bool>>, String> {
    if root.is_empty() {
        return Ok(None);
    }
    let root_bone = skeleton.find_bone(&GString::from(root));
    if root_bone < 0 {
        return Err(format!(
            "branch_root \"{root}\" is not a bone of the skeleton, so the layer moves every bone. \
             Name one of its bones, or clear it."
        ));
    }
    let parent = |bone: &i32| Some(skeleton.get_bone_parent(*bone)).filter(|parent| *parent >= 0);
    let is_inside = |bone| std::iter::successors(Some(bone), parent).any(|up| up == root_bone);
    Ok(Some(
        (0..skeleton.get_bone_count()).map(is_inside).collect(),
    ))
}
