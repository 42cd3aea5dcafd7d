//! The server's record of what it has told clients: each node's number, path, settings and ride.

use std::collections::{BTreeMap, HashMap};

use super::message::{Name, NetId, ToClient};
use super::presentation::Lasting;
use super::{AimSample, Cue, Handle, Kind, Leg, Move, Peer, ServerHost, Settings, Spot, Stage};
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
    /// A get-out from that seat has had its spot moved at Detach.
    Landed(RiderId, SeatId, Spot),
    Aim(Handle, AimSample),
    Cue(Handle, Cue),

    /// It may be shown to other peers than before.
    Visibility(Handle),
}

struct Entry {
    handle: Handle,
    path: String,
    settings: Option<Settings<NetId>>,
    stage: Stage<NetId>,
    serial: u8,
    lasting: Lasting,
    aim: AimSample,
    /// The peer that last sent an aim, and that aim's number.
    aim_source: (Peer, u32),
}

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<NetId, Entry>,
    ids: HashMap<Handle, NetId>,
    last_id: u32,
    news: Vec<ToClient>,
    moved_aims: Vec<(NetId, AimSample)>,
    reviews: Vec<NetId>,
    /// In seconds.
    pub now: f64,
}

impl Ledger {
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.entries.values().map(|entry| entry.handle)
    }

    pub fn ids(&self) -> impl Iterator<Item = NetId> {
        self.entries.keys().copied()
    }

    pub fn handle_of(&self, id: NetId) -> Option<Handle> {
        Some(self.entries.get(&id)?.handle)
    }

    pub fn known_id(&self, handle: Handle) -> Option<NetId> {
        self.ids.get(&handle).copied()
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

    pub fn is_shown(&self, host: &mut impl ServerHost, id: NetId, peer: Peer) -> bool {
        self.handle_of(id).is_some_and(|handle| {
            host.is_shown(handle, peer) || host.controlling_peer(handle) == Some(peer)
        })
    }

    /// All about these nodes, with names before what mentions them. `round` numbers their aims.
    pub fn describe(&self, host: &mut impl ServerHost, ids: &[NetId], round: u32) -> Vec<ToClient> {
        let [mut names, mut all_settings, mut rides, mut rest] = [const { Vec::new() }; 4];
        for (&id, entry) in ids.iter().filter_map(|id| self.entries.get_key_value(id)) {
            names.push(ToClient::Name {
                id,
                kind: entry.handle.kind(),
                path: entry.path.clone(),
            });
            let settings = entry.settings.clone();
            all_settings.extend(settings.map(|settings| ToClient::Settings { id, settings }));
            if let Handle::Rider(rider) = entry.handle {
                let stage = self.numbered(host.stage(rider)).unwrap_or(Stage::ON_FOOT);
                rides.push(ToClient::Ride {
                    id,
                    serial: entry.serial,
                    stage,
                });
            }
            if let Some((cue, age)) = entry.lasting.at(self.now) {
                let (cue, age_millis) = (cue.clone(), (age * 1e3) as u32);
                rest.push(ToClient::Cue {
                    id,
                    cue,
                    age_millis,
                });
            }
            if self.has_presentation(id) {
                rest.push(ToClient::Aim {
                    id,
                    number: round,
                    sample: entry.aim,
                });
            }
        }
        [names, all_settings, rides, rest]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The cue that may still be showing, and its age in seconds.
    pub fn lasting_cue(&self, id: NetId) -> Option<(&Cue, f64)> {
        self.entries.get(&id)?.lasting.at(self.now)
    }

    pub fn has_presentation(&self, id: NetId) -> bool {
        let settings = self.entries.get(&id).and_then(|it| it.settings.as_ref());
        matches!(
            settings,
            Some(Settings::Item {
                presentation: Some(_),
                ..
            })
        )
    }

    /// Returns false for an aim that its peer's newer one has overtaken.
    pub fn take_aim(&mut self, id: NetId, source: (Peer, u32), sample: AimSample) -> bool {
        let is_newer =
            |entry: &&mut Entry| entry.aim_source.0 != source.0 || entry.aim_source.1 < source.1;
        let Some(entry) = self.entries.get_mut(&id).filter(is_newer) else {
            return false;
        };
        entry.aim_source = source;
        self.set_aim(id, sample);
        true
    }

    fn set_aim(&mut self, id: NetId, sample: AimSample) {
        if let Some(entry) = self.entries.get_mut(&id).filter(|it| it.aim != sample) {
            entry.aim = sample;
            self.moved_aims.push((id, sample));
        }
    }

    pub fn take_moved_aims(&mut self) -> Vec<(NetId, AimSample)> {
        std::mem::take(&mut self.moved_aims)
    }

    /// The nodes whose visibility may have changed.
    pub fn take_reviews(&mut self) -> Vec<NetId> {
        self.reviews.sort_unstable();
        self.reviews.dedup();
        std::mem::take(&mut self.reviews)
    }

    /// Returns the message that tells of it.
    pub fn note_cue(&mut self, id: NetId, cue: Cue) -> ToClient {
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.lasting.note(&cue, self.now);
        }
        ToClient::Cue {
            id,
            cue,
            age_millis: 0,
        }
    }

    fn publish_cue(&mut self, id: NetId, cue: Cue) {
        let message = self.note_cue(id, cue);
        self.news.push(message);
    }

    /// Ends the node's action or held clip, if it has one.
    pub fn lapse(&mut self, id: NetId) {
        match self
            .entries
            .get(&id)
            .filter(|it| it.lasting.is_some())
            .map(|it| it.handle)
        {
            Some(Handle::Rider(_)) => self.publish_cue(id, Cue::StopSeated),
            Some(_) => self.publish_cue(id, Cue::StopAction),
            None => {}
        }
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
                Change::Landed(rider, seat, spot) => {
                    let ids = (self.known_id(Handle::Rider(rider)))
                        .zip(self.known_id(Handle::Seat(seat)));
                    self.news
                        .extend(ids.map(|(id, seat)| ToClient::Landed { id, seat, spot }));
                }
                Change::Aim(handle, sample) => {
                    _ = self.known_id(handle).map(|id| self.set_aim(id, sample))
                }
                Change::Cue(handle, cue) => {
                    _ = self.known_id(handle).map(|id| self.publish_cue(id, cue))
                }

                Change::Visibility(handle) => self.reviews.extend(self.known_id(handle)),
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
            lasting: Lasting::default(),
            aim: AimSample::default(),
            aim_source: (0, 0),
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

    pub fn publish_settings(&mut self, host: &mut impl ServerHost, handle: Handle) {
        let Some((id, settings)) = self.ids.get(&handle).copied().zip(host.settings(handle)) else {
            return;
        };
        let settings = settings.renamed(|parent| self.id_of(host, Handle::Mount(parent)));
        if let Some(entry) = self
            .entries
            .get_mut(&id)
            .filter(|entry| entry.settings.as_ref() != Some(&settings))
        {
            let before = entry.settings.replace(settings.clone());
            let has_lapsed = before.is_some_and(|before| ends_cue(&before, &settings));
            self.news.push(ToClient::Settings { id, settings });
            if has_lapsed {
                self.lapse(id);
            }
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
            if !matches!(stage, Stage::Seated(_) | Stage::Waiting { .. }) {
                self.lapse(id);
            }
        }
    }

    fn numbered(&self, stage: Stage<SeatId>) -> Option<Stage<NetId>> {
        stage.renamed(|seat| self.ids.get(&Handle::Seat(seat)).copied())
    }
}

/// A held clip ends when its rider comes round, and an action when its item goes or is stowed.
fn ends_cue(before: &Settings<NetId>, after: &Settings<NetId>) -> bool {
    match (before, after) {
        (
            Settings::Rider {
                incapacitated: was, ..
            },
            Settings::Rider { incapacitated, .. },
        ) => *was && !incapacitated,
        (Settings::Item { item: old, .. }, Settings::Item { item, presentation }) => {
            old != item || presentation.as_ref().is_none_or(|it| it.is_stowed)
        }
        _ => false,
    }
}
