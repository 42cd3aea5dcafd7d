//! Picks a limb's three joints out of a chain that may also hold a collarbone, helpers and fingers.

use glam::Vec3;

use super::BoneTree;

/// No limb has more bones in a row, and the search is cubic in their number.
pub const MAX_CHAIN: usize = 24;
/// What a metre of difference between the halves costs, against a metre of the shorter one.
const IMBALANCE_COST: f32 = 1.5;
/// What a metre between a helper and the straight line of its half costs.
const CROOK_COST: f32 = 8.0;

/// The bones that each joint may be, all from one chain.
pub struct Candidates {
    pub uppers: Vec<usize>,
    pub lowers: Vec<usize>,
    pub ends: Vec<usize>,
}

impl Candidates {
    /// The upper, lower and end bones that give the longest, most even and straightest halves. Of
    /// bones in one place the topmost wins, since it carries the others.
    pub fn best(&self, bones: &BoneTree) -> Option<[usize; 3]> {
        let mut best: Option<(f32, [usize; 3])> = None;
        let is_below = |bone, above| bone != above && bones.is_within(bone, above);
        for &upper in &self.uppers {
            for &lower in self.lowers.iter().filter(|&&it| is_below(it, upper)) {
                for &end in self.ends.iter().filter(|&&it| is_below(it, lower)) {
                    if self.passes_wrist(bones, lower, end) {
                        continue;
                    }
                    let (a, b) = (bones.distance(upper, lower), bones.distance(lower, end));
                    let crook = crook(bones, upper, lower) + crook(bones, lower, end);
                    let score = a.min(b) - IMBALANCE_COST * (a - b).abs() - CROOK_COST * crook;
                    if best.is_none_or(|(most, _)| score > most + 1e-4 * (a + b)) {
                        best = Some((score, [upper, lower, end]));
                    }
                }
            }
        }
        best.map(|(_, joints)| joints)
    }

    /// Helpers divide a forearm evenly, so a possible hand further along than that is the hand.
    fn passes_wrist(&self, bones: &BoneTree, lower: usize, end: usize) -> bool {
        let between = bones.path(lower, end).len() as f32 - 1.0;
        let furthest = (between / (between + 1.0) + 0.1) * bones.distance(lower, end);
        bones.parent(end).is_some_and(|last| {
            last != lower && self.ends.contains(&last) && bones.distance(lower, last) > furthest
        })
    }
}

/// How far the bones between two joints stray from the straight line.
fn crook(bones: &BoneTree, from: usize, to: usize) -> f32 {
    let along = (bones.place(to) - bones.place(from)).normalize_or(Vec3::X);
    let between = bones.lineage(to).take_while(|&bone| bone != from);
    between
        .map(|bone| (bones.place(bone) - bones.place(from)).reject_from_normalized(along))
        .fold(0.0, |most, offset| offset.length().max(most))
}

/// The length of the longest run of bones from this one's parent.
pub fn span(bones: &BoneTree, bone: usize) -> f32 {
    let own = bones.parent(bone).map_or(0.0, |p| bones.distance(p, bone));
    let beyond = bones.children(bone).iter().map(|&child| span(bones, child));
    own + beyond.fold(0.0, f32::max)
}

/// The longest run of bones from `top`. It stops at a bone that fans out into fingers.
pub fn chain_from(bones: &BoneTree, top: usize) -> Vec<usize> {
    let longest_child = |&bone: &usize| {
        let children = bones.children(bone).iter().copied();
        children.max_by(|&a, &b| span(bones, a).total_cmp(&span(bones, b)))
    };
    let mut chain: Vec<_> = std::iter::successors(Some(top), longest_child)
        .take(MAX_CHAIN)
        .collect();
    if let Some(palm) = chain.iter().rposition(|&bone| has_fingers(bones, bone)) {
        chain.truncate(palm + 1);
    }
    chain
}

/// Whether three or more short runs of bones start here.
pub fn has_fingers(bones: &BoneTree, bone: usize) -> bool {
    let Some(grandparent) = bones.lineage(bone).nth(2) else {
        return false;
    };
    let is_short = |child: &usize| span(bones, *child) < 1.2 * bones.distance(grandparent, bone);
    let runs = (bones.children(bone).iter()).filter(|&&child| !bones.children(child).is_empty());
    runs.clone().count() >= 3 && runs.clone().all(is_short)
}
