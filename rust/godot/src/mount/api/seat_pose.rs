//! The part of `MountSeat3D` that says how its rider is posed.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use ride_and_wield_core::mount::clip::Posture;

use crate::engine::node_ref::NodeRef;
use crate::mount::MountSeat3D;
use crate::mount::animation::presentation;
use crate::mount::animation::soft_load::Preloaded;
use crate::mount::control::lifecycle::defer_signals;
use crate::mount::state::{registry, with};
use crate::pose::layer;

#[godot_api(secondary)]
impl MountSeat3D {
    /// The marker is on the floor: the rider stands, or has its soles, at that height.
    #[constant]
    const ALIGN_FEET: i32 = 0;
    /// The marker is where the hip joint goes, so that characters of any size sit on the cushion.
    #[constant]
    pub const ALIGN_HIPS: i32 = 1;

    /// As on a chair, with the hands over the knees.
    #[constant]
    const POSTURE_SIT: i32 = 0;
    /// As on a horse or a motorcycle, with the knees apart.
    #[constant]
    const POSTURE_STRADDLE: i32 = 1;
    /// Upright, as behind a mounted gun.
    #[constant]
    const POSTURE_STAND: i32 = 2;
    /// The character's own animation is left alone.
    #[constant]
    const POSTURE_NONE: i32 = 3;

    /// A held item is put away for the ride and comes back after it.
    #[constant]
    const ITEMS_STOW: i32 = 0;
    /// A held item stays in the hand while the rider is seated.
    #[constant]
    pub const ITEMS_ALLOW: i32 = 1;
}

impl MountSeat3D {
    pub fn chosen_posture(&self) -> Option<Posture> {
        match (&self.custom_posture, self.posture) {
            (Some(custom), _) => Some(custom.bind().directions()),
            (None, Self::POSTURE_NONE) => None,
            (None, Self::POSTURE_STRADDLE) => Some(Posture::STRADDLE),
            (None, Self::POSTURE_STAND) => Some(Posture::STAND),
            (None, _) => Some(Posture::SIT),
        }
    }

    pub fn has_limb_targets(&self) -> bool {
        (self.limb_targets().iter()).any(|(_, target)| target.is_alive())
    }

    /// With their properties' names, in the order of `Extremity::ALL`.
    pub fn limb_targets(&self) -> [(&'static str, NodeRef<Node3D>); 4] {
        [
            ("left_hand_target", self.left_hand_target),
            ("right_hand_target", self.right_hand_target),
            ("left_foot_target", self.left_foot_target),
            ("right_foot_target", self.right_foot_target),
        ]
    }

    pub fn preload_clips(&mut self) {
        self.preloaded = Preloaded::for_node(&self.base(), self.animation_set.as_ref());
    }

    pub fn hide_ignored_pose_settings(&self, property: &mut PropertyInfo) {
        if property.property_name == "posture" && self.custom_posture.is_some() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    pub fn pose_warnings(&self) -> Vec<GString> {
        let layer = self.anim_layer.as_ref().and_then(layer::problem_with);
        let mut warnings =
            crate::mount::data::animation_set::warnings(self.animation_set.as_ref(), None);
        warnings.extend(layer.map(|problem| GString::from(&format!("anim_layer {problem}"))));
        warnings
    }

    pub fn pose_rider_again(&mut self) {
        defer_signals(self, |this| {
            let seat = registry::seat_id(this);
            let rider = seat.and_then(|seat| with(|runtime| runtime.world.holder(seat)));
            rider.into_iter().for_each(presentation::refresh);
        });
    }
}
