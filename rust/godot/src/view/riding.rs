//! Whether an actor is riding. The view may not import the mounts, so `lib.rs` gives it the question.

use std::sync::OnceLock;

use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

static IS_RIDING: OnceLock<fn(&Gd<Node>) -> bool> = OnceLock::new();

pub fn set_riding_query(is_riding: fn(&Gd<Node>) -> bool) {
    IS_RIDING.get_or_init(|| is_riding);
}

/// It needs no `HeldItemComponent`, which a driver may not have.
pub(super) fn is_riding(actor: NodeRef<Node>) -> bool {
    (IS_RIDING.get().zip(actor.get())).is_some_and(|(is_riding, actor)| is_riding(&actor))
}
