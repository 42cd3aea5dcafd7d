//! One frame of a hold: the trunk and the head, then the item's place, then the arms.

use glam::{EulerRot, Quat, Vec3};

use super::plan::{HoldPlan, OffHand, Role};
use super::stance::Stance;
use super::trunk::Bend;
use super::{Faded, sound};
use crate::item::state::Controls;
use crate::pose::{Pose, turn_by};
use crate::rigid::Rigid;

/// The chest's share of the aim's pitch, downwards and upwards, for a human and for a stout rig.
/// A big head would topple over forwards, and has to lean back to let the item by.
const TRUNK_PITCH: [[f32; 2]; 2] = [[0.52, 0.36], [0.45, 0.65]];
/// The same for the head.
const HEAD_PITCH: [[f32; 2]; 2] = [[0.85, 0.36], [0.85, 0.9]];
/// The same for how far the item moves up in the aim's frame, in arm lengths for each radian of
/// pitch. That takes it away from the thighs, and from a big chin.
const LIFT: [[f32; 2]; 2] = [[0.18, 0.3], [0.0, -0.22]];
/// The share of the chest's pitch that a free arm takes back, so that it goes on hanging.
const HANGING: f32 = 0.85;
const TRUNK_YAW: f32 = 0.85;
/// The furthest that the chest turns from the hips, in radians.
const MAX_TWIST: f32 = 1.75;
/// How often the item is drawn into reach and pushed out of the body.
const ROUNDS: usize = 6;

/// A push shorter than this, in arm lengths, ends the rounds.
const SETTLED: f32 = 0.002;

/// What a hold has done.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held {
    /// The item's frame in skeleton space.
    pub item: Rigid,
    /// How far the off hand is from the item, where the body is in its way.
    pub shortfall: f32,
}

/// What carries each part of the body from rest to where it is.
#[derive(Clone, Copy)]
struct Bent {
    belly: Rigid,
    chest: Rigid,
    head: Rigid,
}

/// A centre and a radius.
type Ball = (Vec3, f32);

fn within(position: Vec3, (centre, radius): Ball) -> Vec3 {
    centre + (position - centre).clamp_length_max(radius)
}

impl HoldPlan {
    /// Poses the upper body by `controls.weight`. `pose` is in the skeleton's own hierarchy.
    pub fn run<P: Pose + ?Sized>(&self, pose: &mut P, controls: &Controls) -> Held {
        match &self.rig.links {
            Some(links) => links.edit(pose, |linked| self.solve(linked, controls)),
            None => self.solve(pose, controls),
        }
    }

    fn solve<P: Pose + ?Sized>(&self, pose: &mut P, controls: &Controls) -> Held {
        let [ready, aimed, lowered] = &self.stances;
        let mut stance = (ready.lerp(aimed, controls.aim_amount)).lerp(lowered, controls.lowered);
        let (yaw, pitch) = (controls.aim.yaw, controls.aim.pitch.clamp(-1.6, 1.6));

        let steepness = pitch.abs() * stance.follow * self.main.length();
        stance.place.y += self.by_build(LIFT, pitch) * steepness;
        if stance.stays_low > 0.0 && pitch > 0.0 {
            stance.place = Quat::from_rotation_x(-pitch * stance.stays_low) * stance.place;
        }

        let weight = controls.weight;
        let body = self.bend(&mut Faded { pose, weight }, &stance, yaw, pitch);
        let Bent { chest, head, .. } = body;
        let aim = Quat::from_euler(EulerRot::YXZ, yaw, pitch * stance.follow, 0.0);
        let mut item = self.place(&stance, aim, chest, head);
        if stance.swing > 0.0 {
            // The other arm swings with the steps, so this one would look dead if it kept still.
            let swing = (chest.rotation * self.main.own_wrist(pose)).z * stance.swing;
            item.position.z += swing;
            item.rotation =
                Quat::from_rotation_x(-swing * stance.swing / self.main.length()) * item.rotation;
        }
        self.settle(&mut item, &body);
        if self.off.is_none() && pitch != 0.0 {
            let axis = Quat::from_rotation_y(yaw * TRUNK_YAW) * Vec3::X;
            let angle = -HANGING * self.chest_pitch(&stance, pitch);
            self.turn_free_arm(&mut Faded { pose, weight }, chest, axis, angle);
        }

        // Elbows hang, so they take only some of the pitch.
        let elbows = stance
            .elbows
            .map(|elbow| aim.lerp(chest.rotation, 0.25) * elbow);
        let handle = Rigid::new(item.position, item.rotation * self.main_grip.rotation);
        let faded = &mut Faded { pose, weight };
        let reached = (self.main).hold(faded, chest, handle, elbows[0], stance.shrug);
        item.position = reached.position;
        let shortfall =
            (self.off.as_ref()).map_or(0.0, |off| off.take(pose, chest, item, elbows[1], weight));
        let to_skeleton = Rigid::new(Vec3::ZERO, self.skeleton_from_body);
        Held {
            item: to_skeleton * item * Rigid::at(-self.main_grip.position),
            shortfall,
        }
    }

