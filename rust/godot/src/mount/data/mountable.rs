//! The properties of `MountableComponent`.

use godot::prelude::*;

use super::animation_set::MountAnimationSet;
use super::preloaded::Preloaded;
use crate::engine::node_ref::NodeRef;

/// Makes a node something that riders can get into, such as a car, a horse or a bench.
///
/// Add it as a child of the vehicle, which can be any [Node3D] and is called its actor. Then press
/// **Add Seat** in the inspector, and move the new [MountSeat3D] to where the rider sits.
///
/// The addon does not drive the vehicle. The driver's script calls
/// [method RiderComponent.set_driver_input] with names of your choice, and the vehicle's script
/// reads them:
///
/// ```gdscript
/// extends VehicleBody3D
///
/// @onready var mountable: MountableComponent = $MountableComponent
///
/// func _physics_process(_delta: float) -> void:
///     # Both are 0 while nobody is driving.
///     engine_force = 3000.0 * mountable.get_driver_input(&"throttle")
///     steering = 0.5 * mountable.get_driver_input(&"steer")
/// ```
///
/// A method that takes a rider or a mount accepts either the actor or its component.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct MountableComponent {
    /// The vehicle, animal or piece of furniture that riders get into. If empty, it is this node's
    /// parent.
    #[export]
    #[var(set)]
    pub actor: NodeRef<Node3D>,
    /// Words that describe the mount, such as `Vehicle.Truck`. An animation set can choose its
    /// clips by them. Online, the server's tags are sent to every peer.
    #[export]
    #[var(set)]
    pub tags: PackedStringArray,
    /// While this is on, nobody can get in. Riders who are aboard can still change seats and leave.
    #[export]
    #[var(set)]
    pub locked: bool,
    /// Clips that riders use on this mount, in place of their own. A set on the seat is used
    /// instead, if there is one.
    #[export]
    #[var(set)]
    pub animation_set: Option<Gd<MountAnimationSet>>,
    /// Joins this mount to another, so that the two count as one vehicle. For a trailer, assign the
    /// truck or the truck's component. Assigning it does what [method link_to_mount] does.
    #[export]
    #[var(set)]
    pub linked_parent: NodeRef<Node>,

    /// Nobody can get in while the mount leans further than this from the rider's up, in radians.
    /// Use it for a motorcycle that has fallen or a car on its roof. The default, 0, is no limit.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    pub max_entry_tilt: f64,

    /// The speed above which getting in is refused, in metres per second, relative to the floor that the rider stands on. 0 is no limit.
    #[export_group(name = "Speed Limits")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    pub max_entry_speed: f64,
    /// The speed above which getting out is refused unless forced, in metres per second, relative to the floor of the exit spot. 0 is no limit.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    pub max_exit_speed: f64,

    /// Passes the actor's multiplayer authority to the driver's peer, on every peer, and takes it back when the driver leaves the seat. For vehicles that the driver's machine simulates.
    #[export_group(name = "Multiplayer")]
    #[export]
    #[var(set)]
    pub driver_gets_authority: bool,
    /// Makes a door that the server opens or closes with [method MountEntryPoint3D.set_door_open] or [method set_seat_door_open] do so on every peer, late joiners included. Only the server's value counts. Doors that riders use move on every peer anyway.
    #[export]
    #[var(set)]
    pub replicate_doors: bool,
    /// How long a seat stays reserved for a rider with a [member RiderComponent.player_key] whose peer has left, in seconds of real time. Only the server's value counts, and lowering it frees seats that have waited longer. Default 0.
    #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    pub seat_hold_time: f64,

    /// Your own rule for who may take a seat, as `func(rider: Node3D, seat: MountSeat3D) -> bool`.
    /// Return false to refuse. It is called before a rider gets in or changes seats, and by the
    /// `check_` methods. If the function's object has been freed, everyone is refused.
    #[var]
    #[init(val = Callable::invalid())]
    pub mount_filter: Callable,
    /// Your own `func() -> Vector3` that gives the mount's velocity, which the speed limits use and
    /// riders take with them as they get out. Without one, the addon reads the velocity of a body
    /// that this peer simulates. For any other mount it averages the motion of the last 0.25
    /// seconds, leaving out teleports.
    #[var]
    #[init(val = Callable::invalid())]
    pub velocity_provider: Callable,

    pub preloaded: Preloaded,
    /// Kept here so that a mount that is put away and brought back keeps its roles.
    pub was_linked_at_ready: Option<bool>,
    /// `linked_parent` names a link that was really made, and not only a wish.
    pub has_been_linked: bool,

    pub base: Base<Node>,
}
