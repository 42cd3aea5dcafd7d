//! A server and four clients on a virtual clock and a bad link, with joins, drops, spawns in any
//! order and random play. `SEEDS=10000` runs more seeds than the usual few hundred.

use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::message::{self, MOST_CLIENT_BYTES, MOST_SERVER_BYTES, Name, ToServer};
use super::*;
use crate::mount::{Cause, ClipKey, Event, Refusal, Route, State, Timeline};
use crate::tag::builtin;

const STEP: f32 = 1.0 / 30.0;
const MOUNTS: usize = 3;
/// One for each client, and two of the server's.
const RIDERS: usize = 6;

/// One peer's game. Nodes are named `m0`, `m0/s1` and `r4`; rider `i` belongs to client `i`.
#[derive(Default)]
struct Game {
    world: World,
    nodes: BTreeMap<String, Handle>,
    locks: BTreeMap<MountId, bool>,
    owners: BTreeMap<RiderId, Peer>,
    legs: BTreeMap<RiderId, Leg<SeatId>>,
    changes: VecDeque<Change>,
    warnings: Vec<Fault>,
    /// Each peer's own idea of how long a transition takes.
    duration: f32,
}

impl Game {
    fn rider(&self, index: usize) -> Option<RiderId> {
        self.nodes.get(&format!("r{index}")).map(|handle| {
            if let Handle::Rider(rider) = handle {
                *rider
            } else {
                unreachable!()
            }
        })
    }

    fn mount(&self, index: usize) -> Option<MountId> {
        self.nodes.get(&format!("m{index}")).map(|handle| {
            if let Handle::Mount(mount) = handle {
                *mount
            } else {
                unreachable!()
            }
        })
    }

    fn seat(&self, index: usize) -> Option<SeatId> {
        self.nodes
            .get(&format!("m{}/s{}", index / 2, index % 2))?
            .seat()
    }

    fn add(&mut self, path: String, handle: Handle) {
        self.nodes.insert(path, handle);
        self.changes.push_back(Change::Appeared(handle));
    }

    /// Node `index` counts through the mounts and then the riders.
    fn show(&mut self, index: usize) {
        if index < MOUNTS && self.mount(index).is_none() {
            let mount = self.world.add_mount();
            self.add(format!("m{index}"), Handle::Mount(mount));
            for at in 0..2 {
                let seat = self.world.add_seat(mount, at).unwrap();
                self.world.set_role(seat, builtin::ROLE_DRIVER.clone());
                self.add(format!("m{index}/s{at}"), Handle::Seat(seat));
            }
        } else if index >= MOUNTS && self.rider(index - MOUNTS).is_none() {
            let rider = self.world.add_rider();
            self.add(format!("r{}", index - MOUNTS), Handle::Rider(rider));
        }
    }

    fn hide(&mut self, index: usize) {
        let prefix = if index < MOUNTS {
            format!("m{index}")
        } else {
            format!("r{}", index - MOUNTS)
        };
        for (_, handle) in self
            .nodes
            .extract_if(.., |path, _| path.starts_with(&prefix))
            .collect::<Vec<_>>()
        {
            match handle {
                Handle::Mount(mount) => self.world.remove_mount(mount),
                Handle::Rider(rider) => self.world.remove_rider(rider),
                _ => {}
            }
            self.listen();
            self.changes.push_back(Change::Removed(handle));
        }
    }

    fn listen(&mut self) {
        let events: Vec<Event> = std::iter::from_fn(|| self.world.next_event()).collect();
        for event in events {
            match event {
                Event::Dismounted { rider, cause, .. } => self
                    .changes
                    .push_back(Change::Ride(rider, Stage::Outside { cause, spot: None })),
                Event::PhaseChanged { rider, .. } if *self.world.state(rider) != State::Outside => {
                    let stage = self.stage(rider);
                    self.changes.push_back(Change::Ride(rider, stage));
                }
                Event::LinkChanged { mount, .. } => {
                    self.changes.push_back(Change::Fact(Handle::Mount(mount)))
                }
                _ => {}
            }
        }
    }

