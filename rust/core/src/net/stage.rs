//! A rider's replicated state. `S` names a seat: by id on this peer, or by number on the wire.
//!
//! Distances and times are whole numbers, which keeps them short and leaves no room for NaN.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::mount::{Cause, ClipKey, Manner, Route, SeatId, State};
use crate::rigid::Rigid;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage<S> {
    /// `spot` is where the ride ended, unless a get-out had already said so.
    Outside {
        cause: Cause,
        spot: Option<Spot>,
    },
    Seated(S),
    Moving(Move<S>),
    /// `ticket` is the rider's place in the door's queue, if it takes turns.
    Approaching {
        seat: S,
        entry_index: u16,
        ticket: Option<u16>,
        displaces: bool,
    },
    /// Seated until its turn to get out by that entry point.
    Waiting {
        seat: S,
        entry_index: (S, u16),
        ticket: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move<S> {
    pub leg: Leg<S>,
    pub manner: Manner,
    pub clip: Option<ClipKey>,
    duration_micros: u32,
    elapsed_micros: u32,
}

/// A route, and its entry point by its index among a seat's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Leg<S> {
    Enter {
        seat: S,
        entry_index: u16,
    },
    Shuffle {
        from: S,
        to: S,
    },
    Exit {
        seat: S,
        entry_index: Option<(S, u16)>,
        spot: Spot,
    },
}

/// A place in the seat's frame, and the velocity with which the rider leaves there. The velocity
/// travels because a replica's measured speed is mostly noise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    millimetres: [i32; 3],
    milliradians: [i16; 3],
    centimetres_per_second: [i32; 3],
}

impl Spot {
    pub fn new(seat_from_feet: Rigid, velocity: Vec3) -> Self {
        let rotation = seat_from_feet.rotation;
        let shortest = if rotation.w < 0.0 {
            -rotation
        } else {
            rotation
        };
        Self {
            millimetres: (seat_from_feet.position * 1e3).round().as_ivec3().into(),
            milliradians: (shortest.to_scaled_axis() * 1e3)
                .round()
                .as_i16vec3()
                .into(),
            centimetres_per_second: (velocity * 1e2).round().as_ivec3().into(),
        }
    }

    pub fn seat_from_feet(self) -> Rigid {
        let axis = Vec3::from(self.milliradians.map(f32::from)) / 1e3;
        Rigid::new(
            Vec3::from(self.millimetres.map(|part| part as f32)) / 1e3,
            Quat::from_scaled_axis(axis),
        )
    }

    pub fn velocity(self) -> Vec3 {
        Vec3::from(self.centimetres_per_second.map(|part| part as f32)) / 1e2
    }
}

impl<S> Move<S> {
    pub fn new(leg: Leg<S>, clip: Option<ClipKey>, duration: f32, elapsed: f32) -> Self {
        let micros = |seconds: f32| (seconds * 1e6).round() as u32;
        Self {
            leg,
            manner: Manner::Usual,
            clip,
            duration_micros: micros(duration),
            elapsed_micros: micros(elapsed),
        }
    }

    pub fn in_manner(self, manner: Manner) -> Self {
        Self { manner, ..self }
    }

    pub fn duration(&self) -> f32 {
        self.duration_micros as f32 / 1e6
    }

    pub fn elapsed(&self) -> f32 {
        self.elapsed_micros as f32 / 1e6
    }
}

impl Leg<SeatId> {
    pub fn route(self) -> Route {
        match self {
            Self::Enter { seat, .. } => Route::Enter { seat },
            Self::Shuffle { from, to } => Route::Shuffle { from, to },
            Self::Exit { seat, .. } => Route::Exit { seat },
        }
    }
}

impl Stage<SeatId> {
    /// The stage of a rider who walks to a door or waits for one.
    pub fn pending(state: &State) -> Option<Self> {
        Some(match state {
            State::Approaching(approach) => Self::Approaching {
                seat: approach.seat(),
                entry_index: approach.entry_point.index as u16,
                ticket: approach.turn.map(|turn| turn.ticket),
                displaces: approach.displaces,
            },
            State::Waiting(waiting) => Self::Waiting {
                seat: waiting.seat,
                entry_index: (waiting.entry_point.seat, waiting.entry_point.index as u16),
                ticket: waiting.turn.ticket,
            },
            _ => return None,
        })
    }
}

