//! The end that decides: it answers requests, and tells every client of each change.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::ledger::Ledger;
use super::message::{self, MAX_INPUTS, MAX_SERVER_BYTES, Name, NetId, ToClient, ToServer};
use super::{Change, Fault, Handle, Host, Kind, Peer, Request, Settings, Stage};
use crate::mount::{Cause, MountId, Refusal, RiderId, SeatId};

/// Packets that a client may send in a second, and in one burst.
const PACKETS_PER_SECOND: f32 = 240.0;
/// Input may burst further. After a stall it all arrives at once, and dropping the last would leave the throttle stuck.
const INPUT_BURST: f32 = 10.0 * PACKETS_PER_SECOND;
/// A client's transition ends before the server's, by the time that its request took to arrive. So
/// its next request may wait this many seconds for the server's to end before it is refused as busy.
const LONGEST_WAIT: f32 = 2.0;
const MAX_WAITING: usize = 16;

pub trait ServerHost: Host {
    fn next_change(&mut self) -> Option<Change>;
    fn stage(&mut self, rider: RiderId) -> Stage<SeatId>;
    fn settings(&mut self, handle: Handle) -> Option<Settings<MountId>>;
    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer>;
    /// Checks a client's request by the server's own lights, and carries it out.
    fn act(&mut self, subject: Handle, request: Request<SeatId>) -> Result<(), Refusal>;
    fn eject(&mut self, rider: RiderId, cause: Cause);
}

#[derive(Default)]
struct Guest {
    is_subscribed: bool,
    was_warned: bool,
    /// Packets received and not yet made up for by time.
    debt: f32,
    last_request: u32,
    waiting: VecDeque<WaitingRequest>,
    outbox: VecDeque<ToClient>,
}

struct WaitingRequest {
    number: u32,
    subject: Handle,
    request: Request<SeatId>,
    waited: f32,
}

#[derive(Default)]
pub struct Server {
    ledger: Ledger,
    guests: BTreeMap<Peer, Guest>,
    /// For each driver, the peer and the number of the input that is in force.
    inputs: BTreeMap<RiderId, (Peer, u32)>,
}

impl Server {
    /// Call each frame with the peers that are connected. One that is gone, for whatever reason, loses its seats.
    pub fn update(&mut self, host: &mut impl ServerHost, peers: &[Peer], seconds: f32) {
        let gone: Vec<Peer> = self
            .guests
            .keys()
            .filter(|peer| !peers.contains(peer))
            .copied()
            .collect();
        for peer in gone {
            self.guests.remove(&peer);
            for handle in self.ledger.handles() {
                if let Handle::Rider(rider) = handle
                    && host.controlling_peer(handle) == Some(peer)
                {
                    host.eject(rider, Cause::Ejected);
                }
            }
        }
        self.inputs.retain(|rider, (peer, _)| {
            let is_in_force = host.controlling_peer(Handle::Rider(*rider)) == Some(*peer);
            host.world(|world| {
                if !is_in_force {
                    world.clear_input(*rider);
                }
                is_in_force && world.is_driving(*rider)
            })
        });
        self.publish(host);
        for &peer in peers {
            let guest = self.guests.entry(peer).or_default();
            guest.debt = (guest.debt - seconds * PACKETS_PER_SECOND).max(0.0);
            guest
                .waiting
                .iter_mut()
                .for_each(|request| request.waited += seconds);
            self.answer_waiting(host, peer);
        }
    }

    pub fn receive(&mut self, host: &mut impl ServerHost, peer: Peer, packet: &[u8]) {
        self.publish(host);
        if let Err(fault) = self.handle(host, peer, packet) {
            let guest = self.guests.entry(peer).or_default();
            if !std::mem::replace(&mut guest.was_warned, true) {
                host.warn(peer, fault);
            }
        }
    }

    /// At most one packet for the peer, to be sent reliably. Taking one a frame paces a large snapshot.
    pub fn take_packet(&mut self, peer: Peer) -> Option<Vec<u8>> {
        const HEADER_BYTES: usize = 4;
        let outbox = &mut self.guests.get_mut(&peer)?.outbox;
        let mut size = HEADER_BYTES;
        let fits = |message: &&ToClient| {
            size += message::encoded_size(message);
            size <= MAX_SERVER_BYTES
        };
        let count = outbox
            .iter()
            .take_while(fits)
            .count()
            .max(1)
            .min(outbox.len());
        (count > 0).then(|| message::encode(&outbox.drain(..count).collect::<Vec<_>>()))
    }

