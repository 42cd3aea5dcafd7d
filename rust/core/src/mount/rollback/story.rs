//! What has happened to one rider on a manual clock, and how much of it scripts have heard.

use serde::{Deserialize, Serialize};

use crate::mount::timeline::changes_state;
use crate::mount::{Cause, Event, Kind, MountId, Phase, RiderId, SeatId, State, Transition, World};
use crate::tag::{Tag, builtin};

/// In the order of their numbers.
const CAUSES: [Cause; 7] = [
    Cause::Requested,
    Cause::Ejected,
    Cause::Cancelled,
    Cause::MountRemoved,
    Cause::Corrected,
    Cause::Thrown,
    Cause::Displaced,
];
const CAUSE_BITS: u8 = 3;
const CAUSE_MASK: u8 = (1 << CAUSE_BITS) - 1;
/// How many chapters are remembered on either side of the present one.
const KEPT_CHAPTERS: u8 = 8;

/// Tells a state that has moved on from one that has been rolled back. Both counts wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// How many `Finished` events there have been. The events up to each make one chapter.
    chapter: u8,
    /// How many rides have ended and, in the low bits, why the last one did.
    endings: u8,
}

impl Counts {
    pub(super) fn last_cause(self) -> Option<Cause> {
        CAUSES.get(usize::from(self.endings & CAUSE_MASK)).copied()
    }

    /// Negative if `earlier` is the later one.
    fn rides_since(self, earlier: Self) -> i8 {
        ((self.endings & !CAUSE_MASK).wrapping_sub(earlier.endings & !CAUSE_MASK) as i8)
            >> CAUSE_BITS
    }

    /// Negative for a chapter that is over.
    fn chapters_until(self, chapter: u8) -> i8 {
        chapter.wrapping_sub(self.chapter) as i8
    }
}

#[derive(Default)]
struct Chapter {
    number: u8,
    mount: Option<MountId>,
    /// The events of the ticks that now count.
    happened: Vec<Tag>,
    heard: Vec<Tag>,
}

impl Chapter {
    fn is_over(&self) -> bool {
        self.happened.last() == Some(&builtin::EVENT_FINISHED)
    }

    /// Those of `tags` that have not been heard as often, which now have.
    fn hear(&mut self, rider: RiderId, tags: &[Tag]) -> Vec<Event> {
        let mut spent = self.heard.clone();
        let is_news = |tag: &&Tag| {
            let at = spent.iter().position(|heard| heard == *tag);
            at.map(|at| spent.swap_remove(at)).is_none()
        };
        let news: Vec<Tag> = tags.iter().filter(is_news).cloned().collect();
        self.heard.extend(news.iter().cloned());
        let mount = self.mount;
        let event = |tag| Event::Notified { rider, mount, tag };
        news.into_iter().map(event).collect()
    }

    fn catch_up(&mut self, rider: RiderId) -> Vec<Event> {
        self.hear(rider, &self.happened.clone())
    }
}

/// A rider as scripts know it.
#[derive(Default)]
struct Told {
    counts: Counts,
    phase: Phase,
    seat: Option<SeatId>,
    occupied: Option<SeatId>,
    mount: Option<MountId>,
    is_mounted: bool,
    /// The events that would end its transition or its wait. Empty if it is at rest.
    closing: Vec<Tag>,
}

impl Told {
    fn of(world: &World, rider: RiderId, counts: Counts) -> Self {
        let state = world.state(rider);
        let mut closing = Vec::new();
        if state.is_under_way() {
            closing.extend(
                state
                    .transition()
                    .into_iter()
                    .flat_map(Transition::open_windows),
            );
            let has_door_open = state.transition().is_some_and(|it| it.has_door_open);
            if has_door_open && !closing.contains(&builtin::EVENT_DOOR_CLOSE) {
                closing.push(builtin::EVENT_DOOR_CLOSE.clone());
            }
            closing.push(builtin::EVENT_FINISHED.clone());
        }
        Self {
            counts,
            phase: state.phase(),
            seat: state.occupied().or(state.seat()),
            occupied: state.occupied(),
            mount: state.seat().and_then(|seat| world.mount_of(seat)),
            is_mounted: state.occupied().is_some() && state.phase() != Phase::Entering,
            closing,
        }
    }
}

