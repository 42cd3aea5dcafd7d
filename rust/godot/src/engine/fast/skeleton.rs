//! Direct calls on a skeleton. For a bone that does not exist, the engine logs an error.

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::solve::HostPose;
use ride_and_wield_core::pose::{BonePose, Pose};

use super::{Address, Method, argument};
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::NodeRef;

impl NodeRef<Skeleton3D> {
    /// `None` for a freed skeleton. It is looked up once for all that `work` does, so `work` must
    /// not reach user code, which could free it. Reading and writing local poses reaches none.
    #[inline]
    pub fn with_bones<R>(&self, work: impl FnOnce(&mut Bones) -> R) -> Option<R> {
        Address::of(self).map(|skeleton| work(&mut Bones(skeleton)))
    }

    /// 0 for a freed skeleton.
    #[inline]
    pub fn bone_count(&self) -> usize {
        let count = self.number(method!(Skeleton3D::get_bone_count, 3905245786));
        count.unwrap_or(0) as usize
    }

    #[inline]
    pub fn version(&self) -> Option<u64> {
        self.number(method!(Skeleton3D::get_version, 3905245786))
    }

    /// In skeleton space. May emit `bone_list_changed`.
    #[inline]
    pub fn bone_global_pose(&self, bone: usize) -> Option<Transform3D> {
        let method = method!(Skeleton3D::get_bone_global_pose, 1965739696);
        let bone = bone as i64;
        // SAFETY: `(int) -> Transform3D`.
        Address::of(self).map(|it| unsafe { it.call(method, &[argument(&bone)]) })
    }

    #[inline]
    fn number(&self, getter: &Method) -> Option<u64> {
        // SAFETY: the two getters above are `() -> int`.
        Address::of(self).map(|skeleton| unsafe { skeleton.call(getter, &[]) })
    }
}

/// A skeleton's local poses. It takes only writes that are finite, so that one bad key spoils no other bone.
pub struct Bones(Address);

impl Bones {
    #[inline]
    pub fn position(&self, bone: usize) -> Vec3 {
        let getter = method!(Skeleton3D::get_bone_pose_position, 711720468);
        // SAFETY: `(int) -> Vector3`.
        unsafe { self.read::<Vector3>(getter, bone) }.to_core()
    }

    #[inline]
    pub fn rotation(&self, bone: usize) -> Quat {
        let getter = method!(Skeleton3D::get_bone_pose_rotation, 476865136);
        // SAFETY: `(int) -> Quaternion`.
        unsafe { self.read::<Quaternion>(getter, bone) }.to_core()
    }

    #[inline]
    pub fn scale(&self, bone: usize) -> Vec3 {
        let getter = method!(Skeleton3D::get_bone_pose_scale, 711720468);
        // SAFETY: `(int) -> Vector3`.
        unsafe { self.read::<Vector3>(getter, bone) }.to_core()
    }

    #[inline]
    pub fn set_position(&mut self, bone: usize, position: Vec3) {
        let setter = method!(Skeleton3D::set_bone_pose_position, 1530502735);
        if position.is_finite() {
            // SAFETY: `(int, Vector3) -> void`.
            unsafe { self.write(setter, bone, position.to_engine()) };
        }
    }

    #[inline]
    pub fn set_scale(&mut self, bone: usize, scale: Vec3) {
        let setter = method!(Skeleton3D::set_bone_pose_scale, 1530502735);
        if scale.is_finite() {
            // SAFETY: `(int, Vector3) -> void`.
            unsafe { self.write(setter, bone, scale.to_engine()) };
        }
    }

    /// # Safety
    /// `getter` is the skeleton's, and is `(int) -> T`.
    #[inline]
    unsafe fn read<T: Default>(&self, getter: &Method, bone: usize) -> T {
        // SAFETY: the skeleton lives for as long as `with_bones` runs.
        unsafe { self.0.call(getter, &[argument(&(bone as i64))]) }
    }

    /// # Safety
    /// `setter` is the skeleton's, and is `(int, T) -> void`.
    #[inline]
    unsafe fn write<T>(&mut self, setter: &Method, bone: usize, value: T) {
        // SAFETY: the skeleton lives for as long as `with_bones` runs.
        unsafe {
            self.0
                .call(setter, &[argument(&(bone as i64)), argument(&value)])
        }
    }
}

impl Pose for Bones {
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
        let setter = method!(Skeleton3D::set_bone_pose_rotation, 2823819782);
        if rotation.is_finite() {
            // SAFETY: `(int, Quaternion) -> void`.
            unsafe { self.write(setter, bone, rotation.to_engine()) };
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
