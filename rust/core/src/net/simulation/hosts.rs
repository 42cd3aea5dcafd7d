//! The simulated game as the host of either end.

use super::game::{Game, MOUNTS, exit_leg};
use super::looks;
use crate::mount::*;
use crate::net::Kind;
use crate::net::*;

const SEAT_HOLD_TIME: f32 = 2.0;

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
    fn aim(&mut self, handle: Handle, sample: AimSample) {
        if self.own.and_then(|own| self.item_handle(own)) != Some(handle) {
            self.hands.get_mut(&handle).unwrap().aim = sample;
        }
    }
    fn perform(&mut self, handle: Handle, cue: &Cue, _: f64) -> bool {
        match self.hands.get_mut(&handle) {
            Some(hands) => hands.perform(cue),
            None => self.play_seated(handle, cue),
        }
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
        Some(match handle {
            Handle::Rider(_) => Settings::Rider {
                tags: Vec::new(),
                incapacitated: false,
                is_down: false,
            },
            Handle::Mount(mount) => Settings::Mount {
                parent: self.world.parent(mount),
                locked: self.locks.get(&mount) == Some(&true),
                tags: Vec::new(),
                authority: None,
            },
            Handle::Seat(seat) => Settings::Seat {
                locked: false,
                role: String::new(),
                is_kept: self.world.is_kept(seat),
                open_doors: Some(*self.doors.get(&seat).unwrap_or(&0)),
            },
            Handle::Item(_) => Settings::Item {
                item: self.hands[&handle].item.clone(),
                presentation: Some(Box::new(self.hands[&handle].values.clone())),
            },
        })
    }
    fn controlling_peer(&mut self, handle: Handle) -> Option<Peer> {
        let rider = self.index_of(handle)?.checked_sub(MOUNTS)?;
        self.owners.get(&self.rider(rider)?).copied()
    }
    fn act(&mut self, subject: Handle, request: Request<SeatId>) -> Result<(), Refusal> {
        let Handle::Rider(rider) = subject else {
            if looks::is_forbidden(&request) {
                return Err(Refusal::NotAuthority);
            }
            self.hands.get_mut(&subject).unwrap().grant(&request);
            self.changes.push_back(Change::Settings(subject));
            return Ok(());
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
            Request::Cancel | Request::Equip(_) | Request::Present(_) => {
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
    fn players(&mut self) -> Vec<Player> {
        let player = |rider: &RiderId| Player {
            rider: *rider,
            key: format!("{rider:?}"),
            times_given: 1,
        };
        self.owners.keys().map(player).collect()
    }
    fn seat_hold_time(&mut self, _: SeatId) -> f32 {
        SEAT_HOLD_TIME
    }
    fn seat_again(&mut self, rider: RiderId, seat: SeatId) {
        self.returns += u64::from(self.world.seat_at_once(rider, seat).is_ok());
        self.listen();
    }
    fn is_shown(&mut self, handle: Handle, peer: Peer) -> bool {
        self.index_of(handle)
            .is_some_and(|index| !self.unseen.contains(&(index, peer)))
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
    fn land(&mut self, _: RiderId, _: SeatId, _: Spot) {}
    fn put_out(&mut self, rider: RiderId, cause: Cause, _: Option<Spot>) {
        self.world.evict(rider, cause);
        self.listen();
    }
    fn set_settings(&mut self, handle: Handle, settings: Settings<MountId>) {
        match (handle, settings) {
            (Handle::Mount(mount), Settings::Mount { locked, .. }) => {
                _ = self.locks.insert(mount, locked)
            }
            (Handle::Seat(seat), Settings::Seat { open_doors, .. }) => {
                _ = self.doors.insert(seat, open_doors.unwrap())
            }
            (_, Settings::Item { item, presentation }) => self
                .hands
                .get_mut(&handle)
                .unwrap()
                .show(item, *presentation.unwrap()),
            _ => {}
        }
    }
    fn skip_draws(&mut self, _: Handle) {}
    fn is_acting(&mut self, handle: Handle) -> bool {
        self.hands
            .get(&handle)
            .is_some_and(|it| it.action.is_some())
    }
    fn refused(&mut self, _: Handle, _: Request<SeatId>, _: Refusal) {}
}
