//! The end that predicts: it keeps the server's word on every node, whether or not that node exists
//! here yet, and applies it whenever no request of its own is in the air.

mod binding;
mod showing;

use std::collections::{BTreeMap, HashMap};

use super::aim::AimRounds;
use super::message::{self, Name, NetId, ToClient};
use super::presentation::Lasting;
use super::reconcile::{self, Occasion};
use super::uplink::{Delivery, SECONDS_TO_ANSWER, Uplink};
use super::{
    AimSample, Fault, Handle, Host, Kind, Move, Peer, Request, SERVER, Settings, Spot, Stage,
};
use crate::mount::{Cause, MountId, Refusal, RiderId, SeatId};

pub trait ClientHost: Host {
    /// Starts the server's transition, part-way if time has elapsed. The rider is ready for it.
    fn begin(&mut self, rider: RiderId, motion: &Move<SeatId>);
    /// The rider is already on this route: the server's clip, duration and exit spot win.
    fn amend(&mut self, rider: RiderId, motion: &Move<SeatId>);
    /// Makes the rider walk to a door or wait for one, as `stage` says. It is ready for that, or
    /// is doing so already, and then the server's entry point and ticket win.
    fn wait(&mut self, rider: RiderId, stage: Stage<SeatId>);
    /// The rider is about to be moved to where the server has it, against what this peer showed.
    fn soften(&mut self, rider: RiderId);
    fn put_out(&mut self, rider: RiderId, cause: Cause, spot: Option<Spot>);
    /// The server has ended the rider's get-out from that seat at this spot. This peer may be ahead of it or behind.
    fn land(&mut self, rider: RiderId, seat: SeatId, spot: Spot);
    /// A mount's parent is already set in the world.
    fn set_settings(&mut self, handle: Handle, settings: Settings<MountId>);
    /// The character has held its items since before this peer could know, so they are not drawn again.
    fn skip_draws(&mut self, handle: Handle);
    /// Whether a held-item component is playing an action.
    fn is_acting(&mut self, handle: Handle) -> bool;
    fn refused(&mut self, subject: Handle, request: Request<SeatId>, refusal: Refusal);
}

struct Entry {
    name: (Kind, String),
    handle: Option<Handle>,
    was_bound: bool,
    /// It came in a snapshot or out of hiding, and its settings have yet to be applied.
    is_old: bool,
    settings: Option<Settings<NetId>>,
    ride: Option<Ride>,
    lasting: Lasting,
    aim: Option<(u32, AimSample)>,
}

#[derive(Clone, Copy)]
struct Ride {
    serial: u8,
    stage: Stage<NetId>,
    received_at: f64,
}

struct Prediction {
    number: u32,
    subject: Handle,
    request: Request<SeatId>,
    sent_at: f64,
}

#[derive(Default)]
pub struct Client {
    entries: BTreeMap<NetId, Entry>,
    by_name: HashMap<(Kind, String), NetId>,
    by_handle: HashMap<Handle, NetId>,
    /// Bound since the last update, so whatever mentions them can now be applied.
    newly_bound: Vec<NetId>,
    /// Riders who were moved out of another's way, and are due to be looked at again.
    moved_aside: Vec<RiderId>,
    predictions: Vec<Prediction>,
    /// Predictions about nodes that have no name on the wire, which the next update undoes.
    unsendable: Vec<(Handle, Request<SeatId>)>,
    /// Nodes that wait for the answer to a ping before they are bound.
    doubted: Vec<(Handle, u32)>,
    /// Nodes that were not ready for their lasting cue.
    unshown: Vec<NetId>,
    /// For each node whose last cue was this peer's.
    given: HashMap<(Kind, String), showing::Given>,
    /// The server has had this peer's cues up to this one.
    heard_cue: u32,
    aims: AimRounds<i64>,
    uplink: Uplink,
    now: f64,
    has_heard: bool,
    is_welcomed: bool,
    warned: Vec<Peer>,
}

impl Client {
    /// Call each frame.
    pub fn update(&mut self, host: &mut impl ClientHost, seconds: f32) {
        self.now += f64::from(seconds);
        for (subject, request) in std::mem::take(&mut self.unsendable) {
            self.undo(host, subject, request, Refusal::InvalidRequest);
        }
        while let Some(late) = self
            .predictions
            .first()
            .filter(|oldest| self.now - oldest.sent_at >= SECONDS_TO_ANSWER)
        {
            let number = late.number;
            self.uplink.withdraw(number);
            self.conclude(host, number, Some(Refusal::TimedOut));
            if !self.has_heard {
                self.uplink.discard_unsent();
            }
        }
        if !self.has_heard {
            self.uplink.greet(self.now);
        }
        self.apply_newly_bound(host);
        if !self.doubted.is_empty() {
            self.uplink.ping_again_if_overdue(self.now);
        }
        self.retry_cues(host);
        self.send_input(host);
        self.send_aims();
    }

