//! The clips under an item: crossfading held poses, and actions over them, blended in a buffer.

use glam::Quat;
use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::grip::Grip;
use ride_and_wield_core::item::hold::{HoldPlan, Mirror};
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::pose::BonePose;

use crate::engine::node_ref::NodeRef;
use crate::pose::body::Body;
use crate::pose::clip_fitting::{ClipProblem, Playback};
use crate::pose::clip_player::ClipPlayer;
use crate::pose::clip_pool::ClipPool;
use crate::pose::{ClipStack, PoseSource};

/// Each interruption adds a layer, so tags that flicker would otherwise add them without end.
const MAX_LAYERS: usize = 6;

/// What a clip is played on.
#[derive(Clone, Copy)]
pub struct PlayTarget<'a> {
    pub body: &'a Body,
    pub plan: &'a SolvePlan,
    pub host: NodeRef<Node>,
    /// The item's grips, if it has any.
    pub grips: Option<&'a HoldPlan>,
    /// Set for a left-handed character.
    pub mirror: Option<&'a Mirror>,
}

impl PlayTarget<'_> {
    /// The rotation of the off arm's forearm, if the item has a grip for that hand.
    fn off_elbow(&self, pose: &[BonePose]) -> Option<Quat> {
        let side = self.grips.filter(|it| it.has_off_grip())?.side().other();
        Some(pose.get(self.plan.rig.arm(side)?.lower)?.rotation)
    }
}

#[derive(Default)]
struct Layer {
    player: ClipPlayer,
    time: f64,
    pose: Vec<BonePose>,
    grip: Grip,
    is_moving: bool,
    is_action: bool,
    /// Whether the pose is a hold's, which is solved anew in each frame, and not a clip's.
    is_hold: bool,
}

impl Layer {
    fn sample(&mut self, target: PlayTarget, weight: f32) {
        let mirror = |pose: &mut [BonePose]| target.mirror.inspect(|it| it.apply(pose));
        let elbow_beneath = target.off_elbow(&self.pose);
        mirror(&mut self.pose);
        self.player
            .sample(target.host, self.time, weight, &mut self.pose);
        mirror(&mut self.pose);
        let elbows = elbow_beneath.zip(target.off_elbow(&self.pose));
        if self.is_action && elbows.is_some_and(|(before, now)| before.abs_diff_eq(now, 1e-5)) {
            // The action leaves the off arm alone, so its hand goes along with the item.
            return;
        }
        let grips = target.grips.filter(|_| !self.is_action);
        grips.inspect(|grips| grips.take_grips(&mut self.pose));
        self.grip = target.plan.grip_in(&self.pose);
        if grips.is_some_and(HoldPlan::has_off_grip) {
            self.grip.strength = 1.0;
        }
    }
}

/// The buffer that the layers are blended into.
struct Blend<'a> {
    /// What to play the clips on, and the weight of the whole overlay. `None` reuses their last poses.
    sampling: Option<(PlayTarget<'a>, f32)>,
    pose: &'a mut Vec<BonePose>,
    grip: &'a mut Grip,
    /// True until the first layer has replaced the last frame's pose.
    is_outdated: bool,
    /// How much of the pose comes from clips, from 0 to 1. The rest is a hold's.
    clip_share: &'a mut f32,
}

impl PoseSource for Layer {
    type Target<'a> = Blend<'a>;

    fn player(&mut self) -> Option<&mut ClipPlayer> {
        Some(&mut self.player)
    }

    fn blend_onto(&mut self, blend: &mut Blend, weight: f32) {
        if self.is_action {
            // Bones that an action does not key stay in the held pose.
            self.pose.clone_from(blend.pose);
            self.grip = *blend.grip;
        }
        let own_share = f32::from(!self.is_hold);
        let sampling = blend.sampling.filter(|_| self.is_moving || self.is_action);
        if let Some((target, overlay_weight)) = sampling {
            self.sample(target, overlay_weight * weight);
        }
        if std::mem::take(&mut blend.is_outdated) {
            blend.pose.clone_from(&self.pose);
            (*blend.grip, *blend.clip_share) = (self.grip, own_share);
            return;
        }
        for (beneath, own) in blend.pose.iter_mut().zip(&self.pose) {
            if beneath != own {
                *beneath = beneath.lerp(own, weight);
            }
        }
        *blend.grip = blend.grip.lerp(&self.grip, weight);
        *blend.clip_share += (own_share - *blend.clip_share) * weight;
    }
}

pub struct Action {
    pub clip: Gd<Animation>,
    fade_time: f32,
}

#[derive(Default)]
pub struct HeldClips {
    poses: ClipStack<Layer>,
    actions: ClipStack<Layer>,
    pub action: Option<Action>,
    pool: ClipPool,
    pub pose: Vec<BonePose>,
    pub grip: Grip,
    /// How much of `pose` comes from clips, from 0 to 1. The rest is a hold's.
    pub clip_share: f32,
    /// Whether `pose` is that of one still clip, and so needs no more work.
    is_settled: bool,
}

