//! Shows the items that a character carries on its body.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use ride_and_wield_core::item::carry::{Fetch, Hung, Wearer};
use ride_and_wield_core::item::config::handling::{Handling, Holster};
use ride_and_wield_core::item::hold::Grips;
use ride_and_wield_core::pose::{Rig, Side};
use ride_and_wield_core::rigid::Rigid;

use super::bounds::{self, Bounds};
use super::fitting::Fitting;
use super::item_model::{ItemModel, move_under, per_frame_node};
use super::parts::switch_off;
use super::pose_watch::PoseWatch;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::pose::poser::request_update;

/// A place on the skeleton that is seen.
#[derive(Clone, Copy)]
pub struct Peg {
    skeleton: NodeRef<Skeleton3D>,
    bone: usize,
    bone_from_item: Transform3D,
}

impl Peg {
    fn new(fitting: &Fitting, hung: &Hung) -> Self {
        let rest = fitting.skinned_rig.bones.global_rest(hung.bone);
        let rest =
            Affine3A::from_scale_rotation_translation(rest.scale, rest.rotation, rest.position);
        let metres = Affine3A::from_scale(Vec3::splat(fitting.unit));
        Self {
            skeleton: fitting.socket.skeleton,
            bone: hung.bone,
            bone_from_item: (rest.inverse() * hung.rest_from_item.to_affine() * metres).to_engine(),
        }
    }

    /// The item's frame in skeleton space.
    pub fn pose(&self) -> Option<Transform3D> {
        Some(self.skeleton.bone_global_pose(self.bone)? * self.bone_from_item)
            .filter(|it| it.is_finite())
    }
}

/// Where the item in a hand belongs, and how that hand gets there.
#[derive(Clone, Copy)]
pub struct Home {
    pub peg: Peg,
    pub fetch: Option<Fetch>,
}

/// What one hand has to do with the holsters.
#[derive(Default)]
pub struct HandItems {
    /// With its world model's bounds.
    pub in_hand: Option<(Gd<Config>, Bounds)>,
    /// It may be stowed, or waiting for the old item to go down.
    pub equipped: Option<Gd<Config>>,
}

struct Entry {
    item: Gd<Config>,
    /// It has no nodes until the item is first seen on the body.
    model: ItemModel,
    /// The hand that has equipped this entry, and whether it has it in its fist.
    taken: Option<(usize, bool)>,
}

#[derive(Default)]
pub struct Holsters {
    root: NodeRef<Node3D>,
    entries: Vec<Entry>,
    /// Of the main hand and the off hand.
    pub homes: [Option<Home>; 2],
    pub watch: Option<PoseWatch>,
    has_new_models: bool,
}

impl Holsters {
    pub fn is_needed_for(item: &Gd<Config>) -> bool {
        item.bind().has_holster()
    }

    /// The node that all the models are under.
    pub fn root(&self) -> NodeRef<Node3D> {
        self.root
    }

    /// Each item that is seen on the body, with the node that holds its model.
    pub fn seen(&self) -> Vec<(Gd<Config>, NodeRef<Node3D>)> {
        let seen = self.entries.iter().filter(|entry| entry.hand().is_none());
        seen.map(|entry| (entry.item.clone(), entry.model.nodes.root))
            .collect()
    }

    /// Runs the scripts of any scene that is added or removed. Returns true if a model changed.
    pub fn show(
        &mut self,
        fitting: &Fitting,
        carried: &[Gd<Config>],
        hands: &[HandItems; 2],
    ) -> bool {
        self.list(carried, hands);
        let wearer = |rig: &Rig| Wearer::new(rig, &fitting.axes, fitting.bulk(), fitting.unit);
        let (Some(seen), Some(posed)) = (wearer(&fitting.skinned_rig), wearer(&fitting.rig)) else {
            self.entries.clear();
            return false;
        };
        let mut pegs = Vec::new();
        let mut taken_room: Vec<(Holster, Side, f32)> = Vec::new();
        self.homes = [None; 2];
        for index in 0..self.entries.len() {
            let (item, hand) = (self.entries[index].item.clone(), self.entries[index].hand());
            let bounds = match hand.and_then(|hand| hands[hand].in_hand.as_ref()) {
                Some((_, bounds)) => *bounds,
                None => self.build(index, fitting),
            };
            let handling = item.bind().handling().on_model(bounds, &mut Vec::new());
            // A second pistol goes on the other hip, and a second sword crosses the first.
            let twins = self.entries[..index].iter().filter(|it| it.item == item);
            let side = [fitting.main_side, fitting.main_side.other()][twins.count() % 2];
            let spot = match handling.holster {
                Holster::OffHip => (Holster::Hip, side.other()),
                Holster::Back => (Holster::Back, fitting.main_side),
                holster => (holster, side),
            };
            let there = taken_room.iter().filter(|it| (it.0, it.1) == spot);
            let beneath = there.map(|it| it.2).sum();
            let hang = |wearer: &Wearer| wearer.hang(&handling, bounds, side, beneath);
            let Some(hung) = hang(&seen) else { continue };
            taken_room.push((spot.0, spot.1, hung.thickness));
            let (peg, node) = (
                Peg::new(fitting, &hung),
                self.entries[index].model.nodes.socket,
            );
            node.get()
                .iter_mut()
                .for_each(|it| it.set_visible(hand.is_none()));
            match hand {
                None => pegs.push((node, peg)),
                Some(hand) => {
                    let side = [fitting.main_side, fitting.main_side.other()][hand];
                    let fetch = hang(&posed).and_then(|it| fetch(fitting, &handling, side, &it));
                    self.homes[hand] = Some(Home { peg, fetch });
                }
            }
        }
        self.follow(fitting, pegs.into());
        std::mem::take(&mut self.has_new_models)
    }

