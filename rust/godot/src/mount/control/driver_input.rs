//! Driver input by name, with no allocation once a name has been seen.

use std::collections::HashMap;
use std::sync::Arc;

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId};

use crate::mount::state::with;

#[derive(Default)]
pub struct Names(HashMap<StringName, Arc<str>>);

impl Names {
    fn text(&mut self, name: StringName) -> &Arc<str> {
        self.0
            .entry(name)
            .or_insert_with_key(|name| name.to_string().into())
    }
}

pub fn set(rider: RiderId, name: StringName, value: f64) {
    if with(|runtime| {
        runtime
            .world
            .set_input(rider, runtime.input_names.text(name), value)
    }) {
        crate::net::input_changed(rider);
    }
}

pub fn get(mount: MountId, name: StringName) -> f64 {
    with(|runtime| {
        runtime
            .world
            .driver_input(mount, runtime.input_names.text(name))
    })
}
