//! Finds how far an item would reach into a wall.
//!
//! A `ShapeCast3D` does the cast in the physics tick, which is the only time that threaded physics
//! allows one. So an answer is up to a tick old.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CollisionObject3D, ShapeCast3D, SphereShape3D};
use godot::prelude::*;

use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::originals;
use crate::item::display::item_model::move_under;

/// In metres.
const RADIUS: f32 = 0.03;

/// Dropping this frees its node.
#[derive(Default)]
pub struct WallProbe {
    node: NodeRef<ShapeCast3D>,
}

impl WallProbe {
    /// Asks for a cast between two points of `parent`. Returns the share of the last one that lay
    /// beyond a wall. The actor's own bodies are not walls.
    pub fn cast(
        &mut self,
        parent: &Gd<Node3D>,
        actor: &Gd<Node>,
        [start, end]: [Vector3; 2],
        mask: u32,
    ) -> f32 {
        let basis = parent.get_global_basis();
        let way = basis * (end - start);
        if !basis.determinant().is_normal() || !(start + way).is_finite() {
            return 0.0;
        }
        let mut node = self.node.get().unwrap_or_else(|| self.make_node(actor));
        move_under(&node.clone().upcast(), &parent.clone().upcast());
        // Physics engines refuse a shape that is stretched or mirrored, as a model may be.
        node.set_transform(Transform3D::new(basis.inverse(), start));
        node.set_target_position(way.normalized_or_zero() * (way.length() - RADIUS).max(1e-3));
        node.set_collision_mask(mask);
        if !node.is_colliding() {
            return 0.0;
        }
        let hit = node.get_collider(0);
        let body = hit.and_then(|hit| hit.try_cast::<CollisionObject3D>().ok());
        if let Some(own) = body.filter(|body| actor.is_ancestor_of(body)) {
            node.add_exception(&own);
            return 0.0;
        }
        let beyond = 1.0 - node.get_closest_collision_safe_fraction();
        beyond * (1.0 - RADIUS / way.length()).max(0.0)
    }

    fn make_node(&mut self, actor: &Gd<Node>) -> Gd<ShapeCast3D> {
        let (mut node, mut ball) = (ShapeCast3D::new_alloc(), SphereShape3D::new_gd());
        ball.set_radius(RADIUS);
        node.set_name("WallProbe");
        node.set_shape(&ball);
        node.set_max_results(1);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        originals::mark_added(&node);
        let around = [Some(actor.clone()), actor.get_parent()]
            .into_iter()
            .flatten();
        let own = around.filter_map(|node| node.try_cast::<CollisionObject3D>().ok());
        // An actor that is only a model may be the child of its body.
        let own = own.take(1).filter(|body| !body.is_class("StaticBody3D"));
        for body in own.chain(descendants::<CollisionObject3D>(actor)) {
            node.add_exception(&body);
        }
        self.node = NodeRef::to(&node);
        node
    }
}

impl Drop for WallProbe {
    fn drop(&mut self) {
        if let Some(mut node) = self.node.get() {
            node.queue_free();
        }
    }
}
