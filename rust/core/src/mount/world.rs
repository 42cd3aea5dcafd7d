//! The registry of mounts, seats and riders, and the one place where a rider's state is changed.

use std::collections::VecDeque;
use std::sync::Arc;

use slotmap::SlotMap;

use super::doors::Door;
use super::{Cause, DoorId, Event, MountId, Phase, Ride, RiderId, SeatId, State};
use crate::tag::{Tag, builtin};

#[derive(Default)]
pub(super) struct Mount {
    pub seats: Vec<SeatId>,
    /// An index over the seats' roles, in seat order, so that finding the driver visits no passenger.
    driver_seats: Vec<SeatId>,
    pub parent: Option<MountId>,
    /// An index over `parent`, so that linked queries never visit unrelated mounts.
    pub children: Vec<MountId>,
    announced_driver: Option<RiderId>,
    /// Whether a seat that names no role may become the driver's. Unknown until the mount is ready.
    pub may_imply_driver: Option<bool>,
}

pub(super) struct Seat {
    pub mount: MountId,
    role: Tag,
    /// The role was given to a seat that names none, and stays when other seats come and go.
    pub keeps_role: bool,
    /// This and `reserver` are indexes over the riders' states. Both are set only while one rider displaces another.
    pub occupant: Option<RiderId>,
    pub reserver: Option<RiderId>,
    /// Those whom the seat does not carry: on their way to it, or getting out and past Detach.
    leavers: Vec<RiderId>,
    pub last_door: Option<DoorId>,
    /// Nobody may take it, since it waits for a player who has lost the connection.
    pub is_kept: bool,
}

#[derive(Default)]
pub(super) struct Rider {
    pub state: State,
    pub ride: Ride,
    pub is_listed_as_moving: bool,
    pub is_incapacitated: bool,
    pub input: Vec<(Arc<str>, f64)>,
}

#[derive(Default)]
pub struct World {
    pub(super) mounts: SlotMap<MountId, Mount>,
    pub(super) seats: SlotMap<SeatId, Seat>,
    pub(super) riders: SlotMap<RiderId, Rider>,
    pub(super) doors: SlotMap<DoorId, Door>,
    pub(super) events: VecDeque<Event>,
    pub(super) moving: Vec<RiderId>,
}

impl World {
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn add_mount(&mut self) -> MountId {
        self.mounts.insert(Mount::default())
    }

    pub fn remove_mount(&mut self, mount: MountId) {
        for seat in self.seats(mount).to_vec() {
            self.remove_seat(seat);
        }
        self.cut_links(mount);
        self.mounts.remove(mount);
    }

    /// Adds a passenger's seat at `index` in the mount's seat order.
    pub fn add_seat(&mut self, mount: MountId, index: usize) -> Option<SeatId> {
        let seats = &mut self.mounts.get_mut(mount)?.seats;
        let role = builtin::ROLE_PASSENGER.clone();
        let seat = self.seats.insert(Seat {
            mount,
            role,
            keeps_role: false,
            occupant: None,
            reserver: None,
            leavers: Vec::new(),
            last_door: None,
            is_kept: false,
        });
        seats.insert(index.min(seats.len()), seat);
        Some(seat)
    }

    pub fn remove_seat(&mut self, seat: SeatId) {
        let Some(record) = self.seats.get(seat) else {
            return;
        };
        let mount = record.mount;
        let riders: Vec<_> = record
            .reserver
            .iter()
            .chain(&record.occupant)
            .chain(&record.leavers)
            .copied()
            .collect();
        for rider in riders {
            let state = self.state(rider);
            // A rider shuffling towards this seat still has the old one to go back to.
            if state.occupied().is_some_and(|occupied| occupied != seat) {
                self.cancel(rider, Cause::MountRemoved);
            } else {
                self.evict(rider, Cause::MountRemoved);
            }
        }
        self.seats.remove(seat);
        if let Some(mount) = self.mounts.get_mut(mount) {
            mount.driver_seats.retain(|kept| *kept != seat);
            // Seats that go together go from one end or the other.
            if mount.seats.pop_if(|last| *last == seat).is_none()
                && let Some(index) = mount.seats.iter().position(|other| *other == seat)
            {
                mount.seats.remove(index);
            }
        }
    }

    pub fn add_rider(&mut self) -> RiderId {
        self.riders.insert(Rider::default())
    }

    pub fn remove_rider(&mut self, rider: RiderId) {
        self.evict(rider, Cause::Ejected);
        self.riders.remove(rider);
    }

