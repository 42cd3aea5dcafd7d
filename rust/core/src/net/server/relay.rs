//! Passes aims and cues from the peer that controls a character to the others.

use super::{Server, ServerHost};
use crate::net::message::{self, Name, NetId, ToClient};
use crate::net::{AimSample, Cue, Delivery, Fault, Handle, Kind, Peer};

/// So many fit in one datagram.
const AIMS_PER_PACKET: usize = 80;

impl Server {
    /// Packets to send unreliably.
    pub fn take_aim_packets(&mut self, peer: Peer) -> Vec<Vec<u8>> {
        let guest = self.guests.get_mut(&peer);
        let aims = guest
            .map(|it| std::mem::take(&mut it.aims))
            .unwrap_or_default();
        let packets = aims.chunks(AIMS_PER_PACKET);
        packets.map(|aims| message::encode(&aims)).collect()
    }

    pub(super) fn send_aims(&mut self, host: &mut impl ServerHost) {
        for (id, sample) in self.ledger.take_moved_aims() {
            self.aims.changed(id, sample);
        }
        self.aims
            .run(self.ledger.now, |id, number, sample, delivery| {
                let Some(handle) = self.ledger.handle_of(id) else {
                    return true;
                };
                let source = host.controlling_peer(handle);
                for (&peer, guest) in &mut self.guests {
                    let message = ToClient::Aim { id, number, sample };
                    match delivery {
                        _ if source == Some(peer) || !guest.hears_of(id) => {}
                        Delivery::Reliable => guest.outbox.push(message),
                        Delivery::Unreliable => guest.aims.push(message),
                    }
                }
                true
            });
    }

    pub(super) fn take_aim(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        (id, number): (NetId, u32),
        sample: AimSample,
    ) -> Result<(), Fault> {
        if let Some((id, handle)) = self.presenter(host, peer, Name::Known(id))?
            && self.ledger.take_aim(id, (peer, number), sample)
        {
            host.aim(handle, sample);
        }
        Ok(())
    }

    pub(super) fn take_cue(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        (subject, number): (Name, u32),
        cue: Cue,
    ) -> Result<(), Fault> {
        if cue.replaces_last() {
            self.guests.entry(peer).or_default().heard_cue = Some(number);
        }
        if let Some((id, handle)) = self.presenter(host, peer, subject)? {
            let message = self.ledger.note_cue(id, cue.clone());
            self.broadcast(host, &message, Some(peer), true);
            let is_shown = host.perform(handle, &cue, 0.0);
            if cue.lasts() {
                self.unshown.retain(|other| *other != id);
                self.unshown.extend((!is_shown).then_some(id));
            }
        }
        Ok(())
    }

    pub(super) fn retry_cues(&mut self, host: &mut impl ServerHost) {
        self.unshown.retain(|id| {
            let lasting = self.ledger.handle_of(*id).zip(self.ledger.lasting_cue(*id));
            lasting.is_some_and(|(handle, (cue, age))| !host.perform(handle, cue, age))
        });
    }

    /// The held-item component that the peer may speak for. It is no fault to name one that has just gone.
    fn presenter(
        &self,
        host: &mut impl ServerHost,
        peer: Peer,
        name: Name,
    ) -> Result<Option<(NetId, Handle)>, Fault> {
        let handle = self.ledger.resolve(host, Kind::Item, name);
        let Some((id, handle)) = handle.and_then(|it| Some((self.ledger.known_id(it)?, it))) else {
            return Ok(None);
        };
        if host.controlling_peer(handle) != Some(peer) {
            Err(Fault::Unauthorised)
        } else if !self.ledger.has_presentation(id) {
            Err(Fault::NotReplicated)
        } else {
            Ok(Some((id, handle)))
        }
    }
}