#[derive(Default)]
pub(super) struct Story {
    pub counts: Counts,
    chapters: Vec<Chapter>,
    told: Told,
}

/// The tags of a transition's first `count` cues, as they would be reported.
fn reported(transition: &Transition, count: usize) -> impl Iterator<Item = Tag> {
    let mut crossing = Some(transition.route().kind().crossing());
    let cues = transition.plan.timeline.cues.iter().take(count);
    let is_reported =
        move |tag: &&Tag| !changes_state(tag) || crossing.take_if(|it| it == tag).is_some();
    cues.map(|cue| &cue.tag).filter(is_reported).cloned()
}

impl Story {
    /// For a rider whose present state scripts already know.
    pub fn starting_at(world: &World, rider: RiderId) -> Self {
        let mut story = Self::default();
        story.rewrite(world, rider, story.counts);
        story.take_news(world, rider);
        story
    }

    fn chapter(&mut self, number: u8) -> &mut Chapter {
        let known = self.chapters.iter().position(|it| it.number == number);
        let index = known.unwrap_or_else(|| {
            self.chapters.push(Chapter {
                number,
                ..Chapter::default()
            });
            self.chapters.len() - 1
        });
        &mut self.chapters[index]
    }

    /// Takes note of one of the rider's events in a tick.
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Notified { mount, tag, .. } => {
                let chapter = self.chapter(self.counts.chapter);
                chapter.mount = *mount;
                chapter.happened.push(tag.clone());
                if *tag == *builtin::EVENT_FINISHED {
                    self.counts.chapter = self.counts.chapter.wrapping_add(1);
                    self.chapter(self.counts.chapter).happened.clear();
                }
            }
            Event::Dismounted { cause, .. } => {
                let rides = (self.counts.endings | CAUSE_MASK).wrapping_add(1);
                self.counts.endings = rides | *cause as u8;
            }
            _ => {}
        }
    }

    /// Call this before `next` is written. If that lies after the end of the rider's transition, as
    /// on a peer that only gets states, the rest of the transition's events have happened.
    pub fn skip_ahead(&mut self, world: &World, rider: RiderId, next: &State, counts: Counts) {
        let state = world.state(rider);
        let is_later = counts.chapters_until(self.counts.chapter) < 0;
        let Some(transition) = state.transition().filter(|_| is_later) else {
            return;
        };
        let has_arrived = match transition.route().kind() {
            Kind::Exit => {
                counts.rides_since(self.counts) > 0
                    && counts.last_cause() == Some(state.manner().cause())
            }
            Kind::Enter | Kind::Shuffle => next.occupied() == state.seat(),
        };
        if has_arrived {
            let mut tags: Vec<Tag> = reported(transition, usize::MAX).collect();
            let doors = [&*builtin::EVENT_DOOR_OPEN, &*builtin::EVENT_DOOR_CLOSE];
            if tags.iter().rfind(|tag| doors.contains(tag)) == Some(doors[0]) {
                tags.push(doors[1].clone());
            }
            tags.push(builtin::EVENT_FINISHED.clone());
            self.chapter(self.counts.chapter).happened = tags;
        }
    }

    /// The rider's state has been written, so nothing after it has happened.
    pub fn rewrite(&mut self, world: &World, rider: RiderId, counts: Counts) {
        self.counts = counts;
        for chapter in &mut self.chapters {
            if counts.chapters_until(chapter.number) >= 0 {
                chapter.happened.clear();
            }
        }
        if let Some(transition) = world.state(rider).transition() {
            let chapter = self.chapter(counts.chapter);
            chapter.mount = world.mount_of(transition.route().seat());
            chapter
                .happened
                .extend(reported(transition, transition.fired));
        }
    }

    /// The events that lead from what scripts last heard to the rider's present state.
    pub fn take_news(&mut self, world: &World, rider: RiderId) -> Vec<Event> {
        let counts = self.counts;
        let mut now = Told::of(world, rider, counts);
        let mut told = std::mem::take(&mut self.told);
        let rides = counts.rides_since(told.counts);
        let left = told.seat.filter(|_| rides != 0 || now.mount != told.mount);

        let mut news = self.close_chapter(rider, &told, &now, left.is_some());
        self.chapters
            .sort_by_key(|it| counts.chapters_until(it.number));
        for chapter in &mut self.chapters {
            if counts.chapters_until(chapter.number) < 0 {
                news.extend(chapter.catch_up(rider));
            }
        }
        if let Some(seat) = left {
            let cause = counts.last_cause().filter(|_| rides > 0);
            let outside = Told::default();
            news.extend(seat_news(rider, &told, &outside));
            news.extend(phase_news(rider, &told, &outside));
            let cause = cause.unwrap_or(Cause::Corrected);
            news.push(Event::Dismounted { rider, seat, cause });
            told = outside;
        }
        // A transition is announced before its events, and a seat before the phase that follows from it.
        let is_under_way = !now.closing.is_empty();
        let phase = phase_news(rider, &told, &now);
        news.extend(phase.clone().filter(|_| is_under_way));
        news.extend(self.chapter(counts.chapter).catch_up(rider));
        news.extend(seat_news(rider, &told, &now));
        news.extend(phase.filter(|_| !is_under_way));
        let mounted = now.occupied.filter(|_| now.is_mounted && !told.is_mounted);
        news.extend(mounted.map(|seat| Event::Mounted { rider, seat }));

        now.is_mounted |= told.is_mounted;
        self.told = now;
        // Whatever a rider at rest does next is new, even if another future was heard of once.
        self.chapters.retain(|it| {
            let until = counts.chapters_until(it.number);
            until.unsigned_abs() <= KEPT_CHAPTERS && (until < 0 || is_under_way)
        });
        news
    }

    /// The closing events of a transition or a ride that scripts know of, if a written state has taken it away.
    fn close_chapter(
        &mut self,
        rider: RiderId,
        told: &Told,
        now: &Told,
        has_left: bool,
    ) -> Vec<Event> {
        let is_at_rest = told.closing.is_empty();
        let goes_on =
            !has_left && now.counts.chapter == told.counts.chapter && !now.closing.is_empty();
        let is_past = now.counts.chapters_until(told.counts.chapter) < 0;
        let chapter = self.chapter(told.counts.chapter);
        if goes_on || (is_at_rest && !has_left) || (is_past && chapter.is_over()) {
            return Vec::new();
        }
        chapter.mount = told.mount;
        let mut tags = chapter.heard.clone();
        tags.retain(|tag| !changes_state(tag));
        tags.extend((told.occupied.filter(|_| has_left)).map(|_| builtin::EVENT_DETACH.clone()));
        tags.extend(told.closing.iter().cloned());
        tags.extend(is_at_rest.then(|| builtin::EVENT_FINISHED.clone()));
        let news = chapter.hear(rider, &tags);
        if !is_past {
            chapter.heard.clear();
        }
        news
    }
}

fn phase_news(rider: RiderId, told: &Told, now: &Told) -> Option<Event> {
    (told.phase != now.phase).then_some(Event::PhaseChanged {
        rider,
        phase: now.phase,
        previous: told.phase,
    })
}

fn seat_news(rider: RiderId, told: &Told, now: &Told) -> impl Iterator<Item = Event> {
    let left =
        (told.occupied.zip(told.mount)).map(|(seat, mount)| Event::SeatLeft { rider, mount, seat });
    let taken =
        (now.occupied.zip(now.mount)).map(|(seat, mount)| Event::SeatTaken { rider, mount, seat });
    let changed = (now.occupied.zip(told.occupied)).map(|(seat, previous)| Event::SeatChanged {
        rider,
        seat,
        previous,
    });
    let is_news = told.occupied != now.occupied;
    [left, taken, changed]
        .into_iter()
        .flatten()
        .filter(move |_| is_news)
}
