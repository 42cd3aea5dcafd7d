//! The end that decides: it answers requests, and tells every client of each change.

mod audience;
mod relay;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::aim::AimRounds;
use super::kept_seats::KeptSeats;
use super::ledger::Ledger;
use super::message::{self, MAX_INPUTS, Name, NetId, PACKETS_PER_SECOND, ToClient, ToServer};
use super::outbox::Outbox;
use super::{Change, Cue, Fault, Handle, Host, Kind, Peer, Player, Request, Settings, Stage};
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
    fn players(&mut self) -> Vec<Player>;
    /// How many seconds the seat waits for a player who has left.
    fn seat_hold_time(&mut self, seat: SeatId) -> f32;
    /// Seats a player who has come back, at once. One that rides elsewhere by now stays there.
    fn seat_again(&mut self, rider: RiderId, seat: SeatId);
    /// Asked only of a server that follows visibility.
    fn is_shown(&mut self, handle: Handle, peer: Peer) -> bool;
}

#[derive(Default)]
struct Guest {
    is_subscribed: bool,
    was_warned: bool,
    /// Packets received and not yet made up for by time.
    debt: f32,
    /// The same for driver input and aims, which must not use up the share of requests.
    input_debt: f32,
    last_request: u32,
    waiting: VecDeque<WaitingRequest>,
    outbox: Outbox,
    has_early_news: bool,
    /// The only nodes that it hears of. `None` is all of them.
    shown: Option<HashSet<NetId>>,
    /// To be sent unreliably.
    aims: Vec<ToClient>,
    /// The number of its last cue, until it is told that the cue has come.
    heard_cue: Option<u32>,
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
    aims: AimRounds<NetId>,
    /// Nodes that were not ready for a client's action here.
    unshown: Vec<NetId>,
    kept_seats: KeptSeats,
    follows_visibility: bool,
    /// The newest node whose name has gone out.
    last_named: NetId,
}

impl Server {
    /// Call each frame with the peers that are connected. One that is gone, for whatever reason, loses its seats.
    pub fn update(&mut self, host: &mut impl ServerHost, peers: &[Peer], seconds: f32) {
        self.ledger.now += f64::from(seconds);
        let gone: Vec<Peer> = self
            .guests
            .keys()
            .filter(|peer| !peers.contains(peer))
            .copied()
            .collect();
        for peer in gone {
            self.guests.remove(&peer);
            self.kept_seats.peer_left(host, peer);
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
        for seat in self.kept_seats.update(host, peers, seconds) {
            self.ledger.publish_settings(host, Handle::Seat(seat));
        }
        self.publish(host);
        self.retry_cues(host);
        self.send_aims(host);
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
            Ok(ToServer::Input { .. } | ToServer::Aim { .. }) => {
                (&mut guest.input_debt, INPUT_BURST)
            }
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
            ToServer::Aim { id, number, sample } => {
                return self.take_aim(host, peer, (id, number), sample);
            }
            ToServer::Cue {
                number,
                subject,
                cue,
            } => {
                self.subscribe(host, peer);
                return self.take_cue(host, peer, (subject, number), cue);
            }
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
        let subject = self
            .ledger
            .resolve(host, request.subject_kind(), subject)
            .ok_or(Refusal::InvalidRequest)?;
        if host.controlling_peer(subject) != Some(peer) {
            return Err(Refusal::NotAuthority);
        }
        // The peer may have been given the node a moment ago, which tells nobody.
        let id = self.ledger.known_id(subject);
        self.reveal(host, id.as_slice());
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
                let id = self.ledger.known_id(waiting.subject);
                // The client has cut its action short, whatever the request changes here.
                if let Some(id) = id.filter(|id| self.ledger.lasting_cue(*id).is_some())
                    && is_allowed
                    && waiting.request.ends_action()
                {
                    self.ledger.lapse(id);
                    host.perform(waiting.subject, &Cue::StopAction, 0.0);
                }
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

    /// Queues the host's changes for every client. It changes no ride, so it may run inside a command.
    pub fn publish(&mut self, host: &mut impl ServerHost) {
        let (news, reviews) = (self.ledger.catch_up(host), self.ledger.take_reviews());
        if news.is_empty() && reviews.is_empty() {
            return;
        }
        self.hide(host, &reviews);
        for message in news {
            let is_early = match message {
                ToClient::Settings { id, .. } if !self.guests.is_empty() => {
                    let changes = self.changes_this_frame.entry(id).or_default();
                    *changes += 1;
                    *changes <= EARLY_CHANGES_PER_NODE
                }
                _ => true,
            };
            if let ToClient::Cue { id, cue, .. } = &message
                && cue.replaces_last()
            {
                self.unshown.retain(|other| other != id);
            }
            self.broadcast(host, &message, None, is_early);
        }
        self.reveal(host, &reviews);
    }

    fn send(&mut self, peer: Peer, message: ToClient) {
        self.guests.entry(peer).or_default().tell(message);
    }
}
