//! The transitions that a seat has.

use godot::prelude::*;

use crate::editor::scene::Mount;
use crate::engine::tags;
use crate::mount::MountSeat3D;
use crate::mount::query::entry_points::EntryPoint;

pub enum Move {
    GetIn(EntryPoint),
    GetOut(EntryPoint),
    ShuffleTo(Gd<MountSeat3D>),
}

impl Move {
    pub fn all(mount: &Mount, seat: &Gd<MountSeat3D>, rider_radius: Option<f32>) -> Vec<Self> {
        let ways = mount.ways(seat, rider_radius);
        let ways_in = ways.iter().filter(|way| way.can_enter).cloned();
        let ways_out = ways.iter().filter(|way| way.can_exit).cloned();
        ways_in
            .map(Self::GetIn)
            .chain(ways_out.map(Self::GetOut))
            .chain(mount.neighbours(seat).cloned().map(Self::ShuffleTo))
            .collect()
    }

    pub fn way(&self) -> Option<&EntryPoint> {
        match self {
            Self::GetIn(way) | Self::GetOut(way) => Some(way),
            Self::ShuffleTo(_) => None,
        }
    }

    pub fn label(&self) -> String {
        let by = |way: &EntryPoint| {
            let name = way
                .node
                .get()
                .map_or("assumed".into(), |node| node.get_name());
            format!("{} ({name})", tags::short(&way.tag))
        };
        match self {
            Self::GetIn(way) => format!("Get in: {}", by(way)),
            Self::GetOut(way) => format!("Get out: {}", by(way)),
            Self::ShuffleTo(seat) => format!("Shuffle to {}", seat.get_name()),
        }
    }
}
