//! Reads where a clip puts a rider's root and hips, straight from its tracks.
//!
//! The engine's own root motion is a sum of deltas, and a fade loses up to a fifth of it.

use glam::{Affine3A, Vec3};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{AnkleWay, RootMotion};
use ride_and_wield_core::pose::{BonePose, Rig, Side};
use ride_and_wield_core::rigid::Rigid;

use super::reading::Reading;
use crate::engine::convert::ToCore;
use crate::pose::body::{Body, node_part};
use crate::pose::tracks::is_same_target;

/// The mixer's root motion track, or else the track of the topmost bone above the hips.
pub fn root_track(body: &Body, rig: Option<&Rig>) -> Option<NodePath> {
    let named = body.mixer.get().map(|mixer| mixer.get_root_motion_track());
    named
        .filter(|path| !path.is_empty())
        .or_else(|| Some(bone_track(rig?, rig?.root?)))
}

/// The motion of the rider's feet over the part of the clip that plays.
pub fn read(
    reading: &Reading,
    track: &NodePath,
    body: &Body,
    rig: Option<&Rig>,
    feet_from_world: Affine3A,
) -> Option<RootMotion> {
    let clip = &*reading.clip;
    let (world_from_parent, rest, scale) = if track.get_subname_count() > 0 {
        let (skeleton, bones) = (body.skeleton.in_tree()?, rig?.skeleton());
        let name = GString::from(&track.get_concatenated_subnames());
        let bone = usize::try_from(skeleton.find_bone(&name)).ok()?;
        let parent = affine(bones.parent_global(bones.rest(), bone));
        let world_from_parent = skeleton.get_global_transform().to_core() * parent;
        (
            world_from_parent,
            *bones.rest().get(bone)?,
            skeleton.get_motion_scale(),
        )
    } else {
        let node = body
            .root_for(&reading.clip)?
            .get_node_or_null(&node_part(track))?;
        let node = node
            .try_cast::<Node3D>()
            .ok()
            .filter(|node| node.is_inside_tree())?;
        let local = node.get_transform().to_core();
        let world_from_parent = node.get_global_transform().to_core() * local.inverse();
        (world_from_parent, BonePose::from_affine(&local), 1.0)
    };
    let tracks = Tracks::of(clip, track);
    tracks.position.or(tracks.rotation)?;
    let feet_from_parent = feet_from_world * world_from_parent;
    let root_from_feet = (feet_from_parent * affine(rest)).inverse();
    Some(RootMotion::sample(
        reading.timing.span.duration(),
        |elapsed| {
            let root = tracks.sample(
                clip,
                reading.timing.span.clip_time_at(elapsed.into()),
                rest,
                scale,
            );
            Rigid::from_affine(&(feet_from_parent * affine(root) * root_from_feet))
        },
    ))
}

/// Where the clip has the hips at `time`, in skeleton space, with its root motion taken out.
pub fn hips_at(
    clip: &Animation,
    time: f64,
    root_track: Option<&NodePath>,
    skeleton: &Skeleton3D,
    rig: &Rig,
) -> Option<Vec3> {
    let bones = rig.skeleton();
    let carry = |point: Vec3, bone: usize| {
        let (track, rest) = (bone_track(rig, bone), bones.rest()[bone]);
        if root_track.is_some_and(|root| is_same_target(root, &track)) {
            return rest * point;
        }
        Tracks::of(clip, &track).sample(clip, time, rest, skeleton.get_motion_scale()) * point
    };
    let [left, right] =
        (rig.seated_bones()?).map(|bone| bones.lineage(bone).fold(Vec3::ZERO, carry));
    Some(left.midpoint(right))
}

