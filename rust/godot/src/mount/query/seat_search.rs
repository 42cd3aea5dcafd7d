//! Describes a mount's seats to the core, which chooses a seat and an entry point for a request.

use std::collections::HashMap;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::{
    EntryPointKey, MountId, Obstacles, Refusal, RiderId, SeatId, SeatOffer, SeatRules, choose_seat,
};
use ride_and_wield_core::tag::{Tag, TagSet};

use super::approach::{Approach, Blocked};
use super::entry_points::{self, EntryPoint, KeyedEntryPoint};
use super::rider_shape::RiderShape;
use super::{callbacks, carriers, setup, velocity};
use crate::engine::convert::rigid;
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, report};
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::result::Refused;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub const SEAT_LOCKED: &str = "That seat is locked";

/// What a script asked for.
#[derive(Clone, Default)]
pub struct SeatRequest {
    pub mount: Option<MountId>,
    pub seat: Option<SeatId>,
    pub entry_point: NodeRef<MountEntryPoint3D>,
    /// The entry point that a client chose, by its index among the seat's.
    pub entry_index: Option<usize>,
    /// On the server, the reach that allows for a client's lag. Unset: the rider's own.
    pub reach: Option<f32>,
    pub role: Option<Tag>,
    pub tags: TagSet,
    pub allow_linked_mounts: bool,
    pub allow_shuffle: bool,
    pub instant: bool,
    /// The rider will walk to the entry point, from any distance.
    pub approach: bool,
    /// The rider has walked to `seat`, which is reserved for it.
    pub is_arrival: bool,
    pub displace: bool,
}

/// A request resolved to one seat.
#[derive(Clone)]
pub struct SeatChoice {
    pub seat: SeatId,
    /// `None` for an instant request.
    pub entry_point: Option<KeyedEntryPoint>,
    /// The wanted seat, when the rider gets in by a neighbour's door.
    pub next_seat: Option<SeatId>,
    /// The rider pulls out whoever it finds in the seat.
    pub displaces: bool,
    pub tags: TagSet,
}

impl SeatChoice {
    pub fn instant(seat: SeatId) -> Self {
        Self {
            seat,
            entry_point: None,
            next_seat: None,
            displaces: false,
            tags: TagSet::default(),
        }
    }
}

/// Tries the named mount, and then, if allowed, those linked to it. A refusal is the named mount's.
pub fn choose(rider: RiderId, request: &SeatRequest) -> Result<SeatChoice, Refused> {
    read_world(|world| world.check_outside(rider))?;
    choose_in_any_phase(rider, request)
}

/// As [`choose`], whatever the rider's phase is.
pub fn choose_in_any_phase(rider: RiderId, request: &SeatRequest) -> Result<SeatChoice, Refused> {
    let mount = request.mount.ok_or(Refusal::NotAMount)?;
    let reach = request.approach.then_some(f32::MAX).or(request.reach);
    let reach = (!request.instant).then(|| reach.unwrap_or_else(|| reach_of(rider)));
    choose_on(rider, mount, request, reach).or_else(|refused| {
        let linked = if request.allow_linked_mounts {
            read_world(|world| world.linked_set(mount))
        } else {
            Vec::new()
        };
        linked
            .into_iter()
            .filter(|other| *other != mount)
            .find_map(|other| choose_on(rider, other, request, reach).ok())
            .ok_or(refused)
    })
}

pub fn reach_of(rider: RiderId) -> f32 {
    let Some(component) = registry::rider_component(rider) else {
        return 0.0;
    };
    let reach = component.bind().reach as f32;
    if reach.is_nan() || reach < 0.0 {
        report::warn_once(&component, setup::BAD_REACH);
    }
    reach.max(0.0)
}