    fn send_input(&mut self, host: &mut impl ClientHost) {
        let Self {
            uplink,
            entries,
            by_handle,
            predictions,
            now,
            ..
        } = self;
        let is_confirmed = |rider: RiderId| {
            predictions
                .iter()
                .all(|prediction| prediction.subject != Handle::Rider(rider))
        };
        let seated_serial = |id: NetId| {
            let ride = entries.get(&id)?.ride?;
            matches!(ride.stage, Stage::Seated(_)).then_some(ride.serial)
        };
        let ride_of = |rider: RiderId| {
            let id = *by_handle
                .get(&Handle::Rider(rider))
                .filter(|_| is_confirmed(rider))?;
            Some((id, seated_serial(id)?))
        };
        host.world(|world| {
            uplink.send_input(*now, world, ride_of);
            uplink.release_dropped_input(world, |rider, (id, serial)| {
                is_confirmed(rider).then(|| seated_serial(id) == Some(serial))
            });
        });
    }

    pub fn take_packet(&mut self) -> Option<(Delivery, Vec<u8>)> {
        self.uplink.take_packet(self.now)
    }

    /// The server is gone, so nothing in the air will be answered.
    pub fn abandon(&mut self, host: &mut impl ClientHost) {
        while let Some(prediction) = self.predictions.first() {
            self.conclude(host, prediction.number, Some(Refusal::TimedOut));
        }
    }

    /// Sends a request that this peer has already acted on. It changes no ride, so it may run inside a command.
    pub fn predict(
        &mut self,
        host: &mut impl ClientHost,
        subject: Handle,
        request: Request<SeatId>,
    ) {
        let mut name = |handle: Handle| {
            self.by_handle
                .get(&handle)
                .map(|id| Name::Known(*id))
                .or_else(|| host.path_of(handle).map(Name::Path))
        };
        match name(subject).zip(request.clone().renamed(|seat| name(Handle::Seat(seat)))) {
            Some((name, named_request)) => {
                self.predictions.retain(|earlier| {
                    let is_superseded =
                        earlier.subject == subject && request.supersedes(&earlier.request);
                    !(is_superseded && self.uplink.withdraw(earlier.number))
                });
                let number = self.uplink.request(name, named_request);
                self.predictions.push(Prediction {
                    number,
                    subject,
                    request,
                    sent_at: self.now,
                });
            }
            None => self.unsendable.push((subject, request)),
        }
    }

    pub fn input_changed(&mut self, rider: RiderId) {
        self.uplink.mark_input(rider);
    }

    pub fn receive(&mut self, host: &mut impl ClientHost, sender: Peer, packet: &[u8]) {
        match if sender == SERVER {
            message::decode_to_client(packet)
        } else {
            Err(Fault::Unauthorised)
        } {
            Ok(messages) => {
                self.has_heard = true;
                self.apply_newly_bound(host);
                messages
                    .into_iter()
                    .for_each(|message| self.handle(host, message));
            }
            Err(fault) if !self.warned.contains(&sender) => {
                self.warned.push(sender);
                host.warn(sender, fault);
            }
            Err(_) => {}
        }
    }

    fn handle(&mut self, host: &mut impl ClientHost, message: ToClient) {
        match message {
            ToClient::Name { id, kind, path } => self.take_name(host, id, kind, path),
            ToClient::Forget { id } => self.forget(host, id),
            ToClient::Hidden { id } => self.lose_sight_of(host, id),
            ToClient::Heard { number } => self.heard_cue = number,
            ToClient::Shown { id } => {
                self.entries.entry(id).and_modify(|it| it.is_old = true);
                self.newly_bound.push(id);
            }
            ToClient::Aim { id, number, sample } => self.take_aim(host, id, (number, sample)),
            ToClient::Cue {
                id,
                cue,
                age_millis,
            } => self.take_cue(host, id, &cue, f64::from(age_millis) / 1e3),
            ToClient::Landed { id, seat, spot } => {
                if let (Some(Handle::Rider(rider)), Some(Handle::Seat(seat))) =
                    (self.handle_of(id), self.handle_of(seat))
                {
                    host.land(rider, seat, spot);
                }
            }
            ToClient::Settings { id, settings } => {
                let Some(entry) = self.entries.get_mut(&id) else {
                    return;
                };
                entry.settings = Some(settings);
                self.apply_settings(host, id);
            }
            ToClient::Ride { id, serial, stage } => {
                let Some(entry) = self.entries.get_mut(&id) else {
                    return;
                };
                entry.ride = Some(Ride {
                    serial,
                    stage,
                    received_at: self.now,
                });
                if let Some(Handle::Rider(rider)) = entry.handle
                    && !self.newly_bound.contains(&id)
                {
                    self.apply_ride(
                        host,
                        rider,
                        if self.is_welcomed {
                            Occasion::News
                        } else {
                            Occasion::CatchUp
                        },
                    );
                }
            }
            ToClient::ExitBlocked { id } => {
                if let Some(rider) = self.handle_of(id) {
                    host.refused(rider, Request::PLAIN_EXIT, Refusal::ExitBlocked);
                }
            }
            ToClient::GaveUp { id, refusal } => {
                if let Some(subject @ Handle::Rider(rider)) = self.handle_of(id)
                    && host.world(|world| world.state(rider).is_pending())
                {
                    host.refused(subject, Request::Cancel, refusal);
                }
            }
            ToClient::Welcome => self.is_welcomed = true,
            ToClient::Verdict { number, refusal } => {
                self.uplink.answered();
                self.trust_up_to(host, number);
                self.conclude(host, number, refusal);
            }
        }
    }

