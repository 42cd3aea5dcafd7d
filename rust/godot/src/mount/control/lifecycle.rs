//! Nodes joining and leaving the runtime as they enter the tree, leave it and are freed.
//!
//! All of this runs inside engine notifications, where a script must not get control: it could free
//! the node that is being notified. Signals wait for the end of the frame.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::obj::WithBaseField;
use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, MountId, RiderId, SeatId};
use ride_and_wield_core::net::Handle;

use super::{boarding, flush, links, roles};
use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::{frame_hooks, report};
use crate::mount::animation::presentation;
use crate::mount::query::{nearest, setup, velocity};
use crate::mount::ride::{anchor, rides};
use crate::mount::state::registry::{self, MountNodes, RiderNodes, SeatNodes};
use crate::mount::state::{signals, with};
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent, RiderComponent};
use crate::net;

/// What is decided at the end of the frame.
#[derive(Default)]
pub struct Pending {
    /// A node that is back in the tree by then was only reparented.
    absent: Vec<InstanceId>,
    /// Nodes whose `linked_parent`, `starting_seat` or mount had not entered the tree yet.
    unfinished: Vec<NodeRef<Node>>,
}

impl Pending {
    pub fn has_absentees(&self) -> bool {
        !self.absent.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.absent.is_empty() && self.unfinished.is_empty()
    }
}

/// Runs a notification's or a setter's work with the node free to be bound again, unless this is the editor.
pub fn defer_signals<T: WithBaseField>(node: &mut T, work: impl FnOnce(&Gd<T>)) {
    if !Engine::singleton().is_editor_hint() {
        let this = node.to_gd();
        let _unbound = node.base_mut();
        signals::hold(|| {
            work(&this);
            flush::settle();
        });
    }
}

pub fn rider_entered(component: &Gd<RiderComponent>) {
    register_rider(component);
    path_changed(component);
}

fn register_rider(component: &Gd<RiderComponent>) {
    let actor = setup::actor_of(component);
    let known = registry::rider_id(component);
    if let Some(rider) = known {
        if registry::rider_actor(rider) == actor {
            let is_apart = !actor.is_some_and(|actor| actor.is_ancestor_of(component));
            rides::with_ride(rider, |ride| ride.follower.is_actor_apart = is_apart);
            return with(|runtime| runtime.rides.snap(rider));
        }
        remove_rider(rider);
    }
    let Some(actor) = actor else {
        return report::warn_once(component, setup::NO_ACTOR);
    };
    if registry::rider_id(&actor)
        .is_some_and(|other| !remove_if_absent(registry::rider_component(other)))
    {
        return report::warn_once(component, setup::SECOND_COMPONENT);
    }
    with(|runtime| {
        let nodes = RiderNodes {
            component: NodeRef::to(component),
            actor: NodeRef::to(&actor),
            ..RiderNodes::default()
        };
        runtime
            .nodes
            .riders
            .insert(runtime.world.add_rider(), nodes);
    });
    frame_hooks::start(component.upcast_ref());
}

/// The starting seat waits for the actor's own `_ready`, where scripts set up its body and layers.
pub fn rider_ready(component: &Gd<RiderComponent>) {
    registry::rider_id(component)
        .into_iter()
        .for_each(presentation::detect_rig);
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
    path_changed(component);
}

