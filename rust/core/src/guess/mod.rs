//! First guesses from a model's shape, for the editor's actions: how an item is held, and where a
//! mount's seat is. The user corrects them by eye.

mod cloud;
mod grips;
mod item;
mod seat;
#[cfg(test)]
mod tests;

pub use cloud::Cloud;
pub use grips::{ends_for, grips_for};
pub use item::ItemGuess;
pub use seat::{SeatGuess, SeatKind};
