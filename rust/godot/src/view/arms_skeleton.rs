//! A copy of the body's skeleton under the camera, on which the arms are posed apart from the body.

use glam::Affine3A;
use godot::classes::Skeleton3D;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use ride_and_wield_core::pose::{BonePose, Rig, Side};
use ride_and_wield_core::view::arms::{ArmBones, ArmView, girth};
use ride_and_wield_core::view::letting_go::{Cause, LettingGo};

use super::body_cut::skin_at_rest;
use super::body_meshes::FirstPersonBody;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;

/// It is made when first needed, and is freed with the arms' root.
#[derive(Default)]
pub struct ArmsSkeleton {
    node: NodeRef<Skeleton3D>,
    bones: ArmBones,
    is_in_use: bool,
    pose: Vec<BonePose>,
    letting_go: LettingGo,
}

/// The nodes of the first-person arms.
pub struct Arms<'a> {
    pub skeleton: &'a Gd<Skeleton3D>,
    pub rig: &'a Rig,
    pub root: &'a Gd<Node3D>,
    pub body: &'a FirstPersonBody,
}

/// How the arms are posed apart from the body.
pub struct ArmsPose {
    pub views: [ArmView; 2],
    /// The arm that lets go of the main item.
    pub leaving: Option<(Side, Cause)>,
    /// Carries the trunk, to which the cut ends of the arms are partly skinned.
    pub trunk: BonePose,
}

impl ArmsSkeleton {
    pub fn begin_frame(&mut self, delta: f32) {
        self.letting_go.advance(delta);
    }

    /// With no `wanted` pose, the arms follow the body's own skeleton. `body` has that one's pose.
    pub fn show(
        &mut self,
        arms: Arms,
        camera_from_root: Affine3A,
        body: &[BonePose],
        wanted: Option<ArmsPose>,
    ) {
        let wanted = wanted.filter(|_| body.len() == arms.rig.bones.len());
        if wanted.is_none() {
            self.letting_go.forget();
        }
        let copy = wanted.map(|wanted| {
            let mut copy = self.node.get().unwrap_or_else(|| self.make_node(&arms));
            body.clone_into(&mut self.pose);
            (self.bones).pose(arms.rig, &wanted.views, wanted.trunk, &mut self.pose);
            let metre = wanted.views[0].metre;
            (self.letting_go).show(&self.bones, wanted.leaving, metre, &mut self.pose);
            let root = BonePose::from_affine(&camera_from_root);
            for (bone, pose) in (0..).zip(&self.pose) {
                let pose = root.localize(pose);
                if pose.position.is_finite() && pose.rotation.is_finite() {
                    copy.set_bone_pose_position(bone, pose.position.to_engine());
                    copy.set_bone_pose_rotation(bone, pose.rotation.normalize().to_engine());
                    copy.set_bone_pose_scale(bone, pose.scale.to_engine());
                }
            }
            copy
        });
        if std::mem::replace(&mut self.is_in_use, copy.is_some()) != copy.is_some() {
            for mut mesh in arms.body.arm_meshes().filter(|mesh| mesh.is_inside_tree()) {
                let path = mesh.get_path_to(copy.as_ref().unwrap_or(arms.skeleton));
                mesh.set_skeleton_path(&path);
            }
        }
    }

    /// Its bones have no parents, so each takes its whole pose.
    fn make_node(&mut self, arms: &Arms) -> Gd<Skeleton3D> {
        let mut copy = Skeleton3D::new_alloc();
        copy.set_name("ArmsSkeleton");
        for bone in 0..arms.skeleton.get_bone_count() {
            copy.add_bone(&arms.skeleton.get_bone_name(bone));
            copy.set_bone_rest(bone, arms.skeleton.get_bone_global_rest(bone));
        }
        let mut root = arms.root.clone();
        root.add_child_ex(&copy).internal(InternalMode::BACK).done();
        let skin = (arms.body.arm_meshes()).flat_map(|mesh| skin_at_rest(&mesh, arms.skeleton));
        let girth = girth(arms.rig, skin).unwrap_or(0.0);
        (self.node, self.bones) = (NodeRef::to(&copy), ArmBones::of(arms.rig, girth));
        copy
    }
}
