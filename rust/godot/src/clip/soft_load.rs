//! Loads clips that are named by path, in the background, and keeps them while a node needs them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::classes::{Engine, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::animation_set::MountAnimationSet;
use super::default_set;

thread_local! {
    static REQUESTED: RefCell<HashMap<String, Weak<Request>>> = RefCell::default();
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
        let request = is_started.then(|| {
            Rc::new(Self {
                path: path.clone(),
                result: OnceCell::new(),
            })
        })?;
        REQUESTED.with_borrow_mut(|requested| {
            requested.retain(|_, request| request.strong_count() > 0);
            requested.insert(path.to_string(), Rc::downgrade(&request));
        });
        Some(request)
    }

    fn known(path: &GString) -> Option<Rc<Self>> {
        REQUESTED.with_borrow(|requested| requested.get(&path.to_string())?.upgrade())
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

/// Keeps the files of one node's sets loaded.
#[derive(Default)]
pub struct Preloaded(Vec<Rc<Request>>);

impl Preloaded {
    /// Starts loading the clips that `set` names by path, if the node is in a running game.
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
                self.0.extend(Request::shared(&entry.animation_path));
            }
        }
    }

    /// Loads the project's default set, and starts loading its clips.
    pub fn add_project_default(&mut self, node: &Node) {
        if !is_in_game(node) {
            return;
        }
        self.0.extend(Request::shared(&default_set::path()));
        if let Ok(Some(set)) = default_set::load() {
            self.add(&set);
        }
    }
}

fn is_in_game(node: &Node) -> bool {
    node.is_inside_tree() && !Engine::singleton().is_editor_hint()
}

fn exists(path: &GString) -> bool {
    !path.is_empty() && ResourceLoader::singleton().exists(path)
}

pub fn load(path: &GString) -> Option<Gd<Resource>> {
    match Request::known(path) {
        Some(request) => request.wait(),
        None => exists(path).then(|| ResourceLoader::singleton().load(path))?,
    }
}