    fn start(
        &mut self,
        rider: RiderId,
        leg: Leg<SeatId>,
        duration: f32,
        elapsed: f32,
    ) -> Result<(), Refusal> {
        let timeline = Timeline::clip(
            leg.route().kind(),
            ClipKey { set: 0, entry: 0 },
            duration,
            &[],
            0.55,
        );
        self.world.begin(rider, leg.route(), None, timeline)?;
        self.legs.insert(rider, leg);
        self.world.skip_to(rider, elapsed);
        self.settle(rider);
        Ok(())
    }

    fn tick(&mut self) {
        for rider in (0..RIDERS)
            .filter_map(|index| self.rider(index))
            .collect::<Vec<_>>()
        {
            self.world.advance(rider, STEP);
            self.settle(rider);
        }
    }

    /// Everything that peers must agree on.
    fn summary(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for (path, handle) in self.nodes.clone() {
            let related = match handle {
                Handle::Rider(rider) => self.world.state(rider).seat().map(Handle::Seat),
                Handle::Mount(mount) => self.world.parent(mount).map(Handle::Mount),
                _ => continue,
            };
            let detail = match handle {
                Handle::Rider(rider) => format!("{:?}", self.world.state(rider).phase()),
                Handle::Mount(mount) => format!("{:?}", self.locks.get(&mount) == Some(&true)),
                _ => continue,
            };
            lines.push(format!(
                "{path} {detail} {:?}",
                related.and_then(|handle| self.path_of(handle))
            ));
        }
        lines
    }
}

impl Host for Game {
    fn world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R {
        work(&mut self.world)
    }
    fn settle(&mut self, rider: RiderId) {
        self.listen();
        while self.world.fire_due(rider) {
            self.listen();
        }
    }
    fn find(&mut self, kind: Kind, path: &str) -> Option<Handle> {
        self.nodes
            .get(path)
            .copied()
            .filter(|handle| handle.kind() == kind)
    }
    fn path_of(&mut self, handle: Handle) -> Option<String> {
        self.nodes
            .iter()
            .find(|(_, known)| **known == handle)
            .map(|(path, _)| path.clone())
    }
    fn warn(&mut self, _: Peer, fault: Fault) {
        self.warnings.push(fault);
    }
}

impl ServerHost for Game {
    fn next_change(&mut self) -> Option<Change> {
        self.changes.pop_front()
    }
    fn stage(&mut self, rider: RiderId) -> Stage<SeatId> {
        match self.world.state(rider) {
            State::Seated(seat) => Stage::Seated(*seat),
            state @ State::Moving(moving) if state.carrier().is_some() => Stage::Moving(Move::new(
                self.legs[&rider],
                None,
                moving.timeline.duration(),
                moving.elapsed,
            )),
            _ => Stage::ON_FOOT,
        }
    }
    fn fact(&mut self, handle: Handle) -> Option<Fact<MountId>> {
        let Handle::Mount(mount) = handle else {
            return Some(Fact::Seat { locked: false });
        };
        Some(Fact::Mount {
            parent: self.world.parent(mount),
            locked: self.locks.get(&mount) == Some(&true),
            tags: Vec::new(),
            authority: None,
        })
    }
    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer> {
        if let Handle::Rider(rider) = handle {
            self.owners.get(&rider).copied()
        } else {
            None
        }
    }
    fn act(&mut self, subject: Handle, ask: Ask<SeatId>) -> Result<(), Refusal> {
        let Handle::Rider(rider) = subject else {
            return Err(Refusal::InvalidRequest);
        };
        let leg = match ask {
            Ask::Enter { seat, .. }
                if self
                    .world
                    .mount_of(seat)
                    .is_some_and(|mount| self.locks.get(&mount) == Some(&true)) =>
            {
                return Err(Refusal::Locked);
            }
            Ask::Enter { seat, way, .. } => Leg::Enter { seat, way },
            Ask::Shuffle { seat } => Leg::Shuffle {
                from: self.world.check_seated(rider)?,
                to: seat,
            },
            Ask::Exit => Leg::Exit {
                seat: self.world.check_seated(rider)?,
                way: None,
                spot: Spot::default(),
            },
            Ask::Cancel | Ask::Equip(_) => {
                self.world
                    .state(rider)
                    .transition()
                    .ok_or(Refusal::InvalidRequest)?;
                self.world.cancel(rider, Cause::Cancelled);
                self.listen();
                return Ok(());
            }
        };
        self.start(rider, leg, self.duration, 0.0)
    }
    fn eject(&mut self, rider: RiderId, cause: Cause) {
        self.put_out(rider, cause, None);
    }
}

