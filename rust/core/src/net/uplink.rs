//! What a client sends, and when: greetings, numbered requests and driver input.

use std::collections::{BTreeMap, VecDeque};

use super::message::{self, MAX_INPUTS, MAX_TAG_BYTES, Name, NetId, PACKETS_PER_SECOND, ToServer};
use super::{AimSample, Cue, Request};
use crate::mount::{RiderId, World};

/// The server's end may not exist yet when the first greeting arrives.
const SECONDS_BETWEEN_HELLOS: f64 = 1.0;
const SECONDS_BETWEEN_PINGS: f64 = 2.0;
/// A little under a sixtieth, so that a 60 Hz game sends in every frame.
const SECONDS_BETWEEN_INPUTS: f64 = 0.016;
/// Under the server's limit, since the two clocks differ.
const SENDS_PER_SECOND: f64 = PACKETS_PER_SECOND as f64 * 0.8;
/// A stall delivers the unanswered requests all at once, and a burst may follow. Together they
/// stay within the burst that the server allows.
const BURST: f64 = 100.0;
const MAX_UNANSWERED: usize = 100;
/// Behind this many packets, a cue would come over a second late.
const MAX_BEFORE_CUE: usize = 256;
pub const SECONDS_TO_ANSWER: f64 = 5.0;

/// Keeps one kind of packet under the server's rate limit.
#[derive(Default)]
struct Pace {
    /// When all that has been sent would have left at the steady rate.
    clear_at: f64,
}

impl Pace {
    /// Counts one packet, if it may go now.
    fn admits(&mut self, now: f64) -> bool {
        let has_room = (self.clear_at - now) * SENDS_PER_SECOND < BURST;
        if has_room {
            self.clear_at = self.clear_at.max(now) + 1.0 / SENDS_PER_SECOND;
        }
        has_room
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    Reliable,
    Unreliable,
}

#[derive(Default)]
pub struct Uplink {
    /// Greetings, requests, cues and pings, which wait here while they are over the rate.
    outbox: VecDeque<ToServer>,
    request_pace: Pace,
    /// When each request or ping that has no verdict yet was sent.
    unanswered: VecDeque<f64>,
    inputs: VecDeque<(Delivery, Vec<u8>)>,
    input_pace: Pace,
    /// Drivers take turns while there are too many for the rate, starting with this one.
    next_driver: Option<RiderId>,
    last_request: u32,
    last_input: u32,
    last_cue: u32,
    last_ping: Option<(u32, f64)>,
    next_hello_at: f64,
    next_input_at: f64,
    /// Drivers whose input the server lacks, and whether it has changed since it was last sent.
    unsent: BTreeMap<RiderId, bool>,
    /// Drivers whose last input was not all zero, with the ride that it was sent for.
    held_down: BTreeMap<RiderId, (NetId, u8)>,
}

impl Uplink {
    pub fn take_packet(&mut self, now: f64) -> Option<(Delivery, Vec<u8>)> {
        self.take_request(now).or_else(|| self.inputs.pop_front())
    }

    fn take_request(&mut self, now: f64) -> Option<(Delivery, Vec<u8>)> {
        while (self.unanswered.front()).is_some_and(|sent_at| now - sent_at >= SECONDS_TO_ANSWER) {
            self.unanswered.pop_front();
        }
        let may_go = !self.outbox.is_empty()
            && self.unanswered.len() < MAX_UNANSWERED
            && self.request_pace.admits(now);
        let message = may_go.then(|| self.outbox.pop_front())??;
        if !matches!(message, ToServer::Hello | ToServer::Cue { .. }) {
            self.unanswered.push_back(now);
        }
        Some((Delivery::Reliable, message::encode(&message)))
    }

    /// A verdict has come.
    pub fn answered(&mut self) {
        self.unanswered.pop_front();
    }

    /// Takes a request back. Returns false if it has been sent.
    pub fn withdraw(&mut self, unwanted: u32) -> bool {
        let is_it = |message: &ToServer| matches!(message, ToServer::Request { number, .. } if *number == unwanted);
        let place = self.outbox.iter().position(is_it);
        place.and_then(|place| self.outbox.remove(place)).is_some()
    }

    /// For requests that have timed out before the connection was even made.
    pub fn discard_unsent(&mut self) {
        self.outbox.clear();
    }

    pub fn greet(&mut self, now: f64) {
        if now >= self.next_hello_at && self.outbox.is_empty() {
            self.next_hello_at = now + SECONDS_BETWEEN_HELLOS;
            self.outbox.push_back(ToServer::Hello);
        }
    }

    /// Returns the number that the verdict will carry.
    pub fn request(&mut self, subject: Name, request: Request<Name>) -> u32 {
        self.last_request += 1;
        self.outbox.push_back(ToServer::Request {
            number: self.last_request,
            subject,
            request,
        });
        self.last_request
    }

