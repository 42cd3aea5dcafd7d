//! Reads the tracks of a move at one moment, and adds what no key gives: parts that lead and lag,
//! a trunk that follows a long reach, and a head that keeps under the roof.

use glam::{Quat, Vec2, Vec3, vec3};

use super::MoveKind;
use super::body_solver::{FootStance, HandStance, Stance};
use super::curve::{Spot, mix, outward};
use super::plan::MovePlan;
use super::tracks::{Build, MoveTracks};
use crate::pose::turn_by;
use crate::rigid::{Rigid, smoothstep};

/// Where the things that a hand follows are now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    /// A handle that is not on the door.
    pub handle: Option<Vec3>,
    /// What carries a point of the shut door to where it is.
    pub door: Option<Rigid>,
    /// The occupant's [`holds`](super::MoveAnimation::holds).
    pub occupant: Option<[Vec3; 2]>,
}

/// What the pose at one end of a move gives to the poses near it.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    /// How far the knees and then the elbows turn out.
    pub turned_out: [f32; 4],
    pub tilt: Quat,
    /// The height of the head's joint, and how much lower that is than on an upright trunk.
    pub head: f32,
    pub slump: f32,
    /// How far each hand closes on its target.
    pub grips: [f32; 2],
}

pub struct Posing {
    pub tracks: MoveTracks,
    pub build: Build,
    pub ends: [Bearing; 2],
}

/// The trunk as a rod that pivots at the hips.
#[derive(Clone, Copy)]
struct Trunk {
    hips: Spot,
    /// Forwards and to the right.
    lean: Vec2,
    twist: f32,
    nod: f32,
}

impl Trunk {
    fn leant(&self, share: f32, point: Vec3) -> Vec3 {
        turn_by(vec3(-self.lean.x, 0.0, -self.lean.y) * share) * point
    }

    fn shoulder(&self, build: &Build, side: usize) -> Vec3 {
        let across = Quat::from_rotation_y(self.twist) * Vec3::X * outward(side) * build.shoulders;
        let at = self.leant(0.95, Vec3::Y * build.shoulder) + self.leant(1.2, across);
        self.hips.offset(at.x, at.y, at.z)
    }

    /// The middle of the head.
    fn head(&self, build: &Build) -> Vec3 {
        let skull = Quat::from_rotation_x(-self.nod) * Vec3::Y * build.head;
        let at = self.leant(1.0, Vec3::Y * build.trunk) + self.leant(0.6, skull);
        self.hips.offset(at.x, at.y, at.z)
    }
}

/// 0 below 0, and `value` well above it, with a corner rounded over `width`.
fn softly(value: f32, width: f32) -> f32 {
    (value + width).clamp(0.0, 2.0 * width).powi(2) / (4.0 * width) + (value - width).max(0.0)
}

impl Posing {
    /// One of the two feet, once it has rolled and risen.
    pub fn foot(&self, side: usize, time: f32) -> FootStance {
        let foot = &self.tracks.feet[side];
        let (mut place, [arc, looseness, knee_out]) = (foot.place.spot(time), foot.swing.at(time));
        place.at.y += arc;
        FootStance {
            looseness,
            knee_out,
            ..FootStance::rolled(place, foot.heel.at(time)[0], &self.build)
        }
    }

