//! The internal nodes that run a step of the pose once per frame, after the game's own animation.

use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::order::{self, Stage};
use crate::node_ref::NodeRef;

/// After every mixer and script that keeps a usual priority.
const LATE: i32 = i32::MAX - 16;

pub trait PoseStep {
    /// Runs with no node bound, so it may reach user code. `host` is the node that runs it.
    fn pose(&self, host: &Gd<Node>, delta: f64);
}

/// Keeps a step running until it is dropped.
pub struct Poser(NodeRef<Node>);

impl Poser {
    pub fn on_skeleton(skeleton: &Gd<Skeleton3D>, stage: Stage, step: Rc<dyn PoseStep>) -> Self {
        let step = Some(step);
        let modifier = Gd::from_init_fn(|base| RideAndWieldBonePoser { base, step });
        let poser = Self(NodeRef::to(&modifier.clone().upcast()));
        order::insert(skeleton, &modifier, stage);
        poser
    }

    /// Runs late in `_process`, before any skeleton is updated.
    pub fn under(parent: &Gd<Node>, step: Rc<dyn PoseStep>) -> Self {
        let step = Some(step);
        let mut node: Gd<Node> =
            Gd::from_init_fn(|base| RideAndWieldNodePoser { base, step }).upcast();
        let poser = Self(NodeRef::to(&node));
        node.set_process_priority(LATE);
        let mut parent = parent.clone();
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        poser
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

// Both classes can be made with no step, because `Node.duplicate()` and tools may construct them.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
struct RideAndWieldBonePoser {
    base: Base<SkeletonModifier3D>,
    step: Option<Rc<dyn PoseStep>>,
}

#[godot_api]
impl ISkeletonModifier3D for RideAndWieldBonePoser {
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        let step = this.bind().step.clone();
        if let Some(step) = step {
            step.pose(&this.upcast(), delta);
        }
    }
}

#[derive(GodotClass)]
#[class(internal, init, base = Node)]
struct RideAndWieldNodePoser {
    base: Base<Node>,
    step: Option<Rc<dyn PoseStep>>,
}

#[godot_api]
impl INode for RideAndWieldNodePoser {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        let step = this.bind().step.clone();
        if let Some(step) = step {
            step.pose(&this.upcast(), delta);
        }
    }
}

/// Has the skeleton redraw its skin, which it does not do for a modifier that has merely stopped.
pub fn request_update(skeleton: &mut Skeleton3D) {
    if skeleton.get_bone_count() > 0 {
        let position = skeleton.get_bone_pose_position(0);
        skeleton.set_bone_pose_position(0, position);
    }
}
