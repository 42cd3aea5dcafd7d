//! Cuts the first-person arms or legs out of a whole body, and closes the openings that it makes.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::pose::{Rig, Side};
use crate::rigid::{Rigid, smoothstep};

/// How far the first-person trunk leans back, in radians.
const LEAN: f32 = 0.5;
/// How far it leans away from a view that is turned aside, which would look down on a shoulder.
const LEAN_ASIDE: f32 = 0.95;
/// Between these yaws of the view, in radians, the first lean gives way to the second.
const ASIDE: [f32; 2] = [0.6, 1.4];
/// How far the hips go back behind a held item, as a share of the head's height.
const HIPS_BACK: f32 = 0.15;
/// The most that the body then goes back for each unit of its height.
const MAX_SLANT: f32 = 0.6;

/// How far a cap bulges, as a share of its radius.
const DOME: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Upper,
    Lower,
}

impl Region {
    /// The arms are the upper region, and the trunk and legs the lower. The head is in neither.
    pub fn of(rig: &Rig, bone: usize) -> Option<Self> {
        if rig.arm_side_of(bone).is_some() {
            return Some(Self::Upper);
        }
        let is_head = rig
            .neck
            .or(rig.head)
            .is_some_and(|top| rig.bones.is_within(bone, top));
        (!is_head).then_some(Self::Lower)
    }
}

/// Eyes sit above the neck, so an upright trunk would show its owner little but the cut. This leans
/// it about the waist, away from a view that is turned left by `yaw`, in the skeleton's space at
/// rest. `share` is how much of the whole lean to take.
pub fn lean(rig: &Rig, yaw: f32, share: f32) -> Rigid {
    let (Some(axes), Some(&waist)) = (rig.axes, rig.spine.first()) else {
        return Rigid::IDENTITY;
    };
    let aside = aside(yaw);
    let axis = Quat::from_axis_angle(axes.up, yaw * aside) * axes.right;
    let (turn, pivot) = (
        Quat::from_axis_angle(axis, (LEAN + (LEAN_ASIDE - LEAN) * aside) * share),
        rig.bones.global_rest(waist).position,
    );
    Rigid::new(pivot - turn * pivot, turn)
}

/// The same for empty arms. They stay on the trunk's shoulders, but hang when it leans aside.
pub fn lean_arms(rig: &Rig, yaw: f32, share: f32) -> Rigid {
    let chest = (rig.neck.or(rig.head)).map_or(Vec3::ZERO, |it| rig.bones.global_rest(it).position);
    let hanging = lean(rig, yaw, share * (1.0 - 0.7 * aside(yaw)));
    Rigid::at(lean(rig, yaw, share) * chest - hanging * chest) * hanging
}

/// Slants the whole lower piece back from its feet, away from a view that is turned left by `yaw`.
/// A look down past a held item then meets the legs, where the chest would run together with the arms.
pub fn slant(rig: &Rig, yaw: f32, share: f32) -> Affine3A {
    let leg = Side::BOTH.into_iter().find_map(|side| rig.leg(side));
    let (Some(axes), Some(leg), Some(head), true) = (rig.axes, leg, rig.head, share > 0.0) else {
        return Affine3A::IDENTITY;
    };
    let [ankle, hip, head] =
        [leg.last(), leg.upper, head].map(|it| rig.bones.global_rest(it).position.dot(axes.up));
    // Short legs slant further, to take the hips as far out of the way.
    let slope = (HIPS_BACK * (head - ankle) / (hip - ankle)).clamp(0.0, MAX_SLANT);
    let back = Quat::from_axis_angle(axes.up, yaw) * axes.forward * -slope * share;
    let [x, y, z] = Vec3::AXES.map(|axis| axis + back * axis.dot(axes.up));
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), -back * ankle)
}

fn aside(yaw: f32) -> f32 {
    smoothstep((yaw.abs() - ASIDE[0]) / (ASIDE[1] - ASIDE[0]))
}

/// Triangles that wind clockwise, as Godot's do.
pub struct Surface<'a> {
    pub positions: &'a [Vec3],
    pub triangles: &'a [[usize; 3]],
    /// For each vertex, the share of its weight that is in the region to keep.
    pub shares: Vec<f32>,
}

#[derive(Debug, Default)]
pub struct CutSurface {
    /// For each vertex, the source vertex whose attributes it copies.
    pub sources: Vec<usize>,
    pub indices: Vec<usize>,
    /// The position and the normal of each of the last vertices, which make the caps.
    pub cap_vertices: Vec<(Vec3, Vec3)>,
}

/// Vertices are split along seams and between surfaces, so edges are matched by position.
type Place = [u32; 3];

fn place_of(position: Vec3) -> Place {
    (position + Vec3::ZERO).to_array().map(f32::to_bits)
}

