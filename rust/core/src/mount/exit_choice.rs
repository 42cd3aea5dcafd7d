//! Choosing where a rider stands when it gets out. Physics answers through [`ExitScene`].

use glam::Vec3;

use super::exits::{self, Bounds, SEAT_RADIUS};
use crate::rigid::Rigid;

/// From the far end of a train, spots around the engine that are further than this, in metres, are no exit.
const MAX_LINKED_DISTANCE: f32 = 8.0;

/// A mount that is this wide and this long, in metres, is one to walk about on.
const MIN_DECK_WIDTH: f32 = 3.0;

/// What lies under a spot.
pub enum Ground {
    /// Where the feet would rest.
    At(Vec3),
    TooSteep,
    Missing,
}

/// What the search made of a spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Chosen,
    NoGround,
    TooSteep,
    Reserved,
    BehindWall,
    BehindPassenger,
    NoRoom,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exit<EntryPoint> {
    pub world_from_feet: Rigid,
    /// `None` for a spot around the mount.
    pub entry_point: Option<EntryPoint>,
}

/// The costly questions, each of which is asked only if the spots before it have failed.
pub trait ExitScene {
    type EntryPoint;

    /// The exits of the rider's own seat.
    fn own_exits(&mut self) -> Vec<Exit<Self::EntryPoint>>;
    /// The exits of the mount's other seats or, on a mount with many, of those nearby.
    fn other_exits(&mut self) -> Vec<Exit<Self::EntryPoint>>;
    /// The exits that `other_exits` left out.
    fn distant_exits(&mut self) -> Vec<Exit<Self::EntryPoint>> {
        Vec::new()
    }
    /// Whether another rider is getting out to a spot so near that the two would touch.
    fn is_reserved(&mut self, spot: Vec3) -> bool;
    /// Whether someone sits between the seat and the spot.
    fn is_behind_passenger(&mut self, spot: Vec3) -> bool;
    /// The box around the vehicle that the mount is linked to, in the frame of [`ExitSearch::level`].
    fn linked_bounds(&mut self) -> Option<Bounds>;
    fn ground(&mut self, spot: Vec3) -> Ground;
    /// The mount's own floor beneath a spot, if it is wide enough to stand on.
    fn deck(&mut self, spot: Vec3) -> Option<Vec3>;
    fn is_path_clear(&mut self, from: Vec3, to: Vec3) -> bool;
    fn has_room(&mut self, world_from_feet: Rigid) -> bool;
}

/// Places are in the world unless they say otherwise.
pub struct ExitSearch {
    /// The seat's place, stood upright.
    pub level: Rigid,
    /// The box around the mount, in the frame of `level`.
    pub bounds: Bounds,
    pub up: Vec3,
    pub radius: f32,
    /// False for a boat or an aircraft, which a rider may leave in mid-air.
    pub needs_ground: bool,
    /// False if the seat's exits are only assumed.
    pub has_entry_points: bool,
    pub preferred: Option<Rigid>,
    pub entered_at: Option<Vec3>,
}

impl ExitSearch {
    /// Tries the preferred spot, the seat's exits, other seats' exits, a ring around the mount, its
    /// deck, its roof, and a ring around the vehicle that it is linked to. The deck comes sooner for
    /// a rider who is meant to stay aboard.
    pub fn find<Scene: ExitScene>(
        &self,
        scene: &mut Scene,
        mut on_refusal: impl FnMut(Vec3, Verdict),
    ) -> Option<Exit<Scene::EntryPoint>> {
        let seat = self.level.position;
        let mut first = |scene: &mut Scene, exits| self.first_usable(scene, exits, &mut on_refusal);
        first(scene, self.preferred.into_iter().map(spot).collect())
            .or_else(|| {
                let size = self.bounds.max - self.bounds.min;
                let is_roomy = !self.has_entry_points && size.x.min(size.z) >= MIN_DECK_WIDTH;
                let exits = is_roomy.then(|| self.on_deck(scene))?;
                first(scene, exits)
            })
            .or_else(|| {
                let exits = nearest_first(scene.own_exits(), self.entered_at);
                let found = first(scene, exits);
                if !self.prefers_deck(scene, found.as_ref()) {
                    return found;
                }
                let exits = self.on_deck(scene);
                first(scene, exits).or(found)
            })
            .or_else(|| {
                let exits = nearest_first(scene.other_exits(), Some(seat));
                first(scene, exits)
            })
            .or_else(|| first(scene, self.ring(self.bounds)))
            .or_else(|| {
                let exits = self.on_deck(scene);
                first(scene, exits)
            })
            .or_else(|| first(scene, self.spots(exits::roof(self.bounds, Vec3::ZERO))))
            .or_else(|| {
                let mut ring = self.ring(scene.linked_bounds()?.union(self.bounds));
                ring.retain(|exit| {
                    exit.world_from_feet.position.distance(seat) < MAX_LINKED_DISTANCE
                });
                first(scene, ring)
            })
            .or_else(|| {
                let exits = nearest_first(scene.distant_exits(), Some(seat));
                first(scene, exits)
            })
    }

