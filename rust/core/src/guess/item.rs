//! Guesses what kind of item a model is, which way it points and how large it should be.

use std::ops::RangeInclusive;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::cloud::{Cloud, X, Y, Z};
use super::grips::{ends_for, grips_for};
use crate::item::config::handling::{Handle, HoldStyle, Holster};

/// A word of a model's name that ends in one of these says what it is. The first match wins.
const WORDS: [(HoldStyle, &str); 6] = [
    (HoldStyle::Shoulder, "launcher bazooka rpg"),
    (HoldStyle::Pistol, "pistol revolver handgun"),
    (
        HoldStyle::Rifle,
        "rifle shotgun carbine sniper musket crossbow smg",
    ),
    (HoldStyle::OneHand, "torch flashlight wand wrench bottle"),
    (
        HoldStyle::Melee,
        "sword blade knife dagger katana axe mace hammer club spear staff crowbar",
    ),
    (HoldStyle::Carry, "crate box"),
];
/// A model is a box if its shortest side is over this share of its longest.
const BOXY: f32 = 0.62;
/// A gun is a pistol if its height is over this share of its length.
const STUBBY: f32 = 0.4;
/// A model is straight if the middles of its slices stray by less than this share of its length.
const STRAIGHT: f32 = 0.035;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemGuess {
    /// A turn by right angles and a uniform scale. The model's origin stays the item's.
    pub item_from_model: Affine3A,
    pub style: HoldStyle,
    pub main_grip: Handle,
    pub off_grip: Option<Handle>,
    /// The stock and the muzzle, or zero.
    pub ends: [Vec3; 2],
    pub holster: Holster,
}

impl ItemGuess {
    /// `name` is that of the model's file or node.
    pub fn of(model: &Cloud, name: &str) -> Self {
        let axis = long_axis(model);
        let style = named_style(name).unwrap_or_else(|| shaped_style(model, axis));
        let turn = match style {
            HoldStyle::Carry => Quat::IDENTITY,
            HoldStyle::OneHand if axis != Y => flashlight_turn(model, axis),
            HoldStyle::OneHand | HoldStyle::Melee => stick_turn(model, axis),
            _ => gun_turn(model, axis),
        };
        let scale = Vec3::splat(scale_for(model.size()[axis], style));
        // Rounding keeps the noise of a quaternion out of the saved file.
        let turn = Mat3::from_cols_array(&Mat3::from_quat(turn).to_cols_array().map(f32::round));
        let item_from_model = Affine3A::from_mat3(turn * Mat3::from_diagonal(scale));
        let item = model.carried(item_from_model);
        let (main_grip, off_grip) = grips_for(&item, style);
        Self {
            item_from_model,
            style,
            main_grip,
            off_grip,
            ends: ends_for(&item, style),
            holster: match style {
                HoldStyle::Pistol => Holster::Hip,
                HoldStyle::Melee if item.size().y < 1.1 => Holster::OffHip,
                HoldStyle::Melee | HoldStyle::Rifle | HoldStyle::Shoulder => Holster::Back,
                _ => Holster::None,
            },
        }
    }
}

fn named_style(name: &str) -> Option<HoldStyle> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words: Vec<_> = spaced.split(|it: char| !it.is_alphabetic()).collect();
    let is_said = |ending: &str| words.iter().any(|word| word.ends_with(ending));
    let found = WORDS
        .iter()
        .find(|(_, endings)| endings.split(' ').any(is_said));
    found.map(|(style, _)| *style)
}

/// The longest axis, except that a crossbow may be wider than it is long.
fn long_axis(model: &Cloud) -> usize {
    let size = model.size();
    let longest = size.max_position();
    let lopsided = (model.mean() - model.centre()).abs() / size.max(Vec3::splat(f32::MIN_POSITIVE));
    let other = if longest == X { Z } else { X };
    let is_span = longest != Y
        && size[other] > 0.6 * size[longest]
        && lopsided[longest] < 0.01
        && lopsided[other] > 0.03;
    if is_span { other } else { longest }
}

