//! What each gizmo shows. Everything is drawn in world space.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Quat, Vec3};
use godot::classes::ClassDb;
use godot::prelude::*;
use ride_and_wield_core::mount::Slide;
use ride_and_wield_core::mount::clip::Posture;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::builtin;

use super::mannequin::Mannequin;
use super::sketch::{Sketch, shares};
use crate::editor::doors::Door;
use crate::editor::preview;
use crate::editor::scene::{self, Mount};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::settings;
use crate::mount::animation::seat_settings;
use crate::mount::animation::wheel::with_hands_on_rim;
use crate::mount::query::{entry_points, setup};
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent};
use crate::view::FirstPersonCameraComponent;

const DRIVER: Color = Color::from_rgb(1.0, 0.75, 0.3);
const PASSENGER: Color = Color::from_rgb(0.45, 0.72, 1.0);
const UNUSED: Color = Color::from_rgb(0.65, 0.65, 0.65);
const ENTER_COLOR: Color = Color::from_rgb(0.3, 1.0, 0.5);
const EXIT_COLOR: Color = Color::from_rgb(1.0, 0.55, 0.2);
const SHUFFLE: Color = Color::from_rgb(0.85, 0.55, 1.0);
const TARGET: Color = Color::from_rgb(0.3, 1.0, 0.95);
const OUT_OF_REACH: Color = Color::from_rgb(1.0, 0.25, 0.25);
const LINK: Color = Color::from_rgb(1.0, 0.45, 0.8);

pub fn seat(seat: &Gd<MountSeat3D>, is_selected: bool) -> Option<Sketch> {
    let world_from_seat = entry_points::seat_pose(seat)?;
    let mount = Mount::around(seat);
    let settings = seat.bind();
    let color = match mount.as_ref().map(|mount| mount.role(seat)) {
        Some(_) if settings.locked => UNUSED,
        Some(role) if role.satisfies(&builtin::ROLE_DRIVER) => DRIVER,
        Some(_) => PASSENGER,
        None => UNUSED,
    };
    let mut sketch = Sketch::default();
    let mut rider_model = Mannequin::posed(&settings.chosen_posture().unwrap_or(Posture::STAND));
    let seat_from_feet = match settings.alignment {
        MountSeat3D::ALIGN_HIPS => Rigid::at(-rider_model.hips()),
        _ => Rigid::IDENTITY,
    };
    let feet = world_from_seat * seat_from_feet;

    let targets = scene::limb_targets(seat, false);
    let targets = with_hands_on_rim(targets, &settings, Mannequin::rig(), &Affine3A::IDENTITY);
    let wheel = settings.steering_wheel.in_tree();
    if let Some(wheel) = wheel.and_then(|wheel| rigid(wheel.get_global_transform())) {
        let rim = wheel * Rigid::new(Vec3::ZERO, Quat::from_rotation_x(FRAC_PI_2));
        sketch.ring(rim, seat_settings::wheel_radius(&settings), false, color);
    }
    let reached = rider_model.reach(targets.map(|target| Some(feet.inverse() * target?)));
    for (target, reached) in targets.into_iter().zip(reached) {
        if let Some((target, reached)) = target.zip(reached) {
            limb_target(&mut sketch, target, feet * reached);
        }
    }
    if !preview::is_using(seat) {
        rider_model.draw(&mut sketch, feet, color);
    }
    sketch.ring(world_from_seat, 0.2, false, color);
    sketch.arrow(
        world_from_seat.position,
        world_from_seat * (Vec3::NEG_Z * 0.8),
        color,
    );
    if is_selected {
        let eyes = feet * Rigid::at(rider_model.head() * (Vec3::Y * 0.08));
        look_limit(&mut sketch, eyes, settings.look_yaw_limit as f32, color);
    }

    let Some(mount) = mount else {
        return Some(sketch);
    };
    for entry_point in mount.entry_points(seat, None) {
        let is_assumed = entry_point.node.id().is_none();
        if is_assumed {
            standing_place(&mut sketch, entry_point.world_from_feet, true, ENTER_COLOR);
        }
        let from = world_from_seat.inverse() * entry_point.world_from_feet;
        let arc_height = settings::SLIDE_ARC_HEIGHT.get() as f32;
        let slide = Slide::new(from, from.position, seat_from_feet, arc_height, true);
        let point = |share| world_from_seat * slide.seat_from_feet(share, share).position;
        let color = entry_point_color(entry_point.can_enter, entry_point.can_exit);
        sketch.path(shares(21).map(point), is_assumed, color);
        for (is_allowed, tip, behind) in [
            (entry_point.can_enter, 0.7, 0.68),
            (entry_point.can_exit, 0.3, 0.32),
        ] {
            if is_allowed {
                sketch.arrowhead(point(tip), point(tip) - point(behind), color);
            }
        }
    }
    // Each of the two seats draws its own half.
    for other in mount.neighbours(seat).filter_map(entry_points::seat_pose) {
        let (here, up) = (world_from_seat.position, world_from_seat.rotation * Vec3::Y);
        let point = |share: f32| here.lerp(other.position, share) + up * share * (1.0 - share);
        sketch.path(shares(8).map(|share| point(share / 2.0)), false, SHUFFLE);
        sketch.arrowhead(point(0.25), point(0.25) - point(0.27), SHUFFLE);
    }
    Some(sketch)
}

