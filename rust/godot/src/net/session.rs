//! One `MultiplayerAPI`: which end of a game this peer is there, and the traffic of that end.

use std::cell::{Cell, RefCell};
use std::collections::{HashSet, VecDeque};

use godot::classes::{Engine, MultiplayerApi, SceneMultiplayer};
use godot::prelude::*;
use ride_and_wield_core::mount::{RiderId, SeatId};
use ride_and_wield_core::net::{Change, Client, Delivery, Handle, Peer, Request, SERVER, Server};

use super::branches::Walk;

use super::{authority, hub, items, members, with_net};
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::peer::{self, Role};
use crate::engine::{frame_hooks, settings};
use crate::mount::control::command::{change_for_network, command};
use crate::mount::ride::smoothing;
use crate::mount::state::signals;

/// Packets that may wait for a physics tick. The core's rate limit is far lower.
const MAX_WAITING_PACKETS: usize = 4096;

pub enum Report {
    Change(Change),
    Prediction(Handle, Request<SeatId>),
    Input(RiderId),
}

enum End {
    Offline,
    Server(Box<Server>),
    Client(Box<Client>),
}

/// Shared, with each part in its own cell: the end calls into the game, which reports back here.
pub struct Session {
    /// Held weakly, or a peer that the game has dropped would keep its port open.
    api: InstanceId,
    /// The top of the API's branch, which is the root unless the API has a `root_path`.
    branch: NodeRef<Node>,
    hub: Cell<NodeRef<Node>>,
    /// The role, and the peer object that it was taken with.
    binding: Cell<(Role, Option<InstanceId>)>,
    end: RefCell<End>,
    members: RefCell<HashSet<Handle>>,
    reports: RefCell<VecDeque<Report>>,
    inbox: RefCell<VecDeque<(Peer, Vec<u8>)>>,
    unspent_seconds: Cell<f32>,
    has_connected: Cell<bool>,
}

/// The scene, as this session sees it. It is the host of either end.
pub struct Game<'a> {
    pub session: &'a Session,
}

impl Session {
    pub fn new(api: &Gd<MultiplayerApi>, member: &Gd<Node>) -> Self {
        let above = ancestors(member.clone());
        let branch = above
            .take_while(|node| node.get_multiplayer().as_ref() == Some(api))
            .last();
        Self {
            api: api.instance_id(),
            branch: branch.into(),
            hub: Cell::default(),
            binding: Cell::new((Role::Offline, None)),
            end: RefCell::new(End::Offline),
            members: RefCell::default(),
            reports: RefCell::default(),
            inbox: RefCell::default(),
            unspent_seconds: Cell::new(0.0),
            has_connected: Cell::new(false),
        }
    }

    pub fn serves(&self, api: &Gd<MultiplayerApi>) -> bool {
        self.api == api.instance_id_unchecked()
    }

    pub fn is_alive(&self) -> bool {
        self.api.lookup_validity() || self.role() != Role::Offline
    }

    pub fn role(&self) -> Role {
        self.binding.get().0
    }

    fn api(&self) -> Option<Gd<MultiplayerApi>> {
        Gd::try_from_instance_id(self.api).ok()
    }

    /// The node that paths start from. The game may replace it, or change `root_path`, at any time.
    pub fn root(&self) -> Option<Gd<Node>> {
        let api = self.api()?.try_cast::<SceneMultiplayer>().ok();
        let root = match api.map(|api| api.get_root_path()) {
            Some(path) if !path.is_empty() => tree_root()?.get_node_or_null(&path),
            _ => self.branch.in_tree(),
        };
        root.filter(|root| self.is_home_of(root))
    }

    pub fn is_home_of(&self, node: &Gd<Node>) -> bool {
        node.is_inside_tree() && node.get_multiplayer().is_some_and(|api| self.serves(&api))
    }

    /// Starts again if the peer has been set, replaced or lost.
    pub fn rebind(&self) {
        let peer = self.api().as_ref().and_then(peer::connection);
        let role = Role::of(peer.as_ref());
        let binding = (role, peer.map(|peer| peer.instance_id()));
        let Some(mut end) = self
            .end
            .try_borrow_mut()
            .ok()
            .filter(|_| binding != self.binding.get())
        else {
            return;
        };
        signals::hold(|| {
            self.part(&mut end);
            self.binding.set(binding);
            self.has_connected.set(false);
            *end = match role {
                Role::Offline => End::Offline,
                Role::Server => End::Server(Box::new(Server::following_visibility(
                    settings::is_on(settings::FOLLOW_VISIBILITY),
                ))),
                Role::Client(_) => End::Client(Box::default()),
            };
            drop(end);
            self.regroup();
        });
    }

