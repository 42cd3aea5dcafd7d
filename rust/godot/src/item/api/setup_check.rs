//! Finds what would go wrong when a character is given its items.

use godot::prelude::*;

use crate::engine::node_ref::descendants;
use crate::item::control::HeldItem;
use crate::item::data::component::{HeldItemComponent, SECOND_COMPONENT};
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, OverlayMode};
use crate::item::display::fitting::Fitting;

/// The component's configs, each with the name of the property that holds it.
fn configs(component: &HeldItemComponent) -> Vec<(String, Gd<Config>)> {
    let single = [
        ("item", HeldItem::of_bound(component).item()),
        ("default_debug_item", component.default_debug_item.clone()),
    ];
    let listed = component
        .listed_items()
        .map(|(index, item)| (format!("equippable_items[{index}]"), item));
    single
        .into_iter()
        .filter_map(|(property, item)| Some((property.to_owned(), item?)))
        .chain(listed)
        .collect()
}

/// The problems of the off hand's item and the carried ones, which need no pose of their own.
fn second_item_problems(component: &HeldItemComponent) -> Vec<String> {
    let off = HeldItem::of_bound(component).off_hand_item();
    let off = off.map(|item| ("off_hand_item".to_owned(), item));
    let carried = component
        .carried()
        .map(|(index, item)| (format!("carried_items[{index}]"), item));
    let of_item = |(property, item): (String, Gd<Config>)| {
        let own = [item.bind().mesh_problems(), item.bind().handling_problems()].concat();
        own.into_iter()
            .map(move |problem| format!("In {property}: {problem}"))
    };
    off.into_iter().chain(carried).flat_map(of_item).collect()
}

/// Waits for `_ready`, since a scene that is being loaded may not have its model yet.
pub fn warn_of_bone_map(component: &Gd<HeldItemComponent>) {
    if component.is_instance_valid()
        && component.is_node_ready()
        && component.bind().bone_map.is_some()
    {
        let setup = component.bind().setup();
        setup.rig.warn_of_bone_map(component, setup.body.skeleton);
    }
}

pub fn problems(component: &Gd<HeldItemComponent>) -> Vec<String> {
    let (items, setup) = (configs(&component.bind()), component.bind().setup());
    let mut problems = second_item_problems(&component.bind());
    let fitting = Fitting::new(&setup, &mut problems);
    let first = setup.body.actor.get().and_then(|actor| {
        descendants::<HeldItemComponent>(&actor)
            .find(|other| other.bind().actor().as_ref() == Some(&actor))
    });
    if first.is_some_and(|first| first != *component) {
        problems.push(SECOND_COMPONENT.into());
    }
    for (property, item) in items {
        let mut own = item.bind().mesh_problems();
        own.extend(item.bind().look().lens_problems());
        let has_no_pose =
            matches!(item.bind().overlay(), OverlayMode::Automatic(it) if it.has_no_pose());
        if fitting.is_some() || !has_no_pose {
            let problems = Config::validate_overlay(item.clone());
            own.extend(problems.as_slice().iter().map(GString::to_string));
        }
        if let (Some(fitting), OverlayMode::Automatic(overlay)) = (&fitting, item.bind().overlay())
        {
            let poses = overlay
                .poses
                .iter()
                .map(|pose| (format!("held_poses[{}].animation", pose.index), &pose.clip));
            for (field, source) in poses.chain([("fallback_animation".into(), &overlay.fallback)]) {
                let Some(source) = source else { continue };
                own.extend(
                    source
                        .find(&fitting.body)
                        .err()
                        .map(|problem| format!("{} {problem}.", source.field(&field))),
                );
            }
            if overlay.solve.problems().is_empty() {
                fitting.plan(&overlay.solve, &mut own);
            }
        }
        problems.extend(
            own.iter()
                .map(|problem| format!("In {property}: {problem}")),
        );
    }
    problems
}
