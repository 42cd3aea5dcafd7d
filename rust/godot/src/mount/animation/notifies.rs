//! Gathers a clip's notifies from the entry's events, the clip's markers and its method keys.
//!
//! They are read up front and fired by the addon's clock: a mixer drops method keys under a filter,
//! repeats them on a seek, and is not there at all on a dedicated server.

use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;
use ride_and_wield_core::mount::Notify;
use ride_and_wield_core::mount::clip::Span;
use ride_and_wield_core::tag::Tag;

use crate::engine::node_ref::filled_slots;
use crate::engine::tags;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::pose::tracks::is_notify;

/// With times in seconds from the start of the transition.
pub fn read(
    entry: &MountAnimationEntry,
    clip: &Animation,
    span: &Span,
    problems: &mut Vec<String>,
) -> Vec<Notify> {
    let authored = from_events(entry, problems).into_iter();
    authored
        .chain(from_markers(clip))
        .chain(from_method_keys(clip))
        .filter_map(|notify| span.place_notify(notify, problems))
        .collect()
}

fn moment(tag: Tag, time: f64, is_method_key: bool) -> Notify {
    Notify {
        tag,
        time: time as f32,
        end: None,
        is_method_key,
    }
}

fn from_events(entry: &MountAnimationEntry, problems: &mut Vec<String>) -> Vec<Notify> {
    let mut notifies = Vec::new();
    for (index, event) in filled_slots(&entry.events) {
        let event = event.bind();
        match tags::tag(&event.tag) {
            Some(tag) => notifies.push(Notify {
                end: tags::tag(&event.end_tag).map(|tag| (tag, event.end_time)),
                ..moment(tag, event.time.into(), false)
            }),
            None => problems.push(format!(
                "events[{index}] has no tag. Give it one or remove it."
            )),
        }
    }
    notifies
}

/// A marker with no dot in its name is a section. Marker names are unique, so a repeat ends in `#2`.
fn from_markers(clip: &Animation) -> Vec<Notify> {
    let notify = |name: &GString| {
        let text = name.to_string();
        let is_count = |suffix: &str| suffix.trim().parse::<u32>().is_ok();
        let repeated = text.rsplit_once('#').filter(|(_, suffix)| is_count(suffix));
        let text = repeated.map_or(text.as_str(), |(tag, _)| tag);
        let tag = Tag::parse(text).filter(|_| text.contains('.'))?;
        Some(moment(
            tag,
            clip.get_marker_time(&StringName::from(name)),
            false,
        ))
    };
    clip.get_marker_names()
        .as_slice()
        .iter()
        .filter_map(notify)
        .collect()
}

fn from_method_keys(clip: &Animation) -> impl Iterator<Item = Notify> {
    (0..clip.get_track_count())
        .filter(|&track| {
            clip.track_get_type(track) == TrackType::METHOD && clip.track_is_enabled(track)
        })
        .flat_map(|track| (0..clip.track_get_key_count(track)).map(move |key| (track, key)))
        .filter(|&(track, key)| is_notify(clip, track, key))
        .filter_map(|(track, key)| {
            let name = clip
                .method_track_get_params(track, key)
                .get(0)?
                .try_to_relaxed()
                .ok()?;
            Some(moment(
                tags::tag(&name)?,
                clip.track_get_key_time(track, key),
                true,
            ))
        })
}
