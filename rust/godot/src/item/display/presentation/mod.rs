//! Everything that an item puts on a character: the models, the layer and the overlay.
//!
//! Nearly every step here can run the game's scripts, so nodes are looked up afresh after each.

mod actions;
mod detail;
mod frame;
mod report;

use std::rc::Rc;

use godot::classes::{Animation, PackedScene, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::config::AutomaticOverlay;
use ride_and_wield_core::item::state::{Controls, Progress};
use ride_and_wield_core::tag::TagSet;

use self::actions::Action;
pub use self::actions::{ActionRequest, Play};
use self::detail::Resting;
pub use self::frame::Frame;
use super::additive::Additive;
use super::custom_overlay::CustomOverlay;
use super::drawing::Drawing;
use super::fitting::Fitting;
use super::floating::Floating;
use super::holsters::{HandItems, Holsters};
use super::in_hand::{InHand, Shown, VisibleItem};
use super::overlay::{Overlay, Request};
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::Setup;
use crate::item::data::custom_graph::CustomGraph;
use crate::item::data::item::{NativeFirstPersonItemConfig as Config, OverlayMode};
use crate::pose::ModelWatch;
use crate::pose::Step;
use crate::pose::layer::LinkedLayer;
use crate::pose::order::Stage;
use crate::pose::poser::{Poser, request_update};

#[derive(Default)]
enum Mode {
    #[default]
    PassThrough,
    Automatic(Box<AutomaticOverlay<ClipSource>>),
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
    main: InHand,
    /// Made when the off hand first holds something.
    off: Option<Box<InHand>>,
    mode: Mode,
    overlay: Overlay,
    /// True until the overlay has been asked for this item's first pose.
    is_new_item: bool,
    layer: Option<(Gd<PackedScene>, LinkedLayer)>,
    poser: Option<Poser>,
    action: Option<Action>,
    interrupted: Vec<Gd<Animation>>,
    // These three are made when they are needed, since most characters never need them.
    additive: Option<Box<Additive>>,
    drawing: Option<Box<Drawing>>,
    holsters: Option<Box<Holsters>>,
    /// This number changes whenever a holstered model does.
    holsters_version: u64,
    /// Whether a hand is drawing or putting away, and how far each has come.
    is_moving: bool,
    progress: [Progress; 2],
    pub has_automatic_detail: bool,
    /// Set while no camera sees the character.
    resting: Option<Resting>,
}

impl Presentation {
    pub fn warn(&mut self, message: &str) {
        self.warnings.push(message.into());
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn needs_fitting(&self) -> bool {
        !self.hands().all(|hand| hand.models.has_nodes())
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
        self.main.models.attach_to(&setup.body, "");
        if let Some(off) = &mut self.off {
            off.models.attach_to(&setup.body, "OffHand");
        }
        self.is_new_item = true;
    }

    /// Removes all that runs per frame, with no fade.
    pub fn take_off_skeleton(&mut self) {
        self.interrupt_action();
        (self.mode, self.overlay, self.layer) = Default::default();
        (self.additive, self.drawing, self.holsters) = Default::default();
        self.holsters_version += 1;
        self.main.stop_following();
        self.off.iter_mut().for_each(|off| off.stop_following());
        self.setup = None;
        self.model_watch = None;
        self.stop_posing();
    }

    fn stop_posing(&mut self) {
        self.wake();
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

    pub fn has_skeleton(&self) -> bool {
        self.fitting.is_some()
    }

    /// Whether a frame will come in which a move can see the pose that it starts from.
    pub fn is_posing(&self) -> bool {
        self.host().is_some()
    }

    /// A hand has changed its item as part of a move. `hand` is 0 for the main one and 1 for the other.
    pub fn start_move(&mut self, hand: usize) {
        self.drawing.get_or_insert_default().restart(hand);
        // The frame's pose is over by now, and the new item can only be placed from a new one.
        self.skeleton().iter_mut().for_each(|it| request_update(it));
        if hand == 0 || self.main.shown.is_none() {
            // The move fades the pose, so the overlay must not.
            (self.overlay, self.is_new_item) = (Overlay::default(), true);
        }
    }

    /// Call this before `choose_pose`. An item that has just come into a hand is placed at once.
    pub fn set_progress(&mut self, progress: [Progress; 2], is_moving: bool, controls: &Controls) {
        (self.progress, self.is_moving) = (progress, is_moving);
        self.hand_over();
        if is_moving {
            self.float(controls);
        }
    }

    /// Call this after `show`. `equipped` are the main hand's item and the off hand's, even if stowed.
    pub fn show_carried(&mut self, carried: &[Gd<Config>], equipped: [Option<Gd<Config>>; 2]) {
        for item in carried {
            let (item, preview) = (item.clone(), None);
            self.check(&VisibleItem { item, preview });
        }
        let mut all = (carried.iter().chain(equipped.iter().flatten()))
            .chain(self.hands().filter_map(InHand::item));
        let is_needed = all.any(Holsters::is_needed_for);
        drop(all);
        let Some(fitting) = self.fitting.clone().filter(|_| is_needed) else {
            self.holsters_version += u64::from(self.holsters.take().is_some());
            return;
        };
        let [main, off] = equipped;
        let hands = [(self.main.shown.as_ref(), main), (self.off_shown(), off)];
        let hands = hands.map(|(shown, equipped)| HandItems {
            in_hand: shown.map(|shown| (shown.item.clone(), shown.bounds)),
            equipped,
        });
        let holsters = self.holsters.get_or_insert_default();
        self.holsters_version += u64::from(holsters.show(&fitting, carried, &hands));
    }

    /// Makes the next `show` place the models even if their transforms have not changed.
    pub fn forget_places(&mut self) {
        self.main.models.forget_places();
    }

    /// Shows the main hand's item and the off hand's.
    pub fn show(&mut self, wanted: [Option<VisibleItem>; 2], component: NodeRef<Node>) {
        let [main, off] = wanted.map(|wanted| wanted.filter(|wanted| self.check(wanted)));
        let item = main.as_ref().map(|wanted| &wanted.item);
        if item.is_none() {
            if let Some((_, layer)) = self.layer.take() {
                layer.unlink(self.times()[0]);
            }
            self.mode = Mode::PassThrough;
        } else if self.main.item().is_some_and(|shown| Some(shown) != item) {
            (self.mode, self.layer) = Default::default();
        }
        self.show_off_hand(off);
        let Some(main) = main else {
            self.main.empty();
            if let Some(off) = self.off_shown() {
                self.mode = Mode::Automatic(AutomaticOverlay::of_off_hand(off.handling).into());
            }
            return;
        };
        let item = main.item.clone();
        let mut problems = self.main.show(main, self.fitting.as_deref());

        let mut overlay = item.bind().overlay();
        if let OverlayMode::Automatic(overlay) = &mut overlay {
            overlay.handling =
                (self.main.shown.as_ref()).map_or(overlay.handling, |it| it.handling);
            overlay.off_hand = self.off_shown().map(|off| off.handling);
        }
        let is_custom = matches!(overlay, OverlayMode::Custom(_));
        let layer = (self.main.shown.as_ref()).and_then(|it| it.look.linked_layer.clone());
        problems.extend(self.set_mode(overlay, component));
        problems.extend(self.link(layer.filter(|_| !is_custom)).err());
        self.warn_about(&item, &problems);
    }

    /// Warns of the item's problems, and returns whether it can be shown.
    fn check(&mut self, VisibleItem { item, preview }: &VisibleItem) -> bool {
        let problems = item.bind().mesh_problems();
        self.warn_about(item, &problems);
        if problems.is_empty() {
            self.warnings.extend(self.fitting_warnings.iter().cloned());
            let look = preview.clone().unwrap_or_else(|| item.bind().look());
            let lesser = [look.lens_problems(), item.bind().handling_problems()].concat();
            self.warn_about(item, &lesser);
        }
        problems.is_empty()
    }

    fn show_off_hand(&mut self, wanted: Option<VisibleItem>) {
        match (wanted, &self.setup) {
            (Some(wanted), Some(setup)) => {
                let off = self.off.get_or_insert_with(|| Box::new(InHand::off_hand()));
                off.models.attach_to(&setup.body, "OffHand");
                let item = wanted.item.clone();
                let problems = off.show(wanted, self.fitting.as_deref());
                self.warn_about(&item, &problems);
            }
            _ => self.off.iter_mut().for_each(|off| off.empty()),
        }
    }

    fn off_shown(&self) -> Option<&Shown> {
        self.off.as_ref()?.shown.as_ref()
    }

    fn hands(&self) -> impl Iterator<Item = &InHand> {
        std::iter::once(&self.main).chain(self.off.as_deref())
    }

    /// The main hand's item, or else the off hand's.
    fn any_item(&self) -> Option<&Gd<Config>> {
        self.hands().find_map(InHand::item)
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
        if (self.any_item().is_some() || self.is_moving) && self.host().is_none() {
            self.poser = match (self.skeleton(), self.main.models.world().socket.get()) {
                (Some(skeleton), _) => Some(Poser::on_skeleton(&skeleton, Stage::HeldPose, step())),
                (None, socket) => socket.map(|socket| Poser::under(&socket.upcast(), step())),
            };
        }
        if let Some(poser) = &mut self.poser {
            poser.set_automatic(self.has_automatic_detail);
        }
        let is_new_item = std::mem::take(&mut self.is_new_item);
        let mut problems = Vec::new();
        let bounds = [self.main.shown.as_ref(), self.off_shown()].map(|it| it?.bounds);
        self.overlay.set_bounds(bounds[0], bounds[1]);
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
        self.check_action();
        if let Some(item) = self.any_item().cloned() {
            self.warn_about(&item, &problems);
        } else if !self.has_motion() {
            self.stop_posing();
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
