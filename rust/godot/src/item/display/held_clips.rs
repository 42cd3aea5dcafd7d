//! The clips under an item: crossfading held poses, and actions over them, blended in a buffer.

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::grip::Grip;
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::pose::{BonePose, Crossfade};

use crate::engine::node_ref::NodeRef;
use crate::pose::body::Body;
use crate::pose::clip_fitting::{ClipProblem, Playback};
use crate::pose::clip_player::ClipPlayer;
use crate::pose::clip_pool::ClipPool;

/// Each interruption adds a layer, so tags that flicker would otherwise add them without end.
const MAX_LAYERS: usize = 6;

/// What a clip is played on.
#[derive(Clone, Copy)]
pub struct PlayTarget<'a> {
    pub body: &'a Body,
    pub plan: &'a SolvePlan,
    pub host: NodeRef<Node>,
}

#[derive(Default)]
struct Layer {
    player: ClipPlayer,
    time: f64,
    pose: Vec<BonePose>,
    grip: Grip,
    is_moving: bool,
}

impl Layer {
    fn sample(&mut self, target: PlayTarget, weight: f32) {
        self.player
            .sample(target.host, self.time, weight, &mut self.pose);
        self.grip = target.plan.grip_in(&self.pose);
    }

    fn blend_onto(&self, pose: &mut [BonePose], grip: &mut Grip, weight: f32) {
        for (beneath, own) in pose.iter_mut().zip(&self.pose) {
            if beneath != own {
                *beneath = beneath.lerp(own, weight);
            }
        }
        *grip = grip.lerp(&self.grip, weight);
    }
}

pub struct Action {
    pub clip: Gd<Animation>,
    fade_time: f32,
}

#[derive(Default)]
pub struct HeldClips {
    poses: Crossfade<Layer>,
    actions: Crossfade<Layer>,
    pub action: Option<Action>,
    pool: ClipPool,
    pub pose: Vec<BonePose>,
    pub grip: Grip,
    /// Whether `pose` is that of one still clip, and so needs no more work.
    is_settled: bool,
}

impl HeldClips {
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    fn load(
        &mut self,
        target: PlayTarget,
        clip: &Gd<Animation>,
        looping: bool,
    ) -> Result<Layer, ClipProblem> {
        let playback = Playback {
            looping,
            bones: Some(target.plan.clip_mask()),
            ..Playback::default()
        };
        let player = self.pool.load(target.body, clip, &playback)?;
        self.is_settled = false;
        Ok(Layer {
            is_moving: !player.is_still(),
            player,
            ..Layer::default()
        })
    }

    /// Each layer remembers the property values beneath it, so they come off in this order.
    fn top_down(&mut self, take_off: fn(&mut ClipPlayer)) {
        let layers = self.poses.layers_mut().chain(self.actions.layers_mut());
        for (layer, _) in layers.rev() {
            take_off(&mut layer.player);
        }
    }

    fn unload(&mut self) {
        self.top_down(ClipPlayer::unload);
        (self.poses, self.actions, self.action) = Default::default();
    }

    /// Crossfades to `clip` over `seconds`. With none, it replaces everything, actions too.
    pub fn hold(
        &mut self,
        target: PlayTarget,
        clip: &Gd<Animation>,
        seconds: Option<f32>,
    ) -> Result<(), ClipProblem> {
        let mut layer = self.load(target, clip, true)?;
        if seconds.is_none() {
            self.unload();
        }
        target.plan.rig.bones.rest().clone_into(&mut layer.pose);
        layer.sample(target, 0.0);
        if self.poses.layers_mut().count() >= MAX_LAYERS {
            self.blend_poses(None);
            let so_far = Layer {
                pose: self.pose.clone(),
                grip: self.grip,
                ..Layer::default()
            };
            self.top_down(ClipPlayer::lift);
            self.poses = Crossfade::default();
            self.poses.push(so_far, 0.0);
        }
        self.poses.push(layer, seconds.unwrap_or(0.0));
        self.blend_poses(None);
        Ok(())
    }

