//! Everything that an item puts on a character: the two models, the layer and the overlay.
//!
//! Nearly every step here can run the game's scripts, so nodes are looked up afresh after each.

use std::rc::Rc;

use godot::classes::{Animation, PackedScene, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::action::ActionClock;
use ride_and_wield_core::item::config::AutomaticOverlay;
use ride_and_wield_core::item::state::Controls;
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::tag::TagSet;

use super::custom_overlay::CustomOverlay;
use super::fitting::Fitting;
use super::floating::Floating;
use super::model_pair::ModelPair;
use super::overlay::{Outcome, Overlay, Request};
use super::pose_watch::PoseWatch;
use super::snapshot::Snapshot;
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::Setup;
use crate::item::data::custom_graph::CustomGraph;
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, OverlayMode};
use crate::item::data::look::Look;
use crate::pose::ModelWatch;
use crate::pose::Step;
use crate::pose::layer::LinkedLayer;
use crate::pose::order::Stage;
use crate::pose::poser::{Poser, request_update};

/// An item to show, with any trial values from the tuning node.
pub struct VisibleItem {
    pub item: Gd<Config>,
    pub preview: Option<Look>,
}

pub enum ActionRequest {
    Play { source: ClipSource, fade_time: f32 },
    Stop,
}

#[derive(Default)]
enum Mode {
    #[default]
    PassThrough,
    Automatic(AutomaticOverlay<ClipSource>),
    Custom(CustomGraph, CustomOverlay),
}

#[derive(Default)]
pub struct Presentation {
    /// A warning can run game code, so these wait until nothing is borrowed.
    warnings: Vec<String>,
    /// What `fitting` was made from. `None` while it is off the skeleton.
    setup: Option<Setup>,
    fitting: Option<Rc<Fitting>>,
    floating: Option<Floating>,
    model_watch: Option<ModelWatch>,
    /// These wait until there is an item, since an empty-handed character gives no warning.
    fitting_warnings: Vec<String>,
    models: ModelPair,
    item: Option<(Gd<Config>, Look)>,
    mode: Mode,
    overlay: Overlay,
    /// True until the overlay has been asked for this item's first pose.
    is_new_item: bool,
    layer: Option<(Gd<PackedScene>, LinkedLayer)>,
    poser: Option<Poser>,
    watch: Option<PoseWatch>,
}