    /// `Outside` for a rider that does not exist.
    pub fn state(&self, rider: RiderId) -> &State {
        static OUTSIDE: State = State::Outside;
        self.riders
            .get(rider)
            .map_or(&OUTSIDE, |rider| &rider.state)
    }

    pub fn seats(&self, mount: MountId) -> &[SeatId] {
        self.mounts.get(mount).map_or(&[], |mount| &mount.seats)
    }

    pub fn mount_of(&self, seat: SeatId) -> Option<MountId> {
        Some(self.seats.get(seat)?.mount)
    }

    pub fn role(&self, seat: SeatId) -> Option<&Tag> {
        Some(&self.seats.get(seat)?.role)
    }

    pub fn set_role(&mut self, seat: SeatId, role: Tag) {
        let Some(record) = self.seats.get_mut(seat) else {
            return;
        };
        let drives = |role: &Tag| role.satisfies(&builtin::ROLE_DRIVER);
        let changes_drivers = drives(&record.role) != drives(&role);
        record.role = role;
        let (mount, occupant) = (record.mount, record.occupant);
        if changes_drivers {
            let seats = self.seats(mount).iter().copied();
            let driver_seats = seats
                .filter(|seat| self.role(*seat).is_some_and(drives))
                .collect();
            if let Some(mount) = self.mounts.get_mut(mount) {
                mount.driver_seats = driver_seats;
            }
        }
        if let Some(rider) = occupant.filter(|_| changes_drivers) {
            self.clear_input(rider);
        }
        self.announce_driver(mount);
    }

    /// Who occupies the seat or, failing that, has reserved it.
    pub fn holder(&self, seat: SeatId) -> Option<RiderId> {
        self.occupant(seat).or(self.reserver(seat))
    }

    /// The occupant, and whoever has reserved the seat. There are two while one displaces the other.
    pub fn holders(&self, seat: SeatId) -> impl Iterator<Item = RiderId> + use<> {
        self.occupant(seat).into_iter().chain(self.reserver(seat))
    }

    /// Who is on the way to the seat and has not attached yet.
    pub fn reserver(&self, seat: SeatId) -> Option<RiderId> {
        self.seats.get(seat)?.reserver
    }

    pub fn is_available(&self, seat: SeatId) -> bool {
        self.seats
            .get(seat)
            .is_some_and(|seat| seat.occupant.or(seat.reserver).is_none() && !seat.is_kept)
    }

    pub fn is_kept(&self, seat: SeatId) -> bool {
        self.seats.get(seat).is_some_and(|seat| seat.is_kept)
    }

    /// Returns whether that changed anything.
    pub fn set_kept(&mut self, seat: SeatId, is_kept: bool) -> bool {
        (self.seats.get_mut(seat))
            .is_some_and(|seat| std::mem::replace(&mut seat.is_kept, is_kept) != is_kept)
    }

    pub fn occupant(&self, seat: SeatId) -> Option<RiderId> {
        self.seats.get(seat)?.occupant
    }

    /// The occupants, in seat order.
    pub fn occupants(&self, mount: MountId) -> impl Iterator<Item = RiderId> {
        self.seats(mount)
            .iter()
            .filter_map(|seat| self.occupant(*seat))
    }

    /// Everyone whom the mount carries: the occupants, and those on their way in.
    pub fn carried(&self, mount: MountId) -> impl Iterator<Item = RiderId> {
        self.seats(mount).iter().flat_map(|seat| {
            (self.occupant(*seat).into_iter().chain(self.reserver(*seat)))
                .filter(|rider| self.state(*rider).carrier() == Some(*seat))
        })
    }

    /// Everyone in any phase on the mount: those whom it carries, those who walk to it, and those past Detach.
    pub fn aboard(&self, mount: MountId) -> impl Iterator<Item = RiderId> {
        let seats = self
            .seats(mount)
            .iter()
            .filter_map(|seat| self.seats.get(*seat));
        self.carried(mount)
            .chain(seats.flat_map(|seat| seat.leavers.iter().copied()))
    }

    pub fn is_driving(&self, rider: RiderId) -> bool {
        let State::Seated(seat) = self.state(rider) else {
            return false;
        };
        let drives = |role: &Tag| role.satisfies(&builtin::ROLE_DRIVER);
        self.role(*seat).is_some_and(drives) && !self.is_incapacitated(rider)
    }

