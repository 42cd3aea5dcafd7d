//! Finds a rig's hips, spine and head, and links its parts as a body is linked.
//!
//! Animators hang feet from controls, thighs from the spine and hips from the torso. The solvers
//! work on the usual hierarchy instead, and [`Links`](super::Links) carries poses between the two.

use glam::Vec3;

use super::limbs::{ARM, LEG, middle};
use super::naming::{Meaning, Part};
use super::rig::PELVIS_REACH;
use super::{Limb, Rig};

/// How far from a limb's end a loose hand or foot may lie, as a share of the limb's length: one
/// that is named so, and one that is not.
const NAMED_END_REACH: f32 = 0.35;
const UNNAMED_END_REACH: f32 = 0.12;

impl Rig {
    /// Finds the hands and feet that hang from controls, and hangs them from their limbs.
    pub(super) fn link_loose_ends(&mut self, meanings: &[Meaning]) {
        for side in 0..2 {
            self.arms[side] = self.arms[side].map(|arm| self.with_loose_end(arm, false, meanings));
            self.legs[side] = self.legs[side].map(|leg| self.with_loose_end(leg, true, meanings));
        }
    }

    fn with_loose_end(&mut self, limb: Limb, is_leg: bool, meanings: &[Meaning]) -> Limb {
        let (bones, ends) = (&self.bones, if is_leg { LEG.ends } else { ARM.ends });
        let is_named = |bone: usize| meanings[bone].part.is_some_and(|it| ends.contains(&it));
        if (limb.end).is_some_and(|end| is_named(end) || !bones.children(end).is_empty()) {
            return limb;
        }
        let (tip, length) = (limb.end_at_rest(bones), limb.length(bones));
        let is_loose = |&bone: &usize| {
            let mut limbs = self.arms.iter().chain(&self.legs).flatten();
            limbs.all(|it| !bones.is_within(bone, it.lower) && !bones.is_within(it.lower, bone))
        };
        let is_on_side = |&bone: &usize| {
            let sides = meanings[bone].side.zip(meanings[limb.lower].side);
            sides.is_none_or(|(own, limbs)| own == limbs)
        };
        let nearest = |to: Vec3, reach: f32, test: &dyn Fn(usize) -> bool| {
            let miss = |bone: usize| bones.place(bone).distance(to) / length;
            // Of a control and the bone that it carries in the same place, the control moves both.
            let rank = |bone: usize| miss(bone) + 1e-3 * bones.lineage(bone).count() as f32;
            (0..bones.len())
                .filter(|&bone| miss(bone) < reach && test(bone))
                .filter(|bone| is_loose(bone) && is_on_side(bone))
                .min_by(|&a, &b| rank(a).total_cmp(&rank(b)))
        };
        // A control at the wrist may be a held pose's hand target, which must stay where it is.
        let is_nameless = meanings[limb.lower].part.is_none();
        let may_be_end = |bone: usize| {
            let meaning = meanings[bone];
            let is_free = is_leg || (is_nameless && !meaning.is_auxiliary);
            limb.end.is_none() && meaning.part.is_none() && is_free
        };
        let Some(end) = nearest(tip, NAMED_END_REACH, &is_named)
            .or_else(|| nearest(tip, UNNAMED_END_REACH, &may_be_end))
        else {
            return limb;
        };
        let is_toes = |bone: usize| is_leg && meanings[bone].part == Some(Part::Toes);
        let toes = nearest(bones.place(end), NAMED_END_REACH, &is_toes)
            .filter(|&toes| !bones.is_within(toes, end));
        self.bones.relink(end, Some(limb.lower));
        if let Some(toes) = toes {
            self.bones.relink(toes, Some(end));
        }
        if self.bones.is_within(end, limb.lower) {
            Limb::whole([limb.upper, limb.lower, end])
        } else {
            limb
        }
    }

