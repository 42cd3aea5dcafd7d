//! `HeldItemComponent`: the node that scripts equip items on. A façade over `HeldItem`.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Animation, AnimationMixer, Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;

use super::setup_check;
use super::tuning::{self, NativeFirstPersonItemTuning};
use crate::engine::node_ref::{NodeRef, filled_slots, object_in};
use crate::engine::object_array::ObjectArray;
use crate::engine::report::{warn, warn_once};
use crate::engine::tags;
use crate::item::control::held_item::{HeldItem, Shown, Stale};
use crate::item::data::clip_source::ClipSource;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::fitting::{DEFAULT_SOCKET, Setup};
use crate::item::display::item_model::HolderNodes;
use crate::net;
use crate::pose::body::Body;

/// Puts an item in a character's hand, and poses the upper body to hold and aim it.
///
/// Add it under a character that has a [Skeleton3D] and call [method equip]. The character's own
/// animation needs no change. For the owner's view, add a [FirstPersonCameraComponent] too.
/// Inventory, ammunition and firing stay the game's.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HeldItemComponent {
    base: Base<Node>,
    /// The item being held, or null. Assigning one is the same as [method equip], and assigning null
    /// the same as [method unequip].
    #[export]
    #[var(get, set)]
    item: PhantomVar<Option<Gd<Config>>>,
    /// The item that [method toggle_debug_item] equips.
    #[export]
    default_debug_item: Option<Gd<Config>>,
    /// The active tags, such as `State.Sprinting`. They choose among the item's held poses.
    #[export]
    #[var(set)]
    tags: PackedStringArray,
    /// How far the character aims above the horizon, in radians. While the character is seen in
    /// first person it follows the camera, and afterwards it keeps its last value. Synchronize it for other players.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    aim_pitch: PhantomVar<f32>,
    /// How far the character aims to the left of where its body faces, in radians: for looking
    /// around from a seat. It follows the camera in first person, and returns to 0 afterwards.
    #[export(range = (-110.0, 110.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    aim_yaw: PhantomVar<f32>,
    /// How long a clip from [method play_action] takes to fade in and out, in seconds. Default 0.1.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.1)]
    action_blend_time: f64,

    /// The character. Empty: this node's parent.
    #[export_group(name = "Character")]
    #[export]
    #[var(set)]
    actor: NodeRef<Node>,
    /// The skeleton to pose. Empty: the one under the actor that has the most bones.
    #[export]
    #[var(set)]
    skeleton: NodeRef<Skeleton3D>,
    /// The player or tree in which clips are looked up by name. Empty: found under the actor.
    #[export]
    #[var(set)]
    animation_mixer: NodeRef<AnimationMixer>,
    /// Which way the actor faces. Only used for a skeleton with no pair of limbs to tell by.
    #[export(enum = (MinusZ = 0, PlusZ = 1))]
    #[var(set)]
    facing: i32,
    /// The bone that items follow. Default `weapon_r`; a rig without it uses its own hand slot, or
    /// its right hand.
    #[export]
    #[var(set)]
    #[init(val = DEFAULT_SOCKET.into())]
    socket_bone: StringName,

    /// The peer that controls this character. Default 0: the actor's multiplayer authority.
    #[export_group(name = "Multiplayer")]
    #[export(range = (0.0, 2147483647.0, 1.0))]
    #[var(set)]
    pub controlling_peer: i32,
    /// The items that the controlling peer may equip by itself. The server may equip any.
    #[export]
    pub equippable_items: ObjectArray<Config>,

    pub holding: Rc<HeldItem>,
}

