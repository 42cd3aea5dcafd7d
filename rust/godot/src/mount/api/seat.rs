//! The seat node.

use godot::builtin::AnyArray;
use godot::classes::IMarker3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::warnings;
use crate::engine::convert::ToEngine;
use crate::engine::object_array::ObjectArray;
use crate::engine::signal_watch::SignalWatch;
use crate::engine::tags;
use crate::mount::animation::{preload, seat_settings, set_check};
use crate::mount::control::command::defer_signals;
use crate::mount::control::{changes, crews, driver_input, lifecycle, ride_sync, roles};
use crate::mount::data;
use crate::mount::data::animation_set::MountAnimationSet;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::posture::MountPosture;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::rider_shape::ASSUMED_RADIUS;
use crate::mount::query::{entry_points, nearest, setup};
use crate::mount::ride::follow;
use crate::mount::state::world::read_world;
use crate::mount::state::{absent, registry};
use crate::pose::layer;

#[godot_api(no_typed_signals)]
impl data::seat::MountSeat3D {
    /// Sets [member entry_points].
    #[func]
    pub fn set_entry_points(&mut self, entry_points: AnyArray) {
        self.entry_points = ObjectArray::assigned(&entry_points, &self.to_gd(), "entry_points");
    }

    /// Sets [member shuffle_targets].
    #[func]
    pub fn set_shuffle_targets(&mut self, shuffle_targets: AnyArray) {
        self.shuffle_targets =
            ObjectArray::assigned(&shuffle_targets, &self.to_gd(), "shuffle_targets");
    }

    /// Sets [member locked].
    #[func]
    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        defer_signals(self, changes::settings_changed);
    }

    /// Sets [member role].
    #[func]
    pub fn set_role(&mut self, role: StringName) {
        self.role = role;
        defer_signals(self, |this| {
            registry::seat_id(this)
                .and_then(registry::mount_of)
                .into_iter()
                .for_each(roles::assign_roles)
        });
    }

    /// Sets [member animation_set].
    #[func]
    pub fn set_animation_set(&mut self, animation_set: Option<Gd<MountAnimationSet>>) {
        self.animation_set = animation_set;
        self.preload_clips();
        self.pose_rider_again();
    }

    /// Sets [member alignment].
    #[func]
    pub fn set_alignment(&mut self, alignment: i32) {
        self.alignment = alignment;
        self.pose_rider_again();
    }

    /// Sets [member posture].
    #[func]
    pub fn set_posture(&mut self, posture: i32) {
        self.posture = posture;
        self.pose_rider_again();
    }

    /// Sets [member custom_posture].
    #[func]
    pub fn set_custom_posture(&mut self, custom_posture: Option<Gd<MountPosture>>) {
        let seat = self.base().instance_id();
        self.posture_watch = custom_posture.as_ref().map(|posture| {
            let on_edit = move || {
                if let Ok(mut seat) = Gd::<MountSeat3D>::try_from_instance_id(seat) {
                    seat.bind_mut().pose_rider_again();
                }
            };
            let mut watch = SignalWatch::new(on_edit).deferred();
            watch.add(posture, "changed");
            Box::new(watch)
        });
        self.custom_posture = custom_posture;
        self.base_mut().notify_property_list_changed();
        self.pose_rider_again();
    }

    /// Sets [member item_policy].
    #[func]
    pub fn set_item_policy(&mut self, item_policy: i32) {
        self.item_policy = item_policy;
        self.pose_rider_again();
    }

    /// Sets [member left_hand_target].
    #[func]
    pub fn set_left_hand_target(&mut self, target: Option<Gd<Node3D>>) {
        self.left_hand_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member right_hand_target].
    #[func]
    pub fn set_right_hand_target(&mut self, target: Option<Gd<Node3D>>) {
        self.right_hand_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member left_foot_target].
    #[func]
    pub fn set_left_foot_target(&mut self, target: Option<Gd<Node3D>>) {
        self.left_foot_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member right_foot_target].
    #[func]
    pub fn set_right_foot_target(&mut self, target: Option<Gd<Node3D>>) {
        self.right_foot_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member hand_grip].
    #[func]
    pub fn set_hand_grip(&mut self, hand_grip: f64) {
        self.hand_grip = hand_grip;
        self.pose_rider_again();
    }

    /// Sets [member steering_wheel].
    #[func]
    pub fn set_steering_wheel(&mut self, steering_wheel: Option<Gd<Node3D>>) {
        self.steering_wheel = steering_wheel.into();
        self.pose_rider_again();
    }

    /// Sets [member steering_wheel_radius].
    #[func]
    pub fn set_steering_wheel_radius(&mut self, steering_wheel_radius: f64) {
        self.steering_wheel_radius = steering_wheel_radius;
        self.pose_rider_again();
    }

    /// Sets [member body_sway].
    #[func]
    pub fn set_body_sway(&mut self, body_sway: f64) {
        self.body_sway = body_sway;
        self.pose_rider_again();
    }

    /// Sets [member keep_upright].
    #[func]
    pub fn set_keep_upright(&mut self, keep_upright: f64) {
        self.keep_upright = keep_upright;
        self.pose_rider_again();
    }

    /// [member role] or, when that is empty, the role that was settled for the seat.
    #[func(gd_self)]
    fn get_effective_role(this: Gd<Self>) -> StringName {
        let assigned =
            registry::seat_id(&this).and_then(|seat| read_world(|world| world.role(seat).cloned()));
        tags::name(assigned.or_else(|| tags::tag(&this.bind().role)).as_ref())
    }

    /// The actor in the seat, from Attach to Detach, or null.
    #[func(gd_self)]
    fn get_occupant(this: Gd<Self>) -> Option<Gd<Node3D>> {
        let seat = registry::seat_id(&this)?;
        registry::rider_actor(read_world(|world| world.occupant(seat))?)
    }

    /// The value that the occupant last gave to [method RiderComponent.set_driver_input], whatever the seat's role. 0 whenever nobody is seated in it.
    #[func(gd_self)]
    fn get_input(this: Gd<Self>, name: StringName) -> f64 {
        registry::seat_id(&this).map_or(0.0, |seat| driver_input::of_seat(seat, name))
    }

    /// The global transforms of the seat's ways in: its entry points that allow getting in, or the two that are assumed for a rider of usual size.
    #[func(gd_self)]
    fn get_entry_transforms(this: Gd<Self>) -> Array<Transform3D> {
        let points =
            registry::seat_id(&this).map(|seat| entry_points::of_seat(seat, ASSUMED_RADIUS));
        let ways_in = points.into_iter().flatten().filter(|point| point.can_enter);
        ways_in
            .map(|point| point.world_from_feet.to_engine())
            .collect()
    }

    /// Whether the seat is neither occupied nor reserved. It may still be [member locked].
    #[func(gd_self)]
    fn is_available(this: Gd<Self>) -> bool {
        registry::seat_id(&this).is_none_or(|seat| read_world(|world| world.is_available(seat)))
    }

    /// The mount that the seat belongs to, or null.
    #[func(gd_self)]
    fn get_mountable(this: Gd<Self>) -> Option<Gd<MountableComponent>> {
        let known = registry::seat_id(&this)
            .and_then(registry::mount_of)
            .and_then(registry::mountable);
        known.or_else(|| setup::mountable_around(this.upcast()))
    }
}

