//! Finds a skeleton's arms and legs: by their names where those say enough, and else by their shape.

use glam::Vec3;

use super::joints::{Candidates, MAX_CHAIN, chain_from, has_fingers, span};
use super::naming::{Meaning, Part, stem};
use super::{BoneTree, Side};

/// An arm or a leg. Twist and wrist bones may lie between its three joints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    /// The upper arm or the thigh.
    pub upper: usize,
    /// The forearm or the shin.
    pub lower: usize,
    /// The hand or the foot, if the rig has one.
    pub end: Option<usize>,
    /// Where the limb ends in the frame of [`Limb::last`]: zero, unless there is no hand or foot.
    pub tip: Vec3,
}

impl Limb {
    pub(super) fn whole([upper, lower, end]: [usize; 3]) -> Self {
        Self {
            upper,
            lower,
            end: Some(end),
            tip: Vec3::ZERO,
        }
    }

    /// A limb with no hand or foot. It ends where its fingers start, or at a bone that marks its tip.
    fn without_end(bones: &BoneTree, meanings: &[Meaning], upper: usize, lower: usize) -> Self {
        let (above, frame) = (bones.global_rest(upper), bones.global_rest(lower));
        let half = frame.position - above.position;
        let reach = |bone: &usize| bones.distance(lower, *bone);
        let beneath = bones.branch(lower).into_iter().skip(1);
        let marker = (beneath.filter(|&bone| meanings[bone].is_auxiliary))
            .filter(|bone| reach(bone) > 0.7 * half.length())
            .min_by(|a, b| reach(a).total_cmp(&reach(b)));
        let children = bones.children(lower);
        let tip = if ends_in_fingers(bones, meanings, lower) {
            children.iter().map(|&bone| bones.place(bone)).sum::<Vec3>() / children.len() as f32
        } else if let Some(marker) = marker {
            bones.place(marker)
        } else {
            // Most rigs lay every bone along the same one of its axes. Where this one does not,
            // the lower half is taken to continue the upper.
            let own = above.rotation.inverse() * half;
            let is_on_axis = own.abs().max_element() > 0.999_99 * own.length();
            let alike = frame.rotation * own;
            let is_usable = is_on_axis && alike.dot(half) > 0.3 * half.length_squared();
            frame.position + if is_usable { alike } else { half }
        };
        let tip = frame.rotation.inverse() * (tip - frame.position) / frame.scale;
        Self {
            upper,
            lower,
            end: None,
            tip: if tip.is_finite() { tip } else { Vec3::ZERO },
        }
    }

    /// The hand or foot, or the forearm or shin of a rig that has none.
    pub fn last(&self) -> usize {
        self.end.unwrap_or(self.lower)
    }

    /// Where the wrist or ankle is at rest, in skeleton space.
    pub(super) fn end_at_rest(&self, bones: &BoneTree) -> Vec3 {
        bones.global_rest(self.last()) * self.tip
    }

    pub(super) fn length(&self, bones: &BoneTree) -> f32 {
        bones.distance(self.upper, self.lower)
            + bones.place(self.lower).distance(self.end_at_rest(bones))
    }
}

fn ends_in_fingers(bones: &BoneTree, meanings: &[Meaning], bone: usize) -> bool {
    let fingers = (bones.children(bone).iter()).filter(|&&child| meanings[child].is_finger);
    fingers.count() >= 2 || has_fingers(bones, bone)
}

/// The parts that name the bones of an arm, or of a leg. Earlier ones in a list are surer.
pub struct LimbParts {
    /// Between the trunk and the limb.
    girdle: Part,
    uppers: &'static [Part],
    lowers: &'static [Part],
    pub ends: &'static [Part],
}

pub const ARM: LimbParts = LimbParts {
    girdle: Part::Shoulder,
    uppers: &[Part::UpperArm],
    lowers: &[Part::LowerArm],
    ends: &[Part::Hand, Part::Wrist],
};
pub const LEG: LimbParts = LimbParts {
    girdle: Part::Hips,
    uppers: &[Part::UpperLeg, Part::Leg],
    lowers: &[Part::LowerLeg, Part::Leg],
    ends: &[Part::Foot],
};

impl LimbParts {
    fn has(&self, part: Part) -> bool {
        part == self.girdle
            || [self.uppers, self.lowers, self.ends]
                .concat()
                .contains(&part)
    }

