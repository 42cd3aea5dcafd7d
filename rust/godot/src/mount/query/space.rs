//! Physics queries about where a rider can walk and stand.
//!
//! An overlap test alone accepts thin fences, cliffs and the inside of a trimesh, so a spot also
//! needs [`clearance`](super::clearance) from the seat and a ray to the ground.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsPointQueryParameters3D, PhysicsRayQueryParameters3D,
    PhysicsServer3D, PhysicsShapeQueryParameters3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::Ground;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::rigid::Rigid;

use super::colliders::Vehicle;
use super::rider_shape::RiderShape;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::frame_hooks;
use crate::mount::state::registry;

/// How far above and below a spot its ground may lie, in metres.
pub const STEP: f32 = 0.5;
const DROP: f32 = 1.25;
/// The shape is tested this far up, so that the floor itself is no obstacle.
const LIFT: f32 = 0.03;
/// The rider is left this far above the ground, just inside a character's default `safe_margin`,
/// where it would come to rest. From lower down, Godot Physics may push it a centimetre into a large box.
const HOVER: f32 = 0.00098;

/// A query asks again without the bodies that are no walls, at most this often.
const MAX_TRIES: usize = 32;
const MAX_NEARBY: i32 = 256;

pub struct Space<'a> {
    rider_shape: &'a RiderShape,
    up: Vec3,
    mask: u32,
    state: Gd<PhysicsDirectSpaceState3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    /// A hit is judged by its node, since a CSG shape or a GridMap does not tell its bodies.
    parts: HashMap<InstanceId, Part>,
    /// For each of [`Walls`], the bodies that are known not to count.
    ignored: [Array<Rid>; 4],
}

/// Whose a collider is.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Mount,
    /// The rest of the [`Vehicle`].
    Vehicle,
    Character,
    Scenery,
}

/// What stops a query.
#[derive(Clone, Copy, PartialEq)]
pub enum Walls {
    Scenery,
    AllButMount,
    /// Scenery and the whole vehicle.
    All,
    AllAndCharacters,
}

pub struct Hit {
    /// Zero unless a ray hit.
    pub position: Vec3,
    normal: Vec3,
    pub body: Rid,
    pub shape: i32,
    pub part: Part,
    pub node: Option<Gd<Node>>,
}

impl Walls {
    fn include(self, part: Part) -> bool {
        match part {
            Part::Scenery => true,
            Part::Vehicle => self != Self::Scenery,
            Part::Mount => matches!(self, Self::All | Self::AllAndCharacters),
            Part::Character => self == Self::AllAndCharacters,
        }
    }
}

impl<'a> Space<'a> {
    /// `None` when the space cannot be asked now.
    pub fn around(rider_shape: &'a RiderShape, vehicle: Option<&Vehicle>) -> Option<Self> {
        let actor = rider_shape.actor();
        if !frame_hooks::can_query_physics()
            || !actor.is_instance_valid()
            || !actor.is_inside_tree()
        {
            return None;
        }

        let mut parts = HashMap::new();
        let mut ignored: [Array<Rid>; 4] =
            std::array::from_fn(|_| rider_shape.own_bodies.iter().copied().collect());
        if let Some(vehicle) = vehicle {
            parts.extend(
                vehicle
                    .others
                    .iter()
                    .map(|node| (node.instance_id(), Part::Vehicle)),
            );
            parts.extend(
                vehicle
                    .own
                    .iter()
                    .map(|node| (node.instance_id(), Part::Mount)),
            );
            ignored[Walls::Scenery as usize].extend(vehicle.bodies().map(|body| body.get_rid()));
        }
        Some(Self {
            rider_shape,
            up: rider_shape.up(),
            state: actor.get_world_3d()?.get_direct_space_state()?,
            ray: PhysicsRayQueryParameters3D::new_gd(),
            mask: rider_shape.mask,
            parts,
            ignored,
        })
    }

    /// Also sees what the rider's own mask leaves out.
    pub fn on_every_layer(self) -> Self {
        Self {
            mask: u32::MAX,
            ..self
        }
    }

