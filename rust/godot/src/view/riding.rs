//! What the view knows of a ride. It may not import the mounts, so `lib.rs` gives it a function to ask.

use std::sync::OnceLock;

use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

type Query = fn(&Gd<Node>) -> Option<[f32; 2]>;

static QUERY: OnceLock<Query> = OnceLock::new();

pub fn set_ride_query(query: Query) {
    QUERY.get_or_init(|| query);
}

/// How far each hand is on its seat's target, from 0 to 1, by `Side`. `None` on foot.
pub(super) fn hands_on_seat(actor: NodeRef<Node>) -> Option<[f32; 2]> {
    QUERY.get()?(&actor.get()?)
}