    /// `give` is added to the hips. It and `around` are in the mirrored level frame.
    pub fn stance(&self, plan: &MovePlan, time: f32, give: Vec3, around: Surroundings) -> Stance {
        let (tracks, sign) = (&self.tracks, plan.sign);
        let (hips, look, weights) = (
            tracks.hips.spot(time),
            tracks.look.at(time),
            tracks.ends.at(time),
        );
        let seated = weights[0] + weights[1];
        let of_ends = |part: &dyn Fn(&Bearing) -> f32| {
            weights[0] * part(&self.ends[0]) + weights[1] * part(&self.ends[1])
        };
        let feet = [0, 1].map(|side| self.foot(side, time));
        let in_body = Quat::from_rotation_y(-hips.yaw);
        // Each arm swings with the opposite leg, and the shoulders turn with the arms.
        let stride = (in_body * (feet[0].ankle.at - feet[1].ankle.at)).z / self.build.leg;
        let stride = stride.clamp(-0.8, 0.8);
        let free: f32 = tracks
            .hands
            .iter()
            .map(|hand| 1.0 - hand.grip.at(time)[0])
            .product();
        // The head leads a turn, and the chest follows it ahead of the pelvis.
        let ahead = |seconds: f32, most: f32| {
            most * ((tracks.hips.at(time + seconds)[3] - hips.yaw) / most).tanh()
        };
        // The head trails a change of lean, and hanging arms a change of speed.
        let lean = Vec2::from(tracks.lean.at(time));
        let trailing = tracks.lean.at(time - 0.12)[0] - lean.x;
        let [before, earlier] = [0.14, 0.28].map(|ago| tracks.hips.spot(time - ago).at);
        let surge = (in_body * (hips.at - 2.0 * before + earlier)).z;
        let mut trunk = Trunk {
            hips: Spot::new(hips.at + give, hips.yaw),
            lean,
            twist: ahead(0.1, 0.35) - 0.22 * stride * free,
            nod: (look[1] + 0.35 * trailing) * self.build.bowing(),
        };
        let mut hands = self.hands(plan, time, &mut trunk, seated, around);
        self.duck(plan, time, &mut trunk, of_ends(&|end| end.slump));
        for (side, hand) in hands.iter_mut().enumerate() {
            hand.swing = -0.5 * stride * outward(side) + 0.3 * (5.0 * surge).tanh() + 0.25 * lean.x;
            self.gesture(side, time, &trunk, hand);
        }

        let written = |side: usize| if sign < 0.0 { 1 - side } else { side };
        let flip = |point: Vec3| point.with_x(point.x * sign);
        let tilt = Quat::IDENTITY
            .slerp(self.ends[0].tilt, weights[0])
            .slerp(self.ends[1].tilt, weights[1]);
        let mut stance = Stance {
            hips: flip(trunk.hips.at),
            turn: tilt * Quat::from_rotation_y(sign * (hips.yaw + 0.1 * stride * free)),
            lean: [trunk.lean.x, trunk.lean.y * sign],
            twist: sign * trunk.twist,
            look: [
                sign * (look[0] + ahead(0.3, 0.8) * 0.6 + ahead(0.1, 0.35)
                    - trunk.twist
                    - 0.1 * stride * free),
                trunk.nod,
            ],
            feet: [0, 1].map(|side| {
                let foot = feet[written(side)];
                let knee_out = of_ends(&|end| end.turned_out[side]) + 0.1 * (1.0 - seated);
                FootStance {
                    ankle: foot.ankle.mirrored(sign),
                    knee_out: foot.knee_out + knee_out,
                    ..foot
                }
            }),
            hands: [0, 1].map(|side| {
                let hand = hands[written(side)];
                HandStance {
                    place: flip(hand.place),
                    palm: flip(hand.palm),
                    fingers: flip(hand.fingers),
                    curl: hand.curl
                        + of_ends(&|end| end.grips[side]) * (hand.grip - hand.aim).max(0.0),
                    elbow_out: of_ends(&|end| end.turned_out[2 + side]) * (1.0 - hand.aim),
                    ..hand
                }
            }),
            ..Stance::default()
        };
        tracks.accents.add_to(&mut stance, time, sign, seated);
        stance
    }

