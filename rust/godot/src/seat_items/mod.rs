//! Riding with items: the one place where mounts and held items know of each other.

use std::rc::Rc;

use godot::prelude::*;
use ride_and_wield_core::item::stowing::Activity;
use ride_and_wield_core::mount::{Phase, RiderId};
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::tag::TagSet;

use crate::item::control::{self, HeldItem};
use crate::mount::MountSeat3D;
use crate::mount::animation::riders;
use crate::mount::state::world::read_world;
use crate::mount::state::{registry, signals};

pub struct MountListener;

impl crate::mount::control::listener::Listener for MountListener {
    fn rider_updated(&self, rider: RiderId) {
        sync(rider);
    }

    /// An item on the physics clock must not be put away and brought back by every rewind.
    fn rider_stepped(&self, rider: RiderId) {
        let actor = registry::rider_actor(rider).map(Gd::upcast::<Node>);
        let is_manual =
            |actor: &Gd<Node>| HeldItem::of_actor(actor).is_some_and(|it| it.is_manual());
        actor.filter(is_manual).inspect(sync_actor);
    }
}

/// Applies a ride to a component that is added while its actor is already riding.
pub struct ItemListener;

impl control::Listener for ItemListener {
    fn actor_ready(&self, actor: &Gd<Node>) {
        sync_actor(actor);
    }
}

/// Stows or restores the rider's item, and gives its held poses the ride's tags.
pub fn sync(rider: RiderId) {
    let Some(actor) = registry::rider_actor(rider) else {
        return;
    };
    let actor: Gd<Node> = actor.upcast();
    let Some(component) = HeldItem::of_actor(&actor).and_then(|held| held.component()) else {
        return;
    };
    let is_outside = read_world(|world| world.state(rider).phase() == Phase::None);
    // Bringing an item back runs its scripts, which must not get control while a mount is being freed.
    if is_outside && signals::are_held() {
        crate::engine::node_ref::defer(&component, |component| {
            let actor = component.bind().actor();
            actor.iter().for_each(sync_actor);
        });
    } else {
        sync_actor(&actor);
    }
}

/// As [`sync`], for an actor that may be no rider, or that has only now got a held-item component.
fn sync_actor(actor: &Gd<Node>) {
    let Some(held) = HeldItem::of_actor(actor) else {
        return;
    };
    let rider = registry::rider_id(actor);
    if let Some(animation) = rider.and_then(riders::get) {
        let (held, actor) = (Rc::downgrade(&held), actor.instance_id());
        let in_use = move || {
            let held = held.upgrade().filter(|held| held.serves(actor));
            Side::BOTH.map(|side| held.as_ref().map_or(0.0, |held| held.use_of_hand(side)))
        };
        animation
            .limbs()
            .hands_in_use
            .replace(Some(Box::new(in_use)));
    }
    held.set_limp(rider.is_some_and(is_limp));
    held.set_ride(
        rider.map(ride_tags).unwrap_or_default(),
        rider.map_or(Activity::OnFoot, activity),
    );
}

/// How far each hand is on its seat's target, from 0 to 1, by `Side`. `None` for an actor on foot.
pub fn hands_on_seat(actor: &Gd<Node>) -> Option<[f32; 2]> {
    let rider = registry::rider_id(actor)?;
    if read_world(|world| world.state(rider).phase()).is_on_foot() {
        return None;
    }
    Some(riders::get(rider).map_or([0.0; 2], |it| it.limbs().hands_on_targets()))
}

/// On foot, the game's own clips show a death, and `pose_weight` makes room for them.
fn is_limp(rider: RiderId) -> bool {
    read_world(|world| world.is_incapacitated(rider) && world.state(rider).carrier().is_some())
}

fn ride_tags(rider: RiderId) -> TagSet {
    read_world(|world| {
        let state = world.state(rider);
        let seat = state
            .occupied()
            .or(state.seat())
            .filter(|_| state.carrier().is_some() || state.transition().is_some());
        let role = seat.and_then(|seat| world.role(seat));
        role.into_iter()
            .chain(state.phase().tag())
            .cloned()
            .collect()
    })
}

fn activity(rider: RiderId) -> Activity {
    let (phase, seat) = read_world(|world| {
        let state = world.state(rider);
        (state.phase(), state.seat())
    });
    let allows_items = |seat: Gd<MountSeat3D>| seat.bind().item_policy == MountSeat3D::ITEMS_ALLOW;
    match phase {
        Phase::Seated => Activity::Seated {
            seat_allows_items: seat.and_then(registry::seat_node).is_some_and(allows_items),
        },
        _ if phase.is_on_foot() => Activity::OnFoot,
        _ => Activity::InTransition,
    }
}
