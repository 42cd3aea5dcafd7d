//! A clip made ready for one kind of rig, and shared by every character of that kind.
//!
//! Bones that the clip holds still are read once. The other tracks go into a copy for the tree to
//! play, so the game's resource is never changed.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::method_keys::MethodKeys;
use super::track_keys::Keys;
use super::tracks::Binding;
use crate::engine::WeakCache;
use crate::engine::bone_channel::{Part, Value};
#[cfg(feature = "web-nothreads")]
use crate::engine::no_threads::SyncCallable;

/// Key times closer than this, in seconds, are one time.
const SAME_TIME: f32 = 1e-4;

thread_local! {
    /// By the source clip and the bits of the motion scale, which may differ for each character.
    static PREPARED: WeakCache<(InstanceId, u32), PreparedClip> = WeakCache::default();
}

/// Everything about a body that decides how a clip plays on it.
#[derive(PartialEq)]
pub struct ClipFit {
    pub bindings: Vec<Binding>,
    /// The path to the skeleton from the root of the clip's paths.
    pub skeleton_path: String,
    pub motion_scale: f32,
    pub looping: bool,
}

pub struct PreparedClip {
    pub fit: ClipFit,
    pub length: f64,
    pub still: Vec<(usize, Value)>,
    pub moving: Vec<(usize, Part)>,
    /// The tracks that need a tree. `None` if there are none.
    pub played: Option<Gd<Animation>>,
    pub calls: MethodKeys,
    /// Whether any track is for something else than a bone.
    pub has_effects: bool,
    pub loop_mode: LoopMode,
    /// For a clip of bones alone, each moving in straight lines between its keys: the pose at every
    /// key time, filled in as trees evaluate them. Any other time is exactly a blend of two.
    key_poses: Vec<KeyPose>,
    /// Whether an animation set keeps this clip alive, so that a `ClipPool` need not.
    pub is_kept_by_set: Cell<bool>,
    source: Gd<Animation>,
    is_stale: Arc<AtomicBool>,
    on_changed: Callable,
}

pub struct KeyPose {
    pub time: f32,
    /// In the order of `moving`.
    pub values: OnceCell<Box<[Value]>>,
}

impl PreparedClip {
    pub fn shared(
        clip: &Gd<Animation>,
        fit: ClipFit,
        skeleton: Option<&Gd<Skeleton3D>>,
    ) -> Rc<Self> {
        let key = (clip.instance_id(), fit.motion_scale.to_bits());
        PREPARED.with(|prepared| {
            let fits = |known: &Self| known.fit == fit && !known.is_stale.load(Ordering::Relaxed);
            let known = prepared.find(&key, fits);
            known.unwrap_or_else(|| prepared.insert(key, Self::new(clip, fit, skeleton)))
        })
    }

    /// The key poses on either side of `time`, and how far it is from the first.
    pub fn key_poses_around(&self, time: f64) -> Option<(&KeyPose, &KeyPose, f32)> {
        let time = if self.fit.looping {
            time.rem_euclid(self.length)
        } else {
            time.max(0.0)
        };
        let (poses, time) = (&self.key_poses, time as f32);
        let last = poses.len().checked_sub(1).filter(|last| *last > 0)?;
        let next = poses
            .partition_point(|pose| pose.time <= time)
            .clamp(1, last);
        let (from, to) = (&poses[next - 1], &poses[next]);
        Some((
            from,
            to,
            ((time - from.time) / (to.time - from.time)).min(1.0),
        ))
    }

    fn new(clip: &Gd<Animation>, fit: ClipFit, skeleton: Option<&Gd<Skeleton3D>>) -> Self {
        let mut played = Animation::new_gd();
        played.set_length(clip.get_length());
        played.set_loop_mode(match clip.get_loop_mode() {
            _ if !fit.looping => LoopMode::NONE,
            LoopMode::NONE => LoopMode::LINEAR,
            authored => authored,
        });
        let (mut still, mut moving, mut times) = (Vec::new(), Vec::new(), Vec::new());
        let mut calls = MethodKeys::default();
        let mut is_shareable = played.get_loop_mode() != LoopMode::PINGPONG;
        for (track, binding) in (0..).zip(&fit.bindings) {
            match (*binding, skeleton) {
                (Binding::Bone(bone, part), Some(skeleton)) => {
                    let keys = Keys::read(clip, track, part);
                    if let Some(value) = keys.as_ref().and_then(|keys| keys.still(fit.motion_scale))
                    {
                        still.extend(value.is_finite().then_some((bone, value)));
                        continue;
                    }
                    let copy = match &keys {
                        Some(keys) if keys.is_linear => keys.copy_track(clip, track, &mut played),
                        _ => copy_track(clip, track, &played),
                    };
                    let path = format!(
                        "{}:{}",
                        fit.skeleton_path,
                        skeleton.get_bone_name(bone as i32)
                    );
                    played.track_set_path(copy, &NodePath::from(&path));
                    moving.push((bone, part));
                    match keys.or_else(|| Keys::read(&played, copy, part)) {
                        Some(keys) if keys.is_linear => times.extend(keys.times()),
                        _ => is_shareable = false,
                    }
                }
                (Binding::Node, _) if clip.track_get_type(track) == TrackType::METHOD => {
                    calls.add_track(clip, track);
                }
                (Binding::Node, _) => {
                    copy_track(clip, track, &played);
                    is_shareable = false;
                }
                _ => {}
            }
        }
        let length = played.get_length();
        let is_stale = Arc::new(AtomicBool::new(false));
        let flag = is_stale.clone();
        let name = format!("forget_prepared_clip_{}", played.instance_id());
        let on_changed = Callable::from_sync_fn(name, move |_| flag.store(true, Ordering::Relaxed));
        // In the editor, `connect` lists every Rust callable and warns of them at exit. This one is
        // disconnected on drop, and `call` keeps it off that list.
        clip.clone().call("connect", vslice!["changed", on_changed]);
        Self {
            length: f64::from(length),
            key_poses: if is_shareable && !moving.is_empty() {
                key_poses(times, length, fit.looping)
            } else {
                Vec::new()
            },
            calls,
            has_effects: fit.bindings.contains(&Binding::Node),
            loop_mode: played.get_loop_mode(),
            played: (played.get_track_count() > 0).then_some(played),
            is_kept_by_set: Cell::new(false),
            source: clip.clone(),
            fit,
            still,
            moving,
            is_stale,
            on_changed,
        }
    }
}

impl Drop for PreparedClip {
    fn drop(&mut self) {
        if self.source.is_connected("changed", &self.on_changed) {
            self.source.disconnect("changed", &self.on_changed);
        }
    }
}

fn copy_track(clip: &Gd<Animation>, track: i32, to: &Gd<Animation>) -> i32 {
    clip.clone().copy_track(track, to);
    to.get_track_count() - 1
}

fn key_poses(mut times: Vec<f32>, length: f32, looping: bool) -> Vec<KeyPose> {
    // At its very end a loop has already wrapped to its first pose.
    let end = if looping { length - SAME_TIME } else { length };
    times.retain(|time| (SAME_TIME..end - SAME_TIME).contains(time));
    times.extend([0.0, end]);
    times.sort_unstable_by(f32::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < SAME_TIME);
    let unevaluated = |time| KeyPose {
        time,
        values: OnceCell::new(),
    };
    times.into_iter().map(unevaluated).collect()
}
