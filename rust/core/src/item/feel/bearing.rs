//! Turns recoil, a wall and a clip's sights into one move of the item and the trunk.
//!
//! All is in metres in the aim's frame, with its origin at the main shoulder and -Z ahead.

use glam::{Quat, Vec3};

use super::recoil::Recoil;
use super::settings::Feel;
use super::wall::{Extent, WallPull, about};
use crate::item::config::handling::{Handling, HoldStyle};
use crate::item::hold::{Block, Bulk, ItemShape};
use crate::rigid::Rigid;

/// A stock that is nearer to the shoulder than this rests against it, in metres.
const SHOULDERED: f32 = 0.18;
/// In metres: the least `Stand::nearest`, and half the width of a head that overhangs the shoulders.
const NEAREST: f32 = 0.16;
const BIG_HEAD: f32 = 0.22;
/// The room that fists and wrists take behind an item, in metres.
const HANDS: f32 = 0.06;
/// The usual `Extent::sink`, which keeps the hands under the face.
const SINK: f32 = 0.5;
/// Sights are raised no further than this from where a clip has them, in metres.
const MAX_RAISE: f32 = 0.5;

/// The body behind the item.
#[derive(Clone, Copy, Debug)]
pub struct Stand {
    /// 1 for a right main hand, and -1 for a left one.
    pub side: f32,
    /// The aim's pitch, in radians.
    pub pitch: f32,
    /// The back of an item comes no nearer to the shoulder than this.
    pub nearest: f32,
    pub is_under_head: bool,
}

impl Stand {
    /// `bulk` is in the skeleton's units, of which `unit` make a metre. With none, it is a human's.
    pub fn new(side: f32, pitch: f32, bulk: Option<&Bulk>, unit: f32) -> Self {
        let half = |block: &Block| block.half() / unit;
        Self {
            side,
            pitch,
            nearest: bulk.map_or(0.0, |bulk| half(&bulk.trunk).z).max(NEAREST),
            is_under_head: bulk.is_some_and(|bulk| half(&bulk.head).x > BIG_HEAD),
        }
    }
}

/// An item as the pose holds it.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    pub extent: Extent,
    pub grip: Vec3,
}

/// Whether the item's frame is its socket's. If not, nothing says which way the model points.
pub fn has_own_frame(handling: &Handling) -> bool {
    handling.main_grip.is_some() || handling.style != HoldStyle::Clip
}

impl Bearing {
    /// `shape` is in the frame of `socket`.
    pub fn of(handling: &Handling, shape: &ItemShape, socket: Rigid, stand: Stand) -> Self {
        let centre = socket * shape.bounds.centre();
        // How far the bounds reach from their centre along the aim.
        let along = (socket.rotation.inverse() * Vec3::Z)
            .abs()
            .dot(shape.bounds.half());
        let (mut stock, mut muzzle) = (centre + Vec3::Z * along, centre - Vec3::Z * along);
        let mut grip = stock.lerp(muzzle, 0.25);
        if has_own_frame(handling) {
            grip = socket * handling.main_grip.unwrap_or_default().place.position;
            (stock, muzzle) = (socket * shape.stock, socket * shape.muzzle);
        }
        if handling.style == HoldStyle::Melee && handling.muzzle == Vec3::ZERO {
            // A blade runs along its handle.
            let tip = shape.bounds.centre().with_y(shape.bounds.max.y);
            (stock, muzzle) = (grip, socket * tip);
        }
        // What is held out in the hands needs room for those too.
        let mut room = -stock.z - stand.nearest - HANDS;
        let mut sink = SINK;
        if stock.z > SHOULDERED && muzzle.z < 0.0 {
            // A launcher slides back over the shoulder, and turns about the point that rests there.
            stock = stock.lerp(muzzle, stock.z / (stock.z - muzzle.z));
            (room, sink) = (-grip.z - stand.nearest, 0.0);
        }
        let extent = Extent {
            stock,
            muzzle,
            room: room.max(0.0),
            sink,
            is_under_head: stand.is_under_head,
            side: stand.side,
            pitch: stand.pitch,
        };
        Self { extent, grip }
    }

    /// The move of the item, and the scaled axis by which the trunk leans.
    pub fn moves(&self, feel: &Feel, recoil: &Recoil, wall: &WallPull) -> (Rigid, Vec3) {
        let Extent { stock, side, .. } = self.extent;
        let mut kick = recoil.offset(feel);
        // The shoulder takes the kick of a stock, and the wrists and elbows take a pistol's.
        let kick = if -stock.z < SHOULDERED {
            kick.position *= 0.5;
            about(stock, kick)
        } else {
            kick.rotation *= kick.rotation;
            about(self.grip, kick)
        };
        let push = recoil.amount() * feel.recoil_distance;
        let lean = Vec3::new(1.0, -0.6 * side, 0.0) * push.clamp(-0.2, 0.2);
        (about(stock, wall.offset()) * kick, lean)
    }
}

/// The move that lays `item` along the aim with its `sight`, a point of its frame, before the `eye`.
pub fn raise(item: Rigid, sight: Vec3, eye: Vec3) -> Rigid {
    let place = item * sight;
    let shift = (eye - place).with_z(0.0).clamp_length_max(MAX_RAISE);
    Rigid::new(place + shift - sight, Quat::IDENTITY) * item.inverse()
}