    fn conclude(&mut self, host: &mut impl ClientHost, number: u32, refusal: Option<Refusal>) {
        let Some(at) = self
            .predictions
            .iter()
            .position(|prediction| prediction.number == number)
        else {
            return;
        };
        let Prediction {
            subject, request, ..
        } = self.predictions.remove(at);
        match refusal {
            Some(refusal) => self.undo(host, subject, request, refusal),
            None => self.apply(host, subject, Occasion::Confirmed),
        }
    }

    fn undo(
        &mut self,
        host: &mut impl ClientHost,
        subject: Handle,
        request: Request<SeatId>,
        refusal: Refusal,
    ) {
        self.apply(host, subject, Occasion::Refused);
        host.refused(subject, request, refusal);
    }

    fn apply(&mut self, host: &mut impl ClientHost, subject: Handle, occasion: Occasion) {
        match (subject, self.by_handle.get(&subject)) {
            (Handle::Rider(rider), _) => self.apply_ride(host, rider, occasion),
            (_, Some(&id)) => self.apply_settings(host, id),
            (_, None) => {}
        }
    }

    fn is_predicting(&self, subject: Handle) -> bool {
        self.predictions
            .iter()
            .any(|prediction| prediction.subject == subject)
    }

    /// The server's settings, but for the values that this peer has asked to change.
    fn as_predicted(&self, handle: Handle, settings: &Settings<NetId>) -> Settings<NetId> {
        (self.predictions.iter())
            .filter(|prediction| prediction.subject == handle)
            .fold(settings.clone(), |settings, it| {
                settings.granting(&it.request)
            })
    }

    fn handle_of(&self, id: NetId) -> Option<Handle> {
        self.entries.get(&id)?.handle
    }

    fn apply_settings(&mut self, host: &mut impl ClientHost, id: NetId) {
        let Some(Entry {
            handle: Some(handle),
            settings: Some(settings),
            ..
        }) = self.entries.get(&id)
        else {
            return;
        };
        let settings = self.as_predicted(*handle, settings).renamed(|parent| {
            match self.handle_of(parent)? {
                Handle::Mount(parent) => Some(parent),
                _ => None,
            }
        });
        match (*handle, &settings) {
            (Handle::Mount(mount), Settings::Mount { parent, .. }) => {
                host.world(|world| world.force_parent(mount, *parent))
            }
            (Handle::Seat(seat), Settings::Seat { is_kept, .. }) => {
                _ = host.world(|world| world.set_kept(seat, *is_kept))
            }
            _ => {}
        }
        let (handle, was_acting) = (*handle, host.is_acting(*handle));
        host.set_settings(handle, settings);
        let is_old = (self.entries.get_mut(&id)).is_some_and(|it| std::mem::take(&mut it.is_old));
        if is_old && !self.is_predicting(handle) {
            host.skip_draws(handle);
        }
        // An action that reached the server after this change goes on there. Any other is about to be stopped.
        if was_acting && !host.is_acting(handle) {
            self.replay_cue(id);
        }
    }

    fn apply_ride(&mut self, host: &mut impl ClientHost, rider: RiderId, occasion: Occasion) {
        let ride = self
            .by_handle
            .get(&Handle::Rider(rider))
            .and_then(|id| self.entries.get(id)?.ride);
        let stage = ride.map(|ride| ride.stage.aged((self.now - ride.received_at) as f32));
        // A seat that this peer cannot see yet leaves the rider on foot until it can.
        let stage = stage
            .and_then(|stage| stage.renamed(|seat| self.handle_of(seat)?.seat()))
            .unwrap_or(Stage::ON_FOOT);
        if self.is_predicting(Handle::Rider(rider)) {
            return;
        }
        // A held clip has ended here if the rider has been out of its seat, though it has not on the server.
        let was_seated = host.world(|world| world.check_seated(rider).is_ok());
        if let Some(&id) = self.by_handle.get(&Handle::Rider(rider))
            && (!was_seated || matches!(occasion, Occasion::Confirmed | Occasion::Refused))
        {
            self.replay_cue(id);
        }
        let moved_aside = reconcile::reconcile(host, rider, stage, occasion);
        self.moved_aside.extend(moved_aside);
        if host.world(|world| world.input(rider).iter().any(|(_, value)| *value != 0.0)) {
            self.uplink.mark_input(rider);
        }
    }
}
