//! Rewinding against a run with no rewinds, and the bytes.

use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::*;
use crate::mount::approach::Progress;
use crate::mount::{
    Cause, ClipKey, DoorId, Doorway, Event, Kind, Manner, MountId, Phase, RiderId, RiderState,
    Route, SeatId, Timeline, TransitionPlan, Turn, World,
};
use crate::rigid::Rigid;
use crate::state_bytes::{MAX_STATE_BYTES, ShortName, StateBytes};
use crate::tag::builtin;

type Saved = Vec<(RiderState, Counts)>;

/// Three manual riders and a mount with two seats and one door.
struct Game {
    world: World,
    announcer: Announcer,
    riders: [RiderId; 3],
    seats: [SeatId; 2],
    door: DoorId,
}

impl Game {
    fn new() -> Self {
        let (mut world, mut announcer) = (World::default(), Announcer::default());
        let (mount, door) = (world.add_mount(), world.add_door());
        let seats = [0, 1].map(|index| world.add_seat(mount, index).unwrap());
        world.set_role(seats[0], builtin::ROLE_DRIVER.clone());
        let riders = [(); 3].map(|()| world.add_rider());
        riders.iter().for_each(|it| announcer.add(&world, *it));
        Self {
            world,
            announcer,
            riders,
            seats,
            door,
        }
    }

    /// Each rider's key is 0 or 1 for that seat, 2 to get out, 3 to cancel, and otherwise nothing.
    fn tick(&mut self, keys: [u8; 3]) {
        for (rider, key) in self.riders.into_iter().zip(keys) {
            let route = match (self.world.state(rider).occupied(), key) {
                (None, 0 | 1) => Some(Route::Enter {
                    seat: self.seats[usize::from(key)],
                }),
                (Some(from), 0 | 1) => Some(Route::Shuffle {
                    from,
                    to: self.seats[usize::from(key)],
                }),
                (Some(seat), 2) => Some(Route::Exit { seat }),
                _ => None,
            };
            if let Some(route) = route {
                let timeline = Timeline::with_events(route.kind(), 0.5, &[], 0.5);
                let door = (route.kind() != Kind::Shuffle).then_some(self.door);
                _ = self
                    .world
                    .begin(rider, TransitionPlan::on_the_spot(route, door, timeline));
            } else if key == 3 {
                self.world.cancel(rider, Cause::Cancelled);
            }
            self.world.advance(rider, 0.1);
            while self.world.fire_due(rider) {}
            while let Some(event) = self.world.next_event() {
                assert!(self.announcer.keeps(&event), "{event:?}");
            }
        }
    }

    fn save(&self) -> Saved {
        let save = |rider: &RiderId| {
            (
                self.world.rider_state(*rider),
                self.announcer.counts(*rider).unwrap(),
            )
        };
        self.riders.iter().map(save).collect()
    }

    /// Starting with the rider at `first`.
    fn restore(&mut self, saved: &Saved, first: usize) {
        for index in (0..3).map(|step| (first + step) % 3) {
            let (rider, saved) = (self.riders[index], saved[index].clone());
            self.announcer
                .restore(&mut self.world, rider, saved, |_, _| {})
                .unwrap();
        }
    }

    /// Sorted by rider, since the order between riders is that of their first change in the frame.
    fn draw(&mut self) -> Vec<Event> {
        let mut news = self.announcer.take_news(&self.world).1;
        news.sort_by_key(|event| {
            format!("{event:?}")
                .split("rider: ")
                .nth(1)
                .map(|it| it[..12].to_owned())
        });
        news
    }

    fn play(&mut self, key: u8, ticks: usize) -> Vec<String> {
        let mut names = Vec::new();
        for tick in 0..ticks {
            self.tick([if tick == 0 { key } else { 9 }, 9, 9]);
            names.extend(self.names());
        }
        names
    }

    fn names(&mut self) -> Vec<String> {
        let name = |event| match event {
            Event::PhaseChanged { phase, .. } => format!("{phase:?}"),
            Event::Notified { tag, .. } => tag.as_str().replace("Mount.Event.", ""),
            Event::Dismounted { cause, .. } => format!("Dismounted {cause:?}"),
            other => format!("{other:?}").split(' ').next().unwrap().to_owned(),
        };
        let news = self
            .announcer
            .take_news(&self.world)
            .1
            .into_iter()
            .map(name);
        news.filter(|name| !name.contains("DoorChanged") && name != "DriverChanged")
            .collect()
    }
}

const GET_IN: [&str; 8] = [
    "Entering",
    "DoorOpen",
    "Attach",
    "SeatTaken",
    "DoorClose",
    "Finished",
    "Seated",
    "Mounted",
];

#[test]
fn a_get_in_is_told_in_the_usual_order() {
    assert_eq!(Game::new().play(0, 6), GET_IN);
}

#[test]
fn a_ride_that_is_rolled_away_is_closed_and_the_next_one_is_heard_whole() {
    let mut game = Game::new();
    let on_foot = game.save();
    game.play(0, 3);
    game.restore(&on_foot, 0);
    let closing = [
        "Detach",
        "DoorClose",
        "Finished",
        "SeatLeft",
        "None",
        "Dismounted Corrected",
    ];
    assert_eq!(game.names(), closing);
    assert!(!game.world.is_door_open(game.door));
    assert_eq!(game.play(0, 6), GET_IN);
    game.restore(&on_foot, 0);
    assert_eq!(
        game.names(),
        [
            "Detach",
            "Finished",
            "SeatLeft",
            "None",
            "Dismounted Corrected"
        ]
    );
    assert_eq!(game.play(0, 6), GET_IN);
}

