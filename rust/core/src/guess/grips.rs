//! Finds the handles and the ends of a model that is in its item's frame, in metres.

use glam::Vec3;

use super::cloud::{Cloud, X, Y, Z, median};
use crate::item::config::handling::{Handle, HoldStyle, Place};

/// From the lower end of a handle to the middle of the fist round it.
const HALF_FIST: f32 = 0.055;
/// A fist goes round no more of a handle's depth than this.
const MAX_DEPTH: f32 = 0.07;
/// From a long gun's main grip to the hand under its barrel.
const HAND_SPREAD: f32 = 0.22;
/// A pistol that is thicker than this at the rear, as a radius, has no handle.
const MAX_HANDLE: f32 = 0.03;
/// From the top of a fist to its middle.
const FIST_TOP: f32 = 0.035;
/// A pistol grip hangs at least this far below the gun before it and behind it.
const MIN_DROP: f32 = 0.03;

/// In degrees, as an `ItemGrip`'s rotation.
const PISTOL_GRIP: Vec3 = Vec3::new(-10.0, 0.0, 0.0);
const STRAIGHT_STOCK: Vec3 = Vec3::new(-35.0, 0.0, 0.0);
const UNDER_BARREL: Vec3 = Vec3::new(20.0, -75.0, 90.0);
const CUPPING: Vec3 = Vec3::new(-25.0, 0.0, 0.0);
const LYING: Vec3 = Vec3::new(-90.0, 0.0, 0.0);

/// The main grip, and the off grip if this hold has one.
pub fn grips_for(item: &Cloud, style: HoldStyle) -> (Handle, Option<Handle>) {
    match style {
        HoldStyle::Clip | HoldStyle::Pistol => {
            let main = with_trigger(pistol_grip(item));
            let cupping = main.place.position - Vec3::Y * 0.011;
            (main, Some(handle(cupping, CUPPING, main.radius + 0.018)))
        }
        HoldStyle::Rifle | HoldStyle::Shoulder => {
            let from_rear = if style == HoldStyle::Rifle { 0.3 } else { 0.55 };
            let main = hanging_grip(item).unwrap_or_else(|| stock_grip(item, from_rear));
            (with_trigger(main), Some(fore_grip(item, &main)))
        }
        HoldStyle::OneHand | HoldStyle::Melee => (stick_grip(item), None),
        HoldStyle::Carry => {
            let at = item.centre() - Vec3::Y * 0.15 * item.size().y;
            let sides = handle(at, CUPPING, (item.size().x / 2.0).min(0.5));
            (sides, Some(sides))
        }
    }
}

/// A gun's stock and its muzzle. Each is zero where this hold has no use for it.
pub fn ends_for(item: &Cloud, style: HoldStyle) -> [Vec3; 2] {
    let end = |z: f32, is_used: bool| {
        let tip = item.near(Z, z, 0.015).filter(|_| is_used);
        tip.map_or(Vec3::ZERO, |tip| tip.centre().with_z(z).map(rounded))
    };
    let is_long = matches!(style, HoldStyle::Rifle | HoldStyle::Shoulder);
    [
        end(item.max.z, is_long),
        end(item.min.z, is_long || style == HoldStyle::Pistol),
    ]
}

/// To the millimetre, which reads well in the inspector.
fn rounded(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0
}

fn handle(position: Vec3, degrees: Vec3, radius: f32) -> Handle {
    Handle {
        place: Place {
            position: position.map(rounded),
            angles: degrees.map(f32::to_radians),
        },
        radius: rounded(radius),
        has_trigger: false,
    }
}

fn with_trigger(handle: Handle) -> Handle {
    Handle {
        has_trigger: true,
        ..handle
    }
}

fn radius_of(thickness: f32) -> f32 {
    (thickness / 2.0).clamp(0.012, 0.04)
}

