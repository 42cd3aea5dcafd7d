//! One chosen pose on one skeleton, and the work of a frame: the hold, the clips, then the off hand's item.

use std::cell::RefCell;

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::item::grip::Grip;
use ride_and_wield_core::item::hold::{Held, HoldPlan};
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::replay::Replay;
use ride_and_wield_core::item::settings::SolveSettings;
use ride_and_wield_core::item::solve::{Frame, Solver};
use ride_and_wield_core::item::state::Controls;
use ride_and_wield_core::pose::{BonePose, Side};
use ride_and_wield_core::rigid::Rigid;

use super::Outcome;
use super::holds::{Holds, InHands};
use crate::engine::node_ref::NodeRef;
use crate::item::display::held_clips::{HeldClips, PlayTarget};
use crate::pose::body::Body;
use crate::pose::rig_settings::is_mirrored;

thread_local! {
    /// All characters share one solver, so that its working space stays in the processor's cache.
    static SOLVER: RefCell<Solver> = RefCell::default();
    /// The same for a hold's pose while it is mixed with clips.
    static HOLD_POSE: RefCell<Vec<BonePose>> = RefCell::default();
}

/// What stays the same from one pose of an item to the next.
pub struct Fitted {
    pub plan: SolvePlan,
    pub settings: SolveSettings,
    pub in_hands: InHands,
    pub holds: Option<Box<Holds>>,
    pub body: Body,
}

impl Fitted {
    pub fn target(&self, host: NodeRef<Node>) -> PlayTarget<'_> {
        PlayTarget {
            body: &self.body,
            plan: &self.plan,
            host,
            grips: self.first(),
            mirror: self.holds.as_ref().and_then(|it| it.mirror.as_ref()),
        }
    }

    pub fn first(&self) -> Option<&HoldPlan> {
        self.holds.as_ref()?.first.as_ref()
    }

    fn second(&self) -> Option<&HoldPlan> {
        self.holds.as_ref()?.second.as_ref()
    }

    /// The controls of a hold that takes this share of the aim, and has this weight.
    fn for_hold(&self, controls: &Controls, share: f32, weight: f32) -> Controls {
        let alpha = self.settings.pitch_alpha as f32 * f32::from(self.settings.pitch_enabled);
        Controls {
            aim: controls.aim.scaled(share * alpha),
            weight,
            ..*controls
        }
    }
}

/// The last valid output, which stays while it fades.
pub struct Output {
    pub fitted: Fitted,
    /// `None` for a hold.
    pub clip: Option<Gd<Animation>>,
    pub weight: f64,
    pub blend_time: f32,
}

/// What carries over from frame to frame.
#[derive(Default)]
pub struct Playing {
    pub clips: HeldClips,
    replay: Replay,
    aiming: Rigid,
    held: Option<Held>,
}

impl Playing {
    /// `controls.weight` is that of the whole overlay. Returns an action that has finished.
    pub fn pose(
        &mut self,
        output: &Output,
        host: NodeRef<Node>,
        delta: f64,
        mut controls: Controls,
        clock: Option<ActionClock>,
    ) -> Option<Gd<Animation>> {
        let (fitted, skeleton) = (&output.fitted, output.fitted.body.skeleton);
        let is_flipped =
            controls.aim.yaw != 0.0 && skeleton.get().is_some_and(|it| is_mirrored(&it));
        controls.aim = controls.aim.flipped_if(is_flipped);
        let whole = || fitted.for_hold(&controls, 1.0, output.weight as f32 * controls.weight);
        let finished = match fitted.first().filter(|_| self.clips.is_only_hold()) {
            Some(hold) => {
                (self.held, self.aiming) = (skeleton.solve_hold(hold, &whole()), Rigid::IDENTITY);
                None
            }
            None => self.pose_clips(output, host, delta, &controls, clock),
        };
        if let Some(second) = fitted.second() {
            skeleton.solve_hold(second, &whole());
        }
        finished
    }

    /// As `pose`, but no bone changes. `fade` is the weight of the whole overlay.
    pub fn skip(
        &mut self,
        output: &Output,
        host: NodeRef<Node>,
        delta: f64,
        fade: f32,
        clock: Option<ActionClock>,
    ) {
        if self.clips.is_quiet() {
            self.clips.skip(delta);
        } else {
            self.replay.forget();
            let weight = output.weight as f32 * fade;
            (self.clips).advance(output.fitted.target(host), delta, weight, clock);
        }
    }

    fn pose_clips(
        &mut self,
        output: &Output,
        host: NodeRef<Node>,
        delta: f64,
        controls: &Controls,
        clock: Option<ActionClock>,
    ) -> Option<Gd<Animation>> {
        let (fitted, weight, fade) = (&output.fitted, output.weight as f32, controls.weight);
        let aim = self.solve_hold_beneath(fitted, controls);
        if !self.clips.is_settled() {
            self.replay.forget();
        }
        let finished = self
            .clips
            .advance(fitted.target(host), delta, weight * fade, clock);
        let frame = Frame {
            held: &self.clips.pose,
            grip: self.clips.grip,
            weight,
            fade,
            aim,
        };
        let solve = |solver: &mut Solver| {
            (fitted.body.skeleton).solve_held_pose(&mut self.replay, solver, &fitted.plan, &frame)
        };
        self.aiming = SOLVER.with_borrow_mut(solve).unwrap_or_default();
        finished
    }

    /// A hold aims itself, but clips are made for a level aim. So the hold takes only its own share
    /// of the aim, and this returns the rest, which turns the mixed pose.
    fn solve_hold_beneath(&mut self, fitted: &Fitted, controls: &Controls) -> Aim {
        self.held = None;
        let Some(hold) = fitted.first().filter(|_| self.clips.has_hold()) else {
            return controls.aim;
        };
        let share = self.clips.clip_share;
        HOLD_POSE.with_borrow_mut(|pose| {
            pose.resize(fitted.plan.rig.bones.len(), BonePose::IDENTITY);
            fitted.body.skeleton.read_pose(pose);
            let mut held = hold.run(&mut pose[..], &fitted.for_hold(controls, 1.0 - share, 1.0));
            let grip = Grip {
                strength: f32::from(hold.has_off_grip()),
                ..fitted.plan.grip_in(pose)
            };
            self.clips.set_hold_pose(pose, grip);
            held.item = self.aiming * held.item;
            self.held = Some(held);
        });
        controls.aim.scaled(share)
    }

    /// `fade` is the weight of the whole overlay.
    pub fn outcome(&self, output: &Output, fade: f32) -> Outcome {
        let (fitted, is_hold) = (&output.fitted, output.clip.is_none());
        let held = self.held.filter(|_| is_hold);
        let off_grip = match (fitted.second(), held) {
            (Some(_), _) => 0.0,
            (None, Some(_)) => f32::from(fitted.first().is_some_and(HoldPlan::has_off_grip)),
            (None, None) => self.clips.grip.strength,
        };
        let can_spare = is_hold && fitted.first().is_some_and(HoldPlan::can_spare_off_hand);
        let grip = Grip {
            strength: if can_spare { 0.0 } else { off_grip },
            ..Grip::NONE
        };
        let use_of_hand = |side| match fitted.second() {
            Some(second) if second.side() == side => 1.0,
            _ => fitted.plan.use_of_hand(side, &grip),
        };
        Outcome {
            weight: output.weight * f64::from(fade),
            use_of_hands: Side::BOTH.map(|side| use_of_hand(side) * fade),
            off_grip: off_grip * fade,
            aiming: self.aiming,
            hold: held.map(|held| held.item),
        }
    }
}
