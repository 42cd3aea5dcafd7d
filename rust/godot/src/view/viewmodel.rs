//! Moves the first-person items, with the hands on them: into a hold's place, onto the sights, and
//! by their feel.

use glam::{Affine3A, Quat, Vec3};
use godot::classes::Camera3D;
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Attach, HoldStyle};
use ride_and_wield_core::item::feel::bearing::has_own_frame;
use ride_and_wield_core::item::feel::follower::Follower;
use ride_and_wield_core::item::feel::settings::Feel;
use ride_and_wield_core::item::hold::ItemShape;
use ride_and_wield_core::pose::Side;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::carrier::{Carried, Carrier};
use ride_and_wield_core::view::placement::{Moves, Placement};
use ride_and_wield_core::view::sway::Sway;

use super::node_overrides::all_under;
use super::posed::Posed;
use super::space::relative_to;
use super::stride::StrideMeter;
use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::NodeRef;
use crate::item::control::HeldItem;
use crate::item::control::motion::socket_from_item;
use crate::item::display::in_hand;
use crate::item::display::snapshot::Snapshot;

/// The node of a camera-attached scene that marks its sight.
const SIGHT_NODE: &str = "Sight";
/// About where the hand is in a scene that was made round the camera, and from the sight to the hand.
const USUAL_HAND: Vec3 = Vec3::new(0.15, -0.18, -0.3);
const SIGHT_TO_HAND: Vec3 = Vec3::new(0.0, -0.08, 0.0);

/// The main item in one frame.
#[derive(Clone, Copy)]
pub struct Shown {
    /// Carries the skeleton into the camera's space or, for an item on the camera, is its socket.
    pub frame: Affine3A,
    pub placement: Placement,
    /// The item's frame in the space that `frame` carries.
    pub item: Affine3A,
}

#[derive(Default)]
pub struct Viewmodel {
    /// The component's `feel_scale`.
    pub feel_scale: f32,
    /// The item's vertical field of view, in degrees.
    pub fov: f32,
    /// Whether the item follows the camera, and not a hand.
    pub is_on_camera: bool,
    /// Whether the first-person model takes a hold's place, where no clip is named.
    takes_hold: bool,
    pub carrier: Carrier,
    sight_node: NodeRef<Node3D>,
    sight: Follower,
    /// The main item's, or else that of the one in the off hand.
    feel: Feel,
    sway: Sway,
    meter: StrideMeter,
    /// The camera's rotation in the world in the last frame.
    facing: Option<Quat>,
}

impl Viewmodel {
    /// Starts again for a new model.
    pub fn show(&mut self, snapshot: &Snapshot, has_body: bool) {
        if snapshot.item.is_some() {
            self.read_config(snapshot, has_body);
            self.carrier = Carrier::new(self.is_hold(snapshot));
        }
        let nodes = snapshot
            .first_person
            .root
            .get()
            .map(|root| all_under(root.upcast()));
        let is_sight = |node: &Gd<Node3D>| node.get_name() == SIGHT_NODE;
        self.sight_node = nodes.into_iter().flatten().find(is_sight).into();
        self.sight = Follower::default();
    }

    fn read_config(&mut self, snapshot: &Snapshot, has_body: bool) {
        let is_classic = snapshot.handling.attach == Attach::Camera;
        self.is_on_camera = is_classic || !has_body;
        // A model that is the world's own was not made round the camera.
        let is_shared = || {
            let [own, world] = [snapshot.first_person, snapshot.world]
                .map(|nodes| nodes.root.get().map(|root| root.get_transform()));
            let models = snapshot.item.as_ref().map(|item| item.bind().models());
            own == world && models.is_some_and(|[own, world]| own == world)
        };
        let has_hold = match self.is_on_camera {
            true => has_own_frame(&snapshot.handling),
            false => snapshot.handling.style != HoldStyle::Clip,
        };
        self.takes_hold = has_hold && (!is_classic || is_shared());
    }

    fn is_hold(&self, snapshot: &Snapshot) -> bool {
        self.takes_hold && (self.is_on_camera || snapshot.clip.is_none())
    }

    pub fn begin_frame(
        &mut self,
        held: &HeldItem,
        camera: &Gd<Camera3D>,
        actor: Option<Gd<Node>>,
        has_body: bool,
        delta: f32,
    ) {
        let snapshot = held.snapshot();
        if snapshot.item.is_some() {
            self.read_config(&snapshot, has_body);
            let (is_acting, blend_time) = (snapshot.action.is_some(), snapshot.transition_time);
            (self.carrier).begin_frame(
                self.is_hold(&snapshot),
                is_acting,
                blend_time as f32,
                delta,
            );
            self.sight.begin_frame(is_acting, delta);
        } else if has_body && held.outcome().weight == 0.0 {
            (self.carrier, self.is_on_camera) = Default::default();
        }
        let of_off_hand = || off_hand_item(&snapshot)?.item.bind().feel.clone();
        let Some(feel) = snapshot.feel.clone().or_else(of_off_hand) else {
            (self.feel, self.sway, self.meter, self.facing) = Default::default();
            return;
        };
        self.feel = feel.bind().values(&mut Vec::new());
        let facing = rigid(camera.get_global_transform())
            .unwrap_or_default()
            .rotation;
        let turn = self.facing.replace(facing).unwrap_or(facing).inverse() * facing;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        // Unlike the angle from `w`, this is exact for the tiny turns of a high frame rate.
        let turn = turn.xyz().normalize_or_zero() * 2.0 * turn.xyz().length().atan2(turn.w);
        let stride = match actor.filter(|_| !held.is_riding()) {
            Some(actor) => self.meter.measure(actor, facing * Vec3::X),
            None => {
                self.meter = StrideMeter::default();
                None
            }
        };
        let stride = stride.unwrap_or_default();
        self.sway.step(&self.feel, turn, stride, delta);
    }

