//! The mount's component.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, MountId, RiderId, World};

use super::warnings;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::object_in;
use crate::engine::{report, tags};
use crate::mount::animation::{preload, set_check};
use crate::mount::control::command::{command, defer_signals};
use crate::mount::control::{
    changes, door_commands, driver_input, leaving, lifecycle, links, removal, ride_sync,
};
use crate::mount::data;
use crate::mount::data::animation_set::MountAnimationSet;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::{entry_points, setup, trails, velocity};
use crate::mount::state::world::read_world;
use crate::mount::state::{absent, registry};

#[godot_api(no_typed_signals)]
impl data::mountable::MountableComponent {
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
    pub fn set_actor(&mut self, actor: Option<Gd<Node3D>>) {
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
    pub fn set_animation_set(&mut self, animation_set: Option<Gd<MountAnimationSet>>) {
        self.animation_set = animation_set;
        self.preload_clips();
        self.pose_riders_again();
    }

    /// Sets [member locked].
    #[func]
    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        defer_signals(self, changes::settings_changed);
    }

    /// Sets [member seat_hold_time].
    #[func]
    pub fn set_seat_hold_time(&mut self, seconds: f64) {
        self.seat_hold_time = seconds;
        if seconds.is_nan() || seconds < 0.0 {
            defer_signals(self, |this| {
                report::warn_once(
                    this,
                    "`seat_hold_time` is negative or not a number, so no seat is kept. Set it to 0 or more seconds.",
                )
            });
        }
    }

    /// Sets [member replicate_doors].
    #[func]
    pub fn set_replicate_doors(&mut self, enabled: bool) {
        self.replicate_doors = enabled;
        defer_signals(self, |this| {
            registry::mount_id(this)
                .into_iter()
                .for_each(door_commands::announce)
        });
    }

    /// Sets [member driver_gets_authority].
    #[func]
    pub fn set_driver_gets_authority(&mut self, enabled: bool) {
        self.driver_gets_authority = enabled;
        defer_signals(self, changes::driver_authority_changed);
    }

    /// Sets [member linked_parent].
    #[func]
    pub fn set_linked_parent(&mut self, parent: Option<Gd<Node>>) {
        if links::is_live(&self.to_gd()) {
            defer_signals(self, |this| links::assign(this, parent));
        } else {
            self.linked_parent = parent.into();
        }
    }

    /// Sets [member max_entry_speed].
    #[func]
    pub fn set_max_entry_speed(&mut self, speed: f64) {
        self.max_entry_speed = speed;
        defer_signals(self, |this| {
            registry::mount_id(this)
                .into_iter()
                .for_each(trails::watch_if_limited)
        });
    }

    /// Sets [member tags].
    #[func]
    pub fn set_tags(&mut self, tags: PackedStringArray) {
        if self.tags != tags {
            self.tags = tags;
            defer_signals(self, changes::settings_changed);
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

    /// The mount's velocity in metres per second, as the addon uses it for speed limits and for riders who get out; see [member velocity_provider]. Where it has to be measured and nobody is aboard, the first call starts that and gives zero.
    #[func(gd_self)]
    fn get_velocity(this: Gd<Self>) -> Vector3 {
        registry::mount_id(&this).map_or(Vector3::ZERO, |mount| {
            trails::keep_watching(mount);
            velocity::at(mount, None).to_engine()
        })
    }

    /// Puts a rider out at once, in any phase: at the best exit, or else at the seat. False if it is not on this mount. Server only.
    #[func(gd_self)]
    fn eject_rider(this: Gd<Self>, rider: Variant) -> bool {
        let rider = object_in::<Node>(&rider).and_then(|rider| registry::rider_id(&rider));
        rider
            .zip(registry::mount_id(&this))
            .is_some_and(|(rider, mount)| leaving::eject(&[mount], Some(rider)) > 0)
    }

    /// Ejects everyone, those who are still getting in too. Returns how many that was. Server only.
    #[func(gd_self)]
    fn eject_all_riders(this: Gd<Self>) -> i64 {
        leaving::eject(registry::mount_id(&this).as_slice(), None) as i64
    }

    /// Says that the mount has just been teleported, so that the jump is not measured as speed. A lone jump is recognised without this; call it for short jumps that follow each other within half a second. It works with physics interpolation on or off, and does not replace [method Node.reset_physics_interpolation].
    #[func(gd_self)]
    fn notify_teleported(this: Gd<Self>) {
        lifecycle::mount_teleported(&this);
    }

    /// Opens or closes a seat's door: that of the entry last used, or else the first.
    #[func(gd_self)]
    fn set_seat_door_open(this: Gd<Self>, seat: Variant, open: bool) {
        match seat_door(&this, &seat) {
            Some((door, seat)) => door_commands::set_open(door, open, seat.upcast()),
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
            .is_some_and(|(door, _)| read_world(|world| world.is_door_open(door)))
    }

    /// Makes this mount part of [param parent]'s vehicle. Nothing moves: joining the bodies is up to you. False, with nothing changed, if [param parent] is not a mount or the link would make a loop. Server only.
    #[func(gd_self)]
    fn link_to_mount(this: Gd<Self>, parent: Variant) -> bool {
        command(|| {
            object_in::<Node>(&parent)
                .is_some_and(|parent| links::request_parent(&this, Some(parent)).is_ok())
        })
    }

    /// Uncouples this mount from its parent. Those linked to it stay linked to it. False if it had no parent. Server only.
    #[func(gd_self)]
    fn unlink_from_mount(this: Gd<Self>) -> bool {
        command(|| {
            read(&this, World::parent).is_some() && links::request_parent(&this, None).is_ok()
        })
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
        leaving::eject(&read(&this, World::linked_set), None) as i64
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
            NodeNotification::PATH_RENAMED => changes::path_changed,
            NodeNotification::EXIT_TREE => |this| absent::add(this.instance_id()),
            NodeNotification::PREDELETE => |this| removal::remove(this.instance_id()),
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
        let mut warnings = warnings::mount_warnings(&this);
        warnings.extend(set_check::warnings(
            this.bind().animation_set.as_ref(),
            None,
        ));
        warnings
    }
}

fn read<R: Default>(this: &Gd<MountableComponent>, read: impl FnOnce(&World, MountId) -> R) -> R {
    registry::mount_id(this)
        .map(|mount| read_world(|world| read(world, mount)))
        .unwrap_or_default()
}

fn actors(riders: Vec<RiderId>) -> Array<Gd<Node3D>> {
    riders
        .into_iter()
        .filter_map(registry::rider_actor)
        .collect()
}

fn seat_door(this: &Gd<MountableComponent>, seat: &Variant) -> Option<(DoorId, Gd<MountSeat3D>)> {
    let node = object_in::<MountSeat3D>(seat)?;
    let seat = registry::seat_id(&node)
        .filter(|seat| registry::mount_of(*seat) == registry::mount_id(this))?;
    Some((entry_points::door_of(seat)?, node))
}

impl MountableComponent {
    fn preload_clips(&mut self) {
        self.preloaded = preload::for_node(&self.base(), self.animation_set.as_ref());
    }

    fn pose_riders_again(&mut self) {
        defer_signals(self, |this| {
            if let Some(mount) = registry::mount_id(this) {
                let riders: Vec<_> = read_world(|world| world.occupants(mount).collect());
                riders.into_iter().for_each(ride_sync::refresh);
            }
        });
    }
}
