//! A copy of the character that holds the item. Its own components run, exactly as in a game.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;
use ride_and_wield_core::guess::Cloud;
use ride_and_wield_core::item::aim::Aim;
use ride_and_wield_core::item::config::handling::Holster;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::layers::Layers;

use super::orbit::Subject;
use crate::editor::character::{self, EYES_FROM_HEAD, NO_CHARACTER, Source};
use crate::editor::{model, scene};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::{NodeRef, descendants};
use crate::engine::report::PREVIEW_MARK;
use crate::item::control::motion::socket_from_item;
use crate::item::control::{self, HeldItem, Origin, Stale, lifecycle};
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::bounds::{self, Bounds};
use crate::pose::clip_fitting::Playback;
use crate::pose::rig;
use crate::view::FirstPersonCameraComponent;

pub const BROKEN: &str =
    "A tool script has freed a part of the character. Choose another Character.";
/// For a character with no head to go by, in metres.
const USUAL_HEAD: Vector3 = Vector3::new(0.0, 1.55, 0.0);
/// Room under the item for the grips' labels, in metres.
const LABEL_ROOM: f32 = 0.12;
const FIRST_PERSON: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Ready,
    Aimed,
    Lowered,
    Holstered,
}

impl Showing {
    pub const ALL: [Self; 4] = [Self::Ready, Self::Aimed, Self::Lowered, Self::Holstered];
    pub const NAMES: [&str; 4] = ["Ready", "Aimed", "Lowered", "Holstered"];
}

pub struct Stage {
    root: NodeRef<Node>,
    component: NodeRef<HeldItemComponent>,
    held: Rc<HeldItem>,
    eyes: NodeRef<Camera3D>,
    head: Vec3,
    /// Says so if the character is no humanoid.
    pub problem: Option<String>,
}

impl Stage {
    pub fn new(source: &Source, viewport: &mut Node) -> Result<Self, &'static str> {
        let mut root = source.instantiate()?;
        let own = descendants::<HeldItemComponent>(&root).next();
        let mut component = own.unwrap_or_else(|| {
            let added = HeldItemComponent::new_alloc();
            root.add_child(&added);
            added
        });
        empty_hands(&mut component);
        let mut stage = Self {
            root: NodeRef::to(&root),
            component: NodeRef::to(&component),
            held: HeldItem::of(&component),
            eyes: NodeRef::default(),
            head: USUAL_HEAD.to_core(),
            problem: None,
        };
        viewport.add_child(&root);
        let component = stage.component.in_tree().ok_or(BROKEN)?;
        let actor = component.bind().actor();
        let mut actor = actor
            .and_then(|it| it.try_cast::<Node3D>().ok())
            .ok_or(NO_CHARACTER)?;
        let setup = component.bind().setup();
        let rig = setup
            .body
            .skeleton
            .get()
            .map(|it| rig::read(&it, &setup.rig));
        stage.problem = character::humanoid_problem(&source.name(), rig.as_deref());

