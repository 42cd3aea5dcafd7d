//! Sets up a body and its item for first person: who sees which mesh, and which casts the shadow.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{MeshInstance3D, Skeleton3D, VisualInstance3D};
use godot::prelude::*;
use ride_and_wield_core::pose::Rig;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::cut::{lean, slant};
use ride_and_wield_core::view::layers::Layers;

use super::body_cut::{BodyCut, LowerSkin, Piece};
use super::flat_parts::{FlatParts, is_flat};
use super::node_overrides::{NodeOverrides, all_under, every_surface, skeleton_of};
use super::space::relative_to;
use crate::engine::convert::ToEngine;
use crate::engine::node_ref::NodeRef;
use crate::item::display::parts::DoubledSounds;
use crate::item::display::snapshot::Snapshot;
use crate::pose::retarget;

type Meshes = Vec<NodeRef<MeshInstance3D>>;

/// The component's three lists of meshes. An empty list's meshes are found or cut automatically.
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
            let top = retarget::posed(skeleton);
            meshes = all_under(actor);
            meshes.retain(|mesh| {
                top.is_ancestor_of(mesh) || skeleton_of(mesh).as_ref() == Some(skeleton)
            });
        }
        meshes.retain(|mesh| !self.authored().any(|authored| authored == *mesh));
        meshes
    }
}

/// The settings that are read when the actor enters first person.
pub struct BodySettings {
    pub meshes: BodyMeshes,
    pub layers: Layers,
    pub socket_bone: String,
    pub socket_offset: Vector3,
}

impl BodySettings {
    pub fn camera_bone(&self, rig: &Rig, problems: &mut Vec<String>) -> Option<usize> {
        let name = Some(self.socket_bone.trim()).filter(|name| !name.is_empty())?;
        let found = rig.find("camera_socket_bone", name);
        found.map_err(|problem| problems.push(problem)).ok()
    }
}

pub struct FirstPersonBody {
    pub overrides: NodeOverrides,
    /// The cuts are cached only while something holds them, so the view keeps these between switches.
    pub cuts: Vec<Rc<BodyCut>>,
    /// Whether the lower body was cut, and so leans back.
    pub has_leaning_trunk: bool,
    lower_skins: Vec<LowerSkin>,
    lean: Rigid,
    /// The nodes of the lower body that was cut, and the transform that they have.
    legs: Vec<NodeRef<Node3D>>,
    slant: Affine3A,
    /// Each world mesh node with the mesh that it had.
    sources: Vec<(NodeRef<MeshInstance3D>, Option<InstanceId>)>,
    /// Each node of the arms with the one whose visibility it follows.
    arms: Vec<(NodeRef<MeshInstance3D>, NodeRef<Node3D>)>,
}

pub struct Character<'a> {
    pub actor: Gd<Node>,
    pub skeleton: &'a Gd<Skeleton3D>,
    pub rig: &'a Rig,
    pub layers: Layers,
    /// The node under the camera that stands for the skeleton's space in the view.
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

impl FirstPersonBody {
    pub fn new(character: &Character, meshes: &BodyMeshes) -> Self {
        let mut body = Self {
            overrides: NodeOverrides::default(),
            cuts: Vec::new(),
            has_leaning_trunk: meshes.lower.is_empty(),
            lower_skins: Vec::new(),
            lean: lean(character.rig, 0.0, 1.0),
            legs: Vec::new(),
            slant: Affine3A::IDENTITY,
            sources: Vec::new(),
            arms: Vec::new(),
        };
        for source in meshes.full_body(character.actor.clone(), character.skeleton) {
            body.sources.push((NodeRef::to(&source), mesh_id(&source)));
            body.overrides
                .for_others(&source.clone().upcast(), character.layers);
            let is_needed = meshes.upper.is_empty() || meshes.lower.is_empty();
            if is_needed
                && skeleton_of(&source).as_ref() == Some(character.skeleton)
                && let Some(cut) = BodyCut::of(&source, character.skeleton, character.rig)
            {
                if let Some(arms) = cut.upper.as_ref().filter(|_| meshes.upper.is_empty()) {
                    body.add_arms(character, &source, arms, &source.clone().upcast());
                }
                if let Some(legs) = cut.lower.as_ref().filter(|_| meshes.lower.is_empty()) {
                    let mut legs = body.overrides.add_copy(
                        "Legs",
                        &source,
                        (&legs.mesh, &legs.surfaces),
                        &source.clone().upcast(),
                    );
                    if let Some(lower) = LowerSkin::new(&source, character.skeleton, character.rig)
                    {
                        legs.set_skin(&lower.skin);
                        body.lower_skins.push(lower);
                    }
                    body.legs.push(NodeRef::to(&legs.clone().upcast()));
                    body.overrides.for_owner(&legs.upcast(), character.layers);
                }
                body.cuts.push(cut);
            }
        }
        // The arms hang from the camera, but the game's node must keep its path, so they are a copy.
        for source in meshes.upper.iter().filter_map(NodeRef::in_tree) {
            body.sources.push((NodeRef::to(&source), mesh_id(&source)));
            if let Some(mesh) = source.get_mesh() {
                let whole = Piece {
                    surfaces: every_surface(&mesh),
                    mesh,
                };
                body.add_arms(
                    character,
                    &source,
                    &whole,
                    &character.skeleton.clone().upcast(),
                );
            }
        }
        for legs in meshes.lower.iter().filter_map(NodeRef::get) {
            body.overrides
                .for_owner(&legs.clone().upcast(), character.layers);
            body.overrides.change(&legs, "visible", true);
        }
        body
    }

