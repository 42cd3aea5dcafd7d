//! Starts a rider's ragdoll from the pose that was drawn, and at the speed of its seat.
//!
//! The engine starts a simulation from the skeleton's pose before its modifiers, which for a rider
//! is the standing one, and tells nobody. So the drawn pose is kept, and a bone that has begun to
//! simulate is put there before the next physics step or drawn frame.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D, PhysicsServer3D, Skeleton3D};
use godot::prelude::*;
use godot::sys::is_main_thread;
use ride_and_wield_core::mount::RiderId;

use super::rides::with_ride;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::NodeRef;
use crate::engine::signal_watch::SignalWatch;
use crate::mount::query::velocity;

/// A ragdoll is watched for this many ticks after the ride, so that one started at once is thrown.
const TICKS_AFTER_RIDE: u8 = 2;

thread_local! {
    static RAGDOLLS: RefCell<BTreeMap<RiderId, Vec<Rc<Ragdoll>>>> = RefCell::default();
}

struct Ragdoll {
    simulator: NodeRef<PhysicalBoneSimulator3D>,
    skeleton: NodeRef<Skeleton3D>,
    /// In the skeleton's order.
    bones: Vec<Bone>,
    was_simulating: Cell<bool>,
    /// After the ride: the velocity with which the rider left, and the ticks that have ended since.
    left: Cell<Option<(Vec3, u8)>>,
    _watches: [SignalWatch; 2],
}

struct Bone {
    node: NodeRef<PhysicalBone3D>,
    /// In the skeleton's space.
    drawn: Cell<Option<Transform3D>>,
    /// The simulation has been given its pose and velocity, and is the engine's from now on.
    is_handed_over: Cell<bool>,
    /// The node's `linear_velocity` at rest. Any other value at the start is the game's choice.
    resting_velocity: Cell<Vector3>,
}

/// Bones that are right under a skeleton belong to a simulator that is an internal child of it.
pub(super) fn simulator_of(bone: &Gd<PhysicalBone3D>) -> Option<Gd<PhysicalBoneSimulator3D>> {
    match bone.get_parent()?.try_cast() {
        Ok(simulator) => Some(simulator),
        Err(parent) => {
            let children = parent.get_children_ex().include_internal(true).done();
            let simulators = children.iter_shared().filter_map(|it| it.try_cast().ok());
            simulators.last()
        }
    }
}

/// Watches the bones of a rider whose ride begins.
pub(super) fn watch(rider: RiderId, mut bones: Vec<Gd<PhysicalBone3D>>) {
    bones.sort_by_key(|bone| bone.get_bone_id());
    let mut ragdolls = Vec::new();
    while let Some(simulator) = bones.first().map(simulator_of) {
        let own = bones.extract_if(.., |bone| simulator_of(bone) == simulator);
        let own: Vec<Bone> = own.map(|bone| Bone::new(&bone)).collect();
        let ragdoll = simulator.and_then(|it| Ragdoll::new(&it, own, (rider, ragdolls.len())));
        ragdolls.extend(ragdoll.map(Rc::new));
    }
    drop(RAGDOLLS.with_borrow_mut(|all| match ragdolls.is_empty() {
        true => all.remove(&rider),
        false => all.insert(rider, ragdolls),
    }));
}

/// Call it before the rider is moved to its exit spot. `velocity` is in the world's frame.
pub(super) fn end_ride(rider: RiderId, velocity: impl Fn() -> Vec3) {
    let ragdolls = RAGDOLLS.with_borrow(|all| all.get(&rider).cloned());
    for ragdoll in ragdolls.unwrap_or_default() {
        ragdoll.place_started();
        // The exit spot has room for a rider who stands, so a later start is from that pose.
        ragdoll.bones.iter().for_each(|bone| bone.drawn.set(None));
        ragdoll.left.set(Some((velocity(), 0)));
    }
}

/// Hands over the bones that have begun to simulate. It runs just before the physics step.
pub fn step() {
    let mut started = Vec::new();
    RAGDOLLS.with_borrow_mut(|all| {
        all.retain(|rider, ragdolls| {
            let due = ragdolls.iter().filter(|ragdoll| ragdoll.has_started());
            started.extend(due.map(|ragdoll| (*rider, ragdoll.clone())));
            // The ragdolls of one rider all leave in the same tick, so their indices hold.
            ragdolls.retain(|ragdoll| ragdoll.count_tick());
            !ragdolls.is_empty()
        });
    });
    for (rider, ragdoll) in started {
        ragdoll.place_started();
        let velocity = (ragdoll.left.get().map(|(velocity, _)| velocity)).or_else(|| {
            let (seat, mount) = with_ride(rider, |ride| (ride.seat, ride.mount))?;
            let point = ragdoll.skeleton.in_tree()?.get_global_position();
            Some(velocity::of_seat(seat, mount, point.to_core()))
        });
        ragdoll.hand_over(velocity.unwrap_or_default().to_engine());
    }
}

pub fn is_idle() -> bool {
    RAGDOLLS.with_borrow(BTreeMap::is_empty)
}

pub(super) fn shut_down() {
    drop(RAGDOLLS.take());
}

impl Bone {
    fn new(node: &Gd<PhysicalBone3D>) -> Self {
        Self {
            node: NodeRef::to(node),
            drawn: Cell::default(),
            is_handed_over: Cell::new(node.is_simulating_physics()),
            resting_velocity: Cell::new(node.get_linear_velocity()),
        }
    }

    /// The node, if it has begun to simulate since the last physics step.
    fn started(&self) -> Option<Gd<PhysicalBone3D>> {
        (self.node.in_tree()).filter(|it| !self.is_handed_over.get() && it.is_simulating_physics())
    }

