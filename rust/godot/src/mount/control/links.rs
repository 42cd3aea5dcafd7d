//! Couples and uncouples mounts, for scripts and for the `linked_parent` property.

use godot::prelude::*;
use ride_and_wield_core::mount::Refusal;

use super::authority;
use super::command::command;
use crate::engine::node_ref::NodeRef;
use crate::engine::report;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

/// Couples to the mount that `parent` names, or uncouples.
fn set_parent(component: &Gd<MountableComponent>, parent: Option<Gd<Node>>) -> Result<(), Refusal> {
    let mount = registry::mount_id(component).ok_or(Refusal::NotAMount)?;
    let parent_id = parent
        .as_ref()
        .map(|parent| registry::mount_id(parent).ok_or(Refusal::NotAMount))
        .transpose()?;
    change_world(|world| world.set_parent(mount, parent_id))?;
    component.clone().bind_mut().linked_parent = parent.into();
    Ok(())
}

/// As [`set_parent`], for a script: on a client it is refused.
pub fn request_parent(
    component: &Gd<MountableComponent>,
    parent: Option<Gd<Node>>,
) -> Result<(), Refusal> {
    let mount = registry::mount_id(component).ok_or(Refusal::NotAMount)?;
    authority::require_server(registry::mount_actor(mount)).map_err(|refused| refused.reason)?;
    set_parent(component, parent)
}

/// Whether the mount is ready. Until then, `linked_parent` is only remembered.
pub fn is_live(component: &Gd<MountableComponent>) -> bool {
    registry::mount_id(component).is_some_and(|mount| read_world(|world| world.is_ready(mount)))
}

/// A script assigns `linked_parent` on a live mount.
pub fn assign(component: &Gd<MountableComponent>, parent: Option<Gd<Node>>) {
    command(|| {
        if let Err(reason) = request_parent(component, parent.clone()) {
            report::warn(component, problem(reason, parent));
        }
    });
}

/// Makes the link that the property asks for.
pub fn apply_property(component: &Gd<MountableComponent>) -> Result<(), String> {
    let Some(parent) = component.bind().linked_parent.get() else {
        return Ok(());
    };
    set_parent(component, Some(parent.clone())).map_err(|reason| problem(reason, Some(parent)))
}

/// The last try, after which the property must not claim a link that does not exist.
pub fn apply_property_or_clear(component: &Gd<MountableComponent>) -> Result<(), String> {
    apply_property(component).or_else(|problem| {
        component.clone().bind_mut().linked_parent = NodeRef::default();
        // A parent that went while this mount was put away is no fault in the set-up.
        if component.bind().has_been_linked {
            Ok(())
        } else {
            Err(problem)
        }
    })
}

fn problem(reason: Refusal, parent: Option<Gd<Node>>) -> String {
    let parent = parent
        .map(|parent| report::name_of(&parent))
        .unwrap_or_default();
    match reason {
        Refusal::NotAuthority => "`linked_parent` is ignored: only the server may link mounts. Set it there, and it reaches every peer.".into(),
        Refusal::Cycle => format!(
            "`linked_parent` is ignored: linking to {parent} would make a loop. Uncouple that mount first."
        ),
        _ => format!(
            "`linked_parent` is ignored: {parent} is not a mount inside the scene tree. Choose a node that has a MountableComponent."
        ),
    }
}
