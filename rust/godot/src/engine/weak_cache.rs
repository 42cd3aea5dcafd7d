//! Shares values that are costly to make, for as long as something else keeps them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::{Rc, Weak};

/// A key may have several values. Finding and inserting cost the same however many keys there are.
pub struct WeakCache<Key, Value> {
    entries: RefCell<HashMap<Key, Vec<Weak<Value>>>>,
    /// The number of keys at which those with no live value are next removed.
    sweep_at: Cell<usize>,
}

impl<Key, Value> Default for WeakCache<Key, Value> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
            sweep_at: Cell::default(),
        }
    }
}

impl<Key: Eq + Hash, Value> WeakCache<Key, Value> {
    /// The oldest live value of this key.
    pub fn get(&self, key: &Key) -> Option<Rc<Value>> {
        self.find(key, |_| true)
    }

    /// The oldest live value of this key that `fits`, which must not insert into the cache.
    pub fn find(&self, key: &Key, fits: impl Fn(&Value) -> bool) -> Option<Rc<Value>> {
        let entries = self.entries.borrow();
        let mut alive = entries.get(key)?.iter().filter_map(Weak::upgrade);
        alive.find(|value| fits(value))
    }

    /// The cache finds `value` until the last copy of the returned `Rc` is dropped.
    pub fn insert(&self, key: Key, value: Value) -> Rc<Value> {
        let is_alive = |value: &Weak<Value>| value.strong_count() > 0;
        let mut entries = self.entries.borrow_mut();
        // Sweeping only when the keys have doubled keeps the average cost of an insert constant.
        if entries.len() >= self.sweep_at.get() {
            entries.retain(|_, values| values.iter().any(is_alive));
            self.sweep_at.set(2 * entries.len() + 1);
            // A sweep visits empty slots too, so a table that was once large must shrink.
            entries.shrink_to(self.sweep_at.get());
        }
        let value = Rc::new(value);
        let values = entries.entry(key).or_default();
        values.retain(is_alive);
        values.reserve_exact(1);
        values.push(Rc::downgrade(&value));
        value
    }

    /// Every live value, in no particular order.
    pub fn values(&self) -> Vec<Rc<Value>> {
        let entries = self.entries.borrow();
        let all = entries.values().flatten();
        all.filter_map(Weak::upgrade).collect()
    }
}
