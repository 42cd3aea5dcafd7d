//! Calls back when a skeleton has its final pose for the frame.
//!
//! Only inside `skeleton_updated` does a skeleton give the pose that its modifiers made.

use godot::classes::Skeleton3D;
use godot::prelude::*;

use crate::node_ref::NodeRef;

const SIGNAL: &str = "skeleton_updated";

/// Stops when it is dropped.
pub struct PoseWatch {
    skeleton: NodeRef<Skeleton3D>,
    callback: Callable,
}

impl PoseWatch {
    pub fn new(skeleton: &Gd<Skeleton3D>, on_pose: impl Fn() + 'static) -> Self {
        let callback = Callable::from_fn("follow_final_pose", move |_| on_pose());
        skeleton.clone().connect(SIGNAL, &callback);
        Self {
            skeleton: NodeRef::to(skeleton),
            callback,
        }
    }
}

impl Drop for PoseWatch {
    fn drop(&mut self) {
        if let Some(mut skeleton) = self.skeleton.get() {
            skeleton.disconnect(SIGNAL, &self.callback);
        }
    }
}
