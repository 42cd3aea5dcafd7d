//! Updates a skeleton outside its turn.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::notify::Skeleton3DNotification;
use godot::classes::{CollisionObject3D, Skeleton3D};
use godot::prelude::*;

use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::signal_watch::SignalWatch;
use crate::pose::poser::request_update;
use crate::pose::retarget;

thread_local! {
    /// The skeletons that `run_unless_running` is at.
    static RUNNING: RefCell<Vec<NodeRef<Skeleton3D>>> = RefCell::default();
}

/// The skeleton, and those that it drives down to the one that is seen.
pub fn chain_from(top: &Gd<Skeleton3D>) -> Vec<NodeRef<Skeleton3D>> {
    let upwards = retarget::chain(&retarget::skinned(top));
    let mut chain: Vec<_> = upwards.map(|it| NodeRef::to(&it)).collect();
    chain.reverse();
    chain
}

/// Runs each skeleton's modifiers, and emits its `skeleton_updated`.
pub fn run(chain: &[NodeRef<Skeleton3D>]) {
    for mut skeleton in chain.iter().filter_map(NodeRef::in_tree) {
        skeleton.advance(0.0);
        request_update(&mut skeleton);
        skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
    }
}

/// As `run`. False for a call from within an update, where a second one would pose the bones twice
/// over, and call the same script again without end.
pub fn run_unless_running(chain: &[NodeRef<Skeleton3D>]) -> bool {
    let Some(&top) = chain.first() else {
        return false;
    };
    if RUNNING.with_borrow(|running| running.contains(&top)) {
        return false;
    }
    RUNNING.with_borrow_mut(|running| running.push(top));
    let is_free = !chain.iter().filter_map(NodeRef::in_tree).any(is_updating);
    if is_free {
        run(chain);
    }
    RUNNING.with_borrow_mut(Vec::pop);
    is_free
}

/// The engine has no getter for this, but it holds back `pose_updated` during an update.
fn is_updating(mut skeleton: Gd<Skeleton3D>) -> bool {
    let has_emitted = Arc::new(AtomicBool::new(false));
    let flag = has_emitted.clone();
    let mut watch = SignalWatch::new(move || flag.store(true, Ordering::Relaxed));
    watch.add(&skeleton, "pose_updated");
    skeleton.force_update_all_bone_transforms();
    !has_emitted.load(Ordering::Relaxed)
}

/// Physics otherwise hears of a moved node only when the engine next sends its notifications.
pub fn move_colliders(skeleton: NodeRef<Skeleton3D>) {
    let Some(skeleton) = skeleton.in_tree() else {
        return;
    };
    let colliders = descendants::<CollisionObject3D>(&skeleton).map(|it| NodeRef::to(&it));
    let colliders: Vec<_> = colliders.collect();
    for mut collider in colliders.iter().filter_map(NodeRef::in_tree) {
        collider.force_update_transform();
    }
}
