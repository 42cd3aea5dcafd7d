//! One actor's view: decides each frame whether it is in first person, and enters or leaves it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use glam::Vec3;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::pose::Rig;

use super::body_cut::BodyCut;
use super::body_meshes::{BodySettings, Character, FirstPersonBody};
use super::camera_socket::CameraSocket;
use super::component::FirstPersonCameraComponent;
use super::cull_mask::CullMask;
use super::first_person::{FirstPerson, Skinned};
use super::item_link::ItemLink;
use super::node_overrides::NodeOverrides;
use super::setup_check::{FacingCheck, NO_CAMERA};
use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn_once;
use crate::item::control::{HeldItem, Stale};
use crate::item::data::edits;
use crate::item::display::item_model::{move_under, per_frame_node};
use crate::item::display::pose_watch::PoseWatch;
use crate::pose::Step;
use crate::pose::body::Body;
use crate::pose::rig;
use crate::pose::rig_settings::RigSettings;

const SHARED_LAYERS: &str = "owner_layer or others_layer is also used by another first-person view, so each player sees the other's arms. Give each split-screen player a pair of their own.";

/// The actor that a view shows, with its camera and its skeleton.
#[derive(Clone, Default)]
pub struct Subject {
    pub actor: NodeRef<Node>,
    pub camera: NodeRef<Camera3D>,
    /// Used when there is no held-item component to ask.
    pub skeleton: NodeRef<Skeleton3D>,
}

#[derive(Default)]
struct Running {
    mask: Option<CullMask>,
    first_person: Option<FirstPerson>,
    /// Keeps the game's own first-person meshes hidden. It lies beneath `first_person`'s changes.
    hiding: NodeOverrides,
    /// Whether the first-person model may still be under the camera.
    has_item_model: bool,
    facing: FacingCheck,
    cuts: Vec<Rc<BodyCut>>,
    /// The edit count and the number of anchors when those were last looked up.
    anchors_read: Option<(u64, usize)>,
}

#[derive(Default)]
pub struct View {
    pub component: Cell<NodeRef<FirstPersonCameraComponent>>,
    pub offset: Cell<Vec3>,
    subject: RefCell<Option<Subject>>,
    /// Set when `running` is for settings that have since changed.
    is_stale: Cell<bool>,
    /// Whether a frame has run since the component entered the tree.
    has_run: Cell<bool>,
    running: RefCell<Running>,
    item_link: ItemLink,
}

pub struct ViewStep(pub Weak<View>);

impl Step for ViewStep {
    fn run(&self, _: NodeRef<Node>, delta: f64) {
        if let Some(view) = self.0.upgrade() {
            view.has_run.set(true);
            view.update(Some(delta as f32));
        }
    }
}

impl View {
    pub fn subject(&self) -> Subject {
        let known = self
            .subject
            .borrow()
            .clone()
            .filter(|subject| subject.camera.get().is_some());
        known.unwrap_or_else(|| {
            let component = self.component.get().get();
            let found = component
                .as_ref()
                .map(|component| component.bind().find_subject())
                .unwrap_or_default();
            if component.is_some_and(|component| component.is_inside_tree())
                && found.camera.get().is_some()
            {
                self.subject.replace(Some(found.clone()));
                self.is_stale.set(true);
            }
            found
        })
    }

    pub fn held_item(&self) -> Option<Rc<HeldItem>> {
        HeldItem::of_actor(&self.subject().actor.get()?)
    }

    /// Makes the next update find the nodes and set them up again.
    pub fn forget(&self) {
        self.subject.take();
        self.is_stale.set(true);
    }

    pub fn leave_tree(&self) {
        self.has_run.set(false);
        if let Ok(mut running) = self.running.try_borrow_mut() {
            self.leave_first_person(&mut running);
            (running.mask, running.hiding) = Default::default();
            // The camera or the skeleton may be busy leaving the tree too.
            if let Some(held) = self.held_item().filter(|_| running.has_item_model) {
                held.later(HeldItem::park_first_person);
            }
        }
        self.forget();
    }

    /// Does nothing before the first frame, when a node that is being readied would refuse children.
    pub fn update_if_ready(self: &Rc<Self>) {
        if self.has_run.get() {
            self.update(None);
        }
    }

    fn update(self: &Rc<Self>, delta: Option<f32>) {
        let Ok(mut running) = self.running.try_borrow_mut() else {
            return;
        };
        let mut problems = Vec::new();
        self.bring_up_to_date(&mut running, delta, &mut problems);
        drop(running);
        for problem in problems {
            self.component
                .get()
                .get()
                .inspect(|component| warn_once(component, problem));
        }
    }

