//! Crossfades a rider's clips and postures over the game's own animation.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::{AnimationMixer, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{SolvedPosture, Span};
use ride_and_wield_core::pose::{BonePose, Rig};

use super::drawn_clock::DrawnClock;
use super::mixer_pause::MixerPause;
use super::move_layer::MoveLayer;
use super::reading::Reading;
use super::walk_layer::WalkLayer;
use crate::engine::node_ref::NodeRef;
use crate::pose::body::Body;
use crate::pose::clip_fitting::{ClipProblem, Playback};
use crate::pose::clip_player::ClipPlayer;
use crate::pose::clip_pool::ClipPool;
use crate::pose::order::Stage;
use crate::pose::poser::Poser;
use crate::pose::{ClipStack, PoseSource, Skipped, Step};

/// A skeleton that is not being processed takes no changes, so only the latest few wait for it.
const MAX_WAITING: usize = 4;
/// A clip that starts at most this late, in seconds, as a client's does, still calls its first keys.
const MAX_CATCH_UP: f32 = 0.25;

pub enum StackLayer {
    Clip {
        player: Box<ClipPlayer>,
        span: Span,
        /// Seconds since the clip started.
        elapsed: f64,
        /// The transition's clock. Without one, the clip keeps its own time.
        clock: Option<Rc<DrawnClock>>,
        /// The clip fades out by itself over this many seconds before its end.
        last_fade: Option<f32>,
    },
    Posture(Rc<SolvedPosture>),
    Move(Box<MoveLayer>),
    Walk(Box<WalkLayer>),
}

/// What a rider's layers are blended onto in one frame.
pub struct RiderFrame {
    component: NodeRef<Node>,
    skeleton: NodeRef<Skeleton3D>,
    delta: f64,
    /// False when only time passes.
    is_posed: bool,
}

impl StackLayer {
    /// If the layer should now fade out by itself, the seconds that this takes.
    fn due_fade(&self) -> Option<f32> {
        match *self {
            Self::Clip {
                span,
                elapsed,
                last_fade: Some(seconds),
                ..
            } => (elapsed as f32 + seconds >= span.duration()).then_some(seconds),
            Self::Move(ref layer) => layer.has_rolled().then_some(0.0),
            _ => None,
        }
    }

    /// A posture turns every limb that the rig has.
    fn turns(&self, bone: usize) -> bool {
        match self {
            Self::Clip { player, .. } => player.turns(bone),
            Self::Posture(_) => true,
            Self::Move(_) | Self::Walk(_) => false,
        }
    }

    /// A transition's clip may be dropped before its last tick has been drawn.
    fn call_last_keys(&mut self) {
        if let Self::Clip {
            player,
            span,
            clock: Some(clock),
            ..
        } = self
        {
            player.call_until(span.clip_time_at(clock.latest().into()));
        }
    }
}

impl PoseSource for StackLayer {
    type Target<'a> = RiderFrame;

    fn player(&mut self) -> Option<&mut ClipPlayer> {
        match self {
            Self::Clip { player, .. } => Some(player),
            Self::Walk(layer) => layer.player(),
            Self::Posture(_) | Self::Move(_) => None,
        }
    }

    fn blend_onto(&mut self, frame: &mut RiderFrame, weight: f32) {
        if let Self::Walk(layer) = self {
            return layer.blend(frame.component, frame.delta as f32, weight, frame.is_posed);
        }
        let mut time = 0.0;
        if let Self::Clip { elapsed, clock, .. } = self {
            let drawn = |clock: &Rc<DrawnClock>| Some(clock.drawn(&*frame.component.get()?).into());
            *elapsed = (clock.as_ref().and_then(drawn)).unwrap_or(*elapsed + frame.delta);
            time = *elapsed;
        } else if let Self::Move(layer) = self {
            time = layer.advance(frame.component, frame.delta as f32).into();
        }
        if frame.is_posed {
            self.blend_at(frame.component, frame.skeleton, time, weight);
        } else if let Self::Clip { player, span, .. } = self {
            player.play_effects(frame.component, span.clip_time_at(time), weight);
        }
    }
}

impl StackLayer {
    /// Blends the pose that the layer has `seconds` after its start over the skeleton's.
    pub fn blend_at(
        &mut self,
        component: NodeRef<Node>,
        skeleton: NodeRef<Skeleton3D>,
        seconds: f64,
        weight: f32,
    ) {
        match self {
            Self::Clip { player, span, .. } => {
                player.apply(component, span.clip_time_at(seconds), weight)
            }
            Self::Posture(posture) => skeleton.blend_posture(posture, weight),
            Self::Move(layer) => layer.blend_at(skeleton, seconds as f32, weight),
            Self::Walk(layer) => layer.blend(component, 0.0, weight, true),
        }
    }
}

struct Change {
    to: Option<StackLayer>,
    seconds: f32,
    /// How much of the fade has already gone by.
    head_start: f32,
}

/// A rider's clips and postures. Its poser runs only while there is a pose to show.
#[derive(Default)]
pub struct PoseStack {
    /// The parent of the private trees, so that they outlast the poser from one ride to the next.
    component: Cell<NodeRef<Node>>,
    skeleton: Cell<NodeRef<Skeleton3D>>,
    /// The skeleton's bone count at `attach`. The layers are dropped if it falls below this.
    bone_count: Cell<u32>,
    stage: Stage,
    poser: RefCell<Poser>,
    /// A clip's tracks can run user code that changes the ride, so changes wait for the next frame.
    waiting: RefCell<Vec<Change>>,
    layers: RefCell<ClipStack<StackLayer>>,
    /// The layers were made for another skeleton.
    is_outdated: Cell<bool>,
    pool: ClipPool,
    has_automatic_detail: Cell<bool>,
    mixer_pause: RefCell<Option<Box<MixerPause>>>,
}

