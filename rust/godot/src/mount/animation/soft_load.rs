//! Loads clips that are named by path, in the background, and keeps them while a node needs them.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::ResourceLoader;
use godot::classes::resource_loader::ThreadLoadStatus;
use godot::global::Error;
use godot::prelude::*;

use crate::engine::WeakCache;
#[cfg(feature = "web-nothreads")]
use crate::engine::no_threads::ThreadedLoading;

thread_local! {
    static REQUESTED: WeakCache<String, Request> = WeakCache::default();
}

/// One threaded load, shared by every node that wants the file.
struct Request {
    path: GString,
    result: OnceCell<Option<Gd<Resource>>>,
}

impl Request {
    fn shared(path: &GString) -> Option<Rc<Self>> {
        if let Some(known) = Self::known(path) {
            return Some(known);
        }
        let is_started =
            exists(path) && ResourceLoader::singleton().load_threaded_request(path) == Error::OK;
        is_started.then(|| {
            let request = Self {
                path: path.clone(),
                result: OnceCell::new(),
            };
            REQUESTED.with(|requested| requested.insert(path.to_string(), request))
        })
    }

    fn known(path: &GString) -> Option<Rc<Self>> {
        REQUESTED.with(|requested| requested.get(&path.to_string()))
    }

    /// Waits for the file if it is still loading: a transition's timing cannot do without it.
    fn wait(&self) -> Option<Gd<Resource>> {
        if let Some(result) = self.result.get() {
            return result.clone();
        }
        let loaded = ResourceLoader::singleton().load_threaded_get(&self.path);
        self.result.get_or_init(|| loaded).clone()
    }
}

impl Drop for Request {
    /// The engine holds on to a threaded load until its result is collected.
    fn drop(&mut self) {
        self.wait();
    }
}

/// Starts loading the file in the background. It stays loaded while the result is kept.
pub fn start(path: &GString) -> Option<Rc<dyn Any>> {
    Some(Request::shared(path)?)
}

fn exists(path: &GString) -> bool {
    !path.is_empty() && ResourceLoader::singleton().exists(path)
}

/// Whether `load` would have to wait for a background load.
pub fn is_loading(path: &GString) -> bool {
    Request::known(path).is_some_and(|request| request.result.get().is_none())
        && ResourceLoader::singleton().load_threaded_get_status(path)
            == ThreadLoadStatus::IN_PROGRESS
}

pub fn load(path: &GString) -> Option<Gd<Resource>> {
    match Request::known(path) {
        Some(request) => request.wait(),
        None => exists(path).then(|| ResourceLoader::singleton().load(path))?,
    }
}