/// A flat paddle for the palm or the sole, and the gap if the figure does not get there.
fn limb_target(sketch: &mut Sketch, target: Rigid, reached: Vec3) {
    let is_reached = target.position.distance(reached) < 0.02;
    let color = if is_reached { TARGET } else { OUT_OF_REACH };
    let outline = [
        (-0.04, 0.0),
        (-0.04, -0.1),
        (0.0, -0.15),
        (0.04, -0.1),
        (0.04, 0.0),
        (-0.04, 0.0),
    ];
    sketch.path(
        outline.map(|(x, z)| target * Vec3::new(x, 0.0, z)),
        false,
        color,
    );
    sketch.line(target.position, target * (Vec3::Y * 0.06), color);
    if !is_reached {
        sketch.path(
            shares(7).map(|share| reached.lerp(target.position, share)),
            true,
            color,
        );
    }
}

fn look_limit(sketch: &mut Sketch, eyes: Rigid, limit: f32, color: Color) {
    if limit.abs() < PI - 1e-3 {
        let rim = |share: f32| {
            eyes * (Quat::from_rotation_y(limit * (share * 2.0 - 1.0)) * Vec3::NEG_Z * 0.45)
        };
        let fan = [eyes.position].into_iter().chain(shares(24).map(rim));
        sketch.path(fan.chain([eyes.position]), false, color);
    }
}

fn entry_point_color(can_enter: bool, can_exit: bool) -> Color {
    match (can_enter, can_exit) {
        (true, _) => ENTER_COLOR,
        (false, true) => EXIT_COLOR,
        (false, false) => UNUSED,
    }
}

fn standing_place(sketch: &mut Sketch, feet: Rigid, is_assumed: bool, color: Color) {
    // Clear of the floor, which would otherwise swallow the lines.
    let feet = feet * Rigid::at(Vec3::Y * 0.01);
    sketch.ring(feet, 0.3, is_assumed, color);
    sketch.arrow(feet.position, feet * (Vec3::NEG_Z * 0.42), color);
    if !is_assumed {
        for x in [-0.11, 0.11] {
            let sole = |z| feet * Vec3::new(x, 0.03, z);
            sketch.limb(sole(0.08), sole(-0.08), 0.045, color);
        }
    }
}

pub fn entry_point(entry: &Gd<MountEntryPoint3D>, is_selected: bool) -> Option<Sketch> {
    let mut sketch = Sketch::default();
    let color = entry_point_color(entry.bind().can_enter, entry.bind().can_exit);
    standing_place(
        &mut sketch,
        rigid(entry.get_global_transform())?,
        false,
        color,
    );
    let door = Door::of(entry).filter(|_| is_selected);
    for (part, place) in door.iter().flat_map(|door| door.parts(1.0)) {
        sketch.cuboid(place.to_core(), part.get_aabb(), color);
    }
    Some(sketch)
}

/// An arc to the mount that this one is linked to.
pub fn link(mountable: &Gd<MountableComponent>) -> Option<Sketch> {
    let parent = setup::component_of::<MountableComponent>(&mountable.bind().linked_parent.get()?)?;
    let [from, to] = [mountable, &parent].map(|mountable| {
        let actor = setup::actor_of(mountable).filter(|actor| actor.is_inside_tree())?;
        rigid(actor.get_global_transform())
    });
    let (from, to) = (from?, to?);
    let rise = from.rotation * Vec3::Y * (4.0 + from.position.distance(to.position));
    let point = |share: f32| from.position.lerp(to.position, share) + rise * share * (1.0 - share);
    let mut sketch = Sketch::with_pen(0.02);
    sketch.path(shares(32).map(point), false, LINK);
    for tip in [0.35, 0.75, 1.0] {
        sketch.arrowhead(point(tip), point(tip) - point(tip - 0.01), LINK);
    }
    sketch.ring(from, 0.15, false, LINK);
    Some(sketch)
}

/// The camera that a `FirstPersonCameraComponent` would use.
pub fn camera_of(component: &Gd<Node>) -> Option<Gd<Node3D>> {
    let component = component
        .clone()
        .try_cast::<FirstPersonCameraComponent>()
        .ok()?;
    let camera = component.bind().find_subject().camera;
    camera.upcast().get()
}

/// Nothing when framing is off: with the camera on a bone, or with no anchors.
pub fn safe_box(component: &Gd<Node>) -> Option<Sketch> {
    let camera = camera_of(component).filter(|camera| camera.is_inside_tree())?;
    let eyes = rigid(camera.get_global_transform())?;
    let socket = component.get("camera_socket_bone").to_string();
    let profile = scene::held_by::<Resource>(component, "profile");
    let has_anchors = profile
        .as_ref()
        .is_none_or(|profile| profile.get("anchors").booleanize());
    if !socket.trim().is_empty() || !has_anchors {
        return None;
    }
    let bounds = match profile {
        Some(profile) => profile.get("safe_box"),
        None => ClassDb::singleton()
            .class_get_property_default_value("FirstPersonCameraProfile", "safe_box"),
    };
    let mut sketch = Sketch::default();
    sketch.cuboid(eyes.to_engine().to_core(), bounds.try_to().ok()?, TARGET);
    Some(sketch)
}
