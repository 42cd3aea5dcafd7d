//! The shortest way round boxes and people, seen from above.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use glam::Vec2;

/// Corners are passed this much wider than they need be, in metres.
const SLACK: f32 = 0.06;
/// How far inside a box a walker can be and still be beside it, in metres.
const DEEP: f32 = 0.3;
/// Each round of the search learns of one obstacle or one closed stretch.
const MAX_ROUNDS: usize = 24;

/// An octagon that the walker's centre must stay out of.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    centre: Vec2,
    /// Each side's outward normal and its distance from the centre, in order round the outline.
    sides: [(Vec2, f32); 8],
    clearance: f32,
}

impl Obstacle {
    /// A box whose x axis is the unit vector `axis`, grown by `clearance`. With no size it is a person.
    pub fn new(centre: Vec2, axis: Vec2, half_size: Vec2, clearance: f32) -> Self {
        let side = |index: usize| {
            let normal = Vec2::from_angle(index as f32 * FRAC_PI_4);
            (axis.rotate(normal), normal.abs().dot(half_size) + clearance)
        };
        Self {
            centre,
            sides: std::array::from_fn(side),
            clearance,
        }
    }

    /// How far inside the point is, and the side that it is nearest to.
    fn depth(&self, point: Vec2) -> (f32, usize) {
        let depths = (self.sides.iter()).map(|(normal, at)| at - normal.dot(point - self.centre));
        let nearest = depths.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.unwrap_or_default()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.depth(point).0 > 0.0
    }

    /// Whether the point is so far inside that it must be on a deck or under a wing.
    pub fn surrounds(&self, point: Vec2) -> bool {
        self.depth(point).0 > self.clearance + DEEP
    }

    /// Moves a side in until it leaves the point outside.
    fn make_way_for(&mut self, point: Vec2) {
        let (depth, side) = self.depth(point);
        self.sides[side].1 -= (depth + 0.005).max(0.0);
    }

    fn corners(&self) -> impl Iterator<Item = Vec2> {
        (0..8).map(|index| {
            let [(first, a), (second, b)] = [self.sides[index], self.sides[(index + 1) % 8]];
            let across = (b + SLACK - (a + SLACK) * FRAC_1_SQRT_2) / FRAC_1_SQRT_2;
            self.centre + first * (a + SLACK) + second.reject_from(first).normalize() * across
        })
    }

    fn is_crossed(&self, from: Vec2, to: Vec2) -> bool {
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for (normal, at) in self.sides {
            let [a, b] = [from, to].map(|end| normal.dot(end - self.centre) - at);
            match (a > 0.0, b > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(a / (a - b)),
                (false, true) => leaves = leaves.min(a / (a - b)),
                (false, false) => {}
            }
        }
        enters < leaves
    }
}

/// The points to pass, ending with `to`. `is_open` tells whether scenery lets the walker along a
/// stretch, and is asked only if there is something to go round. With no way round, it goes straight.
pub fn find(
    from: Vec2,
    to: Vec2,
    obstacles: &[Obstacle],
    mut is_open: impl FnMut(Vec2, Vec2) -> bool,
) -> Vec<Vec2> {
    let is_beside = |obstacle: &&Obstacle| !obstacle.surrounds(from);
    let trimmed = |whole: &Obstacle| {
        let mut solid = *whole;
        solid.make_way_for(from);
        solid.make_way_for(to);
        (*whole, solid)
    };
    let mut unmet: Vec<_> = obstacles.iter().filter(is_beside).map(trimmed).collect();
    let mut graph = Graph {
        points: vec![from, to],
        solids: Vec::new(),
        closed: Vec::new(),
    };
    let (mut fallback, mut open) = (None, Vec::new());
    for _ in 0..MAX_ROUNDS {
        let Some(way) = graph.shortest() else { break };
        let ends = |(a, b): (usize, usize)| (graph.points[a], graph.points[b]);
        let is_in_the_way = |(_, solid): &(_, Obstacle)| {
            (way.iter().map(|stretch| ends(*stretch))).any(|(a, b)| solid.is_crossed(a, b))
        };
        if let Some(met) = unmet.iter().position(is_in_the_way) {
            let (whole, solid) = unmet.swap_remove(met);
            graph.points.extend(whole.corners());
            graph.solids.push(solid);
            continue;
        }
        let points: Vec<_> = way.iter().map(|(_, next)| graph.points[*next]).collect();
        let mut is_closed = |stretch: &(usize, usize)| {
            let (a, b) = ends(*stretch);
            let is_clear = open.contains(stretch) || graph.solids.is_empty() || is_open(a, b);
            open.extend(is_clear.then_some(*stretch));
            !is_clear
        };
        let Some(closed) = way.iter().copied().find(|stretch| is_closed(stretch)) else {
            return points;
        };
        graph.closed.push(closed);
        fallback.get_or_insert(points);
    }
    fallback.unwrap_or_else(|| vec![to])
}

