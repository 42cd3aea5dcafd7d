//! Describes a seat, its mount and an entry point for a move. It reads only nodes, so it works in the editor.

use glam::Vec3;
use godot::builtin::EulerOrder;
use godot::classes::MeshInstance3D;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::Posture;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::moves::{Door, Fault, MoveKind, Seating, Site};
use ride_and_wield_core::mount::{Kind, TransitionSpec};
use ride_and_wield_core::rigid::Rigid;

use super::{colliders, entry_points};
use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::{NodeRef, descendants, filled_slots};
use crate::engine::{originals, report};
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::seat::MountSeat3D;

const BAD_MOVE: &str = "`move` is not one of MountSeat3D's `MOVE_` constants, so it is ignored. Set it to one of them.";
const STEP_OUT_OF_REACH: &str = "`step` is out of a standing rider's reach, so it is ignored. Put it within 1.3 m of the entry point, and up to 1.5 m above it.";
const HANDLE_OUT_OF_REACH: &str = "`handle` is out of a standing rider's reach, so it is ignored. Put it within 1.5 m of the entry point, and up to 2.8 m above it.";
const WAYPOINT_TOO_FAR: &str = "One of `waypoints` is over 50 m from the entry point, so it is skipped. Put it between the door and the seat.";
const WAYPOINT_GONE: &str = "One of `waypoints` is empty, freed or outside the tree, so it is skipped. Remove it from the list.";

/// Warns once of each setting that it has to ignore. `None` if the seat has no usable transform.
pub fn read(
    spec: &TransitionSpec,
    actor: &Gd<Node3D>,
    seat: &Gd<MountSeat3D>,
    entry: Option<Gd<MountEntryPoint3D>>,
) -> Option<Site> {
    let outside = match spec.route.kind() {
        Kind::Enter => spec.from,
        Kind::Exit | Kind::Shuffle => spec.to,
    };
    let seat_from_level = Site::level_frame(outside);
    let world_from_level = entry_points::seat_pose(seat)? * seat_from_level;
    let (chosen, posture, alignment) = {
        let settings = seat.bind();
        (
            settings.chosen_move,
            settings.chosen_posture(),
            settings.alignment,
        )
    };
    let marks_hips = alignment == MountSeat3D::ALIGN_HIPS;
    let bounds = actor
        .is_inside_tree()
        .then(|| colliders::bounds_in(world_from_level, actor));
    let mut site = Site {
        seat_from_level,
        kind: kind_of(seat, chosen),
        seating: posture.map_or(Seating::Sitting, seating_of),
        marks_hips,
        bounds: bounds.filter(|bounds| {
            bounds.max.x - bounds.min.x > 0.01 && (bounds.max - bounds.min).is_finite()
        }),
        ..Site::default()
    };
    if let Some(entry) = entry {
        refine(&mut site, &entry, world_from_level.inverse());
        let mut beside = seat_from_level.inverse() * outside.position;
        if spec.route.kind() == Kind::Exit {
            beside = site.door_to(beside);
        }
        for fault in site.check(beside) {
            let message = match fault {
                Fault::StepOutOfReach => STEP_OUT_OF_REACH,
                Fault::HandleOutOfReach => HANDLE_OUT_OF_REACH,
                Fault::WaypointTooFar => WAYPOINT_TOO_FAR,
            };
            report::warn_once(&entry, message);
        }
    }
    Some(site)
}

