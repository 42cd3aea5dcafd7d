//! Prepares the clips of every animation set in the game for every kind of rider, one in each frame.
//!
//! Reading a clip's tracks is the slowest part of starting a transition, and grows with the clip.
//! A clip that is played before its turn comes is prepared then, with the same result.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use ride_and_wield_core::pose::Rig;

use super::rider_model::RiderModel;
use super::{reading, rigs, soft_load};
use crate::engine::WeakCache;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::animation_set::MountAnimationSet;
use crate::pose::clip_fitting;
use crate::pose::clip_player::ClipPlayer;
use crate::pose::prepared_clip::PreparedClip;

/// Each rig may need a copy of each clip, and some games give every character a rig of its own.
const MAX_RIGS: usize = 8;

thread_local! {
    static PREPARATION: RefCell<Preparation> = RefCell::default();
}

#[derive(Default)]
struct Preparation {
    prepared_sets: WeakCache<InstanceId, PreparedSet>,
    rigs: Vec<Weak<Rig>>,
    jobs: VecDeque<Job>,
}

/// One set's prepared clips, kept for as long as a node has the set.
pub struct PreparedSet {
    set: InstanceId,
    clips: RefCell<Vec<(Weak<Rig>, Rc<PreparedClip>)>>,
}

impl PreparedSet {
    fn keep(&self, rig: &Weak<Rig>, clip: Rc<PreparedClip>) {
        clip.is_kept_by_set.set(true);
        let mut clips = self.clips.borrow_mut();
        clips.retain(|(owner, kept)| {
            owner.strong_count() > 0 && !(owner.ptr_eq(rig) && Rc::ptr_eq(kept, &clip))
        });
        clips.push((rig.clone(), clip));
    }
}

struct Job {
    prepared_set: Weak<PreparedSet>,
    rig: Weak<Rig>,
    task: Task,
    next_entry: usize,
}

/// A task is done for all of a set's clips before the next.
#[derive(Clone, Copy, PartialEq)]
enum Task {
    Tracks,
    /// Evaluates the first poses, so that a transition's first frame needs no tree built as well.
    Opening,
}

impl Job {
    fn new(prepared_set: &Rc<PreparedSet>, rig: &Weak<Rig>) -> Self {
        Self {
            prepared_set: Rc::downgrade(prepared_set),
            rig: rig.clone(),
            task: Task::Tracks,
            next_entry: 0,
        }
    }

    /// Prepares one clip. `None` when there is nothing left to do.
    fn advance(mut self) -> Option<Self> {
        let (prepared_set, rig) = (self.prepared_set.upgrade()?, self.rig.upgrade()?);
        let set = Gd::<MountAnimationSet>::try_from_instance_id(prepared_set.set).ok()?;
        let mut entries = set.bind().filled_entries();
        let Some((index, entry)) = entries.find(|(index, _)| *index >= self.next_entry) else {
            (self.task == Task::Tracks).then_some(())?;
            (self.task, self.next_entry) = (Task::Opening, 0);
            return Some(self);
        };
        if !soft_load::is_loading(&entry.bind().animation_path) {
            self.next_entry = index + 1;
            if let Some(clip) = prepare(&entry, &model_with(&rig)?, self.task) {
                prepared_set.keep(&self.rig, clip);
            }
        }
        Some(self)
    }
}

pub fn prepared_set_of(set: &Gd<MountAnimationSet>) -> Rc<PreparedSet> {
    let set = set.instance_id();
    PREPARATION.with_borrow_mut(|preparation| {
        preparation.prepared_sets.get(&set).unwrap_or_else(|| {
            let clips = RefCell::default();
            let prepared_set = (preparation.prepared_sets).insert(set, PreparedSet { set, clips });
            let jobs = (preparation.rigs.iter()).map(|rig| Job::new(&prepared_set, rig));
            preparation.jobs.extend(jobs);
            prepared_set
        })
    })
}

/// Queues every set's clips for the rig of a rider who has become ready.
pub fn add_rig(rig: &Rc<Rig>) {
    let rig = Rc::downgrade(rig);
    PREPARATION.with_borrow_mut(|preparation| {
        let rigs = &mut preparation.rigs;
        rigs.retain(|known| known.strong_count() > 0);
        if rigs.len() < MAX_RIGS && !rigs.iter().any(|known| known.ptr_eq(&rig)) {
            let sets = preparation.prepared_sets.values();
            (preparation.jobs).extend(sets.iter().map(|set| Job::new(set, &rig)));
            rigs.push(rig);
        }
    });
}

/// Prepares the next clip that is waiting.
pub fn end_frame() {
    while let Some(job) = PREPARATION.with_borrow_mut(|preparation| preparation.jobs.pop_front()) {
        if let Some(job) = job.advance() {
            return PREPARATION.with_borrow_mut(|preparation| preparation.jobs.push_back(job));
        }
    }
}

fn model_with(rig: &Rc<Rig>) -> Option<RiderModel> {
    RiderModel::find(rigs::rider_with(rig)?)
}

/// Gives no warning, since a mount's clips need not fit every rider. Playing a clip reports its problems.
fn prepare(
    entry: &Gd<MountAnimationEntry>,
    rider_model: &RiderModel,
    task: Task,
) -> Option<Rc<PreparedClip>> {
    rider_model.is_automatic.then_some(())?;
    let clip = reading::find_clip(entry, &rider_model.body).ok()?;
    let playback = rider_model.playback(entry.bind().is_seated());
    let (prepared, _) = clip_fitting::prepare(&rider_model.body, &clip, &playback).ok()?;
    // A clip that has key poses moves only bones, so sampling it reaches no user code.
    let opening = prepared.key_poses_around(0.0);
    if task == Task::Opening && opening.is_some_and(|(first, ..)| first.values.get().is_none()) {
        let mut player = ClipPlayer::default();
        player.load(&rider_model.body, &clip, &playback).ok()?;
        player.skip_calls_before(f64::INFINITY);
        player.sample(rider_model.component, 0.0, 0.0, &mut []);
    }
    Some(prepared)
}
