//! Physics queries about where a rider can walk and stand.
//!
//! An overlap test alone accepts thin fences, cliffs and the inside of a trimesh, so a spot also
//! needs rays from the seat and one to the ground.

use glam::Vec3;
use godot::classes::{
    PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::Ground;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::rigid::Rigid;

use super::rider_shape::RiderShape;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::frame_hooks;
use crate::mount::state::registry;

/// How far above and below a spot its ground may lie, in metres.
const STEP: f32 = 0.5;
const DROP: f32 = 1.25;
/// The shape is tested this far up, so that the floor itself is no obstacle.
const LIFT: f32 = 0.03;
/// The rider is left this far above the ground, so that it does not start out touching.
const HOVER: f32 = 0.0005;

pub struct Space<'a> {
    rider_shape: &'a RiderShape,
    mask: u32,
    state: Gd<PhysicsDirectSpaceState3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    rider_only: Array<Rid>,
    rider_and_vehicle: Array<Rid>,
}

struct Hit {
    position: Vec3,
    normal: Vec3,
    body: Rid,
    is_character: bool,
}

impl<'a> Space<'a> {
    /// `None` when the space cannot be asked now.
    pub fn around(rider_shape: &'a RiderShape, vehicle: &[Gd<PhysicsBody3D>]) -> Option<Self> {
        let actor = rider_shape.actor();
        if !frame_hooks::can_query_physics()
            || !actor.is_instance_valid()
            || !actor.is_inside_tree()
        {
            return None;
        }

        let own = || rider_shape.own_bodies.iter().copied();
        Some(Self {
            rider_shape,
            state: actor.get_world_3d()?.get_direct_space_state()?,
            ray: PhysicsRayQueryParameters3D::new_gd(),
            mask: rider_shape.mask,
            rider_only: own().collect(),
            rider_and_vehicle: own()
                .chain(vehicle.iter().map(|body| body.get_rid()))
                .collect(),
        })
    }

    /// Also sees what the rider's own mask leaves out.
    pub fn on_every_layer(self) -> Self {
        Self {
            mask: u32::MAX,
            ..self
        }
    }

    /// Whether no wall lies between two places of the feet. The vehicle and other characters are no walls.
    pub fn is_path_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        const MAX_BYSTANDERS: usize = 16;
        let (up, height) = (self.rider_shape.up(), self.rider_shape.height);
        let mut ignored = self.rider_and_vehicle.duplicate_shallow();
        [0.3, 0.7].into_iter().all(|share| {
            let lift = up * height * share;
            for _ in 0..MAX_BYSTANDERS {
                match self.cast(from + lift, to + lift, &ignored) {
                    Some(hit) if hit.is_character => ignored.push(hit.body),
                    hit => return hit.is_none(),
                }
            }
            false
        })
    }

    /// Where the feet would rest near `spot`.
    pub fn ground(&mut self, spot: Vec3) -> Ground {
        let up = self.rider_shape.up();
        let RiderShape {
            radius,
            steepest_floor,
            ..
        } = *self.rider_shape;
        let ignored = self.rider_only.clone();
        let Some(hit) = self
            .cast(spot + up * STEP, spot - up * DROP, &ignored)
            .filter(|hit| !hit.is_character)
        else {
            return Ground::Missing;
        };
        let slope = hit.normal.angle_between(up);
        if slope > steepest_floor + 0.01 {
            return Ground::TooSteep;
        }
        // On a slope a round foot touches at its side, before its lowest point does.
        Ground::At(hit.position + up * (radius * (1.0 / slope.cos().max(0.3) - 1.0) + HOVER))
    }

    /// Whether anything but the vehicle lies within a short drop beneath these bounds of it.
    pub fn is_supported(&mut self, world_from_frame: Rigid, bounds: Bounds) -> bool {
        let (up, ignored) = (self.rider_shape.up(), self.rider_and_vehicle.clone());
        let Bounds { min, max } = bounds;
        let feet = [
            bounds.centre(),
            min,
            max,
            min.with_x(max.x),
            min.with_z(max.z),
        ];
        feet.into_iter().any(|foot| {
            let foot = world_from_frame * foot.with_y(min.y);
            self.cast(foot + up * STEP, foot - up * DROP, &ignored)
                .is_some()
        })
    }

    /// The bodies that the rider would be inside, standing there.
    pub fn touching(&mut self, world_from_feet: Rigid) -> Vec<Rid> {
        let ignored = self.rider_only.clone();
        self.overlaps(world_from_feet, &ignored)
            .into_iter()
            .map(|(body, _)| body)
            .collect()
    }

    /// Whether scenery stands there. Someone else waiting at the door does not block it.
    pub fn is_obstructed(&mut self, world_from_feet: Rigid) -> bool {
        let ignored = self.rider_and_vehicle.clone();
        self.overlaps(world_from_feet, &ignored)
            .into_iter()
            .any(|(_, is_character)| !is_character)
    }

    fn overlaps(&mut self, world_from_feet: Rigid, ignored: &Array<Rid>) -> Vec<(Rid, bool)> {
        let lifted = Rigid::at(self.rider_shape.up() * LIFT) * world_from_feet;
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(self.mask);
        query.set_exclude(ignored);
        let mut found = Vec::new();
        for (shape, feet_from_shape) in &self.rider_shape.shapes {
            query.set_shape(shape);
            query.set_transform(lifted.to_engine() * *feet_from_shape);
            found.extend(
                self.state
                    .intersect_shape(&query)
                    .iter_shared()
                    .filter_map(|hit| {
                        Some((
                            hit.get("rid")?.try_to().ok()?,
                            is_character(&hit.get("collider")?),
                        ))
                    }),
            );
        }
        found
    }

    fn cast(&mut self, from: Vec3, to: Vec3, ignored: &Array<Rid>) -> Option<Hit> {
        if from.distance_squared(to) < 1e-8 || !(from - to).length_squared().is_finite() {
            return None;
        }
        self.ray.set_from(from.to_engine());
        self.ray.set_to(to.to_engine());
        self.ray.set_exclude(ignored);
        self.ray.set_collision_mask(self.mask);
        let hit = self.state.intersect_ray(&self.ray);
        let vector = |key: &str| Some(hit.get(key)?.try_to::<Vector3>().ok()?.to_core());
        Some(Hit {
            position: vector("position")?,
            normal: vector("normal")?,
            body: hit.get("rid")?.try_to().ok()?,
            is_character: is_character(&hit.get("collider")?),
        })
    }
}

/// A rider or any other walking body, unless it is a mount.
fn is_character(collider: &Variant) -> bool {
    collider.try_to::<Gd<Node>>().is_ok_and(|node| {
        (node.is_class("CharacterBody3D") || registry::rider_id(&node).is_some())
            && registry::mount_id(&node).is_none()
    })
}
