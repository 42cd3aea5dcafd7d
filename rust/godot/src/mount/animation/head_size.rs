//! Measures how high a character's head reaches, which its bones do not tell.

use glam::{Affine3A, Quat, Vec3};
use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::pose::Rig;

use crate::engine::convert::ToCore;
use crate::engine::node_ref::descendants;
use crate::pose::body::Body;

/// From the head's joint to its [`crown`], in the skeleton's units.
pub(super) fn height(body: &Body, rig: &Rig) -> Option<f32> {
    let (skeleton, head, up) = (body.skinned()?, rig.bones.name(rig.head?), rig.axes?.up);
    let upright = Affine3A::from_quat(Quat::from_rotation_arc(up, Vec3::Y));
    let bone = Some(skeleton.find_bone(head)).filter(|bone| *bone >= 0)?;
    let joint = skeleton.get_bone_global_rest(bone).origin.to_core().dot(up);
    Some(crown(&skeleton, head, &upright)? - joint)
}

/// The height, at rest and in the feet frame, of the skinned meshes and of what is worn on `head`.
pub(super) fn crown(
    skeleton: &Gd<Skeleton3D>,
    head: &str,
    feet_from_skeleton: &Affine3A,
) -> Option<f32> {
    let rest = |bone: i32| {
        let is_bone = (0..skeleton.get_bone_count()).contains(&bone);
        is_bone.then(|| skeleton.get_bone_global_rest(bone))
    };
    let top = |mesh: &Gd<MeshInstance3D>, skeleton_from_mesh: Affine3A| {
        let shape = mesh.get_mesh().filter(|_| mesh.is_visible())?.get_aabb();
        let bounds = Bounds::around([shape.position.to_core(), shape.end().to_core()])?;
        Some(
            bounds
                .carried(&(*feet_from_skeleton * skeleton_from_mesh))?
                .max
                .y,
        )
    };
    let skinned = |mesh: Gd<MeshInstance3D>| {
        let skin = mesh.get_skin().filter(|skin| skin.get_bind_count() > 0)?;
        let named = skeleton.find_bone(&GString::from(&skin.get_bind_name(0)));
        let bone = rest(named).or_else(|| rest(skin.get_bind_bone(0)))?;
        top(&mesh, (bone * skin.get_bind_pose(0)).to_core())
    };
    let worn = |attachment: Gd<BoneAttachment3D>| {
        (attachment.get_bone_name() == head).then_some(())?;
        let from_world = rest(attachment.get_bone_idx())?.to_core()
            * attachment.get_global_transform().to_core().inverse();
        descendants::<MeshInstance3D>(&attachment)
            .filter_map(|mesh| top(&mesh, from_world * mesh.get_global_transform().to_core()))
            .reduce(f32::max)
    };
    let children = skeleton.get_children();
    let tops = children
        .iter_shared()
        .filter_map(|child| match child.try_cast() {
            Ok(mesh) => skinned(mesh),
            Err(other) => worn(other.try_cast().ok()?),
        });
    tops.reduce(f32::max)
}
