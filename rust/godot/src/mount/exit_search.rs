//! Finding where a rider can stand when it gets out.

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, Phase, RiderId, SeatId, exits};
use ride_and_wield_core::rigid::Rigid;

use super::hull;
use super::ride::{feet_of, with_ride};
use super::space::{Ground, Space};
use super::stance::Stance;
use super::ways::{self, Way};
use crate::convert::ToCore;
use crate::runtime::{registry, with};

#[derive(Clone)]
pub struct Exit {
    pub world_from_feet: Rigid,
    /// The seat whose way out it is, and the way's index among that seat's. `None` around the mount.
    pub way: Option<(SeatId, usize, Way)>,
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
            let Some(stance) = with_ride(rider, |ride| ride.stance.clone()) else {
                return feet;
            };
            let feet = feet.upright(stance.up);
            // Seated feet may be below the floor that the mount stood on.
            match Space::around(&stance, &[]).map(|mut space| space.ground(feet.position)) {
                Some(Ground::At(ground)) if (ground - feet.position).dot(stance.up) > 0.0 => {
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
    let (stance, seat, mount, last_known) = with_ride(rider, |ride| {
        (
            ride.stance.clone(),
            ride.seat,
            ride.mount,
            ride.follower.world_from_seat(),
        )
    })?;
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let world_from_seat = registry::seat_node(seat)
        .and_then(|node| ways::seat_pose(&node))
        .unwrap_or(last_known);
    let level = world_from_seat.upright(stance.up);
    let bounds = hull::bounds_in(level, &actor);
    let mut space = Space::around(&stance, &hull::vehicle_bodies(mount))?;
    let needs_ground = !stance.shapes.is_empty() && space.is_supported(level, bounds);
    let mut search = Search {
        space,
        stance: &stance,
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
            stance.radius,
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
        .or_else(|| search.first(seat_exits(&[seat], &stance, level, way_in)))
        .or_else(|| {
            search.first(seat_exits(
                &other_seats(),
                &stance,
                level,
                Some(level.position),
            ))
        })
        .or_else(|| search.first(ring(bounds)))
        .or_else(|| search.first(around(exits::roof(bounds, Vec3::ZERO).into())))
        .or_else(|| {
            let root = registry::mount_actor(with(|runtime| runtime.world.linked_root(mount)));
            let root = root.filter(|root| *root != actor && root.is_inside_tree())?;
            let whole = hull::bounds_in(level, &root).union(bounds);
            // From the far end of a train, the engine's surroundings are no way out.
            let is_near =
                |exit: &Exit| exit.world_from_feet.position.distance(level.position) < 8.0;
            search.first(ring(whole).into_iter().filter(is_near).collect())
        })
}

/// The bodies of the vehicle, if the rider would be inside any of them there.
pub fn overlapped_vehicle(
    stance: &Stance,
    mount: MountId,
    world_from_feet: Rigid,
) -> Vec<Gd<PhysicsBody3D>> {
    if stance.own_bodies.is_empty() {
        return Vec::new();
    }
    let mut vehicle = hull::vehicle_bodies(mount);
    // Whatever the rider's mask says, the mount's may see the rider.
    if let Some(touching) =
        Space::around(stance, &[]).map(|space| space.on_every_layer().touching(world_from_feet))
    {
        vehicle.retain(|body| touching.contains(&body.get_rid()));
    }
    vehicle
}

fn seat_exits(
    seats: &[SeatId],
    stance: &Stance,
    level: Rigid,
    nearest_to: Option<Vec3>,
) -> Vec<Exit> {
    let mut found = Vec::new();
    for &seat in seats {
        for (index, way) in ways::of_seat(seat, stance.radius)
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
                ride.stance.actor().is_instance_valid()
                    && crate::net::are_together(ride.stance.actor(), near)
            });
        rides
            .filter_map(|ride| {
                Some((
                    ride.follower.world_from_seat() * ride.passage().spot?.position,
                    ride.stance.radius,
                ))
            })
            .collect()
    })
}

struct Search<'a> {
    space: Space<'a>,
    stance: &'a Stance,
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
            let upright = candidate.world_from_feet.upright(self.stance.up);
            let ground = if self.stance.shapes.is_empty() {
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
            |(other, radius): &(Vec3, f32)| other.distance(spot) < radius + self.stance.radius;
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