    /// The limb on that side. Names narrow down each joint, and the shape decides the rest.
    pub fn named(&self, bones: &BoneTree, meanings: &[Meaning], side: Side) -> Option<Limb> {
        let parts: Vec<_> = (meanings.iter())
            .map(|it| {
                it.part
                    .filter(|&part| it.side == Some(side) && self.has(part))
            })
            .collect();
        let chain = self.chain(bones, meanings, &parts, side)?;
        let those = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            chain.iter().copied().filter(|&bone| test(bone)).collect()
        };
        let called = |wanted: &[Part]| {
            let all = those(&|bone| parts[bone].is_some_and(|part| wanted.contains(&part)));
            let mapped = those(&|bone| all.contains(&bone) && meanings[bone].is_mapped);
            if mapped.is_empty() { all } else { mapped }
        };
        let surest = |wanted: &[Part]| {
            let all = called(wanted);
            let first = |&part| all.iter().copied().find(|&bone| parts[bone] == Some(part));
            wanted.iter().find_map(first)
        };
        let (upper, end) = (surest(self.uppers), surest(self.ends));
        // `forearm.001` continues `forearm`, and `leg_2` may be anything below `leg_1`.
        let repeats = |bone: usize| {
            let mut above = chain.iter().take_while(|&&other| other != bone);
            above.any(|&other| stem(bones.name(other)) == stem(bones.name(bone)))
        };
        let mut lowers = called(self.lowers);
        lowers.retain(|&bone| Some(bone) != upper && (meanings[bone].is_mapped || !repeats(bone)));

        let plain = those(&|bone| {
            !meanings[bone].is_auxiliary && meanings[bone].part != Some(Part::HandSlot)
        });
        let or_plain = |named: Vec<usize>| {
            if named.is_empty() {
                plain.clone()
            } else {
                named
            }
        };
        let mut candidates = Candidates {
            uppers: or_plain(match upper {
                Some(upper) if !lowers.is_empty() => vec![upper],
                _ => called(self.uppers),
            }),
            lowers: or_plain(lowers.clone()),
            ends: or_plain(Vec::from_iter(end)),
        };
        if !lowers.is_empty() {
            let is_lower = |bone: usize| parts[bone].is_some_and(|it| self.lowers.contains(&it));
            candidates.ends.retain(|&bone| !is_lower(bone));
        }
        if let Some(joints @ [upper, lower, last]) = candidates.best(bones) {
            let share = bones.distance(lower, last) / bones.distance(upper, lower);
            // Godot's retargeting gives a model with no hands a pair of them at its elbows.
            let is_helper =
                share < 0.01 || end.is_none() && bones.children(last).is_empty() && share < 0.6;
            return Some(if is_helper {
                Limb::without_end(bones, meanings, upper, lower)
            } else {
                Limb::whole(joints)
            });
        }
        if end.is_some() && lowers.is_empty() {
            // In `Shoulder`, `Arm`, `Hand`, the second is the forearm.
            candidates.uppers = plain;
            let is_even = |&[upper, lower, end]: &[usize; 3]| {
                bones.distance(upper, lower) > 0.6 * bones.distance(lower, end)
            };
            return candidates.best(bones).filter(is_even).map(Limb::whole);
        }
        let below = |above: usize| plain.iter().copied().skip_while(move |&it| it != above);
        let lower = (lowers.first().copied()).or_else(|| below(upper?).nth(1))?;
        let is_above = |&bone: &usize| bone != lower && bones.is_within(lower, bone);
        let upper = (upper.filter(is_above)).or_else(|| plain.iter().copied().rfind(is_above))?;
        Some(Limb::without_end(bones, meanings, upper, lower))
    }

    /// The bones from the trunk to the fingers or toes that run through the most named parts.
    fn chain(
        &self,
        bones: &BoneTree,
        meanings: &[Meaning],
        parts: &[Option<Part>],
        side: Side,
    ) -> Option<Vec<usize>> {
        // A rig may hold stray copies of a part.
        let worth = |&last: &usize| {
            let each = bones.lineage(last).map(|bone| match parts[bone] {
                None => 0,
                Some(_) if meanings[bone].is_mapped => 100,
                Some(part) => 2 + usize::from(self.lowers.contains(&part)),
            });
            each.sum::<usize>()
        };
        let named = (0..bones.len()).rev().filter(|&bone| parts[bone].is_some());
        let last = named.max_by_key(worth)?;
        let mut is_trunk = vec![false; bones.len()];
        for (bone, meaning) in meanings.iter().enumerate() {
            let is_foreign = meaning.side != Some(side) && !bones.is_within(bone, last);
            if is_foreign && meaning.part.is_some_and(|part| part != Part::HandSlot) {
                bones.lineage(bone).for_each(|above| is_trunk[above] = true);
            }
        }
        let is_own =
            |&bone: &usize| !is_trunk[bone] || bones.lineage(bone).any(|it| parts[it].is_some());
        let mut chain: Vec<_> = (bones.lineage(last).take_while(is_own).take(MAX_CHAIN)).collect();
        chain.reverse();
        chain.extend(chain_from(bones, last).into_iter().skip(1));
        let is_palm =
            |&bone: &usize| bones.is_within(bone, last) && ends_in_fingers(bones, meanings, bone);
        if let Some(palm) = chain.iter().position(is_palm) {
            chain.truncate(palm + 1);
        }
        Some(chain)
    }
}