impl Presentation {
    pub fn warn(&mut self, message: &str) {
        self.warnings.push(message.into());
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn needs_fitting(&self) -> bool {
        !self.models.has_nodes()
            || !self
                .fitting
                .as_ref()
                .is_some_and(|fitting| fitting.is_current())
    }

    /// Whether the skeleton has been freed, or has gained or lost bones.
    pub fn has_skeleton_changed(&self) -> bool {
        self.fitting
            .as_ref()
            .is_some_and(|fitting| !fitting.is_current())
    }

    /// Starts again on the character that `setup` describes, unless it is on that one already.
    /// `on_model_change` is called deferred, when the character may have another skeleton.
    pub fn fit_to(&mut self, setup: &Setup, on_model_change: impl Fn() + 'static) {
        if self.setup.as_ref() != Some(setup) || self.needs_fitting() {
            self.refit(setup);
        }
        let on_change = Callable::from_fn("follow_model", move |_| on_model_change());
        self.model_watch = Some(ModelWatch::new(&setup.body, on_change));
    }

    fn refit(&mut self, setup: &Setup) {
        self.take_off_skeleton();
        self.setup = Some(setup.clone());
        self.fitting_warnings.clear();
        self.fitting = Fitting::new(setup, &mut self.fitting_warnings).map(Rc::new);
        self.floating = self.fitting.is_none().then(|| Floating::new(setup));
        self.models.attach_to(&setup.body);
        self.is_new_item = true;
    }

    /// Removes all that runs per frame, with no fade.
    pub fn take_off_skeleton(&mut self) {
        (self.mode, self.overlay, self.layer, self.watch) = Default::default();
        self.setup = None;
        self.model_watch = None;
        self.stop_posing();
    }

    fn stop_posing(&mut self) {
        if self.poser.take().is_some()
            && let Some(mut skeleton) = self
                .fitting
                .as_ref()
                .and_then(|fitting| fitting.body.skeleton.get())
        {
            request_update(&mut skeleton);
        }
    }

    /// Makes the next pose show at once, as it should for an item that has just been equipped.
    pub fn mark_new_item(&mut self) {
        self.is_new_item = true;
    }

    /// Makes the next `show` place the models even if their transforms have not changed.
    pub fn forget_places(&mut self) {
        self.models.forget_places();
    }

    pub fn show(&mut self, wanted: Option<VisibleItem>, component: NodeRef<Node>) {
        let wanted = wanted.filter(|wanted| {
            let problems = wanted.item.bind().mesh_problems();
            self.warn_about(&wanted.item, &problems);
            problems.is_empty()
        });
        let Some(VisibleItem { item, preview }) = wanted else {
            return self.put_away();
        };
        let (models, look, overlay) = {
            let config = item.bind();
            (
                config.models(),
                preview.unwrap_or_else(|| config.look()),
                config.overlay(),
            )
        };
        self.warnings.extend(self.fitting_warnings.iter().cloned());
        let problems = [look.lens_problems(), item.bind().handling_problems()].concat();
        self.warn_about(&item, &problems);
        if self.item.as_ref().is_some_and(|(shown, _)| *shown != item) {
            // Two items may share a scene, and each still gets an instance of its own.
            self.models.show(Default::default());
            (self.mode, self.layer) = Default::default();
        }
        self.models.place(&look);
        self.item = Some((item.clone(), look.clone()));
        self.follow_socket();
        self.models.show(models);

        let is_custom = matches!(overlay, OverlayMode::Custom(_));
        let mut problems = self.set_mode(overlay, component);
        problems.extend(self.link(look.linked_layer.filter(|_| !is_custom)).err());
        self.warn_about(&item, &problems);
    }

    fn put_away(&mut self) {
        if let Some((_, layer)) = self.layer.take() {
            layer.unlink(self.times()[0]);
        }
        (self.item, self.mode, self.watch) = Default::default();
        self.models.show(Default::default());
    }

    fn follow_socket(&mut self) {
        let Some(fitting) = self.fitting.as_ref().filter(|_| self.watch.is_none()) else {
            return;
        };
        let Some(skeleton) = fitting.socket.skeleton.get() else {
            return;
        };
        let (socket, node) = (fitting.socket, self.models.world().socket);
        let follow = move || {
            socket.pose().inspect(|pose| node.set_transform(pose));
        };
        follow();
        self.watch = Some(PoseWatch::new(&skeleton, follow));
    }

    fn set_mode(&mut self, wanted: OverlayMode, component: NodeRef<Node>) -> Vec<String> {
        if matches!((&self.mode, &wanted), (Mode::Custom(running, _), OverlayMode::Custom(graph)) if running == graph)
        {
            return Vec::new();
        }
        self.mode = Mode::PassThrough;
        match wanted {
            OverlayMode::Automatic(overlay) if self.fitting.is_none() && overlay.has_no_pose() => {
                Vec::new()
            }
            OverlayMode::Automatic(mut overlay) => {
                let mut problems = overlay.pose_problems();
                let is_usable = problems.is_empty();
                problems.extend(overlay.solve_problems());
                if !overlay.solve.problems().is_empty() {
                    overlay.solve = Default::default();
                }
                if is_usable {
                    self.mode = Mode::Automatic(overlay);
                }
                problems
            }
            OverlayMode::Custom(graph) => {
                let Some(skeleton) = self.skeleton() else {
                    return Vec::new();
                };
                let started = CustomOverlay::start(&graph, &skeleton, component).map(|custom| {
                    (self.mode, self.overlay) = (Mode::Custom(graph, custom), Overlay::default());
                });
                started.err().into_iter().collect()
            }
            OverlayMode::Unknown(problem) => vec![problem],
        }
    }

    fn link(&mut self, scene: Option<Gd<PackedScene>>) -> Result<(), String> {
        if self.layer.as_ref().map(|(linked, _)| linked) == scene.as_ref() {
            return Ok(());
        }
        self.layer = None;
        if let (Some(scene), Some(skeleton)) = (scene, self.skeleton()) {
            let fade = if self.is_new_item {
                0.0
            } else {
                self.times()[0]
            };
            let layer = LinkedLayer::link(&skeleton, &scene, Stage::ItemLayer, fade);
            self.layer = Some((
                scene,
                layer.map_err(|problem| format!("linked_layer {problem}"))?,
            ));
        }
        Ok(())
    }

    /// Call this after `show` and after any change of the tags. `step` makes the per-frame callback.
    pub fn choose_pose(&mut self, tags: &TagSet, step: impl FnOnce() -> Rc<dyn Step>) {
        // Even an item with no overlay keeps its step, which notices when its config is edited.
        if self.item.is_some() && self.host().is_none() {
            self.poser = match (self.skeleton(), self.models.world().socket.get()) {
                (Some(skeleton), _) => Some(Poser::on_skeleton(&skeleton, Stage::HeldPose, step())),
                (None, socket) => socket.map(|socket| Poser::under(&socket.upcast(), step())),
            };
        }
        let is_new_item = std::mem::take(&mut self.is_new_item);
        let mut problems = Vec::new();
        match (&self.mode, &self.fitting, self.host()) {
            (Mode::Automatic(overlay), Some(fitting), Some(host)) => {
                self.overlay.hold(
                    &Request {
                        fitting,
                        host,
                        overlay,
                        tags,
                        is_new_item,
                    },
                    &mut problems,
                );
            }
            _ => self.overlay.release(),
        }
        if let Some((item, _)) = self.item.clone() {
            self.warn_about(&item, &problems);
        } else if !self.overlay.is_running() {
            self.stop_posing();
        }
    }

    /// Returns the clock of the action, if one has started.
    pub fn act(&mut self, request: ActionRequest) -> Option<ActionClock> {
        let (ActionRequest::Play { source, fade_time }, Some(host)) = (request, self.host()) else {
            self.overlay.stop_action();
            return None;
        };
        let played = self.overlay.play_action(host, &source, fade_time);
        let failure = played
            .as_ref()
            .err()
            .map(|problem| format!("play_action()'s animation {problem}."));
        self.warnings.extend(failure);
        played.ok().flatten()
    }

    /// Runs one frame. Returns an action that has finished.
    pub fn pose(
        &mut self,
        host: NodeRef<Node>,
        delta: f64,
        controls: &Controls,
        clock: Option<ActionClock>,
    ) -> Option<Gd<Animation>> {
        if let (Mode::Custom(_, custom), Some(fitting)) = (&self.mode, &self.fitting) {
            custom.pose(&fitting.body.skeleton.get()?);
        }
        if let (Some(floating), Some((_, look))) = (&self.floating, &self.item) {
            let socket = floating.socket(controls.aim, look.world_transform.origin);
            self.models.world().socket.set_transform(&socket);
        }
        let was_running = self.overlay.is_running();
        let finished = self.overlay.pose(host, delta, controls.aim, clock);
        if was_running && !self.overlay.is_running() {
            request_update(&mut *self.skeleton()?);
            if self.item.is_none() {
                self.poser = None;
            }
        }
        finished
    }

    pub fn outcome(&self) -> Outcome {
        self.overlay.outcome().unwrap_or_else(|| {
            let fitting = self.fitting.as_ref().filter(|_| self.item.is_some());
            let item_side = fitting.and_then(|fitting| fitting.rig.arm_side_of(fitting.carrier));
            Outcome {
                use_of_hands: Side::BOTH.map(|side| f32::from(Some(side) == item_side)),
                ..Outcome::default()
            }
        })
    }

    pub fn snapshot(&self) -> Snapshot {
        let [blend_time, transition_time] = self.times();
        let config = self.item.as_ref().map(|(item, _)| item.bind());
        Snapshot {
            item: self.item.as_ref().map(|(item, _)| item.clone()),
            handling: config.as_ref().map(|it| it.handling()).unwrap_or_default(),
            feel: config.and_then(|config| config.feel.clone()),
            fitting: self.fitting.clone(),
            floating: self.floating,
            first_person: self.models.first_person(),
            world: self.models.world(),
            model_version: self.models.version(),
            lens: self.item.as_ref().map(|(_, look)| look.lens()),
            layer: self
                .layer
                .as_ref()
                .and_then(|(_, layer)| layer.node())
                .into(),
            clip: self.overlay.clip(),
            action: self.overlay.action(),
            blend_time,
            transition_time,
        }
    }

    /// The blend time and the transition time.
    fn times(&self) -> [f64; 2] {
        match &self.mode {
            Mode::Automatic(overlay) => [overlay.blend_time, overlay.transition_time],
            _ => [0.0; 2],
        }
    }

    fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.fitting.as_ref()?.body.skeleton.get()
    }

    fn host(&self) -> Option<NodeRef<Node>> {
        Some(NodeRef::to(&self.poser.as_ref()?.node()?))
    }

    fn warn_about(&mut self, item: &Gd<Config>, problems: &[String]) {
        if !problems.is_empty() {
            self.warnings.push(format!(
                "In {}: {}",
                item.bind().label(),
                problems.join(" ")
            ));
        }
    }
}
