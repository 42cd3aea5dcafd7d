//! The methods of `HeldItemComponent` that tell what it shows.

use godot::classes::{Animation, SkeletonModifier3D};
use godot::prelude::*;

use super::tuning::{self, NativeFirstPersonItemTuning};
use crate::engine::node_ref::object_in;
use crate::item::control::{HeldItem, Stale};
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::item_model::ModelNodes;
use crate::item::display::snapshot::Snapshot;
use crate::pose::rig;

#[godot_api(secondary)]
impl HeldItemComponent {
    /// Whether the item is put away, for a ride or by [method stow]. [member item] stays as it is meanwhile.
    #[func]
    fn is_stowed(&self) -> bool {
        self.held().is_stowed()
    }

    /// Whether [member item] is up in the hand: not stowed, and not still being drawn. See [signal item_ready].
    #[func]
    fn is_item_ready(&self) -> bool {
        self.held().is_ready()
    }

    /// The node that holds the model of `config` on the body. Null while that item is in a hand, or is
    /// not shown at a holster.
    #[func]
    fn get_holstered_item(&self, config: Variant) -> Option<Gd<Node3D>> {
        let (config, held) = (object_in::<Config>(&config)?, self.held());
        let snapshot = held.snapshot();
        let (_, root) = snapshot
            .holstered
            .iter()
            .find(|(item, _)| *item == config)?;
        root.get()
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

    /// The node that holds the first-person model of [member off_hand_item]: the same one for every
    /// item. Null until the off hand first holds something.
    #[func]
    fn get_off_hand_first_person_item(&self) -> Option<Gd<Node3D>> {
        self.held()
            .snapshot()
            .off_hand
            .as_ref()?
            .first_person
            .root
            .get()
    }

    /// The node that holds the world model of [member off_hand_item]: the same one for every item.
    /// Null until the off hand first holds something.
    #[func]
    fn get_off_hand_world_item(&self) -> Option<Gd<Node3D>> {
        self.held().snapshot().off_hand.as_ref()?.world.root.get()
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
}

impl HeldItemComponent {
    /// The root of one of the two models, which is made again if the game has freed it.
    fn model_root(this: &Gd<Self>, nodes: fn(&Snapshot) -> ModelNodes) -> Option<Gd<Node3D>> {
        let held = HeldItem::of(this);
        let find = || nodes(&held.snapshot()).root.get();
        find().or_else(|| {
            held.refresh(Stale::Item);
            find()
        })
    }
}
