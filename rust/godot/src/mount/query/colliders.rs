//! The bodies and collision shapes that belong to an actor.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    PhysicsBody3D, SeparationRayShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::rigid::Rigid;

use crate::engine::actor::{ActorKind, is_actor_of_kind};
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::{ancestors, descendants};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Of a very long train, only this many linked mounts are treated as one vehicle by physics queries.
const MAX_LINKED: usize = 16;

/// The actor, if it is a body, and the bodies beneath it that are not another mount's or rider's.
pub fn bodies_of(actor: &Gd<Node3D>) -> Vec<Gd<PhysicsBody3D>> {
    // A ragdoll's bones share their ancestors, so each ancestor is tested once.
    let mut tested = HashMap::new();
    let mut is_actor = |node: &Gd<Node>| {
        *tested
            .entry(node.instance_id())
            .or_insert_with(|| is_actor_of_kind(node, &ActorKind::MOVING))
    };
    let is_own = |body: &Gd<PhysicsBody3D>| {
        let mut between = ancestors(body.clone().upcast())
            .take_while(|node| node.instance_id() != actor.instance_id());
        !between.any(|node| is_actor(&node))
    };
    let beneath = descendants::<PhysicsBody3D>(actor.upcast_ref()).filter(is_own);
    actor
        .clone()
        .try_cast()
        .ok()
        .into_iter()
        .chain(beneath)
        .collect()
}

/// The bodies that a rider passes through on the way in and out: the mount's, those that it is
/// part of, and those of the mounts linked to it.
pub fn vehicle_bodies(mount: MountId) -> Vec<Gd<PhysicsBody3D>> {
    let linked = read_world(|world| world.linked_set(mount));
    let others = linked
        .into_iter()
        .filter(|other| *other != mount)
        .take(MAX_LINKED);
    let mut bodies: Vec<_> = others
        .chain([mount])
        .filter_map(registry::mount_actor)
        .flat_map(|actor| bodies_of(&actor))
        .collect();
    let above = registry::mount_actor(mount)
        .and_then(|actor| actor.get_parent())
        .into_iter()
        .flat_map(ancestors);
    // A bench that is a child of the level's StaticBody3D does not own the level's walls.
    bodies.extend(
        above
            .filter(|node| node.get_class() != "StaticBody3D")
            .filter_map(|node| node.try_cast().ok()),
    );
    bodies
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
    let frame_from_world = world_from_frame.inverse().to_engine();
    let in_frame = |body: Gd<PhysicsBody3D>| {
        let frame_from_body = frame_from_world * body.get_global_transform();
        shapes_of(&body)
            .into_iter()
            .filter_map(move |(shape, place)| {
                shape_bounds(&shape, &(frame_from_body * place).to_core())
            })
    };
    let origin = (frame_from_world * actor.get_global_position()).to_core();
    // The origin gives only the height of the floor: a long bench has seats far from it.
    let floor = Bounds::around([Vec3::ZERO, Vec3::Y * origin.y]).unwrap_or(Bounds::at(Vec3::ZERO));
    let bodies = bodies_of(actor)
        .into_iter()
        .filter(|body| body.is_inside_tree());
    bodies.flat_map(in_frame).fold(floor, Bounds::union)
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
        shape @ ConvexPolygonShape3D => around(shape.get_points().as_slice()),
        shape @ ConcavePolygonShape3D => around(shape.get_faces().as_slice()),
        shape @ SeparationRayShape3D => around(&[Vector3::ZERO, Vector3::BACK * shape.get_length()]),
        _ @ WorldBoundaryShape3D => None,
        mut other => {
            let aabb = other.get_debug_mesh()?.get_aabb();
            Bounds::around([aabb.position.to_core(), aabb.end().to_core()])?.carried(frame_from_shape)
        }
    }
}
