//! One transition of the stand-in, planned by the game's own code and shown at any moment of it.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Fades, LimbFade, SET_OWNERS, Situation};
use ride_and_wield_core::mount::{Kind, Path, TransitionPlan, TransitionSpec};
use ride_and_wield_core::rigid::{Rigid, smoothstep};
use ride_and_wield_core::tag::{Tag, builtin};

use super::dry_run::{DryRun, Record};
use super::moves::Move;
use super::seat_hold::SeatHold;
use super::stand_in::StandIn;
use crate::editor::doors::Door;
use crate::editor::gizmo::sketch::{Sketch, shares};
use crate::editor::scene::{self, Mount};
use crate::mount::MountSeat3D;
use crate::mount::animation::move_layer::{MoveLayer, MoveScene};
use crate::mount::animation::planning;
use crate::mount::animation::pose_stack::{PoseStack, StackLayer};
use crate::mount::animation::reading::{self, Reading};
use crate::mount::animation::rider_model::{self, Clip, Resting};
use crate::mount::animation::transition_pose::{self, TransitionPose};
use crate::mount::query::{entry_points, move_site};
use crate::pose::PoseSource;

pub struct TransitionPreview {
    world_from_seat: Rigid,

    pub record: Record,
    /// Bottom first.
    layers: Vec<(StackLayer, Fade)>,
    holds: Vec<(SeatHold, LimbFade)>,
    door: Option<Door>,
    /// Says which clip or move plays, or that the rider slides.
    pub summary: String,
    pub problems: Vec<String>,
}

/// With the seconds that it takes, from the start of the transition.
#[derive(Clone, Copy)]
enum Fade {
    In(f32),
    Out(f32),
}

impl Fade {
    fn weight(self, time: f32) -> f32 {
        let share = |gone: f32, of: f32| if of > 0.0 { smoothstep(gone / of) } else { 1.0 };
        match self {
            Self::In(seconds) => share(time, seconds),
            Self::Out(seconds) => 1.0 - share(time, seconds),
        }
    }
}

/// Chooses and loads the stand-in's clips on one mount, and keeps what was wrong with them.
struct ClipLoader<'a> {
    rider: &'a StandIn,
    mount: &'a Mount,
    feet: Affine3A,
    problems: Vec<String>,
}

impl ClipLoader<'_> {
    fn clip(&mut self, seat: &Gd<MountSeat3D>, phase: &Tag, side: Option<Tag>) -> Option<Clip> {
        let (sets, context) =
            rider_model::sets_and_tags_of(&self.rider.component, &self.mount.component, seat);
        let role = Some(self.mount.role(seat));
        let chosen = sets.choose(&Situation {
            phase: phase.clone(),
            side,
            role,
            context,
        })?;
        let mut problems = Vec::new();
        let reading = reading::find_clip(&chosen.entry, &self.rider.rider_model.body)
            .map(|clip| Reading::new(&chosen.entry.bind(), clip, &mut problems));
        problems.extend(reading.as_ref().err().cloned());
        let label = chosen.entry.bind().label(chosen.key.entry.into());
        self.problems
            .extend(problems.iter().map(|problem| format!("{label}: {problem}")));
        Some(Clip {
            reading: reading.ok()?,
            chosen,
        })
    }

    /// A rider whose game plays its clips is shown playing them too.
    fn load(&mut self, clip: &Clip, looping: bool) -> Option<StackLayer> {
        let rider_model = &self.rider.rider_model;
        let playback = rider_model.playback(looping);
        let layer = PoseStack::default().load(&rider_model.body, &clip.reading, &playback, None);
        if let Err(problem) = &layer {
            let label = clip.chosen.entry.bind().label(clip.chosen.key.entry.into());
            self.problems.push(format!("{label}: the clip {problem}."));
        }
        layer.ok()
    }

    fn resting(&mut self, seat: &Gd<MountSeat3D>) -> (Gd<MountSeat3D>, Resting) {
        // `seated` has already kept what is wrong with this clip.
        let known = self.problems.len();
        let clip = self.clip(seat, &builtin::PHASE_SEATED, None);
        self.problems.truncate(known);
        let posture = self.rider.rider_model.posture_in(seat);
        (seat.clone(), Resting { clip, posture })
    }

    /// The seated pose, and where the feet then are in the seat's frame.
    fn seated(&mut self, seat: &Gd<MountSeat3D>) -> (Option<StackLayer>, Rigid) {
        let rider_model = &self.rider.rider_model;
        let clip = self.clip(seat, &builtin::PHASE_SEATED, None);
        let played = clip.as_ref().and_then(|clip| self.load(clip, true));
        let resting = Resting {
            clip: clip.filter(|_| played.is_some()),
            posture: rider_model
                .posture_in(seat)
                .filter(|_| rider_model.is_automatic),
        };
        let hips = (seat.bind().alignment == MountSeat3D::ALIGN_HIPS)
            .then(|| rider_model.resting_hips(&PoseStack::default(), &resting))
            .flatten()
            .map_or(Vec3::ZERO, |hips| {
                self.feet.inverse().transform_point3(hips)
            });
        let posture = || {
            resting
                .posture?
                .solve(rider_model.rig.as_deref()?)
                .map(|solved| StackLayer::Posture(solved.into()))
        };
        (played.or_else(posture), Rigid::at(-hips))
    }
}

