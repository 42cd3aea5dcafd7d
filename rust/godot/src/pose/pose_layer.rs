//! `PoseLayer3D`: a ready-made root for a seat's or an item's layer scene.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{
    Animation, AnimationLibrary, AnimationRootNode, AnimationTree, Engine, ISkeletonModifier3D,
    Skeleton3D, SkeletonModifier3D,
};
use godot::prelude::*;
use ride_and_wield_core::pose::nearest_clips;

use super::body::Body;
use super::graph_clips::GraphClips;
use super::layer_playback::{LayerPlayback, loops, restore_while_inactive};
use super::private_tree::add_tree;
use super::rig;
use crate::engine::node_ref::{NodeRef, object_in};
use crate::engine::report::warn_once;

const BELOW_RETARGET: &str = "Clips in tree_root are ignored, since they key the skeleton above the RetargetModifier3D. Move the layer under that skeleton, before the modifier.";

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
    /// Bones that none of its clips key keep the pose beneath.
    /// Leave it empty for a layer that only uses [method play].
    #[export]
    #[var(set)]
    tree_root: Option<Gd<AnimationRootNode>>,
    /// The clips that [member tree_root] and [method play] name. Empty: the character's own.
    #[export]
    #[var(set)]
    library: Option<Gd<AnimationLibrary>>,
    /// The layer moves only this bone and those under it. A humanoid name such as `Spine` finds
    /// its bone on any rig. Empty: every bone.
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
    running: Rc<RefCell<LayerPlayback>>,
}

#[godot_api]
impl PoseLayer3D {
    /// Emitted when a clip from [method play] reaches its end. One that loops, is stopped or is
    /// replaced never does.
    #[signal]
    fn animation_finished(animation: Gd<Animation>);

