//! Samples the poses of the mounts and seats whose velocity may be asked for.

use std::cell::RefCell;

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, SeatId, Trail};
use ride_and_wield_core::rigid::Rigid;

use crate::engine::convert::rigid;
use crate::engine::fast::has_same_bits;
use crate::engine::frame_hooks;
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::packed_map::PackedMap;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

#[derive(Default)]
struct Trails {
    /// Seconds of physics time for which they have been sampled.
    now: f64,
    /// The mounts that have riders or an entry limit, or whose velocity a script reads.
    mounts: PackedMap<MountId, WatchedMount>,
    /// The seats that have riders and may move within their mounts, each in its mount's frame.
    seats: PackedMap<SeatId, Track>,
    /// No trail wants a sample until after this time.
    quiet_until: f64,
}

struct WatchedMount {
    in_world: Track,
    /// In the frame of the body that the actor is beneath, such as a bench's ship.
    in_parent_body: Option<Box<Track>>,
    has_entry_limit: bool,
    /// A script has asked for the velocity, and will again.
    was_asked: bool,
}

/// A node's trail in another node's frame or, with none, in the world.
struct Track {
    node: NodeRef<Node3D>,
    frame: Option<NodeRef<Node3D>>,
    trail: Trail,
    /// The node's transform at the last sample, and its pose, which a parked mount need not work out again.
    last_read: (Transform3D, Rigid),
}

thread_local! {
    static TRAILS: RefCell<Trails> = RefCell::default();
}

fn pose_of(node: NodeRef<Node3D>) -> Option<Rigid> {
    node.is_inside_tree()
        .then(|| rigid(node.global_transform()?))?
}

impl Track {
    fn new(node: NodeRef<Node3D>, frame: Option<NodeRef<Node3D>>) -> Self {
        let trail = Trail::default();
        Self {
            node,
            frame,
            trail,
            last_read: Default::default(),
        }
    }

    fn sample(&mut self, now: f64) -> Option<()> {
        let transform = (self.node.is_inside_tree()).then(|| self.node.global_transform())??;
        if !has_same_bits(&transform, &self.last_read.0) {
            self.last_read = (transform, rigid(transform)?);
        }
        let pose = self.last_read.1;
        let pose = match self.frame {
            Some(frame) => pose_of(frame)?.inverse() * pose,
            None => pose,
        };
        self.trail.record(now, pose);
        Some(())
    }

    /// Along the world's axes, of a point of the world or of the node's origin.
    fn velocity(&self, point: Option<Vec3>) -> Option<Vec3> {
        let in_node = (pose_of(self.node).zip(point))
            .map_or(Vec3::ZERO, |(pose, point)| pose.inverse() * point);
        let frame = self.frame.map_or(Some(Rigid::IDENTITY), pose_of)?;
        Some(frame.rotation * self.trail.velocity_at(in_node)?)
    }
}

pub fn is_idle() -> bool {
    TRAILS.with_borrow(|trails| trails.mounts.is_empty() && trails.seats.is_empty())
}

pub fn forget(mount: MountId) {
    TRAILS.with_borrow_mut(|trails| trails.mounts.remove(mount));
}

pub fn forget_seat(seat: SeatId) {
    TRAILS.with_borrow_mut(|trails| trails.seats.remove(seat));
}

/// The game has said that the seat was teleported, with its mount or alone.
pub fn mark_jump(seat: SeatId) {
    let mount = registry::mount_of(seat);
    TRAILS.with_borrow_mut(|trails| {
        let mark = |track: &mut Track| track.trail.mark_jump();
        if let Some(watched) = mount.and_then(|mount| trails.mounts.get_mut(mount)) {
            mark(&mut watched.in_world);
            watched.in_parent_body.as_deref_mut().map(mark);
        }
        trails.seats.get_mut(seat).map(mark);
        trails.quiet_until = f64::MIN;
    });
}

fn has_entry_limit(mount: MountId) -> bool {
    registry::mountable(mount).is_some_and(|mountable| mountable.bind().max_entry_speed > 0.0)
}

