//! Stops a rider's own mixer while the seated pose covers its body.
//!
//! Turning `active` off would restart a tree's state machine, and be saved with the scene. So this
//! turns off the mixer's internal processing, which is no property and leaves its state alone.

use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::classes::{AnimationMixer, AnimationPlayer};
use ride_and_wield_core::pose::{Rig, Side};

use crate::engine::node_ref::NodeRef;

/// The mixer runs on for this many seconds under a pose that is fully in. That lets it pose the
/// fingers of a rider who starts seated, and end a crossfade that the game begins on `mounted`.
const GRACE: f32 = 0.3;

/// Dropping this starts the mixer again.
pub struct MixerPause {
    mixer: NodeRef<AnimationMixer>,
    /// A pose covers the body if it turns all of these.
    limb_bones: Vec<usize>,
    /// Whether the pose that is fully in covers the body, and for how many seconds it has been in.
    pose: Option<(bool, f32)>,
    has_stopped: bool,
}

impl MixerPause {
    pub fn new(mixer: NodeRef<AnimationMixer>, rig: Option<&Rig>) -> Self {
        let limbs = |rig: &Rig| Side::BOTH.map(|side| [rig.arm(side), rig.leg(side)]);
        let limbs = rig.into_iter().flat_map(limbs).flatten().flatten();
        Self {
            mixer,
            limb_bones: limbs.flat_map(|limb| [limb.upper, limb.lower]).collect(),
            pose: None,
            has_stopped: false,
        }
    }

    pub fn mixer(&self) -> NodeRef<AnimationMixer> {
        self.mixer
    }

    /// For each frame in which one pose is fully in. `turns` tells whether it turns a bone.
    pub fn step(&mut self, delta: f32, turns: impl Fn(usize) -> bool) {
        let covers = || (self.limb_bones.iter().all(|bone| turns(*bone)), 0.0);
        let (is_covered, seconds) = self.pose.get_or_insert_with(covers);
        *seconds += delta;
        // Checked in each frame, since `play()` and `active` turn the processing on again.
        if *is_covered
            && *seconds >= GRACE
            && self.mixer.is_processing_internally()
            && let Some(mut mixer) = self.mixer.get()
        {
            mixer.set_process_internal(false);
            mixer.set_physics_process_internal(false);
            self.has_stopped = true;
        }
    }

    /// Starts the mixer again, unless the game has stopped it meanwhile.
    pub fn resume(&mut self) {
        self.pose = None;
        let has_stopped = std::mem::take(&mut self.has_stopped);
        let Some(mut mixer) = self.mixer.get().filter(|_| has_stopped) else {
            return;
        };
        let player = mixer.clone().try_cast::<AnimationPlayer>().ok();
        if mixer.is_active() && player.is_none_or(|player| player.is_playing()) {
            let callback = mixer.get_callback_mode_process();
            mixer.set_process_internal(callback == Callback::IDLE);
            mixer.set_physics_process_internal(callback == Callback::PHYSICS);
        }
    }
}

impl Drop for MixerPause {
    fn drop(&mut self) {
        self.resume();
    }
}
