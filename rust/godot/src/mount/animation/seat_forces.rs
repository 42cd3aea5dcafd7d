//! Measures how a seat speeds up, slows down and bounces, for the body that sits in it.

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use ride_and_wield_core::mount::SeatId;
use ride_and_wield_core::mount::clip::seated::{Accelerometer, Elapsed};
use ride_and_wield_core::rigid::Rigid;

use crate::engine::convert::rigid;
use crate::engine::node_ref::NodeRef;
use crate::mount::state::registry;

/// The place that is measured, in the seat's frame. It is above the marker, so a rocking seat is felt too.
const BELLY: Vec3 = Vec3::new(0.0, 0.25, 0.0);

/// A horse moves in ticks and its bones in frames, so the mount and the seat on it are measured apart.
pub struct SeatForces {
    pub seat: SeatId,
    node: NodeRef<Node3D>,
    mount: NodeRef<Node3D>,
    last: Option<Sample>,
    of_mount: Accelerometer,
    on_mount: Accelerometer,
}

#[derive(Clone, Copy)]
struct Sample {
    world_from_mount: Rigid,
    /// In the mount's frame.
    belly: Vec3,
    tick: u64,
}

impl SeatForces {
    pub fn new(seat: SeatId) -> Self {
        Self {
            seat,
            node: registry::seat_node(seat).map(Gd::upcast).into(),
            mount: (registry::mount_of(seat).and_then(registry::mount_actor)).into(),
            last: None,
            of_mount: Accelerometer::default(),
            on_mount: Accelerometer::default(),
        }
    }

    /// The seat's acceleration in the world. `tick_length` is that of a physics tick, in seconds.
    pub fn step(&mut self, delta: f32, tick_length: f32) -> Vec3 {
        let now = self.sample();
        let Some((before, now)) = std::mem::replace(&mut self.last, now).zip(now) else {
            return Vec3::ZERO;
        };
        let elapsed = Elapsed {
            frame: delta,
            ticks: now.tick.saturating_sub(before.tick) as f32 * tick_length,
        };
        // Ticks are counted through a pause too.
        if elapsed.ticks > delta + 1.5 * tick_length {
            return self.of_mount.latest() + self.on_mount.latest();
        }
        let (from, to) = (before.world_from_mount, now.world_from_mount);
        let carried = to * before.belly - from * before.belly;
        let shifted = to.rotation * (now.belly - before.belly);
        self.of_mount.step(carried, elapsed) + self.on_mount.step(shifted, elapsed)
    }

    fn sample(&self) -> Option<Sample> {
        let (seat, mount) = (self.node.in_tree()?, self.mount.in_tree()?);
        let world_from_mount = rigid(mount.get_global_transform())?;
        let belly = world_from_mount.inverse() * (rigid(seat.get_global_transform())? * BELLY);
        // Far from the origin, rounding would make a fixed seat seem to tremble.
        let rounding = 1e-6 * (1.0 + world_from_mount.position.length());
        let last = self.last.map(|last| last.belly);
        Some(Sample {
            world_from_mount,
            belly: (last.filter(|last| last.distance(belly) < rounding)).unwrap_or(belly),
            tick: Engine::singleton().get_physics_frames(),
        })
    }
}