    fn bring_up_to_date(
        self: &Rc<Self>,
        running: &mut Running,
        delta: Option<f32>,
        problems: &mut Vec<String>,
    ) -> Option<()> {
        self.component.get().in_tree()?;
        let (subject, held) = (self.subject(), self.held_item());
        if self.is_stale.take() {
            self.restart(running, &subject, held.as_deref())?;
        }
        let component = self.component.get().in_tree()?;
        if subject.camera.get().is_none() && component.bind().could_be_first_person() {
            problems.push(NO_CAMERA.into());
        }
        let layers = component
            .bind()
            .is_first_person()
            .then(|| component.bind().layers(problems));
        if !running.mask.as_mut()?.update(layers) {
            problems.push(SHARED_LAYERS.into());
        }
        if layers.is_none() {
            self.leave_first_person(running);
            if std::mem::take(&mut running.has_item_model) {
                held?.park_first_person();
            }
            return None;
        }
        let (values, profile) = (
            component.bind().profile_values(problems),
            component.bind().profile(),
        );
        let motion = component.bind().motion_values(problems);
        let skeleton = self.skeleton(&subject, held.as_deref());
        if !running.first_person.as_ref().is_some_and(|view| {
            view.is_up_to_date(skeleton, fitted_rig(held.as_deref(), skeleton).as_ref())
        }) {
            let settings = component.bind().body_settings();
            self.enter_first_person(running, &subject, skeleton, &settings, problems);
        }
        let view = running.first_person.as_mut()?;
        if let Some((skinned, delta)) = view.skinned.as_ref().zip(delta) {
            problems.extend(running.facing.step(&subject, skeleton, &skinned.rig, delta));
        }
        view.values = values;
        (view.viewmodel_offset, view.viewmodel.feel_scale) = motion;
        let anchors_now = (edits::count(), values.anchor_count);
        let read_before = running.anchors_read.replace(anchors_now);
        if let Some(skinned) = view
            .skinned
            .as_ref()
            .filter(|_| read_before != Some(anchors_now))
        {
            view.anchors = profile.map_or(vec![(None, 1.0)], |profile| {
                profile.bind().anchors_on(&skinned.rig, problems)
            });
        }
        if let Some(held) = &held {
            self.follow_item(view, held);
            running.has_item_model = true;
        }
        let held = held.as_deref();
        if let Some(skeleton) = skeleton.get().filter(|_| read_before.is_none()) {
            view.read_pose(&skeleton, held);
        }
        delta.inspect(|&delta| view.begin_frame(held, subject.actor, delta));
        view.set_lenses(held, problems);
        view.place(held);
        view.follow_visibility();
        self.offset.set(view.offset);
        Some(())
    }

    /// Undoes what was set up for the old settings, and hides the game's own first-person meshes.
    fn restart(
        self: &Rc<Self>,
        running: &mut Running,
        subject: &Subject,
        held: Option<&HeldItem>,
    ) -> Option<()> {
        self.leave_first_person(running);
        let component = self.component.get().get()?;
        running.mask = Some(CullMask::new(component.instance_id(), subject.camera));
        if let Some(held) = held {
            self.item_link.connect(self, held);
        }
        let meshes = component.bind().body_settings().meshes;
        running.hiding = NodeOverrides::default();
        for mesh in meshes.authored() {
            running.hiding.change(&mesh, "visible", false);
        }
        Some(())
    }

    fn enter_first_person(
        self: &Rc<Self>,
        running: &mut Running,
        subject: &Subject,
        skeleton: NodeRef<Skeleton3D>,
        settings: &BodySettings,
        problems: &mut Vec<String>,
    ) {
        running.first_person = None;
        let skinned = self.set_up_body(subject, skeleton, settings, problems);
        running.cuts = skinned
            .as_ref()
            .map(|skinned| skinned.body.cuts.clone())
            .unwrap_or_default();
        running.first_person = Some(FirstPerson::new(
            subject.actor,
            subject.camera,
            settings.layers,
            skinned,
        ));
        running.anchors_read = None;
    }

