//! Shows each edit of the tuning node's previews at once, in the running game.
//!
//! The editor does this and not the node, because a script's edit must still wait for
//! `apply_preview_to_presentation`.

use godot::builtin::AnyArray;
use godot::prelude::*;

use crate::editor::signals::connect;

/// The editor sends what this signal carries to the game, for an edit and for its undo.
const EDITED: &str = "values_edited";
const IS_WATCHED: &str = "_ride_and_wield_live_tuning";

/// `remote` is the editor's stand-in for the tuning node.
pub fn watch(remote: &mut Gd<Object>) {
    if remote.has_meta(IS_WATCHED) || !remote.has_signal(EDITED) {
        return;
    }
    remote.set_meta(IS_WATCHED, &true.to_variant());
    let id = remote.instance_id();
    let apply = Callable::from_fn("apply_previews", move |arguments| {
        if let ([property, values, ..], Ok(mut remote)) =
            (arguments, Gd::<Object>::try_from_instance_id(id))
            && property.to_string().starts_with("preview_")
        {
            // A copy keeps the dictionary's types. Its keys are the ids of the game's nodes.
            let ticks = values.call("duplicate", &[]);
            let nodes = values.call("keys", &[]).try_to::<AnyArray>();
            for node in nodes.iter().flat_map(|nodes| nodes.iter_shared()) {
                ticks.call("set", vslice![node, true]);
            }
            // Not through `set`, which would add a step to the undo history.
            remote.emit_signal(EDITED, vslice!["apply_now", ticks, ""]);
        }
    });
    connect(remote, EDITED, &apply);
}
