//! The addon's rows in the debugger's Monitors tab. Each is counted only when it is asked for.

use godot::classes::Performance;
use godot::prelude::*;
use ride_and_wield_core::mount::Phase;

use crate::mount::state::{Runtime, with};

type Count = fn(&Runtime) -> usize;

const MONITORS: [(&str, Count); 5] = [
    ("Ride & Wield/Mounts", |runtime| {
        runtime.nodes.mounts.count()
    }),
    ("Ride & Wield/Seats", |runtime| runtime.nodes.seats.count()),
    ("Ride & Wield/Riders", |runtime| {
        runtime.nodes.riders.count()
    }),
    ("Ride & Wield/Riders Seated", |runtime| {
        riders_in(runtime, &[Phase::Seated])
    }),
    ("Ride & Wield/Riders In Transition", |runtime| {
        riders_in(
            runtime,
            &[Phase::Entering, Phase::Shuffling, Phase::Exiting],
        )
    }),
];

fn riders_in(runtime: &Runtime, phases: &[Phase]) -> usize {
    let riders = runtime.nodes.riders.ids();
    riders
        .filter(|rider| phases.contains(&runtime.world.state(*rider).phase()))
        .count()
}

pub fn add() {
    for (name, count) in MONITORS {
        let read = Callable::from_fn(name, move |_| with(|runtime| count(runtime)) as i64);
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
