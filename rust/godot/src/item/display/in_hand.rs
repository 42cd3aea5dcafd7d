//! The item in one hand: its two models, and the socket that they follow.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;

use super::bounds::{self, Bounds};
use super::fitting::{Fitting, Socket};
use super::item_model::ModelNodes;
use super::model_pair::ModelPair;
use super::pose_watch::PoseWatch;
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
    /// Where the world model is in the socket's frame, while it has yet to come into the hand.
    slip: Rc<Cell<Option<Transform3D>>>,
    watch: Option<PoseWatch>,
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

    /// Runs the scripts of any scene that is added or removed.
    pub fn show(&mut self, wanted: VisibleItem, fitting: Option<&Fitting>) {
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
        let socket = fitting.map(|fitting| fitting.socket_for(&handling, self.is_off_hand));
        if self
            .shown
            .as_ref()
            .is_some_and(|it| it.handling != handling)
        {
            self.stop_following();
        }
        if self.watch.is_none() {
            self.watch = socket.and_then(|socket| self.follow(socket));
        }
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
        self.shown = Some(Shown {
            item,
            look,
            handling,
            socket,
            bounds,
            first_person_bounds,
        });
    }

    pub fn empty(&mut self) {
        (self.shown, self.watch) = (None, None);
        self.slip.take();
        self.models.show(Default::default());
    }

    /// The next `show` finds the socket again.
    pub fn stop_following(&mut self) {
        self.watch = None;
    }

    fn follow(&self, socket: Socket) -> Option<PoseWatch> {
        let skeleton = socket.skeleton.get()?;
        let (node, slip) = (self.models.world().socket, self.slip.clone());
        let follow = move || {
            if let Some(pose) = socket.pose() {
                node.set_transform(&slip.get().map_or(pose, |slip| pose * slip));
            }
        };
        follow();
        Some(PoseWatch::new(&skeleton, follow))
    }
}
