//! Reads a Skeleton3D into the core's rig.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::pose::{BonePose, BoneTree, Rig};

use crate::engine::convert::ToCore;

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Rig>>> = RefCell::default();
}

/// The skeleton's rig. Equal skeletons share one, so `Rc::ptr_eq` tells that two are alike. It reads
/// every bone: keep the result, and read again when `Skeleton3D::get_version` changes.
pub fn read(skeleton: &Gd<Skeleton3D>) -> Rc<Rig> {
    let skeleton: &Skeleton3D = skeleton;
    let read_bone = |bone| {
        (
            skeleton.get_bone_name(bone),
            usize::try_from(skeleton.get_bone_parent(bone)).ok(),
            BonePose::from_affine(&skeleton.get_bone_rest(bone).to_core()),
        )
    };
    let bones: Vec<Bone> = (0..skeleton.get_bone_count()).map(read_bone).collect();
    IN_USE.with_borrow_mut(|rigs| {
        rigs.retain(|rig| rig.strong_count() > 0);
        let mut alive = rigs.iter().filter_map(Weak::upgrade);
        let known = alive.find(|rig| are_same(&bones, &rig.bones));
        known.unwrap_or_else(|| {
            let bones = (bones.into_iter()).map(|(name, parent, rest)| (name.into(), parent, rest));
            let rig = Rc::new(Rig::detect(BoneTree::new(bones)));
            rigs.push(Rc::downgrade(&rig));
            rig
        })
    })
}

/// A name, a parent and a rest pose.
type Bone = (GString, Option<usize>, BonePose);

fn are_same(bones: &[Bone], known: &BoneTree) -> bool {
    bones.len() == known.len()
        && (bones.iter().enumerate()).all(|(bone, (name, parent, rest))| {
            *rest == known.rest()[bone]
                && *parent == known.parent(bone)
                && *name == known.name(bone)
        })
}
