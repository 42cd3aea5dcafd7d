//! The values that the properties of `MountSeat3D` take.

use super::seat::MountSeat3D;
use crate::engine::enums::script_enum;

script_enum!(MountSeat3D.SeatAlignment {
    /// The marker is on the floor: the rider stands, or has its soles, at that height.
    pub const ALIGN_FEET: i32 = 0;
    /// The marker is where the hip joint goes, so that characters of any size sit on the cushion.
    pub const ALIGN_HIPS: i32 = 1;
});

script_enum!(MountSeat3D.SeatPosture {
    /// As on a chair, with the hands over the knees.
    pub const POSTURE_SIT: i32 = 0;
    /// As on a horse or a motorcycle, with the knees apart.
    pub const POSTURE_STRADDLE: i32 = 1;
    /// Upright, as behind a mounted gun.
    pub const POSTURE_STAND: i32 = 2;
    /// The character's own animation is left alone.
    pub const POSTURE_NONE: i32 = 3;
});

script_enum!(MountSeat3D.SeatMove {
    /// The move follows from the seat's posture, its height above the entry point, the side and the mount's collision shapes.
    pub const MOVE_AUTOMATIC: i32 = 0;
    /// For a chair or a bench: the rider turns its back to the seat, bends and sits.
    pub const MOVE_SIT_DOWN: i32 = 1;
    /// For a car: the rider puts the inner leg in, ducks, drops onto the seat and brings the outer leg in.
    pub const MOVE_STEP_IN: i32 = 2;
    /// For a high cab, a tank or a cockpit: the rider climbs by a step and a handle, and then sits.
    pub const MOVE_CLIMB: i32 = 3;
    /// For a motorcycle: the rider takes the bars, stands on the near leg and swings the far one over the back.
    pub const MOVE_LEG_OVER: i32 = 4;
    /// For a horse: the rider puts the near foot in the stirrup, rises and swings the far leg over.
    pub const MOVE_STIRRUP: i32 = 5;
    /// For a gunner's or a helmsman's place: the rider steps onto it and turns.
    pub const MOVE_STEP_UP: i32 = 6;
});

script_enum!(MountSeat3D.SeatItemPolicy {
    /// A held item is put away for the ride and comes back after it.
    pub const ITEMS_STOW: i32 = 0;
    /// A held item stays in the hand while the rider is seated.
    pub const ITEMS_ALLOW: i32 = 1;
});
