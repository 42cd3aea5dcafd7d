//! Reads a Skeleton3D into the core's rig.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::pose::{BonePose, BoneTree, Rig};

use crate::convert::ToCore;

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
