//! The named values that a seated rider gives its seat, and the riders who can give none.

use std::sync::Arc;

use super::{MountId, RiderId, SeatId, World};

impl World {
    pub fn is_incapacitated(&self, rider: RiderId) -> bool {
        (self.riders.get(rider)).is_some_and(|rider| rider.is_incapacitated)
    }

    /// An incapacitated rider keeps its seat, but neither drives nor gives input.
    pub fn set_incapacitated(&mut self, rider: RiderId, is_incapacitated: bool) {
        let Some(record) = self.riders.get_mut(rider) else {
            return;
        };
        record.is_incapacitated = is_incapacitated;
        if is_incapacitated {
            record.input.clear();
        }
        if let Some(mount) = record.state.occupied().and_then(|seat| self.mount_of(seat)) {
            self.announce_driver(mount);
        }
    }

    pub fn can_give_input(&self, rider: RiderId) -> bool {
        self.check_seated(rider).is_ok() && !self.is_incapacitated(rider)
    }

    /// Ignored unless the rider can give input; what is not finite counts as zero. True if it changed.
    pub fn set_input(&mut self, rider: RiderId, name: &Arc<str>, value: f64) -> bool {
        let value = if value.is_finite() { value } else { 0.0 };
        let is_able = self.can_give_input(rider);
        let Some(rider) = self.riders.get_mut(rider).filter(|_| is_able) else {
            return false;
        };
        match rider.input.iter_mut().find(|(held, _)| held == name) {
            Some((_, held)) => std::mem::replace(held, value) != value,
            None => {
                rider.input.push((name.clone(), value));
                value != 0.0
            }
        }
    }

    /// Empty unless the rider can give input.
    pub fn input(&self, rider: RiderId) -> &[(Arc<str>, f64)] {
        self.riders.get(rider).map_or(&[], |rider| &rider.input)
    }

    pub fn clear_input(&mut self, rider: RiderId) {
        if let Some(rider) = self.riders.get_mut(rider) {
            rider.input.clear();
        }
    }

    pub fn driver_input(&self, mount: MountId, name: &str) -> f64 {
        self.named_input(self.driver(mount), name)
    }

    pub fn seat_input(&self, seat: SeatId, name: &str) -> f64 {
        self.named_input(self.occupant(seat), name)
    }

    fn named_input(&self, rider: Option<RiderId>, name: &str) -> f64 {
        let input = rider.map_or(&[][..], |rider| self.input(rider));
        let named = input.iter().find(|(held, _)| **held == *name);
        named.map_or(0.0, |(_, value)| *value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mount::Event;
    use crate::tag::builtin;

    #[test]
    fn a_passengers_input_reaches_its_seat_until_it_is_made_the_driver() {
        let mut world = World::default();
        let (mount, rider) = (world.add_mount(), world.add_rider());
        let seat = world.add_seat(mount, 0).unwrap();
        world.place(rider, seat).unwrap();
        assert!(world.set_input(rider, &"fire".into(), 1.0));
        assert_eq!(world.seat_input(seat, "fire"), 1.0);
        assert_eq!(world.driver_input(mount, "fire"), 0.0);
        world.set_role(seat, builtin::ROLE_DRIVER.clone());
        assert_eq!(world.driver_input(mount, "fire"), 0.0);
    }

    #[test]
    fn an_incapacitated_driver_keeps_the_seat_and_loses_the_wheel() {
        let mut world = World::default();
        let (mount, rider) = (world.add_mount(), world.add_rider());
        let seat = world.add_seat(mount, 0).unwrap();
        world.set_role(seat, builtin::ROLE_DRIVER.clone());
        world.place(rider, seat).unwrap();
        world.set_input(rider, &"throttle".into(), 1.0);
        while world.next_event().is_some() {}

        world.set_incapacitated(rider, true);
        let driver = None;
        assert_eq!(
            world.next_event(),
            Some(Event::DriverChanged { mount, driver })
        );
        assert!(!world.set_input(rider, &"throttle".into(), 0.5));
        assert_eq!(world.occupant(seat), Some(rider));

        world.set_incapacitated(rider, false);
        assert_eq!(world.driver(mount), Some(rider));
        assert_eq!(world.driver_input(mount, "throttle"), 0.0);
    }
}
