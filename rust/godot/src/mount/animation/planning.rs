//! Decides how a transition plays, by a clip, a move or a slide, and where a seated rider's feet go.

use glam::Affine3A;
use godot::classes::Curve;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::Situation;
use ride_and_wield_core::mount::moves::Site;
use ride_and_wield_core::mount::{
    CurvePoint, Easing, EntryPointKey, Manner, RiderId, Route, SeatId, SlideSettings,
    TransitionPlan, TransitionSpec,
};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::builtin;

use super::move_layer::MoveScene;
use super::rider_model::{self, Clip, RiderModel};
use super::riders;
use crate::engine::report;
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::{entry_points, move_site, setup};
use crate::mount::ride::rides;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Also hands the chosen clip to the rider's animation, which plays it once the transition has begun.
pub fn plan(
    rider: RiderId,
    spec: TransitionSpec,
    entry_point: Option<EntryPointKey>,
) -> Option<TransitionPlan> {
    let (component, animation) = registry::rider_component(rider).zip(riders::get_or_add(rider))?;
    let rider_model = animation.rider_model(rider)?;
    let is_limp = spec.phase_tag() == &*builtin::PHASE_DISPLACED
        && read_world(|world| world.is_incapacitated(rider));
    let drag = read_world(|world| world.drag_at(spec.route.seat()).filter(|_| is_limp));
    if let Some((times, _)) = drag {
        animation.plan(spec.route, None);
        return Some(TransitionPlan::dragged(spec, times));
    }
    let mut clip = choose_clip(rider, &rider_model, &spec).filter(|_| !is_limp);
    let feet = clip.as_ref().and_then(|_| present_feet(rider));
    let site = |spec: &TransitionSpec| {
        let seat = spec.route.seat();
        let actor = registry::mount_actor(registry::mount_of(seat)?)?;
        move_site::read(
            spec,
            &actor,
            &registry::seat_node(seat)?,
            entry_node(entry_point),
        )
    };
    let plan = plan_for(&component, &rider_model, clip.as_mut(), spec, feet, site);
    animation.plan(plan.spec.route, clip);
    Some(plan)
}

/// Chooses the kind of path. It needs no registered rider, so the editor's preview calls it too.
///
/// `world_from_feet` is where the model stands now. Without it a clip has no root motion. `site`
/// is asked only for a move.
pub fn plan_for(
    component: &Gd<RiderComponent>,
    rider_model: &RiderModel,
    clip: Option<&mut Clip>,
    spec: TransitionSpec,
    world_from_feet: Option<Affine3A>,
    site: impl FnOnce(&TransitionSpec) -> Option<Site>,
) -> TransitionPlan {
    match clip {
        Some(Clip { chosen, reading }) => {
            let motion = world_from_feet.map(|feet| rider_model.root_motion(reading, feet));
            TransitionPlan::clip(
                spec,
                chosen.key,
                &mut reading.timing,
                motion.unwrap_or_default(),
            )
        }
        None => {
            // A slide cannot show a dive or a struggle.
            let is_moved = spec.manner != Manner::Usual || is_natural(component);
            match is_moved.then(|| site(&spec)).flatten() {
                Some(site) if spec.phase_tag() == &*builtin::PHASE_DISPLACED => {
                    plan_displaced(spec, site)
                }
                Some(site) => TransitionPlan::natural(spec, site, move_time_scale(component)),
                None => plan_slide(component, spec),
            }
        }
    }
}

/// The occupant keeps the newcomer's time. With no newcomer in sight, a client has the server's.
fn plan_displaced(spec: TransitionSpec, site: Site) -> TransitionPlan {
    let seat = spec.route.seat();
    let (newcomer, haul) = read_world(|world| (world.reserver(seat), world.haul_at(seat)));
    let time_scale = newcomer
        .and_then(registry::rider_component)
        .map_or(1.0, |it| move_time_scale(&it));
    TransitionPlan::displaced(
        spec,
        site,
        time_scale,
        haul.map_or(1.0, |(seconds, _)| seconds),
    )
}

fn is_natural(component: &Gd<RiderComponent>) -> bool {
    let style = component.bind().transition_style;
    if ![RiderComponent::STYLE_SLIDE, RiderComponent::STYLE_NATURAL].contains(&style) {
        report::warn_once(component, setup::BAD_STYLE);
    }
    style == RiderComponent::STYLE_NATURAL
}

