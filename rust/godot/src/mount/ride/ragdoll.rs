//! A rider's physical bones. Their properties are left alone and only the physics server is told:
//! the engine takes a resting bone off every layer there, and reads the properties when it simulates.

use std::cell::{Cell, RefCell};

use godot::classes::{
    PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, Skeleton3D, SkeletonModifier3D,
};
use godot::prelude::*;

use super::overlaps::Passes;
use crate::engine::node_ref::{NodeRef, ancestors};

pub(super) struct SuspendedBone {
    node: NodeRef<PhysicalBone3D>,
    /// The layer and mask that the server would have without the ride.
    own: Cell<(u32, u32)>,
    /// Whether the bone's simulator was active when `own` was read.
    was_active: Cell<bool>,
    /// Empty while the bone simulates and has come clear of the mount.
    passes: RefCell<Passes>,
}

fn server_layers(bone: &Gd<PhysicalBone3D>) -> (u32, u32) {
    let (server, body) = (PhysicsServer3D::singleton(), bone.get_rid());
    (
        server.body_get_collision_layer(body),
        server.body_get_collision_mask(body),
    )
}

fn set_server_layers(bone: &Gd<PhysicalBone3D>, (layer, mask): (u32, u32)) {
    let mut server = PhysicsServer3D::singleton();
    server.body_set_collision_layer(bone.get_rid(), layer);
    server.body_set_collision_mask(bone.get_rid(), mask);
}

fn is_active(bone: &Gd<PhysicalBone3D>) -> bool {
    let switch = |node: Gd<Node>| {
        match_class! { node,
            simulator @ SkeletonModifier3D => Some(simulator.is_active()),
            skeleton @ Skeleton3D => Some(skeleton.get_animate_physical_bones()),
            _ => None,
        }
    };
    ancestors(bone.clone().upcast()).find_map(switch) == Some(true)
}

pub(super) fn is_simulating(body: &Gd<PhysicsBody3D>) -> bool {
    let bone = body.clone().try_cast::<PhysicalBone3D>();
    bone.is_ok_and(|bone| bone.is_simulating_physics())
}

impl SuspendedBone {
    /// The bone passes through `vehicle` from now on, since a simulation may start at any moment.
    pub fn new(bone: &Gd<PhysicalBone3D>, vehicle: &[Gd<PhysicsBody3D>]) -> Self {
        let passes = Passes::between(std::iter::once(bone.clone().upcast()), vehicle);
        Self {
            node: NodeRef::to(bone),
            own: Cell::new(server_layers(bone)),
            was_active: Cell::new(is_active(bone)),
            passes: RefCell::new(passes),
        }
    }

    pub fn node(&self) -> Option<Gd<PhysicalBone3D>> {
        self.node.get()
    }

    pub fn body(&self) -> NodeRef<PhysicsBody3D> {
        self.node.upcast()
    }

    /// Keeps a bone that is posed from colliding, and lets one that simulates land on the mount
    /// once it is clear of it. A hitbox stays on its layer. Returns whether the bone simulates.
    pub fn hold<'a>(
        &self,
        is_hitbox: bool,
        vehicle: impl FnOnce() -> &'a [Gd<PhysicsBody3D>],
    ) -> bool {
        let Some(bone) = self.node.in_tree() else {
            return false;
        };
        let mut passes = self.passes.borrow_mut();
        let now = server_layers(&bone);
        self.read_own(&bone, now);
        if bone.is_simulating_physics() {
            if !passes.is_empty() && passes.are_clear() {
                std::mem::take(&mut *passes).withdraw();
            }
            return true;
        }
        let wanted = (if is_hitbox { now.0 } else { 0 }, 0);
        if now != wanted {
            set_server_layers(&bone, wanted);
            if passes.is_empty() {
                *passes = Passes::between(std::iter::once(bone.upcast()), vehicle());
            }
        }
        false
    }

    /// Takes in what the engine or the game has told the server since the last look.
    fn read_own(&self, bone: &Gd<PhysicalBone3D>, now: (u32, u32)) {
        let is_active = is_active(bone);
        let is_switched_off = self.was_active.replace(is_active) && !is_active;
        let (layer, mask) = self.own.get();
        let newer = |now: u32, known: u32| if now == 0 { known } else { now };
        self.own.set(match bone.is_simulating_physics() {
            // The engine writes both again when the simulation stops.
            true => (0, 0),
            false if is_switched_off => now,
            false => (newer(now.0, layer), newer(now.1, mask)),
        });
    }

    /// Returns the exceptions that the bone still has.
    pub fn restore(&self) -> Passes {
        if let Some(bone) = self.node.get()
            && !bone.is_simulating_physics()
        {
            self.read_own(&bone, server_layers(&bone));
            // A property that the game has set to 0 left no trace on the server.
            let (layer, mask) = self.own.get();
            let (layer, mask) = (
                layer & bone.get_collision_layer(),
                mask & bone.get_collision_mask(),
            );
            set_server_layers(&bone, (layer, mask));
        }
        self.passes.take()
    }
}