/// The start is point 0 and the goal point 1.
struct Graph {
    points: Vec<Vec2>,
    solids: Vec<Obstacle>,
    closed: Vec<(usize, usize)>,
}

impl Graph {
    /// The stretches of the shortest way, by A*.
    fn shortest(&self) -> Option<Vec<(usize, usize)>> {
        let points = &self.points;
        let mut best = vec![(f32::INFINITY, 0); points.len()];
        best[0].0 = 0.0;
        // A corner that one stretch could not reach is most likely inside a wall.
        let is_shut = |point: usize| point != 1 && self.closed.iter().any(|(_, end)| *end == point);
        let mut unvisited: Vec<_> = (0..points.len()).filter(|it| !is_shut(*it)).collect();
        loop {
            let estimate = |slot: &usize| {
                best[unvisited[*slot]].0 + points[unvisited[*slot]].distance(points[1])
            };
            let slot = (0..unvisited.len()).min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            let here = unvisited.swap_remove(slot);
            if !best[here].0.is_finite() {
                return None;
            } else if here == 1 {
                break;
            }
            for &next in &unvisited {
                let (a, b) = (points[here], points[next]);
                // Each corner costs a little, so that none is passed for nothing.
                let length = best[here].0 + a.distance(b) + 0.01;
                if length < best[next].0
                    && !self.closed.contains(&(here, next))
                    && !self.solids.iter().any(|solid| solid.is_crossed(a, b))
                {
                    best[next] = (length, here);
                }
            }
        }
        let before = |(start, _): &(usize, usize)| (*start != 0).then(|| (best[*start].1, *start));
        let mut way: Vec<_> = std::iter::successors(Some((best[1].1, 1)), before).collect();
        way.reverse();
        Some(way)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HALF: Vec2 = Vec2::new(1.0, 2.0);

    fn car() -> Obstacle {
        Obstacle::new(Vec2::ZERO, Vec2::X, HALF, 0.35)
    }

    #[test]
    fn it_takes_the_shorter_end_unless_a_wall_closes_it() {
        let (from, to) = (Vec2::new(3.0, 1.0), Vec2::new(-1.5, 1.0));
        assert!(find(from, to, &[car()], |_, _| true)[0].y > 2.3);
        let way = find(from, to, &[car()], |a, b| a.y.max(b.y) < 2.2);
        assert!(way.iter().any(|point| point.y < -2.3), "{way:?}");
        assert!(way.iter().all(|point| point.y < 2.2), "{way:?}");
    }

    #[test]
    fn a_walker_on_the_deck_goes_straight() {
        let to = Vec2::new(0.0, 1.5);
        assert_eq!(find(Vec2::NEG_Y, to, &[car()], |_, _| true), [to]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn following_the_first_point_arrives_and_keeps_out_of_everything(
            angle in 0.0..6.3_f32, yaw in 0.0..6.3_f32, door in -1.9..1.9_f32,
            people in prop::collection::vec((-5.0..5.0_f32, -5.0..5.0_f32), 0..3),
        ) {
            let axis = Vec2::from_angle(yaw);
            let (mut place, to) = (Vec2::from_angle(angle) * 7.0, axis.rotate(Vec2::new(-1.32, door)));
            let people: Vec<_> = people.into_iter().map(Vec2::from).filter(|at| at.distance(to) > 1.5 && at.distance(place) > 1.0).collect();
            let mut obstacles = vec![Obstacle::new(Vec2::ZERO, axis, HALF, 0.35)];
            obstacles.extend(people.iter().map(|at| Obstacle::new(*at, Vec2::X, Vec2::ZERO, 0.6)));
            let mut steps = 0;
            while place != to {
                place = place.move_towards(find(place, to, &obstacles, |_, _| true)[0], 0.2);
                let local = Vec2::from_angle(-yaw).rotate(place);
                prop_assert!((local.abs() - HALF).max(Vec2::ZERO).length() > 0.3);
                prop_assert!(people.iter().all(|at| at.distance(place) > 0.55));
                steps += 1;
                prop_assert!(steps < 100);
            }
        }
    }
}