struct RimEdge {
    surface: usize,
    vertices: [usize; 2],
    ends: [Vec3; 2],
}

/// Keeps the triangles that are mostly in the region. Gives one surface for each of `surfaces`.
pub fn cut(surfaces: &[Surface]) -> Vec<CutSurface> {
    let (mut cuts, mut kept_edges, mut dropped_edges) = (Vec::new(), Vec::new(), HashSet::new());
    for (index, surface) in surfaces.iter().enumerate() {
        let (mut cut, mut renumbered) = (CutSurface::default(), HashMap::new());
        let count = surface.positions.len().min(surface.shares.len());
        for &[a, b, c] in surface
            .triangles
            .iter()
            .filter(|triangle| triangle.iter().all(|&v| v < count))
        {
            let edges = [[a, b], [b, c], [c, a]].map(|vertices| RimEdge {
                surface: index,
                vertices,
                ends: vertices.map(|v| surface.positions[v]),
            });
            if surface.shares[a] + surface.shares[b] + surface.shares[c] > 1.5 {
                kept_edges.extend(edges);
                for vertex in [a, b, c] {
                    cut.indices
                        .push(*renumbered.entry(vertex).or_insert_with(|| {
                            cut.sources.push(vertex);
                            cut.sources.len() - 1
                        }));
                }
            } else {
                dropped_edges.extend(edges.map(|edge| edge.ends.map(place_of)));
            }
        }
        cuts.push(cut);
    }
    kept_edges.retain(|edge| dropped_edges.contains(&[edge.ends[1], edge.ends[0]].map(place_of)));
    for rim in rims(&kept_edges) {
        close(&rim, &mut cuts);
    }
    cuts
}

/// Groups the edges that touch.
fn rims(edges: &[RimEdge]) -> Vec<Vec<&RimEdge>> {
    let mut unvisited: BTreeMap<Place, Vec<&RimEdge>> = BTreeMap::new();
    for edge in edges {
        unvisited
            .entry(place_of(edge.ends[0]))
            .or_default()
            .push(edge);
    }
    let mut rims = Vec::new();
    while let Some((_, mut rim)) = unvisited.pop_first() {
        let mut next = 0;
        while let Some(end) = rim.get(next).map(|edge| place_of(edge.ends[1])) {
            rim.extend(unvisited.remove(&end).unwrap_or_default());
            next += 1;
        }
        rims.push(rim);
    }
    rims
}

fn close(rim: &[&RimEdge], cuts: &mut [CutSurface]) {
    let count = rim.len() as f32;
    let centre = rim.iter().map(|edge| edge.ends[0]).sum::<Vec3>() / count;
    let radius = rim
        .iter()
        .map(|edge| edge.ends[0].distance(centre))
        .sum::<f32>()
        / count;
    let area = rim
        .iter()
        .map(|edge| (edge.ends[0] - centre).cross(edge.ends[1] - centre));
    let outward = area.sum::<Vec3>().normalize_or_zero();
    let peak = centre + outward * radius * DOME;
    let rounded = |point: Vec3| {
        (
            point,
            ((point - centre).normalize_or_zero() + outward).normalize_or(Vec3::Y),
        )
    };
    for edge in rim {
        let (cut, [a, b]) = (&mut cuts[edge.surface], edge.vertices);
        cut.indices.extend(cut.sources.len()..cut.sources.len() + 3);
        // Copies of one vertex, so that skinning cannot pull the peak apart.
        let first = rim.iter().find(|other| other.surface == edge.surface);
        cut.sources
            .extend([b, a, first.map_or(a, |first| first.vertices[0])]);
        cut.cap_vertices
            .extend([edge.ends[1], edge.ends[0], peak].map(rounded));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_octahedron_is_closed_again_with_a_cap_that_faces_out() {
        let positions = [
            Vec3::X,
            Vec3::Z,
            Vec3::NEG_X,
            Vec3::NEG_Z,
            Vec3::Y,
            Vec3::NEG_Y,
        ];
        let top: Vec<_> = (0..4).map(|i| [i, (i + 1) % 4, 4]).collect();
        let bottom: Vec<_> = (0..4).map(|i| [(i + 1) % 4, i, 5]).collect();
        let surface = |triangles| Surface {
            positions: &positions,
            triangles,
            shares: vec![0.5, 0.5, 0.5, 0.5, 0.0, 1.0],
        };
        let cuts = cut(&[surface(&top), surface(&bottom)]);
        assert!(cuts[0].indices.is_empty());
        assert_eq!(
            (cuts[1].indices.len(), cuts[1].cap_vertices.len()),
            (24, 12)
        );
        for triangle in cuts[1].cap_vertices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner].0);
            assert!((c - a).cross(b - a).y > 0.0 && c.y > 0.0 && triangle[0].1.y > 0.0);
        }
    }
}