    /// Returns the cue's number. In a long queue a kick is dropped, and another cue takes the place of older ones.
    pub fn cue(&mut self, subject: Name, cue: Cue) -> u32 {
        let is_backed_up = self.outbox.len() >= MAX_BEFORE_CUE;
        if is_backed_up && !cue.replaces_last() {
            return self.last_cue;
        }
        if is_backed_up {
            self.outbox.retain(
                |it| !matches!(it, ToServer::Cue { subject: other, .. } if *other == subject),
            );
        }
        self.last_cue += u32::from(cue.replaces_last());
        let number = self.last_cue;
        self.outbox.push_back(ToServer::Cue {
            number,
            subject,
            cue,
        });
        number
    }

    /// Aims share the rate of driver input. Returns false if there is no room for this one.
    pub fn aim(
        &mut self,
        now: f64,
        delivery: Delivery,
        (id, number): (NetId, u32),
        sample: AimSample,
    ) -> bool {
        let has_room = self.input_pace.admits(now);
        if has_room {
            let aim = ToServer::Aim { id, number, sample };
            self.inputs.push_back((delivery, message::encode(&aim)));
        }
        has_room
    }

    /// Returns the number that the answer will carry. Pings at one moment are one ping.
    pub fn ping(&mut self, now: f64) -> u32 {
        if self.last_ping.is_none_or(|(_, sent_at)| sent_at < now) {
            self.last_request += 1;
            self.last_ping = Some((self.last_request, now));
            self.outbox.push_back(ToServer::Ping {
                number: self.last_request,
            });
        }
        self.last_ping.map_or(0, |(number, _)| number)
    }

    /// The server drops a ping that is over its rate limit.
    pub fn ping_again_if_overdue(&mut self, now: f64) {
        if self
            .last_ping
            .is_some_and(|(_, sent_at)| now - sent_at > SECONDS_BETWEEN_PINGS)
        {
            self.ping(now);
        }
    }

    pub fn mark_input(&mut self, rider: RiderId) {
        self.unsent.insert(rider, true);
    }

    /// Tells the server of input that was dropped here, such as by a prediction that was then undone.
    ///
    /// `is_current` tells whether the server still has that ride, or is `None` while that is in doubt.
    pub fn release_dropped_input(
        &mut self,
        world: &World,
        is_current: impl Fn(RiderId, (NetId, u8)) -> Option<bool>,
    ) {
        let is_over = |rider: &RiderId, ride: &mut (NetId, u8)| {
            world.input(*rider).iter().all(|(_, value)| *value == 0.0)
                && !self.unsent.contains_key(rider)
                && is_current(*rider, *ride).is_some()
        };
        let dropped: Vec<_> = self.held_down.extract_if(.., is_over).collect();
        for (_, (id, serial)) in dropped
            .into_iter()
            .filter(|(rider, ride)| is_current(*rider, *ride) == Some(true))
        {
            self.push_input(Delivery::Reliable, (id, serial), Vec::new());
        }
    }

    /// Input that keeps changing goes unreliably, since the next will replace it. When it comes to
    /// rest it goes once more, reliably, and after that nothing is sent.
    ///
    /// `ride_of` gives the rider's number and serial, if the server has it seated.
    pub fn send_input(
        &mut self,
        now: f64,
        world: &World,
        ride_of: impl Fn(RiderId) -> Option<(NetId, u8)>,
    ) {
        if self.unsent.is_empty() || now < self.next_input_at {
            return;
        }
        self.next_input_at = now + SECONDS_BETWEEN_INPUTS;
        let mut earlier = std::mem::take(&mut self.unsent);
        let later = self.next_driver.take().map(|next| earlier.split_off(&next));
        for (rider, has_changed) in later.into_iter().flatten().chain(earlier) {
            let Some((id, serial)) = ride_of(rider).filter(|_| world.can_give_input(rider)) else {
                continue;
            };
            if !self.input_pace.admits(now) {
                self.next_driver.get_or_insert(rider);
                self.unsent.insert(rider, has_changed);
                continue;
            }
            let sendable = world
                .input(rider)
                .iter()
                .filter(|(name, value)| name.len() <= MAX_TAG_BYTES && *value != 0.0);
            let clamped = |value: f64| (value as f32).clamp(f32::MIN, f32::MAX);
            let values = sendable
                .take(MAX_INPUTS)
                .map(|(name, value)| (name.to_string(), clamped(*value)))
                .collect::<Vec<_>>();
            if !values.is_empty() {
                self.held_down.insert(rider, (id, serial));
            } else if !has_changed {
                self.held_down.remove(&rider);
            }
            let delivery = if has_changed {
                Delivery::Unreliable
            } else {
                Delivery::Reliable
            };
            self.push_input(delivery, (id, serial), values);
            if has_changed {
                self.unsent.insert(rider, false);
            }
        }
    }

    fn push_input(
        &mut self,
        delivery: Delivery,
        (rider, serial): (NetId, u8),
        values: Vec<(String, f32)>,
    ) {
        self.last_input += 1;
        let input = ToServer::Input {
            number: self.last_input,
            rider,
            serial,
            values,
        };
        self.inputs.push_back((delivery, message::encode(&input)));
    }
}