/// The ways of the two ankles through the whole clip, in skeleton space, with its root motion taken out.
pub fn ankles(
    reading: &Reading,
    root_track: Option<&NodePath>,
    skeleton: &Skeleton3D,
    rig: &Rig,
) -> Option<[AnkleWay; 2]> {
    let (clip, bones, scale) = (&*reading.clip, rig.skeleton(), skeleton.get_motion_scale());
    let way = |side| {
        let leg = rig.leg(side)?;
        let mut way: AnkleWay = std::array::from_fn(|_| leg.tip);
        let interval = f64::from(reading.timing.span.end) / (way.len() - 1) as f64;
        for bone in bones.lineage(leg.last()) {
            let (track, rest) = (bone_track(rig, bone), bones.rest()[bone]);
            let is_root = root_track.is_some_and(|root| is_same_target(root, &track));
            let tracks = (!is_root).then(|| Tracks::of(clip, &track));
            for (at, place) in way.iter_mut().enumerate() {
                let sample = |it: &Tracks| it.sample(clip, at as f64 * interval, rest, scale);
                *place = tracks.as_ref().map_or(rest, sample) * *place;
            }
        }
        Some(way)
    };
    Some([way(Side::Left)?, way(Side::Right)?])
}

/// Every bone's local pose in the clip at `time`, with its root motion taken out. `None` if it moves no bone.
pub fn bones_at(
    clip: &Animation,
    time: f64,
    root_track: Option<&NodePath>,
    skeleton: &Skeleton3D,
    rig: &Rig,
) -> Option<Vec<BonePose>> {
    let (mut bones, mut has_any) = (rig.skeleton().rest().to_vec(), false);
    for track in 0..clip.get_track_count() {
        let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track));
        let tracks = Tracks {
            position: (kind == TrackType::POSITION_3D).then_some(track),
            rotation: (kind == TrackType::ROTATION_3D).then_some(track),
        };
        let plays = tracks.position.or(tracks.rotation).is_some()
            && clip.track_is_enabled(track)
            && clip.track_get_key_count(track) > 0;
        if !plays || root_track.is_some_and(|root| is_same_target(root, &path)) {
            continue;
        }
        let bone =
            usize::try_from(skeleton.find_bone(&GString::from(&path.get_concatenated_subnames())));
        if let Some(pose) = bone.ok().and_then(|bone| bones.get_mut(bone)) {
            (*pose, has_any) = (
                tracks.sample(clip, time, *pose, skeleton.get_motion_scale()),
                true,
            );
        }
    }
    has_any.then_some(bones)
}

fn bone_track(rig: &Rig, bone: usize) -> NodePath {
    NodePath::from(&format!(".:{}", rig.bones.name(bone)))
}

fn affine(pose: BonePose) -> Affine3A {
    Affine3A::from_scale_rotation_translation(pose.scale, pose.rotation, pose.position)
}

/// The tracks of one bone or node.
struct Tracks {
    position: Option<i32>,
    rotation: Option<i32>,
}

impl Tracks {
    fn of(clip: &Animation, target: &NodePath) -> Self {
        let find = |kind| {
            (0..clip.get_track_count()).find(|&track| {
                clip.track_get_type(track) == kind
                    && is_same_target(&clip.track_get_path(track), target)
                    && clip.track_is_enabled(track)
                    && clip.track_get_key_count(track) > 0
            })
        };
        Self {
            position: find(TrackType::POSITION_3D),
            rotation: find(TrackType::ROTATION_3D),
        }
    }

    fn sample(&self, clip: &Animation, time: f64, rest: BonePose, motion_scale: f32) -> BonePose {
        // Outside its keys, a looping clip's track heads back to the other end.
        let within_keys = |track| {
            let last = clip.track_get_key_time(track, clip.track_get_key_count(track) - 1);
            time.min(last).max(clip.track_get_key_time(track, 0))
        };
        let position = |track| {
            clip.position_track_interpolate(track, within_keys(track))
                .to_core()
        };
        let rotation = |track| {
            clip.rotation_track_interpolate(track, within_keys(track))
                .to_core()
        };
        BonePose {
            position: self
                .position
                .map_or(rest.position, |track| position(track) * motion_scale),
            rotation: self.rotation.map_or(rest.rotation, rotation),
            scale: rest.scale,
        }
    }
}
