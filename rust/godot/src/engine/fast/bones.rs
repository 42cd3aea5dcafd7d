//! A skeleton's local poses, read and written through an address that is looked up only once.

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::solve::HostPose;
use ride_and_wield_core::pose::{BonePose, Pose};

use super::address::{Address, argument};
use super::methods::{self, Method};
use crate::engine::bone_channel::{Part, Value};
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::NodeRef;

/// Runs `work` on the skeleton's bones. `None` for a freed skeleton.
///
/// # Safety
/// `work` must not free the skeleton, nor reach a script, which could. The methods of `Bones`
/// do neither.
#[inline]
pub(super) unsafe fn with_bones<R>(
    skeleton: &NodeRef<Skeleton3D>,
    work: impl FnOnce(&mut Bones) -> R,
) -> Option<R> {
    let skeleton = Address::of(skeleton)?;
    // SAFETY: the skeleton has just been looked up.
    let count = unsafe { skeleton.bone_count() };
    Some(work(&mut Bones { skeleton, count }))
}

/// Writes that are not finite are skipped, so that one bad key spoils no other bone.
pub(super) struct Bones {
    skeleton: Address,
    /// Bones beyond this are skipped. The engine would log an error, which can run a game's `Logger`.
    pub(super) count: usize,
}

impl Bones {
    #[inline]
    pub(super) fn value(&self, bone: usize, part: Part) -> Value {
        match part {
            Part::Position => Value::Position(self.position(bone)),
            Part::Rotation => Value::Rotation(self.rotation(bone)),
            Part::Scale => Value::Scale(self.scale(bone)),
        }
    }

    /// Moves one part of a bone towards `value` by `weight`.
    #[inline(always)]
    pub(super) fn blend(&mut self, bone: usize, value: Value, weight: f32) {
        let value = if weight < 1.0 {
            self.value(bone, value.part()).towards(value, weight)
        } else {
            value
        };
        match value {
            Value::Position(position) => self.set_position(bone, position),
            Value::Rotation(rotation) => self.set_rotation(bone, rotation),
            Value::Scale(scale) => self.set_scale(bone, scale),
        }
    }

    #[inline]
    fn position(&self, bone: usize) -> Vec3 {
        // SAFETY: `(int) -> Vector3`.
        unsafe { self.read::<Vector3>(&methods::GET_BONE_POSITION, bone) }.to_core()
    }

    #[inline]
    fn rotation(&self, bone: usize) -> Quat {
        // SAFETY: `(int) -> Quaternion`.
        unsafe { self.read::<Quaternion>(&methods::GET_BONE_ROTATION, bone) }.to_core()
    }

    #[inline]
    fn scale(&self, bone: usize) -> Vec3 {
        // SAFETY: `(int) -> Vector3`.
        unsafe { self.read::<Vector3>(&methods::GET_BONE_SCALE, bone) }.to_core()
    }

    #[inline]
    fn set_scale(&mut self, bone: usize, scale: Vec3) {
        if scale.is_finite() {
            // SAFETY: `(int, Vector3) -> void`.
            unsafe { self.write(&methods::SET_BONE_SCALE, bone, scale.to_engine()) };
        }
    }

    /// # Safety
    /// `getter` is the skeleton's, and is `(int) -> T`.
    #[inline]
    unsafe fn read<T: Default>(&self, getter: &Method, bone: usize) -> T {
        if bone >= self.count {
            return T::default();
        }
        // SAFETY: the skeleton lives for as long as `with_bones` runs.
        unsafe { self.skeleton.call(getter, &[argument(&(bone as i64))]) }
    }

    /// # Safety
    /// `setter` is the skeleton's, and is `(int, T) -> void`.
    #[inline]
    unsafe fn write<T>(&mut self, setter: &Method, bone: usize, value: T) {
        if bone < self.count {
            let bone = bone as i64;
            // SAFETY: the skeleton lives for as long as `with_bones` runs.
            unsafe { (self.skeleton).call(setter, &[argument(&bone), argument(&value)]) }
        }
    }
}

impl Pose for Bones {
    #[inline]
    fn set_position(&mut self, bone: usize, position: Vec3) {
        if position.is_finite() {
            // SAFETY: `(int, Vector3) -> void`.
            unsafe { self.write(&methods::SET_BONE_POSITION, bone, position.to_engine()) };
        }
    }

    #[inline]
    fn local(&self, bone: usize) -> BonePose {
        BonePose {
            position: self.position(bone),
            rotation: self.rotation(bone),
            scale: self.scale(bone),
        }
    }

    #[inline]
    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        if rotation.is_finite() {
            // SAFETY: `(int, Quaternion) -> void`.
            unsafe { self.write(&methods::SET_BONE_ROTATION, bone, rotation.to_engine()) };
        }
    }
}

impl HostPose for Bones {
    #[inline(always)]
    fn set_position_and_scale(&mut self, bone: usize, position: Vec3, scale: Vec3) {
        self.set_position(bone, position);
        self.set_scale(bone, scale);
    }
}
