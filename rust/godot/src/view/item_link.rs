//! Updates a view as soon as its actor's item has changed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::state::View;
use crate::item::control::{HeldItem, Listener};

thread_local! {
    /// The view that last used each held-item component.
    static VIEWS: RefCell<HashMap<InstanceId, Weak<View>>> = RefCell::default();
}

pub struct ItemListener;

impl Listener for ItemListener {
    /// The view waits for the signals, so that it also sees the meshes that their handlers add.
    fn after_signals(&self, held: &Rc<HeldItem>) {
        held.settle_motion();
        let view = VIEWS.with_borrow(|views| views.get(&held.component_id()?)?.upgrade());
        if let Some(view) = view {
            view.update_if_ready();
        }
    }
}

/// The id of the held-item component that a view is listed under. Dropping this removes the entry.
#[derive(Default)]
pub struct ItemLink(Cell<Option<InstanceId>>);

impl ItemLink {
    pub fn connect(&self, view: &Rc<View>, held: &HeldItem) {
        let Some(id) = held.component_id() else {
            return;
        };
        if let Some(before) = self.0.replace(Some(id)).filter(|before| *before != id) {
            remove_if(before, |listed| listed.as_ptr() == Rc::as_ptr(view));
        }
        VIEWS.with_borrow_mut(|views| views.insert(id, Rc::downgrade(view)));
    }
}

impl Drop for ItemLink {
    fn drop(&mut self) {
        if let Some(id) = self.0.get() {
            remove_if(id, |listed| listed.strong_count() == 0);
        }
    }
}

/// Another view may have taken the entry over, so `is_own` checks it first.
fn remove_if(id: InstanceId, is_own: impl FnOnce(&Weak<View>) -> bool) {
    // The map may already be gone if the thread is ending.
    let _ = VIEWS.try_with(|views| {
        let mut views = views.borrow_mut();
        if views.get(&id).is_some_and(is_own) {
            views.remove(&id);
        }
    });
}
