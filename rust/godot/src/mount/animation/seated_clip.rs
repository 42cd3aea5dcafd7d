//! Plays a clip once over a rider's seated pose: a flinch, or a death that stays.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{ClipTiming, Span};
use ride_and_wield_core::pose::{Side, nearest_clips};

use super::pose_stack::{PoseStack, StackLayer};
use super::reading::Reading;
use super::rider_model::{Resting, RiderModel};
use crate::pose::body::Body;
use crate::pose::clip_fitting::{ClipProblem, Playback};
use crate::pose::order::Stage;

/// In seconds. A short clip has shorter fades.
const FADE_IN: f32 = 0.1;
const FADE_OUT: f32 = 0.3;
/// The seconds over which a clip that is stopped fades out.
const RECOVERY: f32 = 0.5;
/// A clip was made for this seated pose if its hips begin this near, as a share of a thigh's length.
const SAME_PLACE: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct SeatedPlay {
    /// Whether the last frame stays.
    pub holds: bool,
    /// How many seconds ago the clip began.
    pub head_start: f32,
}

pub struct SeatedClip {
    stack: Rc<PoseStack>,
    is_held: Cell<bool>,
    was_incapacitated: Cell<bool>,
}

impl Default for SeatedClip {
    fn default() -> Self {
        Self {
            stack: Rc::new(PoseStack::at(Stage::SeatedClip)),
            is_held: Cell::default(),
            was_incapacitated: Cell::default(),
        }
    }
}

impl SeatedClip {
    pub fn play(
        &self,
        model: &RiderModel,
        resting: &Resting,
        clip: Gd<Animation>,
        SeatedPlay { holds, head_start }: SeatedPlay,
    ) -> Result<(), ClipProblem> {
        let length = Some(clip.get_length()).filter(|it| it.is_finite());
        let span = Span {
            start: 0.0,
            end: length.unwrap_or(1.0),
            rate: 1.0,
        };
        let timing = ClipTiming {
            notifies: Vec::new(),
            warp_windows: None,
            span,
            blend_in: FADE_IN.min(span.duration() / 4.0),
            blend_out: FADE_OUT.min(span.duration() / 2.0),
            attach_fraction: 0.0,
        };
        let reading = Reading { clip, timing };
        let playback = Playback {
            bones: upper_body(model, resting, &reading),
            ..model.playback(false)
        };
        let mut layer = self.stack.load(&model.body, &reading, &playback, None)?;
        if let StackLayer::Clip {
            player,
            elapsed,
            last_fade,
            ..
        } = &mut layer
        {
            *elapsed = head_start.into();
            player.skip_calls_before(span.clip_time_at(*elapsed));
            *last_fade = (!holds).then_some(reading.timing.blend_out);
        }
        if let Some(component) = model.component.get() {
            self.stack.attach(&component, &model.body);
        }
        let seconds = if holds {
            FADE_OUT
        } else {
            reading.timing.blend_in
        };
        self.stack.fade_to(Some(layer), seconds, head_start);
        self.is_held.set(holds);
        Ok(())
    }

    pub fn is_held(&self) -> bool {
        self.is_held.get()
    }

    /// Stops the clip if the rider has left its seat or has come round.
    pub fn follow(&self, is_seated: bool, is_incapacitated: bool) {
        let has_recovered = self.was_incapacitated.replace(is_incapacitated) && !is_incapacitated;
        if has_recovered || !is_seated {
            self.stop();
        }
    }

    pub fn stop(&self) {
        self.is_held.set(false);
        self.stack.fade_to(None, RECOVERY, 0.0);
    }

    pub fn set_automatic_detail(&self, is_automatic: bool) {
        self.stack.set_automatic_detail(is_automatic);
    }

    pub fn detach(&self) {
        self.stack.detach();
    }
}

/// The bones from the waist up, unless the clip fits the seated pose and so may move them all. Most
/// flinches are made standing, and would lift the rider from its seat.
fn upper_body(model: &RiderModel, resting: &Resting, reading: &Reading) -> Option<Vec<bool>> {
    let rig = model.rig.as_deref()?;
    let seated = model.hips_in(resting.clip.as_ref(), resting.posture)?;
    let leg = rig.leg(Side::Left)?;
    let [hip, knee] = [leg.upper, leg.lower].map(|bone| rig.bones.global_rest(bone).position);
    let waist = *rig.spine.first()?;
    let is_above = |bone| rig.bones.is_within(bone, waist);
    (model.first_hips(reading)?.distance(seated) > SAME_PLACE * hip.distance(knee))
        .then(|| (0..rig.bones.len()).map(is_above).collect())
}

/// The clip that a script has given or named, or what is wrong. Null and an empty name are no clip.
pub fn find(animation: &Variant, body: &Body) -> Result<Option<Gd<Animation>>, String> {
    if !animation.booleanize() {
        return Ok(None);
    }
    if let Ok(clip) = animation.try_to::<Gd<Animation>>() {
        return Ok(Some(clip));
    }
    let Ok(name) = animation.try_to_relaxed::<StringName>() else {
        return Err(format!(
            "{animation} is not a clip. Pass an Animation, or the name of one."
        ));
    };
    body.animation(&name).map(Some).ok_or_else(|| {
        let nearest = nearest_clips(&name.to_string(), body.animation_names());
        format!("\"{name}\" is not a clip of the rider's mixer. Correct the name.{nearest}")
    })
}
