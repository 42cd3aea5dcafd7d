//! `FirstPersonCameraComponent`: the node that gives an actor a first-person view.

use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{Camera3D, Engine, MeshInstance3D};
use godot::prelude::*;
use ride_and_wield_core::item::config::number_problem;
use ride_and_wield_core::view::layers::Layers;
use ride_and_wield_core::view::lens::LensOverride;

use super::body_meshes::{BodyMeshes, BodySettings};
use super::node_overrides::all_under;
use super::profile::{FirstPersonCameraProfile, ProfileValues};
use super::setup_check;
use super::space::focal_length;
use super::state::{Subject, View, ViewStep};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::enums::{enum_property, script_enum};
use crate::engine::node_ref::{NodeRef, ancestors, filled_slots, object_in};
use crate::engine::object_array::ObjectArray;
use crate::engine::peer::is_controlled_here;
use crate::item::control::HeldItem;
use crate::pose::body::Body;
use crate::pose::poser::Poser;

/// Gives a character a first-person view of its own arms, legs and item. Everyone else sees its whole body.
///
/// Add it to the character beside a [HeldItemComponent], and put a [Camera3D] at the character's
/// eyes. Your script still turns the camera, and the character aims where it points. The arms and
/// the item get their own field of view and never clip into walls, and the whole body still casts
/// its shadow.
///
/// With **View** at **Automatic**, the character is seen in first person whenever that camera is
/// current. So changing the view is changing the camera:
///
/// ```gdscript
/// extends CharacterBody3D
///
/// @onready var view: FirstPersonCameraComponent = $FirstPersonCameraComponent
/// @onready var eyes: Camera3D = $Eyes
/// @onready var chase: Camera3D = $SpringArm3D/Chase
///
/// func toggle_view() -> void:
///     if view.is_first_person():
///         chase.make_current()
///     else:
///         eyes.make_current()
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FirstPersonCameraComponent {
    base: Base<Node>,
    /// The camera to show the first-person view to. If empty, it is the first one under the actor.
    #[export]
    #[var(set)]
    camera: NodeRef<Camera3D>,
    /// The field of view, the depth scale and the framing. If empty, a new profile's values are used.
    #[export]
    #[var(set)]
    profile: Option<Gd<FirstPersonCameraProfile>>,
    /// When the actor is seen in first person. Default [constant VIEW_AUTOMATIC].
    #[export(enum = (Automatic = 0, FirstPerson = 1, ThirdPerson = 2))]
    #[var(get, set)]
    view: i32,
    /// A bone, such as `Head`, whose position the camera takes in first person. Framing is then off.
    /// The game still sets the camera's rotation.
    #[export]
    #[var(set)]
    camera_socket_bone: StringName,
    /// Where the camera sits from [member camera_socket_bone], in metres, with +Y up and -Z ahead
    /// when the character is at rest.
    #[export]
    #[var(set)]
    camera_socket_offset: Vector3,

    /// Your own motion of the arms and the item, in the camera's space, on top of all the rest. Set it
    /// in any frame, for a lean, a slide or a shake.
    #[export_group(name = "Motion")]
    #[export]
    viewmodel_offset: Transform3D,
    /// Scales the sway, bob, recoil and pull at walls that this player sees, for a comfort setting.
    /// 0 turns them off. Default 1.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 1.0)]
    feel_scale: f32,

    /// The meshes that everyone else sees. If empty, they are all that are under the skeleton or skinned to it.
    #[export_group(name = "Body")]
    #[export]
    #[var(set)]
    full_body_meshes: ObjectArray<MeshInstance3D>,
    /// First-person arms of your own, skinned to the same skeleton. These nodes are kept hidden, and
    /// the view shows copies of them. If empty, the arms are cut from the full body.
    #[export]
    #[var(set)]
    upper_body_meshes: ObjectArray<MeshInstance3D>,
    /// First-person legs of your own, skinned to the same skeleton, and shown only in first person.
    /// If empty, the legs and the trunk are cut from the full body.
    #[export]
    #[var(set)]
    lower_body_meshes: ObjectArray<MeshInstance3D>,

    /// The render layer of what only the owner sees. Take it out of the `cull_mask` of mirrors and
    /// other cameras. Each split-screen player needs a pair of layers of their own. Default 19.
    #[export_group(name = "Render layers")]
    #[export(range = (1.0, 20.0, 1.0))]
    #[var(set)]
    #[init(val = Layers::DEFAULT_NUMBERS[0])]
    owner_layer: i32,
    /// The render layer that the body and the world item move to in first person. Default 20.
    #[export(range = (1.0, 20.0, 1.0))]
    #[var(set)]
    #[init(val = Layers::DEFAULT_NUMBERS[1])]
    others_layer: i32,

    state: Rc<View>,
    step: Option<Poser>,
}

enum_property!(
    FirstPersonCameraComponent.view,
    get_view,
    "FirstPersonCameraComponent.ActorView"
);

