//! Reads a Skeleton3D into the core's rig, and lets the core's solvers pose it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::Quat;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::pose::{BonePose, BoneTree, Pose, Rig};

use crate::convert::{ToCore, ToEngine};
use crate::node_ref::NodeRef;

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Rig>>> = RefCell::default();
}

/// The skeleton's rig. Equal skeletons share one, so `Rc::ptr_eq` tells that two are alike. It reads
/// every bone: keep the result, and read again when `Skeleton3D::get_version` changes.
pub fn read(skeleton: &Gd<Skeleton3D>) -> Rc<Rig> {
    let skeleton: &Skeleton3D = skeleton;
    let bones = BoneTree::new((0..skeleton.get_bone_count()).map(|bone| {
        (
            skeleton.get_bone_name(bone).to_string(),
            usize::try_from(skeleton.get_bone_parent(bone)).ok(),
            BonePose::from_affine(&skeleton.get_bone_rest(bone).to_core()),
        )
    }));
    IN_USE.with_borrow_mut(|rigs| {
        rigs.retain(|rig| rig.strong_count() > 0);
        let known = rigs
            .iter()
            .filter_map(Weak::upgrade)
            .find(|rig| rig.bones == bones);
        known.unwrap_or_else(|| {
            let rig = Rc::new(Rig::detect(bones));
            rigs.push(Rc::downgrade(&rig));
            rig
        })
    })
}

/// A skeleton's present local poses. Each read is three engine calls.
pub struct LivePose(pub NodeRef<Skeleton3D>);

impl Pose for LivePose {
    fn local(&self, bone: usize) -> BonePose {
        let bone = bone as i32;
        BonePose {
            position: self.0.bone_position(bone).unwrap_or_default().to_core(),
            rotation: self.0.bone_rotation(bone).unwrap_or_default().to_core(),
            scale: self.0.bone_scale(bone).unwrap_or(Vector3::ONE).to_core(),
        }
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        self.0.set_bone_rotation(bone as i32, rotation.to_engine());
    }
}
