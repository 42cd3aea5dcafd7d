//! Fades a rider from the pose in which its ragdoll lay to its own animation.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Affine3A, Quat, Vec3};
use godot::classes::{PhysicalBone3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::pose::Step;
use crate::pose::order::Stage;
use crate::pose::poser::{self, Poser};

const SECONDS: f32 = 0.6;
/// A bone that stands lower than this share of the highest one is a root on the floor, and not the hips.
const LOWEST_HIPS: f32 = 0.25;

/// A ragdoll's bones in the world, in the skeleton's order.
pub struct LyingPose {
    skeleton: Gd<Skeleton3D>,
    bones: Vec<(i32, Affine3A)>,
}

impl LyingPose {
    /// `None` if there are no bones.
    pub fn read(bodies: &[Gd<PhysicalBone3D>]) -> Option<Self> {
        let skeleton_of = |body: &Gd<PhysicalBone3D>| {
            ancestors(body.clone().upcast()).find_map(|node| node.try_cast::<Skeleton3D>().ok())
        };
        let skeleton = skeleton_of(bodies.first()?)?;
        let own = bodies
            .iter()
            .filter(|body| skeleton_of(body).as_ref() == Some(&skeleton));
        let place = |body: &Gd<PhysicalBone3D>| {
            let world_from_bone =
                body.get_global_transform().to_core() * body.get_body_offset().to_core().inverse();
            let is_bound = (0..skeleton.get_bone_count()).contains(&body.get_bone_id());
            (is_bound && world_from_bone.is_finite()).then(|| (body.get_bone_id(), world_from_bone))
        };
        let bones = own.filter_map(place).collect();
        Some(Self { skeleton, bones })
    }

    /// Where the hips lie, turned the way that the rider faces once it has stood straight up.
    /// `world_from_feet` is where its actor is now.
    pub fn hips(&self, world_from_feet: Rigid) -> Option<Rigid> {
        let world_from_skeleton = self.skeleton.get_global_transform();
        let standing =
            |bone: i32| rigid(world_from_skeleton * self.skeleton.get_bone_global_pose(bone));
        let height = |bone: i32| {
            standing(bone).map_or(0.0, |place| (world_from_feet.inverse() * place.position).y)
        };
        let highest = self
            .bones
            .iter()
            .map(|(bone, _)| height(*bone))
            .reduce(f32::max)?;
        let (bone, lying) =
            (self.bones.iter()).find(|(bone, _)| height(*bone) >= highest * LOWEST_HIPS)?;
        let lying = Rigid::from_affine(lying)?;
        let tipped =
            lying.rotation * standing(*bone)?.rotation.inverse() * world_from_feet.rotation;
        let rising = Quat::from_rotation_arc(tipped * Vec3::Y, world_from_feet.rotation * Vec3::Y);
        Some(Rigid::new(lying.position, (rising * tipped).normalize()))
    }

    /// Call it once the actor is where it will stand.
    pub fn fade_out(self) -> Option<()> {
        let skeleton = NodeRef::to(&self.skeleton).in_tree()?;
        let skeleton_from_world = skeleton.get_global_transform().to_core().inverse();
        let in_skeleton = |(bone, place): &(i32, Affine3A)| {
            Some((*bone, Rigid::from_affine(&(skeleton_from_world * *place))?))
        };
        let fade = Rc::new(Fade {
            skeleton: NodeRef::to(&skeleton),
            bones: self.bones.iter().filter_map(in_skeleton).collect(),
            elapsed: Cell::default(),
            poser: RefCell::default(),
        });
        // The modifier keeps the fade alive, so the two go together, with the skeleton at the latest.
        let poser = Poser::on_skeleton(&skeleton, Stage::SeatIk, fade.clone());
        fade.poser.replace(poser);
        Some(())
    }
}

struct Fade {
    skeleton: NodeRef<Skeleton3D>,
    /// Where each bone lay, in the skeleton's space.
    bones: Vec<(i32, Rigid)>,
    elapsed: Cell<f32>,
    poser: RefCell<Poser>,
}

impl Step for Fade {
    fn run(&self, _: NodeRef<Node>, delta: f64) {
        let Some(mut skeleton) = self.skeleton.get() else {
            return;
        };
        let risen = smoothstep(self.elapsed.replace(self.elapsed.get() + delta as f32) / SECONDS);
        if risen >= 1.0
            || self
                .bones
                .iter()
                .any(|(bone, _)| *bone >= skeleton.get_bone_count())
        {
            poser::request_update(&mut skeleton);
            return drop(self.poser.take());
        }
        let local = |skeleton: &Skeleton3D, bone: i32| {
            Rigid::new(
                skeleton.get_bone_pose_position(bone).to_core(),
                skeleton.get_bone_pose_rotation(bone).to_core(),
            )
        };
        let own: Vec<_> = self
            .bones
            .iter()
            .map(|(bone, _)| local(&skeleton, *bone))
            .collect();
        // The lying pose is written whole first, since a bone's local pose depends on those above it.
        for (bone, place) in &self.bones {
            let scale = skeleton.get_bone_pose_scale(*bone);
            skeleton.set_bone_global_pose(*bone, place.to_engine());
            skeleton.set_bone_pose_scale(*bone, scale);
        }
        // The hips rise as the legs swing down under them, which keeps the feet above the floor.
        let lifted = (risen * std::f32::consts::FRAC_PI_2).sin();
        for ((bone, _), own) in self.bones.iter().zip(own) {
            let lying = local(&skeleton, *bone);
            skeleton.set_bone_pose_position(
                *bone,
                lying.position.lerp(own.position, lifted).to_engine(),
            );
            skeleton.set_bone_pose_rotation(*bone, lying.lerp(&own, risen).rotation.to_engine());
        }
    }
}
