//! The roles of seats that name none.
//!
//! The first seat drives, unless the mount is a linked part or another seat is named the driver's.
//! Once the mount is ready, a seat keeps its role when seats are freed or the mount is linked.

use super::{MountId, SeatId, World};
use crate::tag::{Tag, builtin};

/// What is known of one seat's role.
struct Known<'a> {
    named: Option<&'a Tag>,
    kept: Option<&'a Tag>,
}

fn choose(seats: &[Known], may_imply_driver: bool) -> Vec<Tag> {
    let (driver, passenger): (&Tag, &Tag) = (&builtin::ROLE_DRIVER, &builtin::ROLE_PASSENGER);
    let has_named_driver = seats
        .iter()
        .any(|seat| seat.named.is_some_and(|role| role.satisfies(driver)));
    let has_kept_driver = seats
        .iter()
        .any(|seat| seat.named.is_none() && seat.kept == Some(driver));
    let role = |(index, seat): (usize, &Known)| match (seat.named, seat.kept) {
        (Some(named), _) => named.clone(),
        _ if has_named_driver => passenger.clone(),
        (_, Some(kept)) => kept.clone(),
        _ if index == 0 && may_imply_driver && !has_kept_driver => driver.clone(),
        _ => passenger.clone(),
    };
    seats.iter().enumerate().map(role).collect()
}

/// The roles that a new mount's seats get, from the ones that they name, in seat order.
pub fn roles_at_ready(named: &[Option<Tag>], is_linked: bool) -> Vec<Tag> {
    let known = named.iter().map(|named| Known {
        named: named.as_ref(),
        kept: None,
    });
    choose(&known.collect::<Vec<_>>(), !is_linked)
}

impl World {
    /// All of the mount's seats have been added. Only the first call counts.
    pub fn set_ready(&mut self, mount: MountId, is_linked: bool) {
        if let Some(mount) = self.mounts.get_mut(mount) {
            mount.may_imply_driver.get_or_insert(!is_linked);
        }
    }

    pub fn is_ready(&self, mount: MountId) -> bool {
        self.mounts
            .get(mount)
            .is_some_and(|mount| mount.may_imply_driver.is_some())
    }

    /// `seats` are the mount's, in order, with the roles that they name. Returns those whose role changed.
    pub fn assign_roles(&mut self, mount: MountId, seats: &[(SeatId, Option<Tag>)]) -> Vec<SeatId> {
        let may_imply_driver = self
            .mounts
            .get(mount)
            .and_then(|mount| mount.may_imply_driver);
        let known = seats.iter().map(|(seat, named)| Known {
            named: named.as_ref(),
            kept: self.role(*seat).filter(|_| self.seats[*seat].keeps_role),
        });
        let roles = choose(&known.collect::<Vec<_>>(), may_imply_driver == Some(true));
        let mut changed = Vec::new();
        for ((seat, named), role) in seats.iter().zip(roles) {
            if self.give_role(*seat, role, named.is_none() && may_imply_driver.is_some()) {
                changed.push(*seat);
            }
        }
        changed
    }

    /// Gives a new seat its role without visiting the others, and says whether the role changed.
    /// `None` if the seat may drive, which takes [`assign_roles`](Self::assign_roles).
    pub fn assign_added_role(&mut self, seat: SeatId, named: Option<Tag>) -> Option<bool> {
        let mount = self.mount_of(seat)?;
        let keeps_role = named.is_none() && self.is_ready(mount);
        let role = named.unwrap_or_else(|| builtin::ROLE_PASSENGER.clone());
        let may_drive =
            role.satisfies(&builtin::ROLE_DRIVER) || self.seats(mount).first() == Some(&seat);
        (!may_drive).then(|| self.give_role(seat, role, keeps_role))
    }

    /// Takes the server's word on a seat's role. True if the role changed.
    pub fn impose_role(&mut self, seat: SeatId, role: Tag) -> bool {
        self.give_role(seat, role, true)
    }

    fn give_role(&mut self, seat: SeatId, role: Tag, keeps_role: bool) -> bool {
        let Some(record) = self.seats.get_mut(seat) else {
            return false;
        };
        record.keeps_role = keeps_role;
        let has_changed = self.role(seat) != Some(&role);
        if has_changed {
            self.set_role(seat, role);
        }
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drivers(roles: Vec<Tag>) -> Vec<bool> {
        roles
            .iter()
            .map(|role| *role == *builtin::ROLE_DRIVER)
            .collect()
    }

    #[test]
    fn the_first_seat_drives_unless_the_mount_is_linked_or_names_a_driver() {
        let named = Some(builtin::ROLE_DRIVER.clone());
        assert_eq!(drivers(roles_at_ready(&[None, None], false)), [true, false]);
        assert_eq!(drivers(roles_at_ready(&[None, None], true)), [false, false]);
        assert_eq!(
            drivers(roles_at_ready(&[None, named], false)),
            [false, true]
        );
    }

    #[test]
    fn a_passengers_seat_is_not_promoted_when_the_drivers_is_freed() {
        let mut world = World::default();
        let mount = world.add_mount();
        let seats = [0, 1].map(|index| (world.add_seat(mount, index).unwrap(), None));
        assert_eq!(world.assign_roles(mount, &seats), []);
        world.set_ready(mount, false);
        assert_eq!(world.assign_roles(mount, &seats), [seats[0].0]);
        world.remove_seat(seats[0].0);
        assert_eq!(world.assign_roles(mount, &seats[1..]), []);
    }
}
