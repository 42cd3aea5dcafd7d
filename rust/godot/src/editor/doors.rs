//! Shows a door part-way open without moving its node, so that there is nothing to save.

use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;

use super::scene;
use crate::engine::convert::rigid;
use crate::engine::node_ref::NodeRef;
use crate::mount::MountEntryPoint3D;
use crate::mount::ride::doors;

pub struct Door {
    node: NodeRef<Node3D>,
    rotation: Vector3,
    offset: Vector3,
    pub swing_time: f32,
}

impl Door {
    pub fn of(entry: &Gd<MountEntryPoint3D>) -> Option<Self> {
        let settings = entry.bind();
        let (rotation, offset) = (settings.door_open_rotation, settings.door_open_offset);
        (rotation.is_finite() && offset.is_finite()).then_some(Self {
            node: NodeRef::to(&settings.door.in_tree()?),
            rotation,
            offset,
            swing_time: settings.door_swing_time as f32,
        })
    }

    /// The door's meshes, and where they are in the world when it is open by `amount`, 0 to 1.
    pub fn parts(&self, amount: f32) -> Vec<(Gd<VisualInstance3D>, Transform3D)> {
        let Some(door) = self.node.in_tree() else {
            return Vec::new();
        };
        let (closed, in_world) = (door.get_transform(), door.get_global_transform());
        let moved = rigid(in_world)
            .and_then(|_| doors::door_pose(closed, self.rotation, self.offset, amount))
            .map(|open| in_world * closed.affine_inverse() * open * in_world.affine_inverse());
        let parts = scene::of_class(&door.upcast(), "GeometryInstance3D").into_iter();
        parts
            .filter_map(|part| part.try_cast::<VisualInstance3D>().ok())
            .map(|part| {
                let place = moved.unwrap_or_default() * part.get_global_transform();
                (part, place)
            })
            .collect()
    }

    /// Only the renderer is told. 0 puts the door back.
    pub fn show(&self, amount: f32) {
        for (part, place) in self.parts(amount) {
            RenderingServer::singleton().instance_set_transform(part.get_instance(), place);
        }
    }
}
