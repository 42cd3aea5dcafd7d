//! A node whose address is kept until the engine frees it.
//!
//! Looking a node up by its id takes a lock, which is a large part of the cost of a parked rider.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys;

use super::address::Address;
use super::methods;
use crate::engine::node_ref::NodeRef;

/// Null once its node has been freed. Its own address is the token of the node's instance binding.
type Slot = AtomicPtr<c_void>;

/// Slots are made this many at a time and never freed, so that a loop over nodes finds them side by side.
const SLOTS_PER_BLOCK: usize = 64;

thread_local! {
    static UNUSED_SLOTS: RefCell<Vec<&'static Slot>> = RefCell::default();
}

fn take_slot() -> &'static Slot {
    UNUSED_SLOTS.with_borrow_mut(|unused| {
        unused.pop().unwrap_or_else(|| {
            let block = Box::leak(Box::new(
                [const { Slot::new(ptr::null_mut()) }; SLOTS_PER_BLOCK],
            ));
            unused.extend(&block[1..]);
            &block[0]
        })
    })
}

/// Drop it before the library is unloaded, since the engine holds a callback for as long as it lives.
pub struct WatchedNode {
    address: &'static Slot,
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
    let address = unsafe { &*token.cast::<Slot>() };
    address.store(ptr::null_mut(), Ordering::Relaxed);
}

impl WatchedNode {
    pub fn new(node: NodeRef<Node3D>) -> Self {
        let object = Address::of(&node).map_or(ptr::null_mut(), Address::as_ptr);
        let watched = Self {
            address: take_slot(),
        };
        watched.address.store(object, Ordering::Relaxed);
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
        ptr::from_ref(self.address).cast_mut().cast()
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
        _ = UNUSED_SLOTS.try_with(|unused| unused.borrow_mut().push(self.address));
    }
}
