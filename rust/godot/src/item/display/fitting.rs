//! What an item needs to know about the character that holds it: its rig, its socket and its facing.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::settings::SolveSettings;
use ride_and_wield_core::pose::{Axes, Rig};

use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::data::component::{DEFAULT_SOCKET, Setup};
use crate::pose::body::Body;
use crate::pose::rig_settings::ancestor_from;
use crate::pose::{retarget, rig};

/// The place that items follow, on the skeleton that is seen.
#[derive(Clone, Copy)]
pub struct Socket {
    pub skeleton: NodeRef<Skeleton3D>,
    bone: usize,
    /// In the bone's frame: the end of a forearm that has no hand, and else zero.
    point: Vector3,
    /// Undoes the units that the model was made in, so that items are always in metres.
    scale: f32,
}

impl Socket {
    fn new(
        skeleton: &Gd<Skeleton3D>,
        rig: &Rig,
        setup: &Setup,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut name = Some(setup.socket_bone.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or(DEFAULT_SOCKET);
        let bone = rig.find("socket_bone", name).unwrap_or_else(|problem| {
            warnings.push(problem);
            name = DEFAULT_SOCKET;
            (rig.look_up(name).bone()).unwrap_or(rig.bones.len().saturating_sub(1))
        });
        let actor_from_skeleton = ancestor_from(skeleton, setup.body.actor).to_core();
        let size = actor_from_skeleton.transform_vector3(rig.bones.global_rest(bone).scale);
        let scale = Some(Vec3::ONE.length() / size.length()).filter(|scale| scale.is_normal());
        Self {
            skeleton: NodeRef::to(skeleton),
            bone,
            point: rig.point_on(bone, name).to_engine(),
            scale: scale.unwrap_or(1.0),
        }
    }

    /// The socket's transform in its skeleton's space.
    pub fn pose(&self) -> Option<Transform3D> {
        let bone = Some(self.bone).filter(|&bone| bone < self.skeleton.bone_count())?;
        let pose = (self.skeleton.bone_global_pose(bone)?)
            .translated_local(self.point)
            .scaled_local(Vector3::splat(self.scale));
        pose.is_finite().then_some(pose)
    }
}

pub struct Fitting {
    pub body: Body,
    /// Of the posed skeleton.
    pub rig: Rc<Rig>,
    /// Of the socket's skeleton. It is `rig`, unless the model is retargeted.
    pub skinned_rig: Rc<Rig>,
    pub axes: Axes,
    pub socket: Socket,
    /// The bone of the posed skeleton that moves the socket.
    pub carrier: usize,
    /// Of the posed skeleton, and of the socket's.
    versions: [u64; 2],
}

impl Fitting {
    /// `None` with no skeleton, or one that has no bones.
    pub fn new(setup: &Setup, warnings: &mut Vec<String>) -> Option<Self> {
        let skeleton = setup.body.skeleton.get();
        let skeleton = skeleton.filter(|skeleton| skeleton.get_bone_count() > 0)?;
        let (skinned, rig) = (
            retarget::skinned(&skeleton),
            rig::read(&skeleton, &setup.rig),
        );
        let skinned_rig = if skinned == skeleton {
            rig.clone()
        } else {
            rig::read(&skinned, &setup.rig)
        };
        warnings.extend(setup.rig.bone_map_problem(&skeleton));
        let socket = Socket::new(&skinned, &skinned_rig, setup, warnings);
        let carrier = if skinned == skeleton {
            Some(socket.bone)
        } else {
            // A RetargetModifier3D pairs bones by name, and a hand slot has no partner.
            let names =
                (skinned_rig.bones.lineage(socket.bone)).map(|it| skinned_rig.bones.name(it));
            names
                .map(|name| skeleton.find_bone(name))
                .find_map(|bone| usize::try_from(bone).ok())
        };
        let actor_from_skeleton = ancestor_from(&skeleton, setup.body.actor);
        let axes = rig.axes.unwrap_or_else(|| {
            let turn = rigid(actor_from_skeleton)
                .unwrap_or_default()
                .rotation
                .inverse();
            let forward = if setup.rig.faces_plus_z {
                Vec3::Z
            } else {
                Vec3::NEG_Z
            };
            Axes {
                up: turn * Vec3::Y,
                right: turn * forward.cross(Vec3::Y),
                forward: turn * forward,
            }
        });
        Some(Self {
            body: setup.body,
            rig,
            axes,
            skinned_rig,
            socket,
            carrier: carrier.unwrap_or_default(),
            versions: [skeleton.get_version(), skinned.get_version()],
        })
    }

    /// False once the skeleton has been freed or has gained or lost bones.
    pub fn is_current(&self) -> bool {
        let (posed, skinned) = (self.body.skeleton, self.socket.skeleton);
        posed.version() == Some(self.versions[0])
            && (skinned == posed || skinned.version() == Some(self.versions[1]))
    }

    pub fn plan(&self, settings: &SolveSettings, warnings: &mut Vec<String>) -> Option<SolvePlan> {
        SolvePlan::new(
            self.rig.clone(),
            self.axes,
            self.carrier,
            settings,
            warnings,
        )
    }
}
