//! The properties of `MountEntryPoint3D`.

use godot::classes::Marker3D;
use godot::prelude::*;

use crate::engine::enums::enum_property;
use crate::engine::node_ref::NodeRef;
use crate::engine::object_array::ObjectArray;

/// The place where a rider stands to get into a seat, or after getting out.
///
/// Make it a child of a [MountSeat3D], or add it to the seat's **Entry Points**. Put it on the
/// ground, with its -Z axis pointing the way that the rider faces.
///
/// It can also open and close a door. In the inspector's **Door** group, assign the node that turns
/// to **Door**, and say how far it turns in **Door Open Rotation**. From a script:
///
/// ```gdscript
/// extends Node3D
///
/// @onready var entry: MountEntryPoint3D = $Seat/Entry
///
/// func _ready() -> void:
///     entry.door = $LeftDoorHinge
///     entry.door_open_rotation = Vector3(0.0, deg_to_rad(-65.0), 0.0)
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Marker3D)]
pub struct MountEntryPoint3D {
    /// The side of the mount that this is, by which an animation set chooses its clip. If empty, it
    /// is `Mount.Entry.Left`, `.Right`, `.Front` or `.Rear`, according to where the marker lies
    /// from the seat.
    #[export]
    pub entry_tag: StringName,
    /// Whether riders get in here.
    #[export]
    #[init(val = true)]
    pub can_enter: bool,
    /// Whether riders get out here.
    #[export]
    #[init(val = true)]
    pub can_exit: bool,

    /// The node that moves when the door opens. Put its origin on the hinge.
    #[export_group(name = "Door")]
    #[export]
    pub door: NodeRef<Node3D>,
    /// How far [member door] turns from its closed pose, as Euler angles in radians about its own axes.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    pub door_open_rotation: Vector3,
    /// How far [member door] slides from its closed pose, in metres along its own axes.
    #[export(range = (-3.0, 3.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub door_open_offset: Vector3,
    /// Seconds that [member door] takes to open or close. 0 moves it at once.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.25)]
    pub door_swing_time: f64,

    // Its help is in `move_help.rs`.
    #[export_group(name = "Move")]
    #[export(enum = (Automatic = 0, SitDown = 1, StepIn = 2, Climb = 3, LegOver = 4, Stirrup = 5, StepUp = 6))]
    #[var(get, rename = move)]
    pub chosen_move: i32,
    /// Where a wrist goes to open the door or to climb. Make it a child of [member door], and the hand follows it as the door swings. If empty, the move finds holds of its own.
    #[export]
    pub handle: NodeRef<Node3D>,
    /// The top of a sill, a rung or a stirrup that a foot stands on, up to 1.5 m above the entry point. If empty, the move finds footholds of its own.
    #[export]
    pub step: NodeRef<Node3D>,
    /// Places on the floor that a move walks or climbs through in order, from the door to the seat: an aisle or a ladder. The last one is beside the seat.
    #[export]
    #[var(set)]
    pub waypoints: ObjectArray<Node3D>,

    pub base: Base<Marker3D>,
}

enum_property!(
    MountEntryPoint3D.chosen_move,
    get_move,
    "MountSeat3D.SeatMove"
);
