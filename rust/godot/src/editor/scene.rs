//! Questions about the scene that is open in the editor, whose nodes are not registered with any `World`.

use godot::classes::EditorInterface;
use godot::prelude::*;
use ride_and_wield_core::mount::roles_at_ready;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::{Tag, builtin};

use crate::engine::convert::rigid;
use crate::engine::node_ref::{descendants, object_in};
use crate::engine::tags;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::query::entry_points::{self, EntryPoint};
use crate::mount::query::setup;
use crate::mount::{MountSeat3D, MountableComponent};
use crate::pose::rig_settings::is_mirrored;

/// The size of rider for which assumed entry points are shown, in metres.
pub const RIDER_RADIUS: f32 = 0.4;

const NODE_CLASSES: [&str; 7] = [
    "MountableComponent",
    "MountSeat3D",
    "MountEntryPoint3D",
    "RiderComponent",
    "PoseLayer3D",
    "HeldItemComponent",
    "FirstPersonCameraComponent",
];

pub fn root() -> Option<Gd<Node>> {
    let root = EditorInterface::singleton().get_edited_scene_root();
    root.filter(|root| root.is_inside_tree())
}

/// `top` and the nodes beneath it that are of a class.
pub fn of_class(top: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
    let beneath = top.find_children_ex("*").type_(class).owned(false).done();
    let own = top.is_class(class).then(|| top.clone());
    own.into_iter().chain(beneath.iter_shared()).collect()
}

/// The open scene's nodes of one class, in tree order.
pub fn all<T: Inherits<Node>>() -> Vec<Gd<T>> {
    let found = root().map(|root| of_class(&root, &T::class_id().to_string()));
    let nodes = found.into_iter().flatten();
    nodes.filter_map(|node| node.try_cast().ok()).collect()
}

pub fn addon_nodes(top: &Gd<Node>) -> Vec<Gd<Node>> {
    let each_class = NODE_CLASSES.iter();
    each_class.flat_map(|class| of_class(top, class)).collect()
}

pub fn selected() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    let nodes = selection.map(|selection| selection.get_selected_nodes());
    let nodes = nodes.unwrap_or_default();
    nodes
        .iter_shared()
        .filter(|node| node.is_inside_tree())
        .collect()
}

/// An object that a property holds.
pub fn held_by<T: GodotClass>(object: &Object, property: &str) -> Option<Gd<T>> {
    object_in(&object.get(property))
}

/// Whether a scene's file comes from an importer, and so cannot be edited.
pub fn is_imported(path: &GString) -> bool {
    !["", "tscn", "scn"].contains(&path.get_extension().to_string().as_str())
}

/// The node itself, or the component beneath it that it is the actor or the parent of.
pub fn holder_of(node: &Gd<Node>) -> Option<Gd<HeldItemComponent>> {
    let serves = |held: &Gd<HeldItemComponent>| {
        [held.bind().actor(), held.get_parent()].contains(&Some(node.clone()))
    };
    node.clone()
        .try_cast()
        .ok()
        .or_else(|| descendants(node).find(serves))
}

/// The item that a character holds, or else the first that it may equip or carries.
pub fn item_of(node: &Gd<Node>) -> Option<Gd<Config>> {
    let held = holder_of(node)?;
    let listed = held
        .bind()
        .listed_items()
        .chain(held.bind().carried())
        .next();
    held_by(&held, "item").or(listed.map(|(_, item)| item))
}

/// Where a seat's hand and foot targets are, in the order of `Extremity::ALL`. The sides are
/// exchanged if only one of the seat and the rider is mirrored.
pub fn limb_targets(seat: &Gd<MountSeat3D>, is_rider_mirrored: bool) -> [Option<Rigid>; 4] {
    let mut named = seat.bind().limb_targets();
    if is_mirrored(seat) != is_rider_mirrored {
        named.swap(0, 1);
        named.swap(2, 3);
    }
    named.map(|(_, target)| rigid(target.in_tree()?.get_global_transform()))
}

/// A mount as it will be when the game starts.
pub struct Mount {
    pub component: Gd<MountableComponent>,
    pub actor: Gd<Node3D>,
    pub seats: Vec<Gd<MountSeat3D>>,
}

impl Mount {
    /// The mount that a node of the open scene is part of.
    pub fn around<T: Inherits<Node>>(node: &Gd<T>) -> Option<Self> {
        let node: Gd<Node> = node.clone().upcast();
        let own = node.clone().try_cast().ok();
        let component = own.or_else(|| setup::mountable_around(node))?;
        Some(Self {
            actor: setup::actor_of(&component).filter(|actor| actor.is_inside_tree())?,
            seats: setup::seats_of(&component),
            component,
        })
    }

    /// The role that the seat names, or that it will be given at ready.
    pub fn role(&self, seat: &Gd<MountSeat3D>) -> Tag {
        let named = |seat: &Gd<MountSeat3D>| tags::tag(&seat.bind().role);
        let is_linked = self.component.bind().linked_parent.get().is_some();
        let roles = roles_at_ready(&Vec::from_iter(self.seats.iter().map(named)), is_linked);
        let own = self
            .seats
            .iter()
            .zip(roles)
            .find(|(other, _)| *other == seat);
        own.map_or_else(|| builtin::ROLE_PASSENGER.clone(), |(_, role)| role)
    }

    /// With no radius, for a rider of [`RIDER_RADIUS`].
    pub fn entry_points(
        &self,
        seat: &Gd<MountSeat3D>,
        rider_radius: Option<f32>,
    ) -> Vec<EntryPoint> {
        entry_points::of_node(seat, rider_radius.unwrap_or(RIDER_RADIUS), || {
            Some((self.actor.clone(), self.seats.clone()))
        })
    }

    pub fn neighbours(&self, seat: &Gd<MountSeat3D>) -> impl Iterator<Item = &Gd<MountSeat3D>> {
        let others = self.seats.iter();
        others.filter(move |other| entry_points::are_connected(seat, other))
    }
}

/// The entry's own name, or else its clip's.
pub fn entry_title(entry: &Gd<MountAnimationEntry>) -> Option<GString> {
    let settings = entry.bind();
    let stem = |path: &GString| match path.contains("::") {
        true => GString::new(),
        false => path.get_file().get_basename(),
    };
    let clip = match &settings.animation {
        Some(clip) => [clip.get_name(), stem(&clip.get_path())],
        None => [
            GString::from(&settings.animation_name),
            stem(&settings.animation_path),
        ],
    };
    [entry.get_name()]
        .into_iter()
        .chain(clip)
        .find(|name| !name.is_empty())
}
