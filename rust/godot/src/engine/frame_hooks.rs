//! The loop: early in each physics tick, late in it, and at the end of each frame.
//!
//! Writing a rider's pose at all three is what keeps it on the seat whoever moves the mount and
//! whenever. With nothing to do, the loop is switched off.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::tween::{TweenPauseMode, TweenProcessMode};
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::node_ref::NodeRef;
use crate::mount::control::{flush, leaving, lifecycle, transition};
use crate::mount::query::velocity;
use crate::mount::ride::follow::{self, Pass};
use crate::mount::ride::{bodies, doors, smoothing};
use crate::mount::state::{Runtime, with};

#[derive(Default)]
pub struct Clock {
    hooks: Option<Hooks>,
    node: NodeRef<RideAndWieldClock>,
    is_awake: bool,
    /// Seconds of physics time for which the loop has run.
    pub now: f64,
    /// The riders in a transition.
    pub moving: Vec<RiderId>,
    /// The riders whose rides began since the last tick.
    pub boarded: Vec<RiderId>,
    /// Forced exits that wait for a physics tick in which to look for a spot.
    pub postponed: Vec<leaving::Postponed>,
    last_closed_tick: Option<u64>,
    /// Kept from tick to tick, so that listing the riders whose events are due allocates nothing.
    eventful: Vec<RiderId>,
}

#[derive(Clone)]
struct Hooks {
    tree: Gd<SceneTree>,
    tick_ending: Callable,
    tick_closing: Callable,
    tick_closed: Callable,
    frame_closing: Callable,
    frame_closed: Callable,
    is_physics_threaded: bool,
}

/// Gives the loop a call after every other node's `_process`.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct RideAndWieldClock {
    base: Base<Node>,
}

#[godot_api]
impl INode for RideAndWieldClock {
    #[func(gd_self)]
    fn process(_this: Gd<Self>, _delta: f64) {
        // Deferred, so that it also follows skeleton updates and the bone attachments that they move.
        if let Some(callable) =
            with(|runtime| Some(runtime.clock.hooks.as_ref()?.frame_closing.clone()))
        {
            callable.call_deferred(&[]);
        }
    }
}

fn callable(name: &'static str, work: fn()) -> Callable {
    Callable::from_fn(name, move |_| work())
}

/// Hooks the loop into the tree of `node`, the first time that any node needs it.
pub fn start(node: &Node) {
    if with(|runtime| runtime.clock.hooks.is_some()) {
        return;
    }
    let mut tree = node.get_tree();
    // The signal, not a node's callback: it comes before any script sees the bodies' new places.
    tree.connect("physics_frame", &callable("open_tick", open_tick));
    tree.connect("process_frame", &callable("open_frame", open_frame));
    let threaded =
        ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread");
    let hooks = Hooks {
        tree,
        tick_ending: callable("close_tick", after_deferred_calls),
        tick_closing: callable("close_tick", || after_tweens(TweenProcessMode::PHYSICS)),
        tick_closed: callable("close_tick", close_tick),
        frame_closing: callable("close_frame", || after_tweens(TweenProcessMode::IDLE)),
        frame_closed: callable("close_frame", close_frame),
        is_physics_threaded: threaded.booleanize(),
    };
    with(|runtime| runtime.clock.hooks = Some(hooks));
    // The root is busy while a scene enters the tree.
    callable("add_clock", add_node).call_deferred(&[]);
}

pub fn tree() -> Option<Gd<SceneTree>> {
    with(|runtime| {
        let tree = &runtime.clock.hooks.as_ref()?.tree;
        tree.is_instance_valid().then(|| tree.clone())
    })
}

fn add_node() {
    let Some(mut root) = tree().and_then(|tree| tree.get_root()) else {
        return;
    };
    let mut node = RideAndWieldClock::new_alloc();
    node.set_name("RideAndWieldClock");
    node.set_process_mode(ProcessMode::ALWAYS);
    node.set_process_priority(i32::MAX);
    with(|runtime| runtime.clock.node = NodeRef::to(&node));
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
    node.set_process(with(|runtime| runtime.clock.is_awake));
}

/// Runs the loop until it finds nothing to do.
pub fn wake() {
    set_awake(true);
}

