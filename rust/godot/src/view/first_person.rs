//! An actor while it is seen in first person.
//!
//! The arms and the item hang from the camera, and are placed there from the final pose. However the
//! camera is then interpolated or moved, they are drawn in the same place in its view.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::node::ProcessMode;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::{Aim, Twist};
use ride_and_wield_core::item::config::handling::HoldStyle;
use ride_and_wield_core::item::fade::Fade;
use ride_and_wield_core::item::feel::bearing::has_own_frame;
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::carrier::blend_about;
use ride_and_wield_core::view::cut::lean_arms;
use ride_and_wield_core::view::framing::{Framing, Shoulders, fixed_to_chest};
use ride_and_wield_core::view::layers::Layers;

use super::arms_layout::Layout;
use super::arms_skeleton::{Arms, ArmsSkeleton};
use super::body_meshes::{FirstPersonBody, FirstPersonItem};
use super::camera_socket::CameraSocket;
use super::posed::Posed;
use super::profile::{Anchor, ProfileValues};
use super::riding::hands_on_seat;
use super::space::{focal_length, inverse, relative_to};
use super::viewmodel::{Shown, Viewmodel, off_hand_item};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::control::HeldItem;
use crate::item::display::item_model::move_under;
use crate::item::display::pose_watch::PoseWatch;
use crate::item::display::snapshot::Snapshot;
use crate::pose::rig_settings::is_mirrored;

/// The seconds in which empty arms pass between leaning with the trunk and being where a seat has them.
const SEATING_TIME: f32 = 0.2;

/// The parts that only an actor with a skeleton has.
pub struct Skinned {
    pub skeleton: NodeRef<Skeleton3D>,
    pub version: u64,
    pub rig: Rc<Rig>,
    pub body: FirstPersonBody,
    pub arms_root: NodeRef<Node3D>,
    pub camera_socket: Option<CameraSocket>,
    pub arms_skeleton: ArmsSkeleton,
    pub _watch: PoseWatch,
}

#[derive(Default)]
pub struct FirstPerson {
    actor: NodeRef<Node>,
    camera: NodeRef<Camera3D>,
    layers: Layers,
    pub skinned: Option<Skinned>,
    pub anchors: Vec<Anchor>,
    pub values: ProfileValues,
    item: Option<FirstPersonItem>,
    /// The main item's socket, and the off hand's.
    sockets: [NodeRef<Node3D>; 2],
    /// The `Snapshot::model_version` that `item` is for.
    model_version: Option<u64>,
    posed: Posed,
    framing: Framing,
    /// True until the pose of a new item has been read.
    is_new_item: bool,
    pub twist: Twist,
    /// How far the camera is turned to the body's left, in radians.
    yaw: f32,
    /// Rises to 1 during a ride.
    riding: Fade,
    /// The arms' vertical field of view, in degrees.
    arms_fov: f32,
    pub viewmodel: Viewmodel,
    /// The component's `viewmodel_offset`.
    pub viewmodel_offset: Transform3D,
    /// The main item as it was last shown, from which the arms fade after it has gone.
    shown: Option<Shown>,
    /// How far framing has moved the arms and the item, in camera space.
    pub offset: Vec3,
}

impl FirstPerson {
    pub fn new(
        actor: NodeRef<Node>,
        camera: NodeRef<Camera3D>,
        layers: Layers,
        skinned: Option<Skinned>,
    ) -> Self {
        let mut view = Self::default();
        view.actor = actor;
        view.riding.head_for(hands_on_seat(actor).is_some(), 0.0);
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
        let off_hand = snapshot.off_hand.as_ref().map(|it| it.first_person.socket);
        let sockets = [snapshot.first_person.socket, off_hand.unwrap_or_default()];
        if self.model_version == Some(snapshot.model_version) && self.sockets == sockets {
            return;
        }
        (self.item, self.model_version, self.sockets) =
            (None, Some(snapshot.model_version), sockets);
        for socket in sockets {
            if let (Some(mut socket), Some(camera)) = (socket.get(), self.camera.get()) {
                socket.set_process_mode(ProcessMode::INHERIT);
                move_under(&socket, &camera.upcast());
            }
        }
        self.item = Some(FirstPersonItem::new(snapshot, self.layers));
        self.viewmodel.show(snapshot, self.skinned.is_some());
        if snapshot.lens.is_some() {
            // A new item starts in its place, as its pose does.
            self.is_new_item = true;
        }
    }

