//! The one-click set-ups, each of which is one step in the scene's undo history.

use godot::classes::EditorInterface;
use godot::prelude::*;
use ride_and_wield_core::mount::exits;
use ride_and_wield_core::rigid::Rigid;

use super::preview;
use super::scene::{self, Mount};
use crate::engine::convert::{ToEngine, rigid};
use crate::engine::tags;
use crate::mount::query::{colliders, entry_points, setup};
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent, RiderComponent};

/// How far behind the last seat a new row starts, in metres.
const ROW: f32 = 0.9;
/// Two places nearer than this, in metres, count as one.
const ELBOW_ROOM: f32 = 0.3;

#[derive(Clone, Copy)]
pub enum Action {
    MakeMountable,
    MakeRider,
    AddSeat,
    AddEntryPoint,
    Preview,
}

/// A new node and the parent that it is for.
type Addition = (Gd<Node>, Gd<Node>);

impl Action {
    pub const ALL: [Self; 5] = [
        Self::MakeMountable,
        Self::MakeRider,
        Self::AddSeat,
        Self::AddEntryPoint,
        Self::Preview,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::MakeMountable => "Make Mountable",
            Self::MakeRider => "Make Rider",
            Self::AddSeat => "Add Seat",
            Self::AddEntryPoint => "Add Entry Point",
            Self::Preview => "Preview Transitions",
        }
    }

    /// What to select for it, for when it is greyed out.
    pub fn needs(self) -> &'static str {
        match self {
            Self::MakeMountable => "Select a Node3D that is not a mount yet.",
            Self::MakeRider => "Select a Node3D that is not a rider yet.",
            Self::AddSeat | Self::Preview => "Select a mount or a part of one.",
            Self::AddEntryPoint => "Select a MountSeat3D.",
        }
    }

    pub fn icon_name(self) -> &'static str {
        match self {
            Self::Preview => "Play",
            _ => "Add",
        }
    }

    pub fn applies_to(self, node: &Gd<Node>) -> bool {
        let could_act = node.is_class("Node3D")
            && !["MountSeat3D", "MountEntryPoint3D", "PoseLayer3D"]
                .iter()
                .any(|class| node.is_class(*class));
        node.is_inside_tree()
            && node.is_part_of_edited_scene()
            && match self {
                Self::MakeMountable => {
                    could_act && setup::component_of::<MountableComponent>(node).is_none()
                }
                Self::MakeRider => {
                    could_act && setup::component_of::<RiderComponent>(node).is_none()
                }
                Self::AddSeat | Self::Preview => Mount::around(node).is_some(),
                Self::AddEntryPoint => node.is_class("MountSeat3D"),
            }
    }

    pub fn run(self, nodes: &[Gd<Node>]) {
        let mut targets: Vec<Gd<Node>> = Vec::new();
        for node in nodes.iter().filter(|node| self.applies_to(node)) {
            let mount = Mount::around(node).filter(|_| matches!(self, Self::AddSeat));
            let target = mount.map_or(node.clone(), |mount| mount.actor.upcast());
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        let plan: fn(&Gd<Node>) -> Option<Vec<Addition>> = match self {
            Self::MakeMountable => make_mountable,
            Self::MakeRider => make_rider,
            Self::AddSeat => add_seat,
            Self::AddEntryPoint => add_entry_point,
            Self::Preview => return preview::open(),
        };
        let additions: Vec<_> = targets.iter().filter_map(plan).flatten().collect();
        commit(self.label(), &additions);
    }
}

fn named<T: Inherits<Node>>(node: Gd<T>, name: &str, parent: &Gd<Node>) -> Addition {
    let mut node: Gd<Node> = node.upcast();
    node.set_name(name);
    (node, parent.clone())
}

/// For a child of `parent` that is at full size however the parent is scaled.
fn local(parent: &Node3D, world_from_child: Rigid) -> Transform3D {
    let world_from_parent = parent.get_global_transform();
    match rigid(world_from_parent) {
        Some(_) => world_from_parent.affine_inverse() * world_from_child.to_engine(),
        None => Transform3D::IDENTITY,
    }
}

fn make_mountable(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let mut additions = vec![named(
        MountableComponent::new_alloc(),
        "MountableComponent",
        actor,
    )];
    let outer = Mount::around(actor).map(|mount| mount.component);
    let becomes_ours = |seat: Gd<Node>| setup::mountable_around(seat) == outer;
    if !scene::of_class(actor, "MountSeat3D")
        .into_iter()
        .any(becomes_ours)
    {
        additions.push(named(MountSeat3D::new_alloc(), "Seat", actor));
    }
    Some(additions)
}

