//! The properties of `MountSeat3D`.

use godot::classes::Marker3D;
use godot::prelude::*;
use ride_and_wield_core::mount::LookLimits;
use ride_and_wield_core::mount::clip::Posture;

use super::animation_set::MountAnimationSet;
use super::entry_point::MountEntryPoint3D;
use super::posture::MountPosture;
use super::preloaded::Preloaded;
use crate::engine::enums::enum_property;
use crate::engine::node_ref::NodeRef;
use crate::engine::object_array::ObjectArray;
use crate::engine::signal_watch::SignalWatch;

/// That of a car's wheel, in metres.
pub const DEFAULT_WHEEL_RADIUS: f64 = 0.18;

/// A place where one rider sits or stands.
///
/// Put it anywhere under a node that has a [MountableComponent]. On an animal, put it under a
/// [BoneAttachment3D], so that it follows the back. The rider faces the marker's -Z axis.
///
/// In the inspector's **Pose** group, **Posture** chooses how a humanoid sits, and **Alignment**
/// says whether the marker is at the rider's feet or at its hips. **Limb Targets** put the hands
/// and the feet on a wheel, bars or pedals. A script can set the same things:
///
/// ```gdscript
/// extends Node3D
///
/// @onready var saddle: MountSeat3D = $Saddle
///
/// func _ready() -> void:
///     saddle.posture = MountSeat3D.POSTURE_STRADDLE
///     saddle.alignment = MountSeat3D.ALIGN_HIPS
///     saddle.left_foot_target = $LeftStirrup
///     saddle.right_foot_target = $RightStirrup
/// ```
///
/// Riders get in from either side. To choose the place yourself, or to open a door, add a
/// [MountEntryPoint3D] under the seat.
#[derive(GodotClass)]
#[class(init, tool, base = Marker3D)]
pub struct MountSeat3D {
    /// What the rider in this seat does: `Mount.Role.Driver`, `Mount.Role.Passenger`, or a name of
    /// your own. If empty, the seat gets a role when it is ready. A mount's first seat becomes the
    /// driver's, unless another seat has that role or the mount has a
    /// [member MountableComponent.linked_parent]. The others become passengers' seats.
    #[export]
    #[var(set)]
    pub role: StringName,
    /// When several free seats are in reach, a rider takes the one with the highest priority.
    #[export]
    pub priority: i32,
    /// While this is on, nobody can get into this seat or move over to it. Whoever is in it can
    /// still leave.
    #[export]
    #[var(set)]
    pub locked: bool,
    /// Lets another rider pull the occupant out and take the seat, with [member MountRequest.displace].
    #[export]
    pub allow_displace: bool,
    /// What a prompt calls the seat, such as "Drive" or "Gunner". The addon does not use it.
    #[export]
    pub display_name: GString,
    /// The places where riders get in and out. If the list is empty, the seat's [MountEntryPoint3D]
    /// children are used. If it has none of those either, riders get in from the left or the right,
    /// just outside the mount's collision shapes. The exception is a seat that another seat lists
    /// in its [member shuffle_targets]: without an entry point of its own, it is reached only
    /// through that seat.
    #[export]
    #[var(set)]
    pub entry_points: ObjectArray<MountEntryPoint3D>,
    /// The seats of the same mount that a rider can move over to without getting out, which is
    /// called a shuffle. Listing a seat once lets riders go both ways.
    #[export]
    #[var(set)]
    pub shuffle_targets: ObjectArray<MountSeat3D>,

    /// Which part of the rider is placed on the marker: the feet with [constant ALIGN_FEET], the
    /// default, or the hips with [constant ALIGN_HIPS].
    #[export_group(name = "Pose")]
    #[export(enum = (Feet = 0, Hips = 1))]
    #[var(get, set)]
    pub alignment: i32,
    /// The pose that a humanoid takes when it has no seated clip. Default [constant POSTURE_SIT].
    #[export(enum = (Sit = 0, Straddle = 1, Stand = 2, None = 3))]
    #[var(get, set)]
    pub posture: i32,
    /// A pose of your own, in place of [member posture].
    #[export]
    #[var(set)]
    pub custom_posture: Option<Gd<MountPosture>>,
    pub posture_watch: Option<Box<SignalWatch>>,
    // Its help is in `move_help.rs`.
    #[export(enum = (Automatic = 0, SitDown = 1, StepIn = 2, Climb = 3, LegOver = 4, Stirrup = 5, StepUp = 6))]
    #[var(get, rename = move)]
    pub chosen_move: i32,
    /// Clips that riders use in this seat, in place of the mount's and their own.
    #[export]
    #[var(set)]
    pub animation_set: Option<Gd<MountAnimationSet>>,
    /// Extra animation for whoever is in this seat, as a scene whose root is a [PoseLayer3D] or
    /// another [SkeletonModifier3D]. It is added to the rider's skeleton when the rider takes the
    /// seat. When the rider leaves the seat, it fades out and is freed.
    #[export]
    pub anim_layer: Option<Gd<PackedScene>>,
    /// Whether a seated rider puts its held item away, with [constant ITEMS_STOW], the default, or
    /// keeps it in hand, with [constant ITEMS_ALLOW]. The item is always put away while the rider
    /// gets in, changes seats or gets out.
    #[export(enum = (Stow = 0, Allow = 1))]
    #[var(get, set)]
    pub item_policy: i32,