fn refine(site: &mut Site, entry: &Gd<MountEntryPoint3D>, level_from_world: Rigid) {
    let (chosen, door, handle, step, waypoints) = {
        let settings = entry.bind();
        (
            settings.chosen_move,
            settings.door,
            settings.handle,
            settings.step,
            (*settings.waypoints).clone(),
        )
    };
    let place = |node: Gd<Node3D>| level_from_world * node.get_global_position().to_core();
    let find = |property: &str, node: NodeRef<Node3D>| -> Option<Vec3> {
        if node.id().is_some() && node.in_tree().is_none() {
            let message = format!(
                "`{property}` is freed or outside the tree, so it is ignored. Set it to a node of the mount, or to null."
            );
            report::warn_once(entry, message);
        }
        node.in_tree().map(place)
    };
    site.kind = kind_of(entry, chosen).or(site.kind);
    site.is_handle_on_door = (door.get().zip(handle.get()))
        .is_some_and(|(door, handle)| door == handle || door.is_ancestor_of(&handle));
    site.entry = entry
        .is_inside_tree()
        .then(|| place(entry.clone().upcast()));
    site.has_door = door.is_alive();
    (site.handle, site.step) = (find("handle", handle), find("step", step));
    if let Some((door, shut_from_world)) = read_door(entry, level_from_world) {
        site.door = Some(door);
        let on_door = site.handle.filter(|_| site.is_handle_on_door);
        let shut = on_door.map(|handle| shut_from_world * (level_from_world.inverse() * handle));
        site.handle = shut.or(site.handle);
    }
    let nodes = filled_slots(&waypoints).map(|(_, node)| node);
    site.waypoints = nodes
        .filter(|node| node.is_inside_tree())
        .map(place)
        .collect();
    if site.waypoints.len() < waypoints.len() {
        report::warn_once(entry, WAYPOINT_GONE);
    }
}

fn kind_of<T: Inherits<Node>>(node: &Gd<T>, chosen: i32) -> Option<MoveKind> {
    let kind = MoveKind::ALL
        .into_iter()
        .find(|kind| *kind as i32 == chosen);
    if kind.is_none() && chosen != MountSeat3D::MOVE_AUTOMATIC {
        report::warn_once(node, BAD_MOVE);
    }
    kind
}

/// Goes by the thighs, so that it suits a custom posture too.
fn seating_of(posture: Posture) -> Seating {
    let [left, right] = posture.legs.map(|leg| leg.upper.normalize_or(Vec3::NEG_Y));
    if right.x - left.x > 0.8 {
        Seating::Astride
    } else if left.y + right.y < -1.7 {
        Seating::Standing
    } else {
        Seating::Sitting
    }
}

/// Where a door node in the tree would be in the world, were it shut.
pub fn shut_pose(door: &Gd<Node3D>) -> Option<Rigid> {
    let shut: Transform3D = originals::original(door, "transform").try_to().ok()?;
    let parent = door
        .get_parent_node_3d()
        .map(|parent| parent.get_global_transform());
    rigid(parent.unwrap_or(Transform3D::IDENTITY) * shut)
}

/// The door, and what takes a point of it from the world to its shut place in the level frame.
fn read_door(entry: &Gd<MountEntryPoint3D>, level_from_world: Rigid) -> Option<(Door, Rigid)> {
    let (node, turn, slide, seconds) = {
        let settings = entry.bind();
        (
            settings.door.in_tree()?,
            settings.door_open_rotation,
            settings.door_open_offset,
            settings.door_swing_time,
        )
    };
    let shut = level_from_world * shut_pose(&node)?;
    let shut_from_world = shut * rigid(node.get_global_transform())?.inverse();
    let meshes = descendants::<MeshInstance3D>(&node).chain(node.clone().try_cast().ok());
    let boxes = meshes.filter_map(|mesh| {
        let shape = mesh.get_mesh()?.get_aabb();
        let place = shut_from_world.to_affine() * mesh.get_global_transform().to_core();
        Bounds::around([shape.position.to_core(), shape.end().to_core()])?.carried(&place)
    });
    let turn = rigid(Transform3D::new(
        Basis::from_euler(EulerOrder::YXZ, turn),
        Vector3::ZERO,
    ))?
    .rotation;
    let door = Door {
        hinge: shut.position,
        turn: shut.rotation * (turn * turn.w.signum()).to_scaled_axis(),
        slide: shut.rotation * slide.to_core(),
        swing_time: seconds as f32,
        panel: boxes.reduce(Bounds::union),
    };
    Some((door, shut_from_world))
}
