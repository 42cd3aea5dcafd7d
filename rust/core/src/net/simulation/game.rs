//! One peer's game with no engine: the host of either end.

use std::collections::{BTreeMap, VecDeque};

use crate::mount::TransitionPlan;
use crate::mount::*;
use crate::net::Kind;
use crate::net::*;
use crate::tag::builtin;

pub const STEP: f32 = 1.0 / 30.0;
pub const MOUNTS: usize = 3;
/// One for each client, and two of the server's.
pub const RIDERS: usize = 6;

/// One peer's game. Nodes are named `m0`, `m0/s1` and `r4`; rider `i` belongs to client `i`.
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

    fn queue(&self, seat: SeatId) -> turns::Queue {
        self.world.queue_at(&self.doorway(seat))
    }

    /// Makes a rider approach the seat or, if it is in it, wait to get out.
    fn join_queue(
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

fn exit_leg(seat: SeatId) -> Leg<SeatId> {
    Leg::Exit {
        seat,
        entry_index: None,
        spot: Spot::default(),
    }
}

impl Host for Game {
    fn world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R {
        work(&mut self.world)
    }
    fn fire_due(&mut self, rider: RiderId) {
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
            state @ State::Moving(moving) if state.carrier().is_some() => Stage::Moving(
                Move::new(
                    self.legs[&rider],
                    None,
                    moving.plan.timeline.duration(),
                    moving.elapsed,
                )
                .in_manner(state.manner()),
            ),
            state => Stage::pending(state).unwrap_or(Stage::ON_FOOT),
        }
    }
    fn settings(&mut self, handle: Handle) -> Option<Settings<MountId>> {
        let Handle::Mount(mount) = handle else {
            return Some(Settings::Seat {
                locked: false,
                role: String::new(),
            });
        };
        Some(Settings::Mount {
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
    fn act(&mut self, subject: Handle, request: Request<SeatId>) -> Result<(), Refusal> {
        let Handle::Rider(rider) = subject else {
            return Err(Refusal::InvalidRequest);
        };
        let mut manner = Manner::Usual;
        let leg = match request {
            Request::Enter { seat, .. }
                if self
                    .world
                    .mount_of(seat)
                    .is_some_and(|mount| self.locks.get(&mount) == Some(&true)) =>
            {
                return Err(Refusal::Locked);
            }
            Request::Approach { seat, displace, .. } => {
                self.world.check_outside(rider)?;
                return self.join_queue(rider, seat, self.queue(seat).next_ticket, displace);
            }
            Request::Enter { seat, displace, .. }
                if self.world.check_outside(rider).is_ok() && !self.queue(seat).is_empty() =>
            {
                return self.join_queue(rider, seat, self.queue(seat).next_ticket, displace);
            }
            Request::Enter {
                seat,
                entry_index,
                displace,
                ..
            } => {
                let may_displace = displace || self.world.state(rider).displaces();
                if may_displace && self.world.can_displace(rider, seat) {
                    manner = Manner::Displace;
                } else if self.world.occupant(seat).is_some() {
                    return Err(Refusal::SeatTaken);
                }
                Leg::Enter { seat, entry_index }
            }
            Request::Shuffle { seat } => Leg::Shuffle {
                from: self.world.check_seated(rider)?,
                to: seat,
            },
            Request::Exit { bail: true, .. } => {
                manner = Manner::Bail;
                exit_leg(self.world.check_seated(rider)?)
            }
            Request::Exit { .. } => {
                let seat = self.world.check_seated(rider)?;
                let queue = self.queue(seat);
                if !(queue.users.is_empty() && queue.leaving.is_empty()) {
                    return self.join_queue(rider, seat, queue.next_ticket, false);
                }
                exit_leg(seat)
            }
            Request::Cancel | Request::Equip(_) => {
                if !self.world.state(rider).is_under_way() {
                    return Err(Refusal::InvalidRequest);
                }
                self.world.cancel(rider, Cause::Cancelled);
                self.listen();
                return Ok(());
            }
        };
        if manner != Manner::Displace {
            return self.start(rider, (leg, manner), self.duration, 0.0);
        }
        let seat = leg.route().seat();
        let occupant = self.world.occupant(seat).filter(|_| self.is_server);
        self.start(rider, (leg, manner), self.duration * 2.0, 0.0)?;
        occupant.map_or(Ok(()), |occupant| {
            self.displacings += 1;
            self.start(occupant, (exit_leg(seat), manner), self.duration, 0.0)
        })
    }
    fn eject(&mut self, rider: RiderId, cause: Cause) {
        self.put_out(rider, cause, None);
    }
}

impl ClientHost for Game {
    fn begin(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        _ = self.start(
            rider,
            (motion.leg, motion.manner),
            motion.duration(),
            motion.elapsed(),
        );
    }
    fn amend(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        let route: Route = motion.leg.route();
        let mut plan = TransitionPlan::on_the_spot(
            route,
            None,
            Timeline::slide(route.kind(), motion.duration()),
        );
        plan.spec.manner = motion.manner;
        self.world.retime(rider, plan);
        self.fire_due(rider);
    }
    fn wait(&mut self, rider: RiderId, stage: Stage<SeatId>) {
        if let Some(own) = Stage::pending(self.world.state(rider)) {
            return assert_eq!(own.seat(), stage.seat());
        }
        self.join_queue(rider, stage.seat().unwrap(), 0, stage.displaces())
            .unwrap();
        match stage {
            Stage::Waiting { .. } => self.waits_shown += 1,
            _ => self.walks_shown += 1,
        }
        assert_eq!(
            Stage::pending(self.world.state(rider)).map(|own| std::mem::discriminant(&own)),
            Some(std::mem::discriminant(&stage))
        );
    }
    fn soften(&mut self, _: RiderId) {}
    fn put_out(&mut self, rider: RiderId, cause: Cause, _: Option<Spot>) {
        self.world.evict(rider, cause);
        self.listen();
    }
    fn set_settings(&mut self, handle: Handle, settings: Settings<MountId>) {
        if let (Handle::Mount(mount), Settings::Mount { locked, .. }) = (handle, settings) {
            self.locks.insert(mount, locked);
        }
    }
    fn refused(&mut self, _: Handle, _: Request<SeatId>, _: Refusal) {}
}
