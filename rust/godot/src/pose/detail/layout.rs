//! What automatic detail knows of a kind of skeleton: its size, and which bones are fingers.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::pose::{Hand, Rig, Side};

use crate::engine::WeakCache;
use crate::engine::bone_channel::Part;
use crate::pose::rig;

thread_local! {
    /// By the address of the rig, which each entry keeps alive.
    static IN_USE: WeakCache<usize, Layout> = WeakCache::default();
}

pub struct Layout {
    /// Every part of every bone but the fingers.
    pub body: Vec<(usize, Part)>,
    pub fingers: Vec<(usize, Part)>,
    /// The middle and the longest side of the box round the joints at rest, in skeleton space.
    pub centre: Vec3,
    pub height: f32,
    _rig: Rc<Rig>,
}

impl Layout {
    pub fn of(skeleton: &Gd<Skeleton3D>) -> Rc<Self> {
        let rig = rig::read(skeleton, &Default::default());
        let key = Rc::as_ptr(&rig).addr();
        IN_USE.with(|all| {
            (all.find(&key, |_| true)).unwrap_or_else(|| all.insert(key, Self::new(rig)))
        })
    }

    fn new(rig: Rc<Rig>) -> Self {
        let hands = Side::BOTH.map(|side| Hand::of(&rig, side));
        let fingers: Vec<_> = hands
            .iter()
            .flatten()
            .flat_map(Hand::finger_bones)
            .collect();
        let bones = 0..rig.bones.len();
        let joints = (bones.clone()).map(|bone| rig.bones.global_rest(bone).position);
        let [least, most] =
            [Vec3::min, Vec3::max].map(|pick| joints.clone().reduce(pick).unwrap_or_default());
        let parts = |bone| [Part::Position, Part::Rotation, Part::Scale].map(|part| (bone, part));
        Self {
            body: (bones.filter(|bone| !fingers.contains(bone)).flat_map(parts)).collect(),
            fingers: fingers.iter().map(|&bone| (bone, Part::Rotation)).collect(),
            centre: least.midpoint(most),
            height: (most - least).max_element(),
            _rig: rig,
        }
    }
}
