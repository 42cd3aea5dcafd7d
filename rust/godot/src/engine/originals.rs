//! Keeps what the addon does to the game's nodes out of their copies.
//!
//! `duplicate()` and `PackedScene.pack()` read a node's properties and tell nobody. So a changed
//! node carries its original values as hidden metadata, which is copied with it, and a copy takes
//! them back as it enters the tree. A copy of a node that the addon added is freed then.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use godot::classes::Engine;
use godot::prelude::*;

/// The node's stamp, and then a property, its original value and the addon's for each change.
const CHANGES: &str = "_ride_and_wield_originals";
/// The stamp of a node that the addon added.
const ADDED: &str = "_ride_and_wield_added";

thread_local! {
    static WATCH: std::cell::RefCell<Option<Callable>> = const { std::cell::RefCell::new(None) };
}

struct Change {
    property: StringName,
    original: Variant,
    /// Nil for a value that the addon changes from frame to frame.
    ours: Variant,
}

impl Change {
    /// False once the game has set the property itself.
    fn is_in_force(&self, node: &Node) -> bool {
        self.ours.is_nil() || node.get(&self.property) == self.ours
    }
}

/// Tells a node from its copies. Instance ids repeat from run to run, and a copy may be in a file.
fn stamp(node: &Gd<Node>) -> Variant {
    // The remote inspector shows it, and warns about an integer that a float cannot hold.
    static RUN: LazyLock<i64> = LazyLock::new(|| (RandomState::new().hash_one(0) >> 12) as i64);
    (node.instance_id().to_i64() ^ *RUN).to_variant()
}

fn stored(node: &Gd<Node>) -> Vec<Variant> {
    let stored = node.has_meta(CHANGES).then(|| node.get_meta(CHANGES));
    let stored = stored.and_then(|stored| stored.try_to::<VarArray>().ok());
    stored.map_or_else(Vec::new, |stored| stored.iter_shared().collect())
}

fn read(node: &Gd<Node>) -> Vec<Change> {
    let stored = stored(node);
    let change = |parts: &[Variant; 3]| {
        Some(Change {
            property: parts[0].try_to().ok()?,
            original: parts[1].clone(),
            ours: parts[2].clone(),
        })
    };
    let (changes, _) = stored.get(1..).unwrap_or_default().as_chunks();
    changes.iter().filter_map(change).collect()
}

/// Always stores a new array, since a copy may share the old one.
fn write(node: &mut Gd<Node>, changes: Vec<Change>) {
    if changes.is_empty() {
        return node.remove_meta(CHANGES);
    }
    let parts = |change: Change| [change.property.to_variant(), change.original, change.ours];
    let stored: VarArray = std::iter::once(stamp(node))
        .chain(changes.into_iter().flat_map(parts))
        .collect();
    node.set_meta(CHANGES, &stored.to_variant());
}

fn take(node: &mut Gd<Node>, property: &StringName) -> Option<Change> {
    let mut changes = read(node);
    let index = changes.iter().position(|it| it.property == *property)?;
    let change = changes.swap_remove(index);
    write(node, changes);
    Some(change)
}

/// Records a change that the caller makes itself. With a nil `ours`, any value counts as the addon's.
pub fn record<T: Inherits<Node>>(node: &Gd<T>, property: &str, original: Variant, ours: Variant) {
    let (mut node, property) = (node.clone().upcast(), StringName::from(property));
    let mut changes = read(&node);
    changes.retain(|change| change.property != property);
    if original != ours {
        changes.push(Change {
            property,
            original,
            ours,
        });
    }
    write(&mut node, changes);
}

/// Drops the record of a change, and leaves the property as it is.
pub fn forget<T: Inherits<Node>>(node: &Gd<T>, property: &str) {
    take(&mut node.clone().upcast(), &property.into());
}

/// Sets a property until [`give_back`]. A value that the game has set meanwhile becomes the original.
pub fn set<T: Inherits<Node>>(node: &Gd<T>, property: &str, value: &Variant) {
    let mut node: Gd<Node> = node.clone().upcast();
    let original = original(&node, property);
    node.set(property, value);
    if node.is_instance_valid() {
        record(&node, property, original, node.get(property));
    }
}

/// The value that the property would have without the addon.
pub fn original<T: Inherits<Node>>(node: &Gd<T>, property: &str) -> Variant {
    let (node, property): (Gd<Node>, _) = (node.clone().upcast(), StringName::from(property));
    read(&node)
        .into_iter()
        .find(|change| change.property == property && change.is_in_force(&node))
        .map_or_else(|| node.get(&property), |change| change.original)
}

/// Restores the property, unless the game has set it since.
pub fn give_back<T: Inherits<Node>>(node: &Gd<T>, property: &str) {
    let mut node = node.clone().upcast();
    if let Some(change) = take(&mut node, &property.into()).filter(|it| it.is_in_force(&node)) {
        node.set(property, &change.original);
    }
}

/// Marks a node that the addon puts among the game's. Its copy would serve no component.
pub fn mark_added<T: Inherits<Node>>(node: &Gd<T>) {
    let mut node = node.clone().upcast();
    let stamp = stamp(&node);
    node.set_meta(ADDED, &stamp);
}

fn main_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Watches the whole tree, since a copy may be of a mesh or a door alone, with no component in it.
pub fn start() {
    let Some(mut tree) = main_tree().filter(|_| !Engine::singleton().is_editor_hint()) else {
        return;
    };
    let (changes, added) = (StringName::from(CHANGES), StringName::from(ADDED));
    let watch = Callable::from_fn("restore_copy", move |arguments| {
        let node = arguments.first().and_then(|node| node.try_to().ok());
        let Some(node): Option<Gd<Node>> = node else {
            return;
        };
        if node.has_meta(&added) && node.get_meta(&added) != stamp(&node) {
            discard_copy(node);
        } else if node.has_meta(&changes) && stored(&node).first() != Some(&stamp(&node)) {
            restore_copy(node);
        }
    });
    tree.connect("node_added", &watch);
    WATCH.set(Some(watch));
}

pub fn stop() {
    if let Some((watch, mut tree)) = WATCH.take().zip(main_tree()) {
        tree.disconnect("node_added", &watch);
    }
}

fn restore_copy(mut copy: Gd<Node>) {
    let changes = read(&copy);
    copy.remove_meta(CHANGES);
    for change in changes {
        if copy.is_instance_valid() && change.is_in_force(&copy) {
            copy.set(&change.property, &change.original);
        }
    }
}

/// Its parent is busy entering the tree, so until the end of the frame it can only step aside.
fn discard_copy(mut copy: Gd<Node>) {
    let name = format!("Discarded{}", copy.instance_id());
    copy.set_name(&name);
    copy.queue_free();
    if let Ok(mut copy) = copy.try_cast::<Node3D>() {
        copy.hide();
    }
}
