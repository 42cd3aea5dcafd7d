//! Registers nodes as they enter the tree and become ready.
//!
//! All of this runs inside engine notifications, where a script must not get control: it could free
//! the node that is being notified. Signals wait for the end of the frame.

use std::cell::RefCell;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, MountId, RiderId, SeatId, World};

use super::flush::flush;
use super::rollback::clock;
use super::{boarding, changes, crews, incapacity, links, removal, roles};
use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::{frame_hooks, report};
use crate::mount::animation::{prepare, rigs};
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::{nearest, setup, trails};
use crate::mount::ride::{abandoned, carrying, follow};
use crate::mount::state::registry::{self, MountNodes, RiderNodes, SeatNodes};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{absent, signals};

thread_local! {
    /// Nodes whose `linked_parent`, `starting_seat` or mount had not entered the tree yet.
    static UNFINISHED: RefCell<Vec<NodeRef<Node>>> = RefCell::default();
}

pub fn rider_entered(component: &Gd<RiderComponent>) {
    register_rider(component);
    clock::sync(component);
    incapacity::sync(component);
    changes::path_changed(component);
}

fn register_rider(component: &Gd<RiderComponent>) {
    let actor = setup::actor_of(component);
    let known = registry::rider_id(component);
    if let Some(rider) = known {
        if registry::rider_actor(rider) == actor {
            let is_apart = !actor.is_some_and(|actor| actor.is_ancestor_of(component));
            return carrying::mark_reparented(rider, is_apart);
        }
        removal::remove_rider(rider);
    }
    let Some(actor) = actor else {
        return report::warn_once(component, setup::NO_ACTOR);
    };
    if registry::rider_id(&actor)
        .is_some_and(|other| !removal::remove_if_absent(registry::rider_component(other)))
    {
        return report::warn_once(component, setup::SECOND_COMPONENT);
    }
    let record = RiderNodes {
        component: NodeRef::to(component),
        actor: NodeRef::to(&actor),
    };
    let rider = change_world(World::add_rider);
    registry::change(|nodes| nodes.riders.insert(rider, record));
    frame_hooks::start(component.upcast_ref());
}

/// The starting seat waits for the actor's own `_ready`, where scripts set up its body and layers.
pub fn rider_ready(component: &Gd<RiderComponent>) {
    if let Some(rig) = registry::rider_id(component).and_then(rigs::detect) {
        prepare::add_rig(&rig);
    }
    let has_seat = component.bind().starting_seat.id().is_some();
    match setup::actor_of(component).filter(|actor| has_seat && !actor.is_node_ready()) {
        Some(mut actor) => {
            let rider = NodeRef::to(component);
            let take = Callable::from_fn("take_starting_seat", move |_| {
                signals::hold(|| rider.in_tree().iter().for_each(take_starting_seat))
            });
            actor.connect_flags("ready", &take, ConnectFlags::ONE_SHOT);
        }
        None => take_starting_seat(component),
    }
}

fn take_starting_seat(component: &Gd<RiderComponent>) {
    if boarding::take_starting_seat(component).is_err() {
        retry_later(component.clone().upcast());
    }
}

pub fn mount_entered(component: &Gd<MountableComponent>) {
    register_mount(component);
    changes::path_changed(component);
}

fn register_mount(component: &Gd<MountableComponent>) {
    let actor = setup::actor_of(component);
    if let Some(mount) = registry::mount_id(component) {
        if registry::mount_actor(mount) == actor {
            return;
        }
        removal::remove_mount(mount);
    }
    let Some(actor) = actor else {
        return report::warn_once(component, setup::NO_ACTOR);
    };
    if registry::mount_id(&actor)
        .is_some_and(|other| !removal::remove_if_absent(registry::mountable(other)))
    {
        return report::warn_once(component, setup::SECOND_COMPONENT);
    }
    let record = MountNodes {
        component: NodeRef::to(component),
        actor: NodeRef::to(&actor),
    };
    let mount = change_world(World::add_mount);
    registry::change(|nodes| nodes.mounts.insert(mount, record));
    frame_hooks::start(component.upcast_ref());
    if !actor.is_ancestor_of(component) {
        let id = component.instance_id();
        actor.clone().connect(
            "tree_exited",
            &Callable::from_fn("check_actor", move |_| absent::add(id)),
        );
    }
    // Seats above the component in the tree came first, and found no mount or an outer one.
    for seat in descendants::<MountSeat3D>(actor.upcast_ref()).filter(|seat| seat.is_inside_tree())
    {
        seat_entered(&seat);
    }
}

/// Called whenever the component has entered the tree with all its siblings, not only the first time.
pub fn mount_ready(component: &Gd<MountableComponent>) {
    let Some(mount) = registry::mount_id(component) else {
        return;
    };
    let is_linked = component.bind().linked_parent.get().is_some();
    let is_linked = *component
        .clone()
        .bind_mut()
        .was_linked_at_ready
        .get_or_insert(is_linked);
    change_world(|world| world.set_ready(mount, is_linked));
    roles::assign_roles(mount);
    trails::watch_if_limited(mount);
    if links::apply_property(component).is_err() {
        retry_later(component.clone().upcast());
    }
}

