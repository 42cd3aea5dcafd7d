//! Reads a skeleton's whole pose in its rig's hierarchy, and writes back what has changed.

use ride_and_wield_core::pose::{BonePose, Pose};

use super::fitting::Fitting;
use crate::engine::convert::ToEngine;

pub fn read(fitting: &Fitting, pose: &mut Vec<BonePose>) {
    pose.resize(fitting.rig.bones.len(), BonePose::IDENTITY);
    fitting.body.skeleton.read_pose(pose);
    if let Some(links) = &fitting.rig.links {
        let own = pose.clone();
        for (bone, local) in pose.iter_mut().enumerate() {
            *local = links.local_in_body(&own[..], bone);
        }
    }
}

/// `before` is the pose that `read` gave. Scales stay as they are.
pub fn write(fitting: &Fitting, before: &[BonePose], after: &[BonePose]) {
    let Some(links) = &fitting.rig.links else {
        return write_changes(fitting, before, after);
    };
    let mut own = before.to_vec();
    fitting.body.skeleton.read_pose(&mut own);
    let mut edited = own.clone();
    links.edit(&mut edited[..], |linked| {
        for (bone, local) in after.iter().enumerate() {
            linked.set_position(bone, local.position);
            linked.set_rotation(bone, local.rotation);
        }
    });
    write_changes(fitting, &own, &edited);
}

fn write_changes(fitting: &Fitting, before: &[BonePose], after: &[BonePose]) {
    let Some(mut skeleton) = fitting.body.skeleton.get().filter(|_| fitting.is_current()) else {
        return;
    };
    let skeleton = &mut *skeleton;
    for (bone, (before, after)) in (0..).zip(before.iter().zip(after)) {
        if after.rotation != before.rotation && after.rotation.is_finite() {
            skeleton.set_bone_pose_rotation(bone, after.rotation.normalize().to_engine());
        }
        if after.position != before.position && after.position.is_finite() {
            skeleton.set_bone_pose_position(bone, after.position.to_engine());
        }
    }
}
