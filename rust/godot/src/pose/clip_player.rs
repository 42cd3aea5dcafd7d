//! Plays one clip over whatever pose a body has, at a time and a weight that the caller owns.

use std::fmt;
use std::rc::Rc;

use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::BonePose;

use super::body::Body;
use super::bone_channel::{Part, Value};
use super::prepared_clip::{Fit, PreparedClip};
use super::private_tree::ClipTree;
use super::property_channel::PropertyChannel;
use super::tracks::{self, Binding};
use crate::node_ref::NodeRef;

/// How many earlier clips a player keeps prepared: enough for a whole ride.
const KEPT_CLIPS: usize = 4;

#[derive(Clone, Default)]
pub struct Playback {
    /// Whatever the clip's own loop mode. A clip that does not loop holds its last frame.
    pub looping: bool,
    /// The bones that the clip may move, by index. `None` is all of them.
    pub bones: Option<Vec<bool>>,
    /// A track that is root motion, and so is not played.
    pub root_track: Option<NodePath>,
}

/// Why a clip has no effect on a body. Reads on from "the clip ".
#[derive(Debug)]
pub enum ClipProblem {
    NoTracks,
    /// With the path of one of the tracks.
    MissesRig(String),
}

impl fmt::Display for ClipProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTracks => formatter.write_str(
                "has no enabled track with keys for this rig, so it has no effect. \
                 Key the bones that it should move",
            ),
            Self::MissesRig(path) => write!(
                formatter,
                "was made for another rig: its tracks, such as \"{path}\", lead to no bone or node \
                 here. Retarget it on import, or check skeleton and animation_mixer"
            ),
        }
    }
}

#[derive(Default)]
pub struct ClipPlayer {
    loaded: Option<Loaded>,
    tree: Option<ClipTree>,
    kept: Vec<Rc<PreparedClip>>,
    /// This frame's values of the clip's moving bones.
    moving: Vec<Value>,
}

struct Loaded {
    clip: Rc<PreparedClip>,
    root: NodeRef<Node>,
    skeleton: NodeRef<Skeleton3D>,
    /// Apart from the shared clip, since rigs that share one may differ in their rest pose.
    root_at_rest: Vec<(i32, Value)>,
    properties: Vec<PropertyChannel>,
}

impl ClipPlayer {
    /// Replaces the clip. After a failure the player is empty.
    pub fn load(
        &mut self,
        body: &Body,
        clip: &Gd<Animation>,
        playback: &Playback,
    ) -> Result<(), ClipProblem> {
        self.unload();
        let skeleton = body.skeleton.get();
        let root = body.root_for(clip).ok_or(ClipProblem::NoTracks)?;
        let bindings: Vec<_> = (0..clip.get_track_count())
            .map(|track| tracks::bind(clip, track, &root, skeleton.as_ref(), playback))
            .collect();
        check_reach(clip, &bindings)?;

        let (mut root_at_rest, mut properties) = (Vec::new(), Vec::new());
        for (track, binding) in (0..).zip(&bindings) {
            match (*binding, &skeleton) {
                (Binding::RootBone(bone, part), Some(skeleton)) => {
                    root_at_rest.push((bone, Value::at_rest(skeleton, bone, part)));
                }
                (Binding::Node, _) => properties.extend(tracks::property(clip, track, &root)),
                _ => {}
            }
        }
        root_at_rest.retain(|(_, value)| value.is_finite());
        let placed = skeleton.as_ref().filter(|skeleton| {
            root.is_ancestor_of(*skeleton) || (root.is_inside_tree() && skeleton.is_inside_tree())
        });
        let fit = Fit {
            bindings,
            skeleton_path: placed.map_or(".".into(), |to| root.get_path_to(to).to_string()),
            motion_scale: skeleton.as_ref().map_or(1.0, |rig| rig.get_motion_scale()),
            looping: playback.looping,
        };
        let clip = PreparedClip::shared(clip, fit, skeleton.as_ref());
        self.kept.retain(|kept| !Rc::ptr_eq(kept, &clip));
        self.kept.insert(0, clip.clone());
        self.kept.truncate(KEPT_CLIPS);
        self.loaded = Some(Loaded {
            clip,
            root: NodeRef::to(&root),
            skeleton: body.skeleton,
            root_at_rest,
            properties,
        });
        Ok(())
    }

    /// Drops the clip and restores the node properties that it wrote.
    pub fn unload(&mut self) {
        if let Some(mut loaded) = self.loaded.take() {
            loaded
                .properties
                .iter_mut()
                .rev()
                .for_each(PropertyChannel::restore);
        }
        if let Some(tree) = &mut self.tree {
            tree.rewind();
        }
    }

    /// In seconds; 0 with no clip.
    pub fn length(&self) -> f64 {
        self.loaded
            .as_ref()
            .map_or(0.0, |loaded| loaded.clip.length)
    }

    /// Whether `apply` writes the same bone poses at every time, and nothing else.
    pub fn is_still(&self) -> bool {
        self.loaded
            .as_ref()
            .is_none_or(|loaded| loaded.clip.played.is_none())
    }

