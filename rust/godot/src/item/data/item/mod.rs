//! `NativeFirstPersonItemConfig`: everything about how one item is shown and held.

mod enums;
mod reading;

use godot::classes::{Animation, Mesh, PackedScene};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use ride_and_wield_core::item::choice::choose;
use ride_and_wield_core::item::config::handling::Handling;
use ride_and_wield_core::view::lens::Lens;

pub use self::reading::{Content, OverlayMode, Reading};
use super::edits;
use super::feel::ItemFeel;
use super::grip::ItemGrip;
use super::pose_entry::HeldPoseEntry;
use super::posture::HoldPosture;
use super::solve_settings::UpperBodySolveSettings;
use crate::engine::enums::enum_property;
use crate::engine::node_ref::object_in;
use crate::engine::object_array::ObjectArray;
use crate::engine::tags;
use crate::pose::layer;

/// Describes one weapon, tool or other item: its models, and how a character holds it.
///
/// An item has two models, which may be the same one. Its owner sees the first-person model, and
/// everyone else sees the world model. In the inspector's **Model** group, assign either both
/// meshes or both scenes. In **Hold**, choose a **Hold Style** and add a **Main Grip**, which is
/// where the hand closes. Then give the config to a [HeldItemComponent]. A script can do the same:
///
/// ```gdscript
/// extends Node3D
///
/// @export var pistol_model: PackedScene
///
/// @onready var held: HeldItemComponent = $HeldItemComponent
///
/// func _ready() -> void:
///     var pistol := NativeFirstPersonItemConfig.new()
///     pistol.first_person_scene = pistol_model
///     pistol.world_scene = pistol_model
///     pistol.hold_style = NativeFirstPersonItemConfig.HOLD_PISTOL
///     pistol.main_grip = ItemGrip.new()
///     held.equip(pistol)
/// ```
///
/// The model should point along -Z, with +Y up. If it does not, turn it with **First Person
/// Transform** and **World Transform**. To hold the item in a pose of your own, leave **Hold Style**
/// at **Clip** and assign a **Fallback Animation**.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct NativeFirstPersonItemConfig {
    base: Base<Resource>,
    /// The model that the item's owner sees in first person. Assign [member world_mesh] too.
    #[export_group(name = "Model")]
    #[export]
    first_person_mesh: Option<Gd<Mesh>>,
    /// The model that everyone else sees, and that casts the shadow. It may be the same mesh as
    /// [member first_person_mesh].
    #[export]
    world_mesh: Option<Gd<Mesh>>,
    /// Use scenes in place of the meshes if the item is skinned or has several parts. This is the
    /// one that its owner sees. Assign [member world_scene] too.
    #[export]
    first_person_scene: Option<Gd<PackedScene>>,
    /// What everyone else sees of a skinned or many-part item. It may be the same scene.
    #[export]
    world_scene: Option<Gd<PackedScene>>,
    /// Moves, turns and scales the first-person model. With a [member main_grip], use it to make
    /// the model point along -Z with +Y up, and the grip places it in the hand. With no grip, it is
    /// relative to the character's [member HeldItemComponent.socket_bone].
    #[export]
    first_person_transform: Transform3D,
    /// Moves, turns and scales the world model. With a [member main_grip], use it to make the model
    /// point along -Z with +Y up. Those axes are the item's frame, in which grips and sights are
    /// placed. With no grip, it is relative to the character's
    /// [member HeldItemComponent.socket_bone].
    #[export]
    world_transform: Transform3D,
    /// What the first-person model follows. Default [constant ATTACH_HAND].
    #[export(enum = (Hand = 0, Camera = 1))]
    #[var(get)]
    pub(super) first_person_attach: i32,

    /// Chooses a built-in way to hold the item, which needs no animation clip. The default,
    /// [constant HOLD_CLIP], uses your own clip and so needs a [member fallback_animation] or a
    /// [member fallback_animation_name]. With any style, an entry of [member held_poses] that
    /// matches is used instead.
    #[export_group(name = "Hold")]
    #[export(enum = (Clip = 0, Pistol = 1, Rifle = 2, OneHand = 3, Melee = 4, Shoulder = 5, Carry = 6))]
    #[var(get, set)]
    pub(super) hold_style: i32,
    /// Where the main hand holds the item. With a grip, the item sits in the palm of any humanoid
    /// and the fingers close round it. If empty, an item that is held with a clip is placed
    /// relative to the character's [member HeldItemComponent.socket_bone].
    #[export]
    pub main_grip: Option<Gd<ItemGrip>>,
    /// Where the other hand holds the item. If empty, the item has no second handle.
    #[export]
    pub off_grip: Option<Gd<ItemGrip>>,
    /// Your own places for the item, in place of those of [member hold_style]. Not used with
    /// [constant HOLD_CLIP].
    #[export]
    pub(super) custom_hold: Option<Gd<HoldPosture>>,
    /// The item's rear end, in its frame, in metres. Zero: found from the model's bounds.
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    pub(super) stock_position: Vector3,
    /// The item's front end, in its frame, in metres. Zero: found from the model's bounds.
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    pub(super) muzzle_position: Vector3,

    /// The point that comes onto the camera's axis while [member HeldItemComponent.aiming] is on, in
    /// the item's frame, in metres. Zero: the top of the model's bounds.
    #[export_group(name = "Sights and feel")]
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    pub(super) sight_position: Vector3,
    /// How far ahead of the camera [member sight_position] comes, in metres. Default 0.25.
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Handling::DEFAULT.sight_distance)]
    pub(super) sight_distance: f32,
    /// How long the sights take to come up or go down, in seconds. Default 0.2.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Handling::DEFAULT.aim_time)]
    pub(super) aim_time: f32,
    /// How the item sways, bobs and recoils. If empty, it does none of these.
    #[export]
    pub feel: Option<Gd<ItemFeel>>,

    /// How long the item takes to come up when it is equipped, in seconds. Then
    /// [signal HeldItemComponent.item_ready] is emitted. Default 0: at once.
    #[export_group(name = "Drawing")]
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    pub(super) draw_time: f32,
    /// How long the item takes to go down when it is unequipped, replaced or stowed, in seconds.
    /// Default 0: at once.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    pub(super) put_away_time: f32,
    /// A clip for the draw, which is fitted to [member draw_time]; if that is 0, it takes its own
    /// length. If empty, the hand fetches the item with no clip.
    #[export]
    pub(super) draw_animation: Option<Gd<Animation>>,
    /// A clip for putting the item away, which is fitted to [member put_away_time]; if that is 0, it
    /// takes its own length. If empty, the hand puts the item away with no clip.
    #[export]
    pub(super) put_away_animation: Option<Gd<Animation>>,
    /// Where the item shows on the body while it is stowed, or is one of
    /// [member HeldItemComponent.carried_items]. Default [constant HOLSTER_NONE].
    #[export(enum = (None = 0, Back = 1, Hip = 2, OffHip = 3))]
    #[var(get)]
    pub(super) holster: i32,

    /// Whether the addon poses the upper body, or a scene of yours does. Default
    /// [constant OVERLAY_AUTOMATIC].
    #[export_group(name = "Overlay")]
    #[export(enum = (Automatic = 0, CustomGraph = 1))]
    #[var(get, set)]
    overlay_mode: i32,
    /// The pose to hold when no entry of [member held_poses] matches.
    #[export]
    pub(super) fallback_animation: Option<Gd<Animation>>,
    /// The name of a clip in the character's own mixer. Used when [member fallback_animation] is empty.
    #[export]
    pub(super) fallback_animation_name: StringName,
    /// Poses chosen by [member HeldItemComponent.tags]. Each tag may be used once.
    #[export]
    held_poses: ObjectArray<HeldPoseEntry>,
    /// How strongly the held pose replaces the upper body's own, from 0 to 1. Default 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    overlay_blend_weight: f64,
    /// How long the held pose takes to fade out after an unequip, in seconds. Default 0.2.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.2)]
    overlay_blend_time: f64,
    /// How long one held pose takes to crossfade into another, in seconds. Default 0.2.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.2)]
    held_pose_transition_time: f64,
    /// The bones that take the pose, the aim and the hand IK. If empty, they suit any humanoid.
    #[export]
    upper_body_solve: Option<Gd<UpperBodySolveSettings>>,
    /// A scene whose root is a [PoseLayer3D] or another [SkeletonModifier3D]. It runs under the held
    /// pose while the item is held, for example to change the stance of the legs.
    #[export]
    linked_layer: Option<Gd<PackedScene>>,
    /// The scene that poses the body in [constant OVERLAY_CUSTOM_GRAPH] mode.
    #[export]
    custom_overlay_scene: Option<Gd<PackedScene>>,
    /// A function of that scene's root, called every frame with one argument: the [Skeleton3D],
    /// holding the host pose. If empty, the root must be a [SkeletonModifier3D].
    #[export]
    custom_overlay_function: StringName,

    /// Whether [member first_person_fov] replaces the camera profile's while this item is held.
    #[export_group(name = "First-person rendering")]
    #[export]
    #[var(set)]
    override_fov: bool,
    /// The viewmodel's vertical field of view, in degrees. Default 70.
    #[export(range = (1.0, 179.0, 0.1, degrees))]
    #[init(val = Lens::DEFAULT.fov)]
    first_person_fov: f64,
    /// Whether [member first_person_scale] replaces the camera profile's while this item is held.
    #[export]
    #[var(set)]
    override_scale: bool,
    /// Scales the viewmodel's depth towards the camera, to keep it out of walls. Default 0.2.
    #[export(range = (0.01, 1.0, 0.01))]
    #[init(val = Lens::DEFAULT.scale)]
    first_person_scale: f64,
    /// What the overrides apply to. Default [constant SCOPE_WHOLE_FIRST_PERSON_SET].
    #[export(enum = (WholeFirstPersonSet = 0, ItemOnly = 1))]
    #[var(get)]
    override_scope: i32,
}