fn set_awake(awake: bool) {
    let node = with(|runtime| {
        (std::mem::replace(&mut runtime.clock.is_awake, awake) != awake)
            .then_some(runtime.clock.node)
    });
    if let Some(mut node) = node.and_then(|node| node.in_tree()) {
        node.set_process(awake);
    }
}

/// With physics on its own thread, the space may be asked only during the tick.
pub fn can_query_physics() -> bool {
    with(|runtime| {
        let engine = Engine::singleton();
        let is_threaded = runtime
            .clock
            .hooks
            .as_ref()
            .is_some_and(|hooks| hooks.is_physics_threaded);
        !is_threaded
            || (engine.is_in_physics_frame()
                && runtime.clock.last_closed_tick != Some(engine.get_physics_frames()))
    })
}

fn open_tick() {
    let Some(closing) = with(|runtime| Some(runtime.clock.hooks.as_ref()?.tick_ending.clone()))
    else {
        return;
    };
    // Always queued: a script may start a ride later in this very tick.
    closing.call_deferred(&[]);
    if !with(|runtime| runtime.clock.is_awake) {
        return;
    }
    let Some(tree) = tree() else { return };
    let delta = tree
        .get_root()
        .map_or(0.0, |root| root.get_physics_process_delta_time());
    if !tree.is_paused() {
        with(|runtime| runtime.clock.now += delta);
        velocity::sample();
    }
    bodies::forget_platforms();
    let mut eventful = with(|runtime| {
        let mut eventful = std::mem::take(&mut runtime.clock.eventful);
        transition::step_all(runtime, delta as f32, &mut eventful);
        eventful
    });
    follow::run(Pass::TickStart, &tree);
    leaving::run_postponed();
    eventful.drain(..).for_each(transition::fire_due);
    with(|runtime| runtime.clock.eventful = eventful);
    doors::step(delta as f32);
    smoothing::step(delta as f32);
    bodies::release_clear_overlaps();
}

/// This was the tick's first deferred call. The game's own, which may move a mount, are behind it.
fn after_deferred_calls() {
    let closing = with(|runtime| Some(runtime.clock.hooks.as_ref()?.tick_closing.clone()));
    closing.inspect(|closing| closing.call_deferred(&[]));
}

/// Tweens run after deferred calls, and may move a mount. While there are any, so does our last write.
fn after_tweens(mode: TweenProcessMode) {
    let hooks = with(|runtime| {
        runtime
            .clock
            .hooks
            .clone()
            .filter(|_| runtime.clock.is_awake || mode == TweenProcessMode::IDLE)
    });
    let Some(mut hooks) = hooks else {
        return close_tick();
    };
    let last = if mode == TweenProcessMode::PHYSICS {
        hooks.tick_closed
    } else {
        hooks.frame_closed
    };
    let is_frozen = Engine::singleton().get_time_scale() <= 0.0;
    if is_frozen
        || with(|runtime| runtime.rides.is_empty())
        || !hooks
            .tree
            .get_processed_tweens()
            .iter_shared()
            .any(|tween| tween.is_running())
    {
        last.call(&[]);
        return;
    }
    let mut tween = hooks.tree.create_tween();
    tween.set_process_mode(mode);
    tween.set_pause_mode(TweenPauseMode::PROCESS);
    tween.tween_callback(&last);
}

fn close_tick() {
    let is_awake = with(|runtime| {
        runtime.clock.last_closed_tick = Some(Engine::singleton().get_physics_frames());
        runtime.clock.is_awake
    });
    if let Some(tree) = tree().filter(|_| is_awake) {
        follow::run(Pass::TickEnd, &tree);
    }
}

fn open_frame() {
    if with(|runtime| runtime.rides.is_empty()) {
        return;
    }
    if let Some(tree) = tree() {
        follow::run(Pass::FrameStart, &tree);
    }
}

fn close_frame() {
    lifecycle::end_frame();
    if let Some(tree) = tree() {
        follow::run(Pass::Frame, &tree);
    }
    flush::settle();
    if with(|runtime| is_idle(runtime)) {
        set_awake(false);
    }
}

fn is_idle(runtime: &Runtime) -> bool {
    runtime.rides.is_empty()
        && runtime.clock.moving.is_empty()
        && runtime.clock.postponed.is_empty()
        && runtime.signals.is_empty()
        && runtime.pending.is_empty()
        && runtime.swings.is_still()
        && runtime.trails.is_empty()
        && runtime.overlaps.is_empty()
        && runtime.glides.is_empty()
}
