//! The automatic overlay: keeps the chosen held pose on the skeleton, and fades it when there is none.

mod holds;
mod output;

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::item::choice::choose;
use ride_and_wield_core::item::config::AutomaticOverlay;
use ride_and_wield_core::item::fade::Fade;
use ride_and_wield_core::item::hold::HoldPlan;
use ride_and_wield_core::item::state::Controls;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::TagSet;

use self::holds::{Bounds, Holds, InHands};
use self::output::{Fitted, Output, Playing};
use super::fitting::Fitting;
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;

/// The overlay's results in the last frame.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub weight: f64,
    /// How far each hand is taken up by the item, from 0 to 1, indexed by `Side`. A hand that only
    /// steadies a pistol is not, so that a seat may put it on a wheel.
    pub use_of_hands: [f32; 2],
    /// How far the off hand is on the main item, from 0 to 1.
    pub off_grip: f32,
    /// How the aim moved the socket, in skeleton space. A hold aims by itself, and leaves this alone.
    pub aiming: Rigid,
    /// Where a hold put the item's frame before any action, in skeleton space. `None` under a clip.
    pub hold: Option<Rigid>,
}

#[derive(Default)]
pub struct Overlay {
    output: Option<Output>,
    playing: Playing,
    fade: Fade,
    controls: Controls,
    /// Of the main item, and of the off hand's.
    bounds: [Bounds; 2],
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
    pub fn set_controls(&mut self, controls: &Controls) {
        self.controls = *controls;
    }

    /// The next `hold` uses these bounds of the items' models.
    pub fn set_bounds(&mut self, main: Bounds, off: Bounds) {
        self.bounds = [main, off];
    }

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
        let in_hands = InHands::of(overlay, self.bounds);
        let winner = choose(&overlay.poses, request.tags).filter(|_| !overlay.is_main_hand_empty);
        let source = match winner {
            None if in_hands.has_hold() => None,
            None => Some(overlay.fallback.as_ref()?),
            Some(pose) => Some(pose.clip.as_ref()?),
        };
        let failure = |problem: String| {
            let field = winner.map_or("fallback_animation".into(), |pose| {
                format!("held_poses[{}].animation", pose.index)
            });
            let field = source.map(|source| source.field(&field)).unwrap_or(field);
            format!("{field} {problem}.")
        };
        let clip = (source.map(|source| source.find(&fitting.body)).transpose())
            .map_err(|problem| warnings.push(failure(problem)))
            .ok()?;

        let is_same = |output: &&Output| {
            let fitted = &output.fitted;
            !request.is_new_item && fitted.settings == overlay.solve && fitted.in_hands == in_hands
        };
        let kept = self.output.as_ref().filter(is_same);
        let refitted = match kept {
            Some(_) => None,
            None => Some(fit(fitting, overlay, in_hands, warnings)?),
        };
        if kept.is_none_or(|output| output.clip != clip) {
            let fitted = refitted.as_ref().or(kept.map(|output| &output.fitted))?;
            if clip.is_none() && fitted.first().is_none() {
                warnings.push("hold_style needs an arm with an elbow, and none was found in the skeleton. Use HOLD_CLIP with a fallback pose, or map the arm in bone_map.".into());
                return None;
            }
            let seconds = kept.map(|_| overlay.transition_time as f32);
            (self
                .playing
                .clips
                .hold(fitted.target(host), clip.as_ref(), seconds))
            .map_err(|problem| warnings.push(failure(problem.to_string())))
            .ok()?;
        }
        let blend_time = overlay.blend_time as f32;
        self.output = Some(Output {
            fitted: refitted.or_else(|| Some(self.output.take()?.fitted))?,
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
        self.playing.clips.stop_action();
        self.fade.head_for(
            false,
            self.output.as_ref().map_or(0.0, |output| output.blend_time),
        );
        self.clear_if_gone();
    }

    fn clear_if_gone(&mut self) {
        if self.fade.is_gone() {
            (self.output, self.playing, self.fade) = Default::default();
        }
    }

    pub fn is_running(&self) -> bool {
        self.output.is_some()
    }

    /// The chosen clip, unless it is fading out.
    pub fn clip(&self) -> Option<Gd<Animation>> {
        let output = self.output.as_ref().filter(|_| self.fade.is_rising());
        output?.clip.clone()
    }

    pub fn action(&self) -> Option<Gd<Animation>> {
        Some(self.playing.clips.action.as_ref()?.clip.clone())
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
        let clip = source.find(&output.fitted.body)?;
        (self.playing.clips)
            .act(output.fitted.target(host), &clip, fade_time)
            .map(Some)
            .map_err(|problem| problem.to_string())
    }

    pub fn stop_action(&mut self) {
        self.playing.clips.stop_action();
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
        self.clear_if_gone();
        let controls = Controls {
            aim,
            weight: self.level(),
            ..self.controls
        };
        (self.playing).pose(self.output.as_ref()?, host, delta, controls, clock)
    }

    /// As `pose`, but no bone changes.
    pub fn skip(&mut self, host: NodeRef<Node>, delta: f64, clock: Option<ActionClock>) {
        self.fade.advance(delta as f32);
        self.clear_if_gone();
        let level = self.level();
        if let Some(output) = &self.output {
            self.playing.skip(output, host, delta, level, clock);
        }
    }

    /// Whether time does nothing but move a loop on. Then `skip_quietly` can make up many frames.
    pub fn is_quiet(&mut self) -> bool {
        let is_fully_in = self.fade.is_rising() && self.fade.level() >= 1.0;
        self.output.is_none() || (is_fully_in && self.playing.clips.is_quiet())
    }

    pub fn skip_quietly(&mut self, seconds: f64) {
        self.playing.clips.skip(seconds);
    }

    fn level(&self) -> f32 {
        self.fade.level() * self.controls.weight
    }

    pub fn outcome(&self) -> Option<Outcome> {
        Some(self.playing.outcome(self.output.as_ref()?, self.level()))
    }
}

fn fit(
    fitting: &Fitting,
    overlay: &AutomaticOverlay<ClipSource>,
    in_hands: InHands,
    warnings: &mut Vec<String>,
) -> Option<Fitted> {
    if fitting.is_left_handed
        && !overlay.is_main_hand_empty
        && fitting.side_for(&overlay.handling, false).is_none()
    {
        warnings.push("main_grip is empty, so the item stays on socket_bone although the character is left_handed. Give it a main_grip.".into());
    }
    let holds = Holds::fit(fitting, in_hands);
    let side = (holds.as_ref()).and_then(|holds| holds.first.as_ref().map(HoldPlan::side));
    Some(Fitted {
        plan: fitting.plan_for(&overlay.solve, side, warnings)?,
        settings: overlay.solve.clone(),
        in_hands,
        holds,
        body: fitting.body,
    })
}
