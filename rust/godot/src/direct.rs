//! The few engine calls that are made for every rider or bone in every frame, without the bindings' overhead.
//!
//! A call through a `Gd` checks twice that the object lives, and each check takes a global lock to
//! prepare its error message; that costs several times what the engine then does. These look the
//! object up once by its id, so they are just as safe on a freed node.

use std::ptr;
use std::sync::LazyLock;

use godot::classes::{CharacterBody3D, Skeleton3D};
use godot::prelude::*;
use godot::sys;

use crate::node_ref::NodeRef;

/// The engine's handle for one method.
struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine never changes or frees a method bind of its own classes while a library is loaded.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

/// The hash is the one in `extension_api.json`. It names a signature that later engines keep.
macro_rules! method {
    ($class:ident :: $name:ident, $hash:literal) => {{
        static METHOD: LazyLock<Method> =
            LazyLock::new(|| Method::find(stringify!($class), stringify!($name), $hash));
        &*METHOD
    }};
}

impl Method {
    fn find(class: &str, name: &str, hash: i64) -> Self {
        let (class, name) = (StringName::from(class), StringName::from(name));
        // SAFETY: both names outlive the call.
        Self(unsafe {
            sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash)
        })
    }

    /// `None` if the object has been freed.
    ///
    /// # Safety
    /// The object is of the method's class, and `arguments` and `Answer` are the method's own types
    /// in the engine's layout.
    #[inline]
    unsafe fn call<Answer: Default>(
        &self,
        object: Option<InstanceId>,
        arguments: &[sys::GDExtensionConstTypePtr],
    ) -> Option<Answer> {
        let id = object?.to_i64() as u64;
        // SAFETY: any id may be looked up.
        let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id) };
        if object.is_null() || self.0.is_null() {
            return None;
        }
        let mut answer = Answer::default();
        // SAFETY: the object lives, and the caller vouches for the types.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                self.0,
                object,
                arguments.as_ptr(),
                ptr::from_mut(&mut answer).cast(),
            );
        }
        Some(answer)
    }
}

fn argument<T>(value: &T) -> sys::GDExtensionConstTypePtr {
    ptr::from_ref(value).cast()
}

// In every call below, the `NodeRef` was made from a `Gd` of its class, and ids are never reused.
// Godot's maths types have the engine's layout, its `int` is an `i64` and its `bool` is one byte.

/// Each is false for a freed node.
impl<T: Inherits<Node>> NodeRef<T> {
    #[inline]
    pub fn is_inside_tree(&self) -> bool {
        self.asks(method!(Node::is_inside_tree, 36873697))
    }

    /// Outside the tree, the engine logs an error.
    #[inline]
    pub fn can_process(&self) -> bool {
        self.asks(method!(Node::can_process, 36873697))
    }

    #[inline]
    pub fn is_physics_interpolated(&self) -> bool {
        self.asks(method!(Node::is_physics_interpolated, 36873697))
    }

    #[inline]
    fn asks(&self, question: &Method) -> bool {
        // SAFETY: the three questions above are methods of `Node`: `() -> bool`.
        unsafe { question.call::<u8>(self.id(), &[]) }.is_some_and(|answer| answer != 0)
    }
}

impl NodeRef<Node3D> {
    /// Outside the tree, the engine logs an error.
    #[inline]
    pub fn global_transform(&self) -> Option<Transform3D> {
        // SAFETY: `() -> Transform3D`.
        unsafe { method!(Node3D::get_global_transform, 3229777777).call(self.id(), &[]) }
    }

    /// May notify the node's script.
    #[inline]
    pub fn set_global_transform(&self, transform: &Transform3D) {
        let method = method!(Node3D::set_global_transform, 2952846383);
        // SAFETY: `(Transform3D) -> void`.
        unsafe { method.call::<()>(self.id(), &[argument(transform)]) };
    }
}

impl NodeRef<CharacterBody3D> {
    #[inline]
    pub fn set_velocity(&self, velocity: Vector3) {
        let method = method!(CharacterBody3D::set_velocity, 3460891852);
        // SAFETY: `(Vector3) -> void`.
        unsafe { method.call::<()>(self.id(), &[argument(&velocity)]) };
    }
}

/// The bones' local poses. For a bone that does not exist, the engine logs an error.
impl NodeRef<Skeleton3D> {
    #[inline]
    pub fn bone_position(&self, bone: i32) -> Option<Vector3> {
        let method = method!(Skeleton3D::get_bone_pose_position, 711720468);
        // SAFETY: `(int) -> Vector3`.
        unsafe { method.call(self.id(), &[argument(&i64::from(bone))]) }
    }

    #[inline]
    pub fn bone_rotation(&self, bone: i32) -> Option<Quaternion> {
        let method = method!(Skeleton3D::get_bone_pose_rotation, 476865136);
        // SAFETY: `(int) -> Quaternion`.
        unsafe { method.call(self.id(), &[argument(&i64::from(bone))]) }
    }

    #[inline]
    pub fn bone_scale(&self, bone: i32) -> Option<Vector3> {
        let method = method!(Skeleton3D::get_bone_pose_scale, 711720468);
        // SAFETY: `(int) -> Vector3`.
        unsafe { method.call(self.id(), &[argument(&i64::from(bone))]) }
    }

    #[inline]
    pub fn set_bone_position(&self, bone: i32, position: Vector3) {
        let method = method!(Skeleton3D::set_bone_pose_position, 1530502735);
        // SAFETY: `(int, Vector3) -> void`.
        unsafe {
            method.call::<()>(
                self.id(),
                &[argument(&i64::from(bone)), argument(&position)],
            )
        };
    }

    #[inline]
    pub fn set_bone_rotation(&self, bone: i32, rotation: Quaternion) {
        let method = method!(Skeleton3D::set_bone_pose_rotation, 2823819782);
        // SAFETY: `(int, Quaternion) -> void`.
        unsafe {
            method.call::<()>(
                self.id(),
                &[argument(&i64::from(bone)), argument(&rotation)],
            )
        };
    }

    #[inline]
    pub fn set_bone_scale(&self, bone: i32, scale: Vector3) {
        let method = method!(Skeleton3D::set_bone_pose_scale, 1530502735);
        // SAFETY: `(int, Vector3) -> void`.
        unsafe { method.call::<()>(self.id(), &[argument(&i64::from(bone)), argument(&scale)]) };
    }

    /// 0 for a freed skeleton.
    #[inline]
    pub fn bone_count(&self) -> usize {
        // SAFETY: `() -> int`.
        let count =
            unsafe { method!(Skeleton3D::get_bone_count, 3905245786).call::<i64>(self.id(), &[]) };
        count.unwrap_or(0) as usize
    }
}