    pub(super) fn find_trunk(&mut self, meanings: &[Meaning]) {
        let is = |bone: usize, part| meanings[bone].is_central(part);
        let named = |part| (0..meanings.len()).find(|&bone| is(bone, part));
        if let [Some(left), Some(right)] = self.legs {
            self.link_legs([left, right], meanings);
            self.link_arms([left, right], meanings);
        }
        let bones = &self.bones;
        let arm_fork = self.fork(self.arms).or_else(|| {
            let arm = self.arms.into_iter().flatten().next()?;
            let mut above = bones.lineage(arm.upper).skip(1);
            above.find(|&bone| meanings[bone].side.is_none())
        });
        // 3ds Max's biped hangs the collarbones from the neck.
        let chest = arm_fork
            .and_then(|top| bones.lineage(top).find(|&bone| !is(bone, Part::Neck)))
            .or_else(|| {
                [Part::UpperChest, Part::Chest, Part::Spine]
                    .into_iter()
                    .find_map(named)
            });
        let pelvis = self.fork(self.legs).or_else(|| named(Part::Hips));
        self.hips = match (pelvis, chest) {
            (Some(pelvis), Some(chest)) => Some(self.link_spine(pelvis, chest)),
            _ => pelvis,
        };
        if let Some((mapped, hips)) = self.hints.bone("Hips").zip(self.hips)
            && self.bones.is_within(hips, mapped)
            && Some(hips) != chest
        {
            self.hips = Some(mapped);
        }
        self.root = (self.hips).and_then(|hips| self.bones.lineage(hips).skip(1).last());
        self.head = named(Part::Head).or_else(|| self.unnamed_head(arm_fork?, meanings));
        let Some(chest) = chest else { return };
        self.spine = match self.hips {
            Some(hips) if hips != chest => self.bones.path(hips, chest),
            _ => vec![chest],
        };
        let carries_legs = |bone| {
            self.legs
                .iter()
                .flatten()
                .any(|it| self.bones.is_within(it.upper, bone))
        };
        let waist = (self.spine.iter())
            .position(|&bone| Some(bone) == self.hints.bone("Spine"))
            .or_else(|| self.spine.iter().position(|&bone| !carries_legs(bone)));
        self.spine.drain(..waist.unwrap_or(0));
        self.link_head(chest, named(Part::Neck));
        let bones = &self.bones;
        let below_head =
            (self.head.filter(|&head| bones.is_within(head, chest))).and_then(|head| {
                bones
                    .path(chest, head)
                    .first()
                    .copied()
                    .filter(|&it| it != head)
            });
        self.neck = (self.hints.bone("Neck").or(below_head)).or_else(|| named(Part::Neck));
    }

    fn fork(&self, [left, right]: [Option<Limb>; 2]) -> Option<usize> {
        self.bones.common_ancestor(left?.upper, right?.upper)
    }

    /// The highest bone above `bone` that lies below `fork`.
    fn top_below(&self, fork: Option<usize>, bone: usize) -> usize {
        let below = self.bones.lineage(bone).take_while(|&it| Some(it) != fork);
        below.last().unwrap_or(bone)
    }

    fn relink_pair(&mut self, pair: [Option<Limb>; 2], parent: Option<usize>) {
        let fork = self.fork(pair);
        for limb in pair.into_iter().flatten() {
            self.bones.relink(self.top_below(fork, limb.upper), parent);
        }
    }

    /// The bone of the trunk that is nearest to `place`.
    fn nearest_central(&self, place: Vec3, meanings: &[Meaning]) -> Option<usize> {
        let is_central = |&bone: &usize| {
            let meaning = meanings[bone];
            let mut limbs = self.arms.iter().chain(&self.legs).flatten();
            meaning.side.is_none()
                && !meaning.is_auxiliary
                && !matches!(meaning.part, Some(Part::Neck | Part::Head))
                && limbs.all(|limb| !self.bones.is_within(bone, limb.upper))
        };
        let miss = |bone: &usize| self.bones.place(*bone).distance(place);
        let central = (0..self.bones.len()).filter(is_central);
        central.min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }

    /// Hangs the legs from the pelvis, where they hang from the spine or from the root.
    fn link_legs(&mut self, legs: [Limb; 2], meanings: &[Meaning]) {
        let bones = &self.bones;
        let (joints, length) = (middle(bones, &legs), legs[0].length(bones));
        let miss = |bone: usize| bones.place(bone).distance(joints) / length;
        let is = |bone: usize, part| meanings[bone].is_central(part);
        let fork = self.fork(self.legs);
        let beneath_spine = |fork: usize| {
            let is_spine = is(fork, Part::Spine) || is(fork, Part::Chest);
            let named = bones.lineage(fork).find(|&bone| is(bone, Part::Hips));
            let nearer =
                (bones.parent(fork)).filter(|&it| miss(fork) > 0.1 && miss(it) < 0.5 * miss(fork));
            match named {
                Some(hips) if hips == fork => None,
                Some(hips) if is_spine => Some(hips).filter(|&it| miss(it) < PELVIS_REACH),
                _ => nearer,
            }
        };
        let pelvis = match (self.hints.bone("Hips"), fork) {
            (Some(mapped), Some(fork)) if bones.is_within(fork, mapped) => {
                let holds_arms = self
                    .fork(self.arms)
                    .is_some_and(|it| bones.is_within(it, fork));
                holds_arms.then_some(mapped)
            }
            (Some(mapped), _) => Some(mapped),
            (None, Some(fork)) if miss(fork) < PELVIS_REACH => beneath_spine(fork),
            (None, _) => {
                (self.nearest_central(joints, meanings)).filter(|&it| miss(it) < PELVIS_REACH)
            }
        };
        if pelvis.is_some() {
            self.relink_pair(self.legs, pelvis);
        }
    }

