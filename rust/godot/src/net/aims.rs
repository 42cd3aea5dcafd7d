//! The aim and `pose_weight`, which may change in every frame: sampling this peer's, and smoothing the others'.

use std::rc::{Rc, Weak};

use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::net::{AimSample, Change, Edit, Handle, Smoothed, is_sample_due};

use super::presentation::{self, PRESENTERS, with_presenter};
use super::session::Report;
use super::{items, report, with_net};
use crate::item::control::HeldItem;

#[derive(Default)]
pub struct Watch {
    held: Weak<HeldItem>,
    /// `None` until the aim has been looked at in this session.
    sampled: Option<AimSample>,
    pitch: Option<Smoothed>,
    yaw: Option<Smoothed>,
    weight: Option<Smoothed>,
    /// As of the last frame, so that a script's change can be told from the smoothing's.
    last_weight: f32,
    is_weight_unsent: bool,
    next_weight_at: f64,
    now: f64,
}

fn change(id: i64, work: impl FnOnce(&mut Watch)) {
    with_presenter(id, |presenter| work(&mut presenter.watch));
}

/// The controlling peer's own aim always stands.
pub fn take_aim(id: i64, sample: AimSample) {
    if items::component(id).is_some_and(|component| !component.bind().is_controlled_here()) {
        let (pitch, yaw) = sample.pitch_and_yaw();
        change(id, |watch| {
            (watch.pitch, watch.yaw) = (Some(Smoothed::to(pitch)), Some(Smoothed::to(yaw)))
        });
    }
}

/// A change of this peer's that has yet to be sent is newer.
pub fn take_weight(id: i64, weight: u8) {
    let smoothing = Smoothed::to(f32::from(weight) / 255.0);
    change(id, |watch| {
        watch.weight = (!watch.is_weight_unsent).then_some(smoothing)
    });
}

/// The weight that the character has, or is gliding to.
pub fn weight_of(id: i64, held: &HeldItem) -> u8 {
    let smoothing = with_presenter(id, |presenter| presenter.watch.weight).flatten();
    (smoothing.map_or(held.pose_weight(), |smoothing| smoothing.target) * 255.0).round() as u8
}

/// A character at rest costs no call into the engine.
pub fn end_frame(seconds: f32) {
    let (mut aims, mut weights) = (Vec::new(), Vec::new());
    for id in with_net(|net| std::mem::take(&mut net.admitted_items)) {
        change(id, |watch| watch.sampled = None);
    }
    PRESENTERS.with_borrow_mut(|presenters| {
        for (&id, presenter) in presenters {
            let watch = &mut presenter.watch;
            if let Some(held) = watch.held.upgrade() {
                aims.extend(watch.step_aim(&held, seconds).map(|sample| (id, sample)));
                weights.extend(watch.step_weight(&held, seconds).then_some((id, held)));
            }
        }
    });
    for (id, sample) in aims {
        if items::component(id).is_some_and(|component| component.bind().is_controlled_here()) {
            let handle = Handle::Item(id);
            report(handle, |_| {
                Some(Report::Change(Change::Aim(handle, sample)))
            });
        }
    }
    for (id, held) in weights {
        if let Some(component) = held.component() {
            presentation::send_edit(&component, || Edit::Weight(weight_of(id, &held)));
        }
    }
}

impl Watch {
    pub fn of(held: &Rc<HeldItem>) -> Self {
        Self {
            held: Rc::downgrade(held),
            last_weight: held.pose_weight(),
            ..Self::default()
        }
    }

    /// Returns the aim if something on this peer has changed it.
    fn step_aim(&mut self, held: &HeldItem, seconds: f32) -> Option<AimSample> {
        let is_gliding = self.pitch.is_some();
        if is_gliding {
            held.set_aim(Aim {
                pitch: Smoothed::step(&mut self.pitch, held.aim().pitch, seconds),
                yaw: Smoothed::step(&mut self.yaw, held.aim().yaw, seconds),
            });
        }
        let sample = AimSample::new(held.aim().pitch, held.aim().yaw);
        (self.sampled.replace(sample) != Some(sample) && !is_gliding).then_some(sample)
    }

    /// Returns whether a script's change is to be sent now.
    fn step_weight(&mut self, held: &HeldItem, seconds: f32) -> bool {
        let mut weight = held.pose_weight();
        if weight != self.last_weight {
            (self.weight, self.is_weight_unsent) = (None, true);
        } else if self.weight.is_some() {
            weight = Smoothed::step(&mut self.weight, weight, seconds).clamp(0.0, 1.0);
            held.set_pose_weight(weight);
        }
        self.last_weight = weight;
        self.now += f64::from(seconds);
        let is_due = self.is_weight_unsent && is_sample_due(&mut self.next_weight_at, self.now);
        self.is_weight_unsent &= !is_due;
        is_due
    }
}
