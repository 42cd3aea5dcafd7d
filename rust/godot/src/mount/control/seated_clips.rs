//! `play_seated`, at the word of a script or of the server.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::mount::{RiderId, SeatId};

use super::listener;
use crate::engine::peer::Role;
use crate::engine::report;
use crate::mount::animation::riders;
use crate::mount::animation::seated_clip::{self, SeatedPlay};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// The listeners hear of a clip that has a name, and of null. `None` if nothing plays.
pub fn play(rider: RiderId, animation: &Variant, holds: bool) -> Option<()> {
    let seat = read_world(|world| world.check_seated(rider)).ok()?;
    let is_server = Role::at(registry::rider_actor(rider)?.upcast_ref()) == Role::Server;
    let name = name_of(rider, animation);
    // A server with no models only passes the name on.
    if !(is_server && name.is_some()) || has_skeleton(rider) {
        show(
            rider,
            seat,
            animation,
            SeatedPlay {
                holds,
                head_start: 0.0,
            },
        )?;
    }
    if let Some(name) = name.map(|name| name.to_string()) {
        listener::tell(|listener| listener.seated_clip_played(rider, &name, holds));
    }
    Some(())
}

/// Plays the server's clip or, for an empty name, stops it. Returns false if the rider has yet to sit down here.
pub fn impose(rider: RiderId, name: &str, play: SeatedPlay) -> bool {
    let seat = read_world(|world| {
        let state = world.state(rider);
        state.occupied().filter(|_| state.transition().is_none())
    });
    if let Some(seat) = seat.filter(|_| has_skeleton(rider)) {
        show(rider, seat, &name.to_variant(), play);
    }
    seat.is_some()
}

/// A resource has a name if it is in the rider's mixer. No clip has the empty name.
fn name_of(rider: RiderId, animation: &Variant) -> Option<StringName> {
    if !animation.booleanize() {
        return Some(StringName::default());
    }
    let Ok(clip) = animation.try_to::<Gd<Animation>>() else {
        return animation.try_to_relaxed().ok();
    };
    let mixer = riders::get(rider)?.rider_model(rider)?.body.mixer.get()?;
    Some(mixer.find_animation(&clip)).filter(|name| !name.is_empty())
}

fn has_skeleton(rider: RiderId) -> bool {
    let model = riders::get(rider).and_then(|posing| posing.rider_model(rider));
    model.is_some_and(|model| model.body.skeleton.get().is_some())
}

fn show(rider: RiderId, seat: SeatId, animation: &Variant, play: SeatedPlay) -> Option<()> {
    let (posing, component) = (riders::get(rider)?, registry::rider_component(rider)?);
    let played = seated_clip::find(animation, &posing.rider_model(rider)?.body).and_then(|clip| {
        let played = posing.play_seated(rider, seat, clip, play);
        played.map_err(|problem| format!("the clip {problem}."))
    });
    let warn = |problem: &String| report::warn_once(&component, format!("play_seated: {problem}"));
    played.inspect_err(warn).ok()
}