    /// Whether the deck beats what the seat's own exits gave. An entry point in mid-air is meant to
    /// be jumped from, unless the seat has another on the deck.
    fn prefers_deck<T>(&self, scene: &mut impl ExitScene, found: Option<&Exit<T>>) -> bool {
        let ground = found.map(|exit| scene.ground(exit.world_from_feet.position));
        if matches!(ground, Some(Ground::At(_))) {
            return false;
        }
        let is_jump = found.is_some() && self.has_entry_points;
        (!self.needs_ground && !is_jump)
            || (scene.own_exits().iter())
                .any(|exit| scene.deck(exit.world_from_feet.position).is_some())
    }

    /// The spots on the mount's own floor around the seat, and then at it.
    fn on_deck<T>(&self, scene: &mut impl ExitScene) -> Vec<Exit<T>> {
        let seat = Bounds {
            min: Vec3::new(-SEAT_RADIUS, 0.0, -SEAT_RADIUS),
            max: Vec3::new(SEAT_RADIUS, 0.0, SEAT_RADIUS),
        };
        let around = self.ring::<T>(seat).into_iter();
        let places = around.map(|exit| exit.world_from_feet).chain([self.level]);
        places
            .filter_map(|place| {
                Some(spot(Rigid::new(
                    scene.deck(place.position)?,
                    place.rotation,
                )))
            })
            .collect()
    }

    fn ring<T>(&self, bounds: Bounds) -> Vec<Exit<T>> {
        let start = self
            .entered_at
            .map_or(Vec3::ZERO, |point| self.level.inverse() * point);
        self.spots(exits::ring(bounds, self.radius, start))
    }

    fn spots<T>(&self, points: impl IntoIterator<Item = Vec3>) -> Vec<Exit<T>> {
        points
            .into_iter()
            .map(|point| spot(self.level * Rigid::at(point)))
            .collect()
    }

    /// Even where no ground is needed, the side of a boat that has a jetty beats the side that has none.
    pub fn first_usable<T>(
        &self,
        scene: &mut impl ExitScene,
        exits: Vec<Exit<T>>,
        on_refusal: &mut impl FnMut(Vec3, Verdict),
    ) -> Option<Exit<T>> {
        let mut in_the_air = None;
        for exit in exits {
            let mut world_from_feet = exit.world_from_feet.upright(self.up);
            let verdict = match scene.ground(world_from_feet.position) {
                Ground::At(ground) => {
                    world_from_feet.position = ground;
                    match self.judge(scene, world_from_feet) {
                        Verdict::Chosen => {
                            return Some(Exit {
                                world_from_feet,
                                ..exit
                            });
                        }
                        verdict => verdict,
                    }
                }
                Ground::Missing if !self.needs_ground && in_the_air.is_none() => {
                    match self.judge(scene, world_from_feet) {
                        Verdict::Chosen => {
                            in_the_air = Some(Exit {
                                world_from_feet,
                                ..exit
                            });
                            Verdict::NoGround
                        }
                        verdict => verdict,
                    }
                }
                Ground::Missing => Verdict::NoGround,
                Ground::TooSteep => Verdict::TooSteep,
            };
            on_refusal(world_from_feet.position, verdict);
        }
        in_the_air
    }

    fn judge(&self, scene: &mut impl ExitScene, world_from_feet: Rigid) -> Verdict {
        let feet = world_from_feet.position;
        if scene.is_reserved(feet) {
            Verdict::Reserved
        } else if scene.is_behind_passenger(feet) {
            Verdict::BehindPassenger
        } else if !scene.is_path_clear(self.level.position, feet) {
            Verdict::BehindWall
        } else if !scene.has_room(world_from_feet) {
            Verdict::NoRoom
        } else {
            Verdict::Chosen
        }
    }
}

fn spot<T>(world_from_feet: Rigid) -> Exit<T> {
    Exit {
        world_from_feet,
        entry_point: None,
    }
}

