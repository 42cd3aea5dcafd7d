//! The state machine under random commands, frees and time steps, and a few exact sequences.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::tag::{Tag, builtin};

const TAGS: [&str; 7] = [
    "Mount.Event.Attach",
    "Mount.Event.Detach",
    "Mount.Event.Finished",
    "Mount.Event.DoorOpen",
    "Mount.Event.DoorClose",
    "Step",
    "Grab",
];

fn tag(text: &str) -> Tag {
    Tag::parse(text).unwrap()
}

/// Freed ids stay in the lists, so that commands also name things that are gone.
#[derive(Default)]
struct Scene {
    world: World,
    mounts: Vec<MountId>,
    seats: Vec<SeatId>,
    riders: Vec<RiderId>,
    doors: Vec<DoorId>,
    heard: Heard,
}

/// What a script would believe from the events alone.
#[derive(Default)]
struct Heard {
    phases: HashMap<RiderId, Phase>,
    occupants: HashMap<SeatId, RiderId>,
    drivers: HashMap<MountId, Option<RiderId>>,
    open_doors: HashMap<DoorId, bool>,
    open_windows: HashMap<RiderId, i32>,
    tags: Vec<String>,
}

impl Scene {
    fn new() -> Self {
        let mut scene = Self::default();
        for _ in 0..3 {
            let mount = scene.world.add_mount();
            let seats = [0, 1].map(|index| scene.world.add_seat(mount, index).unwrap());
            scene.world.set_role(seats[0], builtin::ROLE_DRIVER.clone());
            scene.mounts.push(mount);
            scene.seats.extend(seats);
            scene.doors.push(scene.world.add_door());
            scene
                .riders
                .extend([scene.world.add_rider(), scene.world.add_rider()]);
        }
        scene
    }

    fn step(&mut self, seconds: f32) {
        for rider in self.riders.clone() {
            self.world.advance(rider, seconds);
            while self.world.fire_due(rider) {}
        }
        self.listen();
    }

    fn listen(&mut self) {
        let heard = &mut self.heard;
        while let Some(event) = self.world.next_event() {
            match event {
                Event::PhaseChanged {
                    rider,
                    phase,
                    previous,
                } => {
                    assert_eq!(
                        heard.phases.insert(rider, phase).unwrap_or_default(),
                        previous
                    );
                }
                Event::SeatTaken { rider, seat, .. } => {
                    assert_eq!(heard.occupants.insert(seat, rider), None)
                }
                Event::SeatLeft { rider, seat, .. } => {
                    assert_eq!(heard.occupants.remove(&seat), Some(rider))
                }
                Event::DriverChanged { mount, driver } => {
                    assert_ne!(heard.drivers.insert(mount, driver).flatten(), driver);
                }
                Event::DoorChanged { door, open } => {
                    assert_ne!(heard.open_doors.insert(door, open).unwrap_or(false), open);
                }
                Event::Notified { rider, tag, .. } => {
                    let windows = heard.open_windows.entry(rider).or_default();
                    match tag.as_str() {
                        "Window.Open" => *windows += 1,
                        "Window.Close" => *windows -= 1,
                        "Mount.Event.Finished" => assert_eq!(*windows, 0),
                        _ => {}
                    }
                    assert!(*windows >= 0);
                    heard
                        .tags
                        .push(tag.as_str().trim_start_matches("Mount.Event.").into());
                }
                _ => {}
            }
        }
    }

    fn check(&self) {
        let world = &self.world;
        for &seat in &self.seats {
            let holds = |rider: &&RiderId| {
                [
                    world.state(**rider).occupied(),
                    world.state(**rider).reserved(),
                ]
                .contains(&Some(seat))
            };
            let holders: Vec<_> = self.riders.iter().filter(holds).copied().collect();
            assert_eq!(holders, Vec::from_iter(world.holder(seat)));
            assert_eq!(
                self.heard.occupants.get(&seat).copied(),
                world.occupant(seat)
            );
        }
        for &rider in &self.riders {
            let state = world.state(rider);
            assert_eq!(
                self.heard.phases.get(&rider).copied().unwrap_or_default(),
                state.phase()
            );
            assert!(
                state
                    .seat()
                    .is_none_or(|seat| world.mount_of(seat).is_some())
            );
            assert!(!state.is_under_way() || world.moving().contains(&rider));
            assert!(world.can_give_input(rider) || world.input(rider).is_empty());
        }
        for &mount in &self.mounts {
            assert_eq!(
                self.heard.drivers.get(&mount).copied().flatten(),
                world.driver(mount)
            );
            assert!(world.linked_set(mount).contains(&mount));
        }
    }

