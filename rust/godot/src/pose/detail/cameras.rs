//! Finds the cameras that draw in this frame: the window's, and those of split screens and mirrors.

use glam::Mat4;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{SubViewport, Viewport};
use godot::prelude::*;
use ride_and_wield_core::pose::{Detail, Extent, Frustum};

use crate::engine::convert::rigid;
use crate::engine::interpolation::{drawn_transform, is_interpolating};
use crate::engine::node_ref::NodeRef;

/// The engine keeps every viewport in this group, and has no other list of them.
const VIEWPORTS: &str = "_viewports";

#[derive(Default)]
pub struct Cameras {
    /// Each with the id of its world.
    views: Vec<(Frustum, Option<InstanceId>)>,
    has_several_worlds: bool,
}

impl Cameras {
    pub fn find(&mut self, tree: &Gd<SceneTree>) {
        self.views.clear();
        let viewports = tree.get_nodes_in_group(VIEWPORTS);
        let viewports = viewports.iter_shared().filter_map(|it| it.try_cast().ok());
        self.views.extend(viewports.filter_map(view_of));
        self.has_several_worlds = self.views.windows(2).any(|pair| pair[0].1 != pair[1].1);
    }

    /// The most that any camera needs of the character whose meshes are under `model`.
    pub fn detail_of(&self, extent: &Extent, model: NodeRef<Node3D>, before: Detail) -> Detail {
        let mut most = Detail::Unseen;
        for (frustum, world) in &self.views {
            let detail = frustum.detail_of(extent, before);
            let is_drawn = |model: Gd<Node3D>| {
                // First-person arms are drawn from a body that the game may have hidden.
                (model.is_visible_in_tree() || frustum.is_within(extent))
                    && (!self.has_several_worlds || world_of(&model) == *world)
            };
            if detail > most && model.in_tree().is_none_or(is_drawn) {
                most = detail;
            }
        }
        most
    }
}

fn view_of(viewport: Gd<Viewport>) -> Option<(Frustum, Option<InstanceId>)> {
    let camera = viewport.get_camera_3d().filter(|it| it.is_inside_tree())?;
    let is_stopped = (viewport.clone().try_cast::<SubViewport>())
        .is_ok_and(|it| it.get_update_mode() == UpdateMode::DISABLED);
    if is_stopped || viewport.is_3d_disabled() {
        return None;
    }
    let node: Gd<Node3D> = camera.clone().upcast();
    let place = match is_interpolating(&node) {
        true => drawn_transform(&node),
        false => node.get_global_transform(),
    };
    let offset = Vector3::new(camera.get_h_offset(), camera.get_v_offset(), 0.0);
    let columns = camera.get_camera_projection().cols;
    let projection = Mat4::from_cols_array_2d(&columns.map(|it| [it.x, it.y, it.z, it.w]));
    let frustum = Frustum::new(rigid(place.translated_local(offset))?, projection);
    let frustum = match viewport.is_using_xr() {
        true => frustum.all_round(),
        false => frustum,
    };
    Some((frustum, world_of(&node)))
}

fn world_of(node: &Node3D) -> Option<InstanceId> {
    Some(node.get_world_3d()?.instance_id())
}
