//! The motion that everyone sees on top of the held pose: recoil, pulling back at a wall, and a
//! clip's sights coming up to the eye.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;
use ride_and_wield_core::item::feel::bearing::{Bearing, Stand, has_own_frame, raise};
use ride_and_wield_core::item::feel::follower::Follower;
use ride_and_wield_core::item::feel::jolt::{Jolt, Jolted};
use ride_and_wield_core::item::feel::recoil::Recoil;
use ride_and_wield_core::item::feel::settings::Feel;
use ride_and_wield_core::item::feel::wall::WallPull;
use ride_and_wield_core::item::hold::{ItemShape, skeleton_from_body};
use ride_and_wield_core::pose::{BonePose, Pose, Side};
use ride_and_wield_core::rigid::Rigid;

use super::held_item::HeldItem;
use super::wall_probe::WallProbe;
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::{NodeRef, defer};
use crate::engine::report::warn_once;
use crate::item::data::feel::ItemFeel;
use crate::item::display::fitting::Fitting;
use crate::item::display::floating::Floating;
use crate::item::display::snapshot::Snapshot;
use crate::pose::Skipped;
use crate::pose::rig_settings::is_mirrored;

/// From the head's joint to the right eye, in metres.
const EYE: Vec3 = Vec3::new(0.035, 0.07, -0.09);

#[derive(Default)]
pub struct Motion {
    /// False while there is nothing to do, which costs an item with no feel next to nothing.
    is_awake: Cell<bool>,
    running: RefCell<Option<Box<Running>>>,
}

/// What the first-person view needs of this frame's motion.
#[derive(Clone, Copy, Default)]
pub struct MotionState {
    pub feel: Feel,
    pub recoil: Recoil,
    pub wall: WallPull,
    /// How the body's item and chest were moved, in skeleton space.
    pub jolted: Jolted,
}

#[derive(Default)]
struct Running {
    state: MotionState,
    /// The seconds since the last pose, and those of them that have been skipped so far.
    delta: f32,
    skipped: f32,
    probe: Option<WallProbe>,
    raise: Follower,
    /// The feel that was last read, and how many problems it had.
    read: Option<(InstanceId, usize)>,
}

impl Motion {
    pub fn state(&self) -> MotionState {
        let running = self.running.try_borrow().ok();
        let state = running.and_then(|running| Some(running.as_ref()?.state));
        state.unwrap_or_default()
    }

    /// Brings everything to rest at once.
    fn stop(&self) {
        self.is_awake.set(false);
        drop(
            self.running
                .try_borrow_mut()
                .map(|mut running| running.take()),
        );
    }
}

/// The frame in which the motion is worked out: along the aim, from the main shoulder, in metres.
struct AimFrame {
    /// In the space of the skeleton or, with none, of the actor.
    place: Rigid,
    /// That space's units in a metre.
    unit: f32,
}

impl AimFrame {
    fn localize(&self, outer: Rigid) -> Rigid {
        let inner = self.place.inverse() * outer;
        Rigid::new(inner.position / self.unit, inner.rotation)
    }

    /// A move that is given in this frame, as a move in the outer space.
    fn outer_move(&self, inner: Rigid) -> Rigid {
        self.place * Rigid::new(inner.position * self.unit, inner.rotation) * self.place.inverse()
    }
}

impl HeldItem {
    /// Does nothing with no item in the hand.
    pub fn kick(&self, strength: f32) {
        if self.allows_thread()
            && self.snapshot().item.is_some()
            && let Ok(mut running) = self.motion.running.try_borrow_mut()
        {
            running.get_or_insert_default().state.recoil.kick(strength);
            self.motion.is_awake.set(true);
        }
    }

    /// Call it when the display has changed. With no item, no frame may follow to stop the motion.
    pub fn settle_motion(&self) {
        if self.snapshot().item.is_none() {
            self.motion.stop();
        }
    }

    /// Runs before the held pose is solved.
    pub(super) fn step_motion(self: &Rc<Self>, delta: f64) {
        let snapshot = self.snapshot();
        let raises_sights = self.is_aiming() && snapshot.clip.is_some();
        if !self.motion.is_awake.get() && snapshot.feel.is_none() && !raises_sights {
            return;
        }
        let feel = snapshot.feel.clone();
        drop(snapshot);
        let Ok(mut slot) = self.motion.running.try_borrow_mut() else {
            return;
        };
        let running = slot.get_or_insert_default();
        let problems = running.read_feel(feel.as_ref());
        running.delta = delta as f32;
        (running.state.recoil).step(&running.state.feel, running.delta);
        let is_idle = feel.is_none()
            && running.state.recoil.is_at_rest()
            && running.state.wall.is_at_rest()
            && self.controls().aim_amount == 0.0;
        self.motion.is_awake.set(!is_idle);
        slot.take_if(|_| is_idle);
        drop(slot);
        if let Some(component) = problems.first().and_then(|_| self.component()) {
            let warning = problems.iter().map(|problem| format!("feel.{problem}"));
            let warning = warning.collect::<Vec<_>>().join(" ");
            defer(&component, move |component| warn_once(&component, warning));
        }
    }