fn register_mount(component: &Gd<MountableComponent>) {
    let actor = setup::actor_of(component);
    if let Some(mount) = registry::mount_id(component) {
        if registry::mount_actor(mount) == actor {
            return;
        }
        remove_mount(mount);
    }
    let Some(actor) = actor else {
        return report::warn_once(component, setup::NO_ACTOR);
    };
    if registry::mount_id(&actor).is_some_and(|other| !remove_if_absent(registry::mountable(other)))
    {
        return report::warn_once(component, setup::SECOND_COMPONENT);
    }
    with(|runtime| {
        let nodes = MountNodes {
            component: NodeRef::to(component),
            actor: NodeRef::to(&actor),
            may_imply_driver: None,
        };
        runtime
            .nodes
            .mounts
            .insert(runtime.world.add_mount(), nodes);
    });
    frame_hooks::start(component.upcast_ref());
    if !actor.is_ancestor_of(component) {
        let id = component.instance_id();
        actor.clone().connect(
            "tree_exited",
            &Callable::from_fn("check_actor", move |_| left_tree(id)),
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
    with(|runtime| {
        if let Some(nodes) = runtime.nodes.mounts.get_mut(mount) {
            nodes.may_imply_driver.get_or_insert(!is_linked);
        }
    });
    roles::settle(mount);
    velocity::watch_if_limited(mount);
    if links::apply_property(component).is_err() {
        retry_later(component.clone().upcast());
    }
}

pub fn seat_entered(node: &Gd<MountSeat3D>) {
    register_seat(node);
    path_changed(node);
}

fn register_seat(node: &Gd<MountSeat3D>) {
    frame_hooks::start(node.upcast_ref());
    let mount = registry::mount_around(node.clone().upcast());
    if let Some(seat) = registry::seat_id(node) {
        if registry::mount_of(seat) == mount {
            anchor::seat_moved(node.clone().upcast());
            return nearest::mark_moved(node.clone().upcast());
        }
        remove_seat(seat);
    }
    let Some(mount) = mount else { return };
    let is_earlier = |(_, other): &&(SeatId, Gd<MountSeat3D>)| {
        !other.is_inside_tree() || node.is_greater_than(other)
    };
    let index = registry::seats_of(mount)
        .iter()
        .take_while(is_earlier)
        .count();
    with(|runtime| {
        let Some(seat) = runtime.world.add_seat(mount, index) else {
            return;
        };
        let nodes = SeatNodes {
            node: NodeRef::to(node),
            assumed_door: runtime.world.add_door(),
            is_role_settled: false,
        };
        runtime.nodes.seats.insert(seat, nodes);
    });
    roles::settle(mount);
    nearest::mark_moved(node.clone().upcast());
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
    with(|runtime| {
        runtime
            .world
            .holder(seat)
            .into_iter()
            .for_each(|rider| runtime.rides.snap(rider));
        runtime
            .world
            .mount_of(seat)
            .into_iter()
            .for_each(|mount| runtime.trails.restart(mount));
    });
}

pub fn entry_entered(node: &Gd<MountEntryPoint3D>) {
    if registry::door_id(node).is_none() {
        with(|runtime| {
            runtime
                .nodes
                .doors
                .insert(runtime.world.add_door(), NodeRef::to(node))
        });
    }
    frame_hooks::start(node.upcast_ref());
    nearest::mark_moved(node.clone().upcast());
}

/// The node has entered the tree or been renamed, so other peers know it by a new path.
pub fn path_changed<T: GodotClass>(node: &Gd<T>) {
    handle_of(node).into_iter().for_each(net::appeared);
}

/// A setting that other peers must know has changed.
pub fn setting_changed<T: GodotClass>(node: &Gd<T>) {
    handle_of(node).into_iter().for_each(net::changed);
}

fn handle_of<T: GodotClass>(node: &Gd<T>) -> Option<Handle> {
    let rider = registry::rider_id(node).map(Handle::Rider);
    rider
        .or_else(|| registry::mount_id(node).map(Handle::Mount))
        .or_else(|| registry::seat_id(node).map(Handle::Seat))
}

pub fn left_tree(node: InstanceId) {
    with(|runtime| runtime.pending.absent.push(node));
    frame_hooks::wake();
}

/// The node is being freed, or has stayed out of the tree.
pub fn remove(node: InstanceId) {
    let (rider, mount, seat, door) = with(|runtime| {
        let nodes = &runtime.nodes;
        (
            nodes.riders.id(node),
            nodes.mounts.id(node),
            nodes.seats.id(node),
            nodes.doors.id(node),
        )
    });
    rider.into_iter().for_each(remove_rider);
    mount.into_iter().for_each(remove_mount);
    seat.into_iter().for_each(remove_seat);
    door.into_iter().for_each(remove_door);
}

pub fn end_frame() {
    let Pending { absent, unfinished } = with(|runtime| std::mem::take(&mut runtime.pending));
    for id in absent {
        let has_lost_actor = |node: &Gd<Node>| {
            registry::mount_id(node).is_some_and(|mount| registry::mount_actor(mount).is_none())
        };
        if !Gd::<Node>::try_from_instance_id(id)
            .is_ok_and(|node| node.is_inside_tree() && !has_lost_actor(&node))
        {
            signals::hold(|| remove(id));
        }
    }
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
    flush::settle();
}

fn retry_later(node: Gd<Node>) {
    with(|runtime| runtime.pending.unfinished.push(NodeRef::to(&node)));
    frame_hooks::wake();
}

/// Makes way for a component that replaces another within one frame.
fn remove_if_absent<T: Inherits<Node>>(component: Option<Gd<T>>) -> bool {
    let absent = component.filter(|component| {
        let node = component.upcast_ref::<Node>();
        !node.is_inside_tree() || node.is_queued_for_deletion()
    });
    absent
        .map(|component| remove(component.instance_id()))
        .is_some()
}

// Each removal settles before the nodes are forgotten, since its events still name them.

fn remove_rider(rider: RiderId) {
    with(|runtime| runtime.world.remove_rider(rider));
    flush::settle();
    presentation::forget(rider);
    net::removed(Handle::Rider(rider));
    with(|runtime| runtime.nodes.riders.remove(rider));
}

fn remove_mount(mount: MountId) {
    for seat in with(|runtime| runtime.world.seats(mount).to_vec()) {
        remove_seat(seat);
    }
    with(|runtime| runtime.world.remove_mount(mount));
    flush::settle();
    net::removed(Handle::Mount(mount));
    with(|runtime| {
        runtime.nodes.mounts.remove(mount);
        runtime.nearby.forget(mount);
        runtime.trails.forget(mount);
    });
}

fn remove_seat(seat: SeatId) {
    with(|runtime| {
        if let Some(nodes) = runtime.nodes.seats.get(seat) {
            runtime.world.remove_door(nodes.assumed_door);
        }
        runtime.world.remove_seat(seat);
    });
    flush::settle();
    net::removed(Handle::Seat(seat));
    with(|runtime| runtime.nodes.seats.remove(seat));
}

fn remove_door(door: DoorId) {
    with(|runtime| runtime.world.remove_door(door));
    flush::settle();
    with(|runtime| runtime.nodes.doors.remove(door));
}
