//! Runs one step of a character's pose as often as its detail asks.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::pose::Detail;

use super::character::Character;
use super::layout::Layout;
use crate::engine::bone_channel::{ClipValues, Moving, Value};
use crate::engine::node_ref::NodeRef;
use crate::pose::poser_nodes::{self, Skipped, Step};

thread_local! {
    /// The body and the fingers before a step, and the body after it. Each use takes them out,
    /// since a step may run game code.
    static VALUES: Cell<[Vec<Value>; 3]> = Cell::default();
}

pub struct Gate {
    character: Rc<Character>,
    step: Rc<dyn Step>,
    modifier: NodeRef<SkeletonModifier3D>,
    skeleton: NodeRef<Skeleton3D>,
    layout: Rc<Layout>,
    /// What the step last changed. A skeleton forgets what its modifiers did, so the frames between
    /// two poses write this again.
    changes: RefCell<Vec<(usize, Value)>>,
    can_repeat: Cell<bool>,
}

impl Gate {
    /// Takes the place of the modifier's step, until `remove`.
    pub fn insert(modifier: &Gd<SkeletonModifier3D>) -> Option<Weak<Self>> {
        let skeleton: Gd<Skeleton3D> = modifier.get_parent()?.try_cast().ok()?;
        let step = poser_nodes::step_of(modifier.instance_id())?;
        let layout = Layout::of(&skeleton);
        let gate = Rc::new(Self {
            character: Character::of(&skeleton, &layout),
            step,
            modifier: NodeRef::to(modifier),
            skeleton: NodeRef::to(&skeleton),
            layout,
            changes: RefCell::default(),
            can_repeat: Cell::default(),
        });
        poser_nodes::replace_step(modifier.instance_id(), gate.clone());
        gate.character.add(&gate);
        Some(Rc::downgrade(&gate))
    }

    /// Gives the modifier its step back.
    pub fn remove(&self) {
        self.character.remove(self);
        self.can_repeat.set(false);
        if let Some(modifier) = self.modifier.id() {
            poser_nodes::replace_step(modifier, self.step.clone());
        }
        self.set_active(true);
    }

    /// Has an unseen character posed once, at the skeleton's next update.
    pub fn request_pose(&self) {
        if self.character.detail() == Detail::Unseen {
            self.character.request_pose();
        }
    }

    pub(super) fn set_active(&self, is_active: bool) {
        if let Some(mut modifier) = self.modifier.get() {
            modifier.set_active(is_active);
        }
    }

    /// The next run poses afresh.
    pub(super) fn expire(&self) {
        self.can_repeat.set(false);
    }

    /// For a frame in which the modifier is inactive.
    pub(super) fn pass_unseen(&self, delta: f64) {
        (self.step).skip(self.modifier.upcast(), delta, Skipped::Unseen);
    }

    /// Runs the step, keeps its changes, and leaves the fingers to the game's own animation.
    fn record(&self, host: NodeRef<Node>, delta: f64) {
        let (skeleton, layout) = (self.skeleton, &self.layout);
        let mut values = VALUES.take();
        values.iter_mut().for_each(Vec::clear);
        let [before, fingers, after] = &mut values;
        skeleton.read_channels(&layout.body, before);
        skeleton.read_channels(&layout.fingers, fingers);
        self.can_repeat.set(true);
        self.step.run(host, delta);
        skeleton.swap_channels(&layout.fingers, fingers);
        skeleton.read_channels(&layout.body, after);
        let all = layout.body.iter().zip(before.iter().zip(after.iter()));
        let changed = all.filter(|(_, (before, after))| before != after);
        let mut changes = self.changes.borrow_mut();
        changes.clear();
        changes.extend(changed.map(|((bone, _), (_, after))| (*bone, *after)));
        VALUES.set(values);
    }

    fn repeat(&self, host: NodeRef<Node>, delta: f64) {
        self.step.skip(host, delta, Skipped::Repeated);
        // The step may have ended its pose, and removed this gate.
        if self.can_repeat.get() {
            let values = ClipValues {
                still: &self.changes.borrow(),
                root_at_rest: &[],
                moving_channels: &[],
                moving: Moving::At(&[]),
            };
            self.skeleton.blend_clip(values, 1.0);
        }
    }
}

impl Step for Gate {
    fn run(&self, host: NodeRef<Node>, delta: f64) {
        let (detail, is_requested) = (self.character.detail(), self.character.answer_request());
        if is_requested || matches!(detail, Detail::Full | Detail::Unseen) {
            self.expire();
            // An unseen character's time passes in `pass_unseen`.
            let delta = if detail == Detail::Unseen { 0.0 } else { delta };
            self.step.run(host, delta);
        } else if self.can_repeat.get() {
            self.repeat(host, delta);
        } else {
            self.record(host, delta);
        }
    }
}
