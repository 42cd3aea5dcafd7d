//! The addon's rows in the debugger's Monitors tab. Each is counted only when it is asked for.

use godot::classes::Performance;
use godot::prelude::*;
use ride_and_wield_core::mount::Phase;

use crate::mount::state::registry::{self, Registry};
use crate::mount::state::world::read_world;

type Count = fn(&Registry) -> usize;

const MONITORS: [(&str, Count); 5] = [
    ("Ride & Wield/Mounts", |nodes| nodes.mounts.count()),
    ("Ride & Wield/Seats", |nodes| nodes.seats.count()),
    ("Ride & Wield/Riders", |nodes| nodes.riders.count()),
    ("Ride & Wield/Riders Seated", |nodes| {
        riders_in(nodes, &[Phase::Seated])
    }),
    ("Ride & Wield/Riders In Transition", |nodes| {
        riders_in(nodes, &[Phase::Entering, Phase::Shuffling, Phase::Exiting])
    }),
];

fn riders_in(nodes: &Registry, phases: &[Phase]) -> usize {
    let riders = nodes.riders.ids();
    riders
        .filter(|rider| phases.contains(&read_world(|world| world.state(*rider).phase())))
        .count()
}

pub fn add() {
    for (name, count) in MONITORS {
        let read = Callable::from_fn(name, move |_| registry::read(count) as i64);
        Performance::singleton().add_custom_monitor(name, &read);
    }
}

/// The engine would otherwise free the callables after it has unloaded their code.
pub fn remove() {
    let mut performance = Performance::singleton();
    for (name, _) in MONITORS {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}
