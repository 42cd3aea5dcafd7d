//! Where an item hangs on a body of any shape.
//!
//! The work is done in the body's frame at rest, for a right hand: +X is to the right, +Y is up and
//! -Z is ahead. Lengths are in the skeleton's units.

use glam::{Mat3, Quat, Vec3};

use crate::item::config::handling::{Handling, Holster};
use crate::item::hold::{Block, Bulk, ItemShape, skeleton_from_body};
use crate::pose::{Axes, Rig, Side};
use crate::rigid::Rigid;

/// From a hip joint to the outside of the thigh, as a share of the leg.
const THIGH_FLESH: f32 = 0.075;
/// The lowest end of an item stays this far above the soles, as a share of the leg.
const GROUND_GAP: f32 = 0.22;
/// A back is round, so a slanted item lies inside the trunk's box by this share of its half depth.
const ROUNDING: f32 = 0.08;
/// In metres.
const SOLID_THICKNESS: f32 = 0.03;
/// How far an item on the off hip is turned about the body, in radians.
const SPLAY: f32 = 0.22;
/// The slants from upright that are tried in turn, in degrees.
const BACK_SLANTS: [f32; 6] = [28.0, 40.0, 52.0, 64.0, 76.0, 88.0];
const HIP_SLANTS: [f32; 6] = [10.0, 25.0, 40.0, 55.0, 70.0, 85.0];

/// The share of a draw in which the hand goes to the holster. The rest brings the item up.
pub fn reach_share(holster: Holster) -> f32 {
    match holster {
        Holster::None => 0.0,
        Holster::Back => 0.5,
        Holster::Hip => 0.35,
        Holster::OffHip => 0.42,
    }
}

/// How the hand comes to an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    OverShoulder,
    /// Under the arm to the back, where a big head leaves no way over the shoulder.
    RoundSide,
    /// Behind the ribs, to swing a gun round under the arm with its muzzle down.
    Sling,
    Down,
    Across,
}

/// An item on the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hung {
    pub bone: usize,
    /// The item's frame in skeleton space, while the character is at rest.
    pub rest_from_item: Rigid,
    /// How much of the room at its holster the item takes.
    pub thickness: f32,
    pub approach: Approach,
    /// From the grip to the nearest place that the hand can get to, in skeleton space at rest.
    pub shortfall: Vec3,
}

/// A body's measures.
pub struct Wearer {
    skeleton_from_body: Quat,
    unit: f32,
    hips: usize,
    chest: usize,
    bulk: Bulk,
    /// The right shoulder and hip joints, measured from the body's middle plane, which is at `middle`.
    shoulder: Vec3,
    hip: Vec3,
    middle: f32,
    leg: f32,
    arm: f32,
}

/// An item turned so that its length runs down -Y, with the side that faces away from the body on +X.
struct Laid {
    laid_from_item: Quat,
    /// Measured from the main grip.
    bounds: Block,
    grip: Vec3,
    /// Whether the length runs along the handle, as a sword's does.
    is_blade: bool,
}

impl Laid {
    fn new(handling: &Handling, bounds: Option<[Vec3; 2]>, side: Side, unit: f32) -> Self {
        let grip = handling.main_grip.unwrap_or_default().item_from_grip();
        let Block { min, max } = ItemShape::new(handling, bounds).bounds;
        let [min, max] = [min, max].map(|corner| (corner - grip.position) * unit);
        let size = max - min;
        // A crossbow may be wider than it is long, but it is still carried by its length.
        let long = if size.y > 1.2 * size.z { 1 } else { 2 };
        let forward = [max.y >= -min.y, max.z > -3.0 * min.z][long - 1];
        let along = Vec3::AXES[long] * if forward { 1.0 } else { -1.0 };
        let other = 3 - long;
        // The back of the hand faces away from the body, unless the item lies flatter another way.
        let outward = if size[other] < 0.7 * size.x {
            -Vec3::AXES[other]
        } else {
            Vec3::X * sign(side)
        };
        let item_from_laid = Mat3::from_cols(outward, -along, outward.cross(-along));
        let laid_from_item = Quat::from_mat3(&item_from_laid).inverse();
        let [one, other] = [min, max].map(|corner| laid_from_item * corner);
        Self {
            laid_from_item,
            bounds: Block::around(one, Vec3::ZERO).including(other),
            grip: grip.position * unit,
            is_blade: along.dot(grip.rotation * Vec3::Y) > 0.7,
        }
    }
}

/// How much of a distance within an item's bounds is solid. The bounds of a thick item are mostly air.
fn solid(distance: f32, unit: f32) -> f32 {
    let thin = SOLID_THICKNESS * unit;
    distance.min(thin + 0.45 * (distance - thin))
}

