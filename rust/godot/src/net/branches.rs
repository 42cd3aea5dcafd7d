//! Finds servers on branches that have none of our nodes yet, such as one that is still in its lobby.
//!
//! Such a server needs a hub, or each client's greeting is an engine error. Godot has no list of
//! the branches that `SceneTree.set_multiplayer` has made, so the tree is walked.

use godot::prelude::*;

use crate::engine::node_ref::NodeRef;
use crate::engine::peer::Role;

/// A depth-first walk that can be left and taken up again, whatever happens to the tree meanwhile.
#[derive(Default)]
pub struct Walk {
    /// Each node on the way down, with its `MultiplayerAPI` and the index of its next child.
    stack: Vec<(NodeRef<Node>, Option<InstanceId>, i32)>,
}

impl Walk {
    /// Takes at most this many steps, and stops at the end of the tree. The next call starts again.
    /// `found` gets the top of each branch that is a server.
    pub fn advance(&mut self, root: &Gd<Node>, steps: usize, found: fn(&Gd<Node>)) {
        if self.stack.is_empty() {
            self.stack.push((NodeRef::to(root), api_of(root), 0));
        }
        for _ in 0..steps {
            let Some((parent, parents_api, index)) = self.stack.last_mut() else {
                return;
            };
            let parent = parent.in_tree().filter(|it| *index < it.get_child_count());
            let Some(child) = parent.and_then(|it| it.get_child(*index)) else {
                self.stack.pop();
                continue;
            };
            *index += 1;
            let api = api_of(&child);
            let is_branch = api != *parents_api;
            self.stack.push((NodeRef::to(&child), api, 0));
            // A client's branch is left alone, since its server may not have the addon.
            if is_branch && Role::at(&child) == Role::Server {
                found(&child);
            }
        }
    }
}

fn api_of(node: &Node) -> Option<InstanceId> {
    Some(node.get_multiplayer()?.instance_id_unchecked())
}
