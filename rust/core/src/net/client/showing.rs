//! A client's aims and cues: sending its own, and showing the others' once their nodes are ready.

use super::{Client, ClientHost, Entry};
use crate::net::message::{Name, NetId};
use crate::net::presentation::Lasting;
use crate::net::{AimSample, Cue, Handle};

/// A cue of this peer's own, which the server does not send back.
pub(super) struct Given {
    number: u32,
    lasting: Lasting,
    played_on: Handle,
}

impl Client {
    /// The aim of a character that this peer controls has changed.
    pub fn aim_changed(&mut self, item_id: i64, sample: AimSample) {
        self.aims.changed(item_id, sample);
    }

    /// Sends a cue that this peer has already played. It keeps its order with requests.
    pub fn give_cue(&mut self, host: &mut impl ClientHost, subject: Handle, cue: Cue) {
        let id = self.by_handle.get(&subject).copied();
        let known = id.and_then(|id| Some(self.entries.get(&id)?.name.1.clone()));
        let Some(path) = known.or_else(|| host.path_of(subject)) else {
            return;
        };
        let name = id.map_or_else(|| Name::Path(path.clone()), Name::Known);
        let number = self.uplink.cue(name, cue.clone());
        if cue.replaces_last() {
            let mut lasting = Lasting::default();
            lasting.note(&cue, self.now);
            let given = Given {
                number,
                lasting,
                played_on: subject,
            };
            self.given.insert((subject.kind(), path), given);
            self.unshown.retain(|other| Some(*other) != id);
        }
    }

    pub(super) fn send_aims(&mut self) {
        self.aims
            .run(self.now, |item_id, number, sample, delivery| {
                let id = self.by_handle.get(&Handle::Item(item_id));
                id.is_some_and(|id| self.uplink.aim(self.now, delivery, (*id, number), sample))
            });
    }

    /// Aims may come out of order.
    pub(super) fn take_aim(
        &mut self,
        host: &mut impl ClientHost,
        id: NetId,
        aim: (u32, AimSample),
    ) {
        let is_newer = |last: Option<(u32, AimSample)>| last.is_none_or(|last| last.0 < aim.0);
        if let Some(entry) = self.entries.get_mut(&id).filter(|it| is_newer(it.aim)) {
            entry.aim = Some(aim);
            if let Some(handle) = entry.handle {
                host.aim(handle, aim.1);
            }
        }
    }

    pub(super) fn take_cue(&mut self, host: &mut impl ClientHost, id: NetId, cue: &Cue, age: f64) {
        let Some(entry) = self.entries.get_mut(&id) else {
            return;
        };
        if cue.replaces_last() {
            // A cue of this peer's that is still on its way will replace this one everywhere.
            if (self.given.get(&entry.name)).is_some_and(|own| own.number > self.heard_cue) {
                return;
            }
            self.given.remove(&entry.name);
            self.unshown.retain(|other| *other != id);
        }
        entry.lasting.note(cue, self.now - age);
        let is_put_off = cue.lasts() && self.newly_bound.contains(&id);
        if let Some(handle) = entry.handle.filter(|_| !is_put_off)
            && !host.perform(handle, cue, age)
            && cue.lasts()
        {
            self.replay_cue(id);
        }
    }

    /// The node has just been bound.
    pub(super) fn show_again(&mut self, host: &mut impl ClientHost, id: NetId) {
        let Some(Entry {
            handle: Some(handle),
            aim,
            name,
            ..
        }) = self.entries.get(&id)
        else {
            return;
        };
        aim.inspect(|(_, sample)| host.aim(*handle, *sample));
        if (self.given.get(name)).is_none_or(|own| own.played_on != *handle) {
            self.replay_cue(id);
        }
    }

    pub(super) fn replay_cue(&mut self, id: NetId) {
        if self.lasting_cue(id).is_some() && !self.unshown.contains(&id) {
            self.unshown.push(id);
        }
    }

    /// The cue that the node should be showing, and its age in seconds.
    fn lasting_cue(&self, id: NetId) -> Option<(Handle, &Cue, f64)> {
        let entry = self.entries.get(&id)?;
        let handle = entry.handle?;
        let lasting = self
            .given
            .get(&entry.name)
            .map_or(&entry.lasting, |own| &own.lasting);
        let (cue, age) = lasting.at(self.now)?;
        Some((handle, cue, age))
    }

    pub(super) fn retry_cues(&mut self, host: &mut impl ClientHost) {
        let mut unshown = std::mem::take(&mut self.unshown);
        unshown.retain(|id| {
            (self.lasting_cue(*id))
                .is_some_and(|(handle, cue, age)| !host.perform(handle, cue, age))
        });
        self.unshown = unshown;
    }
}
