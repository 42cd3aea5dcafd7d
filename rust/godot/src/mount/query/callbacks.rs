//! Calling a mount's `mount_filter` and `velocity_provider`, which are the game's code and may do anything.

use std::cell::Cell;

use godot::prelude::*;
use ride_and_wield_core::mount::{RiderId, SeatId};

use crate::engine::report;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::state::registry;

/// Asks the mount's `mount_filter`.
pub fn is_vetoed(rider: RiderId, seat: SeatId) -> bool {
    let Some(mountable) = registry::mount_of(seat).and_then(registry::mountable) else {
        return true;
    };
    let filter = mountable.bind().mount_filter.clone();
    let arguments = [
        registry::rider_actor(rider).to_variant(),
        registry::seat_node(seat).to_variant(),
    ];
    let Some(answer) = call_game(&mountable, "mount_filter", &filter, &arguments) else {
        // It may be the server's access check, so one that is broken lets nobody in.
        return !filter.is_null();
    };
    answer.try_to::<bool>().map_or_else(
        |_| {
            report::warn_once(&mountable, "`mount_filter` did not return a bool, so the rider is refused. It must take (rider, seat) and return true or false.");
            true
        },
        |is_accepted| !is_accepted,
    )
}

/// Calls one of the mount's callables. `None` if it is unset or cannot be called.
pub fn call_game(
    mountable: &Gd<MountableComponent>,
    property: &str,
    callable: &Callable,
    arguments: &[Variant],
) -> Option<Variant> {
    const DEEPEST: u32 = 4;
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    if callable.is_null() {
        return None;
    }
    let problem = if !callable.is_valid() {
        "its object was freed or has no such method. Assign a new Callable, or clear it with Callable()"
    } else if DEPTH.get() >= DEEPEST {
        "it keeps causing calls to itself. Do not ask about this mount from inside it"
    } else {
        DEPTH.set(DEPTH.get() + 1);
        let answer = callable.callv(&arguments.iter().cloned().collect::<VarArray>());
        DEPTH.set(DEPTH.get() - 1);
        return Some(answer);
    };
    report::warn_once(
        mountable,
        format!("`{property}` cannot be called: {problem}."),
    );
    None
}
