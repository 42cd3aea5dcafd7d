//! Automatic pose detail: poses far characters less often, and unseen ones not at all.
//!
//! A [`Gate`] stands between a modifier and its step. [`review`] judges each character at the very
//! end of a frame, when every camera has moved. The verdict holds for the next frame, and a
//! character that it finds too coarse is posed again at once, before the frame is drawn.

mod cameras;
mod character;
mod gate;
mod layout;
mod update;

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Engine, Skeleton3D};
use godot::prelude::*;

use self::cameras::Cameras;
pub use self::character::has_any;
use self::character::{Character, Frame};
pub(super) use self::gate::Gate;
use super::retarget;
use crate::engine::node_ref::{NodeRef, descendants};

/// The values of the components' `pose_detail`.
pub const FULL: i32 = 0;
pub const AUTOMATIC: i32 = 1;
pub const UNKNOWN_VALUE: &str = "pose_detail was not set. Give it DETAIL_FULL or DETAIL_AUTOMATIC.";

thread_local! {
    /// Kept between frames for their memory alone.
    static BUFFERS: Cell<(Cameras, Vec<Rc<Character>>)> = Cell::default();
}

/// Runs once in each frame. It may run game code.
pub fn review(tree: &Gd<SceneTree>) {
    let Some(root) = tree.get_root().filter(|_| has_any()) else {
        return;
    };
    let (mut cameras, mut characters) = BUFFERS.take();
    cameras.find(tree);
    character::list(&mut characters);
    let engine = Engine::singleton();
    let frame = Frame {
        number: engine.get_process_frames(),
        delta: root.get_process_delta_time(),
        tick: (tree.is_physics_interpolation_enabled()).then(|| engine.get_physics_frames()),
    };
    for character in characters.drain(..) {
        character.review(&cameras, &frame);
    }
    BUFFERS.set((cameras, characters));
}

/// Runs the skeleton's modifiers now, at full detail, and gives physics the new places of the
/// bodies and areas on its bones. No time passes by it. It runs game code.
pub fn pose_now(skeleton: NodeRef<Skeleton3D>) {
    let Some(top) = skeleton.in_tree().as_ref().map(retarget::posed) else {
        return;
    };
    character::find(&top).inspect(|character| character.request_pose());
    if update::run_unless_running(&update::chain_from(&top)) {
        update::move_colliders(NodeRef::to(&top));
    }
}

/// As [`pose_now`], for each skeleton under `actor` that has automatic detail.
pub fn pose_reduced_under(actor: &Gd<Node3D>) {
    if has_any() {
        let reduced = descendants::<Skeleton3D>(actor).filter(|it| character::find(it).is_some());
        let reduced: Vec<_> = reduced.map(|it| NodeRef::to(&it)).collect();
        reduced.into_iter().for_each(pose_now);
    }
}
