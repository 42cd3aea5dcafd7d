//! Brings the stances from the tables to one item, one body and one side.

use glam::Vec3;

use super::bulk::Bulk;
use super::plan::{HoldPlan, Role, outward};
use super::shape::ItemShape;
use super::stance::Stance;
use crate::item::config::handling::{Handling, HoldStyle, Place};
use crate::pose::{Side, turn_by};

/// Half the depth of a human's trunk, in arm lengths.
const USUAL_DEPTH: f32 = 0.26;
/// The main grip of a rifle is at least this far ahead of the shoulder, in arm lengths.
const NEAREST_GRIP: f32 = 0.66;
/// A rifle at the ready reaches no higher over the shoulder than this, in arm lengths.
const CHIN: f32 = 0.15;
/// An item stands up from the fist if it reaches this far over the main grip, in metres.
const UPRIGHT: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Ready,
    Aimed,
    Lowered,
}

impl HoldPlan {
    pub(super) fn fit_stances(&mut self, handling: &Handling, shape: &ItemShape, bulk: &Bulk) {
        let positions = [Position::Ready, Position::Aimed, Position::Lowered];
        let custom = (handling.custom_hold).map(|it| [it.ready, it.aimed, it.lowered]);
        let height = shape.bounds.max.y - self.main_grip.position.y / self.unit;
        let is_in_one_hand = handling.style == HoldStyle::OneHand && self.off.is_none();
        if is_in_one_hand && custom.is_none() && height > UPRIGHT {
            self.stances = Stance::of_upright();
        }
        for (index, position) in positions.into_iter().enumerate() {
            let stance = self.for_body(self.stances[index], position, bulk);
            self.stances[index] = match custom {
                Some(places) => self.on_own_side(self.at_place(stance, places[index])),
                None => self.for_item(self.on_own_side(stance), position, shape, bulk),
            };
        }
    }

    fn on_own_side(&self, stance: Stance) -> Stance {
        match self.side {
            Side::Left => stance.mirrored(),
            Side::Right => stance,
        }
    }

    fn at_place(&self, stance: Stance, place: Place) -> Stance {
        Stance {
            place: place.position * self.main.length(),
            rotation: place.to_rigid().rotation,
            from_shoulder: 0.0,
            sighting: 0.0,
            ..stance
        }
    }

    fn half_span(&self) -> f32 {
        (self.main.shoulder - self.shoulders).x.abs()
    }

    fn for_body(&self, mut stance: Stance, position: Position, bulk: &Bulk) -> Stance {
        let (length, stout) = (self.main.length(), self.stoutness);
        if self.role != Role::Alone {
            (stance.twist, stance.sighting) = (0.0, 0.0);
            stance.place.x = stance.place.x.max(0.3 * (1.0 - stance.from_shoulder));
        }
        stance.place *= length;
        stance.place.z -= 0.5 * (bulk.trunk.half().z - USUAL_DEPTH * length).max(0.0);
        let is_at_side =
            self.off.is_none() && stance.from_shoulder == 0.0 && self.style != HoldStyle::Carry;
        if is_at_side {
            stance.place.x += (bulk.trunk.half().x - self.half_span()).max(0.0);
        }
        match self.style {
            // A raised torch or blade would be in a big face.
            HoldStyle::OneHand | HoldStyle::Melee if is_at_side && position == Position::Aimed => {
                stance.place.x += 0.3 * stout * length
            }
            _ if position != Position::Ready => {}
            // Nothing comes up to a big head's eye, so the item starts lower, to come up at all.
            HoldStyle::Pistol | HoldStyle::Rifle => stance.place.y -= 0.25 * stout * length,
            // What stands up from the fist has to pass beside a big head.
            HoldStyle::OneHand | HoldStyle::Melee if is_at_side => {
                stance.place.x += 0.3 * stout * length
            }
            _ => {}
        }
        if (self.style, position) == (HoldStyle::Melee, Position::Ready) {
            stance.rotation = turn_by(Vec3::new(-0.35, 0.0, -0.25) * stout) * stance.rotation;
        }
        if self.style == HoldStyle::Rifle && self.off.is_some() {
            // The off arm cannot cross a round belly, so the item comes to the middle.
            stance.from_shoulder *= 1.0 - 0.6 * stout;
            stance.twist *= 1.0 - 0.4 * stout;
        }
        stance.sighting *= 1.0 - stout;
        stance.tilt *= 1.0 - 0.4 * stout;
        stance.lean *= 1.0 - stout;
        stance.crane *= 1.0 - stout;
        stance.elbows[0].x += stout;
        stance.elbows[1].x -= stout;
        stance
    }

    /// Turns the place of a stock, or of a load's rear face, into that of the main grip.
    fn for_item(
        &self,
        mut stance: Stance,
        position: Position,
        shape: &ItemShape,
        bulk: &Bulk,
    ) -> Stance {
        let (length, place) = (self.main.length(), &mut stance.place);
        let from_grip = |point: Vec3| point * self.unit - self.main_grip.position;
        match self.style {
            HoldStyle::Rifle if position != Position::Lowered => {
                *place -= from_grip(shape.stock);
                place.z = place.z.min(-NEAREST_GRIP * length);
                if position == Position::Ready {
                    place.y = place.y.min(CHIN * length - from_grip(shape.bounds.max).y);
                }
            }
            HoldStyle::Shoulder => {
                let radius = shape.rear_radius(self.style) * self.unit;
                let beside = (bulk.head.half().x + radius - self.half_span()).max(0.0);
                place.x += beside * outward(self.side);
                place.y += radius - from_grip(shape.stock).y;
            }
            HoldStyle::Carry => {
                let hands = (self.off.as_ref()).map_or(0.0, |off| off.grip.position.y / 2.0);
                *place -= from_grip(shape.bounds.centre().with_z(shape.bounds.max.z)).with_y(hands);
            }
            // These stances are those of the handle, whichever way the blade lies in the item's frame.
            HoldStyle::Melee => stance.rotation *= self.main_grip.rotation.inverse(),
            _ => {}
        }
        stance
    }
}
