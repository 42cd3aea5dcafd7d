//! What the server has yet to send to one client. A fact that waits here gives way to a newer one.

use std::collections::{HashMap, VecDeque};

use super::message::{self, MAX_SERVER_BYTES, NetId, ToClient};
use super::{Cue, Peer, Settings};

/// The protocol's version and the number of messages.
const HEADER_BYTES: usize = 4;
/// Behind this many messages, a kick would come too late to mean anything, and only a node's last cue is kept.
const LONG_BACKLOG: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Name(NetId),
    Settings(NetId),
    Ride(NetId),
    Aim(NetId),
    Cue(NetId),
}

impl Topic {
    fn of(message: &ToClient) -> Option<Self> {
        match *message {
            ToClient::Name { id, .. } => Some(Self::Name(id)),
            ToClient::Settings { id, .. } => Some(Self::Settings(id)),
            ToClient::Ride { id, .. } => Some(Self::Ride(id)),
            ToClient::Aim { id, .. } => Some(Self::Aim(id)),
            ToClient::Cue { id, ref cue, .. } if cue.replaces_last() => Some(Self::Cue(id)),
            _ => None,
        }
    }
}

/// A message's place is the number of messages that were ever queued before it.
#[derive(Default)]
pub struct Outbox {
    /// A message that was dropped leaves a gap, so that the others keep their places.
    queue: VecDeque<Option<ToClient>>,
    first_place: usize,
    /// The place of the newest waiting message on each topic.
    places: HashMap<Topic, usize>,
    /// Messages before this place have missed the frame that they were made in.
    overdue_before: usize,
    last_verdict: usize,
    /// Changes of authority that go ahead of a backlog, since Godot's synchronizers do not wait for them.
    handovers: VecDeque<ToClient>,
    borrowers: HashMap<NetId, Peer>,
    bytes_this_frame: usize,
    is_behind: bool,
}

impl Outbox {
    pub fn push(&mut self, message: ToClient) {
        let is_backed_up = self.queue.len() > LONG_BACKLOG;
        match message {
            ToClient::Cue {
                cue: Cue::Kick(_), ..
            } if is_backed_up => return,
            ToClient::Cue { id, .. } if is_backed_up => self.drop_waiting(Topic::Cue(id)),
            // An equip must not overtake an action, nor what follows a hiding the word of it.
            ToClient::Cue { id, .. } => {
                self.keep_order(&[Topic::Settings(id), Topic::Ride(id), Topic::Cue(id)])
            }
            ToClient::Hidden { id } => self.keep_order(&[
                Topic::Name(id),
                Topic::Settings(id),
                Topic::Ride(id),
                Topic::Aim(id),
            ]),
            _ => {}
        }
        let topic = Topic::of(&message);
        if self.is_handover(&message) && self.is_behind && !self.is_name_waiting(&message) {
            topic.inspect(|topic| self.drop_waiting(*topic));
            return self.handovers.push_back(message);
        }
        if let Some(&place) = topic.and_then(|topic| self.places.get(&topic)) {
            let is_ride = matches!(message, ToClient::Ride { .. });
            // A name or a setting takes the old one's place, unless it would overtake a name that it needs.
            if !is_ride && !parent_in(&message).is_some_and(|parent| self.awaits_name(parent)) {
                self.queue[place - self.first_place] = Some(message);
                return;
            }
            // Each step of a ride has signals, so only an overdue one is dropped. A verdict needs what precedes it.
            if is_ride && (self.last_verdict..self.overdue_before).contains(&place) {
                self.queue[place - self.first_place] = None;
            }
        }
        let place = self.end_place();
        if let Some(topic) = topic {
            self.places.insert(topic, place);
        } else if matches!(message, ToClient::Verdict { .. }) {
            self.last_verdict = place;
        }
        self.queue.push_back(Some(message));
    }

    /// As many messages as fit in what is left of this frame's bytes.
    pub fn take_packet(&mut self) -> Option<Vec<u8>> {
        let mut messages = Vec::new();
        let mut size = HEADER_BYTES;
        let mut fits = |message: &ToClient, room: usize| {
            size += message::encoded_size(message);
            size <= room
        };
        while (self.handovers.front()).is_some_and(|message| fits(message, MAX_SERVER_BYTES)) {
            messages.extend(self.handovers.pop_front());
        }
        let room = MAX_SERVER_BYTES.saturating_sub(self.bytes_this_frame);
        while (self.queue.front()).is_some_and(|next| next.as_ref().is_none_or(|it| fits(it, room)))
        {
            messages.extend(self.pop());
        }
        self.is_behind = !self.queue.is_empty();
        let packet = (!messages.is_empty()).then(|| message::encode(&messages))?;
        self.bytes_this_frame += packet.len();
        Some(packet)
    }

    pub fn end_frame(&mut self) {
        self.bytes_this_frame = 0;
        self.overdue_before = self.end_place();
    }

    fn drop_waiting(&mut self, topic: Topic) {
        if let Some(place) = self.places.remove(&topic) {
            self.queue[place - self.first_place] = None;
        }
    }

    /// What waits on these topics no longer gives way to newer messages.
    fn keep_order(&mut self, topics: &[Topic]) {
        for topic in topics {
            self.places.remove(topic);
        }
    }

    fn end_place(&self) -> usize {
        self.first_place + self.queue.len()
    }