    /// Starts an action, and returns the clock that the caller must run for it.
    pub fn act(
        &mut self,
        target: PlayTarget,
        clip: &Gd<Animation>,
        fade_time: f32,
    ) -> Result<ActionClock, ClipProblem> {
        let looping = clip.get_loop_mode() != LoopMode::NONE;
        let layer = self.load(target, clip, looping)?;
        let clock = ActionClock::start(layer.player.length(), looping);
        let fade_in = clock.fade_in(fade_time);
        if self.actions.layers_mut().count() >= MAX_LAYERS {
            self.top_down(ClipPlayer::lift);
            self.actions = Crossfade::default();
            self.actions.push(layer, 0.0);
        } else {
            self.actions.push(layer, fade_in);
        }
        self.action = Some(Action {
            clip: clip.clone(),
            fade_time,
        });
        Ok(clock)
    }

    pub fn stop_action(&mut self) -> Option<Gd<Animation>> {
        let action = self.action.take()?;
        self.actions.release(action.fade_time);
        Some(action.clip)
    }

    /// Brings `pose` and `grip` up to date. Returns an action that has just reached its end.
    pub fn advance(
        &mut self,
        target: PlayTarget,
        delta: f64,
        weight: f32,
        clock: Option<ActionClock>,
    ) -> Option<Gd<Animation>> {
        if self.is_settled {
            return None;
        }
        self.top_down(ClipPlayer::lift);
        for layers in [&mut self.poses, &mut self.actions] {
            layers.advance(delta as f32, |layer| self.pool.recycle(layer.player));
        }
        for (layer, _) in self.poses.layers_mut() {
            layer.time += delta;
        }
        let has_ended = clock.is_some_and(|clock| self.seek_action(target, clock));
        self.blend_poses(Some((target, weight)));
        for (layer, share) in self.actions.layers_mut() {
            // Bones that an action does not key stay in the held pose.
            layer.pose.clone_from(&self.pose);
            layer.sample(target, weight * share);
            layer.blend_onto(&mut self.pose, &mut self.grip, share);
        }
        let is_still =
            |(index, (layer, _)): (usize, (&mut Layer, f32))| index == 0 && !layer.is_moving;
        self.is_settled =
            self.actions.is_empty() && self.poses.layers_mut().enumerate().all(is_still);
        has_ended.then(|| self.stop_action())?
    }

    /// Returns true at the action's end. A stopped or replaced action stands still while it fades, so that its
    /// later keys never fire.
    fn seek_action(&mut self, target: PlayTarget, clock: ActionClock) -> bool {
        let (Some(layer), Some(_)) = (self.actions.playing_mut(), &self.action) else {
            return false;
        };
        if layer.time == 0.0 {
            // A key at the very start fires only if the clip is played there.
            layer.pose.clone_from(&self.pose);
            layer.sample(target, 0.0);
            layer.player.lift();
        }
        layer.time = clock.time();
        clock.has_ended()
    }

    fn blend_poses(&mut self, sampling: Option<(PlayTarget, f32)>) {
        let weights = self.poses.layers_mut().enumerate();
        let covered = weights
            .filter(|(_, (_, share))| *share >= 1.0)
            .last()
            .map_or(0, |(index, _)| index);
        for (place, (layer, share)) in self.poses.layers_mut().skip(covered).enumerate() {
            if let Some((target, weight)) = sampling.filter(|_| layer.is_moving) {
                layer.sample(target, weight * share);
            }
            if place == 0 {
                self.pose.clone_from(&layer.pose);
                self.grip = layer.grip;
            } else {
                layer.blend_onto(&mut self.pose, &mut self.grip, share);
            }
        }
    }
}

impl Drop for HeldClips {
    fn drop(&mut self) {
        self.unload();
    }
}
