//! A hand's palm and fingers, found from the rig's shape, and the fist that it makes round a handle.
//!
//! A handle's frame has its origin inside the fist and +Y along the handle, thumb end up. The
//! knuckles face its -Z. It is the same for both hands. All lengths are in the skeleton's units.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec2, Vec3};

use super::digits::{self, Digit, MAX_FINGERS, MAX_JOINTS};
use super::{BonePose, Limb, Pose, Reach, Rig, Side, shortest_turn};
use crate::rigid::{Rigid, smoothstep};

/// A handle lies across the palm at this slant, in radians, with its thumb end further from the wrist.
const SLANT: f32 = 0.28;
/// The back of a gripping hand is turned out by this angle, which puts the handle before the wrist.
const COCK: f32 = 0.25;
/// The same for a hand that cups the other. It comes from the side, so that the wrists do not cross.
const CUPPED_COCK: f32 = -0.12;
/// A hand starts to open on a handle of the first radius, in palm lengths, and lies flat on one of the second.
const OPENS: [f32; 2] = [0.4, 1.0];
/// From a finger's bone to its skin, and from a knuckle to the skin of the palm, in palm lengths.
const FINGER_FLESH: f32 = 0.085;
const PALM_FLESH: f32 = 0.13;
/// How far from the wrist the handle crosses the palm, in palm lengths.
const HANDLE_PLACE: f32 = 0.9;
/// The palm of a hand with no fingers, as a share of its forearm.
const MITTEN_PALM: f32 = 0.33;
/// The furthest that a joint of a finger bends, in radians.
const MAX_BEND: f32 = 1.75;
/// The direction of each bone of a trigger finger, in radians from the palm's.
const TRIGGER_CURL: [f32; MAX_JOINTS] = [0.12, 0.45, 0.95];

#[derive(Clone, Debug)]
pub struct Hand {
    pub arm: Limb,
    pub side: Side,
    /// How much thicker than a human's the fist is, from its middle to its skin. It holds a handle
    /// that much nearer to its thumb, so that it does not swallow what is on the handle. 0 unless set.
    pub oversize: f32,
    /// The pose of [`Limb::last`] at rest.
    rest: BonePose,
    wrist: Vec3,
    /// At rest: towards the fingers, out of the palm, and towards the thumb.
    palm: Mat3,
    palm_length: f32,
    /// Where the rig's author put props, which tells a mitten's size.
    slot: Option<Vec3>,
    /// The index finger is the first.
    fingers: Vec<Bent>,
    thumb: Option<Bent>,
}

/// A digit, with the rotation at rest of the bone that it hangs from and then of each of its own.
#[derive(Clone, Debug)]
struct Bent {
    digit: Digit,
    rotations: Vec<Quat>,
}

impl Hand {
    /// `None` if the rig has no arm on that side. An arm with no hand holds things at its end.
    pub fn of(rig: &Rig, side: Side) -> Option<Self> {
        let (arm, bones) = (rig.arm(side)?, &rig.bones);
        let wrist = arm.end_at_rest(bones);
        let forearm = wrist - bones.place(arm.lower);
        let reaching = forearm.try_normalize()?;
        let (thumb, mut fingers) =
            (arm.end).map_or((None, Vec::new()), |end| digits::find(bones, end, reaching));
        let to_knuckles = match fingers.len() {
            0 => forearm * MITTEN_PALM,
            count => fingers.iter().map(Digit::base).sum::<Vec3>() / count as f32 - wrist,
        };
        let along = to_knuckles.normalize_or(reaching);
        let ahead = rig.axes.map_or(Vec3::Z, |axes| axes.forward);
        let up = rig.axes.map_or(Vec3::Y, |axes| axes.up);
        let thumbward = thumbward(along, [ahead, up], thumb.as_ref(), &fingers, wrist);
        fingers.sort_by(|a, b| b.base().dot(thumbward).total_cmp(&a.base().dot(thumbward)));
        let bent = |digit: Digit| {
            let above = bones.parent(digit.bones[0]).into_iter();
            let all = above.chain(digit.bones.iter().copied());
            Bent {
                rotations: all.map(|bone| bones.global_rest(bone).rotation).collect(),
                digit,
            }
        };
        let slot = rig.hand_slot(side).map(|slot| bones.place(slot));
        Some(Self {
            arm,
            side,
            oversize: 0.0,
            rest: bones.global_rest(arm.last()),
            wrist,
            palm: Mat3::from_cols(along, thumbward.cross(along) * sign(side), thumbward),
            palm_length: to_knuckles.length(),
            slot: slot.filter(|slot| fingers.is_empty() && (*slot - wrist).dot(along) > 0.0),
            fingers: fingers.into_iter().map(bent).collect(),
            thumb: thumb.map(bent),
        })
    }