impl ClientHost for Game {
    fn begin(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        _ = self.start(rider, motion.leg, motion.duration(), motion.elapsed());
    }
    fn amend(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        let route: Route = motion.leg.route();
        self.world
            .retime(rider, Timeline::slide(route.kind(), motion.duration()));
        self.settle(rider);
    }
    fn soften(&mut self, _: RiderId) {}
    fn put_out(&mut self, rider: RiderId, cause: Cause, _: Option<Spot>) {
        self.world.evict(rider, cause);
        self.listen();
    }
    fn set_fact(&mut self, handle: Handle, fact: Fact<MountId>) {
        if let (Handle::Mount(mount), Fact::Mount { locked, .. }) = (handle, fact) {
            self.locks.insert(mount, locked);
        }
    }
    fn refused(&mut self, _: Handle, _: Ask<SeatId>, _: Refusal) {}
}

/// One direction of a connection. A lost reliable packet is sent again, and holds up those behind it.
#[derive(Default)]
struct Link {
    in_flight: Vec<(f32, Vec<u8>)>,
    last_reliable: f32,
}

impl Link {
    fn send(
        &mut self,
        random: &mut fastrand::Rng,
        now: f32,
        latency: f32,
        delivery: Delivery,
        packet: Vec<u8>,
    ) {
        let mut arrival = now + latency + random.f32() * 0.05;
        while random.f32() < 0.1 {
            if delivery == Delivery::Unreliable {
                return;
            }
            arrival += latency * 2.0 + 0.05;
        }
        if delivery == Delivery::Reliable {
            arrival = arrival.max(self.last_reliable);
            self.last_reliable = arrival;
        }
        self.in_flight.push((arrival, packet));
    }

    fn arrived(&mut self, now: f32) -> Vec<Vec<u8>> {
        self.in_flight
            .extract_if(.., |(arrival, _)| *arrival <= now)
            .map(|(_, packet)| packet)
            .collect()
    }
}

#[derive(Default)]
struct Player {
    peer: Peer,
    game: Game,
    client: Client,
    latency: f32,
    up: Link,
    down: Link,
}

impl Player {
    fn report_nodes(&mut self) {
        while let Some(change) = self.game.changes.pop_front() {
            match change {
                Change::Appeared(handle) => self.client.appeared(&mut self.game, handle),
                Change::Removed(handle) => self.client.removed(handle),
                _ => {}
            }
        }
    }
}

struct Session {
    random: fastrand::Rng,
    now: f32,
    game: Game,
    server: Server,
    players: [Option<Player>; 4],
    last_peer: Peer,
}

