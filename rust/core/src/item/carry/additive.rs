//! Adds a clip's motion to whatever pose the body has.

use crate::pose::{BonePose, Limb, Reach, Rig, Side};

/// Moves each bone of `pose` as far as the clip has moved it from its first frame.
pub fn add_motion(pose: &mut [BonePose], first: &[BonePose], now: &[BonePose], weight: f32) {
    for (local, (first, now)) in pose.iter_mut().zip(first.iter().zip(now)) {
        if first != now {
            let now = first.lerp(now, weight);
            local.rotation = (local.rotation * first.rotation.inverse() * now.rotation).normalize();
            local.position += now.position - first.position;
        }
    }
}

/// The place of one hand relative to the other, which keeps both on an item's grips.
pub struct KeptHand {
    main: Limb,
    off: Limb,
    main_from_off: BonePose,
}

impl KeptHand {
    /// `pose` is in the rig's hierarchy.
    pub fn of(rig: &Rig, main_side: Side, pose: &[BonePose]) -> Option<Self> {
        let (main, off) = (rig.arm(main_side)?, rig.arm(main_side.other())?);
        let place = |arm: Limb| rig.bones.global(pose, arm.last());
        Some(Self {
            main,
            off,
            main_from_off: place(main).localize(&place(off)),
        })
    }

    pub fn restore(&self, rig: &Rig, pose: &mut [BonePose], weight: f32) {
        let target = rig.bones.global(pose, self.main.last()) * self.main_from_off;
        let reach = Reach {
            position: target * self.off.tip,
            rotation: Some(target.rotation),
            bend: None,
            weight,
        };
        reach.apply(&rig.bones, &self.off, pose);
    }
}
