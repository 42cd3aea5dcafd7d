//! The methods, setters and signals of `HeldItemComponent`. Its properties are in `item::data`.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Animation, AnimationMixer, BoneMap, Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;

use super::setup_check;
use super::tuning::{self, NativeFirstPersonItemTuning};
use crate::engine::node_ref::object_in;
use crate::engine::report::{warn, warn_once};
use crate::engine::tags;
use crate::item::control::{self, HeldItem, Origin, Stale, lifecycle};
use crate::item::data;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::{HeldItemComponent, PLUS_Z};
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::item_model::ModelNodes;
use crate::item::display::presentation::ActionRequest;
use crate::item::display::snapshot::Snapshot;
use crate::pose::rig;

#[godot_api(no_typed_signals)]
impl data::component::HeldItemComponent {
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
    /// Emitted when a clip from [method play_action] reaches its end. One that loops, is stopped or
    /// is replaced never does.
    #[signal]
    fn action_finished(animation: Gd<Animation>);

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

    /// Removes the item. Its pose fades out over its `overlay_blend_time`.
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

    /// Whether this tag, or one beneath it, is active. A seat's role and phase count too.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        let is_ride_tag = |wanted| self.held().has_ride_tag(&wanted);
        tags::has(&self.tags, &tag) || tags::tag(&tag).is_some_and(is_ride_tag)
    }

    /// Fades a reload, a shot or the like in over the held pose; the aim still applies. `animation`
    /// is an [Animation] or the name of one in the character's mixer. A looping clip plays until
    /// [method stop_action]. Returns false if the clip cannot play, or there is no held pose.
    #[func(gd_self)]
    fn play_action(this: Gd<Self>, animation: Variant) -> bool {
        let Some(source) = ClipSource::in_argument(&animation) else {
            warn_once(
                &this,
                "play_action() needs an Animation or the name of one. Check its argument.",
            );
            return false;
        };
        let fade_time = Some(this.bind().action_blend_time as f32).filter(|time| time.is_finite());
        HeldItem::of(&this).request_action(ActionRequest::Play {
            source,
            fade_time: fade_time.unwrap_or(0.0),
        })
    }

    /// Fades out the clip that [method play_action] started.
    #[func(gd_self)]
    fn stop_action(this: Gd<Self>) {
        HeldItem::of(&this).request_action(ActionRequest::Stop);
    }

    /// The clip that [method play_action] is playing, or null.
    #[func]
    fn get_action_animation(&self) -> Option<Gd<Animation>> {
        self.held().snapshot().action.clone()
    }

    /// Whether the item is put away for a ride. [member item] stays as it is meanwhile.
    #[func]
    fn is_stowed(&self) -> bool {
        self.held().is_stowed()
    }

    /// The clip of the chosen held pose. Null with no item, and in custom-graph mode.
    #[func]
    fn get_held_pose_animation(&self) -> Option<Gd<Animation>> {
        self.held().snapshot().clip.clone()
    }

    /// The held pose's weight now, from 0 to 1. After an unequip it falls to 0 as the pose fades.
    /// 0 in custom-graph mode.
    #[func]
    fn get_overlay_weight(&self) -> f64 {
        self.held().outcome().weight
    }

    /// The item's `overlay_blend_time`, in seconds. 0 with no item, and in custom-graph mode.
    #[func]
    fn get_overlay_blend_time(&self) -> f64 {
        self.held().snapshot().blend_time
    }

    /// The item's `held_pose_transition_time`, in seconds. 0 with no item, and in custom-graph mode.
    #[func]
    fn get_held_pose_transition_time(&self) -> f64 {
        self.held().snapshot().transition_time
    }

    /// The node that holds the first-person model: the same one for every item, and seen only in
    /// first person. Null until this node is ready.
    #[func(gd_self)]
    fn get_first_person_item(this: Gd<Self>) -> Option<Gd<Node3D>> {
        Self::model_root(&this, |snapshot| snapshot.first_person)
    }

    /// The node that holds the world model: the same one for every item. Null until this node is ready.
    #[func(gd_self)]
    fn get_world_item(this: Gd<Self>) -> Option<Gd<Node3D>> {
        Self::model_root(&this, |snapshot| snapshot.world)
    }

    /// The running instance of the item's `linked_layer`, or null.
    #[func]
    fn get_linked_layer(&self) -> Option<Gd<SkeletonModifier3D>> {
        self.held().snapshot().layer.get()
    }

    /// The tuning node. Null unless this peer controls the actor, an item is held and the game runs
    /// from the editor's binary.
    #[func(gd_self)]
    fn get_tuning(this: Gd<Self>) -> Option<Gd<NativeFirstPersonItemTuning>> {
        let held = HeldItem::of(&this);
        tuning::update_node(&held);
        tuning::node_of(&held)
    }

    /// The bone that was found for each role of [SkeletonProfileHumanoid] that the addon poses, as in `{&"Hips": &"pelvis"}`. A role with no bone has an empty name. Empty with no skeleton.
    #[func(gd_self)]
    fn get_found_bones(this: Gd<Self>) -> VarDictionary {
        let setup = this.bind().setup();
        setup.rig.warn_of_bone_map(&this, setup.body.skeleton);
        rig::found_bones(setup.body.skeleton, &setup.rig)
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
    fn held(&self) -> Rc<HeldItem> {
        HeldItem::of_bound(self)
    }

    /// The root of one of the two models, which is made again if the game has freed it.
    fn model_root(this: &Gd<Self>, nodes: fn(&Snapshot) -> ModelNodes) -> Option<Gd<Node3D>> {
        let held = HeldItem::of(this);
        let find = || nodes(&held.snapshot()).root.get();
        find().or_else(|| {
            held.refresh(Stale::Item);
            find()
        })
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

    fn changed(&mut self, stale: Stale) {
        self.defer_signals(|mut this| {
            this.update_configuration_warnings();
            HeldItem::of(&this).refresh(stale);
        });
    }

    /// Lets `work` reach user code that calls back into this node. Signals wait until the frame ends.
    fn defer_signals(&mut self, work: impl FnOnce(Gd<Self>)) {
        let (this, held) = (self.to_gd(), self.held());
        let _reentrant = self.base_mut();
        held.defer_signals(|| work(this));
    }
}