    /// The hands on their holds. The trunk leans and turns towards those that are out of reach.
    fn hands(
        &self,
        plan: &MovePlan,
        time: f32,
        trunk: &mut Trunk,
        seated: f32,
        around: Surroundings,
    ) -> [HandStance; 2] {
        let build = &self.build;
        // A big head would swing into things, so its owner leans less.
        let most = build.shoulder * (0.16 * build.trunk / build.head).powi(2).clamp(0.12, 0.62);
        let mut pulls = [Vec3::ZERO; 2];
        let hands = [0, 1].map(|side| {
            let hand = &self.tracks.hands[side];
            let [mut grip, follows] = hand.grip.at(time);
            if grip <= 0.0 {
                return HandStance::default();
            }
            let (aim, [aimed], [on_door]) = (
                hand.aim.at(time),
                hand.aimed.at(time),
                hand.on_door.at(time),
            );
            let [mut palm, mut fingers] = [0, 3].map(|at| Vec3::from_slice(&aim[at..]));
            let mut place = Vec3::from(hand.place.at(time));
            if let Some((now, first)) = around.handle.zip(plan.site.handle) {
                place += (now - first) * follows;
            }
            if on_door > 0.0 {
                let door = around.door.filter(|_| plan.door.can_be_followed());
                let door = door.unwrap_or_else(|| plan.door_motion(time));
                place = place.lerp(door * Vec3::from(hand.door_place.at(time)), on_door);
                let turn = Quat::IDENTITY.lerp(door.rotation, on_door);
                (palm, fingers) = (turn * palm, turn * fingers);
            }
            if let Some(holds) = around.occupant {
                place = place.lerp(holds[side], hand.on_occupant.at(time)[0]);
            }
            let (along, distance) = (place - trunk.shoulder(build, side)).normalize_and_length();
            let lacking = softly(distance - 0.95 * build.arm, 0.06);
            // A hand stretches for a shut door, but not after one that has swung out of reach.
            let swung = smoothstep((time - plan.door_times[0]) / plan.door.seconds());
            let too_far = smoothstep((lacking - most - 0.08) / 0.45);
            grip *= 1.0 - on_door * swung * (1.0 - 0.8 * seated) * too_far;
            pulls[side] = along * lacking.min(most) * grip * grip * mix(1.0 - seated, 1.0, aimed);
            HandStance {
                place,
                grip,
                palm: Vec3::NEG_Y.lerp(palm, aimed),
                fingers: fingers * aimed,
                aim: grip * mix(1.0 - seated, 1.0, aimed),
                curl: grip * grip * aim[6] * aimed,
                ..HandStance::default()
            }
        });
        let [left, right] = pulls.map(|pull| Quat::from_rotation_y(-trunk.hips.yaw) * pull);
        let sizes = [left.length(), right.length()];
        let pull = (left + right) * sizes[0].max(sizes[1]) / (sizes[0] + sizes[1]).max(1e-6);
        trunk.lean += Vec2::new(-0.8 * pull.z, pull.x) / build.shoulder;
        trunk.twist += 0.4 * (0.9 * (left.z - right.z) / build.shoulders).tanh();
        hands
    }

    fn gesture(&self, side: usize, time: f32, trunk: &Trunk, hand: &mut HandStance) {
        let [x, y, z, weight] = self.tracks.hands[side].gesture.at(time);
        if weight > 0.0 {
            let (shoulder, arm) = (trunk.shoulder(&self.build, side), self.build.arm);
            let free = Spot::new(shoulder, trunk.hips.yaw).offset(
                outward(side) * x * arm,
                y * arm,
                -z * arm,
            );
            let grip = mix(weight, 1.0, hand.grip);
            hand.place = free.lerp(hand.place, hand.grip / grip);
            hand.grip = grip;
        }
    }

    /// Bows until the top of the head is under the roof or, near the seat, no higher than when seated.
    fn duck(&self, plan: &MovePlan, time: f32, trunk: &mut Trunk, slump: f32) {
        let ([weight], build) = (self.tracks.under_roof.at(time), &self.build);
        if weight <= 0.0 {
            return;
        }
        let seated = self.ends[usize::from(plan.is_get_in())].head + 2.0 * build.head;
        let roof = plan
            .site
            .roof()
            .map_or(seated, |roof| (roof - 0.13).max(seated))
            + 0.02;
        let head = trunk.head(build);
        // The limit rises outside an edge, ever more steeply. An aisle has no edge to pass under.
        let beyond = |edge: f32, radius: f32| {
            1.6 * (-edge - head.x - 0.5 * radius).max(0.0).powi(2) / (0.5 * radius + 0.1)
        };
        let mut limit = roof
            + if plan.is_remote() {
                1.0
            } else {
                beyond(plan.side, build.head)
            };
        if plan.kind == MoveKind::StepIn {
            limit = limit.min(seated + 0.03 + 0.6 * beyond(0.26, 0.1));
        }
        let excess = weight * softly(head.y + build.head - slump - limit, 0.04);
        let from = trunk.lean.x.max(0.35);
        let bow = (from * from + 2.0 * excess / (build.trunk + build.head)).sqrt() - from;
        let bow = bow.min((1.05 - trunk.lean.x).max(0.0));
        trunk.lean.x += bow;
        trunk.nod += 0.5 * bow;
    }
}