    fn run(&mut self, command: &Command) {
        let Command {
            verb,
            rider,
            other,
            seconds,
            ..
        } = *command;
        let (rider, seat) = (self.riders[rider], self.seats[other]);
        let (mount, door) = (self.mounts[other % 3], self.doors[other % 3]);
        let world = &mut self.world;
        let from = world.state(rider).seat().unwrap_or(seat);
        let (entry_point, place) = (EntryPointKey { seat, index: 0 }, Default::default());
        let turn = Turn::new(Doorway { mount, place }, 0);
        let route = match verb {
            0..=14 => Some(Route::Enter { seat }),
            15..=24 => Some(Route::Shuffle { from, to: seat }),
            25..=32 => Some(Route::Exit { seat: from }),
            _ => None,
        };
        if let Some(route) = route {
            let before = world.state(rider).clone();
            if world
                .begin(
                    rider,
                    TransitionPlan::on_the_spot(route, Some(door), command.timeline(route.kind())),
                )
                .is_err()
            {
                assert_eq!(*world.state(rider), before);
            }
        }
        match verb {
            60..=64 => _ = world.begin_approach(rider, Approach::new(entry_point, Some(turn))),
            65..=67 => {
                let (seat, tags) = (from, Default::default());
                _ = world.wait_to_leave(
                    rider,
                    WaitingExit {
                        seat,
                        entry_point,
                        is_named: false,
                        tags,
                        turn,
                    },
                )
            }
            33..=37 => world.cancel(rider, Cause::Cancelled),
            38..=39 => world.evict(rider, Cause::Ejected),
            40..=41 => _ = world.seat_at_once(rider, seat),
            42..=43 => _ = world.place(rider, seat),
            44..=47 => world.notify(rider, &tag(TAGS[other])),
            48..=50 => _ = world.set_input(rider, &"throttle".into(), seconds.into()),
            51..=53 => _ = world.set_parent(mount, self.mounts.get(command.rider).copied()),
            54 => world.remove_seat(seat),
            55 => world.remove_rider(rider),
            56 if command.rider == 0 => world.remove_mount(mount),
            56 => world.remove_door(door),
            57 => world.set_role(seat, builtin::ROLE_DRIVER.clone()),
            58..=59 => {
                let route = world
                    .state(rider)
                    .transition()
                    .map_or(Route::Enter { seat }, Transition::route);
                world.retime(
                    rider,
                    TransitionPlan::on_the_spot(route, None, command.timeline(route.kind())),
                )
            }
            68.. => self.step(seconds),
            _ => {}
        }
        self.listen();
    }
}

#[derive(Clone, Debug)]
struct Command {
    verb: u8,
    rider: usize,
    other: usize,
    seconds: f32,
    notifies: Vec<(usize, f32, Option<f32>)>,
}

impl Command {
    fn timeline(&self, kind: Kind) -> Timeline {
        let notify = |&(index, time, end): &(usize, f32, Option<f32>)| Notify {
            tag: tag(if end.is_some() {
                "Window.Open"
            } else {
                TAGS[index]
            }),
            time,
            end: end.map(|end| (tag("Window.Close"), end)),
            is_method_key: false,
        };
        let notifies: Vec<_> = self.notifies.iter().map(notify).collect();
        Timeline::clip(
            kind,
            ClipKey { set: 0, entry: 0 },
            self.seconds,
            &notifies,
            0.55,
        )
    }
}

fn command() -> impl Strategy<Value = Command> {
    let seconds = || prop_oneof![12 => 0.0f32..1.0, 1 => prop::sample::select(vec![0.0, -1.0, f32::NAN, f32::INFINITY])];
    let notifies = prop::collection::vec(
        (0..TAGS.len(), seconds(), prop::option::of(seconds())),
        0..4,
    );
    (0u8..83, 0usize..6, 0usize..6, seconds(), notifies).prop_map(
        |(verb, rider, other, seconds, notifies)| Command {
            verb,
            rider,
            other,
            seconds,
            notifies,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seats_and_riders_agree_transitions_end_and_doors_close(commands in prop::collection::vec(command(), 1..150)) {
        let mut scene = Scene::new();
        for command in &commands {
            scene.run(command);
            scene.check();
        }
        scene.step(1.0);
        scene.check();
        prop_assert!(scene.riders.iter().all(|rider| scene.world.state(*rider).transition().is_none()));
        prop_assert!(scene.heard.open_doors.values().all(|open| !open));
    }
}

fn start_get_in(scene: &mut Scene, index: usize, timeline: Timeline) {
    let route = Route::Enter {
        seat: scene.seats[index],
    };
    scene
        .world
        .begin(
            scene.riders[index],
            TransitionPlan::on_the_spot(route, Some(scene.doors[0]), timeline),
        )
        .unwrap();
    scene.step(0.0);
}

#[test]
fn a_shared_door_closes_when_the_last_rider_lets_go() {
    let mut scene = Scene::new();
    start_get_in(&mut scene, 0, Timeline::slide(Kind::Enter, 1.0));
    start_get_in(&mut scene, 1, Timeline::slide(Kind::Enter, 2.0));
    scene.step(1.0);
    assert!(scene.world.is_door_open(scene.doors[0]));
    scene.step(1.0);
    assert!(!scene.world.is_door_open(scene.doors[0]));
}

#[test]
fn events_fire_once_and_in_order_at_any_step() {
    let notify = |text, time| Notify {
        tag: tag(text),
        time,
        end: None,
        is_method_key: true,
    };
    let notifies = [notify("Last", 0.25), notify("First", 0.0)];
    for step in [1.0 / 144.0, 0.1, 1.0] {
        let mut scene = Scene::new();
        start_get_in(
            &mut scene,
            0,
            Timeline::clip(
                Kind::Enter,
                ClipKey { set: 0, entry: 0 },
                0.25,
                &notifies,
                0.5,
            ),
        );
        scene.world.notify(scene.riders[0], &tag("Last"));
        (0..40).for_each(|_| scene.step(step));
        assert_eq!(
            scene.heard.tags,
            [
                "DoorOpen",
                "First",
                "Attach",
                "Last",
                "DoorClose",
                "Finished"
            ]
        );
    }
}

#[test]
fn a_chain_of_a_thousand_links_is_listed_root_first_and_refuses_a_loop() {
    let mut world = World::default();
    let chain: Vec<_> = (0..1000).map(|_| world.add_mount()).collect();
    for pair in chain.windows(2) {
        world.set_parent(pair[1], Some(pair[0])).unwrap();
    }
    assert_eq!(world.linked_set(chain[999]), chain);
    assert_eq!(
        world.set_parent(chain[0], Some(chain[999])),
        Err(Refusal::Cycle)
    );
    world.remove_mount(chain[500]);
    assert_eq!(world.linked_root(chain[999]), chain[501]);
    assert_eq!(world.linked_set(chain[0]), chain[..500]);
}
