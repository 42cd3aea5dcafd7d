//! The two internal node classes that run a `Step` in each frame.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use godot::sys::is_main_thread;

use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn;

/// Runs with nothing bound, so it may reach user code, and that may free `host`.
pub trait Step {
    fn run(&self, host: NodeRef<Node>, delta: f64);
}

/// A node's step, which only the main thread may touch. It is empty in a node that
/// `Node.duplicate()` or a tool has made, and that node does nothing.
#[derive(Default)]
struct StepSlot(Option<Rc<dyn Step>>);

impl StepSlot {
    fn new(step: Rc<dyn Step>) -> Self {
        Self(is_main_thread().then_some(step))
    }
}

impl Drop for StepSlot {
    fn drop(&mut self) {
        // An `Rc` is not thread-safe, so a node that is freed on another thread leaks its step.
        if !is_main_thread() {
            std::mem::forget(self.0.take());
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = SkeletonModifier3D)]
struct RideAndWieldBonePoser {
    step: StepSlot,
}

#[godot_api]
impl ISkeletonModifier3D for RideAndWieldBonePoser {
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        run(this, |poser| &poser.step, delta);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct RideAndWieldNodePoser {
    step: StepSlot,
}

#[godot_api]
impl INode for RideAndWieldNodePoser {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        run(this, |poser| &poser.step, delta);
    }
}

/// A modifier that runs `step` when its skeleton is updated.
pub(super) fn new_modifier(step: Rc<dyn Step>) -> Gd<SkeletonModifier3D> {
    let step = StepSlot::new(step);
    Gd::from_object(RideAndWieldBonePoser { step }).upcast()
}

/// A node that runs `step` in `_process`.
pub(super) fn new_node(step: Rc<dyn Step>) -> Gd<Node> {
    let step = StepSlot::new(step);
    Gd::from_object(RideAndWieldNodePoser { step }).upcast()
}

fn run<T>(poser: Gd<T>, slot_of: impl Fn(&T) -> &StepSlot, delta: f64)
where
    T: Inherits<Node> + Bounds<Declarer = bounds::DeclUser>,
{
    let host = NodeRef::to(&poser).upcast();
    if !is_main_thread() {
        return warn_of_thread(host);
    }
    // The bind ends before the step runs, since freeing a bound node crashes the engine.
    let step = slot_of(&poser.bind()).0.clone();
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
