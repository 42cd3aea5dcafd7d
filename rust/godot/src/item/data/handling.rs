//! Reads a config's grips, hold, sights, draw and holster.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Attach, Handling, HoldStyle, Holster, numbered};

use super::item::NativeFirstPersonItemConfig;
use crate::engine::convert::ToCore;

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
        // With no clip to fall back on, the default style would be a second problem.
        let has_clip =
            self.fallback_animation.is_some() || !self.fallback_animation_name.is_empty();
        if handling.style == HoldStyle::Clip && style != Self::HOLD_CLIP && !has_clip {
            handling.style = HoldStyle::OneHand;
        }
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
