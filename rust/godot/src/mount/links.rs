//! Coupling and uncoupling, and keeping the `linked_parent` property in step with it.

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, Refusal};

use super::MountableComponent;
use crate::node_ref::NodeRef;
use crate::report;
use crate::runtime::{events, registry, with};

/// Couples to the mount that `parent` names, or uncouples. Signals are left queued.
pub fn set_parent(
    component: &Gd<MountableComponent>,
    parent: Option<Gd<Node>>,
) -> Result<(), Refusal> {
    let mount = registry::mount_id(component).ok_or(Refusal::NotAMount)?;
    let parent_id = parent
        .as_ref()
        .map(|parent| registry::mount_id(parent).ok_or(Refusal::NotAMount))
        .transpose()?;
    with(|runtime| runtime.world.set_parent(mount, parent_id))?;
    component.clone().bind_mut().linked_parent = parent.into();
    Ok(())
}

/// Whether the mount is ready. Until then, `linked_parent` is only remembered.
pub fn is_live(component: &Gd<MountableComponent>) -> bool {
    let mount = registry::mount_id(component);
    with(|runtime| {
        mount
            .and_then(|mount| runtime.nodes.mounts.get(mount)?.may_imply_driver)
            .is_some()
    })
}

/// A script assigns `linked_parent` on a live mount.
pub fn assign(component: &Gd<MountableComponent>, parent: Option<Gd<Node>>) {
    if let Err(reason) = set_parent(component, parent.clone()) {
        report::warn(component, problem(reason, parent));
    }
    events::settle();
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
    apply_property(component)
        .inspect_err(|_| component.clone().bind_mut().linked_parent = NodeRef::default())
}

/// The mount has lost its parent. One that left the tree with it keeps the property, and links again on its return.
pub fn forget_parent(mount: MountId) {
    let is_unlinked = with(|runtime| runtime.world.parent(mount).is_none());
    if let Some(mut component) =
        registry::mountable(mount).filter(|component| is_unlinked && component.is_inside_tree())
    {
        component.bind_mut().linked_parent = NodeRef::default();
    }
}

fn problem(reason: Refusal, parent: Option<Gd<Node>>) -> String {
    let parent = parent
        .map(|parent| report::name_of(&parent))
        .unwrap_or_default();
    match reason {
        Refusal::Cycle => format!(
            "`linked_parent` is ignored: linking to {parent} would make a loop. Uncouple that mount first."
        ),
        _ => format!(
            "`linked_parent` is ignored: {parent} is not a mount inside the scene tree. Choose a node that has a MountableComponent."
        ),
    }
}
