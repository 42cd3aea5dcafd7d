//! An actor while it is seen in first person.
//!
//! The arms and the item hang from the camera, and are placed there from the final pose. However the
//! camera is then interpolated or moved, they are drawn in the same place in its view.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::{Aim, Twist};
use ride_and_wield_core::pose::{Rig, Side};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::cut::lean;
use ride_and_wield_core::view::framing::{Framing, Shoulders, centre_of};
use ride_and_wield_core::view::layers::Layers;

use super::body_meshes::{FirstPersonBody, FirstPersonItem};
use super::camera_socket::CameraSocket;
use super::profile::{Anchor, ProfileValues};
use super::space::{focal_length, inverse, relative_to};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::control::HeldItem;
use crate::item::display::item_model::move_under;
use crate::item::display::pose_watch::PoseWatch;
use crate::item::display::snapshot::Snapshot;
use crate::pose::rig_settings::is_mirrored;

/// The parts that only an actor with a skeleton has.
pub struct Skinned {
    pub skeleton: NodeRef<Skeleton3D>,
    pub version: u64,
    pub rig: Rc<Rig>,
    pub body: FirstPersonBody,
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
    pub values: ProfileValues,
    item: Option<FirstPersonItem>,
    item_socket: NodeRef<Node3D>,
    /// The `Snapshot::model_version` that `item` is for.
    model_version: Option<u64>,
    posed: Posed,
    framing: Framing,
    pub twist: Twist,
    /// The arms' vertical field of view, in degrees.
    arms_fov: f32,
    /// How far framing has moved the arms and the item, in camera space.
    pub offset: Vec3,
}

impl FirstPerson {
    pub fn new(camera: NodeRef<Camera3D>, layers: Layers, skinned: Option<Skinned>) -> Self {
        let mut view = Self::default();
        (view.camera, view.layers, view.skinned) = (camera, layers, skinned);
        view
    }

    pub fn is_up_to_date(&self, skeleton: NodeRef<Skeleton3D>, rig: Option<&Rc<Rig>>) -> bool {
        self.skinned
            .as_ref()
            .map_or(skeleton.in_tree().is_none(), |skinned| {
                skinned.skeleton == skeleton
                    && rig.is_none_or(|rig| Rc::ptr_eq(rig, &skinned.rig))
                    && skeleton
                        .in_tree()
                        .is_some_and(|skeleton| skeleton.get_version() == skinned.version)
                    && skinned.body.is_up_to_date()
            })
    }

    /// Moves a new item under the camera. Moving the model may run the item's scripts.
    pub fn follow_item(&mut self, snapshot: &Snapshot) {
        if self.model_version == Some(snapshot.model_version)
            && self.item_socket == snapshot.first_person.socket
        {
            return;
        }
        (self.item, self.model_version, self.item_socket) = (
            None,
            Some(snapshot.model_version),
            snapshot.first_person.socket,
        );
        if let (Some(mut socket), Some(camera)) = (self.item_socket.get(), self.camera.get()) {
            socket.set_process_mode(ProcessMode::INHERIT);
            if self.skinned.is_none() {
                // With no hand to follow, the item is placed relative to the camera.
                socket.set_transform(Transform3D::IDENTITY);
            }
            move_under(&socket, &camera.upcast());
        }
        self.item = Some(FirstPersonItem::new(snapshot, self.layers));
        if snapshot.lens.is_some() {
            // A new item starts in its place, as its pose does.
            self.framing = Framing::default();
        }
    }

    pub fn begin_frame(&mut self, delta: f32) {
        self.framing.begin_frame(delta);
        self.twist.advance(delta);
        if let Some(skinned) = &mut self.skinned {
            skinned.body.overrides.uniforms.follow();
        }
        if let Some(item) = &mut self.item {
            item.overrides.uniforms.follow();
            item.sounds.stop_doubles();
        }
    }

    pub fn set_lenses(&mut self, held: Option<&HeldItem>, problems: &mut Vec<String>) {
        let wanted = held
            .and_then(|held| held.snapshot().lens)
            .unwrap_or_default();
        let mut arms = self.values.lens.for_arms(&wanted);
        // Empty hands must line up with the body and a steering wheel, so they are drawn as those are.
        if let Some(length) = self.camera.get().as_ref().and_then(focal_length) {
            let world_fov = 2.0 * f64::from(length).recip().atan().to_degrees();
            arms.fov += (world_fov - arms.fov) * emptiness(held);
        }
        self.arms_fov = arms.fov as f32;
        let body = self
            .skinned
            .as_mut()
            .map(|skinned| (&mut skinned.body.overrides, arms));
        let item = self.item.as_mut().map(|item| {
            let lens = self.values.lens.for_item(&wanted);
            item.flat_parts.set_lens(lens);
            (&mut item.overrides, lens)
        });
        for (overrides, lens) in body.into_iter().chain(item) {
            overrides.materials.set_lens(lens);
            problems.append(&mut overrides.materials.problems);
        }
    }

