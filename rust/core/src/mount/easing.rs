//! A slide's easing curve, copied from a Godot `Curve` so that a transition is plain data.

use crate::rigid::smoothstep;

/// With no points, a smoothstep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Easing(pub Vec<CurvePoint>);

/// Points are in order of `x`. The slopes are Godot's left and right tangents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    pub x: f32,
    pub y: f32,
    pub slope_in: f32,
    pub slope_out: f32,
}

impl Easing {
    pub fn at(&self, x: f32) -> f32 {
        let (before, after) = self
            .0
            .split_at(self.0.partition_point(|point| point.x <= x));
        let y = match (before.last(), after.first()) {
            (Some(from), Some(to)) => Some(between(from, to, x)),
            (from, to) => from.or(to).map(|end| end.y),
        };
        y.filter(|y| y.is_finite()).unwrap_or_else(|| smoothstep(x))
    }
}

/// The cubic that passes through both points with their slopes.
fn between(from: &CurvePoint, to: &CurvePoint, x: f32) -> f32 {
    let width = to.x - from.x;
    let share = (x - from.x) / width;
    let rest = 1.0 - share;
    let bend = width * share * rest * (from.slope_out * rest - to.slope_in * share);
    from.y + (to.y - from.y) * smoothstep(share) + bend
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(x: f32, y: f32, slope: f32) -> CurvePoint {
        CurvePoint {
            x,
            y,
            slope_in: slope,
            slope_out: slope,
        }
    }

    #[test]
    fn it_follows_the_slopes_and_holds_its_ends() {
        let square = Easing(vec![point(0.25, 0.0625, 0.5), point(0.75, 0.5625, 1.5)]);
        assert!((square.at(0.4) - 0.16).abs() < 1e-6);
        assert_eq!([square.at(0.0), square.at(1.0)], [0.0625, 0.5625]);
    }

    #[test]
    fn an_empty_or_broken_curve_is_a_smoothstep() {
        assert_eq!(Easing::default().at(0.3), smoothstep(0.3));
        assert_eq!(
            Easing(vec![point(0.0, f32::NAN, 0.0)]).at(0.3),
            smoothstep(0.3)
        );
    }
}
