//! The constants and the reading of a config's grips, hold, sights, draw and holster.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Attach, Handling, HoldStyle, Holster, numbered};

use super::item::NativeFirstPersonItemConfig;
use crate::engine::convert::ToCore;

#[godot_api(secondary)]
impl NativeFirstPersonItemConfig {
    /// The pose comes from [member fallback_animation] and [member held_poses].
    #[constant]
    pub const HOLD_CLIP: i32 = 0;
    /// Held out at eye height, in both hands if there is an [member off_grip].
    #[constant]
    pub const HOLD_PISTOL: i32 = 1;
    /// The stock is at the shoulder, the trunk is turned and the head is over the sights.
    #[constant]
    pub const HOLD_RIFLE: i32 = 2;
    /// A torch or a tool, with the elbow bent. The other arm stays the character's own.
    #[constant]
    pub const HOLD_ONE_HAND: i32 = 3;
    /// A guard, with the blade up.
    #[constant]
    pub const HOLD_MELEE: i32 = 4;
    /// A launcher that rests on the shoulder.
    #[constant]
    pub const HOLD_SHOULDER: i32 = 5;
    /// A box before the chest.
    #[constant]
    pub const HOLD_CARRY: i32 = 6;
    /// The item is not seen while it is put away.
    #[constant]
    pub const HOLSTER_NONE: i32 = 0;
    /// The item is slung across the back.
    #[constant]
    pub const HOLSTER_BACK: i32 = 1;
    /// The item hangs at the hip on the main hand's side, as a pistol does.
    #[constant]
    pub const HOLSTER_HIP: i32 = 2;
    /// The item hangs at the other hip and is drawn across the body, as a sword is.
    #[constant]
    pub const HOLSTER_OFF_HIP: i32 = 3;
    /// In first person, the item is in the character's own hand.
    #[constant]
    pub const ATTACH_HAND: i32 = 0;
    /// In first person, the item hangs from the camera and the character's arms are hidden. Its scene brings its own arms, or floats.
    #[constant]
    pub const ATTACH_CAMERA: i32 = 1;
}

impl NativeFirstPersonItemConfig {
    /// How the item is handled, with a default in place of each bad value.
    pub fn handling(&self) -> Handling {
        self.read_handling(&mut Vec::new())
    }

    /// The problems with the grips, the hold, the sights, the feel and the draw. The item still shows.
    pub fn handling_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        self.read_handling(&mut problems);
        let of_feel = self.feel.iter().flat_map(|feel| feel.bind().problems());
        problems.extend(of_feel.map(|problem| format!("feel.{problem}")));
        problems
    }

    pub fn has_holster(&self) -> bool {
        (Self::HOLSTER_BACK..=Self::HOLSTER_OFF_HIP).contains(&self.holster)
    }

    /// The item's own clip for its draw, or for putting it away.
    pub fn move_clip(&self, is_putting_away: bool) -> Option<Gd<Animation>> {
        [&self.draw_animation, &self.put_away_animation][usize::from(is_putting_away)].clone()
    }

    fn read_handling(&self, problems: &mut Vec<String>) -> Handling {
        let (style, attach) = (self.hold_style, self.first_person_attach);
        let mut handling = Handling {
            main_grip: self.main_grip.as_ref().map(|grip| grip.bind().read()),
            off_grip: self.off_grip.as_ref().map(|grip| grip.bind().read()),
            style: numbered(&HoldStyle::ALL, style, ["hold_style", "HOLD_"], problems),
            custom_hold: self.custom_hold.as_ref().map(|hold| hold.bind().read()),
            stock: self.stock_position.to_core(),
            muzzle: self.muzzle_position.to_core(),
            sight: self.sight_position.to_core(),
            sight_distance: self.sight_distance,
            aim_time: self.aim_time,
            draw_time: self.draw_time,
            put_away_time: self.put_away_time,
            holster: numbered(
                &Holster::ALL,
                self.holster,
                ["holster", "HOLSTER_"],
                problems,
            ),
            attach: numbered(
                &Attach::ALL,
                attach,
                ["first_person_attach", "ATTACH_"],
                problems,
            ),
        }
        .repaired(problems);
        for (time, clip) in [
            (&mut handling.draw_time, &self.draw_animation),
            (&mut handling.put_away_time, &self.put_away_animation),
        ] {
            let length = clip.as_ref().map(|clip| clip.get_length());
            if let Some(length) = length.filter(|length| *time == 0.0 && length.is_finite()) {
                *time = length;
            }
        }
        handling
    }
}
