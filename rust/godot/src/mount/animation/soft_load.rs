//! Loads clips that are named by path, in the background, and keeps them while a node needs them.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::resource_loader::ThreadLoadStatus;
use godot::classes::{Engine, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::{default_set, prepare};
use crate::engine::WeakCache;
use crate::mount::data::animation_set::MountAnimationSet;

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

/// Keeps the clips of one node's sets loaded and prepared.
#[derive(Default)]
pub struct Preloaded(Box<[Rc<dyn Any>]>);

impl Preloaded {
    /// Starts loading and preparing the clips of `set`, if the node is in a running game.
    pub fn for_node(node: &Node, set: Option<&Gd<MountAnimationSet>>) -> Self {
        let mut preloaded = Self::default();
        if let Some(set) = set.filter(|_| is_in_game(node)) {
            preloaded.add(set);
        }
        preloaded
    }

    fn add(&mut self, set: &Gd<MountAnimationSet>) {
        let entries = set.bind().filled_entries();
        for (_, entry) in entries {
            let entry = entry.bind();
            if entry.animation.is_none() {
                self.request(&entry.animation_path);
            }
        }
        self.keep(prepare::prepared_set_of(set));
    }

    /// Starts loading and preparing the project's default set too.
    pub fn add_project_default(&mut self, node: &Node) {
        if !is_in_game(node) {
            return;
        }
        self.request(&default_set::path());
        if let Ok(Some(set)) = default_set::load() {
            self.add(&set);
        }
    }

    fn request(&mut self, path: &GString) {
        if let Some(request) = Request::shared(path) {
            self.keep(request);
        }
    }

    fn keep(&mut self, shared: Rc<dyn Any>) {
        let kept = std::mem::take(&mut self.0).into_iter();
        self.0 = kept.chain([shared]).collect();
    }
}

fn is_in_game(node: &Node) -> bool {
    node.is_inside_tree() && !Engine::singleton().is_editor_hint()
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
