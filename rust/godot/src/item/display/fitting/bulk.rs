//! Measures a character's head and trunk from its meshes, once for all characters that use them.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::mesh::ArrayType;
use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::hold::{BodyPart, Bulk, skeleton_from_body};
use ride_and_wield_core::pose::Rig;

use super::Fitting;
use crate::engine::WeakCache;
use crate::engine::convert::ToCore;

thread_local! {
    /// By the meshes.
    static IN_USE: WeakCache<Vec<InstanceId>, Measured> = WeakCache::default();
}

pub struct Measured {
    pub bulk: Bulk,
    rig: Rc<Rig>,
}

type Points = Vec<(BodyPart, Vec3)>;

impl Measured {
    pub fn of(fitting: &Fitting) -> Rc<Self> {
        let (rig, skeleton) = (&fitting.skinned_rig, fitting.socket.skeleton.get());
        let nodes = skeleton.as_ref().map(meshes_of).unwrap_or_default();
        let meshes = nodes.iter().filter_map(|(node, _)| node.get_mesh());
        let key: Vec<_> = meshes.map(|mesh| mesh.instance_id()).collect();
        let known = IN_USE.with(|all| all.find(&key, |it| Rc::ptr_eq(&it.rig, rig)));
        known.unwrap_or_else(|| {
            let (mut skin, mut worn) = (Points::new(), Points::new());
            for ((node, bone), skeleton) in nodes.iter().zip(skeleton.iter().cycle()) {
                match *bone {
                    Some(bone) => worn.extend(attached_points(node, bone, skeleton, rig)),
                    None => skin.extend(skinned_points(node, skeleton, rig).unwrap_or_default()),
                }
            }
            // A helmet is part of the head, but a cape or a pack is no part of the trunk.
            let has_trunk = skin.iter().any(|(part, _)| *part == BodyPart::Trunk);
            worn.retain(|(part, _)| {
                *part == BodyPart::Head || *part == BodyPart::Trunk && !has_trunk
            });
            let points = skin.into_iter().chain(worn);
            let bulk = Bulk::measure(rig, skeleton_from_body(&fitting.axes), points);
            let rig = rig.clone();
            IN_USE.with(|all| all.insert(key, Self { bulk, rig }))
        })
    }
}

/// The game's visible meshes on the skeleton. One that is not skinned comes with its bone.
fn meshes_of(skeleton: &Gd<Skeleton3D>) -> Vec<(Gd<MeshInstance3D>, Option<usize>)> {
    let meshes_under = |parent: &Node| -> Vec<Gd<MeshInstance3D>> {
        let children = parent.get_children();
        let meshes = children.iter_shared().filter_map(|it| it.try_cast().ok());
        meshes
            .filter(|it: &Gd<MeshInstance3D>| it.is_visible())
            .collect()
    };
    let mut found: Vec<_> = meshes_under(skeleton)
        .into_iter()
        .map(|it| (it, None))
        .collect();
    for child in skeleton.get_children().iter_shared() {
        if let Ok(attachment) = child.try_cast::<BoneAttachment3D>()
            && let Ok(bone) = usize::try_from(attachment.get_bone_idx())
        {
            found.extend(
                meshes_under(&attachment)
                    .into_iter()
                    .map(|it| (it, Some(bone))),
            );
        }
    }
    found
}

fn attached_points(
    node: &Gd<MeshInstance3D>,
    bone: usize,
    skeleton: &Gd<Skeleton3D>,
    rig: &Rig,
) -> Points {
    let Some(part) = BodyPart::of(rig, bone) else {
        return Points::new();
    };
    let (place, bounds) = (
        skeleton.get_bone_global_rest(bone as i32) * node.get_transform(),
        node.get_aabb(),
    );
    let corners = (0..8).map(|corner| (part, (place * bounds.get_corner(corner)).to_core()));
    corners.collect()
}

/// Each vertex counts for the bone that moves it most.
fn skinned_points(
    node: &Gd<MeshInstance3D>,
    skeleton: &Gd<Skeleton3D>,
    rig: &Rig,
) -> Option<Points> {
    let mesh = node.get_mesh()?;
    let skin = node
        .get_skin()
        .or_else(|| skeleton.clone().create_skin_from_rest_transforms())?;
    let bind = |index| -> Option<(BodyPart, Affine3A)> {
        let name = skin.get_bind_name(index);
        let bone = if name.is_empty() {
            skin.get_bind_bone(index)
        } else {
            skeleton.find_bone(&GString::from(&name))
        };
        let part = BodyPart::of(rig, usize::try_from(bone).ok()?)?;
        Some((
            part,
            (skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(index)).to_core(),
        ))
    };
    let binds: Vec<_> = (0..skin.get_bind_count()).map(bind).collect();
    let surface = |index| {
        let arrays = mesh.surface_get_arrays(index);
        let column = |kind: ArrayType| arrays.get(kind.ord() as usize);
        let vertices: PackedVector3Array = column(ArrayType::VERTEX)?.try_to().ok()?;
        let bones: PackedInt32Array = column(ArrayType::BONES)?.try_to().ok()?;
        let weights: PackedFloat32Array = column(ArrayType::WEIGHTS)?.try_to().ok()?;
        let each = (bones.len() / vertices.len().max(1)).max(1);
        let influences = bones
            .as_slice()
            .chunks(each)
            .zip(weights.as_slice().chunks(each));
        let points = (vertices.as_slice().iter().zip(influences)).filter_map(
            |(vertex, (bones, weights))| {
                let (bind, _) = bones
                    .iter()
                    .zip(weights)
                    .max_by(|a, b| a.1.total_cmp(b.1))?;
                let (part, place) = (*binds.get(*bind as usize)?)?;
                Some((part, place.transform_point3(vertex.to_core())))
            },
        );
        Some(points.collect::<Points>())
    };
    Some(
        (0..mesh.get_surface_count())
            .filter_map(surface)
            .flatten()
            .collect(),
    )
}
