//! The order of the seats that a prompt offers.

use glam::Vec3;

/// A seat straight behind the rider counts as this many metres further than one straight ahead.
const BEHIND: f32 = 2.0;

/// Lower is better. `distance` is to the entry point, and `direction` is zero if there is none.
///
/// The angle is to the seat, since a rider who stands on the entry point has no direction to that.
/// It is measured along the ground, so looking up or down changes nothing.
pub fn rank(distance: f32, to_seat: Vec3, direction: Vec3, up: Vec3) -> f32 {
    let level = |vector: Vec3| vector.reject_from_normalized(up).try_normalize();
    let cosine = (level(to_seat).zip(level(direction))).map_or(1.0, |(a, b)| a.dot(b));
    distance + BEHIND * (1.0 - cosine) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_ahead_beats_a_slightly_nearer_one_behind() {
        let ahead = rank(1.5, Vec3::X, Vec3::new(3.0, -9.0, 0.0), Vec3::Y);
        assert_eq!(ahead, 1.5);
        assert!(ahead < rank(0.5, Vec3::NEG_X, Vec3::X, Vec3::Y));
    }

    #[test]
    fn a_direction_that_says_nothing_leaves_the_distance() {
        for direction in [Vec3::ZERO, Vec3::Y, Vec3::NAN, Vec3::INFINITY] {
            assert_eq!(rank(1.5, Vec3::X, direction, Vec3::Y), 1.5);
        }
    }
}