enum_property!(
    NativeFirstPersonItemConfig.first_person_attach,
    get_first_person_attach,
    "NativeFirstPersonItemConfig.ItemAttach"
);
enum_property!(
    NativeFirstPersonItemConfig.hold_style,
    get_hold_style,
    "NativeFirstPersonItemConfig.ItemHoldStyle"
);
enum_property!(
    NativeFirstPersonItemConfig.holster,
    get_holster,
    "NativeFirstPersonItemConfig.ItemHolster"
);
enum_property!(
    NativeFirstPersonItemConfig.overlay_mode,
    get_overlay_mode,
    "NativeFirstPersonItemConfig.ItemOverlayMode"
);
enum_property!(
    NativeFirstPersonItemConfig.override_scope,
    get_override_scope,
    "NativeFirstPersonItemConfig.ItemOverrideScope"
);

#[godot_api]
impl NativeFirstPersonItemConfig {
    /// The problems with the models and their transforms, each naming its field. While there are
    /// any, the item cannot be equipped.
    #[func]
    fn validate_meshes(&self) -> PackedStringArray {
        self.mesh_problems().iter().map(GString::from).collect()
    }

    /// The problems with the overlay, the grips, the sights, the feel and the draw, each naming its field. The item can still be equipped and seen.
    #[func(gd_self)]
    pub fn validate_overlay(this: Gd<Self>) -> PackedStringArray {
        let mode = this.bind().overlay();
        let mut problems = match mode {
            OverlayMode::Automatic(overlay) => {
                let layer = this
                    .bind()
                    .linked_layer
                    .as_ref()
                    .and_then(layer::problem_with);
                let mut problems = [overlay.pose_problems(), overlay.solve_problems()].concat();
                problems.extend(layer.map(|problem| format!("linked_layer {problem}")));
                problems
            }
            OverlayMode::Custom(graph) => graph.problem().into_iter().collect(),
            OverlayMode::Unknown(problem) => vec![problem],
        };
        problems.extend(this.bind().handling_problems());
        problems.iter().map(GString::from).collect()
    }

