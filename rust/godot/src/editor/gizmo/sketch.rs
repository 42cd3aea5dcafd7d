//! A drawing made of lines and rounded limbs, which is cheap to compare and becomes meshes on demand.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec3};
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;

use crate::engine::convert::ToEngine;

/// Two triangles, as steps along a stroke and around it.
const QUAD: [(usize, usize); 6] = [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)];

#[derive(Clone, Copy, PartialEq)]
struct Stroke {
    ends: [Vec3; 2],
    radius: f32,
    is_limb: bool,
    color: Color,
}

#[derive(Clone, PartialEq)]
pub struct Sketch {
    strokes: Vec<Stroke>,
    /// The radius of its lines, in metres.
    pen: f32,
}

impl Default for Sketch {
    fn default() -> Self {
        Self::with_pen(0.005)
    }
}

impl Sketch {
    pub fn with_pen(pen: f32) -> Self {
        Self {
            strokes: Vec::new(),
            pen,
        }
    }

    fn add(&mut self, ends: [Vec3; 2], radius: f32, is_limb: bool, color: Color) {
        if ends.iter().all(|end| end.is_finite()) {
            self.strokes.push(Stroke {
                ends,
                radius,
                is_limb,
                color,
            });
        }
    }

    pub fn limb(&mut self, from: Vec3, to: Vec3, radius: f32, color: Color) {
        self.add([from, to], radius, true, color);
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.add([from, to], self.pen, false, color);
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, is_dashed: bool, color: Color) {
        let points: Vec<_> = points.into_iter().collect();
        for pair in points.windows(2).step_by(if is_dashed { 2 } else { 1 }) {
            self.line(pair[0], pair[1], color);
        }
    }

    /// It lies in the frame's floor.
    pub fn ring(&mut self, frame: Rigid, radius: f32, is_dashed: bool, color: Color) {
        let point = |turn: f32| frame * (Quat::from_rotation_y(turn * TAU) * Vec3::X * radius);
        self.path(shares(24).map(point), is_dashed, color);
    }

    pub fn arrow(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.line(from, to, color);
        self.arrowhead(to, to - from, color);
    }

    pub fn arrowhead(&mut self, tip: Vec3, direction: Vec3, color: Color) {
        let Some(ahead) = direction.try_normalize() else {
            return;
        };
        let side = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        for out in [side, -side, side.cross(ahead), -side.cross(ahead)] {
            self.line(
                tip,
                tip - (ahead * 2.0 - out) * (0.02 + 4.0 * self.pen),
                color,
            );
        }
    }

    pub fn cuboid(&mut self, frame: Affine3A, bounds: Aabb, color: Color) {
        let corner = |bits: usize| {
            let along = |axis: usize| (bits >> axis & 1) as f32;
            let corner = bounds.position + bounds.size * Vector3::new(along(0), along(1), along(2));
            frame.transform_point3(corner.to_array().into())
        };
        for (from, axis) in (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))) {
            if from & axis == 0 {
                self.line(corner(from), corner(from | axis), color);
            }
        }
    }

    pub fn carried(mut self, by: Rigid) -> Self {
        for stroke in &mut self.strokes {
            stroke.ends = stroke.ends.map(|end| by * end);
        }
        self
    }

    /// The middle lines of the limbs, for picking with the mouse.
    pub fn limb_axes(&self) -> impl Iterator<Item = Vec3> {
        let limbs = self.strokes.iter().filter(|stroke| stroke.is_limb);
        limbs.flat_map(|stroke| stroke.ends)
    }

    pub fn lines_mesh(&self) -> Option<Gd<ArrayMesh>> {
        // A one-pixel line is lost on a bright floor, and a thin tube is lost from far away.
        let lines = self.strokes.iter().filter(|stroke| !stroke.is_limb);
        let ends = lines
            .clone()
            .flat_map(|line| line.ends.map(|end| (end, line.color)));
        let mesh = with_surface(ArrayMesh::new_gd(), PrimitiveType::LINES, ends)?;
        with_surface(mesh, PrimitiveType::TRIANGLES, lines.flat_map(tube))
    }

    pub fn limbs_mesh(&self) -> Option<Gd<ArrayMesh>> {
        let limbs = self.strokes.iter().filter(|stroke| stroke.is_limb);
        with_surface(
            ArrayMesh::new_gd(),
            PrimitiveType::TRIANGLES,
            limbs.flat_map(capsule),
        )
    }
}

/// From 0 to 1 in equal steps, both ends included.
pub fn shares(steps: u16) -> impl Iterator<Item = f32> {
    (0..=steps).map(move |step| f32::from(step) / f32::from(steps))
}

/// Its shading is painted on, so that it reads the same in a scene with no light.
fn capsule(limb: &Stroke) -> Vec<(Vec3, Color)> {
    const SIDES: usize = 10;
    /// The end that each ring is around, and its latitude there from -1 to 1.
    const RINGS: [(usize, f32); 6] = [(0, -1.0), (0, -0.5), (0, 0.0), (1, 0.0), (1, 0.5), (1, 1.0)];
    let along = (limb.ends[1] - limb.ends[0]).normalize_or(Vec3::Y);
    let across = along.any_orthonormal_vector();
    let vertex = |(end, latitude): (usize, f32), side: usize| {
        let out = Quat::from_axis_angle(along, TAU * side as f32 / SIDES as f32) * across;
        let (rise, spread) = (latitude * FRAC_PI_2).sin_cos();
        let normal = out * spread + along * rise;
        let shade = 0.25 - 0.25 * normal.dot(Vec3::new(-0.3, 0.8, -0.5));
        (
            limb.ends[end] + normal * limb.radius,
            limb.color.darkened(shade.into()),
        )
    };
    let rings: [[_; SIDES]; 6] = RINGS.map(|ring| std::array::from_fn(|side| vertex(ring, side)));
    let quads = (0..RINGS.len() - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
    quads
        .flat_map(|(ring, side)| QUAD.map(|(up, round)| rings[ring + up][(side + round) % SIDES]))
        .collect()
}

fn tube(line: &Stroke) -> impl Iterator<Item = (Vec3, Color)> {
    let along = (line.ends[1] - line.ends[0]).normalize_or(Vec3::Y);
    let across = along.any_orthonormal_vector() * line.radius;
    let outs = [
        across,
        along.cross(across),
        -across,
        across.cross(along),
        across,
    ];
    let vertex = move |side: usize, (end, round): (usize, usize)| {
        (line.ends[end] + outs[side + round], line.color)
    };
    (0..4).flat_map(move |side| QUAD.map(|corner| vertex(side, corner)))
}

fn with_surface(
    mut mesh: Gd<ArrayMesh>,
    kind: PrimitiveType,
    vertices: impl Iterator<Item = (Vec3, Color)>,
) -> Option<Gd<ArrayMesh>> {
    let (places, colors): (Vec<_>, Vec<_>) = vertices
        .map(|(place, color)| (place.to_engine(), color))
        .unzip();
    places.first()?;
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.to_index(),
        &PackedVector3Array::from(places).to_variant(),
    );
    arrays.set(
        ArrayType::COLOR.to_index(),
        &PackedColorArray::from(colors).to_variant(),
    );
    mesh.add_surface_from_arrays(kind, &arrays);
    Some(mesh)
}

/// One that is `see_through` shows behind other things too, as a seat must inside its car.
pub fn material(opacity: f32, see_through: bool) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_albedo(Color::WHITE.with_alpha(opacity));
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, see_through);
    material
}
