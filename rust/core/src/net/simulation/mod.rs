//! A server and four clients on a virtual clock and a bad link, with joins, drops, spawns in any
//! order and random play. `SEEDS=10000` runs more seeds than the usual few hundred.

mod bad_packets;
mod game;
mod link;

use game::{Game, MOUNTS, RIDERS, STEP};
use link::Link;

use super::*;
use crate::mount::{Cause, State};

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

fn random_request(
    random: &mut fastrand::Rng,
    game: &Game,
    rider: RiderId,
) -> Option<Request<SeatId>> {
    let seat = game.seat(random.usize(..MOUNTS * 2))?;
    Some(match game.world.state(rider) {
        State::Outside if random.bool() => Request::Approach {
            seat,
            entry_index: 0,
            tags: Vec::new(),
            displace: random.u8(..3) == 0,
        },
        State::Approaching(approach) if random.u8(..4) > 0 => Request::Enter {
            seat: approach.seat(),
            entry_index: 0,
            tags: Vec::new(),
            displace: random.u8(..3) == 0,
        },
        State::Outside => Request::Enter {
            seat,
            entry_index: 0,
            tags: Vec::new(),
            displace: random.u8(..3) == 0,
        },
        State::Seated(_) if random.u8(..4) == 0 => Request::Exit {
            entry_index: None,
            tags: Vec::new(),
            bail: random.u8(..3) == 0,
        },
        State::Seated(_) => Request::Shuffle { seat },
        _ => (random.u8(..3) == 0).then_some(Request::Cancel)?,
    })
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut game = Game {
            duration: 0.55,
            is_server: true,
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
                let request = random_request(&mut self.random, &player.game, own);
                if let Some(request) = request
                    .filter(|request| player.game.act(Handle::Rider(own), request.clone()).is_ok())
                {
                    player
                        .client
                        .predict(&mut player.game, Handle::Rider(own), request);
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
                _ = random_request(&mut self.random, &self.game, rider)
                    .map(|request| self.game.act(Handle::Rider(rider), request))
            }
            (90, _) => self.game.eject(rider, Cause::Ejected),
            (91, _) => self.game.eject(rider, Cause::Thrown),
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
                    .push_back(Change::Settings(Handle::Mount(mount)));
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
        self.game.run_queues();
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
    let (mut seated, mut walks, mut waits, mut displacings) = (0, 0, 0, 0);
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
            walks += player.game.walks_shown;
            waits += player.game.waits_shown;
        }
        assert_eq!(session.game.warnings, [], "seed {seed}");
        displacings += session.game.displacings;
    }
    assert!(
        displacings > seeds / 2,
        "{displacings} occupants pulled out"
    );
    assert!(
        walks > seeds && waits > seeds / 2,
        "{walks} walks, {waits} waits"
    );
    assert!(
        seated > seeds,
        "the runs must end with riders in seats for agreement to mean much"
    );
}
