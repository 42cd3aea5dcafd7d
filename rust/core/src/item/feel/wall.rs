//! Pulls an item back from a wall: it slides towards the body as far as there is room, and turns
//! aside for the rest. All is in the aim's frame, with its origin at the shoulder and -Z ahead.

use glam::{Quat, Vec3};

use super::spring::{Spring, Stiffness};
use crate::pose::{shortest_turn, turn_by};
use crate::rigid::Rigid;

/// The muzzle stays at least this share of the item's length ahead of its back.
const LEAST_REACH: f32 = 0.15;
/// The item gets out of the way faster than it comes back.
const AWAY: Stiffness = Stiffness::smooth(26.0);
const BACK: Stiffness = Stiffness::smooth(16.0);

/// An item before it is pulled back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub stock: Vec3,
    pub muzzle: Vec3,
    /// How far the item can slide towards the body.
    pub room: f32,
    /// The item sinks by this share of its slide and of the muzzle's rise.
    pub sink: f32,
    /// Whether the head is so big that the muzzle must go down, and not up.
    pub is_under_head: bool,
    /// 1 in the right hand, and -1 in the left.
    pub side: f32,
    /// The aim's pitch, in radians.
    pub pitch: f32,
}

impl Extent {
    /// The start and the end of the cast: along the aim, from the body to just past the muzzle.
    pub fn cast(&self, margin: f32) -> [Vec3; 2] {
        let end = self.muzzle.z.min(0.0) - margin;
        [self.muzzle.with_z(0.0), self.muzzle.with_z(end)]
    }

    /// The slide and the turn that bring the muzzle back by `depth`.
    fn retreat(&self, depth: f32) -> (Vec3, Vec3) {
        let slide = depth.min(self.room);
        let item = self.muzzle - self.stock;
        let length = item.length();
        if depth <= slide || length < 0.01 {
            return (Vec3::new(0.0, -slide * self.sink, slide), Vec3::ZERO);
        }
        // The muzzle goes up, unless it is aimed so high that it would go over the head.
        let up = ((0.8 - self.pitch) / 0.3).clamp(-1.0, 1.0);
        let up = if self.is_under_head { -1.0 } else { up };
        let preferred = Vec3::new(-self.side * 0.2, up, 0.0);
        let aside = (item.with_z(0.0) * (6.0 / length) + preferred).normalize_or(Vec3::Y);
        let ahead = (-item.z - (depth - slide)).max(-item.z.max(-length * LEAST_REACH));
        let wanted = aside * (length * length - ahead * ahead).max(0.0).sqrt() - Vec3::Z * ahead;
        let sink = (slide + (wanted.y - item.y).max(0.0)) * self.sink;
        (
            Vec3::new(0.0, -sink, slide),
            shortest_turn(item, wanted).to_scaled_axis(),
        )
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct WallPull {
    /// The slide in y and z. In x, how deep the muzzle would be in the wall.
    slide: Spring,
    turn: Spring,
}

impl WallPull {
    /// `depth` is how much of the cast lies beyond the wall.
    pub fn step(&mut self, extent: &Extent, depth: f32, delta: f32) {
        if depth == 0.0 && self.is_at_rest() {
            return;
        }
        let (slide, turn) = extent.retreat(depth);
        let stiffness = if depth > self.depth() { AWAY } else { BACK };
        self.slide.step(slide.with_x(depth), stiffness, delta);
        self.turn.step(turn, stiffness, delta);
    }

    pub fn is_at_rest(&self) -> bool {
        self.slide.is_at_zero() && self.turn.is_at_zero()
    }

    /// How far the muzzle is pulled back, in metres.
    pub fn depth(&self) -> f32 {
        self.slide.value.x
    }

    /// The move of the item about its stock.
    pub fn offset(&self) -> Rigid {
        Rigid::new(self.slide.value.with_x(0.0), turn_by(self.turn.value))
    }
}

/// `offset`, with its turn taken about `pivot`.
pub fn about(pivot: Vec3, offset: Rigid) -> Rigid {
    Rigid::new(pivot, Quat::IDENTITY) * offset * Rigid::at(-pivot)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_muzzle_comes_back_by_the_depth_and_returns(
            out in 0f32..0.5, length in 0.15f32..1.2, rise in -0.5f32..0.9, share in 0f32..0.6, pitch in -1.4f32..1.4,
        ) {
            let stock = Vec3::new(0.0, 0.1, -out);
            let item = Quat::from_rotation_x(rise) * Vec3::NEG_Z * length;
            let extent = Extent { stock, muzzle: stock + item, room: out / 2.0, sink: 0.5, is_under_head: false, side: 1.0, pitch };
            let (mut pull, depth) = (WallPull::default(), -item.z * share);
            pull.step(&extent, depth, 2.0);
            let muzzle = about(stock, pull.offset()) * extent.muzzle;
            assert!((muzzle.z - extent.muzzle.z - depth).abs() < 1e-3);
            pull.step(&extent, 0.0, 2.0);
            assert!(pull.is_at_rest());
        }
    }
}