#[test]
fn a_get_in_that_ends_later_than_predicted_repeats_no_event() {
    let mut game = Game::new();
    game.play(0, 3);
    let part_way = game.save();
    game.play(9, 3);
    game.restore(&part_way, 0);
    assert_eq!(game.names(), ["Entering"]);
    assert_eq!(game.play(9, 3), ["Seated"]);
}

#[test]
fn a_peer_that_only_gets_states_hears_the_same() {
    let (mut server, mut watcher) = (Game::new(), Game::new());
    for key in [
        0, 9, 9, 9, 9, 9, 1, 9, 9, 9, 9, 9, 2, 9, 9, 9, 9, 9, 0, 9, 3, 9,
    ] {
        server.tick([key, 9, 9]);
        watcher.restore(&server.save(), 0);
        assert_eq!(watcher.names(), server.names());
    }
}

#[test]
fn a_rider_on_the_physics_clock_keeps_its_seat() {
    let mut game = Game::new();
    let on_foot = game.save();
    game.play(0, 6);
    let seated = game.save().remove(0);
    game.restore(&on_foot, 0);
    let other = game.world.add_rider();
    game.world.place(other, game.seats[0]).unwrap();
    assert!(
        game.announcer
            .restore(&mut game.world, game.riders[0], seated, |_, _| {})
            .is_err()
    );
    assert_eq!(game.world.state(game.riders[0]).phase(), Phase::None);
}

/// The longest of each stage, on a mount with 16,000 seats.
fn longest_stages() -> [Stage; 5] {
    let (last, entered_at) = (15_999, Some(Vec3::ONE));
    let seat = SeatName {
        mount: ShortName::of("Car"),
        index: last,
    };
    let doorway = Doorway {
        mount: MountId::default(),
        place: Vec3::X,
    };
    let (turn, tags) = (
        Turn::new(doorway, u16::MAX).into(),
        ShortName::of("Hurried"),
    );
    let mut progress = Progress::default();
    progress.walk(4.0, 0.5, 1.0);
    let place = Rigid::new(Vec3::X, Quat::from_rotation_y(3.0)).into();
    let moving = |leg| {
        let clip = Some(ClipKey {
            set: 3,
            entry: u16::MAX,
        });
        let recipe = Recipe {
            seat,
            leg,
            manner: Manner::Displace,
            clip,
            duration: 2.0,
        };
        Stage::Moving(SavedMove {
            recipe,
            entered_at,
            elapsed: 1.0,
            has_crossed: true,
            has_door_open: true,
        })
    };
    [
        Stage::Seated { seat, entered_at },
        Stage::Approaching(SavedApproach {
            seat,
            entry_index: 255,
            next_seat: Some(last),
            tags,
            displaces: true,
            turn: Some(turn),
            direction: Vec3::X,
            velocity: Vec3::X,
            progress,
        }),
        Stage::Waiting(SavedWait {
            seat,
            entered_at,
            entry_point: (last, 255),
            is_named: true,
            tags,
            turn,
        }),
        moving(Leg::Enter {
            entry_index: 255,
            next_seat: Some(last),
            start: place,
        }),
        moving(Leg::Exit {
            entry_point: Some((last, 255)),
            spot: place,
        }),
    ]
}

fn bytes_of(stage: Stage) -> Vec<u8> {
    let saved = SavedRide {
        stage,
        ..SavedRide::default()
    };
    saved.write(&mut [0; MAX_STATE_BYTES]).unwrap().to_vec()
}

#[test]
fn the_longest_states_fit_and_come_back() {
    for stage in longest_stages() {
        assert_eq!(SavedRide::read(&bytes_of(stage)).unwrap().stage, stage);
    }
    assert_eq!(SavedRide::read(&[]), Some(SavedRide::default()));
    assert_eq!(SavedRide::read(&[0; 4]), None);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn ticks_that_are_run_again_change_no_state_and_no_news(
        frames in prop::collection::vec((prop::array::uniform3(0..12_u8), 0..10_usize, 0..3_usize), 1..80),
    ) {
        let (mut plain, mut rewound) = (Game::new(), Game::new());
        let mut history = vec![rewound.save()];
        for (now, &(keys, back, first)) in frames.iter().enumerate() {
            plain.tick(keys);
            let from = now.saturating_sub(back);
            rewound.restore(&history[from], first);
            frames[from..=now].iter().for_each(|(keys, ..)| rewound.tick(*keys));
            history.push(rewound.save());
            prop_assert_eq!(&history[now + 1], &plain.save());
            prop_assert_eq!(rewound.draw(), plain.draw());
        }
    }

    #[test]
    fn damaged_bytes_are_refused_or_hold_only_finite_numbers(
        stage in 0..5_usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(255_u8), Just(127), any::<u8>()]), 1..6),
    ) {
        let mut bytes = bytes_of(longest_stages()[stage]);
        for (at, value) in damage {
            *at.get_mut(&mut bytes) = value;
        }
        if let Some(saved) = SavedRide::read(&bytes) {
            let text = format!("{saved:?}");
            prop_assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
            prop_assert_eq!(SavedRide::read(saved.write(&mut [0; MAX_STATE_BYTES]).unwrap()), Some(saved));
        }
    }
}
