//! Turns the spine, the neck and the head for a hold, and keeps some of the character's own motion.

use glam::{EulerRot, Quat, Vec3};

use super::sound;
use crate::pose::{BonePose, Pose, Rig, Side};
use crate::rigid::Rigid;

/// The stoop of a run or a crouch suits a hold better than its sway does, so less of it is lost.
const STOOP_LOST: f32 = 0.6;

/// A turn from rest, in radians. Left, up and anticlockwise are positive.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub yaw: f32,
    pub pitch: f32,
    /// The chest turns about its own length by this, and the head tilts.
    pub twist: f32,
    /// How much of the character's own turn stays, from 0 to 1.
    pub kept: f32,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    bone: usize,
    /// In the body's frame.
    rest: BonePose,
    /// How much of the whole bend has been taken at this bone. 0 for one that is left alone.
    share: f32,
}

/// A bone's pose in the body's frame, and its rotation in the character's own pose.
#[derive(Clone, Copy, Debug)]
pub struct Posed {
    pub now: BonePose,
    own: Quat,
}

#[derive(Clone, Debug)]
pub struct Trunk {
    body_from_skeleton: Quat,
    /// From the top of the skeleton to the chest, which carries both arms.
    back: Vec<Link>,
    /// From above the chest to the head. Empty where the head does not hang from the chest.
    neck: Vec<Link>,
}

impl Trunk {
    pub fn new(rig: &Rig, body_from_skeleton: Quat, chest: Option<usize>) -> Self {
        let bones = &rig.bones;
        let carries_legs = |bone| {
            let mut legs = Side::BOTH.into_iter().filter_map(|side| rig.leg(side));
            legs.any(|leg| bones.is_within(leg.upper, bone))
        };
        let links = |chain: Vec<usize>, is_turned: &dyn Fn(usize) -> bool| {
            let count = chain.iter().filter(|&&bone| is_turned(bone)).count() as f32;
            let mut taken = 0.0;
            let link = |bone| Link {
                bone,
                rest: BonePose::new(Vec3::ZERO, body_from_skeleton) * bones.global_rest(bone),
                share: if is_turned(bone) {
                    taken += 1.0;
                    taken / count
                } else {
                    0.0
                },
            };
            chain.into_iter().map(link).collect()
        };
        let mut back: Vec<_> = chest.into_iter().flat_map(|it| bones.lineage(it)).collect();
        back.reverse();
        let neck = (chest.zip(rig.head))
            .filter(|&(chest, head)| bones.is_within(head, chest))
            .map(|(chest, head)| bones.path(chest, head));
        Self {
            body_from_skeleton,
            back: links(back, &|bone| {
                rig.spine.contains(&bone) && !carries_legs(bone)
            }),
            neck: links(neck.unwrap_or_default(), &|_| true),
        }
    }

    /// The chest's pose at rest, in the body's frame.
    pub fn chest_at_rest(&self) -> BonePose {
        self.back.last().map_or(self.top().now, |link| link.rest)
    }

    fn top(&self) -> Posed {
        Posed {
            now: BonePose::new(Vec3::ZERO, self.body_from_skeleton),
            own: self.body_from_skeleton,
        }
    }

    /// Bends the spine, or with no `bend` only reads it. Returns the chest, and what carries the
    /// belly from rest to where it is.
    pub fn bend_back<P: Pose + ?Sized>(&self, pose: &mut P, bend: Option<Bend>) -> (Posed, Rigid) {
        let mut belly = None;
        let chest = self.back.iter().fold(self.top(), |above, link| {
            let posed = link.follow(pose, above, |own| {
                let bend = bend.filter(|_| link.share > 0.0)?;
                let [yaw, pitch, twist] =
                    [bend.yaw, bend.pitch, bend.twist].map(|it| it * link.share);
                let lost = link.share * (1.0 - bend.kept) * Vec3::new(STOOP_LOST, 1.0, 1.0);
                let kept = part_of(own, 1.0 - lost);
                Some(Quat::from_euler(EulerRot::YXY, yaw, pitch, twist) * kept)
            });
            if belly.is_none() && link.share > 0.0 {
                belly = Some(moved(link.rest, posed.now));
            }
            posed
        });
        (chest, belly.unwrap_or_else(|| self.chest_moved(&chest)))
    }

    /// Turns the neck and the head, or with no `bend` only reads them. `crane` takes the neck
    /// further forward. Returns how the head has moved from rest.
    pub fn bend_neck<P: Pose + ?Sized>(
        &self,
        pose: &mut P,
        chest: Posed,
        bend: Option<Bend>,
        crane: f32,
    ) -> Rigid {
        let below = self.chest_moved(&chest);
        let head = self.neck.iter().fold(chest, |above, link| {
            link.follow(pose, above, |own| {
                let bend = bend?;
                let stoop = if link.share < 1.0 { 2.0 * crane } else { 0.0 };
                let looking =
                    Quat::from_euler(EulerRot::YXZ, bend.yaw, bend.pitch - stoop, bend.twist);
                let whole = looking * Quat::IDENTITY.lerp(own, bend.kept);
                Some(below.rotation.lerp(whole, link.share))
            })
        });
        self.neck
            .last()
            .map_or(below, |link| moved(link.rest, head.now))
    }

    /// What carries a point of the chest from rest to where it is.
    pub fn chest_moved(&self, chest: &Posed) -> Rigid {
        moved(self.chest_at_rest(), chest.now)
    }
}

/// A share of a turn about each axis.
fn part_of(turn: Quat, shares: Vec3) -> Quat {
    let axis = turn.xyz() * turn.w.signum() * shares;
    Quat::from_vec4(axis.extend((1.0 - axis.length_squared()).max(0.0).sqrt())).normalize()
}

fn moved(rest: BonePose, now: BonePose) -> Rigid {
    let turn = now.rotation * rest.rotation.conjugate();
    Rigid::new(now.position - turn * rest.position, turn)
}

impl Link {
    /// `turn` takes the bone's own turn from rest and may give another, both in the body's frame.
    #[inline]
    fn follow<P: Pose + ?Sized>(
        &self,
        pose: &mut P,
        above: Posed,
        turn: impl Fn(Quat) -> Option<Quat>,
    ) -> Posed {
        let local = sound(pose.local(self.bone));
        let (mut now, own) = (above.now * local, above.own * local.rotation);
        if let Some(turn) = turn(own * self.rest.rotation.conjugate()) {
            now.rotation = (turn * self.rest.rotation).normalize();
            pose.set_rotation(
                self.bone,
                (above.now.rotation.conjugate() * now.rotation).normalize(),
            );
        }
        Posed { now, own }
    }
}
