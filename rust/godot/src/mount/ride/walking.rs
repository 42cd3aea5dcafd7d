//! Moves a rider on foot by one step, with its collision on.

use glam::{Quat, Vec3};
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;

use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::{peer, report};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::floor::{self, Floor};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::setup;
use crate::mount::query::space::STEP;
use crate::mount::state::{manual, registry};
use ride_and_wield_core::mount::RiderId;

/// A crack in the floor that is narrower than this is stepped over, in metres.
const CRACK: f32 = 0.25;
/// The steepest slope that a walker with no floor follows.
const STEEPEST: f32 = 2.0;
/// How fast a walker with no physics rises or sinks to its floor, in metres a second.
const SETTLING: f32 = 2.0;

/// A body that is this near to its floor stands on it, in metres.
const ON_FLOOR: f32 = 0.02;

pub struct Step {
    /// Level, and over the walker's floor.
    pub velocity: Vec3,
    /// In radians about the walker's up.
    pub turn: f32,
    /// How much the way climbs in each metre, for a walker that no floor holds up.
    pub slope: f32,
    pub seconds: f32,
    /// The body may have been put here since its last step, so what it knows of its floor is no guide.
    pub may_be_rewound: bool,
}

/// Whether the floor under the walker ends within its next step, as at a quay.
pub fn is_at_ledge(shape: &RiderShape, step: &Step) -> bool {
    let feet = shape.world_from_feet.position;
    let Some(direction) = step.velocity.try_normalize() else {
        return false;
    };
    let ahead = 0.5 * shape.radius + step.velocity.length() * step.seconds;
    let has_no_floor = |distance: f32| floor_near(shape, feet + direction * distance).is_none();
    !shape.shapes.is_empty()
        && has_no_floor(ahead)
        && has_no_floor(ahead + CRACK)
        && floor_near(shape, feet).is_some()
}

/// Moving a node may run the game's code.
pub fn take(shape: &RiderShape, step: &Step) {
    let (feet, up) = (shape.world_from_feet, shape.up());
    let turned = (Quat::from_axis_angle(up, step.turn) * feet.rotation).normalize();
    let place = |position: Vec3| shape.placement(Rigid::new(position, turned)).apply();
    let climb = up * step.velocity.length() * step.slope.clamp(-STEEPEST, STEEPEST);
    let actor = shape.actor().clone();
    let is_simulated = |body: &Gd<RigidBody3D>| !body.is_freeze_enabled();
    if let Ok(body) = actor.clone().try_cast::<CharacterBody3D>() {
        if step.turn != 0.0 {
            place(feet.position);
        }
        slide(body, step, climb);
    } else if let Some(mut body) = actor.try_cast().ok().filter(is_simulated) {
        let falling = body.get_linear_velocity().to_core().project_onto(up);
        let carried = carried_velocity(shape).reject_from(up);
        body.set_linear_velocity((step.velocity + carried + falling).to_engine());
        place(feet.position);
    } else {
        let next = feet.position + (step.velocity + carried_velocity(shape)) * step.seconds;
        let settle = (STEEPEST * step.velocity.length() + SETTLING) * step.seconds;
        place(match floor_near(shape, next) {
            Some(floor) => next.move_towards(floor.position, settle),
            None => next + climb * step.seconds,
        });
    }
}

/// Takes the walk out of a body's velocity, and leaves it to fall if it was falling.
fn halt(actor: Gd<Node3D>) {
    match_class! { actor,
        mut body @ CharacterBody3D => {
            let falling = body.get_velocity().project(body.get_up_direction());
            let is_grounded = body.get_motion_mode() == MotionMode::GROUNDED;
            body.set_velocity(if is_grounded { falling } else { Vector3::ZERO });
        },
        mut body @ RigidBody3D => {
            let falling = body.get_linear_velocity().project(Vector3::UP);
            body.set_linear_velocity(falling);
        },
        _ => {},
    }
}

fn slide(mut body: Gd<CharacterBody3D>, step: &Step, climb: Vec3) {
    // A body that is disabled, as by a handler earlier in this tick, has left its space.
    let has_space = || {
        PhysicsServer3D::singleton()
            .body_get_space(body.get_rid())
            .is_valid()
    };
    if !body.is_instance_valid() || !body.is_inside_tree() || !has_space() {
        return;
    }
    let up = body.get_up_direction();
    let mut is_on_floor = body.is_on_floor();
    if step.may_be_rewound {
        let place = body.get_global_transform();
        is_on_floor = body.test_move(place, -up * ON_FLOOR);
        if is_on_floor {
            // A body that believes itself on a floor keeps to it on the way down a slope.
            body.apply_floor_snap();
            body.set_global_transform(place);
        }
    }
    let rising = match body.get_motion_mode() {
        MotionMode::FLOATING => climb.to_engine(),
        _ if is_on_floor => Vector3::ZERO,
        _ => (body.get_velocity() + body.get_gravity() * step.seconds).project(up),
    };
    // `move_and_slide` takes the engine's delta, which need not be this step's.
    let scale = step.seconds / body.get_physics_process_delta_time() as f32;
    let velocity = (step.velocity.to_engine() + rising) * scale;
    if !(velocity.is_finite() && scale > 0.0) {
        return;
    }
    body.set_velocity(velocity);
    body.move_and_slide();
    if body.is_instance_valid() {
        let velocity = body.get_velocity() / scale;
        body.set_velocity(velocity);
    }
}

fn floor_near(shape: &RiderShape, feet: Vec3) -> Option<Floor> {
    Floor::under(shape, feet + shape.up() * STEP, STEP + floor::NEARBY)
}

/// How a deck carries a walker that neither physics nor its parent moves.
fn carried_velocity(shape: &RiderShape) -> Vec3 {
    let feet = shape.world_from_feet.position;
    let is_apart = |floor: &Floor| {
        let mount = registry::mount_around(floor.node.clone().upcast());
        let deck = mount.and_then(registry::mount_actor);
        let deck = deck.as_ref().unwrap_or(&floor.node);
        shape.actor().is_class("RigidBody3D") || !deck.is_ancestor_of(shape.actor())
    };
    let floor = floor_near(shape, feet).filter(is_apart);
    floor.map_or(Vec3::ZERO, |floor| floor.carrying_velocity(feet))
}

/// Whether the game, and not the addon, moves the rider to the entry point.
pub fn is_moved_by_game(component: &Gd<RiderComponent>) -> bool {
    let mode = component.bind().approach_mode;
    if ![
        RiderComponent::APPROACH_AUTOMATIC,
        RiderComponent::APPROACH_MANUAL,
    ]
    .contains(&mode)
    {
        report::warn_once(component, setup::BAD_APPROACH_MODE);
    }
    mode == RiderComponent::APPROACH_MANUAL
}

/// The approach has ended with no get-in.
pub fn end_walk(rider: RiderId) -> Option<()> {
    let actor = registry::rider_actor(rider).filter(|actor| actor.is_inside_tree())?;
    let is_walked = !is_moved_by_game(&registry::rider_component(rider)?)
        && (manual::is_manual(rider) || !peer::is_replica(&actor));
    is_walked.then(|| halt(actor))
}
