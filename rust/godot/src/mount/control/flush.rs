//! Turns the core's events into their effects on the scene, and then into signals.

use ride_and_wield_core::mount::{Cause, DoorId, Event, MountId, Phase, RiderId, World};
use ride_and_wield_core::net::Handle;

use super::{event_signals, link_property, listener, ride_sync};
use crate::engine::frame_hooks;
use crate::mount::animation::riders;
use crate::mount::ride::{doors, walking};
use crate::mount::state::world::change_world;
use crate::mount::state::{manual, registry, signals};

/// Brings the scene into line with the core, then emits the signals.
///
/// Inside a handler the scene still changes at once; only the signals wait their turn.
pub(super) fn flush() {
    let mut touched = Touched::default();
    let mut has_events = false;
    while let Some(event) = change_world(World::next_event) {
        has_events = true;
        touched.note(&event);
        if manual::change(|announcer| announcer.keeps(&event)) {
            frame_hooks::wake();
        } else {
            // This is skipped on the manual clock, where authority never passes to the driver.
            if let Event::SeatLeft { mount, .. } | Event::DriverChanged { mount, .. } = event {
                touched.drivers.push(mount);
            }
            registry::read(|nodes| event_signals::queue(nodes, event));
        }
    }
    if has_events {
        manual::change(|announcer| announcer.end_batch());
        touched.riders.dedup();
        signals::hold(|| touched.update());
        for rider in touched.riders {
            match manual::is_manual(rider) {
                true => listener::tell(|listener| listener.rider_stepped(rider)),
                false => listener::tell(|listener| listener.rider_updated(rider)),
            }
        }
    }
    if !signals::are_held() {
        listener::tell(|listener| listener.before_signals());
    }
    signals::emit_queued();
}

/// What a batch of events has changed.
#[derive(Default)]
struct Touched {
    riders: Vec<RiderId>,
    /// The riders whose phase changed, with the cause if that ended a ride.
    phases: Vec<(RiderId, Option<Cause>)>,
    /// The riders whose approach ended with no get-in.
    halted: Vec<RiderId>,
    doors: Vec<(DoorId, bool)>,
    links: Vec<MountId>,
    /// The mounts at whose wheel there may be someone else now.
    drivers: Vec<MountId>,
}

impl Touched {
    fn note(&mut self, event: &Event) {
        match *event {
            Event::PhaseChanged { rider, .. } | Event::TurnChanged { rider } => {
                if let Event::PhaseChanged {
                    previous: Phase::Approaching,
                    phase: Phase::None,
                    ..
                } = event
                {
                    self.halted.push(rider);
                }
                self.riders.push(rider);
                self.phases.push((rider, None));
            }
            Event::Dismounted { rider, cause, .. } => {
                self.phases.pop_if(|(last, _)| *last == rider);
                self.phases.push((rider, Some(cause)));
            }
            Event::SeatTaken { rider, .. } | Event::SeatLeft { rider, .. } => {
                self.riders.push(rider)
            }
            Event::DoorChanged { door, open } => self.doors.push((door, open)),
            Event::LinkChanged { mount, .. } => self.links.push(mount),
            _ => {}
        }
    }

    fn update(&self) {
        for &mount in &self.links {
            link_property::mirror(mount);
            listener::tell(|listener| listener.settings_changed(Handle::Mount(mount)));
        }
        for &(door, open) in &self.doors {
            doors::start(door, open);
        }
        for &rider in &self.halted {
            walking::end_walk(rider);
        }
        for &rider in &self.riders {
            ride_sync::sync(rider);
            if !manual::is_manual(rider) {
                riders::sync(rider);
            }
        }
        for &(rider, cause) in &self.phases {
            listener::tell(|listener| listener.phase_changed(rider, cause));
        }
        for &mount in &self.drivers {
            listener::tell(|listener| listener.driver_changed(mount));
        }
    }
}
