//! The ragdolls that `throw_off` has started, until their riders recover.

use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::object::ConnectFlags;
use godot::classes::{MeshInstance3D, PhysicalBone3D, PhysicalBoneSimulator3D, PhysicsBody3D};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;

use super::overlaps::Passes;
use super::ragdoll_start::simulator_of;
use crate::engine::convert::{ToCore, ToEngine};
use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::{frame_hooks, originals};
use crate::mount::query::colliders;

const ACTIVE: &str = "active";
const CULL_MARGIN: &str = "extra_cull_margin";
/// A ragdoll can land this far from its actor, in metres. Characters that share a mesh are culled
/// by one box, so without a margin it would vanish.
const FURTHEST: f32 = 500.0;

/// Online, a rider with no physical bones may have one too, since other peers' copies of it may have them.
#[derive(Default)]
struct Thrown {
    simulators: Vec<NodeRef<PhysicalBoneSimulator3D>>,
    bones: Vec<NodeRef<PhysicalBone3D>>,
    meshes: Vec<NodeRef<MeshInstance3D>>,
    /// The bones start inside the rider's own capsule, which would fling them apart.
    through_own_bodies: Passes,
}

thread_local! {
    static THROWN: RefCell<BTreeMap<RiderId, Thrown>> = RefCell::default();
}

/// Whether the rider has been thrown into a ragdoll, and has not recovered.
pub fn is_down(rider: RiderId) -> bool {
    THROWN.with_borrow(|all| all.contains_key(&rider))
}

pub fn has_bones(actor: &Gd<Node3D>) -> bool {
    descendants::<PhysicalBone3D>(actor.upcast_ref()).any(|bone| simulator_of(&bone).is_some())
}

/// Says that the rider is down, before its ragdoll can [`start`].
pub fn mark_down(rider: RiderId) {
    THROWN.with_borrow_mut(|all| _ = all.entry(rider).or_default());
}

/// Whether the rider is marked as down, and has no ragdoll yet.
pub fn is_only_marked(rider: RiderId) -> bool {
    THROWN.with_borrow(|all| all.get(&rider).is_some_and(|it| it.bones.is_empty()))
}

/// Starts the ragdoll. For the drawn pose to be kept, the ride must not have ended yet.
pub fn start(rider: RiderId, actor: &Gd<Node3D>) {
    // The ragdoll of an unseen rider must start from its seated pose too.
    crate::pose::detail::pose_reduced_under(actor);
    let (bones, bodies): (Vec<_>, Vec<Gd<PhysicsBody3D>>) = (colliders::bodies_of(actor)
        .into_iter())
    .filter(|body| body.is_inside_tree())
    .partition(|body| body.is_class("PhysicalBone3D"));
    let mut thrown = THROWN
        .with_borrow_mut(|all| all.remove(&rider))
        .unwrap_or_default();
    std::mem::take(&mut thrown.through_own_bodies).withdraw();
    thrown.through_own_bodies = Passes::between(bones.iter().cloned(), &bodies);
    let bones: Vec<Gd<PhysicalBone3D>> = bones
        .into_iter()
        .filter_map(|bone| bone.try_cast().ok())
        .collect();
    thrown.bones = bones.iter().map(NodeRef::to).collect();
    for mut simulator in bones.iter().filter_map(simulator_of) {
        if !thrown.simulators.contains(&NodeRef::to(&simulator)) {
            thrown.simulators.push(NodeRef::to(&simulator));
            originals::set(&simulator, ACTIVE, &true.to_variant());
            simulator.physical_bones_start_simulation();
        }
    }
    let is_skinned =
        |mesh: &Gd<MeshInstance3D>| !bones.is_empty() && mesh.get_skin_reference().is_some();
    for mesh in descendants(actor.upcast_ref()).filter(is_skinned) {
        originals::set(&mesh, CULL_MARGIN, &FURTHEST.to_variant());
        thrown.meshes.push(NodeRef::to(&mesh));
    }
    THROWN.with_borrow_mut(|all| all.insert(rider, thrown));
    frame_hooks::wake();
}

/// The bones that simulate, in the skeleton's order.
pub fn bones(rider: RiderId) -> Vec<Gd<PhysicalBone3D>> {
    let mut bones: Vec<_> = THROWN.with_borrow(|all| {
        let bones = all.get(&rider).into_iter().flat_map(|thrown| &thrown.bones);
        bones
            .filter_map(NodeRef::in_tree)
            .filter(|bone| bone.is_simulating_physics())
            .collect()
    });
    bones.sort_by_key(|bone| bone.get_bone_id());
    bones
}

/// `tumble` is an angular velocity about the middle of the body, which leaves its momentum alone.
pub fn set_velocity(rider: RiderId, velocity: Vec3, tumble: Vec3) {
    let bones = bones(rider);
    let place = |bone: &Gd<PhysicalBone3D>| bone.get_global_position().to_core();
    let mass: f32 = bones.iter().map(|bone| bone.get_mass()).sum();
    let middle = bones
        .iter()
        .map(|bone| place(bone) * bone.get_mass() / mass)
        .sum::<Vec3>();
    for mut bone in bones {
        let arm = place(&bone) - middle;
        // The outward part loosens the seated pose. Much more would straighten the body like a plank.
        let own = tumble.cross(arm) + 0.25 * arm * tumble.length();
        bone.set_linear_velocity((velocity + own).to_engine());
        bone.set_angular_velocity(tumble.to_engine());
    }
}

/// Returns whether the rider was down.
pub fn stop(rider: RiderId) -> bool {
    let Some(thrown) = THROWN.with_borrow_mut(|all| all.remove(&rider)) else {
        return false;
    };
    for mut simulator in thrown.simulators.iter().filter_map(NodeRef::get) {
        if simulator.is_inside_tree() {
            simulator.physical_bones_stop_simulation();
        } else if let Some(mut last) = descendants::<PhysicalBone3D>(simulator.upcast_ref()).last()
        {
            // The engine can stop only bones that are in the tree, so a pooled ragdoll stops as it comes back.
            let stop = simulator.callable("physical_bones_stop_simulation");
            last.connect_flags("tree_entered", &stop, ConnectFlags::ONE_SHOT);
        }
        originals::give_back(&simulator, ACTIVE);
    }
    for mesh in thrown.meshes.iter().filter_map(NodeRef::get) {
        originals::give_back(&mesh, CULL_MARGIN);
    }
    thrown.through_own_bodies.withdraw();
    true
}

/// The riders whose ragdolls the game has stopped, or freed, by itself.
pub fn stopped_by_game() -> Vec<RiderId> {
    let is_running = |simulator: &NodeRef<PhysicalBoneSimulator3D>| {
        simulator
            .in_tree()
            .is_some_and(|simulator| simulator.is_simulating_physics())
    };
    let has_stopped = |thrown: &Thrown| {
        !thrown.simulators.is_empty() && !thrown.simulators.iter().any(is_running)
    };
    THROWN.with_borrow(|all| {
        all.iter()
            .filter(|(_, thrown)| has_stopped(thrown))
            .map(|(rider, _)| *rider)
            .collect()
    })
}

pub fn is_idle() -> bool {
    THROWN.with_borrow(|all| all.values().all(|thrown| thrown.simulators.is_empty()))
}

pub(super) fn shut_down() {
    drop(THROWN.take());
}
