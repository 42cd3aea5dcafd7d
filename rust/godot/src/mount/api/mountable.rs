//! The mount's component.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, RiderId, World};

use crate::engine::node_ref::{NodeRef, object_in};
use crate::engine::{report, tags};
use crate::mount::MountSeat3D;
use crate::mount::animation::soft_load::Preloaded;
use crate::mount::control::lifecycle::{self, defer_signals};
use crate::mount::control::{commands, driver_input, flush, links};
use crate::mount::data::animation_set::{self, MountAnimationSet};
use crate::mount::query::{entry_points, setup, velocity};
use crate::mount::ride::doors;
use crate::mount::state::{registry, with};
use crate::net;

/// Makes its actor something that riders can get into: a car, a horse, a bench.
///
/// Add it as a child of any [Node3D], with at least one [MountSeat3D] beneath the same node. Methods that take a rider or a mount accept the actor or its component.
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

    /// The speed above which getting in is refused, in metres per second. 0 is no limit.
    #[export_group(name = "Speed Limits")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    pub max_entry_speed: f64,
    /// The speed above which getting out is refused unless forced, in metres per second. 0 is no limit.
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
    /// `func() -> Vector3`: the mount's velocity, for speed limits and riders who get out. Unset: the locally simulated body's velocity, or else an average over 0.25 seconds.
    #[var]
    #[init(val = Callable::invalid())]
    pub velocity_provider: Callable,

    pub preloaded: Preloaded,
    /// Kept here so that a mount that is put away and brought back keeps its roles.
    pub was_linked_at_ready: Option<bool>,
    /// `linked_parent` names a link that was really made, and not only a wish.
    pub has_been_linked: bool,

    base: Base<Node>,
}

#[godot_api]
impl MountableComponent {
    /// A rider took a seat: at Attach, on a shuffle too.
    #[signal]
    fn rider_entered(rider: Option<Gd<Node3D>>, seat: Option<Gd<MountSeat3D>>);
    /// A rider left a seat: at Detach, or at the Attach of a shuffle. An argument is null if that node was freed.
    #[signal]
    fn rider_exited(rider: Option<Gd<Node3D>>, seat: Option<Gd<MountSeat3D>>);
    /// Someone else is driving now, or nobody (null).
    #[signal]
    fn driver_changed(driver: Option<Gd<Node3D>>);
    /// A seat's door started to open or to close.
    #[signal]
    fn seat_door_changed(seat: Option<Gd<MountSeat3D>>, open: bool);
    /// An event of a rider's transition: a built-in one (see [MountTags]) or your own.
    #[signal]
    fn mount_event(rider: Option<Gd<Node3D>>, tag: StringName);
    /// This mount was coupled to [param parent], or uncoupled (null).
    #[signal]
    fn link_changed(parent: Option<Gd<MountableComponent>>);

    /// Sets [member actor]. Anyone aboard is put out.
    #[func]
    fn set_actor(&mut self, actor: Option<Gd<Node3D>>) {
        self.actor = actor.into();
        crate::engine::actor::record_choice(self.base().instance_id(), self.actor.id());
        defer_signals(self, |this| {
            if this.is_inside_tree() {
                lifecycle::mount_entered(this);
                lifecycle::mount_ready(this);
            }
        });
    }

    /// Sets [member animation_set].
    #[func]
    fn set_animation_set(&mut self, animation_set: Option<Gd<MountAnimationSet>>) {
        self.animation_set = animation_set;
        self.preload_clips();
        self.pose_riders_again();
    }