impl PoseStack {
    pub fn at(stage: Stage) -> Self {
        Self {
            stage,
            ..Self::default()
        }
    }

    pub fn load(
        &self,
        body: &Body,
        reading: &Reading,
        playback: &Playback,
        clock: Option<Rc<DrawnClock>>,
    ) -> Result<StackLayer, ClipProblem> {
        let (mut player, span) = (
            self.pool.load(body, &reading.clip, playback)?,
            reading.timing.span,
        );
        let head_start = clock.as_ref().map(|clock| clock.latest());
        let missed = head_start.filter(|seconds| *seconds > MAX_CATCH_UP);
        player.skip_calls_before(span.clip_time_at(missed.unwrap_or(0.0).into()));
        Ok(StackLayer::Clip {
            player: Box::new(player),
            span,
            elapsed: 0.0,
            clock,
            last_fade: None,
        })
    }

    /// Makes sure that the stack runs on this body. Call it before fading a pose in.
    pub fn attach(self: &Rc<Self>, component: &Gd<Node>, body: &Body) {
        self.component.set(NodeRef::to(component));
        let is_same_skeleton = self.skeleton.replace(body.skeleton) == body.skeleton;
        self.bone_count.set(body.skeleton.bone_count() as u32);
        if !is_same_skeleton {
            self.waiting.take();
            self.is_outdated.set(true);
        }
        if is_same_skeleton && self.poser.borrow().node().is_some() {
            return;
        }
        self.poser.replace(match body.skeleton.get() {
            Some(skeleton) => Poser::on_skeleton(&skeleton, self.stage, self.clone()),
            None => Poser::under(component, self.clone()),
        });
        self.set_automatic_detail(self.has_automatic_detail.get());
    }

    pub fn set_automatic_detail(&self, is_automatic: bool) {
        self.has_automatic_detail.set(is_automatic);
        self.poser.borrow_mut().set_automatic(is_automatic);
    }

    /// Has the mixer stopped while one pose covers the rig. With `None`, it runs.
    pub fn pause_beneath(&self, mixer: Option<NodeRef<AnimationMixer>>, rig: Option<&Rig>) {
        let mut pause = self.mixer_pause.borrow_mut();
        if pause.as_ref().map(|pause| pause.mixer()) != mixer {
            *pause = mixer.map(|mixer| Box::new(MixerPause::new(mixer, rig)));
        }
    }

    fn resume_mixer(&self) {
        if let Some(pause) = &mut *self.mixer_pause.borrow_mut() {
            pause.resume();
        }
    }

    /// Queues a fade to a pose or, with `None`, back to the game's own animation.
    pub fn fade_to(&self, to: Option<StackLayer>, seconds: f32, head_start: f32) {
        if self.poser.borrow().is_unset() {
            return;
        }
        self.resume_mixer();
        let mut waiting = self.waiting.borrow_mut();
        if waiting.len() == MAX_WAITING {
            waiting.remove(0);
        }
        waiting.push(Change {
            to,
            seconds,
            head_start,
        });
    }

    /// Every bone's local pose, if the addon's own steps show.
    pub fn walked_bones(&self, rig: &Rig) -> Option<Vec<BonePose>> {
        match self.layers.try_borrow_mut().ok()?.playing()? {
            StackLayer::Walk(layer) if !self.is_outdated.get() => layer.bones(rig),
            _ => None,
        }
    }

    /// Stops at once. Node properties are restored when the poser is freed.
    pub fn detach(&self) {
        self.resume_mixer();
        self.poser.take();
    }

    /// Keeps a clip's tree for the next clip. May run user code.
    pub fn recycle(&self, mut pose: StackLayer) {
        if let Some(player) = pose.player() {
            self.pool.recycle(player);
        }
    }
}

impl Step for PoseStack {
    fn run(&self, _: NodeRef<Node>, delta: f64) {
        self.step(delta, true);
    }

    fn skip(&self, _: NodeRef<Node>, delta: f64, _: Skipped) {
        self.step(delta, false);
    }
}

impl PoseStack {
    fn step(&self, delta: f64, is_posed: bool) {
        let component = self.component.get();
        let (Ok(mut layers), true) = (self.layers.try_borrow_mut(), component.is_alive()) else {
            return;
        };
        let skeleton = self.skeleton.get();
        if skeleton.bone_count() < self.bone_count.get() as usize {
            self.waiting.take();
            self.is_outdated.set(true);
        }
        if self.is_outdated.take() {
            layers.clear();
        }
        layers.lift();
        // The list is taken, not drained, so that a seated rider keeps no memory for it.
        for change in self.waiting.take() {
            if let Some(replaced) = layers.playing() {
                replaced.call_last_keys();
            }
            if change.to.is_none()
                && let Some(StackLayer::Move(layer)) = layers.playing()
                && layer.rolls_on()
            {
                continue;
            }
            match change.to {
                Some(pose) => layers.fade_in(pose, change.seconds),
                None => layers.fade_out(change.seconds),
            }
            layers.advance(change.head_start, &self.pool);
        }
        if let Some(seconds) = layers.playing().and_then(|layer| layer.due_fade()) {
            layers.fade_out(seconds);
        }
        layers.advance(delta as f32, &self.pool);
        layers.blend_onto(&mut RiderFrame {
            component,
            skeleton,
            delta,
            is_posed,
        });
        if let Some(pause) = &mut *self.mixer_pause.borrow_mut()
            && let Some(layer) = layers.steady().filter(|_| self.waiting.borrow().is_empty())
        {
            pause.step(delta as f32, |bone| layer.turns(bone));
        }
        if layers.is_empty() && self.waiting.borrow().is_empty() {
            self.detach();
        }
    }
}
