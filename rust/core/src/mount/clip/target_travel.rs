//! Carries a hand or a foot from one target to the next, so that a change of target makes no jump.

use crate::rigid::{Rigid, smoothstep};

/// The mean speed between two targets, in metres per second.
const SPEED: f32 = 2.0;
/// The least and the most seconds that the way takes.
const SECONDS: (f32, f32) = (0.15, 0.5);

/// `Id` tells targets apart.
#[derive(Clone, Copy, Debug)]
pub struct TargetTravel<Id> {
    target: Option<Id>,
    place: Option<Rigid>,
    /// Where the way started, the fraction of it that is done, and the seconds that it takes.
    way: Option<(Rigid, f32, f32)>,
}

impl<Id> Default for TargetTravel<Id> {
    fn default() -> Self {
        Self {
            target: None,
            place: None,
            way: None,
        }
    }
}

impl<Id: PartialEq + Copy> TargetTravel<Id> {
    /// Where the limb should reach in this frame. With no target that is the last place, for the
    /// limb to let go from. `metre` is a metre in the places' units.
    pub fn step(&mut self, target: Option<(Id, Rigid)>, delta: f32, metre: f32) -> Option<Rigid> {
        let id = target.map(|(id, _)| id);
        let is_new = std::mem::replace(&mut self.target, id) != id;
        let Some((_, to)) = target else {
            return self.place;
        };
        if is_new {
            self.way = self.place.map(|from| {
                let seconds = from.position.distance(to.position) / (SPEED * metre);
                (from, 0.0, seconds.max(SECONDS.0).min(SECONDS.1))
            });
        }
        self.place = Some(self.way.as_mut().map_or(to, |(from, done, seconds)| {
            *done = (*done + delta / *seconds).min(1.0);
            from.lerp(&to, smoothstep(*done))
        }));
        self.way.take_if(|(_, done, _)| *done >= 1.0);
        self.place
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_limb_never_jumps_however_its_target_changes_and_then_follows_exactly() {
        let at = |id: u8| Some((id, Rigid::at(Vec3::X * f32::from(id) * 0.3)));
        let mut travel = TargetTravel::default();
        let mut before = travel.step(at(0), 0.0, 1.0).unwrap();
        for (target, frames) in [(at(2), 7), (None, 3), (at(0), 4), (at(1), 30)] {
            for _ in 0..frames {
                let now = travel.step(target, 1.0 / 60.0, 1.0).unwrap();
                assert!(now.position.distance(before.position) < 0.06);
                before = now;
            }
        }
        let moved = travel.step(Some((1, Rigid::at(Vec3::Y))), 0.01, 1.0);
        assert_eq!(moved.unwrap().position, Vec3::Y);
    }
}