/// A fist round the lower end of `part`, from behind.
fn upright_grip(part: &Cloud) -> Handle {
    let height = part.min.y + HALF_FIST.min(part.size().y * 0.3);
    let lower = part.slab(Y, part.min.y..=height);
    let lower = lower.as_ref().unwrap_or(part);
    let depth = lower.max.z - lower.size().z.min(MAX_DEPTH) / 2.0;
    let at = Vec3::new(lower.centre().x, height, depth);
    handle(at, PISTOL_GRIP, radius_of(lower.size().x))
}

/// A gun with no handle sits on the fist, which looks better than fingers that cannot close.
fn pistol_grip(item: &Cloud) -> Handle {
    let rear = item.slab(Z, item.max.z - 0.4 * item.size().z..=item.max.z);
    let rear = rear.as_ref().unwrap_or(item);
    let grip = upright_grip(rear);
    if grip.radius <= MAX_HANDLE {
        return grip;
    }
    let beneath = grip.place.position.with_y(rear.min.y - FIST_TOP);
    handle(beneath, PISTOL_GRIP, Handle::DEFAULT_RADIUS)
}

/// The rearmost thing that hangs under the gun, since a magazine usually comes before the grip.
fn hanging_grip(item: &Cloud) -> Option<Handle> {
    let slices = item.slices(Z, 60);
    let hangs = |slice: &&Cloud| {
        [-1.0, 1.0].into_iter().all(|way| {
            slices.iter().any(|other| {
                let gap = (other.centre().z - slice.centre().z) * way;
                (0.0..MAX_DEPTH).contains(&gap) && other.min.y > slice.min.y + MIN_DROP
            })
        })
    };
    let front = item.min.z + 0.25 * item.size().z;
    let behind_front = slices.iter().rev().take_while(|slice| slice.min.z > front);
    let run: Vec<_> = behind_front
        .skip_while(|it| !hangs(it))
        .take_while(hangs)
        .collect();
    let span = run.last()?.min.z..=run.first()?.max.z;
    let part = item.slab(Z, span).filter(|part| part.size().z > 0.02)?;
    Some(upright_grip(&part))
}

/// The hand goes round the stock itself.
fn stock_grip(item: &Cloud, from_rear: f32) -> Handle {
    let z = item.max.z - from_rear * item.size().z;
    let slice = item.near(Z, z, 0.015);
    let slice = slice.as_ref().unwrap_or(item);
    let radius = radius_of(slice.size().x);
    // A lever or a scope on top is no part of the stock.
    let height = slice.centre().y.min(slice.min.y + MAX_DEPTH);
    let at = Vec3::new(slice.centre().x, height, z);
    handle(at, STRAIGHT_STOCK, radius)
}

/// Medians pass over a magazine or a bow's limbs.
fn fore_grip(item: &Cloud, main: &Handle) -> Handle {
    let main = main.place.position;
    let z = (main.z - HAND_SPREAD).max(item.min.z + 0.15 * item.size().z);
    let barrel = item
        .near(X, main.x, 0.05)
        .and_then(|it| it.near(Z, z, 0.06));
    let slices = barrel.map(|it| it.slices(Z, 7)).unwrap_or_default();
    let radius = radius_of(median(slices.iter().map(|it| it.size().x)).unwrap_or(0.05));
    let bottom = median(slices.iter().map(|it| it.min.y)).unwrap_or(main.y);
    handle(Vec3::new(main.x, bottom + radius, z), UNDER_BARREL, radius)
}

/// At the origin if that is where a hand could be, and else just above the butt.
fn stick_grip(item: &Cloud) -> Handle {
    let (axis, butt, way, degrees) = match item.size().z > item.size().y {
        true => (Z, item.max.z, -1.0, LYING),
        false => (Y, item.min.y, 1.0, Vec3::ZERO),
    };
    let length = item.size()[axis];
    let along = match (0.04..0.35 * length).contains(&(-butt * way)) {
        true => 0.0,
        false => butt + way * (0.3 * length).min(0.1),
    };
    let slice = item.near(axis, along, 0.015);
    let slice = slice.as_ref().unwrap_or(item);
    let mut at = slice.centre();
    at[axis] = along;
    handle(at, degrees, radius_of(slice.size().x))
}
