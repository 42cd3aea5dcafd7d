//! How a ride looks: what moves the rider in a transition, and what poses it.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::Curve;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Course, Situation, Warp};
use ride_and_wield_core::mount::{
    Kind, Phase, RiderId, Route, SeatId, Slide, Timeline, Transition,
};
use ride_and_wield_core::rigid::{Rigid, smoothstep};
use ride_and_wield_core::tag::{Tag, TagSet};

use super::prepare;
use super::rider_animation::RiderAnimation;
use super::rider_model::{self, Clip, RiderModel};
use crate::engine::report;
use crate::mount::control::transition::ServerTiming;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::ride::{rides, smoothing};
use crate::mount::state::{registry, with};
use crate::mount::{MountSeat3D, RiderComponent};

/// A transition that is about to start. Places are of the rider's feet, in the frame of the route's seat.
#[derive(Clone)]
pub struct TransitionSpec {
    pub route: Route,
    /// The side by which the rider gets in or out, or towards which it shuffles.
    pub entry_tag: Option<Tag>,
    pub request_tags: TagSet,
    /// Where the rider is now.
    pub start: Rigid,
    /// The entry point on a get-in, and otherwise the seat that is being left.
    pub from: Rigid,
    /// The exit spot on a get-out, and otherwise the seat.
    pub to: Rigid,
    /// The server's clip and duration win over this peer's own choice.
    pub server_timing: Option<ServerTiming>,
}

pub enum Motion {
    Slide {
        slide: Slide,
        easing: Option<Gd<Curve>>,
    },
    Clip {
        warp: Warp,
        course: Course,
        /// Seconds that the clip takes here. The server's may differ, so it is played by progress.
        duration: f32,
    },
}

impl Motion {
    /// Runs while the runtime is borrowed, so it must not reach user code.
    pub fn seat_from_feet(&self, transition: &Transition) -> Rigid {
        match self {
            Self::Clip {
                warp,
                course,
                duration,
            } => warp.seat_from_feet(course, transition.progress() * duration),
            Self::Slide { slide, easing } => {
                let progress = transition.progress();
                let curved = easing
                    .as_ref()
                    .map(|curve| curve.sample(progress))
                    .filter(|eased| eased.is_finite());
                slide.seat_from_feet(progress, curved.unwrap_or_else(|| smoothstep(progress)))
            }
        }
    }
}

/// Decides how the trip is played. The caller stretches the timeline to a dictated duration.
pub fn plan(component: &Gd<RiderComponent>, spec: &TransitionSpec) -> (Timeline, Motion) {
    let by_clip = |rider| {
        let animation = animation(rider)?;
        let rider_model = animation.rider_model(rider)?;
        let mut clip = choose_clip(rider, &rider_model, spec);
        let plan = clip
            .as_mut()
            .map(|clip| plan_clip(&rider_model, clip, spec, present_feet(rider)));
        animation.plan(spec.route, clip);
        plan
    };
    registry::rider_id(component)
        .and_then(by_clip)
        .unwrap_or_else(|| plan_slide(component, spec))
}

fn choose_clip(rider: RiderId, rider_model: &RiderModel, spec: &TransitionSpec) -> Option<Clip> {
    let seat = spec.route.seat();
    let (sets, mut context) = rider_model::sets_and_tags(rider, seat)?;
    context.extend(spec.request_tags.iter().cloned());
    rider_model.read(match spec.server_timing {
        Some(server_timing) => sets.look_up(server_timing.clip?)?,
        None => sets.choose(&Situation {
            phase: spec.route.kind().phase_tag().clone(),
            side: spec.entry_tag.clone(),
            role: with(|runtime| runtime.world.role(seat).cloned()),
            context,
        })?,
    })
}

/// `world_from_feet` is where the figure stands now. Without it the clip has no root motion.
pub fn plan_clip(
    rider_model: &RiderModel,
    clip: &mut Clip,
    spec: &TransitionSpec,
    world_from_feet: Option<Affine3A>,
) -> (Timeline, Motion) {
    let (kind, key, reading) = (spec.route.kind(), clip.chosen.key, &mut clip.reading);
    let length = reading.span.duration();
    let timeline = Timeline::clip(
        kind,
        key,
        length,
        &reading.notifies,
        reading.attach_fraction,
    );
    let (crossing, duration) = (timeline.crossing_time(), timeline.duration());
    let motion = world_from_feet
        .map(|feet| rider_model.root_motion(reading, feet))
        .unwrap_or_default();
    let (entry, seat, deadline) = match kind {
        Kind::Exit => (spec.to, spec.from, crossing),
        Kind::Enter | Kind::Shuffle => (spec.from, spec.to, duration),
    };
    let warp = match &reading.warp_windows {
        Some(windows) => Warp::new(kind, motion, windows, reading.blend_in, deadline),
        None => Warp::as_authored(kind, motion, crossing),
    };
    if let Some(server_timing) = spec
        .server_timing
        .filter(|server_timing| server_timing.duration > 0.0)
    {
        reading.span.rate *= duration / server_timing.duration;
    }
    let course = Course {
        start: spec.start,
        entry,
        seat,
    };
    (
        timeline,
        Motion::Clip {
            warp,
            course,
            duration,
        },
    )
}

