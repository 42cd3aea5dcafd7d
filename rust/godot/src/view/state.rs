//! One actor's view: decides each frame whether it is in first person, and enters or leaves it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use glam::Vec3;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::pose::Rig;

use super::body_cut::BodyCut;
use super::body_meshes::{DressedBody, Wearer};
use super::camera_socket::CameraSocket;
use super::component::{FirstPersonCameraComponent, Outfit};
use super::cull_mask::CullMask;
use super::first_person::{FirstPerson, Skinned};
use super::node_overrides::NodeOverrides;
use super::space::relative_to;
use crate::engine::convert::rigid;
use crate::engine::node_ref::NodeRef;
use crate::engine::report::warn_once;
use crate::item::control::held_item::{HeldItem, Stale};
use crate::item::data::edits;
use crate::item::display::item_model::{move_under, per_frame_node};
use crate::item::display::pose_watch::PoseWatch;
use crate::pose::Step;
use crate::pose::body::Body;
use crate::pose::rig;

pub const NO_CAMERA: &str =
    "camera is not set and the actor has no Camera3D. Add one, or set camera.";
const SHARED_LAYERS: &str = "owner_layer or others_layer is also used by another first-person view, so each player sees the other's arms. Give each split-screen player a pair of their own.";

const FACES_AWAY: &str = "The model faces away from camera, so its arms are seen from the front. Turn the model by 180° about Y: most imported models face +Z, and a camera looks along -Z.";
/// The cosine of the angle between the camera and the body beyond which they are back to back.
const OPPOSED: f32 = -0.95;

pub fn facing_problem(
    camera: NodeRef<Camera3D>,
    skeleton: NodeRef<Skeleton3D>,
    rig: &Rig,
) -> Option<String> {
    let in_skeleton = relative_to(&skeleton.in_tree()?.upcast(), &camera.in_tree()?.upcast())?;
    // The right axes are compared, since pitch does not change them.
    let right = rigid(in_skeleton)?.rotation * Vec3::X;
    (right.dot(rig.axes?.right) < OPPOSED).then(|| FACES_AWAY.into())
}