    /// At rest: towards the fingers, out of the palm, and towards the thumb; and the palm's length.
    pub fn palm(&self) -> (Mat3, f32) {
        (self.palm, self.palm_length)
    }

    /// The bones that a [`Fist`] turns.
    pub fn finger_bones(&self) -> impl Iterator<Item = usize> + '_ {
        let digits = self.fingers.iter().chain(&self.thumb);
        digits.flat_map(|it| it.digit.bones.iter().copied())
    }

    /// The hand closed round a handle of that radius. With `trigger`, the index finger lies forward.
    /// It allocates nothing, but is worth keeping from frame to frame.
    pub fn fist(&self, radius: f32, trigger: bool) -> Fist {
        self.closed(radius, trigger, false)
    }

    /// The hand cupped round the other one, with its thumb lying forward.
    pub fn cupped(&self, radius: f32) -> Fist {
        self.closed(radius, false, true)
    }

    fn closed(&self, radius: f32, trigger: bool, cups: bool) -> Fist {
        let radius = if radius > 0.0 { radius.min(1e6) } else { 0.0 };
        let centre = Vec2::new(
            HANDLE_PLACE * self.palm_length,
            radius + PALM_FLESH * self.palm_length,
        );
        let openness = smoothstep((radius / self.palm_length - OPENS[0]) / (OPENS[1] - OPENS[0]));
        let before_palm = self.palm.y_axis * (radius * openness + self.oversize * (openness - 0.3));
        let place = match (self.arm.end, self.slot) {
            (_, Some(slot)) => slot + before_palm,
            (None, _) => self.wrist + before_palm,
            _ => self.wrist + self.palm * centre.extend(self.fist_middle(trigger)),
        };
        let up = self.palm * Vec3::new(SLANT.sin(), 0.0, SLANT.cos());
        let cock = if cups && !self.fingers.is_empty() {
            CUPPED_COCK
        } else {
            COCK
        };
        let facing = self.palm * Vec2::from_angle(cock * (1.0 - openness)).extend(0.0);
        let back = -facing.reject_from_normalized(up).normalize();
        let rotation = Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).normalize();
        let place = place + (up - 0.6 * back) * self.oversize * (1.0 - openness);
        let mut fist = Fist {
            handle_from_wrist: Rigid::new(place, rotation).inverse()
                * Rigid::new(self.wrist, self.rest.rotation),
            tip: self.arm.tip,
            joints: [(0, Quat::IDENTITY); MAX_TURNED],
            count: 0,
        };
        let flattening = 4.0 * radius * openness;
        let centre = centre + Vec2::Y * flattening;
        let around = radius + flattening + FINGER_FLESH * self.palm_length;
        for (index, finger) in self.fingers.iter().enumerate() {
            let base = self.in_palm(finger.digit.base());
            let lateral = base.z - self.fist_middle(trigger);
            let centre = centre + Vec2::X * lateral * SLANT.tan();
            let curls = if trigger && index == 0 && self.fingers.len() > 1 {
                TRIGGER_CURL
            } else {
                wrap(&finger.digit, base.truncate(), centre, around, 1.0)
            };
            let hinge = self.palm.x_axis.cross(self.palm.y_axis);
            fist.add(finger, |joint, direction, _| {
                Quat::from_axis_angle(hinge, curls[joint])
                    * shortest_turn(direction, self.palm.x_axis)
            });
        }
        if let Some(thumb) = &self.thumb {
            self.close_thumb(
                &mut fist,
                thumb,
                centre,
                around,
                openness.max(f32::from(cups)),
            );
        }
        fist
    }

    /// The thumb goes round the other side of the handle, and comes to lie beside the index finger.
    /// That of an open hand is spread out.
    fn close_thumb(&self, fist: &mut Fist, thumb: &Bent, centre: Vec2, around: f32, openness: f32) {
        const RISE: [f32; MAX_JOINTS] = [0.35, 0.0, -0.25];
        let base = self.in_palm(thumb.digit.base());
        let centre = centre + Vec2::X * base.z * SLANT.tan();
        let curls = wrap(&thumb.digit, base.truncate(), centre, around * 1.1, -1.0);
        let skipped = MAX_JOINTS - thumb.digit.bones.len();
        fist.add(thumb, |joint, direction, carried| {
            let wanted = Vec2::from_angle(curls[joint]).extend(RISE[joint + skipped]);
            let wanted = wanted.lerp(Vec3::new(0.9, 0.0, 0.4), openness);
            shortest_turn(carried * direction, self.palm * wanted) * carried
        });
    }

    fn in_palm(&self, point: Vec3) -> Vec3 {
        self.palm.transpose() * (point - self.wrist)
    }

    /// How far towards the thumb the middle of the closed fingers is.
    fn fist_middle(&self, trigger: bool) -> f32 {
        let closed = &self.fingers[usize::from(trigger && self.fingers.len() > 1)..];
        let places = closed.iter().map(|it| self.in_palm(it.digit.base()).z);
        places.sum::<f32>() / closed.len().max(1) as f32
    }
}

