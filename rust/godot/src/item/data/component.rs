//! The properties of `HeldItemComponent`. Its methods and signals are in `item::api`.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::{AnimationMixer, BoneMap, Skeleton3D};
use godot::prelude::*;

use super::item::NativeFirstPersonItemConfig as Config;
use crate::engine::enums::enum_property;
use crate::engine::node_ref::{NodeRef, filled_slots};
use crate::engine::object_array::ObjectArray;
use crate::engine::peer;
use crate::pose::body::Body;
use crate::pose::rig_settings::{RigSettings, entries_of, lacks_profile};

pub const DEFAULT_SOCKET: &str = "weapon_r";
/// The value of `facing` for an actor that faces +Z.
pub const PLUS_Z: i32 = 1;
pub const SECOND_COMPONENT: &str = "The actor already has a HeldItemComponent, and seats and the first-person view use only that one. Remove this one, or set its actor to another node.";

/// Puts a weapon or another item in a character's hand, and poses the upper body to hold and aim it.
///
/// Add it as a child of a character that has a [Skeleton3D]. Describe the item in a
/// [NativeFirstPersonItemConfig], and assign that to **Item** in the inspector or pass it to
/// [method equip]:
///
/// ```gdscript
/// extends CharacterBody3D
///
/// @export var rifle: NativeFirstPersonItemConfig
///
/// @onready var held: HeldItemComponent = $HeldItemComponent
///
/// func _ready() -> void:
///     held.equip(rifle)
///
/// func _process(_delta: float) -> void:
///     held.aiming = Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
///
/// func fire() -> void:
///     if held.is_item_ready():
///         held.kick() # Only the recoil. Bullets and ammunition are your game's.
/// ```
///
/// The character's own animation needs no change. For a first-person view, add a
/// [FirstPersonCameraComponent] too. On a character with no skeleton, the item floats at its
/// config's **World Transform** and turns with the aim.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HeldItemComponent {
    base: Base<Node>,
    /// The item being held, or null. Assigning one is the same as [method equip], and assigning null
    /// the same as [method unequip].
    #[export]
    #[var(get, set)]
    item: PhantomVar<Option<Gd<Config>>>,
    /// A second item, for the other hand: a torch, a shield or another pistol. [member item] is then
    /// held in one hand.
    #[export]
    #[var(get, set)]
    off_hand_item: PhantomVar<Option<Gd<Config>>>,
    /// Items that show on the body, each at its config's `holster`, while they are not in a hand.
    /// Assign the array again after changing it.
    #[export]
    #[var(set)]
    pub(in crate::item) carried_items: ObjectArray<Config>,
    /// The item that [method toggle_debug_item] equips.
    #[export]
    pub(in crate::item) default_debug_item: Option<Gd<Config>>,
    /// The active tags, such as `State.Sprinting`. They choose among the item's held poses. In a
    /// hold that needs no clip, `State.Sprinting` and `State.Lowered` lower the item.
    #[export]
    #[var(set)]
    pub(in crate::item) tags: PackedStringArray,
    /// How far the character aims above the horizon, in radians. While the character is seen in
    /// first person it follows the camera, and afterwards it keeps its last value. Other peers get it with [member replicate_presentation].
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    aim_pitch: PhantomVar<f32>,
    /// How far the character aims to the left of where its body faces, in radians: for looking
    /// around from a seat. It follows the camera in first person, and returns to 0 afterwards.
    #[export(range = (-110.0, 110.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    aim_yaw: PhantomVar<f32>,
    /// Whether the character aims down the sights. While it is on, `State.Aiming` counts as a tag.
    /// See [method get_aim_amount]. Other peers get it with [member replicate_presentation].
    #[export]
    #[var(get, set)]
    aiming: PhantomVar<bool>,
    /// How much of the held pose and the aim this character shows, from 0 to 1. Tween it to 0 for a
    /// death, a roll or a ladder: the item stays in the hand. Default 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    pose_weight: PhantomVar<f32>,
    /// How long a clip from [method play_action] takes to fade in and out, in seconds. Default 0.1.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.1)]
    pub(in crate::item) action_blend_time: f64,

    /// The character that holds the item. If empty, it is this node's parent.
    #[export_group(name = "Character")]
    #[export]
    #[var(set)]
    pub(in crate::item) actor: NodeRef<Node>,
    /// The skeleton to pose. If empty, it is the one under the actor that has the most bones. In a model with a
    /// [RetargetModifier3D], either of its skeletons will do.
    #[export]
    #[var(set)]
    pub(in crate::item) skeleton: NodeRef<Skeleton3D>,
    /// Says which bone is which, for a skeleton whose bones the addon guesses wrongly.
    /// **Found Bones** in the inspector shows the guesses. The map needs a
    /// [SkeletonProfileHumanoid], and you need fill in only the wrong bones. Assign it again after
    /// changing it. If empty, bones are found by their names and the skeleton's shape; see
    /// [method get_found_bones].
    #[export]
    #[var(set)]
    pub(in crate::item) bone_map: Option<Gd<BoneMap>>,
    /// The player or tree in which clips are looked up by name. If empty, it is found under the actor.
    #[export]
    #[var(set)]
    pub(in crate::item) animation_mixer: NodeRef<AnimationMixer>,
    /// Which way the actor faces. Only used for a skeleton that does not show its own front.
    #[export(enum = (MinusZ = 0, PlusZ = 1))]
    #[var(get, set)]
    pub(in crate::item) facing: i32,
    /// Whether the left hand is the main one. It mirrors the holsters, and the pose of an item that has a
    /// `main_grip` or a `hold_style`.
    #[export]
    #[var(set)]
    pub(in crate::item) left_handed: bool,
    /// The bone that items follow. Default `weapon_r`; a rig without it uses its own hand slot, or
    /// its right hand.
    #[export]
    #[var(set)]
    #[init(val = DEFAULT_SOCKET.into())]
    pub(in crate::item) socket_bone: StringName,
    /// How often the character is posed: [constant DETAIL_FULL], the default, or [constant DETAIL_AUTOMATIC].
    #[export(enum = (Full = 0, Automatic = 1))]
    #[var(get, set)]
    pub(in crate::item) pose_detail: i32,

    /// The peer that controls this character. Default 0: the actor's multiplayer authority.
    #[export_group(name = "Multiplayer")]
    #[export(range = (0.0, 2147483647.0, 1.0))]
    #[var(set)]
    pub controlling_peer: i32,
    /// Online, the items that the character's own player may equip. The server may equip any item.
    #[export]
    #[var(set)]
    pub(in crate::item) equippable_items: ObjectArray<Config>,
    /// Shows other peers the aim, [member aiming], the tags, actions, kicks, [member pose_weight], stowing and
    /// every slot. Give it the same value on every peer. Default off, for a game that sends these itself.
    #[export]
    #[var(set)]
    pub replicate_presentation: bool,

    /// What moves the item's time on: [constant CLOCK_PHYSICS], the default, or [constant CLOCK_MANUAL]
    /// for a game with rollback. Give it the same value on every peer.
    #[export(enum = (Physics = 0, Manual = 1))]
    #[var(get, set)]
    pub(in crate::item) clock: i32,
    /// With [constant CLOCK_MANUAL], both hands' items, the draws, the stowing, [member aiming], the sights
    /// and the action, in at most 64 bytes that mean the same on every peer. Its items must be in
    /// [member equippable_items] on a peer that has not held them. It is not saved in scenes.
    #[var(get, set)]
    item_state: PhantomVar<PackedByteArray>,

    // `control` keeps its state here. The type is erased because `data` cannot import it.
    control_state: OnceCell<Rc<dyn Any>>,
}

