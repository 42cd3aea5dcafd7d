//! Collision exceptions that let a rider pass through its mount.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::{PhysicsBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::rides;
use crate::engine::convert::{ToEngine, rigid};
use crate::engine::frame_hooks;
use crate::engine::node_ref::NodeRef;
use crate::mount::query::colliders;
use crate::mount::query::space::{Hit, Space};

/// The exceptions that the addon added, each between a rider's body and a mount's.
#[derive(Default)]
pub(super) struct Passes(Box<[(NodeRef<PhysicsBody3D>, Rid)]>);

/// More bodies than this at one bone would hide the mount's from the query.
const MAX_HITS: i32 = 128;

thread_local! {
    /// The riders who had to be left inside a mount, and pass through it until clear.
    static OVERLAPS: RefCell<BTreeMap<RiderId, Vec<Passes>>> = RefCell::default();
    /// The other body of each exception that [`Passes::between`] has added, by the rider's body.
    static ADDED: RefCell<BTreeMap<(InstanceId, u64), NodeRef<PhysicsBody3D>>> = RefCell::default();
}

/// The engine keeps an exception for a body that has been freed, and logs an error when it lists that.
fn withdraw_freed(body: &Gd<PhysicsBody3D>) {
    let id = body.instance_id();
    ADDED.with_borrow(|added| {
        let own = added.range((id, u64::MIN)..=(id, u64::MAX));
        for ((_, other), _) in own.filter(|(_, other)| !other.is_alive()) {
            PhysicsServer3D::singleton()
                .body_remove_collision_exception(body.get_rid(), Rid::new(*other));
        }
    });
}

impl Drop for Passes {
    fn drop(&mut self) {
        let keys = (self.0.iter()).filter_map(|(body, other)| Some((body.id()?, other.to_u64())));
        _ = ADDED.try_with(|added| keys.for_each(|key| _ = added.borrow_mut().remove(&key)));
    }
}

impl Passes {
    pub fn between(
        bodies: impl Iterator<Item = Gd<PhysicsBody3D>>,
        others: &[Gd<PhysicsBody3D>],
    ) -> Self {
        let mut passes = Vec::new();
        for body in bodies.filter(|_| !others.is_empty()) {
            withdraw_freed(&body);
            let games_own = body.get_collision_exceptions().upcast_any_array();
            for other in others.iter().filter(|other| {
                other.is_instance_valid()
                    && **other != body
                    && !games_own.contains(&other.to_variant())
            }) {
                PhysicsServer3D::singleton()
                    .body_add_collision_exception(body.get_rid(), other.get_rid());
                passes.push((NodeRef::to(&body), other.get_rid()));
                let key = (body.instance_id(), other.get_rid().to_u64());
                ADDED.with_borrow_mut(|added| added.insert(key, NodeRef::to(other)));
            }
        }
        Self(passes.into())
    }

    /// A ragdoll may leave a bone far from the rider's feet, so each is tested by its own shapes.
    fn are_of_bone(&self) -> bool {
        let is_bone = |body: Gd<PhysicsBody3D>| body.is_class("PhysicalBone3D");
        self.0
            .iter()
            .all(|(body, _)| body.get().is_some_and(is_bone))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For the passes of one body: whether its own shapes are clear of all that it passes through.
    /// False when the space cannot be asked now.
    pub fn are_clear(&self) -> bool {
        let Some(body) = self.0.first().and_then(|(body, _)| body.in_tree()) else {
            return true;
        };
        let world = body.get_world_3d();
        let world = world.filter(|_| frame_hooks::can_query_physics());
        let Some(mut space) = world.and_then(|world| world.get_direct_space_state()) else {
            return false;
        };
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        let is_passed = |touched: Rid| self.0.iter().any(|(_, other)| *other == touched);
        colliders::shapes_of(&body).iter().all(|(shape, place)| {
            let Some(place) = rigid(body.get_global_transform() * *place) else {
                return true;
            };
            query.set_shape(shape);
            query.set_transform(place.to_engine());
            let hits = space.intersect_shape_ex(&query).max_results(MAX_HITS);
            let hits = hits.done();
            !hits
                .iter_shared()
                .filter_map(|hit| hit.get("rid")?.try_to().ok())
                .any(is_passed)
        })
    }

    pub fn keep_until_clear(self, rider: RiderId) {
        if !self.0.is_empty() {
            OVERLAPS.with_borrow_mut(|overlaps| overlaps.entry(rider).or_default().push(self));
            frame_hooks::wake();
        }
    }

    pub fn withdraw(self) {
        for (body, other) in self.0.iter().copied() {
            if let Some(body) = body.get() {
                PhysicsServer3D::singleton().body_remove_collision_exception(body.get_rid(), other);
            }
        }
    }
}

/// Lets a rider on foot pass through those bodies until it is clear of them.
pub fn pass_through(rider: RiderId, actor: &Gd<Node3D>, others: &[Gd<PhysicsBody3D>]) {
    Passes::between(colliders::bodies_of(actor).into_iter(), others).keep_until_clear(rider);
}

/// As [`pass_through`], for the bodies of CSG shapes and GridMaps, which have no node of their own.
pub(super) fn pass_through_bare(rider: RiderId, actor: &Gd<Node3D>, others: &[Rid]) {
    if others.is_empty() || !actor.is_instance_valid() {
        return;
    }
    let mut passes = Vec::new();
    for body in colliders::bodies_of(actor) {
        for other in others {
            PhysicsServer3D::singleton().body_add_collision_exception(body.get_rid(), *other);
            passes.push((NodeRef::to(&body), *other));
        }
    }
    Passes(passes.into()).keep_until_clear(rider);
}

pub fn is_idle() -> bool {
    OVERLAPS.with_borrow(BTreeMap::is_empty)
}

/// The rider is on a seat again.
pub(super) fn release(rider: RiderId) {
    let passes = OVERLAPS.with_borrow_mut(|overlaps| overlaps.remove(&rider));
    passes.into_iter().flatten().for_each(Passes::withdraw);
}

pub fn release_clear() {
    OVERLAPS.with_borrow_mut(|overlaps| {
        overlaps.retain(|rider, passes| {
            passes
                .extract_if(.., |passes| match passes.are_of_bone() {
                    true => passes.are_clear(),
                    false => is_clear(*rider, passes),
                })
                .for_each(Passes::withdraw);
            !passes.is_empty()
        });
    });
}

fn is_clear(rider: RiderId, passes: &Passes) -> bool {
    let Ok(rider_shape) = rides::shape_of(rider) else {
        return true;
    };
    let is_passed = |touched: &Hit| passes.0.iter().any(|(_, other)| *other == touched.body);
    Space::around(&rider_shape, None).is_some_and(|space| {
        !space
            .on_every_layer()
            .touching(rider_shape.world_from_feet)
            .iter()
            .any(is_passed)
    })
}
