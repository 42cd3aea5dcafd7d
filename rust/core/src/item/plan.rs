//! Fits the solve's settings to one rig, so that a frame only has lists of bones to walk.

use std::rc::Rc;

use super::grip::{Grip, Hands};
use super::settings::{DEFAULT_PITCH_SPREAD, SolveSettings};
use crate::pose::{Axes, BonePose, Limb, Lookup, Pose, Rig, Side};

#[derive(Clone, Copy, Debug)]
pub(super) struct BranchBone {
    pub bone: usize,
    /// Its share of the overlay's weight.
    pub ramp: f32,
    /// Whether its rotation is blended in skeleton space. Below the ramp, local space gives the same.
    pub is_mesh_space: bool,
    /// Whether the aim or a hand depends on it.
    pub is_solved: bool,
}

/// A bone that aims. `from` is the share of the whole aim at its parent, and `to` the share at the bone.
#[derive(Clone, Copy, Debug)]
pub(super) struct PitchBone {
    pub bone: usize,
    pub from: f32,
    pub to: f32,
}

#[derive(Debug)]
pub struct SolvePlan {
    pub rig: Rc<Rig>,
    pub(super) axes: Axes,
    pub(super) socket: usize,
    /// The bones that take the held pose, parents first.
    pub(super) branch: Vec<BranchBone>,
    /// The bones outside the branch that the solve depends on.
    pub(super) outside: Vec<usize>,
    /// The bones in `outside` that the solve also turns.
    pub(super) turned_outside: Vec<usize>,
    /// The bones that take the aim, parents first.
    pub(super) pitch: Vec<PitchBone>,
    pub(super) pitch_alpha: f32,
    /// Each arm with its target bone. With none, the off hand keeps its grip.
    pub(super) targets: Vec<(Limb, usize)>,
    pub(super) hands: Option<Hands>,
    pub(super) hand_ik_alpha: f32,
    /// The branch's root, if at full weight the host's pose changes no other bone of the result.
    pub(super) independent_root: Option<usize>,
    /// By `Side`: whether that hand holds the item or has a target.
    is_hand_taken: [bool; 2],
}

impl SolvePlan {
    /// `settings` must be valid. Names that fit no bone add to `warnings` and are left out; with no
    /// branch to blend there is no plan.
    pub fn new(
        rig: Rc<Rig>,
        axes: Axes,
        socket: usize,
        settings: &SolveSettings,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let bones = &rig.bones;
        let named_root = Some(settings.branch_root.trim()).filter(|name| !name.is_empty());
        let root = named_root.and_then(|name| required(&rig, "branch_root", name, warnings));
        let Some(root) = root.or(rig.spine.first().copied()) else {
            warnings.push("upper_body_solve.branch_root is needed, since no spine was found in the skeleton. Name the first bone of the upper body.".into());
            return None;
        };
        let pitch = if settings.pitch_enabled {
            spread(&rig, socket, root, settings, warnings)
        } else {
            Vec::new()
        };
        let targets = if settings.hand_ik_enabled {
            targets(&rig, settings, warnings)
        } else {
            Vec::new()
        };
        let hands = rig
            .arm_side_of(socket)
            .and_then(|side| Hands::of(&rig, side));

        let arms = targets
            .iter()
            .map(|(arm, _)| *arm)
            .chain(hands.map(|hands| hands.off));
        let turned: Vec<_> = (arms.flat_map(|arm| [arm.upper, arm.lower, arm.last()]))
            .chain(pitch.iter().map(|pitched| pitched.bone))
            .collect();
        let mut is_solved = vec![false; bones.len()];
        let ends: Vec<_> = (turned.iter().copied())
            .chain(targets.iter().map(|(_, target)| *target))
            .chain(hands.map(|hands| hands.main.last()))
            .collect();
        for &end in ends.iter().chain(&[root, socket]) {
            bones
                .lineage(end)
                .filter(|&bone| bone < bones.len())
                .for_each(|bone| is_solved[bone] = true);
        }
        let depth = settings.branch_depth.max(1) as f32;
        let branch = bones.branch(root).into_iter().map(|bone| {
            let level = bones
                .lineage(bone)
                .take_while(|&above| above != root)
                .count() as f32;
            BranchBone {
                bone,
                ramp: ((level + 1.0) / depth).min(1.0),
                is_mesh_space: settings.mesh_space_rotation && level < depth,
                is_solved: is_solved[bone],
            }
        });
        let outside: Vec<_> = (0..bones.len())
            .filter(|&bone| is_solved[bone] && !bones.is_within(bone, root))
            .collect();
        let is_independent = settings.mesh_space_rotation
            && depth == 1.0
            && rig.links.is_none()
            && ends.iter().all(|&end| bones.is_within(end, root));
        let is_hand_taken = Side::BOTH.map(|side| {
            let is_targeted = |(arm, _): &(Limb, usize)| Some(*arm) == rig.arm(side);
            rig.arm_side_of(socket) == Some(side) || targets.iter().any(is_targeted)
        });
        Some(Self {
            independent_root: is_independent.then_some(root),
            is_hand_taken,
            axes,
            socket,
            branch: branch.collect(),
            turned_outside: outside
                .iter()
                .copied()
                .filter(|bone| turned.contains(bone))
                .collect(),
            outside,
            pitch,
            pitch_alpha: settings.pitch_alpha as f32,
            targets,
            hands,
            hand_ik_alpha: if settings.hand_ik_enabled {
                settings.hand_ik_alpha as f32
            } else {
                0.0
            },
            rig,
        })
    }

