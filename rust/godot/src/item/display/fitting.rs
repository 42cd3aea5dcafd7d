//! What an item needs to know about the character that holds it: its rig, its socket and its facing.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::settings::SolveSettings;
use ride_and_wield_core::pose::{Axes, Rig};

use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::data::component::{DEFAULT_SOCKET, Setup};
use crate::pose::body::Body;
use crate::pose::rig;

#[derive(Clone, Copy)]
pub struct Socket {
    pub bone: usize,
    /// Undoes the units that the model was made in, so that items are always in metres.
    scale: f32,
}

impl Socket {
    /// The socket's transform in skeleton space.
    pub fn pose(&self, skeleton: NodeRef<Skeleton3D>) -> Option<Transform3D> {
        let bone = Some(self.bone).filter(|&bone| bone < skeleton.bone_count())?;
        let pose = (skeleton.bone_global_pose(bone)?).scaled_local(Vector3::splat(self.scale));
        pose.is_finite().then_some(pose)
    }
}

pub struct Fitting {
    pub body: Body,
    pub rig: Rc<Rig>,
    pub axes: Axes,
    pub socket: Socket,
    version: u64,
}

impl Fitting {
    /// `None` with no skeleton, or one that has no bones.
    pub fn new(setup: &Setup, warnings: &mut Vec<String>) -> Option<Self> {
        let skeleton = setup.body.skeleton.get();
        let skeleton = skeleton.filter(|skeleton| skeleton.get_bone_count() > 0)?;
        let rig = rig::read(&skeleton);
        let name = Some(setup.socket_bone.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or(DEFAULT_SOCKET);
        let bone = rig.find("socket_bone", name).unwrap_or_else(|problem| {
            warnings.push(problem);
            let hand = rig.look_up(DEFAULT_SOCKET).bone();
            hand.unwrap_or(rig.bones.len() - 1)
        });
        let actor_from_skeleton = actor_from(&skeleton, setup.body.actor);
        let size = (actor_from_skeleton
            .to_core()
            .transform_vector3(rig.bones.global_rest(bone).scale))
        .length();
        let scale = Some(Vec3::ONE.length() / size)
            .filter(|scale| scale.is_normal())
            .unwrap_or(1.0);
        let axes = rig.axes.unwrap_or_else(|| {
            let turn = rigid(actor_from_skeleton)
                .unwrap_or_default()
                .rotation
                .inverse();
            let forward = if setup.faces_plus_z {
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
            socket: Socket { bone, scale },
            version: skeleton.get_version(),
        })
    }

    /// False once the skeleton has been freed or has gained or lost bones.
    pub fn is_current(&self) -> bool {
        self.body.skeleton.version() == Some(self.version)
    }

    pub fn plan(&self, settings: &SolveSettings, warnings: &mut Vec<String>) -> Option<SolvePlan> {
        SolvePlan::new(
            self.rig.clone(),
            self.axes,
            self.socket.bone,
            settings,
            warnings,
        )
    }
}

fn actor_from(skeleton: &Gd<Skeleton3D>, actor: NodeRef<Node>) -> Transform3D {
    let actor = actor.get();
    let lineage = std::iter::successors(Some(skeleton.clone().upcast::<Node3D>()), |node| {
        node.get_parent_node_3d()
    });
    let below_actor = lineage.take_while(|node| Some(node.clone().upcast()) != actor);
    below_actor.fold(Transform3D::IDENTITY, |inner, node| {
        node.get_transform() * inner
    })
}