    /// Where the rider's left wrist goes. The fingers point along its -Z, with the back of the hand towards its +Y. A hand that holds an item is left free.
    #[export_group(name = "Limb Targets")]
    #[export]
    #[var(set)]
    pub left_hand_target: NodeRef<Node3D>,
    /// Where the rider's right wrist goes. The fingers point along its -Z, with the back of the hand towards its +Y. A hand that holds an item is left free.
    #[export]
    #[var(set)]
    pub right_hand_target: NodeRef<Node3D>,
    /// Where the rider's left ankle goes. The toes point along its -Z, with the sole towards its -Y.
    #[export]
    #[var(set)]
    pub left_foot_target: NodeRef<Node3D>,
    /// Where the rider's right ankle goes. The toes point along its -Z, with the sole towards its -Y.
    #[export]
    #[var(set)]
    pub right_foot_target: NodeRef<Node3D>,
    /// How far the fingers close on a hand target, from 0 to 1. At 1 they make a fist round a handlebar. Default 0, which leaves them to the character's own animation.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub hand_grip: f64,
    /// A wheel whose rim the hands hold, in place of the hand targets. The rim lies in the node's XY plane, and its +Z faces the driver. Turn the node about its Z axis, and the hands go hand over hand. A hand that holds an item is left free.
    #[export]
    #[var(set)]
    pub steering_wheel: NodeRef<Node3D>,
    /// From the centre of [member steering_wheel] to the middle of its rim, in metres, whatever the node's scale. Default 0.18.
    #[export(range = (0.05, 1.0, 0.005, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = DEFAULT_WHEEL_RADIUS)]
    pub steering_wheel_radius: f64,

    /// How far the trunk and the head lag behind the seat as it speeds up, brakes, corners and bounces, from 0 to 1. Hands and feet stay on their targets. Default 0.
    #[export_group(name = "Body Motion")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub body_sway: f64,
    /// How far the trunk leans against the seat's tilt, as on a rearing horse, from 0 to 1. Default 0.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub keep_upright: f64,

    /// How far [method RiderComponent.clamp_look] lets the rider look to either side, in radians. PI is no limit.
    #[export_group(name = "Look Limits")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = LookLimits::NONE.yaw)]
    pub look_yaw_limit: f64,
    /// How far [method RiderComponent.clamp_look] lets the rider look up or down, in radians. PI / 2 is no limit.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = LookLimits::NONE.pitch)]
    pub look_pitch_limit: f64,

    pub preloaded: Preloaded,
    pub base: Base<Marker3D>,
}

enum_property!(
    MountSeat3D.alignment,
    get_alignment,
    "MountSeat3D.SeatAlignment"
);
enum_property!(MountSeat3D.posture, get_posture, "MountSeat3D.SeatPosture");
enum_property!(MountSeat3D.chosen_move, get_move, "MountSeat3D.SeatMove");
enum_property!(
    MountSeat3D.item_policy,
    get_item_policy,
    "MountSeat3D.SeatItemPolicy"
);

impl MountSeat3D {
    pub fn chosen_posture(&self) -> Option<Posture> {
        match (&self.custom_posture, self.posture) {
            (Some(custom), _) => Some(custom.bind().directions()),
            (None, Self::POSTURE_NONE) => None,
            (None, Self::POSTURE_STRADDLE) => Some(Posture::STRADDLE),
            (None, Self::POSTURE_STAND) => Some(Posture::STAND),
            (None, _) => Some(Posture::SIT),
        }
    }

    /// Whether the seat lays anything over its rider's seated pose.
    pub fn moves_body(&self) -> bool {
        (self.limb_targets().iter()).any(|(_, target)| target.is_alive())
            || self.steering_wheel.is_alive()
            || self.body_sway > 0.0
            || self.keep_upright > 0.0
    }

    /// With their properties' names, in the order of `Extremity::ALL`.
    pub fn limb_targets(&self) -> [(&'static str, NodeRef<Node3D>); 4] {
        [
            ("left_hand_target", self.left_hand_target),
            ("right_hand_target", self.right_hand_target),
            ("left_foot_target", self.left_foot_target),
            ("right_foot_target", self.right_foot_target),
        ]
    }

    pub fn look_limits(&self) -> LookLimits {
        LookLimits {
            yaw: self.look_yaw_limit,
            pitch: self.look_pitch_limit,
        }
    }
}
