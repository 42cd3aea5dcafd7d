//! Keeps back the events that riders on a manual clock cause, until a frame is drawn.

use std::collections::BTreeMap;

use slotmap::SecondaryMap;

use super::story::{Counts, Story};
use crate::mount::{DoorId, Event, MountId, Refusal, RiderId, RiderState, SeatId, World};
use crate::rigid::Rigid;

/// A thing that several riders can change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shared {
    Door(DoorId),
    SeatDoor(SeatId),
    Driver(MountId),
}

#[derive(Default)]
pub struct Announcer {
    /// One for each rider on a manual clock, with whether it is in `changed`.
    stories: SecondaryMap<RiderId, (Story, bool)>,
    changed: Vec<RiderId>,
    /// The event that scripts last heard, or could have, and the latest one.
    shared: BTreeMap<Shared, (Event, Event)>,
    /// The last driver of each mount, announced or not.
    drivers: SecondaryMap<MountId, Option<RiderId>>,
    /// Whether the last event that named a rider was a manual one's. Its door and driver events follow it.
    is_after_manual: bool,
}

impl Announcer {
    pub fn add(&mut self, world: &World, rider: RiderId) {
        self.stories
            .insert(rider, (Story::starting_at(world, rider), false));
    }

    pub fn remove(&mut self, rider: RiderId) {
        self.stories.remove(rider);
    }

    #[inline]
    pub fn is_manual(&self, rider: RiderId) -> bool {
        self.stories.contains_key(rider)
    }

    pub fn has_any(&self) -> bool {
        !self.stories.is_empty()
    }

    pub fn has_news(&self) -> bool {
        !(self.changed.is_empty() && self.shared.is_empty())
    }

    pub fn counts(&self, rider: RiderId) -> Option<Counts> {
        Some(self.stories.get(rider)?.0.counts)
    }

    /// Lists the rider for [`take_news`](Self::take_news). False if it is not on a manual clock.
    pub fn mark(&mut self, rider: RiderId) -> bool {
        self.changing(rider).is_some()
    }

    fn changing(&mut self, rider: RiderId) -> Option<&mut Story> {
        let (story, is_listed) = self.stories.get_mut(rider)?;
        if !std::mem::replace(is_listed, true) {
            self.changed.push(rider);
        }
        Some(story)
    }

    /// The world has no more events, so the next one belongs to another change.
    pub fn end_batch(&mut self) {
        self.is_after_manual = false;
    }

    /// Shows it the world's next event. True if it has kept the event back.
    pub fn keeps(&mut self, event: &Event) -> bool {
        let (shared, before) = match *event {
            Event::DoorChanged { door, open } => {
                (Shared::Door(door), Event::DoorChanged { door, open: !open })
            }
            Event::SeatDoorChanged { mount, seat, open } => (
                Shared::SeatDoor(seat),
                Event::SeatDoorChanged {
                    mount,
                    seat,
                    open: !open,
                },
            ),
            Event::DriverChanged { mount, driver: now } => {
                let driver = self.drivers.insert(mount, now).flatten();
                // A driver who faints or wakes leaves no other event.
                let mut drivers = driver.into_iter().chain(now);
                self.is_after_manual |= drivers.any(|rider| self.is_manual(rider));
                (
                    Shared::Driver(mount),
                    Event::DriverChanged { mount, driver },
                )
            }
            _ => {
                let story = event.rider().and_then(|rider| self.changing(rider));
                self.is_after_manual = story.map(|story| story.note(event)).is_some();
                return self.is_after_manual;
            }
        };
        let is_kept = self.is_after_manual || self.shared.contains_key(&shared);
        if is_kept {
            let (heard, _) = self
                .shared
                .remove(&shared)
                .unwrap_or((before.clone(), before));
            self.shared.insert(shared, (heard, event.clone()));
        }
        is_kept
    }

    /// Writes a manual rider's state. Manual riders who hold its seats are put outside until theirs
    /// are written, so the order does not matter. Returns them. A refusal changes nothing.
    ///
    /// `on_door` hears of each door that opens or shuts. The world must have no events waiting.
    pub fn restore(
        &mut self,
        world: &mut World,
        rider: RiderId,
        (saved, counts): (RiderState, Counts),
        mut on_door: impl FnMut(DoorId, bool),
    ) -> Result<Vec<RiderId>, Refusal> {
        let rivals: Vec<RiderId> = world.rivals(rider, &saved.state).collect();
        if !rivals.iter().all(|rival| self.is_manual(*rival)) {
            return Err(Refusal::SeatTaken);
        }
        let story = self.changing(rider).ok_or(Refusal::InvalidRequest)?;
        story.skip_ahead(world, rider, &saved.state, counts);
        for &rival in &rivals {
            world.restore(rival, RiderState::default())?;
            if let Some(story) = self.changing(rival) {
                story.rewrite(world, rival, story.counts);
            }
        }
        world.restore(rider, saved)?;
        if let Some(story) = self.changing(rider) {
            story.rewrite(world, rider, counts);
        }
        while let Some(event) = world.next_event() {
            if let Event::DoorChanged { door, open } = event {
                on_door(door, open);
            }
            self.is_after_manual = true;
            self.keeps(&event);
        }
        self.end_batch();
        Ok(rivals)
    }

    /// Moves a manual rider to another time of its transition, and returns its place there.
    pub fn set_elapsed(
        &mut self,
        world: &mut World,
        rider: RiderId,
        elapsed: f32,
    ) -> Option<Rigid> {
        let (story, transition) = self.changing(rider).zip(world.transition_mut(rider))?;
        let fired = transition.fired;
        transition.set_elapsed(elapsed);
        let place = transition.seat_from_feet();
        if transition.fired != fired {
            story.rewrite(world, rider, story.counts);
        }
        Some(place)
    }

    /// One rider's part of [`take_news`](Self::take_news).
    pub fn take_own_news(&mut self, world: &World, rider: RiderId) -> Vec<Event> {
        let Some((story, is_listed)) = self.stories.get_mut(rider) else {
            return Vec::new();
        };
        *is_listed = false;
        story.take_news(world, rider)
    }

    /// The riders who may have changed since the last call, and the events that say how.
    pub fn take_news(&mut self, world: &World) -> (Vec<RiderId>, Vec<Event>) {
        let (mut news, mut last) = (Vec::new(), Vec::new());
        let riders = std::mem::take(&mut self.changed);
        for &rider in &riders {
            let mut own = self.take_own_news(world, rider);
            // As on the physics clock, these two come after the news of doors and drivers.
            let is_last =
                |it: &mut Event| matches!(it, Event::Mounted { .. } | Event::Dismounted { .. });
            last.extend(own.pop_if(is_last));
            news.extend(own);
        }
        // A door that another rider holds open may have been shut for a moment by a rewind.
        let is_due = |shared: &Shared, (_, latest): &mut (Event, Event)| match (shared, latest) {
            (Shared::SeatDoor(seat), Event::SeatDoorChanged { open: false, .. }) => !world
                .last_door(*seat)
                .is_some_and(|door| world.is_door_open(door)),
            _ => true,
        };
        let shared = self.shared.extract_if(.., is_due).map(|(_, events)| events);
        news.extend(shared.filter_map(|(heard, latest)| (heard != latest).then_some(latest)));
        news.extend(last);
        (riders, news)
    }
}
