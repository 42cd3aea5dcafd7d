//! The calls that the bindings leave out of a web build with no threads.
//!
//! A file that makes one of them imports its trait under the `web-nothreads` feature.

use godot::classes::ResourceLoader;
use godot::classes::resource_loader::ThreadLoadStatus;
use godot::global::Error;
use godot::prelude::*;

pub trait SyncCallable {
    /// With one thread, an ordinary callable is never called from another.
    fn from_sync_fn<R: ToGodot>(
        name: impl Into<String>,
        function: impl FnMut(&[&Variant]) -> R + 'static,
    ) -> Callable {
        Callable::from_fn(name.into(), function)
    }
}

impl SyncCallable for Callable {}

/// The engine still has these methods, and does their work on the main thread.
pub trait ThreadedLoading {
    fn load_threaded_request(&mut self, path: &GString) -> Error;
    fn load_threaded_get_status(&mut self, path: &GString) -> ThreadLoadStatus;
    fn load_threaded_get(&mut self, path: &GString) -> Option<Gd<Resource>>;
}

impl ThreadedLoading for Gd<ResourceLoader> {
    fn load_threaded_request(&mut self, path: &GString) -> Error {
        let error = self.call("load_threaded_request", &[path.to_variant()]);
        error.try_to().unwrap_or(Error::FAILED)
    }

    fn load_threaded_get_status(&mut self, path: &GString) -> ThreadLoadStatus {
        let status = self.call("load_threaded_get_status", &[path.to_variant()]);
        status.try_to().unwrap_or(ThreadLoadStatus::FAILED)
    }

    fn load_threaded_get(&mut self, path: &GString) -> Option<Gd<Resource>> {
        self.call("load_threaded_get", &[path.to_variant()])
            .try_to()
            .ok()
    }
}
