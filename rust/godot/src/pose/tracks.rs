//! Works out what each track of a clip moves on one body.

use godot::classes::animation::{TrackType, UpdateMode};
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::body::node_part;
use super::clip_fitting::Playback;
use super::property_channel::PropertyChannel;
use super::retarget;
use crate::engine::bone_channel::Part;

/// The method whose keys are notifies. They fire on the addon's clock, never from a tree.
pub const NOTIFY_METHOD: &str = "notify_mount_event";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Bone(usize, Part),
    /// The bone's motion moves the actor, so the bone itself stays at rest.
    RootBone(usize, Part),
    /// Any other track that leads to a node.
    Node,
    /// Disabled, empty, filtered out or holding only notifies.
    Skipped,
    /// Its node or bone does not exist.
    Missing,
}

/// What each of the clip's tracks moves, in track order.
pub fn bind_all(
    clip: &Animation,
    root: &Gd<Node>,
    skeleton: Option<&Gd<Skeleton3D>>,
    playback: &Playback,
) -> Vec<Binding> {
    let mut binder = Binder {
        clip,
        root,
        own: skeleton,
        own_bones: skeleton.map(|skeleton| &**skeleton),
        playback,
        root_bone: (playback.root_track.as_ref()).map(NodePath::get_concatenated_subnames),
        last: None,
    };
    (0..clip.get_track_count())
        .map(|track| binder.bind(track))
        .collect()
}

struct Binder<'a> {
    clip: &'a Animation,
    root: &'a Gd<Node>,
    /// The body's skeleton.
    own: Option<&'a Gd<Skeleton3D>>,
    /// The same, dereferenced once for all the tracks.
    own_bones: Option<&'a Skeleton3D>,
    playback: &'a Playback,
    root_bone: Option<StringName>,
    /// The node part of the last bone track's path, and the other skeleton that it leads to, if it
    /// does. Nearly all of a clip's tracks share it.
    last: Option<(StringName, Option<Gd<Skeleton3D>>)>,
}

impl Binder<'_> {
    fn bind(&mut self, track: i32) -> Binding {
        let clip = self.clip;
        let (keys, kind) = (clip.track_get_key_count(track), clip.track_get_type(track));
        if keys == 0
            || !clip.track_is_enabled(track)
            || (kind == TrackType::METHOD && (0..keys).all(|key| is_notify(clip, track, key)))
        {
            return Binding::Skipped;
        }
        let path = clip.track_get_path(track);
        match (Part::of(kind), self.root, &self.playback.root_track) {
            (Some(part), ..) if path.get_subname_count() > 0 => self.bind_bone(&path, part),
            (part, root, root_track) => match root.get_node_or_null(&node_part(&path)) {
                Some(_) if part.is_none() => Binding::Node,
                Some(_) if root_track.as_ref() == Some(&path) => Binding::Skipped,
                Some(node) if node.is_class("Node3D") => Binding::Node,
                _ => Binding::Missing,
            },
        }
    }

    fn bind_bone(&mut self, path: &NodePath, part: Part) -> Binding {
        let subnames = path.get_concatenated_subnames();
        let name = GString::from(&subnames);
        let own = self.own;
        if let Some(other) = self.other_skeleton(path) {
            // Writing to the skeleton that drives this one would never let the frame end.
            let is_source = own.is_some_and(|own| retarget::drives(&other.clone().upcast(), own));
            return match other.find_bone(&name) {
                ..0 => Binding::Missing,
                _ if is_source => Binding::Missing,
                _ => Binding::Node,
            };
        }
        // Going by the bone's name lets a clip play on a rig that was imported under another path.
        let found = self.own_bones.map(|skeleton| skeleton.find_bone(&name));
        let Some(bone) = found.and_then(|bone| usize::try_from(bone).ok()) else {
            return Binding::Missing;
        };
        let is_wanted = |mask: &Vec<bool>| mask.get(bone) == Some(&true);
        if !self.playback.bones.as_ref().is_none_or(is_wanted) {
            Binding::Skipped
        } else if self.root_bone == Some(subnames) {
            Binding::RootBone(bone, part)
        } else {
            Binding::Bone(bone, part)
        }
    }

    fn other_skeleton(&mut self, path: &NodePath) -> Option<&Gd<Skeleton3D>> {
        let names = path.get_concatenated_names();
        self.last.take_if(|(known, _)| *known != names);
        let (_, other) = self.last.get_or_insert_with(|| {
            let node = self.root.get_node_or_null(&node_part(path));
            let own = self.own.map(Gd::instance_id);
            let other = node.filter(|node| Some(node.instance_id()) != own);
            (names, other.and_then(|node| node.try_cast().ok()))
        });
        other.as_ref()
    }
}

/// Whether two transform tracks name the same bone or, with no bone, the same node.
pub fn is_same_target(one: &NodePath, other: &NodePath) -> bool {
    if one.get_subname_count() == 0 || other.get_subname_count() == 0 {
        return one == other;
    }
    one.get_concatenated_subnames() == other.get_concatenated_subnames()
}

pub fn is_notify(clip: &Animation, track: i32, key: i32) -> bool {
    clip.method_track_get_name(track, key) == NOTIFY_METHOD
}

/// The property that a `Binding::Node` track writes, if it writes one.
pub(super) fn property(clip: &Animation, track: i32, root: &Gd<Node>) -> Option<PropertyChannel> {
    let path = clip.track_get_path(track);
    let node = root.get_node_or_null(&node_part(&path))?;
    let subnames = (path.get_subname_count() > 0).then(|| path.get_concatenated_subnames());
    let mut is_continuous = true;
    let property = match (clip.track_get_type(track), subnames) {
        (TrackType::POSITION_3D, None) => "position".into(),
        (TrackType::ROTATION_3D, None) => "quaternion".into(),
        (TrackType::SCALE_3D, None) => "scale".into(),
        (
            kind @ (TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D),
            Some(bone),
        ) => {
            let skeleton = node.clone().try_cast::<Skeleton3D>().ok()?;
            let bone = usize::try_from(skeleton.find_bone(&GString::from(&bone))).ok()?;
            let part = match Part::of(kind)? {
                Part::Position => "position",
                Part::Rotation => "rotation",
                Part::Scale => "scale",
            };
            format!("bones/{bone}/{part}")
        }
        (TrackType::BLEND_SHAPE, Some(shape)) => format!("blend_shapes/{shape}"),
        (TrackType::BEZIER, Some(property)) => property.to_string(),
        (TrackType::VALUE, Some(property)) => {
            is_continuous = clip.value_track_get_update_mode(track) != UpdateMode::DISCRETE;
            property.to_string()
        }
        _ => return None,
    };
    // The leading colon keeps a slash inside the property's name.
    let property = NodePath::from(&format!(":{property}"));
    Some(PropertyChannel::new(&node, property, is_continuous))
}