impl TransitionPreview {
    /// `None` if the rider's or a seat's transform is not usable.
    pub fn plan(
        rider: &StandIn,
        mount: &Mount,
        seat: &Gd<MountSeat3D>,
        chosen: &Move,
    ) -> Option<Self> {
        let (kind, left, taken) = match chosen {
            Move::GetIn(_) => (Kind::Enter, None, Some(seat)),
            Move::GetOut(_) => (Kind::Exit, Some(seat), None),
            Move::ShuffleTo(other) => (Kind::Shuffle, Some(seat), Some(other)),
        };
        let carrier = taken.unwrap_or(seat);
        let world_from_seat = entry_points::seat_pose(carrier)?;
        let seat_from_world = world_from_seat.inverse();
        let feet = rider.rider_shape.present_feet()?;
        let mut loader = ClipLoader {
            rider,
            mount,
            feet,
            problems: Vec::new(),
        };
        let (old_pose, old_place) = left.map(|seat| loader.seated(seat)).unwrap_or_default();
        let (new_pose, new_place) = taken.map(|seat| loader.seated(seat)).unwrap_or_default();
        let dry_run = DryRun::new(kind)?;
        let route = dry_run.route;
        let spec = match chosen {
            Move::GetIn(entry_point) => TransitionSpec::new(
                route,
                Some(entry_point.tag.clone()),
                seat_from_world * entry_point.world_from_feet,
                new_place,
            ),
            Move::GetOut(entry_point) => {
                let spot = entry_point
                    .exit_pose(world_from_seat)
                    .upright(rider.rider_shape.up());
                TransitionSpec::new(
                    route,
                    Some(entry_point.tag.clone()),
                    old_place,
                    seat_from_world * spot,
                )
            }
            Move::ShuffleTo(_) => {
                let feet = entry_points::seat_pose(seat)? * old_place;
                TransitionSpec::shuffle(route, seat_from_world * feet, new_place)
            }
        };
        let mut clip = loader.clip(carrier, kind.phase_tag(), spec.entry_tag.clone());
        let entry = chosen
            .entry_point()
            .and_then(|entry_point| entry_point.node.get());
        let plan = planning::plan_for(
            &rider.component,
            &rider.rider_model,
            clip.as_mut(),
            spec,
            Some(feet),
            |spec| move_site::read(spec, &mount.actor, carrier, entry.clone()),
        );

        let fades = Fades::of(&plan);
        let summary = summary(clip.as_ref(), &plan);
        let performed = MoveLayer::new(&plan, &rider.rider_model, || {
            rider.stand();
            Some(MoveScene {
                seats: [left, taken].map(|seat| Some(loader.resting(seat?))),
                entry: entry.clone(),
                world_from_feet: rider.rider_shape.present_feet()?,
            })
        });
        let pose = transition_pose::choose(
            &plan,
            clip.as_ref(),
            |clip| loader.load(clip, false),
            || performed,
        );
        let (old_fade, top) = match pose {
            TransitionPose::Own {
                layer: layer @ StackLayer::Move(_),
                ..
            } => (Fade::Out(0.0), Some((layer, Fade::In(0.0)))),
            TransitionPose::Own {
                layer, blend_in, ..
            } => (Fade::In(0.0), Some((layer, Fade::In(blend_in)))),
            TransitionPose::Seated(seconds) => (
                Fade::In(0.0),
                new_pose.map(|pose| (pose, Fade::In(seconds))),
            ),
            TransitionPose::OnFoot(seconds) => (Fade::Out(seconds), None),
        };
        let holds = [(left, fades.let_go()), (taken, fades.take_hold())];
        Some(Self {
            world_from_seat,
            record: dry_run.run(plan)?,
            layers: old_pose
                .map(|pose| (pose, old_fade))
                .into_iter()
                .chain(top)
                .collect(),
            holds: holds
                .into_iter()
                .filter_map(|(seat, fade)| Some((SeatHold::of(seat?, rider)?, fade)))
                .collect(),
            door: chosen
                .entry_point()
                .and_then(|entry_point| Door::of(&entry_point.node.get()?)),
            summary,
            problems: loader.problems,
        })
    }

