//! A door as the riders who take turns at it see it: its place, its aisle and the people around it.

use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::turns::Forecourt;
use ride_and_wield_core::mount::{Doorway, MountId, RiderId, SeatId};
use ride_and_wield_core::rigid::Rigid;

use super::colliders::{self, Vehicle};
use super::entry_points::{self, EntryPoint};
use super::rider_shape::RiderShape;
use super::space::{self, Space, Walls};
use crate::engine::convert::{ToCore, rigid};
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub fn takes_turns(rider: RiderId) -> bool {
    registry::rider_component(rider)
        .is_some_and(|component| component.bind().transition_style == RiderComponent::STYLE_NATURAL)
}

/// The place of the mount's actor, without its scale.
pub fn mount_pose(mount: MountId) -> Option<Rigid> {
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    rigid(actor.get_global_transform())
}

/// The door at which the rider takes turns to use that entry point of the seat's mount.
pub fn of(rider: RiderId, seat: SeatId, entry_point: &EntryPoint) -> Option<Doorway> {
    at(
        registry::mount_of(seat).filter(|_| takes_turns(rider))?,
        entry_point,
    )
}

pub fn at(mount: MountId, entry_point: &EntryPoint) -> Option<Doorway> {
    let place = mount_pose(mount)?.inverse() * entry_point.world_from_feet.position;
    Some(Doorway { mount, place })
}

/// Whether someone else holds a seat that has an entry point at this door.
pub fn is_shared(doorway: &Doorway, rider: RiderId) -> bool {
    let Some(mount_from_world) = mount_pose(doorway.mount).map(|pose| pose.inverse()) else {
        return false;
    };
    let is_held = |seat| read_world(|world| world.holder(seat)).is_some_and(|it| it != rider);
    let seats = registry::seats_of(doorway.mount).into_iter();
    let entries = (seats.filter(|(seat, _)| is_held(*seat)))
        .flat_map(|(_, node)| entry_points::nodes_of(&node));
    entries.filter(|node| node.is_inside_tree()).any(|node| {
        let place = mount_from_world * node.get_global_position().to_core();
        doorway.is(&Doorway { place, ..*doorway })
    })
}

/// The ground before a door, and the frame that it is in.
pub fn forecourt(seat: SeatId, door: Vec3, up: Vec3) -> Option<(Rigid, Forecourt)> {
    let mount = registry::mount_of(seat)?;
    let world_from_level = mount_pose(mount)?.upright(up);
    let bounds = colliders::bounds_in(world_from_level, &registry::mount_actor(mount)?);
    let seat = entry_points::seat_pose(&registry::seat_node(seat)?)?.position;
    let [seat, door] = [seat, door].map(|place| world_from_level.inverse() * place);
    Some((world_from_level, Forecourt::new(bounds, seat, door)))
}

/// Where a rider waits who is `rank` places from the door.
pub fn waiting_place(shape: &RiderShape, seat: SeatId, door: Vec3, rank: usize) -> Option<Vec3> {
    let (world_from_level, court) = forecourt(seat, door, shape.up())?;
    let place = |line, rank| world_from_level * court.waiting_place(line, rank, shape.radius);
    let mut space = Space::around(shape, Some(&Vehicle::of(registry::mount_of(seat)?)))?;
    let waist = shape.up() * shape.height / 2.0;
    let is_open = |line: &Vec3| {
        let wall = space.cast(door + waist, place(*line, 2) + waist, Walls::Scenery);
        wall.is_none()
    };
    let line = court.lines().into_iter().find(is_open);
    Some(place(line.unwrap_or(court.along), rank))
}

pub struct Person {
    pub place: Vec3,
    pub velocity: Vec3,
}

/// The others who are on foot within `distance`: characters with a body, and those of `riders` with none.
pub fn people_near(
    shape: &RiderShape,
    (point, distance): (Vec3, f32),
    riders: impl IntoIterator<Item = RiderId>,
) -> Vec<Person> {
    let bodies = Space::around(shape, None).map(|mut space| space.colliders_near(point, distance));
    let characters = (bodies.into_iter().flatten())
        .filter(space::is_character)
        .filter_map(|node| node.try_cast::<Node3D>().ok());
    let is_near = |node: &Gd<Node3D>| {
        node.is_inside_tree()
            && node.get_global_position().to_core().distance(point) < distance + shape.height
            && node.get_world_3d() == shape.actor().get_world_3d()
    };
    let actors = riders.into_iter().filter_map(registry::rider_actor);
    let mut nodes: Vec<_> = characters.chain(actors).filter(is_near).collect();
    nodes.sort_by_key(|node| node.instance_id());
    nodes.dedup();
    let person = |node: Gd<Node3D>| {
        let (is_carried, walking) = registry::rider_id(&node).map_or((false, None), |rider| {
            read_world(|world| {
                let state = world.state(rider);
                (
                    state.carrier().is_some(),
                    state.approach().map(|it| it.velocity),
                )
            })
        });
        let place = node.get_global_position().to_core();
        let own = (node.try_cast::<CharacterBody3D>().ok()).map(|body| body.get_velocity());
        let velocity = own.map(ToCore::to_core).or(walking).unwrap_or_default();
        (!is_carried).then_some(Person { place, velocity })
    };
    let others = nodes.into_iter().filter(|node| node != shape.actor());
    others.filter_map(person).collect()
}
