//! One frame of a character's items: the held pose, then additive actions, then draws.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::state::{Controls, Progress};
use ride_and_wield_core::rigid::smoothstep;

use super::actions::Player;
use super::{Mode, Presentation};
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::item::display::drawing::HandMove;
use crate::item::display::overlay::Outcome;
use crate::pose::Skipped;
use crate::pose::poser::request_update;

/// The share of its way up in which an item passes from its holster into the hand.
const HANDOVER: f32 = 0.3;
/// How far a floating item drops as it is put away, in metres, and how far it tips, in radians.
const FLOATING_DROP: f32 = 0.4;
const FLOATING_TIP: f32 = 1.0;

/// What the character's state asks of one frame.
pub struct Frame {
    pub delta: f64,
    pub controls: Controls,
    pub action: Option<ActionClock>,
    /// Of the main hand and the off hand. `None` while neither is drawing or putting away.
    pub moves: Option<[Progress; 2]>,
    /// Set in a frame in which time passes and tracks play, but no bone changes.
    pub skipped: Option<Skipped>,
}

impl Presentation {
    /// Runs one frame. Returns an action that has finished.
    pub fn pose(&mut self, host: NodeRef<Node>, frame: &Frame) -> Option<Gd<Animation>> {
        self.catch_up();
        let (was_posing, is_posed) = (self.has_motion(), frame.skipped.is_none());
        self.is_moving = frame.moves.is_some();
        if let Some(moves) = frame.moves {
            self.progress = moves;
            self.drawing.get_or_insert_default();
        } else {
            self.drawing
                .take_if(|drawing| !is_posed || !drawing.is_behind());
        }
        if is_posed && let (Some(drawing), Some(fitting)) = (&mut self.drawing, &self.fitting) {
            drawing.read_own_pose(fitting);
        }

        if is_posed && let (Mode::Custom(_, custom), Some(fitting)) = (&self.mode, &self.fitting) {
            custom.pose(&fitting.body.skeleton.get()?);
        }
        self.float(&frame.controls);
        let finished = self.pose_action(host, frame);
        self.draw(host, frame);

        if was_posing && !self.has_motion() {
            if self.any_item().is_none() {
                self.poser = None;
            }
            self.skeleton().iter_mut().for_each(|it| request_update(it));
        }
        if frame.skipped == Some(Skipped::Unseen) && self.poser.is_some() {
            self.rest(frame.controls.weight);
        } else {
            self.wake();
        }
        finished
    }

    /// Whether anything but a custom graph changes the pose.
    pub(super) fn has_motion(&self) -> bool {
        self.overlay.is_running()
            || self.is_moving
            || self.drawing.is_some()
            || self.additive.as_ref().is_some_and(|it| it.is_running())
    }

    /// Puts the held pose on the skeleton, with any action.
    fn pose_action(&mut self, host: NodeRef<Node>, frame: &Frame) -> Option<Gd<Animation>> {
        let player = self.action.as_ref().map(|action| action.player);
        let clock_for = |wanted| frame.action.filter(|_| player == Some(wanted));
        let Frame {
            delta, controls, ..
        } = frame;
        self.overlay.set_controls(controls);
        let (is_posed, clock) = (frame.skipped.is_none(), clock_for(Player::Overlay));
        if is_posed {
            self.overlay.pose(host, *delta, controls.aim, clock);
        } else {
            self.overlay.skip(host, *delta, clock);
        }
        if let (Some(additive), Some(fitting)) = (&mut self.additive, &self.fitting)
            && additive.is_running()
        {
            let time = clock_for(Player::Additive).map(|clock| clock.time());
            additive.advance(host, *delta, time);
            let off_grip = self.overlay.outcome().map_or(0.0, |it| it.off_grip);
            if is_posed {
                additive.apply(fitting, controls.weight, off_grip);
            }
        }
        let (action, clock) = self.action.as_mut().zip(frame.action)?;
        action.item_clips.play_to(clock.time());
        clock.has_ended().then(|| self.finish_action())?
    }

    fn draw(&mut self, host: NodeRef<Node>, frame: &Frame) {
        let Some(drawing) = &mut self.drawing else {
            return;
        };
        let homes = self.holsters.as_ref().map_or([None; 2], |it| it.homes);
        let hands = [0, 1].map(|index| HandMove {
            hand: [Some(&self.main), self.off.as_deref()][index],
            progress: self.progress[index],
            home: homes[index],
        });
        drawing.play_clips(self.fitting.as_deref(), host, &hands, &mut self.warnings);
        if frame.skipped.is_some() {
            drawing.skip(frame.delta as f32);
        } else if let Some(fitting) = &self.fitting {
            let held_use = self.overlay.outcome().unwrap_or_default().use_of_hands;
            let (delta, weight) = (frame.delta as f32, frame.controls.weight);
            drawing.apply(fitting, &hands, delta, weight, held_use);
        }
        self.hand_over();
    }

    /// Keeps each item in its holster until the hand has come for it.
    pub(super) fn hand_over(&self) {
        let homes = self.holsters.as_ref().map_or([None; 2], |it| it.homes);
        for ((hand, home), progress) in self.hands().zip(homes).zip(self.progress) {
            let in_holster = 1.0 - smoothstep(progress.lift / HANDOVER);
            let peg = home.map(|home| home.peg).filter(|_| in_holster > 0.0);
            hand.keep_at(peg.map(|peg| (peg, in_holster)));
        }
    }

    /// Places the items of an actor that has no skeleton.
    pub fn float(&self, controls: &Controls) {
        let Some(floating) = &self.floating else {
            return;
        };
        for (hand, drawn) in self.hands().zip([controls.drawn, controls.off_drawn]) {
            let Some(shown) = &hand.shown else { continue };
            let (mut aim, away) = (controls.aim, 1.0 - drawn);
            aim.pitch = (aim.pitch * controls.weight).lerp(-FLOATING_TIP, away);
            aim.yaw *= controls.weight;
            let socket = floating.socket(aim, shown.look.world_transform.origin);
            let drop = floating.axes.up.to_engine() * -FLOATING_DROP * away;
            (hand.models.world().socket).set_transform(&socket.translated(drop));
        }
    }

    pub fn outcome(&self) -> Outcome {
        let outcome = self.overlay.outcome().unwrap_or_else(|| {
            let mut outcome = Outcome::default();
            for hand in self.hands() {
                if let (Some(shown), Some(fitting)) = (&hand.shown, &self.fitting)
                    && let Some(side) = (fitting.side_for(&shown.handling, hand.is_off_hand))
                        .or(fitting.rig.arm_side_of(fitting.carrier))
                {
                    outcome.use_of_hands[side as usize] = 1.0;
                }
            }
            outcome
        });
        (self.drawing.as_ref()).map_or(outcome, |drawing| drawing.adjust(outcome))
    }
}