    pub fn duration(&self) -> f32 {
        self.record.transition.plan.timeline.duration()
    }

    /// The way that the feet go.
    pub fn trail(&mut self) -> Sketch {
        let (mut sketch, duration) = (Sketch::default(), self.duration());
        let points = shares(64).map(|share| self.feet_at(share * duration).position);
        sketch.path(points, false, Color::WHITE);
        sketch
    }

    pub fn show(&mut self, rider: &StandIn, time: f32) {
        for (pose, _) in self.layers.iter_mut().rev() {
            if let Some(player) = pose.player() {
                player.lift();
            }
        }
        rider.stand();
        rider.rider_shape.placement(self.feet_at(time)).apply();
        let skeleton = rider.rider_model.body.skeleton.in_tree();
        for (pose, fade) in &mut self.layers {
            let model = &rider.rider_model;
            pose.blend_at(
                model.component,
                model.body.skeleton,
                time.into(),
                fade.weight(time),
            );
        }
        if let Some((skeleton, rig)) = skeleton.zip(rider.rider_model.rig.as_deref()) {
            for (hold, fade) in &self.holds {
                hold.show(&skeleton, rig, smoothstep(fade.strength(time)));
            }
        }
        if let Some(door) = &self.door {
            door.show(self.record.door_amount(time, door.swing_time));
        }
    }

    fn feet_at(&mut self, time: f32) -> Rigid {
        self.record.transition.elapsed = time;
        self.world_from_seat * self.record.transition.seat_from_feet()
    }
}

impl Drop for TransitionPreview {
    fn drop(&mut self) {
        self.door.iter().for_each(|door| door.show(0.0));
    }
}

fn summary(clip: Option<&Clip>, plan: &TransitionPlan) -> String {
    if let Path::Move(moving) = &plan.path {
        return format!(
            "No clip for this transition, so the rider plays a move: {}.",
            moving.name()
        );
    }
    let Some(Clip { chosen, .. }) = clip else {
        return "No clip for this transition, so the rider slides.".into();
    };
    let owner = SET_OWNERS.get(usize::from(chosen.key.set)).unwrap_or(&"");
    let title = scene::entry_title(&chosen.entry).map(|title| format!(" ({title})"));
    format!(
        "Plays entry {}{} of the {owner}'s animation set.",
        chosen.key.entry,
        title.unwrap_or_default()
    )
}
