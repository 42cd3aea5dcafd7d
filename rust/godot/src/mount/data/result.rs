//! The answer to a request.

use std::borrow::Cow;
use std::fmt;

use godot::prelude::*;
use ride_and_wield_core::mount::Refusal;

use super::entry_point::MountEntryPoint3D;
use super::seat::MountSeat3D;
use crate::engine::enums::script_enum;
use crate::engine::node_ref::NodeRef;

/// A refusal, with better words than the reason's own if there are any.
#[derive(Clone)]
pub struct Refused {
    pub reason: Refusal,
    words: Option<Cow<'static, str>>,
}

impl Refused {
    pub fn because(reason: Refusal, words: impl Into<Cow<'static, str>>) -> Self {
        Self {
            reason,
            words: Some(words.into()),
        }
    }

    pub fn invalid(words: &'static str) -> Self {
        Self::because(Refusal::InvalidRequest, words)
    }
}

impl From<Refusal> for Refused {
    fn from(reason: Refusal) -> Self {
        Self {
            reason,
            words: None,
        }
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.words {
            Some(words) => formatter.write_str(words),
            None => self.reason.fmt(formatter),
        }
    }
}

/// The nodes and the place that a result reports.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub mount: NodeRef<Node>,
    pub seat: NodeRef<MountSeat3D>,
    pub entry_point: NodeRef<MountEntryPoint3D>,
    pub entry_transform: Option<Transform3D>,
    pub exit_transform: Option<Transform3D>,
}

/// The answer to a request or a check on a [RiderComponent].
///
/// Test [member ok] first. When it is false, [member reason] tells your code why, and
/// [member message] says the same in words.
///
/// ```gdscript
/// extends Node3D
///
/// @onready var rider: RiderComponent = $RiderComponent
///
/// func prompt_for(car: Node3D) -> String:
///     var result := rider.check_mount(car)
///     if result.ok:
///         return "Get in"
///     if result.reason == MountResult.REASON_LOCKED:
///         return "Locked"
///     return ""
/// ```
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct MountResult {
    /// Whether the request was accepted or, for a check, would be.
    #[var(no_set)]
    pub ok: bool,
    /// One of the `REASON_` constants; [constant REASON_NONE] when [member ok].
    #[var(no_set)]
    reason: i32,
    /// The reason in English, for your log: it may name nodes and properties, so show the player
    /// your own words for [member reason]. Empty when [member ok].
    #[var(no_set)]
    message: GString,
    /// The actor of the mount that was asked about, even if a linked mount gave the seat.
    #[var(no_set)]
    mount: NodeRef<Node>,
    /// The seat that the rider is heading for or leaving. With [member MountRequest.allow_shuffle], the one that it gets into first. For a refused get-in, the seat that was named or else the nearest.
    #[var(no_set)]
    seat: NodeRef<MountSeat3D>,
    /// The entry point that the rider goes in or out by. Null for an assumed entry or a spot around the mount.
    #[var(no_set)]
    entry_point: NodeRef<MountEntryPoint3D>,
    /// The global transform of that way in or out, an assumed one too: the place for a prompt. For a refusal it is the seat's nearest way in. Where there is none, as for a shuffle, it is the seat's own.
    #[var(no_set)]
    entry_transform: Transform3D,
    /// For a dismount, the global transform that the rider's actor would have at its exit now. The exit moves with the mount.
    #[var(no_set)]
    exit_transform: Transform3D,
}

script_enum!(MountResult.RefusalReason {
    /// The request was accepted.
    const REASON_NONE: i32 = 0;
    /// The request makes no sense: a null request, a seat of another mount, a rider outside the tree.
    const REASON_INVALID_REQUEST: i32 = Refusal::InvalidRequest as i32;
    /// The node is null, freed, outside the tree, or has no [MountableComponent].
    const REASON_NOT_A_MOUNT: i32 = Refusal::NotAMount as i32;
    /// The rider is seated already.
    const REASON_ALREADY_MOUNTED: i32 = Refusal::AlreadyMounted as i32;
    /// The rider is on foot.
    const REASON_NOT_MOUNTED: i32 = Refusal::NotMounted as i32;
    /// The rider is in a transition, is incapacitated or is a ragdoll.
    const REASON_BUSY: i32 = Refusal::Busy as i32;
    /// No seat of the wanted role is free.
    const REASON_FULL: i32 = Refusal::Full as i32;
    /// The named seat is occupied or reserved.
    const REASON_SEAT_TAKEN: i32 = Refusal::SeatTaken as i32;
    /// The mount or the seat is locked.
    const REASON_LOCKED: i32 = Refusal::Locked as i32;
    /// No entry point is within [member RiderComponent.reach].
    const REASON_TOO_FAR: i32 = Refusal::TooFar as i32;
    /// The mount is over its entry or exit speed limit.
    const REASON_TOO_FAST: i32 = Refusal::TooFast as i32;
    /// Something stands on the entry point or across the way in. [member message] names it.
    const REASON_ENTRY_BLOCKED: i32 = Refusal::EntryBlocked as i32;
    /// The seat has no entry that allows getting in, or no shuffle leads to it.
    const REASON_NO_ROUTE: i32 = Refusal::NoRoute as i32;
    /// There is nowhere to stand. The rider is still seated.
    const REASON_EXIT_BLOCKED: i32 = Refusal::ExitBlocked as i32;
    /// The mount's [member MountableComponent.mount_filter] said no.
    const REASON_VETOED: i32 = Refusal::Vetoed as i32;
    /// The rider is that mount, or is carrying it.
    const REASON_CYCLE: i32 = Refusal::Cycle as i32;
    /// This peer does not control the rider, or only the server may do that.
    const REASON_NOT_AUTHORITY: i32 = Refusal::NotAuthority as i32;
    /// The server gave no answer within 5 seconds.
    const REASON_TIMED_OUT: i32 = Refusal::TimedOut as i32;
    /// Physics runs on its own thread, and the call was made outside the physics tick.
    const REASON_WRONG_STEP: i32 = Refusal::WrongStep as i32;
    /// The mount leans further than its [member MountableComponent.max_entry_tilt].
    const REASON_OVERTURNED: i32 = Refusal::Overturned as i32;
});

#[godot_api]
impl MountResult {
    pub fn accepted(outcome: Outcome) -> Gd<Self> {
        Self::new(outcome, Self::REASON_NONE, String::new())
    }

    pub fn refused(outcome: Outcome, refused: &Refused) -> Gd<Self> {
        let about = outcome
            .mount
            .get()
            .map(|mount| mount.get_name())
            .filter(|name| !name.is_empty());
        let message = about.map_or_else(
            || format!("{refused}."),
            |name| format!("{name}: {refused}."),
        );
        Self::new(outcome, refused.reason as i32, message)
    }

    fn new(outcome: Outcome, reason: i32, message: String) -> Gd<Self> {
        let Outcome {
            mount,
            seat,
            entry_point,
            entry_transform,
            exit_transform,
        } = outcome;
        let at_seat = || Some(seat.in_tree()?.get_global_transform());
        let (ok, exit_transform) = (
            reason == Self::REASON_NONE,
            exit_transform.unwrap_or_default(),
        );
        Gd::from_object(Self {
            ok,
            reason,
            message: GString::from(&message),
            mount,
            seat,
            entry_point,
            entry_transform: entry_transform.or_else(at_seat).unwrap_or_default(),
            exit_transform,
        })
    }
}
