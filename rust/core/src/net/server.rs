//! The end that decides: it answers requests, and tells every client of each change.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::message::{self, MOST_INPUTS, MOST_SERVER_BYTES, Name, NetId, ToClient, ToServer};
use super::{Ask, Fact, Fault, Handle, Host, Kind, Leg, Move, Peer, Stage};
use crate::mount::{Cause, MountId, Refusal, RiderId, SeatId};

/// Packets that a client may send in a second, and in one burst.
const PACKETS_PER_SECOND: f32 = 240.0;
/// A client's transition ends before the server's, by the time that its request took to arrive. So
/// its next request may wait this many seconds for the server's to end before it is refused as busy.
const LONGEST_WAIT: f32 = 2.0;
const MOST_WAITING: usize = 16;

/// Something that happened on the server, in the order that it happened.
#[derive(Clone, Debug)]
pub enum Change {
    /// It is new, or its path has changed.
    Appeared(Handle),
    Removed(Handle),
    Fact(Handle),
    Ride(RiderId, Stage<SeatId>),
}

pub trait ServerHost: Host {
    fn next_change(&mut self) -> Option<Change>;
    fn stage(&mut self, rider: RiderId) -> Stage<SeatId>;
    fn fact(&mut self, handle: Handle) -> Option<Fact<MountId>>;
    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer>;
    /// Checks a client's request by the server's own lights, and carries it out.
    fn act(&mut self, subject: Handle, ask: Ask<SeatId>) -> Result<(), Refusal>;
    fn eject(&mut self, rider: RiderId, cause: Cause);
}

struct Entry {
    handle: Handle,
    path: String,
    fact: Option<Fact<NetId>>,
    stage: Stage<NetId>,
    serial: u8,
}

#[derive(Default)]
struct Guest {
    is_subscribed: bool,
    was_warned: bool,
    /// Packets received and not yet made up for by time.
    debt: f32,
    last_request: u32,
    waiting: VecDeque<Request>,
    outbox: VecDeque<ToClient>,
}

struct Request {
    number: u32,
    subject: Handle,
    ask: Ask<SeatId>,
    waited: f32,
}

