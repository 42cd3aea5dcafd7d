//! The way on foot to a place by a mount: along the navigation map, and round the mount and people.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{Engine, PhysicsBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::mount::approach::ON_THE_SPOT;
use ride_and_wield_core::mount::detour::{self, Obstacle};
use ride_and_wield_core::mount::exits::{Bounds, SEAT_RADIUS};
use ride_and_wield_core::rigid::Rigid;

use super::clearance::{self, Stretch};
use super::colliders::{self, Vehicle};
use super::rider_shape::RiderShape;
use super::space::Space;
use super::{doorway, entry_points, solid_parts};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// The room that a walker leaves beside itself, in metres.
const ELBOW_ROOM: f32 = 0.08;
/// A walker looks this far for people to go round, in metres.
const LOOKOUT: f32 = 3.0;
/// A place that is further than this from the navigation map is off it, in metres.
const OFF_THE_MAP: f32 = 1.0;
/// A corner of a navigation path counts as passed from this near, in metres.
const AT_CORNER: f32 = 0.2;
/// What is lower than this is floor, in metres.
const SOLE: f32 = 0.1;

#[derive(Default)]
pub struct Way {
    /// A level unit vector, or zero at the goal.
    pub direction: Vec3,
    /// Seen from above.
    pub length: f32,
    /// How much the first stretch climbs in each metre.
    pub slope: f32,
    /// Someone stands on the goal.
    pub is_taken: bool,
}

/// It is worked out from the scene alone, so it can be asked in every step.
pub fn find(shape: &RiderShape, mount: MountId, goal: Vec3) -> Way {
    let world_from_level = Rigid::at(shape.world_from_feet.position).upright(shape.up());
    let level_from_world = world_from_level.inverse();
    let end = level_from_world * goal;
    if end.xz().length() <= ON_THE_SPOT && end.y.abs() < shape.height {
        return Way::default();
    }
    let vehicle = Vehicle::of(mount);
    let mut obstacles = hull_obstacles(shape, (mount, &vehicle), level_from_world, end);
    obstacles.retain(|obstacle| !obstacle.surrounds(end.xz()));

    let corners = map_corners(shape, goal).into_iter().flatten();
    let mut points: Vec<_> = corners.map(|corner| level_from_world * corner).collect();
    let ahead = points.iter().find(|point| point.xz().length() > AT_CORNER);
    let ahead = world_from_level.rotation * ahead.unwrap_or(&end).with_y(0.0).normalize_or_zero();
    let walkers: Vec<_> = read_world(|world| world.aboard(mount).collect());
    let people = doorway::people_near(shape, (world_from_level.position, LOOKOUT), walkers);
    // Someone who is going the same way is followed, not passed.
    let people = people.iter().filter(|it| it.velocity.dot(ahead) < 0.3);
    let places = people.map(|person| (level_from_world * person.place).xz());
    let (on_goal, others): (Vec<_>, Vec<_>) =
        places.partition(|at| at.distance(end.xz()) < 2.0 * shape.radius);
    obstacles.extend(
        others.into_iter().map(|centre| {
            Obstacle::new(centre, Vec2::X, Vec2::ZERO, 2.0 * shape.radius + ELBOW_ROOM)
        }),
    );
    let is_useful = |point: &Vec3| {
        point.xz().length() > AT_CORNER && !obstacles.iter().any(|it| it.contains(point.xz()))
    };
    points.drain(..points.iter().position(is_useful).unwrap_or(points.len()));
    points.push(end);

    let mut space = None;
    let is_open = |from: Vec2, to: Vec2| {
        let [from, to] = [from, to].map(|end| world_from_level * Vec3::new(end.x, 0.0, end.y));
        let space = space.get_or_insert_with(|| Space::around(shape, Some(&vehicle)));
        (space.as_mut()).is_none_or(|space| clearance::is_clear(space, from, to, Stretch::OnFoot))
    };
    let mut way = vec![Vec2::ZERO];
    way.extend(detour::find(
        Vec2::ZERO,
        points[0].xz(),
        &obstacles,
        is_open,
    ));
    way.extend(points[1..].iter().map(|point| point.xz()));
    let next = way.iter().find_map(|point| point.try_normalize());
    Way {
        direction: next.map_or(Vec3::ZERO, |next| {
            world_from_level.rotation * Vec3::new(next.x, 0.0, next.y)
        }),
        length: way.windows(2).map(|pair| pair[0].distance(pair[1])).sum(),
        is_taken: !on_goal.is_empty(),
        slope: points[0].y / points[0].xz().length().max(AT_CORNER),
    }
}