fn watch(mount: MountId) -> Option<()> {
    let (actor, has_entry_limit) = (registry::mount_actor(mount)?, has_entry_limit(mount));
    let node = NodeRef::to(&actor);
    let parent_body = (actor.get_parent().into_iter().flat_map(ancestors))
        .find_map(|node| node.try_cast::<PhysicsBody3D>().ok())
        .map(|body| NodeRef::to(&body).upcast());
    let in_parent_body = || parent_body.map(|body| Box::new(Track::new(node, Some(body))));
    TRAILS.with_borrow_mut(|trails| match trails.mounts.get_mut(mount) {
        Some(watched) if watched.in_world.node == node => {
            watched.has_entry_limit = has_entry_limit;
            if watched.in_parent_body.as_ref().and_then(|it| it.frame) != parent_body {
                watched.in_parent_body = in_parent_body();
            }
        }
        _ => {
            let watched = WatchedMount {
                in_world: Track::new(node, None),
                in_parent_body: in_parent_body(),
                has_entry_limit,
                was_asked: false,
            };
            trails.mounts.insert(mount, watched);
            trails.quiet_until = f64::MIN;
        }
    });
    frame_hooks::wake();
    Some(())
}

pub fn watch_if_limited(mount: MountId) {
    if TRAILS.with_borrow(|trails| trails.mounts.get(mount).is_some()) || has_entry_limit(mount) {
        watch(mount);
    }
}

pub fn keep_watching(mount: MountId) {
    let mark = || {
        TRAILS.with_borrow_mut(|trails| {
            trails
                .mounts
                .get_mut(mount)
                .map(|watched| watched.was_asked = true)
        })
    };
    mark().or_else(|| watch(mount).and_then(|()| mark()));
}

/// A seat has taken a rider. One that is fixed to the actor needs no trail of its own until it reports a move.
pub fn watch_ride(seat: SeatId, mount: MountId) {
    watch(mount);
    let is_fixed = registry::seat_node(seat).is_some_and(|node| {
        node.get_script().is_none() && node.get_parent_node_3d() == registry::mount_actor(mount)
    });
    if !is_fixed {
        watch_seat(seat);
    }
}

/// The seat may move within its mount, as on a turret or a Ferris wheel.
pub fn watch_seat(seat: SeatId) -> Option<()> {
    let node = NodeRef::to(&registry::seat_node(seat)?).upcast();
    let frame = Some(NodeRef::to(&registry::mount_actor(registry::mount_of(
        seat,
    )?)?));
    TRAILS.with_borrow_mut(|trails| {
        if (trails.seats.get(seat)).is_none_or(|track| track.frame != frame) {
            trails.seats.insert(seat, Track::new(node, frame));
            trails.quiet_until = f64::MIN;
        }
    });
    Some(())
}

pub fn sample(seconds: f64) {
    TRAILS.with_borrow_mut(|trails| {
        trails.now += seconds;
        let now = trails.now;
        if now <= trails.quiet_until {
            return;
        }
        trails.quiet_until = f64::MAX;
        let mut sample_if_due = |track: &mut Track| {
            let is_due = now > track.trail.quiet_until();
            if is_due {
                track.sample(now);
            }
            trails.quiet_until = trails.quiet_until.min(track.trail.quiet_until());
            is_due
        };
        trails.mounts.retain(|mount, watched| {
            (watched.in_parent_body.as_deref_mut()).map(&mut sample_if_due);
            !sample_if_due(&mut watched.in_world)
                || watched.has_entry_limit
                || watched.was_asked
                || read_world(|world| world.carried(mount).next().is_some())
        });
        trails.seats.retain(|seat, track| {
            !sample_if_due(track) || read_world(|world| world.holder(seat).is_some())
        });
    });
}

/// The mount's measured velocity at a point of the world, or at its origin.
pub fn of_mount(mount: MountId, point: Option<Vec3>) -> Option<Vec3> {
    TRAILS.with_borrow(|trails| trails.mounts.get(mount)?.in_world.velocity(point))
}

/// The mount's measured velocity relative to `body`, if that is the body that its actor is beneath.
pub fn of_mount_within(mount: MountId, body: &Gd<Node3D>, point: Option<Vec3>) -> Option<Vec3> {
    TRAILS.with_borrow(|trails| {
        let track = trails.mounts.get(mount)?.in_parent_body.as_ref()?;
        (track.frame == Some(NodeRef::to(body))).then(|| track.velocity(point).unwrap_or_default())
    })
}

/// The seat's measured velocity relative to its mount.
pub fn of_seat(seat: SeatId) -> Vec3 {
    TRAILS
        .with_borrow(|trails| trails.seats.get(seat)?.velocity(None))
        .unwrap_or_default()
}
