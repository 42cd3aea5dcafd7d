//! Finds, in the editor, what would go wrong when a character is given its items.

use godot::prelude::*;

use super::config::item::{NativeFirstPersonItemConfig as Config, OverlayMode};
use super::fit::{Fit, Setup};

/// `items` are configs with the names of the properties that hold them.
pub fn problems(setup: &Setup, items: Vec<(String, Gd<Config>)>) -> Vec<String> {
    let mut problems = Vec::new();
    let fit = Fit::new(setup, &mut problems);
    for (property, item) in items {
        let mut own = item.bind().mesh_problems();
        own.extend(item.bind().look().lens_problems());
        own.extend(
            Config::validate_overlay(item.clone())
                .as_slice()
                .iter()
                .map(GString::to_string),
        );
        if let (Some(fit), OverlayMode::Automatic(overlay)) = (&fit, item.bind().overlay()) {
            let poses = overlay
                .poses
                .iter()
                .map(|pose| (format!("held_poses[{}].animation", pose.index), &pose.clip));
            for (field, source) in poses.chain([("fallback_animation".into(), &overlay.fallback)]) {
                let Some(source) = source else { continue };
                own.extend(
                    source
                        .find(&fit.body)
                        .err()
                        .map(|problem| format!("{} {problem}.", source.field(&field))),
                );
            }
            if overlay.solve.problems().is_empty() {
                fit.plan(&overlay.solve, &mut own);
            }
        }
        problems.extend(
            own.iter()
                .map(|problem| format!("In {property}: {problem}")),
        );
    }
    problems
}
