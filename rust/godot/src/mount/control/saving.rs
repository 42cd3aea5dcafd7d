//! Writing the seats, links and locks under a node as text, and putting them back.

use std::collections::HashSet;

use godot::prelude::*;
use godot::sys::is_main_thread;
use ride_and_wield_core::mount::{Cause, MountId, RiderId, SeatId, State};
use ride_and_wield_core::save::{SavedMount, SavedRider, SavedState, excerpt};

use super::command::command;
use super::flush::flush;
use super::{authority, boarding, changes, incapacity, leaving, postponed};
use crate::engine::{frame_hooks, report, threads};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{registry, signals};

/// No real path is this long, and the engine needs many times a path's size to look it up.
const MAX_PATH_BYTES: usize = 16 * 1024;

const MAX_PROBLEMS: usize = 100;

/// The first problems of a load, and how many there are in all.
#[derive(Default)]
struct Problems {
    listed: Vec<String>,
    count: usize,
}

impl Problems {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= MAX_PROBLEMS {
            self.listed.push(describe());
        }
    }

    fn into_list(mut self) -> Vec<String> {
        let more = self.count - self.listed.len();
        if more > 0 {
            let last = format!("{more} more entries were not restored.");
            self.listed.push(last);
        }
        self.listed
    }
}

/// The node that paths start from.
pub struct Root(Gd<Node>);

impl Root {
    pub fn new(node: Option<Gd<Node>>) -> Result<Self, &'static str> {
        if !is_main_thread() {
            return Err(threads::WRONG_THREAD);
        }
        node.filter(|node| node.is_inside_tree())
            .map(Self)
            .ok_or("`root` is null, freed or outside the scene tree. Pass the level's root node.")
    }

    fn path_to<T: Inherits<Node>>(&self, node: Option<Gd<T>>) -> Option<String> {
        let node = node?.upcast();
        (node == self.0 || self.0.is_ancestor_of(&node))
            .then(|| self.0.get_path_to(&node).to_string())
    }

    /// `what` completes "is no longer a".
    fn find<Id>(
        &self,
        path: &str,
        what: &str,
        id: fn(&Gd<Node>) -> Option<Id>,
    ) -> Result<Id, String> {
        let is_path = (1..=MAX_PATH_BYTES).contains(&path.len()) && !path.contains([':', '\0']);
        let node = (is_path && self.0.is_instance_valid())
            .then(|| self.0.get_node_or_null(path))
            .flatten();
        let node = node.filter(|node| *node == self.0 || self.0.is_ancestor_of(node));
        let path = excerpt(path);
        let node = node.ok_or_else(|| format!("there is no node \"{path}\" under the root"))?;
        id(&node).ok_or_else(|| format!("\"{path}\" is no longer a {what}"))
    }

    fn seat_path(&self, seat: SeatId) -> Option<String> {
        self.path_to(registry::seat_node(seat))
    }

    fn mount_path(&self, mount: MountId) -> Option<String> {
        self.path_to(registry::mount_actor(mount))
    }

    /// The riders under the root with the seat under it that `seat_of` gives each.
    fn riders(&self, seat_of: fn(&State) -> Option<SeatId>) -> Vec<(RiderId, SavedRider)> {
        let riders: Vec<_> = registry::read(|nodes| nodes.riders.ids().collect());
        let saved = |rider| {
            let seat = read_world(|world| seat_of(world.state(rider)))?;
            Some((
                rider,
                SavedRider {
                    path: self.path_to(registry::rider_actor(rider))?,
                    seat: self.seat_path(seat)?,
                    incapacitated: read_world(|world| world.is_incapacitated(rider)),
                },
            ))
        };
        riders.into_iter().filter_map(saved).collect()
    }
}

pub fn save(root: &Root) -> String {
    let state = read(root);
    let riders = state
        .riders
        .iter()
        .flat_map(|rider| [&rider.path, &rider.seat]);
    let has_more_than_defaults = |mount: &&SavedMount| {
        mount.locked || mount.linked_parent.is_some() || !mount.locked_seats.is_empty()
    };
    let mounts = state
        .mounts
        .iter()
        .filter(has_more_than_defaults)
        .map(|mount| &mount.path);
    if riders.chain(mounts).any(|path| path.contains('@')) {
        report::warn_once(
            &root.0,
            "The saved text has paths with generated names, such as @Node3D@7, which are different in the next run. Name the riders, mounts and seats that you make in code.",
        );
    }
    state.into_json()
}

fn read(root: &Root) -> SavedState {
    let saved_mount = |mount: MountId| {
        let locked_seats = registry::seats_of(mount)
            .into_iter()
            .filter(|(_, node)| node.bind().locked);
        Some(SavedMount {
            path: root.mount_path(mount)?,
            locked: registry::mountable(mount)?.bind().locked,
            locked_seats: locked_seats
                .filter_map(|(seat, _)| root.seat_path(seat))
                .collect(),
            linked_parent: read_world(|world| world.parent(mount))
                .and_then(|parent| root.mount_path(parent)),
        })
    };
    let mounts: Vec<MountId> = registry::read(|nodes| nodes.mounts.ids().collect());
    let riders = root
        .riders(|state| state.destination().filter(|_| state.approach().is_none()))
        .into_iter()
        .map(|(_, saved)| saved);
    SavedState {
        mounts: mounts.into_iter().filter_map(saved_mount).collect(),
        riders: riders.collect(),
    }
}

