//! The entry point node.

use godot::builtin::AnyArray;
use godot::classes::IMarker3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::warnings;
use crate::engine::object_array::ObjectArray;
use crate::engine::report;
use crate::mount::control::command::defer_signals;
use crate::mount::control::{door_commands, lifecycle, removal};
use crate::mount::data;
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::query::nearest;
use crate::mount::state::world::read_world;
use crate::mount::state::{absent, registry};

#[godot_api(no_typed_signals)]
impl data::entry_point::MountEntryPoint3D {
    /// The door started to open or to close.
    #[signal]
    fn door_changed(open: bool);

    /// Sets [member waypoints].
    #[func]
    pub fn set_waypoints(&mut self, waypoints: AnyArray) {
        self.waypoints = ObjectArray::assigned(&waypoints, &self.to_gd(), "waypoints");
    }

    /// Opens or closes the door. One that you open stays open when riders pass through it.
    #[func(gd_self)]
    fn set_door_open(this: Gd<Self>, open: bool) {
        match registry::door_id(&this) {
            Some(door) => door_commands::set_open(door, open, this.upcast()),
            None => report::warn_once(
                &this,
                "`set_door_open` does nothing outside the running scene tree. Call it from `_ready` or later.",
            ),
        }
    }

    /// Whether the door is open or opening.
    #[func(gd_self)]
    fn is_door_open(this: Gd<Self>) -> bool {
        registry::door_id(&this).is_some_and(|door| read_world(|world| world.is_door_open(door)))
    }
}

#[godot_api]
impl IMarker3D for MountEntryPoint3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let work: fn(&Gd<Self>) = match what {
            Node3DNotification::ENTER_TREE => lifecycle::entry_entered,
            Node3DNotification::EXIT_TREE => |this| absent::add(this.instance_id()),
            Node3DNotification::PREDELETE => |this| removal::remove(this.instance_id()),
            Node3DNotification::TRANSFORM_CHANGED => {
                |this| nearest::report_move(this.clone().upcast())
            }
            _ => return,
        };
        defer_signals(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        warnings::entry_warnings(&this)
    }
}
