//! A seated body's springs, and the pose that they give in each frame.

use glam::Vec3;

use super::limp_arms::LimpArms;
use super::slump::Slump;
use super::sway::Sway;
use super::trunk_bend::TrunkBend;
use crate::pose::{Axes, Pose, Rig};

/// One g, in metres per second squared.
const G: f32 = 9.81;

/// The default asks for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodySettings {
    /// From 0 to 1.
    pub sway: f32,
    /// From 0 to 1.
    pub upright: f32,
    pub is_limp: bool,
}

/// What a rider feels.
#[derive(Clone, Copy, Debug)]
pub struct Forces {
    /// The direction of gravity.
    pub(super) down: Vec3,
    /// The push that the seat's acceleration seems to give, in g.
    pub(super) push: Vec3,
    /// How much further down a wheel's rim the right hand is than the left, in radians.
    pub hand_offset: f32,
}

impl Forces {
    /// `acceleration` is the seat's, in metres per second squared.
    pub fn new(down: Vec3, acceleration: Vec3) -> Self {
        Self {
            hand_offset: 0.0,
            down: down.normalize_or(Vec3::NEG_Y),
            push: match acceleration.length_squared().is_finite() {
                true => acceleration / -G,
                false => Vec3::ZERO,
            },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SeatedBody {
    sway: Sway,
    slump: Option<Slump>,
}

/// What is laid over the seated pose in one frame.
pub struct BodyPose<'a> {
    axes: Axes,
    sway: TrunkBend,
    slump: Option<&'a Slump>,
    arms: LimpArms,
    /// How far the hands hold an item, whose aim is kept while the rider is awake.
    pub aiming: f32,
    /// What a falling head would hit.
    pub obstacle: Option<Vec3>,
    /// From the head's joint to the top of the head or its helmet, if that is known.
    pub head_height: Option<f32>,
}

impl SeatedBody {
    pub fn step(
        &mut self,
        axes: Axes,
        mut settings: BodySettings,
        forces: &Forces,
        seconds: f32,
    ) -> BodyPose<'_> {
        if settings.is_limp {
            (settings.sway, settings.upright) = (0.0, 0.0);
            self.slump.get_or_insert_default();
        }
        if let Some(slump) = &mut self.slump {
            slump.step(&axes, settings.is_limp, forces, seconds);
        }
        self.slump.take_if(|it| !settings.is_limp && it.is_over());
        BodyPose {
            sway: self.sway.step(&axes, &settings, forces, seconds),
            slump: self.slump.as_ref(),
            arms: self.slump.as_ref().map(Slump::arms).unwrap_or_default(),
            aiming: 0.0,
            obstacle: None,
            head_height: None,
            axes,
        }
    }
}

impl BodyPose<'_> {
    /// How limp the left and the right arm are, from 0 to 1.
    pub fn limpness(&self) -> [f32; 2] {
        self.arms.weights
    }

    /// Whether it changes nothing that could be seen.
    pub fn is_at_rest(&self) -> bool {
        let TrunkBend { lean, curl, nod } = self.sway;
        self.slump.is_none() && lean.length() + curl.length() + nod.length() < 1e-4
    }

    /// Comes before the limbs go to their targets.
    pub fn bend_trunk<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        match &rig.links {
            Some(links) => links.edit(pose, |linked| self.bend(rig, linked)),
            None => self.bend(rig, pose),
        }
    }

    /// Comes after the limbs have gone to their targets, so that the hands find the lap.
    pub fn hang_arms<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        match &rig.links {
            _ if self.slump.is_none() => {}
            Some(links) => links.edit(pose, |linked| self.arms.apply(rig, &self.axes, linked)),
            None => self.arms.apply(rig, &self.axes, pose),
        }
    }

    fn bend<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        if let Some(slump) = self.slump {
            slump.sag(rig, &self.axes, pose);
        }
        let fallen =
            |slump: &Slump| slump.bend((rig, &self.axes), pose, self.obstacle, self.head_height);
        let bend = self.sway + self.slump.map(fallen).unwrap_or_default();
        bend.apply(rig, pose, self.aiming * (1.0 - self.arms.weights[0]));
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;
    use proptest::prelude::*;

    use super::*;
    use crate::mount::clip::Posture;
    use crate::pose::shapes::any_shape;
    use crate::pose::{BonePose, Side};

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn whatever_pushes_a_body_its_feet_stay_and_it_comes_back_to_rest(
            shape in any_shape(), down in uniform3(-1f32..1.0), push in uniform3(-900f32..900.0), is_limp: bool,
        ) {
            let rig = shape.build().rig();
            let (axes, seated) = (rig.axes.unwrap(), Posture::SIT.solve(&rig).unwrap().whole(&rig));
            let (mut body, mut pose) = (SeatedBody::default(), seated.clone());
            let forces = Forces::new(down.into(), push.into());
            let bent = body.step(axes, BodySettings { sway: 1.0, upright: 1.0, is_limp }, &forces, 0.5);
            bent.bend_trunk(&rig, &mut pose[..]);
            bent.hang_arms(&rig, &mut pose[..]);
            prop_assert!(pose.iter().all(|bone| bone.rotation.is_normalized()));
            for leg in Side::BOTH.map(|side| rig.leg(side).unwrap()) {
                let foot = |pose: &[BonePose]| rig.skeleton().global(pose, leg.last()).position;
                prop_assert!(foot(&pose).distance(foot(&seated)) < 1e-3 * shape.scale.abs());
            }
            prop_assert!(body.step(axes, BodySettings::default(), &forces, 3.0).is_at_rest());
        }
    }
}
