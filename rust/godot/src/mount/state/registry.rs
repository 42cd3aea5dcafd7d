//! Which node stands for which of the core's ids.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, MountId, RiderId, SeatId};
use slotmap::{Key, SecondaryMap};

use super::world::read_world;
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::threads;
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;

pub trait Named {
    /// The nodes that scripts name it by: a component and its actor, or one node. They never change.
    fn names(&self) -> [Option<InstanceId>; 2];
}

/// Records by id, and ids by the nodes that scripts name them with.
pub struct Table<Id: Key, Record> {
    records: SecondaryMap<Id, Record>,
    ids: HashMap<InstanceId, Id>,
}

impl<Id: Key, Record> Default for Table<Id, Record> {
    fn default() -> Self {
        Self {
            records: SecondaryMap::new(),
            ids: HashMap::new(),
        }
    }
}

impl<Id: Key, Record: Named> Table<Id, Record> {
    pub fn insert(&mut self, id: Id, record: Record) {
        for name in record.names().into_iter().flatten() {
            self.ids.insert(name, id);
        }
        self.records.insert(id, record);
    }

    pub fn remove(&mut self, id: Id) -> Option<Record> {
        let record = self.records.remove(id)?;
        for name in record.names().into_iter().flatten() {
            self.ids.remove(&name);
        }
        Some(record)
    }

    pub fn id(&self, node: InstanceId) -> Option<Id> {
        let id = self.ids.get(&node).copied();
        // Another thread has empty tables of its own, so all of its calls end up here.
        if id.is_none() {
            threads::may_use(Some(node));
        }
        id
    }

    pub fn get(&self, id: Id) -> Option<&Record> {
        self.records.get(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        // The slots of a level that has been freed would otherwise all be looked at.
        self.records.keys().take(self.records.len())
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }
}

pub struct RiderNodes {
    pub component: NodeRef<RiderComponent>,
    pub actor: NodeRef<Node3D>,
}

pub struct MountNodes {
    pub component: NodeRef<MountableComponent>,
    pub actor: NodeRef<Node3D>,
}

pub struct SeatNodes {
    pub node: NodeRef<MountSeat3D>,
    /// The door of the entries that are assumed when the seat has no entry points.
    pub assumed_door: DoorId,
}

impl Named for RiderNodes {
    fn names(&self) -> [Option<InstanceId>; 2] {
        [self.component.id(), self.actor.id()]
    }
}

impl Named for MountNodes {
    fn names(&self) -> [Option<InstanceId>; 2] {
        [self.component.id(), self.actor.id()]
    }
}

impl Named for SeatNodes {
    fn names(&self) -> [Option<InstanceId>; 2] {
        [self.node.id(), None]
    }
}

impl Named for NodeRef<MountEntryPoint3D> {
    fn names(&self) -> [Option<InstanceId>; 2] {
        [self.id(), None]
    }
}

#[derive(Default)]
pub struct Registry {
    pub riders: Table<RiderId, RiderNodes>,
    pub mounts: Table<MountId, MountNodes>,
    pub seats: Table<SeatId, SeatNodes>,
    pub doors: Table<DoorId, NodeRef<MountEntryPoint3D>>,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// The closure must not reach user code.
pub fn read<R>(read: impl FnOnce(&Registry) -> R) -> R {
    REGISTRY.with_borrow(read)
}

/// For `mount::control`, as nodes come and go.
pub(in crate::mount) fn change<R>(change: impl FnOnce(&mut Registry) -> R) -> R {
    REGISTRY.with_borrow_mut(change)
}

pub fn shut_down() {
    drop(REGISTRY.take());
}

/// The rider whose component or actor this is.
pub fn rider_id<T: GodotClass>(node: &Gd<T>) -> Option<RiderId> {
    read(|nodes| nodes.riders.id(node.instance_id_unchecked()))
}

/// The mount whose component or actor this is.
pub fn mount_id<T: GodotClass>(node: &Gd<T>) -> Option<MountId> {
    read(|nodes| nodes.mounts.id(node.instance_id_unchecked()))
}

pub fn seat_id<T: GodotClass>(node: &Gd<T>) -> Option<SeatId> {
    read(|nodes| nodes.seats.id(node.instance_id_unchecked()))
}

pub fn door_id<T: GodotClass>(node: &Gd<T>) -> Option<DoorId> {
    read(|nodes| nodes.doors.id(node.instance_id_unchecked()))
}

pub fn rider_component(rider: RiderId) -> Option<Gd<RiderComponent>> {
    read(|nodes| nodes.riders.get(rider)?.component.get())
}

pub fn rider_actor(rider: RiderId) -> Option<Gd<Node3D>> {
    read(|nodes| nodes.riders.get(rider)?.actor.get())
}

pub fn mountable(mount: MountId) -> Option<Gd<MountableComponent>> {
    read(|nodes| nodes.mounts.get(mount)?.component.get())
}

pub fn mount_actor(mount: MountId) -> Option<Gd<Node3D>> {
    read(|nodes| nodes.mounts.get(mount)?.actor.get())
}

pub fn seat_node(seat: SeatId) -> Option<Gd<MountSeat3D>> {
    read(|nodes| nodes.seats.get(seat)?.node.get())
}

pub fn mount_of(seat: SeatId) -> Option<MountId> {
    read_world(|world| world.mount_of(seat))
}

/// The mount's seats in seat order, with their nodes.
pub fn seats_of(mount: MountId) -> Vec<(SeatId, Gd<MountSeat3D>)> {
    let with_node = |seat: &SeatId| Some((*seat, seat_node(*seat)?));
    read_world(|world| world.seats(mount).iter().filter_map(with_node).collect())
}

/// The nearest mount whose actor is this node or one above it.
pub fn mount_around(node: Gd<Node>) -> Option<MountId> {
    ancestors(node)
        .find_map(|node| mount_id(&node).filter(|_| !node.is_class("MountableComponent")))
}