/// `reach` is `None` for an instant request, which needs no entry point.
fn choose_on(
    rider: RiderId,
    mount: MountId,
    request: &SeatRequest,
    reach: Option<f32>,
) -> Result<SeatChoice, Refused> {
    let mountable = registry::mountable(mount)
        .filter(|mountable| mountable.is_inside_tree())
        .ok_or(Refusal::NotAMount)?;
    let (is_locked, max_speed) = (mountable.bind().locked, mountable.bind().max_entry_speed);
    let first_seat = read_world(|world| world.seats(mount).first().copied());
    if registry::rider_actor(rider) == registry::mount_actor(mount)
        || first_seat.is_some_and(|seat| carriers::would_loop(rider, seat))
    {
        return Err(Refusal::Cycle.into());
    }
    if is_locked {
        return Err(Refused::because(Refusal::Locked, "It is locked"));
    }
    if reach.is_some() && !frame_hooks::can_query_physics() {
        return Err(Refusal::WrongStep.into());
    }
    if reach.is_some()
        && max_speed > 0.0
        && velocity::is_too_fast_to_enter(&RiderShape::of(rider)?, mount, max_speed)
    {
        return Err(Refusal::TooFast.into());
    }

    let rider_shape = RiderShape::of(rider)?;
    if reach.is_some() && is_overturned(mount, rider_shape.up()) {
        return Err(Refusal::Overturned.into());
    }
    let seats = seats_to_offer(mount, request);
    let mut entry_points_of = entry_points::of_seats(mount, rider_shape.radius);
    let mut approach = Approach::new(&rider_shape, rider_shape.world_from_feet.position, mount);
    approach.walks = request.approach;
    let (entry_points, mut offers): (Vec<_>, Vec<_>) = seats
        .iter()
        .map(|(seat, node)| {
            let mut points = reach.map(|_| entry_points_of(*seat)).unwrap_or_default();
            let entries = reach
                .and_then(|reach| {
                    Some(approach.offer(entry_points::seat_pose(node)?, &mut points, reach))
                })
                .unwrap_or_default();
            let offer = offer(rider, *seat, node, &points, entries, request);
            (points, offer)
        })
        .unzip();
    if request.allow_shuffle {
        connect_neighbours(&seats, &mut offers);
    }
    if !offers.iter().any(|offer| offer.is_wanted) {
        return Err(no_such_seat(mount, request));
    }
    let mut scene = Scene {
        rider,
        approach,
        obstacle: None,
        seats: &seats,
        entry_points: &entry_points,
    };
    let rules = SeatRules {
        reach,
        names_seat: request.seat.is_some() || request.displace,
        allow_shuffle: request.allow_shuffle,
    };
    let choice =
        choose_seat(&offers, rules, &mut scene).map_err(|reason| match scene.obstacle {
            Some(name) if reason == Refusal::EntryBlocked => {
                Refused::because(reason, format!("{reason} by {name}"))
            }
            _ if reason == Refusal::Locked && request.seat.is_some() => {
                Refused::because(reason, SEAT_LOCKED)
            }
            _ if reason == Refusal::Locked => {
                Refused::because(reason, "Every seat that the rider could take is locked")
            }
            _ => reason.into(),
        })?;
    let seat = seats[choice.seat].0;
    let next_seat = choice.then_shuffle_to.map(|onward| seats[onward].0);
    if next_seat.is_some_and(|next| read_world(|world| !world.is_available(next))) {
        return Err(Refused::because(
            Refusal::NoRoute,
            "An occupant can be pulled out only by its own seat's door",
        ));
    }
    Ok(SeatChoice {
        seat,
        displaces: request.displace && read_world(|world| world.occupant(seat).is_some()),
        entry_point: choice.entry.map(|index| {
            (
                EntryPointKey { seat, index },
                entry_points[choice.seat][index].clone(),
            )
        }),
        next_seat,
        tags: request.tags.clone(),
    })
}

fn is_overturned(mount: MountId, up: Vec3) -> bool {
    let limit = registry::mountable(mount).map_or(0.0, |mountable| mountable.bind().max_entry_tilt);
    let tilt = || {
        let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
        let own_up = rigid(actor.get_global_transform())?.rotation * Vec3::Y;
        Some(f64::from(own_up.angle_between(up)))
    };
    limit > 0.0 && tilt().is_some_and(|tilt| tilt > limit)
}

