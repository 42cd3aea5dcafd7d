//! The automatic overlay: keeps the chosen held pose on the skeleton, and fades it when there is none.

use std::cell::RefCell;

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::item::choice::choose;
use ride_and_wield_core::item::config::AutomaticOverlay;
use ride_and_wield_core::item::fade::Fade;
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::replay::Replay;
use ride_and_wield_core::item::settings::SolveSettings;
use ride_and_wield_core::item::solve::{Frame, Solver};
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::TagSet;

use super::fitting::Fitting;
use super::held_clips::{HeldClips, PlayTarget};
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;
use crate::pose::body::Body;
use crate::pose::rig_settings::is_mirrored;

thread_local! {
    /// All characters share one solver, so that its working space stays in the processor's cache.
    static SOLVER: RefCell<Solver> = RefCell::default();
}

/// The overlay's results in the last frame.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub weight: f64,
    /// How far each hand is taken up by the item, from 0 to 1, indexed by `Side`.
    pub use_of_hands: [f32; 2],
    /// How the aim moved the socket, in skeleton space.
    pub aiming: Rigid,
}

/// The last valid output, which stays while it fades.
struct Output {
    plan: SolvePlan,
    settings: SolveSettings,
    body: Body,
    clip: Gd<Animation>,
    weight: f64,
    blend_time: f32,
}

#[derive(Default)]
pub struct Overlay {
    output: Option<Output>,
    clips: HeldClips,
    fade: Fade,
    replay: Replay,
    aiming: Rigid,
}

pub struct Request<'a> {
    pub fitting: &'a Fitting,
    pub host: NodeRef<Node>,
    /// The overlay's `pose_problems` must be empty.
    pub overlay: &'a AutomaticOverlay<ClipSource>,
    pub tags: &'a TagSet,
    pub is_new_item: bool,
}

impl Overlay {
    /// Shows the pose that the tags choose. If that fails, the last valid one fades out.
    pub fn hold(&mut self, request: &Request, warnings: &mut Vec<String>) {
        if self.try_hold(request, warnings).is_none() {
            self.release();
        }
    }

    fn try_hold(&mut self, request: &Request, warnings: &mut Vec<String>) -> Option<()> {
        let Request {
            fitting,
            host,
            overlay,
            ..
        } = *request;
        let winner = choose(&overlay.poses, request.tags);
        let source = winner
            .map_or(&overlay.fallback, |pose| &pose.clip)
            .as_ref()?;
        let failure = |problem: String| {
            let field = winner.map_or("fallback_animation".into(), |pose| {
                format!("held_poses[{}].animation", pose.index)
            });
            format!("{} {problem}.", source.field(&field))
        };
        let clip = source
            .find(&fitting.body)
            .map_err(|problem| warnings.push(failure(problem)))
            .ok()?;

        let is_same = |output: &&Output| !request.is_new_item && output.settings == overlay.solve;
        let kept = self.output.as_ref().filter(is_same);
        let new_plan = match kept {
            Some(_) => None,
            None => Some(fitting.plan(&overlay.solve, warnings)?),
        };
        if kept.is_none_or(|output| output.clip != clip) {
            let plan = new_plan.as_ref().or(kept.map(|output| &output.plan))?;
            let target = PlayTarget {
                body: &fitting.body,
                plan,
                host,
            };
            let started =
                self.clips
                    .hold(target, &clip, kept.map(|_| overlay.transition_time as f32));
            started
                .map_err(|problem| warnings.push(failure(problem.to_string())))
                .ok()?;
        }
        let blend_time = overlay.blend_time as f32;
        let plan = new_plan.or_else(|| Some(self.output.take()?.plan))?;
        self.output = Some(Output {
            plan,
            settings: overlay.solve.clone(),
            body: fitting.body,
            clip,
            weight: overlay.weight,
            blend_time,
        });
        self.fade
            .head_for(true, if request.is_new_item { 0.0 } else { blend_time });
        Some(())
    }

    /// Fades the last valid pose out over its own blend time.
    pub fn release(&mut self) {
        self.clips.stop_action();
        self.fade.head_for(
            false,
            self.output.as_ref().map_or(0.0, |output| output.blend_time),
        );
        if self.fade.is_gone() {
            *self = Self::default();
        }
    }

    pub fn is_running(&self) -> bool {
        self.output.is_some()
    }

    /// The chosen clip, unless it is fading out.
    pub fn clip(&self) -> Option<Gd<Animation>> {
        Some(
            self.output
                .as_ref()
                .filter(|_| self.fade.is_rising())?
                .clip
                .clone(),
        )
    }

    pub fn action(&self) -> Option<Gd<Animation>> {
        Some(self.clips.action.as_ref()?.clip.clone())
    }

    /// Returns the action's clock, or `None` if there is no held pose to play it over.
    pub fn play_action(
        &mut self,
        host: NodeRef<Node>,
        source: &ClipSource,
        fade_time: f32,
    ) -> Result<Option<ActionClock>, String> {
        let Some(output) = self.output.as_ref().filter(|_| self.fade.is_rising()) else {
            return Ok(None);
        };
        let target = PlayTarget {
            body: &output.body,
            plan: &output.plan,
            host,
        };
        let clip = source.find(&output.body)?;
        self.clips
            .act(target, &clip, fade_time)
            .map(Some)
            .map_err(|problem| problem.to_string())
    }

    pub fn stop_action(&mut self) {
        self.clips.stop_action();
    }

    /// Runs one frame. The clips' tracks may run user code. Returns an action that has finished.
    pub fn pose(
        &mut self,
        host: NodeRef<Node>,
        delta: f64,
        aim: Aim,
        clock: Option<ActionClock>,
    ) -> Option<Gd<Animation>> {
        self.fade.advance(delta as f32);
        if self.fade.is_gone() {
            *self = Self::default();
        }
        let output = self.output.as_ref()?;
        let (weight, fade) = (output.weight as f32, self.fade.level());
        let target = PlayTarget {
            body: &output.body,
            plan: &output.plan,
            host,
        };
        if !self.clips.is_settled() {
            self.replay.forget();
        }
        let finished = self.clips.advance(target, delta, weight * fade, clock);
        let skeleton = output.body.skeleton;
        if skeleton.bone_count() == self.clips.pose.len() {
            let is_flipped = aim.yaw != 0.0 && skeleton.get().is_some_and(|it| is_mirrored(&it));
            let frame = Frame {
                held: &self.clips.pose,
                grip: self.clips.grip,
                weight,
                fade,
                aim: aim.flipped_if(is_flipped),
            };
            let solve = |solver: &mut Solver| {
                skeleton.solve_held_pose(&mut self.replay, solver, &output.plan, &frame)
            };
            self.aiming = SOLVER.with_borrow_mut(solve).unwrap_or_default();
        }
        finished
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let (output, fade) = (self.output.as_ref()?, self.fade.level());
        Some(Outcome {
            weight: output.weight * f64::from(fade),
            use_of_hands: Side::BOTH
                .map(|side| output.plan.use_of_hand(side, &self.clips.grip) * fade),
            aiming: self.aiming,
        })
    }
}
