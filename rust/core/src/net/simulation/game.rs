//! One peer's game with no engine.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::looks::Hands;

use crate::mount::TransitionPlan;
use crate::mount::*;

use crate::net::*;
use crate::tag::builtin;

pub const STEP: f32 = 1.0 / 30.0;
pub const MOUNTS: usize = 3;
/// One for each client, and two of the server's.
pub const RIDERS: usize = 6;

/// One peer's game. Nodes are named `m0`, `m0/s1`, `r4` and `r4/hands`; rider `i` belongs to client `i`.
#[derive(Default)]
pub struct Game {
    pub world: World,
    pub nodes: BTreeMap<String, Handle>,
    pub locks: BTreeMap<MountId, bool>,
    pub owners: BTreeMap<RiderId, Peer>,
    pub legs: BTreeMap<RiderId, Leg<SeatId>>,
    pub changes: VecDeque<Change>,
    pub warnings: Vec<Fault>,
    /// Each peer's own idea of how long a transition takes.
    pub duration: f32,
    pub is_server: bool,
    pub displacings: u64,
    /// How many approaches and waits to get out this client has begun at the server's word.
    pub walks_shown: u64,
    pub waits_shown: u64,
    pub hands: HashMap<Handle, Hands>,
    pub last_item: i64,
    /// The rider whose aim is this client's to give.
    pub own: Option<usize>,
    pub clips: BTreeMap<RiderId, String>,
    pub doors: BTreeMap<SeatId, u32>,
    /// Each node, by its index, that the server does not show to a peer.
    pub unseen: BTreeSet<(usize, Peer)>,
    pub returns: u64,
}

impl Game {
    pub fn rider(&self, index: usize) -> Option<RiderId> {
        self.nodes.get(&format!("r{index}")).map(|handle| {
            if let Handle::Rider(rider) = handle {
                *rider
            } else {
                unreachable!()
            }
        })
    }

    pub fn item_handle(&self, index: usize) -> Option<Handle> {
        self.nodes.get(&format!("r{index}/hands")).copied()
    }

    pub fn is_in_place(&self, rider: RiderId) -> bool {
        matches!(
            self.world.state(rider),
            State::Seated(_) | State::Waiting(_)
        )
    }

    /// The index of the mount or the rider that the handle is part of.
    pub fn index_of(&mut self, handle: Handle) -> Option<usize> {
        let path = self.path_of(handle)?;
        Some(path[1..2].parse::<usize>().ok()? + if path.starts_with('r') { MOUNTS } else { 0 })
    }

    /// On the server: shows a node to a peer, or hides it.
    pub fn set_seen(&mut self, index: usize, peer: Peer, is_seen: bool) {
        if is_seen {
            self.unseen.remove(&(index, peer));
        } else {
            self.unseen.insert((index, peer));
        }
        for handle in self.nodes.clone().into_values() {
            if self.index_of(handle) == Some(index) {
                self.changes.push_back(Change::Visibility(handle));
            }
        }
    }

    pub fn mount(&self, index: usize) -> Option<MountId> {
        self.nodes.get(&format!("m{index}")).map(|handle| {
            if let Handle::Mount(mount) = handle {
                *mount
            } else {
                unreachable!()
            }
        })
    }

    pub fn seat(&self, index: usize) -> Option<SeatId> {
        self.nodes
            .get(&format!("m{}/s{}", index / 2, index % 2))?
            .seat()
    }

    pub fn add(&mut self, path: String, handle: Handle) {
        self.nodes.insert(path, handle);
        self.changes.push_back(Change::Appeared(handle));
    }

