//! Puts the hands on an item's grips in a pose that a clip has made.

use glam::{Quat, Vec3};

use super::plan::HoldPlan;
use crate::pose::{BonePose, Pose, shortest_turn};
use crate::rigid::{Rigid, smoothstep};

/// A clip aims a gun that points less than the first angle above or below straight ahead, in radians,
/// and does not aim one that is off by the second.
const AIMED_PITCH: [f32; 2] = [0.25, 0.42];
/// The same for the angle to either side.
const AIMED_YAW: [f32; 2] = [0.5, 0.75];

impl HoldPlan {
    /// Closes the main hand and puts the other on its grip. `pose` is in the skeleton's own hierarchy.
    pub fn take_grips(&self, pose: &mut [BonePose]) {
        match &self.rig.links {
            Some(links) => links.edit(pose, |linked| self.take_linked_grips(linked)),
            None => self.take_linked_grips(pose),
        };
    }

    fn take_linked_grips<P: Pose + ?Sized>(&self, pose: &mut P) -> Option<()> {
        self.main.fist.close(pose, 1.0);
        let item = self.item_in_hand(pose)?;
        let (off, arm) = (self.off.as_ref()?, self.rig.arm(self.side.other())?);
        let chest = self.trunk.chest_moved(&self.trunk.bend_back(pose, None).0);
        let [shoulder, elbow] = [arm.upper, arm.lower].map(|bone| self.global(pose, bone).position);
        let clips_elbow = (elbow - shoulder).normalize_or_zero();
        let elbow = chest.rotation * self.stances[0].elbows[1] + clips_elbow * 0.5;
        off.take(pose, chest, item, elbow, 1.0);
        Some(())
    }

    /// Where the item is. A clip that aims was made for some other gun, which sat a little
    /// differently in the hand, so the wrist is turned until this one points straight ahead.
    fn item_in_hand<P: Pose + ?Sized>(&self, pose: &mut P) -> Option<Rigid> {
        let arm = self.rig.arm(self.side)?;
        let mut hand = Some(self.global(pose, arm.last()))
            .filter(|it| it.position.is_finite() && it.rotation.is_normalized())?;
        let item_in = |hand: BonePose| {
            let handle = self.main.fist.handle_in(hand);
            Rigid::new(
                handle.position,
                handle.rotation * self.main_grip.rotation.inverse(),
            )
        };
        if let Some(bone) = arm.end.filter(|_| self.has_trigger) {
            let pointing = item_in(hand).rotation;
            let ahead = pointing * Vec3::NEG_Z;
            let within =
                |angle: f32, [near, far]: [f32; 2]| smoothstep((far - angle.abs()) / (far - near));
            let aims = within(ahead.y.clamp(-1.0, 1.0).asin(), AIMED_PITCH)
                * within(ahead.x.atan2(-ahead.z), AIMED_YAW);
            let turn = Quat::IDENTITY.lerp(shortest_turn(ahead, Vec3::NEG_Z), aims);
            let own = hand.rotation.conjugate() * turn * hand.rotation;
            pose.set_rotation(bone, (pose.local(bone).rotation * own).normalize());
            hand.rotation = turn * hand.rotation;
        }
        Some(item_in(hand))
    }

    fn global<P: Pose + ?Sized>(&self, pose: &P, bone: usize) -> BonePose {
        BonePose::new(Vec3::ZERO, self.skeleton_from_body.inverse())
            * self.rig.bones.global(pose, bone)
    }
}
