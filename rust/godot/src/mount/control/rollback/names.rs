//! The names by which every peer knows the mounts, seats and request tags in a rider's state.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::SceneMultiplayer;
use ride_and_wield_core::mount::rollback::SeatName;
use ride_and_wield_core::mount::{EntryPointKey, MountId, RiderId, SeatId};
use ride_and_wield_core::state_bytes::ShortName;
use ride_and_wield_core::tag::{Tag, TagSet};
use slotmap::SecondaryMap;

use crate::engine::{frame_hooks, report};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

#[derive(Default)]
struct Names {
    of_mounts: SecondaryMap<MountId, ShortName>,
    /// A process that runs several peers has a mount of each name for each of them.
    mounts: HashMap<ShortName, Vec<MountId>>,
    /// When `mounts` was last made. `None` if a path has changed since.
    listed_at: Option<(u64, u64)>,
    tags: HashMap<ShortName, TagSet>,
}

thread_local! {
    static NAMES: RefCell<Names> = RefCell::default();
}

/// The mount has a new path.
pub fn forget(mount: MountId) {
    NAMES.with_borrow_mut(|names| {
        names.of_mounts.remove(mount);
        names.listed_at = None;
    });
}

/// From the path that the multiplayer would use.
fn make_name(mount: MountId) -> Option<ShortName> {
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let api = actor
        .get_multiplayer()
        .and_then(|api| api.try_cast::<SceneMultiplayer>().ok());
    let root = api.and_then(|api| actor.get_node_or_null(&api.get_root_path()));
    let path = root.map_or_else(|| actor.get_path(), |root| root.get_path_to(&actor));
    let name = ShortName::of(&path.to_string());
    NAMES.with_borrow_mut(|names| names.of_mounts.insert(mount, name));
    Some(name)
}

fn of_mount(mount: MountId) -> Option<ShortName> {
    NAMES
        .with_borrow(|names| names.of_mounts.get(mount).copied())
        .or_else(|| make_name(mount))
}

/// The mount of that name in the rider's own game.
pub(super) fn find_mount(rider: RiderId, name: ShortName) -> Option<MountId> {
    let present = read_world(|world| world.mount_of(world.state(rider).seat()?));
    if present.and_then(of_mount) == Some(name) {
        return present;
    }
    let api = registry::rider_actor(rider)?.get_multiplayer();
    let find = || {
        let mut found = NAMES.with_borrow(|names| names.mounts.get(&name).cloned())?;
        found.retain(|mount| {
            let actor = registry::mount_actor(*mount).filter(|actor| actor.is_inside_tree());
            actor.is_some_and(|actor| actor.get_multiplayer() == api)
                && of_mount(*mount) == Some(name)
        });
        if let Some(twin) = found.get(1).and_then(|mount| registry::mount_actor(*mount)) {
            report::warn_once(
                &twin,
                "Its path has the same hash as another mount's, so `ride_state` cannot tell them apart. Rename it.",
            );
        }
        found.first().copied()
    };
    find().or_else(|| list_mounts().and_then(|()| find()))
}

/// At most once in a tick, so that bytes which name no mount cost little.
fn list_mounts() -> Option<()> {
    let now = Some(frame_hooks::frame_and_tick());
    NAMES
        .with_borrow(|names| names.listed_at != now)
        .then_some(())?;
    let mut mounts: HashMap<ShortName, Vec<MountId>> = HashMap::new();
    for mount in registry::read(|nodes| nodes.mounts.ids().collect::<Vec<_>>()) {
        if let Some(name) = make_name(mount) {
            mounts.entry(name).or_default().push(mount);
        }
    }
    NAMES.with_borrow_mut(|names| (names.mounts, names.listed_at) = (mounts, now));
    Some(())
}

/// The seat's place among those of its mount.
pub(super) fn index_of(seat: SeatId) -> Option<u16> {
    let index = read_world(|world| {
        world
            .seats(world.mount_of(seat)?)
            .iter()
            .position(|it| *it == seat)
    });
    index?.try_into().ok()
}

pub(super) fn seat_at(mount: MountId, index: u16) -> Option<SeatId> {
    read_world(|world| world.seats(mount).get(usize::from(index)).copied())
}

pub(super) fn of_seat(seat: SeatId) -> Option<SeatName> {
    Some(SeatName {
        mount: of_mount(registry::mount_of(seat)?)?,
        index: index_of(seat)?,
    })
}

pub(super) fn of_entry_point(key: EntryPointKey) -> Option<(u16, u8)> {
    Some((index_of(key.seat)?, key.index.try_into().ok()?))
}

pub(super) fn entry_point_at(mount: MountId, (seat, index): (u16, u8)) -> Option<EntryPointKey> {
    Some(EntryPointKey {
        seat: seat_at(mount, seat)?,
        index: index.into(),
    })
}

pub(super) fn of_tags(tags: &TagSet) -> ShortName {
    if tags.is_empty() {
        return ShortName::default();
    }
    let name = ShortName::of(&tags.iter().map(Tag::as_str).collect::<Vec<_>>().join("\n"));
    NAMES.with_borrow_mut(|names| _ = names.tags.entry(name).or_insert_with(|| tags.clone()));
    name
}

/// A peer that has not run the request has no tags. They only choose a clip, which a later state names.
pub(super) fn find_tags(name: ShortName) -> TagSet {
    NAMES
        .with_borrow(|names| names.tags.get(&name).cloned())
        .unwrap_or_default()
}