    /// Leaves this peer's riders in a state that it can carry on from alone.
    fn part(&self, end: &mut End) {
        let mut game = Game { session: self };
        let members: Vec<Handle> = self.members.borrow().iter().copied().collect();
        match end {
            End::Offline => {}
            End::Server(server) => server.update(&mut game, &[], 0.0),
            End::Client(client) => {
                self.brief(client);
                client.abandon(&mut game);
            }
        }
        for member in members {
            match member {
                Handle::Mount(mount) => authority::lend(mount, None),
                Handle::Seat(seat) => _ = change_for_network(|world| world.set_kept(seat, false)),
                Handle::Rider(rider) if self.role() != Role::Server => {
                    change_for_network(|world| world.clear_input(rider))
                }
                _ => {}
            }
        }
        self.members.take();
        self.reports.take();
        self.inbox.take();
    }

    /// Works out afresh which nodes are this session's.
    pub fn regroup(&self) {
        if self.role() == Role::Offline {
            return;
        }
        let mut all = Vec::new();
        members::list_all(&mut all);
        for handle in all {
            match members::node_of(handle).filter(|node| node.is_inside_tree()) {
                Some(node) if !self.is_home_of(&node) => self.dismiss(handle),
                Some(_) if !self.has_member(handle) => self.admit(handle),
                _ => {}
            }
        }
    }

    pub fn has_member(&self, handle: Handle) -> bool {
        self.members.borrow().contains(&handle)
    }

    pub fn admit(&self, handle: Handle) {
        if self.role() != Role::Offline {
            self.members.borrow_mut().insert(handle);
            self.queue(Report::Change(Change::Appeared(handle)));
            if let Handle::Item(item_id) = handle {
                with_net(|net| net.admitted_items.push(item_id));
            }
        }
    }

    pub fn dismiss(&self, handle: Handle) {
        if self.members.borrow_mut().remove(&handle) {
            if let Handle::Mount(mount) = handle {
                authority::lend(mount, None);
            }
            self.queue(Report::Change(Change::Removed(handle)));
        }
    }

    pub fn queue(&self, report: Report) {
        self.reports.borrow_mut().push_back(report);
    }

    pub fn next_report(&self) -> Option<Report> {
        self.reports.borrow_mut().pop_front()
    }

    pub fn receive(&self, sender: Peer, packet: Vec<u8>) {
        if self.role() != Role::Offline && self.inbox.borrow().len() < MAX_WAITING_PACKETS {
            self.inbox.borrow_mut().push_back((sender, packet));
            self.pump();
        }
    }

    pub fn end_frame(&self, seconds: f32) {
        self.rebind();
        let Some(root) = (self.role() != Role::Offline)
            .then(|| self.root())
            .flatten()
        else {
            return;
        };
        frame_hooks::start(&root);
        self.keep_hub_under(root);
        if self.role().is_client() && !self.has_connected.get() && self.peers().contains(SERVER) {
            self.has_connected.set(true);
            // The server may be a branch of this very tree, and needs its hub before the greeting comes.
            tree_root().inspect(|top| Walk::default().advance(top, usize::MAX, super::catch_up));
        }
        let is_served =
            |mount| self.role() == Role::Server && self.has_member(Handle::Mount(mount));
        authority::outdated_loan(is_served)
            .into_iter()
            .for_each(super::driver_changed);
        self.unspent_seconds
            .set(self.unspent_seconds.get() + seconds);
        self.pump();
        // A handler of what was just pumped may have closed the peer.
        self.rebind();
        if let Ok(mut end) = self.end.try_borrow_mut() {
            self.send(&mut end, Server::take_packet);
        }
    }

    fn keep_hub_under(&self, root: Gd<Node>) {
        let old = self.hub.get().in_tree();
        if old.as_ref().and_then(|hub| hub.get_parent()).as_ref() == Some(&root) {
            return;
        }
        old.into_iter().for_each(Gd::free);
        self.hub.set(NodeRef::to(&hub::under(root)));
        // Every path starts from the root, so each member is named again.
        let mut all = Vec::new();
        members::list_all(&mut all);
        for handle in all.into_iter().filter(|handle| self.has_member(*handle)) {
            self.admit(handle);
        }
    }

