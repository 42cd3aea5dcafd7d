//! The ways into `control`. Each leaves the scene in line with the core when it returns.

use godot::classes::Engine;
use godot::obj::WithBaseField;
use godot::prelude::*;
use ride_and_wield_core::mount::World;

use super::flush::flush;
use crate::engine::threads;
use crate::mount::state::signals;
use crate::mount::state::world::change_world;

/// Runs `work`, applies the events that it leaves, and emits the signals.
pub fn command<R>(work: impl FnOnce() -> R) -> R {
    let result = work();
    flush();
    result
}

/// A [`command`] for a setter or a notification, which does nothing in the editor.
///
/// The node is free to be bound again meanwhile. The signals wait for the next command or the end
/// of the frame, since a handler could free the node that the engine is still calling.
pub fn defer_signals<T: WithBaseField>(node: &mut T, work: impl FnOnce(&Gd<T>)) {
    let this = node.to_gd();
    if !Engine::singleton().is_editor_hint() && threads::may_use(Some(this.instance_id_unchecked()))
    {
        let _unbound = node.base_mut();
        signals::hold(|| command(|| work(&this)));
    }
}

/// Lets the network's protocol change the `World` inside a [`command`] of its own.
pub fn change_for_network<R>(change: impl FnOnce(&mut World) -> R) -> R {
    change_world(change)
}
