//! What an item needs to know about the character that holds it: its rig, its socket and its facing.

mod bulk;

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Handling, HoldStyle};
use ride_and_wield_core::item::hold::{Bulk, Grips, Holder, skeleton_from_body};
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::settings::SolveSettings;
use ride_and_wield_core::pose::{Axes, Hand, Rig, Side};
use ride_and_wield_core::rigid::Rigid;

use self::bulk::Measured;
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
    /// It also undoes the units that the model was made in, so that items are always in metres.
    bone_from_socket: Transform3D,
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
            bone_from_socket: Transform3D::IDENTITY
                .scaled(Vector3::splat(scale.unwrap_or(1.0)))
                .translated(rig.point_on(bone, name).to_engine()),
        }
    }

    /// The socket's transform in its skeleton's space.
    pub fn pose(&self) -> Option<Transform3D> {
        let pose = self.skeleton.bone_global_pose(self.bone)? * self.bone_from_socket;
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
    /// The hand that takes an item's main grip.
    pub main_side: Side,
    pub is_left_handed: bool,
    /// The posed skeleton's units in a metre.
    pub unit: f32,
    /// These are found when an item first needs them.
    hands: OnceCell<Box<[Option<Hand>; 2]>>,
    measured: OnceCell<Rc<Measured>>,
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
        let carrier = carrier.unwrap_or_default();
        let socket_side = rig.arm_side_of(carrier).filter(|_| !setup.is_left_handed);
        let usual_side = if setup.is_left_handed {
            Side::Left
        } else {
            Side::Right
        };
        Some(Self {
            body: setup.body,
            main_side: socket_side.unwrap_or(usual_side),
            is_left_handed: setup.is_left_handed,
            unit: unit_of(&skeleton, setup.body.actor),
            hands: OnceCell::new(),
            measured: OnceCell::new(),
            rig,
            axes,
            skinned_rig,
            socket,
            carrier,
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
        self.plan_for(settings, None, warnings)
    }

    /// `side` is the hand that holds the item by a grip. With none, it hangs from the socket.
    pub fn plan_for(
        &self,
        settings: &SolveSettings,
        side: Option<Side>,
        warnings: &mut Vec<String>,
    ) -> Option<SolvePlan> {
        let arm = side.and_then(|side| self.rig.arm(side));
        let carrier = arm.map_or(self.carrier, |arm| arm.last());
        SolvePlan::new(self.rig.clone(), self.axes, carrier, settings, warnings)
    }

    /// A hand of the posed skeleton.
    pub fn hand(&self, side: Side) -> Option<&Hand> {
        self.hands()[side as usize].as_ref()
    }

    fn hands(&self) -> &[Option<Hand>; 2] {
        let find = || Side::BOTH.map(|side| self.hand_on(&self.rig, side, self.unit));
        self.hands.get_or_init(|| Box::new(find()))
    }

    fn hand_on(&self, rig: &Rig, side: Side, unit: f32) -> Option<Hand> {
        let mut hand = Hand::of(rig, side)?;
        hand.oversize = self.bulk().hand_oversize(unit);
        Some(hand)
    }

    /// The size of the head and the trunk, as the character's meshes have them.
    pub fn bulk(&self) -> &Bulk {
        &self.measured.get_or_init(|| Measured::of(self)).bulk
    }

    pub fn holder(&self) -> Holder<'_> {
        Holder {
            rig: &self.rig,
            axes: &self.axes,
            hands: self.hands(),
            bulk: self.bulk(),
            unit: self.unit,
        }
    }

    /// The hand that holds an item by a grip, or `None` for one that hangs from the socket's bone.
    pub fn side_for(&self, handling: &Handling, is_off_hand: bool) -> Option<Side> {
        let has_grip = handling.main_grip.is_some() || handling.style != HoldStyle::Clip;
        (is_off_hand.then(|| self.main_side.other())).or(has_grip.then_some(self.main_side))
    }

    /// The socket whose pose is the item's frame.
    pub fn socket_for(&self, handling: &Handling, is_off_hand: bool) -> Socket {
        let side = self.side_for(handling, is_off_hand);
        (side.and_then(|side| self.socket_in_fist(handling, side))).unwrap_or(self.socket)
    }

    fn socket_in_fist(&self, handling: &Handling, side: Side) -> Option<Socket> {
        let (rig, grip) = (&self.skinned_rig, Grips::of(handling, side).main);
        let unit = unit_of(&self.socket.skeleton.get()?, self.body.actor);
        let (bone, handle) = match self.hand_on(rig, side, unit) {
            Some(hand) => {
                let (bone, fist) = (
                    hand.arm.last(),
                    hand.fist(grip.radius * unit, grip.has_trigger),
                );
                (bone, fist.handle_in(rig.bones.global_rest(bone)))
            }
            // With no arm to bend, the item points ahead while the character is at rest.
            None => {
                let slot = if side == Side::Left {
                    "weapon_l"
                } else {
                    "weapon_r"
                };
                let bone = rig.look_up(slot).bone().unwrap_or(self.socket.bone);
                let ahead = skeleton_from_body(&self.axes) * grip.item_from_grip.rotation;
                (
                    bone,
                    Rigid::new(rig.bones.global_rest(bone).position, ahead),
                )
            }
        };
        let rest = rig.bones.global_rest(bone);
        let rest =
            Affine3A::from_scale_rotation_translation(rest.scale, rest.rotation, rest.position);
        let item = handle.to_affine()
            * Affine3A::from_scale(Vec3::splat(unit))
            * grip.item_from_grip.inverse().to_affine();
        Some(Socket {
            bone,
            bone_from_socket: Some(rest.inverse() * item)
                .filter(Affine3A::is_finite)?
                .to_engine(),
            ..self.socket
        })
    }
}

/// The skeleton's units in one of the actor's metres.
fn unit_of(skeleton: &Gd<Skeleton3D>, actor: NodeRef<Node>) -> f32 {
    let size = ancestor_from(skeleton, actor)
        .to_core()
        .transform_vector3(Vec3::ONE);
    let unit = Vec3::ONE.length() / size.length();
    if unit.is_normal() { unit } else { 1.0 }
}
