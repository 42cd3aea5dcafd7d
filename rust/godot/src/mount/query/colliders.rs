//! The bodies and collision shapes that belong to an actor.

use std::collections::HashMap;

use glam::{Affine3A, IVec4, Vec3, Vec4};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    PhysicsBody3D, SeparationRayShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::rigid::Rigid;

use super::{outlines, solid_parts};
use crate::engine::actor::{ActorKind, is_actor_of_kind};
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::{ancestors, descendants};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Of a very long train, only this many linked mounts are treated as one vehicle by physics queries.
const MAX_LINKED: usize = 16;

/// The actor, if it is a body, and the bodies beneath it that are not another mount's or rider's.
pub fn bodies_of(actor: &Gd<Node3D>) -> Vec<Gd<PhysicsBody3D>> {
    own(actor)
}

/// As [`bodies_of`], for any class.
pub(super) fn own<T: Inherits<Node> + Inherits<Node3D>>(actor: &Gd<Node3D>) -> Vec<Gd<T>> {
    // A ragdoll's bones share their ancestors, so each ancestor is tested once.
    let mut tested = HashMap::new();
    let mut is_actor = |node: &Gd<Node>| {
        *tested
            .entry(node.instance_id())
            .or_insert_with(|| is_actor_of_kind(node, &ActorKind::MOVING))
    };
    let is_own = |body: &Gd<T>| {
        let mut between = ancestors(body.clone().upcast())
            .take_while(|node| node.instance_id() != actor.instance_id());
        !between.any(|node| is_actor(&node))
    };
    let beneath = descendants::<T>(actor.upcast_ref()).filter(is_own);
    actor
        .clone()
        .try_cast()
        .ok()
        .into_iter()
        .chain(beneath)
        .collect()
}

/// The colliders that a rider passes through on the way in and out.
#[derive(Default)]
pub struct Vehicle {
    /// The mount's own.
    pub own: Vec<Gd<Node3D>>,
    /// Those that the mount is part of, and those of the mounts linked to it.
    pub others: Vec<Gd<Node3D>>,
}

