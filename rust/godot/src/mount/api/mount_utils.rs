//! `MountUtils`: static functions for scripts that hold an actor and not its component.

use godot::prelude::*;
use ride_and_wield_core::mount::{Phase, World};

use crate::engine::node_ref::object_in;
use crate::engine::threads;
use crate::mount::control::saving;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::setup;
use crate::mount::state::lookup::{occupied_seat, phase, read, seat_role};
use crate::mount::state::registry;

/// Questions about any node, with no cast and no null check.
///
/// Each takes an actor or its component. For null, a freed node or one that is no rider, it gives the answer for someone on foot.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct MountUtils;

#[godot_api]
impl MountUtils {
    /// The actor's [method RiderComponent.get_phase].
    #[func]
    fn get_phase(actor: Variant) -> i32 {
        phase(object_in::<Node>(&actor).as_ref()) as i32
    }

    /// The actor's [method RiderComponent.is_seated].
    #[func]
    fn is_seated(actor: Variant) -> bool {
        phase(object_in::<Node>(&actor).as_ref()) == Phase::Seated
    }

    /// The actor's [method RiderComponent.is_driving].
    #[func]
    fn is_driving(actor: Variant) -> bool {
        read(object_in::<Node>(&actor).as_ref(), World::is_driving)
    }

    /// The actor's [method RiderComponent.get_seat_role].
    #[func]
    fn get_seat_role(actor: Variant) -> StringName {
        seat_role(object_in::<Node>(&actor).as_ref())
    }

    /// The actor's [method RiderComponent.get_occupied_seat].
    #[func]
    fn get_occupied_seat(actor: Variant) -> Option<Gd<MountSeat3D>> {
        occupied_seat(object_in::<Node>(&actor).as_ref())
    }

    /// Who sits where, the links and the locks under [param root], as JSON for [method load_state]. A transition is saved as the state that it was heading for. Empty, with a warning, if [param root] is not a node in the scene tree or the call is from another thread.
    #[func]
    fn save_state(root: Variant) -> GString {
        let text = saving::Root::new(object_in(&root)).map(|root| saving::save(&root));
        GString::from(
            &text
                .inspect_err(|problem| godot_warn!("MountUtils.save_state: {problem}"))
                .unwrap_or_default(),
        )
    }

    /// Puts back what [method save_state] wrote: riders are seated at once, in locked mounts too, and other riders under [param root] are put on foot. Returns the problems, and nothing on success; after the first 100, one more counts the rest. Text that cannot be read changes nothing; an entry whose node is gone is reported and the rest load. Server only.
    #[func]
    fn load_state(root: Variant, json: GString) -> PackedStringArray {
        let root = object_in::<Node>(&root);
        let root_id = root.as_ref().map(Gd::instance_id);
        let problems = saving::Root::new(root).map_or_else(
            |problem| {
                // A thread's caller may never look at what it returns.
                threads::may_use(root_id);
                vec![problem.to_owned()]
            },
            |root| saving::load(&root, &json.to_string()),
        );
        problems.iter().map(GString::from).collect()
    }

    /// The [RiderComponent] that serves this actor, or null.
    #[func]
    fn get_rider_component(actor: Variant) -> Option<Gd<RiderComponent>> {
        let node = object_in::<Node>(&actor)?;
        registry::rider_id(&node)
            .and_then(registry::rider_component)
            .or_else(|| setup::component_of(&node))
    }

    /// The [MountableComponent] that serves this actor, or null. For the mount that a rider is on, see [method RiderComponent.get_mountable].
    #[func]
    fn get_mountable(actor: Variant) -> Option<Gd<MountableComponent>> {
        let node = object_in::<Node>(&actor)?;
        registry::mount_id(&node)
            .and_then(registry::mountable)
            .or_else(|| setup::component_of(&node))
    }
}