/// Returns the problems. Scripts hear nothing until everything is in place.
pub fn load(root: &Root, json: &str) -> Vec<String> {
    if authority::is_client(Some(root.0.clone())) {
        return vec![
            "Nothing was loaded: only the server has the authority to load. Clients follow it."
                .into(),
        ];
    }
    let state = match SavedState::from_json(json) {
        Ok(state) => state,
        Err(error) => return vec![format!("Nothing was loaded. {error}.")],
    };
    let mut problems = Problems::default();
    command(|| {
        signals::hold(|| {
            load_mounts(root, &state.mounts, &mut problems);
            load_riders(root, &state.riders, &mut problems);
        })
    });
    problems.into_list()
}

fn load_mounts(root: &Root, saved: &[SavedMount], problems: &mut Problems) {
    let (mut links, mut seen) = (Vec::new(), HashSet::new());
    for entry in saved {
        let mut note = |what: &str, problem: String| {
            problems.add(|| {
                format!(
                    "The {what} \"{}\" was not restored: {problem}.",
                    excerpt(&entry.path)
                )
            })
        };
        let Ok(mount) = root
            .find(&entry.path, "mount", registry::mount_id)
            .map_err(|problem| note("mount", problem))
        else {
            continue;
        };
        if !seen.insert(mount) {
            note("second entry for", "a mount may be listed only once".into());
            continue;
        }
        let find_seat = |path: &String| {
            root.find(path, "seat", registry::seat_id)
                .map_err(|problem| note("lock of a seat of", problem))
                .ok()
        };
        let locked_seats: HashSet<SeatId> =
            entry.locked_seats.iter().filter_map(find_seat).collect();
        for (seat, mut node) in registry::seats_of(mount) {
            node.bind_mut().locked = locked_seats.contains(&seat);
            changes::settings_changed(&node);
        }
        if let Some(mut component) = registry::mountable(mount) {
            component.bind_mut().locked = entry.locked;
            changes::settings_changed(&component);
        }
        let parent = entry.linked_parent.as_ref().and_then(|path| {
            root.find(path, "mount", registry::mount_id)
                .map_err(|problem| note("link of", problem))
                .ok()
        });
        links.push((mount, parent, &entry.path));
    }
    // Old links go first, or one that the save has the other way round would look like a loop.
    for &(mount, parent, _) in &links {
        let old = read_world(|world| world.parent(mount));
        if old != parent && old.is_some_and(|old| root.mount_path(old).is_some()) {
            _ = change_world(|world| world.set_parent(mount, None));
        }
    }
    for (mount, parent, path) in links {
        if parent.is_some() && change_world(|world| world.set_parent(mount, parent)).is_err() {
            problems.add(|| {
                format!(
                    "The link of \"{}\" was not restored: it would make a loop.",
                    excerpt(path)
                )
            });
        }
    }
    flush();
}

fn load_riders(root: &Root, saved: &[SavedRider], problems: &mut Problems) {
    let mut note = |entry: &SavedRider, problem: String| {
        problems.add(|| {
            format!(
                "The rider \"{}\" was not seated in \"{}\": {problem}.",
                excerpt(&entry.path),
                excerpt(&entry.seat)
            )
        })
    };
    let find = |entry: &SavedRider| {
        Ok((
            root.find(&entry.path, "rider", registry::rider_id)?,
            root.find(&entry.seat, "seat", registry::seat_id)?,
        ))
    };
    let wanted: Vec<_> = saved
        .iter()
        .filter_map(|entry| {
            Some((
                find(entry).map_err(|problem| note(entry, problem)).ok()?,
                entry,
            ))
        })
        .collect();

    for ((rider, _), entry) in &wanted {
        incapacity::impose(*rider, entry.incapacitated);
    }
    let is_in_place = |(rider, seat): &(RiderId, SeatId)| {
        read_world(|world| world.check_seated(*rider) == Ok(*seat))
    };
    let staying: HashSet<RiderId> = wanted
        .iter()
        .map(|(pair, _)| *pair)
        .filter(is_in_place)
        .map(|(rider, _)| rider)
        .collect();
    let aboard = root
        .riders(|state| state.seat())
        .into_iter()
        .map(|(rider, _)| rider);
    for rider in aboard
        .chain(wanted.iter().map(|((rider, _), _)| *rider))
        .filter(|rider| !staying.contains(rider))
    {
        if frame_hooks::can_query_physics() {
            _ = leaving::force(rider, Cause::Ejected);
        } else {
            change_world(|world| world.evict(rider, Cause::Ejected));
        }
        flush();
    }
    staying.into_iter().for_each(postponed::cancel);
    for ((rider, seat), entry) in wanted.into_iter().filter(|(pair, _)| !is_in_place(pair)) {
        if let Err(refused) = boarding::seat_regardless(rider, seat) {
            note(entry, refused.to_string());
        }
    }
}