    /// Hangs the arms from the chest, where they hang from a root that is below the hips.
    fn link_arms(&mut self, legs: [Limb; 2], meanings: &[Meaning]) {
        let [Some(left), Some(right)] = self.arms else {
            return;
        };
        let (shoulders, joints) = (
            middle(&self.bones, &[left, right]),
            middle(&self.bones, &legs),
        );
        let is_near =
            |bone| self.bones.place(bone).distance(shoulders) < 1.5 * joints.distance(shoulders);
        if !self.fork(self.arms).is_some_and(is_near) {
            let mapped = ["UpperChest", "Chest"]
                .into_iter()
                .find_map(|it| self.hints.bone(it));
            let chest =
                mapped.or_else(|| self.nearest_central(joints.lerp(shoulders, 0.8), meanings));
            if chest.is_some_and(is_near) {
                self.relink_pair(self.arms, chest);
            }
        }
    }

    /// Sees to it that the chest can turn without the legs, and returns the hips.
    fn link_spine(&mut self, pelvis: usize, chest: usize) -> usize {
        let shared = self.bones.common_ancestor(pelvis, chest);
        let [Some(left), Some(right)] = self.legs else {
            return shared.unwrap_or(pelvis);
        };
        let above_chest = self.bones.parent(chest);
        if pelvis == chest {
            self.relink_pair(self.legs, above_chest);
            return chest;
        }
        let joints = middle(&self.bones, &[left, right]);
        let reach = PELVIS_REACH * left.length(&self.bones);
        let is_near = |bone| self.bones.place(bone).distance(joints) < reach;
        if shared == Some(chest) {
            self.bones
                .relink(self.top_below(shared, pelvis), above_chest);
            self.bones.relink(chest, Some(pelvis));
        } else if self.hints.bone("Hips") == Some(pelvis) && shared != Some(pelvis)
            || !shared.is_some_and(is_near) && is_near(pelvis)
        {
            self.bones
                .relink(self.top_below(shared, chest), Some(pelvis));
        }
        self.bones.common_ancestor(pelvis, chest).unwrap_or(pelvis)
    }

    /// Hangs the head from the neck or the chest, where it hangs from a control outside the body.
    fn link_head(&mut self, chest: usize, neck: Option<usize>) {
        let (Some(head), Some(hips)) = (self.head, self.hips) else {
            return;
        };
        for (bone, parent) in [(neck, chest), (Some(head), neck.unwrap_or(chest))] {
            if let Some(bone) = bone.filter(|&bone| !self.bones.is_within(bone, hips)) {
                self.bones.relink(bone, Some(parent));
            }
        }
    }

    /// The end of the chain that rises from between the shoulders.
    fn unnamed_head(&self, fork: usize, meanings: &[Meaning]) -> Option<usize> {
        let bones = &self.bones;
        let up = match self.arms {
            // A trunk of one bone starts at the hips, so it gives no direction.
            [Some(left), Some(right)] => middle(bones, &[left, right]),
            _ => bones.place(fork),
        } - bones.place(self.hips?);
        let height = |bone: &usize| (bones.place(*bone) - bones.place(fork)).dot(up);
        let is_limb = |top| {
            (self.arms.iter().chain(&self.legs))
                .flatten()
                .any(|limb| bones.is_within(limb.upper, top))
        };
        let first = (bones.children(fork).iter().copied())
            .filter(|&top| !is_limb(top) && height(&top) > 0.0)
            .max_by(|a, b| height(a).total_cmp(&height(b)))?;
        let only_child = |&bone: &usize| match bones.children(bone) {
            &[child] if !meanings[child].is_auxiliary => Some(child),
            _ => None,
        };
        let chain: Vec<_> = std::iter::successors(Some(first), only_child).collect();
        match chain[..] {
            // A last bone much further off than the neck is long marks the top of the skull.
            [.., neck, head, top]
                if height(&top) - height(&head) > 1.5 * (height(&head) - height(&neck)) =>
            {
                Some(head)
            }
            _ => chain.last().copied(),
        }
    }
}
