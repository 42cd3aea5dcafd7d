//! Looks an object up by its id, and calls a method at its address.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use godot::prelude::*;
use godot::sys;

use super::methods::{self, Method};
use crate::engine::node_ref::NodeRef;

/// An object's address, which is good until a script next gets control.
#[derive(Clone, Copy)]
pub(super) struct Address(NonNull<c_void>);

impl Address {
    /// `None` if the node is unset or has been freed.
    #[inline]
    pub(super) fn of<T: Inherits<Node>>(node: &NodeRef<T>) -> Option<Self> {
        let id = node.id()?.to_i64() as u64;
        // SAFETY: any id may be looked up.
        let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id) };
        Self::at(object.cast())
    }

    #[inline]
    pub(super) fn at(object: *mut c_void) -> Option<Self> {
        NonNull::new(object).map(Self)
    }

    pub(super) fn as_ptr(self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// Runs no script.
    ///
    /// # Safety
    /// The object still lives and is a `Skeleton3D`.
    #[inline]
    pub(super) unsafe fn bone_count(self) -> usize {
        // SAFETY: `() -> int`.
        unsafe { self.call::<u64>(&methods::GET_BONE_COUNT, &[]) as usize }
    }

    /// # Safety
    /// The object still lives and is of the method's class, and `arguments` and `Answer` are the
    /// method's own types in the engine's layout.
    #[inline]
    pub(super) unsafe fn call<Answer: Default>(
        self,
        method: &Method,
        arguments: &[sys::GDExtensionConstTypePtr],
    ) -> Answer {
        let mut answer = Answer::default();
        // SAFETY: `call_into` asks for what the caller has promised.
        unsafe { self.call_into(method, arguments, &mut answer) };
        answer
    }

    /// # Safety
    /// As for `call`.
    #[inline]
    pub(super) unsafe fn call_into<Answer>(
        self,
        method: &Method,
        arguments: &[sys::GDExtensionConstTypePtr],
        answer: &mut Answer,
    ) {
        let bind = method.bind();
        if !bind.is_null() {
            // SAFETY: the caller vouches for the object and the types.
            unsafe {
                sys::interface_fn!(object_method_bind_ptrcall)(
                    bind,
                    self.0.as_ptr().cast(),
                    arguments.as_ptr(),
                    ptr::from_mut(answer).cast(),
                );
            }
        }
    }
}

pub(super) fn argument<T>(value: &T) -> sys::GDExtensionConstTypePtr {
    ptr::from_ref(value).cast()
}