    /// Sets [member locked].
    #[func]
    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        defer_signals(self, lifecycle::setting_changed);
    }

    /// Sets [member driver_gets_authority].
    #[func]
    fn set_driver_gets_authority(&mut self, enabled: bool) {
        self.driver_gets_authority = enabled;
        defer_signals(self, |this| {
            registry::mount_id(this)
                .into_iter()
                .for_each(net::driver_changed)
        });
    }

    /// Sets [member linked_parent].
    #[func]
    fn set_linked_parent(&mut self, parent: Option<Gd<Node>>) {
        if links::is_live(&self.to_gd()) {
            defer_signals(self, |this| links::assign(this, parent));
        } else {
            self.linked_parent = parent.into();
        }
    }

    /// Sets [member max_entry_speed].
    #[func]
    fn set_max_entry_speed(&mut self, speed: f64) {
        self.max_entry_speed = speed;
        defer_signals(self, |this| {
            registry::mount_id(this)
                .into_iter()
                .for_each(velocity::watch_if_limited)
        });
    }

    /// Sets [member tags].
    #[func]
    pub fn set_tags(&mut self, tags: PackedStringArray) {
        if self.tags != tags {
            self.tags = tags;
            defer_signals(self, lifecycle::setting_changed);
            self.pose_riders_again();
        }
    }

    /// Adds a tag to [member tags], unless it is there.
    #[func]
    fn add_tag(&mut self, tag: StringName) {
        self.set_tags(tags::with(&self.tags, &tag));
    }

    /// Removes exactly this tag from [member tags].
    #[func]
    fn remove_tag(&mut self, tag: StringName) {
        self.set_tags(tags::without(&self.tags, &tag));
    }

    /// Whether [member tags] holds this tag or one beneath it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        tags::has(&self.tags, &tag)
    }

    /// The mount's seats, in the tree order that they had when each was added.
    #[func(gd_self)]
    fn get_seats(this: Gd<Self>) -> Array<Gd<MountSeat3D>> {
        match registry::mount_id(&this) {
            Some(mount) => registry::seats_of(mount)
                .into_iter()
                .map(|(_, seat)| seat)
                .collect(),
            None => setup::seats_of(&this).into_iter().collect(),
        }
    }

    /// The actors that occupy a seat, in seat order.
    #[func(gd_self)]
    fn get_riders(this: Gd<Self>) -> Array<Gd<Node3D>> {
        actors(read(&this, |world, mount| world.occupants(mount).collect()))
    }

    /// The actor that is seated in a driver's seat, or null. With several, the first in seat order.
    #[func(gd_self)]
    fn get_driver(this: Gd<Self>) -> Option<Gd<Node3D>> {
        registry::rider_actor(read(&this, World::driver)?)
    }

    /// The value that the driver last gave to [method RiderComponent.set_driver_input]. 0 whenever nobody is driving.
    #[func(gd_self)]
    fn get_driver_input(this: Gd<Self>, name: StringName) -> f64 {
        registry::mount_id(&this).map_or(0.0, |mount| driver_input::get(mount, name))
    }

    /// Puts a rider out at once, in any phase: at the best exit, or else at the seat. False if it is not on this mount. Server only.
    #[func(gd_self)]
    fn eject_rider(this: Gd<Self>, rider: Variant) -> bool {
        let rider = object_in::<Node>(&rider).and_then(|rider| registry::rider_id(&rider));
        rider
            .zip(registry::mount_id(&this))
            .is_some_and(|(rider, mount)| commands::eject(&[mount], Some(rider)) > 0)
    }

    /// Ejects everyone, those who are still getting in too. Returns how many that was. Server only.
    #[func(gd_self)]
    fn eject_all_riders(this: Gd<Self>) -> i64 {
        commands::eject(registry::mount_id(&this).as_slice(), None) as i64
    }

    /// Opens or closes a seat's door: that of the entry last used, or else the first.
    #[func(gd_self)]
    fn set_seat_door_open(this: Gd<Self>, seat: Variant, open: bool) {
        match seat_door(&this, &seat) {
            Some((door, seat)) => doors::set_open(door, open, seat.upcast()),
            None => report::warn(
                &this,
                "`set_seat_door_open` needs a MountSeat3D of this mount, inside the scene tree. Pass one of `get_seats()`.",
            ),
        }
    }

    /// Whether a seat's door is open: that of the entry last used, or else the first.
    #[func(gd_self)]
    fn is_seat_door_open(this: Gd<Self>, seat: Variant) -> bool {
        seat_door(&this, &seat)
            .is_some_and(|(door, _)| with(|runtime| runtime.world.is_door_open(door)))
    }

    /// Makes this mount part of [param parent]'s vehicle. Nothing moves: joining the bodies is up to you. False, with nothing changed, if [param parent] is not a mount or the link would make a loop. Server only.
    #[func(gd_self)]
    fn link_to_mount(this: Gd<Self>, parent: Variant) -> bool {
        let is_linked = object_in::<Node>(&parent)
            .is_some_and(|parent| links::request_parent(&this, Some(parent)).is_ok());
        flush::settle();
        is_linked
    }

    /// Uncouples this mount from its parent. Those linked to it stay linked to it. False if it had no parent. Server only.
    #[func(gd_self)]
    fn unlink_from_mount(this: Gd<Self>) -> bool {
        let is_unlinked =
            read(&this, World::parent).is_some() && links::request_parent(&this, None).is_ok();
        flush::settle();
        is_unlinked
    }

    /// The mount that leads the vehicle: this one when it has no parent.
    #[func(gd_self)]
    fn get_linked_root(this: Gd<Self>) -> Option<Gd<Self>> {
        read(&this, |world, mount| Some(world.linked_root(mount)))
            .and_then(registry::mountable)
            .or(Some(this))
    }

    /// The whole vehicle: the root first, then outwards by depth.
    #[func(gd_self)]
    fn get_linked_mountables(
        this: Gd<Self>,
        #[opt(default = true)] include_self: bool,
    ) -> Array<Gd<Self>> {
        let mut set: Vec<_> = read(&this, World::linked_set)
            .into_iter()
            .filter_map(registry::mountable)
            .collect();
        if set.is_empty() {
            set.push(this.clone());
        }
        set.into_iter()
            .filter(|other| include_self || *other != this)
            .collect()
    }

    /// Whether both mounts are parts of one vehicle, from either end.
    #[func(gd_self)]
    fn is_linked_to(this: Gd<Self>, other: Variant) -> bool {
        let other = object_in::<Node>(&other).and_then(|other| registry::mount_id(&other));
        other.is_some_and(|other| {
            read(&this, |world, mount| {
                world.linked_root(mount) == world.linked_root(other)
            })
        })
    }

    /// The first driver in the whole vehicle, from the root outwards, or null.
    #[func(gd_self)]
    fn get_linked_driver(this: Gd<Self>) -> Option<Gd<Node3D>> {
        registry::rider_actor(read(&this, World::linked_driver)?)
    }

    /// The actors that occupy a seat anywhere in the vehicle, from the root outwards.
    #[func(gd_self)]
    fn get_linked_riders(this: Gd<Self>) -> Array<Gd<Node3D>> {
        actors(read(&this, |world, mount| {
            world
                .linked_set(mount)
                .into_iter()
                .flat_map(|mount| world.occupants(mount))
                .collect()
        }))
    }

    /// Ejects everyone from the whole vehicle. Returns how many that was. Server only.
    #[func(gd_self)]
    fn eject_all_riders_in_linked_set(this: Gd<Self>) -> i64 {
        commands::eject(&read(&this, World::linked_set), None) as i64
    }
}

