//! Reads an entry and its clip into numbers that are safe to run, and says what was wrong with them.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{ClipTiming, Span, WarpWindow};
use ride_and_wield_core::pose::nearest_clips;

use super::{notifies, soft_load};
use crate::engine::node_ref::filled_slots;
use crate::mount::data::animation_entry::{
    DEFAULT_ATTACH_FRACTION, DEFAULT_BLEND, MountAnimationEntry,
};
use crate::mount::data::warp_window::MountWarpWindow;
use crate::pose::body::Body;

/// Slower than this, a transition would seem never to end.
const SLOWEST_RATE: f32 = 0.01;

/// An entry's clip, and its timing.
#[derive(Clone)]
pub struct Reading {
    pub clip: Gd<Animation>,
    pub timing: ClipTiming,
}

/// The entry's clip, from the first of its three sources that has one. It may load a file.
pub fn find_clip(entry: &Gd<MountAnimationEntry>, body: &Body) -> Result<Gd<Animation>, String> {
    let (clip, name, path) = {
        let entry = entry.bind();
        (
            entry.animation.clone(),
            entry.animation_name.clone(),
            entry.animation_path.clone(),
        )
    };
    let clip = clip
        .or_else(|| body.animation(&name))
        .or_else(|| soft_load::load(&path)?.try_cast().ok());
    clip.ok_or_else(|| match body.mixer.get() {
        _ if !path.is_empty() => {
            format!("animation_path \"{path}\" is not an Animation file. Correct the path.")
        }
        _ if name.is_empty() => {
            "it has no clip. Set animation, animation_name or animation_path.".into()
        }
        Some(mixer) => format!(
            "animation_name \"{name}\" is not a clip of {}. Correct the name; a clip in a library \
             is named \"library/clip\".{}",
            mixer.get_name(),
            nearest_clips(&name.to_string(), body.animation_names())
        ),
        None => format!(
            "animation_name \"{name}\" needs an AnimationPlayer or AnimationTree, and the rider has \
             none. Set the rider's animation_mixer, or the entry's animation."
        ),
    })
}

impl Reading {
    pub fn new(
        entry: &MountAnimationEntry,
        clip: Gd<Animation>,
        problems: &mut Vec<String>,
    ) -> Self {
        let mut number = |property, value: f32, range: std::ops::RangeInclusive<f32>, default| {
            if range.contains(&value) {
                return value;
            }
            let wanted = match range.into_inner() {
                (least, f32::MAX) => format!("{least} or more"),
                (least, most) => format!("between {least} and {most}"),
            };
            problems.push(format!(
                "{property} is {value}, so {default} is used. Make it {wanted}."
            ));
            default
        };
        let rate = number("play_rate", entry.play_rate, SLOWEST_RATE..=f32::MAX, 1.0);
        let blend_in = number("blend_in", entry.blend_in, 0.0..=f32::MAX, DEFAULT_BLEND);
        let blend_out = number("blend_out", entry.blend_out, 0.0..=f32::MAX, DEFAULT_BLEND);
        let fraction = entry.attach_fraction;
        let attach_fraction = number(
            "attach_fraction",
            fraction,
            0.0..=1.0,
            DEFAULT_ATTACH_FRACTION,
        );
        let end = number("the clip's length", clip.get_length(), 0.0..=f32::MAX, 1.0);
        let start = section_start(&entry.start_section, &clip, end, problems);
        let span = Span { start, end, rate };
        let is_transition = !entry.is_seated();
        let timing = ClipTiming {
            notifies: match is_transition {
                true => notifies::read(entry, &clip, &span, problems),
                false => Vec::new(),
            },
            warp_windows: (is_transition && entry.use_motion_warping)
                .then(|| warp_windows(entry, &span, problems)),
            span,
            blend_in,
            blend_out,
            attach_fraction,
        };
        Self { clip, timing }
    }
}

fn section_start(name: &StringName, clip: &Animation, end: f32, problems: &mut Vec<String>) -> f32 {
    if name.is_empty() {
        return 0.0;
    }
    let time = clip
        .has_marker(name)
        .then(|| clip.get_marker_time(name) as f32);
    time.filter(|time| (0.0..=end).contains(time))
        .unwrap_or_else(|| {
            problems.push(format!(
            "start_section \"{name}\" is not a marker within the clip, so it plays from its start. \
             Use one of its markers, {}, or clear it.",
            clip.get_marker_names()
        ));
            0.0
        })
}

fn warp_windows(
    entry: &MountAnimationEntry,
    span: &Span,
    problems: &mut Vec<String>,
) -> Vec<WarpWindow> {
    let place = |(index, window): (usize, Gd<MountWarpWindow>)| {
        span.place_warp_window(index, window.bind().in_clip_time(), problems)
    };
    filled_slots(&entry.warp_windows)
        .filter_map(place)
        .collect()
}