fn sign(side: Side) -> f32 {
    match side {
        Side::Left => -1.0,
        Side::Right => 1.0,
    }
}

/// The direction across the palm. Where the digits do not show it, a resting thumb points ahead,
/// or up on an arm that itself points ahead.
fn thumbward(
    along: Vec3,
    usual: [Vec3; 2],
    thumb: Option<&Digit>,
    fingers: &[Digit],
    wrist: Vec3,
) -> Vec3 {
    let across = |vector: Vec3| vector.reject_from_normalized(along);
    let usual = usual.map(across).into_iter().find(|it| it.length() > 0.4);
    let usual = usual.map_or(along.any_orthonormal_vector(), Vec3::normalize);
    let to_thumb = thumb.and_then(|thumb| across(thumb.tip() - wrist).try_normalize());
    let pairs =
        (fingers.iter()).flat_map(|a| fingers.iter().map(move |b| across(a.base() - b.base())));
    let widest = pairs.max_by(|a, b| a.length().total_cmp(&b.length()));
    match (widest.and_then(Vec3::try_normalize), to_thumb) {
        (Some(row), _) => row * row.dot(to_thumb.unwrap_or(usual)).signum(),
        (None, Some(to_thumb)) if to_thumb.dot(usual) < 0.5 => to_thumb,
        (None, _) => usual,
    }
}

/// The direction of each of a digit's bones when it is wound round a circle, in radians from the
/// palm's. `sense` is 1 to wind anticlockwise and -1 to wind clockwise.
fn wrap(digit: &Digit, base: Vec2, centre: Vec2, radius: f32, sense: f32) -> [f32; MAX_JOINTS] {
    let (mut curls, mut joint, mut before) = ([0.0; MAX_JOINTS], base, 0.0);
    for (index, pair) in digit.points.windows(2).enumerate() {
        let (length, to_centre) = (pair[0].distance(pair[1]), centre - joint);
        let distance = to_centre.length().max(1e-9);
        // A bone stops where it touches the circle: with its side, or with its end if it is short.
        let aside = if distance * distance - radius * radius > length * length {
            let cosine = (distance * distance + length * length - radius * radius)
                / (2.0 * distance * length);
            if sense > 0.0 {
                cosine.min(1.0).acos()
            } else {
                (radius / distance).asin()
            }
        } else {
            (radius / distance).min(1.0).asin()
        };
        let wanted = to_centre.to_angle() - sense * aside;
        let bend = ((wanted - before + PI).rem_euclid(TAU) - PI) * sense;
        let is_free = index == 0 && sense < 0.0;
        before += sense
            * if is_free {
                bend
            } else {
                bend.clamp(0.0, MAX_BEND)
            };
        curls[index] = before;
        joint += Vec2::from_angle(before) * length;
    }
    curls
}

