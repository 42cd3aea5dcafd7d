//! Moves the viewmodel just enough to keep its anchors in the safe box. All in camera space.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SafeBox {
    pub min: Vec3,
    pub max: Vec3,
    pub max_correction: f32,
    pub smoothing_time: f32,
}

/// The mean of the weighted points, if any has a weight.
pub fn centre_of(anchors: impl IntoIterator<Item = (Vec3, f32)>) -> Option<Vec3> {
    let weighted = anchors
        .into_iter()
        .map(|(point, weight)| point.extend(1.0) * weight);
    let sum = weighted.sum::<glam::Vec4>();
    Some(sum.truncate() / sum.w).filter(|centre| centre.is_finite())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// The correction at the end of the last frame. With none, the next is not smoothed.
    before: Option<Vec3>,
    now: Option<Vec3>,
    delta: f32,
}

impl Framing {
    pub fn begin_frame(&mut self, delta: f32) {
        (self.before, self.delta) = (self.now, delta.max(0.0));
    }

    /// The whole offset: `steadying`, which is never smoothed, and the correction that `centre`
    /// still needs after it. Asking again in one frame, with a newer pose, does not smooth twice.
    pub fn offset(&mut self, safe: &SafeBox, centre: Option<Vec3>, steadying: Vec3) -> Vec3 {
        let wanted = centre.map_or(Vec3::ZERO, |centre| {
            let steadied = centre + steadying;
            steadied.max(safe.min).min(safe.max) - steadied
        });
        let correction = match self.before {
            Some(before) if safe.smoothing_time > 0.0 => {
                wanted.lerp(before, (-self.delta / safe.smoothing_time).exp())
            }
            _ => wanted,
        };
        let offset = (steadying + correction).clamp_length_max(safe.max_correction.max(0.0));
        self.now = offset.is_finite().then_some(correction);
        self.now.map_or(Vec3::ZERO, |_| offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pose::samples;

    const SAFE: SafeBox = SafeBox {
        min: Vec3::NEG_ONE,
        max: Vec3::ONE,
        max_correction: 9.0,
        smoothing_time: 0.1,
    };

    #[test]
    fn smoothing_does_not_depend_on_the_frame_rate() {
        let after = |frames: u16| {
            let (mut framing, mut offset) = (Framing::default(), Vec3::ZERO);
            framing.offset(&SAFE, None, Vec3::ZERO);
            for _ in 0..frames {
                framing.begin_frame(0.2 / f32::from(frames));
                framing.offset(&SAFE, Some(Vec3::Y * 5.0), Vec3::ZERO);
                offset = framing.offset(&SAFE, Some(Vec3::X * 2.0), Vec3::ZERO);
            }
            offset
        };
        assert!(after(3).abs_diff_eq(after(40), 1e-4) && (-0.9..-0.8).contains(&after(3).x));
    }

    proptest::proptest! {
        #![proptest_config(samples::seeded())]
        #[test]
        fn the_offset_is_the_least_that_reaches_the_box(point in proptest::array::uniform3(-3f32..3.0)) {
            let point = Vec3::from(point);
            let offset = Framing::default().offset(&SAFE, centre_of([(point, 2.0), (Vec3::X, 0.0)]), Vec3::ZERO);
            assert!((point + offset).abs().max_element() < 1.0001);
            assert!(offset.abs().abs_diff_eq((point.abs() - 1.0).max(Vec3::ZERO), 1e-5));
        }
    }
}
