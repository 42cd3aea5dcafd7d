//! Keeps a rider's clip, posture, seat layer and limb targets in line with its state.
//!
//! Everything here follows from the state and never from a request, so a rider who is first seen
//! seated, or part-way through a transition, is posed like any other.

mod detail;
mod in_seat;
mod walk;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Fades, SolvedPosture};
use ride_and_wield_core::mount::{Kind, Phase, RiderId, Route, SeatId, Transition};

use super::drawn_clock::{self, DrawnClock};
use super::move_layer::MoveLayer;
use super::pose_stack::{PoseStack, StackLayer};
use super::rider_model::{Clip, Resting, RiderModel};
use super::seat_hold::Ramp;
use super::seat_ik::SeatIk;
use super::seated_clip::SeatedClip;
use super::transition_pose::{self, TransitionPose};
use super::{model_watch, planning, solved_postures};
use crate::engine::node_ref::NodeRef;
use crate::engine::report;
use crate::engine::signal_queue::value;
use crate::mount::data::animation_entry::{DEFAULT_BLEND, MountAnimationEntry};
use crate::mount::state::world::read_world;
use crate::mount::state::{registry, signals};
use crate::pose::ModelWatch;
use crate::pose::layer::LinkedLayer;
use crate::pose::order::Stage;

/// Fields are borrowed one statement at a time, since most steps can reach user code.
#[derive(Default)]
pub struct RiderAnimation {
    rider_model: RefCell<Option<RiderModel>>,
    /// The model is looked for again at each ride, since games swap models between them.
    is_model_current: Cell<bool>,
    model_watch: Cell<Option<ModelWatch>>,
    /// The transition that has been planned and not yet shown, with its clip.
    planned: Cell<Option<Box<Plan>>>,
    phase: Cell<Phase>,
    /// A `MountAnimationEntry` or nil.
    active_entry: RefCell<Variant>,
    shown: RefCell<ShownPose>,
    /// How long what is shown takes to fade out.
    blend_out: Cell<f32>,
    layer: RefCell<Option<(LayerPlace, Option<Box<LinkedLayer>>)>>,
    /// These are made when they are first needed, which for many riders is never.
    stack: OnceCell<Rc<PoseStack>>,
    limbs: OnceCell<Rc<SeatIk>>,
    seated_clip: OnceCell<Box<SeatedClip>>,
}

#[derive(Default, PartialEq)]
enum ShownPose {
    #[default]
    Nothing,
    Transition,
    /// With the entry, if a clip makes the steps.
    Walk(Option<InstanceId>),
    /// With the entry and its clip.
    Seated(InstanceId, InstanceId),
    Posture(Option<Rc<SolvedPosture>>),
}

type Plan = (Route, Option<Clip>);

/// The seat whose layer it is, and the skeleton that it is on.
type LayerPlace = (SeatId, NodeRef<Skeleton3D>);

impl RiderAnimation {
    pub fn stack(&self) -> &Rc<PoseStack> {
        self.stack.get_or_init(Rc::default)
    }

    pub fn limbs(&self) -> &Rc<SeatIk> {
        self.limbs.get_or_init(Rc::default)
    }

    pub fn rider_model(&self, rider: RiderId) -> Option<RiderModel> {
        let known = self.rider_model.borrow().clone();
        if self.is_model_current.replace(true) && known.as_ref().is_some_and(RiderModel::is_whole) {
            return known;
        }
        let had_model = self.phase.get() != Phase::None
            && known.is_some_and(|known| known.rig.is_some() || known.is_between_models);
        let found = RiderModel::find(rider).map(|found| RiderModel {
            is_between_models: had_model && found.rig.is_none(),
            ..found
        });
        self.rider_model.replace(found.clone());
        found
    }

    /// Leaving the tree is not enough: a skeleton does that whenever its actor is reparented.
    pub fn has_lost_skeleton(&self) -> bool {
        let body = self
            .rider_model
            .borrow()
            .as_ref()
            .map(|rider_model| rider_model.body);
        let parts = body.and_then(|body| body.actor.get().zip(body.skeleton.get()));
        parts.is_none_or(|(actor, skeleton)| !actor.is_ancestor_of(&skeleton))
    }

    /// The rider's skeleton, mixer or playback mode has changed.
    pub fn forget_model(&self) {
        self.is_model_current.set(false);
        if *self.shown.borrow() != ShownPose::Transition {
            self.shown.take();
        }
    }

    pub fn plan(&self, route: Route, clip: Option<Clip>) {
        self.planned.set(Some(Box::new((route, clip))));
    }

    /// Takes back what [`plan`](Self::plan) was given, so that it is not shown.
    pub fn take_planned_clip(&self) -> Option<Clip> {
        self.planned.take()?.1
    }

    pub fn active_entry(&self) -> Option<Gd<MountAnimationEntry>> {
        self.active_entry.borrow().try_to().ok()
    }

    pub fn seat_layer(&self) -> Option<Gd<SkeletonModifier3D>> {
        self.layer.borrow().as_ref()?.1.as_ref()?.node()
    }

