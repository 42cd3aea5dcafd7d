//! How fast a point of a mount is moving.

use std::cell::RefCell;

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, Trail};

use super::callbacks::call_game;
use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::NodeRef;
use crate::engine::packed_map::PackedMap;
use crate::engine::{frame_hooks, peer, report};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// The recent poses of the mounts whose speed may be asked for: those with riders or an entry limit.
#[derive(Default)]
struct Trails {
    /// Seconds of physics time for which they have been sampled.
    now: f64,
    by_mount: PackedMap<MountId, Watched>,
    /// No trail wants a sample until after this time.
    quiet_until: f64,
}

struct Watched {
    actor: NodeRef<Node3D>,
    trail: Trail,
    has_entry_limit: bool,
}

thread_local! {
    static TRAILS: RefCell<Trails> = RefCell::default();
}

pub fn is_idle() -> bool {
    TRAILS.with_borrow(|trails| trails.by_mount.is_empty())
}

pub fn forget(mount: MountId) {
    TRAILS.with_borrow_mut(|trails| trails.by_mount.remove(mount));
}

/// Forgets the mount's recent poses, so that a teleport does not count as speed.
pub fn restart(mount: MountId) {
    TRAILS.with_borrow_mut(|trails| {
        if let Some(watched) = trails.by_mount.get_mut(mount) {
            watched.trail = Trail::default();
            trails.quiet_until = f64::MIN;
        }
    });
}

pub fn watch(mount: MountId) {
    let has_entry_limit =
        registry::mountable(mount).is_some_and(|mountable| mountable.bind().max_entry_speed > 0.0);
    TRAILS.with_borrow_mut(|trails| {
        if let Some(watched) = trails.by_mount.get_mut(mount) {
            watched.has_entry_limit = has_entry_limit;
        } else if let Some(actor) = registry::read(|nodes| Some(nodes.mounts.get(mount)?.actor)) {
            let watched = Watched {
                actor,
                trail: Trail::default(),
                has_entry_limit,
            };
            trails.by_mount.insert(mount, watched);
            trails.quiet_until = f64::MIN;
        }
    });
    frame_hooks::wake();
}

pub fn watch_if_limited(mount: MountId) {
    let is_watched = TRAILS.with_borrow_mut(|trails| trails.by_mount.get(mount).is_some());
    if is_watched
        || registry::mountable(mount)
            .is_some_and(|mountable| mountable.bind().max_entry_speed > 0.0)
    {
        watch(mount);
    }
}

pub fn sample(seconds: f64) {
    TRAILS.with_borrow_mut(|trails| {
        trails.now += seconds;
        let now = trails.now;
        if now <= trails.quiet_until {
            return;
        }
        trails.quiet_until = f64::MAX;
        trails.by_mount.retain(|mount, watched| {
            let is_due = now > watched.trail.quiet_until();
            if is_due
                && watched.actor.is_inside_tree()
                && let Some(pose) = watched.actor.global_transform().and_then(rigid)
            {
                watched.trail.record(now, pose);
            }
            trails.quiet_until = trails.quiet_until.min(watched.trail.quiet_until());
            !is_due
                || watched.has_entry_limit
                || read_world(|world| world.carried(mount).next().is_some())
        });
    });
}

/// The velocity of the mount at a point of the world, or at its origin. May run the game's `velocity_provider`.
pub fn at(mount: MountId, point: Option<Vec3>) -> Vec3 {
    let velocity = provided(mount).or_else(|| {
        let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree());
        let pose = actor
            .as_ref()
            .and_then(|actor| rigid(actor.get_global_transform()));
        let in_mount = pose
            .zip(point)
            .map_or(Vec3::ZERO, |(pose, point)| pose.inverse() * point);
        let simulated = actor
            .zip(pose)
            .and_then(|(actor, pose)| simulated(actor, pose * in_mount));
        simulated.or_else(|| {
            TRAILS.with_borrow_mut(|trails| {
                Some(trails.by_mount.get(mount)?.trail.velocity_at(in_mount))
            })
        })
    });
    velocity
        .filter(|velocity| velocity.is_finite())
        .unwrap_or_default()
}

/// Whether the mount is over a limit, where 0 is none.
pub fn exceeds(mount: MountId, limit: f64) -> bool {
    limit > 0.0 && f64::from(at(mount, None).length()) > limit
}

fn provided(mount: MountId) -> Option<Vec3> {
    let mountable = registry::mountable(mount).filter(|mountable| mountable.is_inside_tree())?;
    let provider = mountable.bind().velocity_provider.clone();
    let answer = call_game(&mountable, "velocity_provider", &provider, &[])?;
    let velocity = answer
        .try_to::<Vector3>()
        .ok()
        .filter(|velocity| velocity.is_finite());
    if velocity.is_none() {
        report::warn_once(
            &mountable,
            "`velocity_provider` did not return a finite Vector3, so the measured velocity is used. Return metres per second in world space.",
        );
    }
    velocity.map(ToCore::to_core)
}

fn simulated(actor: Gd<Node3D>, point: Vec3) -> Option<Vec3> {
    if peer::is_replica(actor.upcast_ref()) {
        return None;
    }
    if let Ok(body) = actor.clone().try_cast::<RigidBody3D>() {
        if body.is_freeze_enabled() {
            return None;
        }
        let state = frame_hooks::can_query_physics()
            .then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))
            .flatten();
        let centre = body.get_global_position()
            + state.map_or(Vector3::ZERO, |state| state.get_center_of_mass());
        return Some(
            body.get_linear_velocity().to_core()
                + body
                    .get_angular_velocity()
                    .to_core()
                    .cross(point - centre.to_core()),
        );
    }
    // A character that is moved some other way, as a replica is, reports no velocity of its own.
    let body = actor
        .try_cast::<CharacterBody3D>()
        .ok()
        .filter(|body| body.get_velocity() != Vector3::ZERO)?;
    Some((body.get_velocity() + body.get_platform_velocity()).to_core())
}
