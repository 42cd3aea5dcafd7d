//! Plays one clip over whatever pose a body has, at a time and a weight that the caller owns.

use std::fmt;
use std::rc::Rc;

use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::body::Body;
use super::bone_channel::Value;
use super::prepared_clip::{Fit, KeyPose, PreparedClip};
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
    /// The moving bones' values from before the tree ran.
    beneath: Vec<Value>,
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

    /// The bones that `apply` writes. One may come up more than once.
    pub fn keyed_bones(&self) -> impl Iterator<Item = i32> {
        self.loaded.iter().flat_map(|loaded| {
            let still = loaded.clip.still.iter().map(|(bone, _)| *bone);
            still.chain(loaded.clip.moving.iter().map(|(bone, _)| *bone))
        })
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
        self.lift();
        let Some(loaded) = &mut self.loaded else {
            return;
        };
        if !time.is_finite() || weight.is_nan() || !host.is_instance_valid() {
            return;
        }
        let weight = weight.clamp(0.0, 1.0);
        let clip = &*loaded.clip;
        let mut skeleton = loaded.skeleton.get();
        if let Some(skeleton) = skeleton.as_deref_mut() {
            for (bone, value) in clip.still.iter().chain(&loaded.root_at_rest) {
                value.blend_onto(skeleton, *bone, weight);
            }
        }
        let Some(played) = &clip.played else {
            return;
        };
        self.beneath.clear();
        if let Some(skeleton) = skeleton.as_deref().filter(|_| weight < 1.0) {
            self.beneath.extend(read_moving(clip, skeleton));
        }
        let mut play = |time, is_jump| {
            self.tree.take_if(|tree| !tree.is_alive());
            let tree = self.tree.get_or_insert_with(|| ClipTree::new(host));
            if is_jump {
                tree.rewind();
            }
            tree.play(played, loaded.root, time)
        };

        if let Some(skeleton) = skeleton.as_deref_mut().filter(|_| clip.key_poses.len() > 1) {
            let time = time.rem_euclid(clip.length) as f32;
            blend_key_poses(clip, skeleton, time, |time| play(f64::from(time), true));
        } else {
            let end = if clip.fit.looping {
                f64::MAX
            } else {
                clip.length
            };
            loaded
                .properties
                .iter_mut()
                .for_each(PropertyChannel::before_tree);
            play(time.clamp(0.0, end), false);
            for property in &mut loaded.properties {
                property.after_tree(weight);
            }
            skeleton = loaded.skeleton.get();
        }
        if let Some(skeleton) = skeleton.as_deref_mut() {
            for ((bone, _), beneath) in clip.moving.iter().zip(&self.beneath) {
                beneath.blend_onto(skeleton, *bone, 1.0 - weight);
            }
        }
    }
}

impl Drop for ClipPlayer {
    fn drop(&mut self) {
        self.unload();
    }
}

fn read_moving(clip: &PreparedClip, skeleton: &Skeleton3D) -> impl Iterator<Item = Value> {
    let read = |(bone, part): &(i32, _)| Value::read(skeleton, *bone, *part);
    clip.moving.iter().map(read)
}

/// Writes the pose at `time` from the two key poses around it. `evaluate` has the tree write one
/// that no character has needed yet.
fn blend_key_poses(
    clip: &PreparedClip,
    skeleton: &mut Skeleton3D,
    time: f32,
    mut evaluate: impl FnMut(f32) -> bool,
) {
    let poses = &clip.key_poses;
    let next = poses
        .partition_point(|pose| pose.time <= time)
        .clamp(1, poses.len() - 1);
    let [from, to]: [&KeyPose; 2] = [&poses[next - 1], &poses[next]];
    for pose in [from, to] {
        if pose.values.get().is_none() && evaluate(pose.time) {
            pose.values
                .get_or_init(|| read_moving(clip, skeleton).collect());
        }
    }
    let (Some(from_values), Some(to_values)) = (from.values.get(), to.values.get()) else {
        return;
    };
    let fraction = ((time - from.time) / (to.time - from.time)).min(1.0);
    for ((bone, _), (from, to)) in clip.moving.iter().zip(from_values.iter().zip(to_values)) {
        from.towards(*to, fraction).blend_onto(skeleton, *bone, 1.0);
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
