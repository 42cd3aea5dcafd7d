//! `DismountRequest`: the options of a request to get out.

use godot::prelude::*;

use super::entry_point::MountEntryPoint3D;
use crate::engine::node_ref::NodeRef;

/// The options of [method RiderComponent.request_dismount_with_options].
///
/// The addon never changes a request, so one can be kept and used again.
#[derive(GodotClass, Clone)]
#[class(init, base = RefCounted)]
pub struct DismountRequest {
    /// The one door that will do: an entry point of any seat of the rider's mount. Unset, the first exit that has room is used.
    #[var]
    pub entry_point: NodeRef<MountEntryPoint3D>,
    /// Tags that the choice of the get-out clip sees, beside the rider's and the mount's.
    #[var]
    pub tags: PackedStringArray,
    /// Dives out at once, whatever [member MountableComponent.max_exit_speed] is and whoever is at the door, and keeps the mount's velocity. It plays a `Mount.Phase.Bail` clip, or else a move.
    #[var]
    pub bail: bool,
}