    /// The first in seat order.
    pub fn driver(&self, mount: MountId) -> Option<RiderId> {
        self.at_wheels(mount).find(|rider| self.is_driving(*rider))
    }

    fn at_wheels(&self, mount: MountId) -> impl Iterator<Item = RiderId> {
        let seats = self
            .mounts
            .get(mount)
            .into_iter()
            .flat_map(|mount| &mount.driver_seats);
        seats.filter_map(|seat| self.occupant(*seat))
    }

    /// The driver or, with none, one who is getting out of a driver's seat and has not yet detached.
    pub fn last_at_the_wheel(&self, mount: MountId) -> Option<RiderId> {
        let is_leaving = |rider: &RiderId| self.state(*rider).phase() == Phase::Exiting;
        self.driver(mount)
            .or_else(|| self.at_wheels(mount).find(is_leaving))
    }

    /// Changes a rider's state, brings the seats into line with it, and reports the difference.
    pub(super) fn change(&mut self, rider: RiderId, edit: impl FnOnce(&mut State)) {
        let Some(record) = self.riders.get_mut(rider) else {
            return;
        };
        let before = Summary::of(&record.state);
        edit(&mut record.state);
        let after = Summary::of(&record.state);
        if before.phase != after.phase && after.phase != Phase::None {
            // What was decided about the end of one phase must not reach the next. A rider who
            // has just been put outside keeps it, since the scene has yet to land them.
            record.ride = Ride {
                entered_at: record.ride.entered_at,
                ..Ride::default()
            };
        }
        if record.state.is_under_way() && !std::mem::replace(&mut record.is_listed_as_moving, true)
        {
            self.moving.push(rider);
        }
        self.index(rider, &before, false);
        self.index(rider, &after, true);
        if (before.phase, before.occupied) != (after.phase, after.occupied) {
            self.clear_input(rider);
        }

        if before.occupied != after.occupied {
            let with_mount =
                |seat: Option<SeatId>| seat.zip(seat.and_then(|seat| self.mount_of(seat)));
            let left = with_mount(before.occupied).map(|(seat, mount)| Event::SeatLeft {
                rider,
                mount,
                seat,
            });
            let taken = with_mount(after.occupied).map(|(seat, mount)| Event::SeatTaken {
                rider,
                mount,
                seat,
            });
            let changed =
                after
                    .occupied
                    .zip(before.occupied)
                    .map(|(seat, previous)| Event::SeatChanged {
                        rider,
                        seat,
                        previous,
                    });
            self.events
                .extend([left, taken, changed].into_iter().flatten());
        }
        if before.phase != after.phase {
            self.events.push_back(Event::PhaseChanged {
                rider,
                phase: after.phase,
                previous: before.phase,
            });
        } else if before.is_pending != after.is_pending {
            self.events.push_back(Event::TurnChanged { rider });
        }
        for seat in [before.occupied, after.occupied].into_iter().flatten() {
            if let Some(mount) = self.mount_of(seat) {
                self.announce_driver(mount);
            }
        }
    }

    fn index(&mut self, rider: RiderId, summary: &Summary, is_present: bool) {
        if let Some(seat) = summary.occupied.and_then(|seat| self.seats.get_mut(seat)) {
            seat.occupant = is_present.then_some(rider);
        }
        if let Some(seat) = summary.reserved.and_then(|seat| self.seats.get_mut(seat)) {
            seat.reserver = is_present.then_some(rider);
        }
        if let Some(seat) = summary.left.and_then(|seat| self.seats.get_mut(seat)) {
            seat.leavers.retain(|leaver| *leaver != rider);
            seat.leavers.extend(is_present.then_some(rider));
        }
    }

    pub(super) fn announce_driver(&mut self, mount: MountId) {
        let driver = self.driver(mount);
        let Some(record) = self.mounts.get_mut(mount) else {
            return;
        };
        if std::mem::replace(&mut record.announced_driver, driver) != driver {
            self.events
                .push_back(Event::DriverChanged { mount, driver });
        }
    }
}

struct Summary {
    is_pending: bool,
    phase: Phase,
    occupied: Option<SeatId>,
    reserved: Option<SeatId>,
    left: Option<SeatId>,
}

impl Summary {
    fn of(state: &State) -> Self {
        Self {
            is_pending: state.is_pending(),
            phase: state.phase(),
            occupied: state.occupied(),
            reserved: state.reserved(),
            left: state.seat().filter(|_| state.carrier().is_none()),
        }
    }
}
