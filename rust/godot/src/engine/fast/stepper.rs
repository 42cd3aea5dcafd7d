//! Internal node classes whose one virtual method runs a Rust step, registered with the engine directly.
//!
//! A class made through the bindings keeps 300 bytes of locks for each node and checks its own type
//! by name at each call, which is an eighth of what a still pose costs. These nodes have no
//! properties, methods or signals, so they need none of that.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::rc::Rc;

use godot::obj::NewAlloc;
use godot::prelude::*;
use godot::sys;

use crate::engine::node_ref::NodeRef;

/// Runs with nothing bound, so it may reach user code, and that may free `host`.
pub trait Step {
    fn run(&self, host: NodeRef<Node>, delta: f64);
}

/// A subclass of `Base` that the engine knows by `name`.
pub struct StepperClass<Base> {
    name: &'static str,
    /// A virtual method of `Base` that is `(float) -> void`.
    method: &'static str,
    /// Called in place of the step, which only the main thread may touch.
    on_other_thread: fn(NodeRef<Node>),
    base: PhantomData<fn() -> Base>,
}

/// What the engine holds for one node, and frees with it.
struct Instance {
    host: NodeRef<Node>,
    /// `Node.duplicate()` and tools may construct the class, and get a node that does nothing.
    step: Option<Rc<dyn Step>>,
    on_other_thread: fn(NodeRef<Node>),
}

impl<Base: Inherits<Node> + NewAlloc> StepperClass<Base> {
    /// # Safety
    /// `method` is a virtual method of `Base` that takes one `float` and returns nothing.
    pub const unsafe fn new(
        name: &'static str,
        method: &'static str,
        on_other_thread: fn(NodeRef<Node>),
    ) -> Self {
        Self {
            name,
            method,
            on_other_thread,
            base: PhantomData,
        }
    }

    pub fn register(&'static self) {
        let info = sys::GDExtensionClassCreationInfo4 {
            create_instance_func: Some(Self::create),
            free_instance_func: Some(free),
            get_virtual_func: Some(Self::find_virtual),
            class_userdata: ptr::from_ref(self).cast_mut().cast(),
            // SAFETY: all zeroes are false flags, null pointers and absent callbacks.
            ..unsafe { std::mem::zeroed() }
        };
        let (name, base) = (
            StringName::from(self.name),
            Base::class_id().to_string_name(),
        );
        // SAFETY: the engine copies the names and `info`, and `self` is static.
        unsafe {
            sys::interface_fn!(classdb_register_extension_class4)(
                sys::get_library(),
                name.string_sys(),
                base.string_sys(),
                &info,
            );
        }
    }

    pub fn unregister(&self) {
        let name = StringName::from(self.name);
        // SAFETY: the name outlives the call.
        unsafe {
            sys::interface_fn!(classdb_unregister_extension_class)(
                sys::get_library(),
                name.string_sys(),
            );
        }
    }

    /// A node outside the tree. Only the main thread may pass a step.
    pub fn instantiate(&self, step: Option<Rc<dyn Step>>) -> Gd<Base> {
        let node = Base::new_alloc();
        let instance = Box::new(Instance {
            host: NodeRef::to(&node).upcast(),
            step: step.filter(|_| sys::is_main_thread()),
            on_other_thread: self.on_other_thread,
        });
        let name = StringName::from(self.name);
        // SAFETY: the node is a plain `Base`, as the class requires. The engine hands the instance
        // back only to `call`, and last to `free`.
        unsafe {
            sys::interface_fn!(object_set_instance)(
                node.obj_sys(),
                name.string_sys(),
                Box::into_raw(instance).cast(),
            );
        }
        node
    }

    unsafe extern "C" fn create(
        class: *mut c_void,
        _notify_postinitialize: sys::GDExtensionBool,
    ) -> sys::GDExtensionObjectPtr {
        // SAFETY: `register` gave the engine this pointer.
        let class = unsafe { &*class.cast::<Self>() };
        class.instantiate(None).obj_sys()
    }

    unsafe extern "C" fn find_virtual(
        class: *mut c_void,
        name: sys::GDExtensionConstStringNamePtr,
        _hash: u32,
    ) -> sys::GDExtensionClassCallVirtual {
        // SAFETY: `register` gave the engine the first pointer, and the second is to a StringName.
        let (class, name) = unsafe { (&*class.cast::<Self>(), &*name.cast::<StringName>()) };
        (*name == class.method).then_some(call)
    }
}

unsafe extern "C" fn call(
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    _answer: sys::GDExtensionTypePtr,
) {
    // SAFETY: the instance is from `instantiate`, and the method takes one `float`.
    let (instance, delta) = unsafe { (&*instance.cast::<Instance>(), *(*arguments).cast::<f64>()) };
    let (host, on_other_thread) = (instance.host, instance.on_other_thread);
    // Copied out, since the step may free the node and the instance with it.
    let step = sys::is_main_thread().then(|| instance.step.clone());
    guard(|| match step {
        Some(Some(step)) => step.run(host, delta),
        Some(None) => {}
        None => on_other_thread(host),
    });
}

unsafe extern "C" fn free(_class: *mut c_void, instance: sys::GDExtensionClassInstancePtr) {
    // SAFETY: the instance is from `instantiate`, and the engine is done with it.
    let Instance { step, .. } = *unsafe { Box::from_raw(instance.cast::<Instance>()) };
    if sys::is_main_thread() {
        guard(|| drop(step));
    } else {
        std::mem::forget(step);
    }
}

/// A panic must not unwind into the engine. The bindings' hook has logged it by then.
fn guard(work: impl FnOnce()) {
    drop(catch_unwind(AssertUnwindSafe(work)));
}
