//! Reads a Skeleton3D into the core's rig.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::pose::{BonePose, BoneTree, Rig};

use super::retarget;
use super::rig_settings::RigSettings;
use crate::engine::WeakCache;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;

thread_local! {
    /// By the hash of the bones.
    static IN_USE: WeakCache<u64, Rig> = WeakCache::default();
}

/// The skeleton's rig. Equal skeletons share one, so `Rc::ptr_eq` tells that two are alike. It reads
/// every bone: keep the result, and read again when `Skeleton3D::get_version` changes.
pub fn read(skeleton: &Gd<Skeleton3D>, settings: &RigSettings) -> Rc<Rig> {
    let hints = settings.hints_for(skeleton);
    let skeleton: &Skeleton3D = skeleton;
    let read_bone = |bone| {
        (
            skeleton.get_bone_name(bone),
            usize::try_from(skeleton.get_bone_parent(bone)).ok(),
            BonePose::from_affine(&skeleton.get_bone_rest(bone).to_core()),
        )
    };
    let bones: Vec<Bone> = (0..skeleton.get_bone_count()).map(read_bone).collect();
    let key = hash_of(&bones);
    IN_USE.with(|rigs| {
        let known = rigs.find(&key, |rig| {
            rig.hints == hints && are_same(&bones, rig.skeleton())
        });
        known.unwrap_or_else(|| {
            let bones = (bones.into_iter()).map(|(name, parent, rest)| (name.into(), parent, rest));
            rigs.insert(key, Rig::detect_with(BoneTree::new(bones), hints))
        })
    })
}

/// Each role of Godot's humanoid profile that the addon poses, with the name of its bone in the
/// skeleton that is seen, or an empty name. Empty with no skeleton.
pub fn found_bones(skeleton: NodeRef<Skeleton3D>, settings: &RigSettings) -> VarDictionary {
    let mut found = VarDictionary::new();
    if let Some(skeleton) = skeleton.get() {
        let rig = read(&retarget::skinned(&skeleton), settings);
        for (role, bone) in rig.found_bones() {
            let name = bone.map_or("", |bone| rig.bones.name(bone));
            found.set(&StringName::from(&role), &StringName::from(name));
        }
    }
    found
}

/// A name, a parent and a rest pose.
type Bone = (GString, Option<usize>, BonePose);

fn hash_of(bones: &[Bone]) -> u64 {
    // Adding zero turns -0.0 into 0.0, since rigs that differ only in that are equal.
    let bits = |number: f32| (number + 0.0).to_bits();
    let mut hasher = DefaultHasher::new();
    for (name, parent, rest) in bones {
        (name, parent).hash(&mut hasher);
        rest.position.to_array().map(bits).hash(&mut hasher);
        rest.rotation.to_array().map(bits).hash(&mut hasher);
        rest.scale.to_array().map(bits).hash(&mut hasher);
    }
    hasher.finish()
}

fn are_same(bones: &[Bone], known: &BoneTree) -> bool {
    bones.len() == known.len()
        && (bones.iter().enumerate()).all(|(bone, (name, parent, rest))| {
            *rest == known.rest()[bone]
                && *parent == known.parent(bone)
                && *name == known.name(bone)
        })
}
