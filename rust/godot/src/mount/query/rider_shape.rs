//! How a rider stands: where its feet are, which way it faces, and how much room it needs.
//!
//! Everything else places the *feet frame*: its origin is between the soles and it faces -Z.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};
use godot::classes::{CharacterBody3D, PhysicsBody3D, SeparationRayShape3D, Shape3D};
use godot::prelude::*;
use ride_and_wield_core::mount::RiderId;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::rigid::{Rigid, with_scale_of};

use super::{colliders, setup};
use crate::engine::convert::{ToCore, ToEngine, rigid};
use crate::engine::node_ref::{NodeRef, ancestors};
use crate::engine::{originals, report};
use crate::mount::data::result::Refused;
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::registry;

/// The size of a rider who has no collision shapes.
pub const ASSUMED_RADIUS: f32 = 0.4;
const ASSUMED_HEIGHT: f32 = 1.8;

#[derive(Clone)]
pub struct RiderShape {
    actor: Gd<Node3D>,
    /// Carries the actor's scale.
    feet_from_actor: Transform3D,
    model: Option<Box<Model>>,
    /// Where the feet were when this was measured.
    pub world_from_feet: Rigid,
    pub radius: f32,
    pub height: f32,
    /// The main body's shapes in the feet frame. Empty for a rider with no physics body.
    pub shapes: Box<[(Gd<Shape3D>, Transform3D)]>,
    /// The lowest point that `shapes` had, which tells when one of them has been resized.
    lowest: Option<f32>,
    /// What the rider bumps into on foot.
    pub mask: u32,
    pub steepest_floor: f32,
    pub own_bodies: Box<[Rid]>,
}

/// For controllers that turn a child and not the body: the body keeps its rotation throughout.
#[derive(Clone, Copy)]
struct Model {
    node: NodeRef<Node3D>,
    feet_from_model: Transform3D,
    actor_at_origin: Transform3D,
    /// The way up for which the body had that rotation.
    up: Vec3,
}

/// The global transforms that put a rider's feet somewhere.
pub struct Placement {
    actor: (NodeRef<Node3D>, Transform3D),
    model: Option<(NodeRef<Node3D>, Transform3D)>,
}

impl RiderShape {
    /// The shape that the rider has now. `rides::shape_of` gives the one that a ride began with.
    pub fn of(rider: RiderId) -> Result<Self, Refused> {
        let (component, actor) = nodes_in_tree(rider)?;
        Self::measure(&component, actor).ok_or(Refused::invalid(
            "The rider's transform has zero scale or is not finite",
        ))
    }

