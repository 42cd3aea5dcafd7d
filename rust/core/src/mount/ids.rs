//! The ids by which the `World` knows mounts, seats, riders and doors.

use slotmap::new_key_type;

new_key_type! {
    pub struct MountId;
    pub struct SeatId;
    pub struct RiderId;
    pub struct DoorId;
}
