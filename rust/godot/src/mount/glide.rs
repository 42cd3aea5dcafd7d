//! Easing a rider to where the server has it, after a wrong prediction.
//!
//! The state is already right when a glide starts. Only the rider's place catches up.

use ride_and_wield_core::mount::{MountId, Phase, RiderId};
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use super::ride::{self, with_ride};
use super::stance::Stance;
use super::{bodies, hull, leaving};
use crate::runtime::{clock, follow, with};

const SECONDS: f32 = 0.15;
/// Beyond this many metres a jump looks better than a dash.
const FARTHEST: f32 = 5.0;

pub struct Glide {
    rider: RiderId,
    world_from_feet: Rigid,
    mount: Option<MountId>,
    /// Known once the rider has been corrected: its phase, and both ends in the seat's frame or, on foot, the world's.
    path: Option<(Phase, Rigid, Rigid)>,
    elapsed: f32,
}

/// Call it just before the correction.
pub fn start(rider: RiderId) {
    let Some(world_from_feet) =
        ride::feet_of(rider).or_else(|| Some(Stance::of(rider).ok()?.world_from_feet))
    else {
        return;
    };
    let glide = Glide {
        rider,
        world_from_feet,
        mount: with_ride(rider, |ride| ride.mount),
        path: None,
        elapsed: 0.0,
    };
    with(|runtime| {
        runtime.glides.retain(|other| other.rider != rider);
        runtime.glides.push(glide);
    });
    clock::wake();
}

pub fn step(seconds: f32) {
    let mut glides = with(|runtime| std::mem::take(&mut runtime.glides));
    glides.retain_mut(|glide| glide.advance(seconds).is_some());
    with(|runtime| runtime.glides.append(&mut glides));
}

impl Glide {
    /// `None` when it is over, or the rider has gone on to something else.
    fn advance(&mut self, seconds: f32) -> Option<()> {
        let rider = self.rider;
        let phase = with(|runtime| runtime.world.state(rider).phase());
        let stance = Stance::of(rider).ok()?;
        let is_new = self.path.is_none();
        if is_new {
            let (from, to) = match phase {
                Phase::None => (self.world_from_feet, stance.world_from_feet),
                Phase::Seated => (
                    leaving::world_from_seat(rider)?.inverse() * self.world_from_feet,
                    with_ride(rider, |ride| ride.follower.seat_from_feet)?,
                ),
                _ => return None,
            };
            self.path =
                Some((phase, from, to)).filter(|_| from.position.distance(to.position) < FARTHEST);
        }
        let (_, from, to) = self.path.filter(|(started_in, ..)| *started_in == phase)?;
        self.elapsed += seconds;
        let place = from.lerp(&to, smoothstep(self.elapsed / SECONDS));
        if phase == Phase::Seated {
            with_ride(rider, |ride| ride.follower.move_to(place));
            follow::place(rider);
        } else {
            if let Some(mount) = self.mount.filter(|_| is_new) {
                bodies::pass_through(rider, stance.actor(), &hull::vehicle_bodies(mount));
            }
            stance.placement(place).apply();
            if is_new && stance.actor().is_instance_valid() {
                stance.actor().clone().reset_physics_interpolation();
            }
        }
        (self.elapsed < SECONDS).then_some(())
    }
}
