//! Finds a skeleton's arms and legs: by their names where those say enough, and else by their shape.

use glam::Vec3;

use super::naming::{Meaning, Part};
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
    fn new(bones: &BoneTree, upper: usize, lower: usize, end: Option<usize>) -> Self {
        // With nothing to measure, the lower half is taken to continue the upper one.
        let frame = bones.global_rest(lower);
        let beyond = frame.rotation.inverse() * (frame.position - bones.place(upper)) / frame.scale;
        let tip = if end.is_none() && beyond.is_finite() {
            beyond
        } else {
            Vec3::ZERO
        };
        Self {
            upper,
            lower,
            end,
            tip,
        }
    }

    /// The hand or foot, or the forearm or shin of a rig that has none.
    pub fn last(&self) -> usize {
        self.end.unwrap_or(self.lower)
    }
}

const ARM: [Part; 5] = [
    Part::Shoulder,
    Part::UpperArm,
    Part::LowerArm,
    Part::Wrist,
    Part::Hand,
];
const LEG: [Part; 4] = [Part::UpperLeg, Part::Leg, Part::LowerLeg, Part::Foot];

pub fn named_arm(bones: &BoneTree, meanings: &[Meaning], side: Side) -> Option<Limb> {
    named(
        bones,
        meanings,
        side,
        &ARM,
        &[Part::Hand, Part::Wrist],
        Part::LowerArm,
    )
}

pub fn named_leg(bones: &BoneTree, meanings: &[Meaning], side: Side) -> Option<Limb> {
    named(bones, meanings, side, &LEG, &[Part::Foot], Part::LowerLeg)
}

fn named(
    bones: &BoneTree,
    meanings: &[Meaning],
    side: Side,
    parts: &[Part],
    ends: &[Part],
    lower: Part,
) -> Option<Limb> {
    let part_of = |bone: usize| {
        let meaning = meanings[bone];
        meaning
            .part
            .filter(|part| meaning.side == Some(side) && parts.contains(part))
    };
    let chain_to = |bone| {
        bones
            .lineage(bone)
            .filter(|&b| part_of(b).is_some())
            .collect::<Vec<_>>()
    };
    // A rig may hold stray copies of a part, so the longest chain of them is the limb.
    let mut chain = (0..bones.len()).rev().map(chain_to).max_by_key(Vec::len)?;
    chain.reverse();
    let first = |part| {
        chain
            .iter()
            .copied()
            .find(|&bone| part_of(bone) == Some(part))
    };
    let end = ends.iter().find_map(|&part| first(part));
    let upper = [Part::UpperArm, Part::UpperLeg, Part::Leg]
        .into_iter()
        .find_map(first);
    let lower = first(lower)
        .or_else(|| first(Part::Leg).filter(|&leg| Some(leg) != upper))
        .or_else(|| bones.parent(end?).filter(|&bone| Some(bone) != upper))
        .or_else(|| longest_child(bones, upper?).filter(|&bone| Some(bone) != end))?;
    let upper = upper.filter(|&bone| bone != lower && bones.is_within(lower, bone));
    let end = end
        .filter(|&bone| bone != lower && bones.is_within(bone, lower))
        .or_else(|| {
            longest_child(bones, lower).filter(|&bone| {
                !meanings[bone].is_auxiliary && meanings[bone].part != Some(Part::HandSlot)
            })
        });
    Some(Limb::new(bones, upper.or(bones.parent(lower))?, lower, end))
}

/// The length of the longest run of bones from this one's parent.
fn span(bones: &BoneTree, bone: usize) -> f32 {
    let own = bones
        .parent(bone)
        .map_or(0.0, |p| bones.place(p).distance(bones.place(bone)));
    own + bones
        .children(bone)
        .iter()
        .map(|&child| span(bones, child))
        .fold(0.0, f32::max)
}

fn longest_child(bones: &BoneTree, bone: usize) -> Option<usize> {
    let children = bones.children(bone).iter().copied();
    children.max_by(|&a, &b| span(bones, a).total_cmp(&span(bones, b)))
}

/// The two longest pairs of limbs that mirror each other, as the arms and the legs. Which of a pair
/// is the left is not known yet.
pub fn by_shape(bones: &BoneTree, meanings: &[Meaning]) -> Option<([Limb; 2], [Limb; 2])> {
    let mut pairs = Vec::new();
    for fork in 0..bones.len() {
        let limbs: Vec<_> = (bones.children(fork).iter())
            .filter(|&&top| !meanings[top].is_auxiliary)
            .filter_map(|&top| Some((span(bones, top), limb_below(bones, top)?)))
            .collect();
        for (index, &(length, a)) in limbs.iter().enumerate() {
            let reach = |limb: Limb| {
                let joints = [limb.upper, limb.lower, limb.last()];
                Vec3::from(joints.map(|bone| bones.place(bone).distance(bones.place(fork))))
            };
            let twin = limbs[index + 1..].iter().find(|&&(other, b)| {
                (other - length).abs() < 0.1 * length
                    && reach(a).abs_diff_eq(reach(b), 0.05 * length)
            });
            pairs.extend(twin.map(|&(_, b)| (length, fork, [a, b])));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(_, longer_fork, longer) = pairs.first()?;
    let &(_, shorter_fork, shorter) = pairs.iter().find(|pair| pair.1 != longer_fork)?;
    Some(if bones.is_within(longer_fork, shorter_fork) {
        (longer, shorter)
    } else {
        (shorter, longer)
    })
}

/// The two consecutive long bones of the chain from `top`, which may start with a collarbone.
fn limb_below(bones: &BoneTree, top: usize) -> Option<Limb> {
    let chain: Vec<_> = std::iter::successors(Some(top), |&b| longest_child(bones, b)).collect();
    let length = |a: usize, b: usize| bones.place(a).distance(bones.place(b));
    let shorter_half =
        |joints: &[usize]| length(joints[0], joints[1]).min(length(joints[1], joints[2]));
    match (
        chain
            .windows(3)
            .max_by(|a, b| shorter_half(a).total_cmp(&shorter_half(b))),
        &chain[..],
    ) {
        (Some(&[collar, upper, lower]), [.., last])
            if lower == *last && length(collar, upper) < 0.6 * length(upper, lower) =>
        {
            Some(Limb::new(bones, upper, lower, None))
        }
        (Some(&[upper, lower, end]), _) => Some(Limb::new(bones, upper, lower, Some(end))),
        (_, &[upper, lower]) => Some(Limb::new(bones, upper, lower, None)),
        _ => None,
    }
}
