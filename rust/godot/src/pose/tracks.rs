//! Works out what each track of a clip moves on one body.

use godot::classes::animation::{TrackType, UpdateMode};
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::body::node_part;
use super::bone_channel::Part;
use super::clip_player::Playback;
use super::property_channel::PropertyChannel;

/// The method whose keys are notifies. They fire on the addon's clock, never from a tree.
pub const NOTIFY_METHOD: &str = "notify_mount_event";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Bone(i32, Part),
    /// The bone's motion moves the actor, so the bone itself stays at rest.
    RootBone(i32, Part),
    /// Any other track that leads to a node.
    Node,
    /// Disabled, empty, filtered out or holding only notifies.
    Skipped,
    /// Its node or bone does not exist.
    Missing,
}

pub fn bind(
    clip: &Animation,
    track: i32,
    root: &Gd<Node>,
    skeleton: Option<&Gd<Skeleton3D>>,
    playback: &Playback,
) -> Binding {
    let keys = clip.track_get_key_count(track);
    let kind = clip.track_get_type(track);
    if keys == 0
        || !clip.track_is_enabled(track)
        || (kind == TrackType::METHOD && (0..keys).all(|key| is_notify(clip, track, key)))
    {
        return Binding::Skipped;
    }
    let path = clip.track_get_path(track);
    let node = root.get_node_or_null(&node_part(&path));
    let Some(part) = Part::of(kind) else {
        return node.map_or(Binding::Missing, |_| Binding::Node);
    };
    let is_root = playback
        .root_track
        .as_ref()
        .is_some_and(|root| is_same_target(root, &path));
    if path.get_subname_count() == 0 {
        return match node {
            Some(_) if is_root => Binding::Skipped,
            Some(node) if node.is_class("Node3D") => Binding::Node,
            _ => Binding::Missing,
        };
    }
    let name = GString::from(&path.get_concatenated_subnames());
    let named = node.and_then(|node| node.try_cast::<Skeleton3D>().ok());
    if let Some(other) = named.filter(|named| Some(named) != skeleton) {
        let exists = other.find_bone(&name) >= 0;
        return if exists {
            Binding::Node
        } else {
            Binding::Missing
        };
    }
    // Going by the bone's name lets a clip play on a rig that was imported under another path.
    let bone = skeleton.map_or(-1, |skeleton| skeleton.find_bone(&name));
    let is_wanted = |mask: &Vec<bool>| mask.get(bone as usize) == Some(&true);
    match bone {
        ..0 => Binding::Missing,
        _ if !playback.bones.as_ref().is_none_or(is_wanted) => Binding::Skipped,
        _ if is_root => Binding::RootBone(bone, part),
        _ => Binding::Bone(bone, part),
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
