//! Tells which nodes are actors: the characters and mounts that the addon's components serve.
//!
//! It reads the scene and binds no component, so it works in the editor and inside a setter.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

/// Shared by all threads, since a scene may be instantiated on any of them.
static CHOICES: LazyLock<Mutex<Choices>> = LazyLock::new(Mutex::default);

/// The class of component that makes a node an actor.
#[derive(Clone, Copy, PartialEq)]
pub enum ActorKind {
    Rider,
    Mount,
    ItemHolder,
}

impl ActorKind {
    const ALL: [Self; 3] = [Self::Rider, Self::Mount, Self::ItemHolder];

    /// The kinds whose bodies and multiplayer authority are their own, wherever they are in the tree.
    pub const MOVING: [Self; 2] = [Self::Rider, Self::Mount];

    fn of(component: &Node) -> Option<Self> {
        let class = component.get_class();
        Self::ALL.into_iter().find(|kind| class == kind.class())
    }

    fn class(self) -> &'static str {
        match self {
            Self::Rider => "RiderComponent",
            Self::Mount => "MountableComponent",
            Self::ItemHolder => "HeldItemComponent",
        }
    }

    /// Riders and mounts are moved, so they must be 3D nodes.
    fn accepts(self, actor: &Node) -> bool {
        self == Self::ItemHolder || actor.is_class("Node3D")
    }
}

/// Whether any of the addon's components serves this node, as its child or through `actor`.
pub fn is_actor(node: &Gd<Node>) -> bool {
    is_actor_of_kind(node, &ActorKind::ALL)
}

/// Whether a component of one of these kinds serves this node.
pub fn is_actor_of_kind(node: &Gd<Node>, kinds: &[ActorKind]) -> bool {
    components_of(node).any(|(kind, _)| kinds.contains(&kind))
}

/// The components that serve this node. One that has left the node's tree does not count.
pub fn components_of(node: &Gd<Node>) -> impl Iterator<Item = (ActorKind, Gd<Node>)> {
    let with_kind = |component: Gd<Node>| Some((ActorKind::of(&component)?, component));
    let children = node.get_children();
    let by_default = (0..children.len())
        .filter_map(move |index| with_kind(children.get(index)?))
        .filter(|(_, child)| !choices().has_live_actor(child.instance_id()));
    let named_by = choices().components.get(&node.instance_id()).cloned();
    let by_choice = (named_by.into_iter().flatten())
        .filter_map(move |component| with_kind(Gd::try_from_instance_id(component).ok()?))
        .filter(|(_, component)| component.is_inside_tree() == node.is_inside_tree());
    (by_default.chain(by_choice)).filter(|(kind, _)| kind.accepts(node))
}

/// Each component calls this when its `actor` property is set, since the actor cannot find a
/// component that is elsewhere in the scene.
pub fn record_choice(component: InstanceId, actor: Option<InstanceId>) {
    let mut choices = choices();
    choices.remove(component);
    if let Some(actor) = actor {
        choices.sweep_if_due();
        choices.actors.insert(component, actor);
        choices.components.entry(actor).or_default().push(component);
    }
}

fn choices() -> MutexGuard<'static, Choices> {
    CHOICES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The `actor` properties that are set, in both directions.
#[derive(Default)]
struct Choices {
    actors: HashMap<InstanceId, InstanceId>,
    components: HashMap<InstanceId, Vec<InstanceId>>,
    sweep_at: usize,
}

impl Choices {
    fn has_live_actor(&self, component: InstanceId) -> bool {
        (self.actors.get(&component)).is_some_and(|actor| actor.lookup_validity())
    }

    fn remove(&mut self, component: InstanceId) {
        if let Some(actor) = self.actors.remove(&component)
            && let Some(components) = self.components.get_mut(&actor)
        {
            components.retain(|other| *other != component);
            if components.is_empty() {
                self.components.remove(&actor);
            }
        }
    }

    /// Forgets freed components each time that the table has doubled.
    fn sweep_if_due(&mut self) {
        if self.actors.len() >= self.sweep_at {
            let freed = self.actors.keys().filter(|id| !id.lookup_validity());
            for component in freed.copied().collect::<Vec<_>>() {
                self.remove(component);
            }
            self.sweep_at = 2 * self.actors.len() + 1;
        }
    }
}
