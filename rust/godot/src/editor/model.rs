//! Reads the surface of a model, for the core's guesses.

use glam::Vec3;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, CsgShape3D, Mesh, MeshInstance3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use ride_and_wield_core::guess::Cloud;

use crate::engine::convert::ToCore;

const MAX_TRIANGLES: usize = 2_000_000;
const TOO_DETAILED: &str = "has over two million triangles. Choose a simpler model.";
const NO_SURFACE: &str = "has no visible mesh. Choose a mesh, or a scene that has one.";

/// The visible meshes of `top` and beneath it, which need not be in the tree. The error follows a name.
pub fn surface(top: &Gd<Node>, frame_from_top: Transform3D) -> Result<Cloud, &'static str> {
    let mut triangles = Vec::new();
    let mut waiting = vec![(top.clone(), frame_from_top)];
    while let Some((node, place)) = waiting.pop() {
        if let Some(mesh) = mesh_of(&node) {
            add_triangles(&mesh, place, &mut triangles)?;
        }
        for child in node.get_children().iter_shared() {
            match child.clone().try_cast::<Node3D>() {
                Ok(spatial) if !spatial.is_visible() => {}
                Ok(spatial) => waiting.push((child, place * spatial.get_transform())),
                Err(_) => waiting.push((child, place)),
            }
        }
    }
    Cloud::on(&triangles).ok_or(NO_SURFACE)
}

/// A CSG shape has its mesh only once it has been in the tree.
fn mesh_of(node: &Gd<Node>) -> Option<Gd<Mesh>> {
    match_class! { node.clone(),
        instance @ MeshInstance3D => instance.get_mesh(),
        csg @ CsgShape3D => csg.get_meshes().get(1)?.try_to().ok(),
        _ => None,
    }
}

fn add_triangles(
    mesh: &Gd<Mesh>,
    place: Transform3D,
    triangles: &mut Vec<[Vec3; 3]>,
) -> Result<(), &'static str> {
    let (listed, place) = (mesh.clone().try_cast::<ArrayMesh>().ok(), place.to_core());
    for surface in 0..mesh.get_surface_count() {
        if listed
            .as_ref()
            .is_some_and(|it| it.surface_get_primitive_type(surface) != PrimitiveType::TRIANGLES)
        {
            continue;
        }
        let arrays = mesh.surface_get_arrays(surface);
        let part = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
        let vertices: PackedVector3Array = part(ArrayType::VERTEX).try_to().unwrap_or_default();
        let indices: PackedInt32Array = part(ArrayType::INDEX).try_to().unwrap_or_default();
        let (vertices, indices) = (vertices.as_slice(), indices.as_slice());
        let count = if indices.is_empty() {
            vertices.len()
        } else {
            indices.len()
        } / 3;
        if triangles.len() + count > MAX_TRIANGLES {
            return Err(TOO_DETAILED);
        }
        let corner = |at: usize| {
            let vertex = vertices.get(indices.get(at).map_or(at, |index| *index as usize));
            vertex.map_or(Vec3::NAN, |vertex| place.transform_point3(vertex.to_core()))
        };
        triangles.extend((0..count).map(|triangle| [0, 1, 2].map(|at| corner(3 * triangle + at))));
    }
    Ok(())
}
