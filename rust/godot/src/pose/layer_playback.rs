//! What a `PoseLayer3D` works on in a frame: its branch of the skeleton and its one-off clips.
//!
//! This state is kept outside the node, since scripts may call the node while a tree advances.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationTree, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::body::Body;
use super::clip_fitting::Playback;
use super::clip_player::ClipPlayer;
use super::clip_pool::ClipPool;
use super::clip_stack::{ClipStack, PoseSource};
use super::graph_clips::GraphClips;
use super::poser::{Poser, request_update};
use super::poser_nodes::Step;
use super::property_channel::PropertyChannel;
use crate::engine::node_ref::NodeRef;

#[derive(Default)]
pub struct LayerPlayback {
    body: Body,
    /// The skeleton's version when its bone indices were read.
    version: u64,
    branch: Option<Vec<bool>>,
    outside_branch: Vec<(i32, Vector3, Quaternion, Vector3)>,
    clips: ClipStack<OneOff>,
    pub graph: Option<GraphClips>,
    pool: ClipPool,
    /// The skeleton fades a modifier's bones by this, but not the node properties that it writes.
    influence: f32,
    inactive_check: Poser,
}

struct OneOff {
    clip: Gd<Animation>,
    player: ClipPlayer,
    time: f64,
    /// `None` for a loop.
    ends_at: Option<f64>,
}

impl PoseSource for OneOff {
    /// The node that keeps the clip's tree, and the layer's influence.
    type Target<'a> = (NodeRef<Node>, f32);

    fn player(&mut self) -> Option<&mut ClipPlayer> {
        Some(&mut self.player)
    }

    fn blend_onto(&mut self, (host, influence): &mut (NodeRef<Node>, f32), weight: f32) {
        (self.player).apply_with(*host, self.time, weight, weight * *influence);
    }
}

/// Gives the node properties back while the layer is inactive, which it is not told of, and as it
/// leaves the tree, which a script that extends it would hide.
struct InactiveCheck(Weak<RefCell<LayerPlayback>>, NodeRef<Node>);

impl Step for InactiveCheck {
    fn run(&self, _: NodeRef<Node>, _: f64) {
        let layer = self.1.get().and_then(|it| it.try_cast().ok());
        if layer.is_some_and(|layer: Gd<SkeletonModifier3D>| !layer.is_active()) {
            self.restore();
        }
    }

    fn exit_tree(&self) {
        self.restore();
    }
}

impl InactiveCheck {
    fn restore(&self) {
        if let Some(shared) = self.0.upgrade()
            && let Ok(mut running) = shared.try_borrow_mut()
        {
            running.restore();
        }
    }
}

/// Starts the check once the layer writes a node property. `running` is `shared`, borrowed.
pub fn restore_while_inactive(
    shared: &Rc<RefCell<LayerPlayback>>,
    running: &mut LayerPlayback,
    layer: NodeRef<Node>,
) {
    if layer.in_tree().is_none() {
        // One of the layer's own tracks has removed it, while the check could not borrow `running`.
        running.restore();
    } else if running.inactive_check.is_unset()
        && (running.graph.iter().any(|it| !it.properties.is_empty())
            || running
                .clips
                .players_top_down()
                .any(|it| it.has_properties()))
        && let Some(parent) = layer.get()
    {
        let check = InactiveCheck(Rc::downgrade(shared), layer);
        running.inactive_check = Poser::under(&parent, Rc::new(check));
    }
}

pub fn loops(clip: &Gd<Animation>) -> bool {
    clip.get_loop_mode() != LoopMode::NONE
}

impl LayerPlayback {
    fn restore(&mut self) {
        self.clips.players_top_down().for_each(ClipPlayer::restore);
        self.graph.iter_mut().for_each(GraphClips::restore);
    }

    /// Whether the bone indices that are kept here are this skeleton's present ones.
    pub fn is_for(&self, skeleton: &Gd<Skeleton3D>) -> bool {
        self.body.skeleton == NodeRef::to(skeleton) && self.version == skeleton.get_version()
    }

    pub fn has_branch(&self, branch: &Option<Vec<bool>>) -> bool {
        self.branch == *branch
    }

    /// Drops the clips that were loaded for other bones.
    pub fn fit(&mut self, body: Body, branch: Option<Vec<bool>>) {
        let skeleton = body.skeleton.get();
        if let Some(skeleton) = skeleton.filter(|it| !self.is_for(it) || !self.has_branch(&branch))
        {
            self.version = skeleton.get_version();
            self.clips.clear();
        }
        (self.body, self.branch) = (body, branch);
    }

