//! What the network code does after every frame.

use godot::classes::Engine;
use godot::prelude::*;

use super::{aims, catch_up, each_session, members, session_of, visibility, with_net};
use crate::engine::peer::Role;

/// How many nodes are asked for their `MultiplayerAPI` in a frame. `SceneTree.set_multiplayer`
/// tells nobody, and asking them all would give idle nodes a cost.
const PROBES_PER_FRAME: usize = 4;
/// The same while no session has a peer, which is all the time in a single-player game.
const PROBES_WHILE_OFFLINE: usize = 1;

/// Sends what the frame did, within that frame.
pub fn end() {
    let engine = Engine::singleton();
    let tree = engine
        .get_main_loop()
        .and_then(|main| main.try_cast::<SceneTree>().ok());
    let Some(root) = tree
        .filter(|_| !engine.is_editor_hint())
        .and_then(|tree| tree.get_root())
    else {
        return;
    };
    // Even with none of our nodes yet, a server must be there to hear a client's greeting.
    session_of(&root.clone().upcast());
    let has_peer = || with_net(|net| net.sessions.iter().any(|it| it.role() != Role::Offline));
    let probes = if has_peer() {
        PROBES_PER_FRAME
    } else {
        PROBES_WHILE_OFFLINE
    };
    for _ in 0..probes {
        if let Some(node) = members::next_to_probe().and_then(members::node_of) {
            session_of(&node);
            visibility::look_again(&node);
        }
    }
    let mut walk = with_net(|net| std::mem::take(&mut net.walk));
    walk.advance(&root.clone().upcast(), PROBES_PER_FRAME, catch_up);
    with_net(|net| net.walk = walk);
    // Time-outs and rate limits run in real time, but by the engine's steps, which tests can fix.
    let scale = engine.get_time_scale();
    let seconds = if scale > 0.0 {
        root.get_process_delta_time() / scale
    } else {
        1.0 / engine.get_frames_per_second().max(60.0)
    };
    if has_peer() {
        visibility::look_at_a_lent_mount();
        aims::end_frame(seconds as f32);
    }
    each_session(|session| session.end_frame(seconds as f32));
    with_net(|net| net.sessions.retain(|session| session.is_alive()));
}
