//! A jointed dummy with fingers, for a scene that has no character. It is the gizmos' figure, skinned.

use glam::{Affine3A, Quat, Vec3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{CapsuleMesh, MeshInstance3D, Skeleton3D, StandardMaterial3D, SurfaceTool};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::editor::gizmo::mannequin::{self, Bone};
use crate::engine::convert::{ToCore, ToEngine};

/// The right hand's, with its palm down.
#[rustfmt::skip]
const DIGITS: [Bone; 20] = [
    ("ThumbMetacarpal", "Hand", [0.745, 1.43, -0.025], 0.016),
    ("ThumbProximal", "ThumbMetacarpal", [0.772, 1.42, -0.052], 0.013),
    ("ThumbDistal", "ThumbProximal", [0.797, 1.412, -0.07], 0.011),
    ("ThumbTip", "ThumbDistal", [0.817, 1.406, -0.083], 0.01),
    ("IndexProximal", "Hand", [0.812, 1.44, -0.03], 0.014),
    ("IndexIntermediate", "IndexProximal", [0.852, 1.44, -0.03], 0.0095),
    ("IndexDistal", "IndexIntermediate", [0.877, 1.44, -0.03], 0.009),
    ("IndexTip", "IndexDistal", [0.895, 1.44, -0.03], 0.0085),
    ("MiddleProximal", "Hand", [0.815, 1.44, -0.01], 0.014),
    ("MiddleIntermediate", "MiddleProximal", [0.858, 1.44, -0.01], 0.0095),
    ("MiddleDistal", "MiddleIntermediate", [0.885, 1.44, -0.01], 0.009),
    ("MiddleTip", "MiddleDistal", [0.904, 1.44, -0.01], 0.0085),
    ("RingProximal", "Hand", [0.812, 1.44, 0.01], 0.014),
    ("RingIntermediate", "RingProximal", [0.852, 1.44, 0.01], 0.0095),
    ("RingDistal", "RingIntermediate", [0.877, 1.44, 0.01], 0.009),
    ("RingTip", "RingDistal", [0.895, 1.44, 0.01], 0.0085),
    ("LittleProximal", "Hand", [0.805, 1.44, 0.029], 0.014),
    ("LittleIntermediate", "LittleProximal", [0.837, 1.44, 0.029], 0.009),
    ("LittleDistal", "LittleIntermediate", [0.857, 1.44, 0.029], 0.0085),
    ("LittleTip", "LittleDistal", [0.873, 1.44, 0.029], 0.008),
];
/// Parts that lead to no bone: the bone that carries each, its two ends and its thickness.
const MORE_PARTS: [(&str, [f32; 3], [f32; 3], f32); 3] = [
    ("Head", [0.0, 1.66, -0.01], [0.0, 1.7, 0.0], 0.095),
    ("Head", [0.0, 1.66, -0.08], [0.0, 1.66, -0.1], 0.018),
    ("Hips", [-0.07, 0.93, 0.0], [0.07, 0.93, 0.0], 0.095),
];
/// Where it differs from the figure, whose forearm would hide the hand and whose neck has a gap.
const THICKNESS: [(&str, f32); 3] = [("LeftHand", 0.03), ("RightHand", 0.03), ("Neck", 0.04)];
const COLOR: Color = Color::from_rgb(0.45, 0.62, 0.85);

/// It faces -Z, and is 1.8 m tall.
pub fn build() -> Gd<Node3D> {
    let (bones, radii) = mannequin::bones_with(&DIGITS);
    let mut skeleton = Skeleton3D::new_alloc();
    skeleton.set_name("Skeleton3D");
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for (bone, radius) in radii.into_iter().enumerate() {
        let index = skeleton.add_bone(bones.name(bone));
        skeleton.set_bone_rest(
            index,
            Affine3A::from_translation(bones.rest()[bone].position).to_engine(),
        );
        let Some(parent) = bones.parent(bone) else {
            continue;
        };
        skeleton.set_bone_parent(index, parent as i32);
        let own = THICKNESS.iter().find(|(name, _)| *name == bones.name(bone));
        let ends = [parent, bone].map(|end| bones.global_rest(end).position);
        add_limb(
            &mut surface,
            parent as i32,
            ends,
            own.map_or(radius, |it| it.1),
        );
    }
    skeleton.reset_bone_poses();
    for (bone, from, to, radius) in MORE_PARTS {
        add_limb(
            &mut surface,
            skeleton.find_bone(bone),
            [from.into(), to.into()],
            radius,
        );
    }
    let mut paint = StandardMaterial3D::new_gd();
    paint.set_albedo(COLOR);
    surface.set_material(&paint);
    surface.index();
    let mut body = MeshInstance3D::new_alloc();
    if let Some(mesh) = surface.commit() {
        body.set_mesh(&mesh);
    }
    body.set_skeleton_path("..");
    body.set_skin(skeleton.create_skin_from_rest_transforms().as_ref());
    skeleton.add_child(&body);
    let mut root = Node3D::new_alloc();
    root.set_name("StandIn");
    root.add_child(&skeleton);
    root
}

fn add_limb(surface: &mut SurfaceTool, bone: i32, [from, to]: [Vec3; 2], radius: f32) {
    if radius <= 0.0 {
        return;
    }
    let mut capsule = CapsuleMesh::new_gd();
    capsule.set_radius(radius);
    capsule.set_height(from.distance(to) + 2.0 * radius);
    capsule.set_radial_segments(10);
    capsule.set_rings(2);
    let arrays = capsule.get_mesh_arrays();
    let part = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
    let [places, normals] = [ArrayType::VERTEX, ArrayType::NORMAL].map(|kind| {
        part(kind)
            .try_to::<PackedVector3Array>()
            .unwrap_or_default()
    });
    let indices: PackedInt32Array = part(ArrayType::INDEX).try_to().unwrap_or_default();
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    surface.set_bones(&[bone, 0, 0, 0].into());
    surface.set_weights(&[1.0, 0.0, 0.0, 0.0].into());
    for index in indices.as_slice().iter().map(|index| *index as usize) {
        if let Some((place, normal)) = places.get(index).zip(normals.get(index)) {
            surface.set_normal((turn * normal.to_core()).to_engine());
            surface.add_vertex((from.midpoint(to) + turn * place.to_core()).to_engine());
        }
    }
}