/// A request that names its seat and allows no shuffle has no use for the others.
fn seats_to_offer(mount: MountId, request: &SeatRequest) -> Vec<(SeatId, Gd<MountSeat3D>)> {
    let mut seats = match request.seat.filter(|_| !request.allow_shuffle) {
        Some(seat) => {
            let node =
                registry::seat_node(seat).filter(|_| registry::mount_of(seat) == Some(mount));
            node.map(|node| (seat, node)).into_iter().collect()
        }
        None => registry::seats_of(mount),
    };
    seats.retain(|(_, node)| entry_points::seat_pose(node).is_some());
    seats
}

fn connect_neighbours(seats: &[(SeatId, Gd<MountSeat3D>)], offers: &mut [SeatOffer]) {
    let indexes: HashMap<_, _> = seats
        .iter()
        .map(|(_, node)| node.instance_id())
        .zip(0..)
        .collect();
    for (index, (_, node)) in seats.iter().enumerate() {
        for target in entry_points::targets_of(node) {
            if let Some(&other) = indexes.get(&target.instance_id()) {
                offers[index].neighbours.push(other);
                offers[other].neighbours.push(index);
            }
        }
    }
    for offer in offers {
        offer.neighbours.sort_unstable();
        offer.neighbours.dedup();
    }
}

fn no_such_seat(mount: MountId, request: &SeatRequest) -> Refused {
    match (request.seat, &request.role) {
        (Some(seat), _) if registry::mount_of(seat) != Some(mount) => {
            Refused::invalid("The request's `seat` belongs to another mount")
        }
        (_, Some(role)) => Refused::because(
            Refusal::Full,
            format!(
                "No seat has the role {role}. The built-in ones are Mount.Role.Driver and Mount.Role.Passenger"
            ),
        ),
        _ => Refused::because(
            Refusal::Full,
            "There is no usable seat. Add a MountSeat3D under the mount's actor, with a scale above zero",
        ),
    }
}

fn offer(
    rider: RiderId,
    seat: SeatId,
    node: &Gd<MountSeat3D>,
    entry_points: &[EntryPoint],
    mut entries: Vec<(usize, f32)>,
    request: &SeatRequest,
) -> SeatOffer {
    let may_displace = request.displace && node.bind().allow_displace;
    let (is_available, has_role) = read_world(|world| {
        let has_role = |wanted| world.role(seat).is_some_and(|role| role.satisfies(wanted));
        let is_free =
            world.is_available(seat) || (request.is_arrival && world.occupant(seat).is_none());
        (
            is_free || (may_displace && world.can_displace(rider, seat)),
            request.role.as_ref().is_none_or(has_role),
        )
    });
    let is_usable = |entry_point: &EntryPoint| {
        entry_point.can_enter
            && (request.entry_point.id().is_none() || entry_point.node == request.entry_point)
    };
    entries.retain(|(index, _)| {
        is_usable(&entry_points[*index]) && request.entry_index.is_none_or(|named| named == *index)
    });
    let (is_locked, priority) = (node.bind().locked, node.bind().priority);
    SeatOffer {
        is_wanted: has_role && request.seat.is_none_or(|named| named == seat),
        is_available,
        is_locked,
        priority,
        entries,
        neighbours: Vec::new(),
    }
}

/// The game's filter may free anything between one question and the next.
struct Scene<'a> {
    rider: RiderId,
    approach: Approach<'a>,
    /// The name of what blocked the best of the blocked entry points.
    obstacle: Option<String>,
    seats: &'a [(SeatId, Gd<MountSeat3D>)],
    entry_points: &'a [Vec<EntryPoint>],
}

impl Obstacles for Scene<'_> {
    fn is_blocked(&mut self, seat: usize, entry: usize) -> bool {
        let checked = self
            .approach
            .check(self.seats[seat].0, &self.entry_points[seat], entry);
        if let Err(Blocked(Some(node))) = &checked {
            self.obstacle.get_or_insert_with(|| report::name_of(node));
        }
        checked.is_err()
    }

    fn is_vetoed(&mut self, seat: usize) -> bool {
        callbacks::is_vetoed(self.rider, self.seats[seat].0)
    }
}
