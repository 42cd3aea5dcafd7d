//! Reads a scene's set-up from its nodes alone, so that it works in the editor too.

use godot::classes::Skeleton3D;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use crate::engine::convert::ToEngine;
use crate::engine::node_ref::{NodeRef, ancestors, descendants};
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::pose::body::Body;
use crate::pose::rig;
use crate::pose::rig_settings::RigSettings;

pub const NO_ACTOR: &str =
    "It has no actor, so it does nothing. Make it a child of a Node3D, or set `actor`.";
pub const SECOND_COMPONENT: &str = "Its actor already has a component of this class, so this one does nothing. Remove it, or set `actor` to another node.";
pub const MODEL_ELSEWHERE: &str = "`model` is ignored, since it is not beneath the actor. Choose the child that your controller turns.";
pub const BAD_SLIDE_DURATION: &str =
    "`slide_duration` is not a positive number, so slides end at once. Set it above 0 seconds.";
pub const BAD_SLIDE_HEIGHT: &str =
    "`slide_arc_height` is not finite, so the slide is straight. Set it to a height in metres.";
pub const BAD_STYLE: &str = "`transition_style` is not a `STYLE_` constant, so the rider slides. Set it to STYLE_SLIDE or STYLE_NATURAL.";
pub const BAD_MOVE_TIME_SCALE: &str = "`move_time_scale` is not between 0.01 and 100, so moves take their usual time. Set it within that range.";
pub const BAD_APPROACH_MODE: &str = "`approach_mode` is not an `APPROACH_` constant, so the addon walks the rider. Set it to APPROACH_AUTOMATIC or APPROACH_MANUAL.";
pub const BAD_APPROACH_SPEED: &str = "`approach_speed` is not between 0.1 and 100, so the rider walks at 2 m/s. Set it within that range.";
pub const BAD_REACH: &str =
    "`reach` is negative or not a number, so nothing is in reach. Set it to a distance in metres.";
pub const NO_MOUNT: &str = "This seat belongs to no mount, so nobody can sit in it. Put it under a node that has a MountableComponent.";

pub const BARE_ROLE: &str = "`role` is a role of your own that only looks like a built-in one. Write `Mount.Role.Driver` or `Mount.Role.Passenger` in full.";

pub fn has_bare_role(seat: &Gd<MountSeat3D>) -> bool {
    let role = seat.bind().role.to_string();
    ["driver", "passenger"]
        .iter()
        .any(|bare| role.trim().eq_ignore_ascii_case(bare))
}

/// A node that serves an actor.
pub trait Component: Inherits<Node> + Bounds<Declarer = bounds::DeclUser> {
    fn chosen_actor(&self) -> NodeRef<Node3D>;
}

impl Component for RiderComponent {
    fn chosen_actor(&self) -> NodeRef<Node3D> {
        self.actor
    }
}

impl Component for MountableComponent {
    fn chosen_actor(&self) -> NodeRef<Node3D> {
        self.actor
    }
}

pub fn actor_of<T: Component>(component: &Gd<T>) -> Option<Gd<Node3D>> {
    let chosen = component.bind().chosen_actor();
    chosen
        .get()
        .or_else(|| component.upcast_ref::<Node>().get_parent()?.try_cast().ok())
}

/// The node itself, or the component beneath it whose actor it is.
pub fn component_of<T: Component>(node: &Gd<Node>) -> Option<Gd<T>> {
    let serves = |component: &Gd<T>| {
        actor_of(component).is_some_and(|actor| actor.instance_id() == node.instance_id())
    };
    node.clone()
        .try_cast()
        .ok()
        .or_else(|| descendants::<T>(node).find(serves))
}

/// The mount whose actor is nearest above the node.
pub fn mountable_around(node: Gd<Node>) -> Option<Gd<MountableComponent>> {
    ancestors(node)
        .filter(|node| node.is_class("Node3D"))
        .find_map(|node| component_of(&node))
}

pub fn seats_of(mountable: &Gd<MountableComponent>) -> Vec<Gd<MountSeat3D>> {
    let beneath = actor_of(mountable)
        .into_iter()
        .flat_map(|actor| descendants::<MountSeat3D>(actor.upcast_ref()));
    beneath
        .filter(|seat| mountable_around(seat.clone().upcast()).as_ref() == Some(mountable))
        .collect()
}

/// The `FACING_` constant that agrees with the humanoid under `turned`, if it faces along Z.
pub fn rig_facing(
    turned: &Gd<Node3D>,
    skeleton: Option<Gd<Skeleton3D>>,
    settings: &RigSettings,
) -> Option<i32> {
    let skeleton = Body::find(&turned.clone().upcast(), skeleton, None)
        .skeleton
        .in_tree()?;
    let rig = rig::read(&skeleton, settings);
    let ahead = skeleton.get_global_basis() * rig.hips.and(rig.axes)?.forward.to_engine();
    let back = turned
        .is_inside_tree()
        .then(|| turned.get_global_basis().col_c())?;
    let agreement = ahead.try_normalized()?.dot(back.try_normalized()?);
    (agreement.abs() > 0.9).then_some(i32::from(agreement > 0.0))
}
