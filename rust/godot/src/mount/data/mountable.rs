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
    /// The node that this component serves. Unset: its parent.
    #[export]
    #[var(set)]
    pub actor: NodeRef<Node3D>,
    /// Tags that the choice of clips sees, such as `Vehicle.Truck`. The server's reach every peer.
    #[export]
    #[var(set)]
    pub tags: PackedStringArray,
    /// Refuses getting in. Those aboard can still change seats and leave.
    #[export]
    #[var(set)]
    pub locked: bool,
    /// Clips for this mount, in place of the rider's own. A seat's set overrides it.
    #[export]
    #[var(set)]
    pub animation_set: Option<Gd<MountAnimationSet>>,
    /// The mount that this one is part of, as an actor or a component: the truck of a trailer. Assigning it does what [method link_to_mount] does.
    #[export]
    #[var(set)]
    pub linked_parent: NodeRef<Node>,

    /// How far the mount may lean from the rider's up before getting in is refused, in radians: for a motorcycle that has fallen or a car on its roof. 0, the default, is no limit.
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

    /// Your veto: `func(rider: Node3D, seat: MountSeat3D) -> bool`, asked before a get-in or a shuffle and by checks. Return false to refuse. One whose object was freed refuses everyone.
    #[var]
    #[init(val = Callable::invalid())]
    pub mount_filter: Callable,
    /// `func() -> Vector3`: the mount's velocity, for speed limits and riders who get out. Unset: the locally simulated body's velocity, or else an average over 0.25 seconds that leaves out teleports.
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