impl HeldClips {
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Whether a hold gives the whole pose, with no clip and no action.
    pub fn is_only_hold(&mut self) -> bool {
        self.actions.is_empty() && self.poses.len() == 1 && self.has_hold()
    }

    /// Whether one pose is fully in and moves only bones, so that `skip` can stand in for `advance`.
    pub fn is_quiet(&mut self) -> bool {
        self.actions.is_empty() && (self.poses.steady()).is_some_and(|it| !it.player.has_effects())
    }

    pub fn skip(&mut self, seconds: f64) {
        self.poses.sources().for_each(|layer| layer.time += seconds);
    }

    pub fn has_hold(&mut self) -> bool {
        self.poses.sources().any(|layer| layer.is_hold)
    }

    /// Gives the hold's layers their pose for this frame.
    pub fn set_hold_pose(&mut self, pose: &[BonePose], grip: Grip) {
        for layer in self.poses.sources().filter(|layer| layer.is_hold) {
            pose.clone_into(&mut layer.pose);
            layer.grip = grip;
        }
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

    /// Actions lie over poses, so they come off the node properties first.
    fn lift(&mut self) {
        self.actions.lift();
        self.poses.lift();
    }

    fn unload(&mut self) {
        let players = (self.actions.players_top_down()).chain(self.poses.players_top_down());
        players.for_each(ClipPlayer::unload);
        (self.poses, self.actions, self.action) = Default::default();
    }

    /// Crossfades to `clip`, or with none to the hold, over `seconds`. With no `seconds`, it replaces
    /// everything at once, actions too.
    pub fn hold(
        &mut self,
        target: PlayTarget,
        clip: Option<&Gd<Animation>>,
        seconds: Option<f32>,
    ) -> Result<(), ClipProblem> {
        let mut layer = match clip {
            Some(clip) => self.load(target, clip, true)?,
            None => Layer::default(),
        };
        (layer.is_hold, self.is_settled) = (clip.is_none(), false);
        if seconds.is_none() {
            self.unload();
        }
        target
            .plan
            .rig
            .skeleton()
            .rest()
            .clone_into(&mut layer.pose);
        if !layer.is_hold {
            layer.sample(target, 0.0);
        }
        if self.poses.len() >= MAX_LAYERS {
            self.blend_poses(None);
            let so_far = Layer {
                pose: self.pose.clone(),
                grip: self.grip,
                ..Layer::default()
            };
            self.lift();
            self.poses.clear();
            self.poses.fade_in(so_far, 0.0);
        }
        self.poses.fade_in(layer, seconds.unwrap_or(0.0));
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
        let mut layer = self.load(target, clip, looping)?;
        layer.is_action = true;
        let clock = ActionClock::start(layer.player.length(), looping);
        let fade_in = clock.fade_in(fade_time);
        if self.actions.len() >= MAX_LAYERS {
            self.lift();
            self.actions.clear();
            self.actions.fade_in(layer, 0.0);
        } else {
            self.actions.fade_in(layer, fade_in);
        }
        self.action = Some(Action {
            clip: clip.clone(),
            fade_time,
        });
        Ok(clock)
    }

    pub fn stop_action(&mut self) -> Option<Gd<Animation>> {
        let action = self.action.take()?;
        self.actions.fade_out(action.fade_time);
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
        self.lift();
        self.poses.advance(delta as f32, &self.pool);
        self.actions.advance(delta as f32, &self.pool);
        self.skip(delta);
        let has_ended = clock.is_some_and(|clock| self.seek_action(target, clock));
        self.blend_poses(Some((target, weight)));
        self.actions.blend_onto(&mut Blend {
            sampling: Some((target, weight)),
            pose: &mut self.pose,
            grip: &mut self.grip,
            clip_share: &mut self.clip_share,
            is_outdated: false,
        });
        self.is_settled = self.actions.is_empty()
            && self.poses.len() <= 1
            && self
                .poses
                .sources()
                .all(|layer| !layer.is_moving && !layer.is_hold);
        has_ended.then(|| self.stop_action())?
    }

    /// Returns true at the action's end. A stopped or replaced action stands still while it fades,
    /// so that its later keys never fire.
    fn seek_action(&mut self, target: PlayTarget, clock: ActionClock) -> bool {
        let (Some(layer), Some(_)) = (self.actions.playing(), &self.action) else {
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
        self.poses.blend_uncovered_onto(&mut Blend {
            sampling,
            pose: &mut self.pose,
            grip: &mut self.grip,
            clip_share: &mut self.clip_share,
            is_outdated: true,
        });
    }
}

impl Drop for HeldClips {
    fn drop(&mut self) {
        self.unload();
    }
}
