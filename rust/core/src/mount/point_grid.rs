//! A spatial index of points, for those that are gathered once and asked about many times.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::exits::Bounds;
use super::grid::{cell_of, cells_of};

pub struct PointGrid<Id> {
    cells: HashMap<IVec3, Vec<(Id, Vec3)>>,
}

impl<Id> Default for PointGrid<Id> {
    fn default() -> Self {
        Self {
            cells: HashMap::new(),
        }
    }
}

impl<Id: Copy + Ord> PointGrid<Id> {
    pub fn insert(&mut self, id: Id, point: Vec3) {
        self.cells
            .entry(cell_of(point))
            .or_default()
            .push((id, point));
    }

    /// The ids of the points inside the box, in order.
    pub fn within(&self, bounds: Bounds) -> Vec<Id> {
        let lists: Vec<_> = match cells_of(bounds) {
            Some(cells) => cells.filter_map(|cell| self.cells.get(&cell)).collect(),
            None => self.cells.values().collect(),
        };
        let inside = lists
            .into_iter()
            .flatten()
            .filter(|(_, point)| bounds.distance_to(*point) == 0.0);
        let mut found: Vec<Id> = inside.map(|(id, _)| *id).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_points_in_a_small_box_and_in_a_huge_one() {
        let mut grid = PointGrid::default();
        (-50..50).for_each(|id| grid.insert(id, Vec3::X * id as f32));
        assert_eq!(
            grid.within(Bounds::at(Vec3::X * -8.0).grown(1.5)),
            [-9, -8, -7]
        );
        assert_eq!(grid.within(Bounds::at(Vec3::ZERO).grown(1e6)).len(), 100);
    }
}