    /// Takes the place of `step_motion` in a frame with no pose, in which only the recoil goes on.
    pub(super) fn skip_motion(self: &Rc<Self>, delta: f64, why: Skipped) {
        if !self.motion.is_awake.get() {
            return;
        }
        let (mut is_kicked, mut probe) = (false, None);
        if let Ok(Some(running)) = self.motion.running.try_borrow_mut().as_deref_mut() {
            is_kicked = !running.state.recoil.is_at_rest();
            running.skipped += delta as f32;
            probe = running.probe.take_if(|_| why == Skipped::Unseen);
        }
        drop(probe);
        if is_kicked {
            self.step_motion(delta);
        }
    }

    /// Runs after the held pose is on the skeleton.
    pub(super) fn apply_motion(self: &Rc<Self>) {
        if self.motion.is_awake.get()
            && let Ok(mut running) = self.motion.running.try_borrow_mut()
            && let Some(running) = running.as_mut()
        {
            running.delta += std::mem::take(&mut running.skipped);
            let snapshot = self.snapshot();
            let jolted = match (&snapshot.fitting, &snapshot.floating) {
                (Some(fitting), _) => running.move_body(self, &snapshot, fitting),
                (_, Some(floating)) => running.move_floating(self, &snapshot, floating),
                _ => None,
            };
            running.state.jolted = jolted.unwrap_or_default();
        }
    }
}

impl Running {
    /// Returns the problems that an edit has brought. Those that a feel starts with are the config's to report.
    fn read_feel(&mut self, feel: Option<&Gd<ItemFeel>>) -> Vec<String> {
        let mut problems = Vec::new();
        self.state.feel = feel.map_or(Feel::STILL, |feel| feel.bind().values(&mut problems));
        let now = feel.map(|feel| (feel.instance_id(), problems.len()));
        let before = std::mem::replace(&mut self.read, now);
        if !before
            .zip(now)
            .is_some_and(|(old, new)| old.0 == new.0 && old.1 < new.1)
        {
            problems.clear();
        }
        problems
    }

    fn move_body(
        &mut self,
        held: &HeldItem,
        snapshot: &Snapshot,
        fitting: &Fitting,
    ) -> Option<Jolted> {
        let (rig, posed, outcome) = (&fitting.rig, fitting.body.skeleton, held.outcome());
        let (controls, skeleton) = (held.controls(), posed.in_tree()?);
        let side = fitting.side_for(&snapshot.handling, false);
        let side = side.or(rig.arm_side_of(fitting.carrier))?;
        let bone = |bone| rigid(posed.bone_global_pose(bone)?);
        let aim = controls.aim.flipped_if(is_mirrored(&skeleton));
        let turn = aim.turn(&fitting.axes, 1.0) * skeleton_from_body(&fitting.axes);
        let frame = AimFrame {
            place: Rigid::new(bone(rig.arm(side)?.upper)?.position, turn),
            unit: fitting.unit,
        };
        let mut socket = rigid(snapshot.socket?.pose()?)?;
        if fitting.socket.skeleton != posed {
            // A retargeted skeleton still has the last frame's pose, and its jolt.
            socket = self.state.jolted.item.inverse() * socket;
        }
        let socket = frame.localize(socket);
        let eye = || {
            let head = rig.head?;
            let level =
                rig.bones.global_rest(head).rotation.inverse() * skeleton_from_body(&fitting.axes);
            let head = frame.localize(bone(head)? * Rigid::new(Vec3::ZERO, level));
            Some(head * EYE.with_x(EYE.x * sign(side)))
        };
        let raised = self.raise_sights(held, snapshot, socket, eye);
        let place = (&skeleton.upcast(), &frame);
        let (item, lean) = self.moves(held, snapshot, place, raised * socket, side)?;
        let item = Rigid::IDENTITY.lerp(&(item * raised), controls.weight);
        if item.position == Vec3::ZERO && item.rotation.xyz() == Vec3::ZERO {
            return None;
        }
        let is_on_item = match snapshot.handling.off_grip {
            Some(_) => outcome.off_grip > 0.0,
            None => outcome.use_of_hands[side.other() as usize] > 0.0,
        };
        let has_second_hand = is_on_item && held.off_hand_item().is_none();
        let jolt = Jolt {
            item: frame.outer_move(item),
            lean: turn * lean * controls.weight,
            back: turn * Vec3::Z,
            hands: Side::BOTH.map(|hand| hand == side || has_second_hand),
        };
        Some(jolt.apply(rig, &mut SkeletonPose(posed.get()?)))
    }

