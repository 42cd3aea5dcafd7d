//! Where one node is relative to another, such as the camera, as they will be drawn.

use godot::classes::Camera3D;
use godot::prelude::*;

/// `None` if `frame` is flattened or either transform is not finite.
///
/// Under one ancestor, only the local transforms count. So the answer is the same whether that
/// ancestor is interpolated, is far from the origin, or is moved later in the frame.
pub fn relative_to(frame: &Gd<Node3D>, node: &Gd<Node3D>) -> Option<Transform3D> {
    let shared = lineage(frame).find(|above| above == node || above.is_ancestor_of(node));
    let below = |start| {
        let mut transform = Transform3D::IDENTITY;
        for step in lineage(start) {
            if Some(&step) == shared.as_ref() {
                return Some(transform);
            }
            transform = step.get_transform() * transform;
        }
        None
    };
    let (frame, node) = below(frame)
        .zip(below(node))
        .unwrap_or_else(|| (drawn(frame), drawn(node)));
    inverse(frame)
        .map(|undo| undo * node)
        .filter(Transform3D::is_finite)
}

pub fn inverse(transform: Transform3D) -> Option<Transform3D> {
    transform
        .basis
        .determinant()
        .is_normal()
        .then(|| transform.affine_inverse())
}

/// The node and those whose transforms it inherits.
fn lineage(node: &Gd<Node3D>) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
}

fn drawn(node: &Gd<Node3D>) -> Transform3D {
    if lineage(node).any(|above| above.is_physics_interpolated_and_enabled()) {
        node.clone().get_global_transform_interpolated()
    } else {
        node.get_global_transform()
    }
}

/// The cotangent of half the vertical field of view, whichever aspect the camera keeps. `None`
/// unless it is a perspective camera in the tree.
pub fn focal_length(camera: &Gd<Camera3D>) -> Option<f32> {
    let projection = camera
        .is_inside_tree()
        .then(|| camera.get_camera_projection())?;
    Some(projection.cols[1].y).filter(|length| length.is_normal() && projection.cols[3].w == 0.0)
}
