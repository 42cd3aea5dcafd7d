//! A map from the core's ids whose values lie side by side, for loops that visit all of them.

use slotmap::{Key, SecondaryMap};

/// Remove an id before the core reuses its slot: the map cannot reach it afterwards.
pub struct PackedMap<Id: Key, Value> {
    ids: Vec<Id>,
    values: Vec<Value>,
    places: SecondaryMap<Id, u32>,
}

impl<Id: Key, Value> Default for PackedMap<Id, Value> {
    fn default() -> Self {
        Self {
            ids: Vec::new(),
            values: Vec::new(),
            places: SecondaryMap::new(),
        }
    }
}

impl<Id: Key, Value> PackedMap<Id, Value> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The id at that place, counted from 0.
    pub fn key_at(&self, place: usize) -> Option<Id> {
        self.ids.get(place).copied()
    }

    pub fn get(&self, id: Id) -> Option<&Value> {
        self.values.get(*self.places.get(id)? as usize)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Value> {
        self.values.get_mut(*self.places.get(id)? as usize)
    }

    pub fn insert(&mut self, id: Id, value: Value) {
        self.remove(id);
        // Values are large, so the usual doubling would waste too much.
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(self.values.len() / 4 + 4);
        }
        self.places.insert(id, self.ids.len() as u32);
        self.ids.push(id);
        self.values.push(value);
    }

    pub fn remove(&mut self, id: Id) -> Option<Value> {
        let place = self.places.remove(id)?;
        self.ids.swap_remove(place as usize);
        let value = self.values.swap_remove(place as usize);
        if let Some(moved) = self.ids.get(place as usize) {
            self.places.insert(*moved, place);
        }
        Some(value)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(Id, &mut Value) -> bool) {
        let mut place = 0;
        while let Some((&id, value)) = self.ids.get(place).zip(self.values.get_mut(place)) {
            if is_kept(id, value) {
                place += 1;
            } else {
                self.remove(id);
            }
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut Value)> {
        self.ids.iter().copied().zip(&mut self.values)
    }
}
