//! Turning the core's events into their effects on the scene, and then into signals.

use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, DoorId, Event, MountId, RiderId, SeatId};
use ride_and_wield_core::net::Handle;

use super::links;
use crate::engine::tags;
use crate::mount::animation::presentation;
use crate::mount::ride::{doors, rides};
use crate::mount::state::signals::{self, Argument, value};
use crate::mount::state::{Runtime, with};
use crate::{net, seat_items};

/// Brings the scene into line with the core, then emits the signals. Call it after every change.
///
/// Inside a handler the scene still changes at once; only the signals wait their turn.
pub fn settle() {
    let mut touched = Touched::default();
    let has_events = with(|runtime| {
        let mut has_events = false;
        while let Some(event) = runtime.world.next_event() {
            has_events = true;
            touched.note(&event);
            queue_signals(runtime, event);
        }
        has_events
    });
    if has_events {
        touched.riders.dedup();
        signals::hold(|| touched.update());
        touched.riders.into_iter().for_each(seat_items::sync);
    }
    signals::emit_queued();
}

/// What a batch of events has changed.
#[derive(Default)]
struct Touched {
    riders: Vec<RiderId>,
    /// The riders whose phase changed, with the cause if that ended a ride.
    phases: Vec<(RiderId, Option<Cause>)>,
    doors: Vec<(DoorId, bool)>,
    links: Vec<MountId>,
    /// The mounts at whose wheel there may be someone else now.
    drivers: Vec<MountId>,
}

impl Touched {
    fn note(&mut self, event: &Event) {
        match *event {
            Event::PhaseChanged { rider, .. } => {
                self.riders.push(rider);
                self.phases.push((rider, None));
            }
            Event::Dismounted { rider, cause, .. } => {
                self.phases.pop_if(|(last, _)| *last == rider);
                self.phases.push((rider, Some(cause)));
            }
            Event::SeatTaken { rider, .. } => self.riders.push(rider),
            Event::SeatLeft { rider, mount, .. } => {
                self.riders.push(rider);
                self.drivers.push(mount);
            }
            Event::DoorChanged { door, open } => self.doors.push((door, open)),
            Event::LinkChanged { mount, .. } => self.links.push(mount),
            Event::DriverChanged { mount, .. } => self.drivers.push(mount),
            _ => {}
        }
    }

    fn update(&self) {
        for &mount in &self.links {
            links::mirror_parent(mount);
            net::changed(Handle::Mount(mount));
        }
        for &(door, open) in &self.doors {
            doors::start(door, open);
        }
        for &rider in &self.riders {
            rides::sync(rider);
            presentation::sync(rider);
        }
        for &(rider, cause) in &self.phases {
            net::phase_changed(rider, cause);
        }
        self.drivers.iter().copied().for_each(net::driver_changed);
    }
}

fn queue_signals(runtime: &mut Runtime, event: Event) {
    let Runtime { nodes, signals, .. } = runtime;
    let on_rider = |rider: RiderId| {
        nodes
            .riders
            .get(rider)
            .and_then(|nodes| nodes.component.id())
    };
    let on_mount = |mount: MountId| {
        nodes
            .mounts
            .get(mount)
            .and_then(|nodes| nodes.component.id())
    };
    let actor =
        |rider: RiderId| Argument::Node(nodes.riders.get(rider).and_then(|nodes| nodes.actor.id()));
    let seat_node =
        |seat: SeatId| Argument::Node(nodes.seats.get(seat).and_then(|nodes| nodes.node.id()));
    match event {
        Event::PhaseChanged {
            rider,
            phase,
            previous,
        } => {
            signals.push(
                on_rider(rider),
                "phase_changed",
                [value(phase as i32), value(previous as i32)],
            );
        }
        Event::Notified { rider, mount, tag } => {
            let tag = tags::name(Some(&tag)).to_variant();
            signals.push(
                on_rider(rider),
                "mount_event",
                [Argument::Value(tag.clone())],
            );
            signals.push(
                mount.and_then(on_mount),
                "mount_event",
                [actor(rider), Argument::Value(tag)],
            );
        }
        Event::SeatTaken { rider, mount, seat } => signals.push(
            on_mount(mount),
            "rider_entered",
            [actor(rider), seat_node(seat)],
        ),
        Event::SeatLeft { rider, mount, seat } => signals.push(
            on_mount(mount),
            "rider_exited",
            [actor(rider), seat_node(seat)],
        ),
        Event::SeatChanged {
            rider,
            seat,
            previous,
        } => {
            signals.push(
                on_rider(rider),
                "seat_changed",
                [seat_node(seat), seat_node(previous)],
            );
        }
        Event::Mounted { rider, seat } => {
            signals.push(on_rider(rider), "mounted", [seat_node(seat)])
        }
        Event::Dismounted { rider, seat, cause } => {
            signals.push(
                on_rider(rider),
                "dismounted",
                [seat_node(seat), value(cause as i32)],
            );
        }
        Event::DriverChanged { mount, driver } => {
            signals.push(
                on_mount(mount),
                "driver_changed",
                [driver.map_or(Argument::Node(None), actor)],
            );
        }
        Event::DoorChanged { door, open } => {
            signals.push(
                nodes.doors.get(door).and_then(|entry| entry.id()),
                "door_changed",
                [value(open)],
            );
        }
        Event::SeatDoorChanged { mount, seat, open } => {
            signals.push(
                on_mount(mount),
                "seat_door_changed",
                [seat_node(seat), value(open)],
            );
        }
        Event::LinkChanged { mount, parent } => {
            signals.push(
                on_mount(mount),
                "link_changed",
                [Argument::Node(parent.and_then(on_mount))],
            );
        }
    }
}
