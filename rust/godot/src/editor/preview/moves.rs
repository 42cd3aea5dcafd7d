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
        let entry_points = mount.entry_points(seat, rider_radius);
        let get_ins = entry_points
            .iter()
            .filter(|entry_point| entry_point.can_enter)
            .cloned();
        let get_outs = entry_points
            .iter()
            .filter(|entry_point| entry_point.can_exit)
            .cloned();
        get_ins
            .map(Self::GetIn)
            .chain(get_outs.map(Self::GetOut))
            .chain(mount.neighbours(seat).cloned().map(Self::ShuffleTo))
            .collect()
    }

    pub fn entry_point(&self) -> Option<&EntryPoint> {
        match self {
            Self::GetIn(entry_point) | Self::GetOut(entry_point) => Some(entry_point),
            Self::ShuffleTo(_) => None,
        }
    }

    pub fn label(&self) -> String {
        let by = |entry_point: &EntryPoint| {
            let name = entry_point
                .node
                .get()
                .map_or("assumed".into(), |node| node.get_name());
            format!("{} ({name})", tags::short(&entry_point.tag))
        };
        match self {
            Self::GetIn(entry_point) => format!("Get in: {}", by(entry_point)),
            Self::GetOut(entry_point) => format!("Get out: {}", by(entry_point)),
            Self::ShuffleTo(seat) => format!("Shuffle to {}", seat.get_name()),
        }
    }
}
