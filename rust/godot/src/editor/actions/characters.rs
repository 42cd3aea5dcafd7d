//! Make Rider and Make Holder, and giving an item to a character.

use godot::classes::{Camera3D, EditorInterface};
use godot::prelude::*;

use super::{Addition, commit, named};
use crate::editor::character::{self, Source};
use crate::editor::controls::{confirm, toast};
use crate::editor::{scene, undo};
use crate::engine::node_ref::descendants;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::pose::body::Body;
use crate::view::FirstPersonCameraComponent;

/// A camera this near to the head's joint is a first-person one, in metres.
const AT_THE_EYES: f32 = 0.45;

pub fn make_rider(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let rider = character::new_rider(&actor.clone().try_cast().ok()?);
    tell_unless_humanoid(actor);
    Some(vec![named(rider, "RiderComponent", actor)])
}

/// The `HeldItemComponent` comes last.
pub fn make_holder(actor: &Gd<Node>) -> Option<Vec<Addition>> {
    let facing = character::facing_of(&actor.clone().try_cast().ok()?);
    tell_unless_humanoid(actor);
    let mut additions = Vec::new();
    if let Some(camera) = camera_at_eyes(actor)
        && scene::of_class(actor, "FirstPersonCameraComponent").is_empty()
    {
        let mut view = FirstPersonCameraComponent::new_alloc();
        view.set("camera", &camera.to_variant());
        additions.push(named(view, "FirstPersonCameraComponent", actor));
    }
    let mut held = HeldItemComponent::new_alloc();
    held.set("facing", &facing.to_variant());
    held.set("replicate_presentation", &true.to_variant());
    additions.push(named(held, "HeldItemComponent", actor));
    Some(additions)
}

fn tell_unless_humanoid(actor: &Gd<Node>) {
    let name = actor.get_name().to_string();
    if let Some(problem) = character::humanoid_problem(&name, character::rig_of(actor).as_deref()) {
        toast(&problem);
    }
}

fn camera_at_eyes(actor: &Gd<Node>) -> Option<Gd<Camera3D>> {
    let head = character::head_of(&Body::find(actor, None, None), &*character::rig_of(actor)?)?;
    descendants::<Camera3D>(actor)
        .find(|camera| camera.get_global_position().distance_to(head) < AT_THE_EYES)
}

/// Whether [`give`] has a scene to change.
pub fn can_give(source: &Source) -> bool {
    match source {
        Source::Scene(scene) => !scene.is_built_in() && !scene::is_imported(&scene.get_path()),
        Source::Node(node) => node.in_tree().is_some(),
        Source::Dummy => false,
    }
}

/// Puts the item in the character's hand, and among those that it may equip and that it carries.
/// It takes the place of any other that is carried in its holster.
/// Opens the character's own scene if that is where its component is saved.
pub fn give(source: &Source, item: &Gd<Config>) -> Option<()> {
    let actor = editable(source)?;
    let label = "Give Item";
    let held = holder_in(&actor);
    let displaced = Vec::from_iter(held.iter().flat_map(|held| in_same_holster(held, item)));
    if let Some(held) = held {
        let changes = changes_to_give(&held.upcast(), item, &displaced);
        undo::commit(label, &scene::root()?.upcast(), &changes, false);
    } else {
        let additions = make_holder(&actor)?;
        changes_to_give(&additions.last()?.0, item, &[])
            .iter()
            .for_each(undo::Change::apply);
        commit(label, &additions);
    }
    let mut outcome = format!(
        "{} now starts with {} in hand.",
        actor.get_name(),
        title(item)
    );
    if !displaced.is_empty() {
        let names = Vec::from_iter(displaced.iter().map(title)).join(" and ");
        outcome += &format!(" It takes the holster of {names}, now left out of Carried Items.");
    }
    confirm(&outcome);
    Some(())
}

/// The other carried items that this one would lie over.
fn in_same_holster(held: &Gd<HeldItemComponent>, item: &Gd<Config>) -> Vec<Gd<Config>> {
    let holster = |item: &Gd<Config>| {
        item.bind()
            .has_holster()
            .then(|| item.bind().handling().holster)
    };
    let carried = held.bind().carried().map(|(_, other)| other);
    carried
        .filter(|other| {
            other != item && holster(other).is_some() && holster(other) == holster(item)
        })
        .collect()
}

fn title(item: &Gd<Config>) -> String {
    let names = [item.get_name(), item.get_path().get_file()];
    let name = names.iter().find(|name| !name.is_empty());
    name.map_or("an unnamed item".into(), GString::to_string)
}

fn holder_in(actor: &Gd<Node>) -> Option<Gd<HeldItemComponent>> {
    descendants(actor).next()
}

fn editable(source: &Source) -> Option<Gd<Node>> {
    let path = match source {
        Source::Scene(scene) => scene.get_path(),
        Source::Node(node) => {
            let (actor, root) = (node.in_tree()?, scene::root()?);
            let is_saved_here =
                |owner: &Gd<Node>| *owner == root || root.is_editable_instance(owner);
            match holder_in(&actor).and_then(|held| held.get_owner()) {
                Some(owner) if !is_saved_here(&owner) => owner.get_scene_file_path(),
                _ => return Some(actor),
            }
        }
        Source::Dummy => return None,
    };
    EditorInterface::singleton().open_scene_from_path(&path);
    scene::root().filter(|root| root.get_scene_file_path() == path)
}

fn changes_to_give(
    held: &Gd<Node>,
    item: &Gd<Config>,
    displaced: &[Gd<Config>],
) -> Vec<undo::Change> {
    let (value, has_holster) = (item.to_variant(), item.bind().has_holster());
    let mut changes = vec![undo::Change::new(held, "item", value.clone())];
    for (property, is_wanted, removed) in [
        ("equippable_items", true, &[][..]),
        ("carried_items", has_holster, displaced),
    ] {
        let list = held.get(property).call("duplicate", &[]);
        for other in removed {
            list.call("erase", &[other.to_variant()]);
        }
        if is_wanted && !list.call("has", vslice![value]).booleanize() {
            list.call("append", vslice![value]);
        }
        if list != held.get(property) {
            changes.push(undo::Change::new(held, property, list));
        }
    }
    changes
}