enum_property!(
    HeldItemComponent.clock,
    get_clock,
    "RiderComponent.RiderClock"
);
enum_property!(
    HeldItemComponent.facing,
    get_facing,
    "RiderComponent.ActorFacing"
);
enum_property!(
    HeldItemComponent.pose_detail,
    get_pose_detail,
    "RiderComponent.PoseDetail"
);

/// The character's nodes, its socket and its facing, as the component's properties give them.
#[derive(Clone, PartialEq)]
pub struct Setup {
    pub body: Body,
    pub socket_bone: String,
    pub rig: RigSettings,
    pub is_left_handed: bool,
}

impl HeldItemComponent {
    pub fn actor(&self) -> Option<Gd<Node>> {
        self.actor.get().or_else(|| self.base().get_parent())
    }

    /// Whether this peer controls the actor. With no connection, it controls every actor.
    pub fn is_controlled_here(&self) -> bool {
        self.actor()
            .is_some_and(|actor| peer::is_controlled_here(&actor, self.controlling_peer))
    }

    pub fn setup(&self) -> Setup {
        let find = |actor| Body::find(&actor, self.skeleton.get(), self.animation_mixer.get());
        let body = self.actor().map(find).unwrap_or_default();
        Setup {
            body,
            socket_bone: self.socket_bone.to_string(),
            is_left_handed: self.left_handed,
            rig: RigSettings {
                faces_plus_z: self.facing == PLUS_Z,
                bone_map: entries_of(self.bone_map.as_ref()),
                map_lacks_profile: lacks_profile(self.bone_map.as_ref()),
                ..RigSettings::assumed(body.actor)
            },
        }
    }

    pub fn action_fade_time(&self) -> f32 {
        Some(self.action_blend_time as f32)
            .filter(|time| time.is_finite())
            .unwrap_or(0.0)
    }

    /// The entries of `equippable_items`, with their indices.
    pub fn listed_items(&self) -> impl Iterator<Item = (usize, Gd<Config>)> + use<> {
        filled_slots(&self.equippable_items)
    }

    /// The entries of `carried_items`, with their indices.
    pub fn carried(&self) -> impl Iterator<Item = (usize, Gd<Config>)> + use<> {
        filled_slots(&self.carried_items)
    }

    /// The state that `control` keeps for as long as this node lives. `make` runs on first use.
    pub(in crate::item) fn control_state<T: Any>(&self, make: impl Fn() -> T) -> Rc<T> {
        let state = self.control_state.get_or_init(|| Rc::new(make())).clone();
        // Only `HeldItem` is ever stored, so the downcast does not fail.
        state.downcast().unwrap_or_else(|_| Rc::new(make()))
    }
}
