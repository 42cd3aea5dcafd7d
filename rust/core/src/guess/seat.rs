//! Guesses where the first seat of a model goes.

use glam::Vec3;

use super::cloud::{Cloud, X, Z, median};

/// From a cushion to the hip joint of someone on it, in metres.
const HIPS_OVER_CUSHION: f32 = 0.1;
/// From a driver's hips to the top of the roof.
const HEADROOM: f32 = 0.95;
/// No driver's hips are nearer to the ground.
const LOWEST_HIPS: f32 = 0.45;
/// From the roof's front edge back to the driver, and from the centre line to the driver, at most.
const BEHIND_WINDSCREEN: f32 = 0.5;
const BESIDE_MIDDLE: f32 = 0.45;
/// Legs go round nothing wider.
const MAX_STRADDLED: f32 = 0.95;
const SADDLE_WIDTH: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatKind {
    /// Inside a car, on the left.
    Cabin,
    /// On a motorcycle or an animal.
    Astride,
    /// On a chair or a bench.
    OnTop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatGuess {
    pub kind: SeatKind,
    pub hips: Vec3,
    /// The least and the greatest corner of a box to collide with. It leaves out handlebars and aerials.
    pub solid: [Vec3; 2],
}

impl SeatGuess {
    /// The model faces -Z, and is in metres.
    pub fn of(model: &Cloud) -> Self {
        let (size, centre) = (model.size(), model.centre());
        let width = median(model.slices(Z, 12).iter().map(|it| it.size().x)).unwrap_or(size.x);
        let spine = model.near(X, centre.x, 0.1);
        let spine = spine.as_ref().unwrap_or(model);
        let is_long = size.z > 1.3 * size.x && size.z > 1.2;
        if is_long && width > MAX_STRADDLED {
            let hips = in_cabin(model, spine);
            return Self {
                kind: SeatKind::Cabin,
                hips,
                solid: [
                    model.min,
                    model.max.with_y(model.max.y.min(hips.y + HEADROOM)),
                ],
            };
        }
        let (kind, z) = match is_long {
            true => (SeatKind::Astride, centre.z + 0.08 * size.z),
            false => (SeatKind::OnTop, centre.z),
        };
        // The lowest of the tops is the cushion, between a tank and a tail or before a backrest.
        let slices = spine.near(Z, z, 0.08 * size.z).map(|it| it.slices(Z, 3));
        let tops = slices.iter().flatten().map(|it| it.max.y);
        let top = tops.reduce(f32::min).unwrap_or(model.max.y);
        let half = if is_long {
            width.min(SADDLE_WIDTH)
        } else {
            size.x
        } / 2.0;
        Self {
            kind,
            solid: [
                model.min.with_x(centre.x - half),
                Vec3::new(centre.x + half, top, model.max.z),
            ],
            hips: Vec3::new(centre.x, top + HIPS_OVER_CUSHION, z),
        }
    }
}

/// The roof is the highest stretch that is long enough to sit under, which an aerial is not.
fn in_cabin(model: &Cloud, spine: &Cloud) -> Vec3 {
    let slices = spine.slices(Z, 40);
    let clear_under = |slice: &Cloud| {
        let around = slices
            .iter()
            .filter(|it| (it.centre().z - slice.centre().z).abs() < 0.2);
        around.map(|it| it.max.y).fold(slice.max.y, f32::min)
    };
    let roof = slices.iter().map(clear_under).fold(model.min.y, f32::max);
    let is_roof = |slice: &&Cloud| slice.max.y > roof - 0.06;
    let first = slices
        .iter()
        .position(|it| clear_under(it) > roof - 0.06)
        .unwrap_or(0);
    let front = slices[..first].iter().rev().take_while(is_roof).last();
    let front = front
        .or(slices.get(first))
        .map_or(model.min.z, |it| it.min.z);
    let rear = slices[first..].iter().take_while(is_roof).last();
    let rear = rear.map_or(model.max.z, |it| it.max.z);
    let ground = model.min.y;
    // An open car has no roof to go by.
    let (y, z) = match roof - ground > LOWEST_HIPS + 0.6 {
        true => (
            roof - HEADROOM,
            front + BEHIND_WINDSCREEN.min(0.6 * (rear - front)),
        ),
        false => (ground, model.centre().z),
    };
    let x = model.centre().x - BESIDE_MIDDLE.min(0.2 * model.size().x);
    Vec3::new(x, y.max(ground + LOWEST_HIPS), z)
}