#[godot_api]
impl IMarker3D for MountSeat3D {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_ignored_pose_settings(property);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.preload_clips();
        }
        let work: fn(&Gd<Self>) = match what {
            Node3DNotification::ENTER_TREE => lifecycle::seat_entered,
            Node3DNotification::POST_ENTER_TREE => crews::seat_returned,
            Node3DNotification::READY => lifecycle::seat_ready,
            Node3DNotification::PATH_RENAMED => changes::path_changed,
            Node3DNotification::EXIT_TREE => |this| absent::add(this.instance_id()),
            Node3DNotification::PREDELETE => lifecycle::seat_freed,
            Node3DNotification::TRANSFORM_CHANGED => {
                |this| nearest::report_move(this.clone().upcast())
            }
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => {
                |this| follow::seat_moved(this.clone().upcast())
            }
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => lifecycle::seat_teleported,
            _ => return,
        };
        defer_signals(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let mut warnings = warnings::seat_warnings(&this);
        warnings.extend(this.bind().pose_warnings());
        warnings
    }
}

impl MountSeat3D {
    fn preload_clips(&mut self) {
        self.preloaded = preload::for_node(&self.base(), self.animation_set.as_ref());
    }

    fn hide_ignored_pose_settings(&self, property: &mut PropertyInfo) {
        if property.property_name == "posture" && self.custom_posture.is_some() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn pose_warnings(&self) -> Vec<GString> {
        let layer = self.anim_layer.as_ref().and_then(layer::problem_with);
        let mut warnings = set_check::warnings(self.animation_set.as_ref(), None);
        warnings.extend(layer.map(|problem| GString::from(&format!("anim_layer {problem}"))));
        warnings.extend(seat_settings::problems(self).iter().map(GString::from));
        warnings
    }

    fn pose_rider_again(&mut self) {
        defer_signals(self, |this| {
            let seat = registry::seat_id(this);
            let rider = seat.and_then(|seat| read_world(|world| world.holder(seat)));
            rider.into_iter().for_each(ride_sync::refresh);
        });
    }
}