    fn move_floating(
        &mut self,
        held: &HeldItem,
        snapshot: &Snapshot,
        floating: &Floating,
    ) -> Option<Jolted> {
        let mut node = snapshot.world.socket.in_tree()?;
        let (actor, socket) = (node.get_parent_node_3d()?, rigid(node.get_transform())?);
        let height = (socket * snapshot.world.root.get()?.get_position().to_core()).y;
        let turn = held.aim().turn(&floating.axes, 1.0) * skeleton_from_body(&floating.axes);
        let frame = AimFrame {
            place: Rigid::new(Vec3::Y * height, turn),
            unit: 1.0,
        };
        let place = (&actor, &frame);
        let (item, _) = self.moves(held, snapshot, place, frame.localize(socket), Side::Right)?;
        node.set_transform((frame.outer_move(item) * socket).to_engine());
        None
    }

    /// The move that brings a clip's sights to the eye. A hold raises them by itself.
    fn raise_sights(
        &mut self,
        held: &HeldItem,
        snapshot: &Snapshot,
        socket: Rigid,
        eye: impl FnOnce() -> Option<Vec3>,
    ) -> Rigid {
        let (handling, controls) = (&snapshot.handling, held.controls());
        let has_sight = handling.sight != Vec3::ZERO || handling.main_grip.is_some();
        let is_wanted = has_sight && controls.aim_amount > 0.0 && held.outcome().hold.is_none();
        let Some(eye) = is_wanted.then(eye).flatten() else {
            self.raise = Follower::default();
            return Rigid::IDENTITY;
        };
        let item = socket * socket_from_item(handling, snapshot.world.root);
        let sight = ItemShape::new(handling, snapshot.bounds).sight;
        (self.raise).begin_frame(snapshot.action.is_some(), self.delta);
        let raised = self.raise.follow(raise(item, sight, eye));
        Rigid::IDENTITY.lerp(&raised, controls.aim_amount * controls.drawn)
    }

    /// Steps the pull at a wall. Returns the item's move and the trunk's lean, in the aim's frame.
    fn moves(
        &mut self,
        held: &HeldItem,
        snapshot: &Snapshot,
        (parent, frame): (&Gd<Node3D>, &AimFrame),
        socket: Rigid,
        side: Side,
    ) -> Option<(Rigid, Vec3)> {
        let (feel, controls) = (self.state.feel, held.controls());
        let shape = ItemShape::new(&snapshot.handling, snapshot.bounds);
        let fitting = snapshot.fitting.as_ref().filter(|_| feel.wall_mask != 0);
        let bulk = fitting.map(|fitting| fitting.bulk());
        let stand = Stand::new(sign(side), controls.aim.pitch, bulk, frame.unit);
        let bearing = Bearing::of(&snapshot.handling, &shape, socket, stand);
        // A vehicle's shapes are too rough for this, and they trail it when it is fast.
        let depth = if feel.wall_mask == 0 || held.is_riding() || controls.drawn < 1.0 {
            self.probe = None;
            0.0
        } else {
            let [start, end] = bearing.extent.cast(feel.wall_margin);
            let points = [start, end].map(|point| (frame.place * (point * frame.unit)).to_engine());
            let actor = Gd::try_from_instance_id(held.actor.get()?).ok()?;
            let probe = self.probe.get_or_insert_default();
            probe.cast(parent, &actor, points, feel.wall_mask) * start.distance(end)
        };
        self.state.wall.step(&bearing.extent, depth, self.delta);
        if self.state.recoil.is_at_rest() && self.state.wall.is_at_rest() {
            return Some((Rigid::IDENTITY, Vec3::ZERO));
        }
        Some(bearing.moves(&feel, &self.state.recoil, &self.state.wall))
    }
}

/// The item's frame in its socket's. With no grip and no hold, it is the frame of the model's root.
pub fn socket_from_item(handling: &Handling, root: NodeRef<Node3D>) -> Rigid {
    let root = root.get().filter(|_| !has_own_frame(handling));
    (root.and_then(|root| rigid(root.get_transform()))).unwrap_or_default()
}

fn sign(side: Side) -> f32 {
    if side == Side::Left { -1.0 } else { 1.0 }
}

/// A jolt is rare and brief, so it uses the engine's ordinary calls.
struct SkeletonPose(Gd<Skeleton3D>);

impl Pose for SkeletonPose {
    fn local(&self, bone: usize) -> BonePose {
        BonePose {
            position: self.0.get_bone_pose_position(bone as i32).to_core(),
            rotation: self.0.get_bone_pose_rotation(bone as i32).to_core(),
            scale: self.0.get_bone_pose_scale(bone as i32).to_core(),
        }
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        (self.0).set_bone_pose_rotation(bone as i32, rotation.to_engine());
    }

    fn set_position(&mut self, bone: usize, position: Vec3) {
        (self.0).set_bone_pose_position(bone as i32, position.to_engine());
    }
}
