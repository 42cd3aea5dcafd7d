//! The one-click set-ups. Each that changes the scene is one step in its undo history.

pub mod characters;
pub mod items;
mod mounts;

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::scene::{self, Mount};
use super::{item_preview, preview};
use crate::mount::query::setup;
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent, RiderComponent};

#[derive(Clone, Copy)]
pub enum Action {
    MakeMountable,
    MakeRider,
    MakeHolder,
    MakeItem,
    AddSeat,
    AddEntryPoint,
    Preview,
    PreviewItem,
}

/// A new node and the parent that it is for.
type Addition = (Gd<Node>, Gd<Node>);

impl Action {
    pub const ALL: [Self; 8] = [
        Self::MakeMountable,
        Self::MakeRider,
        Self::MakeHolder,
        Self::MakeItem,
        Self::AddSeat,
        Self::AddEntryPoint,
        Self::Preview,
        Self::PreviewItem,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::MakeMountable => "Make Mountable",
            Self::MakeRider => "Make Rider",
            Self::MakeHolder => "Make Holder",
            Self::MakeItem => "Make Item",
            Self::PreviewItem => "Preview Item",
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
            Self::MakeHolder => "Select a Node3D that has no HeldItemComponent yet.",
            Self::MakeItem => "Select a mesh, or a model that is no character or mount.",
            Self::PreviewItem => "Select a character or a HeldItemComponent that has an item.",
            Self::AddSeat | Self::Preview => "Select a mount or a part of one.",
            Self::AddEntryPoint => "Select a MountSeat3D.",
        }
    }

    pub fn icon_name(self) -> &'static str {
        match self {
            Self::Preview | Self::PreviewItem => "Play",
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
                Self::MakeHolder => could_act && scene::holder_of(node).is_none(),
                Self::MakeItem => could_act && items::is_model(node),
                Self::PreviewItem => scene::item_of(node).is_some(),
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
            Self::MakeMountable => mounts::make_mountable,
            Self::MakeRider => characters::make_rider,
            Self::MakeHolder => characters::make_holder,
            Self::AddSeat => mounts::add_seat,
            Self::AddEntryPoint => mounts::add_entry_point,
            Self::MakeItem => return targets.iter().for_each(items::make_from_node),
            Self::PreviewItem => {
                return targets
                    .iter()
                    .filter_map(scene::item_of)
                    .for_each(item_preview::open);
            }
            Self::Preview => return preview::open(),
        };
        let additions: Vec<_> = targets.iter().filter_map(plan).flatten().collect();
        commit(self.label(), &additions);
        // A seat that was guessed from a model is best judged with someone in it.
        let is_guessed = |(node, _): &Addition| {
            node.is_class("MountSeat3D") && node.get("alignment").booleanize()
        };
        if matches!(self, Self::MakeMountable) && additions.iter().any(is_guessed) {
            preview::open();
        }
    }
}

fn named<T: Inherits<Node>>(node: Gd<T>, name: &str, parent: &Gd<Node>) -> Addition {
    let mut node: Gd<Node> = node.upcast();
    node.set_name(name);
    (node, parent.clone())
}

/// Selects the last node that is not inside another new one.
fn commit(label: &str, additions: &[Addition]) {
    let is_outermost = |(_, parent): &&Addition| parent.is_inside_tree();
    let mut editor = EditorInterface::singleton();
    let (Some(root), Some(mut history), Some(mut selection), Some((last, _))) = (
        scene::root(),
        editor.get_editor_undo_redo(),
        editor.get_selection(),
        additions.iter().rfind(is_outermost),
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
