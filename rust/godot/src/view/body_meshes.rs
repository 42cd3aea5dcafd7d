//! Dresses a body and its item for first person: who sees which mesh, and which casts the shadow.

use std::rc::Rc;

use godot::classes::{MeshInstance3D, Skeleton3D, VisualInstance3D};
use godot::prelude::*;
use ride_and_wield_core::pose::Rig;

use super::body_cut::{BodyCut, Piece, lower_skin};
use super::cull_mask::Layers;
use super::node_overrides::{NodeOverrides, all_under, every_surface, skeleton_of};
use super::space::relative_to;
use crate::engine::node_ref::NodeRef;
use crate::item::control::held_item::Shown;

type Meshes = Vec<NodeRef<MeshInstance3D>>;

/// The component's three lists. An empty one is worked out.
#[derive(Default)]
pub struct BodyMeshes {
    pub full: Meshes,
    pub upper: Meshes,
    pub lower: Meshes,
}

impl BodyMeshes {
    pub fn authored(&self) -> impl Iterator<Item = Gd<MeshInstance3D>> {
        self.upper
            .iter()
            .chain(&self.lower)
            .filter_map(NodeRef::get)
    }

    fn full_body(&self, actor: Gd<Node>, skeleton: &Gd<Skeleton3D>) -> Vec<Gd<MeshInstance3D>> {
        let mut meshes: Vec<_> = self.full.iter().filter_map(NodeRef::in_tree).collect();
        if meshes.is_empty() {
            meshes = all_under(actor);
            meshes.retain(|mesh| {
                skeleton.is_ancestor_of(mesh) || skeleton_of(mesh).as_ref() == Some(skeleton)
            });
        }
        meshes.retain(|mesh| !self.authored().any(|authored| authored == *mesh));
        meshes
    }
}

pub struct DressedBody {
    pub dressing: NodeOverrides,
    /// Keeping these is what spares the next switch of view from cutting again.
    pub cuts: Vec<Rc<BodyCut>>,
    /// Whether the lower body was cut, and so leans back.
    pub has_leaning_trunk: bool,
    /// Each world mesh node with the mesh that it had.
    worn: Vec<(NodeRef<MeshInstance3D>, Option<InstanceId>)>,
    /// Each node of the arms with the one whose visibility it follows.
    arms: Vec<(NodeRef<MeshInstance3D>, NodeRef<Node3D>)>,
}

pub struct Wearer<'a> {
    pub actor: Gd<Node>,
    pub skeleton: &'a Gd<Skeleton3D>,
    pub rig: &'a Rig,
    pub layers: Layers,
    /// Stands for the skeleton's space in the view.
    pub arms_root: &'a Gd<Node3D>,
}

fn mesh_id(node: &Gd<MeshInstance3D>) -> Option<InstanceId> {
    node.get_mesh().map(|mesh| mesh.instance_id())
}

/// A metre in the node's own units.
fn metre_of(node: &Gd<Node3D>) -> f32 {
    let scale = if node.is_inside_tree() {
        node.get_global_basis().col_a().length()
    } else {
        1.0
    };
    Some(scale.recip())
        .filter(|metre| metre.is_normal())
        .unwrap_or(1.0)
}

impl DressedBody {
    pub fn new(wearer: &Wearer, meshes: &BodyMeshes) -> Self {
        let mut body = Self {
            dressing: NodeOverrides::default(),
            cuts: Vec::new(),
            has_leaning_trunk: meshes.lower.is_empty(),
            worn: Vec::new(),
            arms: Vec::new(),
        };
        for source in meshes.full_body(wearer.actor.clone(), wearer.skeleton) {
            body.worn.push((NodeRef::to(&source), mesh_id(&source)));
            body.dressing
                .for_others(&source.clone().upcast(), wearer.layers);
            let is_needed = meshes.upper.is_empty() || meshes.lower.is_empty();
            if is_needed
                && skeleton_of(&source).as_ref() == Some(wearer.skeleton)
                && let Some(cut) = BodyCut::of(&source, wearer.skeleton, wearer.rig)
            {
                if let Some(arms) = cut.upper.as_ref().filter(|_| meshes.upper.is_empty()) {
                    body.add_arms(wearer, &source, arms, &source.clone().upcast());
                }
                if let Some(legs) = cut.lower.as_ref().filter(|_| meshes.lower.is_empty()) {
                    let mut legs = body.dressing.add_likeness(
                        "Legs",
                        &source,
                        (&legs.mesh, &legs.surfaces),
                        &source.clone().upcast(),
                    );
                    lower_skin(&source, wearer.skeleton, wearer.rig)
                        .inspect(|skin| legs.set_skin(skin));
                    body.dressing.for_owner(&legs.upcast(), wearer.layers);
                }
                body.cuts.push(cut);
            }
        }
        // The arms must hang from the camera, and the game's node must keep its path: so a likeness.
        for source in meshes.upper.iter().filter_map(NodeRef::in_tree) {
            body.worn.push((NodeRef::to(&source), mesh_id(&source)));
            if let Some(mesh) = source.get_mesh() {
                let whole = Piece {
                    surfaces: every_surface(&mesh),
                    mesh,
                };
                body.add_arms(wearer, &source, &whole, &wearer.skeleton.clone().upcast());
            }
        }
        for legs in meshes.lower.iter().filter_map(NodeRef::get) {
            body.dressing
                .for_owner(&legs.clone().upcast(), wearer.layers);
            body.dressing.change(&legs, "visible", true);
        }
        body
    }

    fn add_arms(
        &mut self,
        wearer: &Wearer,
        source: &Gd<MeshInstance3D>,
        piece: &Piece,
        leader: &Gd<Node3D>,
    ) {
        let mut arms = self.dressing.add_likeness(
            "Arms",
            source,
            (&piece.mesh, &piece.surfaces),
            wearer.arms_root,
        );
        let source = source.clone().upcast();
        arms.set_transform(
            relative_to(&wearer.skeleton.clone().upcast(), &source).unwrap_or_default(),
        );
        self.dressing
            .for_viewmodel(&arms.clone().upcast(), wearer.layers, metre_of(&source));
        self.arms.push((NodeRef::to(&arms), NodeRef::to(leader)));
    }

    /// False once the game has freed a mesh node or given it another mesh.
    pub fn is_up_to_date(&self) -> bool {
        self.worn
            .iter()
            .all(|(node, mesh)| node.get().is_some_and(|node| mesh_id(&node) == *mesh))
    }

    pub fn follow_visibility(&self) {
        for (arms, leader) in &self.arms {
            if let (Some(mut arms), Some(leader)) = (arms.get(), leader.get()) {
                arms.set_visible(leader.is_visible_in_tree());
            }
        }
    }
}

pub fn dress_item(shown: &Shown, layers: Layers) -> NodeOverrides {
    let mut dressing = NodeOverrides::default();
    let parts = |holder: NodeRef<Node3D>| {
        holder
            .get()
            .map(|holder| all_under::<VisualInstance3D>(holder.upcast()))
            .unwrap_or_default()
    };
    for part in parts(shown.world.holder) {
        dressing.for_others(&part, layers);
    }
    for part in parts(shown.first_person.holder) {
        dressing.for_viewmodel(&part, layers, metre_of(&part.clone().upcast()));
    }
    dressing
}
