//! Calls a clip's method keys. A tree that seeks would repeat the key before the time that it
//! seeks to, and skip the others up to there.

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, Engine};
use godot::prelude::*;
use ride_and_wield_core::pose::{Repeat, keys_between};

use super::body::node_part;
use super::tracks::is_notify;
use crate::engine::node_ref::{NodeRef, object_in};

struct Call {
    path: NodePath,
    method: StringName,
    arguments: Vec<Variant>,
}

/// The keys of all of a clip's method tracks, apart from its notifies, in order of time.
#[derive(Default)]
pub struct MethodKeys(Vec<(f64, Call)>);

impl MethodKeys {
    pub fn add_track(&mut self, clip: &Animation, track: i32) {
        for key in (0..clip.track_get_key_count(track)).filter(|key| !is_notify(clip, track, *key))
        {
            let call = Call {
                path: clip.track_get_path(track),
                method: clip.method_track_get_name(track, key),
                arguments: (clip.method_track_get_params(track, key).iter_shared()).collect(),
            };
            self.0.push((clip.track_get_key_time(track, key), call));
        }
        self.0.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Calls the keys from `from` up to but not including `to`, deferred as a mixer does.
    pub fn call(&self, root: NodeRef<Node>, length: f64, mode: LoopMode, from: f64, to: f64) {
        let repeat = match mode {
            LoopMode::LINEAR => Repeat::Loop,
            LoopMode::PINGPONG => Repeat::PingPong,
            _ => Repeat::Never,
        };
        keys_between(&self.0, length, repeat, from..to, |call| {
            if let Some(mut target) = call.target(root)
                && !Engine::singleton().is_editor_hint()
            {
                target.call_deferred(&call.method, &call.arguments);
            }
        });
    }
}

impl Call {
    fn target(&self, root: NodeRef<Node>) -> Option<Gd<Object>> {
        let node = root.get()?.get_node_or_null(&node_part(&self.path))?;
        if self.path.get_subname_count() == 0 {
            return Some(node.upcast());
        }
        let property = format!(":{}", self.path.get_concatenated_subnames());
        object_in(&node.get_indexed(&NodePath::from(&property)))
    }
}
