//! The equipping methods, setters and signals of `HeldItemComponent`. Its properties are in `item::data`.

use std::rc::Rc;

use godot::builtin::AnyArray;
use godot::classes::notify::NodeNotification;
use godot::classes::{Animation, AnimationMixer, BoneMap, Engine, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;

use super::setup_check;
use crate::engine::node_ref::object_in;
use crate::engine::object_array::ObjectArray;
use crate::engine::report::{warn, warn_once};
use crate::engine::tags;
use crate::item::control::{self, HeldItem, ItemChange, Origin, Stale, lifecycle};
use crate::item::data;
use crate::item::data::component::{HeldItemComponent, PLUS_Z};
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

#[godot_api(no_typed_signals)]
impl data::component::HeldItemComponent {
    // These two have no enum. With one, a script that mixes them with `RiderComponent`'s could stop compiling.
    /// The actor faces -Z, as Godot's own nodes do.
    #[constant]
    const FACING_MINUS_Z: i32 = 0;
    /// The actor faces +Z, as glTF models do.
    #[constant]
    const FACING_PLUS_Z: i32 = PLUS_Z;

    /// Emitted when [member item] has changed. Either argument may be null.
    #[signal]
    fn item_changed(item: Option<Gd<Config>>, previous: Option<Gd<Config>>);
    /// Emitted when another held pose is chosen, with null when there no longer is one.
    #[signal]
    fn held_pose_changed(animation: Option<Gd<Animation>>);
    /// Emitted when a clip from [method play_action] reaches its end. Every action ends with this or
    /// with [signal action_interrupted].
    #[signal]
    fn action_finished(animation: Gd<Animation>);
    /// Emitted when a clip from [method play_action] is cut short: by [method stop_action], another
    /// action, another item, stowing or another model.
    #[signal]
    fn action_interrupted(animation: Gd<Animation>);
    /// Emitted when [member item] or [member off_hand_item] has come up, after it was equipped or
    /// stowed. With no `draw_time` and nothing to put away first, that is at once.
    #[signal]
    fn item_ready(item: Gd<Config>);

    /// Holds `config`, a [NativeFirstPersonItemConfig], in place of any other item. If its meshes
    /// are invalid, warns and returns false with nothing changed.
    #[func(gd_self)]
    fn equip(this: Gd<Self>, config: Variant) -> bool {
        let item = object_in(&config);
        if item.is_none() {
            warn(
                &this,
                "equip() needs a NativeFirstPersonItemConfig. To empty the hands, call unequip().",
            );
        }
        item.is_some() && control::equip(&this, item, Origin::Script)
    }

    /// Removes the item. It goes down over its `put_away_time`; with none, it goes at once and its
    /// pose fades out over its `overlay_blend_time`.
    #[func(gd_self)]
    fn unequip(this: Gd<Self>) {
        control::equip(&this, None, Origin::Script);
    }

    /// Unequips any item, or with none equips [member default_debug_item]. If that is not set, warns
    /// and changes nothing.
    #[func(gd_self)]
    fn toggle_debug_item(this: Gd<Self>) {
        let (debug_item, held) = (
            this.bind().default_debug_item.clone(),
            this.bind().get_item(),
        );
        if debug_item.is_none() {
            return warn(
                &this,
                "default_debug_item is not set, so there is nothing to toggle. Assign an item config to it.",
            );
        }
        control::equip(&this, debug_item.filter(|_| held.is_none()), Origin::Script);
    }

    /// Adds a tag to [member tags], unless it is there.
    #[func(gd_self)]
    fn add_tag(this: Gd<Self>, tag: StringName) {
        let list = tags::with(&this.bind().tags, &tag);
        control::set_tags(this, list);
    }

    /// Removes a tag from [member tags]. Tags beneath it stay.
    #[func(gd_self)]
    fn remove_tag(this: Gd<Self>, tag: StringName) {
        let list = tags::without(&this.bind().tags, &tag);
        control::set_tags(this, list);
    }

    /// Whether this tag, or one beneath it, is active. A seat's role and phase count too, and so
    /// does `State.Aiming` while [member aiming] is on.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        let is_implied = |wanted| self.held().has_implied_tag(&wanted);
        tags::has(&self.tags, &tag) || tags::tag(&tag).is_some_and(is_implied)
    }

    /// Returns [member item].
    #[func]
    pub(in crate::item) fn get_item(&self) -> Option<Gd<Config>> {
        self.held().item()
    }

    /// Sets [member item]. Unlike an assignment, it emits its signals at the end of the frame.
    #[func]
    pub(in crate::item) fn set_item(&mut self, item: Option<Gd<Config>>) {
        self.defer_signals(|this| control::assign_item(&this, item));
    }

    /// Sets [member tags]. Unlike an assignment, it emits its signals at the end of the frame.
    #[func]
    pub(in crate::item) fn set_tags(&mut self, tags: PackedStringArray) {
        self.defer_signals(|this| control::set_tags(this, tags));
    }

    /// Returns [member aim_pitch].
    #[func]
    pub(in crate::item) fn get_aim_pitch(&self) -> f32 {
        self.held().aim().pitch
    }

    /// Sets [member aim_pitch]. A number that is not finite is ignored.
    #[func]
    pub(in crate::item) fn set_aim_pitch(&mut self, pitch: f32) {
        self.aim_at(
            Aim {
                pitch,
                ..self.held().aim()
            },
            "aim_pitch",
        );
    }

    /// Returns [member aim_yaw].
    #[func]
    pub(in crate::item) fn get_aim_yaw(&self) -> f32 {
        self.held().aim().yaw
    }

    /// Sets [member aim_yaw]. A number that is not finite is ignored.
    #[func]
    pub(in crate::item) fn set_aim_yaw(&mut self, yaw: f32) {
        self.aim_at(
            Aim {
                yaw,
                ..self.held().aim()
            },
            "aim_yaw",
        );
    }

    /// Returns [member aiming].
    #[func]
    pub(in crate::item) fn get_aiming(&self) -> bool {
        self.held().is_aiming()
    }

    /// Sets [member aiming].
    #[func]
    pub(in crate::item) fn set_aiming(&mut self, aiming: bool) {
        self.defer_signals(|this| HeldItem::of(&this).set_aiming(aiming));
    }

    /// Returns [member pose_weight].
    #[func]
    pub(in crate::item) fn get_pose_weight(&self) -> f32 {
        self.held().pose_weight()
    }

    /// Sets [member pose_weight], kept within 0 to 1. A number that is not finite is ignored.
    #[func]
    pub(in crate::item) fn set_pose_weight(&mut self, weight: f32) {
        if weight.is_finite() {
            self.held().set_pose_weight(weight);
        } else {
            self.defer_signals(|this| {
                warn_once(
                    &this,
                    "pose_weight was not set. Give it a number from 0 to 1.",
                );
            });
        }
    }

    /// Returns [member off_hand_item].
    #[func]
    pub(in crate::item) fn get_off_hand_item(&self) -> Option<Gd<Config>> {
        self.held().off_hand_item()
    }

    /// Sets [member off_hand_item]. If its meshes are invalid, warns and changes nothing.
    #[func]
    pub(in crate::item) fn set_off_hand_item(&mut self, item: Option<Gd<Config>>) {
        self.defer_signals(|this| control::assign_off_hand_item(&this, item));
    }

    /// Sets [member carried_items].
    #[func]
    pub(in crate::item) fn set_carried_items(&mut self, items: AnyArray) {
        let items = ObjectArray::assigned(&items, &self.to_gd(), "carried_items");
        self.defer_signals(|this| control::set_carried(this, items));
    }

    /// Sets [member equippable_items].
    #[func]
    pub(in crate::item) fn set_equippable_items(&mut self, equippable_items: AnyArray) {
        self.equippable_items =
            ObjectArray::assigned(&equippable_items, &self.to_gd(), "equippable_items");
    }

    /// Sets [member replicate_presentation].
    #[func]
    pub(in crate::item) fn set_replicate_presentation(&mut self, enabled: bool) {
        if std::mem::replace(&mut self.replicate_presentation, enabled) != enabled {
            self.defer_signals(|this| HeldItem::of(&this).announce(ItemChange::Replication));
        }
    }

    /// Sets [member clock]. An action that is playing ends.
    #[func]
    pub(in crate::item) fn set_clock(&mut self, clock: i32) {
        self.change_clock(clock);
    }

    /// Returns [member item_state]. It is empty with [constant CLOCK_PHYSICS].
    #[func]
    pub(in crate::item) fn get_item_state(&self) -> PackedByteArray {
        self.held().read_state(self)
    }

    /// Sets [member item_state]. Bytes that make no sense give one warning and change nothing.
    #[func]
    pub(in crate::item) fn set_item_state(&mut self, state: PackedByteArray) {
        self.write_state(state.as_slice());
    }

    /// Sets [member left_handed].
    #[func]
    pub(in crate::item) fn set_left_handed(&mut self, left_handed: bool) {
        self.left_handed = left_handed;
        self.changed(Stale::Body);
    }

    /// Sets [member actor].
    #[func]
    pub(in crate::item) fn set_actor(&mut self, actor: Option<Gd<Node>>) {
        self.actor = actor.into();
        crate::engine::actor::record_choice(self.base().instance_id(), self.actor.id());
        self.changed(Stale::Body);
        self.defer_signals(|this| lifecycle::actor_changed(&this));
    }

    /// Sets [member skeleton].
    #[func]
    pub(in crate::item) fn set_skeleton(&mut self, skeleton: Option<Gd<Skeleton3D>>) {
        self.skeleton = skeleton.into();
        self.changed(Stale::Body);
    }

    /// Sets [member bone_map].
    #[func]
    pub(in crate::item) fn set_bone_map(&mut self, bone_map: Option<Gd<BoneMap>>) {
        self.bone_map = bone_map;
        self.changed(Stale::Body);
        self.defer_signals(|this| setup_check::warn_of_bone_map(&this));
    }

    /// Sets [member animation_mixer].
    #[func]
    pub(in crate::item) fn set_animation_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
        self.animation_mixer = mixer.into();
        self.changed(Stale::Body);
    }

    /// Sets [member facing].
    #[func]
    pub(in crate::item) fn set_facing(&mut self, facing: i32) {
        self.facing = facing;
        self.changed(Stale::Body);
    }

    /// Sets [member socket_bone].
    #[func]
    pub(in crate::item) fn set_socket_bone(&mut self, bone: StringName) {
        self.socket_bone = bone;
        self.changed(Stale::Body);
    }

    /// Sets [member pose_detail].
    #[func]
    pub(in crate::item) fn set_pose_detail(&mut self, pose_detail: i32) {
        self.change_pose_detail(pose_detail);
    }

    /// Sets [member controlling_peer].
    #[func]
    pub(in crate::item) fn set_controlling_peer(&mut self, peer: i32) {
        self.controlling_peer = peer;
        self.changed(Stale::Item);
    }
}

