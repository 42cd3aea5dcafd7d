//! A request to get in, with options.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, SeatId};

use crate::engine::node_ref::{NodeRef, object_in};
use crate::engine::tags;
use crate::mount::query::seat_search::SeatRequest;
use crate::mount::state::registry;
use crate::mount::{MountEntryPoint3D, MountSeat3D, Refused};

/// The options of [method RiderComponent.request_mount_with_options].
///
/// The addon never changes a request, so one can be kept and used again.
#[derive(GodotClass, Clone)]
#[class(init, base = RefCounted)]
pub struct MountRequest {
    /// The mount: its actor or its [MountableComponent]. May be left unset when [member seat] is set.
    #[var]
    mount: NodeRef<Node>,
    /// The one seat that will do. Unset, the best free seat is chosen.
    #[var]
    seat: NodeRef<MountSeat3D>,
    /// The one entry point that will do. Unset, the nearest usable one is chosen.
    #[var]
    entry_point: NodeRef<MountEntryPoint3D>,
    /// Only seats with this role, or one beneath it, will do. Empty allows any.
    #[var]
    role: StringName,
    /// Tags that the choice of the get-in clip sees, beside the rider's and the mount's.
    #[var]
    tags: PackedStringArray,
    /// When the named mount has no seat for the rider, tries those linked to it, root first.
    #[var]
    allow_linked_mounts: bool,
    /// When the wanted seat's own entries are blocked or out of reach, gets in by a free seat connected to it and then shuffles across.
    #[var]
    allow_shuffle: bool,
    /// Seats the rider at once, from any distance and at any speed: for spawning and cutscenes. Locks and the mount's filter still apply. Server only.
    #[var]
    instant: bool,
}

#[godot_api]
impl MountRequest {
    /// Adds a tag to [member tags], unless it is there.
    #[func]
    fn add_tag(&mut self, tag: StringName) {
        self.tags = tags::with(&self.tags, &tag);
    }

    /// Removes exactly this tag from [member tags].
    #[func]
    fn remove_tag(&mut self, tag: StringName) {
        self.tags = tags::without(&self.tags, &tag);
    }

    /// Whether [member tags] holds this tag or one beneath it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        tags::has(&self.tags, &tag)
    }
}

/// The actor that a request asks about, and the request in the runtime's terms.
pub type Asked = (NodeRef<Node>, Result<SeatRequest, Refused>);

pub fn seat_in(argument: &Variant) -> Option<SeatId> {
    registry::seat_id(&object_in::<Node>(argument).filter(|seat| seat.is_inside_tree())?)
}

pub fn for_mount(mount: Option<Gd<Node>>) -> Asked {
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

pub fn with_options(options: Option<Gd<MountRequest>>) -> Asked {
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
            ..request
        })
    };
    (asked, request)
}