fn sign(side: Side) -> f32 {
    if side == Side::Left { -1.0 } else { 1.0 }
}

/// Where the main grip is, and the directions in which the item hangs and faces.
#[derive(Clone, Copy)]
struct Hanging {
    grip: Vec3,
    down: Vec3,
    outward: Vec3,
}

impl Wearer {
    /// `unit` is the skeleton's units in a metre. `None` for a rig with no trunk.
    pub fn new(rig: &Rig, axes: &Axes, bulk: &Bulk, unit: f32) -> Option<Self> {
        let hips = rig.hips.or(rig.spine.first().copied())?;
        let skeleton_from_body = skeleton_from_body(axes);
        let place = |bone| skeleton_from_body.inverse() * rig.bones.global_rest(bone).position;
        let (trunk, middle) = (bulk.trunk, place(hips).x);
        let on_right = |point: Vec3| point.with_x((point.x - middle).abs());
        let arm = rig.arm(Side::Right).or(rig.arm(Side::Left));
        let leg = rig.leg(Side::Right).or(rig.leg(Side::Left));
        let hip = on_right(place(leg.map_or(hips, |leg| leg.upper)));
        let knee_height = leg.map(|leg| place(leg.upper).distance(place(leg.lower)));
        Some(Self {
            skeleton_from_body,
            unit,
            hips,
            chest: rig.spine.last().copied().unwrap_or(hips),
            bulk: *bulk,
            shoulder: on_right(arm.map_or(trunk.max, |arm| place(arm.upper))),
            hip,
            middle,
            leg: knee_height.map_or(4.0 * trunk.half().y, |thigh| 2.15 * thigh),
            arm: arm.map_or(0.0, |arm| 2.0 * place(arm.upper).distance(place(arm.lower))),
        })
    }

    /// `side` is the main hand's, and `beneath` the thickness of what already hangs there.
    pub fn hang(
        &self,
        handling: &Handling,
        bounds: Option<[Vec3; 2]>,
        side: Side,
        beneath: f32,
    ) -> Option<Hung> {
        let laid = Laid::new(handling, bounds, side, self.unit);
        let to_back = if self.bulk.head.half().x > 1.2 * self.shoulder.x {
            Approach::RoundSide
        } else if laid.is_blade {
            Approach::OverShoulder
        } else if self.is_stout() {
            Approach::RoundSide
        } else {
            Approach::Sling
        };
        let (bone, hanging, approach) = match handling.holster {
            Holster::None => return None,
            Holster::Back => (self.chest, self.on_back(&laid, beneath, to_back), to_back),
            Holster::Hip => (self.hips, self.on_hip(&laid, beneath, 1.0), Approach::Down),
            Holster::OffHip => (
                self.hips,
                self.on_hip(&laid, beneath, -1.0),
                Approach::Across,
            ),
        };
        let mirror = Vec3::new(sign(side), 1.0, 1.0);
        let (up, outward) = (-hanging.down * mirror, hanging.outward * mirror);
        let body_from_laid = Quat::from_mat3(&Mat3::from_cols(outward, up, outward.cross(up)));
        let rotation = (body_from_laid * laid.laid_from_item).normalize();
        let grip = hanging.grip * mirror + Vec3::X * self.middle;
        let body_from_item = Rigid::new(grip - rotation * laid.grip, rotation);
        Some(Hung {
            bone,
            rest_from_item: Rigid::new(Vec3::ZERO, self.skeleton_from_body) * body_from_item,
            thickness: solid(2.0 * laid.bounds.half().x, self.unit),
            approach,
            shortfall: self.skeleton_from_body * (self.shortfall(approach, hanging.grip) * mirror),
        })
        .filter(|hung| hung.rest_from_item.is_finite())
    }

    fn is_stout(&self) -> bool {
        self.bulk.trunk.half().z > 0.45 * self.arm
    }

    /// A short arm would go through a stout trunk, so it stops at the near side.
    fn shortfall(&self, approach: Approach, grip: Vec3) -> Vec3 {
        let trunk = self.bulk.trunk;
        let nearest = match approach {
            Approach::Across if self.is_stout() => {
                Vec3::new(trunk.half().x, grip.y, trunk.min.z - 0.2 * self.arm)
            }
            Approach::RoundSide => {
                let waist = self.hip.y.midpoint(self.shoulder.y);
                Vec3::new(trunk.half().x + 0.25 * self.arm, waist, grip.z)
            }
            Approach::Sling => grip
                .with_x(grip.x.max(self.shoulder.x))
                .with_y(grip.y.min(self.hip.y.midpoint(self.shoulder.y))),
            _ => grip,
        };
        nearest - grip
    }

