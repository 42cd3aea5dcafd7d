//! Draws the viewmodel's labels and sprites through the lens.
//!
//! Godot makes their materials inside the RenderingServer, where they cannot be given a field of
//! view. So each gets standard materials with its settings, and those take the textures of the
//! node's own materials just before every frame is drawn.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::node::InternalMode;
use godot::classes::{
    BaseMaterial3D, GeometryInstance3D, Label3D, MeshInstance3D, RenderingServer,
    StandardMaterial3D,
};
use godot::prelude::*;
use ride_and_wield_core::view::layers::Layers;
use ride_and_wield_core::view::lens::Lens;

use super::materials::apply_lens;
use super::node_overrides::NodeOverrides;
use crate::engine::node_ref::NodeRef;

const BEFORE_DRAW: &str = "frame_pre_draw";
/// The settings that labels and sprites share with materials: the node's name, then the material's.
const SETTINGS: [(&str, &str); 8] = [
    ("billboard", "billboard_mode"),
    ("no_depth_test", "no_depth_test"),
    ("fixed_size", "fixed_size"),
    ("texture_filter", "texture_filter"),
    ("alpha_scissor_threshold", "alpha_scissor_threshold"),
    ("alpha_hash_scale", "alpha_hash_scale"),
    ("alpha_antialiasing_mode", "alpha_antialiasing_mode"),
    ("alpha_antialiasing_edge", "alpha_antialiasing_edge"),
];

struct Part {
    node: NodeRef<GeometryInstance3D>,
    /// Draws a label's mesh. One override cannot, since the text and its outline differ in texture.
    stand_in: NodeRef<MeshInstance3D>,
    /// A material for each surface, with the texture that it was last given.
    surfaces: Vec<(Gd<BaseMaterial3D>, Variant)>,
}

#[derive(Default)]
struct Shared {
    parts: Vec<Part>,
    lens: Option<Lens>,
    texture: StringName,
}

#[derive(Default)]
pub struct FlatParts {
    shared: Rc<RefCell<Shared>>,
    before_draw: Option<Callable>,
}

/// Whether the node draws with materials that only the RenderingServer has.
pub fn is_flat(node: &Gd<GeometryInstance3D>) -> bool {
    (node.is_class("Label3D") || node.is_class("SpriteBase3D"))
        && node.get_material_override().is_none()
}

impl FlatParts {
    pub fn add(
        &mut self,
        node: &Gd<GeometryInstance3D>,
        layers: Layers,
        overrides: &mut NodeOverrides,
    ) {
        let mut part = Part {
            node: NodeRef::to(node),
            stand_in: NodeRef::default(),
            surfaces: Vec::new(),
        };
        let mut material = material_like(node);
        if node.is_class("Label3D") {
            // The label draws nothing itself, and its `visible` stays the game's.
            material.set_transparency(Transparency::ALPHA);
            material.set_albedo(Color::TRANSPARENT_BLACK);
            let mut stand_in = MeshInstance3D::new_alloc();
            stand_in.set_base(node.get_base());
            stand_in.set_extra_cull_margin(node.get_extra_cull_margin());
            stand_in.set_ignore_occlusion_culling(true);
            stand_in.set_sorting_offset(node.get_sorting_offset());
            overrides.free_on_drop(&stand_in.clone().upcast());
            (node.clone().add_child_ex(&stand_in))
                .internal(InternalMode::BACK)
                .done();
            overrides.for_owner(&stand_in.clone().upcast(), layers);
            part.stand_in = NodeRef::to(&stand_in);
        } else {
            part.surfaces.push((material.clone(), Variant::nil()));
        }
        overrides.change(node, "material_override", material);
        let mut shared = self.shared.borrow_mut();
        shared.parts.push(part);
        shared.texture = "texture_albedo".into();
        self.before_draw.get_or_insert_with(|| {
            let shared = Rc::downgrade(&self.shared);
            let callable = Callable::from_fn("follow_labels_and_sprites", move |_| {
                if let Some(shared) = shared.upgrade() {
                    shared.borrow_mut().follow();
                }
            });
            crate::engine::signal_watch::connect(
                &RenderingServer::singleton(),
                BEFORE_DRAW,
                &callable,
                Default::default(),
            );
            callable
        });
    }

    pub fn set_lens(&mut self, lens: Lens) {
        let mut shared = self.shared.borrow_mut();
        if shared.lens.replace(lens) != Some(lens) {
            for (material, _) in shared.parts.iter_mut().flat_map(|part| &mut part.surfaces) {
                apply_lens(material, lens);
            }
        }
    }
}

