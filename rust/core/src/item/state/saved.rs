//! The hands of an item on a manual clock, as plain numbers.

use serde::{Deserialize, Serialize};

use super::{DrawTimes, ItemState};
use crate::state_bytes::ShortName;

/// The default name stands for no item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedHands {
    /// For each hand: the item that it should hold, and the one that it does.
    items: [[ShortName; 2]; 2],
    clocks: [[f32; 2]; 2],
    sights: f32,
    is_stowed_by_game: bool,
    is_stowed_by_ride: bool,
    is_aiming: bool,
}

impl Default for SavedHands {
    fn default() -> Self {
        ItemState::<()>::default().save(|()| ShortName::default())
    }
}

impl SavedHands {
    pub fn is_sound(&self) -> bool {
        let mut shares = self.clocks.iter().flatten().chain([&self.sights]);
        shares.all(|share| (0.0..=1.0).contains(share))
    }
}

impl<Item: Clone + PartialEq> ItemState<Item> {
    pub fn save(&self, mut name_of: impl FnMut(&Item) -> ShortName) -> SavedHands {
        let mut name = |item: Option<&Item>| item.map(&mut name_of).unwrap_or_default();
        SavedHands {
            items: self
                .hands
                .each_ref()
                .map(|hand| [name(hand.item()), name(hand.in_hand())]),
            clocks: self.hands.each_ref().map(|hand| hand.clocks()),
            sights: self.sights.progress(),
            is_stowed_by_game: self.is_stowed_by_game,
            is_stowed_by_ride: self.is_stowed_by_ride,
            is_aiming: self.is_aiming,
        }
    }

    /// `None`, with nothing changed, if `find` does not know one of the items.
    pub fn restore(
        &mut self,
        saved: &SavedHands,
        mut find: impl FnMut(ShortName) -> Option<Item>,
        times_of: impl Fn(&Item) -> DrawTimes,
    ) -> Option<()> {
        let mut item = |name| match name == ShortName::default() {
            true => Some(None),
            false => find(name).map(Some),
        };
        let [main, off] = saved
            .items
            .map(|[wanted, held]| Some([item(wanted)?, item(held)?]));
        for ((hand, items), clocks) in self.hands.iter_mut().zip([main?, off?]).zip(saved.clocks) {
            hand.restore(items, clocks, &times_of);
        }
        self.sights.set_progress(saved.sights);
        self.is_aiming = saved.is_aiming;
        self.is_stowed_by_ride = saved.is_stowed_by_ride;
        self.set_stowed_by_game(saved.is_stowed_by_game);
        Some(())
    }
}
