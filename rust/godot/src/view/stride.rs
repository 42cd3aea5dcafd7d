//! Measures how fast an actor goes over its floor, whatever moves it.

use glam::Vec3;
use godot::classes::{CharacterBody3D, Engine, PhysicsBody3D};
use godot::prelude::*;
use ride_and_wield_core::view::sway::Stride;

use crate::engine::convert::ToCore;

/// Anything faster is a teleport, in metres per second.
const MAX_SPEED: f32 = 80.0;

/// Positions are compared from tick to tick, since a body stands still in the frames between.
#[derive(Default)]
pub struct StrideMeter {
    /// The tick of the last sample, the parent that it is relative to, and the position.
    sample: Option<(u64, Option<InstanceId>, Vector3)>,
    /// In the world's axes.
    velocity: Vector3,
}

impl StrideMeter {
    /// `right` is the view's right in the world.
    pub fn measure(&mut self, actor: Gd<Node>, right: Vec3) -> Option<Stride> {
        let mover = mover_of(actor)?;
        let body = mover.clone().try_cast::<CharacterBody3D>().ok();
        // A body's floor is its platform. Any other node's is its parent.
        let floor = mover.get_parent_node_3d().filter(|_| body.is_none());
        let position = match floor {
            Some(_) => mover.get_position(),
            None => mover.get_global_position(),
        };
        let tick = Engine::singleton().get_physics_frames();
        let now = (tick, floor.as_ref().map(Gd::instance_id), position);
        match self.sample {
            Some((then, ..)) if then == tick => {}
            Some((then, parent, before)) if parent == now.1 => {
                let seconds = (tick - then) as f64 * mover.get_physics_process_delta_time();
                let basis = floor.map_or(Basis::IDENTITY, |floor| floor.get_global_basis());
                let platform = body.as_ref().map(|body| body.get_platform_velocity());
                let velocity =
                    basis * (position - before) / seconds as f32 - platform.unwrap_or_default();
                if velocity.length() < MAX_SPEED {
                    self.velocity = velocity;
                }
                self.sample = Some(now);
            }
            _ => self.sample = Some(now),
        }
        let up = (body.as_ref()).map_or(Vec3::Y, |body| body.get_up_direction().to_core());
        let (right, velocity) = (
            right.reject_from(up).normalize_or_zero(),
            self.velocity.to_core(),
        );
        Some(Stride {
            velocity: Vec3::from([right, up, right.cross(up)].map(|axis| axis.dot(velocity))),
            is_in_air: body.is_some_and(|body| !body.is_on_floor()),
        })
    }
}

/// The actor, or the body that it is the model of.
fn mover_of(actor: Gd<Node>) -> Option<Gd<Node3D>> {
    let is_body = |node: &Gd<Node>| node.clone().try_cast::<PhysicsBody3D>().is_ok();
    let parent = actor
        .get_parent()
        .filter(|it| it.is_class("CharacterBody3D"));
    let mover = parent.filter(|_| !is_body(&actor)).unwrap_or(actor);
    mover.try_cast().ok()
}
