//! Describes a mount's surroundings to the core's exit search.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::{Exit, ExitScene, ExitSearch, Ground, Verdict};
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::{EntryPointKey, MountId, SeatId};
use ride_and_wield_core::rigid::Rigid;

use super::entry_points::{self, EntryPoint, KeyedEntryPoint};
use super::rider_shape::RiderShape;
use super::space::Space;
use super::{colliders, floor};
use crate::engine::convert::ToCore;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// A rider who wants to get out.
pub struct Leaver {
    pub rider_shape: Rc<RiderShape>,
    pub seat: SeatId,
    pub mount: MountId,
    pub world_from_seat: Rigid,
    /// The spot to try first, in the seat's frame.
    pub preferred: Option<Rigid>,
    /// Where the rider got in, in the frame of the mount's actor.
    pub entered_at: Option<Vec3>,
    /// Where other riders are getting out to, and their radii.
    pub reserved: Vec<(Vec3, f32)>,
}

/// The first spot that the rider can stand on. `on_refusal` hears of those tried before it.
pub fn find(
    leaver: Leaver,
    on_refusal: impl FnMut(Vec3, Verdict),
) -> Option<Exit<KeyedEntryPoint>> {
    let Leaver {
        ref rider_shape,
        seat,
        mount,
        world_from_seat,
        ..
    } = leaver;
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let level = world_from_seat.upright(rider_shape.up());
    let bounds = colliders::bounds_in(level, &actor);
    let mut space = Space::around(rider_shape, &colliders::vehicle_bodies(mount))?;
    let world_from_mount = actor.get_global_transform().to_core();
    let search = ExitSearch {
        level,
        bounds,
        up: rider_shape.up(),
        radius: rider_shape.radius,
        needs_ground: !rider_shape.shapes.is_empty() && space.is_supported(level, bounds),
        has_entry_points: registry::seat_node(seat)
            .is_some_and(|node| !entry_points::nodes_of(&node).is_empty()),
        preferred: leaver.preferred.map(|spot| world_from_seat * spot),
        entered_at: leaver
            .entered_at
            .map(|point| world_from_mount.transform_point3(point)),
        reserved: leaver.reserved,
    };
    search.find(
        &mut Surroundings {
            space,
            rider_shape,
            seat,
            mount,
            level,
        },
        on_refusal,
    )
}

/// The bodies of the vehicle, if the rider would be inside any of them there.
pub fn overlapped_vehicle(
    rider_shape: &RiderShape,
    mount: MountId,
    world_from_feet: Rigid,
) -> Vec<Gd<PhysicsBody3D>> {
    if rider_shape.own_bodies.is_empty() {
        return Vec::new();
    }
    let mut vehicle = colliders::vehicle_bodies(mount);
    // Whatever the rider's mask says, the mount's may see the rider.
    if let Some(touching) = Space::around(rider_shape, &[])
        .map(|space| space.on_every_layer().touching(world_from_feet))
    {
        vehicle.retain(|body| touching.contains(&body.get_rid()));
    }
    vehicle
}

struct Surroundings<'a> {
    space: Space<'a>,
    rider_shape: &'a RiderShape,
    seat: SeatId,
    mount: MountId,
    /// The seat's place, stood upright.
    level: Rigid,
}

impl Surroundings<'_> {
    fn exits_of(&self, seat: SeatId) -> Vec<Exit<KeyedEntryPoint>> {
        let all = entry_points::of_seat(seat, self.rider_shape.radius).into_iter();
        let exit = |(index, entry_point): (usize, EntryPoint)| Exit {
            world_from_feet: entry_point.exit_pose(self.level),
            entry_point: Some((EntryPointKey { seat, index }, entry_point)),
        };
        all.enumerate()
            .filter(|(_, entry_point)| entry_point.can_exit)
            .map(exit)
            .collect()
    }
}

impl ExitScene for Surroundings<'_> {
    type EntryPoint = KeyedEntryPoint;

    fn own_exits(&mut self) -> Vec<Exit<KeyedEntryPoint>> {
        self.exits_of(self.seat)
    }

    fn other_exits(&mut self) -> Vec<Exit<KeyedEntryPoint>> {
        let seats = registry::seats_of(self.mount).into_iter();
        let others = seats.filter(|(seat, _)| *seat != self.seat);
        others.flat_map(|(seat, _)| self.exits_of(seat)).collect()
    }

    fn linked_bounds(&mut self) -> Option<Bounds> {
        let root = read_world(|world| world.linked_root(self.mount));
        let actor = registry::mount_actor(root)
            .filter(|actor| root != self.mount && actor.is_inside_tree())?;
        Some(colliders::bounds_in(self.level, &actor))
    }

    /// A rider with no physics body can stand anywhere.
    fn ground(&mut self, spot: Vec3) -> Ground {
        if self.rider_shape.shapes.is_empty() {
            Ground::At(spot)
        } else {
            self.space.ground(spot)
        }
    }

    fn deck(&mut self, spot: Vec3) -> Option<Vec3> {
        let actor = registry::mount_actor(self.mount)?;
        floor::deck_under(
            self.rider_shape,
            &actor,
            Rigid::new(spot, self.level.rotation),
        )
    }

    fn is_path_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        self.space.is_path_clear(from, to)
    }

    fn has_room(&mut self, world_from_feet: Rigid) -> bool {
        self.space.touching(world_from_feet).is_empty()
    }
}
