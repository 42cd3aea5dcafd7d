//! The engine's handles for the methods that this folder calls, looked up once at start-up.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys;

pub(super) struct Method {
    class: &'static str,
    name: &'static str,
    /// From `extension_api.json`. It names a signature that later engines keep.
    hash: i64,
    /// The engine never changes or frees this while a library is loaded.
    bind: AtomicPtr<c_void>,
}

impl Method {
    /// Null if the engine lacks the method, which `look_up_methods` has then reported.
    #[inline]
    pub(super) fn bind(&self) -> sys::GDExtensionMethodBindPtr {
        self.bind.load(Ordering::Relaxed).cast_const().cast()
    }
}

macro_rules! methods {
    ($($constant:ident = $class:ident :: $name:ident, $hash:literal;)*) => {
        $(pub(super) static $constant: Method = Method {
            class: stringify!($class),
            name: stringify!($name),
            hash: $hash,
            bind: AtomicPtr::new(ptr::null_mut()),
        };)*
        static ALL: &[&Method] = &[$(&$constant),*];
    };
}

methods! {
    IS_INSIDE_TREE = Node::is_inside_tree, 36873697;
    CAN_PROCESS = Node::can_process, 36873697;
    IS_PROCESSING_INTERNAL = Node::is_processing_internal, 36873697;
    IS_PHYSICS_PROCESSING_INTERNAL = Node::is_physics_processing_internal, 36873697;
    IS_PHYSICS_INTERPOLATED = Node::is_physics_interpolated, 36873697;
    GET_GLOBAL_TRANSFORM = Node3D::get_global_transform, 3229777777;
    SET_GLOBAL_TRANSFORM = Node3D::set_global_transform, 2952846383;
    SET_TRANSFORM = Node3D::set_transform, 2952846383;
    SET_VELOCITY = CharacterBody3D::set_velocity, 3460891852;
    GET_BONE_COUNT = Skeleton3D::get_bone_count, 3905245786;
    GET_VERSION = Skeleton3D::get_version, 3905245786;
    GET_BONE_GLOBAL_POSE = Skeleton3D::get_bone_global_pose, 1965739696;
    GET_BONE_POSITION = Skeleton3D::get_bone_pose_position, 711720468;
    GET_BONE_ROTATION = Skeleton3D::get_bone_pose_rotation, 476865136;
    GET_BONE_SCALE = Skeleton3D::get_bone_pose_scale, 711720468;
    SET_BONE_POSITION = Skeleton3D::set_bone_pose_position, 1530502735;
    SET_BONE_ROTATION = Skeleton3D::set_bone_pose_rotation, 2823819782;
    SET_BONE_SCALE = Skeleton3D::set_bone_pose_scale, 1530502735;
}

/// Call this at the scene stage of start-up. It logs an error for each method that is missing.
pub fn look_up_methods() {
    for Method {
        class,
        name,
        hash,
        bind,
    } in ALL.iter().copied()
    {
        let (class, name) = (StringName::from(*class), StringName::from(*name));
        // SAFETY: both names outlive the call.
        let found = unsafe {
            sys::interface_fn!(classdb_get_method_bind)(
                class.string_sys(),
                name.string_sys(),
                *hash,
            )
        };
        bind.store(found.cast_mut().cast(), Ordering::Relaxed);
        if found.is_null() {
            godot_error!(
                "Ride & Wield needs {class}.{name}(), which this build of Godot lacks, so riders \
                 and items will not move or pose correctly. Use a standard build of Godot 4.6."
            );
        }
    }
}