/// Two chains that mirror each other.
struct Pair {
    /// From the first bone on: a hand that hangs from the root is far from it, but short.
    length: f32,
    fork: usize,
    chains: [Vec<usize>; 2],
}

impl Pair {
    fn limbs(&self, bones: &BoneTree, meanings: &[Meaning]) -> Option<[Limb; 2]> {
        let [a, b] = &self.chains;
        let off_centre = |index: usize| bones.distance(a[index], b[index]) / 2.0;
        // A collarbone is short, and starts near the body's centre line.
        let has_collar = a.len().min(b.len()) > 2 && {
            let own = bones.distance(a[0], a[1]);
            let rest = a[1..].windows(2).map(|it| bones.distance(it[0], it[1]));
            let share = if a.len() == 3 { 0.6 } else { 0.45 };
            let is_central = off_centre(0) < own && off_centre(0) < 0.55 * off_centre(1);
            own < share * rest.sum::<f32>() && (is_central || a.len() == 3)
        };
        let limb = |chain: &[usize]| match chain[usize::from(has_collar)..] {
            [upper, lower] => Some(Limb::without_end(bones, meanings, upper, lower)),
            ref chain => {
                let palm = chain.last().filter(|&&last| has_fingers(bones, last));
                let candidates = Candidates {
                    uppers: chain.to_vec(),
                    lowers: chain.to_vec(),
                    ends: palm.map_or(chain.to_vec(), |&palm| vec![palm]),
                };
                candidates.best(bones).map(Limb::whole)
            }
        };
        Some([limb(a)?, limb(b)?])
    }
}

/// The two longest pairs of limbs that mirror each other, as the arms and the legs. Which of a pair
/// is the left is not known yet.
pub fn by_shape(bones: &BoneTree, meanings: &[Meaning]) -> Option<([Limb; 2], [Limb; 2])> {
    let mut pairs = mirrored_pairs(bones, meanings);
    pairs.sort_by(|a, b| b.length.total_cmp(&a.length));
    let mut found = (pairs.iter()).filter_map(|pair| Some((pair, pair.limbs(bones, meanings)?)));
    let (pair, longer) = found.next()?;
    // A second pair in the same place is a copy of the first for controls, or a skirt.
    let (other, shorter) = found.find(|(_, limbs)| {
        middle(bones, limbs).distance(middle(bones, &longer)) > 0.15 * pair.length
    })?;
    // Legs point away from the shoulders, and arms do not point away from the hips.
    let apart = (middle(bones, &longer) - middle(bones, &shorter)).normalize_or_zero();
    let heading = |limbs: &[Limb; 2]| {
        let along = limbs[0].end_at_rest(bones) - bones.place(limbs[0].upper);
        along.normalize_or_zero().dot(apart)
    };
    let are_longer_legs = match heading(&longer) + heading(&shorter) {
        lead if lead.abs() > 0.3 => lead > 0.0,
        _ => !bones.is_within(pair.fork, other.fork),
    };
    Some(if are_longer_legs {
        (shorter, longer)
    } else {
        (longer, shorter)
    })
}

fn mirrored_pairs(bones: &BoneTree, meanings: &[Meaning]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for fork in (0..bones.len()).filter(|&fork| bones.children(fork).len() > 1) {
        let chains: Vec<_> = (bones.children(fork).iter())
            .filter(|&&top| !meanings[top].is_auxiliary)
            .map(|&top| (span(bones, top), chain_from(bones, top)))
            .filter(|(_, chain)| chain.len() > 1)
            .collect();
        let reach = |chain: &[usize]| {
            let marks = [0, 1, chain.len().min(3) - 1];
            Vec3::from(marks.map(|index| bones.distance(fork, chain[index])))
        };
        for (index, (length, a)) in chains.iter().enumerate() {
            let twin = chains[index + 1..].iter().find(|(other, b)| {
                (other - length).abs() < 0.1 * length
                    && reach(a).abs_diff_eq(reach(b), 0.05 * length)
                    && bones.distance(a[1], b[1]) > 0.01 * length
            });
            pairs.extend(twin.map(|(_, b)| Pair {
                length: length - bones.distance(fork, a[0]),
                fork,
                chains: [a.clone(), b.clone()],
            }));
        }
    }
    pairs
}

/// Halfway between the shoulders, or between the hip joints.
pub fn middle(bones: &BoneTree, pair: &[Limb; 2]) -> Vec3 {
    let [left, right] = pair.map(|limb| bones.place(limb.upper));
    left.midpoint(right)
}
