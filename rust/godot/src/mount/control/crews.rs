//! Seats riders who arrive with their mount: back from a pool, or spawned at no size.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::boarding;
use crate::engine::convert::rigid;
use crate::engine::frame_hooks;
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::peer::Role;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::state::world::read_world;
use crate::mount::state::{registry, signals};

#[derive(Clone, Copy)]
struct Place {
    rider: NodeRef<RiderComponent>,
    seat: NodeRef<MountSeat3D>,
}

thread_local! {
    /// By seat, the riders who left the tree with their seats, and the branch that had both.
    static AWAY: RefCell<HashMap<InstanceId, (Place, NodeRef<Node>)>> = RefCell::default();
    /// The riders who cannot sit yet, since they or their seats have no size.
    static WAITING: RefCell<Vec<Place>> = RefCell::default();
}

/// Notes the seat of a rider who is out of the tree in one branch with it. Call it before the ride ends.
pub(super) fn remember(rider: RiderId) -> Option<()> {
    let seat = registry::seat_node(read_world(|world| world.state(rider).carrier())?)?;
    let actor = registry::rider_actor(rider).filter(|actor| !actor.is_inside_tree())?;
    let branch = ancestors(actor.upcast()).find(|node| node.is_ancestor_of(&seat))?;
    let place = Place {
        rider: registry::rider_component(rider).into(),
        seat: NodeRef::to(&seat),
    };
    AWAY.with_borrow_mut(|away| away.insert(seat.instance_id(), (place, NodeRef::to(&branch))));
    Some(())
}

pub(super) fn forget(seat: InstanceId) {
    AWAY.with_borrow_mut(|away| away.remove(&seat));
}

/// The seat's whole branch has entered the tree. Clients wait for the server to seat its rider.
pub fn seat_returned(seat: &Gd<MountSeat3D>) {
    let Some((place, branch)) = AWAY.with_borrow_mut(|away| away.remove(&seat.instance_id()))
    else {
        return;
    };
    let actor = (place.rider.in_tree())
        .and_then(|component| registry::rider_actor(registry::rider_id(&component)?));
    if let Some((actor, branch)) = actor.zip(branch.get())
        && branch.is_ancestor_of(&actor)
        && branch.is_ancestor_of(seat)
        && !Role::at(&branch).is_client()
    {
        place.take();
    }
}

/// Makes the rider wait for the seat if either has no size, as at the start of a spawn tween.
pub(super) fn wait_if_zero_scale(component: &Gd<RiderComponent>, seat: &Gd<MountSeat3D>) -> bool {
    let is_flat = |node: Gd<Node3D>| {
        let place = node.is_inside_tree().then(|| node.get_global_transform());
        place.is_some_and(|place| place.is_finite() && rigid(place).is_none())
    };
    let actor = registry::rider_id(component).and_then(registry::rider_actor);
    let must_wait = is_flat(seat.clone().upcast()) || actor.is_some_and(is_flat);
    if must_wait {
        let (rider, seat) = (NodeRef::to(component), NodeRef::to(seat));
        WAITING.with_borrow_mut(|waiting| waiting.push(Place { rider, seat }));
        frame_hooks::wake();
    }
    must_wait
}

pub(super) fn is_idle() -> bool {
    WAITING.with_borrow(Vec::is_empty)
}

pub(super) fn retry_waiting() {
    // It goes backwards, since a rider who must wait again is added at the end.
    for index in (0..WAITING.with_borrow(Vec::len)).rev() {
        let place = WAITING.with_borrow_mut(|waiting| waiting.swap_remove(index));
        signals::hold(|| place.take());
    }
}

impl Place {
    /// Gives up if either node has gone, or the game has found another use for it.
    fn take(self) -> Option<()> {
        let (component, node) = (self.rider.in_tree()?, self.seat.in_tree()?);
        let (rider, seat) = (registry::rider_id(&component)?, registry::seat_id(&node)?);
        read_world(|world| world.check_outside(rider)).ok()?;
        if wait_if_zero_scale(&component, &node) {
            return None;
        }
        boarding::seat_regardless(rider, seat).ok()
    }
}
