//! The moments in a physics tick and a frame at which the addon runs. `schedule.rs` says what runs then.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::tween::{TweenPauseMode, TweenProcessMode};
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

use super::node_ref::NodeRef;

/// What to run at each moment.
pub struct Steps {
    /// Before any `_physics_process`, whether or not the hooks are awake.
    pub tick_start: fn(&Gd<SceneTree>),
    /// After the tick's deferred calls and tweens, while awake.
    pub tick_end: fn(&Gd<SceneTree>),
    /// Before any `_process`, while `has_riders`.
    pub frame_start: fn(&Gd<SceneTree>),
    /// After every `_process` and before the skeletons are posed, while awake.
    pub process_end: fn(&Gd<SceneTree>),
    /// After the frame's skeleton updates, deferred calls and tweens, while awake.
    pub frame_end: fn(&Gd<SceneTree>),
    /// After the frame's timers, while `has_riders`, if `frame_end` came before them.
    pub timers_end: fn(&Gd<SceneTree>),
    /// After `frame_end` and `timers_end`, while `has_riders` or `has_crowd`.
    pub before_draw: fn(&Gd<SceneTree>),
    /// Whether any character's detail depends on the cameras, which tweens and timers may move.
    pub has_crowd: fn() -> bool,
    /// Whether anything is being kept on a seat, so that the two ends must wait for tweens.
    pub has_riders: fn() -> bool,
}

static STEPS: OnceLock<Steps> = OnceLock::new();

thread_local! {
    static CLOCK: RefCell<Clock> = RefCell::default();
}

#[derive(Default)]
struct Clock {
    hooks: Option<Rc<Hooks>>,
    node: NodeRef<RideAndWieldClock>,
    is_awake: bool,
    last_closed_tick: Option<u64>,
}

/// The callables are made once, so that queuing them allocates nothing.
struct Hooks {
    tree: Gd<SceneTree>,
    tick_ending: Callable,
    tick_closing: Callable,
    tick_closed: Callable,
    frame_closing: Callable,
    frame_closed: Callable,
    tweens_closed: Callable,
    timers_closed: Callable,
    is_physics_threaded: bool,
}

/// Gives the hooks a call after every other node's `_process`.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct RideAndWieldClock {
    base: Base<Node>,
}

#[godot_api]
impl INode for RideAndWieldClock {
    #[func(gd_self)]
    fn process(_this: Gd<Self>, _delta: f64) {
        run(|steps| steps.process_end);
        // Deferred, so that it also follows skeleton updates and the bone attachments that they move.
        hooks().inspect(|hooks| hooks.frame_closing.call_deferred(&[]));
    }
}

pub fn set_steps(steps: Steps) {
    STEPS.get_or_init(|| steps);
}

pub fn shut_down() {
    drop(CLOCK.take());
}

fn hooks() -> Option<Rc<Hooks>> {
    CLOCK.with_borrow(|clock| clock.hooks.clone())
}

fn callable(name: &'static str, work: fn()) -> Callable {
    Callable::from_fn(name, move |_| work())
}

/// Hooks into the tree of `node`, the first time that any node needs it.
pub fn start(node: &Node) {
    if hooks().is_some() {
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
        frame_closed: callable("close_frame", || run(|steps| steps.frame_end)),
        tweens_closed: callable("close_frame", || {
            run(|steps| steps.frame_end);
            run(|steps| steps.before_draw);
        }),
        timers_closed: callable("close_timers", || {
            run(|steps| steps.timers_end);
            run(|steps| steps.before_draw);
        }),
        is_physics_threaded: threaded.booleanize(),
    };
    CLOCK.with_borrow_mut(|clock| clock.hooks = Some(Rc::new(hooks)));
    // The root is busy while a scene enters the tree.
    callable("add_clock", add_node).call_deferred(&[]);
}

pub fn tree() -> Option<Gd<SceneTree>> {
    let tree = &hooks()?.tree;
    tree.is_instance_valid().then(|| tree.clone())
}

