//! Makes first-person arms and legs from a full-body mesh, once for all characters that use it.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, Skeleton3D, Skin};
use godot::meta::PackedElement;
use godot::prelude::*;
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::cut::{CutSurface, Region, Surface, cut, lean};

use super::space::inverse;
use crate::engine::WeakCache;
use crate::engine::convert::{ToCore, ToEngine};

thread_local! {
    /// By the source mesh.
    static IN_USE: WeakCache<InstanceId, BodyCut> = WeakCache::default();
}

pub struct Piece {
    pub mesh: Gd<Mesh>,
    /// For each of its surfaces, the source's that it came from.
    pub surfaces: Vec<i32>,
}

pub struct BodyCut {
    /// By the skin's bind index.
    regions: Vec<Option<Region>>,
    pub upper: Option<Piece>,
    pub lower: Option<Piece>,
}

struct SourceSurface {
    index: i32,
    arrays: VarArray,
    positions: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
}

impl BodyCut {
    pub fn of(node: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>, rig: &Rig) -> Option<Rc<Self>> {
        let mesh = node.get_mesh()?.try_cast::<ArrayMesh>().ok()?;
        let skin = skin_of(node, skeleton)?;
        let bones: Vec<_> = (0..skin.get_bind_count())
            .map(|bind| bone_of(&skin, bind, skeleton))
            .collect();
        let regions: Vec<_> = bones.iter().map(|&bone| Region::of(rig, bone?)).collect();
        let source = mesh.instance_id();
        let known = IN_USE.with(|cuts| cuts.find(&source, |cut| cut.regions == regions));
        known.or_else(|| {
            let surfaces: Vec<_> = (0..mesh.get_surface_count())
                .filter_map(|index| read(&mesh, index))
                .collect();
            let [upper, lower] = [Region::Upper, Region::Lower]
                .map(|region| piece(&mesh, &surfaces, &regions, region));
            let made = Self {
                regions,
                upper,
                lower,
            };
            Some(IN_USE.with(|cuts| cuts.insert(source, made)))
        })
    }
}

fn skin_of(node: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>) -> Option<Gd<Skin>> {
    node.get_skin()
        .or_else(|| skeleton.clone().create_skin_from_rest_transforms())
}

fn bone_of(skin: &Skin, bind: i32, skeleton: &Skeleton3D) -> Option<usize> {
    let name = skin.get_bind_name(bind);
    let bone = if name.is_empty() {
        skin.get_bind_bone(bind)
    } else {
        skeleton.find_bone(&GString::from(&name))
    };
    usize::try_from(bone).ok()
}

/// A skin for the lower piece, in which the trunk leans back and moves with the hips alone. On its
/// own bones, it would bend through the camera as the character aims down.
pub struct LowerSkin {
    pub skin: Gd<Skin>,
    hips_from_skeleton: Transform3D,
    /// Each bind of the trunk, and what carries its vertices into the skeleton's space at rest.
    trunk: Vec<(i32, Transform3D)>,
}

impl LowerSkin {
    pub fn new(node: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>, rig: &Rig) -> Option<Self> {
        let (waist, mut skin) = (
            *rig.spine.first()?,
            skin_of(node, skeleton)?.duplicate_resource(),
        );
        // A trunk of one bone is its own hips.
        let hips = rig.bones.parent(waist).filter(|_| rig.hips != Some(waist));
        let hips = hips.or(rig.hips)? as i32;
        let mut trunk = Vec::new();
        for bind in 0..skin.get_bind_count() {
            if let Some(bone) =
                bone_of(&skin, bind, skeleton).filter(|&bone| rig.bones.is_within(bone, waist))
            {
                let rest = skeleton.get_bone_global_rest(bone as i32);
                trunk.push((bind, rest * skin.get_bind_pose(bind)));
                skin.set_bind_name(bind, &StringName::from(&skeleton.get_bone_name(hips)));
            }
        }
        let mut lower = Self {
            skin,
            hips_from_skeleton: inverse(skeleton.get_bone_global_rest(hips))?,
            trunk,
        };
        lower.set_lean(lean(rig, 0.0, 1.0));
        Some(lower)
    }

    /// This makes the skeleton update again, so it must not be called from that update.
    pub fn set_lean(&mut self, lean: Rigid) {
        let hips_from_leaning = self.hips_from_skeleton * lean.to_engine();
        for &(bind, pose) in &self.trunk {
            self.skin.set_bind_pose(bind, hips_from_leaning * pose);
        }
    }
}

/// The vertices of a skinned mesh in the skeleton's space at rest. Each goes by its first bone.
pub fn skin_at_rest(node: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>) -> Vec<Vec3> {
    let mesh = node
        .get_mesh()
        .and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok());
    let Some((mesh, skin)) = mesh.zip(skin_of(node, skeleton)) else {
        return Vec::new();
    };
    let at_rest = |bind| {
        let bone = bone_of(&skin, bind, skeleton)? as i32;
        let rest =
            (bone < skeleton.get_bone_count()).then(|| skeleton.get_bone_global_rest(bone))?;
        Some((rest * skin.get_bind_pose(bind)).to_core())
    };
    let binds: Vec<_> = (0..skin.get_bind_count()).map(at_rest).collect();
    let mut points = Vec::new();
    for surface in (0..mesh.get_surface_count()).filter_map(|index| read(&mesh, index)) {
        let bones = column::<i32>(&surface.arrays, ArrayType::BONES).unwrap_or_default();
        let per_vertex = (bones.len() / surface.positions.len().max(1)).max(1);
        let firsts = bones.as_slice().iter().step_by(per_vertex);
        points.extend(
            firsts
                .zip(surface.positions)
                .filter_map(|(&bind, position)| {
                    Some((*binds.get(bind as usize)?)?.transform_point3(position))
                }),
        );
    }
    points
}

