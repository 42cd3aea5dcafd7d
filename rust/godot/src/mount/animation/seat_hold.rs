//! Where one seat wants a rider's hands and feet in each frame, and how strongly.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use ride_and_wield_core::mount::SeatId;
use ride_and_wield_core::mount::clip::seated::Grips;
use ride_and_wield_core::mount::clip::{LimbFade, LimbTargets, TargetTravel};
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::{Rigid, smoothstep};

use super::drawn_clock::DrawnClock;
use super::seat_settings;
use super::wheel::Wheel;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::mount::data::seat::MountSeat3D;
use crate::pose::rig_settings::is_mirrored;

/// How closed the fingers of a hand are while it reaches for the rim, from 0 to 1.
const REACHING_FINGERS: f32 = 0.3;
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

    fn max_change_per_second(&self) -> f32 {
        match self {
            Self::Fading(_, fade) => 2.0 / fade.seconds().clamp(1e-3, 2.0 * CHANGE_TIME),
            _ => 1.0 / CHANGE_TIME,
        }
    }
}

/// What a hold needs to know of the rider in one frame.
pub struct Moment<'a> {
    pub skeleton: &'a Node,
    pub rig: &'a Rig,
    pub grips: Option<&'a Grips>,
    pub skeleton_from_world: Affine3A,
    /// Gives the place in which a node is drawn.
    pub place_of: fn(&Gd<Node3D>) -> Transform3D,
    pub delta: f32,
    /// How far the left and the right hand hold an item, from 0 to 1.
    pub in_use: [f32; 2],
    /// How far they hang limp.
    pub limp: [f32; 2],
    /// A clip has the hands.
    pub are_hands_posed: bool,
}

/// What a hold asks of the rider in one frame.
#[derive(Default)]
pub struct Pull {
    pub limbs: LimbTargets,
    /// How far the left and the right fingers close, from 0 to 1.
    pub fingers: [f32; 2],
    /// The wheel or the bars, in skeleton space.
    pub in_front: Option<Vec3>,
    /// As `Forces` has it.
    pub hand_offset: f32,
}

/// One seat's targets. A shuffle has two.
pub struct Hold {
    pub seat: SeatId,
    pub ramp: Ramp,
    targets: [NodeRef<Node3D>; 4],
    wheel: Option<Box<Wheel>>,
    grip: f32,
    /// The lowest node that carries the seat and its targets. Mirroring it exchanges their sides.
    frame: NodeRef<Node3D>,
    /// They follow the ramp with no jump. `None` starts them on it.
    weights: [Option<f32>; 4],
    /// In skeleton space.
    travels: [TargetTravel<InstanceId>; 4],
}

impl Hold {
    /// `old` is the hold that the rider has had on this seat. `is_sudden` skips the fade.
    pub fn new(
        (seat, node): (SeatId, &Gd<MountSeat3D>),
        ramp: Ramp,
        old: Option<Self>,
        is_sudden: bool,
    ) -> Self {
        let settings = node.bind();
        let targets = settings.limb_targets().map(|(_, target)| target);
        let mut hold = Self {
            seat,
            ramp,
            targets,
            wheel: Wheel::of(&settings).map(Box::new),
            grip: seat_settings::share(settings.hand_grip),
            frame: common_parent(node.clone().upcast(), &targets).into(),
            weights: [(!is_sudden).then_some(0.0); 4],
            travels: Default::default(),
        };
        if let Some(old) = old {
            (hold.weights, hold.travels) = (old.weights, old.travels);
            match (&mut hold.wheel, old.wheel) {
                (Some(wheel), Some(old)) if wheel.node == old.node => wheel.steering = old.steering,
                _ => {}
            }
        }
        hold
    }

    /// The nodes that it follows.
    pub fn parts(&self) -> impl Iterator<Item = Gd<Node3D>> {
        let wheel = self.wheel.iter().map(|wheel| &wheel.node);
        self.targets.iter().chain(wheel).filter_map(NodeRef::get)
    }

    pub fn closes_fingers(&self) -> bool {
        self.wheel.is_some() || self.grip > 0.0
    }

    /// The hands start again from their usual places on the wheel.
    pub fn forget_steering(&mut self) {
        if let Some(wheel) = &mut self.wheel {
            wheel.steering = Default::default();
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.ramp, Ramp::Off) && self.weights.iter().flatten().all(|it| *it <= 0.0)
    }

    pub fn step(&mut self, now: &Moment) -> Pull {
        let strength = self.ramp.strength(now.skeleton);
        let step = now.delta * self.ramp.max_change_per_second();
        let metre = now.skeleton_from_world.matrix3.x_axis.length();
        let is_frame_mirrored = self.frame.get().is_some_and(|frame| is_mirrored(&frame));
        let is_flipped = is_frame_mirrored != (now.skeleton_from_world.matrix3.determinant() < 0.0);
        let mut places = std::array::from_fn(|limb| {
            // Left and right are neighbours in `Extremity::ALL`.
            let target = self.targets[limb ^ usize::from(is_flipped)].in_tree()?;
            let place = now.skeleton_from_world * (now.place_of)(&target).to_core();
            Some((target.instance_id_unchecked(), Rigid::from_affine(&place)?))
        });
        let hands = places[0].zip(places[1]);
        let mut pull = Pull {
            fingers: [self.grip; 2],
            in_front: hands.map(|((_, left), (_, right))| left.position.midpoint(right.position)),
            ..Pull::default()
        };
        self.steer(now, &mut places, &mut pull);
        pull.limbs.may_lean = now.in_use == [0.0; 2];
        pull.limbs.targets = std::array::from_fn(|limb| {
            let is_hand = limb < 2;
            let is_wanted = places[limb].is_some() && !(is_hand && now.are_hands_posed);
            let wanted = if is_wanted { strength } else { 0.0 };
            let weight = self.weights[limb].get_or_insert(wanted);
            *weight += (wanted - *weight).max(-step).min(step);
            let travel = &mut self.travels[limb];
            if *weight <= 0.0 {
                *travel = TargetTravel::default();
            }
            let mut weight = smoothstep(*weight);
            if is_hand {
                weight *= (1.0 - now.in_use[limb]) * (1.0 - now.limp[limb]);
                pull.fingers[limb] *= weight * weight;
            }
            Some((travel.step(places[limb], now.delta, metre)?, weight))
        });
        pull
    }

    /// Sends the hands to the rim, if there is a wheel.
    fn steer(
        &mut self,
        now: &Moment,
        places: &mut [Option<(InstanceId, Rigid)>; 4],
        pull: &mut Pull,
    ) -> Option<()> {
        let wheel = self.wheel.as_mut()?;
        let rim = wheel.rim(now.rig, &now.skeleton_from_world, now.place_of)?;
        let holding = [0, 1].map(|hand| {
            self.weights[hand].is_none_or(|weight| weight >= 1.0)
                && now.in_use[hand].max(now.limp[hand]) < 0.2
        });
        let hands = wheel.steering.step(rim.angle, holding, now.delta);
        let on_rim = now.grips?.on_rim(&rim, hands);
        places[..2].copy_from_slice(&on_rim.map(|place| wheel.node.id().zip(place)));
        pull.fingers = hands.map(|hand| 1.0 - hand.lift * (1.0 - REACHING_FINGERS));
        pull.in_front = Some(rim.top());
        pull.hand_offset = hands[1].place - hands[0].place;
        Some(())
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