fn make_rider(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let spatial = actor.clone().try_cast().ok()?;
    let mut rider = RiderComponent::new_alloc();
    rider.bind_mut().facing =
        setup::rig_facing(&spatial, None, &Default::default()).unwrap_or_default();
    Some(vec![named(rider, "RiderComponent", actor)])
}

/// Across from the last seat if that place is free, and else in a new row behind it.
fn add_seat(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let mount = Mount::around(actor)?;
    let mut seat = MountSeat3D::new_alloc();
    let place = || {
        let world_from_mount = rigid(mount.actor.get_global_transform())?;
        let places = mount.seats.iter().filter_map(entry_points::seat_pose);
        let places: Vec<_> = places
            .map(|seat| world_from_mount.inverse() * seat)
            .collect();
        let last = places.last()?;
        let across = last.position.with_x(-last.position.x);
        let is_free = places
            .iter()
            .all(|seat| seat.position.distance(across) > ELBOW_ROOM);
        let position = if is_free {
            across
        } else {
            across.with_z(across.z + ROW)
        };
        Some(local(
            &mount.actor,
            world_from_mount * Rigid::new(position, last.rotation),
        ))
    };
    seat.set_transform(place().unwrap_or_default());
    if let Some(last) = mount.seats.last() {
        for property in ["alignment", "posture", "custom_posture"] {
            seat.set(property, &last.get(property));
        }
    }
    Some(vec![named(seat, "Seat", actor)])
}

/// Where one would be assumed: on the nearer side of the mount that has none yet.
fn add_entry_point(node: &Gd<Node>) -> Option<Vec<Addition>> {
    let seat = node.clone().try_cast::<MountSeat3D>().ok()?;
    let world_from_seat = entry_points::seat_pose(&seat)?;
    let actor = Mount::around(node).map_or(seat.clone().upcast(), |mount| mount.actor);
    let bounds = colliders::bounds_in(world_from_seat, &actor);
    let existing = entry_points::nodes_of(&seat);
    let side = |place: glam::Vec3| exits::side_of(place);
    let is_taken = |place: &Rigid| {
        existing
            .iter()
            .filter(|entry| entry.is_inside_tree())
            .any(|entry| {
                rigid(entry.get_global_transform()).is_some_and(|entry| {
                    side(world_from_seat.inverse() * entry.position) == side(place.position)
                })
            })
    };
    let mut places = exits::assumed_entries(bounds, scene::RIDER_RADIUS);
    places.sort_by_key(|place| (is_taken(place), (place.position.x.abs() * 100.0) as i64));
    let mut entry = MountEntryPoint3D::new_alloc();
    entry.set_transform(local(&seat, world_from_seat * places[0]));
    let name = format!("{}Entry", tags::short(side(places[0].position)));
    Some(vec![named(entry, &name, node)])
}

fn commit(label: &str, additions: &[Addition]) {
    let mut editor = EditorInterface::singleton();
    let (Some(root), Some(mut history), Some(mut selection), Some((last, _))) = (
        scene::root(),
        editor.get_editor_undo_redo(),
        editor.get_selection(),
        additions.last(),
    ) else {
        return additions.iter().for_each(|(node, _)| node.clone().free());
    };
    history.create_action_ex(label).custom_context(&root).done();
    for (node, parent) in additions {
        history.add_do_method(parent, "add_child", vslice![*node, true]);
        history.add_do_method(node, "set_owner", vslice![root]);
        history.add_do_reference(node);
        // A seat that lists its entry points ignores its other children.
        if let Some((before, after)) = entry_lists(parent, node) {
            history.add_do_property(parent, "entry_points", &after);
            history.add_undo_property(parent, "entry_points", &before);
        }
        history.add_undo_method(parent, "remove_child", vslice![*node]);
    }
    history.commit_action();
    selection.clear();
    selection.add_node(last);
    editor.edit_node(last);
}

fn entry_lists(seat: &Gd<Node>, entry: &Gd<Node>) -> Option<(Variant, Variant)> {
    let seat = seat.clone().try_cast::<MountSeat3D>().ok()?;
    let before = seat.bind().entry_points.duplicate_shallow();
    crate::engine::node_ref::filled_slots(&before).next()?;
    let mut after = before.duplicate_shallow();
    after.push(&entry.clone().try_cast::<MountEntryPoint3D>().ok()?);
    Some((before.to_variant(), after.to_variant()))
}
