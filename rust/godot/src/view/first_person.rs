//! An actor while it is seen in first person.
//!
//! The arms and the item hang from the camera, and are placed there from the final pose. However the
//! camera is then interpolated or moved, they are drawn in the same place in its view.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::pose::{Rig, Side};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::cut::lean;
use ride_and_wield_core::view::framing::{Framing, Shoulders, centre_of};

use super::body_meshes::{DressedBody, dress_item};
use super::camera_socket::CameraSocket;
use super::cull_mask::Layers;
use super::node_overrides::NodeOverrides;
use super::profile::{Anchor, Numbers};
use super::space::{focal_length, inverse, relative_to};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::control::held_item::{HeldItem, Shown};
use crate::item::display::item_model::move_under;
use crate::item::display::pose_watch::PoseWatch;

/// The parts that only an actor with a skeleton has.
pub struct Skinned {
    pub skeleton: NodeRef<Skeleton3D>,
    pub version: u64,
    pub rig: Rc<Rig>,
    pub body: DressedBody,
    pub arms_root: NodeRef<Node3D>,
    pub camera_socket: Option<CameraSocket>,
    pub _watch: PoseWatch,
}

/// What is kept of the last final pose, in skeleton space.
#[derive(Default)]
struct Posed {
    socket: Transform3D,
    anchors: Option<Vec3>,
    shoulders: Option<[Vec3; 2]>,
    /// How far the first bone of the spine is from its place at rest.
    waist_shift: Vec3,
    camera: Option<Vector3>,
}

#[derive(Default)]
pub struct FirstPerson {
    camera: NodeRef<Camera3D>,
    layers: Layers,
    pub skinned: Option<Skinned>,
    pub anchors: Vec<Anchor>,
    pub numbers: Numbers,
    item: Option<NodeOverrides>,
    item_socket: NodeRef<Node3D>,
    /// The `Shown::models` that `item` is for.
    models: Option<u64>,
    posed: Posed,
    framing: Framing,
    /// In degrees.
    arms_fov: f32,
    /// In camera space.
    pub offset: Vec3,
}

impl FirstPerson {
    pub fn new(camera: NodeRef<Camera3D>, layers: Layers, skinned: Option<Skinned>) -> Self {
        let mut view = Self::default();
        (view.camera, view.layers, view.skinned) = (camera, layers, skinned);
        view
    }

    pub fn is_up_to_date(&self, skeleton: NodeRef<Skeleton3D>) -> bool {
        self.skinned
            .as_ref()
            .map_or(skeleton.in_tree().is_none(), |skinned| {
                skinned.skeleton == skeleton
                    && skeleton
                        .in_tree()
                        .is_some_and(|skeleton| skeleton.get_version() == skinned.version)
                    && skinned.body.is_up_to_date()
            })
    }

    /// Takes up a change of item. Moving the holder may run the item's scripts.
    pub fn follow_item(&mut self, shown: &Shown) {
        if self.models == Some(shown.models) && self.item_socket == shown.first_person.socket {
            return;
        }
        (self.item, self.models, self.item_socket) =
            (None, Some(shown.models), shown.first_person.socket);
        if let (Some(mut socket), Some(camera)) = (self.item_socket.get(), self.camera.get()) {
            socket.set_process_mode(ProcessMode::INHERIT);
            move_under(&socket, &camera.upcast());
        }
        self.item = Some(dress_item(shown, self.layers));
        if shown.lens.is_some() {
            // A new item starts in its place, as its pose does.
            self.framing = Framing::default();
        }
    }

    pub fn begin_frame(&mut self, delta: f32) {
        self.framing.begin_frame(delta);
    }

    pub fn set_lenses(&mut self, holding: Option<&HeldItem>, problems: &mut Vec<String>) {
        let wanted = holding
            .and_then(|holding| holding.shown.borrow().lens)
            .unwrap_or_default();
        let mut arms = self.numbers.lens.for_arms(&wanted);
        // Empty hands must line up with the body and a steering wheel, so they are drawn as those are.
        if let Some(length) = self.camera.get().as_ref().and_then(focal_length) {
            let worlds = 2.0 * f64::from(length).recip().atan().to_degrees();
            arms.fov += (worlds - arms.fov) * emptiness(holding);
        }
        self.arms_fov = arms.fov as f32;
        let body = self
            .skinned
            .as_mut()
            .map(|skinned| (&mut skinned.body.dressing, arms));
        let item = self
            .item
            .as_mut()
            .map(|item| (item, self.numbers.lens.for_item(&wanted)));
        for (dressing, lens) in body.into_iter().chain(item) {
            dressing.materials.set_lens(lens);
            problems.append(&mut dressing.materials.problems);
        }
    }

    /// `None` for a camera that the skeleton itself turns, which would chase its own aim.
    pub fn camera_aim(&self, holding: &HeldItem) -> Option<Aim> {
        let (camera, fitting) = (
            self.camera.in_tree()?,
            holding.shown.borrow().fitting.clone()?,
        );
        let skeleton = fitting
            .body
            .skeleton
            .in_tree()
            .filter(|skeleton| !skeleton.is_ancestor_of(&camera))?;
        let skeleton_from_camera = rigid(relative_to(&skeleton.upcast(), &camera.upcast())?)?;
        Some(Aim::of_camera(skeleton_from_camera.rotation, &fitting.axes))
    }

