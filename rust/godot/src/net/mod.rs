//! Multiplayer over Godot's high-level API: a session for each `MultiplayerAPI` that has our nodes.
//!
//! `mounts` and `item_listener` listen for changes and turn them into reports. Reports are
//! queued, and sessions work through them when a packet arrives, in each tick and after each frame.
//! What a script has changed is also sent at once, which keeps it in order with the game's RPCs.

mod aims;
mod authority;
mod branches;
mod client_host;
pub mod frame;
mod host;
mod hub;
pub mod item_listener;
mod items;
mod last_values;
mod late_join;
mod members;
pub mod mounts;
mod players;
mod presentation;
mod resource_class;
mod server_host;
mod session;
mod settings;
mod visibility;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId, SeatId};
use ride_and_wield_core::net::{Change, Cue, Handle, Peer, Request};
use session::{Report, Session};

use crate::engine::node_ref::NodeRef;
use crate::engine::peer::Role;
use crate::mount::control::command::command;

#[derive(Default)]
struct Net {
    sessions: Vec<Rc<Session>>,
    unprobed: Vec<Handle>,
    items: items::Components,
    loans: authority::Loans,
    last_values: last_values::Records,
    walk: branches::Walk,
    /// For each rider of a client, the actor that its last get-in named, for when the server refuses it.
    asked_mounts: HashMap<RiderId, NodeRef<Node>>,
    /// Held-item components that a session has taken in during this frame, knowing nothing of their aim.
    admitted_items: Vec<i64>,
    /// The riders that have a `player_key`.
    players: BTreeSet<RiderId>,
}

thread_local! {
    static NET: RefCell<Net> = RefCell::default();
}

/// The closure must not reach user code.
fn with_net<R>(work: impl FnOnce(&mut Net) -> R) -> R {
    NET.with_borrow_mut(work)
}

pub fn shut_down() {
    drop(NET.take());
}

fn each_session(work: impl Fn(&Rc<Session>)) {
    let mut index = 0;
    while let Some(session) = with_net(|net| net.sessions.get(index).cloned()) {
        work(&session);
        index += 1;
    }
}

fn session_of(node: &Gd<Node>) -> Option<Rc<Session>> {
    let api = node.is_inside_tree().then(|| node.get_multiplayer())??;
    let known = with_net(|net| {
        net.sessions
            .iter()
            .find(|session| session.serves(&api))
            .cloned()
    });
    Some(known.unwrap_or_else(|| {
        let session = Rc::new(Session::new(&api, node));
        with_net(|net| net.sessions.push(session.clone()));
        // Its nodes may have been another session's until now.
        each_session(|session| session.regroup());
        session
    }))
}

/// With physics on its own thread, requests can be checked only in the tick.
pub fn answer_requests() {
    each_session(|session| session.pump());
}

/// Brings the node's session up to date, since a lobby may have just set its peer.
pub fn catch_up(node: &Gd<Node>) {
    session_of(node).inspect(|session| session.rebind());
}

/// The node has entered the tree, or its path has changed.
pub fn appeared(handle: Handle) {
    let node = members::node_of(handle).filter(|_| members::is_replicated(&handle));
    let Some(home) = node.and_then(|node| session_of(&node)) else {
        return;
    };
    each_session(|session| {
        if Rc::ptr_eq(session, &home) {
            session.admit(handle)
        } else {
            session.dismiss(handle)
        }
    });
}

pub fn removed(handle: Handle) {
    if let Handle::Mount(mount) = handle {
        authority::lend(mount, None);
    }
    each_session(|session| session.dismiss(handle));
}

/// A replicated setting has changed.
pub fn changed(handle: Handle) {
    report(handle, |role| {
        (role == Role::Server).then_some(Report::Change(Change::Settings(handle)))
    });
    send_early(handle);
}

/// The driver has changed, or whether drivers get authority.
pub fn driver_changed(mount: MountId) {
    report(Handle::Mount(mount), |role| {
        (role == Role::Server).then(|| {
            authority::follow_driver(mount);
            Report::Change(Change::Settings(Handle::Mount(mount)))
        })
    });
}

/// This peer has acted on a request. On a client, that was a prediction.
pub fn requested(subject: Handle, request: impl Fn() -> Request<SeatId>) {
    report(subject, |role| {
        matches!(role, Role::Client(_)).then(|| Report::Prediction(subject, request()))
    });
    send_early(subject);
}

/// This peer has played a cue. A client sends it only for a character that is its own.
pub fn cued(subject: Handle, cue: &Cue, is_own: bool) {
    report(subject, |role| {
        (role == Role::Server || is_own).then(|| Report::Change(Change::Cue(subject, cue.clone())))
    });
    send_early(subject);
}

fn is_online(handle: Handle) -> bool {
    with_net(|net| net.sessions.iter().any(|it| it.has_member(handle)))
}

/// Sends what has been reported so far in this node's session.
fn send_early(handle: Handle) {
    each_session(|session| {
        if session.has_member(handle) {
            session.send_early();
        }
    });
}

fn report(handle: Handle, make: impl Fn(Role) -> Option<Report>) {
    each_session(|session| {
        if let Some(report) = session
            .has_member(handle)
            .then(|| make(session.role()))
            .flatten()
        {
            session.queue(report);
        }
    });
}

fn deliver(hub: NodeRef<Node>, sender: Peer, packet: Vec<u8>) {
    if let Some(session) = hub.get().and_then(|hub| session_of(&hub)) {
        session.rebind();
        command(|| session.receive(sender, packet));
    }
}
