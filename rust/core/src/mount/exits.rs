//! The geometry of getting in and out: assumed entry points, sides, and the spots around a mount.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec3};

use crate::rigid::Rigid;
use crate::tag::{Tag, builtin};

/// Room left between a rider and the side of a mount.
pub const GAP: f32 = 0.15;
/// Places next to a seat leave this much room for the seat itself, in metres from its marker.
pub const SEAT_RADIUS: f32 = 0.25;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn at(point: Vec3) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .filter(|point| point.is_finite())
            .map(Self::at)
            .reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn grown(self, by: f32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The box around this one once it is carried into another frame.
    pub fn carried(self, by: &Affine3A) -> Option<Self> {
        let corner = |bits: u8| {
            Vec3::select(
                glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
                self.max,
                self.min,
            )
        };
        Self::around((0..8).map(|bits| by.transform_point3(corner(bits))))
    }
}

/// The side of the seat on which a point of the seat's frame lies. Left and right win a tie.
pub fn side_of(point: Vec3) -> &'static Tag {
    match (point.x.abs() >= point.z.abs(), point.x < 0.0, point.z < 0.0) {
        (true, true, _) => &builtin::ENTRY_LEFT,
        (true, false, _) => &builtin::ENTRY_RIGHT,
        (false, _, true) => &builtin::ENTRY_FRONT,
        (false, _, false) => &builtin::ENTRY_REAR,
    }
}

/// Left and right of a seat that has no entry points, at the foot of the mount and facing the seat.
/// Both the mount's bounds and the result are in the seat's frame.
pub fn assumed_entries(mount: Bounds, rider_radius: f32) -> [Rigid; 2] {
    let clear = rider_radius + GAP;
    [
        (mount.min.x - clear, -FRAC_PI_2),
        (mount.max.x + clear, FRAC_PI_2),
    ]
    .map(|(x, yaw)| Rigid::new(Vec3::new(x, mount.min.y, 0.0), Quat::from_rotation_y(yaw)))
}

/// The places, in the seat's frame, that may stand in for an assumed entry that scenery overlaps:
/// against the mount's side, and a little further back or forward.
pub fn leeway(entry: Vec3, rider_radius: f32) -> [Vec3; 5] {
    let inward = Vec3::X * -entry.x.signum() * GAP;
    let back = Vec3::Z * rider_radius;
    [inward, back, -back, inward + back, inward - back].map(|shift| entry + shift)
}

/// Left, right, ahead of and behind the seat itself, in its frame and facing it. Their order is part of the protocol.
pub fn close_entries(rider_radius: f32) -> [Rigid; 4] {
    let away = Rigid::at(Vec3::Z * (SEAT_RADIUS + rider_radius + GAP));
    [-FRAC_PI_2, FRAC_PI_2, PI, 0.0]
        .map(|yaw| Rigid::new(Vec3::ZERO, Quat::from_rotation_y(yaw)) * away)
}

/// Two rings of spots at the foot of a mount, the inner one first, each nearest to `preferred` first.
pub fn ring(mount: Bounds, rider_radius: f32, preferred: Vec3) -> Vec<Vec3> {
    const PER_SIDE: u8 = 4;
    let one_ring = |clear: f32| {
        let Bounds { min, max } = mount.grown(clear);
        let corners = [
            (min.x, min.z),
            (max.x, min.z),
            (max.x, max.z),
            (min.x, max.z),
        ]
        .map(|(x, z)| Vec3::new(x, mount.min.y, z));
        let side = |at: usize| {
            (0..PER_SIDE).map(move |step| {
                corners[at].lerp(corners[(at + 1) % 4], f32::from(step) / f32::from(PER_SIDE))
            })
        };
        let mut spots: Vec<Vec3> = (0..4).flat_map(side).collect();
        spots.sort_by(|a, b| {
            a.distance_squared(preferred)
                .total_cmp(&b.distance_squared(preferred))
        });
        spots
    };
    [rider_radius + GAP, rider_radius * 3.0 + GAP]
        .into_iter()
        .flat_map(one_ring)
        .collect()
}

/// On top of the mount: over the seat, then in the middle.
pub fn roof(mount: Bounds, seat: Vec3) -> [Vec3; 2] {
    [seat, mount.centre()].map(|spot| spot.with_y(mount.max.y))
}

/// Rings of spots that leave a rider's width between them, from the origin outwards.
pub fn crowd_spots(rider_radius: f32) -> impl Iterator<Item = Vec3> {
    const RINGS: u8 = 8;
    (1..=RINGS).flat_map(move |ring| {
        let (count, distance) = (ring * 6, f32::from(ring) * (2.0 * rider_radius + GAP));
        (0..count).map(move |step| {
            Quat::from_rotation_y(TAU * f32::from(step) / f32::from(count)) * Vec3::X * distance
        })
    })
}

