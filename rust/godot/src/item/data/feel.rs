//! `ItemFeel`: how an item moves in the hands.

use godot::prelude::*;
use ride_and_wield_core::item::feel::settings::Feel;

use crate::engine::convert::ToCore;

/// How an item sways, bobs, recoils and pulls back at walls.
///
/// A new one needs no tuning. Assign it to [member NativeFirstPersonItemConfig.feel]. Everyone sees
/// the recoil and the pull at a wall, and only the owner sees the rest. Changes take effect at once.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct ItemFeel {
    /// Moves the item from its usual place in the first-person view, in metres: +X is outwards, +Y is
    /// up and -Z is ahead. It does not move the sights.
    #[export]
    rest_offset: Vector3,
    /// How heavy the item feels. At 4 it takes twice as long to catch up with the view. Default 1.
    #[export(range = (0.1, 10.0, 0.01))]
    #[init(val = Feel::DEFAULT.weight)]
    weight: f32,
    /// How far the item trails a turn of the view, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = Feel::DEFAULT.sway)]
    sway: f32,
    /// How far the item rolls into a turn or a strafe, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = Feel::DEFAULT.tilt)]
    tilt: f32,
    /// How far the item bobs with the steps, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = Feel::DEFAULT.bob)]
    bob: f32,
    /// How far the item rises and falls while the actor stands, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = Feel::DEFAULT.breathing)]
    breathing: f32,
    /// How far the item dips in a jump and on landing, as a multiple of the usual. Default 1.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = Feel::DEFAULT.landing_dip)]
    landing_dip: f32,
    /// The share of all of these that is left while aiming. Default 0, which keeps the sights exactly
    /// on the camera's axis.
    #[export(range = (0.0, 1.0, 0.01))]
    motion_while_aiming: f32,

    /// How far a [method HeldItemComponent.kick] of strength 1 throws the item back, in metres.
    /// Default 0.04.
    #[export_group(name = "Recoil", prefix = "recoil_")]
    #[export(range = (0.0, 0.5, 0.001, suffix = "m"))]
    #[init(val = Feel::DEFAULT.recoil_distance)]
    recoil_distance: f32,
    /// How far that kick lifts the muzzle, in degrees. A pistol's flips twice as far. Default 4.
    #[export(range = (-90.0, 90.0, 0.1, degrees))]
    #[init(val = Feel::DEFAULT.recoil_angle)]
    recoil_angle: f32,
    /// How far a kick may also throw the muzzle sideways, as a share of [member recoil_angle].
    /// Default 0.3.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = Feel::DEFAULT.recoil_scatter)]
    recoil_scatter: f32,
    /// How long the item takes to settle after a kick, in seconds. Default 0.35.
    #[export(range = (0.05, 5.0, 0.01, suffix = "s"))]
    #[init(val = Feel::DEFAULT.recoil_time)]
    recoil_time: f32,

    /// The physics layers from which the item is pulled back. With none, it never is. Default: layer 1.
    #[export_group(name = "Walls", prefix = "wall_")]
    #[export(flags_3d_physics)]
    #[init(val = Feel::DEFAULT.wall_mask)]
    wall_mask: u32,
    /// The gap that is kept between the muzzle and a wall, in metres. Default 0.05.
    #[export(range = (0.0, 1.0, 0.01, suffix = "m"))]
    #[init(val = Feel::DEFAULT.wall_margin)]
    wall_margin: f32,
}

impl ItemFeel {
    /// The values, with the default in place of each bad one. A problem starts with its field's name.
    pub fn values(&self, problems: &mut Vec<String>) -> Feel {
        let given = Feel {
            rest_offset: self.rest_offset.to_core(),
            sway: self.sway,
            tilt: self.tilt,
            weight: self.weight,
            bob: self.bob,
            breathing: self.breathing,
            landing_dip: self.landing_dip,
            motion_while_aiming: self.motion_while_aiming,
            recoil_distance: self.recoil_distance,
            recoil_angle: self.recoil_angle,
            recoil_scatter: self.recoil_scatter,
            recoil_time: self.recoil_time,
            wall_margin: self.wall_margin,
            wall_mask: self.wall_mask,
        };
        given.checked(problems)
    }

    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        self.values(&mut problems);
        problems
    }
}
