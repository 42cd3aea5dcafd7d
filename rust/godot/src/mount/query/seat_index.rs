//! Questions about a mount's other seats that cost the same however many it has.
//!
//! A mount with few seats is read afresh. A larger one is read once in each frame and tick that asks.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use godot::prelude::*;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::{MountId, PointGrid, SeatId};

use super::entry_points;
use crate::engine::convert::ToCore;
use crate::engine::frame_hooks;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

const FEW_SEATS: usize = 16;

struct Index {
    count: usize,
    /// In the frame of the mount's actor, which may move meanwhile.
    places: PointGrid<SeatId>,
    reached_by_shuffle: Rc<HashSet<InstanceId>>,
}

thread_local! {
    static INDEXES: RefCell<((u64, u64), HashMap<MountId, Index>)> = RefCell::default();
}

pub fn has_many_seats(mount: MountId) -> bool {
    read_world(|world| world.seats(mount).len()) > FEW_SEATS
}

/// At least the seats that are inside this box of the world.
pub fn seats_within(mount: MountId, bounds: Bounds) -> Vec<SeatId> {
    let indexed = || {
        let actor = registry::mount_actor(mount)
            .filter(|actor| has_many_seats(mount) && actor.is_inside_tree())?;
        let bounds = bounds.carried(&actor.get_global_transform().to_core().inverse())?;
        Some(with_index(mount, |index| index.places.within(bounds)))
    };
    indexed().unwrap_or_else(|| read_world(|world| world.seats(mount).to_vec()))
}

/// The seats that get no assumed entry points, since another seat leads to them.
pub fn reached_by_shuffle(mount: MountId) -> Rc<HashSet<InstanceId>> {
    if has_many_seats(mount) {
        with_index(mount, |index| index.reached_by_shuffle.clone())
    } else {
        read_shuffles(mount)
    }
}

fn read_shuffles(mount: MountId) -> Rc<HashSet<InstanceId>> {
    let seats = registry::seats_of(mount);
    Rc::new(entry_points::reached_by_shuffle(
        seats.iter().map(|(_, node)| node),
    ))
}

fn with_index<R>(mount: MountId, read: impl FnOnce(&Index) -> R) -> R {
    let count = read_world(|world| world.seats(mount).len());
    INDEXES.with_borrow_mut(|(made_at, indexes)| {
        let now = frame_hooks::frame_and_tick();
        if std::mem::replace(made_at, now) != now {
            *indexes = HashMap::new();
        }
        if indexes
            .get(&mount)
            .is_some_and(|index| index.count != count)
        {
            indexes.remove(&mount);
        }
        read(indexes.entry(mount).or_insert_with(|| Index {
            count,
            places: read_places(mount),
            reached_by_shuffle: read_shuffles(mount),
        }))
    })
}

fn read_places(mount: MountId) -> PointGrid<SeatId> {
    let mut places = PointGrid::default();
    if let Some(actor) = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree()) {
        let mount_from_world = actor.get_global_transform().to_core().inverse();
        for (seat, node) in registry::seats_of(mount) {
            if node.is_inside_tree() {
                places.insert(
                    seat,
                    mount_from_world.transform_point3(node.get_global_position().to_core()),
                );
            }
        }
    }
    places
}