fn shaped_style(model: &Cloud, axis: usize) -> HoldStyle {
    let size = model.size();
    let heights = model.slices(axis, 12).into_iter().map(|it| it.centre().y);
    let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), height| {
        (low.min(height), high.max(height))
    });
    if size.min_element() > BOXY * size.max_element() {
        HoldStyle::Carry
    } else if axis != Y && high - low > STRAIGHT * size[axis] {
        match size.y > STUBBY * size[axis] {
            true => HoldStyle::Pistol,
            false => HoldStyle::Rifle,
        }
    } else {
        let [one, other] = [1, 2].map(|step| size[(axis + step) % 3]);
        let (thin, wide) = (one.min(other), one.max(other));
        match wide > 1.8 * thin || size[axis] > 10.0 * wide {
            true => HoldStyle::Melee,
            false => HoldStyle::OneHand,
        }
    }
}

/// Takes these two directions of the model to the item's +Y and +Z.
fn turn_from(up: Vec3, back: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).inverse()
}

/// The rear is the end that hangs lower: a grip or a stock. A gun that lies along Y was made with Z up.
fn gun_turn(model: &Cloud, axis: usize) -> Quat {
    let up = if axis == Y { Z } else { Y };
    let bottoms: Vec<_> = model.slices(axis, 20).iter().map(|it| it.min[up]).collect();
    let (near, far): (f32, f32) = (
        bottoms.iter().take(6).sum(),
        bottoms.iter().rev().take(6).sum(),
    );
    let sign = if near < far { -1.0 } else { 1.0 };
    turn_from(Vec3::AXES[up], Vec3::AXES[axis] * sign)
}

/// From the handle to the tip. Artists put the origin at the handle, or else stand the item on it.
fn towards_tip(model: &Cloud, axis: usize) -> Vec3 {
    let origin = -model.min[axis] / model.size()[axis];
    let is_reversed = match (origin - 0.5).abs() > 0.15 {
        true => origin > 0.5,
        false => axis != Y && model.mean()[axis] < model.centre()[axis],
    };
    Vec3::AXES[axis] * if is_reversed { -1.0 } else { 1.0 }
}

/// The tip goes up, and the edge, or an axe's head, goes ahead.
fn stick_turn(model: &Cloud, axis: usize) -> Quat {
    let (size, tip) = (model.size(), towards_tip(model, axis));
    let [one, other] = if axis == Y { [Z, X] } else { [Y, X + Z - axis] };
    let wide = if size[other] > 1.2 * size[one] {
        other
    } else {
        one
    };
    let slices = model.slices(axis, 6);
    let handle = if tip[axis] > 0.0 {
        slices.first()
    } else {
        slices.last()
    };
    let overhang = handle.map_or(0.0, |it| model.centre()[wide] - it.centre()[wide]);
    let sign = if overhang > 0.05 * size[wide] {
        -1.0
    } else {
        1.0
    };
    turn_from(tip, Vec3::AXES[wide] * sign)
}

/// A tool that was made lying down points ahead.
fn flashlight_turn(model: &Cloud, axis: usize) -> Quat {
    turn_from(Vec3::Y, -towards_tip(model, axis))
}

/// A model keeps its size if that is believable in metres or in centimetres.
fn scale_for(length: f32, style: HoldStyle) -> f32 {
    let (believable, usual): (RangeInclusive<f32>, f32) = match style {
        HoldStyle::Clip | HoldStyle::Pistol => (0.14..=0.45, 0.27),
        HoldStyle::Rifle => (0.45..=1.3, 0.86),
        HoldStyle::OneHand => (0.1..=0.8, 0.4),
        HoldStyle::Melee => (0.2..=1.6, 0.9),
        HoldStyle::Shoulder => (0.7..=1.6, 1.1),
        HoldStyle::Carry => (0.15..=0.6, 0.4),
    };
    let mut units = [1.0, 0.01].into_iter();
    let kept = units.find(|unit| believable.contains(&(length * unit)));
    kept.unwrap_or(usual / length)
}