#[derive(Default)]
pub struct Server {
    entries: BTreeMap<NetId, Entry>,
    ids: HashMap<Handle, NetId>,
    last_id: u32,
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
            for entry in self.entries.values() {
                if let Handle::Rider(rider) = entry.handle
                    && host.controlling_peer(entry.handle) == Some(peer)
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
            size <= MOST_SERVER_BYTES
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
        if guest.debt >= PACKETS_PER_SECOND {
            return Err(Fault::TooMany);
        }
        guest.debt += 1.0;
        match message::decode_to_server(packet)? {
            ToServer::Hello => self.subscribe(host, peer),
            ToServer::Request {
                number,
                subject,
                ask,
            } => {
                if number <= guest.last_request {
                    return Err(Fault::Stale);
                }
                guest.last_request = number;
                self.subscribe(host, peer);
                if let Err(refusal) = self.admit(host, peer, number, subject, ask) {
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
        ask: Ask<Name>,
    ) -> Result<(), Refusal> {
        let kind = if matches!(ask, Ask::Equip(_)) {
            Kind::Holder
        } else {
            Kind::Rider
        };
        let subject = self
            .resolve(host, kind, subject)
            .ok_or(Refusal::InvalidRequest)?;
        if host.controlling_peer(subject) != Some(peer) {
            return Err(Refusal::NotAuthority);
        }
        let ask = ask
            .renamed(|seat| self.resolve(host, Kind::Seat, seat)?.seat())
            .ok_or(Refusal::NotAMount)?;
        let waiting = &mut self.guests.entry(peer).or_default().waiting;
        if waiting.len() >= MOST_WAITING {
            return Err(Refusal::Busy);
        }
        waiting.push_back(Request {
            number,
            subject,
            ask,
            waited: 0.0,
        });
        Ok(())
    }

    fn resolve(&self, host: &mut impl ServerHost, kind: Kind, name: Name) -> Option<Handle> {
        match name {
            Name::Known(id) => {
                Some(self.entries.get(&id)?.handle).filter(|handle| handle.kind() == kind)
            }
            Name::Path(path) => host.find(kind, &path),
        }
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
        for request in std::mem::take(&mut guest.waiting) {
            let is_early = match request.subject {
                Handle::Rider(rider) if request.ask != Ask::Cancel => {
                    request.waited < LONGEST_WAIT
                        && host.world(|world| world.state(rider).transition().is_some())
                }
                _ => false,
            };
            if is_early || held_up.contains(&request.subject) {
                held_up.insert(request.subject);
                still_waiting.push_back(request);
            } else {
                let is_allowed = host.controlling_peer(request.subject) == Some(peer);
                let refusal = if is_allowed {
                    host.act(request.subject, request.ask).err()
                } else {
                    Some(Refusal::NotAuthority)
                };
                self.publish(host);
                self.send(
                    peer,
                    ToClient::Verdict {
                        number: request.number,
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
        let Some(entry) = self.entries.get(&id).filter(|entry| entry.serial == serial) else {
            return Ok(());
        };
        let Handle::Rider(rider) = entry.handle else {
            return Err(Fault::Malformed);
        };
        if host.controlling_peer(entry.handle) != Some(peer) {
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
                for (name, value) in values.into_iter().take(MOST_INPUTS) {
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
        let (mut names, mut facts, mut rides) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, entry) in &self.entries {
            names.push(ToClient::Name {
                id,
                kind: entry.handle.kind(),
                path: entry.path.clone(),
            });
            facts.extend(entry.fact.clone().map(|fact| ToClient::Fact { id, fact }));
            if let Handle::Rider(rider) = entry.handle {
                let stage = self.numbered(host.stage(rider)).unwrap_or(Stage::ON_FOOT);
                rides.push(ToClient::Ride {
                    id,
                    serial: entry.serial,
                    stage,
                });
            }
        }
        let snapshot = names
            .into_iter()
            .chain(facts)
            .chain(rides)
            .chain([ToClient::Welcome]);
        self.guests.entry(peer).or_default().outbox.extend(snapshot);
    }

    fn publish(&mut self, host: &mut impl ServerHost) {
        while let Some(change) = host.next_change() {
            match change {
                Change::Appeared(handle) => _ = self.introduce(host, handle),
                Change::Removed(handle) => {
                    if let Some(id) = self.ids.remove(&handle) {
                        self.entries.remove(&id);
                        self.broadcast(&ToClient::Forget { id });
                    }
                }
                Change::Fact(handle) => self.publish_fact(host, handle),
                Change::Ride(rider, stage) => self.publish_ride(host, rider, stage),
            }
        }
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
            fact: None,
            stage: Stage::ON_FOOT,
            serial: 0,
        });
        if entry.path != path {
            entry.path.clone_from(&path);
            self.broadcast(&ToClient::Name {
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
        self.publish_fact(host, handle);
        if let (Handle::Rider(rider), true) = (handle, is_new) {
            let stage = host.stage(rider);
            self.publish_ride(host, rider, stage);
        }
        Some(())
    }

    fn publish_fact(&mut self, host: &mut impl ServerHost, handle: Handle) {
        let Some((id, fact)) = self.ids.get(&handle).copied().zip(host.fact(handle)) else {
            return;
        };
        let fact = fact.renamed(|parent| self.id_of(host, Handle::Mount(parent)));
        if let Some(entry) = self
            .entries
            .get_mut(&id)
            .filter(|entry| entry.fact.as_ref() != Some(&fact))
        {
            entry.fact = Some(fact.clone());
            self.broadcast(&ToClient::Fact { id, fact });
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
            self.broadcast(&ToClient::Ride { id, serial, stage });
        }
    }

    fn numbered(&self, stage: Stage<SeatId>) -> Option<Stage<NetId>> {
        stage.renamed(|seat| self.ids.get(&Handle::Seat(seat)).copied())
    }

    fn broadcast(&mut self, message: &ToClient) {
        let subscribed = self.guests.values_mut().filter(|guest| guest.is_subscribed);
        subscribed.for_each(|guest| guest.outbox.push_back(message.clone()));
    }

    fn send(&mut self, peer: Peer, message: ToClient) {
        self.guests
            .entry(peer)
            .or_default()
            .outbox
            .push_back(message);
    }
}
