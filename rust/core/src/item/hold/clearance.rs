//! Pushes an item out of the head and the trunk.

use glam::Vec3;

use super::bulk::Block;
use crate::rigid::Rigid;

/// How strongly depth turns a push towards the way of escape.
const ESCAPE_SAY: f32 = 2.0;

/// A part of the body: every point within `radius` of a box.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounded {
    core: Block,
    radius: f32,
}

impl Rounded {
    /// The shape that fills `block` apart from its edges. A `roundness` of 1 leaves no flat side
    /// across its thinnest direction.
    pub fn inside(block: Block, roundness: f32) -> Self {
        let radius = block.half().min_element() * roundness;
        Self {
            core: Block::around(block.centre(), block.half() - radius),
            radius,
        }
    }

    /// A move that takes an item's `blocks` towards the outside of this shape. `moved` carries the shape
    /// from rest to where it is, and the result is in the same frame as `item`.
    ///
    /// The deeper the item is, the more it goes along `escape` and not the shortest way, which
    /// would throw it from one side of the body to the other.
    #[inline]
    pub fn push(&self, moved: Rigid, item: Rigid, blocks: &[Block], escape: Vec3) -> Vec3 {
        let escape = moved.rotation.conjugate() * escape;
        let mut shape_from_item = (moved.inverse() * item).to_affine();
        let (start, to_item) = (
            shape_from_item.translation,
            shape_from_item.matrix3.transpose(),
        );
        for block in blocks {
            let on_item = |point: Vec3| {
                let own = to_item * (point - Vec3::from(shape_from_item.translation));
                shape_from_item.transform_point3(block.nearest(own))
            };
            // Going to and fro between two boxes soon comes to their nearest points.
            let first = on_item(self.core.centre());
            let near = on_item(self.core.nearest(first));
            let core = self.core.nearest(near);
            let distance = near.distance(core);
            if distance < self.radius {
                let depth = self.radius - distance;
                let away = (near - core + escape * depth * ESCAPE_SAY).normalize_or(escape);
                shape_from_item.translation += glam::Vec3A::from(away * depth);
            }
        }
        moved.rotation * Vec3::from(shape_from_item.translation - start)
    }
}