    pub fn measure(component: &Gd<RiderComponent>, actor: Gd<Node3D>) -> Option<Self> {
        let (model, facing) = {
            let settings = component.bind();
            (
                settings.model.in_tree().filter(|model| *model != actor),
                settings.facing,
            )
        };
        let model = model.filter(|model| {
            let is_beneath = actor.is_ancestor_of(model);
            if !is_beneath {
                report::warn_once(component, setup::MODEL_ELSEWHERE);
            }
            is_beneath
        });
        // Measured around the actor's origin: far from the world's, rounding would leave an offset for the whole ride.
        let origin = Some(actor.get_global_position()).filter(|origin| origin.is_finite())?;
        let nearby = |node: &Node3D| node.get_global_transform().translated(-origin);
        let nearby_from_actor = nearby(&actor);
        let actor_frame = rigid(nearby_from_actor)?;
        let bodies = colliders::bodies_of(&actor);
        let main = main_body(&bodies);
        let placed_shapes = |body: &Gd<PhysicsBody3D>| {
            let nearby_from_body = nearby(body);
            colliders::shapes_of(body)
                .into_iter()
                .map(move |(shape, place)| (shape, nearby_from_body * place))
        };
        let shapes: Vec<_> = main.into_iter().flat_map(placed_shapes).collect();
        let in_actor_frame = |(shape, place): &(Gd<Shape3D>, Transform3D)| {
            colliders::shape_bounds(
                shape,
                &(actor_frame.inverse().to_engine() * *place).to_core(),
            )
        };
        let bounds = shapes
            .iter()
            .filter_map(in_actor_frame)
            .reduce(Bounds::union);

        let turned = model
            .as_ref()
            .and_then(|model| rigid(model.get_global_transform()))
            .unwrap_or(actor_frame);
        let about_turn = Quat::from_rotation_y(if facing == RiderComponent::FACING_PLUS_Z {
            PI
        } else {
            0.0
        });
        let soles = actor_frame * (Vec3::Y * bounds.map_or(0.0, |bounds| bounds.min.y));
        let nearby_from_feet = Rigid::new(soles, turned.rotation * about_turn);
        let feet_from_nearby = nearby_from_feet.inverse().to_engine();

        let character = actor.clone().try_cast::<CharacterBody3D>().ok();
        let size = bounds.map(|bounds| bounds.max - bounds.min);
        let shapes = solid_shapes(shapes, feet_from_nearby);
        // A ride that is rewound is measured again somewhere else, and must come out the same.
        let is_rewindable = component.bind().clock == RiderComponent::CLOCK_MANUAL;
        let steady = |place| if is_rewindable { rounded(place) } else { place };
        Some(Self {
            feet_from_actor: steady(feet_from_nearby * nearby_from_actor),
            model: model.map(|model| {
                Box::new(Model {
                    node: NodeRef::to(&model),
                    feet_from_model: steady(feet_from_nearby * nearby(&model)),
                    actor_at_origin: nearby_from_actor.translated(-soles.to_engine()),
                    up: up_of(&actor),
                })
            }),
            world_from_feet: Rigid::at(origin.to_core()) * nearby_from_feet,
            radius: size.map_or(ASSUMED_RADIUS, |size| size.x.max(size.z) / 2.0),
            height: size.map_or(ASSUMED_HEIGHT, |size| size.y),
            lowest: bounds_of(&shapes).map(|bounds| bounds.min.y),
            shapes,
            mask: main.map_or(u32::MAX, |body| {
                let mask = originals::original(body, "collision_mask");
                mask.try_to().unwrap_or(u32::MAX)
            }),
            steepest_floor: character.map_or(PI / 4.0, |body| body.get_floor_max_angle()),
            own_bodies: bodies.iter().map(|body| body.get_rid()).collect(),
            actor,
        })
    }

    /// Whether the lowest point of the shapes has moved since they were measured.
    pub fn is_resized(&self) -> bool {
        bounds_of(&self.shapes).map(|bounds| bounds.min.y) != self.lowest
    }

    /// The same rider with the shapes that it has now, and its feet at their lowest point. `None`
    /// if none is enabled. The mask is the one that the rider will get back.
    pub fn with_present_shapes(&self) -> Option<Self> {
        let actor = NodeRef::to(&self.actor).in_tree()?;
        let bodies = colliders::bodies_of(&actor);
        let main = main_body(&bodies)?;
        // Local transforms are exact however far the ride has gone.
        let between = ancestors(main.clone().upcast())
            .take_while(|node| node.instance_id() != actor.instance_id());
        let actor_from_body = between
            .filter_map(|node| node.try_cast::<Node3D>().ok())
            .fold(Transform3D::IDENTITY, |below, node| {
                node.get_transform() * below
            });
        let mut shapes = colliders::shapes_of(main);
        for (_, place) in &mut shapes {
            *place = self.feet_from_actor * actor_from_body * *place;
        }
        let bounds = bounds_of(&shapes)?;
        let size = bounds.max - bounds.min;
        // Less than a millimetre is rounding, which must not add up.
        let rise = if bounds.min.y.abs() < 1e-3 {
            0.0
        } else {
            -bounds.min.y
        };
        let raised = Transform3D::IDENTITY.translated(Vector3::UP * rise);
        let shapes = solid_shapes(shapes, raised);
        let mut present = Self {
            feet_from_actor: raised * self.feet_from_actor,
            radius: size.x.max(size.z) / 2.0,
            height: size.y,
            lowest: bounds_of(&shapes).map(|bounds| bounds.min.y),
            shapes,
            own_bodies: bodies.iter().map(|body| body.get_rid()).collect(),
            mask: originals::original(main, "collision_mask")
                .try_to()
                .unwrap_or(self.mask),
            ..self.clone()
        };
        if let Some(model) = &mut present.model {
            model.feet_from_model = raised * model.feet_from_model;
            model.actor_at_origin.origin +=
                (self.world_from_feet.rotation * Vec3::Y * rise).to_engine();
        }
        Some(present)
    }

