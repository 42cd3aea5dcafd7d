//! The order of everything that the addon does in a frame.
//!
//! 1. [`tick_start`], in each physics tick, before any `_physics_process`.
//! 2. [`tick_end`], after the tick's deferred calls and tweens.
//! 3. [`frame_start`], before any `_process`.
//! 4. After the game's `_process`, each first-person view is updated by a late node of its own.
//!    Then [`process_end`] shows and signals what the riders and items on a manual clock have done.
//! 5. Each skeleton runs its modifiers in the order of [`Stage`](crate::pose::order::Stage), and
//!    then the game's. Item sockets and first-person arms follow.
//! 6. [`frame_end`], after the frame's deferred calls and tweens. [`timers_end`] catches a mount that a timer then moves.
//!    Last, [`detail::review`] poses the characters that have come into view.
//! 7. [`after_frame`].
//!
//! Riders are placed in steps 1, 2 and 6, which keeps them on their seats whoever moves a mount and whenever.
//! Those that the addon draws itself are also placed in step 3.

use godot::prelude::*;

use crate::engine::frame_hooks::{self, Steps};
use crate::item::control::rollback as manual_items;
use crate::mount::animation::prepare;
use crate::mount::control::command::command;
use crate::mount::control::rollback::announcing;
use crate::mount::control::{leaving, lifecycle, placing, postponed, throwing, timeline};
use crate::mount::query::trails;
use crate::mount::ride::follow::{self, Pass};
use crate::mount::ride::{
    bodies, carrying, doors, overlaps, ragdoll_start, reshaping, rides, smoothing, thrown,
};
use crate::mount::state::signals;
use crate::mount::state::world::read_world;
use crate::net;
use crate::pose::detail;

pub const STEPS: Steps = Steps {
    tick_start,
    tick_end,
    frame_start,
    process_end,
    frame_end,
    timers_end,
    before_draw: detail::review,
    has_crowd: detail::has_any,
    has_riders: rides::has_any,
};

fn tick_start(tree: &Gd<SceneTree>) {
    if frame_hooks::is_awake() {
        let root = tree.get_root();
        step(
            tree,
            root.map_or(0.0, |root| root.get_physics_process_delta_time()),
        );
    }
    net::answer_requests();
}

/// Advances every ride by one tick.
fn step(tree: &Gd<SceneTree>, seconds: f64) {
    if !tree.is_paused() {
        trails::sample(seconds);
    }
    carrying::forget_platforms();
    reshaping::step();
    timeline::step_all(seconds as f32);
    placing::place_riders(Pass::TickStart, tree);
    leaving::run_postponed();
    timeline::fire_all_due();
    doors::step(seconds as f32);
    smoothing::step(seconds as f32);
    overlaps::release_clear();
    throwing::forget_stopped_ragdolls();
}

fn tick_end(tree: &Gd<SceneTree>) {
    placing::place_riders(Pass::TickEnd, tree);
    ragdoll_start::step();
    bodies::hold_next_batch();
}

/// Only the riders that the addon draws itself are placed here.
fn frame_start(tree: &Gd<SceneTree>) {
    placing::place_riders(Pass::FrameStart, tree);
}

fn process_end(_tree: &Gd<SceneTree>) {
    if !announcing::is_idle() {
        command(announcing::announce);
    }
    manual_items::announce();
}

/// The ends of the two commands emit the signals that setters and notifications have deferred.
fn frame_end(tree: &Gd<SceneTree>) {
    command(lifecycle::end_frame);
    command(|| placing::place_riders(Pass::Frame, tree));
    if is_idle() {
        frame_hooks::sleep();
    }
}

fn timers_end(tree: &Gd<SceneTree>) {
    if follow::may_have_moved() {
        command(|| placing::place_riders(Pass::Frame, tree));
    }
}

pub fn after_frame() {
    net::frame::end();
    prepare::end_frame();
}

fn is_idle() -> bool {
    !rides::has_any()
        && read_world(|world| world.moving().is_empty())
        && !postponed::has_any()
        && signals::is_empty()
        && lifecycle::is_idle()
        && doors::are_still()
        && trails::is_idle()
        && overlaps::is_idle()
        && ragdoll_start::is_idle()
        && thrown::is_idle()
        && announcing::is_idle()
        && manual_items::is_idle()
        && smoothing::is_idle()
        && !detail::has_any()
}