    /// Moves the item's first-person model under the camera, and aims the item where the camera points.
    fn follow_item(self: &Rc<Self>, view: &mut FirstPerson, held: &Rc<HeldItem>) {
        self.item_link.connect(self, held);
        let socket = held.snapshot().first_person.socket;
        if socket.get().is_none() {
            // The socket was freed along with a camera, so the item must make it again.
            held.refresh(Stale::Item);
        }
        let snapshot = held.snapshot().clone();
        view.follow_item(&snapshot);
        if let Some(aim) = view.camera_aim(held) {
            held.set_aim(view.twist.limit(aim));
        }
    }

    /// The skeleton that the item is on, or else the actor's.
    fn skeleton(&self, subject: &Subject, held: Option<&HeldItem>) -> NodeRef<Skeleton3D> {
        let fitted = held.and_then(|held| Some(held.snapshot().fitting.as_ref()?.socket.skeleton));
        [fitted, Some(subject.skeleton)]
            .into_iter()
            .flatten()
            .find(|skeleton| skeleton.in_tree().is_some())
            // A floating item watches for a skeleton itself, which spares a search in every frame.
            .or(held.and_then(|held| held.snapshot().floating.map(|_| NodeRef::default())))
            .unwrap_or_else(|| self.find_new_skeleton(subject))
    }

    /// Searches the actor again after its model has gone, since it may have been replaced.
    fn find_new_skeleton(&self, subject: &Subject) -> NodeRef<Skeleton3D> {
        let find = |actor| Body::find(&actor, None, None).skinned().into();
        let skeleton = subject.actor.get().map(find).unwrap_or_default();
        if let Some(known) = &mut *self.subject.borrow_mut() {
            known.skeleton = skeleton;
        }
        if let Some(held) = self.held_item().filter(|_| skeleton != subject.skeleton) {
            held.refresh(Stale::Body);
        }
        skeleton
    }

    fn set_up_body(
        self: &Rc<Self>,
        subject: &Subject,
        skeleton: NodeRef<Skeleton3D>,
        settings: &BodySettings,
        problems: &mut Vec<String>,
    ) -> Option<Skinned> {
        let (bones, camera, actor) = (
            skeleton.in_tree()?,
            subject.camera.get()?,
            subject.actor.get()?,
        );
        let rig = fitted_rig(self.held_item().as_deref(), skeleton)
            .unwrap_or_else(|| rig::read(&bones, &RigSettings::assumed(subject.actor)));
        let arms_root = per_frame_node("FirstPersonArms");
        move_under(&arms_root, &camera.clone().upcast());
        let character = Character {
            actor,
            skeleton: &bones,
            rig: &rig,
            layers: settings.layers,
            arms_root: &arms_root,
        };
        let mut body = FirstPersonBody::new(&character, &settings.meshes);
        body.overrides.free_on_drop(&arms_root);
        let camera_socket = settings
            .camera_bone(&rig, problems)
            .map(|bone| CameraSocket::new(camera, &bones, &rig, bone, settings.socket_offset));
        let view = Rc::downgrade(self);
        let on_pose = move || {
            if let Some((view, skeleton)) = view.upgrade().zip(skeleton.get()) {
                view.follow_pose(&skeleton);
            }
        };
        Some(Skinned {
            skeleton,
            version: bones.get_version(),
            arms_root: NodeRef::to(&arms_root),
            _watch: PoseWatch::new(&bones, on_pose),
            rig,
            body,
            camera_socket,
            arms_skeleton: Default::default(),
        })
    }

    fn follow_pose(&self, skeleton: &Skeleton3D) {
        if let Ok(mut running) = self.running.try_borrow_mut()
            && let Some(view) = &mut running.first_person
        {
            let held = self.held_item();
            view.read_pose(skeleton, held.as_deref());
            view.place(held.as_deref());
            self.offset.set(view.offset);
        }
    }

    fn leave_first_person(&self, running: &mut Running) {
        if running.first_person.take().is_some() {
            self.offset.take();
            // The game may never set the yaw itself, and the body must not stay twisted.
            if let Some(held) = self.held_item() {
                held.set_aim(Aim {
                    yaw: 0.0,
                    ..held.aim()
                });
            }
        }
    }
}

/// The rig that the held-item component has read from this skeleton, with its bone map.
fn fitted_rig(held: Option<&HeldItem>, skeleton: NodeRef<Skeleton3D>) -> Option<Rc<Rig>> {
    let snapshot = held?.snapshot();
    let fitting = snapshot.fitting.as_ref()?;
    (fitting.socket.skeleton == skeleton && fitting.is_current())
        .then(|| fitting.skinned_rig.clone())
}
