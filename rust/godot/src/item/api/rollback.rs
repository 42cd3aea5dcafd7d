//! The part of `HeldItemComponent` that a rollback library drives.

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::report::warn_once;
use crate::item::control::HeldItem;
use crate::item::data::component::HeldItemComponent;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// Draws, sights and actions run by themselves, and the server decides for every peer.
    #[constant]
    const CLOCK_PHYSICS: i32 = 0;

    /// Draws, sights and actions run only in [method advance]. The component sends no packets and takes
    /// requests on any peer. Its models and its signals follow once in each drawn frame.
    #[constant]
    const CLOCK_MANUAL: i32 = 1;

    /// With [constant CLOCK_MANUAL], runs one tick of [param delta] seconds, which steps the draws, the
    /// sights and the action. Call it in every tick, after the [method RiderComponent.advance] of the same character.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        let held = HeldItem::of(&this);
        if let Err(problem) = held.advance(delta) {
            warn_once(&this, problem);
        }
    }
}

impl HeldItemComponent {
    pub(super) fn change_clock(&mut self, clock: i32) {
        self.clock = clock;
        if !Engine::singleton().is_editor_hint() {
            self.defer_signals(|this| {
                HeldItem::of(&this).set_manual(clock == Self::CLOCK_MANUAL);
                if ![Self::CLOCK_PHYSICS, Self::CLOCK_MANUAL].contains(&clock) {
                    warn_once(&this, "`clock` is not one of the CLOCK_ constants, so the physics clock is used. Set it to CLOCK_PHYSICS or CLOCK_MANUAL.");
                }
            });
        }
    }

    pub(super) fn write_state(&mut self, bytes: &[u8]) {
        self.defer_signals(|this| {
            if let Err(problem) = HeldItem::of(&this).write_state(&this, bytes) {
                warn_once(&this, problem);
            }
        });
    }
}
