//! The seat node.

use std::f64::consts::{FRAC_PI_2, PI};

use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use super::{MountEntryPoint3D, MountableComponent, nearest, roles, setup};
use crate::runtime::lifecycle::{self, quietly};
use crate::runtime::{registry, with};
use crate::slots::Slots;
use crate::tags;

/// A place for one rider, who faces the marker's -Z.
///
/// It belongs to the nearest ancestor that has a [MountableComponent], and may be anywhere beneath it: under a [BoneAttachment3D] too.
#[derive(GodotClass)]
#[class(init, tool, base = Marker3D)]
pub struct MountSeat3D {
    /// `Mount.Role.Driver`, `Mount.Role.Passenger`, or your own. Empty is settled at ready: driver for the first seat of a mount with no [member MountableComponent.linked_parent] and no named driver's seat, else passenger.
    #[export]
    #[var(set)]
    pub role: StringName,
    /// Among free seats in reach, the highest priority is taken first.
    #[export]
    pub priority: i32,
    /// Refuses getting in and shuffling to it. Whoever is in it can still leave.
    #[export]
    pub locked: bool,
    /// The ways in and out. Empty: its [MountEntryPoint3D] children. With none of those either, one is assumed on each side, clear of the mount's collision shapes, unless another seat lists this one in [member shuffle_targets].
    #[export]
    pub entry_points: Slots<MountEntryPoint3D>,
    /// The seats of the same mount that a rider can shuffle to. A connection works both ways.
    #[export]
    pub shuffle_targets: Slots<MountSeat3D>,

    /// How far [method RiderComponent.clamp_look] lets the rider look to either side, in radians. PI is no limit.
    #[export_group(name = "Look Limits")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = PI)]
    pub look_yaw_limit: f64,
    /// How far [method RiderComponent.clamp_look] lets the rider look up or down, in radians. PI / 2 is no limit.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = FRAC_PI_2)]
    pub look_pitch_limit: f64,

    base: Base<Marker3D>,
}

#[godot_api]
impl MountSeat3D {
    /// Sets [member role].
    #[func]
    fn set_role(&mut self, role: StringName) {
        self.role = role;
        quietly(self, |this| {
            registry::seat_id(this)
                .and_then(registry::mount_of)
                .into_iter()
                .for_each(roles::settle)
        });
    }

    /// [member role] or, when that is empty, the role that was settled for the seat.
    #[func(gd_self)]
    fn get_effective_role(this: Gd<Self>) -> StringName {
        let settled = registry::seat_id(&this)
            .and_then(|seat| with(|runtime| runtime.world.role(seat).cloned()));
        tags::name(settled.or_else(|| tags::tag(&this.bind().role)).as_ref())
    }

    /// The actor in the seat, from Attach to Detach, or null.
    #[func(gd_self)]
    fn get_occupant(this: Gd<Self>) -> Option<Gd<Node3D>> {
        let seat = registry::seat_id(&this)?;
        registry::rider_actor(with(|runtime| runtime.world.occupant(seat))?)
    }

    /// Whether the seat is neither occupied nor reserved. It may still be [member locked].
    #[func(gd_self)]
    fn is_available(this: Gd<Self>) -> bool {
        registry::seat_id(&this).is_none_or(|seat| with(|runtime| runtime.world.is_available(seat)))
    }

    /// The mount that the seat belongs to, or null.
    #[func(gd_self)]
    fn get_mountable(this: Gd<Self>) -> Option<Gd<MountableComponent>> {
        let known = registry::seat_id(&this)
            .and_then(registry::mount_of)
            .and_then(registry::mountable);
        known.or_else(|| setup::mountable_around(this.upcast()))
    }

    /// Yaw and pitch within the look limits. An axis with no limit is left as it is.
    pub fn clamp_look(&self, look: Vector2) -> Vector2 {
        let within = |angle: f32, limit: f64, unlimited: f64| {
            let limit = limit.abs() as f32;
            if limit < unlimited as f32 {
                godot::global::wrapf(angle.into(), -PI, PI).clamp(-f64::from(limit), limit.into())
                    as f32
            } else {
                angle
            }
        };
        Vector2::new(
            within(look.x, self.look_yaw_limit, PI),
            within(look.y, self.look_pitch_limit, FRAC_PI_2),
        )
    }
}

#[godot_api]
impl IMarker3D for MountSeat3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let work: fn(&Gd<Self>) = match what {
            Node3DNotification::ENTER_TREE => lifecycle::seat_entered,
            Node3DNotification::READY => lifecycle::seat_ready,
            Node3DNotification::EXIT_TREE => |this| lifecycle::left_tree(this.instance_id()),
            Node3DNotification::PREDELETE => |this| lifecycle::remove(this.instance_id()),
            Node3DNotification::TRANSFORM_CHANGED => {
                |this| nearest::report_move(this.clone().upcast())
            }
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => lifecycle::seat_teleported,
            _ => return,
        };
        quietly(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        setup::seat_warnings(&this)
    }
}
