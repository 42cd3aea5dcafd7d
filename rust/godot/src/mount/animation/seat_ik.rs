//! Holds a rider's hands and feet on a seat's targets, in the frame in which they move.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Affine3A;
use godot::classes::notify::Skeleton3DNotification;
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Extremity, LimbFade, LimbTargets, TargetTravel};
use ride_and_wield_core::mount::{RiderId, SeatId};
use ride_and_wield_core::pose::{BonePose, Rig};
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use super::drawn_clock::DrawnClock;
use super::rider_model::RiderModel;
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::interpolation::{drawn_transform, is_interpolating};
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::report;
use crate::mount::ride::rides::with_ride;
use crate::mount::state::registry;
use crate::pose::Step;
use crate::pose::order::Stage;
use crate::pose::poser::Poser;
use crate::pose::retarget;
use crate::pose::rig_settings::is_mirrored;

/// How long a limb takes to let go or take hold outside a transition, in seconds.
const CHANGE_TIME: f32 = 0.15;

/// How strongly a seat's targets pull, from 0 to 1.
#[derive(Clone)]
pub enum Ramp {
    On,
    Off,
    /// As the transition that the clock follows goes on.
    Fading(Rc<DrawnClock>, LimbFade),
}

impl Ramp {
    fn strength(&self, node: &Node) -> f32 {
        match self {
            Self::On => 1.0,
            Self::Off => 0.0,
            Self::Fading(clock, fade) => fade.strength(clock.drawn(node)),
        }
    }

    fn most_change_per_second(&self) -> f32 {
        match self {
            Self::Fading(_, fade) => 2.0 / fade.seconds().clamp(1e-3, 2.0 * CHANGE_TIME),
            _ => 1.0 / CHANGE_TIME,
        }
    }
}

/// One seat's targets. A shuffle has two.
struct Hold {
    seat: SeatId,
    targets: [NodeRef<Node3D>; 4],
    /// The lowest node that carries the seat and its targets. Mirroring it exchanges their sides.
    frame: NodeRef<Node3D>,
    ramp: Ramp,
    /// They follow the ramp with no jump. `None` starts them on it.
    weights: [Option<f32>; 4],
    /// In skeleton space.
    travels: [TargetTravel<InstanceId>; 4],
}

struct Running {
    rider: RiderId,
    rig: Rc<Rig>,
    skeleton: NodeRef<Skeleton3D>,
    holds: Vec<Hold>,
    read_bones: Vec<Cell<Option<BonePose>>>,
    _solver: Poser,
    mount_bones: Option<Poser>,
}

/// Tells how far the left and the right hand are taken up with something else, from 0 to 1.
pub type HandsInUse = Box<dyn Fn() -> [f32; 2]>;

#[derive(Default)]
pub struct SeatIk {
    running: RefCell<Option<Box<Running>>>,
    pub hands_in_use: RefCell<Option<HandsInUse>>,
}

impl SeatIk {
    /// `is_sudden` skips the fade, for a rider who is first seen in the seat.
    pub fn hold(
        self: &Rc<Self>,
        rider: RiderId,
        rider_model: &RiderModel,
        seat: SeatId,
        ramp: Ramp,
        is_sudden: bool,
    ) {
        let (Some(node), Some((skeleton, rig))) =
            (registry::seat_node(seat), rider_model.seen_rig())
        else {
            return;
        };
        let named = node.bind().limb_targets();
        let targets = named.map(|(_, target)| target);
        let known = self.running.take().filter(|known| {
            known.skeleton == NodeRef::to(&skeleton) && Rc::ptr_eq(&known.rig, &rig)
        });
        let mut running = known.unwrap_or_else(|| {
            Box::new(Running {
                rider,
                rig: rig.clone(),
                skeleton: NodeRef::to(&skeleton),
                holds: Vec::new(),
                read_bones: vec![Cell::new(None); rig.bones.len()],
                _solver: Poser::on_skeleton(&skeleton, Stage::SeatIk, self.clone()),
                mount_bones: None,
            })
        });
        let old = running
            .holds
            .extract_if(.., |hold| hold.seat == seat)
            .next();
        let mut weights = [(!is_sudden).then_some(0.0); 4];
        let mut travels = Default::default();
        if let Some(old) = old {
            (weights, travels) = (old.weights, old.travels);
        }
        running.holds.push(Hold {
            seat,
            targets,
            frame: common_parent(node.clone().upcast(), &targets).into(),
            ramp,
            weights,
            travels,
        });
        let parts = targets
            .iter()
            .filter_map(NodeRef::get)
            .chain([node.clone().upcast()]);
        running.mount_bones = MountBones::carrying(parts)
            .zip(rider_model.component.get())
            .map(|(bones, component)| Poser::under(&component, Rc::new(bones)));
        self.running.replace(Some(running));

        for (extremity, (property, target)) in Extremity::ALL.into_iter().zip(named) {
            if target.get().is_some() && extremity.limb(&rig).is_none() && rig.hips.is_some() {
                let rider = report::name_of(&skeleton);
                let fix =
                    "Use a rig with an upper and a lower bone for that limb, or clear the target";
                report::warn_once(
                    &node,
                    format!("{property} is ignored: {rider} has no such limb. {fix}."),
                );
            }
        }
    }

