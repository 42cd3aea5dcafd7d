//! Plans the nodes that Make Mountable, Add Seat and Add Entry Point add.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use godot::classes::{AnimatableBody3D, BoxShape3D, CollisionShape3D, Marker3D};
use godot::prelude::*;
use ride_and_wield_core::guess::{Cloud, SeatGuess, SeatKind};
use ride_and_wield_core::mount::exits;
use ride_and_wield_core::rigid::Rigid;

use super::{Addition, named};
use crate::editor::model;
use crate::editor::scene::{self, Mount};
use crate::engine::convert::{ToEngine, rigid};
use crate::engine::node_ref::ancestors;
use crate::engine::tags;
use crate::mount::query::{colliders, entry_points, setup, solid_parts};
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent};

const BODY_SWAY: f64 = 0.6;
/// A driver's right ankle from the hips, in metres, and how far the toes point up, in radians.
const FOOTREST: Vector3 = Vector3::new(0.13, -0.2, -0.72);
const FOOTREST_SLOPE: f32 = 0.44;
/// No seat is guessed for a larger model, in metres. A ship has no one place to sit.
const MAX_GUESSED_SIZE: f32 = 15.0;
/// Room under a vehicle's box for its wheels to work, in metres.
const GROUND_CLEARANCE: f32 = 0.3;
/// How far behind the last seat a new row starts, in metres.
const ROW: f32 = 0.9;
/// Two places nearer than this, in metres, count as one.
const ELBOW_ROOM: f32 = 0.3;

/// For a child of `parent` that is at full size however the parent is scaled.
fn local(parent: &Node3D, world_from_child: Rigid) -> Transform3D {
    let world_from_parent = parent.get_global_transform();
    match rigid(world_from_parent) {
        Some(_) => world_from_parent.affine_inverse() * world_from_child.to_engine(),
        None => Transform3D::IDENTITY,
    }
}

pub fn make_mountable(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let spatial = actor.clone().try_cast::<Node3D>().ok()?;
    let mut component = MountableComponent::new_alloc();
    component.set("replicate_doors", &true.to_variant());
    let mut additions = vec![named(component, "MountableComponent", actor)];
    let outer = Mount::around(actor).map(|mount| mount.component);
    let becomes_ours = |seat: Gd<Node>| setup::mountable_around(seat) == outer;
    if scene::of_class(actor, "MountSeat3D")
        .into_iter()
        .any(becomes_ours)
    {
        return Some(additions);
    }
    let mut seat = MountSeat3D::new_alloc();
    seat.set("body_sway", &BODY_SWAY.to_variant());
    seat.set("hand_grip", &1.0.to_variant());
    let mut footrests = Vec::new();
    if let Some((world_from_model, model)) = measure(&spatial) {
        let guess = SeatGuess::of(&model);
        seat.set_transform(local(&spatial, world_from_model * Rigid::at(guess.hips)));
        seat.set("alignment", &MountSeat3D::ALIGN_HIPS.to_variant());
        if guess.kind == SeatKind::Astride {
            seat.set("posture", &MountSeat3D::POSTURE_STRADDLE.to_variant());
        }
        if guess.kind == SeatKind::Cabin {
            footrests = add_footrests(&mut seat);
        }
        if !is_solid(&spatial) {
            additions.extend(collision_box(&spatial, world_from_model, guess.solid));
        }
    }
    additions.push(named(seat, "Seat", actor));
    additions.extend(footrests);
    Some(additions)
}

/// A car's seat is low, so legs that hung as from a chair would go through its floor.
fn add_footrests(seat: &mut Gd<MountSeat3D>) -> Vec<Addition> {
    let sides = [
        ("LeftFoot", "left_foot_target", -1.0),
        ("RightFoot", "right_foot_target", 1.0),
    ];
    let add = |(name, property, side): (&str, &str, f32)| {
        let mut marker = Marker3D::new_alloc();
        marker.set_position(FOOTREST * Vector3::new(side, 1.0, 1.0));
        marker.set_rotation(Vector3::RIGHT * FOOTREST_SLOPE);
        marker.set_gizmo_extents(0.06);
        seat.set(property, &marker.to_variant());
        named(marker, name, &seat.clone().upcast())
    };
    sides.map(add).into()
}

/// The mount's surface, in a frame that faces its front. An imported model's front is its +Z.
fn measure(actor: &Gd<Node3D>) -> Option<(Rigid, Cloud)> {
    let parts = scene::of_class(&actor.clone().upcast(), "Node3D");
    let imported = parts
        .into_iter()
        .find(|part| scene::is_imported(&part.get_scene_file_path()));
    let world_from_model = match imported.and_then(|it| it.try_cast::<Node3D>().ok()) {
        Some(model) => {
            rigid(model.get_global_transform())? * Rigid::new(Vec3::ZERO, Quat::from_rotation_y(PI))
        }
        None => rigid(actor.get_global_transform())?,
    };
    let model_from_actor = world_from_model.inverse().to_engine() * actor.get_global_transform();
    let model = model::surface(&actor.clone().upcast(), model_from_actor).ok()?;
    (model.size().max_element() < MAX_GUESSED_SIZE).then_some((world_from_model, model))
}

