//! Which properties hold names, and the names that the open scene has for each.

use std::collections::HashSet;

use godot::classes::{
    AnimationMixer, EditorInterface, PackedScene, ProjectSettings, Script, Skeleton3D,
    SkeletonProfileHumanoid,
};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use ride_and_wield_core::tag::{Tag, TagSet, builtin};

use crate::editor::{preview, scene};
use crate::engine::node_ref::object_in;
use crate::engine::settings::SUGGESTED_TAGS;
use crate::mount::animation::reading;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::pose::body::Body;

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Phases,
    Sides,
    Roles,
    Events,
    /// The game's own tags, which describe a rider or a mount.
    Tags,
    /// Those, and the phases and roles that count as tags while an item is held.
    PoseTags,
    Bones,
    Clips,
    Markers,
    Functions,
}

/// The class, the property, and what it names.
pub const FIELDS: &[(&str, &str, Names)] = &[
    ("MountSeat3D", "role", Names::Roles),
    ("MountEntryPoint3D", "entry_tag", Names::Sides),
    ("MountableComponent", "tags", Names::Tags),
    ("RiderComponent", "tags", Names::Tags),
    ("MountAnimationEntry", "phase_tag", Names::Phases),
    ("MountAnimationEntry", "entry_tags", Names::Sides),
    ("MountAnimationEntry", "role_tags", Names::Roles),
    ("MountAnimationEntry", "animation_name", Names::Clips),
    ("MountAnimationEntry", "start_section", Names::Markers),
    ("MountEvent", "tag", Names::Events),
    ("MountEvent", "end_tag", Names::Events),
    ("MountTagQuery", "all_of", Names::Tags),
    ("MountTagQuery", "any_of", Names::Tags),
    ("MountTagQuery", "none_of", Names::Tags),
    ("PoseLayer3D", "branch_root", Names::Bones),
    ("HeldItemComponent", "tags", Names::Tags),
    ("HeldItemComponent", "socket_bone", Names::Bones),
    ("HeldPoseEntry", "tag", Names::PoseTags),
    ("HeldPoseEntry", "animation_name", Names::Clips),
    (
        "NativeFirstPersonItemConfig",
        "fallback_animation_name",
        Names::Clips,
    ),
    (
        "NativeFirstPersonItemConfig",
        "custom_overlay_function",
        Names::Functions,
    ),
    ("UpperBodySolveSettings", "branch_root", Names::Bones),
    ("PitchBoneWeight", "bone", Names::Bones),
    ("HandIKBonePair", "hand_bone", Names::Bones),
    ("HandIKBonePair", "target_bone", Names::Bones),
    (
        "FirstPersonCameraComponent",
        "camera_socket_bone",
        Names::Bones,
    ),
    ("FramingAnchor", "bone", Names::Bones),
];

impl Names {
    /// `owner` is the object whose property is being edited.
    pub fn find(self, owner: Option<Gd<Object>>) -> Vec<String> {
        let owner = owner.as_ref();
        let mut names = match self {
            Self::Bones => bones(owner),
            Self::Clips => clips(),
            Self::Markers => owner.and_then(markers).unwrap_or_default(),
            Self::Functions => owner.and_then(functions).unwrap_or_default(),
            _ => self.tags().iter().map(Tag::to_string).collect(),
        };
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    pub fn why_none(self) -> &'static str {
        match self {
            Self::Clips => "Open the character's scene to list its clips",
            Self::Markers => "The clip has no markers, or is not set",
            Self::Functions => "The scene's root has no function with one argument",
            _ => "No tags yet: type one, or list some in Project Settings",
        }
    }

    fn tags(self) -> TagSet {
        let families: &[&str] = match self {
            Self::Phases => &["Mount.Phase"],
            Self::Sides => &["Mount.Entry"],
            Self::Roles => &["Mount.Role"],
            Self::Events => &["Mount.Event"],
            Self::PoseTags => &["Mount.Phase", "Mount.Role"],
            _ => &[],
        };
        let families = TagSet::parse(families);
        let is_wanted = |tag: &Tag| families.iter().any(|family| tag.satisfies(family));
        let mut tags: TagSet = builtin::all()
            .filter(|tag| is_wanted(tag))
            .cloned()
            .collect();
        if self == Self::Phases {
            return tags;
        }
        let is_plain = |names| matches!(names, Self::Tags | Self::PoseTags);
        let mut own = texts(&ProjectSettings::singleton().get_setting(SUGGESTED_TAGS));
        own.retain(|text| {
            let is_for_mounts = text.to_lowercase().starts_with("mount.");
            Tag::parse(text).is_some_and(|tag| is_wanted(&tag))
                || (is_plain(self) && !is_for_mounts)
        });
        for object in objects_in_use() {
            for (class, property, names) in FIELDS {
                let is_alike = *names == self || (is_plain(*names) && is_plain(self));
                if is_alike && object.is_class(*class) {
                    own.extend(texts(&object.get(*property)));
                }
            }
        }
        own.sort_by_key(|text| text.to_lowercase());
        tags.extend(own.iter().filter_map(|text| Tag::parse(text)));
        tags
    }
}

/// By the type, since the bindings turn any value at all into an empty packed array.
fn texts(value: &Variant) -> Vec<String> {
    match value.get_type() {
        VariantType::PACKED_STRING_ARRAY => strings(&value.try_to().unwrap_or_default()),
        VariantType::STRING | VariantType::STRING_NAME => vec![value.to_string()],
        _ => Vec::new(),
    }
}

fn strings(list: &PackedStringArray) -> Vec<String> {
    list.as_slice().iter().map(GString::to_string).collect()
}