    /// The node, and its index in the skeleton.
    fn bound(&self, skeleton: &Skeleton3D) -> Option<(Gd<PhysicalBone3D>, i32)> {
        let node = self.node.in_tree()?;
        let index = node.get_bone_id();
        ((0..skeleton.get_bone_count()).contains(&index)).then_some((node, index))
    }
}

impl Ragdoll {
    fn new(
        simulator: &Gd<PhysicalBoneSimulator3D>,
        bones: Vec<Bone>,
        (rider, index): (RiderId, usize),
    ) -> Option<Self> {
        let skeleton = simulator.get_skeleton()?;
        let calling = |work: fn(&Self) -> Option<()>| {
            SignalWatch::new(move || {
                let find = || RAGDOLLS.with_borrow(|all| all.get(&rider)?.get(index).cloned());
                if let Some(ragdoll) = is_main_thread().then(find).flatten() {
                    work(&ragdoll);
                }
            })
        };
        let (mut updated, mut processed) = (calling(Self::keep_pose), calling(Self::draw));
        updated.add(&skeleton, "skeleton_updated");
        processed.add(simulator, "modification_processed");
        Some(Self {
            simulator: NodeRef::to(simulator),
            skeleton: NodeRef::to(&skeleton),
            bones,
            was_simulating: Cell::new(simulator.is_simulating_physics()),
            left: Cell::default(),
            _watches: [updated, processed],
        })
    }

    fn is_simulating(&self) -> bool {
        (self.simulator.get()).is_some_and(|simulator| simulator.is_simulating_physics())
    }

    /// Whether a bone waits to be handed over. It also notices the bones that have stopped.
    fn has_started(&self) -> bool {
        let is_simulating = self.is_simulating();
        if self.was_simulating.replace(is_simulating) && !is_simulating {
            for bone in &self.bones {
                bone.is_handed_over.set(false);
                let velocity = bone.node.get().map(|node| node.get_linear_velocity());
                bone.resting_velocity.set(velocity.unwrap_or_default());
            }
        }
        is_simulating && self.bones.iter().any(|bone| bone.started().is_some())
    }

    /// Returns whether the ragdoll is still to be watched.
    fn count_tick(&self) -> bool {
        (self.left).update(|left| left.map(|(velocity, ticks)| (velocity, ticks + 1)));
        (self.left.get()).is_none_or(|(_, ticks)| ticks < TICKS_AFTER_RIDE)
    }

    /// A skeleton gives its modified pose only inside `skeleton_updated`.
    fn keep_pose(&self) -> Option<()> {
        let skeleton = self.skeleton.get().filter(|_| self.left.get().is_none())?;
        for bone in &self.bones {
            if let Some((node, index)) = bone.bound(&skeleton)
                && !node.is_simulating_physics()
            {
                bone.drawn.set(Some(skeleton.get_bone_global_pose(index)));
            }
        }
        Some(())
    }

    fn place_started(&self) -> Option<()> {
        let world_from_skeleton = self.skeleton.in_tree()?.get_global_transform();
        for bone in &self.bones {
            if let Some((mut node, drawn)) = bone.started().zip(bone.drawn.get())
                && let Some(place) = unscaled(world_from_skeleton * drawn * node.get_body_offset())
            {
                node.set_global_transform(place);
            }
        }
        Some(())
    }

    /// The simulator draws the pose that it started from until a physics step has reported back,
    /// and has no setter for it. So this draws the bones again, where their bodies are.
    fn draw(&self) -> Option<()> {
        let mut skeleton = self.skeleton.in_tree().filter(|_| self.is_simulating())?;
        self.place_started();
        let skeleton_from_world = skeleton.get_global_transform().to_core().inverse();
        for bone in &self.bones {
            let bound = bone.bound(&skeleton);
            if let Some((node, index)) = bound.filter(|(node, _)| node.is_simulating_physics()) {
                let pose = skeleton_from_world
                    * node.get_global_transform().to_core()
                    * node.get_body_offset().to_core().inverse();
                if pose.is_finite() {
                    skeleton.set_bone_global_pose(index, pose.to_engine());
                }
            }
        }
        Some(())
    }

    /// Adds the velocity to the game's impulses, and leaves a velocity that the game has set.
    fn hand_over(&self, velocity: Vector3) {
        let mut nodes = Vec::new();
        for bone in &self.bones {
            let Some(node) = bone.started() else { continue };
            bone.is_handed_over.set(true);
            if node.get_linear_velocity() == bone.resting_velocity.get() {
                nodes.push(node);
            }
        }
        // Depending on the physics engine, bones that followed the pose may have kept its speed.
        let is_moving = |node: &&Gd<PhysicalBone3D>| {
            let server = PhysicsServer3D::singleton();
            let now = server.body_get_state(node.get_rid(), BodyState::LINEAR_VELOCITY);
            let now: Vector3 = now.try_to().unwrap_or_default();
            now.distance_to(velocity) <= now.length()
        };
        if nodes.iter().filter(is_moving).count() * 2 <= nodes.len() {
            for mut node in nodes {
                let impulse = velocity * node.get_mass();
                node.apply_central_impulse(impulse);
            }
        }
    }
}

/// Keeps a mirror, as the engine does when it places a bone. `None` for a transform with no size.
fn unscaled(place: Transform3D) -> Option<Transform3D> {
    let place = Some(place.to_core()).filter(Affine3A::is_finite)?;
    let axis = |index| place.matrix3.col(index).try_normalize();
    Some(Affine3A::from_cols(axis(0)?, axis(1)?, axis(2)?, place.translation).to_engine())
}