    fn pop(&mut self) -> Option<ToClient> {
        let message = self.queue.pop_front()?;
        if let Some(topic) = message.as_ref().and_then(Topic::of)
            && self.places.get(&topic) == Some(&self.first_place)
        {
            self.places.remove(&topic);
        }
        self.first_place += 1;
        message
    }

    /// Records who has borrowed a mount, and tells whether that is new.
    fn is_handover(&mut self, message: &ToClient) -> bool {
        match *message {
            ToClient::Settings {
                id,
                settings: Settings::Mount { authority, .. },
            } => match authority {
                Some(peer) => self.borrowers.insert(id, peer) != authority,
                None => self.borrowers.remove(&id).is_some(),
            },
            ToClient::Forget { id } | ToClient::Hidden { id } => {
                self.borrowers.remove(&id);
                false
            }
            _ => false,
        }
    }

    fn awaits_name(&self, id: NetId) -> bool {
        self.places.contains_key(&Topic::Name(id))
    }

    fn is_name_waiting(&self, message: &ToClient) -> bool {
        matches!(*message, ToClient::Settings { id, .. } if self.awaits_name(id))
            || parent_in(message).is_some_and(|parent| self.awaits_name(parent))
    }
}

fn parent_in(message: &ToClient) -> Option<NetId> {
    match message {
        ToClient::Settings {
            settings: Settings::Mount { parent, .. },
            ..
        } => *parent,
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{Kind, Stage, decode_to_client};

    fn mount(id: u32, parent: Option<u32>, authority: Option<Peer>) -> ToClient {
        ToClient::Settings {
            id: NetId(id),
            settings: Settings::Mount {
                parent: parent.map(NetId),
                locked: false,
                tags: vec!["x".repeat(50)],
                authority,
            },
        }
    }

    fn ride(serial: u8) -> ToClient {
        ToClient::Ride {
            id: NetId(1),
            serial,
            stage: Stage::ON_FOOT,
        }
    }

    fn take(outbox: &mut Outbox) -> Vec<ToClient> {
        let packet = outbox.take_packet();
        packet.map_or(Vec::new(), |packet| decode_to_client(&packet).unwrap())
    }

    #[test]
    fn a_setting_replaces_a_waiting_one_but_never_overtakes_a_name_that_it_needs() {
        let name = ToClient::Name {
            id: NetId(9),
            kind: Kind::Mount,
            path: "Truck".into(),
        };
        let mut outbox = Outbox::default();
        let (newer, linked) = (mount(1, Some(3), None), mount(1, Some(9), None));
        for message in [&mount(1, Some(2), None), &name, &newer, &linked] {
            outbox.push(message.clone());
        }
        assert_eq!(take(&mut outbox), [newer, name, linked]);
    }

    #[test]
    fn only_an_overdue_ride_that_no_verdict_follows_is_dropped() {
        let verdict = ToClient::Verdict {
            number: 1,
            refusal: None,
        };
        let mut outbox = Outbox::default();
        outbox.push(ride(1));
        outbox.push(verdict.clone());
        for serial in [2, 3] {
            outbox.end_frame();
            outbox.push(ride(serial));
        }
        outbox.push(ride(4));
        assert_eq!(take(&mut outbox), [ride(1), verdict, ride(3), ride(4)]);
    }

    #[test]
    fn a_setting_never_overtakes_a_cue_or_a_hiding() {
        let (id, cue) = (NetId(1), Cue::StopAction);
        for between in [
            ToClient::Cue {
                id,
                cue,
                age_millis: 0,
            },
            ToClient::Hidden { id },
        ] {
            let messages = [mount(1, None, None), between, mount(1, Some(2), None)];
            let mut outbox = Outbox::default();
            messages.iter().for_each(|it| outbox.push(it.clone()));
            assert_eq!(take(&mut outbox), messages);
        }
    }

    #[test]
    fn a_flood_of_cues_and_settings_leaves_a_bounded_backlog_that_ends_with_the_last() {
        let cue = |cue, age_millis| ToClient::Cue {
            id: NetId(1),
            cue,
            age_millis,
        };
        let mut outbox = Outbox::default();
        for round in 0..20_000 {
            outbox.push(mount(1, Some(round), None));
            outbox.push(cue(Cue::StopAction, round));
            outbox.push(cue(Cue::Kick(1.0), round));
        }
        let waiting: Vec<_> =
            std::iter::from_fn(|| (!outbox.queue.is_empty()).then(|| outbox.pop()))
                .flatten()
                .collect();
        assert!(waiting.len() < LONG_BACKLOG + 4);
        assert!(waiting.contains(&mount(1, Some(19_999), None)));
        assert_eq!(waiting.last(), Some(&cue(Cue::StopAction, 19_999)));
    }

    #[test]
    fn a_frame_has_a_budget_that_only_a_handover_passes() {
        let mut outbox = Outbox::default();
        (0..400).for_each(|id| outbox.push(mount(id, None, None)));
        let first = take(&mut outbox).len();
        assert_eq!(take(&mut outbox), []);
        outbox.push(mount(399, None, Some(2)));
        assert_eq!(take(&mut outbox), [mount(399, None, Some(2))]);
        outbox.end_frame();
        assert_eq!(first + take(&mut outbox).len(), 399);
    }
}
