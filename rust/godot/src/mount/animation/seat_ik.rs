//! Lays what a seat does to a body over the seated pose, in the frame in which the seat moves: it
//! bends the trunk, holds the hands and feet on their targets, and closes the fingers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::Extremity;
use ride_and_wield_core::mount::clip::seated::{BodyPose, BodySettings, Forces, Grips, SeatedBody};
use ride_and_wield_core::mount::{RiderId, SeatId};
use ride_and_wield_core::pose::{BonePose, Rig};

use super::mount_bones::MountBones;
use super::rider_model::RiderModel;
use super::seat_forces::SeatForces;
use super::seat_hold::{Hold, Moment, Pull, Ramp};
use super::{head_size, seat_settings};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::interpolation::{drawn_transform, is_interpolating};
use crate::engine::node_ref::NodeRef;
use crate::engine::report;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::ride::rides::with_ride;
use crate::mount::state::registry;
use crate::pose::order::Stage;
use crate::pose::poser::Poser;
use crate::pose::{Skipped, Step};

/// How closed the fingers of a limp hand are, from 0 to 1.
const LIMP_FINGERS: f32 = 0.3;
/// Every spring has come to rest after this many seconds.
const SETTLED: f32 = 10.0;
/// After more seconds than this with no pose, how the seat and the wheel have moved is unknown.
const LONGEST_GAP: f32 = 0.25;

struct Running {
    rider: RiderId,
    rig: Rc<Rig>,
    skeleton: NodeRef<Skeleton3D>,
    holds: Vec<Hold>,
    body: Option<Box<Body>>,
    grips: Option<Box<Grips>>,
    read_bones: Vec<Cell<Option<BonePose>>>,
    solver: Poser,
    /// The seconds that have passed with no pose, which the next one makes up.
    skipped: f32,
    mount_bones: Option<Poser>,
    spares_far_feet: bool,
    /// Measured when the rider goes limp.
    head_height: Option<f32>,
    hands_on_targets: [f32; 2],
}

/// A body that sways, keeps upright or is limp.
struct Body {
    settings: BodySettings,
    springs: SeatedBody,
    forces: SeatForces,
    /// That of the last frame, since the hands are placed after the trunk.
    hand_offset: f32,
    /// Its first frame shows it as it would be after a long time in the seat.
    is_sudden: bool,
    /// What the head stops at, in skeleton space. A body that is dragged away keeps the last one, or its trunk would jump.
    obstacle: Option<Vec3>,
    is_dragged: bool,
}

/// How a rider takes a seat's hold.
#[derive(Clone, Copy, Default)]
pub struct Condition {
    /// It is first seen in the seat, so nothing fades.
    pub is_sudden: bool,
    pub is_limp: bool,
}

/// Tells how far the left and the right hand are taken up with something else, from 0 to 1.
pub type HandsInUse = Box<dyn Fn() -> [f32; 2]>;

#[derive(Default)]
pub struct SeatIk {
    running: RefCell<Option<Box<Running>>>,
    pub hands_in_use: RefCell<Option<HandsInUse>>,
    /// A clip has taken the hands from their targets.
    pub are_hands_posed: Cell<bool>,
    has_automatic_detail: Cell<bool>,
}

impl SeatIk {
    /// How far the left and the right hand were on the seat's targets in the last pose, from 0 to 1.
    pub fn hands_on_targets(&self) -> [f32; 2] {
        let running = self.running.try_borrow().ok();
        let weights = running.and_then(|running| Some(running.as_ref()?.hands_on_targets));
        weights.unwrap_or_default()
    }

    pub fn hold(
        self: &Rc<Self>,
        rider: RiderId,
        rider_model: &RiderModel,
        seat: SeatId,
        ramp: Ramp,
        condition: Condition,
    ) {
        let (Some(node), Some((skeleton, rig))) =
            (registry::seat_node(seat), rider_model.seen_rig())
        else {
            return;
        };
        let known = self.running.take().filter(|known| {
            known.skeleton == NodeRef::to(&skeleton) && Rc::ptr_eq(&known.rig, &rig)
        });
        let mut running = known.unwrap_or_else(|| {
            Box::new(Running {
                rider,
                rig: rig.clone(),
                skeleton: NodeRef::to(&skeleton),
                holds: Vec::new(),
                body: None,
                grips: None,
                read_bones: vec![Cell::new(None); rig.bones.len()],
                solver: Poser::on_skeleton(&skeleton, Stage::SeatIk, self.clone()),
                skipped: 0.0,
                mount_bones: None,
                spares_far_feet: false,
                head_height: None,
                hands_on_targets: [0.0; 2],
            })
        });
        if matches!(ramp, Ramp::On) {
            running.set_body(seat, &node.bind(), condition);
        }
        let old = running
            .holds
            .extract_if(.., |hold| hold.seat == seat)
            .next();
        let hold = Hold::new((seat, &node), ramp, old, condition.is_sudden);
        if (hold.closes_fingers() || condition.is_limp) && skeleton.is_inside_tree() {
            let metre = 1.0 / skeleton.get_global_basis().col_a().length();
            running.grips = Some(Box::new(Grips::new(&rig, metre)));
        }
        running.mount_bones = MountBones::carrying(hold.parts().chain([node.clone().upcast()]))
            .zip(rider_model.component.get())
            .map(|(bones, component)| Poser::under(&component, Rc::new(bones)));
        running.holds.push(hold);
        if condition.is_limp {
            running.head_height = head_size::height(&rider_model.body, &rig);
        }
        running.spares_far_feet = rider_model.spares_far_feet(&node.bind());
        running
            .solver
            .set_automatic(self.has_automatic_detail.get());
        self.running.replace(Some(running));
        warn_of_missing_limbs(&node, &skeleton, &rig);
    }

