//! Matches the server's numbers with this peer's nodes, as either come and go.

use super::{Client, ClientHost, Entry};
use crate::net::message::NetId;
use crate::net::presentation::Lasting;
use crate::net::reconcile::Occasion;
use crate::net::{Cue, Handle, Kind, Settings};

impl Client {
    /// The node is new here, or its path has changed.
    ///
    /// One that takes the place of another may be the same node coming back into view, or a new one
    /// in a reloaded level, whose spawn has overtaken the word that the old one is gone. So the
    /// server's word on that path is not trusted until a ping has come back.
    pub fn appeared(&mut self, host: &mut impl ClientHost, handle: Handle) {
        let Some(id) = self.id_at_path_of(host, handle) else {
            return;
        };
        if self
            .entries
            .get(&id)
            .is_some_and(|entry| entry.was_bound && entry.handle != Some(handle))
        {
            self.doubted.push((handle, self.uplink.ping(self.now)));
        } else {
            self.bind(id, handle);
        }
    }

    pub(super) fn id_at_path_of(
        &self,
        host: &mut impl ClientHost,
        handle: Handle,
    ) -> Option<NetId> {
        self.by_name
            .get(&(handle.kind(), host.path_of(handle)?))
            .copied()
    }

    pub(super) fn trust_up_to(&mut self, host: &mut impl ClientHost, answered: u32) {
        let trusted: Vec<_> = self
            .doubted
            .extract_if(.., |(_, ping)| *ping <= answered)
            .collect();
        for (handle, _) in trusted {
            if let Some(id) = self.id_at_path_of(host, handle) {
                self.bind(id, handle);
            }
        }
    }

    /// The node takes in more than it did, so the server's word on it is applied again.
    pub fn apply_again(&mut self, handle: Handle) {
        self.newly_bound.extend(self.by_handle.get(&handle));
    }

    pub fn removed(&mut self, handle: Handle) {
        if let Handle::Item(item_id) = handle {
            self.aims.forget(item_id);
        }

        self.doubted.retain(|(doubted, _)| *doubted != handle);
        self.predictions
            .retain(|prediction| prediction.subject != handle);
        if let Some(entry) = self
            .by_handle
            .remove(&handle)
            .and_then(|id| self.entries.get_mut(&id))
        {
            entry.handle = None;
        }
    }

    pub(super) fn take_name(
        &mut self,
        host: &mut impl ClientHost,
        id: NetId,
        kind: Kind,
        path: String,
    ) {
        let found = host.find(kind, &path);
        let entry = self.entries.entry(id).or_insert(Entry {
            name: (kind, path.clone()),
            handle: None,
            was_bound: false,
            is_old: !self.is_welcomed,
            settings: None,
            ride: None,
            lasting: Lasting::default(),
            aim: None,
        });
        let old_name = std::mem::replace(&mut entry.name, (kind, path.clone()));
        let is_new = entry.settings.is_none();
        self.unname(id, &old_name);
        self.by_name.insert((kind, path), id);
        if let Some(handle) = found {
            self.bind(id, handle);
            // Nothing can mention a new node before its name has come.
            self.newly_bound.pop_if(|bound| is_new && *bound == id);
        }
    }

    pub(super) fn forget(&mut self, host: &mut impl ClientHost, id: NetId) {
        self.end_loan(host, id);
        if let Some(entry) = self.entries.remove(&id) {
            self.unname(id, &entry.name);
            self.given.remove(&entry.name);
            entry.handle.map(|handle| self.by_handle.remove(&handle));
        }
    }

    /// A hidden node may stay in this peer's scene, where nothing would ever end its ride or its clip.
    pub(super) fn lose_sight_of(&mut self, host: &mut impl ClientHost, id: NetId) {
        let handle = self.handle_of(id);
        self.forget(host, id);
        let riders = match handle {
            Some(Handle::Rider(rider)) => [Some(rider), None],
            Some(Handle::Seat(seat)) => {
                host.world(|world| [world.reserver(seat), world.occupant(seat)])
            }
            Some(item @ Handle::Item(_)) => {
                host.perform(item, &Cue::StopAction, 0.0);
                return;
            }
            _ => return,
        };
        for rider in riders.into_iter().flatten() {
            self.apply_ride(host, rider, Occasion::CatchUp);
        }
    }

    /// A mount that the server has forgotten may live on here, and nobody else would end its loan.
    fn end_loan(&mut self, host: &mut impl ClientHost, id: NetId) {
        let settings = self
            .entries
            .get_mut(&id)
            .and_then(|it| it.settings.as_mut());
        if let Some(Settings::Mount { authority, .. }) = settings
            && authority.take().is_some()
        {
            self.apply_settings(host, id);
        }
    }

    fn unname(&mut self, id: NetId, name: &(Kind, String)) {
        if self.by_name.get(name) == Some(&id) {
            self.by_name.remove(name);
        }
    }

    fn bind(&mut self, id: NetId, handle: Handle) {
        let Some(entry) = self
            .entries
            .get_mut(&id)
            .filter(|entry| entry.handle != Some(handle))
        else {
            return;
        };
        entry.was_bound = true;
        entry
            .handle
            .replace(handle)
            .map(|old| self.by_handle.remove(&old));
        if let Some(other) = self
            .by_handle
            .insert(handle, id)
            .and_then(|other| self.entries.get_mut(&other))
        {
            other.handle = None;
        }
        self.newly_bound.push(id);
    }

    pub(super) fn apply_newly_bound(&mut self, host: &mut impl ClientHost) {
        for rider in std::mem::take(&mut self.moved_aside) {
            self.apply_ride(host, rider, Occasion::CatchUp);
        }
        let mut bound = std::mem::take(&mut self.newly_bound);
        if bound.is_empty() {
            return;
        }
        bound.sort_unstable();
        let is_new = |id: NetId| bound.binary_search(&id).is_ok();
        let (mut all_settings, mut riders) = (Vec::new(), Vec::new());
        for (&id, entry) in &self.entries {
            if is_new(id)
                || matches!(entry.settings, Some(Settings::Mount { parent: Some(parent), .. }) if is_new(parent))
            {
                all_settings.push(id);
            }
            if let (Some(Handle::Rider(rider)), Some(ride)) = (entry.handle, entry.ride)
                && (is_new(id) || ride.stage.seat().is_some_and(is_new))
            {
                riders.push(rider);
            }
        }
        all_settings
            .into_iter()
            .for_each(|id| self.apply_settings(host, id));
        riders
            .into_iter()
            .for_each(|rider| self.apply_ride(host, rider, Occasion::CatchUp));
        bound.into_iter().for_each(|id| self.show_again(host, id));
    }
}
