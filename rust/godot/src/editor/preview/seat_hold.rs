//! Puts the stand-in's hands and feet where a seat wants them, and closes its fingers.

use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::LimbTargets;
use ride_and_wield_core::mount::clip::seated::Grips;
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::Rigid;

use super::stand_in::StandIn;
use crate::editor::scene;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;
use crate::mount::MountSeat3D;
use crate::mount::animation::{seat_settings, wheel};
use crate::pose::rig_settings::is_mirrored;

pub struct SeatHold {
    /// In the world, in the order of `Extremity::ALL`.
    targets: [Option<Rigid>; 4],
    grips: Grips,
    /// How far the fingers close, from 0 to 1.
    grip: f32,
    spares_far_feet: bool,
}

impl SeatHold {
    /// `None` for a stand-in with no skeleton.
    pub fn of(seat: &Gd<MountSeat3D>, rider: &StandIn) -> Option<Self> {
        let model = &rider.rider_model;
        let (skeleton, rig) = (model.body.skeleton.in_tree()?, model.rig.as_deref()?);
        let feet_from_skeleton =
            rider.rider_shape.present_feet()?.inverse() * skeleton.get_global_transform().to_core();
        let (targets, settings) = (
            scene::limb_targets(seat, is_mirrored(&skeleton)),
            seat.bind(),
        );
        Some(Self {
            targets: wheel::with_hands_on_rim(targets, &settings, rig, &feet_from_skeleton),
            grips: Grips::new(rig, 1.0 / feet_from_skeleton.matrix3.x_axis.length()),
            spares_far_feet: model.spares_far_feet(&settings),
            grip: match settings.steering_wheel.is_alive() {
                true => 1.0,
                false => seat_settings::share(settings.hand_grip),
            },
        })
    }

    pub fn show(&self, skeleton: &Gd<Skeleton3D>, rig: &Rig, weight: f32) {
        let skeleton_from_world = skeleton.get_global_transform().to_core().inverse();
        let targets = self.targets.map(|place| {
            let place = skeleton_from_world * place?.to_affine();
            Some((Rigid::from_affine(&place)?, weight))
        });
        let mut limbs = LimbTargets {
            targets,
            may_lean: true,
        };
        let known = vec![Default::default(); rig.bones.len()];
        let bones = NodeRef::to(skeleton);
        if self.spares_far_feet {
            limbs = bones.without_far_feet(limbs, rig);
        }
        bones.reach_targets(&limbs, rig, &known);
        let closed = |hand: usize| targets[hand].map_or(0.0, |_| self.grip * weight * weight);
        bones.close_fingers(&self.grips, [0, 1].map(closed));
    }
}
