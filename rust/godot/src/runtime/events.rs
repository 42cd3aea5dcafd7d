//! Turning the core's events into their effects on the scene, and then into signals.

use godot::prelude::*;
use ride_and_wield_core::mount::{Event, MountId, RiderId, SeatId};

use super::signals::{self, Argument, value};
use super::{Runtime, with};
use crate::mount::{links, presentation, ride, swing};
use crate::{tags, together};

/// Brings the scene into line with the core, then emits the signals. Call it after every change.
///
/// Inside a handler the scene still changes at once; only the signals wait their turn.
pub fn settle() {
    let (mut riders, mut doors, mut unlinked) = (Vec::new(), Vec::new(), Vec::new());
    with(|runtime| {
        while let Some(event) = runtime.world.next_event() {
            match event {
                Event::PhaseChanged { rider, .. }
                | Event::SeatTaken { rider, .. }
                | Event::SeatLeft { rider, .. } => riders.push(rider),
                Event::DoorChanged { door, open } => doors.push((door, open)),
                Event::LinkChanged {
                    mount,
                    parent: None,
                } => unlinked.push(mount),
                _ => {}
            }
            queue_signals(runtime, event);
        }
    });
    riders.dedup();
    if !(riders.is_empty() && doors.is_empty() && unlinked.is_empty()) {
        signals::hold(|| {
            unlinked.into_iter().for_each(links::forget_parent);
            doors
                .into_iter()
                .for_each(|(door, open)| swing::start(door, open));
            for &rider in &riders {
                ride::sync(rider);
                presentation::sync(rider);
            }
        });
        riders.into_iter().for_each(together::sync);
    }
    signals::emit_queued();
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
