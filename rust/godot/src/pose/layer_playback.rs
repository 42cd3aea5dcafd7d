//! What a `PoseLayer3D` works on in a frame: its branch of the skeleton and its one-off clips.
//!
//! This state is kept outside the node, since scripts may call the node while a tree advances.

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationTree, Skeleton3D};
use godot::prelude::*;

use super::body::Body;
use super::clip_fitting::Playback;
use super::clip_player::ClipPlayer;
use super::clip_pool::ClipPool;
use super::clip_stack::{ClipStack, PoseSource};
use super::poser::request_update;
use crate::engine::node_ref::NodeRef;

#[derive(Default)]
pub struct LayerPlayback {
    body: Body,
    /// The skeleton's version when its bone indices were read.
    version: u64,
    branch: Option<Vec<bool>>,
    outside_branch: Vec<(i32, Transform3D)>,
    clips: ClipStack<OneOff>,
    pool: ClipPool,
}

struct OneOff {
    clip: Gd<Animation>,
    player: ClipPlayer,
    time: f64,
    /// `None` for a loop.
    ends_at: Option<f64>,
}

impl PoseSource for OneOff {
    /// The node that keeps the clip's tree.
    type Target<'a> = NodeRef<Node>;

    fn player(&mut self) -> Option<&mut ClipPlayer> {
        Some(&mut self.player)
    }

    fn blend_onto(&mut self, host: &mut NodeRef<Node>, weight: f32) {
        self.player.apply(*host, self.time, weight);
    }
}

pub fn loops(clip: &Gd<Animation>) -> bool {
    clip.get_loop_mode() != LoopMode::NONE
}

impl LayerPlayback {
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

    pub fn advance_graph(&mut self, tree: NodeRef<AnimationTree>, delta: f64) {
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
        mut host: NodeRef<Node>,
        delta: f64,
        blend_time: f32,
    ) -> Option<Gd<Animation>> {
        self.clips.lift();
        if self.clips.advance(delta as f32, &self.pool)
            && let Some(mut skeleton) = self.body.skeleton.get()
        {
            request_update(&mut skeleton);
        }
        self.clips.blend_onto(&mut host);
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