    /// Takes the last frame's values off the node properties, from the top down.
    pub fn begin_frame(&mut self, influence: f32) {
        self.influence = influence;
        self.clips.lift();
        if let Some(graph) = &mut self.graph {
            (graph.properties.iter_mut().rev()).for_each(PropertyChannel::lift);
        }
    }

    pub fn advance_graph(&mut self, tree: NodeRef<AnimationTree>, delta: f64) {
        if let Some(edited) = self.graph.take_if(|graph| graph.is_edited()) {
            let (graph, library) = (edited.graph.clone(), edited.library.clone());
            drop(edited);
            self.graph = (tree.in_tree())
                .map(|mut tree| GraphClips::fill(&mut tree, &self.body, graph, library));
        }
        let Some(graph) = &mut self.graph else { return };
        (graph.properties.iter_mut()).for_each(PropertyChannel::before_tree);
        let (Some(mut tree), Some(skeleton)) = (tree.in_tree(), self.body.skeleton.get()) else {
            return;
        };
        let bones = (0..).zip(self.branch.iter().flatten());
        let outside = bones.filter(|(_, is_inside)| !**is_inside);
        self.outside_branch.clear();
        // The parts are kept apart, since a transform with no scale has lost its rotation.
        self.outside_branch.extend(outside.map(|(bone, _)| {
            (
                bone,
                skeleton.get_bone_pose_position(bone),
                skeleton.get_bone_pose_rotation(bone),
                skeleton.get_bone_pose_scale(bone),
            )
        }));
        tree.advance(delta);
        if let Some(skeleton) = self.body.skeleton.get().as_deref_mut() {
            for &(bone, position, rotation, scale) in &self.outside_branch {
                skeleton.set_bone_pose_position(bone, position);
                skeleton.set_bone_pose_rotation(bone, rotation);
                skeleton.set_bone_pose_scale(bone, scale);
            }
        }
        (graph.properties.iter_mut()).for_each(|property| property.after_tree(self.influence));
        if self.influence <= 0.0 {
            graph.restore();
        }
    }

    /// Says why the clip would not play. Every clip passes until there is a skeleton.
    pub fn check(&mut self, clip: &Gd<Animation>) -> Result<(), String> {
        if self.body.skeleton.get().is_some() {
            // The pool keeps the clip prepared for when it starts.
            self.pool.recycle(&mut self.load(clip)?);
        }
        Ok(())
    }

    /// Fades out what is playing, and fades `clip` in.
    pub fn start(&mut self, clip: Option<Gd<Animation>>, blend_time: f32) -> Result<(), String> {
        self.clips.fade_out(blend_time);
        if let Some(clip) = clip {
            let player = self.load(&clip)?;
            let one_off = OneOff {
                ends_at: (!loops(&clip)).then(|| player.length()),
                time: 0.0,
                clip,
                player,
            };
            self.clips.fade_in(one_off, blend_time);
        }
        Ok(())
    }

    /// Clips that are fading out stand still, so that none of their keys fire.
    pub fn step_playing(&mut self, delta: f64) {
        if let Some(playing) = self.clips.playing() {
            playing.time += delta;
        }
    }

    /// Returns the playing clip in the frame in which it ends.
    pub fn apply_clips(
        &mut self,
        host: NodeRef<Node>,
        delta: f64,
        blend_time: f32,
    ) -> Option<Gd<Animation>> {
        if self.clips.advance(delta as f32, &self.pool)
            && let Some(mut skeleton) = self.body.skeleton.get()
        {
            request_update(&mut skeleton);
        }
        self.clips.blend_onto(&mut (host, self.influence));
        let playing = self.clips.playing()?;
        let finished = (playing.time >= playing.ends_at?).then(|| playing.clip.clone())?;
        self.clips.fade_out(blend_time);
        Some(finished)
    }

    fn load(&self, clip: &Gd<Animation>) -> Result<ClipPlayer, String> {
        let playback = Playback {
            looping: loops(clip),
            bones: self.branch.clone(),
            root_track: None,
        };
        let loaded = self.pool.load(&self.body, clip, &playback);
        loaded.map_err(|problem| format!("The clip given to play() {problem}."))
    }
}
