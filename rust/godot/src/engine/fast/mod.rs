//! The few engine calls that are made for every rider or bone in every frame, without the bindings' overhead.
//!
//! A call through a `Gd` checks twice that the object lives, and each check takes a global lock to
//! prepare its error message; that costs several times what the engine then does. These look the
//! object up once by its id, so they are just as safe on a freed node.
//!
//! Every call here relies on the same facts. A `NodeRef` was made from a `Gd` of its class, and ids
//! are never reused. Godot's maths types have the engine's layout, its `int` is an `i64` and its
//! `bool` is one byte.

/// The hash is the one in `extension_api.json`. It names a signature that later engines keep.
macro_rules! method {
    ($class:ident :: $name:ident, $hash:literal) => {{
        use std::sync::LazyLock;

        use $crate::engine::fast::Method;
        static METHOD: LazyLock<Method> =
            LazyLock::new(|| Method::find(stringify!($class), stringify!($name), $hash));
        &*METHOD
    }};
}

mod nodes;
mod skeleton;
mod stepper;

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use godot::prelude::*;
use godot::sys;

use crate::engine::node_ref::NodeRef;

pub use skeleton::Bones;
pub use stepper::{Step, StepperClass};

/// The engine's handle for one method.
struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine never changes or frees a method bind of its own classes while a library is loaded.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

impl Method {
    fn find(class: &str, name: &str, hash: i64) -> Self {
        let (class, name) = (StringName::from(class), StringName::from(name));
        // SAFETY: both names outlive the call.
        Self(unsafe {
            sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash)
        })
    }
}

/// An object's address, which is good until a script next gets control.
#[derive(Clone, Copy)]
struct Address(NonNull<c_void>);

impl Address {
    /// `None` if the node is unset or has been freed.
    #[inline]
    fn of<T: Inherits<Node>>(node: &NodeRef<T>) -> Option<Self> {
        let id = node.id()?.to_i64() as u64;
        // SAFETY: any id may be looked up.
        let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id) };
        NonNull::new(object.cast()).map(Self)
    }

    /// # Safety
    /// The object still lives and is of the method's class, and `arguments` and `Answer` are the
    /// method's own types in the engine's layout.
    #[inline]
    unsafe fn call<Answer: Default>(
        self,
        method: &Method,
        arguments: &[sys::GDExtensionConstTypePtr],
    ) -> Answer {
        let mut answer = Answer::default();
        // SAFETY: the caller's promise is the same.
        unsafe { self.call_into(method, arguments, &mut answer) };
        answer
    }

    /// # Safety
    /// As for `call`.
    #[inline]
    unsafe fn call_into<Answer>(
        self,
        method: &Method,
        arguments: &[sys::GDExtensionConstTypePtr],
        answer: &mut Answer,
    ) {
        if !method.0.is_null() {
            // SAFETY: the caller vouches for the object and the types.
            unsafe {
                sys::interface_fn!(object_method_bind_ptrcall)(
                    method.0,
                    self.0.as_ptr().cast(),
                    arguments.as_ptr(),
                    ptr::from_mut(answer).cast(),
                );
            }
        }
    }
}

fn argument<T>(value: &T) -> sys::GDExtensionConstTypePtr {
    ptr::from_ref(value).cast()
}

#[inline(always)]
pub fn bits_of(transform: &Transform3D) -> [u128; 3] {
    // SAFETY: twelve floats with no padding are 48 plain bytes.
    unsafe { std::mem::transmute(*transform) }
}

/// One branch, where `==` has twelve and comparing the bytes would call the C library.
#[inline(always)]
pub fn has_same_bits(one: &Transform3D, other: &Transform3D) -> bool {
    let ([a, b, c], [x, y, z]) = (bits_of(one), bits_of(other));
    (a ^ x) | (b ^ y) | (c ^ z) == 0
}
