//! `FirstPersonCameraProfile`: the view's settings that all items share.

use godot::prelude::*;
use ride_and_wield_core::item::config::{NOT_NEGATIVE, number_problem};
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::view::framing::SafeBox;
use ride_and_wield_core::view::lens::{FOV_RANGE, Lens, SCALE_RANGE};

use super::anchor::FramingAnchor;
use crate::engine::convert::ToCore;
use crate::engine::node_ref::filled_slots;
use crate::engine::object_array::ObjectArray;
use crate::item::data::edits;

/// The whole default box is in sight at the default field of view.
const SAFE_BOX: Aabb = Aabb::new(
    Vector3::new(-0.25, -0.2, -0.65),
    Vector3::new(0.5, 0.15, 0.33),
);
const MAX_CORRECTION: f64 = 1.5;
const SMOOTHING_TIME: f64 = 0.08;

/// How the first-person arms and item are drawn and framed, for every item.
///
/// Assign it to [member FirstPersonCameraComponent.profile].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FirstPersonCameraProfile {
    /// The vertical field of view of the arms and the item, in degrees, whatever the camera's own.
    /// Default 70.
    #[export(range = (1.0, 179.0, 0.1, degrees))]
    #[init(val = Lens::DEFAULT.fov)]
    first_person_fov: f64,
    /// Scales the depth of the arms and the item towards the camera, which keeps them out of walls
    /// and does not change their size on screen. 1 turns it off. Default 0.2.
    #[export(range = (0.01, 1.0, 0.01))]
    #[init(val = Lens::DEFAULT.scale)]
    first_person_scale: f64,

    /// Where the weighted centre of the anchors must stay, in metres in the camera's space, where
    /// -Z is ahead.
    #[export_group(name = "Framing")]
    #[export]
    #[init(val = SAFE_BOX)]
    safe_box: Aabb,
    /// The points to keep in [member safe_box]. Default: the item alone. Empty: the box is not used.
    #[export]
    #[init(val = [FramingAnchor::new_gd()].into_iter().collect())]
    anchors: ObjectArray<FramingAnchor>,
    /// The furthest that framing moves the arms and the item, in metres. Default 1.5.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = MAX_CORRECTION)]
    max_correction: f64,
    /// Whether framing stops short of bringing a shoulder into view. An item that is held low then
    /// drops out of sight. Turn it off for arms that end above the elbow. Default true.
    #[export]
    #[init(val = true)]
    keep_shoulders_hidden: bool,
    /// How long a move back into the box takes to cover about two thirds of its way, in seconds.
    /// Default 0.08.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = SMOOTHING_TIME)]
    smoothing_time: f64,
    /// The body aims from the spine and the camera from the eyes, so the item would slide across
    /// the view as the player looks up and down. 1, the default, cancels that, which keeps sights
    /// lined up. 0 leaves it all to [member safe_box].
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    aim_steadying: f64,
}

#[godot_api]
impl IResource for FirstPersonCameraProfile {
    /// The numbers are read every frame, so that a game can animate them.
    fn on_set(&mut self, property: StringName, _value: Variant) -> bool {
        if property == "anchors" {
            edits::note();
        }
        false
    }
}

/// A profile's values, with the default in place of each that is invalid.
#[derive(Clone, Copy)]
pub struct ProfileValues {
    pub lens: Lens,
    pub safe_box: SafeBox,
    pub steadying: f32,
    pub hides_shoulders: bool,
    pub anchor_count: usize,
}

impl Default for ProfileValues {
    fn default() -> Self {
        let (min, max) = (SAFE_BOX.position.to_core(), SAFE_BOX.end().to_core());
        let safe_box = SafeBox {
            min,
            max,
            max_correction: MAX_CORRECTION as f32,
            smoothing_time: SMOOTHING_TIME as f32,
        };
        Self {
            lens: Lens::DEFAULT,
            safe_box,
            steadying: 1.0,
            hides_shoulders: true,
            anchor_count: 1,
        }
    }
}

/// A bone and a point in its frame, or with none the item, and its weight.
pub type Anchor = (Option<(usize, glam::Vec3)>, f32);

impl FirstPersonCameraProfile {
    pub fn profile_values(&self, problems: &mut Vec<String>) -> ProfileValues {
        let mut checked = |field, value, range, default| {
            let problem = number_problem(field, value, range);
            problem
                .map(|problem| problems.push(problem))
                .map_or(value, |()| default)
        };
        let lens = Lens {
            fov: checked(
                "profile.first_person_fov",
                self.first_person_fov,
                FOV_RANGE,
                Lens::DEFAULT.fov,
            ),
            scale: checked(
                "profile.first_person_scale",
                self.first_person_scale,
                SCALE_RANGE,
                Lens::DEFAULT.scale,
            ),
        };
        let steadying = checked("profile.aim_steadying", self.aim_steadying, 0.0..=1.0, 1.0) as f32;
        let mut safe_box = SafeBox {
            max_correction: checked(
                "profile.max_correction",
                self.max_correction,
                NOT_NEGATIVE,
                MAX_CORRECTION,
            ) as f32,
            smoothing_time: checked(
                "profile.smoothing_time",
                self.smoothing_time,
                NOT_NEGATIVE,
                SMOOTHING_TIME,
            ) as f32,
            ..ProfileValues::default().safe_box
        };
        let (start, end) = (
            self.safe_box.position.to_core(),
            self.safe_box.end().to_core(),
        );
        if start.is_finite() && end.is_finite() {
            (safe_box.min, safe_box.max) = (start.min(end), start.max(end));
        } else {
            problems
                .push("profile.safe_box is not finite. Give it a finite position and size.".into());
        }
        ProfileValues {
            lens,
            safe_box,
            steadying,
            hides_shoulders: self.keep_shoulders_hidden,
            anchor_count: self.anchors.len(),
        }
    }

    /// Leaves out the anchors that are invalid on this rig.
    pub fn anchors_on(&self, rig: &Rig, problems: &mut Vec<String>) -> Vec<Anchor> {
        let mut anchors = Vec::new();
        for (index, anchor) in filled_slots(&self.anchors) {
            let (name, weight) = (anchor.bind().bone.to_string(), anchor.bind().weight);
            let field = format!("profile.anchors[{index}]");
            let is_item = name.trim().is_empty();
            let found = (!is_item).then(|| rig.find(&format!("{field}.bone"), &name));
            let bone = found.clone().and_then(Result::ok);
            let problem = number_problem(&format!("{field}.weight"), weight, NOT_NEGATIVE)
                .or(found.and_then(Result::err));
            match problem {
                Some(problem) => problems.push(problem),
                None => anchors.push((bone.map(|it| (it, rig.point_on(it, &name))), weight as f32)),
            }
        }
        anchors
    }
}