    fn add_arms(
        &mut self,
        character: &Character,
        source: &Gd<MeshInstance3D>,
        piece: &Piece,
        leader: &Gd<Node3D>,
    ) {
        let mut arms = self.overrides.add_copy(
            "Arms",
            source,
            (&piece.mesh, &piece.surfaces),
            character.arms_root,
        );
        let source = source.clone().upcast();
        arms.set_transform(
            relative_to(&character.skeleton.clone().upcast(), &source).unwrap_or_default(),
        );
        self.overrides
            .for_viewmodel(&arms.clone().upcast(), character.layers, metre_of(&source));
        self.arms.push((NodeRef::to(&arms), NodeRef::to(leader)));
    }

    /// False once the game has freed a mesh node or given it another mesh.
    pub fn is_up_to_date(&self) -> bool {
        self.sources
            .iter()
            .all(|(node, mesh)| node.get().is_some_and(|node| mesh_id(&node) == *mesh))
    }

    /// Leans the trunk away from a view that is turned left by `yaw`. With `holding` at 1, the legs
    /// slant away too.
    pub fn lean_away(&mut self, rig: &Rig, yaw: f32, holding: f32) {
        let slant = slant(rig, yaw, holding);
        if slant.is_finite() && std::mem::replace(&mut self.slant, slant) != slant {
            (self.legs.iter()).for_each(|legs| legs.set_transform(&slant.to_engine()));
        }
        let lean = lean(rig, yaw, 1.0);
        if lean.is_finite() && std::mem::replace(&mut self.lean, lean) != lean {
            (self.lower_skins.iter_mut()).for_each(|skin| skin.set_lean(lean));
        }
    }

    pub fn arm_meshes(&self) -> impl Iterator<Item = Gd<MeshInstance3D>> {
        self.arms.iter().filter_map(|(arms, _)| arms.get())
    }

    pub fn follow_visibility(&self, shows_arms: bool) {
        for (arms, leader) in &self.arms {
            if let (Some(mut arms), Some(leader)) = (arms.get(), leader.get()) {
                arms.set_visible(shows_arms && leader.is_visible_in_tree());
            }
        }
    }
}

/// An item's two models, set up for first person.
#[derive(Default)]
pub struct FirstPersonItem {
    pub overrides: NodeOverrides,
    pub flat_parts: FlatParts,
    pub sounds: DoubledSounds,
}

impl FirstPersonItem {
    pub fn new(snapshot: &Snapshot, layers: Layers) -> Self {
        let (mut overrides, mut flat_parts) = (NodeOverrides::default(), FlatParts::default());
        let parts = |root: NodeRef<Node3D>| {
            root.get()
                .map(|root| all_under::<VisualInstance3D>(root.upcast()))
                .unwrap_or_default()
        };
        let off_hand = snapshot.off_hand.as_ref();
        let [off_first_person, off_world] =
            off_hand.map_or_else(Default::default, |it| [it.first_person.root, it.world.root]);
        for part in [snapshot.world.root, off_world, snapshot.holsters]
            .into_iter()
            .flat_map(parts)
        {
            overrides.for_others(&part, layers);
        }
        for part in [snapshot.first_person.root, off_first_person]
            .into_iter()
            .flat_map(parts)
        {
            overrides.for_viewmodel(&part, layers, metre_of(&part.clone().upcast()));
            if let Some(flat) = part.try_cast().ok().filter(is_flat) {
                flat_parts.add(&flat, layers, &mut overrides);
            }
        }
        Self {
            overrides,
            flat_parts,
            sounds: DoubledSounds::find(snapshot.first_person.root, snapshot.world.root),
        }
    }
}
