//! Plays actions that add their motion to the held pose.

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use ride_and_wield_core::item::carry::{KeptHand, add_motion, upper_body_mask};
use ride_and_wield_core::item::fade::Fade;
use ride_and_wield_core::pose::BonePose;

use super::fitting::Fitting;
use super::pose_buffer;
use crate::engine::node_ref::NodeRef;
use crate::pose::clip_fitting::{ClipProblem, Playback};
use crate::pose::clip_player::ClipPlayer;
use crate::pose::clip_pool::ClipPool;

/// Rapid fire leaves each shot fading under the next, and would pile them up without end.
const MAX_LAYERS: usize = 4;

struct Layer {
    player: ClipPlayer,
    /// The clip's pose at its start, which is sampled in the first frame, and now.
    first: Vec<BonePose>,
    now: Vec<BonePose>,
    time: f64,
    fade: Fade,
    fade_time: f32,
}

#[derive(Default)]
pub struct Additive {
    /// Only the last can be playing. The others stand still while they fade.
    layers: Vec<Layer>,
    pool: ClipPool,
    before: Vec<BonePose>,
    after: Vec<BonePose>,
}

impl Additive {
    pub fn play(
        &mut self,
        fitting: &Fitting,
        clip: &Gd<Animation>,
        fade_time: f32,
    ) -> Result<(), ClipProblem> {
        let playback = Playback {
            looping: clip.get_loop_mode() != LoopMode::NONE,
            bones: Some(upper_body_mask(&fitting.rig)),
            ..Playback::default()
        };
        let player = self.pool.load(&fitting.body, clip, &playback)?;
        self.stop();
        if self.layers.len() == MAX_LAYERS {
            self.pool.recycle(&mut self.layers.remove(0).player);
        }
        // The motion starts from nothing, so it needs no fade-in.
        let mut fade = Fade::default();
        fade.head_for(true, 0.0);
        self.layers.push(Layer {
            player,
            first: Vec::new(),
            now: fitting.rig.skeleton().rest().to_vec(),
            time: 0.0,
            fade,
            fade_time,
        });
        Ok(())
    }

    pub fn stop(&mut self) {
        if let Some(layer) = self.layers.last_mut() {
            layer.fade.head_for(false, layer.fade_time);
        }
    }

    pub fn is_running(&self) -> bool {
        !self.layers.is_empty()
    }

    /// Moves the playing clip to `time`, if there is one, and fades the others. Tracks may run user code.
    pub fn advance(&mut self, host: NodeRef<Node>, delta: f64, time: Option<f64>) {
        (self.layers.iter_mut().rev()).for_each(|layer| layer.player.lift());
        for layer in &mut self.layers {
            if layer.first.is_empty() && layer.fade.is_rising() {
                layer.player.sample(host, 0.0, 0.0, &mut layer.now);
                layer.first.clone_from(&layer.now);
            }
            layer.fade.advance(delta as f32);
            layer.time = time
                .filter(|_| layer.fade.is_rising())
                .unwrap_or(layer.time);
            if !layer.first.is_empty() {
                (layer.player).sample(host, layer.time, layer.fade.level(), &mut layer.now);
            }
        }
        self.layers.retain_mut(|layer| {
            let is_gone = layer.fade.is_gone();
            if is_gone {
                self.pool.recycle(&mut layer.player);
            }
            !is_gone
        });
    }

    /// `off_grip` is how far the off hand is on the item, where it then stays.
    pub fn apply(&mut self, fitting: &Fitting, weight: f32, off_grip: f32) {
        pose_buffer::read(fitting, &mut self.before);
        self.after.clone_from(&self.before);
        for layer in &self.layers {
            let weight = weight * layer.fade.level();
            add_motion(&mut self.after, &layer.first, &layer.now, weight);
        }
        if let Some(hand) = KeptHand::of(&fitting.rig, fitting.main_side, &self.before) {
            hand.restore(&fitting.rig, &mut self.after, off_grip);
        }
        pose_buffer::write(fitting, &self.before, &self.after);
    }
}