impl Vehicle {
    pub fn of(mount: MountId) -> Self {
        let linked = read_world(|world| world.linked_set(mount));
        let linked = linked
            .into_iter()
            .filter(|other| *other != mount)
            .take(MAX_LINKED);
        let mut others: Vec<_> = linked
            .filter_map(registry::mount_actor)
            .flat_map(|actor| solid_parts::parts_of(&actor))
            .collect();
        let actor = registry::mount_actor(mount);
        let above = actor
            .iter()
            .filter_map(|actor| actor.get_parent())
            .flat_map(ancestors);
        // A bench that is a child of the level's StaticBody3D does not own the level's walls.
        others.extend(
            above
                .filter(|node| node.is_class("PhysicsBody3D") && node.get_class() != "StaticBody3D")
                .filter_map(|node| node.try_cast().ok()),
        );
        Self {
            own: actor
                .map(|actor| solid_parts::parts_of(&actor))
                .unwrap_or_default(),
            others,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Gd<Node3D>> {
        self.others.iter().chain(&self.own)
    }

    pub fn bodies(&self) -> impl Iterator<Item = Gd<PhysicsBody3D>> {
        self.parts().filter_map(|part| part.clone().try_cast().ok())
    }
}

/// The physics bodies of the mount's [`Vehicle`].
pub fn vehicle_bodies(mount: MountId) -> Vec<Gd<PhysicsBody3D>> {
    Vehicle::of(mount).bodies().collect()
}

/// A body's enabled shapes, each with its place in the body's frame.
pub fn shapes_of(body: &Gd<PhysicsBody3D>) -> Vec<(Gd<Shape3D>, Transform3D)> {
    let owners = body.get_shape_owners();
    let enabled = owners
        .as_slice()
        .iter()
        .map(|owner| *owner as u32)
        .filter(|owner| !body.is_shape_owner_disabled(*owner));
    let mut shapes = Vec::new();
    for owner in enabled {
        let owned = (0..body.shape_owner_get_shape_count(owner))
            .filter_map(|index| body.shape_owner_get_shape(owner, index));
        shapes.extend(owned.map(|shape| (shape, body.shape_owner_get_transform(owner))));
    }
    shapes
}

/// The box around a mount's shapes, its origin and the frame's own origin, in that frame.
pub fn bounds_in(world_from_frame: Rigid, actor: &Gd<Node3D>) -> Bounds {
    Measure::of(actor).bounds_in(world_from_frame)
}

/// Gives [`bounds_in`] for many frames of one mount, and measures once for those that face the same way.
pub struct Measure {
    parts: Vec<Gd<Node3D>>,
    origin: Vec3,
    /// By rounded rotation: a frame that was measured in, and the box around the shapes in it.
    measured: HashMap<IVec4, (Rigid, Option<Bounds>)>,
}

impl Measure {
    pub fn of(actor: &Gd<Node3D>) -> Self {
        Self {
            parts: solid_parts::parts_of(actor),
            origin: actor.get_global_position().to_core(),
            measured: HashMap::new(),
        }
    }

    pub fn bounds_in(&mut self, world_from_frame: Rigid) -> Bounds {
        let frame_from_world = world_from_frame.inverse();
        let facing = (Vec4::from(world_from_frame.rotation) * 1e5)
            .round()
            .as_ivec4();
        let (first, shapes) = *self.measured.entry(facing).or_insert_with(|| {
            let parts = self.parts.iter().filter(|part| part.is_inside_tree());
            let each = parts.filter_map(|part| {
                solid_parts::part_bounds(
                    part,
                    frame_from_world.to_engine() * part.get_global_transform(),
                )
            });
            (world_from_frame, each.reduce(Bounds::union))
        });
        let shift = frame_from_world.rotation * (first.position - world_from_frame.position);
        let shapes = shapes.map(|Bounds { min, max }| Bounds {
            min: min + shift,
            max: max + shift,
        });
        // The origin gives only the height of the floor: a long bench has seats far from it.
        let floor = Bounds::around([Vec3::ZERO, Vec3::Y * (frame_from_world * self.origin).y]);
        shapes
            .into_iter()
            .fold(floor.unwrap_or(Bounds::at(Vec3::ZERO)), Bounds::union)
    }
}

/// `None` for a shape with no extent, or an endless one.
pub fn shape_bounds(shape: &Gd<Shape3D>, frame_from_shape: &Affine3A) -> Option<Bounds> {
    let centred = |half: Vec3| Bounds::around([-half, half])?.carried(frame_from_shape);
    let round = |radius: f32, height: f32| centred(Vec3::new(radius, height / 2.0, radius));
    let around = |points: &[Vector3]| {
        Bounds::around(
            points
                .iter()
                .map(|point| frame_from_shape.transform_point3(point.to_core())),
        )
    };
    match_class! { shape.clone(),
        shape @ BoxShape3D => centred(shape.get_size().to_core() / 2.0),
        shape @ SphereShape3D => centred(Vec3::splat(shape.get_radius())),
        shape @ CapsuleShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ CylinderShape3D => round(shape.get_radius(), shape.get_height()),
        shape @ ConvexPolygonShape3D => outlines::bounds(shape.instance_id(), shape.get_points(), frame_from_shape),
        shape @ ConcavePolygonShape3D => outlines::bounds(shape.instance_id(), shape.get_faces(), frame_from_shape),
        shape @ SeparationRayShape3D => around(&[Vector3::ZERO, Vector3::BACK * shape.get_length()]),
        _ @ WorldBoundaryShape3D => None,
        mut other => {
            let aabb = other.get_debug_mesh()?.get_aabb();
            Bounds::around([aabb.position.to_core(), aabb.end().to_core()])?.carried(frame_from_shape)
        }
    }
}