fn move_time_scale(component: &Gd<RiderComponent>) -> f32 {
    let scale = component.bind().move_time_scale;
    if (0.01..=100.0).contains(&scale) {
        return scale as f32;
    }
    report::warn_once(component, setup::BAD_MOVE_TIME_SCALE);
    1.0
}

fn entry_node(key: Option<EntryPointKey>) -> Option<Gd<MountEntryPoint3D>> {
    entry_points::by_key(key?, 0.0)?.1.node.get()
}

pub(super) fn move_scene(
    rider: RiderId,
    rider_model: &RiderModel,
    plan: &TransitionPlan,
) -> Option<MoveScene> {
    let seats = match plan.spec.route {
        Route::Enter { seat } => [None, Some(seat)],
        Route::Exit { seat } => [Some(seat), None],
        Route::Shuffle { from, to } => [Some(from), Some(to)],
    };
    let restings = seats.map(|seat| Some((seat?, rider_model.resting(rider, seat?))));
    Some(MoveScene {
        seats: restings.map(|seat| {
            seat.and_then(|(seat, resting)| Some((registry::seat_node(seat)?, resting)))
        }),
        entry: entry_node(plan.entry_point),
        world_from_feet: present_feet(rider)?,
    })
}

fn choose_clip(rider: RiderId, rider_model: &RiderModel, spec: &TransitionSpec) -> Option<Clip> {
    let seat = spec.route.seat();
    let (sets, mut context) = rider_model::sets_and_tags(rider, seat)?;
    context.extend(spec.request_tags.iter().cloned());
    rider_model.read(match spec.server_timing {
        Some(server) => sets.look_up(server.clip?)?,
        None => sets.choose(&Situation {
            phase: spec.phase_tag().clone(),
            side: spec.entry_tag.clone(),
            role: read_world(|world| world.role(seat).cloned()),
            context,
        })?,
    })
}

fn plan_slide(component: &Gd<RiderComponent>, spec: TransitionSpec) -> TransitionPlan {
    let mut settings = slide_settings(&component.bind());
    let is_timed = settings.duration.is_finite() && settings.duration > 0.0;
    if !is_timed && spec.server_timing.is_none() {
        report::warn_once(component, setup::BAD_SLIDE_DURATION);
    }
    if !settings.arc_height.is_finite() {
        report::warn_once(component, setup::BAD_SLIDE_HEIGHT);
        settings.arc_height = 0.0;
    }
    TransitionPlan::slide(spec, settings)
}

fn slide_settings(rider: &RiderComponent) -> SlideSettings {
    SlideSettings {
        duration: rider.slide_duration as f32,
        arc_height: rider.slide_arc_height as f32,
        easing: rider
            .slide_easing
            .as_deref()
            .map(read_curve)
            .unwrap_or_default(),
        turns: rider.slide_interpolate_rotation,
    }
}

fn read_curve(curve: &Curve) -> Easing {
    let point = |index| {
        let Vector2 { x, y } = curve.get_point_position(index);
        CurvePoint {
            x,
            y,
            slope_in: curve.get_point_left_tangent(index),
            slope_out: curve.get_point_right_tangent(index),
        }
    };
    Easing((0..curve.get_point_count()).map(point).collect())
}

/// Where a seated rider's feet are in the seat's frame.
pub fn seated_offset(rider: RiderId, seat: SeatId) -> Rigid {
    let hips = || {
        let node = registry::seat_node(seat)?;
        (node.bind().alignment == MountSeat3D::ALIGN_HIPS).then_some(())?;
        let animation = riders::get_or_add(rider)?;
        let rider_model = animation.rider_model(rider)?;
        let hips =
            rider_model.resting_hips(animation.stack(), &rider_model.resting(rider, seat))?;
        let feet_from_world = present_feet(rider)?.inverse();
        Some(feet_from_world.transform_point3(hips)).filter(|hips| hips.is_finite())
    };
    hips().map_or(Rigid::IDENTITY, |hips| Rigid::at(-hips))
}

fn present_feet(rider: RiderId) -> Option<Affine3A> {
    rides::shape_of(rider).ok()?.present_feet()
}