    /// Node `index` counts through the mounts and then the riders.
    pub fn show(&mut self, index: usize) {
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
            self.last_item += 1;
            let item = Handle::Item(self.last_item);
            self.hands.insert(item, Hands::default());
            self.add(format!("r{}/hands", index - MOUNTS), item);
            if self.own == Some(index - MOUNTS) {
                self.changes
                    .push_back(Change::Aim(item, AimSample::default()));
            }
        }
    }

    pub fn hide(&mut self, index: usize) {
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

    pub fn listen(&mut self) {
        let events: Vec<Event> = std::iter::from_fn(|| self.world.next_event()).collect();
        let mut clips = std::mem::take(&mut self.clips);
        clips.retain(|rider, _| self.is_in_place(*rider));
        self.clips = clips;
        for event in events {
            match event {
                Event::Dismounted { rider, cause, .. } => self
                    .changes
                    .push_back(Change::Ride(rider, Stage::Outside { cause, spot: None })),
                Event::PhaseChanged { rider, .. } | Event::TurnChanged { rider }
                    if *self.world.state(rider) != State::Outside =>
                {
                    let stage = self.stage(rider);
                    self.changes.push_back(Change::Ride(rider, stage));
                }
                Event::LinkChanged { mount, .. } => self
                    .changes
                    .push_back(Change::Settings(Handle::Mount(mount))),
                _ => {}
            }
        }
    }

    pub fn start(
        &mut self,
        rider: RiderId,
        (leg, manner): (Leg<SeatId>, Manner),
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
        let seat = leg.route().seat();
        let mut plan = TransitionPlan {
            doorway: Some(self.doorway(seat)),
            ..TransitionPlan::on_the_spot(leg.route(), None, timeline)
        };
        plan.spec.manner = manner;
        self.world.begin(rider, plan)?;
        self.legs.insert(rider, leg);
        self.world.skip_to(rider, elapsed);
        self.fire_due(rider);
        Ok(())
    }

    pub fn tick(&mut self) {
        for rider in (0..RIDERS)
            .filter_map(|index| self.rider(index))
            .collect::<Vec<_>>()
        {
            self.world.advance(rider, STEP);
            self.fire_due(rider);
        }
    }

    /// Each mount has one door.
    fn doorway(&self, seat: SeatId) -> Doorway {
        Doorway {
            mount: self.world.mount_of(seat).unwrap_or_default(),
            place: glam::Vec3::ZERO,
        }
    }

    pub fn queue(&self, seat: SeatId) -> turns::Queue {
        self.world.queue_at(&self.doorway(seat))
    }

    /// Makes a rider approach the seat or, if it is in it, wait to get out.
    pub fn join_queue(
        &mut self,
        rider: RiderId,
        seat: SeatId,
        ticket: u16,
        displaces: bool,
    ) -> Result<(), Refusal> {
        let (entry_point, turn) = (
            EntryPointKey { seat, index: 0 },
            Turn::new(self.doorway(seat), ticket),
        );
        if self.world.occupant(seat) == Some(rider) {
            let tags = Default::default();
            let waiting = WaitingExit {
                seat,
                entry_point,
                is_named: false,
                tags,
                turn,
            };
            self.world.wait_to_leave(rider, waiting)?;
        } else {
            self.world.begin_approach(
                rider,
                Approach {
                    displaces,
                    ..Approach::new(entry_point, Some(turn))
                },
            )?;
        }
        self.listen();
        Ok(())
    }

    /// The server's part: it lets riders out in turn, and holds no seat for ever.
    pub fn run_queues(&mut self) {
        for rider in self.world.moving().to_vec() {
            if let Some(seat) = self.world.state(rider).waiting_exit().map(|it| it.seat) {
                let queue = self.queue(seat);
                if queue.users.is_empty() && queue.leaving[0] == rider {
                    self.start(rider, (exit_leg(seat), Manner::Usual), self.duration, 0.0)
                        .unwrap();
                }
            } else if let Some(approach) = self.world.approach_mut(rider) {
                approach.progress.walk(1.0, STEP, 1.0);
                if approach.progress.has_failed(approach::PATIENCE) {
                    self.changes
                        .push_back(Change::GaveUp(rider, Refusal::NoRoute));
                    self.world.cancel(rider, Cause::Cancelled);
                    self.listen();
                }
            }
        }
    }

    /// Everything that peers must agree on.
    pub fn summary(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for (path, handle) in self.nodes.clone() {
            let related = match handle {
                Handle::Rider(rider) => self.world.state(rider).seat().map(Handle::Seat),
                Handle::Mount(mount) => self.world.parent(mount).map(Handle::Mount),
                _ => None,
            };
            let detail = match handle {
                Handle::Rider(rider) => format!(
                    "{:?} {:?}",
                    self.world.state(rider).phase(),
                    self.clips.get(&rider)
                ),
                Handle::Mount(mount) => format!("{:?}", self.locks.get(&mount) == Some(&true)),
                Handle::Seat(seat) => format!(
                    "{} {}",
                    self.world.is_kept(seat),
                    self.doors.get(&seat).unwrap_or(&0)
                ),
                Handle::Item(_) => format!("{:?}", self.hands[&handle]),
            };
            lines.push(format!(
                "{path} {detail} {:?}",
                related.and_then(|handle| self.path_of(handle))
            ));
        }
        lines
    }
}

pub fn exit_leg(seat: SeatId) -> Leg<SeatId> {
    Leg::Exit {
        seat,
        entry_index: None,
        spot: Spot::default(),
    }
}
