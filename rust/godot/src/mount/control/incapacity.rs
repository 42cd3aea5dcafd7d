//! Carries `RiderComponent.incapacitated` into the core.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, RiderId};

use super::command::command;
use super::{changes, ride_sync};
use crate::mount::data::result::Refused;
use crate::mount::data::rider::RiderComponent;
use crate::mount::ride::thrown;
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

/// The property has been set, or the rider is new.
pub fn sync(component: &Gd<RiderComponent>) {
    let wanted = component.bind().incapacitated;
    let rider = registry::rider_id(component);
    if let Some(rider) =
        rider.filter(|id| read_world(|world| world.is_incapacitated(*id)) != wanted)
    {
        change_world(|world| world.set_incapacitated(rider, wanted));
        changes::settings_changed(component);
        ride_sync::refresh(rider);
    }
}

/// Takes the word of the server or of a saved game.
pub fn impose(rider: RiderId, is_incapacitated: bool) {
    if let Some(mut component) = registry::rider_component(rider) {
        component.bind_mut().incapacitated = is_incapacitated;
        command(|| sync(&component));
    }
}

/// Refuses what a rider would have to do by its own strength.
pub fn require_able(rider: RiderId) -> Result<(), Refused> {
    if read_world(|world| world.is_incapacitated(rider)) {
        return Err(Refused::because(
            Refusal::Busy,
            "The rider is `incapacitated`. It can still be seated at once, ejected, thrown off or displaced",
        ));
    }
    if !thrown::bones(rider).is_empty() {
        return Err(Refused::because(
            Refusal::Busy,
            "The rider is a ragdoll. Call `recover()` first",
        ));
    }
    Ok(())
}
