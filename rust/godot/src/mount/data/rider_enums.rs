//! The values that the properties and the signals of `RiderComponent` take.

use ride_and_wield_core::mount::{Cause, Phase};

use super::rider::RiderComponent;
use crate::engine::enums::script_enum;

script_enum!(RiderComponent.RiderPhase {
    /// On foot.
    pub const PHASE_NONE: i32 = Phase::None as i32;
    /// Getting in.
    pub const PHASE_ENTERING: i32 = Phase::Entering as i32;
    /// In a seat.
    pub const PHASE_SEATED: i32 = Phase::Seated as i32;
    /// Changing seats.
    pub const PHASE_SHUFFLING: i32 = Phase::Shuffling as i32;
    /// Getting out, or still in the seat and waiting for a turn to.
    pub const PHASE_EXITING: i32 = Phase::Exiting as i32;
    /// Walking to the entry point, or waiting there for a turn. The seat is reserved, and the body has its collision.
    pub const PHASE_APPROACHING: i32 = Phase::Approaching as i32;
});

script_enum!(RiderComponent.DismountCause {
    /// [method request_dismount] was called, with force or without.
    pub const CAUSE_REQUESTED: i32 = Cause::Requested as i32;
    /// The mount ejected the rider, or the rider left the scene tree or the game.
    pub const CAUSE_EJECTED: i32 = Cause::Ejected as i32;
    /// [method cancel_transition] was called, or an approach was cancelled or given up.
    pub const CAUSE_CANCELLED: i32 = Cause::Cancelled as i32;
    /// The mount or the seat was freed or left the scene tree.
    pub const CAUSE_MOUNT_REMOVED: i32 = Cause::MountRemoved as i32;
    /// The server did not agree with what this peer had predicted.
    pub const CAUSE_CORRECTED: i32 = Cause::Corrected as i32;
    /// [method throw_off] was called.
    pub const CAUSE_THROWN: i32 = Cause::Thrown as i32;
    /// Another rider pulled this one out, with [member MountRequest.displace].
    pub const CAUSE_DISPLACED: i32 = Cause::Displaced as i32;
});

script_enum!(RiderComponent.RiderStyle {
    /// With no clip, the rider glides along an arc while the seat's posture fades in or out.
    pub const STYLE_SLIDE: i32 = 0;
    /// With no clip, the rider walks to the entry point and plays a move: a full-body get-in, shuffle or get-out that is worked out for its rig and the seat.
    pub const STYLE_NATURAL: i32 = 1;
});

script_enum!(RiderComponent.RiderApproach {
    /// The addon walks the actor to the entry point at [member approach_speed], and [method is_mounted] is true meanwhile.
    pub const APPROACH_AUTOMATIC: i32 = 0;
    /// The game moves the actor along [method get_approach_direction], and [method is_mounted] is false until the get-in starts.
    pub const APPROACH_MANUAL: i32 = 1;
});

script_enum!(RiderComponent.ActorFacing {
    /// Faces -Z, as cameras and `look_at` do.
    pub const FACING_MINUS_Z: i32 = 0;
    /// Faces +Z, as imported glTF models do.
    pub const FACING_PLUS_Z: i32 = 1;
});

script_enum!(RiderComponent.RiderPlayback {
    /// The addon plays clips and postures over the character's own animation.
    pub const PLAYBACK_AUTOMATIC: i32 = 0;
    /// The addon plays no clip and no posture, and leaves the game to act on [signal clip_started].
    /// Timing, events and motion warping still run.
    pub const PLAYBACK_MANUAL: i32 = 1;
});

script_enum!(RiderComponent.RiderClock {
    /// Transitions run in the engine's physics ticks, and the server decides for every peer.
    pub const CLOCK_PHYSICS: i32 = 0;
    /// Transitions run only in [method advance]. The rider sends no packets and takes requests on
    /// any peer, and its signals go out once in each drawn frame.
    pub const CLOCK_MANUAL: i32 = 1;
});
