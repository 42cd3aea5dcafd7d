//! Once in each drawn frame, poses the manual riders and emits their signals.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use ride_and_wield_core::mount::{Event, RiderId};

use super::plans;
use crate::engine::frame_hooks;
use crate::engine::signal_queue::value;
use crate::mount::animation::riders;
use crate::mount::control::{event_signals, listener};
use crate::mount::data::result::MountResult;
use crate::mount::state::world::read_world;
use crate::mount::state::{manual, registry, signals};

thread_local! {
    /// The last refusal of each rider in this frame.
    static REFUSALS: RefCell<BTreeMap<RiderId, Gd<MountResult>>> = RefCell::default();
}

pub(super) fn shut_down() {
    drop(REFUSALS.take());
}

pub fn is_idle() -> bool {
    !manual::change(|announcer| announcer.has_news())
}

/// Keeps `request_failed` for the frame's end.
pub fn refuse(rider: RiderId, result: Gd<MountResult>) {
    drop(REFUSALS.with_borrow_mut(|refusals| refusals.insert(rider, result)));
    manual::change(|announcer| announcer.mark(rider));
    frame_hooks::wake();
}

/// Run it as a command, before the skeletons are posed.
pub fn announce() {
    let (riders, news) = manual::change(|announcer| read_world(|world| announcer.take_news(world)));
    tell(&riders, news);
}

/// For a rider that will not be there at the frame's end.
pub(super) fn announce_early(rider: RiderId) {
    tell(
        &[rider],
        manual::change(|announcer| read_world(|world| announcer.take_own_news(world, rider))),
    );
}

fn tell(changed: &[RiderId], news: Vec<Event>) {
    let mut updated: Vec<RiderId> = news.iter().filter_map(Event::rider).collect();
    for &rider in changed {
        if let Some(result) = REFUSALS.with_borrow_mut(|refusals| refusals.remove(&rider)) {
            let source = registry::read(|nodes| nodes.riders.get(rider)?.component.id());
            signals::push(source, "request_failed", [value(result)]);
        }
    }
    registry::read(|nodes| {
        news.into_iter()
            .for_each(|event| event_signals::queue(nodes, event))
    });
    signals::hold(|| {
        updated.extend(changed.iter().filter(|rider| plans::show(**rider)));
        updated.sort_unstable();
        updated.dedup();
        for &rider in &updated {
            riders::sync(rider);
        }
    });
    for rider in updated {
        listener::tell(|listener| listener.rider_updated(rider));
    }
}