    /// Lists the carried items, then those of the hands' that are not among them.
    fn list(&mut self, carried: &[Gd<Config>], hands: &[HandItems; 2]) {
        let mut before = std::mem::take(&mut self.entries);
        let mut add = |entries: &mut Vec<Entry>, item: &Gd<Config>| {
            let kept = before.iter().position(|entry| entry.item == *item);
            entries.push(Entry {
                item: item.clone(),
                model: kept.map(|at| before.remove(at).model).unwrap_or_default(),
                taken: None,
            });
            entries.len() - 1
        };
        let can_hang = |item: &&Gd<Config>| {
            Self::is_needed_for(item) && item.bind().mesh_problems().is_empty()
        };
        for item in carried.iter().filter(can_hang) {
            add(&mut self.entries, item);
        }
        for (hand, items) in hands.iter().enumerate() {
            let in_hand = items.in_hand.as_ref().map(|(item, _)| item);
            let waiting = items.equipped.as_ref().filter(|it| Some(*it) != in_hand);
            for item in in_hand.into_iter().chain(waiting).filter(can_hang) {
                let is_free = |entry: &Entry| entry.item == *item && entry.taken.is_none();
                let found = self.entries.iter().position(is_free);
                let index = found.unwrap_or_else(|| add(&mut self.entries, item));
                self.entries[index].taken = Some((hand, Some(item) == in_hand));
            }
        }
        for mut dropped in before {
            self.has_new_models |= dropped.model.show(None);
        }
    }

    /// Makes an entry's model, and measures it.
    fn build(&mut self, index: usize, fitting: &Fitting) -> Bounds {
        let root = self.root.get().unwrap_or_else(|| {
            let mut root = per_frame_node("Holsters");
            // An item on the body is only for show: its scripts, sounds and areas rest.
            root.set_process_mode(ProcessMode::DISABLED);
            root
        });
        self.root = NodeRef::to(&root);
        move_under(&root, &fitting.socket.skeleton.get()?.upcast());
        let Entry { item, model, .. } = &mut self.entries[index];
        if let Some(socket) = model.build("HolsteredItem") {
            move_under(&socket, &root.upcast());
        }
        let ([_, content], place) = (item.bind().models(), item.bind().look().world_transform);
        model.place(place);
        if model.show(content) {
            self.has_new_models = true;
            model.instance.in_tree().inspect(switch_off);
        }
        bounds::of_model(&model.nodes.root.get()?, place)
    }

    fn follow(&mut self, fitting: &Fitting, pegs: Rc<[(NodeRef<Node3D>, Peg)]>) {
        let skeleton = fitting.socket.skeleton.get().filter(|_| !pegs.is_empty());
        let follow = move || {
            for (node, peg) in pegs.iter() {
                peg.pose().inspect(|pose| node.set_transform(pose));
            }
        };
        follow();
        self.watch = skeleton.map(|mut skeleton| {
            // Outside its update a skeleton gives the pose from before its modifiers.
            request_update(&mut skeleton);
            PoseWatch::new(&skeleton, follow)
        });
    }
}

impl Entry {
    /// The hand that has it in its fist.
    fn hand(&self) -> Option<usize> {
        let (hand, is_in_fist) = self.taken?;
        is_in_fist.then_some(hand)
    }
}

fn fetch(fitting: &Fitting, handling: &Handling, side: Side, hung: &Hung) -> Option<Fetch> {
    let grip = Grips::of(handling, side).main;
    let fist = (fitting.hand(side)?).fist(grip.radius * fitting.unit, grip.has_trigger);
    let Rigid { position, rotation } = grip.item_from_grip;
    let item_from_grip = Rigid::new(position * fitting.unit, rotation);
    Some(Fetch {
        approach: hung.approach,
        bone: hung.bone,
        rest_from_wrist: Rigid::at(hung.shortfall)
            * hung.rest_from_item
            * item_from_grip
            * fist.handle_from_wrist,
    })
}

impl Drop for Holsters {
    fn drop(&mut self) {
        if let Some(mut root) = self.root.get() {
            root.set_visible(false);
            root.queue_free();
        }
    }
}
