//! Driver input by name, with no allocation once a name has been seen.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId, SeatId};

use super::listener;
use crate::mount::state::world::{change_world, read_world};

thread_local! {
    static NAMES: RefCell<HashMap<StringName, Arc<str>>> = RefCell::default();
}

fn with_text<R>(name: StringName, work: impl FnOnce(&Arc<str>) -> R) -> R {
    NAMES.with_borrow_mut(|names| {
        work(
            names
                .entry(name)
                .or_insert_with_key(|name| name.to_string().into()),
        )
    })
}

/// Input leaves no events, so this needs no `command`.
pub fn set(rider: RiderId, name: StringName, value: f64) {
    if with_text(name, |name| {
        change_world(|world| world.set_input(rider, name, value))
    }) {
        listener::tell(|listener| listener.input_changed(rider));
    }
}

pub fn get(mount: MountId, name: StringName) -> f64 {
    with_text(name, |name| {
        read_world(|world| world.driver_input(mount, name))
    })
}

pub fn of_seat(seat: SeatId, name: StringName) -> f64 {
    with_text(name, |name| {
        read_world(|world| world.seat_input(seat, name))
    })
}

pub fn shut_down() {
    drop(NAMES.take());
}
