//! How far a door has swung or slid.

/// From 0, shut, to 1, wide open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorTravel(pub f32);

impl DoorTravel {
    /// Moves towards open or shut. A door with no `swing_time` gets there at once.
    pub fn step(&mut self, is_open: bool, seconds: f32, swing_time: f32) {
        let stride = if swing_time > 0.0 {
            seconds / swing_time
        } else {
            1.0
        };
        self.0 = (self.0 + if is_open { stride } else { -stride }).clamp(0.0, 1.0);
    }

    pub fn has_arrived(self, is_open: bool) -> bool {
        self.0 == if is_open { 1.0 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_door_turns_back_from_where_it_is() {
        let mut travel = DoorTravel::default();
        travel.step(true, 1.5, 2.0);
        travel.step(false, 0.5, 2.0);
        assert_eq!(travel, DoorTravel(0.5));
        travel.step(true, 0.0, 0.0);
        assert!(travel.has_arrived(true) && !travel.has_arrived(false));
    }
}
