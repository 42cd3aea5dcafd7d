//! The two internal node classes that run a `Step` in each frame.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use fnv::FnvHashMap;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::sys::is_main_thread;

use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn;

/// Why a step does not pose in a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Skipped {
    /// Its last pose is shown again.
    Repeated,
    /// No camera sees the character.
    Unseen,
}

/// Runs with nothing bound, so it may reach user code, and that may free `host`.
pub trait Step {
    fn run(&self, host: NodeRef<Node>, delta: f64);

    /// Takes the place of `run` under automatic detail. Time passes and events fire, but no bone is written.
    fn skip(&self, _host: NodeRef<Node>, _delta: f64, _why: Skipped) {}

    /// The node that runs the step in `_process` is leaving the tree.
    fn exit_tree(&self) {}
}

thread_local! {
    /// Each node's step. Looking it up here is far cheaper than binding the node in each frame.
    /// A node that `Node.duplicate()` or a tool has made has none, and does nothing.
    static STEPS: RefCell<FnvHashMap<InstanceId, Rc<dyn Step>>> = RefCell::default();
}

/// Removes a node's step when the node is freed. On another thread it finds none, and the step leaks.
#[derive(Default)]
struct StepOwner(Option<InstanceId>);

impl StepOwner {
    fn new(node: InstanceId, step: Rc<dyn Step>) -> Self {
        STEPS.with_borrow_mut(|steps| steps.insert(node, step));
        Self(Some(node))
    }
}

impl Drop for StepOwner {
    fn drop(&mut self) {
        // The step is dropped after the borrow has ended, since that may free other posers.
        drop(STEPS.try_with(|steps| steps.borrow_mut().remove(&self.0?)));
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = SkeletonModifier3D)]
struct RideAndWieldBonePoser {
    step_owner: StepOwner,
}

#[godot_api]
impl ISkeletonModifier3D for RideAndWieldBonePoser {
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        run(NodeRef::to(&this).upcast(), delta);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct RideAndWieldNodePoser {
    step_owner: StepOwner,
}

#[godot_api]
impl INode for RideAndWieldNodePoser {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        run(NodeRef::to(&this).upcast(), delta);
    }

    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        let step = STEPS.try_with(|steps| steps.borrow().get(&this.instance_id()).cloned());
        if let Ok(Some(step)) = step {
            step.exit_tree();
        }
    }
}

/// A modifier that runs `step` when its skeleton is updated.
pub(super) fn new_modifier(step: Rc<dyn Step>) -> Gd<SkeletonModifier3D> {
    let mut node = RideAndWieldBonePoser::new_alloc();
    let owner = StepOwner::new(node.instance_id(), step);
    node.bind_mut().step_owner = owner;
    node.upcast()
}

/// A node that runs `step` in `_process`.
pub(super) fn new_node(step: Rc<dyn Step>) -> Gd<Node> {
    let mut node = RideAndWieldNodePoser::new_alloc();
    let owner = StepOwner::new(node.instance_id(), step);
    node.bind_mut().step_owner = owner;
    node.upcast()
}

pub(super) fn step_of(node: InstanceId) -> Option<Rc<dyn Step>> {
    STEPS.with_borrow(|steps| steps.get(&node).cloned())
}

/// Does nothing for a node that has been freed.
pub(super) fn replace_step(node: InstanceId, step: Rc<dyn Step>) {
    // The old step is dropped after the borrow has ended.
    drop(STEPS.try_with(|steps| Some(std::mem::replace(steps.borrow_mut().get_mut(&node)?, step))));
}

fn run(host: NodeRef<Node>, delta: f64) {
    if !is_main_thread() {
        return warn_of_thread(host);
    }
    let step = STEPS.with_borrow(|steps| steps.get(&host.id()?).cloned());
    if let Some(step) = step {
        step.run(host, delta);
    }
}

fn warn_of_thread(host: NodeRef<Node>) {
    /// `warn_once` would warn once on each thread.
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    const OTHER_THREAD: &str = "It is processed on another thread, where the addon cannot pose it. Set its process_thread_group to Main Thread.";
    if !HAS_WARNED.swap(true, Ordering::Relaxed) {
        let posed = host.get().and_then(|host| host.get_parent());
        posed.inspect(|posed| warn(posed, OTHER_THREAD));
    }
}
