//! The entry point node.

use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;
use crate::mount::control::lifecycle::{self, defer_signals};
use crate::mount::query::{nearest, setup};
use crate::mount::ride::doors;
use crate::mount::state::{registry, with};

/// Where a rider's feet stand to get into a seat or out of it, facing the marker's -Z.
///
/// Make it a child of a [MountSeat3D], or list it in [member MountSeat3D.entry_points]. It can also swing or slide a door with no script.
#[derive(GodotClass)]
#[class(init, tool, base = Marker3D)]
pub struct MountEntryPoint3D {
    /// The side that clips are chosen for. Empty: `Mount.Entry.Left`, `.Right`, `.Front` or `.Rear`, from where it lies relative to the seat.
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

    base: Base<Marker3D>,
}

#[godot_api]
impl MountEntryPoint3D {
    /// The door started to open or to close.
    #[signal]
    fn door_changed(open: bool);

    /// Opens or closes the door. One that you open stays open when riders pass through it.
    #[func(gd_self)]
    fn set_door_open(this: Gd<Self>, open: bool) {
        match registry::door_id(&this) {
            Some(door) => doors::set_open(door, open, this.upcast()),
            None => crate::engine::report::warn_once(
                &this,
                "`set_door_open` does nothing outside the running scene tree. Call it from `_ready` or later.",
            ),
        }
    }

    /// Whether the door is open or opening.
    #[func(gd_self)]
    fn is_door_open(this: Gd<Self>) -> bool {
        registry::door_id(&this)
            .is_some_and(|door| with(|runtime| runtime.world.is_door_open(door)))
    }
}

#[godot_api]
impl IMarker3D for MountEntryPoint3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let work: fn(&Gd<Self>) = match what {
            Node3DNotification::ENTER_TREE => lifecycle::entry_entered,
            Node3DNotification::EXIT_TREE => |this| lifecycle::left_tree(this.instance_id()),
            Node3DNotification::PREDELETE => |this| lifecycle::remove(this.instance_id()),
            Node3DNotification::TRANSFORM_CHANGED => {
                |this| nearest::report_move(this.clone().upcast())
            }
            _ => return,
        };
        defer_signals(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        setup::entry_warnings(&this)
    }
}
