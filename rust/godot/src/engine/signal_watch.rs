//! Listens to signals of several objects with one callback.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

#[cfg(feature = "web-nothreads")]
use crate::engine::no_threads::SyncCallable;

/// Listens until it is dropped. It keeps none of the objects alive.
pub struct SignalWatch {
    callback: Callable,
    flags: u64,
    connections: Vec<(InstanceId, &'static str)>,
}

impl SignalWatch {
    /// The callback runs on whichever thread emits the signal.
    pub fn new(callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            callback: Callable::from_sync_fn("signal_watch", move |_| callback()),
            flags: 0,
            connections: Vec::new(),
        }
    }

    /// Makes the callback wait for the end of the frame.
    pub fn deferred(mut self) -> Self {
        self.flags = ConnectFlags::DEFERRED.ord();
        self
    }

    pub fn add<T: Inherits<Object>>(&mut self, object: &Gd<T>, signal: &'static str) {
        let mut object = object.clone().upcast::<Object>();
        if !object.is_connected(signal, &self.callback) {
            // In the editor, `connect` lists every Rust callable and warns of them at exit. This
            // one is disconnected on drop, and `call` keeps it off that list.
            object.call("connect", vslice![signal, self.callback, self.flags as i64]);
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
