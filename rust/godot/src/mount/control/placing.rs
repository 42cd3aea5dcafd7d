//! Runs the passes that keep riders on their seats.

use godot::prelude::*;
use ride_and_wield_core::mount::Cause;

use super::command::command;
use super::ride_sync;
use crate::mount::ride::follow::{self, Pass};
use crate::mount::ride::rides;
use crate::mount::state::signals;
use crate::mount::state::world::change_world;

pub fn place_riders(pass: Pass, tree: &Gd<SceneTree>) {
    follow::run(pass, tree, |rider| {
        signals::hold(|| command(|| change_world(|world| world.evict(rider, Cause::Ejected))));
    });
    for rider in rides::take_rescaled() {
        ride_sync::realign(rider, None);
    }
}