        // It stands at the origin, and faces -Z.
        let skeleton = setup.body.skeleton.in_tree();
        let ahead = skeleton.zip(rig.as_ref().and_then(|rig| rig.axes));
        let ahead = ahead.map_or(-actor.get_global_basis().col_c(), |(skeleton, axes)| {
            skeleton.get_global_basis() * axes.forward.to_engine()
        });
        let turn = Basis::from_axis_angle(Vector3::UP, -(-ahead.x).atan2(-ahead.z));
        let basis = turn * actor.get_global_basis();
        if !basis.determinant().is_normal() {
            return Err("The character's scale is zero. Set it to 1.");
        }
        actor.set_global_transform(Transform3D::new(basis, Vector3::ZERO));
        let playback = Playback {
            looping: false,
            bones: None,
            root_track: None,
        };
        character::stand_idle(
            &setup.body,
            rig.as_deref(),
            &playback,
            stage.component.upcast(),
        );
        let head = rig
            .and_then(|rig| character::head_of(&setup.body, &rig))
            .unwrap_or(USUAL_HEAD);
        stage.head = head.to_core();
        stage.eyes = NodeRef::to(&add_eyes(&root, &mut actor, head + EYES_FROM_HEAD));
        lifecycle::entered_tree(&component);
        Ok(stage)
    }

    /// A tool script in the character's scene may free any part of it.
    pub fn is_whole(&self) -> bool {
        self.component.in_tree().is_some() && self.eyes.in_tree().is_some()
    }

    pub fn show(&self, item: Option<&Gd<Config>>, showing: Showing, pitch: f32, is_edited: bool) {
        let (Some(component), Some(mut eyes)) = (self.component.in_tree(), self.eyes.in_tree())
        else {
            return;
        };
        eyes.set_global_basis(Basis::from_axis_angle(Vector3::RIGHT, pitch));
        self.held.set_aim(Aim { pitch, yaw: 0.0 });
        let tags = (showing == Showing::Lowered).then(|| GString::from("State.Lowered"));
        control::set_tags(component.clone(), tags.into_iter().collect());
        self.held.set_aiming(showing == Showing::Aimed);
        self.held.set_stowed(showing == Showing::Holstered);
        if self.held.item().as_ref() != item && component.is_instance_valid() {
            // No peer's authority is in question here.
            control::equip(&component, item.cloned(), Origin::Network);
            self.held.skip_draws();
        } else if is_edited {
            self.held.refresh(Stale::Item);
        }
        // After an edit the item is in the hand of the idle pose, where the camera must not follow it.
        self.held.pose_now();
    }

    /// The node that holds the world model, in the hand or at its holster, and its place in the item's frame.
    fn model(&self) -> Option<(Gd<Node3D>, Transform3D)> {
        let (item, snapshot) = (self.held.item()?, self.held.snapshot());
        let holstered = snapshot.holstered.iter().find(|(other, _)| *other == item);
        let in_hand = (snapshot.item.as_ref() == Some(&item)).then_some(snapshot.world.root);
        let root = in_hand.or(holstered.map(|(_, root)| *root))?.in_tree()?;
        let place = item.bind().look().world_transform;
        Some((root, place))
    }

    pub fn bounds(&self) -> Bounds {
        let (root, place) = self.model()?;
        bounds::of_model(&root, place)
    }

    /// The model's surface, in the item's frame.
    pub fn surface(&self) -> Option<Cloud> {
        let (root, place) = self.model()?;
        model::surface(&root.upcast(), place).ok()
    }

    pub fn world_from_item(&self) -> Option<Rigid> {
        let (root, _) = self.model()?;
        let socket = rigid(root.get_parent_node_3d()?.get_global_transform())?;
        Some(socket * socket_from_item(&self.held.item()?.bind().handling(), NodeRef::to(&root)))
    }

    /// The item, with the head and the chest.
    pub fn subject(&self) -> Subject {
        let (mut min, mut max) = (
            self.head.with_y(self.head.y * 0.75),
            self.head + Vec3::Y * 0.25,
        );
        let world_from_item = self.world_from_item();
        if let Some((place, ends)) = world_from_item.zip(self.bounds()) {
            for end in ends.map(|end| place * end) {
                (min, max) = (min.min(end - Vec3::Y * LABEL_ROOM), max.max(end));
            }
        }
        let (size, holster) = (
            max - min,
            self.held.item().map(|item| item.bind().handling().holster),
        );
        Subject {
            centre: min.midpoint(max),
            radius: (0.62 * size.y).max(0.55 * size.z).clamp(0.1, 10.0),
            world_from_item,
            is_behind: self.held.is_stowed() && holster == Some(Holster::Back),
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(component) = self.component.get() {
            lifecycle::leaving_tree(&component);
        }
        if let Some(mut root) = self.root.get() {
            root.queue_free();
            if let Some(mut viewport) = root.get_parent() {
                viewport.remove_child(&root);
            }
        }
    }
}

/// Grips are made for the right hand, and other items would be in the way.
fn empty_hands(component: &mut Gd<HeldItemComponent>) {
    component.set_meta(PREVIEW_MARK, &true.to_variant());
    let none = component.get("carried_items").call("slice", vslice![0, 0]);
    for (property, value) in [
        ("item", Variant::nil()),
        ("off_hand_item", Variant::nil()),
        ("carried_items", none),
        ("left_handed", false.to_variant()),
        ("pose_weight", 1.0.to_variant()),
        ("replicate_presentation", false.to_variant()),
        // A manual clock would never advance, and a lower detail would drop the fingers.
        ("clock", 0.to_variant()),
        ("pose_detail", 0.to_variant()),
    ] {
        component.set(property, &value);
    }
}

/// A camera at the eyes, and a first-person view for it that has the settings of the character's own.
fn add_eyes(root: &Gd<Node>, actor: &mut Gd<Node3D>, place: Vector3) -> Gd<Camera3D> {
    let mut eyes = Camera3D::new_alloc();
    eyes.set_name("Eyes");
    actor.add_child(&eyes);
    eyes.set_global_transform(Transform3D::new(Basis::IDENTITY, place));
    eyes.make_current();
    let mut view = match scene::of_class(root, "FirstPersonCameraComponent").pop() {
        Some(mut own) => {
            own.set_owner(Gd::null_arg());
            own.get_parent()
                .iter_mut()
                .for_each(|parent| parent.remove_child(&own));
            own
        }
        None => FirstPersonCameraComponent::new_alloc().upcast(),
    };
    if let Some(own) = scene::held_by::<Camera3D>(&view, "camera").or(descendants(root).next()) {
        eyes.set_fov(own.get_fov());
    }
    view.set_meta(PREVIEW_MARK, &true.to_variant());
    let [owner, others] = Layers::DEFAULT_NUMBERS;
    for (property, value) in [
        ("camera", eyes.to_variant()),
        ("view", FIRST_PERSON.to_variant()),
        ("owner_layer", owner.to_variant()),
        ("others_layer", others.to_variant()),
    ] {
        view.set(property, &value);
    }
    actor.add_child(&view);
    eyes
}