fn random_ask(random: &mut fastrand::Rng, game: &Game, rider: RiderId) -> Option<Ask<SeatId>> {
    let seat = game.seat(random.usize(..MOUNTS * 2))?;
    Some(match game.world.state(rider) {
        State::Outside => Ask::Enter {
            seat,
            way: 0,
            tags: Vec::new(),
        },
        State::Seated(_) if random.u8(..4) == 0 => Ask::Exit,
        State::Seated(_) => Ask::Shuffle { seat },
        State::Moving(_) => (random.u8(..3) == 0).then_some(Ask::Cancel)?,
    })
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut game = Game {
            duration: 0.55,
            ..Game::default()
        };
        (0..MOUNTS + RIDERS).for_each(|node| game.show(node));
        Self {
            random: fastrand::Rng::with_seed(seed),
            now: 0.0,
            game,
            server: Server::default(),
            players: Default::default(),
            last_peer: SERVER,
        }
    }

    fn join(&mut self, slot: usize) {
        self.last_peer += 1;
        let game = Game {
            duration: [0.55, 0.55, 0.3, 0.9][self.random.usize(..4)],
            ..Game::default()
        };
        self.game
            .owners
            .insert(self.game.rider(slot).unwrap(), self.last_peer);
        self.players[slot] = Some(Player {
            peer: self.last_peer,
            game,
            latency: self.random.f32() * 0.3,
            ..Player::default()
        });
    }

    fn play(&mut self) {
        let (slot, node) = (self.random.usize(..4), self.random.usize(..MOUNTS + RIDERS));
        let (mount, other) = (
            self.game.mount(node % MOUNTS).unwrap(),
            self.game.mount(slot),
        );
        let rider = self.game.rider(node % RIDERS).unwrap();
        match (self.random.u8(..100), &mut self.players[slot]) {
            (0..10, None) => self.join(slot),
            (0, player) => *player = None,
            (1..3, Some(player)) => player.game.hide(node),
            (3..30, Some(player)) => player.game.show(node),
            (30..65, Some(player)) => {
                let Some(own) = player.game.rider(slot) else {
                    return;
                };
                player.report_nodes();
                let ask = random_ask(&mut self.random, &player.game, own);
                if let Some(ask) =
                    ask.filter(|ask| player.game.act(Handle::Rider(own), ask.clone()).is_ok())
                {
                    player
                        .client
                        .predict(&mut player.game, Handle::Rider(own), ask);
                }
            }
            (65..80, Some(player)) => {
                let value = f64::from(self.random.u8(..3));
                if let Some(own) = player
                    .game
                    .rider(slot)
                    .filter(|own| player.game.world.set_input(*own, &"throttle".into(), value))
                {
                    player.client.input_changed(own);
                }
            }
            (80..90, _) => {
                _ = random_ask(&mut self.random, &self.game, rider)
                    .map(|ask| self.game.act(Handle::Rider(rider), ask))
            }
            (90..92, _) => self.game.eject(rider, Cause::Ejected),
            (92..94, _) => {
                _ = self
                    .game
                    .world
                    .seat_at_once(rider, self.game.seat(node % (MOUNTS * 2)).unwrap())
            }
            (94..97, _) => _ = self.game.world.set_parent(mount, other),
            (97..99, _) => {
                self.game.locks.insert(mount, slot == 0);
                self.game
                    .changes
                    .push_back(Change::Fact(Handle::Mount(mount)));
            }
            (99, _) if slot == 0 => {
                self.game.hide(node % MOUNTS);
                self.game.show(node % MOUNTS);
            }
            _ => {}
        }
        self.game.listen();
    }

    fn step(&mut self) {
        self.now += STEP;
        self.game.tick();
        let peers: Vec<Peer> = self
            .players
            .iter()
            .flatten()
            .map(|player| player.peer)
            .collect();
        self.server.update(&mut self.game, &peers, STEP);
        for player in self.players.iter_mut().flatten() {
            for packet in player.up.arrived(self.now) {
                self.server.receive(&mut self.game, player.peer, &packet);
            }
            if let Some(packet) = self.server.take_packet(player.peer) {
                player.down.send(
                    &mut self.random,
                    self.now,
                    player.latency,
                    Delivery::Reliable,
                    packet,
                );
            }
            player.report_nodes();
            player.game.tick();
            for packet in player.down.arrived(self.now) {
                player.client.receive(&mut player.game, SERVER, &packet);
            }
            player.client.update(&mut player.game, STEP);
            while let Some((delivery, packet)) = player.client.take_packet() {
                player
                    .up
                    .send(&mut self.random, self.now, player.latency, delivery, packet);
            }
        }
    }

    /// Everyone joins and sees everything, and then nobody does anything until the links are silent.
    fn calm_down(&mut self) {
        for slot in 0..4 {
            if self.players[slot].is_none() {
                self.step();
                self.join(slot);
            }
        }
        for player in self.players.iter_mut().flatten() {
            (0..MOUNTS + RIDERS).for_each(|node| player.game.show(node));
        }
        let (mut quiet_steps, deadline) = (0, self.now + 60.0);
        while quiet_steps < 90 {
            self.step();
            let is_quiet =
                self.players.iter().flatten().all(|player| {
                    player.up.in_flight.is_empty() && player.down.in_flight.is_empty()
                });
            quiet_steps = if is_quiet { quiet_steps + 1 } else { 0 };
            assert!(
                self.now < deadline,
                "packets are still sent while nothing changes"
            );
        }
    }
}

