//! The curves of a hand, and the ways in which a move keys them.

use glam::Vec3;

use super::curve::Curve;
use super::tracks::{LEFT, Writer};

#[derive(Clone)]
pub struct Hand {
    /// Of the wrist.
    pub place: Curve<3>,
    /// How far the hand is at its place and not hanging, and how far it follows a fixed handle.
    pub grip: Curve<2>,
    /// A [`Hold`]'s palm, fingers and curl, and how far the hand is turned that way and not laid flat.
    pub aim: Curve<7>,
    pub aimed: Curve<1>,
    /// A place on the shut door, and how far the hand is there and goes with the door.
    pub door_place: Curve<3>,
    pub on_door: Curve<1>,
    /// How far its place is on the occupant that it pulls out.
    pub on_occupant: Curve<1>,
    /// Where a free hand is from its shoulder, in arm lengths outwards, up and forwards, and how far
    /// it is there and not hanging.
    pub gesture: Curve<4>,
}

/// A hand on something.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    /// Of the wrist.
    pub at: Vec3,
    pub palm: Vec3,
    /// What it lacks of unit length is left to the forearm.
    pub fingers: Vec3,
    /// How far the fingers close, from 0 to 1.
    pub curl: f32,
}

impl Hand {
    pub fn starting(place: Vec3, grip: f32) -> Self {
        Self {
            place: Curve::starting(place.to_array()),
            grip: Curve::starting([grip, 0.0]),
            aim: Curve::starting([0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
            aimed: Curve::starting([0.0]),
            door_place: Curve::starting([0.0; 3]),
            on_door: Curve::starting([0.0]),
            on_occupant: Curve::starting([0.0]),
            gesture: Curve::starting([0.2, -0.8, 0.3, 0.0]),
        }
    }

    pub fn smooth(&mut self) {
        self.place.smooth();
        self.aim.smooth();
        self.door_place.smooth();
        self.gesture.smooth();
    }

    /// The times in which to change what only a hand that is not hanging shows.
    fn unless_hanging(&self, times: [f32; 2]) -> [f32; 2] {
        if self.grip.at(times[0])[0] < 1e-3 {
            [times[0] - 0.004, times[0]]
        } else {
            times
        }
    }

    /// Goes to a place on the door or off it. The other of the two places stays as it is.
    fn go(&mut self, times: [f32; 2], to: Vec3, is_on_door: bool, follows: f32) {
        let (moving, on_door) = (self.unless_hanging(times), f32::from(is_on_door));
        let is_unused = (self.on_door.at(times[0])[0] - on_door).abs() > 0.999;
        let place = if is_on_door {
            &mut self.door_place
        } else {
            &mut self.place
        };
        let at_once = [times[0] - 0.004, times[0]];
        place.ease(if is_unused { at_once } else { moving }, to.to_array());
        self.on_door.ease(moving, [on_door]);
        self.grip.ease(times, [1.0, follows]);
    }

    fn turn(
        &mut self,
        times: [f32; 2],
        Hold {
            palm,
            fingers,
            curl,
            ..
        }: Hold,
    ) {
        let times = self.unless_hanging(times);
        let aim = [
            palm.x, palm.y, palm.z, fingers.x, fingers.y, fingers.z, curl,
        ];
        self.aim.ease(times, aim);
        self.aimed.ease(times, [1.0]);
    }
}

impl Writer<'_> {
    /// A hand with the middle of its palm on a point.
    pub fn palm_on(&self, point: Vec3, palm: Vec3, fingers: Vec3, curl: f32) -> Hold {
        let (palm, fingers) = (palm.normalize_or_zero(), fingers.normalize_or_zero());
        Hold {
            at: point - (0.55 * palm + fingers) * self.build.hand,
            palm,
            fingers,
            curl,
        }
    }

    /// Lays a hand flat with its wrist on a point, from hanging or from its last hold.
    pub fn reach(&mut self, side: usize, times: [f32; 2], to: Vec3) {
        self.lay(side, times, to, 0.0);
    }

    fn lay(&mut self, side: usize, times: [f32; 2], to: Vec3, follows: f32) {
        let hand = &mut self.tracks.hands[side];
        hand.aimed.ease(hand.unless_hanging(times), [0.0]);
        hand.go(times, to, false, follows);
    }

    /// As `reach`, to the handle if that is a fixed one and the rider is by it.
    pub fn reach_handle(&mut self, side: usize, times: [f32; 2], otherwise: Vec3) {
        let site = &self.plan.site;
        let is_near = |handle: &Vec3| (*handle - otherwise).with_y(0.0).length() < 1.2;
        match site
            .handle
            .filter(|handle| !site.is_handle_on_door && is_near(handle))
        {
            Some(handle) => self.lay(side, times, handle, 1.0),
            None => self.reach(side, times, otherwise),
        }
    }

    /// Takes a hold, from hanging or from the last one.
    pub fn hold(&mut self, side: usize, times: [f32; 2], hold: Hold) {
        self.tracks.hands[side].turn(times, hold);
        self.tracks.hands[side].go(times, hold.at, false, 0.0);
    }

    /// Takes a hold that is given on the shut door, and goes with the door.
    pub fn hold_door(&mut self, times: [f32; 2], hold: Hold) {
        self.tracks.hands[LEFT].turn(times, hold);
        self.tracks.hands[LEFT].go(times, hold.at, true, 0.0);
    }

    pub fn let_go(&mut self, side: usize, times: [f32; 2]) {
        let grip = &mut self.tracks.hands[side].grip;
        grip.ease([times[0], times[1].max(times[0] + 0.4)], [0.0; 2]);
    }

    /// Moves a free hand through a point that goes with its shoulder. A `weight` of 0 lets it hang.
    pub fn gesture(&mut self, side: usize, time: f32, from_shoulder: Vec3, weight: f32) {
        let gesture = &mut self.tracks.hands[side].gesture;
        if gesture.last()[3] == 0.0 {
            gesture.hold(time - 0.4);
        }
        gesture.key(time, from_shoulder.extend(weight).to_array());
    }

    /// Puts a hand where the seated pose has it.
    pub fn rest_hand(&mut self, side: usize, times: [f32; 2]) {
        self.reach(side, times, self.seat.hands[side]);
    }
}