    /// This shape at the scales that the actor and its model have now, or `None` if those are the
    /// same. The rider grows from its feet.
    pub fn rescaled(&self) -> Option<Self> {
        let rescaled = |known: Transform3D, node: NodeRef<Node3D>| {
            let now = node.in_tree()?.get_global_transform();
            Some(with_scale_of(&known.to_core(), &now.to_core())?.to_engine())
        };
        let actor = rescaled(self.feet_from_actor, NodeRef::to(&self.actor));
        let model = self.model.as_ref();
        let model = model.and_then(|model| rescaled(model.feet_from_model, model.node));
        actor.or(model)?;
        let mut shape = self.clone();
        if let Some(feet_from_actor) = actor {
            let growth = feet_from_actor * self.feet_from_actor.affine_inverse();
            let factors = growth.basis.get_scale().abs();
            shape.feet_from_actor = feet_from_actor;
            shape.radius *= factors.x.max(factors.z);
            shape.height *= factors.y;
            for (_, place) in &mut shape.shapes {
                *place = growth * *place;
            }
            shape.lowest = bounds_of(&shape.shapes).map(|bounds| bounds.min.y);
        }
        if let Some(known) = &mut shape.model {
            known.feet_from_model = model.unwrap_or(known.feet_from_model);
            let at_origin = rescaled(known.actor_at_origin, NodeRef::to(&self.actor));
            known.actor_at_origin = at_origin.unwrap_or(known.actor_at_origin);
        }
        Some(shape)
    }

    /// May have been freed.
    pub fn actor(&self) -> &Gd<Node3D> {
        &self.actor
    }

    /// The way up at this moment. A game may change it during a ride, as on a planet.
    pub fn up(&self) -> Vec3 {
        up_of(&self.actor)
    }

    /// The feet frame, going by where the actor or its model is at this moment.
    pub fn present_feet(&self) -> Option<Affine3A> {
        let (node, feet_from_node) = match &self.model {
            Some(model) => (model.node.in_tree()?, model.feet_from_model),
            None => (NodeRef::to(&self.actor).in_tree()?, self.feet_from_actor),
        };
        Some(node.get_global_transform().to_core() * feet_from_node.to_core().inverse())
    }

    /// The actor's global transform with its feet at that place.
    pub fn actor_transform(&self, world_from_feet: Rigid) -> Transform3D {
        match &self.model {
            Some(model) => model
                .actor_at_origin
                .translated(world_from_feet.position.to_engine()),
            None => world_from_feet.to_engine() * self.feet_from_actor,
        }
    }

    /// `None` if the rider's model turns apart from its actor.
    pub fn feet_from_whole_actor(&self) -> Option<Affine3A> {
        self.model.is_none().then(|| self.feet_from_actor.to_core())
    }

    pub fn placement(&self, world_from_feet: Rigid) -> Placement {
        Placement {
            actor: (
                NodeRef::to(&self.actor),
                self.actor_transform(world_from_feet),
            ),
            model: self.model.as_ref().map(|model| {
                (
                    model.node,
                    world_from_feet.to_engine() * model.feet_from_model,
                )
            }),
        }
    }

