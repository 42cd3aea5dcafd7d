//! The properties of `RiderComponent`.

use godot::classes::{AnimationMixer, BoneMap, Curve, Skeleton3D};
use godot::prelude::*;

use super::animation_set::MountAnimationSet;
use super::preloaded::Preloaded;
use super::seat::MountSeat3D;
use crate::engine::enums::enum_property;
use crate::engine::node_ref::NodeRef;
use crate::engine::settings;
use crate::pose::rig_settings::{RigSettings, entries_of, lacks_profile};

/// Lets a character get into vehicles, onto animals and into seats.
///
/// Add it as a child of the character, which can be any [Node3D] and is called its actor. Then call
/// [method request_mount] with a mount: a node that has a [MountableComponent]. This player gets
/// into the nearest mount and out again with one key:
///
/// ```gdscript
/// extends CharacterBody3D
///
/// @onready var rider: RiderComponent = $RiderComponent
///
/// func _unhandled_input(event: InputEvent) -> void:
///     if not event.is_action_pressed("ui_accept"):
///         return
///     var result: MountResult
///     if rider.is_mounted():
///         result = rider.request_dismount()
///     else:
///         result = rider.request_mount(rider.find_nearest_mountable())
///     if not result.ok:
///         print(result.message)
///
/// func _physics_process(_delta: float) -> void:
///     if rider.is_mounted():
///         return # The addon moves the character during a ride.
///     move_and_slide()
/// ```
///
/// The character needs no animation clips. With **Transition Style** set to **Natural**, a humanoid
/// walks to the door and climbs in. With **Slide**, it glides to the seat. Either way it keeps its
/// parent in the scene tree.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct RiderComponent {
    /// The character that gets into mounts. If empty, it is this node's parent.
    #[export]
    #[var(set)]
    pub actor: NodeRef<Node3D>,
    /// Words that describe the rider, such as `State.Injured`. An animation set can choose its
    /// clips by them. Online, the server's tags are sent to every peer.
    #[export]
    #[var(set)]
    pub tags: PackedStringArray,
    /// How close the character's feet must be to an entry point for it to get in, in metres. The
    /// default is the project setting `ride_and_wield/mounts/default_reach`.
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]
    #[init(val = settings::REACH.get())]
    pub reach: f64,
    /// A seat that the character starts in, even if it is locked. It takes the seat right after its
    /// own `_ready`.
    #[export]
    pub starting_seat: NodeRef<MountSeat3D>,
    /// Turn this on when the character is dead or unconscious. In a seat it slumps, lets go, stops
    /// being the driver and gives no input. It cannot get in, change seats or get out by itself,
    /// but it can be ejected, thrown off or pulled out. A get-in that has not reached the seat is
    /// cancelled, and a rider's held pose fades out. Online, the server's value is sent to every peer.
    #[export]
    #[var(set)]
    pub incapacitated: bool,

    /// How the character gets in, changes seats and gets out when it has no animation clip for
    /// that. With [constant STYLE_SLIDE], the default, it glides. With [constant STYLE_NATURAL] it
    /// steps and climbs. Online, give it the same value on every peer.
    #[export(enum = (Slide = 0, Natural = 1))]
    #[var(get)]
    pub transition_style: i32,
    /// Multiplies the time that a move of [constant STYLE_NATURAL] takes, so 0.5 is twice as fast. From 0.01 to 100. Default 1.
    #[export(range = (0.25, 3.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    pub move_time_scale: f64,

    /// Who moves the actor to the entry point: [constant APPROACH_AUTOMATIC], the default, or [constant APPROACH_MANUAL].
    #[export_group(name = "Approach", prefix = "approach_")]
    #[export(enum = (Automatic = 0, Manual = 1))]
    #[var(get)]
    pub approach_mode: i32,
    /// How fast the addon walks the actor to the entry point, in metres a second over its floor. From 0.1 to 100. Default 2.
    #[export(range = (0.5, 8.0, 0.05, or_greater, or_less, suffix = "m/s"))]
    #[init(val = RiderComponent::USUAL_APPROACH_SPEED)]
    pub approach_speed: f64,

    /// Which way the character, or its [member model], faces. Godot's own nodes face -Z, and
    /// imported glTF models face +Z.
    #[export_group(name = "Body")]
    #[export(enum = (MinusZ = 0, PlusZ = 1))]
    #[var(get)]
    pub facing: i32,
    /// If your controller turns a child node and not the body itself, assign that child here. It
    /// then turns with the seat, and the body keeps its rotation.
    #[export]
    pub model: NodeRef<Node3D>,
    /// The collision layer of the rider's body during a ride, so that it can still be shot or sensed. It never pushes its own mount. With any layer here, its [PhysicalBone3D] hitboxes stay on their own layers.
    #[export(flags_3d_physics)]
    pub seated_collision_layer: u32,
    /// Whether the rider leaves with the velocity of its seat. A [CharacterBody3D] gets it relative to the floor that it then stands on, so it is at rest on a deck.
    #[export]
    #[init(val = true)]
    pub inherit_velocity: bool,

    /// Seconds that a transition of [constant STYLE_SLIDE] takes when there is no clip for it. Default: the project setting `ride_and_wield/mounts/default_slide_duration`.
    #[export_group(name = "Slide", prefix = "slide_")]
    #[export(range = (0.01, 3.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = settings::SLIDE_DURATION.get())]
    pub slide_duration: f64,
    /// How far the slide rises half-way, in metres along the seat's up. 0 is a straight line. Default: the project setting `ride_and_wield/mounts/default_slide_arc_height`.
    #[export(range = (0.0, 1.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[init(val = settings::SLIDE_ARC_HEIGHT.get())]
    pub slide_arc_height: f64,
    /// How the slide speeds up and slows down. The curve's X is the time and its Y is the distance
    /// covered, both from 0 to 1. If empty, the slide starts and stops gently.
    #[export]
    pub slide_easing: Option<Gd<Curve>>,
    /// Whether the rider turns during the slide. Off, it turns at the end.
    #[export]
    #[init(val = true)]
    pub slide_interpolate_rotation: bool,

    /// The character's own clips for getting in, sitting and getting out. A set on the mount or on
    /// the seat is used instead, if there is one. If empty, the project setting
    /// `ride_and_wield/mounts/default_animation_set` is used. Clips are optional: without one, the
    /// rider gets in as [member transition_style] says and takes the seat's posture.
    #[export_group(name = "Animation")]
    #[export]
    #[var(set)]
    pub animation_set: Option<Gd<MountAnimationSet>>,
    /// The character's [AnimationTree] or [AnimationPlayer]. The addon reads clips and root motion
    /// from it, and never changes it. If empty, it is found under the character.
    #[export]
    #[var(set)]
    pub animation_mixer: NodeRef<AnimationMixer>,
    /// The skeleton to pose. If empty, it is the one under the character that has the most bones.
    /// In a model with a [RetargetModifier3D], either of its skeletons will do.
    #[export]
    #[var(set)]
    pub skeleton: NodeRef<Skeleton3D>,
    /// Says which bone is which, for a skeleton whose bones the addon guesses wrongly.
    /// **Found Bones** in the inspector shows the guesses. The map needs a
    /// [SkeletonProfileHumanoid], and you need fill in only the wrong bones. Assign it again after
    /// changing it. If empty, bones are found by their names and the skeleton's shape; see
    /// [method get_found_bones].
    #[export]
    #[var(set)]
    pub bone_map: Option<Gd<BoneMap>>,
    /// Who plays the clips: [constant PLAYBACK_AUTOMATIC], the default, or [constant PLAYBACK_MANUAL].
    #[export(enum = (Automatic = 0, Manual = 1))]
    #[var(get, set)]
    pub playback_mode: i32,
    /// How often the rider is posed: [constant DETAIL_FULL], the default, or [constant DETAIL_AUTOMATIC].
    #[export(enum = (Full = 0, Automatic = 1))]
    #[var(get, set)]
    pub pose_detail: i32,
    /// Stops the character's own [member animation_mixer] while the seated pose covers the whole body, and starts it again where it was. Its method tracks and signals wait meanwhile. Default off.
    #[export]
    #[var(set)]
    pub pause_own_animation: bool,

    pub preloaded: Preloaded,
    /// The id of the peer that may make requests for this rider. The server always may. At 0 it is
    /// the character's multiplayer authority. If your server owns every character, set this to the
    /// player's id on every peer.
    #[export_group(name = "Multiplayer")]
    #[export(range = (0.0, 2147483647.0, 1.0))]
    pub controlling_peer: i32,
    /// What moves the rider's time on: [constant CLOCK_PHYSICS], the default, or [constant CLOCK_MANUAL] for a game with rollback. Give it the same value on every peer.
    #[export(enum = (Physics = 0, Manual = 1))]
    #[var(get, set)]
    pub clock: i32,
    /// With [constant CLOCK_MANUAL], the whole ride in at most 64 bytes that mean the same on every peer. Writing it puts back the phase, seat, reservation, door, timing and collision, but not the actor's transform. Riders may be written in any order. It is not saved in scenes.
    #[var(get, set)]
    ride_state: PhantomVar<PackedByteArray>,
    /// Your game's own id for the player, such as an account's, to be set on the server. If the rider's peer leaves, its seat waits for [member MountableComponent.seat_hold_time], and a rider that is given the same key meanwhile is seated there by the end of the frame. It is never sent, and does nothing on a client.
    #[var(set)]
    pub player_key: GString,
    pub times_key_given: u32,

    pub base: Base<Node>,
}