/// Whether the way from a seat to a spot leads through a passenger. `width` is both riders' radii
/// together. Riders may brush shoulders, and one who sits closer than that may still move away.
pub fn passes_through(seat: Vec3, spot: Vec3, passenger: Vec3, width: f32) -> bool {
    let (way, offset) = (spot - seat, passenger - seat);
    let along = (offset.dot(way) / way.length_squared()).clamp(0.0, 1.0);
    offset.distance(way * along) < (0.75 * width).min(0.8 * offset.length())
}

/// Up to this many points are as quick to measure as their [`outline`].
pub const MAX_OUTLINE: usize = 98;

/// The points that stick out furthest, in 98 directions. Their box is exactly that of all the points
/// along the axes, and within a few percent of it at any other angle.
pub fn outline(points: &[Vec3]) -> Vec<Vec3> {
    let Some(bounds) = Bounds::around(points.iter().copied()) else {
        return Vec::new();
    };
    let size = (bounds.max - bounds.min).max(Vec3::splat(1e-6));
    let mut outline = Vec::new();
    // Half of a 5 x 5 x 5 lattice: each step is measured both ways.
    for index in 63..125 {
        let steps = [index / 25 - 2, index / 5 % 5 - 2, index % 5 - 2];
        if steps.iter().all(|step| step % 2 == 0) {
            continue;
        }
        let direction = Vec3::from(steps.map(|step| step as f32)) / size;
        let (mut low, mut high) = ((f32::INFINITY, None), (f32::NEG_INFINITY, None));
        for point in points {
            let reach = point.x * direction.x + point.y * direction.y + point.z * direction.z;
            if reach < low.0 && reach.is_finite() {
                low = (reach, Some(*point));
            }
            if reach > high.0 && reach.is_finite() {
                high = (reach, Some(*point));
            }
        }
        for point in [low.1, high.1].into_iter().flatten() {
            if !outline.contains(&point) {
                outline.push(point);
            }
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    const CAR: Bounds = Bounds {
        min: Vec3::new(-0.6, -0.5, -2.0),
        max: Vec3::new(1.4, 1.0, 2.0),
    };

    #[test]
    fn a_passenger_blocks_the_way_across_it_and_no_other() {
        let passenger = Vec3::X * 0.4;
        assert!(passes_through(Vec3::ZERO, Vec3::X * 2.0, passenger, 0.6));
        for spot in [Vec3::NEG_X, Vec3::Z, Vec3::ZERO] {
            assert!(!passes_through(Vec3::ZERO, spot, passenger, 0.6));
        }
    }

    #[test]
    fn an_outline_has_nearly_the_box_of_its_points_at_any_angle() {
        let turn = |index: u16| {
            Quat::from_euler(
                glam::EulerRot::YXZ,
                f32::from(index) * 2.4,
                f32::from(index) * 0.37,
                0.0,
            )
        };
        let points: Vec<_> = (0..2000)
            .map(|index| turn(index) * Vec3::Z * Vec3::new(1.0, 0.7, 3.0))
            .collect();
        let outline = outline(&points);
        assert!(outline.len() <= MAX_OUTLINE);
        assert_eq!(
            Bounds::around(outline.clone()),
            Bounds::around(points.clone())
        );
        for index in 0..30 {
            let turned = |points: &[Vec3]| {
                Bounds::around(points.iter().map(|point| turn(index) * *point)).unwrap()
            };
            let (all, few) = (turned(&points), turned(&outline));
            assert!(all.max.abs_diff_eq(few.max, GAP) && all.min.abs_diff_eq(few.min, GAP));
        }
    }

    #[test]
    fn assumed_entries_clear_the_mount_and_face_the_seat() {
        let entries = assumed_entries(CAR, 0.4);
        assert_eq!(
            entries.map(|entry| side_of(entry.position).as_str()),
            ["Mount.Entry.Left", "Mount.Entry.Right"]
        );
        for entry in entries {
            assert!(CAR.distance_to(entry.position) > 0.4);
            assert!((entry.rotation * Vec3::NEG_Z).dot(-entry.position) > 0.0);
        }
    }

    #[test]
    fn close_entries_keep_their_order_and_face_the_seat() {
        let entries = close_entries(0.4);
        assert_eq!(
            entries.map(|entry| side_of(entry.position).as_str().to_owned()),
            ["Left", "Right", "Front", "Rear"].map(|side| format!("Mount.Entry.{side}"))
        );
        for entry in entries {
            assert!((entry * (Vec3::NEG_Z * 0.8)).abs_diff_eq(Vec3::ZERO, 1e-5));
        }
    }

    #[test]
    fn leeway_never_leads_into_the_mount() {
        for entry in assumed_entries(CAR, 0.4) {
            for place in leeway(entry.position, 0.4) {
                assert!(CAR.distance_to(place) > 0.399);
            }
        }
    }

    #[test]
    fn the_ring_clears_the_mount_and_starts_nearest_the_way_in() {
        let spots = ring(CAR, 0.4, Vec3::new(-1.0, 0.0, 0.0));
        assert!(spots.iter().all(|spot| CAR.distance_to(*spot) > 0.4));
        assert!(spots[0].abs_diff_eq(Vec3::new(-1.15, -0.5, 0.0), 1e-5));
    }
}