    fn handle(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        packet: &[u8],
    ) -> Result<(), Fault> {
        let guest = self.guests.entry(peer).or_default();
        if guest.debt >= INPUT_BURST {
            return Err(Fault::TooMany);
        }
        let message = message::decode_to_server(packet);
        if guest.debt >= PACKETS_PER_SECOND && !matches!(message, Ok(ToServer::Input { .. })) {
            return Err(Fault::TooMany);
        }
        guest.debt += 1.0;
        match message? {
            ToServer::Hello => self.subscribe(host, peer),
            ToServer::Ping { number } => self.send(
                peer,
                ToClient::Verdict {
                    number,
                    refusal: None,
                },
            ),
            ToServer::Request {
                number,
                subject,
                request,
            } => {
                if number <= guest.last_request {
                    return Err(Fault::Stale);
                }
                guest.last_request = number;
                self.subscribe(host, peer);
                if let Err(refusal) = self.admit(host, peer, number, subject, request) {
                    self.send(
                        peer,
                        ToClient::Verdict {
                            number,
                            refusal: Some(refusal),
                        },
                    );
                    return if refusal == Refusal::NotAuthority {
                        Err(Fault::Unauthorised)
                    } else {
                        Ok(())
                    };
                }
                self.answer_waiting(host, peer);
            }
            ToServer::Input {
                number,
                rider,
                serial,
                values,
            } => return self.take_input(host, peer, rider, (number, serial), values),
        }
        Ok(())
    }

    fn admit(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        number: u32,
        subject: Name,
        request: Request<Name>,
    ) -> Result<(), Refusal> {
        let kind = if matches!(request, Request::Equip(_)) {
            Kind::Item
        } else {
            Kind::Rider
        };
        let subject = self
            .ledger
            .resolve(host, kind, subject)
            .ok_or(Refusal::InvalidRequest)?;
        if host.controlling_peer(subject) != Some(peer) {
            return Err(Refusal::NotAuthority);
        }
        let request = request
            .renamed(|seat| self.ledger.resolve(host, Kind::Seat, seat)?.seat())
            .ok_or(Refusal::NotAMount)?;
        let waiting = &mut self.guests.entry(peer).or_default().waiting;
        if waiting.len() >= MAX_WAITING {
            return Err(Refusal::Busy);
        }
        waiting.push_back(WaitingRequest {
            number,
            subject,
            request,
            waited: 0.0,
        });
        Ok(())
    }

    /// Answers in order for each subject. One that must wait holds up only its own later requests.
    fn answer_waiting(&mut self, host: &mut impl ServerHost, peer: Peer) {
        let Some(guest) = self
            .guests
            .get_mut(&peer)
            .filter(|guest| !guest.waiting.is_empty())
        else {
            return;
        };
        let mut still_waiting = VecDeque::new();
        let mut held_up = HashSet::new();
        for waiting in std::mem::take(&mut guest.waiting) {
            let is_early = match waiting.subject {
                Handle::Rider(rider) if waiting.request != Request::Cancel => {
                    waiting.waited < LONGEST_WAIT
                        && host.world(|world| world.state(rider).transition().is_some())
                }
                _ => false,
            };
            if is_early || held_up.contains(&waiting.subject) {
                held_up.insert(waiting.subject);
                still_waiting.push_back(waiting);
            } else {
                let is_allowed = host.controlling_peer(waiting.subject) == Some(peer);
                let refusal = if is_allowed {
                    host.act(waiting.subject, waiting.request).err()
                } else {
                    Some(Refusal::NotAuthority)
                };
                self.publish(host);
                self.send(
                    peer,
                    ToClient::Verdict {
                        number: waiting.number,
                        refusal,
                    },
                );
            }
        }
        self.guests.entry(peer).or_default().waiting = still_waiting;
    }

    fn take_input(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        id: NetId,
        (number, serial): (u32, u8),
        values: Vec<(String, f32)>,
    ) -> Result<(), Fault> {
        // Input is sent unreliably, so it is no fault for it to come late or out of order.
        let Some(handle) = self.ledger.still_on_ride(id, serial) else {
            return Ok(());
        };
        let Handle::Rider(rider) = handle else {
            return Err(Fault::Malformed);
        };
        if host.controlling_peer(handle) != Some(peer) {
            return Err(Fault::Unauthorised);
        }
        if self
            .inputs
            .get(&rider)
            .is_none_or(|last| last.0 != peer || last.1 < number)
        {
            self.inputs.insert(rider, (peer, number));
            host.world(|world| {
                world.clear_input(rider);
                for (name, value) in values.into_iter().take(MAX_INPUTS) {
                    world.set_input(rider, &name.into(), value.into());
                }
            });
        }
        Ok(())
    }

    fn subscribe(&mut self, host: &mut impl ServerHost, peer: Peer) {
        if std::mem::replace(
            &mut self.guests.entry(peer).or_default().is_subscribed,
            true,
        ) {
            return;
        }
        self.guests
            .entry(peer)
            .or_default()
            .outbox
            .extend(self.ledger.snapshot(host));
    }

    fn publish(&mut self, host: &mut impl ServerHost) {
        let news = self.ledger.catch_up(host);
        for guest in self.guests.values_mut().filter(|guest| guest.is_subscribed) {
            guest.outbox.extend(news.iter().cloned());
        }
    }

    fn send(&mut self, peer: Peer, message: ToClient) {
        self.guests
            .entry(peer)
            .or_default()
            .outbox
            .push_back(message);
    }
}