    /// As [`placement`](Self::placement), at the end of a ride: a body that has kept its rotation tips to the present way up.
    pub fn placement_on_foot(&self, world_from_feet: Rigid) -> Placement {
        let mut placement = self.placement(world_from_feet);
        if let Some(model) = self.model.as_ref().filter(|model| model.up != self.up()) {
            let tip = Quat::from_rotation_arc(model.up, self.up());
            placement.actor.1 =
                Rigid::new(world_from_feet.position, tip).to_engine() * model.actor_at_origin;
        }
        placement
    }
}

fn up_of(actor: &Gd<Node3D>) -> Vec3 {
    let character = NodeRef::to(actor)
        .get()
        .map(Gd::try_cast::<CharacterBody3D>);
    character
        .and_then(|body| body.ok()?.get_up_direction().to_core().try_normalize())
        .unwrap_or(Vec3::Y)
}

fn main_body(bodies: &[Gd<PhysicsBody3D>]) -> Option<&Gd<PhysicsBody3D>> {
    bodies.iter().find(|body| {
        body.is_inside_tree()
            && body.get_class() != "PhysicalBone3D"
            && !colliders::shapes_of(body).is_empty()
    })
}

/// The shapes that take up room, carried into the feet frame.
fn solid_shapes(
    shapes: Vec<(Gd<Shape3D>, Transform3D)>,
    feet_from_frame: Transform3D,
) -> Box<[(Gd<Shape3D>, Transform3D)]> {
    let solid = shapes
        .into_iter()
        .filter(|(shape, _)| shape.clone().try_cast::<SeparationRayShape3D>().is_err());
    solid
        .map(|(shape, place)| (shape, feet_from_frame * place))
        .collect()
}

fn bounds_of(shapes: &[(Gd<Shape3D>, Transform3D)]) -> Option<Bounds> {
    let each = shapes
        .iter()
        .filter_map(|(shape, place)| colliders::shape_bounds(shape, &place.to_core()));
    each.reduce(Bounds::union)
}

/// Fails unless the rider's actor is inside the tree.
pub fn nodes_in_tree(rider: RiderId) -> Result<(Gd<RiderComponent>, Gd<Node3D>), Refused> {
    let actor = registry::rider_actor(rider).filter(|actor| actor.is_inside_tree());
    registry::rider_component(rider)
        .zip(actor)
        .ok_or(Refused::invalid(
            "The rider's actor is not inside the scene tree",
        ))
}

impl Placement {
    pub fn actor_transform(&self) -> Transform3D {
        self.actor.1
    }

    pub fn carried(self, by: Transform3D) -> Self {
        Self {
            actor: (self.actor.0, by * self.actor.1),
            model: self.model.map(|(node, place)| (node, by * place)),
        }
    }

    /// The actor first, since moving it moves the model.
    pub fn moves(self) -> impl Iterator<Item = (NodeRef<Node3D>, Transform3D)> {
        let model = self.model.filter(|(model, _)| model.is_inside_tree());
        std::iter::once(self.actor).chain(model)
    }

    pub fn apply(self) {
        for (node, place) in self.moves() {
            node.set_global_transform(&place);
        }
    }

    /// For an actor that has left the tree, where only local transforms can be set.
    pub fn apply_rotation_locally(self) {
        let (actor, place) = self.actor;
        if let Some(mut actor) = actor.get().filter(|_| self.model.is_none()) {
            let scale = actor.get_scale();
            actor.set_basis(place.basis);
            actor.set_scale(scale);
        }
    }
}

/// To a 65,536th, which is far coarser than the error of a product of transforms.
fn rounded(place: Transform3D) -> Transform3D {
    let round = |part: Vector3| (part * 65536.0).round() / 65536.0 + Vector3::ZERO;
    let rows = place.basis.rows.map(round);
    Transform3D::new(Basis { rows }, round(place.origin))
}
