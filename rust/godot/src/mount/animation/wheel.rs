//! Reads a seat's steering wheel, and says where a rider's hands hold it.

use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::seated::{Grips, Rim, RimHand, Steering};
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::Rigid;

use super::seat_settings;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::misplaced;

pub struct Wheel {
    pub node: NodeRef<Node3D>,
    /// In metres.
    radius: f32,
    pub steering: Steering,
}

impl Wheel {
    /// `None` if the seat has no wheel that hands can hold.
    pub fn of(seat: &MountSeat3D) -> Option<Self> {
        (seat.steering_wheel.is_alive() && !misplaced::has_bad_wheel(seat)).then(|| Self {
            node: seat.steering_wheel,
            radius: seat_settings::wheel_radius(seat),
            steering: Steering::default(),
        })
    }

    /// In skeleton space. `place_of` gives a node's place in the world.
    pub fn rim(
        &self,
        rig: &Rig,
        skeleton_from_world: &Affine3A,
        place_of: impl Fn(&Gd<Node3D>) -> Transform3D,
    ) -> Option<Rim> {
        let place = *skeleton_from_world * place_of(&self.node.in_tree()?).to_core();
        let metre = skeleton_from_world.matrix3.x_axis.length();
        let wheel = Rigid::from_affine(&place)?;
        Some(Rim::new(rig.axes?, wheel, self.radius, metre))
    }
}

/// `targets` with the hands on the seat's wheel, if it has one, as they are on sitting down.
///
/// They are in the world, in the order of `Extremity::ALL`. `feet_from_skeleton` says how the model
/// stands on its feet.
pub fn with_hands_on_rim(
    mut targets: [Option<Rigid>; 4],
    seat: &MountSeat3D,
    rig: &Rig,
    feet_from_skeleton: &Affine3A,
) -> [Option<Rigid>; 4] {
    let on_rim = |wheel: Wheel| {
        let world_from_seat = Rigid::from_affine(&seat.base().get_global_transform().to_core())?;
        let world_from_skeleton = world_from_seat.to_affine() * *feet_from_skeleton;
        let skeleton_from_world = world_from_skeleton.inverse();
        let rim = wheel.rim(rig, &skeleton_from_world, |it| it.get_global_transform())?;
        let grips = Grips::new(rig, skeleton_from_world.matrix3.x_axis.length());
        let in_world =
            |place: Rigid| Rigid::from_affine(&(world_from_skeleton * place.to_affine()));
        Some((grips.on_rim(&rim, [RimHand::AT_HOME; 2])).map(|place| in_world(place?)))
    };
    if let Some(hands) = Wheel::of(seat).and_then(on_rim) {
        targets[..2].copy_from_slice(&hands);
    }
    targets
}
