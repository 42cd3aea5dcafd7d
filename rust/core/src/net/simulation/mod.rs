//! A server and four clients on a virtual clock and a bad link, with joins, drops, spawns in any
//! order and random play. `SEEDS=10000` runs more seeds than the usual few hundred, from `FIRST_SEED`.

mod bad_packets;
mod game;
mod hosts;
mod link;
mod looks;
mod visibility;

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
                Change::Aim(Handle::Item(item_id), sample) => {
                    self.client.aim_changed(item_id, sample)
                }
                Change::Cue(handle, cue) => self.client.give_cue(&mut self.game, handle, cue),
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
            server: Server::following_visibility(seed % 2 == 1),
            players: Default::default(),
            last_peer: SERVER,
        }
    }

    fn join(&mut self, slot: usize) {
        self.last_peer += 1;
        let game = Game {
            duration: [0.55, 0.55, 0.3, 0.9][self.random.usize(..4)],
            own: Some(slot),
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

    /// Items, aims, actions, held clips, doors, and who is shown what.
    fn play_with_looks(&mut self) {
        let (slot, node) = (self.random.usize(..4), self.random.usize(..MOUNTS + RIDERS));
        match (self.random.u8(..20), &mut self.players[slot]) {
            (0..12, Some(player)) => {
                player.report_nodes();
                if let Some((handle, request)) =
                    player.game.play_with_hands(&mut self.random, slot, true)
                {
                    player.client.predict(&mut player.game, handle, request);
                }
                player.report_nodes();
            }
            (12..16, _) => {
                let index = node % RIDERS;
                let edited = self
                    .game
                    .play_with_hands::<()>(&mut self.random, index, index >= 4);
                self.game
                    .changes
                    .extend(edited.map(|(handle, _)| Change::Settings(handle)));
            }
            (16, _) => {
                let seat = self.game.seat(node % (MOUNTS * 2)).unwrap();
                self.game.doors.insert(seat, self.random.u32(..8));
                self.game
                    .changes
                    .push_back(Change::Settings(Handle::Seat(seat)));
            }
            (17, _) => {
                let rider = Handle::Rider(self.game.rider(node % RIDERS).unwrap());
                let cue = Cue::Seated {
                    clip: format!("clip{slot}"),
                    holds: slot > 0,
                };
                if self.game.play_seated(rider, &cue) {
                    self.game.changes.push_back(Change::Cue(rider, cue));
                }
            }
            (18.., Some(player)) => self
                .game
                .set_seen(node, player.peer, self.random.u8(..3) > 0),
            _ => {}
        }
        // The engine's side publishes inside each call that changes something.
        self.server.publish(&mut self.game);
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
            for packet in self.server.take_aim_packets(player.peer) {
                player.down.send(
                    &mut self.random,
                    self.now,
                    player.latency,
                    Delivery::Unreliable,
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
        for (node, peer) in self.game.unseen.clone() {
            self.game.set_seen(node, peer, true);
        }
        self.wait_for_silence();
    }

    fn wait_for_silence(&mut self) {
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
    let (mut acting, mut slumped, mut returns) = (0, 0, 0);
    let first = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + seeds {
        let mut session = Session::new(seed);
        for _ in 0..session.random.usize(100..500) {
            session.play();
            session.play();
            session.play_with_looks();
            session.step();
        }
        session.calm_down();
        let truth = session.game.summary();
        seated += truth.iter().filter(|line| line.contains("Seated")).count() as u64;
        for (slot, player) in session.players.iter_mut().flatten().enumerate() {
            let own = player.game.summary();
            assert_eq!(own.len(), truth.len());
            for (own, truth) in own.iter().zip(&truth) {
                assert_eq!(own, truth, "seed {seed}, client {slot}");
            }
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
        returns += session.game.returns;
        acting += truth.iter().filter(|line| line.contains("Action")).count() as u64;
        slumped += session.game.clips.len() as u64;
    }
    assert!(
        acting > seeds && slumped > seeds / 10 && returns > seeds / 10,
        "{acting} actions and {slumped} held clips at the end, {returns} players back in their seats"
    );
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
