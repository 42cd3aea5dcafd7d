//! The motion that an item's feel adds to the held pose.

use std::rc::Rc;

use super::held_item::HeldItem;

#[derive(Default)]
pub struct Motion {}

impl HeldItem {
    /// Runs before the held pose is solved.
    pub(super) fn step_motion(self: &Rc<Self>, _delta: f64) {}

    /// Runs after the held pose is on the skeleton.
    pub(super) fn apply_motion(self: &Rc<Self>) {}
}
