//! Finding where a rider can stand when it gets out.

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, Phase, RiderId, SeatId, exits};
use ride_and_wield_core::rigid::Rigid;

use super::colliders;
use super::entry_points::{self, EntryPoint};
use super::rider_shape::RiderShape;
use super::space::{Ground, Space};
use crate::engine::convert::ToCore;
use crate::mount::ride::rides::{feet_of, with_ride};
use crate::mount::state::{registry, with};

#[derive(Clone)]
pub struct Exit {
    pub world_from_feet: Rigid,
    /// The seat whose way out it is, and the way's index among that seat's. `None` around the mount.
    pub way: Option<(SeatId, usize, EntryPoint)>,
}

/// What the search made of a spot.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Chosen,
    NoGround,
    TooSteep,
    Reserved,
    BehindWall,
    NoRoom,
}

/// Where a ride ends that cannot be refused: the best spot, or else upright where the rider is.
/// `preferred` is in the seat's frame.
pub fn best_or_seat(rider: RiderId, preferred: Option<Rigid>) -> Rigid {
    find(rider, preferred)
        .map(|exit| exit.world_from_feet)
        .unwrap_or_else(|| {
            let feet = feet_of(rider).unwrap_or_default();
            let Some(rider_shape) = with_ride(rider, |ride| ride.rider_shape.clone()) else {
                return feet;
            };
            let feet = feet.upright(rider_shape.up);
            // Seated feet may be below the floor that the mount stood on.
            match Space::around(&rider_shape, &[]).map(|mut space| space.ground(feet.position)) {
                Some(Ground::At(ground)) if (ground - feet.position).dot(rider_shape.up) > 0.0 => {
                    Rigid::new(ground, feet.rotation)
                }
                _ => feet,
            }
        })
}

/// Tries `preferred` (in the seat's frame), the seat's exits, other seats' exits, a ring around
/// the mount, its roof, and a ring around the vehicle that it is linked to.
pub fn find(rider: RiderId, preferred: Option<Rigid>) -> Option<Exit> {
    search(rider, preferred, &mut |_, _| {})
}

/// The spots that [`find`] refuses, in its order, and then the one that it takes.
pub fn explain(rider: RiderId, preferred: Option<Rigid>) -> Vec<(Vec3, Verdict)> {
    let mut tried = Vec::new();
    let found = search(rider, preferred, &mut |spot, verdict| {
        tried.push((spot, verdict))
    });
    if let Some(spot) = found.map(|exit| exit.world_from_feet.position) {
        tried.retain(|(other, _)| *other != spot);
        tried.push((spot, Verdict::Chosen));
    }
    tried
}

