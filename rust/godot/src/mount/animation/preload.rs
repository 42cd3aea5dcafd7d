//! Starts loading and preparing the clips of a node's animation set, if the node is in a running game.

use std::any::Any;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use super::{default_set, prepare, soft_load};
use crate::mount::data::animation_set::MountAnimationSet;
use crate::mount::data::preloaded::Preloaded;

pub fn for_node(node: &Node, set: Option<&Gd<MountAnimationSet>>) -> Preloaded {
    let mut preloaded = Preloaded::default();
    if let Some(set) = set.filter(|_| is_in_game(node)) {
        add_set(&mut preloaded, set);
    }
    preloaded
}

/// A rider also needs the project's default set.
pub fn for_rider(node: &Node, set: Option<&Gd<MountAnimationSet>>) -> Preloaded {
    let mut preloaded = for_node(node, set);
    if is_in_game(node) {
        preloaded.keep(soft_load::start(&default_set::path()));
        if let Ok(Some(set)) = default_set::load() {
            add_set(&mut preloaded, &set);
        }
    }
    preloaded
}

fn add_set(preloaded: &mut Preloaded, set: &Gd<MountAnimationSet>) {
    let entries = set.bind().filled_entries();
    for (_, entry) in entries {
        let entry = entry.bind();
        if entry.animation.is_none() {
            preloaded.keep(soft_load::start(&entry.animation_path));
        }
    }
    preloaded.keep([prepare::prepared_set_of(set) as Rc<dyn Any>]);
}

fn is_in_game(node: &Node) -> bool {
    node.is_inside_tree() && !Engine::singleton().is_editor_hint()
}
