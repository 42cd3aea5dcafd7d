//! Copies of the viewmodel's materials, which draw it with its own field of view and depth.

use godot::classes::base_material_3d::Flags;
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use ride_and_wield_core::view::lens::Lens;

const INCLUDE: &str = "res://addons/ride_and_wield/first_person.gdshaderinc";
/// The include's uniforms.
const FOV: &str = "first_person_fov";
const SCALE: &str = "first_person_scale";

#[derive(Default)]
pub struct LensMaterials {
    /// Each source with its copy. No source is the engine's default material.
    copies: Vec<(Option<Gd<Material>>, Gd<Material>)>,
    lens: Option<Lens>,
    pub problems: Vec<String>,
}

impl LensMaterials {
    /// Copies the material's further passes too.
    pub fn copy_of(&mut self, source: Option<Gd<Material>>) -> Gd<Material> {
        if let Some((_, copy)) = self.copies.iter().find(|(known, _)| *known == source) {
            return copy.clone();
        }
        let mut copy = source
            .as_ref()
            .map_or_else(default_material, Gd::duplicate_resource);
        match copy.clone().try_cast::<BaseMaterial3D>() {
            Ok(mut standard) => {
                standard.set_flag(Flags::USE_FOV_OVERRIDE, true);
                standard.set_flag(Flags::USE_Z_CLIP_SCALE, true);
            }
            Err(other) => self.problems.extend(shader_problem(other)),
        }
        self.copies.push((source, copy.clone()));
        self.lens = None;
        if let Some(next) = copy.get_next_pass() {
            copy.set_next_pass(&self.copy_of(Some(next)));
        }
        copy
    }

    pub fn set_lens(&mut self, lens: Lens) {
        if self.lens.replace(lens) == Some(lens) {
            return;
        }
        for (_, copy) in &self.copies {
            if let Ok(mut standard) = copy.clone().try_cast::<BaseMaterial3D>() {
                apply_lens(&mut standard, lens);
            } else if let Ok(mut custom) = copy.clone().try_cast::<ShaderMaterial>() {
                custom.set_shader_parameter(FOV, &lens.fov.to_variant());
                custom.set_shader_parameter(SCALE, &lens.scale.to_variant());
            }
        }
    }
}

pub fn apply_lens(material: &mut Gd<BaseMaterial3D>, lens: Lens) {
    material.set_fov_override(lens.fov as f32);
    material.set_z_clip_scale(lens.scale as f32);
}

/// A material that looks like the engine's default for a surface with none.
fn default_material() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(Color::from_rgb(0.8, 0.8, 0.8));
    material.set_roughness(0.8);
    material.set_metallic(0.2);
    material.upcast()
}

fn shader_problem(material: Gd<Material>) -> Option<String> {
    let shader = material.try_cast::<ShaderMaterial>().ok()?.get_shader()?;
    let uniforms = shader.get_shader_uniform_list();
    let is_scale = |uniform: Variant| {
        uniform
            .try_to::<VarDictionary>()
            .is_ok_and(|uniform| uniform.get_or_nil("name").to_string() == SCALE)
    };
    (!uniforms.iter_shared().any(is_scale)).then(|| {
        format!(
            "The shader \"{}\" on the first-person arms or item ignores first_person_fov and clips into walls. Include \"{INCLUDE}\" in it, and write FIRST_PERSON_VERTEX at the end of vertex().",
            shader.get_path()
        )
    })
}