#[godot_api]
impl HeldItemComponent {
    /// The actor faces -Z, as Godot's own nodes do.
    #[constant]
    const FACING_MINUS_Z: i32 = 0;
    /// The actor faces +Z, as glTF models do.
    #[constant]
    const FACING_PLUS_Z: i32 = 1;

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
        item.is_some() && Self::request_item(&this, item)
    }

    /// Removes the item. Its pose fades out over its `overlay_blend_time`.
    #[func(gd_self)]
    fn unequip(this: Gd<Self>) {
        Self::request_item(&this, None);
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
        Self::request_item(&this, debug_item.filter(|_| held.is_none()));
    }

    /// Adds a tag to [member tags], unless it is there.
    #[func(gd_self)]
    fn add_tag(this: Gd<Self>, tag: StringName) {
        let list = tags::with(&this.bind().tags, &tag);
        Self::change_tags(this, list);
    }

    /// Removes a tag from [member tags]. Tags beneath it stay.
    #[func(gd_self)]
    fn remove_tag(this: Gd<Self>, tag: StringName) {
        let list = tags::without(&this.bind().tags, &tag);
        Self::change_tags(this, list);
    }

    /// Whether this tag, or one beneath it, is active. A seat's role and phase count too.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        let is_extra = |wanted| self.holding.wish.borrow().extra_tags.satisfies(&wanted);
        tags::has(&self.tags, &tag) || tags::tag(&tag).is_some_and(is_extra)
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
        Self::holding(&this).request_action(Some((source, fade_time.unwrap_or(0.0))))
    }

    /// Fades out the clip that [method play_action] started.
    #[func(gd_self)]
    fn stop_action(this: Gd<Self>) {
        Self::holding(&this).request_action(None);
    }

    /// The clip that [method play_action] is playing, or null.
    #[func]
    fn get_action_animation(&self) -> Option<Gd<Animation>> {
        self.holding.shown.borrow().action.clone()
    }

    /// Whether the item is put away for a ride. [member item] stays as it is meanwhile.
    #[func]
    fn is_stowed(&self) -> bool {
        self.holding.is_stowed()
    }

    /// The clip of the chosen held pose. Null with no item, and in custom-graph mode.
    #[func]
    fn get_held_pose_animation(&self) -> Option<Gd<Animation>> {
        self.holding.shown.borrow().clip.clone()
    }

    /// The held pose's weight now, from 0 to 1. After an unequip it falls to 0 as the pose fades.
    /// 0 in custom-graph mode.
    #[func]
    fn get_overlay_weight(&self) -> f64 {
        self.holding.outcome.get().weight
    }

    /// The item's `overlay_blend_time`, in seconds. 0 with no item, and in custom-graph mode.
    #[func]
    fn get_overlay_blend_time(&self) -> f64 {
        self.holding.shown.borrow().blend_time
    }

    /// The item's `held_pose_transition_time`, in seconds. 0 with no item, and in custom-graph mode.
    #[func]
    fn get_held_pose_transition_time(&self) -> f64 {
        self.holding.shown.borrow().transition_time
    }

    /// The node that holds the first-person model: the same one for every item, and seen only in
    /// first person. Null until this node is ready.
    #[func(gd_self)]
    fn get_first_person_item(this: Gd<Self>) -> Option<Gd<Node3D>> {
        Self::holder(&this, |shown| shown.first_person)
    }

    /// The node that holds the world model: the same one for every item. Null until this node is ready.
    #[func(gd_self)]
    fn get_world_item(this: Gd<Self>) -> Option<Gd<Node3D>> {
        Self::holder(&this, |shown| shown.world)
    }

    /// The running instance of the item's `linked_layer`, or null.
    #[func]
    fn get_linked_layer(&self) -> Option<Gd<SkeletonModifier3D>> {
        self.holding.shown.borrow().layer.get()
    }

    /// The tuning node. Null unless this peer controls the actor, an item is held and the game runs
    /// from the editor's binary.
    #[func(gd_self)]
    fn get_tuning(this: Gd<Self>) -> Option<Gd<NativeFirstPersonItemTuning>> {
        let holding = Self::holding(&this);
        tuning::keep_in_step(&holding);
        holding.tuning.get().get()
    }

    /// Returns [member item].
    #[func]
    fn get_item(&self) -> Option<Gd<Config>> {
        self.holding.item()
    }

    /// Sets [member item]. Unlike an assignment, it emits its signals at the end of the frame.
    #[func]
    fn set_item(&mut self, item: Option<Gd<Config>>) {
        self.defer_signals(|this| Self::assign_item(&this, item));
    }

    /// Sets [member tags]. Unlike an assignment, it emits its signals at the end of the frame.
    #[func]
    fn set_tags(&mut self, tags: PackedStringArray) {
        self.defer_signals(|this| Self::change_tags(this, tags));
    }

    /// Returns [member aim_pitch].
    #[func]
    fn get_aim_pitch(&self) -> f32 {
        self.holding.aim.get().pitch
    }

    /// Sets [member aim_pitch]. A number that is not finite is ignored.
    #[func]
    fn set_aim_pitch(&mut self, pitch: f32) {
        self.aim_at(
            Aim {
                pitch,
                ..self.holding.aim.get()
            },
            "aim_pitch",
        );
    }

    /// Returns [member aim_yaw].
    #[func]
    fn get_aim_yaw(&self) -> f32 {
        self.holding.aim.get().yaw
    }

    /// Sets [member aim_yaw]. A number that is not finite is ignored.
    #[func]
    fn set_aim_yaw(&mut self, yaw: f32) {
        self.aim_at(
            Aim {
                yaw,
                ..self.holding.aim.get()
            },
            "aim_yaw",
        );
    }

    /// Sets [member actor].
    #[func]
    fn set_actor(&mut self, actor: Option<Gd<Node>>) {
        self.actor = actor.into();
        crate::engine::actor::record_choice(self.base().instance_id(), self.actor.id());
        self.changed(Stale::Body);
    }

    /// Sets [member skeleton].
    #[func]
    fn set_skeleton(&mut self, skeleton: Option<Gd<Skeleton3D>>) {
        self.skeleton = skeleton.into();
        self.changed(Stale::Body);
    }

    /// Sets [member animation_mixer].
    #[func]
    fn set_animation_mixer(&mut self, mixer: Option<Gd<AnimationMixer>>) {
        self.animation_mixer = mixer.into();
        self.changed(Stale::Body);
    }

    /// Sets [member facing].
    #[func]
    fn set_facing(&mut self, facing: i32) {
        self.facing = facing;
        self.changed(Stale::Body);
    }

    /// Sets [member socket_bone].
    #[func]
    fn set_socket_bone(&mut self, bone: StringName) {
        self.socket_bone = bone;
        self.changed(Stale::Body);
    }

    /// Sets [member controlling_peer].
    #[func]
    fn set_controlling_peer(&mut self, peer: i32) {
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
                .map(|item| Self::assign_item(&this, item))
                .is_ok()
        } else if property == "tags" {
            value
                .try_to_relaxed()
                .map(|tags| Self::change_tags(this, tags))
                .is_ok()
        } else {
            false
        }
    }

    // Notifications, not virtual methods: a script that extends the class would hide those.
    fn on_notification(&mut self, what: NodeNotification) {
        let work: fn(&Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => Self::entering_tree,
            // Unlike `ready`, it comes every time that the whole character has entered the tree.
            NodeNotification::POST_ENTER_TREE => Self::entered_tree,
            NodeNotification::PATH_RENAMED => net::items::appeared,
            NodeNotification::EXIT_TREE => Self::leaving_tree,
            _ => return,
        };
        if !Engine::singleton().is_editor_hint() {
            self.defer_signals(|this| work(&this));
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let component = this.bind();
        let single = [
            ("item", component.get_item()),
            ("default_debug_item", component.default_debug_item.clone()),
        ];
        let listed = filled_slots(&component.equippable_items)
            .map(|(index, item)| (format!("equippable_items[{index}]"), item));
        let items = single
            .into_iter()
            .filter_map(|(property, item)| Some((property.to_owned(), item?)))
            .chain(listed)
            .collect();
        let setup = component.setup();
        drop(component);
        setup_check::problems(&this, &setup, items)
            .iter()
            .map(GString::from)
            .collect()
    }
}