impl<S: Copy> Stage<S> {
    pub const ON_FOOT: Self = Self::Outside {
        cause: Cause::Requested,
        spot: None,
    };

    /// The same stage with its seats named another way. `None` if one that matters has no such name.
    pub fn renamed<T>(self, mut name: impl FnMut(S) -> Option<T>) -> Option<Stage<T>> {
        Some(match self {
            Self::Outside { cause, spot } => Stage::Outside { cause, spot },
            Self::Seated(seat) => Stage::Seated(name(seat)?),
            Self::Approaching {
                seat,
                entry_index,
                ticket,
                displaces,
            } => Stage::Approaching {
                seat: name(seat)?,
                entry_index,
                ticket,
                displaces,
            },
            Self::Waiting {
                seat,
                entry_index: (owner, index),
                ticket,
            } => {
                let seat = name(seat)?;
                let Some(owner) = name(owner) else {
                    return Some(Stage::Seated(seat));
                };
                Stage::Waiting {
                    seat,
                    entry_index: (owner, index),
                    ticket,
                }
            }
            Self::Moving(Move {
                leg,
                manner,
                clip,
                duration_micros,
                elapsed_micros,
            }) => {
                let leg = match leg {
                    Leg::Enter { seat, entry_index } => Leg::Enter {
                        seat: name(seat)?,
                        entry_index,
                    },
                    Leg::Shuffle { from, to } => match (name(from), name(to)?) {
                        (Some(from), to) => Leg::Shuffle { from, to },
                        (None, to) => return Some(Stage::Seated(to)),
                    },
                    Leg::Exit {
                        seat,
                        entry_index,
                        spot,
                    } => {
                        let entry_index =
                            entry_index.and_then(|(seat, index)| Some((name(seat)?, index)));
                        Leg::Exit {
                            seat: name(seat)?,
                            entry_index,
                            spot,
                        }
                    }
                };
                Stage::Moving(Move {
                    leg,
                    manner,
                    clip,
                    duration_micros,
                    elapsed_micros,
                })
            }
        })
    }

    /// The seat that the rider is in, heading for or leaving.
    pub fn seat(self) -> Option<S> {
        match self {
            Self::Outside { .. } => None,
            Self::Seated(seat) | Self::Approaching { seat, .. } | Self::Waiting { seat, .. } => {
                Some(seat)
            }
            Self::Moving(motion) => match motion.leg {
                Leg::Enter { seat, .. }
                | Leg::Exit { seat, .. }
                | Leg::Shuffle { to: seat, .. } => Some(seat),
            },
        }
    }

    /// Whether the rider comes for a seat in which someone may still be sitting.
    pub fn displaces(self) -> bool {
        match self {
            Self::Approaching { displaces, .. } => displaces,
            Self::Moving(motion) => {
                motion.manner == Manner::Displace && matches!(motion.leg, Leg::Enter { .. })
            }
            _ => false,
        }
    }

    /// The stage after that many seconds with no further word.
    pub fn aged(self, seconds: f32) -> Self {
        match self {
            Self::Moving(motion) if seconds > 0.0 => {
                let elapsed = motion.elapsed() + seconds;
                if elapsed < motion.duration() {
                    Self::Moving(
                        Move::new(motion.leg, motion.clip, motion.duration(), elapsed)
                            .in_manner(motion.manner),
                    )
                } else {
                    self.ended()
                }
            }
            _ => self,
        }
    }

    /// Where it leads if nothing interrupts.
    pub fn ended(self) -> Self {
        match self {
            Self::Moving(Move {
                leg: Leg::Enter { seat, .. } | Leg::Shuffle { to: seat, .. },
                ..
            }) => Self::Seated(seat),
            Self::Moving(Move {
                leg: Leg::Exit { spot, .. },
                manner,
                ..
            }) => Self::Outside {
                cause: manner.cause(),
                spot: Some(spot),
            },
            _ => self,
        }
    }
}
