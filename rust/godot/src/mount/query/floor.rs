//! What a rider stands on, and how that moves.

use glam::Vec3;
use godot::classes::{PhysicsRayQueryParameters3D, PhysicsServer3D};
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;

use super::rider_shape::RiderShape;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::frame_hooks;
use crate::mount::state::registry;

/// A floor this far beneath the feet, in metres, is being stood on. It allows for a round foot on a slope.
pub const UNDERFOOT: f32 = 0.25;
/// A floor this far beneath the feet, in metres, is still the rider's, as during a jump.
pub const NEARBY: f32 = 1.25;
/// The ray starts this far above the feet, in metres.
const LIFT: f32 = 0.1;
const MAX_BYSTANDERS: usize = 8;

pub struct Floor {
    pub node: Gd<Node3D>,
    pub position: Vec3,
    body: Rid,
}

impl Floor {
    /// The first thing within `depth` beneath the feet that the rider collides with. Other characters are no floor.
    pub fn under(rider_shape: &RiderShape, feet: Vec3, depth: f32) -> Option<Self> {
        let actor = rider_shape.actor();
        let can_ask = frame_hooks::can_query_physics()
            && feet.is_finite()
            && actor.is_instance_valid()
            && actor.is_inside_tree();
        let mut space = can_ask.then(|| actor.get_world_3d()?.get_direct_space_state())??;
        let (from, to) = (
            feet + rider_shape.up() * LIFT,
            feet - rider_shape.up() * depth,
        );
        if from == to {
            return None;
        }
        let mut ray = PhysicsRayQueryParameters3D::create(from.to_engine(), to.to_engine())?;
        ray.set_collision_mask(rider_shape.mask);
        let mut ignored: Array<Rid> = rider_shape.own_bodies.iter().copied().collect();
        for _ in 0..MAX_BYSTANDERS {
            ray.set_exclude(&ignored);
            let hit = space.intersect_ray(&ray);
            let node: Gd<Node3D> = hit.get("collider")?.try_to().ok()?;
            let body = hit.get("rid")?.try_to().ok()?;
            let walks = node.is_class("CharacterBody3D") || registry::rider_id(&node).is_some();
            if !walks || registry::mount_id(&node).is_some() {
                let position = hit.get("position")?.try_to::<Vector3>().ok()?.to_core();
                return Some(Self {
                    node,
                    position,
                    body,
                });
            }
            ignored.push(body);
        }
        None
    }

    pub fn is_part_of(&self, actor: &Gd<Node3D>) -> bool {
        self.node == *actor || actor.is_ancestor_of(&self.node)
    }

    /// The velocity with which the physics engine carries whatever stands at that point.
    pub fn carrying_velocity(&self, point: Vec3) -> Vec3 {
        let is_body = self.node.is_instance_valid() && self.node.is_class("PhysicsBody3D");
        let state = is_body.then(|| PhysicsServer3D::singleton().body_get_direct_state(self.body));
        state.flatten().map_or(Vec3::ZERO, |state| {
            let arm = point.to_engine() - state.get_transform().origin;
            state.get_velocity_at_local_position(arm).to_core()
        })
    }
}

/// The mount's own floor under a spot, if it reaches well past the feet on every side. A saddle's does not.
pub fn deck_under(rider_shape: &RiderShape, mount: &Gd<Node3D>, spot: Rigid) -> Option<Vec3> {
    let own_floor = |offset: Vec3| {
        Floor::under(
            rider_shape,
            spot * (offset * rider_shape.radius * 1.5),
            NEARBY,
        )
        .filter(|floor| floor.is_part_of(mount))
    };
    let floor = own_floor(Vec3::ZERO)?;
    [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .into_iter()
        .all(|side| own_floor(side).is_some())
        .then_some(floor.position)
}
