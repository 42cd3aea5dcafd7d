//! Takes a rider from the pose in which its ragdoll lay, through a crouch, to its own animation.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use glam::{Affine3A, Quat, Vec3};
use godot::classes::{PhysicalBone3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::moves::Rising;
use ride_and_wield_core::pose::{Rig, Side};
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use super::rider_model::RiderModel;
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::setup;
use crate::mount::state::registry;
use crate::pose::Step;
use crate::pose::order::Stage;
use crate::pose::poser::{self, Poser};

const SECONDS: f32 = 0.6;
/// The shares of that time in which the body gathers into a crouch, stands up from it, and passes
/// to the rider's own animation.
const GATHERS: [f32; 2] = [0.0, 0.48];
const STANDS: [f32; 2] = [0.38, 1.08];
const HANDS_OVER: [f32; 2] = [0.78, 1.0];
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
        let world_from_skeleton = skeleton.get_global_transform().to_core();
        let in_skeleton = |(bone, place): &(i32, Affine3A)| {
            let place = world_from_skeleton.inverse() * *place;
            Some((*bone, Rigid::from_affine(&place)?))
        };
        let fade = Rc::new(Fade {
            skeleton: NodeRef::to(&skeleton),
            bones: self.bones.iter().filter_map(in_skeleton).collect(),
            bone_count: skeleton.get_bone_count(),
            lying: OnceCell::new(),
            rising: RefCell::new(rising(&skeleton)),
            elapsed: Cell::default(),
            poser: RefCell::default(),
        });
        // The modifier keeps the fade alive, so the two go together, with the skeleton at the latest.
        let poser = Poser::on_skeleton(&skeleton, Stage::SeatIk, fade.clone());
        fade.poser.replace(poser);
        Some(())
    }
}

/// `None` unless the addon poses this skeleton, and it is a humanoid's.
fn rising(skeleton: &Gd<Skeleton3D>) -> Option<(Rising, Rc<Rig>)> {
    let component = ancestors(skeleton.clone().upcast())
        .find_map(|node| setup::component_of::<RiderComponent>(&node))?;
    let rider = registry::rider_id(&component)?;
    let model = RiderModel::find(rider)?;
    (model.is_automatic && model.body.skeleton.get()? == *skeleton).then_some(())?;
    let feet_from_world = RiderShape::of(rider).ok()?.present_feet()?.inverse();
    let feet_from_skeleton = feet_from_world * skeleton.get_global_transform().to_core();
    let rig = model.rig?;
    Some((Rising::new(&rig, &feet_from_skeleton)?, rig))
}

struct Fade {
    skeleton: NodeRef<Skeleton3D>,
    /// Where each physical bone lay, in the skeleton's space.
    bones: Vec<(i32, Rigid)>,
    bone_count: i32,
    /// Every bone's local pose as it lay, and the ankles in the skeleton's space.
    lying: OnceCell<(Vec<Rigid>, [Vec3; 2])>,
    /// Without it, the pose goes straight from lying to the rider's own.
    rising: RefCell<Option<(Rising, Rc<Rig>)>>,
    elapsed: Cell<f32>,
    poser: RefCell<Poser>,
}

fn locals(skeleton: &Skeleton3D) -> Vec<Rigid> {
    let local = |bone: i32| {
        Rigid::new(
            skeleton.get_bone_pose_position(bone).to_core(),
            skeleton.get_bone_pose_rotation(bone).to_core(),
        )
    };
    (0..skeleton.get_bone_count()).map(local).collect()
}

fn set_local(skeleton: &mut Skeleton3D, bone: i32, pose: Rigid) {
    skeleton.set_bone_pose_position(bone, pose.position.to_engine());
    skeleton.set_bone_pose_rotation(bone, pose.rotation.to_engine());
}

impl Fade {
    /// The lying pose is written whole and read back, since a bone's local pose depends on those
    /// above it. The skeleton is left as it was.
    fn read_lying(&self, skeleton: &mut Skeleton3D) -> (Vec<Rigid>, [Vec3; 2]) {
        let own = locals(skeleton);
        for (bone, place) in &self.bones {
            let scale = skeleton.get_bone_pose_scale(*bone);
            skeleton.set_bone_global_pose(*bone, place.to_engine());
            skeleton.set_bone_pose_scale(*bone, scale);
        }
        let ankle = |side: Side| {
            let foot = self.rising.borrow().as_ref()?.1.leg(side)?.last();
            Some(skeleton.get_bone_global_pose(foot as i32).origin.to_core())
        };
        let ankles = Side::BOTH.map(|side| ankle(side).unwrap_or_default());
        let lying = (locals(skeleton), ankles);
        for (bone, own) in (0..).zip(own) {
            set_local(skeleton, bone, own);
        }
        lying
    }
}

impl Step for Fade {
    fn run(&self, _: NodeRef<Node>, delta: f64) {
        let Some(mut skeleton) = self.skeleton.get() else {
            return;
        };
        let share = self.elapsed.replace(self.elapsed.get() + delta as f32) / SECONDS;
        if share >= 1.0 || skeleton.get_bone_count() != self.bone_count {
            poser::request_update(&mut skeleton);
            return drop(self.poser.take());
        }
        let (lying, ankles) = self.lying.get_or_init(|| self.read_lying(&mut skeleton));
        let between = |[from, to]: [f32; 2]| ((share - from) / (to - from)).clamp(0.0, 1.0);
        let mut gathered = smoothstep(share);
        if let Some((rising, _)) = &mut *self.rising.borrow_mut() {
            let weight = 1.0 - smoothstep(between(HANDS_OVER));
            gathered = smoothstep(between(GATHERS));
            (self.skeleton).blend_posture(rising.pose(gathered, between(STANDS)), weight);
        }
        // The hips rise as the legs swing in under them, which keeps the feet above the floor.
        let lifted = (gathered * std::f32::consts::FRAC_PI_2).sin();
        for ((bone, own), lying) in (0..).zip(locals(&skeleton)).zip(lying) {
            let position = lying.position.lerp(own.position, lifted);
            let rotation = lying.lerp(&own, gathered).rotation;
            set_local(&mut skeleton, bone, Rigid::new(position, rotation));
        }
        if let Some((rising, rig)) = &*self.rising.borrow() {
            let known = vec![Cell::new(None); rig.bones.len()];
            (self.skeleton).reach_targets(&rising.drawing_in(*ankles, gathered), rig, &known);
        }
    }
}
