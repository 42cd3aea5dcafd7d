//! The built-in tags, for scripts.

use godot::prelude::*;
use ride_and_wield_core::tag::builtin;

use crate::engine::tags;

/// The names of the built-in tags.
///
/// Tags are dotted names that match whatever their letter case. `Mount.Entry.Left` satisfies `Mount.Entry`, but `Mount.EntryX` does not.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct MountTags;

#[godot_api]
impl MountTags {
    /// `Mount.Phase.Approach`: walking to the entry point.
    #[func]
    fn phase_approach() -> StringName {
        tags::name(Some(&builtin::PHASE_APPROACH))
    }

    /// `Mount.Phase.Enter`: getting in.
    #[func]
    fn phase_enter() -> StringName {
        tags::name(Some(&builtin::PHASE_ENTER))
    }

    /// `Mount.Phase.Seated`: sitting.
    #[func]
    fn phase_seated() -> StringName {
        tags::name(Some(&builtin::PHASE_SEATED))
    }

    /// `Mount.Phase.Shuffle`: changing seats.
    #[func]
    fn phase_shuffle() -> StringName {
        tags::name(Some(&builtin::PHASE_SHUFFLE))
    }

    /// `Mount.Phase.Exit`: getting out.
    #[func]
    fn phase_exit() -> StringName {
        tags::name(Some(&builtin::PHASE_EXIT))
    }

    /// `Mount.Phase.Bail`: diving out of a moving mount.
    #[func]
    fn phase_bail() -> StringName {
        tags::name(Some(&builtin::PHASE_BAIL))
    }

    /// `Mount.Phase.Displace`: pulling an occupant out and getting in.
    #[func]
    fn phase_displace() -> StringName {
        tags::name(Some(&builtin::PHASE_DISPLACE))
    }

    /// `Mount.Phase.Displaced`: being pulled out.
    #[func]
    fn phase_displaced() -> StringName {
        tags::name(Some(&builtin::PHASE_DISPLACED))
    }

    /// `Mount.Role.Driver`: the seat whose input reaches the mount.
    #[func]
    fn role_driver() -> StringName {
        tags::name(Some(&builtin::ROLE_DRIVER))
    }

    /// `Mount.Role.Passenger`: an ordinary seat.
    #[func]
    fn role_passenger() -> StringName {
        tags::name(Some(&builtin::ROLE_PASSENGER))
    }

    /// `Mount.Entry.Left`: on the seat's left.
    #[func]
    fn entry_left() -> StringName {
        tags::name(Some(&builtin::ENTRY_LEFT))
    }

    /// `Mount.Entry.Right`: on the seat's right.
    #[func]
    fn entry_right() -> StringName {
        tags::name(Some(&builtin::ENTRY_RIGHT))
    }

    /// `Mount.Entry.Front`: in front of the seat.
    #[func]
    fn entry_front() -> StringName {
        tags::name(Some(&builtin::ENTRY_FRONT))
    }

    /// `Mount.Entry.Rear`: behind the seat.
    #[func]
    fn entry_rear() -> StringName {
        tags::name(Some(&builtin::ENTRY_REAR))
    }

    /// `Mount.Event.Attach`: the rider takes the seat.
    #[func]
    fn event_attach() -> StringName {
        tags::name(Some(&builtin::EVENT_ATTACH))
    }

    /// `Mount.Event.Detach`: the rider leaves the seat and stands at the exit.
    #[func]
    fn event_detach() -> StringName {
        tags::name(Some(&builtin::EVENT_DETACH))
    }

    /// `Mount.Event.Finished`: the last event of every transition.
    #[func]
    fn event_finished() -> StringName {
        tags::name(Some(&builtin::EVENT_FINISHED))
    }

    /// `Mount.Event.DoorOpen`: the rider opens the door.
    #[func]
    fn event_door_open() -> StringName {
        tags::name(Some(&builtin::EVENT_DOOR_OPEN))
    }

    /// `Mount.Event.DoorClose`: the rider lets go of the door.
    #[func]
    fn event_door_close() -> StringName {
        tags::name(Some(&builtin::EVENT_DOOR_CLOSE))
    }
}
