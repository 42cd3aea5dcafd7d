//! Notices when a rider's model is replaced during a ride, and has the new one posed.

use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::figure::Figure;
use crate::mount::RiderComponent;
use crate::node_ref::{NodeRef, defer, object_in};

/// Listens until it is dropped.
pub struct ModelWatch {
    skeleton: NodeRef<Skeleton3D>,
    signal: Signal,
    listener: Callable,
}

impl ModelWatch {
    /// `previous` is the watch so far in this ride. A rider who has had no skeleton needs none.
    pub fn follow(figure: &Figure, previous: Option<Self>) -> Option<Self> {
        let (actor, skeleton) = (figure.body.actor, figure.body.skeleton);
        let had_skeleton = match previous {
            Some(previous) if previous.skeleton == skeleton => return Some(previous),
            previous => previous.is_some(),
        };
        let component = figure.component.get()?.try_cast::<RiderComponent>().ok()?;
        let rider = NodeRef::to(&component);
        let is_in_actor = move |node: Gd<Skeleton3D>| {
            actor.get().is_some_and(|actor| actor.is_ancestor_of(&node))
        };
        // Deferred, since the tree is busy in both signals and the new model may not be there yet.
        let look_again = move || {
            let Some(component) = rider.get() else {
                return;
            };
            defer(&component, move |mut component| {
                // A skeleton also leaves the tree whenever its actor is given another parent.
                if !skeleton.get().is_some_and(is_in_actor) {
                    component.bind_mut().find_figure_again();
                }
            });
        };
        let (signal, listener) = match skeleton.get() {
            Some(skeleton) => (
                Signal::from_object_signal(&skeleton, "tree_exiting"),
                Callable::from_fn("skeleton_left", move |_| look_again()),
            ),
            // The replacement may still be loading, and may arrive at any depth under the actor.
            None if had_skeleton => (
                Signal::from_object_signal(&component.get_tree_or_null()?, "node_added"),
                Callable::from_fn("node_added", move |arguments| {
                    let added = arguments.first().and_then(|node| object_in(node));
                    if added.is_some_and(is_in_actor) {
                        look_again();
                    }
                }),
            ),
            None => return None,
        };
        signal.connect(&listener);
        Some(Self {
            skeleton,
            signal,
            listener,
        })
    }
}

impl Drop for ModelWatch {
    fn drop(&mut self) {
        let source = self.signal.object_id();
        if source.is_some_and(InstanceId::lookup_validity)
            && self.signal.is_connected(&self.listener)
        {
            self.signal.disconnect(&self.listener);
        }
    }
}