    fn bend<P: Pose + ?Sized>(&self, pose: &mut P, stance: &Stance, yaw: f32, pitch: f32) -> Bent {
        let turned = (yaw * TRUNK_YAW + stance.twist).clamp(-MAX_TWIST, MAX_TWIST);
        let back = Bend {
            yaw: yaw * TRUNK_YAW,
            pitch: self.chest_pitch(stance, pitch) - stance.lean,
            twist: turned - yaw * TRUNK_YAW,
            kept: stance.kept,
        };
        let looking = pitch * self.by_build(HEAD_PITCH, pitch) * (0.65 + 0.35 * stance.follow);
        let neck = Bend {
            yaw,
            pitch: looking - 0.3 * stance.crane,
            twist: stance.tilt,
            kept: 0.5 * stance.kept,
        };
        let leads = self.role != Role::Second;
        let (chest, belly) = self.trunk.bend_back(pose, leads.then_some(back));
        let head = self
            .trunk
            .bend_neck(pose, chest, leads.then_some(neck), stance.crane);
        Bent {
            belly,
            chest: self.trunk.chest_moved(&chest),
            head,
        }
    }

    fn chest_pitch(&self, stance: &Stance, pitch: f32) -> f32 {
        pitch * self.by_build(TRUNK_PITCH, pitch) * (0.3 + 0.7 * stance.follow)
    }

    /// Turns the arm that holds nothing at its shoulder. `axis` is in the body's frame.
    fn turn_free_arm<P: Pose + ?Sized>(&self, pose: &mut P, chest: Rigid, axis: Vec3, angle: f32) {
        let Some((&upper, above)) = self.other_arm.split_last() else {
            return;
        };
        let chest = chest.rotation * self.trunk.chest_at_rest().rotation;
        let parent =
            (above.iter()).fold(chest, |turn, &bone| turn * sound(pose.local(bone)).rotation);
        let turn = turn_by(parent.conjugate() * axis * angle);
        pose.set_rotation(
            upper,
            (turn * sound(pose.local(upper)).rotation).normalize(),
        );
    }

    /// The entry of a table for this pitch's direction and this rig's build.
    fn by_build(&self, table: [[f32; 2]; 2], pitch: f32) -> f32 {
        let [human, stout] = table[usize::from(pitch > 0.0)];
        human + (stout - human) * self.stoutness
    }

    /// Where the stance has the item, before the body is in the way.
    fn place(&self, stance: &Stance, aim: Quat, chest: Rigid, head: Rigid) -> Rigid {
        let origin = chest
            * self
                .shoulders
                .lerp(self.main.shoulder, stance.from_shoulder);
        let mut item = Rigid::new(origin + aim * stance.place, aim * stance.rotation);
        if stance.sighting > 0.0 {
            // Drawing the item into reach also lowers it, so that comes before the sight is lined up.
            let (main, off) = self.reaches(item.rotation, chest);
            let reached = off.into_iter().chain([main]).fold(item.position, within);
            item.position = item.position.lerp(reached, stance.sighting);
            let to_eye =
                (head * self.eye - item * self.sight).reject_from_normalized(aim * Vec3::Z);
            item.position += to_eye * stance.sighting;
        }
        item
    }

    /// Where the main grip of an item that is turned this way can be, for the main hand and for the other.
    fn reaches(&self, rotation: Quat, chest: Rigid) -> (Ball, Option<Ball>) {
        let wrist = self.main_grip.rotation * self.main.fist.handle_from_wrist.position;
        let off = self.off.as_ref().map(|off| {
            let wrist = off.grip * off.arm.fist.handle_from_wrist.position + Vec3::Z * off.slide;
            (chest * off.arm.shoulder - rotation * wrist, off.arm.reach())
        });
        (
            (
                chest * self.main.shoulder - rotation * wrist,
                self.main.reach(),
            ),
            off,
        )
    }

    /// Moves the item, without turning it, to where the hands reach it and it is clear of the body.
    fn settle(&self, item: &mut Rigid, &Bent { belly, chest, head }: &Bent) {
        let (main, off) = self.reaches(item.rotation, chest);
        let escape = chest.rotation * self.escape;
        for round in 0..ROUNDS {
            // Where the body is in the way of both hands, the off hand is the one to fall short.
            if let Some(off) = off.filter(|_| round < 2) {
                item.position = within(item.position, off);
            }
            item.position = within(item.position, main);
            let reached = item.position;
            item.position += self.belly_shape.push(belly, *item, &self.blocks, escape);
            item.position += self.chest_shape.push(chest, *item, &self.blocks, escape);
            item.position += self.head_shape.push(head, *item, &self.blocks, escape);
            if item.position.distance(reached) < SETTLED * self.main.length() {
                break;
            }
        }
    }
}

impl OffHand {
    /// Puts the hand on its grip, or as little behind it as it must. Returns how far it falls short.
    pub(super) fn take<P: Pose + ?Sized>(
        &self,
        pose: &mut P,
        chest: Rigid,
        item: Rigid,
        elbow: Vec3,
        weight: f32,
    ) -> f32 {
        let (shoulder, back, reach) = (
            chest * self.arm.shoulder,
            item.rotation * Vec3::Z,
            self.arm.reach(),
        );
        let to_shoulder =
            |handle: Rigid| shoulder - handle * self.arm.fist.handle_from_wrist.position;
        let mut handle = item * self.grip;
        if self.is_round {
            handle = self.arm.eased(chest, handle, elbow);
        }
        let (along, squared) = (
            to_shoulder(handle).dot(back),
            to_shoulder(handle).length_squared(),
        );
        let slid = along - (reach * reach - squared + along * along).max(0.0).sqrt();
        handle.position += back * slid.clamp(0.0, self.slide);
        let reached = self
            .arm
            .hold(&mut Faded { pose, weight }, chest, handle, elbow, 0.0);
        reached.position.distance(handle.position)
    }
}