    /// The entry of [member held_poses] that wins for these tags. Null means the fallback, or that
    /// the overlay is a custom graph.
    #[func]
    fn resolve_held_pose(&self, tags: PackedStringArray) -> Option<Gd<HeldPoseEntry>> {
        let OverlayMode::Automatic(overlay) = self.overlay() else {
            return None;
        };
        let winner = choose(&overlay.poses, &tags::set(&tags))?;
        object_in(
            &(*self.held_poses)
                .clone()
                .upcast_any_array()
                .get(winner.index)?,
        )
    }

    /// Sets [member overlay_mode].
    #[func]
    fn set_overlay_mode(&mut self, mode: i32) {
        self.overlay_mode = mode;
        self.update_inspector();
    }

    /// Sets [member hold_style].
    #[func]
    fn set_hold_style(&mut self, style: i32) {
        self.hold_style = style;
        self.update_inspector();
    }

    /// Sets [member override_fov].
    #[func]
    fn set_override_fov(&mut self, enabled: bool) {
        self.override_fov = enabled;
        self.update_inspector();
    }

    /// Sets [member override_scale].
    #[func]
    fn set_override_scale(&mut self, enabled: bool) {
        self.override_scale = enabled;
        self.update_inspector();
    }
}

#[godot_api]
impl IResource for NativeFirstPersonItemConfig {
    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        edits::note();
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_custom = self.overlay_mode == Self::OVERLAY_CUSTOM_GRAPH;
        let is_used = match property.property_name.to_string().as_str() {
            "fallback_animation"
            | "fallback_animation_name"
            | "held_poses"
            | "overlay_blend_weight"
            | "overlay_blend_time"
            | "held_pose_transition_time"
            | "upper_body_solve"
            | "linked_layer" => !is_custom,
            "custom_overlay_scene" | "custom_overlay_function" => is_custom,
            "custom_hold" => self.hold_style != Self::HOLD_CLIP,
            "first_person_fov" => self.override_fov,
            "first_person_scale" => self.override_scale,
            "override_scope" => self.override_fov || self.override_scale,
            _ => true,
        };
        if !is_used {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

impl NativeFirstPersonItemConfig {
    fn update_inspector(&mut self) {
        edits::note();
        self.base_mut().notify_property_list_changed();
    }
}
