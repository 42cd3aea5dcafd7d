//! How the layers above hear of changes to mounts, without `mount` importing them.

use std::sync::OnceLock;

use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, MountId, Refusal, RiderId, SeatId};
use ride_and_wield_core::net::Handle;
use ride_and_wield_core::rigid::Rigid;

use crate::engine::node_ref::NodeRef;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::SeatChoice;

/// A request that this peer has just acted on. On a client, that was a prediction.
pub enum Requested<'a> {
    /// `mount` is the node that the script named, which a refusal by the server reports.
    Enter {
        choice: &'a SeatChoice,
        mount: NodeRef<Node>,
    },
    Shuffle(SeatId),
    Exit(&'a ExitRequest),
    Cancel,
}

/// Every method is called with nothing borrowed.
pub trait Listener: Sync {
    /// This peer's authority over `node` is about to be checked, and a lobby may have just set its peer.
    fn before_authority_check(&self, _node: &Gd<Node>) {}
    /// The node has entered the tree, or its path or its actor has changed.
    fn appeared(&self, _node: Handle) {}
    fn removed(&self, _node: Handle) {}
    /// Tags, a lock, a role, a door, a key or a link has changed.
    fn settings_changed(&self, _node: Handle) {}
    /// `cause` is given when the ride is over. A wait to get out and the get-out count as two phases.
    fn phase_changed(&self, _rider: RiderId, _cause: Option<Cause>) {}
    /// A get-out found no room at Detach, and the rider has sat back down.
    fn exit_blocked(&self, _rider: RiderId) {}
    /// A get-out is about to detach at this spot, in the seat's frame, and not where it set out for.
    fn exit_moved(&self, _rider: RiderId, _seat: SeatId, _spot: Rigid) {}
    /// A script has played a clip of that name over the seated pose or, with an empty one, stopped it.
    fn seated_clip_played(&self, _rider: RiderId, _name: &str, _holds: bool) {}
    /// An approach or a wait to get out is about to end for that reason.
    fn gave_up(&self, _rider: RiderId, _reason: Refusal) {}
    /// There may be another driver, or `driver_gets_authority` has changed.
    fn driver_changed(&self, _mount: MountId) {}
    fn requested(&self, _rider: RiderId, _request: &Requested) {}
    fn input_changed(&self, _rider: RiderId) {}
    /// The rider has been placed and posed for a new phase, seat or seat setting. This one may run user code.
    fn rider_updated(&self, _rider: RiderId) {}
    /// A rider on the manual clock has a new phase or seat, which a later tick may undo. `rider_updated` follows once a frame.
    fn rider_stepped(&self, _rider: RiderId) {}
    /// A whole command has been applied, and scripts are about to get control again.
    fn before_signals(&self) {}
}

static LISTENERS: OnceLock<&[&dyn Listener]> = OnceLock::new();

/// They hear of each change in this order.
pub fn set_listeners(listeners: &'static [&'static dyn Listener]) {
    LISTENERS.get_or_init(|| listeners);
}

pub(super) fn tell(news: impl Fn(&dyn Listener)) {
    for listener in LISTENERS.get().copied().unwrap_or_default() {
        news(*listener);
    }
}
