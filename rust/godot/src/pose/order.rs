//! Puts the addon's modifiers on a skeleton in a fixed order, ahead of the game's own.

use godot::classes::node::InternalMode;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::engine::originals;

const STAGE_KEY: &str = "_ride_and_wield_stage";

/// In the order in which they change the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// A posture or a mount clip.
    #[default]
    MountClip,
    SeatLayer,
    ItemLayer,
    /// The held-pose overlay, then the item's action, the pitch and the hand IK.
    HeldPose,
    /// A flinch or a death.
    SeatedClip,
    /// The trunk's sway or slump, then the limb targets and the fingers.
    SeatIk,
}

/// Adds `modifier` after the others of its stage. Its `_ready` may be user code.
///
/// A skeleton runs its modifiers in child order, and front internal children come before all
/// others, stay out of `get_children()` and are never saved.
pub fn insert<T>(skeleton: &Gd<Skeleton3D>, modifier: &Gd<T>, stage: Stage)
where
    T: Inherits<SkeletonModifier3D>,
{
    let mut skeleton = skeleton.clone();
    let mut modifier: Gd<Node> = modifier.clone().upcast::<SkeletonModifier3D>().upcast();
    originals::mark_added(&modifier);
    modifier.set_meta(STAGE_KEY, &(stage as i32).to_variant());
    skeleton
        .add_child_ex(&modifier)
        .internal(InternalMode::FRONT)
        .done();
    if !modifier.is_instance_valid() || !skeleton.is_instance_valid() {
        return;
    }
    let children = skeleton.get_children_ex().include_internal(true).done();
    // A packed copy of a modifier has a stage too, but is no longer internal.
    let games = skeleton.get_children();
    let is_later = |child: Gd<Node>| {
        stage_of(&child).is_some_and(|other| other > stage as i32) && !games.contains(&child)
    };
    if let Some(index) = children.iter_shared().position(is_later)
        && children.contains(&modifier)
    {
        skeleton.move_child(&modifier, index as i32);
    }
}

/// Stops the modifier now and frees it at the end of the frame, since the skeleton may be running it.
pub fn discard<T: Inherits<SkeletonModifier3D>>(modifier: &Gd<T>) {
    let mut modifier: Gd<SkeletonModifier3D> = modifier.clone().upcast();
    modifier.set_active(false);
    modifier.queue_free();
}

fn stage_of(node: &Gd<Node>) -> Option<i32> {
    let stage = node.has_meta(STAGE_KEY).then(|| node.get_meta(STAGE_KEY))?;
    stage.try_to().ok()
}