    /// Only right inside `skeleton_updated`, or before there has been one.
    pub fn read_pose(&mut self, skeleton: &Skeleton3D, holding: Option<&HeldItem>) {
        let Some(skinned) = self
            .skinned
            .as_ref()
            .filter(|skinned| skinned.version == skeleton.get_version())
        else {
            return;
        };
        self.posed.camera = skinned
            .camera_socket
            .as_ref()
            .map(|camera_socket| camera_socket.position_in(skeleton));
        self.posed.anchors = None;
        let [left, right] = Side::BOTH.map(|side| {
            let joint = skinned.rig.arm(side)?.upper as i32;
            Some(skeleton.get_bone_global_pose(joint).origin.to_core())
        });
        self.posed.shoulders = left.zip(right).map(Into::into);
        if let Some(&waist) = skinned.rig.spine.first() {
            self.posed.waist_shift = skeleton.get_bone_global_pose(waist as i32).origin.to_core()
                - skinned.rig.bones.global_rest(waist).position;
        }
        let Some(shown) = holding.map(|holding| holding.shown.borrow()) else {
            return;
        };
        let Some(socket) = shown
            .fitting
            .as_ref()
            .and_then(|fitting| fitting.socket.pose(skinned.skeleton))
        else {
            return;
        };
        self.posed.socket = socket;
        if let Some(holder) = shown
            .first_person
            .holder
            .get()
            .filter(|_| shown.lens.is_some())
        {
            let place = |bone: Option<usize>| match bone {
                Some(bone) => skeleton.get_bone_global_pose(bone as i32).origin,
                None => socket * holder.get_position(),
            };
            self.posed.anchors = centre_of(
                self.anchors
                    .iter()
                    .map(|&(bone, weight)| (place(bone).to_core(), weight)),
            );
        }
    }

    pub fn place(&mut self, holding: Option<&HeldItem>) -> Option<()> {
        let (skinned, camera) = (self.skinned.as_ref()?, self.camera.in_tree()?.upcast());
        let skeleton = skinned.skeleton.in_tree()?.upcast();
        if let (Some(camera_socket), Some(place)) = (&skinned.camera_socket, self.posed.camera) {
            camera_socket.move_to(&skeleton, place);
        }
        let camera_from_skeleton = relative_to(&camera, &skeleton)?;
        if skinned.camera_socket.is_none() {
            let to_camera = camera_from_skeleton.to_core();
            let eye = inverse(camera_from_skeleton)?.origin.to_core();
            let aiming = holding
                .map(|holding| holding.outcome.get().aiming)
                .unwrap_or_default();
            let steadying =
                to_camera.transform_vector3(eye - aiming * eye) * self.numbers.steadying;
            let centre = self
                .posed
                .anchors
                .map(|centre| to_camera.transform_point3(centre));
            let joints = self
                .posed
                .shoulders
                .filter(|_| self.numbers.hides_shoulders);
            let shoulders = joints.map(|joints| Shoulders {
                joints: joints.map(|joint| to_camera.transform_point3(joint)),
                fov: self.arms_fov.to_radians(),
            });
            self.offset = self
                .framing
                .offset(&self.numbers.safe_box, centre, steadying, shoulders);
        }
        let framed = camera_from_skeleton.translated(self.offset.to_engine());
        // Empty arms lean back with the trunk that they hang from, unless a seat has a place for them.
        let is_free = skinned.body.has_leaning_trunk && !holding.is_some_and(HeldItem::is_stowed);
        let leaning = lean(
            &skinned.rig,
            if is_free {
                emptiness(holding) as f32
            } else {
                0.0
            },
        );
        let waist = Rigid::at(self.posed.waist_shift);
        skinned
            .arms_root
            .get()?
            .set_transform(framed * (waist * leaning * waist.inverse()).to_engine());
        self.item_socket
            .get()?
            .set_transform(framed * self.posed.socket);
        Some(())
    }

    /// The viewmodel is not under the model, so it does not inherit the model's visibility.
    pub fn follow_visibility(&self) {
        let skeleton = self
            .skinned
            .as_ref()
            .and_then(|skinned| skinned.skeleton.get());
        self.skinned
            .iter()
            .for_each(|skinned| skinned.body.follow_visibility());
        if let Some(mut socket) = self.item_socket.get() {
            socket.set_visible(skeleton.is_none_or(|skeleton| skeleton.is_visible_in_tree()));
        }
    }
}

/// 0 with an item, rising to 1 as its pose fades after it has gone.
fn emptiness(holding: Option<&HeldItem>) -> f64 {
    holding.map_or(1.0, |holding| match holding.shown.borrow().lens {
        Some(_) => 0.0,
        None => 1.0 - holding.outcome.get().weight,
    })
}

impl Drop for FirstPerson {
    fn drop(&mut self) {
        if let Some(mut socket) = self.item_socket.get() {
            socket.set_visible(false);
            socket.set_process_mode(ProcessMode::DISABLED);
        }
    }
}
