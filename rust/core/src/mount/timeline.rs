//! The events of one transition, merged with the fallbacks and put in order when it starts.

use serde::{Deserialize, Serialize};

use crate::tag::{Tag, TagSet, builtin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Enter,
    Shuffle,
    Exit,
}

impl Kind {
    /// The event at which the rider takes or leaves the seat.
    pub fn crossing(self) -> &'static Tag {
        match self {
            Self::Enter | Self::Shuffle => &builtin::EVENT_ATTACH,
            Self::Exit => &builtin::EVENT_DETACH,
        }
    }

    pub fn phase_tag(self) -> &'static Tag {
        match self {
            Self::Enter => &builtin::PHASE_ENTER,
            Self::Shuffle => &builtin::PHASE_SHUFFLE,
            Self::Exit => &builtin::PHASE_EXIT,
        }
    }
}

/// Names an animation entry in a way that every peer can look up for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClipKey {
    /// Whose set: 0 the seat's, 1 the mount's, 2 the rider's, 3 the project's.
    pub set: u8,
    pub entry: u16,
}

/// An authored event. Times are seconds from the start of the transition.
#[derive(Clone, Debug, PartialEq)]
pub struct Notify {
    pub tag: Tag,
    pub time: f32,
    /// Makes it a window: once opened, it closes with this tag however the transition ends.
    pub end: Option<(Tag, f32)>,
    /// Read from a method key. A game that plays the clip itself makes the key call in as well, and
    /// that call must not fire the event a second time.
    pub is_method_key: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cue {
    pub time: f32,
    pub tag: Tag,
    pub window: Option<Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Window {
    Opens(usize),
    Closes(usize),
}

impl Cue {
    pub fn at(time: f32, tag: &Tag) -> Self {
        Self {
            time,
            tag: tag.clone(),
            window: None,
        }
    }
}

/// Holds exactly one crossing, and ends with `Finished`.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub(super) cues: Vec<Cue>,
    pub(super) method_keys: TagSet,
    duration: f32,
    crossing_time: f32,
    clip: Option<ClipKey>,
}

impl Timeline {
    /// A slide attaches at its start and detaches at its end.
    pub fn slide(kind: Kind, duration: f32) -> Self {
        let fraction = if kind == Kind::Exit { 1.0 } else { 0.0 };
        Self::merge(kind, duration, &[], fraction, None)
    }

    /// A move has events but no clip. It crosses at `fraction` of its time.
    pub fn with_events(kind: Kind, duration: f32, events: &[Notify], fraction: f32) -> Self {
        Self::merge(kind, duration, events, fraction, None)
    }

    /// `duration` is the time that the played part of the clip takes.
    pub fn clip(
        kind: Kind,
        clip: ClipKey,
        duration: f32,
        notifies: &[Notify],
        attach_fraction: f32,
    ) -> Self {
        Self::merge(kind, duration, notifies, attach_fraction, Some(clip))
    }

    /// Until `Finished`, which may be authored before the end of the clip.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// When the rider attaches or, on a get-out, detaches.
    pub fn crossing_time(&self) -> f32 {
        self.crossing_time
    }

    pub fn clip_key(&self) -> Option<ClipKey> {
        self.clip
    }

    /// The same events over another duration, for when the server's clip is longer or shorter.
    pub fn stretched_to(mut self, duration: f32) -> Self {
        let (old, new) = (self.duration, within(duration, f32::MAX));
        let stretch = |time: f32| if time >= old { new } else { time / old * new };
        for cue in &mut self.cues {
            cue.time = stretch(cue.time);
        }
        self.crossing_time = stretch(self.crossing_time);
        self.duration = new;
        self
    }

