//! Doors: open while a script has propped them or any rider holds them.

use super::{DoorId, Event, RiderId, SeatId, World};

#[derive(Default)]
pub(super) struct Door {
    is_propped: bool,
    holders: Vec<RiderId>,
    /// The seats that were told that it opened, each of which is told when it closes.
    seats: Vec<SeatId>,
}

impl Door {
    fn is_open(&self) -> bool {
        self.is_propped || !self.holders.is_empty()
    }
}

impl World {
    pub fn add_door(&mut self) -> DoorId {
        self.doors.insert(Door::default())
    }

    pub fn remove_door(&mut self, door: DoorId) {
        self.set_door_open(door, false, &[]);
        self.doors.remove(door);
    }

    pub fn is_door_open(&self, door: DoorId) -> bool {
        self.doors.get(door).is_some_and(Door::is_open)
    }

    /// Whether a script has opened it.
    pub fn is_door_propped(&self, door: DoorId) -> bool {
        self.doors.get(door).is_some_and(|door| door.is_propped)
    }

    /// The door by which someone last got into or out of the seat.
    pub fn last_door(&self, seat: SeatId) -> Option<DoorId> {
        self.seats
            .get(seat)?
            .last_door
            .filter(|door| self.doors.contains_key(*door))
    }

    /// A script's word: a door that it opens stays open when riders pass, and one that it closes
    /// closes even on a rider. `seats` are those that the door serves.
    pub fn set_door_open(&mut self, door: DoorId, open: bool, seats: &[SeatId]) {
        self.change_door(door, seats, |door| {
            door.is_propped = open;
            door.holders.retain(|_| open);
        });
    }

    pub(super) fn hold_door(&mut self, door: DoorId, rider: RiderId, seat: SeatId) {
        self.change_door(door, &[seat], |door| door.holders.push(rider));
    }

    pub(super) fn release_door(&mut self, door: DoorId, rider: RiderId) {
        self.change_door(door, &[], |door| {
            door.holders.retain(|holder| *holder != rider)
        });
    }

    fn change_door(&mut self, id: DoorId, seats: &[SeatId], edit: impl FnOnce(&mut Door)) {
        let Some(door) = self.doors.get_mut(id) else {
            return;
        };
        let was_open = door.is_open();
        edit(door);
        door.holders.shrink_to_fit();
        let open = door.is_open();
        if open != was_open {
            self.events.push_back(Event::DoorChanged { door: id, open });
        }
        let told = if open {
            let untold: Vec<_> = seats
                .iter()
                .filter(|seat| !door.seats.contains(seat))
                .copied()
                .collect();
            door.seats.extend(&untold);
            untold
        } else {
            std::mem::take(&mut door.seats)
        };
        for seat in told {
            if let Some(mount) = self.mount_of(seat) {
                self.events
                    .push_back(Event::SeatDoorChanged { mount, seat, open });
            }
        }
    }
}