/// A box for each shape of the vehicle that the walker would bump into or, with no shapes, each seat.
fn hull_obstacles(
    shape: &RiderShape,
    (mount, vehicle): (MountId, &Vehicle),
    level_from_world: Rigid,
    goal: Vec3,
) -> Vec<Obstacle> {
    let clearance = shape.radius + ELBOW_ROOM;
    let (mut obstacles, mut has_shapes) = (Vec::new(), false);
    for part in vehicle.parts().filter(|part| part.is_inside_tree()) {
        let Some(frame) = rigid(part.get_global_transform()).map(|it| it.upright(shape.up()))
        else {
            continue;
        };
        let level_from_frame = level_from_world * frame;
        let boxes = boxes_of(
            part,
            frame.inverse().to_engine() * part.get_global_transform(),
        );
        has_shapes |= !boxes.is_empty() && vehicle.own.contains(part);
        let is_in_the_way = |bounds: &Bounds| {
            let height = level_from_frame.position.y;
            height + bounds.max.y > goal.y.max(0.0) + SOLE && height + bounds.min.y < shape.height
        };
        obstacles.extend(boxes.into_iter().filter(is_in_the_way).map(|bounds| {
            let centre = (level_from_frame * bounds.centre()).xz();
            let axis = (level_from_frame.rotation * Vec3::X)
                .xz()
                .normalize_or(Vec2::X);
            Obstacle::new(
                centre,
                axis,
                (bounds.max - bounds.min).xz() / 2.0,
                clearance,
            )
        }));
    }
    if !has_shapes {
        let seats = registry::seats_of(mount).into_iter();
        let poses = seats.filter_map(|(_, node)| entry_points::seat_pose(&node));
        obstacles.extend(poses.map(|pose| {
            let centre = (level_from_world * pose.position).xz();
            Obstacle::new(centre, Vec2::X, Vec2::ZERO, SEAT_RADIUS + clearance)
        }));
    }
    obstacles
}

fn boxes_of(part: &Gd<Node3D>, frame_from_part: Transform3D) -> Vec<Bounds> {
    let Ok(body) = part.clone().try_cast::<PhysicsBody3D>() else {
        return Vec::from_iter(solid_parts::part_bounds(part, frame_from_part));
    };
    let shapes = colliders::shapes_of(&body).into_iter();
    shapes
        .filter_map(|(shape, place)| {
            colliders::shape_bounds(&shape, &(frame_from_part * place).to_core())
        })
        .collect()
}

/// The corners of the navigation path between the feet and the goal. `None` with no map under the feet.
fn map_corners(shape: &RiderShape, goal: Vec3) -> Option<Vec<Vec3>> {
    // The bindings have no class for it, as the engine calls it experimental.
    const SERVER: &str = "NavigationServer3D";
    let (engine, feet) = (Engine::singleton(), shape.world_from_feet.position);
    let mut server = (engine.has_singleton(SERVER)).then(|| engine.get_singleton(SERVER))??;
    let map = shape.actor().get_world_3d()?.get_navigation_map();
    // A map that has not been built yet logs an error when it is asked.
    let is_built = server
        .call("map_get_iteration_id", vslice![map])
        .booleanize();
    let arguments = vslice![map, feet.to_engine(), goal.to_engine(), true];
    let path = is_built.then(|| server.call("map_get_path", arguments))?;
    let path = path.try_to::<PackedVector3Array>().ok()?;
    let path: Vec<_> = path.as_slice().iter().map(|it| it.to_core()).collect();
    let [start, corners @ .., end] = path.as_slice() else {
        return None;
    };
    // Where the map ends short of the goal, the walker goes to its edge and then straight on.
    let gap = end.distance(goal);
    let edge = (gap > OFF_THE_MAP && feet.distance(goal) > gap + OFF_THE_MAP).then_some(*end);
    let corners = corners.iter().copied().chain(edge);
    (start.distance(feet) < 1.5 * OFF_THE_MAP).then(|| corners.collect())
}
