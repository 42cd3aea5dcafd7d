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
    IN_USE.with_borrow_mut(|rigs| {
        rigs.retain(|rig| rig.strong_count() > 0);
        let mut alive = rigs.iter().filter_map(Weak::upgrade);
        let known = alive.find(|rig| has_bones(skeleton, &rig.bones));
        known.unwrap_or_else(|| {
            let bones = bones_of(skeleton).map(|(name, parent, rest)| (name.into(), parent, rest));
            let rig = Rc::new(Rig::detect(BoneTree::new(bones)));
            rigs.push(Rc::downgrade(&rig));
            rig
        })
    })
}

fn has_bones(skeleton: &Skeleton3D, known: &BoneTree) -> bool {
    skeleton.get_bone_count() as usize == known.len()
        && (bones_of(skeleton).enumerate()).all(|(bone, (name, parent, rest))| {
            rest == known.rest()[bone] && parent == known.parent(bone) && name == known.name(bone)
        })
}

/// Each bone's name, parent and rest pose.
fn bones_of(skeleton: &Skeleton3D) -> impl Iterator<Item = (GString, Option<usize>, BonePose)> {
    (0..skeleton.get_bone_count()).map(|bone| {
        (
            skeleton.get_bone_name(bone),
            usize::try_from(skeleton.get_bone_parent(bone)).ok(),
            BonePose::from_affine(&skeleton.get_bone_rest(bone).to_core()),
        )
    })
}
