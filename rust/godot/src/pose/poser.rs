//! Runs a step of the pose once per frame, after the game's own animation.

use std::rc::{Rc, Weak};

use godot::classes::node::InternalMode;
use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::detail::Gate;
use super::order::{self, Stage};
use super::poser_nodes::{self, Step};
use crate::engine::node_ref::NodeRef;
use crate::engine::{frame_hooks, originals};

/// A process priority that comes after every mixer and script that keeps a usual priority.
const LATE: i32 = i32::MAX - 16;

/// Keeps a step running until it is dropped.
#[derive(Default)]
pub struct Poser {
    node: NodeRef<Node>,
    /// Set while the step has automatic detail.
    gate: Weak<Gate>,
}

impl Poser {
    fn of(node: NodeRef<Node>) -> Self {
        let gate = Weak::new();
        Self { node, gate }
    }

    pub fn on_skeleton(skeleton: &Gd<Skeleton3D>, stage: Stage, step: Rc<dyn Step>) -> Self {
        let modifier = poser_nodes::new_modifier(step);
        let poser = Self::of(NodeRef::to(&modifier).upcast());
        order::insert(skeleton, &modifier, stage);
        poser
    }

    /// Runs late in `_process`, before any skeleton is updated.
    pub fn under(parent: &Gd<Node>, step: Rc<dyn Step>) -> Self {
        let mut node = poser_nodes::new_node(step);
        let poser = Self::of(NodeRef::to(&node));
        node.set_process_priority(LATE);
        originals::mark_added(&node);
        let mut parent = parent.clone();
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        poser
    }

    pub fn is_unset(&self) -> bool {
        self.node.id().is_none()
    }

    /// `None` once the skeleton or parent has been freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        self.node.get()
    }

    /// Turns automatic detail on or off. A step that is on no skeleton always runs.
    pub fn set_automatic(&mut self, is_automatic: bool) {
        if !is_automatic {
            if let Some(gate) = std::mem::take(&mut self.gate).upgrade() {
                gate.remove();
            }
        } else if self.gate.strong_count() == 0
            && !Engine::singleton().is_editor_hint()
            && let Some(node) = self.node.in_tree()
            && let Ok(modifier) = node.try_cast::<SkeletonModifier3D>()
        {
            frame_hooks::start(&modifier);
            self.gate = Gate::insert(&modifier).unwrap_or_default();
        }
    }

    /// Has the step run once, even if its character is unseen.
    pub fn request_pose(&self) {
        self.gate.upgrade().inspect(|gate| gate.request_pose());
    }
}

impl Drop for Poser {
    fn drop(&mut self) {
        self.set_automatic(false);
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

/// Has the skeleton redraw its skin, which it does not do for a modifier that has merely stopped.
pub fn request_update(skeleton: &mut Skeleton3D) {
    if skeleton.get_bone_count() > 0 {
        let position = skeleton.get_bone_pose_position(0);
        skeleton.set_bone_pose_position(0, position);
    }
}
