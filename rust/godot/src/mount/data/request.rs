//! `MountRequest`: the options of a request to get in.

use godot::prelude::*;

use super::entry_point::MountEntryPoint3D;
use super::seat::MountSeat3D;
use crate::engine::node_ref::NodeRef;
use crate::engine::tags;

/// Says which seat a rider wants, and how it should get there.
///
/// Pass it to [method RiderComponent.request_mount_with_options] when the best free seat will not do:
///
/// ```gdscript
/// extends Node3D
///
/// @onready var rider: RiderComponent = $RiderComponent
///
/// func ride_along(car: Node3D) -> void:
///     var request := MountRequest.new()
///     request.mount = car
///     request.role = &"Mount.Role.Passenger"
///     rider.request_mount_with_options(request)
/// ```
///
/// The addon never changes a request, so you can keep one and use it again.
#[derive(GodotClass, Clone)]
#[class(init, base = RefCounted)]
pub struct MountRequest {
    /// The mount: its actor or its [MountableComponent]. May be left unset when [member seat] is set.
    #[var]
    pub mount: NodeRef<Node>,
    /// The one seat that will do. Unset, the best free seat is chosen.
    #[var]
    pub seat: NodeRef<MountSeat3D>,
    /// The one entry point that will do. Unset, the nearest usable one is chosen.
    #[var]
    pub entry_point: NodeRef<MountEntryPoint3D>,
    /// Only seats with this role, or one beneath it, will do. Empty allows any.
    #[var]
    pub role: StringName,
    /// Tags that the choice of the get-in clip sees, beside the rider's and the mount's.
    #[var]
    pub tags: PackedStringArray,
    /// When the named mount has no seat for the rider, tries those linked to it, root first.
    #[var]
    pub allow_linked_mounts: bool,
    /// When the wanted seat's own entries are blocked or out of reach, gets in by a free seat connected to it and then shuffles across.
    #[var]
    pub allow_shuffle: bool,
    /// Makes the rider walk to the entry point first, from any distance and whatever [member RiderComponent.reach] is. The seat is reserved meanwhile. See [constant RiderComponent.PHASE_APPROACHING].
    #[var]
    pub approach: bool,
    /// Seats the rider at once, from any distance and at any speed: for spawning and cutscenes. Locks and the mount's filter still apply. Server only.
    #[var]
    pub instant: bool,
    /// Also takes an occupied seat whose [member MountSeat3D.allow_displace] is on. The rider pulls the occupant out, who ends on foot with [constant RiderComponent.CAUSE_DISPLACED], and then gets in.
    #[var]
    pub displace: bool,
}

#[godot_api]
impl MountRequest {
    /// Adds a tag to [member tags], unless it is there.
    #[func]
    fn add_tag(&mut self, tag: StringName) {
        self.tags = tags::with(&self.tags, &tag);
    }

    /// Removes exactly this tag from [member tags].
    #[func]
    fn remove_tag(&mut self, tag: StringName) {
        self.tags = tags::without(&self.tags, &tag);
    }

    /// Whether [member tags] holds this tag or one beneath it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        tags::has(&self.tags, &tag)
    }
}