    /// By bone index, whether a held pose's clip affects the bone: the branch, and the bones
    /// above it, which turn it in skeleton space.
    pub fn clip_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.rig.bones.len()];
        let above = self
            .branch
            .iter()
            .take(1)
            .flat_map(|root| self.rig.bones.lineage(root.bone));
        above
            .chain(self.branch.iter().map(|part| part.bone))
            .flat_map(|bone| self.rig.skeleton().lineage(bone))
            .for_each(|bone| mask[bone] = true);
        mask
    }

    /// A bone's local pose in a held clip, in the rig's hierarchy. A hand that hangs from a control
    /// is put on its wrist, and follows the forearm unless the clip turns it.
    #[inline]
    pub(super) fn held_local(&self, held: &[BonePose], bone: usize) -> BonePose {
        let Some(links) = (self.rig.links.as_ref()).filter(|links| links.is_relinked(bone)) else {
            return held.local(bone);
        };
        let (skeleton, rest) = (self.rig.skeleton(), self.rig.bones.rest()[bone]);
        let mut local = links.local_in_body(held, bone);
        let ends_here = |side| self.rig.arm(side).is_some_and(|arm| arm.end == Some(bone));
        if Side::BOTH.into_iter().any(ends_here) {
            local.position = rest.position;
            let rotation = skeleton.global(held, bone).rotation;
            if rotation.dot(skeleton.global_rest(bone).rotation).abs() > 0.999_999 {
                local.rotation = rest.rotation;
            }
        }
        local
    }

    pub fn grip_in(&self, held: &[BonePose]) -> Grip {
        let global = |bone| {
            let lineage = self.rig.bones.lineage(bone);
            lineage.fold(BonePose::IDENTITY, |inner, above| {
                self.held_local(held, above) * inner
            })
        };
        self.hands.map_or(Grip::NONE, |hands| hands.grip_in(global))
    }

    /// How far, from 0 to 1, the hand on this side is taken up by the item.
    pub fn use_of_hand(&self, side: Side, grip: &Grip) -> f32 {
        if self.is_hand_taken[side as usize] {
            1.0
        } else {
            grip.strength
        }
    }
}

fn required(rig: &Rig, field: &str, name: &str, warnings: &mut Vec<String>) -> Option<usize> {
    let found = rig.find(&format!("upper_body_solve.{field}"), name);
    found.map_err(|problem| warnings.push(problem)).ok()
}

