//! The end that predicts: it keeps the server's word on every node, whether or not that node exists
//! here yet, and applies it whenever no request of its own is in the air.

use std::collections::{BTreeMap, HashMap};

use super::message::{self, Name, NetId, ToClient};
use super::reconcile::{self, Occasion};
use super::uplink::{Delivery, SECONDS_TO_ANSWER, Uplink};
use super::{Fault, Handle, Host, Kind, Move, Peer, Request, SERVER, Settings, Spot, Stage};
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
    /// A mount's parent is already set in the world.
    fn set_settings(&mut self, handle: Handle, settings: Settings<MountId>);
    fn refused(&mut self, subject: Handle, request: Request<SeatId>, refusal: Refusal);
}

struct Entry {
    name: (Kind, String),
    handle: Option<Handle>,
    was_bound: bool,
    settings: Option<Settings<NetId>>,
    ride: Option<Ride>,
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
        self.send_input(host);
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
                if matches!(request, Request::Equip(_)) {
                    // An equip that has not left yet is superseded by this one.
                    self.predictions.retain(|earlier| {
                        earlier.subject != subject || !self.uplink.withdraw(earlier.number)
                    });
                }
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

    fn id_at_path_of(&self, host: &mut impl ClientHost, handle: Handle) -> Option<NetId> {
        self.by_name
            .get(&(handle.kind(), host.path_of(handle)?))
            .copied()
    }

    fn trust_up_to(&mut self, host: &mut impl ClientHost, answered: u32) {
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

    pub fn removed(&mut self, handle: Handle) {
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
            ToClient::Name { id, kind, path } => {
                let found = host.find(kind, &path);
                let entry = self.entries.entry(id).or_insert(Entry {
                    name: (kind, path.clone()),
                    handle: None,
                    was_bound: false,
                    settings: None,
                    ride: None,
                });
                let old_name = std::mem::replace(&mut entry.name, (kind, path.clone()));
                let is_new = entry.settings.is_none();
                self.unname(id, &old_name);
                self.by_name.insert((kind, path), id);
                if let Some(handle) = found {
                    self.bind(id, handle);
                    // Nothing can mention a node before its name has come.
                    self.newly_bound.pop_if(|bound| is_new && *bound == id);
                }
            }
            ToClient::Forget { id } => {
                self.end_loan(host, id);
                let Some(entry) = self.entries.remove(&id) else {
                    return;
                };
                self.unname(id, &entry.name);
                entry.handle.map(|handle| self.by_handle.remove(&handle));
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
                if let Some(Handle::Rider(rider)) = entry.handle {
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

    fn apply_newly_bound(&mut self, host: &mut impl ClientHost) {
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
        let settings = settings
            .clone()
            .renamed(|parent| match self.handle_of(parent)? {
                Handle::Mount(parent) => Some(parent),
                _ => None,
            });
        match (*handle, &settings) {
            (Handle::Item(_), _) if self.is_predicting(*handle) => return,
            (Handle::Mount(mount), Settings::Mount { parent, .. }) => {
                host.world(|world| world.force_parent(mount, *parent))
            }
            _ => {}
        }
        host.set_settings(*handle, settings);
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
        let moved_aside = reconcile::reconcile(host, rider, stage, occasion);
        self.moved_aside.extend(moved_aside);
        if host.world(|world| world.input(rider).iter().any(|(_, value)| *value != 0.0)) {
            self.uplink.mark_input(rider);
        }
    }
}
