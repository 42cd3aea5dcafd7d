//! The internal nodes that run a step of the pose once per frame, after the game's own animation.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::node::InternalMode;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::order::{self, Stage};
use crate::node_ref::NodeRef;
use crate::report::warn;

/// After every mixer and script that keeps a usual priority.
const LATE: i32 = i32::MAX - 16;

/// Of `OTHER_THREAD`. `warn_once` would remember it for each thread apart.
static HAS_WARNED: AtomicBool = AtomicBool::new(false);
const OTHER_THREAD: &str = "It is processed on another thread, where the addon cannot pose it. Set its process_thread_group to Main Thread.";

thread_local! {
    /// By the node that runs each. Binding that node in every frame would cost as much as a small
    /// step does, and would hand the step to any thread that processes the node.
    static STEPS: RefCell<HashMap<InstanceId, Rc<dyn PoseStep>>> = RefCell::default();
}

pub trait PoseStep {
    /// Runs with no node bound, so it may reach user code. `host` is the node that runs it.
    fn pose(&self, host: NodeRef<Node>, delta: f64);
}

/// Keeps a step running until it is dropped.
pub struct Poser(NodeRef<Node>);

impl Poser {
    pub fn on_skeleton(skeleton: &Gd<Skeleton3D>, stage: Stage, step: Rc<dyn PoseStep>) -> Self {
        let modifier = Gd::from_init_fn(|base: Base<SkeletonModifier3D>| RideAndWieldBonePoser {
            _listing: Listing::new(base.to_init_gd().instance_id(), step),
            base,
        });
        let poser = Self(NodeRef::to(&modifier).upcast());
        order::insert(skeleton, &modifier, stage);
        poser
    }

    /// Runs late in `_process`, before any skeleton is updated.
    pub fn under(parent: &Gd<Node>, step: Rc<dyn PoseStep>) -> Self {
        let node = Gd::from_init_fn(|base: Base<Node>| RideAndWieldNodePoser {
            _listing: Listing::new(base.to_init_gd().instance_id(), step),
            base,
        });
        let mut node: Gd<Node> = node.upcast();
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

/// Keeps a node's step in `STEPS` until the node is freed.
#[derive(Default)]
struct Listing(Option<InstanceId>);

impl Listing {
    fn new(node: InstanceId, step: Rc<dyn PoseStep>) -> Self {
        STEPS.with_borrow_mut(|steps| steps.insert(node, step));
        Self(Some(node))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        // Dropped with nothing borrowed, since a step's clips restore the game's properties.
        drop(STEPS.try_with(|steps| steps.borrow_mut().remove(&self.0?)));
    }
}

/// Lets go of the steps of nodes that the game has leaked, while the engine is still there.
pub fn shut_down() {
    drop(STEPS.take());
}

fn run(host: NodeRef<Node>, delta: f64) {
    if let Some(step) = STEPS.with_borrow(|steps| steps.get(&host.id()?).cloned()) {
        step.pose(host, delta);
    } else if !godot::sys::is_main_thread() && !HAS_WARNED.swap(true, Ordering::Relaxed) {
        let posed = host.get().and_then(|host| host.get_parent());
        posed.inspect(|posed| warn(posed, OTHER_THREAD));
    }
}

// Both classes can be made with no step, because `Node.duplicate()` and tools may construct them.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
struct RideAndWieldBonePoser {
    base: Base<SkeletonModifier3D>,
    _listing: Listing,
}

#[godot_api]
impl ISkeletonModifier3D for RideAndWieldBonePoser {
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        run(NodeRef::to(&this).upcast(), delta);
    }
}

#[derive(GodotClass)]
#[class(internal, init, base = Node)]
struct RideAndWieldNodePoser {
    base: Base<Node>,
    _listing: Listing,
}

#[godot_api]
impl INode for RideAndWieldNodePoser {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        run(NodeRef::to(&this).upcast(), delta);
    }
}

/// Has the skeleton redraw its skin, which it does not do for a modifier that has merely stopped.
pub fn request_update(skeleton: &mut Skeleton3D) {
    if skeleton.get_bone_count() > 0 {
        let position = skeleton.get_bone_pose_position(0);
        skeleton.set_bone_pose_position(0, position);
    }
}