fn nearest_first<T>(mut exits: Vec<Exit<T>>, point: Option<Vec3>) -> Vec<Exit<T>> {
    if let Some(point) = point {
        let distance = |exit: &Exit<T>| exit.world_from_feet.position.distance_squared(point);
        exits.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    exits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A car with a door on each side of the seat and one at the back for another seat.
    struct Car {
        has_ground: fn(Vec3) -> bool,
        has_room: fn(Vec3) -> bool,
        is_reserved: fn(Vec3) -> bool,
        is_behind_passenger: fn(Vec3) -> bool,
    }

    const OPEN: Car = Car {
        has_ground: |_| true,
        has_room: |_| true,
        is_reserved: |_| false,
        is_behind_passenger: |_| false,
    };

    fn door(name: &'static str, place: Vec3) -> Exit<&'static str> {
        Exit {
            world_from_feet: Rigid::at(place),
            entry_point: Some(name),
        }
    }

    impl ExitScene for Car {
        type EntryPoint = &'static str;

        fn own_exits(&mut self) -> Vec<Exit<&'static str>> {
            vec![door("left", Vec3::X * -2.0), door("right", Vec3::X * 2.0)]
        }

        fn other_exits(&mut self) -> Vec<Exit<&'static str>> {
            vec![door("back", Vec3::Z * 3.0)]
        }

        fn is_reserved(&mut self, spot: Vec3) -> bool {
            (self.is_reserved)(spot)
        }

        fn is_behind_passenger(&mut self, spot: Vec3) -> bool {
            (self.is_behind_passenger)(spot)
        }

        fn linked_bounds(&mut self) -> Option<Bounds> {
            None
        }

        fn ground(&mut self, spot: Vec3) -> Ground {
            if (self.has_ground)(spot) {
                Ground::At(spot)
            } else {
                Ground::Missing
            }
        }

        fn deck(&mut self, _: Vec3) -> Option<Vec3> {
            None
        }

        fn is_path_clear(&mut self, _: Vec3, _: Vec3) -> bool {
            true
        }

        fn has_room(&mut self, feet: Rigid) -> bool {
            (self.has_room)(feet.position)
        }
    }

    fn search() -> ExitSearch {
        ExitSearch {
            level: Rigid::IDENTITY,
            bounds: Bounds {
                min: Vec3::new(-1.0, 0.0, -2.0),
                max: Vec3::new(1.0, 1.5, 2.0),
            },
            up: Vec3::Y,
            radius: 0.4,
            needs_ground: true,
            has_entry_points: true,
            preferred: None,
            entered_at: Some(Vec3::X),
        }
    }

    fn find(
        search: ExitSearch,
        has_ground: fn(Vec3) -> bool,
        has_room: fn(Vec3) -> bool,
    ) -> Option<Exit<&'static str>> {
        search.find(
            &mut Car {
                has_ground,
                has_room,
                ..OPEN
            },
            |_, _| {},
        )
    }

    #[test]
    fn it_tries_the_door_that_was_used_then_the_others_then_the_ring_and_the_roof() {
        let with_room = |has_room| find(search(), |_| true, has_room);
        assert_eq!(with_room(|_| true).unwrap().entry_point, Some("right"));
        assert_eq!(
            with_room(|at| at.x < 1.0).unwrap().entry_point,
            Some("left")
        );
        assert_eq!(
            with_room(|at| at.x == 0.0).unwrap().entry_point,
            Some("back")
        );
        assert_eq!(
            with_room(|at| at.z < -2.0)
                .unwrap()
                .world_from_feet
                .position
                .y,
            0.0
        );
        assert_eq!(
            with_room(|at| at.y > 1.0)
                .unwrap()
                .world_from_feet
                .position
                .y,
            1.5
        );
        assert_eq!(with_room(|_| false), None);
    }

    #[test]
    fn a_spot_that_is_reserved_or_behind_a_passenger_is_skipped() {
        let on_right = |at: Vec3| at.x > 0.0;
        for mut car in [
            Car {
                is_reserved: on_right,
                ..OPEN
            },
            Car {
                is_behind_passenger: on_right,
                ..OPEN
            },
        ] {
            assert_eq!(
                search().find(&mut car, |_, _| {}).unwrap().entry_point,
                Some("left")
            );
        }
    }

    #[test]
    fn a_boat_is_left_by_the_jetty_if_there_is_one() {
        let boat = || ExitSearch {
            needs_ground: false,
            ..search()
        };
        assert_eq!(
            find(boat(), |at| at.x < 0.0, |_| true).unwrap().entry_point,
            Some("left")
        );
        assert_eq!(
            find(boat(), |_| false, |_| true).unwrap().entry_point,
            Some("right")
        );
        assert_eq!(find(search(), |_| false, |_| true), None);
    }
}
