//! The character that a preview shows: which one it is, and a copy of it that is in no scene.

mod dummy;
mod picker;
mod source;

use godot::classes::AnimationMixer;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::Posture;
use ride_and_wield_core::pose::{Rig, Side};

pub use self::picker::Picker;
pub use self::source::{Identity, NO_CHARACTER, Source};
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::NodeRef;
use crate::mount::RiderComponent;
use crate::mount::query::setup;
use crate::pose::body::Body;
use crate::pose::clip_fitting::Playback;
use crate::pose::clip_player::ClipPlayer;
use crate::pose::rig;
use crate::pose::rig_settings::RigSettings;

/// From the head's joint to the eyes of a character that faces -Z, in metres.
pub const EYES_FROM_HEAD: Vector3 = Vector3::new(0.0, 0.11, -0.08);

/// No humanoid leans further from its legs at rest, in radians.
const MAX_STOOP: f32 = 1.0;

/// What Make Rider adds. A character that has none is previewed with the same.
pub fn new_rider(actor: &Gd<Node3D>) -> Gd<RiderComponent> {
    let mut rider = RiderComponent::new_alloc();
    rider.set("facing", &facing_of(actor).to_variant());
    rider.set(
        "transition_style",
        &RiderComponent::STYLE_NATURAL.to_variant(),
    );
    rider
}

/// The `FACING_` constant that agrees with the actor's rig.
pub fn facing_of(actor: &Gd<Node3D>) -> i32 {
    setup::rig_facing(actor, None, &Default::default()).unwrap_or_default()
}

/// The rig under an actor, read with no bone map.
pub fn rig_of(actor: &Gd<Node>) -> Option<std::rc::Rc<Rig>> {
    let skeleton = Body::find(actor, None, None).skeleton.get()?;
    Some(rig::read(&skeleton, &RigSettings::default()))
}

/// Where the head's joint is in the world, at rest.
pub fn head_of(body: &Body, rig: &Rig) -> Option<Vector3> {
    let head = rig.bones.global_rest(rig.head?).position;
    let place = body.skeleton.in_tree()?.get_global_transform().to_core();
    Some(place.transform_point3(head).to_engine())
}

pub fn is_humanoid(rig: &Rig) -> bool {
    is_upright(rig) == Some(true)
}

/// Whether the trunk goes on from the legs. A horse has four limbs too, and they are found as arms
/// and legs. `None` if a limb is missing.
fn is_upright(rig: &Rig) -> Option<bool> {
    rig.hips?;
    let joints = |side| {
        let (arm, leg) = (rig.arm(side)?, rig.leg(side)?);
        Some([arm.upper, leg.upper, leg.last()].map(|bone| rig.bones.global_rest(bone).position))
    };
    let (left, right) = (joints(Side::Left)?, joints(Side::Right)?);
    let [shoulders, hips, feet] = [0, 1, 2].map(|joint| left[joint].midpoint(right[joint]));
    Some((shoulders - hips).angle_between(hips - feet) < MAX_STOOP)
}

pub fn humanoid_problem(name: &str, rig: Option<&Rig>) -> Option<String> {
    let (lack, fix) = match rig.map(is_upright) {
        Some(Some(true)) => return None,
        Some(Some(false)) => (
            "it does not stand upright on two legs",
            "For an animal to ride on, use Make Mountable.",
        ),
        Some(None) => (
            "two arms and two legs were not found in its skeleton",
            "Name its bones in the component's bone_map.",
        ),
        None => ("it has no Skeleton3D", "Use a rigged model."),
    };
    Some(format!(
        "{name} is no humanoid: {lack}. It can ride and carry items, but it cannot be posed as a person. {fix}"
    ))
}

/// Poses the body as the game's own animation might: in the first frame of its idle clip, or else
/// standing with its arms down. Returns the bones' poses.
pub fn stand_idle(
    body: &Body,
    rig: Option<&Rig>,
    playback: &Playback,
    host: NodeRef<Node>,
) -> Vec<Transform3D> {
    let idle = |mixer: Gd<AnimationMixer>| {
        let names = mixer.get_animation_list();
        let idles = names
            .as_slice()
            .iter()
            .filter(|name| name.to_lower().contains("idle"));
        body.animation(&StringName::from(idles.min_by_key(|name| name.len())?))
    };
    let mut player = ClipPlayer::default();
    let clip = body.mixer.get().and_then(idle);
    if clip.is_some_and(|clip| player.load(body, &clip, playback).is_ok()) {
        player.apply(host, 0.0, 1.0);
    } else if let Some((rig, mut skeleton)) = rig.zip(body.skeleton.get())
        && let Some(standing) = Posture::STAND.solve(rig)
    {
        for (bone, pose) in (0..).zip(standing.whole(rig)) {
            skeleton.set_bone_pose_position(bone, pose.position.to_engine());
            skeleton.set_bone_pose_rotation(bone, pose.rotation.to_engine());
        }
    }
    let skeleton = body.skeleton.get().into_iter();
    skeleton
        .flat_map(|skeleton| {
            (0..skeleton.get_bone_count()).map(move |bone| skeleton.get_bone_pose(bone))
        })
        .collect()
}