/// The nodes that a view is of.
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
    /// Whether the first-person holder may still be under the camera.
    has_holder: bool,
    /// Later on, a player may well be looking back from a seat.
    has_checked_facing: bool,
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

    pub fn holding(&self) -> Option<Rc<HeldItem>> {
        HeldItem::of(&self.subject().actor.get()?)
    }

    /// Has the next update look for its nodes and dress them afresh.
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
            if let Some(holding) = self.holding().filter(|_| running.has_holder) {
                holding.later(HeldItem::park_first_person);
            }
        }
        self.forget();
    }

    /// Before the first frame, the nodes that get children may still be readying their own.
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
        let component = self.component.get().in_tree()?;
        let (subject, holding) = (self.subject(), self.holding());
        if self.is_stale.take() {
            self.leave_first_person(running);
            running.mask = Some(CullMask::new(component.instance_id(), subject.camera));
            if let Some(holding) = &holding {
                holding.view.replace(Rc::downgrade(self));
            }
            let meshes = component.bind().outfit().meshes;
            running.hiding = NodeOverrides::default();
            for mesh in meshes.authored() {
                running.hiding.change(&mesh, "visible", false);
            }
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
        let Some(layers) = layers else {
            self.leave_first_person(running);
            if std::mem::take(&mut running.has_holder) {
                holding?.park_first_person();
            }
            return None;
        };
        let (numbers, profile) = (
            component.bind().numbers(problems),
            component.bind().profile(),
        );
        let fitted = holding
            .as_ref()
            .and_then(|holding| Some(holding.shown.borrow().fitting.as_ref()?.body.skeleton));
        let skeleton = [fitted, Some(subject.skeleton)]
            .into_iter()
            .flatten()
            .find(|skeleton| skeleton.in_tree().is_some())
            .unwrap_or_else(|| self.find_new_skeleton(&subject));
        if !running
            .first_person
            .as_ref()
            .is_some_and(|view| view.is_up_to_date(skeleton))
        {
            let outfit = component.bind().outfit();
            running.first_person = None;
            let skinned = self.dress(&subject, skeleton, &outfit, problems);
            if let Some(skinned) = &skinned
                && !std::mem::replace(&mut running.has_checked_facing, true)
            {
                problems.extend(facing_problem(subject.camera, skeleton, &skinned.rig));
            }
            running.cuts = skinned
                .as_ref()
                .map(|skinned| skinned.body.cuts.clone())
                .unwrap_or_default();
            running.first_person = Some(FirstPerson::new(subject.camera, layers, skinned));
            running.anchors_read = None;
        }
        let view = running.first_person.as_mut()?;
        view.numbers = numbers;
        let anchors_now = (edits::count(), numbers.anchor_count);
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
        if let Some(holding) = &holding {
            holding.view.replace(Rc::downgrade(self));
            let socket = holding.shown.borrow().first_person.socket;
            if socket.get().is_none() {
                // It went with a camera that the game freed.
                holding.refresh(Stale::Item);
            }
            let shown = holding.shown.borrow().clone();
            view.follow_item(&shown);
            running.has_holder = true;
            holding
                .aim
                .set(view.camera_aim(holding).unwrap_or(holding.aim.get()));
        }
        let holding = holding.as_deref();
        if let Some(skeleton) = skeleton.get().filter(|_| read_before.is_none()) {
            view.read_pose(&skeleton, holding);
        }
        delta.inspect(|&delta| view.begin_frame(delta));
        view.set_lenses(holding, problems);
        view.place(holding);
        view.follow_visibility();
        self.offset.set(view.offset);
        Some(())
    }

    /// For an actor whose model has gone, and may have been replaced.
    fn find_new_skeleton(&self, subject: &Subject) -> NodeRef<Skeleton3D> {
        let find = |actor| Body::find(&actor, None, None).skeleton;
        let skeleton = subject.actor.get().map(find).unwrap_or_default();
        if let Some(known) = &mut *self.subject.borrow_mut() {
            known.skeleton = skeleton;
        }
        if let Some(holding) = self.holding().filter(|_| skeleton != subject.skeleton) {
            holding.refresh(Stale::Body);
        }
        skeleton
    }

    fn dress(
        self: &Rc<Self>,
        subject: &Subject,
        skeleton: NodeRef<Skeleton3D>,
        outfit: &Outfit,
        problems: &mut Vec<String>,
    ) -> Option<Skinned> {
        let (bones, camera, actor) = (
            skeleton.in_tree()?,
            subject.camera.get()?,
            subject.actor.get()?,
        );
        let (rig, arms_root) = (rig::read(&bones), per_frame_node("FirstPersonArms"));
        move_under(&arms_root, &camera.clone().upcast());
        let wearer = Wearer {
            actor,
            skeleton: &bones,
            rig: &rig,
            layers: outfit.layers,
            arms_root: &arms_root,
        };
        let mut body = DressedBody::new(&wearer, &outfit.meshes);
        body.dressing.keep(&arms_root);
        let camera_socket = outfit
            .camera_bone(&rig, problems)
            .map(|bone| CameraSocket::new(camera, &bones, &rig, bone, outfit.socket_offset));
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
        })
    }

    fn follow_pose(&self, skeleton: &Skeleton3D) {
        if let Ok(mut running) = self.running.try_borrow_mut()
            && let Some(view) = &mut running.first_person
        {
            let holding = self.holding();
            view.read_pose(skeleton, holding.as_deref());
            view.place(holding.as_deref());
            self.offset.set(view.offset);
        }
    }

    fn leave_first_person(&self, running: &mut Running) {
        if running.first_person.take().is_some() {
            self.offset.take();
            // The game may never set the yaw itself, and the body must not stay twisted.
            if let Some(holding) = self.holding() {
                holding.aim.update(|aim| Aim { yaw: 0.0, ..aim });
            }
        }
    }
}
