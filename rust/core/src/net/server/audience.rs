//! Who is told: with `follow_visibility`, each client hears only of the nodes that are shown to it.

use super::{Guest, Server, ServerHost};
use crate::net::Peer;
use crate::net::message::{NetId, ToClient};

impl Guest {
    pub(super) fn hears_of(&self, id: NetId) -> bool {
        self.is_subscribed && self.shown.as_ref().is_none_or(|shown| shown.contains(&id))
    }

    /// A client must know whether a cue has crossed one of its own.
    fn queue(&mut self, message: ToClient) {
        if matches!(message, ToClient::Cue { .. })
            && let Some(number) = self.heard_cue.take()
        {
            self.outbox.push(ToClient::Heard { number });
        }
        self.outbox.push(message);
    }

    pub(super) fn tell(&mut self, message: ToClient) {
        self.queue(message);
        self.has_early_news = true;
    }
}

impl Server {
    pub fn following_visibility(follows_visibility: bool) -> Self {
        Self {
            follows_visibility,
            ..Self::default()
        }
    }

    /// Sends the snapshot, and from then on every change.
    pub(super) fn subscribe(&mut self, host: &mut impl ServerHost, peer: Peer) {
        let guest = self.guests.entry(peer).or_default();
        if std::mem::replace(&mut guest.is_subscribed, true) {
            return;
        }
        if self.follows_visibility {
            let ids = self.ledger.ids();
            guest.shown = Some(
                ids.filter(|id| self.ledger.is_shown(host, *id, peer))
                    .collect(),
            );
        }
        let ids: Vec<NetId> = self.ledger.ids().filter(|id| guest.hears_of(*id)).collect();
        for message in self.ledger.describe(host, &ids, self.aims.number) {
            guest.tell(message);
        }
        guest.tell(ToClient::Welcome);
    }

    /// Runs before the news is sent, so that none of it reaches a peer from which its node is now hidden.
    pub(super) fn hide(&mut self, host: &mut impl ServerHost, ids: &[NetId]) {
        for (&peer, guest) in &mut self.guests {
            for &id in ids {
                if let Some(shown) = &mut guest.shown
                    && shown.contains(&id)
                    && self.ledger.handle_of(id).is_some()
                    && !self.ledger.is_shown(host, id, peer)
                {
                    shown.remove(&id);
                    guest.tell(ToClient::Hidden { id });
                }
            }
        }
    }

    /// Runs after the news is sent, since a description already includes it.
    pub(super) fn reveal(&mut self, host: &mut impl ServerHost, ids: &[NetId]) {
        for (&peer, guest) in &mut self.guests {
            let Some(shown) = &mut guest.shown else {
                continue;
            };
            let is_new = |id: &NetId| {
                !shown.contains(id) && self.ledger.is_shown(host, *id, peer) && shown.insert(*id)
            };
            let new: Vec<NetId> = ids.iter().copied().filter(is_new).collect();
            for message in self.ledger.describe(host, &new, self.aims.number) {
                let named = matches!(message, ToClient::Name { .. }).then(|| message.subject());
                guest.tell(message);
                if let Some(id) = named.flatten() {
                    guest.tell(ToClient::Shown { id });
                }
            }
        }
    }

    /// Queues a message about a node for all who hear of that node, but for the peer that it came from.
    pub(super) fn broadcast(
        &mut self,
        host: &mut impl ServerHost,
        message: &ToClient,
        source: Option<Peer>,
        is_early: bool,
    ) {
        let Some(id) = message.subject() else {
            return;
        };
        let is_first = matches!(message, ToClient::Name { .. }) && id > self.last_named;
        if is_first {
            self.last_named = id;
        }
        for (&peer, guest) in &mut self.guests {
            if let Some(shown) = &mut guest.shown
                && is_first
                && self.ledger.is_shown(host, id, peer)
            {
                shown.insert(id);
            }
            if guest.hears_of(id) && source != Some(peer) {
                guest.queue(message.clone());
                guest.has_early_news |= is_early;
            }
            if let (Some(shown), ToClient::Forget { .. }) = (&mut guest.shown, message) {
                shown.remove(&id);
            }
        }
    }
}
