//! Queues the signals that each of the core's events stands for.

use ride_and_wield_core::mount::{Event, MountId, RiderId, SeatId};

use crate::engine::signal_queue::{Argument, value};
use crate::engine::tags;
use crate::mount::state::registry::Registry;
use crate::mount::state::signals::push;

pub(super) fn queue(nodes: &Registry, event: Event) {
    let on_rider = |rider: RiderId| nodes.riders.get(rider)?.component.id();
    let on_mount = |mount: MountId| nodes.mounts.get(mount)?.component.id();
    let actor =
        |rider: RiderId| Argument::Node(nodes.riders.get(rider).and_then(|nodes| nodes.actor.id()));
    let seat_node =
        |seat: SeatId| Argument::Node(nodes.seats.get(seat).and_then(|nodes| nodes.node.id()));
    match event {
        Event::PhaseChanged {
            rider,
            phase,
            previous,
        } => push(
            on_rider(rider),
            "phase_changed",
            [value(phase as i32), value(previous as i32)],
        ),
        Event::TurnChanged { .. } => {}
        Event::Notified { rider, mount, tag } => {
            let tag = tags::name(Some(&tag));
            push(on_rider(rider), "mount_event", [value(tag.clone())]);
            push(
                mount.and_then(on_mount),
                "mount_event",
                [actor(rider), value(tag)],
            );
        }
        Event::SeatTaken { rider, mount, seat } => push(
            on_mount(mount),
            "rider_entered",
            [actor(rider), seat_node(seat)],
        ),
        Event::SeatLeft { rider, mount, seat } => push(
            on_mount(mount),
            "rider_exited",
            [actor(rider), seat_node(seat)],
        ),
        Event::SeatChanged {
            rider,
            seat,
            previous,
        } => push(
            on_rider(rider),
            "seat_changed",
            [seat_node(seat), seat_node(previous)],
        ),
        Event::Mounted { rider, seat } => push(on_rider(rider), "mounted", [seat_node(seat)]),
        Event::Dismounted { rider, seat, cause } => push(
            on_rider(rider),
            "dismounted",
            [seat_node(seat), value(cause as i32)],
        ),
        Event::DriverChanged { mount, driver } => push(
            on_mount(mount),
            "driver_changed",
            [driver.map_or(Argument::Node(None), actor)],
        ),
        Event::DoorChanged { door, open } => push(
            nodes.doors.get(door).and_then(|entry| entry.id()),
            "door_changed",
            [value(open)],
        ),
        Event::SeatDoorChanged { mount, seat, open } => push(
            on_mount(mount),
            "seat_door_changed",
            [seat_node(seat), value(open)],
        ),
        Event::LinkChanged { mount, parent } => push(
            on_mount(mount),
            "link_changed",
            [Argument::Node(parent.and_then(on_mount))],
        ),
    }
}