fn add_node() {
    let Some(mut root) = tree().and_then(|tree| tree.get_root()) else {
        return;
    };
    let mut node = RideAndWieldClock::new_alloc();
    node.set_name("RideAndWieldClock");
    node.set_process_mode(ProcessMode::ALWAYS);
    node.set_process_priority(i32::MAX);
    CLOCK.with_borrow_mut(|clock| clock.node = NodeRef::to(&node));
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
    node.set_process(is_awake());
}

/// There is work for the coming ticks or for the end of this frame.
pub fn wake() {
    set_awake(true);
}

/// There is nothing left to do, so an idle game pays nothing until the next [`wake`].
pub fn sleep() {
    set_awake(false);
}

pub fn is_awake() -> bool {
    CLOCK.with_borrow(|clock| clock.is_awake)
}

fn set_awake(awake: bool) {
    let node = CLOCK.with_borrow_mut(|clock| {
        (std::mem::replace(&mut clock.is_awake, awake) != awake).then_some(clock.node)
    });
    if let Some(mut node) = node.and_then(|node| node.in_tree()) {
        node.set_process(awake);
    }
}

/// With physics on its own thread, the space may be asked only during the tick.
pub fn can_query_physics() -> bool {
    let is_in_tick = || {
        let engine = Engine::singleton();
        engine.is_in_physics_frame()
            && CLOCK.with_borrow(|clock| clock.last_closed_tick)
                != Some(engine.get_physics_frames())
    };
    !hooks().is_some_and(|hooks| hooks.is_physics_threaded) || is_in_tick()
}

fn run(step: fn(&Steps) -> fn(&Gd<SceneTree>)) {
    if let Some((steps, hooks)) = STEPS.get().zip(hooks())
        && hooks.tree.is_instance_valid()
    {
        step(steps)(&hooks.tree);
    }
}

fn has_riders() -> bool {
    STEPS.get().is_some_and(|steps| (steps.has_riders)())
}

fn has_crowd() -> bool {
    STEPS.get().is_some_and(|steps| (steps.has_crowd)())
}

fn open_tick() {
    // The tick's end is always queued, since a script may start a ride later in this very tick.
    hooks().inspect(|hooks| hooks.tick_ending.call_deferred(&[]));
    run(|steps| steps.tick_start);
}

/// This was the tick's first deferred call. The game's own, which may move a mount, are behind it.
fn after_deferred_calls() {
    hooks().inspect(|hooks| hooks.tick_closing.call_deferred(&[]));
}

/// Tweens run after deferred calls and may move a mount. While any runs, the last step is a tween too.
fn after_tweens(mode: TweenProcessMode) {
    let Some(hooks) = hooks().filter(|_| is_awake() || mode == TweenProcessMode::IDLE) else {
        return close_tick();
    };
    let is_frame = mode == TweenProcessMode::IDLE;
    let (last, last_tween) = match is_frame {
        true => (&hooks.frame_closed, &hooks.tweens_closed),
        false => (&hooks.tick_closed, &hooks.tick_closed),
    };
    let must_be_last = || has_riders() || (is_frame && has_crowd());
    let mut tree = hooks.tree.clone();
    let is_frozen = Engine::singleton().get_time_scale() <= 0.0;
    if is_frozen
        || !must_be_last()
        || !tree
            .get_processed_tweens()
            .iter_shared()
            .any(|tween| tween.is_running())
    {
        last.call(&[]);
        if is_frame && must_be_last() {
            // Timers fire after deferred calls and before tweens, in the order of their making.
            tree.create_timer(0.0)
                .connect("timeout", &hooks.timers_closed);
        }
        return;
    }
    let mut tween = tree.create_tween();
    tween.set_process_mode(mode);
    tween.set_pause_mode(TweenPauseMode::PROCESS);
    tween.tween_callback(last_tween);
}

fn close_tick() {
    let tick = Engine::singleton().get_physics_frames();
    CLOCK.with_borrow_mut(|clock| clock.last_closed_tick = Some(tick));
    if is_awake() {
        run(|steps| steps.tick_end);
    }
}

fn open_frame() {
    if has_riders() {
        run(|steps| steps.frame_start);
    }
}

/// A value that changes with every frame and every physics tick.
pub fn frame_and_tick() -> (u64, u64) {
    let engine = godot::classes::Engine::singleton();
    (engine.get_process_frames(), engine.get_physics_frames())
}