const MAX_TURNED: usize = (MAX_FINGERS + 1) * MAX_JOINTS;

/// One hand round one thickness of handle.
#[derive(Clone, Copy, Debug)]
pub struct Fist {
    /// The wrist's place and the rotation of [`Limb::last`], in the handle's frame.
    pub handle_from_wrist: Rigid,
    tip: Vec3,
    joints: [(usize, Quat); MAX_TURNED],
    count: usize,
}

impl Fist {
    /// `turn` takes a joint's number, its bone's direction at rest and the turn of the bone before,
    /// and gives its own turn from rest. All are in skeleton space.
    fn add(&mut self, bent: &Bent, turn: impl Fn(usize, Vec3, Quat) -> Quat) {
        let mut carried = Quat::IDENTITY;
        for (joint, &bone) in bent.digit.bones.iter().enumerate() {
            let direction = bent.digit.points[joint + 1] - bent.digit.points[joint];
            let own = turn(joint, direction, carried);
            let local =
                (carried * bent.rotations[joint]).inverse() * own * bent.rotations[joint + 1];
            if local.is_finite() {
                self.joints[self.count] = (bone, local.normalize());
                self.count += 1;
            }
            carried = own;
        }
    }

    /// What puts this fist round a handle, which is given in skeleton space. `bend` is the
    /// direction in which the elbow should point.
    pub fn reach(&self, handle: Rigid, bend: Option<Vec3>, weight: f32) -> Reach {
        let wrist = handle * self.handle_from_wrist;
        Reach {
            position: wrist.position,
            rotation: Some(wrist.rotation),
            bend,
            weight,
        }
    }

    /// Where the handle is, given the pose of [`Limb::last`] in skeleton space.
    pub fn handle_in(&self, last: BonePose) -> Rigid {
        Rigid::new(last * self.tip, last.rotation) * self.handle_from_wrist.inverse()
    }

    /// Each finger bone with its local rotation.
    pub fn joints(&self) -> &[(usize, Quat)] {
        &self.joints[..self.count]
    }

    /// Closes the fingers from how `pose` has them, by an amount from 0 to 1.
    pub fn close<P: Pose + ?Sized>(&self, pose: &mut P, amount: f32) {
        for &(bone, closed) in self.joints() {
            if amount >= 1.0 {
                pose.set_rotation(bone, closed);
            } else if amount > 0.0 {
                pose.set_rotation(bone, pose.local(bone).rotation.lerp(closed, amount));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::shapes::any_shape;
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_fist_lands_on_its_handle_with_the_fingers_bent_towards_it(shape in any_shape(), trigger: bool) {
            let built = shape.build();
            let (rig, unit) = (built.rig(), shape.scale.abs());
            for side in Side::BOTH {
                let hand = Hand::of(&rig, side).unwrap();
                let fist = hand.fist(0.018 * unit, trigger);
                let place = rig.bones.place(hand.arm.upper) + built.in_skeleton(Vec3::new(0.0, -0.1, 0.35));
                let handle = Rigid::new(place, shape.turn * Quat::from_rotation_y(PI));
                let mut pose = rig.bones.rest().to_vec();
                fist.reach(handle, None, 1.0).apply(&rig.bones, &hand.arm, &mut pose[..]);
                let held = fist.handle_in(rig.bones.global(&pose[..], hand.arm.last()));
                assert!(held.position.distance(place) < 1e-3 * unit);

                let Some(tip) = built.sided("Ring2", side).filter(|_| hand.fingers.len() > 1) else { continue };
                let off_axis = |pose: &[BonePose]| {
                    (handle.inverse() * rig.bones.global(pose, tip).position).with_y(0.0).length() / unit
                };
                let open = off_axis(&pose);
                fist.close(&mut pose[..], 1.0);
                assert!((0.018..open.min(0.04)).contains(&off_axis(&pose)), "{}", off_axis(&pose));
            }
        }
    }
}