    fn clears_ground(&self, laid: &Laid, hanging: &Hanging) -> bool {
        let end = hanging.grip - hanging.down * laid.bounds.min.y;
        end.y >= self.hip.y - (1.0 - GROUND_GAP) * self.leg
    }

    /// Slung from behind the main shoulder. A long item, or a big head, makes it lie flatter.
    fn on_back(&self, laid: &Laid, beneath: f32, approach: Approach) -> Hanging {
        // A hand that comes from beneath does not reach as high.
        let is_slung = approach == Approach::Sling;
        let drop = if is_slung { 0.48 } else { 0.32 };
        let (trunk, bounds) = (self.bulk.trunk, laid.bounds);
        let back = self.shoulder.y - self.hip.y;
        let at = |degrees: f32| {
            // A second item lies flatter than the first, so that both can be seen.
            let slant = (degrees + if beneath > 0.0 { 16.0 } else { 0.0 }).to_radians();
            let down = Vec3::new(-slant.sin(), -slant.cos(), 0.0);
            let centre = Vec3::new(0.0, self.shoulder.y - drop * back, 0.0);
            // The item's middle goes on the middle of the back, as far as the hand can still get at the grip.
            let rise = (-bounds.centre().y).clamp(0.25 * back, 0.62 * back);
            let depth =
                trunk.max.z - ROUNDING * trunk.half().z + beneath + solid(-bounds.min.x, self.unit);
            Hanging {
                grip: (centre - down * rise).with_z(depth),
                down,
                outward: Vec3::Z,
            }
        };
        let is_clear = |hanging: &Hanging| {
            self.clears_ground(laid, hanging) && self.clears_head(laid, hanging)
        };
        (BACK_SLANTS
            .map(at)
            .into_iter()
            .skip(usize::from(is_slung))
            .find(is_clear))
        .unwrap_or_else(|| {
            let mut flat = at(BACK_SLANTS[BACK_SLANTS.len() - 2]);
            flat.grip.y -= 0.15 * back;
            flat
        })
    }

    fn clears_head(&self, laid: &Laid, hanging: &Hanging) -> bool {
        const SAMPLES: u8 = 8;
        // A head is round, so the corners of its box are air.
        let (centre, half) = (self.bulk.head.centre().with_x(0.0), self.bulk.head.half());
        let reach = half + Vec3::splat(laid.bounds.half().x);
        (0..=SAMPLES).all(|sample| {
            let share = f32::from(sample) / f32::from(SAMPLES);
            let point = hanging.grip - hanging.down * laid.bounds.max.y * share;
            ((point - centre) / reach).length() > 1.0
        })
    }

    /// `flank` is 1 on the main hand's side and -1 on the other, where the grip leans forwards.
    fn on_hip(&self, laid: &Laid, beneath: f32, flank: f32) -> Hanging {
        // Most bodies are widest at the chest, but a stout one is as wide at its belt.
        let belt = self.bulk.trunk.half().x * if self.is_stout() { 1.0 } else { 0.75 };
        let width = (self.hip.x + THIGH_FLESH * self.leg).max(belt);
        let is_across = flank < 0.0;
        // The hand takes a blade on its own side with the palm turned out.
        let is_turned = laid.is_blade && !is_across;
        let inner = if is_turned {
            laid.bounds.max.x
        } else {
            -laid.bounds.min.x
        };
        let ahead = if is_across { 0.13 } else { -0.01 } * self.leg;
        // A grip that is ahead of the hip comes in towards the buckle, and the far end swings out.
        let splay = if is_across { SPLAY } else { 0.0 };
        let inset = splay * ahead;
        // A belt sits higher on a body whose legs are short.
        let stockiness = (self.shoulder.y - self.hip.y - 0.7 * self.leg).max(0.0);
        let grip = Vec3::new(
            flank * (width + solid(inner, self.unit) + beneath - inset),
            self.hip.y + if is_across { 0.13 } else { 0.06 } * self.leg + 0.45 * stockiness,
            self.hip.z - ahead + 1.5 * beneath,
        );
        let at = |degrees: f32| {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let turn = Quat::from_rotation_y(flank * splay);
            Hanging {
                grip,
                down: turn * Vec3::new(0.0, -cosine, sine),
                outward: turn * Vec3::X * if is_turned { -flank } else { flank },
            }
        };
        // What reaches past the knee must slant back, or the leg would swing through it.
        let is_long = -laid.bounds.min.y > 0.5 * self.leg;
        let first = if is_across { 2 } else { usize::from(is_long) };
        let slants = HIP_SLANTS.map(at);
        let clear = slants[first..]
            .iter()
            .find(|it| self.clears_ground(laid, it));
        *clear.unwrap_or(&slants[slants.len() - 1])
    }
}
