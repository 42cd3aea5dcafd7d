//! A map from the core's ids whose values lie side by side, for loops that visit all of them.

use slotmap::{Key, SecondaryMap};

/// Remove an id before the core reuses its slot: the map cannot reach it afterwards.
pub struct PackedMap<Id: Key, Value> {
    entries: Vec<(Id, Value)>,
    places: SecondaryMap<Id, usize>,
}

impl<Id: Key, Value> Default for PackedMap<Id, Value> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            places: SecondaryMap::new(),
        }
    }
}

impl<Id: Key, Value> PackedMap<Id, Value> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, id: Id) -> Option<&Value> {
        Some(&self.entries.get(*self.places.get(id)?)?.1)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Value> {
        Some(&mut self.entries.get_mut(*self.places.get(id)?)?.1)
    }

    pub fn insert(&mut self, id: Id, value: Value) {
        self.remove(id);
        // Values are large, so the usual doubling would waste too much.
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve_exact(self.entries.len() / 4 + 4);
        }
        self.places.insert(id, self.entries.len());
        self.entries.push((id, value));
    }

    pub fn remove(&mut self, id: Id) -> Option<Value> {
        let place = self.places.remove(id)?;
        let (_, value) = self.entries.swap_remove(place);
        if let Some((moved, _)) = self.entries.get(place) {
            self.places.insert(*moved, place);
        }
        Some(value)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(Id, &mut Value) -> bool) {
        let mut place = 0;
        while let Some((id, value)) = self.entries.get_mut(place) {
            let id = *id;
            if is_kept(id, value) {
                place += 1;
            } else {
                self.remove(id);
            }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = Id> {
        self.entries.iter().map(|(id, _)| *id)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut Value)> {
        self.entries.iter_mut().map(|(id, value)| (*id, value))
    }
}