#[godot_api]
impl INode for HeldItemComponent {
    /// A setter keeps this node bound, so a handler that it sets off could not free it. These two
    /// properties emit signals, so their assignment is taken over here, where nothing is bound.
    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        if property == "item" {
            value
                .try_to()
                .map(|item| control::assign_item(&this, item))
                .is_ok()
        } else if property == "tags" {
            value
                .try_to_relaxed()
                .map(|tags| control::set_tags(this, tags))
                .is_ok()
        } else {
            false
        }
    }

    // A script that extends the class would hide virtual methods, so this uses notifications.
    fn on_notification(&mut self, what: NodeNotification) {
        let work: fn(&Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => lifecycle::entering_tree,
            // Unlike READY, this notification comes every time that the whole character has entered the tree.
            NodeNotification::POST_ENTER_TREE => lifecycle::entered_tree,
            NodeNotification::READY => setup_check::warn_of_bone_map,
            NodeNotification::PATH_RENAMED => lifecycle::path_changed,
            NodeNotification::EXIT_TREE => lifecycle::leaving_tree,
            _ => return,
        };
        if !Engine::singleton().is_editor_hint() {
            self.defer_signals(|this| work(&this));
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        setup_check::problems(&this)
            .iter()
            .map(GString::from)
            .collect()
    }
}

impl HeldItemComponent {
    pub(super) fn held(&self) -> Rc<HeldItem> {
        HeldItem::of_bound(self)
    }

    fn aim_at(&mut self, aim: Aim, property: &str) {
        if aim.pitch.is_finite() && aim.yaw.is_finite() {
            self.held().set_aim(aim);
        } else {
            self.defer_signals(|this| {
                warn_once(
                    &this,
                    format!("{property} was not set. Give it a finite angle in radians."),
                )
            });
        }
    }

    pub(super) fn changed(&mut self, stale: Stale) {
        self.defer_signals(|mut this| {
            this.update_configuration_warnings();
            HeldItem::of(&this).refresh(stale);
        });
    }

    /// Lets `work` reach user code that calls back into this node. Signals wait until the frame ends.
    pub(super) fn defer_signals(&mut self, work: impl FnOnce(Gd<Self>)) {
        let (this, held) = (self.to_gd(), self.held());
        let _reentrant = self.base_mut();
        held.defer_signals(|| work(this));
    }
}
