//! `MountWarpWindow`: the part of a clip that must land on a target.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::{WarpTarget, WarpWindow};

use crate::engine::enums::{enum_property, script_enum};

/// A part of a mount clip whose root motion is bent so that it ends exactly on a target.
///
/// A clip with no root motion is eased to the target over the same time.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountWarpWindow {
    /// Where the rider is when the window ends. Default [constant TARGET_SEAT].
    #[export(enum = (Entry = 0, Seat = 1))]
    #[var(get)]
    #[init(val = Self::TARGET_SEAT)]
    target: i32,
    /// When the window starts, in seconds of the clip.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    pub start_time: f32,
    /// When the rider reaches the target, in seconds of the clip.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    pub end_time: f32,
}

enum_property!(
    MountWarpWindow.target,
    get_target,
    "MountWarpWindow.WindowTarget"
);

script_enum!(MountWarpWindow.WindowTarget {
    /// The entry point on a get-in, the exit spot on a get-out, and the old seat on a shuffle.
    const TARGET_ENTRY: i32 = 0;
    /// The seat.
    const TARGET_SEAT: i32 = 1;
});

#[godot_api]
impl MountWarpWindow {
    /// `None` if `target` is not one of its constants.
    pub fn in_clip_time(&self) -> Option<WarpWindow> {
        let target = match self.target {
            Self::TARGET_ENTRY => WarpTarget::Entry,
            Self::TARGET_SEAT => WarpTarget::Seat,
            _ => return None,
        };
        Some(WarpWindow {
            target,
            start: self.start_time,
            end: self.end_time,
        })
    }
}