    /// `None` for a camera that the skeleton itself turns, which would chase its own aim.
    pub fn camera_aim(&self, held: &HeldItem) -> Option<Aim> {
        if let Some(floating) = held.snapshot().floating {
            let (actor, camera) = (floating.actor.in_tree()?, self.camera.in_tree()?.upcast());
            let actor_from_camera = rigid(relative_to(&actor.try_cast().ok()?, &camera)?)?;
            return Some(Aim::of_camera(actor_from_camera.rotation, &floating.axes));
        }
        let (camera, fitting) = (self.camera.in_tree()?, held.snapshot().fitting.clone()?);
        let skeleton = fitting
            .body
            .skeleton
            .in_tree()
            .filter(|skeleton| !skeleton.is_ancestor_of(&camera))?;
        let is_flipped = is_mirrored(&skeleton);
        let skeleton_from_camera = rigid(relative_to(&skeleton.upcast(), &camera.upcast())?)?;
        Some(Aim::of_camera(skeleton_from_camera.rotation, &fitting.axes).flipped_if(is_flipped))
    }

    /// The skeleton gives its final pose only inside `skeleton_updated`, so call this from there.
    pub fn read_pose(&mut self, skeleton: &Skeleton3D, held: Option<&HeldItem>) {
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
        let Some(snapshot) = held.map(|held| held.snapshot()) else {
            return;
        };
        let Some(socket) = snapshot
            .fitting
            .as_ref()
            .and_then(|fitting| fitting.socket.pose())
        else {
            return;
        };
        self.posed.socket = socket;
        if let Some(root) = snapshot
            .first_person
            .root
            .get()
            .filter(|_| snapshot.lens.is_some())
        {
            let place = |bone: Option<(usize, Vec3)>| match bone {
                Some((bone, point)) => {
                    skeleton.get_bone_global_pose(bone as i32) * point.to_engine()
                }
                None => socket * root.get_position(),
            };
            self.posed.anchors = centre_of(
                self.anchors
                    .iter()
                    .map(|&(bone, weight)| (place(bone).to_core(), weight)),
            );
        }
    }

    pub fn place(&mut self, held: Option<&HeldItem>) -> Option<()> {
        let (skinned, camera) = (self.skinned.as_ref()?, self.camera.in_tree()?.upcast());
        let skeleton = skinned.skeleton.in_tree()?.upcast();
        if let (Some(camera_socket), Some(place)) = (&skinned.camera_socket, self.posed.camera) {
            camera_socket.move_to(&skeleton, place);
        }
        let mut camera_from_skeleton = relative_to(&camera, &skeleton)?;
        if skinned.camera_socket.is_none() {
            // Past the twist's limit the viewmodel turns on with the camera, so that the item
            // still points where the player looks.
            let excess = self.twist.excess() * (1.0 - emptiness(held) as f32);
            if let Some(axes) = skinned.rig.axes.filter(|_| excess != 0.0) {
                let up = (camera_from_skeleton.basis * axes.up.to_engine()).try_normalized()?;
                camera_from_skeleton = camera_from_skeleton.rotated(up, excess);
            }
            let to_camera = camera_from_skeleton.to_core();
            let eye = inverse(camera_from_skeleton)?.origin.to_core();
            let aiming = held.map(|held| held.outcome().aiming).unwrap_or_default();
            let steadying = to_camera.transform_vector3(eye - aiming * eye) * self.values.steadying;
            let centre = self
                .posed
                .anchors
                .map(|centre| to_camera.transform_point3(centre));
            let joints = self.posed.shoulders.filter(|_| self.values.hides_shoulders);
            let shoulders = joints.map(|joints| Shoulders {
                joints: joints.map(|joint| to_camera.transform_point3(joint)),
                fov: self.arms_fov.to_radians(),
            });
            self.offset = self
                .framing
                .offset(&self.values.safe_box, centre, steadying, shoulders);
        }
        let framed = camera_from_skeleton.translated(self.offset.to_engine());
        // Empty arms lean back with the trunk that they hang from, unless a seat has a place for them.
        let is_free = skinned.body.has_leaning_trunk && !held.is_some_and(HeldItem::is_stowed);
        let leaning = lean(
            &skinned.rig,
            if is_free { emptiness(held) as f32 } else { 0.0 },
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

/// How empty the hands are: 0 with an item, rising to 1 as the last item's pose fades.
fn emptiness(held: Option<&HeldItem>) -> f64 {
    held.map_or(1.0, |held| match held.snapshot().lens {
        Some(_) => 0.0,
        None => 1.0 - held.outcome().weight,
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