    fn merge(
        kind: Kind,
        length: f32,
        notifies: &[Notify],
        fraction: f32,
        clip: Option<ClipKey>,
    ) -> Self {
        let length = within(length, f32::MAX);
        let mut cues = authored_cues(notifies, length);
        let first = |cues: &[Cue], tag: &Tag| cues.iter().position(|cue| cue.tag == *tag);

        let duration = first(&cues, &builtin::EVENT_FINISHED).map_or(length, |at| cues[at].time);
        cues.retain(|cue| cue.time <= duration || matches!(cue.window, Some(Window::Closes(_))));

        let mut has_crossed = false;
        cues.retain(|cue| {
            let is_first_crossing = cue.tag == *kind.crossing() && !has_crossed;
            has_crossed |= is_first_crossing;
            // A dropped opener would take its window's end with it, so it stays and does nothing.
            is_first_crossing
                || !changes_state(&cue.tag)
                || (cue.window.is_some() && cue.tag != *builtin::EVENT_FINISHED)
        });
        let crossing = first(&cues, kind.crossing()).unwrap_or_else(|| {
            let time = within(within(fraction, 1.0) * length, duration);
            // Ahead of a door that shuts at the same moment, behind anything else.
            let at = cues.partition_point(|cue| cue.time <= time);
            let shut = cues[..at]
                .iter()
                .position(|cue| cue.time == time && cue.tag == *builtin::EVENT_DOOR_CLOSE);
            let at = shut.unwrap_or(at);
            cues.insert(at, Cue::at(time, kind.crossing()));
            at
        });
        let crossing_time = cues[crossing].time;

        if kind != Kind::Shuffle && first(&cues, &builtin::EVENT_DOOR_OPEN).is_none() {
            cues.insert(0, Cue::at(0.0, &builtin::EVENT_DOOR_OPEN));
        }
        for cue in &mut cues {
            cue.time = cue.time.min(duration);
        }
        cues.push(Cue::at(duration, &builtin::EVENT_FINISHED));

        let keyed = notifies.iter().filter(|notify| notify.is_method_key);
        let method_keys = keyed.map(|notify| notify.tag.clone()).collect();
        Self {
            cues,
            method_keys,
            duration,
            crossing_time,
            clip,
        }
    }
}

/// Whether the tag is Attach, Detach or Finished.
pub(super) fn changes_state(tag: &Tag) -> bool {
    [
        &builtin::EVENT_ATTACH,
        &builtin::EVENT_DETACH,
        &builtin::EVENT_FINISHED,
    ]
    .iter()
    .any(|known| ***known == *tag)
}

fn within(value: f32, limit: f32) -> f32 {
    if value.is_finite() {
        value.clamp(0.0, limit)
    } else {
        0.0
    }
}

/// In time order. An event that two sources both mark fires once.
fn authored_cues(notifies: &[Notify], length: f32) -> Vec<Cue> {
    let mut cues: Vec<Cue> = Vec::new();
    let is_marked = |cues: &[Cue], tag: &Tag, time: f32| {
        cues.iter()
            .any(|cue| cue.tag == *tag && (cue.time - time).abs() < 1e-4)
    };
    let in_windows = |tag: &Tag, time: f32| {
        let mut edges = notifies.iter().filter_map(|notify| {
            let (end_tag, end_time) = notify.end.as_ref()?;
            Some([
                Cue::at(notify.time, &notify.tag),
                Cue::at(*end_time, end_tag),
            ])
        });
        edges.any(|edges| is_marked(&edges, tag, time))
    };
    for (index, notify) in notifies.iter().enumerate() {
        let time = within(notify.time, length);
        let mut cue = Cue::at(time, &notify.tag);
        match &notify.end {
            None if is_marked(&cues, &cue.tag, time) || in_windows(&cue.tag, notify.time) => {}
            None => cues.push(cue),
            Some((end_tag, end_time)) => {
                let mut end = Cue::at(within(*end_time, length).max(time), end_tag);
                // An interruption closes windows, and must not take a seat by doing so.
                if !changes_state(end_tag) {
                    cue.window = Some(Window::Opens(index));
                    end.window = Some(Window::Closes(index));
                }
                cues.extend([cue, end]);
            }
        }
    }
    cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    cues
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: ClipKey = ClipKey { set: 0, entry: 0 };

    fn notify(tag: &str, time: f32) -> Notify {
        let tag = Tag::parse(&format!("Mount.Event.{tag}")).unwrap();
        Notify {
            tag,
            time,
            end: None,
            is_method_key: false,
        }
    }

    fn listed(timeline: &Timeline) -> String {
        let cue = |cue: &Cue| {
            format!(
                "{}@{}",
                cue.tag.as_str().trim_start_matches("Mount.Event."),
                cue.time
            )
        };
        timeline.cues.iter().map(cue).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_slide_attaches_at_its_start_and_detaches_at_its_end() {
        assert_eq!(
            listed(&Timeline::slide(Kind::Enter, 1.0)),
            "DoorOpen@0 Attach@0 Finished@1"
        );
        assert_eq!(
            listed(&Timeline::slide(Kind::Exit, 1.0)),
            "DoorOpen@0 Detach@1 Finished@1"
        );
        assert_eq!(
            listed(&Timeline::slide(Kind::Shuffle, 1.0)),
            "Attach@0 Finished@1"
        );
    }

    #[test]
    fn fallbacks_never_pre_empt_authored_notifies() {
        let authored = [
            notify("Attach", 1.5),
            notify("DoorOpen", 0.5),
            notify("Attach", 1.75),
        ];
        let timeline = Timeline::clip(Kind::Enter, KEY, 2.0, &authored, 0.25);
        assert_eq!(listed(&timeline), "DoorOpen@0.5 Attach@1.5 Finished@2");
        let bare = Timeline::clip(Kind::Enter, KEY, 2.0, &[], 0.25);
        assert_eq!(listed(&bare), "DoorOpen@0 Attach@0.5 Finished@2");
    }

    #[test]
    fn an_early_finish_attaches_first_and_drops_what_follows() {
        let authored = [
            notify("Finished", 0.5),
            notify("Attach", 1.0),
            notify("Late", 1.5),
        ];
        let timeline = Timeline::clip(Kind::Enter, KEY, 2.0, &authored, 0.55);
        assert_eq!(listed(&timeline), "DoorOpen@0 Attach@0.5 Finished@0.5");
    }

    #[test]
    fn an_event_marked_by_two_sources_is_listed_once() {
        let end = Some((builtin::EVENT_DOOR_CLOSE.clone(), 0.75));
        let window = Notify {
            end,
            ..notify("DoorOpen", 0.25)
        };
        let authored = [
            notify("DoorClose", 0.75),
            window,
            notify("Step", 0.5),
            notify("Step", 0.5),
        ];
        let timeline = Timeline::clip(Kind::Exit, KEY, 1.0, &authored, 0.75);
        assert_eq!(
            listed(&timeline),
            "DoorOpen@0.25 Step@0.5 Detach@0.75 DoorClose@0.75 Finished@1"
        );
    }

    #[test]
    fn stretching_keeps_the_order() {
        let timeline = Timeline::clip(Kind::Enter, KEY, 2.0, &[], 0.25).stretched_to(1.0);
        assert_eq!(listed(&timeline), "DoorOpen@0 Attach@0.25 Finished@1");
    }
}
