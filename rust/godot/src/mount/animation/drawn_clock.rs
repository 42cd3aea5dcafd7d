//! A transition's time as it is drawn, which lies between two physics ticks when they are interpolated.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;
use slotmap::SecondaryMap;

use crate::engine::interpolation::is_interpolating;

/// Each transition has its own, so a clip that is fading out stays where its transition left it.
#[derive(Default)]
pub struct DrawnClock {
    /// Seconds into the transition at the last tick but one, and at the last.
    ticks: Cell<(f32, f32)>,
    /// The latest that was drawn: when ticks stop coming, time must not swing between the two.
    drawn: Cell<f32>,
}

thread_local! {
    /// The clocks of the transitions that a clip or a limb target follows.
    static CLOCKS: RefCell<SecondaryMap<RiderId, Rc<DrawnClock>>> = RefCell::default();
}

pub(super) fn set(rider: RiderId, clock: Option<Rc<DrawnClock>>) {
    CLOCKS.with_borrow_mut(|clocks| match clock {
        Some(clock) => clocks.insert(rider, clock),
        None => clocks.remove(rider),
    });
}

/// The rider's transition has been stepped to `elapsed`.
#[inline]
pub fn tick(rider: RiderId, elapsed: f32) {
    CLOCKS.with_borrow(|clocks| {
        if let Some(clock) = clocks.get(rider) {
            clock.tick(elapsed);
        }
    });
}

impl DrawnClock {
    pub fn starting_at(elapsed: f32) -> Self {
        Self {
            ticks: Cell::new((elapsed, elapsed)),
            drawn: Cell::new(elapsed),
        }
    }

    fn tick(&self, elapsed: f32) {
        self.ticks.set((self.ticks.get().1, elapsed));
    }

    /// The time at the last tick, which the drawn time may not have reached yet.
    pub fn latest(&self) -> f32 {
        self.ticks.get().1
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