script_enum!(FirstPersonCameraComponent.ActorView {
    /// First person while this peer controls the actor and the camera is current.
    const VIEW_AUTOMATIC: i32 = 0;
    /// Always first person, for example to spectate another player.
    const VIEW_FIRST_PERSON: i32 = 1;
    /// Never first person.
    const VIEW_THIRD_PERSON: i32 = 2;
});

#[godot_api]
impl FirstPersonCameraComponent {
    /// Whether the actor is seen in first person.
    #[func]
    pub fn is_first_person(&self) -> bool {
        let camera = self.state.subject().camera.in_tree();
        camera.is_some_and(|camera| self.view == Self::VIEW_FIRST_PERSON || camera.is_current())
            && self.could_be_first_person()
    }

    /// The vertical field of view of the arms, in degrees: the profile's, or the held item's if that
    /// overrides it for the whole set. Empty hands are drawn with the camera's own.
    #[func]
    fn get_first_person_fov(&self) -> f64 {
        self.profile_values(&mut Vec::new())
            .lens
            .for_arms(&self.wanted_lens())
            .fov
    }

    /// The depth scale of the arms: the profile's, or the held item's if that overrides it for the
    /// whole set.
    #[func]
    fn get_first_person_scale(&self) -> f64 {
        self.profile_values(&mut Vec::new())
            .lens
            .for_arms(&self.wanted_lens())
            .scale
    }

    /// How far framing has moved the arms and the item, in metres in the camera's space.
    #[func]
    fn get_framing_offset(&self) -> Vector3 {
        self.state.offset.get().to_engine()
    }

    /// Where a point of the first-person item appears to be, given its global position. Start
    /// tracers and muzzle flashes there. In third person, returns `point`.
    #[func]
    fn first_person_to_world(&self, point: Vector3) -> Vector3 {
        let apparent = || {
            let camera = self
                .state
                .subject()
                .camera
                .in_tree()
                .filter(|_| self.is_first_person())?;
            let (eye, lens) = (
                rigid(camera.get_global_transform())?,
                self.profile_values(&mut Vec::new()).lens,
            );
            let in_camera = lens
                .for_item(&self.wanted_lens())
                .apparent(eye.inverse() * point.to_core(), focal_length(&camera)?);
            Some((eye * in_camera).to_engine())
        };
        apparent().unwrap_or(point)
    }

    /// Dresses the body and the item afresh. Call it after adding a mesh to either, or changing one
    /// of their materials, since the view draws copies.
    #[func]
    fn refresh(&mut self) {
        self.state.forget();
        self.update();
    }

    /// Sets [member camera].
    #[func]
    fn set_camera(&mut self, camera: Option<Gd<Camera3D>>) {
        self.camera = camera.into();
        self.refresh();
    }

    /// Sets [member profile].
    #[func]
    fn set_profile(&mut self, profile: Option<Gd<FirstPersonCameraProfile>>) {
        self.profile = profile;
        self.refresh();
    }

    /// Sets [member view].
    #[func]
    fn set_view(&mut self, view: i32) {
        self.view = view;
        self.update();
    }

    /// Sets [member camera_socket_bone].
    #[func]
    fn set_camera_socket_bone(&mut self, bone: StringName) {
        self.camera_socket_bone = bone;
        self.refresh();
    }

    /// Sets [member camera_socket_offset].
    #[func]
    fn set_camera_socket_offset(&mut self, offset: Vector3) {
        self.camera_socket_offset = offset;
        self.refresh();
    }

    /// Sets [member full_body_meshes].
    #[func]
    fn set_full_body_meshes(&mut self, meshes: AnyArray) {
        self.full_body_meshes = ObjectArray::assigned(&meshes, &self.to_gd(), "full_body_meshes");
        self.refresh();
    }

    /// Sets [member upper_body_meshes].
    #[func]
    fn set_upper_body_meshes(&mut self, meshes: AnyArray) {
        self.upper_body_meshes = ObjectArray::assigned(&meshes, &self.to_gd(), "upper_body_meshes");
        self.refresh();
    }

    /// Sets [member lower_body_meshes].
    #[func]
    fn set_lower_body_meshes(&mut self, meshes: AnyArray) {
        self.lower_body_meshes = ObjectArray::assigned(&meshes, &self.to_gd(), "lower_body_meshes");
        self.refresh();
    }

    /// Sets [member owner_layer].
    #[func]
    fn set_owner_layer(&mut self, layer: i32) {
        self.owner_layer = layer;
        self.refresh();
    }

    /// Sets [member others_layer].
    #[func]
    fn set_others_layer(&mut self, layer: i32) {
        self.others_layer = layer;
        self.refresh();
    }
}

#[godot_api]
impl INode for FirstPersonCameraComponent {
    // A script that extends the class would hide virtual methods, so this uses notifications.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.entering_tree(),
            NodeNotification::EXIT_TREE => {
                let state = self.state.clone();
                let _reentrant = self.base_mut();
                state.leave_tree();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problems = setup_check::problems(self);
        problems.iter().map(GString::from).collect()
    }
}