/// Shares the aim out so that the bones that carry the socket turn it by the whole angle.
fn spread(
    rig: &Rig,
    socket: usize,
    root: usize,
    settings: &SolveSettings,
    warnings: &mut Vec<String>,
) -> Vec<PitchBone> {
    let bones = &rig.bones;
    let carries_legs = |bone| {
        Side::BOTH
            .iter()
            .filter_map(|&side| rig.leg(side))
            .any(|leg| bones.is_within(leg.last(), bone))
    };
    let mut weights = vec![0.0f64; bones.len()];
    for (index, name, weight) in &settings.bone_weights {
        let field = format!("upper_body_solve.bone_weights[{index}].bone");
        // The default names are roles. A rig may use one for its pelvis or for a control.
        let is_default = DEFAULT_PITCH_SPREAD.iter().any(|(own, _)| own == name);
        let found = match rig.look_up(name.trim()) {
            Lookup::Found(bone) if is_default && !rig.spine.contains(&bone) => {
                rig.look_up_role(name)
            }
            found => found,
        };
        match found {
            Lookup::Found(bone) if is_default && carries_legs(bone) => {}
            Lookup::Found(bone) if carries_legs(bone) => {
                warnings.push(format!(
                    "{field} is \"{name}\", which would turn the legs. Name a bone above the hips."
                ));
            }
            Lookup::Found(bone) => weights[bone] += weight,
            Lookup::Absent => {}
            Lookup::Unknown => warnings.push(rig.no_such_bone(&field, name)),
        }
    }
    let aimed = if bones.is_within(socket, root) {
        socket
    } else {
        rig.spine.last().copied().unwrap_or(root)
    };
    if bones.lineage(aimed).all(|bone| weights[bone] == 0.0) {
        // No named bone carries the item, and it must still aim.
        for bone in bones
            .lineage(aimed)
            .filter(|&bone| rig.spine.contains(&bone) || bone == root)
        {
            weights[bone] = if carries_legs(bone) { 0.0 } else { 1.0 };
        }
    }
    let carried = |bone| bones.lineage(bone).map(|above| weights[above]).sum::<f64>();
    // A neck or a head that has a weight too would overshoot.
    let share = |weight: f64| (weight / carried(aimed)).min(1.0) as f32;
    let mut pitch: Vec<_> = (0..bones.len())
        .filter(|&bone| weights[bone] > 0.0)
        .map(|bone| PitchBone {
            bone,
            from: share(carried(bone) - weights[bone]),
            to: share(carried(bone)),
        })
        .collect();
    pitch.sort_by_key(|pitched| bones.lineage(pitched.bone).count());
    pitch
}

fn targets(rig: &Rig, settings: &SolveSettings, warnings: &mut Vec<String>) -> Vec<(Limb, usize)> {
    let mut targets = Vec::new();
    for (index, hand, target) in &settings.hand_ik_bones {
        let field = format!("hand_ik_bones[{index}]");
        let hand = required(rig, &format!("{field}.hand_bone"), hand, warnings);
        let target = required(rig, &format!("{field}.target_bone"), target, warnings);
        let (Some(hand), Some(target)) = (hand, target) else {
            continue;
        };
        let known = Side::BOTH
            .iter()
            .filter_map(|&side| rig.arm(side))
            .find(|arm| arm.last() == hand);
        let arm = known.or_else(|| {
            let lower = rig.bones.parent(hand)?;
            Some(Limb {
                upper: rig.bones.parent(lower)?,
                lower,
                end: Some(hand),
                tip: glam::Vec3::ZERO,
            })
        });
        match arm.filter(|arm| !rig.bones.is_within(target, arm.upper)) {
            Some(arm) => targets.push((arm, target)),
            None => warnings.push(format!(
                "upper_body_solve.{field} cannot be solved. Name a hand with two bones above it, and a target_bone outside that arm."
            )),
        }
    }
    targets
}