    /// If this changes a seated rider's pose, gives the seconds that the fade takes.
    pub fn sync(&self, rider: RiderId) -> Option<f32> {
        let (phase, seat, moving) = read_world(|world| {
            let state = world.state(rider);
            let moving = state.transition().cloned();
            let is_aboard = state.carrier().is_some() || moving.is_some();
            (state.phase(), state.seat().filter(|_| is_aboard), moving)
        });
        let is_dragged = read_world(|world| world.is_being_dragged(rider));
        let previous = self.phase.replace(phase);
        if moving.is_none() {
            drawn_clock::set(rider, None);
        }
        let planned = self.planned.take().map(|planned| *planned);
        let riding = seat.and_then(|seat| Some((seat, self.rider_model(rider)?)));
        let watch = self.model_watch.take();
        self.model_watch.set(
            riding
                .as_ref()
                .and_then(|(_, rider_model)| model_watch::follow(rider_model, watch)),
        );
        if let Some(clip) = self.seated_clip.get() {
            clip.follow(
                riding.is_some() && (moving.is_none() || is_dragged),
                in_seat::is_incapacitated(rider),
            );
        }
        let mut fade = None;
        match (riding, moving) {
            (None, _) => {
                if self.walk(rider).is_none() {
                    self.leave(rider);
                }
            }
            (Some((seat, rider_model)), None) => {
                let is_new_model =
                    previous == Phase::Seated && *self.shown.borrow() == ShownPose::Nothing;
                fade = self.sit(
                    rider,
                    &rider_model,
                    seat,
                    previous == Phase::None || is_new_model,
                );
            }
            (Some((_, rider_model)), Some(transition)) => {
                if let Some((_, clip)) =
                    planned.filter(|(planned, _)| *planned == transition.route())
                {
                    match is_dragged {
                        true => self.stay_limp(rider, &rider_model, &transition),
                        false => self.start_transition(rider, &rider_model, &transition, clip),
                    }
                }
            }
        }
        self.sync_detail(rider);
        self.sync_layer(rider);
        fade
    }

    /// Takes everything off at once.
    pub fn stop(&self) {
        self.stack.get().inspect(|stack| stack.detach());
        self.limbs.get().inspect(|limbs| limbs.let_go());
        self.seated_clip.get().inspect(|clip| clip.detach());
        self.layer.take();
        self.model_watch.take();
    }

    fn leave(&self, rider: RiderId) {
        self.is_model_current.set(false);
        self.announce(rider, None);
        self.shown.take();
        self.fade_to(None, self.blend_out.get(), 0.0);
        self.limbs.get().inspect(|limbs| limbs.let_go());
    }

    fn sit(
        &self,
        rider: RiderId,
        rider_model: &RiderModel,
        seat: SeatId,
        is_sudden: bool,
    ) -> Option<f32> {
        let resting = rider_model.resting(rider, seat);
        self.announce(rider, resting.clip.as_ref());
        let blend_in = resting
            .clip
            .as_ref()
            .map(|clip| clip.reading.timing.blend_in);
        let seconds = if is_sudden {
            0.0
        } else {
            blend_in.unwrap_or(self.blend_out.get())
        };
        let has_changed = self.rest(rider_model, &resting, seconds, 0.0);
        self.release_limbs(Ramp::Off);
        self.hold_limbs(rider, rider_model, seat, Ramp::On, is_sudden);
        has_changed.then_some(seconds)
    }

    fn start_transition(
        &self,
        rider: RiderId,
        rider_model: &RiderModel,
        transition: &Transition,
        clip: Option<Clip>,
    ) {
        let (route, elapsed) = (transition.route(), transition.elapsed);
        let clock = Rc::new(DrawnClock::starting_at(elapsed));
        self.announce(rider, None);
        self.announce(rider, clip.as_ref());

        let left = match route {
            Route::Enter { .. } => None,
            Route::Shuffle { from: seat, .. } | Route::Exit { seat } => Some(seat),
        };
        if let Some(seat) = left.filter(|_| *self.shown.borrow() == ShownPose::Nothing) {
            self.rest(rider_model, &rider_model.resting(rider, seat), 0.0, 0.0);
        }
        let load = |clip: &Clip| rider_model.load(self.stack(), clip, Some(clock.clone()));
        let played = clip.as_ref().filter(|_| rider_model.is_automatic);
        let load_move = || {
            let scene = || planning::move_scene(rider, rider_model, &transition.plan);
            let walked = (self.stack.get().zip(rider_model.rig.as_deref()))
                .filter(|_| route.kind() == Kind::Enter)
                .and_then(|(stack, rig)| stack.walked_bones(rig));
            let rider_model = RiderModel {
                walked,
                ..rider_model.clone()
            };
            let mut layer = MoveLayer::new(&transition.plan, &rider_model, scene)?;
            layer.clock = Some(clock.clone());
            Some(layer)
        };
        match transition_pose::choose(&transition.plan, played, load, load_move) {
            TransitionPose::Own {
                layer,
                blend_in,
                blend_out,
            } => {
                self.show(rider_model, Some(layer), blend_in, elapsed);
                self.shown.replace(ShownPose::Transition);
                self.blend_out.set(blend_out);
            }
            TransitionPose::OnFoot(seconds) => {
                self.show(rider_model, None, seconds, elapsed);
                self.shown.take();
            }
            TransitionPose::Seated(seconds) => {
                let resting = rider_model.resting(rider, route.seat());
                self.rest(rider_model, &resting, seconds, elapsed);
            }
        }

        let fades = Fades::of(&transition.plan);
        self.release_limbs(Ramp::Fading(clock.clone(), fades.let_go()));
        if route.kind() != Kind::Exit {
            self.hold_limbs(
                rider,
                rider_model,
                route.seat(),
                Ramp::Fading(clock.clone(), fades.take_hold()),
                elapsed > 0.0,
            );
        }
        let is_read = Rc::strong_count(&clock) > 1;
        drawn_clock::set(rider, is_read.then_some(clock));
    }

