//! Points spread evenly over a model's surface, so that a guess does not depend on how it was meshed.

use std::ops::RangeInclusive;

use glam::{Affine3A, Vec3};

const POINTS: usize = 20_000;
/// The steps of the R2 sequence, which fills a square evenly.
const STEPS: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];
/// A model that reaches further than this from its origin is refused, in its own units.
const MAX_REACH: f32 = 1e6;

/// It is never empty.
#[derive(Clone, Debug)]
pub struct Cloud {
    points: Vec<Vec3>,
    pub min: Vec3,
    pub max: Vec3,
}

impl Cloud {
    /// `None` if the triangles have no area. Those that are not finite are left out.
    pub fn on(triangles: &[[Vec3; 3]]) -> Option<Self> {
        let area = |corners: &[Vec3; 3]| {
            let is_usable = |corner: &Vec3| corner.abs().cmplt(Vec3::splat(MAX_REACH)).all();
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            match corners.iter().all(is_usable) {
                true => (b - a).cross(c - a).length(),
                false => 0.0,
            }
        };
        let total = Some(triangles.iter().map(area).sum::<f64>()).filter(|sum| *sum > 1e-12)?;
        let (mut points, mut covered) = (Vec::with_capacity(POINTS), 0.0);
        for corners @ &[a, b, c] in triangles {
            covered += area(corners) / total * POINTS as f64;
            while points.len() as f64 + 0.5 < covered {
                let [u, v] = STEPS.map(|step| (step * points.len() as f64).fract() as f32);
                let [u, v] = if u + v > 1.0 {
                    [1.0 - u, 1.0 - v]
                } else {
                    [u, v]
                };
                points.push(a + (b - a) * u + (c - a) * v);
            }
        }
        Self::of(points)
    }

    fn of(points: Vec<Vec3>) -> Option<Self> {
        Some(Self {
            min: points.iter().copied().reduce(Vec3::min)?,
            max: points.iter().copied().reduce(Vec3::max)?,
            points,
        })
    }

    pub fn carried(&self, by: Affine3A) -> Self {
        let points = self.points.iter().map(|point| by.transform_point3(*point));
        Self::of(points.collect()).unwrap_or_else(|| self.clone())
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The surface's centre of mass.
    pub(super) fn mean(&self) -> Vec3 {
        self.points.iter().sum::<Vec3>() / self.points.len() as f32
    }

    /// The part whose coordinate on one axis is in a range.
    pub(super) fn slab(&self, axis: usize, range: RangeInclusive<f32>) -> Option<Self> {
        let inside = |point: &Vec3| range.contains(&point[axis]);
        Self::of(self.points.iter().copied().filter(inside).collect())
    }

    /// The part within `reach` of a coordinate on one axis.
    pub(super) fn near(&self, axis: usize, at: f32, reach: f32) -> Option<Self> {
        self.slab(axis, at - reach..=at + reach)
    }

    /// Equal slices along an axis, from its least end. Empty ones are left out.
    pub(super) fn slices(&self, axis: usize, count: u8) -> Vec<Self> {
        let step = self.size()[axis] / f32::from(count);
        let middle = |index| self.min[axis] + step * (f32::from(index) + 0.5);
        (0..count)
            .filter_map(|index| self.near(axis, middle(index), step / 2.0))
            .collect()
    }
}

pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const Z: usize = 2;

pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