impl FirstPersonCameraComponent {
    fn entering_tree(&mut self) {
        let this = self.to_gd();
        self.state.component.set(NodeRef::to(&this));
        let is_running =
            !Engine::singleton().is_editor_hint() || crate::engine::report::is_previewed(&this);
        if self.step.is_none() && is_running {
            let step = Rc::new(ViewStep(Rc::downgrade(&self.state)));
            let step = {
                let _reentrant = self.base_mut();
                Poser::under(&this.upcast(), step)
            };
            // A pause menu may switch cameras.
            step.node()
                .iter_mut()
                .for_each(|node| node.set_process_mode(ProcessMode::ALWAYS));
            self.step = Some(step);
        }
    }

    /// The actor is the nearest ancestor that holds items, or else the parent.
    pub fn find_subject(&self) -> Subject {
        let Some(parent) = self.base().get_parent() else {
            return Subject::default();
        };
        // In the editor, and while the actor enters the tree, no component is listed.
        let held_component = |node: &Gd<Node>| {
            let among_children = || {
                node.get_children()
                    .iter_shared()
                    .find(|child| child.is_class("HeldItemComponent"))
            };
            let listed = HeldItem::of_actor(node).and_then(|held| held.component());
            listed.map(Gd::upcast).or_else(among_children)
        };
        let (actor, held) = ancestors(parent.clone())
            .find_map(|node| held_component(&node).map(|held| (node, Some(held))))
            .unwrap_or((parent, None));
        // While the game runs, the view asks the held item itself.
        let chosen = held
            .filter(|_| Engine::singleton().is_editor_hint())
            .and_then(|held| object_in(&held.get("skeleton")));
        Subject {
            actor: NodeRef::to(&actor),
            camera: self
                .camera
                .get()
                .or_else(|| all_under(actor.clone()).into_iter().next())
                .into(),
            skeleton: Body::find(&actor, chosen, None).skinned().into(),
        }
    }

    /// Whether the actor would be seen in first person if its camera were current.
    pub fn could_be_first_person(&self) -> bool {
        match self.view {
            Self::VIEW_FIRST_PERSON => true,
            Self::VIEW_THIRD_PERSON => false,
            _ => match self.state.held_item().and_then(|held| held.component()) {
                Some(held) => held.bind().is_controlled_here(),
                None => self
                    .state
                    .subject()
                    .actor
                    .get()
                    .is_some_and(|actor| is_controlled_here(&actor, 0)),
            },
        }
    }

    pub fn profile(&self) -> Option<Gd<FirstPersonCameraProfile>> {
        self.profile.clone()
    }

    pub fn profile_values(&self, problems: &mut Vec<String>) -> ProfileValues {
        self.profile
            .as_ref()
            .map(|profile| profile.bind().profile_values(problems))
            .unwrap_or_default()
    }

    /// `viewmodel_offset` and `feel_scale`, with the default in place of a bad one.
    pub fn motion_values(&self, problems: &mut Vec<String>) -> (Transform3D, f32) {
        let (mut offset, mut scale) = (self.viewmodel_offset, self.feel_scale);
        if !offset.is_finite() || rigid(offset).is_none() {
            problems.push("viewmodel_offset is flat or not finite. Give it finite numbers and a scale that is not 0.".into());
            offset = Transform3D::IDENTITY;
        }
        if let Some(problem) = number_problem("feel_scale", scale.into(), 0.0..=10.0) {
            problems.push(problem);
            scale = 1.0;
        }
        (offset, scale)
    }

    pub fn layers(&self, problems: &mut Vec<String>) -> Layers {
        Layers::numbered([self.owner_layer, self.others_layer], problems)
    }

    pub fn body_settings(&self) -> BodySettings {
        let [full, upper, lower] = [
            &self.full_body_meshes,
            &self.upper_body_meshes,
            &self.lower_body_meshes,
        ]
        .map(|meshes| {
            filled_slots(meshes)
                .map(|(_, mesh)| NodeRef::to(&mesh))
                .collect()
        });
        BodySettings {
            meshes: BodyMeshes { full, upper, lower },
            layers: self.layers(&mut Vec::new()),
            socket_bone: self.camera_socket_bone.to_string(),
            socket_offset: self.camera_socket_offset,
        }
    }

    fn wanted_lens(&self) -> LensOverride {
        self.state
            .held_item()
            .and_then(|held| held.snapshot().lens)
            .unwrap_or_default()
    }

    fn update(&mut self) {
        if !crate::engine::threads::may_use(Some(self.base().instance_id())) {
            return;
        }
        let state = self.state.clone();
        let mut reentrant = self.base_mut();
        reentrant.update_configuration_warnings();
        state.update_if_ready();
    }
}
