//! A node whose address is kept until the engine frees it.
//!
//! Looking a node up by its id takes a lock, which is a large part of the cost of a parked rider.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys;

use super::address::Address;
use super::methods;
use crate::engine::node_ref::NodeRef;

/// Drop it before the library is unloaded, since the engine holds a callback for as long as it lives.
pub struct WatchedNode {
    /// Null once the node has been freed. Its own address is the token of the node's instance binding.
    address: Arc<AtomicPtr<c_void>>,
}

extern "C" fn on_bound(token: *mut c_void, _object: *mut c_void) -> *mut c_void {
    token
}

/// The engine calls this as it frees the node, at the moment that its id stops being valid.
///
/// # Safety
/// `token` is that of a living `WatchedNode`.
unsafe extern "C" fn on_unbound(token: *mut c_void, _object: *mut c_void, _binding: *mut c_void) {
    // SAFETY: the caller vouches for it.
    let address = unsafe { &*token.cast::<AtomicPtr<c_void>>() };
    address.store(ptr::null_mut(), Ordering::Relaxed);
}

impl WatchedNode {
    pub fn new(node: NodeRef<Node3D>) -> Self {
        let object = Address::of(&node).map_or(ptr::null_mut(), Address::as_ptr);
        let watched = Self {
            address: Arc::new(AtomicPtr::new(object)),
        };
        let callbacks = sys::GDExtensionInstanceBindingCallbacks {
            create_callback: Some(on_bound),
            free_callback: Some(on_unbound),
            reference_callback: None,
        };
        if !object.is_null() {
            // SAFETY: the node has just been looked up, the engine copies the callbacks, and `drop`
            // takes the binding off before its token goes.
            unsafe {
                sys::interface_fn!(object_get_instance_binding)(
                    object.cast(),
                    watched.token(),
                    &raw const callbacks,
                )
            };
        }
        watched
    }

    fn token(&self) -> *mut c_void {
        Arc::as_ptr(&self.address).cast_mut().cast()
    }

    /// As `NodeRef::read_global_transform`.
    #[inline]
    pub fn read_global_transform(&self, into: &mut Transform3D) -> Option<()> {
        let node = Address::at(self.address.load(Ordering::Relaxed))?;
        // SAFETY: the node has not been freed, and the method is `() -> Transform3D`.
        unsafe { node.call_into(&methods::GET_GLOBAL_TRANSFORM, &[], into) };
        Some(())
    }
}

impl Drop for WatchedNode {
    fn drop(&mut self) {
        let object = self.address.load(Ordering::Relaxed);
        if !object.is_null() {
            // SAFETY: the node has not been freed.
            unsafe {
                sys::interface_fn!(object_free_instance_binding)(object.cast(), self.token())
            };
        }
    }
}
