//! Calls back when an actor may have had its model swapped, with no work per frame.

use godot::prelude::*;

use crate::engine::node_ref::{NodeRef, ancestors};
use crate::pose::body::Body;

/// Stops when it is dropped.
#[derive(Default)]
pub struct ModelWatch {
    connections: Vec<(NodeRef<Node>, &'static str, Callable)>,
    /// The nodes between the actor and its last skeleton: where the next model is likely to go.
    places: Vec<NodeRef<Node>>,
}

impl ModelWatch {
    /// Waits for the skeleton to leave or, with none, for a node to arrive. `on_change` runs while
    /// the tree is busy, so it must put its work off.
    pub fn watch(&mut self, body: &Body, on_change: impl Fn() + 'static) {
        self.stop();
        let callback = Callable::from_fn("follow_model", move |_| on_change());
        let (nodes, signal) = match body.skeleton.in_tree().map(Gd::upcast::<Node>) {
            Some(skeleton) => {
                let above = ancestors(skeleton.clone()).map(|node| NodeRef::to(&node));
                self.places = above.take_while(|node| *node != body.actor).collect();
                (vec![NodeRef::to(&skeleton)], "tree_exiting")
            }
            None => {
                self.places.retain(|place| *place != body.actor);
                let places = self.places.iter().copied().chain([body.actor]);
                (places.collect(), "child_entered_tree")
            }
        };
        for mut node in nodes.iter().filter_map(NodeRef::get) {
            node.connect(signal, &callback);
            self.connections
                .push((NodeRef::to(&node), signal, callback.clone()));
        }
    }

    pub fn stop(&mut self) {
        for (node, signal, callback) in self.connections.drain(..) {
            if let Some(mut node) = node.get() {
                node.disconnect(signal, &callback);
            }
        }
    }
}

impl Drop for ModelWatch {
    fn drop(&mut self) {
        self.stop();
    }
}
