//! Turns a script's arguments into a `SeatRequest`.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, SeatId};

use crate::engine::node_ref::{NodeRef, object_in};
use crate::engine::tags;
use crate::mount::data::dismount_request::DismountRequest;
use crate::mount::data::request::MountRequest;
use crate::mount::data::result::Refused;
use crate::mount::query::entry_points;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::SeatRequest;
use crate::mount::state::registry;

pub fn seat_in(argument: &Variant) -> Option<SeatId> {
    registry::seat_id(&object_in::<Node>(argument).filter(|seat| seat.is_inside_tree())?)
}

/// Also returns the actor that the request asks about, which even a refusal reports.
pub fn for_mount(mount: Option<Gd<Node>>) -> (NodeRef<Node>, Result<SeatRequest, Refused>) {
    let id = mount
        .as_ref()
        .filter(|mount| mount.is_inside_tree())
        .and_then(registry::mount_id);
    let not_a_mount = || match &mount {
        None => Refused::because(Refusal::NotAMount, "There is no mount to get on"),
        Some(node) if node.is_class("MountSeat3D") => Refused::because(
            Refusal::NotAMount,
            "That is a seat. Pass its mount, or name it as the `seat` of a MountRequest",
        ),
        Some(_) => Refused::because(
            Refusal::NotAMount,
            "That is not a mount. It needs a MountableComponent, and must be inside the scene tree",
        ),
    };
    let request = id
        .map(|mount| SeatRequest {
            mount: Some(mount),
            ..SeatRequest::default()
        })
        .ok_or_else(not_a_mount);
    (
        id.and_then(registry::mount_actor)
            .map(Gd::upcast)
            .or(mount)
            .into(),
        request,
    )
}

pub fn with_options(
    options: Option<Gd<MountRequest>>,
) -> (NodeRef<Node>, Result<SeatRequest, Refused>) {
    let Some(options) = options.map(|options| options.bind().clone()) else {
        return (
            NodeRef::default(),
            Err(Refused::invalid(
                "The request is null or not a MountRequest",
            )),
        );
    };
    let seat = options
        .seat
        .in_tree()
        .and_then(|seat| registry::seat_id(&seat));
    let of_seat = || {
        seat.and_then(registry::mount_of)
            .and_then(registry::mount_actor)
            .map(Gd::upcast)
    };
    let (asked, request) = for_mount(if options.mount.id().is_some() {
        options.mount.get()
    } else {
        of_seat()
    });
    let request = if options.seat.id().is_some()
        && seat.is_none()
        && (request.is_ok() || options.mount.id().is_none())
    {
        Err(Refused::invalid(
            "The request's `seat` is freed, outside the scene tree or part of no mount",
        ))
    } else if options.entry_point.id().is_some() && options.entry_point.in_tree().is_none() {
        Err(Refused::invalid(
            "The request's `entry_point` is freed or outside the scene tree",
        ))
    } else {
        request.map(|request| SeatRequest {
            seat,
            entry_point: options.entry_point,
            role: tags::tag(&options.role),
            tags: tags::set(&options.tags),
            allow_linked_mounts: options.allow_linked_mounts,
            allow_shuffle: options.allow_shuffle,
            instant: options.instant,
            displace: options.displace,
            approach: options.approach,
            ..request
        })
    };
    (asked, request)
}

pub fn for_exit(options: Option<Gd<DismountRequest>>) -> Result<ExitRequest, Refused> {
    let options = options.ok_or(Refused::invalid(
        "The request is null or not a DismountRequest",
    ))?;
    let DismountRequest {
        entry_point,
        tags,
        bail,
    } = options.bind().clone();
    let key = |_| {
        entry_point
            .in_tree()
            .and_then(|node| entry_points::key_of(&node))
            .ok_or(Refused::invalid(
                "The request's `entry_point` is freed, outside the scene tree or used by no seat",
            ))
    };
    Ok(ExitRequest {
        entry_point: entry_point.id().map(key).transpose()?,
        tags: tags::set(&tags),
        bail,
    })
}