    /// Starts letting go of whatever is held.
    pub fn release(&self, ramp: Ramp) {
        for hold in self
            .running
            .borrow_mut()
            .iter_mut()
            .flat_map(|running| &mut running.holds)
        {
            hold.ramp = ramp.clone();
        }
    }

    pub fn let_go(&self) {
        self.running.take();
    }
}

impl Step for SeatIk {
    fn run(&self, _: NodeRef<Node>, delta: f64) {
        let mut slot = self.running.borrow_mut();
        let Some(running) = &mut *slot else { return };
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
        let in_use = self
            .hands_in_use
            .borrow()
            .as_ref()
            .map_or([0.0; 2], |ask| ask());
        let metre = skeleton_from_world.matrix3.x_axis.length();
        running.read_bones.fill(Cell::new(None));
        for hold in &mut running.holds {
            let strength = hold.ramp.strength(&skeleton);
            let step = delta as f32 * hold.ramp.most_change_per_second();
            let is_frame_mirrored = hold.frame.get().is_some_and(|frame| is_mirrored(&frame));
            let is_flipped = is_frame_mirrored != (skeleton_from_world.matrix3.determinant() < 0.0);
            let targets = std::array::from_fn(|limb| {
                // Left and right are neighbours in `Extremity::ALL`.
                let target = hold.targets[limb ^ usize::from(is_flipped)].in_tree();
                let wanted = if target.is_some() { strength } else { 0.0 };
                let weight = hold.weights[limb].get_or_insert(wanted);
                *weight += (wanted - *weight).max(-step).min(step);
                let target = target.and_then(|target| {
                    let place = skeleton_from_world * place_of(&target).to_core();
                    Some((target.instance_id_unchecked(), Rigid::from_affine(&place)?))
                });
                let travel = &mut hold.travels[limb];
                if *weight <= 0.0 {
                    *travel = TargetTravel::default();
                }
                let place = travel.step(target, delta as f32, metre)?;
                Some((
                    place,
                    smoothstep(*weight) * (1.0 - in_use.get(limb).unwrap_or(&0.0)),
                ))
            });
            let may_lean = in_use == [0.0; 2];
            let limbs = LimbTargets { targets, may_lean };
            (running.skeleton).reach_targets(&limbs, &running.rig, &running.read_bones);
        }
        running.holds.retain(|hold| {
            !matches!(hold.ramp, Ramp::Off)
                || hold.weights.iter().flatten().any(|weight| *weight > 0.0)
        });
        slot.take_if(|running| running.holds.is_empty());
    }
}

fn common_parent(seat: Gd<Node>, targets: &[NodeRef<Node3D>; 4]) -> Option<Gd<Node3D>> {
    let targets: Vec<_> = targets.iter().filter_map(NodeRef::get).collect();
    let carries_all = |node: &Gd<Node>| targets.iter().all(|target| node.is_ancestor_of(target));
    ancestors(seat)
        .find(carries_all)
        .filter(|_| !targets.is_empty())?
        .try_cast()
        .ok()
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

/// The mount's skeletons, where they move the targets against the seat.
///
/// Skeletons are updated in the order in which they changed, so a rider's may come before its
/// horse's and find the stirrups a frame old. Updating the horse's early makes its own turn a no-op.
struct MountBones(Vec<NodeRef<Skeleton3D>>);

impl MountBones {
    fn carrying(parts: impl Iterator<Item = Gd<Node3D>>) -> Option<Self> {
        let attachment = |part: Gd<Node3D>| {
            ancestors(part.upcast()).find_map(|node| node.try_cast::<BoneAttachment3D>().ok())
        };
        let mut attachments: Vec<_> = parts.map(attachment).collect();
        attachments.dedup();
        if attachments.len() < 2 {
            return None;
        }
        let own = attachments
            .iter_mut()
            .flatten()
            .filter_map(|it| it.get_skeleton());
        let top_first = own.flat_map(|it| Vec::from_iter(retarget::chain(&it)).into_iter().rev());
        let mut skeletons: Vec<_> = Vec::new();
        for skeleton in top_first.map(|it| NodeRef::to(&it)) {
            if !skeletons.contains(&skeleton) {
                skeletons.push(skeleton);
            }
        }
        Some(Self(skeletons))
    }
}

impl Step for MountBones {
    fn run(&self, _: NodeRef<Node>, _: f64) {
        for mut skeleton in self.0.iter().filter_map(NodeRef::in_tree) {
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }
}
