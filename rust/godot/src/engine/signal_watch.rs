//! Listens to signals of several objects with one callback.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

#[cfg(feature = "web-nothreads")]
use crate::engine::no_threads::SyncCallable;

/// In the editor, `Object::connect` lists every Rust callable, for hot reloading, and warns of them
/// at exit. The extension is not reloadable, so this goes past that list.
pub fn connect<T: Inherits<Object>>(
    object: &Gd<T>,
    signal: &str,
    callable: &Callable,
    flags: ConnectFlags,
) {
    let mut object = object.clone().upcast::<Object>();
    object.call("connect", vslice![signal, *callable, flags]);
}

/// Listens until it is dropped. It keeps none of the objects alive.
pub struct SignalWatch {
    callback: Callable,
    flags: ConnectFlags,
    connections: Vec<(InstanceId, &'static str)>,
}

impl SignalWatch {
    /// The callback runs on whichever thread emits the signal.
    pub fn new(callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            callback: Callable::from_sync_fn("signal_watch", move |_| callback()),
            flags: ConnectFlags::default(),
            connections: Vec::new(),
        }
    }

    /// Makes the callback wait for the end of the frame.
    pub fn deferred(mut self) -> Self {
        self.flags = ConnectFlags::DEFERRED;
        self
    }

    pub fn add<T: Inherits<Object>>(&mut self, object: &Gd<T>, signal: &'static str) {
        let object = object.clone().upcast::<Object>();
        if !object.is_connected(signal, &self.callback) {
            connect(&object, signal, &self.callback, self.flags);
            self.connections.push((object.instance_id(), signal));
        }
    }
}

impl Drop for SignalWatch {
    fn drop(&mut self) {
        for (id, signal) in &self.connections {
            if let Ok(mut object) = Gd::<Object>::try_from_instance_id(*id)
                && object.is_connected(*signal, &self.callback)
            {
                object.disconnect(*signal, &self.callback);
            }
        }
    }
}
