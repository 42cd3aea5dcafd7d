//! An item's grips and ends, with what its config leaves out filled in. All in its frame, in metres.

use glam::Vec3;

use super::bulk::Block;
use super::mirrored;
use crate::item::config::handling::{Handle, Handling, HoldStyle};
use crate::pose::Side;
use crate::rigid::Rigid;

/// The half size of an item whose model has no bounds.
const USUAL_HALF_SIZE: Vec3 = Vec3::new(0.02, 0.05, 0.1);
/// Half the thickness of a stock, which passes under the cheek.
const STOCK_RADIUS: f32 = 0.02;

/// One grip as a hand takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TakenGrip {
    pub item_from_grip: Rigid,
    pub radius: f32,
    pub has_trigger: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grips {
    pub main: TakenGrip,
    pub off: Option<TakenGrip>,
}

impl Grips {
    /// Grips are made for a right main hand. The model is not mirrored for a left one, so its main
    /// handle stays where it is, unless the hands change places on the two sides of a load.
    pub fn of(handling: &Handling, main_side: Side) -> Self {
        let main = handling.main_grip.unwrap_or_default();
        let across = (handling.off_grip).filter(|_| handling.style == HoldStyle::Carry);
        let plane = main.place.position.x + across.unwrap_or(main).place.position.x;
        let take = |handle: Handle| {
            let mut place = handle.item_from_grip();
            if main_side == Side::Left {
                place.position.x = plane - place.position.x;
                place.rotation = mirrored(place.rotation);
            }
            TakenGrip {
                item_from_grip: place,
                radius: handle.radius,
                has_trigger: handle.has_trigger,
            }
        };
        Self {
            main: take(main),
            off: handling.off_grip.map(take),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemShape {
    pub bounds: Block,
    pub stock: Vec3,
    pub muzzle: Vec3,
    pub sight: Vec3,
    /// The main grip's position.
    grip: Vec3,
}

impl ItemShape {
    /// `bounds` are the model's least and greatest corners.
    pub fn new(handling: &Handling, bounds: Option<[Vec3; 2]>) -> Self {
        let grip = handling.main_grip.unwrap_or_default().place.position;
        let is_usable = |[min, max]: &[Vec3; 2]| (*max - *min).is_finite() && min.cmple(*max).all();
        let bounds = (bounds.filter(is_usable)).map_or(
            Block::around(grip, USUAL_HALF_SIZE),
            |[min, max]| Block { min, max },
        );
        let height = |share: f32| grip.y + (bounds.max.y - grip.y).max(0.0) * share;
        let or_else = |given: Vec3, y: f32, z: f32| {
            if given == Vec3::ZERO {
                Vec3::new(grip.x, y, z)
            } else {
                given
            }
        };
        let stock_share = if handling.style == HoldStyle::Shoulder {
            0.55
        } else {
            0.3
        };
        Self {
            bounds,
            stock: or_else(handling.stock, height(stock_share), bounds.max.z),
            muzzle: or_else(handling.muzzle, height(0.6), bounds.min.z),
            sight: or_else(handling.sight, bounds.max.y, grip.z),
            grip,
        }
    }

    /// Half the thickness of the part behind the main grip.
    pub(super) fn rear_radius(&self, style: HoldStyle) -> f32 {
        let tube = self.bounds.half().x.min(self.bounds.max.y - self.stock.y);
        match style {
            HoldStyle::Shoulder => tube.max(STOCK_RADIUS),
            _ => STOCK_RADIUS,
        }
    }

    /// The boxes that must stay out of the body. The bounds of a gun are mostly air, since it is
    /// thin behind the grip, and only its front may be wide.
    pub(super) fn blocks(&self, style: HoldStyle) -> Vec<Block> {
        let Block { min, max } = self.bounds;
        if !matches!(style, HoldStyle::Rifle | HoldStyle::Shoulder) {
            return vec![self.bounds];
        }
        let rear = Block::around(self.stock, Vec3::splat(self.rear_radius(style)).with_z(0.0));
        let heel = if style == HoldStyle::Rifle {
            2.5 * STOCK_RADIUS
        } else {
            0.0
        };
        let (grip, tip) = (self.grip.z, self.muzzle.z.min(self.grip.z));
        let width = self.bounds.half().x.min(self.bounds.half().y / 2.0);
        let middle = grip.midpoint(tip);
        vec![
            rear.including(self.stock.with_z(grip))
                .including(self.stock - Vec3::Y * heel),
            Block {
                min: Vec3::new(self.grip.x - width, min.y, middle),
                max: Vec3::new(self.grip.x + width, max.y, grip),
            },
            Block {
                min: min.with_z(tip),
                max: max.with_z(middle),
            },
        ]
    }
}