    pub fn rider_shape(&self) -> &'a RiderShape {
        self.rider_shape
    }

    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// Where the feet would rest near `spot`.
    pub fn ground(&mut self, spot: Vec3) -> Ground {
        let up = self.up;
        let RiderShape {
            radius,
            steepest_floor,
            ..
        } = *self.rider_shape;
        let Some(hit) = self
            .cast(spot + up * STEP, spot - up * DROP, Walls::AllAndCharacters)
            .filter(|hit| hit.part != Part::Character)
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

    /// Whether scenery lies within a short drop beneath these bounds of the vehicle.
    pub fn is_supported(&mut self, world_from_frame: Rigid, bounds: Bounds) -> bool {
        let (up, Bounds { min, max }) = (self.up, bounds);
        let feet = [
            bounds.centre(),
            min,
            max,
            min.with_x(max.x),
            min.with_z(max.z),
        ];
        feet.into_iter().any(|foot| {
            let foot = world_from_frame * foot.with_y(min.y);
            self.cast(foot + up * STEP, foot - up * DROP, Walls::Scenery)
                .is_some()
        })
    }

    /// What the rider would be inside, standing there.
    pub fn touching(&mut self, world_from_feet: Rigid) -> Vec<Hit> {
        self.around_rider(world_from_feet, Walls::AllAndCharacters)
    }

    /// The scenery that stands there. Someone else waiting at the door does not block it.
    pub fn obstruction(&mut self, world_from_feet: Rigid) -> Option<Hit> {
        self.around_rider(world_from_feet, Walls::Scenery).pop()
    }

    /// The nodes of the colliders within that distance.
    pub fn colliders_near(&mut self, point: Vec3, radius: f32) -> Vec<Gd<Node>> {
        // A physics engine refuses a sphere that is empty or endless.
        if !((0.01..1e4).contains(&radius) && point.is_finite()) {
            return Vec::new();
        }
        let mut sphere = SphereShape3D::new_gd();
        sphere.set_radius(radius);
        let query = self.shape_query(
            &sphere.upcast(),
            Rigid::at(point).to_engine(),
            Walls::AllAndCharacters,
        );
        let hits = self
            .state
            .intersect_shape_ex(&query)
            .max_results(MAX_NEARBY)
            .done();
        hits.iter_shared()
            .filter_map(|hit| self.read(&hit)?.node)
            .collect()
    }

    /// The convex shapes that a point is inside. A trimesh is hollow, whatever the physics engine says.
    pub fn solids_at(&mut self, point: Vec3, walls: Walls) -> Vec<Hit> {
        if !point.is_finite() {
            return Vec::new();
        }
        let mut query = PhysicsPointQueryParameters3D::new_gd();
        query.set_position(point.to_engine());
        query.set_collision_mask(self.mask);
        query.set_exclude(&self.ignored[walls as usize]);
        let is_solid = |hit: &Hit| {
            let server = PhysicsServer3D::singleton();
            server.shape_get_type(server.body_get_shape(hit.body, hit.shape))
                != ShapeType::CONCAVE_POLYGON
        };
        let hits = self.state.intersect_point(&query);
        hits.iter_shared()
            .filter_map(|hit| self.read(&hit))
            .filter(is_solid)
            .collect()
    }

    pub fn overlaps(&mut self, shape: &Gd<Shape3D>, place: Transform3D, walls: Walls) -> Vec<Hit> {
        let mut hits = Vec::new();
        // A query gives a limited number of hits, which those that do not count could use up.
        for _ in 0..MAX_TRIES {
            let query = self.shape_query(shape, place, walls);
            let found = self.state.intersect_shape(&query);
            hits = found
                .iter_shared()
                .filter_map(|hit| self.read(&hit))
                .collect();
            let passed: Vec<_> = hits
                .extract_if(.., |hit: &mut Hit| !walls.include(hit.part))
                .collect();
            if passed.is_empty() {
                break;
            }
            self.ignored[walls as usize].extend(passed.iter().map(|hit| hit.body));
        }
        hits
    }

    pub fn cast(&mut self, from: Vec3, to: Vec3, walls: Walls) -> Option<Hit> {
        if from.distance_squared(to) < 1e-8 || !(from - to).length_squared().is_finite() {
            return None;
        }
        self.ray.set_from(from.to_engine());
        self.ray.set_to(to.to_engine());
        self.ray.set_collision_mask(self.mask);
        let mut tries = 0;
        loop {
            self.ray.set_exclude(&self.ignored[walls as usize]);
            let found = self.state.intersect_ray(&self.ray);
            let hit = self.read(&found)?;
            tries += 1;
            if walls.include(hit.part) || tries == MAX_TRIES {
                return Some(hit);
            }
            self.ignored[walls as usize].push(hit.body);
        }
    }

    fn around_rider(&mut self, world_from_feet: Rigid, walls: Walls) -> Vec<Hit> {
        let lifted = (Rigid::at(self.up * LIFT) * world_from_feet).to_engine();
        let shapes = self.rider_shape.shapes.iter();
        shapes
            .flat_map(|(shape, feet_from_shape)| {
                self.overlaps(shape, lifted * *feet_from_shape, walls)
            })
            .collect()
    }

    fn shape_query(
        &self,
        shape: &Gd<Shape3D>,
        place: Transform3D,
        walls: Walls,
    ) -> Gd<PhysicsShapeQueryParameters3D> {
        // With physics on its own thread, a new shape's size is queued until something is read back.
        PhysicsServer3D::singleton().shape_get_type(shape.get_rid());
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(self.mask);
        query.set_exclude(&self.ignored[walls as usize]);
        query.set_shape(shape);
        query.set_transform(place);
        query
    }

    fn read(&self, hit: &VarDictionary) -> Option<Hit> {
        let vector = |key: &str| Some(hit.get(key)?.try_to::<Vector3>().ok()?.to_core());
        let node = hit.get("collider")?.try_to::<Gd<Node>>().ok();
        let part = node.as_ref().and_then(|node| {
            let known = self.parts.get(&node.instance_id()).copied();
            known.or_else(|| is_character(node).then_some(Part::Character))
        });
        Some(Hit {
            position: vector("position").unwrap_or_default(),
            normal: vector("normal").unwrap_or_default(),
            body: hit.get("rid")?.try_to().ok()?,
            shape: hit.get("shape")?.try_to().ok()?,
            part: part.unwrap_or(Part::Scenery),
            node,
        })
    }
}

/// A rider or any other walking body, unless it is a mount.
pub(super) fn is_character(node: &Gd<Node>) -> bool {
    (node.is_class("CharacterBody3D") || registry::rider_id(node).is_some())
        && registry::mount_id(node).is_none()
}