    /// Sets a parameter of [member tree_root], such as `"parameters/lean/blend_amount"`.
    /// The `parameters/` at the front may be left out.
    #[func(gd_self)]
    fn set_parameter(mut this: Gd<Self>, path: StringName, value: Variant) {
        let path = parameter_path(&path);
        if value.try_to().is_ok_and(|number: f64| !number.is_finite())
            || value
                .try_to()
                .is_ok_and(|point: Vector2| !point.is_finite())
        {
            return warn_once(
                &this,
                format!("\"{path}\" was not set. Give it a finite number."),
            );
        }
        let tree = {
            let mut layer = this.bind_mut();
            let tree = layer.tree.get().filter(|_| layer.is_set_up);
            layer.parameters.retain(|(known, _)| *known != path);
            if tree.is_none() || !is_request(&path) {
                layer.parameters.push((path.clone(), value.clone()));
            }
            tree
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
    /// in the character's mixer. Asking again for a loop that is playing does nothing. Returns
    /// false, with nothing changed, if the clip cannot be found or has no effect on the skeleton.
    #[func(gd_self)]
    fn play(mut this: Gd<Self>, animation: Variant) -> bool {
        let clip = match Self::playable(&this, &animation) {
            Ok(clip) if this.is_instance_valid() => Some(clip),
            Ok(_) => return false,
            Err(problem) => {
                warn_once(&this, problem);
                return false;
            }
        };
        let mut layer = this.bind_mut();
        if layer.playing != clip || !clip.as_ref().is_some_and(loops) {
            (layer.request, layer.playing) = (Some(clip.clone()), clip);
        }
        true
    }

    /// Fades out the clip that [method play] started. It holds its pose meanwhile, so its later
    /// method keys never fire.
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
        let shared = running;
        let Ok(mut running) = shared.try_borrow_mut() else {
            return;
        };
        let host = NodeRef::to(&this).upcast();
        running.begin_frame(this.get_influence());
        running.advance_graph(tree, delta);
        let started = match request {
            Some(clip) => running.start(clip, blend_time),
            None => {
                running.step_playing(delta);
                Ok(())
            }
        };
        let finished = running.apply_clips(host, delta, blend_time);
        restore_while_inactive(&shared, &mut running, host);
        drop(running);
        if (started.is_err() || finished.is_some()) && this.is_instance_valid() {
            let next = this.bind().request.clone().flatten();
            this.bind_mut().playing = next;
            if let Some(clip) = finished {
                // A handler may free this node, which the skeleton is still running.
                this.call_deferred("emit_signal", vslice!["animation_finished", clip]);
            }
        }
        if let Err(problem) = started {
            warn_once(&this, problem);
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
    /// The clip that an argument of `play` stands for, or why it cannot play.
    fn playable(this: &Gd<Self>, animation: &Variant) -> Result<Gd<Animation>, String> {
        let (library, running) = (this.bind().library.clone(), this.bind().running.clone());
        let body = || {
            this.get_skeleton()
                .as_ref()
                .map(Body::around)
                .unwrap_or_default()
        };
        let name = animation.try_to_relaxed::<StringName>().unwrap_or_default();
        let clip = object_in(animation).or_else(|| {
            match library
                .as_ref()
                .filter(|library| library.has_animation(&name))
            {
                Some(library) => library.get_animation(&name),
                None => body().animation(&name),
            }
        });
        let clip = clip.ok_or_else(|| {
            let mut names = body().animation_names();
            if let Some(library) = &library {
                let own = library.get_animation_list();
                names.extend(own.iter_shared().map(|name| name.to_string()));
            }
            format!(
                "play() found no clip for {animation}. Pass an Animation, or the name of one in \
                 library or the character's mixer.{}",
                nearest_clips(&name.to_string(), names)
            )
        })?;
        if this.bind().playing.as_ref() != Some(&clip) {
            Self::set_up(this);
            // `running` is borrowed if one of the layer's own tracks called `play`. The next frame
            // then checks the clip.
            if let Ok(mut running) = running.try_borrow_mut() {
                running.check(&clip)?;
            }
        }
        Ok(clip)
    }

    fn set_up(this: &Gd<Self>) {
        let mut this = this.clone();
        let Some(skeleton) = this.get_skeleton().filter(|_| this.is_inside_tree()) else {
            return;
        };
        let mut layer = this.bind_mut();
        let shared = layer.running.clone();
        let Ok(mut running) = shared.try_borrow_mut() else {
            return;
        };
        let has_same_bones = running.is_for(&skeleton);
        if (layer.is_set_up && has_same_bones) || Engine::singleton().is_editor_hint() {
            return;
        }
        layer.is_set_up = true;
        let (graph, library) = (layer.tree_root.clone(), layer.library.clone());
        let (parameters, old_tree) = (layer.parameters.clone(), std::mem::take(&mut layer.tree));
        layer.parameters.retain(|(path, _)| !is_request(path));
        let mask = branch(&skeleton, &layer.branch_root);
        let bones = mask.clone().ok().flatten();
        if !has_same_bones || !running.has_branch(&bones) {
            layer.request = Some(layer.playing.clone());
        }
        drop(layer);
        let body = Body::around(&skeleton);
        running.fit(body, bones);
        running.graph = None;
        drop(running);
        if !this.is_instance_valid() || !skeleton.is_instance_valid() {
            return;
        }

        if let Some(mut old_tree) = old_tree.get() {
            old_tree.queue_free();
        }
        if let Some(graph) = graph {
            let mut tree = add_tree(&this.clone().upcast());
            this.bind_mut().tree = NodeRef::to(&tree);
            let clips = GraphClips::fill(&mut tree, &body, graph.clone().upcast(), library);
            if clips.keys_source && this.is_instance_valid() {
                warn_once(&this, BELOW_RETARGET);
            }
            if !this.is_instance_valid() || !tree.is_instance_valid() {
                return;
            }
            if let Ok(mut running) = shared.try_borrow_mut() {
                running.graph = Some(clips);
            }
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

fn parameter_path(path: &StringName) -> StringName {
    if path.begins_with("parameters/") {
        path.clone()
    } else {
        StringName::from(&format!("parameters/{path}"))
    }
}

/// A request acts once, so a tree that is built later must not be given it again.
fn is_request(path: &StringName) -> bool {
    path.ends_with("/request") || path.ends_with("/seek_request")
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
    } else {
        tree.set(path, value);
    }
}

/// For each bone, whether it is `root` or lies under it. `None` for no root.
fn branch(skeleton: &Gd<Skeleton3D>, root: &StringName) -> Result<Option<Vec<bool>>, String> {
    let name = root.to_string();
    if name.trim().is_empty() {
        return Ok(None);
    }
    let rig = rig::read(skeleton, &Default::default());
    let root = (rig.find("branch_root", &name))
        .map_err(|problem| format!("{problem} Until then the layer moves every bone."))?;
    let is_inside = |bone| rig.bones.is_within(bone, root) || rig.skeleton().is_within(bone, root);
    Ok(Some((0..rig.bones.len()).map(is_inside).collect()))
}
