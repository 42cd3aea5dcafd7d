//! Finds which way a rig faces, and so which of its limbs are the left ones.

use glam::Vec3;

use super::naming::Meaning;
use super::{Limb, Rig};

/// Toes that reach less far ahead than this share of the body's height tell nothing.
const MIN_TOE_REACH: f32 = 0.02;

/// The character's own directions at rest: perpendicular unit vectors in skeleton space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    pub up: Vec3,
    pub right: Vec3,
    pub forward: Vec3,
}

impl Axes {
    /// Upright and facing +Z, as glTF models do.
    pub const GLTF: Self = Self {
        up: Vec3::Y,
        right: Vec3::NEG_X,
        forward: Vec3::Z,
    };

    fn new(up: Vec3, right: Vec3) -> Option<Self> {
        let right = snapped(right.try_normalize()?, 0.995);
        // Rest poses lean and stoop, but rigs stand along an axis.
        let up = snapped(up.try_normalize()?, 0.9)
            .reject_from_normalized(right)
            .try_normalize()?;
        Some(Self {
            up,
            right,
            forward: up.cross(right),
        })
    }
}

fn snapped(direction: Vec3, least_cosine: f32) -> Vec3 {
    let axis = Vec3::AXES
        .into_iter()
        .find(|axis| axis.dot(direction).abs() > least_cosine);
    axis.map_or(direction, |axis| axis * axis.dot(direction).signum())
}

impl Rig {
    /// Sets `axes`, and puts each pair of limbs in order. A bone map decides first, then the toes,
    /// then the hinted facing, and the names only after those.
    pub(super) fn find_facing(&mut self, meanings: &[Meaning], are_sides_named: bool) {
        let any_bone = |pair: &[Option<Limb>; 2], test: fn(&Meaning) -> bool| {
            let mut joints = (pair.iter().flatten()).flat_map(|it| [it.upper, it.lower, it.last()]);
            joints.any(|bone| test(&meanings[bone]))
        };
        let is_mapped = |pair: &[Option<Limb>; 2]| any_bone(pair, |it| it.is_mapped);
        let mut pairs = [self.legs, self.arms];
        pairs.sort_by_key(|pair| (!is_mapped(pair), !any_bone(pair, |it| it.side.is_some())));
        let across = |pair: &[Option<Limb>; 2]| {
            let [left, right] = pair.map(|limb| Some(self.bones.place(limb?.upper)));
            Some(((right? - left?).try_normalize()?, is_mapped(pair)))
        };
        let (Some(height), Some((right, is_certain))) =
            (self.height(), pairs.iter().find_map(across))
        else {
            return;
        };
        let Some(mut axes) = Axes::new(height, right) else {
            return;
        };
        let toes = self.toe_reach(meanings, axes.forward);
        let hinted = self.hints.forward.map(|hint| hint.dot(axes.forward));
        let habit = usual_forward(axes.up).dot(axes.forward);
        let agreement = match hinted.filter(|agreement| agreement.abs() > 0.5) {
            _ if is_certain => 1.0,
            _ if toes.abs() > MIN_TOE_REACH * height.length() => toes,
            Some(_) if self.hints.is_forward_assumed && are_sides_named && habit > 0.5 => 1.0,
            Some(agreement) => agreement,
            None if are_sides_named => 1.0,
            None => habit,
        };
        if agreement < 0.0 {
            (axes.right, axes.forward) = (-axes.right, -axes.forward);
        }
        let centre = self.bones.place(self.hips.unwrap_or_default());
        for pair in [&mut self.arms, &mut self.legs] {
            let [left, right] =
                pair.map(|limb| limb.map_or(centre, |it| self.bones.place(it.upper)));
            if !is_mapped(pair) && (right - left).dot(axes.right) < 0.0 {
                pair.reverse();
            }
        }
        self.axes = Some(axes);
    }

    /// From the feet to the head, or to as much of either as there is.
    fn height(&self) -> Option<Vec3> {
        let place = |bone| self.bones.place(bone);
        let top = match (self.head, self.arms) {
            (Some(head), _) => place(head),
            (None, [Some(left), Some(right)]) => place(left.upper).midpoint(place(right.upper)),
            _ => place(*self.spine.last()?),
        };
        let bottom = match self.legs {
            [Some(left), Some(right)] => place(left.last()).midpoint(place(right.last())),
            _ => place(self.hips.or(self.spine.first().copied())?),
        };
        Some(top - bottom)
    }

    /// How far the feet's bones reach along `forward` from the ankles. Negative if they point back.
    fn toe_reach(&self, meanings: &[Meaning], forward: Vec3) -> f32 {
        let reach = |foot: usize| {
            let toes = (self.bones.branch(foot).into_iter()).filter(|&it| !meanings[it].is_heel);
            toes.map(|toe| (self.bones.place(toe) - self.bones.place(foot)).dot(forward))
                .max_by(|a, b| a.abs().total_cmp(&b.abs()))
        };
        let feet = self.legs.iter().flatten().filter_map(|leg| leg.end);
        feet.filter_map(reach).sum::<f32>() / 2.0
    }
}

/// The habits of glTF (Y up) and Blender (Z up).
fn usual_forward(up: Vec3) -> Vec3 {
    if up.z.abs() > up.y.abs() {
        Vec3::NEG_Y * up.z.signum()
    } else {
        Vec3::Z
    }
}