    /// Sends what has been reported, without taking in packets. It changes no ride and emits no signal.
    pub fn send_early(&self) {
        let has_news = !self.reports.borrow().is_empty() && self.is_connected();
        let Some(mut end) = self.end.try_borrow_mut().ok().filter(|_| has_news) else {
            return;
        };
        signals::hold(|| match &mut *end {
            End::Offline => {}
            End::Server(server) => server.publish(&mut Game { session: self }),
            End::Client(client) => self.brief(client),
        });
        self.send(&mut end, Server::take_early_packet);
    }

    /// The hub of a client that can reach its server.
    pub fn hub_to_server(&self) -> Option<Gd<Node>> {
        (self.hub.get().in_tree()).filter(|_| self.is_connected() && self.peers().contains(SERVER))
    }

    /// Whether the peer that the role was taken with is still the API's, and open.
    fn is_connected(&self) -> bool {
        let peer = self.api().as_ref().and_then(peer::connection);
        peer.is_some_and(|peer| Some(peer.instance_id()) == self.binding.get().1)
    }

    /// Works through the reports and the packets. Scripts hear of it all afterwards.
    pub fn pump(&self) {
        if self.role() == Role::Offline || !frame_hooks::can_query_physics() {
            return;
        }
        if let Ok(mut end) = self.end.try_borrow_mut() {
            // The closure owns the borrow, so it is released before the signals go out.
            command(move || {
                self.work_through(&mut end);
                if matches!(&*end, End::Server(server) if server.has_early_news()) {
                    self.send(&mut end, Server::take_early_packet);
                }
                drop(end);
                items::emit_waiting_signals();
            });
        }
    }

    fn work_through(&self, end: &mut End) {
        let mut game = Game { session: self };
        let next_packet = || self.inbox.borrow_mut().pop_front();
        signals::hold(|| match end {
            End::Offline => {}
            End::Server(server) => {
                server.update(
                    &mut game,
                    self.peers().as_slice(),
                    self.unspent_seconds.take(),
                );
                while let Some((sender, packet)) = next_packet() {
                    server.receive(&mut game, sender, &packet);
                }
            }
            End::Client(client) => {
                self.brief(client);
                while let Some((sender, packet)) = next_packet() {
                    client.receive(&mut game, sender, &packet);
                }
                client.update(&mut game, self.unspent_seconds.take());
                smoothing::step(0.0);
            }
        });
    }

    fn brief(&self, client: &mut Client) {
        let mut game = Game { session: self };
        while let Some(report) = self.next_report() {
            match report {
                Report::Change(Change::Appeared(handle)) => client.appeared(&mut game, handle),
                Report::Change(Change::Removed(handle)) => client.removed(handle),
                Report::Change(Change::Aim(Handle::Item(item_id), sample)) => {
                    client.aim_changed(item_id, sample)
                }
                Report::Change(Change::Cue(subject, cue)) => {
                    client.give_cue(&mut game, subject, cue)
                }
                Report::Change(Change::Settings(handle)) => client.apply_again(handle),
                Report::Change(_) => {}
                Report::Prediction(subject, request) => client.predict(&mut game, subject, request),
                Report::Input(rider) => client.input_changed(rider),
            }
        }
    }

    /// The API's list, not its signals: `disconnect_peer` emits nothing on the server.
    fn peers(&self) -> PackedInt32Array {
        self.api().map(|api| api.get_peers()).unwrap_or_default()
    }

    fn send(&self, end: &mut End, take_packet: fn(&mut Server, Peer) -> Option<Vec<u8>>) {
        let Some(mut hub) = self.hub.get().in_tree().filter(|_| self.is_connected()) else {
            return;
        };
        let peers = self.peers();
        match end {
            End::Server(server) => {
                for &peer in peers.as_slice() {
                    if let Some(packet) = take_packet(server, peer) {
                        hub::send(&mut hub, peer, Delivery::Reliable, &packet);
                    }
                    for packet in server.take_aim_packets(peer) {
                        hub::send(&mut hub, peer, Delivery::Unreliable, &packet);
                    }
                }
            }
            End::Client(client) if peers.contains(SERVER) => {
                while let Some((delivery, packet)) = client.take_packet() {
                    hub::send(&mut hub, SERVER, delivery, &packet);
                }
            }
            _ => {}
        }
    }
}

fn tree_root() -> Option<Gd<Node>> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>();
    Some(tree.ok()?.get_root()?.upcast())
}
