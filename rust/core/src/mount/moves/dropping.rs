//! Where and when the newcomer's move drags a limp occupant, who has no move of its own.

use super::curve::Spot;
use super::plan::{MovePlan, Stage};
use crate::rigid::Rigid;

/// The shares of the haul at which the body starts to slide, and at which it is let fall.
const DRAGGED: [f32; 2] = [0.3, 0.78];
/// How far from the mount's edge it is let fall, in metres.
const CLEAR: f32 = 0.75;

impl MovePlan {
    /// The seconds at which the drag starts and ends, and its end in the seat's frame.
    /// `None` for a seat down an aisle, from which no straight line leads out.
    pub fn drag(&self) -> Option<([f32; 2], Rigid)> {
        let haul = self.span_of(Stage::Haul).filter(|_| !self.is_remote())?;
        let end = Spot::new(self.edge.offset(0.0, 0.0, -CLEAR), self.edge.yaw);
        let times = DRAGGED.map(|share| self.seconds_at(haul.at(share)));
        Some((times, self.in_seat_frame(end)))
    }
}