    /// Takes last frame's values off the node properties. Players that are applied one over
    /// another must be lifted first, from the top down.
    pub fn lift(&mut self) {
        if let Some(loaded) = &mut self.loaded {
            loaded
                .properties
                .iter_mut()
                .rev()
                .for_each(PropertyChannel::lift);
        }
    }

    /// Blends the clip's pose at `time` over the present one. Call it from a modifier of the
    /// skeleton, if there is one; the tree is kept under `host`. Property tracks may run user code.
    pub fn apply(&mut self, host: &Gd<Node>, time: f64, weight: f32) {
        let weight = weight.clamp(0.0, 1.0);
        self.evaluate(host, time, weight);
        let Some(loaded) = self.loaded.as_ref().filter(|_| weight > 0.0) else {
            return;
        };
        for (bone, value) in loaded.values(&self.moving) {
            value.blend_onto(loaded.skeleton, bone, weight);
        }
    }

    /// As `apply`, but the bones' values go into `pose`, by bone index, and the skeleton's bones
    /// stay as they were. Node properties are written at `weight`.
    pub fn sample(&mut self, host: &Gd<Node>, time: f64, weight: f32, pose: &mut [BonePose]) {
        self.evaluate(host, time, weight.clamp(0.0, 1.0));
        for (bone, value) in self
            .loaded
            .iter()
            .flat_map(|loaded| loaded.values(&self.moving))
        {
            if let Some(local) = pose.get_mut(bone as usize) {
                value.write_to(local);
            }
        }
    }

    /// Fills `moving`, and plays the tracks that are not bones.
    fn evaluate(&mut self, host: &Gd<Node>, time: f64, weight: f32) {
        self.lift();
        self.moving.clear();
        let Some(Loaded {
            clip,
            root,
            skeleton,
            properties,
            ..
        }) = &mut self.loaded
        else {
            return;
        };
        let is_usable = time.is_finite() && !weight.is_nan();
        let Some(played) = clip.played.as_ref().filter(|_| is_usable) else {
            return;
        };
        // A tree can only write to the skeleton, so its result is read and the bones are put back.
        let mut run_tree = |time, is_jump, values: &mut Vec<Value>| {
            if !host.is_instance_valid() {
                return;
            }
            self.tree.take_if(|tree| !tree.is_alive());
            let tree = self.tree.get_or_insert_with(|| ClipTree::new(host));
            if is_jump {
                tree.rewind();
            }
            let read = |(bone, part): &(i32, Part)| Value::read(*skeleton, *bone, *part);
            values.extend(clip.moving.iter().map(read));
            let has_played = tree.play(played, *root, time);
            if !has_played || skeleton.bone_count() == 0 {
                return values.clear();
            }
            for (channel, value) in clip.moving.iter().zip(values) {
                std::mem::replace(value, read(channel)).blend_onto(*skeleton, channel.0, 1.0);
            }
        };

        if let Some((from, to, fraction)) = clip.key_poses_around(time) {
            for pose in [from, to]
                .into_iter()
                .filter(|pose| pose.values.get().is_none())
            {
                let mut values = Vec::new();
                run_tree(f64::from(pose.time), true, &mut values);
                if !values.is_empty() {
                    pose.values.get_or_init(|| values.into());
                }
            }
            if let (Some(from), Some(to)) = (from.values.get(), to.values.get()) {
                let blend = |(from, to): (&Value, &Value)| from.towards(*to, fraction);
                self.moving.extend(from.iter().zip(to).map(blend));
            }
        } else {
            let end = if clip.fit.looping {
                f64::MAX
            } else {
                clip.length
            };
            properties.iter_mut().for_each(PropertyChannel::before_tree);
            run_tree(time.min(end).max(0.0), false, &mut self.moving);
            properties
                .iter_mut()
                .for_each(|property| property.after_tree(weight));
        }
    }
}

impl Loaded {
    fn values(&self, moving: &[Value]) -> impl Iterator<Item = (i32, Value)> {
        let bones = self.clip.moving.iter().map(|(bone, _)| *bone);
        let still = self.clip.still.iter().chain(&self.root_at_rest).copied();
        still.chain(bones.zip(moving.iter().copied()))
    }
}

impl Drop for ClipPlayer {
    fn drop(&mut self) {
        self.unload();
    }
}

/// Rigs often lack a clip's fingers or props, so only a clip that reaches next to nothing fails.
fn check_reach(clip: &Animation, bindings: &[Binding]) -> Result<(), ClipProblem> {
    let count = |wanted| {
        bindings
            .iter()
            .filter(|binding| **binding == wanted)
            .count()
    };
    let (missing, skipped) = (count(Binding::Missing), count(Binding::Skipped));
    let found = bindings.len() - missing - skipped;
    let example = bindings
        .iter()
        .rposition(|binding| *binding == Binding::Missing);
    match example {
        Some(track) if found == 0 || (found + skipped) * 6 < missing => {
            let path = clip.track_get_path(track as i32);
            Err(ClipProblem::MissesRig(path.to_string()))
        }
        None if found == 0 => Err(ClipProblem::NoTracks),
        _ => Ok(()),
    }
}