    /// Starts letting go of whatever is held, and brings the trunk back.
    pub fn release(&self, ramp: Ramp) {
        if let Some(running) = &mut *self.running.borrow_mut() {
            (running.holds.iter_mut()).for_each(|hold| hold.ramp = ramp.clone());
            if let Some(body) = &mut running.body {
                body.settings = BodySettings::default();
            }
        }
    }

    /// Starts letting go of whatever is held, and leaves the trunk as it lies.
    pub fn drag_away(&self, ramp: Ramp) {
        if let Some(running) = &mut *self.running.borrow_mut() {
            (running.holds.iter_mut()).for_each(|hold| hold.ramp = ramp.clone());
            (running.body.iter_mut()).for_each(|body| body.is_dragged = true);
        }
    }

    pub fn set_automatic_detail(&self, is_automatic: bool) {
        self.has_automatic_detail.set(is_automatic);
        if let Some(running) = &mut *self.running.borrow_mut() {
            running.solver.set_automatic(is_automatic);
        }
    }

    pub fn let_go(&self) {
        self.running.take();
    }
}

impl Running {
    /// The seconds since the last pose.
    fn catch_up(&mut self, delta: f32) -> f32 {
        let skipped = std::mem::take(&mut self.skipped);
        if skipped > LONGEST_GAP {
            self.holds.iter_mut().for_each(Hold::forget_steering);
            if let Some(body) = &mut self.body {
                body.forces = SeatForces::new(body.forces.seat);
            }
        }
        delta + skipped
    }

    fn set_body(&mut self, seat: SeatId, node: &MountSeat3D, condition: Condition) {
        let settings = BodySettings {
            sway: seat_settings::share(node.body_sway),
            upright: seat_settings::share(node.keep_upright),
            is_limp: condition.is_limp,
        };
        if let Some(body) = &mut self.body {
            (body.settings, body.is_dragged) = (settings, false);
            if body.forces.seat != seat {
                body.forces = SeatForces::new(seat);
            }
        } else if settings != BodySettings::default() {
            self.body = Some(Box::new(Body {
                settings,
                springs: SeatedBody::default(),
                forces: SeatForces::new(seat),
                hand_offset: 0.0,
                is_sudden: condition.is_sudden,
                obstacle: None,
                is_dragged: false,
            }));
        }
    }
}

impl Body {
    fn step(&mut self, now: &Moment, rider: RiderId) -> Option<BodyPose<'_>> {
        let up = with_ride(rider, |ride| ride.rider_shape.up())?;
        let acceleration = match self.settings.sway > 0.0 || self.settings.is_limp {
            true => (self.forces).step(
                now.delta,
                now.skeleton.get_physics_process_delta_time() as f32,
            ),
            false => Vec3::ZERO,
        };
        let turn = now.skeleton_from_world.matrix3;
        let mut forces = Forces::new(turn * -up, turn * acceleration / turn.x_axis.length());
        forces.hand_offset = self.hand_offset;
        let is_sudden = std::mem::take(&mut self.is_sudden);
        let seconds = if is_sudden { SETTLED } else { now.delta };
        Some((self.springs).step(now.rig.axes?, self.settings, &forces, seconds))
    }
}

impl Step for SeatIk {
    fn skip(&self, _: NodeRef<Node>, delta: f64, _: Skipped) {
        if let Some(running) = &mut *self.running.borrow_mut() {
            running.skipped = (running.skipped + delta as f32).min(SETTLED);
        }
    }

