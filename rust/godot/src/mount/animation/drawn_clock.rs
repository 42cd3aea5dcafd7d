//! A transition's time as it is drawn, which lies between two physics ticks when they are interpolated.

use std::cell::Cell;

use godot::classes::Engine;
use godot::prelude::*;

/// Each transition has its own, so a clip that is fading out stays where its transition left it.
#[derive(Default)]
pub struct DrawnClock {
    /// Seconds into the transition at the last tick but one, and at the last.
    ticks: Cell<(f32, f32)>,
    /// The latest that was drawn: when ticks stop coming, time must not swing between the two.
    drawn: Cell<f32>,
}

impl DrawnClock {
    pub fn starting_at(elapsed: f32) -> Self {
        Self {
            ticks: Cell::new((elapsed, elapsed)),
            drawn: Cell::new(elapsed),
        }
    }

    pub fn tick(&self, elapsed: f32) {
        self.ticks.set((self.ticks.get().1, elapsed));
    }

    pub fn drawn(&self, node: &Node) -> f32 {
        let (before, now) = self.ticks.get();
        let fraction = if is_interpolating(node) {
            Engine::singleton().get_physics_interpolation_fraction() as f32
        } else {
            1.0
        };
        self.drawn
            .set(self.drawn.get().max(before + (now - before) * fraction));
        self.drawn.get()
    }
}

pub fn is_interpolating(node: &Node) -> bool {
    node.get_tree_or_null()
        .is_some_and(|tree| tree.is_physics_interpolation_enabled())
}
