//! Plays one clip over whatever pose a body has, at a time and a weight that the caller owns.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::BonePose;

use super::body::Body;
use super::clip_fitting::{ClipProblem, Playback, prepare};
use super::prepared_clip::PreparedClip;
use super::private_tree::ClipTree;
use super::property_channel::PropertyChannel;
use super::tracks::{self, Binding};
use crate::engine::bone_channel::{ClipValues, Moving, Part, Value};
use crate::engine::node_ref::NodeRef;

/// Clocks are rounded, so a method key this close to the time, in seconds, is reached.
const KEY_MARGIN: f64 = 1e-3;

thread_local! {
    /// A buffer for the values that a tree has played. Each use takes it out, since a clip's tracks
    /// may play another clip.
    static PLAYED: Cell<Vec<Value>> = Cell::default();
}

#[derive(Default)]
pub struct ClipPlayer {
    loaded: Option<Loaded>,
    /// Boxed, since a player whose clips others have already played never needs one.
    tree: Option<Box<ClipTree>>,
}

struct Loaded {
    clip: Rc<PreparedClip>,
    root: NodeRef<Node>,
    skeleton: NodeRef<Skeleton3D>,
    /// Kept outside the shared clip, since rigs that share one may differ in their rest pose.
    root_at_rest: Box<[(usize, Value)]>,
    properties: Box<[PropertyChannel]>,
    /// The method keys before this time have been called, or are skipped.
    calls_from: f64,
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
        let (prepared, root) = prepare(body, clip, playback)?;
        let skeleton = body.skeleton.get();
        let (mut root_at_rest, mut properties) = (Vec::new(), Vec::new());
        for (track, binding) in (0..).zip(&prepared.fit.bindings) {
            match (*binding, &skeleton) {
                (Binding::RootBone(bone, part), Some(skeleton)) => {
                    root_at_rest.push((bone, Value::at_rest(skeleton, bone, part)));
                }
                (Binding::Node, _) => properties.extend(tracks::property(clip, track, &root)),
                _ => {}
            }
        }
        root_at_rest.retain(|(_, value)| value.is_finite());
        self.loaded = Some(Loaded {
            clip: prepared,
            root: NodeRef::to(&root),
            skeleton: body.skeleton,
            root_at_rest: root_at_rest.into(),
            properties: properties.into(),
            calls_from: 0.0,
        });
        Ok(())
    }

    pub(super) fn use_tree(&mut self, tree: ClipTree) {
        self.tree = Some(Box::new(tree));
    }

    /// Unloads, and gives up what another player could use.
    pub(super) fn take_parts(&mut self) -> (Option<Rc<PreparedClip>>, Option<ClipTree>) {
        let clip = self.loaded.as_ref().map(|loaded| loaded.clip.clone());
        self.unload();
        (clip, self.tree.take().map(|tree| *tree))
    }

    /// Drops the clip and restores the node properties that it wrote.
    pub fn unload(&mut self) {
        self.restore();
        self.loaded = None;
    }

    pub(super) fn has_properties(&self) -> bool {
        (self.loaded.as_ref()).is_some_and(|loaded| !loaded.properties.is_empty())
    }

    /// Restores the node properties until the clip is next applied.
    pub(super) fn restore(&mut self) {
        if let Some(loaded) = &mut self.loaded {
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
            .is_none_or(|loaded| loaded.clip.played.is_none() && loaded.clip.calls.is_empty())
    }

    /// Whether the clip does more than pose bones, as with a method, audio or property track.
    pub fn has_effects(&self) -> bool {
        self.loaded.as_ref().is_some_and(|it| it.clip.has_effects)
    }

    pub fn turns(&self, bone: usize) -> bool {
        self.loaded.as_ref().is_some_and(|Loaded { clip, .. }| {
            let still = clip.still.iter().map(|(bone, value)| (*bone, value.part()));
            (still.chain(clip.moving.iter().copied())).any(|it| it == (bone, Part::Rotation))
        })
    }

    /// The method keys before `time` will not be called.
    pub fn skip_calls_before(&mut self, time: f64) {
        if let Some(loaded) = &mut self.loaded {
            loaded.calls_from = time - KEY_MARGIN;
        }
    }

    /// Calls, deferred, the method keys up to `time` that have not been called yet.
    #[inline]
    pub fn call_until(&mut self, time: f64) {
        if let Some(loaded) = self.loaded.as_mut().filter(|it| !it.clip.calls.is_empty()) {
            let (clip, from, to) = (&loaded.clip, loaded.calls_from, time + KEY_MARGIN);
            if to > from && to.is_finite() {
                (clip.calls).call(loaded.root, clip.length, clip.loop_mode, from, to);
                loaded.calls_from = to;
            }
        }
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
    pub fn apply(&mut self, host: NodeRef<Node>, time: f64, weight: f32) {
        self.apply_with(host, time, weight, weight);
    }

    /// As `apply`, with a weight of their own for the node properties.
    #[inline]
    pub(super) fn apply_with(
        &mut self,
        host: NodeRef<Node>,
        time: f64,
        weight: f32,
        property_weight: f32,
    ) {
        let weight = weight.clamp(0.0, 1.0);
        self.evaluate(
            host,
            time,
            property_weight.clamp(0.0, 1.0),
            |loaded, moving| {
                if weight > 0.0 {
                    loaded.skeleton.blend_clip(loaded.values(moving), weight);
                }
            },
        );
    }

    /// As `apply`, but the bones' values go into `pose`, by bone index, and the skeleton's bones
    /// stay as they were. Node properties are written at `weight`.
    pub fn sample(&mut self, host: NodeRef<Node>, time: f64, weight: f32, pose: &mut [BonePose]) {
        self.evaluate(host, time, weight.clamp(0.0, 1.0), |loaded, moving| {
            loaded.values(moving).each(|bone, value| {
                if let Some(local) = pose.get_mut(bone) {
                    value.write_to(local);
                }
            });
        });
    }

    /// As `apply`, but no bone changes.
    pub fn play_effects(&mut self, host: NodeRef<Node>, time: f64, weight: f32) {
        if self.has_effects() {
            self.evaluate(host, time, weight.clamp(0.0, 1.0), |_, _| {});
        }
    }

    /// Plays the tracks that are not bones, and hands the values of the moving bones to `take`.
    fn evaluate(
        &mut self,
        host: NodeRef<Node>,
        time: f64,
        weight: f32,
        take: impl FnOnce(&Loaded, Moving),
    ) {
        self.lift();
        self.call_until(time);
        let Some(loaded) = &mut self.loaded else {
            return;
        };
        if loaded.clip.played.is_none() || !time.is_finite() || weight.is_nan() {
            return take(loaded, Moving::At(&[]));
        }
        if let Some((from, to, fraction)) = loaded.clip.key_poses_around(time) {
            let [from, to] = [from, to].map(|pose| {
                if pose.values.get().is_none() {
                    let mut values = Vec::new();
                    self.tree.iter_mut().for_each(|tree| tree.rewind());
                    if loaded.play(&mut self.tree, host, pose.time.into(), &mut values) {
                        pose.values.get_or_init(|| values.into());
                    }
                }
                pose.values.get().map_or(&[][..], |values| values)
            });
            return take(loaded, Moving::Between(from, to, fraction));
        }
        let end = if loaded.clip.fit.looping {
            f64::MAX
        } else {
            loaded.clip.length
        };
        let mut values = PLAYED.take();
        (loaded.properties.iter_mut()).for_each(PropertyChannel::before_tree);
        let has_played = loaded.play(&mut self.tree, host, time.min(end).max(0.0), &mut values);
        (loaded.properties.iter_mut()).for_each(|property| property.after_tree(weight));
        take(loaded, Moving::At(if has_played { &values } else { &[] }));
        PLAYED.set(values);
    }
}

impl Drop for ClipPlayer {
    fn drop(&mut self) {
        self.unload();
    }
}

impl Loaded {
    #[inline]
    fn values<'a>(&'a self, moving: Moving<'a>) -> ClipValues<'a> {
        ClipValues {
            still: &self.clip.still,
            root_at_rest: &self.root_at_rest,
            moving_channels: &self.clip.moving,
            moving,
        }
    }

    /// Has a tree play the clip at `time`, and fills `values`. A tree can only write to the
    /// skeleton, so its result is read and the bones are put back.
    fn play(
        &self,
        tree: &mut Option<Box<ClipTree>>,
        host: NodeRef<Node>,
        time: f64,
        values: &mut Vec<Value>,
    ) -> bool {
        tree.take_if(|tree| !tree.is_alive());
        if tree.is_none() {
            *tree = host.get().map(|host| Box::new(ClipTree::new(&host)));
        }
        let (Some(tree), Some(played)) = (tree, &self.clip.played) else {
            return false;
        };
        let moving = &self.clip.moving;
        values.clear();
        self.skeleton.read_channels(moving, values);
        if !tree.play(played, self.root, time) || self.skeleton.bone_count() == 0 {
            return false;
        }
        self.skeleton.swap_channels(moving, values);
        true
    }
}
