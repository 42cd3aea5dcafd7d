//! The item in one hand: its two models, and the socket that they follow.

use std::cell::Cell;
use std::rc::Rc;

use crate::engine::convert::{ToCore, ToEngine};
use glam::Affine3A;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;
use ride_and_wield_core::pose::BonePose;

use super::bounds::{self, Bounds};
use super::fitting::{Fitting, Socket};
use super::holsters::Peg;
use super::item_model::ModelNodes;
use super::model_pair::ModelPair;
use super::pose_watch::PoseWatch;
use crate::engine::node_ref::NodeRef;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::data::look::Look;

/// An item to show, with any trial values from the tuning node.
pub struct VisibleItem {
    pub item: Gd<Config>,
    pub preview: Option<Look>,
}

/// What is known of the item that a hand shows.
#[derive(Clone)]
pub struct Shown {
    pub item: Gd<Config>,
    pub look: Look,
    pub handling: Handling,
    /// Its pose is the item's frame. `None` with no skeleton.
    pub socket: Option<Socket>,
    pub bounds: Bounds,
    pub first_person_bounds: Bounds,
}

#[derive(Default)]
pub struct InHand {
    pub is_off_hand: bool,
    pub models: ModelPair,
    pub shown: Option<Shown>,
    /// The holster that the world model has yet to leave, and how far it is still there, from 0 to 1.
    slip: Rc<Cell<Option<(Peg, f32)>>>,
    pub watch: Option<PoseWatch>,
}

impl InHand {
    pub fn off_hand() -> Self {
        Self {
            is_off_hand: true,
            ..Self::default()
        }
    }

    pub fn item(&self) -> Option<&Gd<Config>> {
        Some(&self.shown.as_ref()?.item)
    }

    /// Runs the scripts of any scene that is added or removed. Returns the problems that only the model reveals.
    pub fn show(&mut self, wanted: VisibleItem, fitting: Option<&Fitting>) -> Vec<String> {
        let VisibleItem { item, preview } = wanted;
        let (models, look, handling) = {
            let config = item.bind();
            let look = preview.unwrap_or_else(|| config.look());
            (config.models(), look, config.handling())
        };
        if self.item().is_some_and(|shown| *shown != item) {
            // Two items may share a scene, and each still gets an instance of its own.
            self.models.show(Default::default());
        }
        self.models.place(&look);
        let known = self.shown.as_ref().map(|it| it.handling);
        let mut socket = self.take_by(&handling, known, fitting);
        let version = self.models.version();
        self.models.show(models);

        // An item's own clips move its parts, and that must not change how it is held.
        let before = (self.shown.take())
            .filter(|before| version == self.models.version() && before.look == look);
        let measure = |nodes: ModelNodes, place| bounds::of_model(&nodes.root.get()?, place);
        let (bounds, first_person_bounds) = match before {
            Some(before) => (before.bounds, before.first_person_bounds),
            None => (
                measure(self.models.world(), look.world_transform),
                measure(self.models.first_person(), look.first_person_transform),
            ),
        };
        let mut problems = Vec::new();
        // With no skeleton, `world_transform` says where on the actor the item floats.
        let repaired = handling.on_model(fitting.and(bounds), &mut problems);
        if repaired != handling {
            socket = self.take_by(&repaired, Some(handling), fitting);
        }
        self.shown = Some(Shown {
            item,
            look,
            handling: repaired,
            socket,
            bounds,
            first_person_bounds,
        });
        problems
    }

    /// Has the world model follow the socket for `handling`. It has followed the one for `before`.
    fn take_by(
        &mut self,
        handling: &Handling,
        before: Option<Handling>,
        fitting: Option<&Fitting>,
    ) -> Option<Socket> {
        let socket = fitting.map(|fitting| fitting.socket_for(handling, self.is_off_hand));
        if before.is_some_and(|before| before != *handling) {
            self.stop_following();
        }
        if self.watch.is_none() {
            self.watch = socket.and_then(|socket| self.follow(socket));
        }
        socket
    }

    pub fn empty(&mut self) {
        (self.shown, self.watch) = (None, None);
        self.slip.take();
        self.models.show(Default::default());
    }

    /// Holds the world model back at a holster, by an amount from 0 to 1.
    pub fn keep_at(&self, slip: Option<(Peg, f32)>) {
        let is_new = self.slip.replace(slip).is_none() && slip.is_some();
        if let Some(socket) = self
            .shown
            .as_ref()
            .and_then(|it| it.socket)
            .filter(|_| is_new)
        {
            place(self.models.world().socket, &socket, slip);
        }
    }

    /// The next `show` finds the socket again.
    pub fn stop_following(&mut self) {
        self.watch = None;
    }

    fn follow(&self, socket: Socket) -> Option<PoseWatch> {
        let skeleton = socket.skeleton.get()?;
        let (node, slip) = (self.models.world().socket, self.slip.clone());
        let follow = move || {
            place(node, &socket, slip.get());
        };
        follow();
        Some(PoseWatch::new(&skeleton, follow))
    }
}

fn place(node: NodeRef<Node3D>, socket: &Socket, slip: Option<(Peg, f32)>) {
    let Some(in_hand) = socket.pose() else { return };
    let slipped = slip.and_then(|(peg, amount)| {
        let [from, to] = [in_hand, peg.pose()?].map(|it| BonePose::from_affine(&it.to_core()));
        let BonePose {
            position,
            rotation,
            scale,
        } = from.lerp(&to, amount);
        Some(Affine3A::from_scale_rotation_translation(scale, rotation, position).to_engine())
    });
    node.set_transform(&slipped.unwrap_or(in_hand));
}