impl Drop for FlatParts {
    fn drop(&mut self) {
        if let Some(callable) = &self.before_draw {
            RenderingServer::singleton().disconnect(BEFORE_DRAW, callable);
        }
    }
}

impl Shared {
    fn follow(&mut self) {
        let mut server = RenderingServer::singleton();
        for part in &mut self.parts {
            let Some(node) = part.node.get().filter(|node| node.get_base().is_valid()) else {
                continue;
            };
            let mesh = node.get_base();
            let count = server.mesh_get_surface_count(mesh);
            if part.surfaces.len() != count as usize {
                part.paint_stand_in(&node, count, self.lens);
            }
            for (index, (material, texture)) in (0..count).zip(&mut part.surfaces) {
                let own = server.mesh_surface_get_material(mesh, index);
                if !own.is_valid() {
                    continue;
                }
                let now = server.material_get_param(own, &self.texture);
                if now != *texture {
                    copy_distance_field(own, material);
                    server.material_set_param(material.get_rid(), &self.texture, &now);
                    *texture = now;
                }
            }
        }
    }
}

impl Part {
    fn paint_stand_in(&mut self, node: &Gd<GeometryInstance3D>, count: i32, lens: Option<Lens>) {
        let (Some(stand_in), Ok(label)) = (self.stand_in.get(), node.clone().try_cast::<Label3D>())
        else {
            return;
        };
        // A label makes its outline's surfaces first, one for each of the text's.
        let has_outline = label.get_outline_size() > 0 && label.get_outline_modulate().a != 0.0;
        let mut surfaces = Vec::new();
        for index in 0..count {
            let mut material = material_like(node);
            if has_outline && index < count / 2 {
                material.set_render_priority(label.get_outline_render_priority());
            }
            lens.inspect(|lens| apply_lens(&mut material, *lens));
            RenderingServer::singleton().instance_set_surface_override_material(
                stand_in.get_instance(),
                index,
                material.get_rid(),
            );
            surfaces.push((material, Variant::nil()));
        }
        self.surfaces = surfaces;
    }
}

/// A font with a signed distance field gives its material two more numbers.
fn copy_distance_field(from: Rid, to: &mut Gd<BaseMaterial3D>) {
    let read = |name: &str| RenderingServer::singleton().material_get_param(from, name);
    let range = read("msdf_pixel_range");
    to.set_flag(Flags::ALBEDO_TEXTURE_MSDF, !range.is_nil());
    if !range.is_nil() {
        to.set("msdf_pixel_range", &range);
        to.set("msdf_outline_size", &read("msdf_outline_size"));
    }
}

/// A material that draws as the label or the sprite does, apart from its texture.
fn material_like(node: &Gd<GeometryInstance3D>) -> Gd<BaseMaterial3D> {
    let mut material: Gd<BaseMaterial3D> = StandardMaterial3D::new_gd().upcast();
    for (from, to) in SETTINGS {
        material.set(to, &node.get(from));
    }
    let is_on = |property: &str| node.get(property).booleanize();
    if !is_on("shaded") {
        material.set_shading_mode(ShadingMode::UNSHADED);
    }
    if is_on("double_sided") {
        material.set_cull_mode(CullMode::DISABLED);
    }
    // Labels and sprites number their `AlphaCutMode`s alike.
    let transparency = match node.get("alpha_cut").try_to::<i32>() {
        _ if node.is_class("SpriteBase3D") && !is_on("transparent") => Transparency::DISABLED,
        Ok(1) => Transparency::ALPHA_SCISSOR,
        Ok(2) => Transparency::ALPHA_DEPTH_PRE_PASS,
        Ok(3) => Transparency::ALPHA_HASH,
        _ => Transparency::ALPHA,
    };
    material.set_transparency(transparency);
    if transparency == Transparency::ALPHA {
        material.set("render_priority", &node.get("render_priority"));
    }
    material.set_flag(Flags::USE_TEXTURE_REPEAT, false);
    material.set_flag(Flags::BILLBOARD_KEEP_SCALE, is_on("billboard"));
    for flag in [
        Flags::ALBEDO_FROM_VERTEX_COLOR,
        Flags::SRGB_VERTEX_COLOR,
        Flags::USE_FOV_OVERRIDE,
        Flags::USE_Z_CLIP_SCALE,
    ] {
        material.set_flag(flag, true);
    }
    material
}
