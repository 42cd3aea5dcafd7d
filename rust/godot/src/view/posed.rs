//! What the view keeps of the body's last final pose, in skeleton space.

use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::feel::jolt::Jolted;
use ride_and_wield_core::pose::{BonePose, Rig, Side};
use ride_and_wield_core::view::framing::centre_of;

use super::profile::Anchor;
use crate::engine::convert::{ToCore, ToEngine};
use crate::item::control::HeldItem;
use crate::item::display::overlay::Outcome;

#[derive(Default)]
pub struct Posed {
    pub socket: Transform3D,
    pub off_hand_socket: Transform3D,
    pub anchors: Option<Vec3>,
    pub shoulders: Option<[Vec3; 2]>,
    /// How far the first bone of the spine is from its place at rest.
    pub waist_shift: Vec3,
    /// The last bone of the spine.
    pub chest: Vec3,
    pub camera: Option<Vector3>,
    pub outcome: Outcome,
    pub jolted: Jolted,
    /// Every bone, but only while the arms may be posed apart from the body.
    pub bones: Vec<BonePose>,
}

impl Posed {
    pub fn read_body(&mut self, skeleton: &Skeleton3D, rig: &Rig, needs_bones: bool) {
        let pose = |bone: usize| skeleton.get_bone_global_pose(bone as i32);
        let place = |bone: usize| pose(bone).origin.to_core();
        let [left, right] = Side::BOTH.map(|side| Some(place(rig.arm(side)?.upper)));
        self.shoulders = left.zip(right).map(Into::into);
        if let Some((&waist, &chest)) = rig.spine.first().zip(rig.spine.last()) {
            self.waist_shift = place(waist) - rig.bones.global_rest(waist).position;
            self.chest = place(chest);
        }
        self.anchors = None;
        self.bones.clear();
        let count = if needs_bones { rig.bones.len() } else { 0 };
        (self.bones).extend((0..count).map(|bone| BonePose::from_affine(&pose(bone).to_core())));
    }

    pub fn read_item(
        &mut self,
        skeleton: &Skeleton3D,
        held: &HeldItem,
        anchors: &[Anchor],
    ) -> Option<()> {
        (self.outcome, self.jolted) = (held.outcome(), held.motion.state().jolted);
        let snapshot = held.snapshot();
        let socket = snapshot.socket?.pose()?;
        self.socket = socket;
        let off_hand = snapshot.off_hand.as_ref();
        let off_hand = off_hand.and_then(|it| it.shown.as_ref()?.socket?.pose());
        self.off_hand_socket = off_hand.unwrap_or_default();
        let root = snapshot
            .first_person
            .root
            .get()
            .filter(|_| snapshot.lens.is_some())?;
        let place = |bone: Option<(usize, Vec3)>| match bone {
            Some((bone, point)) => skeleton.get_bone_global_pose(bone as i32) * point.to_engine(),
            None => socket * root.get_position(),
        };
        let weighted = anchors
            .iter()
            .map(|&(bone, weight)| (place(bone).to_core(), weight));
        self.anchors = centre_of(weighted);
        Some(())
    }
}