fn present_feet(rider: RiderId) -> Option<Affine3A> {
    RiderShape::of(rider).ok()?.present_feet()
}

pub fn plan_slide(component: &Gd<RiderComponent>, spec: &TransitionSpec) -> (Timeline, Motion) {
    let (duration, arc_height, easing, turns) = {
        let settings = component.bind();
        let easing = settings
            .slide_easing
            .clone()
            .filter(|curve| curve.get_point_count() > 0);
        (
            settings.slide_duration as f32,
            settings.slide_arc_height as f32,
            easing,
            settings.slide_interpolate_rotation,
        )
    };
    let is_timed = duration.is_finite() && duration > 0.0;
    if !is_timed && spec.server_timing.is_none() {
        report::warn_once(component, crate::mount::query::setup::BAD_SLIDE_DURATION);
    }
    if !arc_height.is_finite() {
        report::warn_once(
            component,
            "`slide_arc_height` is not finite, so the slide is straight. Set it to a height in metres.",
        );
    }
    let arc_height = if arc_height.is_finite() {
        arc_height
    } else {
        0.0
    };
    let slide = Slide {
        start: spec.start,
        from: spec.from,
        to: spec.to,
        arc_height,
        turns,
    };
    let duration = spec
        .server_timing
        .map_or(duration, |server_timing| server_timing.duration);
    (
        Timeline::slide(spec.route.kind(), duration),
        Motion::Slide { slide, easing },
    )
}

/// Where a seated rider's feet are in the seat's frame.
pub fn seated_offset(rider: RiderId, seat: SeatId) -> Rigid {
    let hips = || {
        let node = registry::seat_node(seat)?;
        (node.bind().alignment == MountSeat3D::ALIGN_HIPS).then_some(())?;
        let animation = animation(rider)?;
        let rider_model = animation.rider_model(rider)?;
        let hips =
            rider_model.resting_hips(animation.stack(), &rider_model.resting(rider, seat))?;
        let feet_from_world = present_feet(rider)?.inverse();
        Some(feet_from_world.transform_point3(hips)).filter(|hips| hips.is_finite())
    };
    hips().map_or(Rigid::IDENTITY, |hips| Rigid::at(-hips))
}

/// Detects the rider's rig, and has clips prepared for it, ahead of its first ride.
pub fn detect_rig(rider: RiderId) {
    let rig = RiderModel::find(rider).and_then(|rider_model| rider_model.rig);
    rig.iter().for_each(prepare::add_rig);
    with(|runtime| {
        if let Some(nodes) = runtime.nodes.riders.get_mut(rider) {
            nodes.rig = rig;
        }
    });
}

/// The rider's phase or seat has changed.
pub fn sync(rider: RiderId) {
    if let Some(animation) = animation(rider) {
        animation.sync(rider);
    }
}

/// A tag or a setting that the rider's pose depends on has changed.
pub fn refresh(rider: RiderId) {
    if with(|runtime| runtime.world.state(rider).phase()) != Phase::None {
        let fade = animation(rider).and_then(|animation| animation.sync(rider));
        realign(rider, fade);
        crate::seat_items::sync(rider);
    }
}

/// Keeps a seated rider's hips on the marker while another pose fades in over `fade` seconds.
fn realign(rider: RiderId, fade: Option<f32>) -> Option<()> {
    let seat = with(|runtime| runtime.world.check_seated(rider)).ok()?;
    let wanted = seated_offset(rider, seat);
    let place = rides::with_ride(rider, |ride| ride.follower.seat_from_feet)?;
    let heading = smoothing::destination(rider).unwrap_or(place);
    if heading.position.distance(wanted.position) > 1e-3 {
        match fade.filter(|seconds| *seconds > 0.0) {
            Some(seconds) => smoothing::within_seat(rider, seat, (place, wanted), seconds),
            None => {
                smoothing::stop(rider);
                rides::sync(rider);
            }
        }
    }
    Some(())
}

/// The rider is leaving the runtime.
pub fn forget(rider: RiderId) {
    with(|runtime| runtime.drawn_clocks.remove(&rider));
    if let Some(animation) = with(|runtime| runtime.nodes.riders.get_mut(rider)?.animation.take()) {
        animation.stop();
    }
}

/// `None` for a rider who has never ridden.
pub fn animation_of(rider: RiderId) -> Option<Rc<RiderAnimation>> {
    with(|runtime| runtime.nodes.riders.get(rider)?.animation.clone())
}

fn animation(rider: RiderId) -> Option<Rc<RiderAnimation>> {
    with(|runtime| {
        let nodes = runtime.nodes.riders.get_mut(rider)?;
        Some(nodes.animation.get_or_insert_default().clone())
    })
}