fn search(
    rider: RiderId,
    preferred: Option<Rigid>,
    on_refusal: &mut dyn FnMut(Vec3, Verdict),
) -> Option<Exit> {
    let (rider_shape, seat, mount, last_known) = with_ride(rider, |ride| {
        (
            ride.rider_shape.clone(),
            ride.seat,
            ride.mount,
            ride.follower.world_from_seat(),
        )
    })?;
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let world_from_seat = registry::seat_node(seat)
        .and_then(|node| entry_points::seat_pose(&node))
        .unwrap_or(last_known);
    let level = world_from_seat.upright(rider_shape.up);
    let bounds = colliders::bounds_in(level, &actor);
    let mut space = Space::around(&rider_shape, &colliders::vehicle_bodies(mount))?;
    let needs_ground = !rider_shape.shapes.is_empty() && space.is_supported(level, bounds);
    let mut search = Search {
        space,
        rider_shape: &rider_shape,
        seat: level.position,
        needs_ground,
        reserved: reserved_spots(rider, &actor),
        on_refusal,
    };

    let way_in = with(|runtime| runtime.nodes.riders.get(rider)?.way_in);
    let way_in = way_in.map(|point| {
        actor
            .get_global_transform()
            .to_core()
            .transform_point3(point)
    });
    let spot = |world_from_feet: Rigid| Exit {
        world_from_feet,
        way: None,
    };
    let around = |spots: Vec<Vec3>| {
        spots
            .into_iter()
            .map(|point| spot(level * Rigid::at(point)))
            .collect()
    };
    let ring = |bounds| {
        around(exits::ring(
            bounds,
            rider_shape.radius,
            way_in.map_or(Vec3::ZERO, |point| level.inverse() * point),
        ))
    };
    let other_seats = || {
        registry::seats_of(mount)
            .into_iter()
            .map(|(other, _)| other)
            .filter(|other| *other != seat)
            .collect::<Vec<_>>()
    };

    search
        .first(Vec::from_iter(
            preferred.map(|seat_from_feet| spot(world_from_seat * seat_from_feet)),
        ))
        .or_else(|| search.first(seat_exits(&[seat], &rider_shape, level, way_in)))
        .or_else(|| {
            search.first(seat_exits(
                &other_seats(),
                &rider_shape,
                level,
                Some(level.position),
            ))
        })
        .or_else(|| search.first(ring(bounds)))
        .or_else(|| search.first(around(exits::roof(bounds, Vec3::ZERO).into())))
        .or_else(|| {
            let root = registry::mount_actor(with(|runtime| runtime.world.linked_root(mount)));
            let root = root.filter(|root| *root != actor && root.is_inside_tree())?;
            let whole = colliders::bounds_in(level, &root).union(bounds);
            // From the far end of a train, the engine's surroundings are no way out.
            let is_near =
                |exit: &Exit| exit.world_from_feet.position.distance(level.position) < 8.0;
            search.first(ring(whole).into_iter().filter(is_near).collect())
        })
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

fn seat_exits(
    seats: &[SeatId],
    rider_shape: &RiderShape,
    level: Rigid,
    nearest_to: Option<Vec3>,
) -> Vec<Exit> {
    let mut found = Vec::new();
    for &seat in seats {
        for (index, way) in entry_points::of_seat(seat, rider_shape.radius)
            .into_iter()
            .enumerate()
            .filter(|(_, way)| way.can_exit)
        {
            // An assumed entry faces the seat, which is no way to leave.
            let rotation = if way.node.id().is_some() {
                way.world_from_feet.rotation
            } else {
                level.rotation
            };
            found.push(Exit {
                world_from_feet: Rigid::new(way.world_from_feet.position, rotation),
                way: Some((seat, index, way)),
            });
        }
    }
    if let Some(point) = nearest_to {
        found.sort_by(|a, b| {
            a.world_from_feet
                .position
                .distance_squared(point)
                .total_cmp(&b.world_from_feet.position.distance_squared(point))
        });
    }
    found
}

/// Where other riders are getting out to, and their radii.
fn reserved_spots(except: RiderId, near: &Gd<Node3D>) -> Vec<(Vec3, f32)> {
    with(|runtime| {
        let leaving = runtime.clock.moving.iter().filter(|other| {
            **other != except && runtime.world.state(**other).phase() == Phase::Exiting
        });
        let rides = leaving
            .filter_map(|other| runtime.rides.by_rider.get(*other))
            .filter(|ride| {
                ride.rider_shape.actor().is_instance_valid()
                    && crate::net::are_together(ride.rider_shape.actor(), near)
            });
        rides
            .filter_map(|ride| {
                Some((
                    ride.follower.world_from_seat() * ride.passage().spot?.position,
                    ride.rider_shape.radius,
                ))
            })
            .collect()
    })
}

struct Search<'a> {
    space: Space<'a>,
    rider_shape: &'a RiderShape,
    seat: Vec3,
    needs_ground: bool,
    reserved: Vec<(Vec3, f32)>,
    on_refusal: &'a mut dyn FnMut(Vec3, Verdict),
}

impl Search<'_> {
    /// Even where no ground is needed, the side of the boat that has a jetty beats the side that has none.
    fn first(&mut self, candidates: Vec<Exit>) -> Option<Exit> {
        let mut in_the_air = None;
        for candidate in candidates {
            let upright = candidate.world_from_feet.upright(self.rider_shape.up);
            let ground = if self.rider_shape.shapes.is_empty() {
                Ground::At(upright.position)
            } else {
                self.space.ground(upright.position)
            };
            match ground {
                Ground::At(position) if self.fits(Rigid::new(position, upright.rotation)) => {
                    return Some(Exit {
                        world_from_feet: Rigid::new(position, upright.rotation),
                        ..candidate
                    });
                }
                Ground::At(_) => {}
                Ground::Missing if !self.needs_ground && in_the_air.is_none() => {
                    if self.fits(upright) {
                        (self.on_refusal)(upright.position, Verdict::NoGround);
                        in_the_air = Some(Exit {
                            world_from_feet: upright,
                            ..candidate
                        });
                    }
                }
                Ground::Missing => (self.on_refusal)(upright.position, Verdict::NoGround),
                Ground::TooSteep => (self.on_refusal)(upright.position, Verdict::TooSteep),
            }
        }
        in_the_air
    }

    fn fits(&mut self, world_from_feet: Rigid) -> bool {
        let spot = world_from_feet.position;
        let is_near =
            |(other, radius): &(Vec3, f32)| other.distance(spot) < radius + self.rider_shape.radius;
        let verdict = if self.reserved.iter().any(is_near) {
            Verdict::Reserved
        } else if !self.space.is_path_clear(self.seat, spot) {
            Verdict::BehindWall
        } else if !self.space.touching(world_from_feet).is_empty() {
            Verdict::NoRoom
        } else {
            return true;
        };
        (self.on_refusal)(spot, verdict);
        false
    }
}
