//! Keeps the `linked_parent` property in step with the link.

use godot::prelude::*;
use ride_and_wield_core::mount::MountId;

use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Makes the property tell the mount's parent. A mount that has left the tree along with its parent
/// keeps the property, and links again on its return.
pub fn mirror(mount: MountId) {
    if let Some(mut component) = registry::mountable(mount) {
        component.bind_mut().has_been_linked = true;
    }
    let Some(mut component) =
        registry::mountable(mount).filter(|component| component.is_inside_tree())
    else {
        return;
    };
    let parent = read_world(|world| world.parent(mount));
    let named = component.bind().linked_parent.get();
    if parent.is_none() || named.and_then(|named| registry::mount_id(&named)) != parent {
        component.bind_mut().linked_parent = parent
            .and_then(registry::mount_actor)
            .map(Gd::upcast)
            .into();
    }
}
