//! Describes the seats, the riders and their ways out as labelled points.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::Verdict;
use ride_and_wield_core::mount::{Path, Phase, RiderId, SeatId};

use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::mount::ride::landing;
use crate::mount::ride::rides::with_ride;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

const GOOD: Color = Color::from_rgb(0.37, 1.0, 0.59);
const BUSY: Color = Color::from_rgb(1.0, 0.79, 0.37);
const TAKEN: Color = Color::from_rgb(0.55, 0.75, 1.0);
const BAD: Color = Color::from_rgb(1.0, 0.47, 0.42);

/// How far above a rider's origin its label floats, in metres.
const OVERHEAD: f32 = 1.9;

/// It is tied to a node, so that it keeps up with a moving mount between two surveys.
#[derive(Clone)]
pub struct Mark {
    anchor: NodeRef<Node3D>,
    offset: Vec3,
    pub text: String,
    pub color: Color,
}

impl Mark {
    fn new(anchor: &Gd<Node3D>, place: Vec3, text: String, color: Color) -> Option<Self> {
        Some(Self {
            anchor: NodeRef::to(anchor),
            offset: rigid(anchor.get_global_transform())?.inverse() * place,
            text,
            color,
        })
    }

    pub fn place(&self) -> Option<Vector3> {
        let drawn = self.anchor.in_tree()?.get_global_transform_interpolated();
        Some((rigid(drawn)? * self.offset).to_engine())
    }
}

pub struct Survey {
    pub seats: bool,
    pub riders: bool,
    pub exits: bool,
    /// The camera's place, and how far from it to look. `None` is everywhere.
    pub within: Option<(Vector3, f32)>,
}

impl Survey {
    pub fn marks(&self) -> Vec<Mark> {
        let (seats, riders): (Vec<_>, Vec<_>) =
            registry::read(|nodes| (nodes.seats.ids().collect(), nodes.riders.ids().collect()));
        let mut marks = Vec::new();
        if self.seats {
            marks.extend(seats.into_iter().filter_map(|seat| self.seat(seat)));
        }
        for rider in riders {
            let Some(actor) = registry::rider_actor(rider).filter(|actor| self.covers(actor))
            else {
                continue;
            };
            if self.riders {
                marks.extend(phase(rider, &actor));
            }
            if self.exits {
                marks.extend(exits(rider, &actor));
            }
        }
        marks
    }

    fn covers(&self, node: &Node3D) -> bool {
        let is_near = |(eye, reach)| node.get_global_position().distance_to(eye) <= reach;
        node.is_inside_tree() && self.within.is_none_or(is_near)
    }

    fn seat(&self, seat: SeatId) -> Option<Mark> {
        let node = registry::seat_node(seat).filter(|node| self.covers(node))?;
        let mountable = registry::mountable(registry::mount_of(seat)?)?;
        let (role, occupant, holder) = read_world(|world| {
            (
                world.role(seat).cloned(),
                world.occupant(seat),
                world.holder(seat),
            )
        });
        let name = |rider: Option<RiderId>| Some(registry::rider_actor(rider?)?.get_name());
        let (state, color) = match (name(occupant), name(holder)) {
            (Some(rider), _) => (format!("taken by {rider}"), TAKEN),
            (None, Some(rider)) => (format!("reserved by {rider}"), BUSY),
            _ if node.bind().locked || mountable.bind().locked => ("locked".into(), BAD),
            _ => ("free".into(), GOOD),
        };
        let role = role.as_ref().map_or("", crate::engine::tags::short);
        let text = format!("{} ({role}): {state}", node.get_name());
        let place = node.get_global_position().to_core();
        Mark::new(&node.upcast(), place, text, color)
    }
}

fn phase(rider: RiderId, actor: &Gd<Node3D>) -> Option<Mark> {
    let (state, color) = read_world(|world| {
        let state = world.state(rider);
        let doing = match state.phase() {
            Phase::None => return ("on foot".into(), Color::WHITE),
            Phase::Seated if world.is_driving(rider) => return ("driving".into(), TAKEN),
            Phase::Seated => return ("seated".into(), TAKEN),
            Phase::Approaching => return ("approaching".into(), BUSY),
            Phase::Exiting if state.is_pending() => return ("waiting to exit".into(), BUSY),
            Phase::Entering => "entering",
            Phase::Shuffling => "shuffling",
            Phase::Exiting => "exiting",
        };
        let (progress, clip) = state.transition().map_or((0.0, None), |transition| {
            (transition.progress(), transition.plan.timeline.clip_key())
        });
        let path = state.transition().map(|transition| &transition.plan.path);
        let unclipped = if matches!(path, Some(Path::Move(_))) {
            "move"
        } else {
            "slide"
        };
        let by = clip.map_or(unclipped.into(), |key| format!("clip entry {}", key.entry));
        (format!("{doing} {:.0}% ({by})", progress * 100.0), BUSY)
    });
    let place = actor.get_global_position().to_core() + Vec3::Y * OVERHEAD;
    Mark::new(
        actor,
        place,
        format!("{}: {state}", actor.get_name()),
        color,
    )
}

/// The spots that a get-out would try now, up to the one that it would take.
fn exits(rider: RiderId, actor: &Gd<Node3D>) -> Vec<Mark> {
    let phase = read_world(|world| world.state(rider).phase());
    let seat = with_ride(rider, |ride| ride.seat);
    let Some(seat) = seat.filter(|_| matches!(phase, Phase::Seated | Phase::Exiting)) else {
        return Vec::new();
    };
    let Some(seat) = registry::seat_node(seat).filter(|seat| seat.is_inside_tree()) else {
        return Vec::new();
    };
    let mark = |(place, verdict)| {
        let (text, color) = match verdict {
            Verdict::Chosen => (format!("exit of {}", actor.get_name()), GOOD),
            Verdict::NoGround => ("no ground".into(), BUSY),
            Verdict::TooSteep => ("too steep".into(), BUSY),
            Verdict::Reserved => ("reserved".into(), BUSY),
            Verdict::BehindWall => ("behind a wall".into(), BAD),
            Verdict::BehindPassenger => ("behind a passenger".into(), BAD),
            Verdict::NoRoom => ("no room".into(), BAD),
        };
        Mark::new(&seat.clone().upcast(), place, text, color)
    };
    let tried = landing::explain(rider, landing::planned_spot(rider));
    tried.into_iter().filter_map(mark).collect()
}
