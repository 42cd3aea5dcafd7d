//! The keys of one bone's track, read and copied whole.

use glam::{Quat, Vec3};
use godot::classes::Animation;
use godot::classes::animation::InterpolationType;
use godot::prelude::*;

use crate::engine::bone_channel::{Part, Value};

/// Exporters leave this much noise on tracks that do not move.
const STILL: f32 = 1e-6;

/// A transform track as it is saved: for each key its time, its easing, and then its value.
pub struct Keys {
    numbers: PackedFloat32Array,
    part: Part,
    pub is_linear: bool,
}

impl Keys {
    /// Reads the whole track in one engine call. `None` if the track is compressed.
    pub fn read(clip: &Gd<Animation>, track: i32, part: Part) -> Option<Self> {
        if clip.track_is_compressed(track) {
            return None;
        }
        let numbers = match clip.track_get_key_count(track) {
            1 => only_key(clip, track, part)?,
            _ => clip.get(&format!("tracks/{track}/keys")).try_to().ok()?,
        };
        let mut keys = Self {
            numbers,
            part,
            is_linear: false,
        };
        keys.is_linear = clip.track_get_interpolation_type(track) == InterpolationType::LINEAR
            && keys.each().all(|key| key[1] == 1.0);
        Some(keys)
    }

    /// Copies in one call, where `Animation.copy_track` inserts key by key. This rounds key times
    /// to single precision, which only a linear track takes unchanged.
    pub fn copy_track(&self, clip: &Animation, track: i32, to: &mut Gd<Animation>) -> i32 {
        let copy = to.add_track(clip.track_get_type(track));
        to.track_set_interpolation_loop_wrap(copy, clip.track_get_interpolation_loop_wrap(track));
        to.set(&format!("tracks/{copy}/keys"), &self.numbers.to_variant());
        copy
    }

    pub fn times(&self) -> impl Iterator<Item = f32> {
        self.each().map(|key| key[0])
    }

    fn each(&self) -> std::slice::ChunksExact<'_, f32> {
        let stride = if self.part == Part::Rotation { 6 } else { 5 };
        self.numbers.as_slice().chunks_exact(stride)
    }

    /// The track's one value, if it does not move.
    pub fn still(&self, motion_scale: f32) -> Option<Value> {
        let first = &self.each().next()?[2..];
        let stays = |key: &[f32]| {
            key[2..]
                .iter()
                .zip(first)
                .all(|(a, b)| (a - b).abs() <= STILL)
        };
        self.each().all(stays).then(|| match self.part {
            Part::Position => Value::Position(Vec3::from_slice(first) * motion_scale),
            Part::Rotation => Value::Rotation(Quat::from_slice(first).normalize()),
            Part::Scale => Value::Scale(Vec3::from_slice(first)),
        })
    }
}

/// Most tracks have one key, and the engine is slow to find a property by its name.
fn only_key(clip: &Animation, track: i32, part: Part) -> Option<PackedFloat32Array> {
    let value = clip.track_get_key_value(track, 0);
    Some(if part == Part::Rotation {
        let Quaternion { x, y, z, w } = value.try_to().ok()?;
        [0.0, 1.0, x, y, z, w].into()
    } else {
        let Vector3 { x, y, z } = value.try_to().ok()?;
        [0.0, 1.0, x, y, z].into()
    })
}