/// Whether it has collision shapes, or is the model of a body that moves.
fn is_solid(actor: &Gd<Node3D>) -> bool {
    let has_shapes =
        |part: &Gd<Node3D>| solid_parts::part_bounds(part, Transform3D::IDENTITY).is_some();
    let moves =
        |node: Gd<Node>| node.is_class("PhysicsBody3D") && node.get_class() != "StaticBody3D";
    solid_parts::parts_of(actor).iter().any(has_shapes)
        || actor
            .get_parent()
            .into_iter()
            .flat_map(ancestors)
            .any(moves)
}

/// Riders walk round a mount, and choose their way in, by its collision shapes.
fn collision_box(
    actor: &Gd<Node3D>,
    world_from_model: Rigid,
    [mut min, max]: [Vec3; 2],
) -> Vec<Addition> {
    if actor.is_class("VehicleBody3D") {
        min.y = (min.y + GROUND_CLEARANCE).min(min.y.midpoint(max.y));
    }
    let mut size = BoxShape3D::new_gd();
    size.set_size((max - min).max(Vec3::splat(0.01)).to_engine());
    let mut shape = CollisionShape3D::new_alloc();
    shape.set_shape(&size);
    let place = local(actor, world_from_model * Rigid::at(min.midpoint(max)));
    let parent = actor.clone().upcast();
    if actor.is_class("PhysicsBody3D") {
        shape.set_transform(place);
        return vec![named(shape, "CollisionShape3D", &parent)];
    }
    let mut body = AnimatableBody3D::new_alloc();
    // A body that is synchronized would not follow its parent.
    body.set_sync_to_physics(false);
    body.set_transform(place);
    let body = named(body, "Collision", &parent);
    let shape = named(shape, "CollisionShape3D", &body.0);
    vec![body, shape]
}

/// Across from the last seat if that place is free, and else in a new row behind it.
pub fn add_seat(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let mount = Mount::around(actor)?;
    let mut seat = MountSeat3D::new_alloc();
    let place = || {
        let world_from_mount = rigid(mount.actor.get_global_transform())?;
        let places = mount.seats.iter().filter_map(entry_points::seat_pose);
        let places: Vec<_> = places
            .map(|seat| world_from_mount.inverse() * seat)
            .collect();
        let last = places.last()?;
        let across = last.position.with_x(-last.position.x);
        let is_free = places
            .iter()
            .all(|seat| seat.position.distance(across) > ELBOW_ROOM);
        let position = if is_free {
            across
        } else {
            across.with_z(across.z + ROW)
        };
        Some(local(
            &mount.actor,
            world_from_mount * Rigid::new(position, last.rotation),
        ))
    };
    seat.set_transform(place().unwrap_or_default());
    if let Some(last) = mount.seats.last() {
        for property in [
            "alignment",
            "posture",
            "custom_posture",
            "body_sway",
            "hand_grip",
            "keep_upright",
        ] {
            seat.set(property, &last.get(property));
        }
    }
    Some(vec![named(seat, "Seat", actor)])
}

/// Where one would be assumed: on the nearer side of the mount that has none yet.
pub fn add_entry_point(node: &Gd<Node>) -> Option<Vec<Addition>> {
    let seat = node.clone().try_cast::<MountSeat3D>().ok()?;
    let world_from_seat = entry_points::seat_pose(&seat)?;
    let actor = Mount::around(node).map_or(seat.clone().upcast(), |mount| mount.actor);
    let bounds = colliders::bounds_in(world_from_seat, &actor);
    let existing = entry_points::nodes_of(&seat);
    let side = |place: glam::Vec3| exits::side_of(place);
    let is_taken = |place: &Rigid| {
        existing
            .iter()
            .filter(|entry| entry.is_inside_tree())
            .any(|entry| {
                rigid(entry.get_global_transform()).is_some_and(|entry| {
                    side(world_from_seat.inverse() * entry.position) == side(place.position)
                })
            })
    };
    let mut places = exits::assumed_entries(bounds, scene::RIDER_RADIUS);
    places.sort_by_key(|place| (is_taken(place), (place.position.x.abs() * 100.0) as i64));
    let mut entry = MountEntryPoint3D::new_alloc();
    entry.set_transform(local(&seat, world_from_seat * places[0]));
    let name = format!("{}Entry", tags::short(side(places[0].position)));
    Some(vec![named(entry, &name, node)])
}