    fn run(&self, _: NodeRef<Node>, delta: f64) {
        let mut slot = self.running.borrow_mut();
        let Some(running) = slot.as_deref_mut() else {
            return;
        };
        let has_bones = |skeleton: &Gd<Skeleton3D>| {
            skeleton.get_bone_count() as usize >= running.rig.bones.len()
        };
        let Some(skeleton) = running.skeleton.in_tree().filter(has_bones) else {
            return;
        };
        let place_of = if is_interpolating(&skeleton) {
            drawn_transform
        } else {
            |node: &Gd<Node3D>| node.get_global_transform()
        };
        let Some(skeleton_from_world) = skeleton_from_world(running.rider, &skeleton, place_of)
        else {
            return;
        };
        let delta = running.catch_up(delta as f32);
        let (bones, rig, known) = (running.skeleton, &*running.rig, &running.read_bones);
        let mut now = Moment {
            skeleton: &skeleton,
            rig,
            grips: running.grips.as_deref(),
            skeleton_from_world,
            place_of,
            delta,
            in_use: (self.hands_in_use.borrow().as_ref()).map_or([0.0; 2], |ask| ask()),
            limp: [0.0; 2],
            are_hands_posed: self.are_hands_posed.get(),
        };
        let is_driven = (running.body.as_ref()).is_some_and(|it| it.settings != Default::default());
        let dragged = running.body.as_ref().filter(|body| body.is_dragged);
        let kept_obstacle = dragged.map(|body| body.obstacle);
        let mut body = (running.body.as_mut()).and_then(|body| body.step(&now, running.rider));
        now.limp = body.as_ref().map_or([0.0; 2], BodyPose::limpness);

        // The trunk must know of the present seat's wheel, whose limbs are solved last.
        let (present, earlier) = match running.holds.split_last_mut() {
            Some((present, earlier)) => (Some(present.step(&now)), earlier),
            None => (None, Default::default()),
        };
        known.iter().for_each(|bone| bone.set(None));
        let obstacle = kept_obstacle.unwrap_or(present.as_ref().and_then(|pull| pull.in_front));
        if let Some(body) = &mut body {
            body.aiming = now.in_use[0].max(now.in_use[1]);
            body.head_height = running.head_height;
            body.obstacle = obstacle;
            bones.bend_trunk(body, rig, known);
        }
        let mut fingers =
            [0, 1].map(|hand| LIMP_FINGERS * now.limp[hand] * (1.0 - now.in_use[hand]));
        let mut follow = |pull: &Pull| {
            let limbs = match running.spares_far_feet {
                true => bones.without_far_feet(pull.limbs, rig),
                false => pull.limbs,
            };
            bones.reach_targets(&limbs, rig, known);
            fingers = [0, 1].map(|hand| fingers[hand] + pull.fingers[hand]);
        };
        earlier.iter_mut().for_each(|hold| follow(&hold.step(&now)));
        present.iter().for_each(follow);
        let weight_of = |hand: usize| Some(present.as_ref()?.limbs.targets[hand]?.1);
        running.hands_on_targets = [0, 1].map(|hand| weight_of(hand).unwrap_or(0.0));
        body.iter().for_each(|it| bones.hang_arms(it, rig, known));
        now.grips.inspect(|it| bones.close_fingers(it, fingers));

        if !is_driven && body.is_none_or(|body| body.is_at_rest()) {
            running.body = None;
        }
        if let Some((body, pull)) = running.body.as_mut().zip(present) {
            (body.hand_offset, body.obstacle) = (pull.hand_offset, obstacle);
        }
        running.holds.retain(|hold| !hold.is_over());
        slot.take_if(|running| running.holds.is_empty() && running.body.is_none());
    }
}

fn warn_of_missing_limbs(node: &Gd<MountSeat3D>, skeleton: &Gd<Skeleton3D>, rig: &Rig) {
    let named = node.bind().limb_targets();
    for (extremity, (property, target)) in Extremity::ALL.into_iter().zip(named) {
        if target.get().is_some() && extremity.limb(rig).is_none() && rig.hips.is_some() {
            let rider = report::name_of(skeleton);
            let fix = "Use a rig with an upper and a lower bone for that limb, or clear the target";
            report::warn_once(
                node,
                format!("{property} is ignored: {rider} has no such limb. {fix}."),
            );
        }
    }
}

/// For where the rider is about to be put: skeletons are updated before the frame's last placing.
fn skeleton_from_world(
    rider: RiderId,
    skeleton: &Skeleton3D,
    place_of: fn(&Gd<Node3D>) -> Transform3D,
) -> Option<Affine3A> {
    let (placed, now) = with_ride(rider, |ride| {
        let seat = ride.follower.seat.in_tree()?;
        Some((
            rigid(place_of(&seat))? * ride.follower.seat_from_feet,
            ride.rider_shape.present_feet()?,
        ))
    })??;
    let feet_from_skeleton = now.inverse() * skeleton.get_global_transform().to_core();
    Some((placed.to_engine().to_core() * feet_from_skeleton).inverse())
}