#[test]
fn all_peers_end_up_agreeing() {
    let seeds = std::env::var("SEEDS").map_or(300, |count| count.parse().unwrap());
    let mut seated = 0;
    for seed in 0..seeds {
        let mut session = Session::new(seed);
        for _ in 0..session.random.usize(100..500) {
            session.play();
            session.play();
            session.step();
        }
        session.calm_down();
        let truth = session.game.summary();
        seated += truth.iter().filter(|line| line.contains("Seated")).count() as u64;
        for (slot, player) in session.players.iter_mut().flatten().enumerate() {
            assert_eq!(player.game.summary(), truth, "seed {seed}, client {slot}");
            let throttle = |game: &Game| {
                game.world
                    .input(game.rider(slot).unwrap())
                    .first()
                    .map_or(0.0, |(_, value)| *value)
            };
            assert_eq!(
                throttle(&player.game),
                throttle(&session.game),
                "seed {seed}, input of client {slot}"
            );
            assert_eq!(player.game.warnings, []);
        }
        assert_eq!(session.game.warnings, [], "seed {seed}");
    }
    assert!(
        seated > seeds,
        "the runs must end with riders in seats for agreement to mean much"
    );
}

fn calm_session() -> Session {
    let mut session = Session::new(7);
    session
        .game
        .world
        .seat_at_once(
            session.game.rider(0).unwrap(),
            session.game.seat(0).unwrap(),
        )
        .unwrap();
    session.calm_down();
    session
}

fn request(number: u32, rider: &str) -> Vec<u8> {
    message::encode(&ToServer::Request {
        number,
        subject: Name::Path(rider.into()),
        ask: Ask::Shuffle {
            seat: Name::Path("m0/s1".into()),
        },
    })
}

#[test]
fn unauthorised_stale_and_excessive_requests_change_nothing() {
    let flood = [
        vec![message::encode(&ToServer::Hello); 300],
        vec![request(1, "r0")],
    ]
    .concat();
    let cases = [
        (
            3,
            vec![request(1, "r0"), request(2, "r0")],
            Fault::Unauthorised,
        ),
        (
            2,
            vec![request(5, "nobody"), request(5, "r0")],
            Fault::Stale,
        ),
        (2, vec![request(1, "../r0")], Fault::Malformed),
        (2, flood, Fault::TooMany),
    ];
    for (peer, packets, fault) in cases {
        let mut session = calm_session();
        let before = session.game.summary();
        packets
            .iter()
            .for_each(|packet| session.server.receive(&mut session.game, peer, packet));
        assert_eq!(
            (session.game.summary(), session.game.warnings),
            (before, vec![fault])
        );
    }
    let mut session = calm_session();
    let before = session.game.summary();
    session
        .server
        .receive(&mut session.game, 2, &request(1, "r0"));
    assert_ne!(
        session.game.summary(),
        before,
        "the same request works when it is in order"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn truncated_oversized_and_random_packets_change_nothing(noise in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..60), 60)) {
        let Session { mut game, mut server, players: [Some(mut player), ..], .. } = calm_session() else { unreachable!() };
        game.eject(game.rider(0).unwrap(), Cause::Ejected);
        server.update(&mut game, &[player.peer], 1.0);
        let valid = [request(1, "r0"), server.take_packet(player.peer).unwrap()];
        let truncated = valid.iter().flat_map(|packet| (0..packet.len()).map(|length| packet[..length].to_vec()));
        let oversized = valid.iter().flat_map(|packet| [MOST_CLIENT_BYTES, MOST_SERVER_BYTES].map(|extra| [packet.clone(), vec![0; extra]].concat()));
        let random = noise.iter().flat_map(|bytes| [bytes.clone(), [&[message::PROTOCOL, 1], &bytes[..]].concat()]);
        let before = (game.summary(), player.game.summary());
        for packet in truncated.chain(oversized).chain(random) {
            server.receive(&mut game, player.peer, &packet);
            // A few random bytes can spell a sound message, which a client takes on the server's word.
            let sender = if message::decode_to_client(&packet).is_ok() { 9 } else { SERVER };
            player.client.receive(&mut player.game, sender, &packet);
        }
        prop_assert_eq!((game.summary(), player.game.summary()), before);
        prop_assert_eq!(game.warnings.len(), 1);
    }
}
