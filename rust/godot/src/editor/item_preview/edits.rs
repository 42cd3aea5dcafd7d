//! What the dock's controls change in a config. Each change is one step of the undo history.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3, Vec3};
use godot::prelude::*;
use ride_and_wield_core::guess::{Cloud, ends_for, grips_for};
use ride_and_wield_core::item::config::handling::{Handle, Handling};

use crate::editor::undo::{self, Change};
use crate::engine::convert::{ToCore, ToEngine};
use crate::item::data::grip::ItemGrip;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

const TRANSFORMS: [&str; 2] = ["first_person_transform", "world_transform"];
const POINTS: [&str; 3] = ["sight_position", "stock_position", "muzzle_position"];
/// From one fist to the next on a handle, in metres.
const FIST: f32 = 0.09;

#[derive(Clone, Copy)]
pub enum Edit {
    Hold(i32),
    Holster(i32),
    /// The item's longest side, in metres.
    Length(f32),
    TwoHands(bool),
    /// A quarter turn of the model about an axis of the item.
    Turn(Vec3),
    FitGrips,
}

/// An `ItemGrip`, or null.
pub fn new_grip(handle: Option<Handle>) -> Variant {
    let grip = handle.map(|handle| {
        let mut grip = ItemGrip::new_gd();
        grip.set("position", &handle.place.position.to_engine().to_variant());
        grip.set("rotation", &handle.place.angles.to_engine().to_variant());
        grip.set(
            "radius",
            &((f64::from(handle.radius) * 1e4).round() / 1e4).to_variant(),
        );
        grip.set("trigger", &handle.has_trigger.to_variant());
        grip
    });
    grip.to_variant()
}

impl Edit {
    /// `length` and `surface` are of the model as it now lies in the item's frame.
    pub fn commit(
        self,
        item: &Gd<Config>,
        length: Option<f32>,
        surface: impl FnOnce() -> Option<Cloud>,
    ) {
        let handling = item.bind().handling();
        let set = |property, value: Variant| Some(vec![Change::new(item, property, value)]);
        let (label, changes) = match self {
            Self::Hold(style) => ("Set Hold", set("hold_style", style.to_variant())),
            Self::Holster(holster) => ("Set Holster", set("holster", holster.to_variant())),
            Self::Length(wanted) => {
                let factor = length
                    .map(|length| wanted / length)
                    .filter(|it| it.is_normal());
                (
                    "Resize Item",
                    factor.map(|factor| resized(item, &handling, factor)),
                )
            }
            Self::TwoHands(false) => ("Remove Off Grip", set("off_grip", Variant::nil())),
            Self::TwoHands(true) => {
                let found = surface().and_then(|it| grips_for(&it, handling.style).1);
                let mut beneath = handling.main_grip.unwrap_or_default();
                beneath.place.position = beneath.item_from_grip() * (Vec3::NEG_Y * FIST);
                beneath.has_trigger = false;
                (
                    "Add Off Grip",
                    set("off_grip", new_grip(found.or(Some(beneath)))),
                )
            }
            Self::Turn(axis) => {
                let turn = Mat3::from_axis_angle(axis, FRAC_PI_2)
                    .to_cols_array()
                    .map(f32::round);
                let turn = Affine3A::from_mat3(Mat3::from_cols_array(&turn));
                let fitted = surface().map(|it| fitted(item, &handling, &it.carried(turn)));
                (
                    "Turn Item",
                    fitted.map(|fitted| [moved(item, turn), fitted].concat()),
                )
            }
            Self::FitGrips => (
                "Fit Grips",
                surface().map(|it| fitted(item, &handling, &it)),
            ),
        };
        if let Some(changes) = changes {
            undo::commit(
                label,
                &item.clone().upcast(),
                &changes,
                matches!(self, Self::Length(_)),
            );
        }
    }
}

fn moved(item: &Gd<Config>, by: Affine3A) -> Vec<Change> {
    let change = |property| {
        let place: Transform3D = item.get(property).try_to().unwrap_or_default();
        Change::new(
            item,
            property,
            (by * place.to_core()).to_engine().to_variant(),
        )
    };
    TRANSFORMS.map(change).into()
}

/// The grips and the sights stay on their places on the model.
fn resized(item: &Gd<Config>, handling: &Handling, factor: f32) -> Vec<Change> {
    let mut changes = moved(item, Affine3A::from_scale(Vec3::splat(factor)));
    for (property, point) in
        POINTS
            .into_iter()
            .zip([handling.sight, handling.stock, handling.muzzle])
    {
        changes.push(Change::new(
            item,
            property,
            (point * factor).to_engine().to_variant(),
        ));
    }
    let grips = [item.bind().main_grip.clone(), item.bind().off_grip.clone()];
    for grip in grips.iter().flatten() {
        let Handle { place, radius, .. } = grip.bind().read();
        changes.push(Change::new(
            grip,
            "position",
            (place.position * factor).to_engine().to_variant(),
        ));
        changes.push(Change::new(
            grip,
            "radius",
            (radius * factor).min(0.5).to_variant(),
        ));
    }
    changes
}

/// New grips and ends, with the sight left to be found from the model.
fn fitted(item: &Gd<Config>, handling: &Handling, surface: &Cloud) -> Vec<Change> {
    let (main, off) = grips_for(surface, handling.style);
    let grips = [("main_grip", Some(main)), ("off_grip", off)];
    let grips = grips.map(|(property, handle)| Change::new(item, property, new_grip(handle)));
    let [stock, muzzle] = ends_for(surface, handling.style);
    let points = POINTS.into_iter().zip([Vec3::ZERO, stock, muzzle]);
    let points =
        points.map(|(property, point)| Change::new(item, property, point.to_engine().to_variant()));
    grips.into_iter().chain(points).collect()
}