pub fn seat_entered(node: &Gd<MountSeat3D>) {
    register_seat(node);
    changes::path_changed(node);
}

fn register_seat(node: &Gd<MountSeat3D>) {
    frame_hooks::start(node.upcast_ref());
    let mount = registry::mount_around(node.clone().upcast());
    if let Some(seat) = registry::seat_id(node) {
        if registry::mount_of(seat) == mount {
            follow::seat_moved(node.clone().upcast());
            return nearest::mark_moved(node.clone().upcast());
        }
        removal::remove_seat(seat);
    }
    let Some(mount) = mount else { return };
    let index = index_in_tree_order(mount, node);
    if let Some((seat, assumed_door)) =
        change_world(|world| Some((world.add_seat(mount, index)?, world.add_door())))
    {
        let record = SeatNodes {
            node: NodeRef::to(node),
            assumed_door,
        };
        registry::change(|nodes| nodes.seats.insert(seat, record));
    }
    roles::assign_added(mount, node);
    nearest::mark_moved(node.clone().upcast());
}

/// Counted from the end, which is where the seats of a scene arrive one after another.
fn index_in_tree_order(mount: MountId, node: &Gd<MountSeat3D>) -> usize {
    let is_earlier = |seat: &SeatId| {
        registry::seat_node(*seat)
            .filter(|other| other.is_inside_tree())
            .map(|other| node.is_greater_than(&other))
    };
    read_world(|world| {
        let seats = world.seats(mount);
        let answers = seats
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(index, seat)| Some((index, is_earlier(seat)?)));
        let later = answers.take_while(|(_, is_earlier)| !is_earlier);
        later.last().map_or(seats.len(), |(index, _)| index)
    })
}

pub fn seat_ready(node: &Gd<MountSeat3D>) {
    if setup::has_bare_role(node) {
        report::warn_once(node, setup::BARE_ROLE);
    }
    if registry::seat_id(node).is_none() {
        retry_later(node.clone().upcast());
    }
}

/// The game has reset physics interpolation, as it does after a teleport.
pub fn seat_teleported(node: &Gd<MountSeat3D>) {
    let Some(seat) = registry::seat_id(node) else {
        return;
    };
    read_world(|world| world.holders(seat)).for_each(carrying::mark_jump);
    trails::mark_jump(seat);
}

/// The game has said that it teleported the mount.
pub fn mount_teleported(component: &Gd<MountableComponent>) {
    let seats = registry::mount_id(component).map(registry::seats_of);
    for (_, seat) in seats.unwrap_or_default() {
        seat_teleported(&seat);
    }
}

pub fn entry_entered(node: &Gd<MountEntryPoint3D>) {
    if registry::door_id(node).is_none() {
        let door = change_world(World::add_door);
        registry::change(|nodes| nodes.doors.insert(door, NodeRef::to(node)));
    }
    frame_hooks::start(node.upcast_ref());
    nearest::mark_moved(node.clone().upcast());
}

pub fn seat_freed(node: &Gd<MountSeat3D>) {
    crews::forget(node.instance_id());
    removal::remove(node.instance_id());
}

/// Whether the rider's ride is about to end with the frame, because its mount is going away.
pub(super) fn is_stranded(rider: RiderId) -> bool {
    let mount = read_world(|world| world.mount_of(world.state(rider).seat()?));
    mount.is_some_and(abandoned::is_going)
}

/// Ends such a ride early, so that the rider can take a seat in the next level.
pub(super) fn end_stranded_ride(rider: RiderId) {
    change_world(|world| world.evict(rider, Cause::MountRemoved));
    signals::hold(flush);
}

pub fn is_idle() -> bool {
    !absent::has_any() && crews::is_idle() && UNFINISHED.with_borrow(Vec::is_empty)
}

/// Removes the nodes that have stayed out of the tree, and gives unfinished ones their last try.
pub fn end_frame() {
    let (absent, unfinished) = (absent::take(), UNFINISHED.take());
    for id in &absent {
        registry::read(|nodes| nodes.riders.id(*id)).and_then(crews::remember);
    }
    for id in absent {
        let has_lost_actor = |node: &Gd<Node>| {
            registry::mount_id(node).is_some_and(|mount| registry::mount_actor(mount).is_none())
        };
        if !Gd::<Node>::try_from_instance_id(id)
            .is_ok_and(|node| node.is_inside_tree() && !has_lost_actor(&node))
        {
            signals::hold(|| removal::remove(id));
        }
    }
    crews::retry_waiting();
    for node in unfinished {
        let Some(node) = node.in_tree() else { continue };
        let outcome = match_class! { node.clone(),
            rider @ RiderComponent => boarding::take_starting_seat(&rider),
            mount @ MountableComponent => links::apply_property_or_clear(&mount),
            seat => registry::seat_id(&seat).map(drop).ok_or_else(|| setup::NO_MOUNT.to_owned()),
        };
        if let Err(problem) = outcome {
            report::warn(&node, problem);
        }
    }
}

fn retry_later(node: Gd<Node>) {
    UNFINISHED.with_borrow_mut(|unfinished| unfinished.push(NodeRef::to(&node)));
    frame_hooks::wake();
}
