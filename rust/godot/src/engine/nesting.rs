//! Stops a scene that contains itself, such as an item whose model holds that same item.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

use super::actor::is_actor;
use super::node_ref::ancestors;
use super::report;

/// A script may make a new scene for each level, so that none repeats.
const MAX_DEPTH: usize = 6;

const CONTAINS_ITSELF: &str = "The scene of an item or a layer here contains itself, so its inner copies are left out. In that scene, clear the `item` or the `anim_layer` that leads back to it.";

thread_local! {
    /// The scene of each instance that has been admitted.
    static SCENES: RefCell<HashMap<InstanceId, InstanceId>> = RefCell::default();
}

/// Whether `instance`, which was made from `scene`, may be added under `parent`. If not, it warns.
pub fn admit(instance: &Gd<Node>, scene: &Gd<PackedScene>, parent: Gd<Node>) -> bool {
    let scene = scene.instance_id();
    let with_scene = |node: Gd<Node>| {
        SCENES.with_borrow(|scenes| Some((*scenes.get(&node.instance_id())?, node)))
    };
    let outer: Vec<_> = ancestors(parent).filter_map(with_scene).collect();
    let is_endless = outer.len() >= MAX_DEPTH || outer.iter().any(|(other, _)| *other == scene);
    if let Some((_, outermost)) = outer.last().filter(|_| is_endless) {
        // The warning names the actor, so that an item's two models give one between them.
        let actor = ancestors(outermost.clone()).skip(1).find(is_actor);
        report::warn_once(actor.as_ref().unwrap_or(outermost), CONTAINS_ITSELF);
        return false;
    }
    SCENES.with_borrow_mut(|scenes| {
        if scenes.len() == scenes.capacity() {
            scenes.retain(|instance, _| instance.lookup_validity());
            scenes.reserve(scenes.len());
        }
        scenes.insert(instance.instance_id(), scene);
    });
    true
}