enum_property!(
    RiderComponent.transition_style,
    get_transition_style,
    "RiderComponent.RiderStyle"
);
enum_property!(
    RiderComponent.approach_mode,
    get_approach_mode,
    "RiderComponent.RiderApproach"
);
enum_property!(
    RiderComponent.facing,
    get_facing,
    "RiderComponent.ActorFacing"
);
// The accessors of `ride_state` in `api` take `gd_self`, because binding the node would cost more than
// their work. `#[var(get, set)]` still wants Rust methods of those names, and the names that Godot knows.
impl RiderComponent {
    fn get_ride_state(&self) -> PackedByteArray {
        PackedByteArray::new()
    }

    fn set_ride_state(&mut self, _: PackedByteArray) {}
}

#[allow(non_upper_case_globals)]
trait RideStateAccessors {
    const get_ride_state: &str = "get_ride_state";
    const set_ride_state: &str = "set_ride_state";
}

impl<T> RideStateAccessors for T {}

enum_property!(RiderComponent.clock, get_clock, "RiderComponent.RiderClock");
enum_property!(
    RiderComponent.playback_mode,
    get_playback_mode,
    "RiderComponent.RiderPlayback"
);
enum_property!(
    RiderComponent.pose_detail,
    get_pose_detail,
    "RiderComponent.PoseDetail"
);

impl RiderComponent {
    pub const USUAL_APPROACH_SPEED: f64 = 2.0;

    pub fn rig_settings(&self, actor: &Gd<Node3D>) -> RigSettings {
        let front = self.model.get().unwrap_or_else(|| actor.clone());
        RigSettings {
            front: NodeRef::to(&front.upcast()),
            faces_plus_z: self.facing == Self::FACING_PLUS_Z,
            is_facing_assumed: false,
            bone_map: entries_of(self.bone_map.as_ref()),
            map_lacks_profile: lacks_profile(self.bone_map.as_ref()),
        }
    }
}
