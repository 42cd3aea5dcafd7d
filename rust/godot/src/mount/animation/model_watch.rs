//! Notices when a rider's model is replaced during a ride, and has the new one posed.

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Skeleton3D};
use godot::prelude::*;

use super::rider_model::RiderModel;
use crate::engine::node_ref::{NodeRef, object_in};

/// Listens until it is dropped: for the skeleton to leave or, with none, for one to arrive.
pub struct ModelWatch {
    skeleton: NodeRef<Skeleton3D>,
    listener: Callable,
}

impl ModelWatch {
    /// `previous` is the watch so far in this ride. A rider who has had no skeleton needs none.
    pub fn follow(rider_model: &RiderModel, previous: Option<Self>) -> Option<Self> {
        let (actor, skeleton) = (rider_model.body.actor, rider_model.body.skeleton);
        match previous {
            Some(previous) if previous.skeleton == skeleton => return Some(previous),
            None if !skeleton.is_alive() => return None,
            _ => drop(previous),
        }
        // Deferred, since the tree is busy in both signals and the new model may not be there yet.
        let look_again =
            Callable::from_object_method(&rider_model.component.get()?, "_follow_model");
        if let Some(mut node) = skeleton.get() {
            node.connect_flags("tree_exiting", &look_again, ConnectFlags::DEFERRED);
            let listener = look_again;
            return Some(Self { skeleton, listener });
        }
        // The replacement may still be loading, and may arrive at any depth under the actor.
        let listener = Callable::from_fn("node_added", move |arguments| {
            let added = (arguments.first()).and_then(|node| object_in::<Skeleton3D>(node));
            if (added.zip(actor.get())).is_some_and(|(added, actor)| actor.is_ancestor_of(&added)) {
                look_again.call_deferred(&[]);
            }
        });
        let skeleton = NodeRef::default();
        signal_for(skeleton)?.connect(&listener);
        Some(Self { skeleton, listener })
    }
}

impl Drop for ModelWatch {
    fn drop(&mut self) {
        if let Some(signal) = signal_for(self.skeleton)
            && signal.is_connected(&self.listener)
        {
            signal.disconnect(&self.listener);
        }
    }
}

fn signal_for(skeleton: NodeRef<Skeleton3D>) -> Option<Signal> {
    Some(if skeleton == NodeRef::default() {
        Signal::from_object_signal(&Engine::singleton().get_main_loop()?, "node_added")
    } else {
        Signal::from_object_signal(&skeleton.get()?, "tree_exiting")
    })
}
