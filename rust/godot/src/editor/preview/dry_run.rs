//! Runs a timeline through a state machine of its own, to learn what fires and when.

use ride_and_wield_core::mount::{
    DoorTravel, Event, Kind, RiderId, Route, Transition, TransitionPlan, World,
};
use ride_and_wield_core::tag::Tag;

/// How finely the clock is stepped.
const STEPS: u16 = 4000;

/// One rider and one mount with two seats.
pub struct DryRun {
    world: World,
    rider: RiderId,
    pub route: Route,
}

pub struct Record {
    pub transition: Transition,
    pub events: Vec<(f32, Tag)>,
    /// When the door starts to open (true) or to close.
    door: Vec<(f32, bool)>,
}

impl DryRun {
    pub fn new(kind: Kind) -> Option<Self> {
        let mut world = World::default();
        let (mount, rider) = (world.add_mount(), world.add_rider());
        let (seat, to) = (world.add_seat(mount, 0)?, world.add_seat(mount, 1)?);
        let route = match kind {
            Kind::Enter => Route::Enter { seat },
            Kind::Exit => Route::Exit { seat },
            Kind::Shuffle => Route::Shuffle { from: seat, to },
        };
        if kind != Kind::Enter {
            world.place(rider, seat).ok()?;
        }
        Some(Self {
            world,
            rider,
            route,
        })
    }

    pub fn run(self, plan: TransitionPlan) -> Option<Record> {
        let Self {
            mut world, rider, ..
        } = self;
        let (duration, door) = (plan.timeline.duration(), Some(world.add_door()));
        world.begin(rider, TransitionPlan { door, ..plan }).ok()?;
        let mut record = Record {
            transition: world.state(rider).transition()?.clone(),
            events: Vec::new(),
            door: Vec::new(),
        };
        for step in 0..=STEPS {
            let time = duration * (f32::from(step) / f32::from(STEPS));
            let elapsed = world
                .state(rider)
                .transition()
                .map_or(time, |now| now.elapsed);
            world.advance(
                rider,
                if step == STEPS {
                    duration
                } else {
                    time - elapsed
                },
            );
            while world.fire_due(rider) {}
            while let Some(event) = world.next_event() {
                match event {
                    Event::Notified { tag, .. } => record.events.push((time, tag)),
                    Event::DoorChanged { open, .. } => record.door.push((time, open)),
                    _ => {}
                }
            }
        }
        Some(record)
    }
}

impl Record {
    /// From 0, shut, to 1.
    pub fn door_amount(&self, time: f32, swing_time: f32) -> f32 {
        let changes = self.door.iter().filter(|(at, _)| *at <= time);
        let ends = self
            .door
            .iter()
            .skip(1)
            .map(|(at, _)| at.min(time))
            .chain([time]);
        let mut travel = DoorTravel::default();
        for ((start, opens), end) in changes.zip(ends) {
            travel.step(*opens, end - start, swing_time);
        }
        travel.0
    }
}
