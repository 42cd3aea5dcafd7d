//! Moves the legs of a rider who walks to a door, by a clip or by the addon's own steps.
//!
//! It goes by how the model is seen to move over its floor, so it is the same whoever moves it:
//! the addon, the game's controller or a synchronizer.

use std::rc::Rc;

use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::Stride;
use ride_and_wield_core::mount::moves::Gait;
use ride_and_wield_core::pose::{BonePose, Rig};
use ride_and_wield_core::rigid::Rigid;

use super::pose_stack::{PoseStack, StackLayer};
use super::rider_model::{Clip, RiderModel};
use super::root_motion;
use crate::engine::convert::{ToCore, rigid};
use crate::engine::interpolation::{drawn_transform, is_interpolating};
use crate::engine::node_ref::NodeRef;
use crate::mount::query::floor::{self, Floor};
use crate::mount::query::rider_shape::RiderShape;
use crate::pose::body::Body;
use crate::pose::clip_player::ClipPlayer;

/// The seconds between two looks at what the rider stands on.
const FLOOR_INTERVAL: f32 = 0.2;

pub struct WalkLayer {
    legs: Legs,
    body: Body,
    tread: Tread,
}

enum Legs {
    Clip(Box<ClipPlayer>, Stride),
    Gait(Box<Gait>),
}

/// Measures the way that a model makes over its floor.
struct Tread {
    shape: Rc<RiderShape>,
    /// The skeleton, or the actor if it has none.
    model: NodeRef<Node3D>,
    model_from_feet: Affine3A,
    /// With none, the floor is the world.
    floor: NodeRef<Node3D>,
    floor_from_feet: Option<Rigid>,
    until_look: f32,
}

impl WalkLayer {
    /// `None` if no clip plays and the rider is no humanoid.
    pub fn new(
        model: &RiderModel,
        shape: Rc<RiderShape>,
        stack: &PoseStack,
        clip: Option<&Clip>,
    ) -> Option<Self> {
        let skeleton = model.body.skeleton.in_tree();
        let node = (skeleton.clone()).map_or_else(|| shape.actor().clone(), Gd::upcast);
        let feet_from_model =
            shape.present_feet()?.inverse() * node.get_global_transform().to_core();
        let humanoid = (skeleton.zip(model.rig.as_deref()))
            .filter(|(skeleton, rig)| skeleton.get_bone_count() as usize >= rig.bones.len());
        let by_clip = |clip: &Clip| {
            let StackLayer::Clip { player, span, .. } = model.load(stack, clip, None)? else {
                return None;
            };
            let feet = humanoid.as_ref().and_then(|(skeleton, rig)| {
                let root = root_motion::root_track(&model.body, Some(rig));
                root_motion::ankles(&clip.reading, root.as_ref(), skeleton, rig)
            });
            let in_feet = |place| feet_from_model.transform_point3(place);
            let feet = feet.map(|feet| feet.map(|way| way.map(in_feet)));
            Some(Legs::Clip(player, Stride::new(span, feet)))
        };
        let by_gait = || {
            let (skeleton, rig) = humanoid.as_ref()?;
            let read = |bone| BonePose::from_affine(&skeleton.get_bone_pose(bone as i32).to_core());
            let animated = (0..rig.bones.len()).map(read).collect();
            let gait = Gait::new(rig, &feet_from_model, Some(animated))?;
            Some(Legs::Gait(Box::new(gait)))
        };
        Some(Self {
            legs: clip.and_then(by_clip).or_else(by_gait)?,
            body: model.body,
            tread: Tread {
                floor: shape.actor().get_parent_node_3d().into(),
                shape,
                model: NodeRef::to(&node),
                model_from_feet: feet_from_model.inverse(),
                floor_from_feet: None,
                until_look: 0.0,
            },
        })
    }

    pub fn player(&mut self) -> Option<&mut ClipPlayer> {
        match &mut self.legs {
            Legs::Clip(player, _) => Some(player),
            Legs::Gait(_) => None,
        }
    }

    /// Every bone's local pose, if the addon makes the steps.
    pub fn bones(&self, rig: &Rig) -> Option<Vec<BonePose>> {
        match &self.legs {
            Legs::Gait(gait) => Some(gait.pose().whole(rig)),
            Legs::Clip(..) => None,
        }
    }

    /// Unless `is_posed`, the steps go on but no bone changes.
    pub fn blend(&mut self, component: NodeRef<Node>, delta: f32, weight: f32, is_posed: bool) {
        let moved = self.tread.step(delta).unwrap_or_default();
        match &mut self.legs {
            Legs::Clip(player, stride) => {
                let (time, walking) = stride.step(moved.position, delta);
                match is_posed {
                    true => player.apply(component, time, weight * walking),
                    false => player.play_effects(component, time, weight * walking),
                }
            }
            Legs::Gait(gait) => {
                let posture = gait.step(moved, delta);
                if is_posed {
                    self.body.skeleton.blend_posture(posture, weight);
                }
            }
        }
    }
}

impl Tread {
    /// The feet frame now, in that of the last frame, with the floor held still.
    fn step(&mut self, delta: f32) -> Option<Rigid> {
        let model = self.model.in_tree().filter(|_| delta > 0.0)?;
        let place_of = |node: &Gd<Node3D>| match is_interpolating(node) {
            true => drawn_transform(node),
            false => node.get_global_transform(),
        };
        let feet = Rigid::from_affine(&(place_of(&model).to_core() * self.model_from_feet))?;
        let on = |floor: NodeRef<Node3D>| match floor.id() {
            Some(_) => Some(rigid(place_of(&floor.in_tree()?))?.inverse() * feet),
            None => Some(feet),
        };
        let moved =
            (self.floor_from_feet.zip(on(self.floor))).map(|(old, new)| old.inverse() * new);
        self.until_look -= delta;
        if self.until_look <= 0.0 {
            self.until_look = FLOOR_INTERVAL;
            let found = Floor::under(&self.shape, feet.position, floor::NEARBY);
            let kept = self.floor.in_tree();
            self.floor = found.map(|floor| floor.node).or(kept).into();
        }
        self.floor_from_feet = on(self.floor);
        moved
    }
}