/// The open scene and the rider of the transition preview.
fn tops() -> impl Iterator<Item = Gd<Node>> {
    scene::root().into_iter().chain(preview::rider())
}

/// The addon's nodes there, the inspected object, and the addon's resources that those hold.
fn objects_in_use() -> Vec<Gd<Object>> {
    let is_ours = |object: &Gd<Object>| {
        let mut classes = FIELDS
            .iter()
            .map(|(class, ..)| *class)
            .chain(["MountAnimationSet"]);
        classes.any(|class| object.is_class(class))
    };
    let inspector = EditorInterface::singleton().get_inspector();
    let nodes = tops()
        .flat_map(|top| scene::addon_nodes(&top))
        .map(Gd::upcast);
    let mut objects: Vec<Gd<Object>> = nodes.collect();
    objects.extend(inspector.and_then(|inspector| inspector.get_edited_object()));
    let mut seen: HashSet<_> = objects.iter().map(Gd::instance_id).collect();
    let mut next = 0;
    while let Some(object) = objects.get(next).cloned() {
        for value in stored_values(&object) {
            let elements = value.try_to::<AnyArray>().ok();
            let elements = elements.map_or(vec![value], |array| array.iter_shared().collect());
            let held = elements
                .iter()
                .filter_map(object_in::<Resource>)
                .map(Gd::upcast);
            objects.extend(held.filter(|held| is_ours(held) && seen.insert(held.instance_id())));
        }
        next += 1;
    }
    objects
}

fn stored_values(object: &Gd<Object>) -> Vec<Variant> {
    let value = |property: VarDictionary| {
        let usage: i64 = property.get("usage")?.try_to().ok()?;
        let name: StringName = property.get("name")?.try_to_relaxed().ok()?;
        (usage as u64 & PropertyUsageFlags::STORAGE.ord() != 0).then(|| object.get(&name))
    };
    object
        .get_property_list()
        .iter_shared()
        .filter_map(value)
        .collect()
}

/// The bodies of the characters there or, with none set up yet, of every skeleton and mixer.
fn bodies() -> Vec<Body> {
    let characters = tops().flat_map(|top| {
        ["RiderComponent", "HeldItemComponent"].map(|class| scene::of_class(&top, class))
    });
    let mut bodies: Vec<_> = characters
        .flatten()
        .filter_map(|node| body_of(&node))
        .collect();
    bodies.retain(|body| body.skeleton.get().is_some() || body.mixer.get().is_some());
    if bodies.is_empty() {
        bodies.extend(scene::all::<Skeleton3D>().iter().map(Body::around));
        let mixers = scene::all::<AnimationMixer>().into_iter();
        bodies.extend(mixers.map(|mixer| Body {
            mixer: Some(mixer).into(),
            ..Body::default()
        }));
    }
    bodies
}

fn body_of(component: &Gd<Node>) -> Option<Body> {
    let actor = scene::held_by(component, "actor").or_else(|| component.get_parent())?;
    let skeleton = scene::held_by(component, "skeleton");
    Some(Body::find(
        &actor,
        skeleton,
        scene::held_by(component, "animation_mixer"),
    ))
}

/// With no skeleton at hand, Godot's humanoid names, which are looked up by role on any rig.
fn bones(owner: Option<&Gd<Object>>) -> Vec<String> {
    let node = owner.and_then(|owner| owner.clone().try_cast::<Node>().ok());
    let own = node
        .filter(|node| node.get_owner().is_some())
        .and_then(|node| body_of(&node)?.skinned());
    let skeletons = match own {
        Some(skeleton) => vec![skeleton],
        None => bodies()
            .iter()
            .filter_map(|body| body.skeleton.get())
            .collect(),
    };
    let of_skeleton = |skeleton: Gd<Skeleton3D>| {
        (0..skeleton.get_bone_count()).map(move |bone| skeleton.get_bone_name(bone).to_string())
    };
    let mut names: Vec<_> = skeletons.into_iter().flat_map(of_skeleton).collect();
    if names.is_empty() {
        let profile = SkeletonProfileHumanoid::new_gd();
        names.extend(
            (0..profile.get_bone_size()).map(|bone| profile.get_bone_name(bone).to_string()),
        );
    }
    names
}

fn clips() -> Vec<String> {
    let mixers = bodies().into_iter().filter_map(|body| body.mixer.get());
    let names = mixers.flat_map(|mixer| strings(&mixer.get_animation_list()));
    names.filter(|name| name != "RESET").collect()
}

fn markers(owner: &Gd<Object>) -> Option<Vec<String>> {
    let entry = owner.clone().try_cast::<MountAnimationEntry>().ok()?;
    let mut bodies = bodies().into_iter().chain([Body::default()]);
    let clip = bodies.find_map(|body| reading::find_clip(&entry, &body).ok())?;
    Some(strings(&clip.get_marker_names()))
}

fn functions(config: &Gd<Object>) -> Option<Vec<String>> {
    let state = scene::held_by::<PackedScene>(config, "custom_overlay_scene")?.get_state()?;
    let count = (state.get_node_count() > 0).then(|| state.get_node_property_count(0))?;
    let at = (0..count).find(|at| state.get_node_property_name(0, *at) == "script")?;
    let script = object_in::<Script>(&state.get_node_property_value(0, at))?;
    let name = |method: VarDictionary| {
        let name = method.get("name")?.to_string();
        let arguments = method.get("args")?.try_to::<AnyArray>().ok()?;
        (arguments.len() == 1 && !name.starts_with(['_', '@'])).then_some(name)
    };
    Some(
        script
            .get_script_method_list()
            .iter_shared()
            .filter_map(name)
            .collect(),
    )
}
