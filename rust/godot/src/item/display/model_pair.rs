//! An item's first-person model and its world model, which are always built, placed and shown as a pair.

use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::item_model::{ItemModel, ModelNodes, move_under};
use super::parts::leave_acting_to_world;
use crate::item::data::item::Content;
use crate::item::data::look::Look;
use crate::pose::body::Body;

#[derive(Default)]
pub struct ModelPair {
    first_person: ItemModel,
    world: ItemModel,
    version: u64,
}

impl ModelPair {
    pub fn first_person(&self) -> ModelNodes {
        self.first_person.nodes
    }

    pub fn world(&self) -> ModelNodes {
        self.world.nodes
    }

    /// The instances of the item's scenes, the world one first.
    pub fn instances(&self) -> [Option<Gd<Node>>; 2] {
        [&self.world, &self.first_person].map(|model| model.instance.in_tree())
    }

    /// This number changes whenever either model does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// False before the first `attach_to`, and after the game has freed either root.
    pub fn has_nodes(&self) -> bool {
        self.world().root.get().is_some() && self.first_person().root.get().is_some()
    }

    /// Makes any missing nodes, and moves the sockets under the skeleton or, with none, the actor.
    /// The nodes' names start with `prefix`.
    pub fn attach_to(&mut self, body: &Body, prefix: &str) {
        if let Some(mut socket) = self.first_person.build(&format!("{prefix}FirstPersonItem")) {
            // The socket stays off until a first-person view moves it under its camera.
            socket.set_visible(false);
            socket.set_process_mode(ProcessMode::DISABLED);
        }
        self.world.build(&format!("{prefix}WorldItem"));
        let parent = body.skinned().map(Gd::upcast).or(body.actor.get());
        if let (Some(socket), Some(parent)) = (self.world().socket.get(), parent) {
            move_under(&socket, &parent);
        }
        self.first_person().park_beside(&self.world());
    }

    pub fn place(&mut self, look: &Look) {
        self.first_person.place(look.first_person_transform);
        self.world.place(look.world_transform);
    }

    /// Makes the next `place` move the models even if their transforms have not changed.
    pub fn forget_places(&mut self) {
        (self.first_person.placed, self.world.placed) = (None, None);
    }

    /// Runs the scripts of any scene that is added or removed.
    pub fn show(&mut self, [first_person, world]: [Option<Content>; 2]) {
        let has_changed = self.first_person.show(first_person) | self.world.show(world);
        self.version += u64::from(has_changed);
        if let (true, Some(first_person), Some(world)) = (
            has_changed,
            self.first_person.instance.get(),
            self.world.instance.get(),
        ) {
            leave_acting_to_world(&first_person, &world);
        }
    }
}
