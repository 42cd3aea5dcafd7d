//! Gives each kind of node in the viewmodel the materials that draw it through the lens.

use godot::classes::{
    CpuParticles3D, GeometryInstance3D, GpuParticles3D, Material, Mesh, MeshInstance3D,
    MultiMeshInstance3D,
};
use godot::prelude::*;

use super::materials::LensMaterials;
use super::node_overrides::every_surface;

/// The properties to set on the node, with their values.
pub fn changes(
    node: &Gd<GeometryInstance3D>,
    materials: &mut LensMaterials,
) -> Vec<(String, Variant)> {
    let mut changes = Vec::new();
    let mut paint = |property: &str, source: Option<Gd<Material>>| {
        changes.push((property.to_owned(), materials.copy_of(source).to_variant()));
    };
    if let Some(overlay) = node.get_material_overlay() {
        paint("material_overlay", Some(overlay));
    }
    let meshes = instanced_meshes(node);
    let mut sources = meshes.iter().flat_map(|(_, mesh)| materials_of(mesh));
    if let Some(material) = node.get_material_override() {
        paint("material_override", Some(material));
    } else if let Ok(node) = node.clone().try_cast::<MeshInstance3D>() {
        for index in node.get_mesh().iter().flat_map(every_surface) {
            let property = format!("surface_material_override/{index}");
            paint(&property, node.get_active_material(index));
        }
    } else if node.is_class("CSGPrimitive3D") {
        let mesh = node.get("mesh").try_to::<Gd<Mesh>>().ok();
        let own = node.get("material").try_to().ok();
        paint("material", own.or_else(|| materials_of(&mesh?).next()?));
    } else if let Some(first) = sources.next() {
        if sources.all(|other| other == first) {
            paint("material_override", first);
        } else {
            // These nodes have no override for each surface, so they draw copies of their meshes.
            for (property, mesh) in &meshes {
                changes.push((property.clone(), painted_copy(node, mesh, materials)));
            }
        }
    }
    changes
}

fn materials_of(mesh: &Gd<Mesh>) -> impl Iterator<Item = Option<Gd<Material>>> + use<> {
    let mesh = mesh.clone();
    (0..mesh.get_surface_count()).map(move |index| mesh.surface_get_material(index))
}

/// The meshes that particles or a MultiMesh draw, each with the property that holds it.
fn instanced_meshes(node: &Gd<GeometryInstance3D>) -> Vec<(String, Gd<Mesh>)> {
    let mut meshes = Vec::new();
    if let Ok(particles) = node.clone().try_cast::<CpuParticles3D>() {
        meshes.extend(particles.get_mesh().map(|mesh| ("mesh".into(), mesh)));
    } else if let Ok(particles) = node.clone().try_cast::<GpuParticles3D>() {
        for pass in 0..particles.get_draw_passes() {
            let mesh = particles.get_draw_pass_mesh(pass);
            meshes.extend(mesh.map(|mesh| (format!("draw_pass_{}", pass + 1), mesh)));
        }
    } else if let Ok(many) = node.clone().try_cast::<MultiMeshInstance3D>() {
        let mesh = many.get_multimesh().and_then(|many| many.get_mesh());
        meshes.extend(mesh.map(|mesh| ("multimesh".into(), mesh)));
    }
    meshes
}

/// A copy of the mesh with the lens's materials, inside a copy of the node's MultiMesh if it has one.
fn painted_copy(
    node: &Gd<GeometryInstance3D>,
    mesh: &Gd<Mesh>,
    materials: &mut LensMaterials,
) -> Variant {
    let mut copy = mesh.duplicate_resource();
    for (index, source) in (0..).zip(materials_of(mesh)) {
        copy.surface_set_material(index, &materials.copy_of(source));
    }
    let many = node.clone().try_cast::<MultiMeshInstance3D>().ok();
    match many.and_then(|many| many.get_multimesh()) {
        Some(many) => {
            let mut many = many.duplicate_resource();
            many.set_mesh(&copy);
            many.to_variant()
        }
        None => copy.to_variant(),
    }
}