    pub fn begin_frame(&mut self, held: Option<&HeldItem>, actor: NodeRef<Node>, delta: f32) {
        // The view runs on in a pause, but the item must not.
        let running = if actor.can_process() { delta } else { 0.0 };
        if let Some((held, camera)) = held.zip(self.camera.in_tree()) {
            let has_body = self.skinned.is_some();
            (self.viewmodel).begin_frame(held, &camera, actor.in_tree(), has_body, running);
        }
        self.framing.begin_frame(delta);
        self.twist.advance(delta);
        self.actor = actor;
        self.riding
            .head_for(hands_on_seat(actor).is_some(), SEATING_TIME);
        self.riding.advance(running);
        let on_foot = held.filter(|held| !held.is_riding());
        let holding = on_foot.map_or(0.0, |held| self.apart(held));
        if let Some(skinned) = &mut self.skinned {
            skinned.arms_skeleton.begin_frame(running);
            skinned.body.overrides.uniforms.follow();
            self.yaw = yaw_in_body(skinned, self.camera).unwrap_or(0.0);
            skinned.body.lean_away(&skinned.rig, self.yaw, holding);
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
        self.viewmodel.fov = self.values.lens.for_item(&wanted).fov as f32;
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
        if std::mem::take(&mut self.is_new_item) {
            self.framing = Framing::default();
        }
        let needs_bones = held.is_some_and(|held| self.apart(held) > 0.0);
        self.posed.read_body(skeleton, &skinned.rig, needs_bones);
        held.and_then(|held| self.posed.read_item(skeleton, held, &self.anchors));
    }

    /// How far the arms are posed apart from the body, from 0 to 1.
    fn apart(&self, held: &HeldItem) -> f32 {
        let (controls, weight) = (held.controls(), held.outcome().weight as f32);
        let has_feel = held.snapshot().feel.is_some();
        let share =
            (self.viewmodel.carrier.hold_share()).max(f32::from(has_feel && held.is_riding()));
        let has_sights = self.shown.is_some_and(|shown| shown.placement.has_aim());
        let aiming = controls.aim_amount * controls.weight * f32::from(has_sights);
        let off_hand = controls.weight * f32::from(off_hand_item(&held.snapshot()).is_some());
        (share * weight.min(1.0)).max(aiming).max(off_hand)
            * f32::from(!self.viewmodel.is_on_camera)
    }

    pub fn place(&mut self, held: Option<&HeldItem>) -> Option<()> {
        let body = match self.skinned {
            Some(_) => self.frame_body(held)?,
            None => BodyFrames::default(),
        };
        let offset = self.viewmodel_offset.to_core();
        let shown = held.and_then(|held| self.viewmodel.place(held, &self.posed, body.framed));
        let off_hand = held.and_then(|held| {
            self.viewmodel
                .place_off_hand(held, &self.posed, body.framed)
        });
        if let Some(Shown { frame, item, .. }) = off_hand {
            self.sockets[1].set_transform(&(offset * frame * item).to_engine());
        }
        // With the main hand empty, the arms go by the other's item.
        let (shown, off_hand) = (shown.or(off_hand), shown.and(off_hand));
        let apart = held.map_or(0.0, |held| self.apart(held));
        let frame = match (shown, self.shown) {
            (Some(shown), _) => shown.frame,
            (None, Some(last)) => blend_about(body.framed, last.frame, self.posed.chest, apart),
            (None, None) => body.framed,
        };
        self.shown = shown.or(self.shown.filter(|_| apart > 0.0));
        let frame = offset * frame;
        let socket = match self.viewmodel.is_on_camera {
            true => Transform3D::IDENTITY,
            false => self.posed.socket,
        };
        self.sockets[0].set_transform(&(frame.to_engine() * socket));

        let skinned = self.skinned.as_mut()?;
        // Empty arms lean back with the trunk that they hang from, unless a seat has a place for them.
        let free = f32::from(skinned.body.has_leaning_trunk) * (1.0 - self.riding.level());
        let leaning = lean_arms(&skinned.rig, self.yaw, free * emptiness(held) as f32);
        let waist = Rigid::at(self.posed.waist_shift);
        let frame = frame * (waist * leaning * waist.inverse()).to_affine();
        skinned.arms_root.set_transform(&frame.to_engine());

        let (camera, root) = (self.camera.get()?, skinned.arms_root.get()?);
        let wanted = self.shown.filter(|_| apart > 0.0).and_then(|shown| {
            let world_slope = focal_length(&camera).map_or(1.0, f32::recip);
            let controls = held?.controls();
            let (snapshot, is_riding) = (held?.snapshot(), held?.is_riding());
            let fitting = snapshot.fitting.as_ref().filter(|_| is_riding);
            let layout = Layout {
                rig: &skinned.rig,
                posed: &self.posed,
                main: &Shown { frame, ..shown },
                off_hand: off_hand.map(|it| Shown {
                    frame: offset * it.frame,
                    ..it
                }),
                drawn: [controls.drawn, controls.off_drawn],
                apart,
                acting: self.viewmodel.carrier.acting(),
                seated: is_riding.then_some(body.actual),
                hands_on_seat: hands_on_seat(self.actor).unwrap_or_default(),
                free_hand: fitting.and_then(|it| it.hand(shown.placement.side().other())),
                oversize: oversize(held?),
                zoom: world_slope / (self.arms_fov.to_radians() / 2.0).tan(),
            };
            layout.pose()
        });
        let arms = Arms {
            skeleton: &skinned.skeleton.get()?,
            rig: &skinned.rig,
            root: &root,
            body: &skinned.body,
        };
        (skinned.arms_skeleton).show(arms, frame, &self.posed.bones, wanted);
        Some(())
    }

    /// Moves a camera that rides a bone, and frames the body as its pose has it.
    fn frame_body(&mut self, held: Option<&HeldItem>) -> Option<BodyFrames> {
        let (skinned, camera) = (self.skinned.as_ref()?, self.camera.in_tree()?.upcast());
        let skeleton = skinned.skeleton.in_tree()?.upcast();
        if let (Some(camera_socket), Some(place)) = (&skinned.camera_socket, self.posed.camera) {
            camera_socket.move_to(&skeleton, place);
        }
        let mut camera_from_skeleton = relative_to(&camera, &skeleton)?;
        let actual = camera_from_skeleton.to_core();
        // The view gives the item a recoil of its own, in place of the body's.
        let unjolted = self.posed.jolted.item.inverse().to_affine();
        if skinned.camera_socket.is_some() {
            let framed = actual * unjolted;
            return Some(BodyFrames { actual, framed });
        }
        // Past the twist's limit the viewmodel turns on with the camera, so that the item
        // still points where the player looks.
        let excess = self.twist.excess() * (1.0 - emptiness(held) as f32);
        if let Some(axes) = skinned.rig.axes.filter(|_| excess != 0.0) {
            let up = (camera_from_skeleton.basis * axes.up.to_engine()).try_normalized()?;
            camera_from_skeleton = camera_from_skeleton.rotated(up, excess);
        }
        let mut to_camera = camera_from_skeleton.to_core();
        let eye = inverse(camera_from_skeleton)?.origin.to_core();
        let aiming = held.map(|held| held.outcome().aiming).unwrap_or_default();
        let mut steadying = to_camera.transform_vector3(eye - aiming * eye) * self.values.steadying;
        let steadiness = held.map_or(0.0, steadiness);
        let chest = self.posed.chest - self.posed.jolted.chest;
        if steadiness > 0.0
            && let Some(steady) = fixed_to_chest(&skinned.rig, &to_camera, chest, aiming)
        {
            let loose = Affine3A::from_translation(std::mem::take(&mut steadying)) * to_camera;
            to_camera = blend_about(loose, steady, chest, steadiness);
        }
        let centre =
            (self.posed.anchors).map(|centre| (to_camera * unjolted).transform_point3(centre));
        let joints = self.posed.shoulders.filter(|_| self.values.hides_shoulders);
        let shoulders = joints.map(|joints| Shoulders {
            joints: joints.map(|joint| to_camera.transform_point3(joint - self.posed.jolted.chest)),
            fov: self.arms_fov.to_radians(),
        });
        self.offset = (self.framing).offset(&self.values.safe_box, centre, steadying, shoulders);
        let framed = Affine3A::from_translation(self.offset) * to_camera * unjolted;
        Some(BodyFrames { actual, framed })
    }

    /// The viewmodel is not under the model, so it does not inherit the model's visibility.
    pub fn follow_visibility(&self) {
        let skeleton = self
            .skinned
            .as_ref()
            .and_then(|skinned| skinned.skeleton.get());
        self.skinned
            .iter()
            .for_each(|skinned| skinned.body.follow_visibility(!self.viewmodel.is_on_camera));
        for mut socket in self.sockets.iter().filter_map(NodeRef::get) {
            socket.set_visible(
                skeleton
                    .as_ref()
                    .is_none_or(|skeleton| skeleton.is_visible_in_tree()),
            );
        }
    }
}

fn yaw_in_body(skinned: &Skinned, camera: NodeRef<Camera3D>) -> Option<f32> {
    let (skeleton, axes) = (skinned.skeleton.in_tree()?, skinned.rig.axes?);
    let in_skeleton = relative_to(&skeleton.upcast(), &camera.in_tree()?.upcast())?;
    Some(Aim::of_camera(rigid(in_skeleton)?.rotation, &axes).yaw)
}

/// Two ways of carrying the skeleton into the camera's space.
#[derive(Default)]
struct BodyFrames {
    /// Where the body is.
    actual: Affine3A,
    /// Where framing shows it.
    framed: Affine3A,
}

/// How far the viewmodel is fixed to the camera, and not to the legs, from 0 to 1.
fn steadiness(held: &HeldItem) -> f32 {
    let snapshot = held.snapshot();
    let is_fixed = snapshot.feel.is_some() || snapshot.handling.style != HoldStyle::Clip;
    held.outcome().weight as f32 * f32::from(is_fixed)
}

/// How much thicker than a human's the fists on a grip are, in metres.
fn oversize(held: &HeldItem) -> f32 {
    let snapshot = held.snapshot();
    let fitting = (snapshot.fitting.as_ref()).filter(|_| has_own_frame(&snapshot.handling));
    fitting.map_or(0.0, |it| it.bulk().hand_oversize(it.unit) / it.unit)
}

/// How empty the hands are: 0 with an item, rising to 1 as the last item's pose fades.
fn emptiness(held: Option<&HeldItem>) -> f64 {
    held.map_or(1.0, |held| match held.snapshot().lens {
        Some(_) => 0.0,
        None if off_hand_item(&held.snapshot()).is_some() => 0.0,
        None => 1.0 - held.outcome().weight,
    })
}

impl Drop for FirstPerson {
    fn drop(&mut self) {
        for mut socket in self.sockets.iter().filter_map(NodeRef::get) {
            socket.set_visible(false);
            socket.set_process_mode(ProcessMode::DISABLED);
        }
    }
}
