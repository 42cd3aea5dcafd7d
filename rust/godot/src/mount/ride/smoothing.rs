//! Easing a rider to where the server has it after a wrong prediction, or to where a new seated pose needs it.
//!
//! The state is already right when a glide starts. Only the rider's place catches up.

use ride_and_wield_core::mount::{MountId, Phase, RiderId, SeatId};
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use super::rides::{self, with_ride};
use super::{bodies, follow};
use crate::engine::frame_hooks;
use crate::mount::control::leaving;
use crate::mount::query::colliders;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::state::with;

const SECONDS: f32 = 0.15;
/// Beyond this many metres a jump looks better than a dash.
const FARTHEST: f32 = 5.0;

pub struct SmoothedRider {
    rider: RiderId,
    world_from_feet: Rigid,
    mount: Option<MountId>,
    /// Known once the rider has been corrected: its phase, and both ends in the seat's frame or, on foot, the world's.
    path: Option<(Phase, Rigid, Rigid)>,
    /// The seat in whose frame the path is.
    seat: Option<SeatId>,
    elapsed: f32,
    duration: f32,
}

/// Call it just before the correction.
pub fn start(rider: RiderId) {
    let Some(world_from_feet) =
        rides::feet_of(rider).or_else(|| Some(RiderShape::of(rider).ok()?.world_from_feet))
    else {
        return;
    };
    add(SmoothedRider {
        rider,
        world_from_feet,
        mount: with_ride(rider, |ride| ride.mount),
        path: None,
        seat: None,
        elapsed: 0.0,
        duration: SECONDS,
    });
}

/// Both ends are in the seat's frame.
pub fn within_seat(rider: RiderId, seat: SeatId, (from, to): (Rigid, Rigid), duration: f32) {
    add(SmoothedRider {
        rider,
        world_from_feet: Rigid::IDENTITY,
        mount: None,
        path: Some((Phase::Seated, from, to)),
        seat: Some(seat),
        elapsed: 0.0,
        duration,
    });
}

fn add(glide: SmoothedRider) {
    stop(glide.rider);
    with(|runtime| runtime.glides.push(glide));
    frame_hooks::wake();
}

/// Where the rider is gliding to in its seat's frame.
pub fn destination(rider: RiderId) -> Option<Rigid> {
    with(|runtime| {
        let seat = runtime.world.check_seated(rider).ok();
        let is_own = |glide: &&SmoothedRider| glide.rider == rider && glide.seat == seat;
        Some(runtime.glides.iter().find(is_own)?.path?.2)
    })
}

pub fn stop(rider: RiderId) {
    with(|runtime| runtime.glides.retain(|glide| glide.rider != rider));
}

pub fn step(seconds: f32) {
    let mut glides = with(|runtime| std::mem::take(&mut runtime.glides));
    glides.retain_mut(|glide| glide.advance(seconds).is_some());
    with(|runtime| runtime.glides.append(&mut glides));
}

impl SmoothedRider {
    /// `None` when it is over, or the rider has gone on to something else.
    fn advance(&mut self, seconds: f32) -> Option<()> {
        let rider = self.rider;
        let phase = with(|runtime| runtime.world.state(rider).phase());
        let seat = with_ride(rider, |ride| ride.seat);
        let rider_shape = RiderShape::of(rider).ok()?;
        let is_new = self.path.is_none();
        if is_new {
            self.seat = seat;
            let (from, to) = match phase {
                Phase::None => (self.world_from_feet, rider_shape.world_from_feet),
                Phase::Seated => (
                    leaving::world_from_seat(rider)?.inverse() * self.world_from_feet,
                    with_ride(rider, |ride| ride.follower.seat_from_feet)?,
                ),
                _ => return None,
            };
            self.path =
                Some((phase, from, to)).filter(|_| from.position.distance(to.position) < FARTHEST);
        }
        let (_, from, to) = self
            .path
            .filter(|(started_in, ..)| *started_in == phase && self.seat == seat)?;
        self.elapsed += seconds;
        let place = from.lerp(&to, smoothstep(self.elapsed / self.duration));
        if phase == Phase::Seated {
            with_ride(rider, |ride| ride.follower.move_to(place));
            follow::place(rider);
        } else {
            if let Some(mount) = self.mount.filter(|_| is_new) {
                bodies::pass_through(
                    rider,
                    rider_shape.actor(),
                    &colliders::vehicle_bodies(mount),
                );
            }
            rider_shape.placement(place).apply();
            if is_new && rider_shape.actor().is_instance_valid() {
                rider_shape.actor().clone().reset_physics_interpolation();
            }
        }
        (self.elapsed < self.duration).then_some(())
    }
}
