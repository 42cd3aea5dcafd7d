//! The seat node.

use std::f64::consts::{FRAC_PI_2, PI};

use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::engine::node_ref::NodeRef;
use crate::engine::object_array::ObjectArray;
use crate::engine::tags;
use crate::mount::animation::soft_load::Preloaded;
use crate::mount::control::lifecycle::{self, defer_signals};
use crate::mount::control::roles;
use crate::mount::data::animation_set::MountAnimationSet;
use crate::mount::data::posture::MountPosture;
use crate::mount::query::{nearest, setup};
use crate::mount::ride::anchor;
use crate::mount::state::{registry, with};
use crate::mount::{MountEntryPoint3D, MountableComponent};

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
    #[var(set)]
    pub locked: bool,
    /// The ways in and out. Empty: its [MountEntryPoint3D] children. With none of those either, one is assumed on each side, clear of the mount's collision shapes, unless another seat lists this one in [member shuffle_targets].
    #[export]
    pub entry_points: ObjectArray<MountEntryPoint3D>,
    /// The seats of the same mount that a rider can shuffle to. A connection works both ways.
    #[export]
    pub shuffle_targets: ObjectArray<MountSeat3D>,

    /// What goes on the marker: [constant ALIGN_FEET], the default, or [constant ALIGN_HIPS].
    #[export_group(name = "Pose")]
    #[export(enum = (Feet = 0, Hips = 1))]
    #[var(set)]
    pub alignment: i32,
    /// The pose that a humanoid takes when it has no seated clip. Default [constant POSTURE_SIT].
    #[export(enum = (Sit = 0, Straddle = 1, Stand = 2, None = 3))]
    #[var(set)]
    pub posture: i32,
    /// A pose of your own, in place of [member posture].
    #[export]
    #[var(set)]
    pub custom_posture: Option<Gd<MountPosture>>,
    /// Clips for this seat, in place of the mount's and the rider's.
    #[export]
    #[var(set)]
    pub animation_set: Option<Gd<MountAnimationSet>>,
    /// A scene whose root is a [PoseLayer3D] or another [SkeletonModifier3D]. It is added to the rider's skeleton at Attach, and that instance is faded out and freed at Detach.
    #[export]
    pub anim_layer: Option<Gd<PackedScene>>,
    /// What becomes of a held item while the rider is seated: [constant ITEMS_STOW], the default, or [constant ITEMS_ALLOW]. It is always stowed during transitions.
    #[export(enum = (Stow = 0, Allow = 1))]
    #[var(set)]
    pub item_policy: i32,

    /// Where the rider's left wrist goes. The fingers point along its -Z, with the back of the hand towards its +Y. A hand that holds an item is left free.
    #[export_group(name = "Limb Targets")]
    #[export]
    #[var(set)]
    pub left_hand_target: NodeRef<Node3D>,
    /// Where the rider's right wrist goes. The fingers point along its -Z, with the back of the hand towards its +Y. A hand that holds an item is left free.
    #[export]
    #[var(set)]
    pub right_hand_target: NodeRef<Node3D>,
    /// Where the rider's left ankle goes. The toes point along its -Z, with the sole towards its -Y.
    #[export]
    #[var(set)]
    pub left_foot_target: NodeRef<Node3D>,
    /// Where the rider's right ankle goes. The toes point along its -Z, with the sole towards its -Y.
    #[export]
    #[var(set)]
    pub right_foot_target: NodeRef<Node3D>,

    /// How far [method RiderComponent.clamp_look] lets the rider look to either side, in radians. PI is no limit.
    #[export_group(name = "Look Limits")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = PI)]
    pub look_yaw_limit: f64,
    /// How far [method RiderComponent.clamp_look] lets the rider look up or down, in radians. PI / 2 is no limit.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = FRAC_PI_2)]
    pub look_pitch_limit: f64,

    pub preloaded: Preloaded,
    base: Base<Marker3D>,
}

#[godot_api]
impl MountSeat3D {
    /// Sets [member locked].
    #[func]
    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        defer_signals(self, lifecycle::setting_changed);
    }

    /// Sets [member role].
    #[func]
    fn set_role(&mut self, role: StringName) {
        self.role = role;
        defer_signals(self, |this| {
            registry::seat_id(this)
                .and_then(registry::mount_of)
                .into_iter()
                .for_each(roles::settle)
        });
    }

    /// Sets [member animation_set].
    #[func]
    fn set_animation_set(&mut self, animation_set: Option<Gd<MountAnimationSet>>) {
        self.animation_set = animation_set;
        self.preload_clips();
        self.pose_rider_again();
    }

    /// Sets [member alignment].
    #[func]
    fn set_alignment(&mut self, alignment: i32) {
        self.alignment = alignment;
        self.pose_rider_again();
    }

    /// Sets [member posture].
    #[func]
    fn set_posture(&mut self, posture: i32) {
        self.posture = posture;
        self.pose_rider_again();
    }

    /// Sets [member custom_posture].
    #[func]
    fn set_custom_posture(&mut self, custom_posture: Option<Gd<MountPosture>>) {
        self.custom_posture = custom_posture;
        self.base_mut().notify_property_list_changed();
        self.pose_rider_again();
    }

    /// Sets [member item_policy].
    #[func]
    fn set_item_policy(&mut self, item_policy: i32) {
        self.item_policy = item_policy;
        self.pose_rider_again();
    }

    /// Sets [member left_hand_target].
    #[func]
    fn set_left_hand_target(&mut self, target: Option<Gd<Node3D>>) {
        self.left_hand_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member right_hand_target].
    #[func]
    fn set_right_hand_target(&mut self, target: Option<Gd<Node3D>>) {
        self.right_hand_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member left_foot_target].
    #[func]
    fn set_left_foot_target(&mut self, target: Option<Gd<Node3D>>) {
        self.left_foot_target = target.into();
        self.pose_rider_again();
    }

    /// Sets [member right_foot_target].
    #[func]
    fn set_right_foot_target(&mut self, target: Option<Gd<Node3D>>) {
        self.right_foot_target = target.into();
        self.pose_rider_again();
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
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_ignored_pose_settings(property);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.preload_clips();
        }
        let work: fn(&Gd<Self>) = match what {
            Node3DNotification::ENTER_TREE => lifecycle::seat_entered,
            Node3DNotification::READY => lifecycle::seat_ready,
            Node3DNotification::PATH_RENAMED => lifecycle::path_changed,
            Node3DNotification::EXIT_TREE => |this| lifecycle::left_tree(this.instance_id()),
            Node3DNotification::PREDELETE => |this| lifecycle::remove(this.instance_id()),
            Node3DNotification::TRANSFORM_CHANGED => {
                |this| nearest::report_move(this.clone().upcast())
            }
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => {
                |this| anchor::seat_moved(this.clone().upcast())
            }
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => lifecycle::seat_teleported,
            _ => return,
        };
        defer_signals(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let mut warnings = setup::seat_warnings(&this);
        warnings.extend(this.bind().pose_warnings());
        warnings
    }
}