    fn moves(&self, held: &HeldItem, is_main: bool) -> Moves {
        let (motion, mut controls) = (held.motion.state(), held.controls());
        let weight = if self.is_on_camera {
            1.0
        } else {
            controls.weight
        };
        controls.aim_amount *= weight;
        controls.lowered *= weight;
        let scale = self.feel_scale * weight;
        let damped = controls.aim_amount * (1.0 - self.feel.motion_while_aiming);
        let sway = self.sway.offset(&self.feel, scale * (1.0 - damped));
        let mut feel = sway;
        if is_main {
            let mut kick = motion.recoil.scaled_offset(&self.feel, scale);
            if held.snapshot().handling.style == HoldStyle::Pistol {
                // With no stock to stop it, a pistol flips twice as far.
                kick.rotation *= kick.rotation;
            }
            feel = feel * kick;
            if !self.is_on_camera {
                controls.lowered *= self.carrier.hold_share();
            }
        } else {
            // The other hand makes way for the sights.
            controls.lowered = controls.lowered.max(0.5 * controls.aim_amount);
            // The item waits under the view until its hand has come from the main one.
            (controls.aim_amount, controls.drawn) = (0.0, controls.off_drawn.powi(2));
        }
        let wall = motion.wall.depth().max(0.0) * scale.min(1.0);
        let snapshot = held.snapshot();
        let has_let_go =
            is_main && snapshot.handling.off_grip.is_some() && off_hand_item(&snapshot).is_some();
        Moves {
            controls,
            wall,
            unsupported: f32::from(has_let_go) * controls.off_drawn * weight,
            feel,
        }
    }

    /// `framed` is how the view shows the body under a clip. `None` with no item.
    pub fn place(&mut self, held: &HeldItem, posed: &Posed, framed: Affine3A) -> Option<Shown> {
        let snapshot = held.snapshot();
        let (handling, root) = (&snapshot.handling, snapshot.first_person.root);
        snapshot.item.as_ref()?;
        let side = snapshot
            .fitting
            .as_ref()
            .map_or(Side::Right, |fitting| fitting.main_side);
        let mut placement = Placement::new(
            handling,
            ItemShape::new(handling, snapshot.first_person_bounds),
            side,
        );
        let (camera_from_skeleton, item, hold, weight) = if !self.is_on_camera {
            let item = posed.socket.to_core() * socket_from_item(handling, root).to_affine();
            let hold = posed.outcome.hold.map(|hold| posed.jolted.item * hold);
            (framed, item, hold, posed.outcome.weight as f32)
        } else if self.takes_hold {
            (Affine3A::IDENTITY, Affine3A::IDENTITY, None, 1.0)
        } else {
            let origin = root.get()?.get_position().to_core();
            placement = self.made_for_camera(placement, &snapshot, origin);
            (
                Affine3A::IDENTITY,
                Affine3A::from_translation(origin),
                None,
                1.0,
            )
        };
        let frame = self.carrier.frame(&Carried {
            placement: &placement,
            camera_from_skeleton,
            skeleton_from_item: item,
            hold,
            weight,
            fov: self.fov,
            rest_offset: snapshot
                .feel
                .as_ref()
                .map_or(Vec3::ZERO, |_| self.feel.rest_offset),
            moves: self.moves(held, true),
        })?;
        Some(Shown {
            frame,
            placement,
            item,
        })
    }

    /// As `place`, for the item in the off hand. It always takes a hold's place.
    pub fn place_off_hand(
        &self,
        held: &HeldItem,
        posed: &Posed,
        framed: Affine3A,
    ) -> Option<Shown> {
        let snapshot = held.snapshot();
        let shown = off_hand_item(&snapshot)?;
        let side = snapshot
            .fitting
            .as_ref()
            .map_or(Side::Left, |it| it.main_side.other());
        let shape = ItemShape::new(&shown.handling, shown.first_person_bounds);
        let placement = Placement::new(&shown.handling, shape, side);
        let item = posed.off_hand_socket.to_core();
        let feel = shown.item.bind().feel.clone();
        let feel = feel.map(|feel| feel.bind().values(&mut Vec::new()));
        let frame = Carrier::new(true).frame(&Carried {
            placement: &placement,
            camera_from_skeleton: framed,
            skeleton_from_item: item,
            hold: None,
            weight: shown.socket.map_or(1.0, |_| held.controls().weight),
            fov: self.fov,
            rest_offset: feel.unwrap_or_default().rest_offset,
            moves: self.moves(held, false),
        })?;
        Some(Shown {
            frame,
            placement,
            item,
        })
    }

    /// Finds the sight and the hand of a model whose `origin` is given in the camera's space.
    fn made_for_camera(
        &mut self,
        mut placement: Placement,
        snapshot: &Snapshot,
        origin: Vec3,
    ) -> Placement {
        let nodes = snapshot
            .first_person
            .socket
            .in_tree()
            .zip(self.sight_node.in_tree());
        let marked = nodes.and_then(|(socket, node)| relative_to(&socket, &node));
        let marked = marked.map(|it| self.sight.follow(Rigid::at(it.origin.to_core() - origin)));
        if let Some(marked) = marked {
            placement = placement.with_sight(marked.position);
        }
        if origin.z > USUAL_HAND.z / 3.0 {
            let hand = placement.sight().map(|sight| sight + SIGHT_TO_HAND);
            placement = placement.with_grip(hand.unwrap_or(USUAL_HAND - origin));
        }
        placement
    }
}

pub fn off_hand_item(snapshot: &Snapshot) -> Option<&in_hand::Shown> {
    snapshot.off_hand.as_ref()?.shown.as_ref()
}
