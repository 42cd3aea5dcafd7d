//! Calls back when an actor may have had its model replaced, with no work per frame.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Skeleton3D};
use godot::prelude::*;

use super::body::Body;
use crate::engine::node_ref::{NodeRef, ancestors, object_in};

thread_local! {
    /// Never dropped, since the thread ends after the engine that its callables need.
    static ARRIVALS: ManuallyDrop<RefCell<Arrivals>> = ManuallyDrop::default();
}

/// Listens until it is dropped: for the body's skeleton to leave the tree and, if the body has none
/// in the tree, for a skeleton to arrive at any depth under the actor.
pub struct ModelWatch {
    skeleton: NodeRef<Skeleton3D>,
    /// The actor, while the watch waits for a skeleton to arrive.
    waiting_actor: NodeRef<Node>,
    on_change: Callable,
}

impl ModelWatch {
    /// `on_change` is called deferred, since the tree is busy in both events and a new model may
    /// not be whole yet. Two watches must not have the same callable at one time.
    pub fn new(body: &Body, on_change: Callable) -> Self {
        let mut watch = Self {
            skeleton: body.skeleton,
            waiting_actor: NodeRef::default(),
            on_change,
        };
        if let Some(skeleton) = body.skeleton.get() {
            crate::engine::signal_watch::connect(
                &skeleton,
                "tree_exiting",
                &watch.on_change,
                ConnectFlags::DEFERRED,
            );
        }
        if !body.skeleton.is_inside_tree() {
            watch.waiting_actor = body.actor;
            for place in watch.places() {
                ARRIVALS.with(|arrivals| arrivals.borrow_mut().add(place, &watch.on_change));
            }
        }
        watch
    }

    pub fn skeleton(&self) -> NodeRef<Skeleton3D> {
        self.skeleton
    }

    /// The nodes at or under which it waits. A skeleton that the game chose may come back outside the actor.
    fn places(&self) -> impl Iterator<Item = InstanceId> {
        let actor = self.waiting_actor.id();
        actor.into_iter().chain(actor.and(self.skeleton.id()))
    }
}

impl Drop for ModelWatch {
    fn drop(&mut self) {
        if let Some(mut skeleton) = self.skeleton.get()
            && skeleton.is_connected("tree_exiting", &self.on_change)
        {
            skeleton.disconnect("tree_exiting", &self.on_change);
        }
        for place in self.places() {
            ARRIVALS.with(|arrivals| arrivals.borrow_mut().remove(place, &self.on_change));
        }
    }
}

/// The watches that wait for a skeleton. They share one listener, so that adding a node to the
/// tree costs the same however many actors have no model, as on a dedicated server.
#[derive(Default)]
struct Arrivals {
    waiting: HashMap<InstanceId, Vec<Callable>>,
    /// Connected to `SceneTree.node_added` while any watch waits.
    listener: Option<Callable>,
}

impl Arrivals {
    fn add(&mut self, place: InstanceId, on_change: &Callable) {
        (self.waiting.entry(place).or_default()).push(on_change.clone());
        if let (None, Some(signal)) = (&self.listener, node_added()) {
            let listener = Callable::from_fn("node_added", |arguments| {
                if let Some(skeleton) = arguments.first().and_then(|node| object_in(node)) {
                    announce(skeleton);
                }
            });
            // As `signal_watch::connect`, and for its reason.
            signal.to_variant().call("connect", vslice![listener]);
            self.listener = Some(listener);
        }
    }

    fn remove(&mut self, place: InstanceId, on_change: &Callable) {
        if let Some(callables) = self.waiting.get_mut(&place) {
            callables.retain(|other| other != on_change);
            if callables.is_empty() {
                self.waiting.remove(&place);
            }
        }
        if let Some(listener) = self.listener.take_if(|_| self.waiting.is_empty())
            && let Some(signal) = node_added().filter(|signal| signal.is_connected(&listener))
        {
            signal.disconnect(&listener);
        }
    }
}

fn announce(skeleton: Gd<Skeleton3D>) {
    ARRIVALS.with(|arrivals| {
        let waiting = &arrivals.borrow().waiting;
        let places = ancestors(skeleton.upcast());
        let watches = places.filter_map(|place| waiting.get(&place.instance_id()));
        for on_change in watches.flatten() {
            on_change.call_deferred(&[]);
        }
    });
}

fn node_added() -> Option<Signal> {
    let tree = Engine::singleton().get_main_loop()?;
    Some(Signal::from_object_signal(&tree, "node_added"))
}
