//! The server's record of what it has told clients: each node's number, path, settings and ride.

use std::collections::{BTreeMap, HashMap};

use super::message::{Name, NetId, ToClient};
use super::{Handle, Kind, Leg, Move, ServerHost, Settings, Stage};
use crate::mount::{Cause, Refusal, RiderId, SeatId};

/// Something that happened on the server, in the order that it happened.
#[derive(Clone, Debug)]
pub enum Change {
    /// It is new, or its path has changed.
    Appeared(Handle),
    Removed(Handle),
    Settings(Handle),
    Ride(RiderId, Stage<SeatId>),
    ExitBlocked(RiderId),
    GaveUp(RiderId, Refusal),
}

struct Entry {
    handle: Handle,
    path: String,
    settings: Option<Settings<NetId>>,
    stage: Stage<NetId>,
    serial: u8,
}

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<NetId, Entry>,
    ids: HashMap<Handle, NetId>,
    last_id: u32,
    news: Vec<ToClient>,
}

impl Ledger {
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.entries.values().map(|entry| entry.handle)
    }

    /// The node of that number, if its ride still has that serial.
    pub fn still_on_ride(&self, id: NetId, serial: u8) -> Option<Handle> {
        self.entries
            .get(&id)
            .filter(|entry| entry.serial == serial)
            .map(|entry| entry.handle)
    }

    pub fn resolve(&self, host: &mut impl ServerHost, kind: Kind, name: Name) -> Option<Handle> {
        match name {
            Name::Known(id) => {
                Some(self.entries.get(&id)?.handle).filter(|handle| handle.kind() == kind)
            }
            Name::Path(path) => host.find(kind, &path),
        }
    }

    /// Everything, with names before what mentions them.
    pub fn snapshot(&self, host: &mut impl ServerHost) -> Vec<ToClient> {
        let (mut names, mut all_settings, mut rides) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, entry) in &self.entries {
            names.push(ToClient::Name {
                id,
                kind: entry.handle.kind(),
                path: entry.path.clone(),
            });
            all_settings.extend(
                entry
                    .settings
                    .clone()
                    .map(|settings| ToClient::Settings { id, settings }),
            );
            if let Handle::Rider(rider) = entry.handle {
                let stage = self.numbered(host.stage(rider)).unwrap_or(Stage::ON_FOOT);
                rides.push(ToClient::Ride {
                    id,
                    serial: entry.serial,
                    stage,
                });
            }
        }
        names
            .into_iter()
            .chain(all_settings)
            .chain(rides)
            .chain([ToClient::Welcome])
            .collect()
    }

    /// Records the host's changes, and returns the messages that tell of them.
    pub fn catch_up(&mut self, host: &mut impl ServerHost) -> Vec<ToClient> {
        while let Some(change) = host.next_change() {
            match change {
                Change::Appeared(handle) => _ = self.introduce(host, handle),
                Change::Removed(handle) => {
                    if let Some(id) = self.ids.remove(&handle) {
                        self.entries.remove(&id);
                        self.news.push(ToClient::Forget { id });
                    }
                }
                Change::ExitBlocked(rider) => self.news.extend(
                    self.ids
                        .get(&Handle::Rider(rider))
                        .map(|&id| ToClient::ExitBlocked { id }),
                ),
                Change::GaveUp(rider, refusal) => self.news.extend(
                    self.ids
                        .get(&Handle::Rider(rider))
                        .map(|&id| ToClient::GaveUp { id, refusal }),
                ),
                Change::Settings(handle) => self.publish_settings(host, handle),
                Change::Ride(rider, stage) => self.publish_ride(host, rider, stage),
            }
        }
        std::mem::take(&mut self.news)
    }

    /// Numbers a node, or announces its new path.
    fn name(&mut self, host: &mut impl ServerHost, handle: Handle) -> Option<NetId> {
        let path = host.path_of(handle)?;
        let id = *self.ids.entry(handle).or_insert_with(|| {
            self.last_id += 1;
            NetId(self.last_id)
        });
        let entry = self.entries.entry(id).or_insert(Entry {
            handle,
            path: String::new(),
            settings: None,
            stage: Stage::ON_FOOT,
            serial: 0,
        });
        if entry.path != path {
            entry.path.clone_from(&path);
            self.news.push(ToClient::Name {
                id,
                kind: handle.kind(),
                path,
            });
        }
        Some(id)
    }

    fn id_of(&mut self, host: &mut impl ServerHost, handle: Handle) -> Option<NetId> {
        self.ids
            .get(&handle)
            .copied()
            .or_else(|| self.name(host, handle))
    }

    fn introduce(&mut self, host: &mut impl ServerHost, handle: Handle) -> Option<()> {
        let is_new = !self.ids.contains_key(&handle);
        self.name(host, handle)?;
        self.publish_settings(host, handle);
        if let (Handle::Rider(rider), true) = (handle, is_new) {
            let stage = host.stage(rider);
            self.publish_ride(host, rider, stage);
        }
        Some(())
    }

    fn publish_settings(&mut self, host: &mut impl ServerHost, handle: Handle) {
        let Some((id, settings)) = self.ids.get(&handle).copied().zip(host.settings(handle)) else {
            return;
        };
        let settings = settings.renamed(|parent| self.id_of(host, Handle::Mount(parent)));
        if let Some(entry) = self
            .entries
            .get_mut(&id)
            .filter(|entry| entry.settings.as_ref() != Some(&settings))
        {
            entry.settings = Some(settings.clone());
            self.news.push(ToClient::Settings { id, settings });
        }
    }

    fn publish_ride(&mut self, host: &mut impl ServerHost, rider: RiderId, stage: Stage<SeatId>) {
        let stage = stage.renamed(|seat| self.id_of(host, Handle::Seat(seat)));
        let Some((id, mut stage)) = self.ids.get(&Handle::Rider(rider)).copied().zip(stage) else {
            return;
        };
        let Some(entry) = self.entries.get_mut(&id) else {
            return;
        };
        if let (
            Stage::Moving(Move {
                leg: Leg::Exit { .. },
                ..
            }),
            Stage::Outside {
                cause: Cause::Requested,
                spot,
            },
        ) = (entry.stage, &mut stage)
        {
            *spot = None;
        }
        if entry.stage != stage || entry.serial == 0 {
            (entry.stage, entry.serial) = (stage, entry.serial % u8::MAX + 1);
            let serial = entry.serial;
            self.news.push(ToClient::Ride { id, serial, stage });
        }
    }

    fn numbered(&self, stage: Stage<SeatId>) -> Option<Stage<NetId>> {
        stage.renamed(|seat| self.ids.get(&Handle::Seat(seat)).copied())
    }
}
