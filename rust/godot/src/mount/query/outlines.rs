//! Remembers the outermost points of trimeshes and large convex shapes, so that each is measured once.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use ride_and_wield_core::mount::exits::{self, Bounds};

use crate::engine::convert::ToCore;

struct Outline {
    /// Packed arrays are copied on write, so while this is held, the same address means the same points.
    source: PackedVector3Array,
    points: Vec<Vec3>,
}

#[derive(Default)]
struct Outlines {
    by_shape: HashMap<InstanceId, Outline>,
    /// The number of points held at which those of freed shapes are next dropped.
    sweep_at: usize,
    held: usize,
}

thread_local! {
    static OUTLINES: RefCell<Outlines> = RefCell::default();
}

/// The box around `source`, which holds the present points of that shape.
pub fn bounds(
    shape: InstanceId,
    source: PackedVector3Array,
    frame_from_shape: &Affine3A,
) -> Option<Bounds> {
    let in_frame = |point: Vec3| frame_from_shape.transform_point3(point);
    if source.len() <= exits::MAX_OUTLINE {
        return Bounds::around(
            source
                .as_slice()
                .iter()
                .map(|point| in_frame(point.to_core())),
        );
    }
    OUTLINES.with_borrow_mut(|outlines| {
        let is_current = |known: &Outline| std::ptr::eq(known.source.as_slice(), source.as_slice());
        if !outlines.by_shape.get(&shape).is_some_and(is_current) {
            outlines.measure(shape, source);
        }
        Bounds::around(
            outlines
                .by_shape
                .get(&shape)?
                .points
                .iter()
                .copied()
                .map(in_frame),
        )
    })
}

pub fn shut_down() {
    drop(OUTLINES.take());
}

impl Outlines {
    fn measure(&mut self, shape: InstanceId, source: PackedVector3Array) {
        if self.held >= self.sweep_at {
            self.by_shape.retain(|shape, _| shape.lookup_validity());
            self.held = self.by_shape.values().map(|known| known.source.len()).sum();
            self.sweep_at = 2 * self.held;
        }
        self.held += source.len();
        let all: Vec<_> = source
            .as_slice()
            .iter()
            .map(|point| point.to_core())
            .collect();
        let points = exits::outline(&all);
        self.by_shape.insert(shape, Outline { source, points });
    }
}
