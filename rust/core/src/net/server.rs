//! The end that decides: it answers requests, and tells every client of each change.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::ledger::Ledger;
use super::message::{self, MAX_INPUTS, Name, NetId, PACKETS_PER_SECOND, ToClient, ToServer};
use super::outbox::Outbox;
use super::{Change, Fault, Handle, Host, Kind, Peer, Request, Settings, Stage};
use crate::mount::{Cause, MountId, Refusal, RiderId, SeatId};

/// Input may burst further. After a stall it all arrives at once, and dropping the last would leave the throttle stuck.
const INPUT_BURST: f32 = 10.0 * PACKETS_PER_SECOND;
/// A client's transition ends before the server's, by the time that its request took to arrive. So
/// its next request may wait this many seconds for the server's to end before it is refused as busy.
const LONGEST_WAIT: f32 = 2.0;
/// More than a client leaves unanswered.
const MAX_WAITING: usize = 128;
/// A node that changes more often than this in one frame has only its last state sent after that.
const EARLY_CHANGES_PER_NODE: u32 = 8;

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
    /// The same for driver input, which must not use up the share of requests.
    input_debt: f32,
    last_request: u32,
    waiting: VecDeque<WaitingRequest>,
    outbox: Outbox,
    has_early_news: bool,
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
    changes_this_frame: HashMap<NetId, u32>,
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
                is_in_force && world.can_give_input(*rider)
            })
        });
        self.publish(host);
        for &peer in peers {
            let guest = self.guests.entry(peer).or_default();
            guest.debt = (guest.debt - seconds * PACKETS_PER_SECOND).max(0.0);
            guest.input_debt = (guest.input_debt - seconds * PACKETS_PER_SECOND).max(0.0);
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

    pub fn has_early_news(&self) -> bool {
        self.guests.values().any(|guest| guest.has_early_news)
    }

    /// A packet to send reliably before the frame ends, so that it stays ahead of the game's next RPC.
    pub fn take_early_packet(&mut self, peer: Peer) -> Option<Vec<u8>> {
        let guest = self.guests.get_mut(&peer)?;
        std::mem::take(&mut guest.has_early_news).then(|| guest.outbox.take_packet())?
    }

    /// The frame's last packet for the peer, to be sent reliably. A frame's packets share one
    /// packet's size limit, which paces a large snapshot.
    pub fn take_packet(&mut self, peer: Peer) -> Option<Vec<u8>> {
        self.changes_this_frame.clear();
        let outbox = &mut self.guests.get_mut(&peer)?.outbox;
        let packet = outbox.take_packet();
        outbox.end_frame();
        packet
    }

    fn handle(
        &mut self,
        host: &mut impl ServerHost,
        peer: Peer,
        packet: &[u8],
    ) -> Result<(), Fault> {
        let guest = self.guests.entry(peer).or_default();
        let message = message::decode_to_server(packet);
        let (debt, burst) = match message {
            Ok(ToServer::Input { .. }) => (&mut guest.input_debt, INPUT_BURST),
            _ => (&mut guest.debt, PACKETS_PER_SECOND),
        };
        if *debt >= burst {
            return Err(Fault::TooMany);
        }
        *debt += 1.0;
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
        for message in self.ledger.snapshot(host) {
            self.send(peer, message);
        }
    }

    /// Queues the host's changes for every client. It changes no ride, so it may run inside a command.
    pub fn publish(&mut self, host: &mut impl ServerHost) {
        for message in self.ledger.catch_up(host) {
            let is_early = match message {
                ToClient::Settings { id, .. } if !self.guests.is_empty() => {
                    let changes = self.changes_this_frame.entry(id).or_default();
                    *changes += 1;
                    *changes <= EARLY_CHANGES_PER_NODE
                }
                _ => true,
            };
            for guest in self.guests.values_mut().filter(|guest| guest.is_subscribed) {
                guest.outbox.push(message.clone());
                guest.has_early_news |= is_early;
            }
        }
    }

    fn send(&mut self, peer: Peer, message: ToClient) {
        let guest = self.guests.entry(peer).or_default();
        guest.outbox.push(message);
        guest.has_early_news = true;
    }
}
