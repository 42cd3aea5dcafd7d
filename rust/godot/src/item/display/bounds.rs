//! Measures an item's model.

use glam::Vec3;
use godot::classes::{CsgShape3D, MeshInstance3D, VisualInstance3D};
use godot::prelude::*;

use crate::engine::convert::ToCore;

/// The least and the greatest corner of a model in its item's frame, in metres.
pub type Bounds = Option<[Vec3; 2]>;

/// The box round the visible meshes under `root`. Particles, lights and labels are no part of an item's shape.
pub fn of_model(root: &Gd<Node3D>, item_from_root: Transform3D) -> Bounds {
    let mut bounds: Bounds = None;
    let mut waiting = vec![(root.clone(), item_from_root)];
    while let Some((node, place)) = waiting.pop() {
        if let Some(own) = own_box(&node) {
            for corner in (0..8).map(|corner| (place * own.get_corner(corner)).to_core()) {
                let [min, max] = bounds.unwrap_or([corner; 2]);
                bounds = Some([min.min(corner), max.max(corner)]);
            }
        }
        let children = node.get_children();
        let children = children.iter_shared().filter_map(|it| it.try_cast().ok());
        for child in children.filter(|child: &Gd<Node3D>| child.is_visible()) {
            let place = place * child.get_transform();
            waiting.push((child, place));
        }
    }
    bounds.filter(|[min, max]| min.is_finite() && max.is_finite())
}

fn own_box(node: &Gd<Node3D>) -> Option<Aabb> {
    let is_solid = node.clone().try_cast::<MeshInstance3D>().is_ok()
        || node.clone().try_cast::<CsgShape3D>().is_ok();
    let shown = node.clone().try_cast::<VisualInstance3D>().ok()?;
    Some(shown.get_aabb()).filter(|own| is_solid && own.size != Vector3::ZERO)
}
