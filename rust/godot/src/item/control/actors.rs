//! Finds the held item of an actor.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::held_item::HeldItem;

thread_local! {
    /// Each actor's held items, oldest first. An actor should have only one.
    static BY_ACTOR: RefCell<HashMap<InstanceId, Vec<Weak<HeldItem>>>> = RefCell::default();
}

impl HeldItem {
    /// The held item of the actor's component, while that component is in the tree.
    pub fn of_actor(actor: &Gd<Node>) -> Option<Rc<Self>> {
        BY_ACTOR.with_borrow(|by_actor| {
            let listed = by_actor.get(&actor.instance_id_unchecked())?;
            listed.iter().find_map(Weak::upgrade)
        })
    }

    /// Whether the component is in the tree, with this actor.
    pub fn serves(&self, actor: InstanceId) -> bool {
        self.actor.get() == Some(actor)
    }

    /// Lists this item under `actor`, or with `None` takes it off the list.
    pub(super) fn list_under(self: &Rc<Self>, actor: Option<&Gd<Node>>) {
        let id = actor.map(Gd::instance_id_unchecked);
        let before = self.actor.replace(id);
        if before == id {
            return;
        }
        BY_ACTOR.with_borrow_mut(|by_actor| {
            if let Some(Entry::Occupied(mut listed)) = before.map(|id| by_actor.entry(id)) {
                listed
                    .get_mut()
                    .retain(|other| other.as_ptr() != Rc::as_ptr(self));
                if listed.get().is_empty() {
                    listed.remove();
                }
            }
            if let Some(id) = id {
                by_actor.entry(id).or_default().push(Rc::downgrade(self));
            }
        });
    }

    /// Whether another component came to the actor first, and is not about to be freed.
    pub(super) fn is_second_on(self: &Rc<Self>, actor: &Gd<Node>) -> bool {
        let first = Self::of_actor(actor).filter(|first| !Rc::ptr_eq(first, self));
        first
            .and_then(|first| first.component())
            .is_some_and(|first| !first.is_queued_for_deletion())
    }
}
