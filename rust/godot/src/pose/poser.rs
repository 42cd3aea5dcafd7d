//! The internal nodes that run a step of the pose once per frame, after the game's own animation.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::node::InternalMode;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::order::{self, Stage};
use crate::engine::fast::{Step, StepperClass};
use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn;

/// After every mixer and script that keeps a usual priority.
const LATE: i32 = i32::MAX - 16;

// SAFETY: the method is `(delta: float) -> void`.
static BONE_POSER: StepperClass<SkeletonModifier3D> = unsafe {
    StepperClass::new(
        "RideAndWieldBonePoser",
        "_process_modification_with_delta",
        warn_of_thread,
    )
};
// SAFETY: as above.
static NODE_POSER: StepperClass<Node> =
    unsafe { StepperClass::new("RideAndWieldNodePoser", "_process", warn_of_thread) };

pub fn register_classes() {
    BONE_POSER.register();
    NODE_POSER.register();
}

pub fn unregister_classes() {
    NODE_POSER.unregister();
    BONE_POSER.unregister();
}

/// Keeps a step running until it is dropped.
#[derive(Default)]
pub struct Poser(NodeRef<Node>);

impl Poser {
    pub fn on_skeleton(skeleton: &Gd<Skeleton3D>, stage: Stage, step: Rc<dyn Step>) -> Self {
        let modifier = BONE_POSER.instantiate(Some(step));
        let poser = Self(NodeRef::to(&modifier).upcast());
        order::insert(skeleton, &modifier, stage);
        poser
    }

    /// Runs late in `_process`, before any skeleton is updated.
    pub fn under(parent: &Gd<Node>, step: Rc<dyn Step>) -> Self {
        let mut node = NODE_POSER.instantiate(Some(step));
        let poser = Self(NodeRef::to(&node));
        node.set_process_priority(LATE);
        let mut parent = parent.clone();
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        poser
    }

    pub fn is_unset(&self) -> bool {
        self.0.id().is_none()
    }

    /// `None` once the skeleton or parent has been freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        self.0.get()
    }
}

impl Drop for Poser {
    fn drop(&mut self) {
        if let Some(mut node) = self.node() {
            match node.clone().try_cast::<SkeletonModifier3D>() {
                Ok(modifier) => order::discard(&modifier),
                Err(_) => {
                    node.set_process(false);
                    node.queue_free();
                }
            }
        }
    }
}

fn warn_of_thread(host: NodeRef<Node>) {
    /// `warn_once` would remember it for each thread apart.
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    const OTHER_THREAD: &str = "It is processed on another thread, where the addon cannot pose it. Set its process_thread_group to Main Thread.";
    if !HAS_WARNED.swap(true, Ordering::Relaxed) {
        let posed = host.get().and_then(|host| host.get_parent());
        posed.inspect(|posed| warn(posed, OTHER_THREAD));
    }
}

/// Has the skeleton redraw its skin, which it does not do for a modifier that has merely stopped.
pub fn request_update(skeleton: &mut Skeleton3D) {
    if skeleton.get_bone_count() > 0 {
        let position = skeleton.get_bone_pose_position(0);
        skeleton.set_bone_pose_position(0, position);
    }
}
