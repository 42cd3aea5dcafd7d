//! A spatial index, so that finding nearby mounts costs no more as distant ones are added.

use std::collections::HashMap;

use glam::{IVec3, Vec3};
use slotmap::SecondaryMap;

use super::MountId;
use super::exits::Bounds;

const CELL_METRES: f32 = 8.0;
/// A box that covers more cells than this is cheaper to treat as being everywhere.
const MAX_CELLS: f32 = 512.0;

#[derive(Default)]
pub struct Grid {
    cells: HashMap<IVec3, Vec<MountId>>,
    oversized: Vec<MountId>,
    placed: SecondaryMap<MountId, Bounds>,
}

impl Grid {
    pub fn place(&mut self, mount: MountId, bounds: Bounds) {
        self.remove(mount);
        self.placed.insert(mount, bounds);
        match cells_of(bounds) {
            Some(cells) => cells.for_each(|cell| self.cells.entry(cell).or_default().push(mount)),
            None => self.oversized.push(mount),
        }
    }

    pub fn remove(&mut self, mount: MountId) {
        let Some(bounds) = self.placed.remove(mount) else {
            return;
        };
        let Some(cells) = cells_of(bounds) else {
            return self.oversized.retain(|other| *other != mount);
        };
        for cell in cells {
            let Some(mounts) = self.cells.get_mut(&cell) else {
                continue;
            };
            mounts.retain(|other| *other != mount);
            if mounts.is_empty() {
                self.cells.remove(&cell);
            }
        }
    }

    /// The mounts whose boxes come within `radius` of the point, in a stable order.
    pub fn near(&self, point: Vec3, radius: f32) -> Vec<MountId> {
        let mut found: Vec<MountId> = match cells_of(Bounds::at(point).grown(radius)) {
            Some(cells) => cells
                .filter_map(|cell| self.cells.get(&cell))
                .flatten()
                .chain(&self.oversized)
                .copied()
                .collect(),
            None => self.placed.keys().collect(),
        };
        found.retain(|mount| self.placed[*mount].distance_to(point) <= radius);
        found.sort_unstable();
        found.dedup();
        found
    }
}

pub(super) fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL_METRES).floor().as_ivec3()
}

/// `None` for a box that covers too many cells to visit.
pub(super) fn cells_of(bounds: Bounds) -> Option<impl Iterator<Item = IVec3>> {
    let [low, high] = [bounds.min, bounds.max].map(|corner| (corner / CELL_METRES).floor());
    ((high - low + 1.0).element_product() <= MAX_CELLS).then(|| {
        let (low, high) = (low.as_ivec3(), high.as_ivec3());
        (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mount::World;

    #[test]
    fn it_finds_what_a_full_scan_finds() {
        let (mut world, mut grid) = (World::default(), Grid::default());
        let mut all = Vec::new();
        for index in 0..200 {
            let mount = world.add_mount();
            let centre = Vec3::new(
                (index * 37 % 101) as f32 - 50.0,
                0.0,
                (index * 53 % 89) as f32,
            );
            let bounds = Bounds::at(centre).grown(if index % 50 == 0 { 60.0 } else { 2.0 });
            grid.place(mount, Bounds::at(Vec3::ZERO));
            grid.place(mount, bounds);
            all.push((mount, bounds));
        }
        for radius in [0.0, 3.0, 20.0, f32::INFINITY] {
            let point = Vec3::new(-7.9, 1.0, 40.0);
            let scan = all
                .iter()
                .filter(|(_, bounds)| bounds.distance_to(point) <= radius);
            assert_eq!(
                grid.near(point, radius),
                scan.map(|(mount, _)| *mount).collect::<Vec<_>>()
            );
        }
    }
}
