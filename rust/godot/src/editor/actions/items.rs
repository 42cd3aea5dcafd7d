//! Make Item: writes a config for a model, with a first guess at how it is held.

use godot::classes::node::DuplicateFlags;
use godot::classes::{
    ClassDb, EditorInterface, FileAccess, Mesh, MeshInstance3D, PackedScene, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;
use ride_and_wield_core::guess::{Cloud, ItemGuess};
use ride_and_wield_core::item::config::handling::HoldStyle;

use crate::editor::controls::toast;
use crate::editor::{character, item_preview, model, scene};
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::descendants;
use crate::item::data::feel::ItemFeel;
use crate::item::data::item::{Content, NativeFirstPersonItemConfig as Config};
use crate::mount::animation::soft_load;

/// In seconds.
const DRAW_TIME: f64 = 0.45;
const PUT_AWAY_TIME: f64 = 0.4;
/// A pistol is aimed at arm's length, in metres.
const PISTOL_SIGHT_DISTANCE: f64 = 0.36;
const NO_ITEM: &str = "is a character, a mount or a level. Choose the model of one item.";

pub fn is_model(node: &Gd<Node>) -> bool {
    let has = |class| !scene::of_class(node, class).is_empty();
    (has("MeshInstance3D") || has("CSGShape3D")) && !is_more_than_an_item(node)
}

fn is_more_than_an_item(node: &Gd<Node>) -> bool {
    !scene::addon_nodes(node).is_empty() || !scene::of_class(node, "WorldEnvironment").is_empty()
}

fn is_humanoid(node: &Gd<Node>) -> bool {
    character::rig_of(node).is_some_and(|rig| character::is_humanoid(&rig))
}

pub fn is_model_file(path: &GString) -> bool {
    let files = EditorInterface::singleton().get_resource_filesystem();
    let class = files
        .map(|files| files.get_file_type(path))
        .unwrap_or_default();
    class == "PackedScene"
        || ClassDb::singleton().is_parent_class(&StringName::from(&class), "Mesh")
}

pub fn make_from_file(path: &GString) {
    let name = path.get_file().get_basename();
    let made = read_file(path).and_then(|(content, surface)| {
        write(
            content,
            &surface,
            Transform3D::IDENTITY,
            &Destination::beside(path, &name),
        )
    });
    finish(&name, made);
}

pub fn make_from_node(node: &Gd<Node>) {
    finish(&GString::from(&node.get_name()), write_for_node(node));
}

fn finish(name: &GString, made: Result<Gd<Config>, String>) {
    match made {
        Ok(config) => {
            EditorInterface::singleton().edit_resource(&config);
            item_preview::open(config);
        }
        Err(problem) => toast(&format!("Make Item: {name} {problem}")),
    }
}

fn read_file(path: &GString) -> Result<(Content, Cloud), String> {
    const UNREADABLE: &str = "cannot be loaded as a mesh or a scene.";
    let (content, root) = match_class! { soft_load::load(path).ok_or(UNREADABLE)?,
        mesh @ Mesh => {
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_mesh(&mesh);
            (Content::Mesh(mesh), instance.upcast())
        },
        packed @ PackedScene => {
            let root = packed.can_instantiate().then(|| packed.instantiate()).flatten();
            (Content::Scene(packed), root.ok_or(UNREADABLE)?)
        },
        _ => return Err(UNREADABLE.into()),
    };
    let surface = match is_more_than_an_item(&root) || is_humanoid(&root) {
        true => Err(NO_ITEM),
        false => model::surface(&root, root.get("transform").try_to().unwrap_or_default()),
    };
    root.free();
    Ok((content, surface?))
}

/// The node's scale in the scene counts as the size that is meant, and its place does not count.
fn write_for_node(node: &Gd<Node>) -> Result<Gd<Config>, String> {
    let spatial = node.clone().try_cast::<Node3D>().map_err(|_| NO_ITEM)?;
    if is_humanoid(node) {
        return Err(NO_ITEM.into());
    }
    let size = Transform3D::IDENTITY.scaled(spatial.get_global_basis().get_scale().abs());
    let surface = model::surface(node, size)?;
    let (file, name) = (node.get_scene_file_path(), GString::from(&node.get_name()));
    if let Some(packed) = soft_load::load(&file).and_then(|it| it.try_cast::<PackedScene>().ok()) {
        // The scene's own root may be moved, and the item's copy of it will be too.
        let root = packed
            .can_instantiate()
            .then(|| packed.instantiate())
            .flatten();
        let own = root
            .as_ref()
            .and_then(|root| root.get("transform").try_to::<Transform3D>().ok());
        root.into_iter().for_each(Gd::free);
        let own = own.filter(|own| own.basis.determinant().is_normal());
        let place = size * own.unwrap_or_default().affine_inverse();
        let destination = Destination::beside(&file, &file.get_file().get_basename());
        return write(Content::Scene(packed), &surface, place, &destination);
    }
    let open = scene::root()
        .map(|root| root.get_scene_file_path())
        .unwrap_or_default();
    let destination = Destination::beside(&open, &name);
    let content = match plain_mesh(node) {
        Some(mesh) => Content::Mesh(mesh),
        None => Content::Scene(save_branch(node, &destination)?),
    };
    write(content, &surface, size, &destination)
}

/// The mesh of a node that is nothing more than that.
fn plain_mesh(node: &Gd<Node>) -> Option<Gd<Mesh>> {
    let instance = node.clone().try_cast::<MeshInstance3D>().ok()?;
    let mut surfaces = 0..instance.get_surface_override_material_count();
    let is_repainted = instance.get_material_override().is_some()
        || surfaces.any(|surface| instance.get_surface_override_material(surface).is_some());
    instance
        .get_mesh()
        .filter(|_| !is_repainted && node.get_child_count() == 0)
}

fn save_branch(node: &Gd<Node>, destination: &Destination) -> Result<Gd<PackedScene>, String> {
    let flags =
        DuplicateFlags::SCRIPTS | DuplicateFlags::GROUPS | DuplicateFlags::USE_INSTANTIATION;
    let mut copy = node
        .duplicate_node_ex()
        .flags(flags)
        .done_or_null()
        .ok_or("cannot be copied.")?;
    copy.set("transform", &Transform3D::IDENTITY.to_variant());
    copy.set("visible", &true.to_variant());
    for mut part in descendants::<Node>(&copy).filter(|part| part.get_owner().is_none()) {
        if part
            .get_parent()
            .is_some_and(|it| it.get_children().contains(&part))
        {
            part.set_owner(&copy);
        }
    }
    let mut packed = PackedScene::new_gd();
    packed.pack(&copy);
    copy.free();
    destination.save(&packed.clone().upcast(), "model", "tscn")?;
    Ok(packed)
}

/// `surface` is of the content as `measured_from_content` places it.
fn write(
    content: Content,
    surface: &Cloud,
    measured_from_content: Transform3D,
    destination: &Destination,
) -> Result<Gd<Config>, String> {
    let guess = ItemGuess::of(surface, &destination.name.to_string());
    let place = (guess.item_from_model.to_engine() * measured_from_content).to_variant();
    let (kind, model) = match content {
        Content::Mesh(mesh) => ("mesh", mesh.to_variant()),
        Content::Scene(scene) => ("scene", scene.to_variant()),
    };
    let mut config = Config::new_gd();
    config.set_name(&destination.name.capitalize());
    for view in ["first_person", "world"] {
        config.set(&format!("{view}_{kind}"), &model);
        config.set(&format!("{view}_transform"), &place);
    }
    for (property, value) in [
        ("hold_style", (guess.style as i32).to_variant()),
        ("main_grip", item_preview::new_grip(Some(guess.main_grip))),
        ("off_grip", item_preview::new_grip(guess.off_grip)),
        ("stock_position", guess.ends[0].to_engine().to_variant()),
        ("muzzle_position", guess.ends[1].to_engine().to_variant()),
        ("holster", (guess.holster as i32).to_variant()),
        ("feel", ItemFeel::new_gd().to_variant()),
        ("draw_time", DRAW_TIME.to_variant()),
        ("put_away_time", PUT_AWAY_TIME.to_variant()),
    ] {
        config.set(property, &value);
    }
    if guess.style == HoldStyle::Pistol {
        config.set("sight_distance", &PISTOL_SIGHT_DISTANCE.to_variant());
    }
    destination.save(&config.clone().upcast(), "item", "tres")?;
    Ok(config)
}

/// Where an item's files go.
struct Destination {
    folder: GString,
    name: GString,
}

impl Destination {
    /// An update of an addon would overwrite its folder, so nothing is written there.
    fn beside(path: &GString, name: &GString) -> Self {
        let is_usable = path.begins_with("res://") && !path.begins_with("res://addons/");
        Self {
            folder: if is_usable {
                path.get_base_dir()
            } else {
                "res://".into()
            },
            name: name.clone(),
        }
    }

    /// No file is overwritten.
    fn save(&self, resource: &Gd<Resource>, suffix: &str, extension: &str) -> Result<(), String> {
        // Snake case would also split a name at its digits.
        let is_lower = self.name.to_lower() == self.name;
        let stem = if is_lower {
            self.name.clone()
        } else {
            self.name.to_snake_case()
        };
        let stem = stem.validate_filename();
        let path_for = |number: u32| {
            let number = if number > 1 {
                number.to_string()
            } else {
                String::new()
            };
            self.folder
                .path_join(&format!("{stem}_{suffix}{number}.{extension}"))
        };
        let path = (1..)
            .map(path_for)
            .find(|path| !FileAccess::file_exists(path))
            .unwrap_or_default();
        resource.clone().take_over_path(&path);
        match ResourceSaver::singleton().save(resource) {
            Error::OK => Ok(()),
            _ => Err(format!(
                "cannot be saved as {path}. Make that folder writable."
            )),
        }
    }
}