impl HeldItemComponent {
    pub fn actor(&self) -> Option<Gd<Node>> {
        self.actor.get().or_else(|| self.base().get_parent())
    }

    /// Whether this peer controls the actor. With no connection, it controls every actor.
    pub fn is_controlled_here(&self) -> bool {
        self.actor()
            .is_some_and(|actor| net::is_controlled_here(&actor, self.controlling_peer))
    }

    pub fn setup(&self) -> Setup {
        let find = |actor| Body::find(&actor, self.skeleton.get(), self.animation_mixer.get());
        Setup {
            body: self.actor().map(find).unwrap_or_default(),
            socket_bone: self.socket_bone.to_string(),
            faces_plus_z: self.facing == Self::FACING_PLUS_Z,
        }
    }

    pub fn holding(this: &Gd<Self>) -> Rc<HeldItem> {
        let holding = this.bind().holding.clone();
        holding.component.set(NodeRef::to(this));
        holding
    }

    fn holder(this: &Gd<Self>, nodes: fn(&Shown) -> HolderNodes) -> Option<Gd<Node3D>> {
        let holding = Self::holding(this);
        let find = || nodes(&holding.shown.borrow()).holder.get();
        find().or_else(|| {
            holding.refresh(Stale::Item);
            find()
        })
    }

    fn change_tags(mut this: Gd<Self>, list: PackedStringArray) {
        if this.bind().tags != list {
            let holding = Self::holding(&this);
            holding.wish.borrow_mut().tags = tags::set(&list);
            this.bind_mut().tags = list;
            holding.refresh(Stale::Tags);
        }
    }

    fn aim_at(&mut self, aim: Aim, property: &str) {
        if aim.pitch.is_finite() && aim.yaw.is_finite() {
            self.holding.aim.set(aim);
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
            Self::holding(&this).refresh(stale);
        });
    }

    /// Lets `work` reach user code that calls back into this node. Signals wait until the frame ends.
    fn defer_signals(&mut self, work: impl FnOnce(Gd<Self>)) {
        let (this, holding) = (self.to_gd(), self.holding.clone());
        let was_bound = holding.is_bound.replace(true);
        let _reentrant = self.base_mut();
        work(this);
        holding.is_bound.set(was_bound);
    }
}