    /// Fades to the seated pose or the posture. False if it is showing already.
    fn rest(
        &self,
        rider_model: &RiderModel,
        resting: &Resting,
        seconds: f32,
        head_start: f32,
    ) -> bool {
        let clip = resting.clip.as_ref().filter(|_| rider_model.is_automatic);
        let before = self.shown.take();
        let mut pose = None;
        if let Some(clip) = clip {
            let (entry, animation) = (&clip.chosen.entry, &clip.reading.clip);
            (self.shown).replace(ShownPose::Seated(
                entry.instance_id(),
                animation.instance_id(),
            ));
            if *self.shown.borrow() == before {
                return false;
            }
            pose = rider_model.load(self.stack(), clip, None);
        }
        if pose.is_none() {
            let posture = (resting.posture.zip(rider_model.rig.as_ref()))
                .and_then(|(posture, rig)| solved_postures::shared(posture, rig));
            self.shown.replace(ShownPose::Posture(posture.clone()));
            if *self.shown.borrow() == before {
                return false;
            }
            pose = posture.map(StackLayer::Posture);
        }
        self.show(rider_model, pose, seconds, head_start);
        self.blend_out
            .set(clip.map_or(DEFAULT_BLEND, |clip| clip.reading.timing.blend_out));
        true
    }

    fn show(
        &self,
        rider_model: &RiderModel,
        pose: Option<StackLayer>,
        seconds: f32,
        head_start: f32,
    ) {
        if let Some(component) = rider_model.component.get().filter(|_| pose.is_some()) {
            self.stack().attach(&component, &rider_model.body);
        }
        self.fade_to(pose, seconds, head_start);
    }

    fn fade_to(&self, pose: Option<StackLayer>, seconds: f32, head_start: f32) {
        if let Some(stack) = self.stack.get() {
            stack.fade_to(pose, seconds, head_start);
        }
    }

    /// Queues `clip_stopped` and `clip_started`, if this is another entry than the active one.
    fn announce(&self, rider: RiderId, clip: Option<&Clip>) {
        let entry = clip.map_or_else(Variant::nil, |clip| clip.chosen.entry.to_variant());
        let previous = self.active_entry.replace(entry.clone());
        if previous == entry {
            return;
        }
        let source = registry::read(|nodes| nodes.riders.get(rider)?.component.id());
        for (signal, entry) in [("clip_stopped", previous), ("clip_started", entry)] {
            if !entry.is_nil() {
                signals::push(source, signal, [value(entry)]);
            }
        }
    }

    /// Goes by the seat and not by its property, so the layer that was linked is the one unlinked.
    fn sync_layer(&self, rider: RiderId) {
        let occupied = read_world(|world| world.state(rider).occupied());
        let wanted = occupied.and_then(|seat| Some((seat, self.rider_model(rider)?.body.skeleton)));
        if self.layer.borrow().as_ref().map(|(place, _)| *place) == wanted {
            return;
        }
        if let Some((_, Some(old))) = self.layer.replace(wanted.map(|place| (place, None))) {
            old.unlink(DEFAULT_BLEND.into());
        }
        let Some(layer) = wanted.and_then(Self::link) else {
            return;
        };
        // The layer's own script may have moved the rider on.
        if let Some((place, slot @ None)) = &mut *self.layer.borrow_mut()
            && Some(*place) == wanted
        {
            *slot = Some(Box::new(layer));
        }
    }

    fn link((seat, skeleton): LayerPlace) -> Option<LinkedLayer> {
        let node = registry::seat_node(seat)?;
        let scene = node.bind().anim_layer.clone()?;
        let skeleton = skeleton.get()?;
        LinkedLayer::link(&skeleton, &scene, Stage::SeatLayer, DEFAULT_BLEND.into())
            .inspect_err(|problem| report::warn_once(&node, format!("anim_layer {problem}")))
            .ok()
    }
}
