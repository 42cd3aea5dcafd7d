//! Finds the fingers and the thumb among the bones beneath a hand.

use glam::Vec3;

use super::BoneTree;
use super::naming::{Meaning, Part, folded};

/// A digit bends at no more joints than this. A further bone marks its tip.
pub const MAX_JOINTS: usize = 3;
/// A hand closes no more fingers than this, besides its thumb.
pub const MAX_FINGERS: usize = 5;
/// A digit with no telling name is the thumb if it reaches less far than this share of the others.
const THUMB_REACH: f32 = 0.8;

/// A finger from its knuckle on, or a thumb from its root.
#[derive(Clone, Debug, PartialEq)]
pub struct Digit {
    pub bones: Vec<usize>,
    /// Each bone's place at rest and then the tip's, in skeleton space.
    pub points: Vec<Vec3>,
}

impl Digit {
    fn new(bones: &BoneTree, chain: &[usize], wrist: Vec3) -> Self {
        let mut points: Vec<_> = (chain.iter().take(MAX_JOINTS + 1))
            .map(|&bone| bones.place(bone))
            .collect();
        let ends_in_marker = chain.len() > MAX_JOINTS
            || chain.len() > 1 && Meaning::of(bones.name(chain[chain.len() - 1])).is_auxiliary;
        if !ends_in_marker {
            let last = points[points.len() - 1];
            let before = points.iter().rev().nth(1).copied().unwrap_or(wrist);
            points.push(last + (last - before) * 0.85);
        }
        Self {
            bones: chain[..points.len() - 1].to_vec(),
            points,
        }
    }

    pub fn base(&self) -> Vec3 {
        self.points[0]
    }

    pub fn tip(&self) -> Vec3 {
        self.points[self.bones.len()]
    }
}

/// The thumb, and the fingers in no order. `along` points from the elbow to the wrist.
pub fn find(bones: &BoneTree, hand: usize, along: Vec3) -> (Option<Digit>, Vec<Digit>) {
    let wrist = bones.place(hand);
    let mut chains = chains_beneath(bones, hand);
    let is_named =
        |chain: &Vec<usize>| (chain.iter()).any(|&bone| folded(bones.name(bone)).contains("thumb"));
    let reach = |chain: &Vec<usize>| (bones.place(chain[chain.len() - 1]) - wrist).dot(along);
    let shortest = || {
        let index =
            (0..chains.len()).min_by(|&a, &b| reach(&chains[a]).total_cmp(&reach(&chains[b])))?;
        let own = reach(&chains[index]);
        let others = (chains.iter().map(reach).sum::<f32>() - own) / (chains.len() - 1) as f32;
        (own < THUMB_REACH * others).then_some(index)
    };
    let thumb = chains.iter().position(is_named).or_else(shortest);
    let thumb = thumb.map(|index| chains.remove(index));

    let mut fingers: Vec<Digit> = Vec::new();
    for chain in &chains {
        // A bone of the palm is longer than it is far from the wrist.
        let in_palm =
            |pair: &&[usize]| bones.distance(pair[0], pair[1]) > bones.distance(hand, pair[0]);
        let chain = &chain[chain.windows(2).take_while(in_palm).count()..];
        let is_taken = fingers.iter().any(|it| it.bones.contains(&chain[0]))
            || thumb.as_ref().is_some_and(|it| it.contains(&chain[0]));
        if !is_taken && fingers.len() < MAX_FINGERS && reach(&vec![chain[0]]) > 0.0 {
            fingers.push(Digit::new(bones, chain, wrist));
        }
    }
    (thumb.map(|chain| Digit::new(bones, &chain, wrist)), fingers)
}

/// The runs of bones from the hand to each end, longest first, without props and controls.
fn chains_beneath(bones: &BoneTree, hand: usize) -> Vec<Vec<usize>> {
    let meaning = |bone: usize| Meaning::of(bones.name(bone));
    let is_digit = |chain: &Vec<usize>| {
        let first = meaning(chain[0]);
        let is_prop = |&bone: &usize| meaning(bone).part == Some(Part::HandSlot);
        (first.is_finger || chain.len() > 1) && !first.is_auxiliary && !chain.iter().any(is_prop)
    };
    let ends = bones.branch(hand).into_iter().skip(1);
    let mut chains: Vec<_> = (ends.filter(|&bone| bones.children(bone).is_empty()))
        .map(|end| bones.path(hand, end))
        .filter(is_digit)
        .collect();
    chains.sort_by_key(|chain| std::cmp::Reverse(chain.len()));
    chains
}