#[godot_api]
impl INode for MountableComponent {
    // Notifications, not virtual methods: a script that extends the class would hide those.
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.preload_clips();
        }
        let work: fn(&Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => lifecycle::mount_entered,
            NodeNotification::POST_ENTER_TREE => lifecycle::mount_ready,
            NodeNotification::PATH_RENAMED => lifecycle::path_changed,
            NodeNotification::EXIT_TREE => |this| lifecycle::left_tree(this.instance_id()),
            NodeNotification::PREDELETE => |this| lifecycle::remove(this.instance_id()),
            _ => return,
        };
        defer_signals(self, work);
    }

    // A setter keeps the node borrowed, so it cannot emit. This way `link_changed` comes at once.
    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        let is_link = property == "linked_parent" && links::is_live(&this);
        if is_link {
            links::assign(&this, object_in(&value));
        }
        is_link
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let mut warnings = setup::mount_warnings(&this);
        warnings.extend(animation_set::warnings(
            this.bind().animation_set.as_ref(),
            None,
        ));
        warnings
    }
}

impl setup::Component for MountableComponent {
    fn chosen_actor(&self) -> NodeRef<Node3D> {
        self.actor
    }
}

fn read<R: Default>(this: &Gd<MountableComponent>, read: impl FnOnce(&World, MountId) -> R) -> R {
    registry::mount_id(this)
        .map(|mount| with(|runtime| read(&runtime.world, mount)))
        .unwrap_or_default()
}

fn actors(riders: Vec<RiderId>) -> Array<Gd<Node3D>> {
    riders
        .into_iter()
        .filter_map(registry::rider_actor)
        .collect()
}

fn seat_door(
    this: &Gd<MountableComponent>,
    seat: &Variant,
) -> Option<(ride_and_wield_core::mount::DoorId, Gd<MountSeat3D>)> {
    let node = object_in::<MountSeat3D>(seat)?;
    let seat = registry::seat_id(&node)
        .filter(|seat| registry::mount_of(*seat) == registry::mount_id(this))?;
    Some((entry_points::door_of(seat)?, node))
}
