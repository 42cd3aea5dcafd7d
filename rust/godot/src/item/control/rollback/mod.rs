//! Items on a manual clock. Commands, ticks and written states change only the item's state. The
//! display and the signals follow in [`announce`], so ticks that are run again show nothing.

mod announcing;
mod names;
mod ticks;

use ride_and_wield_core::item::rollback::Actions;
use ride_and_wield_core::item::stowing::Activity;

use announcing::Told;
pub use announcing::{announce, is_idle};
use names::Names;

/// What a `HeldItem` has only while it is on the manual clock.
#[derive(Default)]
pub(super) struct Manual {
    actions: Actions,
    /// The strength of the last kick on this peer.
    kick: Option<f32>,
    /// What a ride has asked for. It counts from the next tick, so that states may be written in any order.
    activity: Activity,
    names: Names,
    told: Told,
}
