//! Pulling out an occupant who is limp, and so is dragged where another would stumble.

use super::{Manner, Path, Phase, RiderId, SeatId, World};
use crate::rigid::Rigid;

/// With a clip, the drag lies between these shares of the time until the newcomer attaches.
const DRAGGED_BY_CLIP: [f32; 2] = [0.3, 0.65];

impl World {
    /// The seconds at which the newcomer's get-in starts and ends the drag, and where in the seat's
    /// frame it would best end. `None` if the occupant must go the way that it would walk.
    pub fn drag_at(&self, seat: SeatId) -> Option<([f32; 2], Option<Rigid>)> {
        let plan = &self.state(self.reserver(seat)?).transition()?.plan;
        match &plan.path {
            Path::Move(haul) => haul.drag().map(|(times, spot)| (times, Some(spot))),
            _ => {
                let seconds = plan.timeline.crossing_time();
                Some((DRAGGED_BY_CLIP.map(|share| share * seconds), None))
            }
        }
    }

    pub fn is_being_dragged(&self, rider: RiderId) -> bool {
        let state = self.state(rider);
        (state.phase(), state.manner()) == (Phase::Exiting, Manner::Displace)
            && self.is_incapacitated(rider)
    }
}
