//! Changes to the game's nodes, and nodes added to them, that last only during first person.

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::node::InternalMode;
use godot::classes::{GeometryInstance3D, Mesh, MeshInstance3D, Skeleton3D, VisualInstance3D};
use godot::prelude::*;
use ride_and_wield_core::view::layers::Layers;

use super::instance_uniforms::InstanceUniforms;
use super::lens_parts;
use super::materials::LensMaterials;
use crate::engine::node_ref::NodeRef;
use crate::engine::originals;

/// Culling goes by the real camera and the unposed bounds, so both need this much room, in metres.
const CULL_MARGIN: f32 = 1.5;

struct Change {
    node: NodeRef<Node>,
    property: String,
    before: Variant,
    after: Variant,
}

/// Dropping this undoes every change, except what the game has changed again since.
#[derive(Default)]
pub struct NodeOverrides {
    changes: Vec<Change>,
    added: Vec<NodeRef<Node3D>>,
    pub materials: LensMaterials,
    pub uniforms: InstanceUniforms,
}

/// `root`, if it is a `T`, and every one under it that the game put there.
pub fn all_under<T: Inherits<Node>>(root: Gd<Node>) -> Vec<Gd<T>> {
    let mut nodes = vec![root];
    let mut next = 0;
    while let Some(children) = nodes.get(next).map(|node| node.get_children()) {
        nodes.extend(children.iter_shared());
        next += 1;
    }
    nodes
        .into_iter()
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

pub fn skeleton_of(mesh: &Gd<MeshInstance3D>) -> Option<Gd<Skeleton3D>> {
    mesh.get_node_or_null(&mesh.get_skeleton_path())?
        .try_cast()
        .ok()
}

impl NodeOverrides {
    pub fn change<T: Inherits<Node>>(&mut self, node: &Gd<T>, property: &str, value: impl ToGodot) {
        let node = node.clone().upcast::<Node>();
        let before = node.get(property);
        originals::set(&node, property, &value.to_variant());
        self.changes.push(Change {
            node: NodeRef::to(&node),
            after: node.get(property),
            property: property.into(),
            before,
        });
    }

    /// Frees the node when these overrides are dropped.
    pub fn free_on_drop(&mut self, node: &Gd<Node3D>) {
        originals::mark_added(node);
        self.added.push(NodeRef::to(node));
    }

    /// Adds a node that is skinned and painted as `source` is. `surfaces` gives, for each surface
    /// of `mesh`, the one of the source that it came from.
    pub fn add_copy(
        &mut self,
        name: &str,
        source: &Gd<MeshInstance3D>,
        (mesh, surfaces): (&Gd<Mesh>, &[i32]),
        parent: &Gd<Node3D>,
    ) -> Gd<MeshInstance3D> {
        let mut copy = MeshInstance3D::new_alloc();
        copy.set_name(&format!("{}{name}", source.get_name()));
        copy.set_mesh(mesh);
        copy.set_skin(source.get_skin().as_ref());
        copy.set_gi_mode(GiMode::DYNAMIC);
        copy.set_transparency(source.get_transparency());
        copy.set_material_override(source.get_material_override().as_ref());
        copy.set_material_overlay(source.get_material_overlay().as_ref());
        // A cut is shared and outlives changes of material, so it has none of its own.
        let uncut = source.get_mesh().filter(|uncut| uncut != mesh);
        for (index, &from) in (0..).zip(surfaces) {
            let material = source
                .get_surface_override_material(from)
                .or_else(|| uncut.as_ref()?.surface_get_material(from));
            copy.set_surface_override_material(index, material.as_ref());
        }
        self.uniforms.add(source, &copy);
        self.free_on_drop(&copy.clone().upcast());
        parent
            .clone()
            .add_child_ex(&copy)
            .force_readable_name(true)
            .internal(InternalMode::BACK)
            .done();
        if let Some(skeleton) = skeleton_of(source).filter(|_| copy.is_inside_tree()) {
            let path = copy.get_path_to(&skeleton);
            copy.set_skeleton_path(&path);
        }
        copy
    }

    /// Shows the node to everyone but the owner. A mesh that a camera culls casts no shadow
    /// for that camera, so the owner gets a twin that is only a shadow.
    pub fn for_others(&mut self, node: &Gd<VisualInstance3D>, layers: Layers) {
        self.change(node, "layers", layers.others);
        if let Ok(source) = node.clone().try_cast::<MeshInstance3D>()
            && let Some(mesh) = source.get_mesh()
            && source.get_cast_shadows_setting() != ShadowCastingSetting::OFF
        {
            let mut twin = self.add_copy(
                "Shadow",
                &source,
                (&mesh, &every_surface(&mesh)),
                &source.clone().upcast(),
            );
            twin.set_cast_shadows_setting(ShadowCastingSetting::SHADOWS_ONLY);
            twin.set_layer_mask(layers.owner);
        }
    }

    /// Shows the node to the owner alone, with no shadow.
    pub fn for_owner(&mut self, node: &Gd<VisualInstance3D>, layers: Layers) {
        self.change(node, "layers", layers.owner);
        if node.is_class("GeometryInstance3D") {
            self.change(node, "cast_shadow", ShadowCastingSetting::OFF);
        }
    }

    /// As `for_owner`, and drawn through the viewmodel's lens. `metre` is a metre in its own units.
    pub fn for_viewmodel(&mut self, node: &Gd<VisualInstance3D>, layers: Layers, metre: f32) {
        self.for_owner(node, layers);
        let Ok(geometry) = node.clone().try_cast::<GeometryInstance3D>() else {
            return;
        };
        self.change(
            node,
            "extra_cull_margin",
            geometry.get_extra_cull_margin().max(CULL_MARGIN * metre),
        );
        self.change(node, "ignore_occlusion_culling", true);
        for (property, value) in lens_parts::changes(&geometry, &mut self.materials) {
            self.change(node, &property, value);
        }
    }
}

pub fn every_surface(mesh: &Gd<Mesh>) -> Vec<i32> {
    (0..mesh.get_surface_count()).collect()
}

impl Drop for NodeOverrides {
    fn drop(&mut self) {
        for Change {
            node,
            property,
            before,
            after,
        } in self.changes.iter().rev()
        {
            match node.get() {
                Some(node) if node.get(property) == *after => {
                    originals::set(&node, property, before)
                }
                Some(node) => originals::forget(&node, property),
                None => {}
            }
        }
        // Their parents may be busy leaving the tree, and would refuse to remove them now.
        for mut node in self.added.iter().filter_map(NodeRef::get) {
            node.set_visible(false);
            node.queue_free();
        }
    }
}