fn column<T: PackedElement>(arrays: &VarArray, kind: ArrayType) -> Option<PackedArray<T>> {
    arrays.get(kind.ord() as usize)?.try_to().ok()
}

fn read(mesh: &Gd<ArrayMesh>, index: i32) -> Option<SourceSurface> {
    if mesh.surface_get_primitive_type(index) != PrimitiveType::TRIANGLES {
        return None;
    }
    let arrays = mesh.surface_get_arrays(index);
    let positions: Vec<_> = column::<Vector3>(&arrays, ArrayType::VERTEX)?
        .as_slice()
        .iter()
        .map(|p| p.to_core())
        .collect();
    let corners: Vec<usize> =
        match column::<i32>(&arrays, ArrayType::INDEX).filter(|indices| !indices.is_empty()) {
            Some(indices) => indices
                .as_slice()
                .iter()
                .map(|&vertex| vertex as usize)
                .collect(),
            None => (0..positions.len()).collect(),
        };
    let triangles = corners.as_chunks().0.to_vec();
    Some(SourceSurface {
        index,
        arrays,
        positions,
        triangles,
    })
}

/// Empty for a surface that is not skinned.
fn shares(surface: &SourceSurface, regions: &[Option<Region>], region: Region) -> Vec<f32> {
    let binds = column::<i32>(&surface.arrays, ArrayType::BONES).unwrap_or_default();
    let weights = column::<f32>(&surface.arrays, ArrayType::WEIGHTS).unwrap_or_default();
    let per_vertex = (binds.len() / surface.positions.len().max(1)).max(1);
    let share = |(binds, weights): (&[i32], &[f32])| {
        let inside = binds
            .iter()
            .zip(weights)
            .filter(|(bind, _)| regions.get(**bind as usize) == Some(&Some(region)));
        inside.map(|(_, weight)| weight).sum()
    };
    binds
        .as_slice()
        .chunks(per_vertex)
        .zip(weights.as_slice().chunks(per_vertex))
        .map(share)
        .collect()
}

fn piece(
    source: &Gd<ArrayMesh>,
    surfaces: &[SourceSurface],
    regions: &[Option<Region>],
    region: Region,
) -> Option<Piece> {
    let inputs: Vec<_> = (surfaces.iter())
        .map(|surface| Surface {
            positions: &surface.positions,
            triangles: &surface.triangles,
            shares: shares(surface, regions, region),
        })
        .collect();
    let (mut mesh, mut kept) = (ArrayMesh::new_gd(), Vec::new());
    for (surface, cut) in surfaces
        .iter()
        .zip(cut(&inputs))
        .filter(|(_, cut)| !cut.indices.is_empty())
    {
        // The arrays alone do not say how custom channels are packed, or that there are eight weights.
        let custom_formats = 0xfff << ArrayFormat::CUSTOM0_SHIFT.ord();
        let flags = source.surface_get_format(surface.index).ord()
            & (custom_formats | ArrayFormat::FLAG_USE_8_BONE_WEIGHTS.ord());
        let arrays = cut_arrays(surface, &cut);
        mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
            .flags(ArrayFormat::from_ord(flags))
            .done();
        kept.push(surface.index);
    }
    (!kept.is_empty()).then(|| Piece {
        mesh: mesh.upcast(),
        surfaces: kept,
    })
}

fn cut_arrays(surface: &SourceSurface, cut: &CutSurface) -> VarArray {
    fn gather<T: PackedElement>(
        values: &Variant,
        count: usize,
        sources: &[usize],
    ) -> Option<Variant> {
        let values = values.try_to::<PackedArray<T>>().ok()?;
        let (values, stride) = (values.as_slice(), values.len() / count);
        let picked = sources
            .iter()
            .flat_map(|vertex| &values[vertex * stride..][..stride]);
        Some(picked.cloned().collect::<PackedArray<T>>().to_variant())
    }
    let gathered = |values: Variant| {
        let gather = match values.get_type() {
            VariantType::PACKED_VECTOR3_ARRAY => gather::<Vector3>,
            VariantType::PACKED_VECTOR2_ARRAY => gather::<Vector2>,
            VariantType::PACKED_COLOR_ARRAY => gather::<Color>,
            VariantType::PACKED_FLOAT32_ARRAY => gather::<f32>,
            VariantType::PACKED_FLOAT64_ARRAY => gather::<f64>,
            VariantType::PACKED_INT32_ARRAY => gather::<i32>,
            VariantType::PACKED_BYTE_ARRAY => gather::<u8>,
            _ => return None,
        };
        gather(&values, surface.positions.len(), &cut.sources)
    };
    let mut arrays: VarArray = surface
        .arrays
        .iter_shared()
        .map(|values| gathered(values).unwrap_or_default())
        .collect();

    let indices: PackedInt32Array = cut.indices.iter().map(|&vertex| vertex as i32).collect();
    arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
    for kind in [ArrayType::VERTEX, ArrayType::NORMAL] {
        let Some(mut values) = column::<Vector3>(&arrays, kind) else {
            continue;
        };
        for (value, &(position, normal)) in values
            .as_mut_slice()
            .iter_mut()
            .rev()
            .zip(cut.cap_vertices.iter().rev())
        {
            *value = if kind == ArrayType::VERTEX {
                position
            } else {
                normal
            }
            .to_engine();
        }
        arrays.set(kind.ord() as usize, &values.to_variant());
    }
    arrays
}
